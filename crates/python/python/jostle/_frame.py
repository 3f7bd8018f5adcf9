"""What a step found."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, Ints, layer_bits, read_only


class SweptHits(NamedTuple):
    """What swept bodies entered on their paths, by body and then in order of time.

    Attributes:
        pairs: ``(M, 2)`` ids of the swept body and of what it entered.
        fractions: How much of the path lay before the hit, from 0 to 1.
        points: Where they met.
        normals: The unit direction out of what was entered.
        parts: The part of its shape, as in `Hits`.
    """

    pairs: Ints
    fractions: Floats
    points: Floats
    normals: Floats
    parts: Ints


class Impulses(NamedTuple):
    """What a step applied between bodies, by pair.

    Attributes:
        pairs: ``(M, 2)`` ids.
        magnitudes: The impulse along the normal.
        points: Where it acted.
        normals: The unit direction from the first body toward the second.
        speeds: How fast they closed. A body that only leans on another has none.
    """

    pairs: Ints
    magnitudes: Floats
    points: Floats
    normals: Floats
    speeds: Floats


class Frame:
    """What one step found. It never changes, and its arrays are read-only and made on first use.

    Pairs are ``(M, 2)`` ids with ``i < j``, sorted. Shapes that only touch are no pair. In a
    `Batch`'s frame, every list of ids has a first column that tells the world.
    """

    __slots__ = ("_arrays", "_core", "_is_batch")

    def __init__(self, core: _core.Frames | None, is_batch: bool) -> None:
        self._core = core
        self._is_batch = is_batch
        self._arrays: dict[tuple[str, str], NDArray[Any]] = {}

    def _source(self) -> _core.Frames:
        if self._core is None:
            raise ValueError("a frame from a pickle has only its arrays; call between() first")
        return self._core

    def _column(self, items: str, name: str) -> NDArray[Any]:
        if (items, name) not in self._arrays:
            if name == "id":
                array = self._source().events(items == "broken")
                array = array if self._is_batch else array[:, 1].copy()
            else:
                with_world = name == "pair" and self._is_batch
                array = self._source().column(items, "world_and_pair" if with_world else name)
            self._arrays[items, name] = read_only(array)
        return self._arrays[items, name]

    @property
    def pairs(self) -> Ints:
        """``(M, 2)`` ids of the bodies that overlap."""
        return self._column("contacts", "pair")

    @property
    def normals(self) -> Floats:
        """``(M, 2)`` unit directions, from the first body of each pair toward the second."""
        return self._column("contacts", "normal")

    @property
    def depths(self) -> Floats:
        """``(M,)`` distances that the second body must move along the normal to only touch."""
        return self._column("contacts", "amount")

    @property
    def points(self) -> Floats:
        """``(M, 2)`` points, each in both bodies."""
        return self._column("contacts", "point")

    @property
    def parts(self) -> Ints:
        """``(M, 2)`` parts of the two shapes that overlap most deeply, numbered as in `Hits`."""
        return self._column("contacts", "parts")

    @property
    def began(self) -> Ints:
        """``(K, 2)`` pairs that the frame before did not have."""
        return self._column("began", "pair")

    @property
    def ended(self) -> Ints:
        """``(K, 2)`` pairs that the frame before had and this has not, removed bodies' too."""
        return self._column("ended", "pair")

    @property
    def hits(self) -> SweptHits:
        """Everything that a swept body entered on its way."""
        names = "pair", "amount", "point", "normal", "second_part"
        return SweptHits(*(self._column("hits", name) for name in names))

    @property
    def first_hits(self) -> SweptHits:
        """The earliest of each swept body's `hits`."""
        hits = self.hits
        is_first = np.diff(hits.pairs[:, :-1], axis=0, prepend=-1).any(axis=1)
        return SweptHits._make(read_only(column[is_first]) for column in hits)

    @property
    def impulses(self) -> Impulses:
        """What the step applied. A contact that begins in one frame bounces in the next."""
        names = "pair", "amount", "point", "normal", "speed"
        return Impulses(*(self._column("impulses", name) for name in names))

    @property
    def broken(self) -> Ints:
        """The ids of the joints that the step broke and removed."""
        return self._column("broken", "id")

    @property
    def out_of_range(self) -> Ints:
        """The ids of the bodies that the step stopped at a coordinate of 1e9."""
        return self._column("out_of_range", "id")

    def between(self, first: int, second: int) -> Self:
        """Return only the pairs with a body on the layers ``first`` and one on ``second``.

        Each is turned so that its ids come in that order, and its normal with it. Of `hits`, it
        keeps those whose swept body is on ``first``.
        """
        layers = layer_bits("first", first), layer_bits("second", second)
        return type(self)(self._source().between(*layers), self._is_batch)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        for name, attribute in vars(Frame).items():
            if isinstance(attribute, property):
                getattr(self, name)
        return type(self), (None, self._is_batch), self._arrays

    def __setstate__(self, arrays: Mapping[tuple[str, str], Any]) -> None:
        self._arrays = {key: read_only(array) for key, array in arrays.items()}

    def __repr__(self) -> str:
        return f"<Frame: {len(self.pairs)} pairs, {len(self.began)} began, {len(self.ended)} ended>"
