"""Draw a frame with OpenGL 2. One shader rounds and smooths every stroke, so no multisampling is needed."""

import logging
from collections.abc import Callable

import numpy as np
from OpenGL import GL
from OpenGL.error import Error as OpenGLError
from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter
from PySide6.QtOpenGL import QOpenGLBuffer, QOpenGLShader, QOpenGLShaderProgram
from PySide6.QtOpenGLWidgets import QOpenGLWidget

from engine.arrays import Floats
from gui.views.colours import rgba
from gui.views.graph.frame import Fill, Frame, Strokes
from gui.views.graph.raster import paint_texts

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
        gl_Position = vec4(2.0 * position.x / size.x - 1.0, 1.0 - 2.0 * position.y / size.y, 0.0, 1.0);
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


class OpenGLCanvas(QOpenGLWidget):
    """Says when it has `failed`, since Qt would show a blank and say nothing."""

    failed = Signal()

    def __init__(self, frame: Callable[[], Frame]) -> None:
        super().__init__()
        self._frame = frame

    def initializeGL(self) -> None:
        self._program = QOpenGLShaderProgram(self)
        self._program.addShaderFromSourceCode(QOpenGLShader.ShaderTypeBit.Vertex, _VERTEX_SHADER)
        self._program.addShaderFromSourceCode(
            QOpenGLShader.ShaderTypeBit.Fragment, _FRAGMENT_SHADER
        )
        for location, (name, _, _) in enumerate(_ATTRIBUTES):
            self._program.bindAttributeLocation(name, location)
        self._buffer = QOpenGLBuffer()
        if not (self._program.link() and self._buffer.create()):
            self.failed.emit()

    def paintGL(self) -> None:
        frame = self._frame()
        with QPainter(self) as painter:
            painter.beginNativePainting()
            try:
                self._draw(frame)
            except OpenGLError:
                logging.getLogger("tertile").warning("OpenGL failed; drawing without it")
                self.failed.emit()
            painter.endNativePainting()
            paint_texts(painter, frame)

    def _draw(self, frame: Frame) -> None:
        GL.glClearColor(*rgba(frame.background))
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)
        if not frame.shapes:
            return
        vertices = triangles(frame)
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        self._program.bind()
        GL.glUniform2f(self._program.uniformLocation("size"), self.width(), self.height())
        GL.glUniform1f(self._program.uniformLocation("ratio"), self.devicePixelRatioF())
        self._buffer.bind()
        GL.glBufferData(GL.GL_ARRAY_BUFFER, vertices.nbytes, vertices, GL.GL_STREAM_DRAW)
        for location, (_, offset, count) in enumerate(_ATTRIBUTES):
            self._program.enableAttributeArray(location)
            self._program.setAttributeBuffer(
                location, int(GL.GL_FLOAT), 4 * offset, count, 4 * _FLOATS
            )
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, len(vertices))
        for location in range(len(_ATTRIBUTES)):
            self._program.disableAttributeArray(location)
        self._buffer.release()
        self._program.release()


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
    along = np.where(length > 1e-3, half / np.maximum(length, 1e-3), np.float32([1, 0]))
    radius = rows[..., 4:5]
    local = _CORNERS * np.concatenate([length + radius + 1, radius + 1], axis=-1)
    vertices = np.empty((len(rows), len(_CORNERS), _FLOATS), np.float32)
    vertices[..., :2] = (
        rows[..., :2]
        + half
        + local[..., :1] * along
        + local[..., 1:] * along[..., ::-1] * np.float32([-1, 1])
    )
    vertices[..., 2:4], vertices[..., 4:5], vertices[..., 5:6], vertices[..., 6:] = (
        local,
        length,
        radius,
        rows[..., 5:],
    )
    return vertices.reshape(-1, _FLOATS)
