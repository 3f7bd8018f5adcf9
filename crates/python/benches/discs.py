"""Times jostle and its peers on the same moving discs, and stops if they disagree.

pip install scipy numba vesin; python crates/python/benches/discs.py --help
"""

import argparse
import time
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any, NamedTuple

import numpy as np
import vesin
from cell_list import CellList
from numpy.typing import NDArray
from scipy.spatial import cKDTree

import jostle

RADIUS = 0.5
WARM_UP = 40
# The engines take turns of this many frames, so that all meet the same noise with warm caches.
TURN = 20

Array = NDArray[Any]
Engine = Callable[[Array], Array]


class Scene(NamedTuple):
    discs: int
    periodic: bool
    coverage: float
    speed: float

    @property
    def side(self) -> float:
        return float(np.ceil(np.sqrt(self.discs * np.pi * RADIUS**2 / self.coverage)))

    @property
    def box(self) -> tuple[float, float] | None:
        return (self.side, self.side) if self.periodic else None

    def frames(self) -> Iterator[Array]:
        """Yield float64 centers that go straight, and wrap around or turn back at the edges."""
        rng = np.random.default_rng(0)
        xy = rng.uniform(0, self.side, (self.discs, 2))
        angles = rng.uniform(0, 2 * np.pi, self.discs)
        step = 2 * RADIUS * self.speed * np.column_stack([np.cos(angles), np.sin(angles)])
        while True:
            xy = xy + step
            yield (
                xy % self.side
                if self.periodic
                else abs((xy - self.side) % (2 * self.side) - self.side)
            )


def engines(scene: Scene) -> dict[str, Engine]:
    """Each takes the centers, and returns the pairs. Only jostle's come sorted."""

    def frame(*names: str) -> Engine:
        world = jostle.World(box=scene.box)
        discs = world.add_circles(next(scene.frames()), RADIUS)

        def step(xy: Array) -> Array:
            discs.positions = xy
            frame = world.step(1 / 60)
            for name in names:
                getattr(frame, name)
            return frame.pairs

        return step

    def scipy(xy: Array) -> Array:
        # These two options halve the time that it takes to build the tree.
        tree = cKDTree(xy, balanced_tree=False, compact_nodes=False, boxsize=scene.box)
        return np.asarray(tree.query_pairs(2 * RADIUS, output_type="ndarray"))

    neighbor_list = vesin.NeighborList(cutoff=2 * RADIUS, full_list=False, n_threads=1)
    xyz = np.zeros((scene.discs, 3))
    cell = np.diag([scene.side, scene.side, 2 * RADIUS])

    def by_vesin(xy: Array) -> Array:
        xyz[:, :2] = xy
        periodic = [scene.periodic, scene.periodic, False]
        return np.asarray(neighbor_list.compute(xyz, cell, periodic, "P", copy=False)[0])

    return {
        "frame": frame(),
        "whole frame": frame("normals", "depths", "points", "began", "ended"),
        "pairs": lambda xy: jostle.pairs(xy, RADIUS, scene.box),
        "SciPy": scipy,
        "numba": CellList(scene.discs, scene.side, 2 * RADIUS, scene.periodic).pairs,
        "vesin": by_vesin,
    }


def check(scene: Scene, xy: Array, found: dict[str, Array]) -> None:
    """A world rounds to float32, so it may differ on pairs that are within rounding of touching."""
    keys = {name: np.sort(pairs) @ (scene.discs, 1) for name, pairs in found.items()}
    for name in found:
        i, j = np.divmod(np.setxor1d(keys[name], keys["SciPy"]), scene.discs)
        offsets = (xy[i] - xy[j] + scene.side / 2) % scene.side - scene.side / 2
        slack = 2 * np.spacing(np.float32(scene.side)) if "frame" in name else 0
        has_repeats = len(np.unique(keys[name])) < len(keys[name])
        if has_repeats or (abs(np.hypot(*offsets.T) - 2 * RADIUS) >= slack).any():
            raise SystemExit(f"{name} disagrees with SciPy on {scene}")


def race(scene: Scene, turns: int, only: list[str] | None) -> dict[str, float]:
    """Return each engine's mean time for a frame in its median turn, in nanoseconds a disc."""
    chosen = {n: e for n, e in engines(scene).items() if not only or n in (*only, "SciPy")}
    seconds: dict[str, list[float]] = {name: [] for name in chosen}
    frames = scene.frames()
    for turn in range(-WARM_UP // TURN, turns):
        centers = [next(frames) for _ in range(TURN)]
        found = {}
        for name, engine in chosen.items():
            # The others remember nothing, so one frame warms them up.
            is_idle = turn < 0 and "frame" not in name
            start = time.perf_counter()
            for xy in centers[-1:] if is_idle else centers:
                found[name] = engine(xy)
            if turn >= 0:
                seconds[name].append(time.perf_counter() - start)
        check(scene, centers[-1], {name: pairs.astype(np.int64) for name, pairs in found.items()})
    return {name: median(times) * 1e9 / (TURN * scene.discs) for name, times in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--discs", type=int, nargs="+", default=[10_000, 100_000], help="how many")
    parser.add_argument("--coverage", type=float, default=0.3, help="discs' area over the box's")
    parser.add_argument("--speed", type=float, default=0.1, help="diameters in a frame")
    parser.add_argument("--turns", type=int, default=5, help=f"each has {TURN} frames")
    parser.add_argument("--only", nargs="+", help="engines to run beside SciPy")
    options = parser.parse_args()

    print("Nanoseconds a disc, and in brackets how many times as fast as SciPy\n")
    scenes = [
        Scene(discs, periodic, options.coverage, options.speed)
        for discs in options.discs
        for periodic in (False, True)
    ]
    for scene in scenes:
        times = race(scene, options.turns, options.only)
        if scene is scenes[0]:
            print(f"| Discs | {' | '.join(times)} |\n|---|{'--:|' * len(times)}")
        cells = (f"{ns:.1f} ({times['SciPy'] / ns:.1f})" for ns in times.values())
        name = f"{scene.discs:,}, {'periodic' if scene.periodic else 'open'}"
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
