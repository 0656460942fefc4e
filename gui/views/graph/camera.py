"""From the scene's three dimensions to the screen's two."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats

_DISTANCE = 16.0
_PLANE_GAP = 1.62
_PLANE_DEPTH = 1.2
_CORNER = 0.22


@dataclass(frozen=True)
class Camera:
    """Angles are in degrees, `pan` in pixels."""

    yaw: float = -17.0
    pitch: float = 31.0
    roll: float = 0.0
    zoom: float = 1.0
    pan: tuple[float, float] = (0.0, 0.0)

    def turned(self, yaw: float = 0, pitch: float = 0, roll: float = 0) -> "Camera":
        """Rotate about the stack's axis, the screen's horizontal and the line of sight."""
        return replace(self, yaw=self.yaw + yaw, pitch=self.pitch + pitch, roll=self.roll + roll)

    def panned(self, x: float, y: float) -> "Camera":
        """Slide the picture."""
        return replace(self, pan=(self.pan[0] + x, self.pan[1] + y))

    def zoomed(self, factor: float, about: tuple[float, float] = (0, 0)) -> "Camera":
        """Zoom, holding still the point that is `about` pixels from the middle."""
        zoom = min(max(self.zoom * factor, 0.3), 40)
        x, y = (
            fixed + (pan - fixed) * zoom / self.zoom
            for fixed, pan in zip(about, self.pan, strict=True)
        )
        return replace(self, zoom=zoom, pan=(x, y))

    def seen(self, points: Floats) -> Floats:
        """Return x to the right, y downward, and a magnification that grows with nearness."""
        turned = (
            points
            @ (
                _rotation(self.roll, 0, 1) @ _rotation(self.pitch, 1, 2) @ _rotation(self.yaw, 2, 0)
            ).T
        )
        near = _DISTANCE / (_DISTANCE - turned[..., 2])
        return np.stack([turned[..., 0] * near, -turned[..., 1] * near, near], axis=-1)


class Projection:
    """A camera fitted to a box on the screen. The planes widen to fill a wide box."""

    def __init__(
        self, camera: Camera, left: float, top: float, width: float, height: float
    ) -> None:
        self._camera = camera
        width, height = max(width, 40), max(height, 40)
        self._stretch = float(np.clip(2.3 * width / height, 1.2, 3.4))
        home = Camera().seen(self._outlines())[..., :2].reshape(-1, 2)
        low, high = home.min(axis=0), home.max(axis=0)
        fit = float(min((width, height) / (high - low)))
        self.middle = np.array([left + width / 2, top + height / 2])
        self._offset = (low + high) / 2
        self.scale = fit * camera.zoom
        self.plane_area = np.pi * self._stretch * np.sin(np.radians(Camera.pitch)) * self.scale**2

    def nodes(self, places: Floats, planes: np.ndarray) -> Floats:
        """Project places in the unit disc of the given planes."""
        return self._project(
            np.column_stack([places[:, 0] * self._stretch, (planes - 1) * _PLANE_GAP, places[:, 1]])
        )

    def outlines(self) -> Floats:
        """Project the rims of the three planes."""
        return self._project(self._outlines())

    def _project(self, points: Floats) -> Floats:
        seen = self._camera.seen(points)
        seen[..., :2] = (seen[..., :2] - self._offset) * self.scale + self.middle + self._camera.pan
        return seen

    def _outlines(self) -> Floats:
        angles = (np.arange(4)[:, None] + np.linspace(0, 1, 6)) * np.pi / 2
        signs = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
        centres = signs * (np.array([self._stretch + 0.3, _PLANE_DEPTH]) - _CORNER)
        x = (centres[:, :1] + _CORNER * np.cos(angles)).ravel()
        z = (centres[:, 1:] + _CORNER * np.sin(angles)).ravel()
        return np.array(
            [np.column_stack([x, np.full(len(x), level * _PLANE_GAP), z]) for level in (-1, 0, 1)]
        )


def _rotation(degrees: float, first: int, second: int) -> Floats:
    matrix = np.eye(3)
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix[np.ix_([first, second], [first, second])] = [[cosine, -sine], [sine, cosine]]
    return matrix
