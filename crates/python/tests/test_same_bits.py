"""Python against Rust, on the scene of twin.rs."""

import os
import subprocess
from pathlib import Path

import numpy as np

import jostle
from jostle import Shape


def line(name, values):
    values = np.ravel(values)
    words = values.view(np.uint32) if values.dtype == np.float32 else values
    return f"{name} {' '.join(map(str, words))}"


def play(box):
    world = jostle.World(gravity=(0, -9.8), box=box)
    world.add_rects((16, 0.5), (32, 1), fixed=True, friction=0.6)
    dart = Shape.polygon([[-0.5, -0.4], [0.5, -0.4], [0, 0], [0.1, 0.5]])
    at = np.arange(25)
    for kind, (add, *shape) in enumerate(
        [
            (world.add_circles, 0.4),
            (world.add_rects, (0.9, 0.6)),
            (world.add_capsules, 0.5, 0.2),
            (world.add_shapes, dart),
        ]
    ):
        xy = np.column_stack([0.1 + 1.2 * at, np.full(25, 2 + 1.3 * kind)])
        motion = {"angle": 0.1 * at, "velocity": (3 - 2.1 * kind, 0)}
        add(xy, *shape, mass=1 + 0.3 * at, rigid=True, friction=0.4, restitution=0.2, **motion)
    world.add(Shape.point(), (1, 1.4), velocity=(9, 0), sensor=True, swept=True)
    walker = world.add(Shape.circle(0.5), (5, 9))
    world.add_joint("revolute", 1, 26, (0.1, 2.6), motor=(2, 50))

    for _ in range(120):
        world.body(5).apply_force((20, 0))
        yield line("slide", walker.move_and_slide((0.05, -0.1)).position)
        frame = world.step(1 / 60)
        for name in "pairs", "normals", "points", "depths", "began", "ended":
            yield line(name, getattr(frame, name))
        yield line("hits", frame.hits.fractions)
        yield line("impulses", frame.impulses.magnitudes)
        yield line("positions", world.bodies().positions)
        yield line("angles", world.bodies().angles)
        hits = world.rays([(10, 20)], (0.3, -1))
        yield line("ray", hits.distances[hits.ids >= 0])
        yield line("near", world.pairs_within(0.3).distances)
    for old in 3, 40, 77:
        world.remove(old)
        world.add_circles((old / 4, 7), 0.5, mass=1, rigid=True)
    for _ in range(60):
        yield line("depths", world.step(1 / 60).depths)
    yield f"checksum {world.checksum()}"


def test_a_scene_gives_the_same_bits_as_from_rust():
    built = os.environ.get("JOSTLE_TWIN")
    command = [built] if built else ["cargo", "run", "--quiet", "--release", "--example", "twin"]
    run = subprocess.run(command, cwd=Path(__file__).parent, check=True, stdout=subprocess.PIPE)
    theirs = run.stdout.decode().splitlines()
    for number, (mine, expected) in enumerate(
        zip([*play(None), *play((32, None))], theirs, strict=True)
    ):
        assert mine == expected, f"line {number}"
    names = [text.split()[0] for text in theirs]
    assert {text.split()[0] for text in theirs if text.split()[1:]} == set(names)
