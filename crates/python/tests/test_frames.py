"""Steps and frames, against SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import cKDTree

import jostle
from jostle import Shape


def as_set(pairs):
    return set(map(tuple, pairs.tolist()))


@pytest.mark.parametrize("box", [None, (40, 30)])
def test_frames_match_scipy_while_bodies_come_and_go(rng, box):
    # On a grid of eighths, float32 is exact, and no two discs are nearly touching.
    radius = 0.52
    world = jostle.World(box=box)
    xy = np.empty((0, 2))
    before = set()
    for turn in range(12):
        new = rng.integers(0, (320, 240), (50 if turn else 800, 2)) / 8
        xy = np.vstack([xy, new])
        world.add_circles(new, radius)
        if turn > 3:
            world.remove(rng.choice(world.bodies().ids, 40))
        discs = world.bodies()
        xy = (xy + rng.integers(-2, 3, xy.shape) / 8) % (40, 30)
        discs.positions = xy[discs.ids]
        frame = world.step(1 / 60)

        tree = cKDTree(xy[discs.ids], boxsize=box)
        now = as_set(discs.ids[tree.query_pairs(2 * radius, output_type="ndarray")])
        for found, expected in (
            (frame.pairs, now),
            (frame.began, now - before),
            (frame.ended, before - now),
        ):
            assert list(map(tuple, found.tolist())) == sorted(expected)
        before = now

        i, j = frame.pairs.T
        offsets = world.offset(xy[i], xy[j])
        lengths = np.linalg.norm(offsets, axis=1)
        assert_allclose(frame.depths, 2 * radius - lengths, atol=1e-6)
        assert_allclose(frame.normals * lengths[:, None], offsets, atol=1e-6)
        assert_allclose(world.offset(xy[i], frame.points), offsets / 2, atol=1e-5)

        near = world.pairs_within(1.0)
        expected = discs.ids[tree.query_pairs(1 + 2 * radius, output_type="ndarray")]
        assert list(map(tuple, near.pairs.tolist())) == sorted(as_set(expected))
        assert_array_equal(near.offsets, world.offset(*xy[near.pairs.T]))
        assert_allclose(near.distances, np.hypot(*near.offsets.T) - 2 * radius, atol=1e-6)


def test_a_frame_never_changes():
    world = jostle.World()
    discs = world.add_circles([(0, 0), (1, 0)], 1)
    frame = world.step(0)
    world.remove(discs[0])
    for _ in range(50):
        world.add_circles((1, 0), 1)
        world.step(0)
    assert frame.pairs.tolist() == frame.began.tolist() == [[0, 1]]
    assert len(world.frame.pairs) == 51 * 50 // 2


def test_between_turns_pairs_to_fit_the_layers():
    world = jostle.World()
    world.add_circles([(0, 0), (1, 0), (2, 0), (2.5, 0)], 0.6, layers=[1, 2, 1, 1])
    frame = world.step(0).between(2, ~2)
    assert frame.pairs.tolist() == frame.began.tolist() == [[1, 0], [1, 2]]
    assert frame.normals.tolist() == [[-1, 0], [1, 0]]
    with pytest.raises(ValueError, match="whole frame"):
        frame.between(1, 1)


def test_swept_bodies_list_what_they_enter_in_order():
    world = jostle.World()
    world.remove(world.add_circles(np.zeros((4, 2)), 1))
    world.add_shapes([(7.5, 0), (2.5, 0)], Shape.segment((0, -5), (0, 5)), fixed=True)
    world.add_shapes([(0, 0), (0, 1)], Shape.point(), velocity=(10, 0), swept=True)
    frame = world.step(1)
    assert frame.hits.pairs.tolist() == [[6, 5], [6, 4], [7, 5], [7, 4]]
    assert frame.hits.fractions.tolist() == [0.25, 0.75] * 2
    assert frame.first_hits.points.tolist() == [[2.5, 0], [2.5, 1]]
    assert frame.first_hits.normals.tolist() == [[-1, 0]] * 2
    world.bodies([6, 7]).teleport((-50, 0))
    assert len(world.step(0).hits.pairs) == 0


def test_an_elastic_bounce_swaps_velocities_and_reports_its_impulse():
    world = jostle.World()
    balls = world.add_circles([(0, 0), (3, 0)], 1, mass=2, restitution=1, velocity=[(3, 0), (0, 0)])
    (bounce,) = [i for i in (world.step(0.01).impulses for _ in range(60)) if i.magnitudes.any()]
    assert bounce.pairs.tolist() == [[0, 1]]
    assert_allclose([bounce.magnitudes[0], bounce.speeds[0]], [6, 3], rtol=1e-3)
    assert_allclose(balls.velocities, [(0, 0), (3, 0)], atol=1e-3)


def test_a_refused_step_changes_nothing():
    world = jostle.World(max_pairs=2)
    world.add_circles(np.zeros((3, 2)), 1, velocity=(1, 0))
    before = world.checksum()
    for dt, message in (-1, "dt"), (np.nan, "dt"), (1, "max_pairs"):
        with pytest.raises(ValueError, match=message):
            world.step(dt)
    assert world.checksum() == before
    world.max_pairs = 3
    assert len(world.step(1).pairs) == 3


def test_a_body_that_leaves_the_range_is_listed():
    world = jostle.World()
    world.add_circles([(0, 0), (9e8, 0)], 1, velocity=(5e8, 0))
    assert world.step(1).out_of_range.tolist() == [1]


def test_positions_wrap_on_the_axes_of_the_box():
    world = jostle.World(box=(10, None))
    disc = world.add(Shape.circle(1), (-1, -1), velocity=(3, 30))
    world.step(1)
    assert (world.box, disc.position.tolist()) == ((10, None), [2, 29])
    with pytest.raises(ValueError, match=r"^row 1: "):
        world.add_rects([(0, 0), (0, 5)], [(10, 1), (11, 1)])
    assert len(world) == 1
    with pytest.raises(ValueError, match=r"^row 1: "):
        world.bodies([0, 0]).radii = [2, 6]
    assert disc.radius == 1


def test_shifting_the_origin_moves_every_body():
    world = jostle.World()
    discs = world.add_circles([(100, 0), (101, 0)], 1)
    world.step(0)
    world.shift_origin((100, 0))
    assert discs.positions.tolist() == [[0, 0], [1, 0]]
    assert len(world.step(0).began) == 0


@pytest.mark.parametrize(
    "settings",
    [
        {"gravity": -9.8},
        {"gravity": (0, np.nan)},
        {"box": (0, 1)},
        {"iterations": 0},
        {"max_hits": -1},
    ],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        jostle.World(**settings)
