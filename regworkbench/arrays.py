"""Names for the kinds of numpy array that pass between packages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Dates = NDArray[np.datetime64]

Rows = Integers
"""Positions in a table, counted from 0. Users see `Table.row_numbers` instead."""
