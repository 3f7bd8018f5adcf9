"""Handles to joints."""

from __future__ import annotations

from typing import Literal, TypeAlias, TypedDict, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Flags, Floats, Ints, read_only
from ._handles import Handle, Many, One, Property, Readable, Settable
from ._table import flags, points, reals

# The compiled half knows a kind by its place here.
JointKind: TypeAlias = Literal["revolute", "prismatic", "wheel", "distance", "weld", "target"]
KINDS: tuple[JointKind, ...] = get_args(JointKind)

PROPERTIES = {
    "limits": Property(
        points, "(min, max) of the angle, the travel or the length, or NaN if there are none."
    ),
    "motor": Property(points, "(speed, most torque or force), or NaN if there is none."),
    "spring": Property(points, "(hertz, damping ratio), or NaN if there is none."),
    "target": Property(points, "Where a target joint drags its body. Any other reads NaN."),
    "break_force": Property(reals, "A step removes the joint if it would need more force."),
    "contacts": Property(flags, "Whether its two bodies can be a pair."),
    "pair": Property(None, "The ids of its bodies, (a, b)."),
    "point_a": Property(None, "Where it holds a, in the world."),
    "point_b": Property(None, "Where it holds b, in the world."),
    "angle": Property(None, "How far b has turned against a since the joint was added."),
    "travel": Property(None, "How far b has slid along the axis, or a distance joint has grown."),
    "length": Property(None, "How far apart its two points are."),
    "force": Property(None, "What it put on b over the last step."),
    "torque": Property(None, "What it put on b over the last step."),
    "exists": Property(None, "Whether it is in the world. Anything else refuses one that is not."),
}


class JointOptions(TypedDict, total=False):
    """The keywords of the calls that add joints."""

    limits: ArrayLike | None
    motor: ArrayLike | None
    spring: ArrayLike | None
    break_force: ArrayLike
    contacts: ArrayLike


class JointHandle(Handle):
    __slots__ = ()
    _noun = "joint"
    _properties = PROPERTIES
    _read_core = _core.read_joints
    _edit_core = _core.edit_joints


class Joint(JointHandle, One):
    """One joint, from `World.add_joint`, `World.joint` or an index into `Joints`."""

    __slots__ = ()

    limits = Settable[Floats]("limits")
    motor = Settable[Floats]("motor")
    spring = Settable[Floats]("spring")
    target = Settable[Floats]("target")
    break_force = Settable[float]("break_force")
    contacts = Settable[bool]("contacts")
    pair = Readable[Ints]("pair")
    point_a = Readable[Floats]("point_a")
    point_b = Readable[Floats]("point_b")
    angle = Readable[float]("angle")
    travel = Readable[float]("travel")
    length = Readable[float]("length")
    force = Readable[Floats]("force")
    torque = Readable[float]("torque")
    exists = Readable[bool]("exists")

    @property
    def kind(self) -> JointKind:
        """The kind that it was added as."""
        return KINDS[int(self._read("kind"))]


class Joints(JointHandle, Many[Joint]):
    """An array of joints, from `World.add_joints` or `World.joints`. It works as `Bodies` does."""

    __slots__ = ()
    _single = Joint

    limits = Settable[Floats]("limits")
    motors = Settable[Floats]("motor")
    springs = Settable[Floats]("spring")
    targets = Settable[Floats]("target")
    break_forces = Settable[Floats]("break_force")
    contacts = Settable[Flags]("contacts")
    pairs = Readable[Ints]("pair")
    points_a = Readable[Floats]("point_a")
    points_b = Readable[Floats]("point_b")
    angles = Readable[Floats]("angle")
    travels = Readable[Floats]("travel")
    lengths = Readable[Floats]("length")
    forces = Readable[Floats]("force")
    torques = Readable[Floats]("torque")
    exists = Readable[Flags]("exists")

    @property
    def kinds(self) -> NDArray[np.str_]:
        """The kinds that they were added as."""
        return read_only(np.asarray(np.array(KINDS)[self._read("kind")], np.str_))
