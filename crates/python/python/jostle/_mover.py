"""The character mover's settings and results."""

from __future__ import annotations

from dataclasses import astuple, dataclass
from typing import Any, NamedTuple, Self

from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, Ints, layer_bits, read_only, vector
from ._table import Rows, row_indices, shaped, table, vectors


@dataclass(frozen=True, slots=True)
class Mover:
    """Settings for `Body.move_and_slide`, which refuses bad ones.

    Attributes:
        up: Which way is up. With ``None`` the view is from above, and every surface is a wall.
        max_slope: The steepest floor, in radians. By default, 50 degrees.
        step_height: The highest step that a body on the floor walks up.
        snap: How far a body that walks off the floor is pulled down to find it again. By default
            it follows steps and slopes.
        skin: The gap that it keeps. By default, 1/256 of its smallest extent.
        drop_through: Whether it passes through one-way bodies.
        carry: Whether its floor carries it, and moving solids push it.
        mask: The layers that block it. By default, the body's own mask.
        push: The most force with which it shoves bodies that have a mass.
    """

    up: ArrayLike | None = (0.0, 1.0)
    max_slope: float | None = None
    step_height: float = 0.0
    snap: float | None = None
    skin: float | None = None
    drop_through: bool = False
    carry: bool = False
    mask: int | None = None
    push: float = 0.0

    def __post_init__(self) -> None:
        if self.up is not None:
            object.__setattr__(self, "up", vector("up", self.up))
        for name in "drop_through", "carry":
            object.__setattr__(self, name, bool(getattr(self, name)))
        if self.mask is not None:
            object.__setattr__(self, "mask", layer_bits("mask", self.mask))

    def __reduce__(self) -> tuple[Any, ...]:
        # Through the constructor, so that an old pickle gets the default of a new setting.
        return type(self), astuple(self)


class SlideHits(NamedTuple):
    """What stopped, turned or pushed the bodies, in order.

    Attributes:
        rows: Which move each hit belongs to: an index array for each axis of the bodies.
        ids: The body that was hit.
        points: Where.
        normals: The unit direction out of it.
        parts: The part of its shape, as in `Hits`.
    """

    rows: tuple[Ints, ...]
    ids: Ints
    points: Floats
    normals: Floats
    parts: Ints


def _result(name: str, doc: str) -> Any:
    return property(lambda slide: slide._read(name), doc=doc)


class Slide:
    """How a move went. For `Bodies`, each attribute is an array with a row for each body."""

    __slots__ = ("_batch", "_core", "_rows")

    position: Floats = _result("position", "Where the body ends.")
    translation: Floats = _result("translation", "How far it went.")
    on_floor: Any = _result("on_floor", "Whether it ends standing on something.")
    on_wall: Any = _result("on_wall", "Whether it hit a wall.")
    on_ceiling: Any = _result("on_ceiling", "Whether it hit a ceiling.")
    crushed: Any = _result("crushed", "Whether solids left it no room.")
    floor: Any = _result("floor", "The id of what it stands on, or -1.")
    floor_normal: Floats = _result("floor_normal", "That floor's normal, or NaN.")
    floor_velocity: Floats = _result("floor_velocity", "How fast that floor moves under it.")

    def __init__(self, core: _core.Slides, batch: Rows, rows: Rows) -> None:
        self._core = core
        self._batch = batch
        self._rows = rows

    def _read(self, name: str) -> Any:
        value = shaped(self._core.column(name), self._batch + self._rows)
        return read_only(value) if value.ndim else value.item()

    @property
    def hits(self) -> SlideHits:
        """What stopped, turned or pushed it."""
        rows, *columns = self._core.hits()
        return SlideHits(row_indices(rows, self._batch + self._rows), *map(read_only, columns))

    def slide_velocity(self, velocity: ArrayLike) -> Floats:
        """Return a velocity without what the surfaces of this move took from it."""
        arguments = table(self._rows, [vectors("velocity", velocity)], self._batch)
        result: Floats = shaped(self._core.slide_velocity(arguments), self._batch + self._rows)
        return result

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Slide to {self.position}, on_floor={self.on_floor}>"
