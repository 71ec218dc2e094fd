"""What a figure shows, with no word on how to draw it. Positions are in the data's units."""

from dataclasses import dataclass
from typing import Literal

from regworkbench.arrays import Floats, Integers
from regworkbench.figures.ticks import Axis
from regworkbench.figures.view import View

Role = Literal["main", "second", "third", "fourth", "faint", "excluded", "beyond", "selected", "reference"]
"""Each has a colour, and also a marker shape and a dash, so that colour never speaks alone."""


@dataclass(frozen=True, eq=False)
class Markers:
    role: Role
    x: Floats
    y: Floats
    size: float
    """In pixels."""


@dataclass(frozen=True, eq=False)
class Density:
    """How many points fall in each cell of `view`. The first row is the bottom one."""

    role: Role
    view: View
    counts: Integers
    most: int
    """The count that gets the strongest colour."""


@dataclass(frozen=True, eq=False)
class Bars:
    role: Role
    left: Floats
    right: Floats
    bottom: Floats
    top: Floats


@dataclass(frozen=True, eq=False)
class Curve:
    role: Role
    x: Floats
    y: Floats
    thin: bool = False
    in_front: bool = False
    """Of the points, and set off from them by a margin."""


@dataclass(frozen=True)
class Line:
    """Endless, through a point. With no slope it is upright."""

    role: Role
    x: float
    y: float
    slope: float | None


@dataclass(frozen=True)
class Label:
    """Text that stands on a point."""

    text: str
    x: float
    y: float


@dataclass(frozen=True)
class CornerNote:
    text: str
    corner: Literal["top left", "top right", "bottom left", "bottom right"]


@dataclass(frozen=True)
class Key:
    """One entry of a legend."""

    text: str
    role: Role
    as_line: bool = False


Layer = Markers | Density | Bars | Curve | Line | Label | CornerNote


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    x_axis: Axis
    y_axis: Axis
    layers: tuple[Layer, ...]
    """The first is at the back."""
    legend: tuple[Key, ...] = ()


def titled(text: str, unit: str) -> str:
    return f"{text} ({unit})" if unit and unit not in text else text
