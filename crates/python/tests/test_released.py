"""A pickle that a release wrote, which every later one must open. The file may never change."""

import pickle
from pathlib import Path

import pytest
from numpy.testing import assert_allclose, assert_array_equal

import jostle
from jostle import Shape

FILE = Path(__file__).parent / "fixtures" / "format-1.pickle"


def showcase():
    """Return what the file holds: a world with a reused slot and a broken joint, and one of each other thing."""
    world = jostle.World(gravity=(0, -10), box=(50, None))
    floor = world.add(Shape.tiles([[True] * 20], cell_size=1), fixed=True)
    world.remove(world.add(Shape.point()))
    crates = world.add_rects(
        [(2.5, 1.49), (5.5, 1.49)], 1, mass=[1, 2], rigid=True, layers=-(2**63) + 1
    )
    beads = world.add_circles([(10, 5), (12, 5)], 0.25, mass=1)
    cords = world.add_joints("weld", floor, beads, break_force=[1, 500])
    frame = world.step(1 / 60)
    return {
        "world": world,
        "floor": floor,
        "crates": crates,
        "cord": cords[1],
        "frame": frame,
        "shape": Shape.polygon([(0, 0), (2, 0), (0, 1)]),
        "mover": jostle.Mover(up=(0, -1), step_height=0.25, carry=True, mask=6),
        "batch": jostle.Batch([jostle.World(), jostle.World(gravity=(1, 2))]),
    }


@pytest.fixture
def saved():
    return pickle.loads(FILE.read_bytes())


def test_a_released_world_keeps_its_ids_and_handles(saved):
    world, crates = saved["world"], saved["crates"]
    assert (len(world), world.box, saved["floor"].id, saved["cord"].id) == (5, (50, None), 0, 1)
    assert_array_equal(crates.ids, [2, 3])
    assert_array_equal(crates.masses, [1, 2])
    assert_array_equal(crates.layers, -(2**63) + 1)
    assert_allclose(crates.positions, [(2.5, 1.49), (5.5, 1.49)], atol=0.02)
    assert saved["cord"].break_force == 500
    assert_array_equal(world.frame.broken, [0])

    frame = world.step(0)
    assert_array_equal(frame.pairs, [(0, 2), (0, 3)])
    assert len(frame.began) == 0
    assert world.add(Shape.point()).id == 6


def test_released_values_keep_their_contents(saved):
    made = showcase()
    for name in "pairs", "began", "ended", "broken", "parts", "normals":
        assert_array_equal(getattr(saved["frame"], name), getattr(made["frame"], name))
    assert_array_equal(saved["frame"].impulses.pairs, [(0, 2), (0, 3)])
    assert (saved["shape"], saved["mover"]) == (made["shape"], made["mover"])
    assert saved["floor"].shape == made["floor"].shape
    assert_array_equal(saved["batch"][1].gravity, (1, 2))
