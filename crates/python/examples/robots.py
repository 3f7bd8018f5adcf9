"""Robots in 256 rooms at once steer by lidar, and a room starts again when its robot crashes."""

import numpy as np

import jostle

ROOMS = 256
rng = np.random.default_rng(0)

start = jostle.World()
start.add(jostle.Shape.polyline([(-8, -8), (8, -8), (8, 8), (-8, 8), (-8, -8)]), fixed=True)
start.add_rects([(-4, -4), (4, -4), (4, 4), (-4, 4)], 2, angle=[0, 0.3, 0.6, 0.9], fixed=True)
robot = start.add(jostle.Shape.circle(0.4), mass=1, damping=1)

batch = jostle.Batch(start.copy() for _ in range(ROOMS))
robots = batch.bodies(robot)
angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
fan = np.column_stack([np.cos(angles), np.sin(angles)])

for name, caution in ("blind", 0), ("with lidar", 10):
    batch.restore(start)
    crashes = 0
    for _ in range(300):
        ranges = batch.rays(robots.positions[:, None], fan, 3, exclude=robot).distances
        # A miss is infinitely far, so it repels with no force.
        robots.apply_force(rng.normal(0, 20, (ROOMS, 2)) - caution * ranges**-2 @ fan)
        crashed = batch.step(1 / 20).began[:, 0]
        crashes += len(crashed)
        batch[crashed].restore(start)
    print(f"{name}: {crashes} crashes in {ROOMS * 300} steps")
