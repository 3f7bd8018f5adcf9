"""Hard discs that start at one speed relax to Maxwell's distribution. It writes gas.png."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import EllipseCollection

import jostle

SIDE = 40
SPACING = 1.6
BOX = SIDE * SPACING

angles = np.random.default_rng(0).uniform(0, 2 * np.pi, SIDE**2)
world = jostle.World(box=(BOX, BOX))
discs = world.add_circles(
    np.argwhere(np.ones((SIDE, SIDE))) * SPACING,
    0.5,
    mass=1,
    restitution=1,
    velocity=np.column_stack([np.cos(angles), np.sin(angles)]),
)
collisions = sum(len(world.step(0.02).began) for _ in range(1000))
speeds = np.linalg.norm(discs.velocities, axis=1)
print(f"{collisions} collisions; the mean square speed went from 1 to {np.mean(speeds**2):.4f}")

figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4.5), layout="constrained")
dots = EllipseCollection(
    1, 1, 0, units="xy", offsets=discs.positions, offset_transform=left.transData, array=speeds
)
left.add_collection(dots)
left.set(xlim=(0, BOX), ylim=(0, BOX), aspect="equal", title="A periodic box")
figure.colorbar(dots, label="speed")
v = np.linspace(0, 3, 200)
right.hist(speeds, bins=30, range=(0, 3), density=True, color="lightgray", label="measured")
right.plot(v, 2 * v * np.exp(-(v**2)), label="Maxwell")
right.set(xlabel="speed", ylabel="probability density", title="Speeds")
right.legend()
figure.savefig("gas.png")
