"""The widget: it owns the camera, takes the mouse and keys, and draws with OpenGL if it can."""

from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QPointF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from gui import theme
from gui.views.graph.camera import Camera
from gui.views.graph.compose import compose
from gui.views.graph.frame import Frame, Hit, Strokes
from gui.views.graph.raster import paint_shapes, paint_texts
from gui.views.graph.scene import Scene
from gui.views.images import painted
from gui.views.widgets import tip

if TYPE_CHECKING:
    from gui.views.graph.opengl import OpenGLRenderer

RENDERER = "gui.views.graph.opengl:OpenGLRenderer"
# How PyOpenGL reports, as it is imported, that the system has no OpenGL library.
NO_OPENGL = ImportError, AttributeError, OSError
_DEGREES_PER_PIXEL = 0.35
_KEY_TURNS = {
    Qt.Key.Key_Left: (-5, 0, 0),
    Qt.Key.Key_Right: (5, 0, 0),
    Qt.Key.Key_Up: (0, -5, 0),
    Qt.Key.Key_Down: (0, 5, 0),
    Qt.Key.Key_Q: (0, 0, 5),
    Qt.Key.Key_E: (0, 0, -5),
}
_KEY_ZOOMS = {Qt.Key.Key_Plus: 1.2, Qt.Key.Key_Equal: 1.2, Qt.Key.Key_Minus: 1 / 1.2}


class GraphView(QWidget):
    """Signals of the mouse carry a `Hit`. `explain` gives the tooltip for one."""

    drawn = Signal()
    clicked = Signal(object)
    toggled = Signal(object)
    menu_wanted = Signal(object, QPoint)

    def __init__(self, explain: Callable[[Hit], str]) -> None:
        super().__init__()
        self.setAccessibleName("3D tertile graph")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(320, 220)
        self.scene: Scene | None = None
        self.camera = Camera()
        self._explain = explain
        self._frame: Frame | None = None
        self._middle = (0.0, 0.0)
        self._hover = Hit()
        self._pressed_at = self._dragged_to = QPointF()
        self._dragging = False
        self._renderer: OpenGLRenderer | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        theme.appearance.changed.connect(self._redraw)

    def show_scene(self, scene: Scene | None) -> None:
        """Draw another scene from the same camera."""
        if scene is None or self.scene is None or scene.names != self.scene.names:
            self._hover = Hit()
        self.scene = scene
        self._redraw()

    def look(self, camera: Camera) -> None:
        """Move the camera."""
        self.camera = camera
        self._redraw()

    def frame(self) -> Frame:
        """Return what is on screen."""
        if self._frame is None:
            self._frame = self._compose(self._hover.nodes)
        return self._frame

    @property
    def uses_opengl(self) -> bool:
        """Whether the shapes on screen come from OpenGL."""
        return self._renderer is not None

    def start_opengl(self) -> None:
        """Make the context, if the system has OpenGL at all."""
        with suppress(*NO_OPENGL):
            self._renderer = resolve_name(RENDERER)()

    def warm_opengl(self) -> None:
        """Have the shaders compiled before the first graph."""
        self._shapes(Frame(theme.current().base, [Strokes.of((0, 0), (9, 9), 2, (0, 0, 0, 1))]))

    def image(self) -> QImage:
        """Draw the same picture at print resolution."""
        return painted(self.size(), lambda painter: self._paint(painter, self._compose(()), None))

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.frame()
        shapes = self._shapes(frame)
        with QPainter(self) as painter:
            self._paint(painter, frame, shapes)
        self.drawn.emit()

    def _shapes(self, frame: Frame) -> QImage | None:
        image = (
            self._renderer.render(frame, self.size(), self.devicePixelRatioF())
            if self._renderer
            else None
        )
        if image is None:
            self._renderer = None
        return image

    def _paint(self, painter: QPainter, frame: Frame, shapes: QImage | None) -> None:
        if shapes is None:
            paint_shapes(painter, frame, self.rect())
        else:
            painter.drawImage(0, 0, shapes)
        paint_texts(painter, frame)

    def _compose(self, hover: tuple[int, ...]) -> Frame:
        if self.scene is None:
            return Frame(theme.current().base)
        frame, projection = compose(
            self.scene, self.camera, QSizeF(self.size()), self.font(), theme.current(), hover
        )
        self._middle = tuple(projection.middle)
        return frame

    def _redraw(self) -> None:
        self._frame = None
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._dragged_to = event.position()
        self._dragging = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons() & (Qt.MouseButton.LeftButton | Qt.MouseButton.MiddleButton):
            self._point_at(self.frame().hit(event.position()), event.globalPosition().toPoint())
            return
        self._dragging |= (
            event.position() - self._pressed_at
        ).manhattanLength() >= QApplication.startDragDistance() / 2
        if not self._dragging:
            return
        step, self._dragged_to = event.position() - self._dragged_to, event.position()
        if (
            event.buttons() & Qt.MouseButton.MiddleButton
            or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self.look(self.camera.panned(step.x(), step.y()))
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.look(self.camera.turned(roll=-step.x() * _DEGREES_PER_PIXEL))
        else:
            self.look(
                self.camera.turned(step.x() * _DEGREES_PER_PIXEL, step.y() * _DEGREES_PER_PIXEL)
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not self._dragging:
            hit = self.frame().hit(event.position())
            toggles = (
                hit.plane is not None or event.modifiers() & Qt.KeyboardModifier.ControlModifier
            )
            (self.toggled if toggles else self.clicked).emit(hit)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if (
            event.button() == Qt.MouseButton.LeftButton
            and len((hit := self.frame().hit(event.position())).nodes) == 1
        ):
            self.toggled.emit(hit)

    def wheelEvent(self, event: QWheelEvent) -> None:
        about = event.position().x() - self._middle[0], event.position().y() - self._middle[1]
        self.look(self.camera.zoomed(1.0015 ** event.angleDelta().y(), about))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _KEY_TURNS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.look(self.camera.panned(4 * _KEY_TURNS[key][0], 4 * _KEY_TURNS[key][1]))
        elif key in _KEY_TURNS:
            self.look(self.camera.turned(*_KEY_TURNS[key]))
        elif key in _KEY_ZOOMS:
            self.look(self.camera.zoomed(_KEY_ZOOMS[key]))
        elif key == Qt.Key.Key_Space and self.scene:
            self.toggled.emit(Hit(nodes=self.scene.focus))
        elif key == Qt.Key.Key_Escape:
            self.clicked.emit(Hit())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(self.frame().hit(QPointF(event.pos())), event.globalPos())

    def leaveEvent(self, event: object) -> None:
        self._point_at(Hit(), QPoint())

    def _point_at(self, hit: Hit, where: QPoint) -> None:
        if hit != self._hover:
            self._hover = hit
            self.setCursor(
                Qt.CursorShape.ArrowCursor if hit == Hit() else Qt.CursorShape.PointingHandCursor
            )
            QToolTip.showText(where, "" if hit == Hit() else tip(self._explain(hit)), self)
            self._redraw()
