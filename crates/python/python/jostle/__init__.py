"""A 2D collision and physics world, on NumPy arrays.

Find which discs overlap, in one call::

    ij = jostle.pairs(xy, radius)

Or keep a world, and step it::

    world = jostle.World(gravity=(0, -9.8))
    discs = world.add_circles(xy, radius, mass=1.0)
    frame = world.step(1 / 60)
    frame.pairs, frame.normals, discs.positions

Arguments broadcast as NumPy's do, and a vector's last axis is ``(x, y)``. Ids count from 0 in
order of insertion and are never reused, so results index your own arrays. A bad value raises a
``ValueError`` that names its row, and changes nothing.
"""

from . import _core
from ._batch import Batch
from ._bodies import Bodies, Body
from ._frame import Frame, Impulses, SweptHits
from ._joints import Joint, Joints
from ._mover import Mover, Slide, SlideHits
from ._pairs import pairs
from ._queries import Hits, Nearest, Neighbors
from ._shape import Shape
from ._world import World

__version__: str = _core.VERSION

__all__ = [
    "Batch",
    "Bodies",
    "Body",
    "Frame",
    "Hits",
    "Impulses",
    "Joint",
    "Joints",
    "Mover",
    "Nearest",
    "Neighbors",
    "Shape",
    "Slide",
    "SlideHits",
    "SweptHits",
    "World",
    "pairs",
]

# Pickles and tracebacks then hold the public names, so the private modules are free to move.
for _name in __all__:
    globals()[_name].__module__ = __name__
del _name
