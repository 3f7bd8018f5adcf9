"""Every shape and query, against shapely and SciPy."""

import pickle

import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import cKDTree
from shapely import affinity

import jostle
from jostle import Shape

DART = [(-1, -1), (1, -1), (0, 0), (0.5, 1.5)]
# A shape, and shapely's form of it as a core and a radius about that.
KINDS = [
    (Shape.point(), shapely.Point(0, 0), 0),
    (Shape.circle(0.75), shapely.Point(0, 0), 0.75),
    (Shape.rect((2, 1)), shapely.box(-1, -0.5, 1, 0.5), 0),
    (Shape.capsule((-1, 0), (1, 0), 0.5), shapely.LineString([(-1, 0), (1, 0)]), 0.5),
    (Shape.segment((0, 0), (2, 1)), shapely.LineString([(0, 0), (2, 1)]), 0),
    (Shape.polygon(DART), shapely.Polygon(DART), 0),
    (Shape.convex_hull(DART), shapely.MultiPoint(DART).convex_hull, 0),
    (Shape.polyline(DART), shapely.LineString(DART), 0),
    (
        Shape.compound([Shape.rect(1), Shape.rect((1, 2))], [(0, 0), (2, 0)], [0, np.pi / 2]),
        shapely.box(-0.5, -0.5, 0.5, 0.5) | shapely.box(1, -0.5, 3, 0.5),
        0,
    ),
    (
        Shape.tiles([[True, False, False], [False, False, True]], (1, 0.5)),
        shapely.box(0, 0, 1, 0.5) | shapely.box(2, 0.5, 3, 1),
        0,
    ),
    (Shape.rect(1).scaled((1, 3)), shapely.box(-0.5, -1.5, 0.5, 1.5), 0),
]


@pytest.fixture
def scene(rng):
    shapes, cores, radii = zip(*KINDS * 25, strict=True)
    world = jostle.World()
    bodies = world.add_shapes(
        rng.uniform(0, 35, (len(shapes), 2)), shapes, angle=rng.uniform(0, 7, len(shapes))
    )
    placed = [
        affinity.translate(affinity.rotate(core, body.angle, (0, 0), True), *body.position.tolist())
        for core, body in zip(cores, bodies, strict=True)
    ]
    return world, np.array(placed), np.array(radii)


def gaps(geometries, scene):
    """Return the gap from each geometry to each body. It is 0 or less where they meet."""
    _, cores, radii = scene
    return shapely.distance(geometries[:, None], cores) - radii


def test_contacts_and_neighbors_match_shapely(scene):
    world, cores, radii = scene
    gap = gaps(cores, scene) - radii[:, None]
    assert_array_equal(world.step(0).pairs, np.argwhere(np.triu(gap <= 0, 1)))
    near = world.pairs_within(0.5)
    assert_array_equal(near.pairs, np.argwhere(np.triu(gap < 0.5, 1)))
    assert_allclose(near.distances.clip(0), gap[*near.pairs.T].clip(0), atol=1e-5)


def test_points_areas_and_nearest_bodies_match_shapely(scene, rng):
    world = scene[0]
    xy = rng.uniform(0, 35, (300, 2))
    gap = gaps(shapely.points(xy), scene)
    assert_array_equal(world.at_point(xy), np.argwhere(gap <= 0))
    assert_array_equal(world.overlapping(Shape.circle(1.5), xy), np.argwhere(gap < 1.5))
    assert_array_equal(world.overlapping(Shape.circle(5), xy[0]), np.flatnonzero(gap[0] < 5))
    distances, ids = world.nearest(xy, 3)
    assert_allclose(distances, np.sort(gap.clip(0))[:, :3], atol=1e-5)
    assert_allclose(distances, np.take_along_axis(gap.clip(0), ids, 1), atol=1e-5)


@pytest.mark.parametrize("radius", [0, 0.3])
def test_rays_and_casts_match_shapely(scene, rng, radius):
    world = scene[0]
    starts = rng.uniform(0, 35, (200, 2))
    angles = rng.uniform(0, 7, 200)
    units = np.column_stack([np.cos(angles), np.sin(angles)])
    if radius:
        ball = Shape.circle(radius)
        first = world.casts(ball, starts, 3 * units)
        (rows,), every = world.casts_all(ball, starts, 3 * units)
    else:
        first = world.rays(starts, 50 * units, 3)
        (rows,), every = world.rays_all(starts, units / 50, 3)
    paths = shapely.linestrings(np.stack([starts, starts + 3 * units], axis=1))
    expected = np.argwhere(gaps(paths, scene) <= radius)
    assert sorted(np.column_stack([rows, every.ids]).tolist()) == expected.tolist()

    stops = starts[rows] + units[rows] * every.distances[:, None]
    gap = gaps(shapely.points(stops), scene)[np.arange(len(rows)), every.ids]
    assert_allclose(gap[~every.started_inside], radius, atol=1e-4)
    assert (gap[every.started_inside] <= radius).all()

    hit_rows, earliest = np.unique(rows, return_index=True)
    assert_array_equal(np.flatnonzero(first.ids >= 0), hit_rows)
    assert_array_equal(first.ids[hit_rows], every.ids[earliest])
    assert np.isinf(first.distances[first.ids < 0]).sum() == 200 - len(hit_rows) > 0


@pytest.mark.parametrize("box", [None, (10, 10)])
def test_nearest_points_match_scipy(rng, box):
    xy = rng.uniform(0, 10, (200, 2))
    probes = rng.uniform(0, 10, (4, 5, 2))
    world = jostle.World(box=box)
    world.add_circles(xy, 0)
    for k in 1, 4:
        distances, ids = cKDTree(xy, boxsize=box).query(probes, k)
        assert_array_equal(world.nearest(probes, k).ids, ids)
        assert_allclose(world.nearest(probes, k).distances, distances, atol=1e-5)
    distances, ids = world.nearest((0, 0), 202)
    assert (distances[-2:].tolist(), ids[-2:].tolist()) == ([np.inf] * 2, [-1] * 2)


def test_lidar_broadcasts_and_leaves_out_each_robot():
    world = jostle.World()
    robots = world.add_circles([(0, 0), (4, 0)], 1)
    world.add_circles((0, 3), 1, sensor=True, layers=2)
    arguments = robots.positions[:, None], [(1, 0), (0, 1), (-1, 0)]
    hits = world.rays(*arguments, exclude=robots.ids[:, None])
    assert hits.ids.tolist() == [[1, 2, -1], [-1, -1, 0]]
    assert (hits.points[0, 0].tolist(), hits.normals[0, 0].tolist()) == ([3, 0], [-1, 0])
    assert world.rays(*arguments).started_inside.all()
    assert world.rays((0, 0), (0, 1), exclude=robots[0], solid=True).ids == -1
    assert world.rays((0, 0), (0, 1), mask=2).distances == 2
    assert world.rays((0, 0), (0, 1), 1e10, mask=2).distances == 2
    with pytest.raises(ValueError, match="exclude has 2 rows"):
        world.rays((-5, 0), (1, 0), exclude=robots)


def test_a_tile_that_a_ray_hits_can_be_dug_out():
    world = jostle.World()
    level = world.add(Shape.tiles(np.zeros((2, 3), int), 1), fixed=True)
    hit = world.rays((2.5, 9), (0, -1))
    level.set_tiles(*divmod(hit.parts, 3), False)
    assert level.shape.arguments[0].tolist() == [[0, 0, 0], [0, 0, -1]]
    with pytest.raises(ValueError, match=r"^row 1: "):
        level.set_tiles(0, [2, 3], -1)
    assert world.rays((2.5, 9), (0, -1)).distances == 8
    with pytest.raises(ValueError, match="row 1, column 0"):
        Shape.tiles([[0], [1]], 1)


@pytest.mark.parametrize("shape", [kind[0] for kind in KINDS], ids=repr)
def test_a_shape_survives_a_pickle_and_its_repr(shape):
    for twin in pickle.loads(pickle.dumps(shape)), eval(repr(shape)):
        assert twin == shape != Shape.circle(9)
        assert hash(twin) == hash(shape)


def test_outlines_and_pictures_show_every_body():
    world = jostle.World()
    bodies = world.add_shapes([(5, 0), (0, 0)], [Shape.rect(2), Shape.segment((0, 0), (1, 1))])
    square, line = bodies.outlines()
    assert shapely.Polygon(square).equals(shapely.box(4, -1, 6, 1))
    assert (len(square), line.tolist()) == (5, [[0, 0], [1, 1]])
    assert bodies.shapes.tolist() == [bodies[0].shape, Shape.segment((0, 0), (1, 1))]
    assert world._repr_svg_().count("points=") == 2
    assert world.svg(view=(3, -2, 7, 2)).count("points=") == 1
