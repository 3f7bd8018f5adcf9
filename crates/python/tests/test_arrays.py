"""What goes in, and what comes out."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import jostle

XY = np.array([[0, 0], [1, 0], [7, 7], [8, 7]])


def unaligned(array):
    view = np.zeros(array.size * 8 + 1, np.uint8)[1:].view(np.float64).reshape(array.shape)
    view[:] = array
    return view


@pytest.mark.parametrize(
    "xy",
    [
        *(XY.astype(dtype) for dtype in ("f8", "f4", "f2", ">f8", "i8", "u1", "O", np.longdouble)),
        XY.tolist(),
        tuple(map(tuple, XY)),
        np.asfortranarray(XY * 1.0),
        np.repeat(XY * 1.0, 2, axis=1)[:, ::2],
        (XY * 1.0)[::-1].copy()[::-1],
        unaligned(XY),
    ],
)
def test_any_kind_of_array_will_do(xy):
    assert jostle.pairs(xy, 0.6).tolist() == [[0, 1], [2, 3]]
    world = jostle.World()
    discs = world.add_circles(xy, 0.6)
    assert world.step(0).pairs.tolist() == [[0, 1], [2, 3]]
    discs.positions = (0, 0)
    discs.positions = discs.velocities = xy
    assert_array_equal(discs.positions, XY)
    assert_array_equal(discs.velocities, XY)
    assert_array_equal(world.nearest(xy).ids, discs.ids)


@pytest.mark.parametrize("xy", [XY * 1j, XY.astype(str), [[0, object()]], {1: 2}])
def test_what_is_not_a_real_number_is_refused(xy):
    with pytest.raises(TypeError, match="xy must be real numbers"):
        jostle.pairs(xy, 1)


@pytest.mark.parametrize("nothing", [[], np.empty((0, 2))])
def test_empty_results_keep_their_shapes(nothing):
    world = jostle.World()
    none = world.add_circles(nothing, 1, mass=[], velocity=nothing)
    none.positions = nothing
    world.remove([])
    frame = world.step(1)
    for ids in frame.pairs, frame.began, frame.ended, frame.hits.pairs, frame.first_hits.pairs:
        assert (ids.shape, ids.dtype) == ((0, 2), np.int64)
    for array in (
        jostle.pairs(nothing, 1),
        none.positions,
        frame.normals,
        frame.points,
        frame.impulses.pairs,
        world.at_point(nothing),
        world.at_point([(0, 0)]),
        world.rays(nothing, (1, 0)).points,
        world.nearest(nothing, 2).ids,
        world.pairs_within(1).pairs,
        world.add_joints("weld", [], []).pairs,
        none.move_and_slide((1, 0)).position,
    ):
        assert array.shape == (0, 2)
    assert frame.depths.shape == none.ids.shape == frame.broken.shape == (0,)


def test_no_write_is_silently_lost():
    world = jostle.World()
    discs = world.add_circles(XY, 0.6)
    frame = world.step(0)
    for array in discs.positions, discs.angles, discs.ids, discs[0].position, world.gravity:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 5
        with pytest.raises(ValueError, match="read-only"):
            array[:1] += 5
        with pytest.raises(ValueError, match="read-only"):
            np.add(array, 5, out=array)
    for array in frame.pairs, frame.normals, frame.depths, frame.points, frame.began:
        assert not array.flags.writeable
    for target, name in (discs, "velocity"), (discs, "ids"), (discs, "bounds"), (world, "box"):
        with pytest.raises(AttributeError):
            setattr(target, name, 0)
    assert_array_equal(discs.positions, XY)


def test_augmented_assignment_reaches_the_world():
    discs = jostle.World().add_circles(XY, 1, velocity=(2, 4))
    before = discs.positions
    discs.positions += discs.velocities
    discs.positions %= 10
    discs[1:].velocities *= 0.5
    discs.masks &= 6
    assert_array_equal(before, XY)
    assert_array_equal(discs.positions, (XY + (2, 4)) % 10)
    assert discs.velocities.tolist() == [[2, 4], [1, 2], [1, 2], [1, 2]]
    assert discs[0].mask == 6


def test_what_is_made_from_a_property_is_an_ordinary_array():
    xy = jostle.World().add_circles(XY, 1).positions
    for array in xy + 1, xy.copy(), xy.sum(axis=0), np.sin(xy), pickle.loads(pickle.dumps(xy)):
        assert type(array) is np.ndarray
        assert array.flags.writeable
    assert type(xy.max()) is np.float32
    assert repr(xy) == repr(XY.astype(np.float32))
    own = alias = xy[[0, 1]]
    own += 1
    assert alias.tolist() == [[1, 1], [2, 1]]


def test_the_callers_arrays_are_not_kept():
    world = jostle.World()
    xy = XY * 1.0
    ids = np.array([0, 1])
    world.add_circles(xy, 1)
    some = world.bodies(ids)
    xy[:] = ids[:] = 3
    assert_array_equal(some.positions, XY[:2])
