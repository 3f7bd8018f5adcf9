"""Batches, against their worlds one by one."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import jostle
from jostle import Batch, Shape


@pytest.fixture
def start(rng):
    world = jostle.World()
    world.add(Shape.polyline([(0, 0), (6, 0), (6, 6), (0, 6), (0, 0)]), fixed=True)
    world.add_circles(rng.uniform(1, 5, (8, 2)), 0.5, mass=1, rigid=True, restitution=0.5)
    world.add_joint("revolute", 1, 2)
    return world


def stacked(lists):
    return [[world, *ids] for world, found in enumerate(lists) for ids in found.tolist()]


@pytest.mark.parametrize("workers", [1, 3, -1])
def test_a_batch_does_what_its_worlds_would_alone(start, rng, workers):
    alone = [start.copy() for _ in range(5)]
    batch = Batch((start.copy() for _ in range(5)), workers)
    fan = rng.normal(size=(7, 2))
    for _ in range(30):
        forces = rng.normal(0, 50, (5, 3, 2))
        motors = rng.uniform(0, 5, (5, 2))
        batch.bodies([1, 3, 4]).apply_force(forces)
        batch.bodies([5, 6]).spins = [1, 2]
        batch.joints(0).motors = motors
        for world, force, motor in zip(alone, forces, motors, strict=True):
            world.bodies([1, 3, 4]).apply_force(force)
            world.bodies([5, 6]).spins = [1, 2]
            world.joint(0).motor = motor
        frame = batch.step(0.05)
        frames = [world.step(0.05) for world in alone]
        for name in "pairs", "began", "ended":
            assert getattr(frame, name).tolist() == stacked(getattr(f, name) for f in frames)
        assert_array_equal(frame.depths, np.concatenate([f.depths for f in frames]))

    assert [world.checksum() for world in batch] == [world.checksum() for world in alone]
    xy = batch.bodies(start.body(1)).positions
    assert_array_equal(xy, [world.body(1).position for world in alone])
    assert_array_equal(
        batch.rays(xy[:, None], fan, exclude=1).distances,
        [world.rays(at, fan, exclude=1).distances for world, at in zip(alone, xy, strict=True)],
    )
    assert_array_equal(batch.nearest((3, 3), 2).ids, [w.nearest((3, 3), 2).ids for w in alone])
    assert batch.at_point(xy[None].swapaxes(0, 1)).tolist() == stacked(
        world.at_point([at]) for world, at in zip(alone, xy, strict=True)
    )
    assert batch.pairs_within(1).pairs.tolist() == stacked(w.pairs_within(1).pairs for w in alone)
    assert_array_equal(
        batch.bodies(7).move_and_slide((0, -9)).position,
        [world.body(7).move_and_slide((0, -9)).position for world in alone],
    )


@pytest.mark.parametrize("where", [[1, 3, 3], np.array([False, True, False, True])])
def test_restore_resets_only_the_chosen_worlds(start, where):
    batch = Batch(start.copy() for _ in range(4))
    batch.step(0.1)
    batch[[]].restore(start)
    batch[where].restore(start)
    assert [world.checksum() == start.checksum() for world in batch] == [False, True, False, True]
    batch[where].bodies(3).positions = [(1, 1), (2, 2)]
    assert batch.bodies(3).positions[[1, 3]].tolist() == [[1, 1], [2, 2]]
    with pytest.raises(TypeError, match="worlds or ids"):
        batch.bodies([1, 2, 3, 4])[where]


def test_a_batch_of_no_worlds_gives_empty_results(start):
    none = Batch([start], workers=2)[np.array([False])]
    none.bodies([1, 2]).positions = np.empty((0, 2, 2))
    none.bodies(1).velocities = (1, 0)
    assert none.bodies(1).positions.shape == (0, 2)
    assert none.bodies().angles.shape == (0, 0)
    assert none.step(1).pairs.shape == (0, 3)
    assert none.rays(np.empty((0, 1, 2)), [(1, 0), (0, 1)]).ids.shape == (0, 2)


def test_a_bad_value_names_its_world_and_changes_none(start):
    batch = Batch(start.copy() for _ in range(3))
    before = pickle.dumps(batch)
    values = np.ones((3, 2))
    values[2, 1] = np.nan
    for name in "angles", "masses":
        with pytest.raises(ValueError, match=r"^world 2, row 1: "):
            setattr(batch.bodies([1, 2]), name, values)
    with pytest.raises(ValueError, match="dt"):
        batch.step(-1)
    with pytest.raises(ValueError, match="3 worlds"):
        batch.rays((0, 0), np.ones((8, 2)))
    assert pickle.dumps(batch) == before


def test_a_world_that_refuses_its_step_holds_up_no_other(start):
    batch = Batch(start.copy() for _ in range(3))
    batch[1].max_pairs = 0
    before = batch[1].checksum()
    with pytest.raises(ValueError, match=r"^world 1: more than 0 pairs"):
        batch.step(0.1)
    start.step(0.1)
    assert [world.checksum() for world in batch] == [start.checksum(), before, start.checksum()]
    batch[2].max_pairs = 0
    with pytest.raises(ValueError, match=r"^worlds \[1, 2\]: "):
        batch.step(0.1)


def test_a_batch_needs_different_worlds(start):
    with pytest.raises(ValueError, match="worlds 0 and 1 are the same"):
        Batch([start] * 2)
