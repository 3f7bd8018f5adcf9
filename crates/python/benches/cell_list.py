"""The peer that a careful user would write: a cell list in numba.

It sorts the discs by cell, looks at half of each cell's neighbors, and reuses its buffers. It knows
that the discs are of one size and stay in a square, and does not sort its pairs.
"""

from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class CellList:
    def __init__(self, discs: int, side: float, cutoff: float, periodic: bool) -> None:
        self.settings = side, cutoff, periodic
        self.starts = np.empty(int(side / cutoff) ** 2 + 2, np.int32)
        self.cells = np.empty(discs, np.int32)
        self.order = np.empty(discs, np.int32)
        self.points = np.empty((discs, 2))
        self.found = np.empty((64 * discs, 2), np.int64)

    def pairs(self, xy: Array) -> Array:
        buffers = self.starts, self.cells, self.order, self.points, self.found
        return self.found[: search(xy, *self.settings, *buffers)]


@numba.njit(cache=True)
def search(
    xy: Array,
    side: float,
    cutoff: float,
    periodic: bool,
    starts: Array,
    cells: Array,
    order: Array,
    points: Array,
    found: Array,
) -> int:
    across = int(side / cutoff)
    scale = across / side
    starts[:] = 0
    for i in range(len(xy)):
        column = min(int(xy[i, 0] * scale), across - 1)
        row = min(int(xy[i, 1] * scale), across - 1)
        cells[i] = row * across + column
        starts[cells[i] + 2] += 1
    for cell in range(2, len(starts)):
        starts[cell] += starts[cell - 1]
    for i in range(len(xy)):
        at = starts[cells[i] + 1]
        starts[cells[i] + 1] = at + 1
        order[at] = i
        points[at, 0] = xy[i, 0]
        points[at, 1] = xy[i, 1]

    def scan(i: int, x: float, y: float, start: int, end: int, count: int) -> int:
        for j in range(start, end):
            if (points[j, 0] - x) ** 2 + (points[j, 1] - y) ** 2 < cutoff * cutoff:
                found[count, 0] = order[i]
                found[count, 1] = order[j]
                count += 1
        return count

    count = 0
    for i in range(len(xy)):
        x, y = points[i, 0], points[i, 1]
        column = min(int(x * scale), across - 1)
        row = min(int(y * scale), across - 1)
        cell = row * across + column
        if 0 < column < across - 1 and row < across - 1:
            # Away from the edges, the cells of a row are one run.
            count = scan(i, x, y, i + 1, starts[cell + 2], count)
            count = scan(i, x, y, starts[cell + across - 1], starts[cell + across + 2], count)
            continue
        count = scan(i, x, y, i + 1, starts[cell + 1], count)
        for right, up in (1, 0), (-1, 1), (0, 1), (1, 1):
            laps_x, other_column = divmod(column + right, across)
            laps_y, other_row = divmod(row + up, across)
            if periodic or laps_x == laps_y == 0:
                other = other_row * across + other_column
                image = x - laps_x * side, y - laps_y * side
                count = scan(i, image[0], image[1], starts[other], starts[other + 1], count)
    return count
