"""What the 3D view is asked to show."""

from dataclasses import dataclass

from engine.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Plane:
    """`ticked` is `None` when only some of the plane's columns are in the working subset."""

    title: str
    details: tuple[str, ...]
    ticked: bool | None


@dataclass(frozen=True, eq=False)
class Lines:
    """`ends` has two node numbers per line; `r` colours it, and `weight`, 0 to 1, widens it."""

    ends: Ints
    r: Floats
    weight: Floats


@dataclass(frozen=True, eq=False)
class Scene:
    """Nodes sit at `places` in the unit disc of their `plane`; `sizes` run from 0 to 1."""

    names: list[str]
    plane: Ints
    places: Floats
    sizes: Floats
    ticked: Mask
    target: int | None
    planes: tuple[Plane, ...]
    edges: Lines
    bridges: Lines
    tethers: Lines
    focus: tuple[int, ...]
    focus_edges: Lines
    caption: str
