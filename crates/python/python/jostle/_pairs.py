"""Which discs overlap, with no world."""

from __future__ import annotations

from collections.abc import Sequence

from numpy.typing import ArrayLike

from . import _core
from ._arrays import Ints, count, periods
from ._table import flat_rows, points, reals, table


def pairs(
    xy: ArrayLike,
    radius: ArrayLike,
    box: ArrayLike | Sequence[float | None] | None = None,
    *,
    max_pairs: int = 2**26,
) -> Ints:
    """Return the pairs of discs that overlap, as ``(M, 2)`` indices with ``i < j``, sorted.

    Two discs overlap if their centers are closer than the sum of their radii, so points closer
    than ``cutoff`` are ``pairs(xy, cutoff / 2)``. SciPy also counts those exactly that far apart:
    on a lattice, add a little to the radius. Unlike a `World`, it computes in ``float64``.

    Args:
        xy: The centers, ``(N, 2)``, within 1e9 of the origin on each axis.
        radius: One radius for all, or ``(N,)``.
        box: ``(width, height)`` makes space periodic, with ``None`` for an axis that stays open.
            Centers may lie outside it. A pair comes once, however many of its images overlap.
        max_pairs: More pairs than this raise ``ValueError``, before they use up the memory.
    """
    columns = [points("xy", xy), reals("radius", radius)]
    arguments = table(flat_rows(columns[:1]), columns)
    return _core.pairs(arguments, periods(box), count("max_pairs", max_pairs, 0))
