"""The properties of a body, each stated once."""

from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

from ._handles import Property
from ._table import Column, bits, flags, points, reals, vectors


def _reals_or_infinity(name: str, value: object) -> Column:
    return reals(name, np.inf if value is None else value)


def _vectors_or_zero(name: str, value: object) -> Column:
    return vectors(name, 0 if value is None else value)


PROPERTIES = {
    "position": Property(
        points, "Where the shape's origin lies. Sweeps take a new one to be reached in a line."
    ),
    "angle": Property(reals, "Radians, from +x toward +y."),
    "velocity": Property(
        vectors, "Lengths a second. It moves any body that is not fixed or attached."
    ),
    "spin": Property(reals, "Radians a second."),
    "radius": Property(reals, "That of a circle or a capsule. Any other shape reads 0."),
    "mass": Property(
        _reals_or_infinity,
        "With a finite one, gravity and contacts move the body. None or inf also ends `rigid`.",
    ),
    "rigid": Property(flags, "Whether contacts and joints also turn a body that has a mass."),
    "fixed": Property(
        flags, "Whether only you move the body, which can have no mass. Two such are never a pair."
    ),
    "sensor": Property(flags, "Whether the body is only reported, and never pushes or blocks."),
    "swept": Property(flags, "Whether each step tests the body's whole path, for `Frame.hits`."),
    "enabled": Property(flags, "Whether the body takes part in frames, queries and moves."),
    "layers": Property(bits, "The layers that the body is on, one to a bit, of 64."),
    "mask": Property(bits, "The layers that it meets, or -1 for all. A pair must meet both ways."),
    "group": Property(bits, "Bodies of one group never meet, unless it is 0."),
    "one_way": Property(
        _vectors_or_zero, "The direction out of the only side that blocks, or zero if all do."
    ),
    "restitution": Property(reals, "The share of speed that a bounce keeps. The larger counts."),
    "friction": Property(reals, "A pair takes the geometric mean, so both bodies need some."),
    "inertia": Property(
        _reals_or_infinity,
        "Infinite unless rigid. One that is set no longer follows the mass and shape, until None.",
    ),
    "center_of_mass": Property(vectors, "In the shape's coordinates. By default, its centroid."),
    "damping": Property(reals, "The velocity decays as exp(-damping * t)."),
    "angular_damping": Property(reals, "The spin decays as exp(-angular_damping * t)."),
    "gravity_scale": Property(reals, "What gravity is multiplied by."),
    "rolling_resistance": Property(reals, "The coefficient of a torque against rolling."),
    "surface_speed": Property(reals, "A conveyor's speed. Positive runs its +y face toward +x."),
    "bounds": Property(None, "The smallest box around it: (min x, min y, max x, max y)."),
    "parent": Property(None, "The id of the body that it is attached to, or -1."),
    "exists": Property(None, "Whether it is in the world. Anything else refuses one that is not."),
}


class BodyOptions(TypedDict, total=False):
    """The keywords of the calls that add bodies, in the order in which they are applied."""

    angle: ArrayLike
    velocity: ArrayLike
    spin: ArrayLike
    mass: ArrayLike | None
    rigid: ArrayLike
    fixed: ArrayLike
    sensor: ArrayLike
    swept: ArrayLike
    layers: ArrayLike
    mask: ArrayLike
    group: ArrayLike
    one_way: ArrayLike | None
    restitution: ArrayLike
    friction: ArrayLike
    inertia: ArrayLike | None
    center_of_mass: ArrayLike | None
    damping: ArrayLike
    angular_damping: ArrayLike
    gravity_scale: ArrayLike
    rolling_resistance: ArrayLike
    surface_speed: ArrayLike
