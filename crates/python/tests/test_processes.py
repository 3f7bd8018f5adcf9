"""Copies, pickles, threads and forks."""

import copy
import multiprocessing
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import jostle
from jostle import Shape


def pile(box=None):
    world = jostle.World(gravity=(0, -10), box=box)
    world.add_rects((5, 0), (10, 1), fixed=True, friction=0.5)
    xy = np.random.default_rng(1).uniform(1, 9, (60, 2))
    crates = world.add_rects(xy, 0.8, mass=1, rigid=True, friction=0.5, restitution=0.3)
    world.add_joints("distance", crates[:5], crates[5:10], spring=(2, 0.1))
    return world, crates[:30]


def play(world, crates, steps=40):
    results = []
    for step in range(steps):
        if step % 10 == 3:
            world.remove(world.bodies()[-3:-1])
            results.append(world.add(Shape.circle(0.4), (5, 9), mass=1, swept=True).id)
        frame = world.step(1 / 60)
        arrays = frame.pairs, frame.began, frame.ended, frame.depths, crates.positions
        results += [array.tobytes() for array in arrays]
    return results, world.checksum()


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("box", [None, (10, None)])
@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_pickle])
def test_a_copy_continues_bit_for_bit_with_its_handles(duplicate, box):
    world, crates = pile(box)
    play(world, crates)
    crates.apply_force((5, 0))
    world.remove(world.frame.pairs[-1, 1])
    twin, twin_crates, frame = duplicate((world, crates, world.frame))
    assert twin.box == box
    for name in "pairs", "normals", "began":
        assert_array_equal(getattr(frame, name), getattr(world.frame, name))
        assert_array_equal(getattr(twin.frame, name), getattr(world.frame, name))
    assert play(twin, twin_crates) == play(world, crates)


class Game(jostle.World):
    def __init__(self):
        super().__init__()
        self.hero = self.add(Shape.point())


@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_pickle, Game.copy])
def test_a_subclass_keeps_its_attributes(duplicate):
    twin = duplicate(Game())
    assert twin.hero == twin.body(0)


def test_handles_outlive_a_rollback():
    world, crates = pile()
    snapshot = world.copy()
    first = play(world, crates)
    world.restore(snapshot)
    world.restore(world)
    assert play(world, crates) == first


def test_a_damaged_pickle_is_refused():
    saved = pile()[0].__getstate__()[0]
    for damaged in b"", saved[:-9], b"\x09" + saved[1:]:
        with pytest.raises(ValueError, match="cannot load"):
            jostle.World().__setstate__((damaged, {}))


@pytest.mark.parametrize(
    "call",
    [
        lambda world, xy: jostle.pairs(xy, 0.5),
        lambda world, xy: world.step(0),
        lambda world, xy: jostle.Batch([world]).step(0),
        lambda world, xy: world.checksum(),
        lambda world, xy: world.rays(xy, (1, 0), 1),
        lambda world, xy: world.pairs_within(1),
    ],
)
def test_long_calls_let_other_threads_run(rng, call):
    xy = rng.uniform(0, 400, (60_000, 2))
    world = jostle.World()
    world.add_circles(xy, 0.5)
    started = threading.Event()
    seen = []
    is_calling = False
    thread = threading.Thread(target=lambda: (started.wait(), seen.append(is_calling)))
    interval = sys.getswitchinterval()
    # So long that only a call which gives up the GIL lets the other thread in.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        is_calling = True
        started.set()
        for _ in range(20):
            if not seen:
                call(world, xy)
        is_calling = False
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen == [True]


def test_threads_can_share_worlds():
    worlds = [jostle.World() for _ in range(2)]
    for world in worlds:
        world.add_circles(np.argwhere(np.ones((10, 10))), 0.6, velocity=(1, 0))

    def work(order):
        batch = jostle.Batch(worlds[::order])
        for _ in range(100):
            batch.bodies().spins = order
            assert len(batch.step(1).pairs) == 360

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [1, -1, 1, -1]))
    assert [world.body(0).position[0] for world in worlds] == [400, 400]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_no_thread_is_left_running():
    program = """if True:
        import os, time, numpy
        threads = lambda: len(os.listdir("/proc/self/task"))
        before = threads()
        import jostle
        assert threads() == before
        world = jostle.World()
        world.add_circles(numpy.argwhere(numpy.ones((250, 250))), 0.6)
        jostle.Batch([world, world.copy()], workers=2).step(1)
        # The kernel lists a thread for a moment after it has ended.
        assert any(threads() == before or time.sleep(0.1) for _ in range(100))
    """
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_another_process_continues_the_same(method):
    world, crates = pile()
    jostle.Batch([world, world.copy()], workers=2).step(1 / 60)
    with multiprocessing.get_context(method).Pool(1) as pool:
        theirs = pool.apply_async(play, (world, crates)).get(timeout=120)
    assert theirs == play(world, crates)
