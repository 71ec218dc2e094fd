"""The part of the plane that a figure shows, and its division into screen cells."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regworkbench.arrays import Floats, Integers

_LIMIT = 1e300
"""Spans must stay finite, even when a file holds the largest possible number as a sentinel."""


class View(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom


def enclosing(views: Iterable[View]) -> View:
    """The smallest view that holds all of these. Of none, its ends are infinite and the wrong way round."""
    lefts, rights, bottoms, tops = zip(View(math.inf, -math.inf, math.inf, -math.inf), *views, strict=True)
    return View(float(min(lefts)), float(max(rights)), float(min(bottoms)), float(max(tops)))


def padded(low: float, high: float, margin: float = 0.05) -> tuple[float, float]:
    """A range around `low` to `high` that has room at both ends and is never empty."""
    if not low <= high:
        return 0, 1
    low, high = (min(max(end, -_LIMIT), _LIMIT) for end in (low, high))
    size = max(abs(low), abs(high))
    room = (high - low) * margin if high - low > max(size * 1e-13, 1 / _LIMIT) else (size * 0.1 or 1)
    return low - room, high + room


@dataclass(frozen=True)
class CellGrid:
    """Cells over a view, in a ring of further cells that catch the points beyond it."""

    view: View
    columns: int
    rows: int
    cell_pixels: float
    """The size of a cell as drawn."""

    @classmethod
    def over(cls, view: View, width: float, height: float, cell_pixels: float) -> "CellGrid":
        return cls(view, max(1, round(width / cell_pixels)), max(1, round(height / cell_pixels)), cell_pixels)

    @property
    def shape(self) -> tuple[int, int]:
        """With the ring. The first row is the bottom one."""
        return self.rows + 2, self.columns + 2

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def pixel_size(self) -> tuple[float, float]:
        """The width and height of one pixel, in the data's units."""
        return (
            self.view.width / (self.columns * self.cell_pixels),
            self.view.height / (self.rows * self.cell_pixels),
        )

    def cells(self, x: Floats, y: Floats, all_inside: bool = False) -> Integers:
        """Each point's place in a flat array of `size` cells."""
        cells = _steps(y, self.view.bottom, self.view.height, self.rows, all_inside)
        cells *= self.columns + 2
        cells += _steps(x, self.view.left, self.view.width, self.columns, all_inside)
        return cells

    def centres(self, columns: Integers, rows: Integers) -> tuple[Floats, Floats]:
        """The middle of each cell, counted from 0 without the ring."""
        view = self.view
        return (
            view.left + (columns + 0.5) * (view.width / self.columns),
            view.bottom + (rows + 0.5) * (view.height / self.rows),
        )


@np.errstate(over="ignore")
def _steps(values: Floats, start: float, span: float, count: int, all_inside: bool) -> Integers:
    steps = values - (start - span / count)
    steps *= count / span
    return (steps if all_inside else steps.clip(0, count + 1, out=steps)).astype(np.int32)
