"""Handles to bodies."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Flags, Floats, Ints, read_only, tile_indices
from ._handles import Handle, Many, One, Readable, Settable, id_column
from ._mover import Mover, Slide
from ._properties import PROPERTIES
from ._shape import Shape, ShapesLike, shape_column
from ._table import bits, common_rows, flags, points, reals, table, vectors

_SIDE_VIEW = Mover()


class BodyHandle(Handle):
    """What can be done to one body or to many. Arguments broadcast over the bodies."""

    __slots__ = ()
    _noun = "body"
    _properties = PROPERTIES
    _read_core = _core.read_bodies
    _edit_core = _core.edit_bodies

    def teleport(self, position: ArrayLike) -> None:
        """Move with no path, so that nothing is hit or carried on the way."""
        self._edit("teleport", points("position", position))

    def apply_force(self, force: ArrayLike) -> None:
        """Add a force at the center of mass, which acts through the next step. It needs a mass."""
        self._edit("force", vectors("force", force))

    def apply_torque(self, torque: ArrayLike) -> None:
        """Add a torque, which acts through the next step. It turns only a rigid body."""
        self._edit("torque", reals("torque", torque))

    def apply_impulse(self, impulse: ArrayLike, point: ArrayLike | None = None) -> None:
        """Add ``impulse / mass`` to the velocity, so nothing if there is no mass.

        At a ``point`` in the world, it also spins a rigid body.
        """
        if point is None:
            self._edit("impulse", vectors("impulse", impulse))
        else:
            self._edit("impulse_at", vectors("impulse", impulse), points("point", point))

    def move_and_slide(self, translation: ArrayLike, mover: Mover = _SIDE_VIEW) -> Slide:
        """Move at once, stopping at solid bodies and sliding along them.

        The shape must be convex and have area. Several bodies move in turn. The body's own
        velocity plays no part: keep a character's in your own variable, or steps will move it too.
        """
        return self._slide(translation, mover, is_test=False)

    def test_move(self, translation: ArrayLike, mover: Mover = _SIDE_VIEW) -> Slide:
        """Return what `move_and_slide` would for each body alone, and change nothing."""
        return self._slide(translation, mover, is_test=True)

    def _slide(self, translation: ArrayLike, mover: Mover, *, is_test: bool) -> Slide:
        if not isinstance(mover, Mover):
            raise TypeError(f"mover must be a Mover, not {type(mover).__name__}")
        arguments = self._with(vectors("translation", translation))
        slides = _core.slide(self._owner._core, arguments, mover, is_test)
        return Slide(slides, self._owner._batch, self._ids.shape)

    def attach(self, parent: ArrayLike, position: ArrayLike = (0, 0), angle: ArrayLike = 0) -> None:
        """Follow a parent, at a position and an angle in its coordinates.

        No two bodies of a family are a pair. A child can have no mass, and whatever follows a body
        that has one must be a sensor.
        """
        parents = id_column("parent", parent, "body", self._owner)
        self._edit("attach", parents, vectors("position", position), reals("angle", angle))

    def detach(self) -> None:
        """Stop following the parent, and stay in place."""
        self._edit("detach")

    def ignore(self, other: ArrayLike, ignored: ArrayLike = True) -> None:
        """Rule out the pair with another body, or with ``ignored=False`` let it count again."""
        others = id_column("other", other, "body", self._owner)
        self._edit("ignore", others, flags("ignored", ignored))

    def outlines(self) -> list[Floats]:
        """Return ``(K, 2)`` points in the world for each body, or for each part of a compound.

        A closed outline ends with its first point. They suit matplotlib's ``LineCollection``.
        """
        return _core.outlines(self._owner._core, self._table)

    def _shapes(self) -> list[Shape]:
        return [Shape._wrap(shape) for shape in _core.read_shapes(self._owner._core, self._table)]


class Body(BodyHandle, One):
    """One body, from `World.add`, `World.body` or an index into `Bodies`.

    It stands for its id wherever an integer would do, as in ``colors[body]``.
    """

    __slots__ = ()

    position = Settable[Floats]("position")
    angle = Settable[float]("angle")
    velocity = Settable[Floats]("velocity")
    spin = Settable[float]("spin")
    radius = Settable[float]("radius")
    mass = Settable[float]("mass")
    rigid = Settable[bool]("rigid")
    fixed = Settable[bool]("fixed")
    sensor = Settable[bool]("sensor")
    swept = Settable[bool]("swept")
    enabled = Settable[bool]("enabled")
    layers = Settable[int]("layers")
    mask = Settable[int]("mask")
    group = Settable[int]("group")
    one_way = Settable[Floats]("one_way")
    restitution = Settable[float]("restitution")
    friction = Settable[float]("friction")
    inertia = Settable[float]("inertia")
    center_of_mass = Settable[Floats]("center_of_mass")
    damping = Settable[float]("damping")
    angular_damping = Settable[float]("angular_damping")
    gravity_scale = Settable[float]("gravity_scale")
    rolling_resistance = Settable[float]("rolling_resistance")
    surface_speed = Settable[float]("surface_speed")
    bounds = Readable[Floats]("bounds")
    parent = Readable[int]("parent")
    exists = Readable[bool]("exists")

    @property
    def shape(self) -> Shape:
        """The shape, about the body's position."""
        return self._shapes()[0]

    @shape.setter
    def shape(self, shape: Shape) -> None:
        self._edit("shape", shape_column("shape", shape))

    def set_tiles(self, row: ArrayLike, column: ArrayLike, tile: ArrayLike) -> None:
        """Set cells of a tile grid to indices into its palette, or to -1 to empty them."""
        cells = [bits("row", row), bits("column", column), bits("tile", tile_indices("tile", tile))]
        arguments = table(common_rows(cells), [self._column, *cells])
        _core.edit_bodies(self._owner._core, arguments, "tile")


class Bodies(BodyHandle, Many[Body]):
    """An array of bodies, from `World.add_circles` and its like, or from `World.bodies`.

    Each property reads and sets a value for every body. Index it to reach only some:
    ``discs[discs.radii > 1].velocities = 0``. What a property returns is a read-only copy, so write
    ``discs.positions = discs.positions + step``. In a `Batch`, properties have a first axis for
    the worlds.
    """

    __slots__ = ()
    _single = Body

    positions = Settable[Floats]("position")
    angles = Settable[Floats]("angle")
    velocities = Settable[Floats]("velocity")
    spins = Settable[Floats]("spin")
    radii = Settable[Floats]("radius")
    masses = Settable[Floats]("mass")
    rigid = Settable[Flags]("rigid")
    fixed = Settable[Flags]("fixed")
    sensor = Settable[Flags]("sensor")
    swept = Settable[Flags]("swept")
    enabled = Settable[Flags]("enabled")
    layers = Settable[Ints]("layers")
    masks = Settable[Ints]("mask")
    groups = Settable[Ints]("group")
    one_way = Settable[Floats]("one_way")
    restitutions = Settable[Floats]("restitution")
    frictions = Settable[Floats]("friction")
    inertias = Settable[Floats]("inertia")
    centers_of_mass = Settable[Floats]("center_of_mass")
    dampings = Settable[Floats]("damping")
    angular_dampings = Settable[Floats]("angular_damping")
    gravity_scales = Settable[Floats]("gravity_scale")
    rolling_resistances = Settable[Floats]("rolling_resistance")
    surface_speeds = Settable[Floats]("surface_speed")
    bounds = Readable[Floats]("bounds")
    parents = Readable[Ints]("parent")
    exists = Readable[Flags]("exists")

    @property
    def shapes(self) -> NDArray[Any]:
        """The shapes, as an array of objects."""
        rows = self._owner._batch + self._ids.shape
        return read_only(np.array(self._shapes(), dtype=object).reshape(rows))

    @shapes.setter
    def shapes(self, shapes: ShapesLike) -> None:
        self._edit("shape", shape_column("shapes", shapes))
