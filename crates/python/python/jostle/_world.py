"""The world."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, Ints, count, doubles, number, periods, read_only, vector
from ._bodies import Bodies, Body
from ._frame import Frame
from ._handles import id_column, ids_of, option_columns
from ._joints import KINDS, Joint, JointKind, JointOptions, Joints
from ._joints import PROPERTIES as JOINT_PROPERTIES
from ._properties import PROPERTIES, BodyOptions
from ._queries import Queries
from ._shape import Shape, ShapesLike, shape_column
from ._table import Column, Rows, flat_rows, points, reals, scalar_column, table, vectors

# A picture takes about 100 bytes a body, and a notebook grows slow with more than a few megabytes.
_MOST_BODIES_SHOWN = 20_000
_NOTEBOOK_PIXELS = 560


class World(Queries):
    """Holds bodies, moves them, and finds what touches what.

    It computes in ``float32``, and the same calls give the same bits on every platform. A pickle
    or a copy continues exactly as the original would. Threads may share a world.

    Its queries see every edit so far, with no step between. They take the keywords ``mask``, for
    the layers to see; ``exclude``, for one id to leave out of each row's answer; and ``solid``, to
    leave out sensors and let rays and casts pass one-way bodies from behind.

    Args:
        gravity: The acceleration of every body that has a mass.
        box: ``(width, height)`` makes the world wrap around, from 0 to each. An axis that is
            ``None`` stays open. It makes no walls. No body may be larger than the box, and rays
            and moves end after 16 times round it.
        iterations: A cap on the solver's passes. Fewer make a crowd faster and softer.
        max_pairs: A step is refused if more pairs than this have overlapping bounds.
        max_hits: A step is refused if it has more swept hits than this.
    """

    __slots__ = ()

    def __init__(
        self,
        gravity: ArrayLike = (0, 0),
        box: ArrayLike | Sequence[float | None] | None = None,
        *,
        iterations: int = 128,
        max_pairs: int = 2**24,
        max_hits: int | None = None,
    ) -> None:
        self._fill(_core.Worlds.lone(periods(box)), {})
        self.gravity = gravity
        self._set_limits(iterations, max_pairs, max_hits)

    def add(
        self, shape: Shape, position: ArrayLike = (0, 0), **options: Unpack[BodyOptions]
    ) -> Body:
        """Add one body, and return it.

        By default only its velocity and spin move it, and it reports contacts without reacting to
        them. The keywords are those properties of a `Body`, and the other ``add_`` calls take the
        same, as one value for all or an array with a row for each body:

        - ``angle``, ``velocity``, ``spin``
        - ``mass``, with which it falls and is pushed, and ``rigid=True``, with which it also turns
        - ``fixed=True`` for walls, ``sensor=True`` for triggers, ``swept=True`` for bullets
        - ``layers`` (1), ``mask`` (all) and ``group`` (none), which choose what it meets
        - ``restitution`` (0), ``friction`` (0), ``rolling_resistance``, ``surface_speed``
        - ``damping``, ``angular_damping``, ``gravity_scale``, ``inertia``, ``center_of_mass``
        - ``one_way``, the direction out of the only side that blocks
        """
        columns = [points("position", position), shape_column("shape", shape)]
        return Body(self, self._add("shape", columns, options, is_single=True)[0])

    def add_circles(
        self, xy: ArrayLike, radius: ArrayLike, **options: Unpack[BodyOptions]
    ) -> Bodies:
        """Add a disc at each of the ``(N, 2)`` points ``xy``. `add` lists the keywords."""
        columns = [points("xy", xy), reals("radius", radius)]
        return Bodies(self, self._add("circle", columns, options))

    def add_rects(self, xy: ArrayLike, size: ArrayLike, **options: Unpack[BodyOptions]) -> Bodies:
        """Add a box about each point, of full ``(width, height)``. `add` lists the keywords."""
        columns = [points("xy", xy), vectors("size", size)]
        return Bodies(self, self._add("rect", columns, options))

    def add_capsules(
        self, xy: ArrayLike, length: ArrayLike, radius: ArrayLike, **options: Unpack[BodyOptions]
    ) -> Bodies:
        """Add a rod about each point: all within ``radius`` of a line along its own x axis.

        ``length`` is that of the line, without the round ends. `add` lists the keywords.
        """
        columns = [points("xy", xy), reals("length", length), reals("radius", radius)]
        return Bodies(self, self._add("capsule", columns, options))

    def add_shapes(
        self, xy: ArrayLike, shape: ShapesLike, **options: Unpack[BodyOptions]
    ) -> Bodies:
        """Add a body at each point, with one `Shape` or a list. `add` lists the keywords."""
        columns = [points("xy", xy), shape_column("shape", shape)]
        return Bodies(self, self._add("shape", columns, options))

    def _add(
        self, kind: str, columns: list[Column], options: BodyOptions, *, is_single: bool = False
    ) -> Ints:
        named = option_columns(options, BodyOptions.__annotations__, PROPERTIES)
        rows: Rows = () if is_single else flat_rows(columns + named)
        names = [column.name for column in named]
        first = _core.add_bodies(self._core, table(rows, columns + named), kind, names)
        return first + np.arange(rows[0] if rows else 1)

    def add_joint(
        self,
        kind: JointKind,
        a: ArrayLike,
        b: ArrayLike | None = None,
        point: ArrayLike | None = None,
        *,
        point_b: ArrayLike | None = None,
        axis: ArrayLike | None = None,
        **options: Unpack[JointOptions],
    ) -> Joint:
        """Join two bodies where they now are, and return the joint.

        A joint moves only a body that has a mass, and turns it only if it is ``rigid``.

        Args:
            kind: ``"revolute"`` is a hinge. ``"prismatic"`` slides along an axis, and ``"wheel"``
                also turns. ``"distance"`` is a rod, or with limits a rope. ``"weld"`` holds fast.
                ``"target"`` drags one body toward its ``target``.
            a: A body or an id. To hold ``b`` to the world, give any body with no mass.
            b: The other. A target joint has none.
            point: Where it holds them, in the world. By default that is the position of ``b``,
                or of ``a`` for a distance joint or a target.
            point_b: Where a distance joint holds ``b``. By default, at its position.
            axis: The direction in which a prismatic joint or a wheel slides.
            options: ``limits=(min, max)``, ``motor=(speed, max_effort)``,
                ``spring=(hertz, damping_ratio)``, ``break_force``, and ``contacts=True`` to let
                the two bodies be a pair.
        """
        columns = self._joint_columns(kind, a, b, point, point_b, axis)
        return Joint(self, self._join(kind, columns, options, is_single=True)[0])

    def add_joints(
        self,
        kind: JointKind,
        a: ArrayLike,
        b: ArrayLike | None = None,
        point: ArrayLike | None = None,
        *,
        point_b: ArrayLike | None = None,
        axis: ArrayLike | None = None,
        **options: Unpack[JointOptions],
    ) -> Joints:
        """Add a joint for each row of the arguments, which are those of `add_joint`."""
        columns = self._joint_columns(kind, a, b, point, point_b, axis)
        return Joints(self, self._join(kind, columns, options))

    def _joint_columns(
        self, kind: str, a: object, b: object, point: object, point_b: object, axis: object
    ) -> list[Column]:
        if kind not in KINDS:
            raise ValueError(f"kind is {kind!r}; it must be one of {', '.join(KINDS)}")
        for name, value, is_needed in (
            ("b", b, kind != "target"),
            ("axis", axis, kind in ("prismatic", "wheel")),
            ("point_b", point_b, kind == "distance" and point_b is not None),
        ):
            if (value is not None) != is_needed:
                raise ValueError(f"a {kind} joint {'needs' if is_needed else 'has no'} {name}")
        first = ids_of("a", a, "body", self)
        second = first if b is None else ids_of("b", b, "body", self)
        if point is None:
            point = Bodies(self, first if kind == "distance" else second).positions
        if kind == "distance":
            last = points("point_b", Bodies(self, second).positions if point_b is None else point_b)
        else:
            last = points("axis", (0, 0) if axis is None else axis)
        return [scalar_column("a", first), scalar_column("b", second), points("point", point), last]

    def _join(
        self,
        kind: JointKind,
        columns: list[Column],
        options: JointOptions,
        *,
        is_single: bool = False,
    ) -> Ints:
        named = option_columns(options, JointOptions.__annotations__, JOINT_PROPERTIES)
        rows: Rows = () if is_single else flat_rows(columns + named)
        names = [column.name for column in named]
        first = _core.add_joints(self._core, table(rows, columns + named), KINDS.index(kind), names)
        return first + np.arange(rows[0] if rows else 1)

    def remove(self, bodies: ArrayLike) -> None:
        """Remove bodies, given as handles or ids. An id may come more than once.

        A body's joints go with it, and the next step ends its pairs.
        """
        ids = id_column("bodies", bodies, "body", self)
        _core.remove_bodies(self._core, table(ids.rows, [ids]))

    def remove_joints(self, joints: ArrayLike) -> None:
        """Remove joints, given as handles or ids. An id may come more than once."""
        ids = id_column("joints", joints, "joint", self)
        _core.remove_joints(self._core, table(ids.rows, [ids]))

    def body(self, id: ArrayLike) -> Body:
        """Return the body with an id. Given one from a copy of this world, it returns its twin."""
        return Body(self, _one_id(id, "body"))

    def bodies(self, ids: ArrayLike | None = None) -> Bodies:
        """Return the bodies with some ids, of any shape, or else all that there now are.

        An id that names no body is refused on first use, except by ``exists``.
        """
        if ids is None:
            return Bodies(self, self._core.body_ids())
        return Bodies(self, np.atleast_1d(ids_of("ids", ids, "body")))

    def joint(self, id: ArrayLike) -> Joint:
        """Return the joint with an id. Joints are numbered apart from bodies."""
        return Joint(self, _one_id(id, "joint"))

    def joints(self, ids: ArrayLike | None = None) -> Joints:
        """Return the joints with some ids, of any shape, or else all that there now are."""
        if ids is None:
            return Joints(self, self._core.joint_ids())
        return Joints(self, np.atleast_1d(ids_of("ids", ids, "joint")))

    def step(self, dt: float) -> Frame:
        """Move the bodies on by ``dt`` seconds, and return what touches what afterwards.

        ``step(0)`` only detects. A step that passes ``max_pairs`` or ``max_hits`` raises
        ``ValueError``, and changes nothing.
        """
        return Frame(_core.step(self._core, number("dt", dt)), is_batch=False)

    @property
    def frame(self) -> Frame:
        """What the latest step found. Before the first it is empty."""
        return Frame(_core.latest_frames(self._core), is_batch=False)

    @property
    def gravity(self) -> Floats:
        """The acceleration of every body that has a mass."""
        return read_only(np.array(self._core.gravity(), np.float32))

    @gravity.setter
    def gravity(self, gravity: ArrayLike) -> None:
        self._core.set_gravity(vector("gravity", gravity))

    @property
    def box(self) -> tuple[float | None, float | None] | None:
        """The length after which each axis wraps, or ``None`` if neither does."""
        width, height = self._core.periods()
        return None if width is None and height is None else (width, height)

    @property
    def iterations(self) -> int:
        """The cap on the solver's passes."""
        return self._core.limits()[0]

    @iterations.setter
    def iterations(self, iterations: int) -> None:
        self._set_limits(iterations, self.max_pairs, self.max_hits)

    @property
    def max_pairs(self) -> int:
        """How many pairs may have overlapping bounds before a step is refused."""
        return self._core.limits()[1]

    @max_pairs.setter
    def max_pairs(self, max_pairs: int) -> None:
        self._set_limits(self.iterations, max_pairs, self.max_hits)

    @property
    def max_hits(self) -> int | None:
        """How many swept hits a step may have before it is refused."""
        return self._core.limits()[2]

    @max_hits.setter
    def max_hits(self, max_hits: int | None) -> None:
        self._set_limits(self.iterations, self.max_pairs, max_hits)

    def _set_limits(self, iterations: int, max_pairs: int, max_hits: int | None) -> None:
        self._core.set_limits(
            count("iterations", iterations, 1, 2**32 - 1),
            count("max_pairs", max_pairs, 0),
            None if max_hits is None else count("max_hits", max_hits, 0),
        )

    def shift_origin(self, by: ArrayLike) -> None:
        """Subtract ``by`` from every position, with no path, event or waking."""
        self._core.shift_origin(vector("by", by))

    def copy(self) -> Self:
        """Return a snapshot. ``snapshot.bodies(discs)`` gives its twins of some bodies."""
        return copy.deepcopy(self)

    def restore(self, snapshot: World) -> None:
        """Become a copy of another world, as for a rollback.

        Handles to bodies that the snapshot has go on working. Later ids are taken back and will be
        given out again, as a replay needs, so drop the handles that you made since.
        """
        self._core.restore(core_of("snapshot", snapshot), [0])

    def checksum(self) -> int:
        """Return a hash of all that later results depend on. It is the same on every platform."""
        return self._core.checksum()

    def svg(
        self, pixels: int = 1000, *, view: ArrayLike | None = None, y_down: bool = False
    ) -> str:
        """Return a picture of the bodies, the joints and the latest frame's contacts.

        Args:
            pixels: The length of its longer side.
            view: ``(min x, min y, max x, max y)`` of what to show, instead of the whole world.
            y_down: Whether +y points down, as on a screen.
        """
        corners = None
        if view is not None:
            bounds = doubles("view", view)
            if bounds.size != 4 or not np.isfinite(bounds).all():
                raise ValueError("view must be four finite numbers: min x, min y, max x, max y")
            corners = bounds.reshape(2, 2).tolist()
        return self._core.svg(count("pixels", pixels, 1, 2**32 - 1), bool(y_down), corners)

    def _repr_svg_(self) -> str | None:
        return self.svg(_NOTEBOOK_PIXELS) if 0 < len(self) <= _MOST_BODIES_SHOWN else None

    def __len__(self) -> int:
        """Return how many bodies there are."""
        return self._core.body_count()

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        twin._fill(self._core.copy(), copy.deepcopy(getattr(self, "__dict__", {}), memo))
        return twin

    def __getstate__(self) -> tuple[bytes, dict[str, Any]]:
        return self._core.save(), getattr(self, "__dict__", {})

    def __setstate__(self, state: tuple[bytes, dict[str, Any]]) -> None:
        self._fill(_core.Worlds.load(state[0]), state[1])

    def _fill(self, core: _core.Worlds, attributes: dict[str, Any]) -> None:
        """``attributes`` are those of a subclass."""
        self._core = core
        self._batch = ()
        getattr(self, "__dict__", {}).update(attributes)

    def __repr__(self) -> str:
        x, y = self.gravity
        return f"<World: {len(self)} bodies, gravity=({x:g}, {y:g}), box={self.box}>"


def core_of(name: str, world: World) -> _core.Worlds:
    if not isinstance(world, World):
        raise TypeError(f"{name} must be a World, not {type(world).__name__}")
    return world._core


def _one_id(value: ArrayLike, noun: str) -> Ints:
    ids = ids_of("id", value, noun)
    if ids.ndim:
        raise ValueError(f"id has shape {ids.shape}; it must be one id")
    return ids
