"""Draw a frame's shapes with OpenGL 2, into an image.

One shader rounds and smooths every stroke, so no multisampling is needed. The image goes into a
plain widget: a GL widget would make Qt reopen the window, send every repaint of every dock through
OpenGL (12 ms each in software), and blank it all without a word if the driver fails.
"""

import numpy as np
from OpenGL import GL
from OpenGL.error import Error as OpenGLError
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QOffscreenSurface, QOpenGLContext
from PySide6.QtOpenGL import (
    QOpenGLBuffer,
    QOpenGLFramebufferObject,
    QOpenGLShader,
    QOpenGLShaderProgram,
)

from engine.arrays import Floats
from gui.views.colours import rgba
from gui.views.graph.frame import Fill, Frame, Strokes

# `local` is the offset along and across a stroke from its middle, then its half length and radius.
_VERTEX_SHADER = """
    attribute highp vec2 position;
    attribute highp vec4 local;
    attribute lowp vec4 colour;
    uniform highp vec2 size;
    varying highp vec4 stroke;
    varying lowp vec4 paint;
    void main() {
        stroke = local;
        paint = colour;
        gl_Position = vec4(2.0 * position / size - 1.0, 0.0, 1.0);
    }
"""
_FRAGMENT_SHADER = """
    uniform highp float ratio;
    varying highp vec4 stroke;
    varying lowp vec4 paint;
    void main() {
        highp float outside = length(vec2(max(abs(stroke.x) - stroke.z, 0.0), stroke.y)) - stroke.w;
        gl_FragColor = vec4(paint.rgb, 1.0) * paint.a * clamp(0.5 - outside * ratio, 0.0, 1.0);
    }
"""
_ATTRIBUTES = (("position", 0, 2), ("local", 2, 4), ("colour", 6, 4))
_FLOATS = 10
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]], np.float32)


class OpenGLRenderer:
    """Owns a context of its own, and belongs to the window's thread."""

    def __init__(self) -> None:
        self._context, self._surface = QOpenGLContext(), QOffscreenSurface()
        self._surface.create()
        self._context.create()
        self._program, self._buffer = QOpenGLShaderProgram(), QOpenGLBuffer()
        self._target: QOpenGLFramebufferObject | None = None

    def render(self, frame: Frame, size: QSize, ratio: float) -> QImage | None:
        """Return the shapes at `ratio` pixels per unit, or `None` if OpenGL does not work."""
        if not (self._context.isValid() and self._context.makeCurrent(self._surface)):
            return None
        try:
            if not (self._program.isLinked() or self._link()):
                return None
            pixels = size * ratio
            if self._target is None or self._target.size() != pixels:
                self._target = QOpenGLFramebufferObject(pixels)
            if not self._target.bind():
                return None
            GL.glViewport(0, 0, pixels.width(), pixels.height())
            self._draw(frame, pixels, ratio)
            image = self._target.toImage(False)
        except OpenGLError:
            return None
        image.setDevicePixelRatio(ratio)
        return image

    def _link(self) -> bool:
        kinds = QOpenGLShader.ShaderTypeBit
        self._program.addShaderFromSourceCode(kinds.Vertex, _VERTEX_SHADER)
        self._program.addShaderFromSourceCode(kinds.Fragment, _FRAGMENT_SHADER)
        for location, (name, _, _) in enumerate(_ATTRIBUTES):
            self._program.bindAttributeLocation(name, location)
        return self._program.link() and self._buffer.create()

    def _draw(self, frame: Frame, pixels: QSize, ratio: float) -> None:
        GL.glClearColor(*rgba(frame.background))
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)
        if not frame.shapes:
            return
        vertices = triangles(frame)
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        self._program.bind()
        GL.glUniform2f(
            self._program.uniformLocation("size"), pixels.width() / ratio, pixels.height() / ratio
        )
        GL.glUniform1f(self._program.uniformLocation("ratio"), ratio)
        self._buffer.bind()
        GL.glBufferData(GL.GL_ARRAY_BUFFER, vertices.nbytes, vertices, GL.GL_STREAM_DRAW)
        for location, (_, offset, count) in enumerate(_ATTRIBUTES):
            self._program.enableAttributeArray(location)
            self._program.setAttributeBuffer(
                location, int(GL.GL_FLOAT), 4 * offset, count, 4 * _FLOATS
            )
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, len(vertices))


def triangles(frame: Frame) -> Floats:
    """Return the vertices of all shapes, in drawing order."""
    return np.concatenate([_fan(s) if isinstance(s, Fill) else _quads(s) for s in frame.shapes])


def _fan(fill: Fill) -> Floats:
    outer = np.arange(1, len(fill.points) - 1)
    corners = fill.points[np.column_stack([0 * outer, outer, outer + 1]).ravel()]
    vertices = np.empty((len(corners), _FLOATS), np.float32)
    vertices[:, :2], vertices[:, 2:6], vertices[:, 6:] = corners, (0, 0, 0, 1), fill.colour
    return vertices


def _quads(strokes: Strokes) -> Floats:
    rows = strokes.rows[:, None, :]
    half = (rows[..., 2:4] - rows[..., :2]) / 2
    length = np.linalg.norm(half, axis=-1, keepdims=True)
    along = np.where(length > 1e-3, half / np.maximum(length, 1e-3), np.array([1, 0], np.float32))
    radius = rows[..., 4:5]
    local = _CORNERS * np.concatenate([length + radius + 1, radius + 1], axis=-1)
    vertices = np.empty((len(rows), len(_CORNERS), _FLOATS), np.float32)
    vertices[..., :2] = (
        rows[..., :2]
        + half
        + local[..., :1] * along
        + local[..., 1:] * along[..., ::-1] * np.array([-1, 1], np.float32)
    )
    vertices[..., 2:4], vertices[..., 4:5], vertices[..., 5:6], vertices[..., 6:] = (
        local,
        length,
        radius,
        rows[..., 5:],
    )
    return vertices.reshape(-1, _FLOATS)
