"""Find out early whether OpenGL works."""

from functools import cache

from PySide6.QtGui import QOffscreenSurface, QOpenGLContext
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QWidget


@cache
def opengl_works() -> bool:
    """Try a throwaway context: a GL widget that cannot get one blanks the whole window."""
    context, surface = QOpenGLContext(), QOffscreenSurface()
    surface.create()
    works = (
        context.create() and context.makeCurrent(surface) and context.format().majorVersion() >= 2
    )
    context.doneCurrent()
    return works


def prepare_for_opengl(window: QWidget) -> None:
    """Call before a window shows, or Qt closes and reopens it when it gets its first GL widget."""
    if opengl_works():
        QOpenGLWidget(window).hide()
