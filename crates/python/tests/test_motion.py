"""The mover and joints."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import jostle
from jostle import Mover, Shape


def level():
    world = jostle.World()
    world.add_rects([(0, -0.5), (5.5, 5)], [(40, 1), (1, 10)], fixed=True, layers=[1, 2])
    return world


def test_a_character_lands_and_stops_at_a_wall():
    hero = level().add(Shape.rect(1), (0, 3))
    assert hero.test_move((0, -9)).on_floor is True
    assert hero.position.tolist() == [0, 3]
    slide = hero.move_and_slide((9, -9))
    assert (slide.on_floor, slide.on_wall, slide.on_ceiling, slide.floor) == (True, True, False, 0)
    assert slide.hits.ids.tolist() == [0, 1]
    assert_allclose([slide.position, hero.position], [(4.5, 0.5)] * 2, atol=0.01)
    assert slide.slide_velocity((9, -9)).tolist() == [0, 0]
    assert hero.move_and_slide((5, 0), Mover(mask=~2)).position[0] > 9
    assert not hero.move_and_slide((0, -1), Mover(up=None)).on_floor
    with pytest.raises(ValueError, match="step"):
        hero.move_and_slide((1, 0), Mover(step_height=-1))


def test_many_characters_move_in_one_call():
    heroes = level().add_circles([(-3, 1), (0, 9)], 0.5)
    slide = heroes.move_and_slide((0, -2))
    assert slide.floor.tolist() == [0, -1]
    assert slide.hits.rows[0].tolist() == [0]
    assert slide.slide_velocity((1, -2)).tolist() == [[1, 0], [1, -2]]


def test_a_floor_carries_a_character():
    world = jostle.World()
    world.add(Shape.rect((6, 1)), velocity=(3, 0))
    hero = world.add(Shape.circle(0.5), (0, 1.5))
    for _ in range(11):
        slide = hero.move_and_slide((0, -1), Mover(carry=1))
        world.step(0.1)
    assert_allclose([hero.position[0], slide.floor_velocity[0]], 3, rtol=1e-4)


def hung(count):
    world = jostle.World(gravity=(0, -10))
    hook = world.add(Shape.point(), fixed=True)
    xy = np.column_stack([np.zeros(count), -1.0 - np.arange(count)])
    return world, hook, world.add_circles(xy, 0.25, mass=2, rigid=True)


def test_each_link_of_a_chain_bears_what_hangs_below():
    world, _, beads = hung(3)
    links = world.add_joints("distance", beads.ids - 1, beads)
    for _ in range(20):
        world.step(1 / 60)
    assert links.pairs.tolist() == [[0, 1], [1, 2], [2, 3]]
    assert_allclose(links.forces[:, 1], [60, 40, 20], rtol=0.01)
    assert_allclose(links.lengths, 1, rtol=0.01)
    links.break_forces = [np.inf, 30, 30]
    assert world.step(1 / 60).broken.tolist() == [1]
    assert links.exists.tolist() == [True, False, True]
    assert pickle.loads(pickle.dumps(world)).frame.broken.tolist() == [1]
    assert world.add_joint("weld", 0, 2).id == 3
    world.remove_joints(links.ids[2:])
    world.remove(beads[0])
    assert (world.joints().ids.tolist(), len(world)) == ([3], 3)


@pytest.mark.parametrize(
    ("kind", "axis", "reading"),
    [("revolute", None, "angle"), ("wheel", (1, 0), "angle"), ("prismatic", (1, 0), "travel")],
)
def test_a_motor_drives_its_joint(kind, axis, reading):
    world, hook, (bead,) = hung(1)
    joint = world.add_joint(kind, hook, bead, axis=axis, motor=(0, 1000))
    joint.motor = (2, 1000)
    for _ in range(60):
        world.step(1 / 60)
    assert joint.kind == world.joints().kinds[0] == kind
    assert getattr(joint, reading) == pytest.approx(2, rel=0.03)


def test_one_row_broadcasts_over_many_joints():
    world, hook, beads = hung(2)
    assert world.add_joints("weld", [hook], beads).pairs.tolist() == [[0, 1], [0, 2]]


def test_a_target_drags_its_body():
    world, _, (bead,) = hung(1)
    world.add_joint("target", bead).target = (3, 2)
    for _ in range(120):
        world.step(1 / 60)
    assert_allclose(bead.position, (3, 2), atol=0.05)


def test_a_refused_setting_names_its_row_and_changes_nothing():
    world, hook, beads = hung(3)
    world.add_joints("revolute", hook, beads[:2], limits=(-1, 1), spring=(2, 0.5), contacts=True)
    world.add_joint("weld", hook, beads[2])
    joints = world.joints()
    before = pickle.dumps(world)
    with pytest.raises(ValueError, match="row 2: a weld joint cannot have"):
        joints.motors = (1, 1)
    with pytest.raises(ValueError, match=r"^row 1: "):
        joints[:2].limits = [(0, 1), (1, 0)]
    with pytest.raises(ValueError, match="needs axis"):
        world.add_joint("wheel", 0, 1)
    with pytest.raises(ValueError, match="kind"):
        world.add_joint("hinge", 0, 1)
    for name in "limits", "motors", "springs", "targets":
        setattr(joints, name, getattr(joints, name))
    assert pickle.dumps(world) == before
    assert_allclose(joints.limits, [(-1, 1), (-1, 1), (np.nan, np.nan)])
    assert (joints[0].spring.tolist(), joints[0].contacts) == ([2, 0.5], True)
