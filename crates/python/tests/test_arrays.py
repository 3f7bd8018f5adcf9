"""What goes in, and what comes out."""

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


@pytest.mark.parametrize(
    "xy", [XY * 1j, XY.astype(str), XY.astype(str).astype(object), [[0, object()]], {1: 2}]
)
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


def test_no_augmented_assignment_is_silently_lost():
    discs = jostle.World().add_circles(XY, 1, velocity=(2, 4))
    for alias in discs.velocities, discs.velocities[:, 1], next(iter(discs.positions)):
        with pytest.raises(ValueError, match="read-only"):
            alias -= 1
    with pytest.raises(ValueError, match="read-only"):
        discs.positions += 1
    discs.masks = discs.masks & ~4
    discs[0].mask &= ~2
    assert discs.masks.tolist() == [~6, ~4, ~4, ~4]


def test_a_handle_keeps_its_ids_from_what_ignores_read_only():
    discs = jostle.World().add_circles(XY, 1)
    np.add.at(np.asarray(discs), [0], 1)
    assert not np.shares_memory(discs.ids, discs.ids)
    assert discs.ids.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("bad", [10**400, None])
def test_a_bad_item_in_a_list_names_its_row(bad):
    with pytest.raises(ValueError, match=r"^row 1: "):
        jostle.pairs([(0, 0), (0, bad)], 1)


@pytest.mark.parametrize(
    "call", [lambda: jostle.Mover(up=1), lambda: jostle.Shape.segment(0, 5)], ids=["up", "segment"]
)
def test_one_number_is_not_taken_for_a_point(call):
    with pytest.raises(ValueError, match=r"must be \(x, y\)"):
        call()


def test_a_masked_value_is_not_taken_for_data():
    assert len(jostle.pairs(np.ma.array(XY), 0.6)) == 2
    with pytest.raises(ValueError, match="xy has masked values"):
        jostle.pairs(np.ma.masked_equal(XY, 8), 0.6)


def test_the_callers_arrays_are_not_kept():
    world = jostle.World()
    xy = XY * 1.0
    ids = np.array([0, 1])
    world.add_circles(xy, 1)
    some = world.bodies(ids)
    xy[:] = ids[:] = 3
    assert_array_equal(some.positions, XY[:2])
