"""A character runs through a level of tiles, jumps at each wall, and picks up the coins."""

import numpy as np

import jostle

LEVEL = [
    "..............o.....",
    ".......o.....###...#",
    "...o..###...####.o.#",
    "####################",
]
HERO, COIN, GROUND = 1, 2, 4
DT = 1 / 60

# Rows of tiles go up, and lines of text go down.
cells = np.array([list(line) for line in reversed(LEVEL)])
world = jostle.World()
world.add(jostle.Shape.tiles(cells == "#", cell_size=1), fixed=True, layers=GROUND)
coins = world.add_circles(np.argwhere(cells.T == "o") + 0.5, 0.4, sensor=True, layers=COIN)
hero = world.add(jostle.Shape.rect((0.8, 0.9)), (0.5, 2), layers=HERO)

velocity = np.zeros(2, np.float32)
for tick in range(400):
    velocity[:] = 3, velocity[1] - 30 * DT
    slide = hero.move_and_slide(velocity * DT)
    velocity = slide.slide_velocity(velocity)
    if slide.on_floor and slide.on_wall:
        velocity[1] = 12
    for _, coin in world.step(DT).between(HERO, COIN).began:
        print(f"{tick * DT:.1f} s: the coin at {world.body(coin).position}")
        world.remove(coin)
print(f"{coins.exists.sum()} of {len(coins)} coins are left")
