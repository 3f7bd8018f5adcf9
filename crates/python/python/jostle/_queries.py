"""What a world and a batch of worlds can both be asked."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Flags, Floats, Ints, count, layer_bits, number
from ._handles import id_column
from ._shape import ShapesLike, shape_column
from ._table import Column, Rows, Table, common_rows, points, reals, row_indices, shaped, table


class Hits(NamedTuple):
    """Where rays or moving shapes met bodies.

    Attributes:
        ids: The body, or -1 for a miss.
        distances: How far it went first, or infinity.
        points: Where they met, or NaN.
        normals: The unit direction out of the body, or NaN.
        parts: A compound's part, a polyline's segment, or a tile's flat index in its grid.
            It is 0 for any other shape, and -1 for a miss.
        started_inside: Whether it started inside the body, which is a hit at distance 0.
    """

    ids: Ints
    distances: Floats
    points: Floats
    normals: Floats
    parts: Ints
    started_inside: Flags


class Nearest(NamedTuple):
    """The bodies nearest to some points.

    Attributes:
        distances: To the surface, 0 from inside, and infinity where there are too few bodies.
        ids: The bodies, or -1 where there are too few.
    """

    distances: Floats
    ids: Ints


class Neighbors(NamedTuple):
    """Pairs of bodies that are near each other.

    Attributes:
        pairs: ``(M, 2)`` ids with ``i < j``, sorted.
        distances: The gap between their surfaces, which is negative if they overlap.
        offsets: The shortest vector from the first one's position to the second's.
    """

    pairs: Ints
    distances: Floats
    offsets: Floats


class Choice(TypedDict, total=False):
    """The keywords that narrow a query."""

    mask: int | None
    exclude: ArrayLike | None
    solid: bool


class Queries:
    """The queries, which `World` describes."""

    __slots__ = ("__weakref__", "_batch", "_core")
    _core: _core.Worlds
    # The length of the axis of the worlds, if there is one.
    _batch: Rows

    def _table(self, columns: Sequence[Column], *fitted: Column) -> Table:
        """The ``fitted`` columns must fit the rows of the others, and can add none."""
        rows = common_rows(columns)
        if self._batch and rows and rows[0] not in (1, *self._batch):
            raise ValueError(
                f"the first axis is that of the {self._batch[0]} worlds, not of length {rows[0]};"
                " give it length 1 to ask the same of each"
            )
        return table(rows[len(self._batch) :], [*fitted, *columns], self._batch)

    def _query(
        self, columns: list[Column], choice: Choice
    ) -> tuple[Table, tuple[int | None, bool]]:
        for name in choice.keys() - Choice.__annotations__.keys():
            raise TypeError(f"there is no keyword {name!r}; choose from mask, exclude and solid")
        exclude = choice.get("exclude")
        excluded = id_column("exclude", -1 if exclude is None else exclude, "body", self)
        layers = _choice(choice.get("mask"), choice.get("solid", False))
        return self._table(columns, excluded), layers

    def _covering(self, columns: list[Column], choice: Choice, *, has_shape: bool) -> Ints:
        arguments, bodies = self._query(columns, choice)
        rows, ids = _core.covering(self._core, arguments, bodies, has_shape)
        indices = row_indices(rows, self._batch + arguments[0])
        return np.column_stack([*indices, ids]) if indices else ids

    def _first_hits(self, columns: list[Column], choice: Choice, *, has_shape: bool) -> Hits:
        arguments, bodies = self._query(columns, choice)
        hits = _core.first_hits(self._core, arguments, bodies, has_shape)
        return Hits._make(shaped(column, self._batch + arguments[0]) for column in hits)

    def _all_hits(
        self, columns: list[Column], choice: Choice, *, has_shape: bool
    ) -> tuple[tuple[Ints, ...], Hits]:
        arguments, bodies = self._query(columns, choice)
        rows, hits = _core.all_hits(self._core, arguments, bodies, has_shape)
        return row_indices(rows, self._batch + arguments[0]), Hits._make(hits)

    def at_point(self, xy: ArrayLike, **choice: Unpack[Choice]) -> Ints:
        """Return the ids of the bodies that cover a point, boundaries included, in order.

        For ``(N, 2)`` points it returns ``(M, 2)``: the row of a point, and then an id.
        """
        return self._covering([points("xy", xy)], choice, has_shape=False)

    def overlapping(
        self, shape: ShapesLike, xy: ArrayLike, angle: ArrayLike = 0, **choice: Unpack[Choice]
    ) -> Ints:
        """Return the ids of the bodies that overlap a shape at ``xy``, as `at_point` does."""
        return self._covering(_placed(shape, xy, angle), choice, has_shape=True)

    def nearest(self, xy: ArrayLike, k: int = 1, **choice: Unpack[Choice]) -> Nearest:
        """Return the distances and ids of the ``k`` bodies nearest to each point, nearest first.

        As with SciPy's trees, they have a last axis of length ``k`` unless ``k`` is 1.
        """
        k = count("k", k, 1)
        arguments, bodies = self._query([points("xy", xy)], choice)
        rows = self._batch + arguments[0] + ((k,) if k > 1 else ())
        distances = np.full(math.prod(rows), np.inf, np.float32)
        ids = np.full(math.prod(rows), -1, np.int64)
        places, found_ids, found_distances = _core.nearest(self._core, arguments, bodies, k)
        distances[places] = found_distances
        ids[places] = found_ids
        return Nearest(shaped(distances, rows), shaped(ids, rows))

    def rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        length: ArrayLike = math.inf,
        **choice: Unpack[Choice],
    ) -> Hits:
        """Return the first hit of each ray. A direction's own length does not matter.

        For lidar, let the arguments broadcast. Rays from one origin share a search::

            world.rays(robots.positions[:, None], fan, 10, exclude=robots.ids[:, None])
        """
        return self._first_hits(_rays(origins, directions, length), choice, has_shape=False)

    def rays_all(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        length: ArrayLike = math.inf,
        **choice: Unpack[Choice],
    ) -> tuple[tuple[Ints, ...], Hits]:
        """Return ``rows, hits``, with a hit for each body on each ray, in order of distance.

        ``rows`` tells the ray of each hit, with an index array for each axis as ``np.nonzero`` has.
        """
        return self._all_hits(_rays(origins, directions, length), choice, has_shape=False)

    def casts(
        self,
        shape: ShapesLike,
        xy: ArrayLike,
        translation: ArrayLike,
        angle: ArrayLike = 0,
        **choice: Unpack[Choice],
    ) -> Hits:
        """Return the first hit of a shape that moves from each ``xy`` by ``translation``."""
        columns = [*_placed(shape, xy, angle), points("translation", translation)]
        return self._first_hits(columns, choice, has_shape=True)

    def casts_all(
        self,
        shape: ShapesLike,
        xy: ArrayLike,
        translation: ArrayLike,
        angle: ArrayLike = 0,
        **choice: Unpack[Choice],
    ) -> tuple[tuple[Ints, ...], Hits]:
        """Return a hit for each body on the way of each of the `casts`, as `rays_all` does."""
        columns = [*_placed(shape, xy, angle), points("translation", translation)]
        return self._all_hits(columns, choice, has_shape=True)

    def pairs_within(
        self, distance: float, *, mask: int | None = None, solid: bool = False
    ) -> Neighbors:
        """Return the pairs of bodies whose surfaces are less than ``distance`` apart.

        The pairs are those that could be in a frame: layers, groups and ``fixed`` rule others out.
        """
        distance = number("distance", distance)
        return Neighbors._make(_core.pairs_within(self._core, _choice(mask, solid), distance))

    def offset(self, start: ArrayLike, end: ArrayLike) -> Floats:
        """Return the shortest vectors from ``start`` to ``end``, across the edges of a ``box``."""
        arguments = self._table([points("start", start), points("end", end)])
        result: Floats = shaped(_core.offsets(self._core, arguments), self._batch + arguments[0])
        return result


def _choice(mask: int | None, solid: Any) -> tuple[int | None, bool]:
    return None if mask is None else layer_bits("mask", mask), bool(solid)


def _placed(shape: ShapesLike, xy: ArrayLike, angle: ArrayLike) -> list[Column]:
    return [points("xy", xy), shape_column("shape", shape), reals("angle", angle)]


def _rays(origins: ArrayLike, directions: ArrayLike, length: ArrayLike) -> list[Column]:
    return [points("origins", origins), points("directions", directions), reals("length", length)]
