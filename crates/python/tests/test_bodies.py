"""Adding, editing and removing bodies."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import jostle
from jostle import Shape

XY = np.array([[0, 0], [3, 0], [6, 0]])

# The keyword, the plural, three good values, and a bad one if there is any.
PROPERTIES = [
    ("angle", "angles", [1, 2, 3], np.nan),
    ("velocity", "velocities", [(1, 2), (3, 4), (5, 6)], (0, 2e9)),
    ("spin", "spins", [1, 2, 3], np.inf),
    ("mass", "masses", [4, 2, 3], 0),
    ("mass", "masses", [4, 2, 3], 1e300),
    ("rigid", "rigid", [True, False, False], None),
    ("sensor", "sensor", [False, True, True], None),
    ("swept", "swept", [False, True, True], None),
    ("layers", "layers", [2, -(2**63), ~4], 2**64),
    ("mask", "masks", [2, 2**62, 0], -(2**64)),
    ("group", "groups", [1, 2, 2**32 - 1], -1),
    ("one_way", "one_way", [(0, 1), (0, 0), (1, 0)], (np.nan, 0)),
    ("restitution", "restitutions", [0.25, 0.5, 1], 1.5),
    ("friction", "frictions", [1, 2, 3], -1),
    ("inertia", "inertias", [1, 2, 3], -1),
    ("center_of_mass", "centers_of_mass", [(1, 0), (0, 1), (1, 1)], (np.inf, 0)),
    ("damping", "dampings", [1, 2, 3], -1),
    ("angular_damping", "angular_dampings", [1, 2, 3], -1),
    ("gravity_scale", "gravity_scales", [0, 2, 3], np.nan),
    ("rolling_resistance", "rolling_resistances", [1, 2, 3], -1),
    ("surface_speed", "surface_speeds", [1, 2, 3], 2e9),
]
RIGID = {"mass": 1, "rigid": True}


def listed(values):
    return np.array(values, dtype=object).tolist()


@pytest.mark.parametrize(("name", "plural", "values", "_"), PROPERTIES)
def test_a_keyword_and_both_setters_do_the_same(name, plural, values, _):
    by_keyword, by_array, by_body = (jostle.World() for _ in range(3))
    by_keyword.add_circles(XY, 1, **RIGID | {name: values})
    setattr(by_array.add_circles(XY, 1, **RIGID), plural, values)
    for body, value in zip(by_body.add_circles(XY, 1, **RIGID), values, strict=True):
        setattr(body, name, value)
    for world in by_keyword, by_array, by_body:
        assert getattr(world.bodies(), plural).tolist() == listed(values)
        assert [np.array(getattr(body, name)).tolist() for body in world.bodies()] == listed(values)
        world.step(0.1)
    assert_array_equal(by_array.bodies().bounds, by_keyword.bodies().bounds)
    assert by_array.checksum() == by_body.checksum()


@pytest.mark.parametrize(
    ("name", "plural", "values", "bad"), [row for row in PROPERTIES if row[3] is not None]
)
def test_a_bad_value_names_its_row_and_changes_nothing(name, plural, values, bad):
    world = jostle.World()
    discs = world.add_circles(XY, 1, **RIGID)
    world.step(0.1)
    before = pickle.dumps(world)
    with pytest.raises(ValueError, match=r"^row 2: "):
        setattr(discs, plural, [*values[:2], bad])
    with pytest.raises(ValueError, match=r"^row 2: "):
        world.add_circles(XY, 1, **RIGID | {name: [*values[:2], bad]})
    with pytest.raises(ValueError, match=r"^(?!row)"):
        setattr(discs[0], name, bad)
    assert pickle.dumps(world) == before


NAN = [(9, 9), (8, 8), (np.nan, 0)]


@pytest.mark.parametrize(
    "call",
    [
        lambda world, discs: setattr(discs, "positions", NAN),
        lambda world, discs: setattr(discs[::-1], "positions", NAN),
        lambda world, discs: setattr(discs, "radii", [2, 2, 0]),
        lambda world, discs: setattr(discs, "shapes", [Shape.rect(1)] * 2 + [Shape.point()]),
        lambda world, discs: setattr(world.bodies([0, 1, 99]), "positions", (5, 5)),
        lambda world, discs: setattr(world.bodies([0, 1, 3]), "rigid", True),
        lambda world, discs: setattr(world.bodies([3, 4, 0]), "fixed", True),
        lambda world, discs: discs.teleport(NAN),
        lambda world, discs: discs.apply_force(NAN),
        lambda world, discs: world.bodies([0, 1, 1]).apply_force((3e38, 0)),
        lambda world, discs: discs.apply_torque([1, 1, np.inf]),
        lambda world, discs: discs.apply_impulse([(1, 0), (1, 0), (2e9, 0)]),
        lambda world, discs: discs.apply_impulse((1, 0), NAN),
        lambda world, discs: world.bodies([0, 1, 1]).apply_impulse((6e8, 0)),
        lambda world, discs: discs.move_and_slide(NAN),
        lambda world, discs: discs.ignore([1, 2, 2]),
        lambda world, discs: world.bodies([3, 4, 5]).attach([4, 5, 3]),
        lambda world, discs: world.remove([0, 1, -1]),
        lambda world, discs: world.add_circles(NAN, 1),
        lambda world, discs: world.add_circles(XY, [1, 1, -1]),
        lambda world, discs: world.add_rects(XY, NAN),
        lambda world, discs: world.add_capsules(XY, [1, 1, -1], 1),
        lambda world, discs: world.add_circles(XY, 1, mass=1, fixed=[False, False, True]),
        lambda world, discs: world.add_circles(XY, 1, mass=[1, 1, np.inf], rigid=True),
        lambda world, discs: world.add_joints("weld", 0, [1, 2, 0]),
        lambda world, discs: world.at_point(NAN),
        lambda world, discs: world.nearest(NAN),
        lambda world, discs: world.rays(NAN, (1, 0)),
        lambda world, discs: world.rays(XY, [(1, 0), (1, 0), (0, 0)]),
        lambda world, discs: world.rays(XY, (1, 0), [1, 1, np.nan]),
        lambda world, discs: world.casts(Shape.point(), XY, NAN),
        lambda world, discs: world.overlapping(Shape.point(), XY, [0, 0, np.inf]),
        lambda world, discs: Shape.polygon(NAN),
    ],
)
def test_any_refused_call_names_its_row_and_changes_nothing(call):
    world = jostle.World()
    discs = world.add_circles(XY, 1, **RIGID)
    world.add_circles(XY + 20, 1)
    for _ in range(40):
        world.step(0.1)
    before = pickle.dumps(world)
    with pytest.raises(ValueError, match=r"^row 2: "):
        call(world, discs)
    assert pickle.dumps(world) == before


def test_ids_are_never_reused_and_memory_follows_the_living():
    world = jostle.World()
    keeper = world.add(Shape.point(), (1, 2))
    for turn in range(300):
        discs = world.add_circles(XY, 1)
        assert discs.ids.tolist() == [1 + 3 * turn, 2 + 3 * turn, 3 + 3 * turn]
        world.remove(discs)
    assert world.bodies().ids.tolist() == [0]
    assert keeper.position.tolist() == [1, 2]
    assert world.bodies([0, 1, 900, 901]).exists.tolist() == [True, False, False, False]
    assert len(pickle.dumps(world)) < 2000
    with pytest.raises(ValueError, match="no body has the id 5; it was removed"):
        world.remove(5)


def test_bodies_are_indexed_as_an_array_is():
    world = jostle.World()
    world.add(Shape.point())
    discs = world.add_circles(XY, [1, 2, 3])
    assert discs[discs.radii > 1].ids.tolist() == [2, 3]
    assert discs[-1] == world.body(3) == 3
    assert discs[0] in discs
    assert "abcd"[discs[0]] == "b"
    assert {discs[0]: "first"}[np.int64(1)] == "first"
    assert world.bodies([[1, 2], [3, 1]]).positions.shape == (2, 2, 2)
    assert world.bodies([discs[2], discs[0]]).radii.tolist() == [3, 1]
    with pytest.raises(ValueError, match=r"row \(1, 0\)"):
        _ = world.bodies([[1, 2], [9, 1]]).angles
    with pytest.raises(TypeError, match="stands for an id"):
        discs[discs[0]]
    for ids in [True, False], [1.0]:
        with pytest.raises(TypeError, match="must be integers"):
            world.remove(ids)


def test_a_handle_from_elsewhere_is_not_taken_for_an_id():
    world = jostle.World()
    discs = world.add_circles(XY, 1)
    joint = world.add_joint("weld", 0, 1)
    with pytest.raises(ValueError, match="another world"):
        world.copy().remove([discs[0]])
    for joints in joint, [[joint]], world.joints():
        with pytest.raises(TypeError, match="not a joint"):
            world.remove(joints)
    with pytest.raises(TypeError, match="no keyword 'masses'"):
        world.add_circles(XY, 1, masses=1)


def test_all_64_layers_can_be_given_unsigned():
    discs = jostle.World().add_circles(XY, 1, layers=[2**63, 2**64 - 1, -2])
    assert discs.layers.tolist() == [-(2**63), -1, -2]


def test_forces_and_impulses_follow_newton():
    world = jostle.World()
    discs = world.add_circles(XY, 1, mass=[1, 2, 4], rigid=True, inertia=2)
    discs.apply_force((8, 0))
    discs.apply_torque(4)
    world.step(0.5)
    world.step(0.5)
    assert_allclose(discs.velocities[:, 0], [4, 2, 1])
    assert_allclose(discs.spins, 1)
    discs.apply_impulse((0, 4), discs.positions + (1, 0))
    assert_allclose(discs.velocities[:, 1], [4, 2, 1])
    assert_allclose(discs.spins, 3, rtol=1e-5)


def test_a_body_changes_its_kind():
    body = jostle.World().add(Shape.rect((2, 4)), (1, 1), mass=3, rigid=True)
    assert body.inertia == 5
    assert body.bounds.tolist() == [0, -1, 2, 3]
    with pytest.raises(ValueError, match="fixed body cannot have a mass"):
        body.fixed = True
    body.mass = None
    body.fixed = True
    assert (body.mass, body.rigid, body.fixed) == (np.inf, False, True)
    with pytest.raises(ValueError, match="fixed body cannot have a mass"):
        body.mass = 2
    body.fixed = False
    body.mass = 2
    assert (body.mass, body.fixed) == (2, False)


def test_children_ignored_pairs_and_disabled_bodies_leave_the_frame():
    world = jostle.World()
    knight, sword, ally, ghost = world.add_circles(np.zeros((4, 2)), 1)
    sword.attach(knight, (1, 0))
    knight.ignore(ally)
    ghost.enabled = False
    assert world.step(0).pairs.tolist() == [[1, 2]]
    knight.angle = np.pi / 2
    assert_allclose(sword.position, (0, 1), atol=1e-6)
    assert world.bodies().parents.tolist() == [-1, 0, -1, -1]
    sword.detach()
    knight.ignore(ally, False)
    assert world.step(0).began.tolist() == [[0, 1], [0, 2]]
