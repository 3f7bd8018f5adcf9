"""Many worlds, in one call."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import count, number
from ._bodies import Bodies
from ._frame import Frame
from ._handles import ids_of
from ._joints import Joints
from ._queries import Queries
from ._world import World, core_of


class Batch(Queries):
    """Worlds that are stepped, read, set and queried together, as for reinforcement learning.

    Properties and queries have a first axis for the worlds, and the lists of ids in a result have
    a first column that tells the world. ``batch[k]`` is a world, which can still be used on its
    own, and ``batch[mask]`` is a batch of some of the same worlds::

        batch = jostle.Batch(world.copy() for _ in range(1024))
        robots = batch.bodies(robot)
        robots.apply_force(actions)  # (1024, 2)
        k, i, j = batch.step(dt).began.T
        batch[k].restore(world)

    Args:
        worlds: Each at most once.
        workers: How many threads share a step or a query, or -1 for one on each core. They last
            only for the call, and change no result.
    """

    __slots__ = ("_workers", "_worlds")

    def __init__(self, worlds: Iterable[World], workers: int = 1) -> None:
        self._worlds = tuple(worlds)
        self._workers = workers
        threads = (os.cpu_count() or 1) if workers == -1 else count("workers", workers, 1)
        cores = [core_of("each of worlds", world) for world in self._worlds]
        self._core = _core.Worlds.batch(cores, threads)
        self._batch = (len(cores),)

    def bodies(self, ids: ArrayLike | None = None) -> Bodies:
        """Return the bodies with the same ids in every world, by default those of the first.

        A handle from any world stands for its ids. Given one id, ``positions`` is ``(worlds, 2)``.
        """
        return Bodies(self, self._core.body_ids() if ids is None else ids_of("ids", ids, "body"))

    def joints(self, ids: ArrayLike | None = None) -> Joints:
        """Return the joints with the same ids in every world, as `bodies` does."""
        return Joints(self, self._core.joint_ids() if ids is None else ids_of("ids", ids, "joint"))

    def step(self, dt: float) -> Frame:
        """Step every world, and return one frame whose pairs are ``(M, 3)``: a world and two ids.

        Worlds that pass ``max_pairs`` or ``max_hits`` stay as they were, with their old frames, and
        ``ValueError`` names them. The others have then been stepped.
        """
        return Frame(_core.step(self._core, number("dt", dt)), is_batch=True)

    @property
    def frame(self) -> Frame:
        """What the latest step of each world found."""
        return Frame(_core.latest_frames(self._core), is_batch=True)

    def restore(self, snapshot: World) -> None:
        """Make every world a copy of one. ``batch[done].restore(start)`` resets only some."""
        self._core.restore(core_of("snapshot", snapshot), range(len(self)))

    def __len__(self) -> int:
        """Return how many worlds there are."""
        return len(self._worlds)

    @overload
    def __getitem__(self, key: int | np.integer[Any]) -> World: ...
    @overload
    def __getitem__(self, key: slice | list[Any] | NDArray[Any]) -> Batch: ...
    def __getitem__(self, key: Any) -> World | Batch:
        """Return one world, or a batch of those that a slice, a mask or some indices choose.

        An index that comes again is dropped, so a frame's first column will do.
        """
        if isinstance(key, int | np.integer):
            return self._worlds[key]
        chosen = dict.fromkeys(np.arange(len(self))[key].ravel().tolist())
        return Batch((self._worlds[world] for world in chosen), self._workers)

    def __iter__(self) -> Iterator[World]:
        return iter(self._worlds)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._worlds, self._workers)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} worlds>"
