"""Shapes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import lengths, number, tile_indices, vector
from ._core import Shape as CoreShape
from ._table import Column, flat_rows, reals, table, vectors
from ._table import points as point_column

ShapesLike: TypeAlias = "Shape | Sequence[Shape] | NDArray[np.object_]"


class Shape:
    """Geometry about its own origin, made by one of the class methods.

    A shape never changes, and any number of bodies can share one.
    """

    __slots__ = ("_core",)
    _core: CoreShape

    def __init__(self) -> None:
        raise TypeError("make a shape with Shape.circle, Shape.rect or another class method")

    @classmethod
    def _wrap(cls, core: CoreShape) -> Self:
        shape = object.__new__(cls)
        shape._core = core
        return shape

    @classmethod
    def _from_points(cls, kind: str, points: ArrayLike) -> Self:
        columns = [point_column("points", points)]
        return cls._wrap(CoreShape.from_points(kind, table(flat_rows(columns), columns)))

    @classmethod
    def point(cls) -> Self:
        """Return a point at the origin."""
        return cls._wrap(CoreShape.point())

    @classmethod
    def circle(cls, radius: float) -> Self:
        """Return a disc about the origin."""
        return cls._wrap(CoreShape.circle(number("radius", radius)))

    @classmethod
    def rect(cls, size: ArrayLike) -> Self:
        """Return a box about the origin, whose full ``(width, height)`` is ``size``."""
        return cls._wrap(CoreShape.rect(lengths("size", size)))

    @classmethod
    def capsule(cls, a: ArrayLike, b: ArrayLike, radius: float) -> Self:
        """Return everything within ``radius`` of the segment from ``a`` to ``b``."""
        ends = vector("a", a), vector("b", b)
        return cls._wrap(CoreShape.capsule(*ends, number("radius", radius)))

    @classmethod
    def segment(cls, a: ArrayLike, b: ArrayLike) -> Self:
        """Return the line from ``a`` to ``b``. It has no thickness, and blocks from both sides."""
        return cls._wrap(CoreShape.segment(vector("a", a), vector("b", b)))

    @classmethod
    def polygon(cls, points: ArrayLike) -> Self:
        """Return a filled outline, convex or concave. It may wind either way, but not cross."""
        return cls._from_points("polygon", points)

    @classmethod
    def convex_hull(cls, points: ArrayLike) -> Self:
        """Return the smallest convex polygon around the points, which may come in any order."""
        return cls._from_points("convex_hull", points)

    @classmethod
    def polyline(cls, points: ArrayLike) -> Self:
        """Return segments joined end to end. It has no inside, so a closed one is a container."""
        return cls._from_points("polyline", points)

    @classmethod
    def compound(cls, shapes: ShapesLike, xy: ArrayLike = (0, 0), angle: ArrayLike = 0) -> Self:
        """Return several shapes as one, each turned by its ``angle`` and moved to its ``xy``."""
        columns = [shape_column("shapes", shapes), vectors("xy", xy), reals("angle", angle)]
        return cls._wrap(CoreShape.compound(table(flat_rows(columns), columns)))

    @classmethod
    def tiles(
        cls, grid: ArrayLike, cell_size: ArrayLike, palette: Sequence[Shape] | None = None
    ) -> Self:
        """Return a grid of tiles as one shape.

        Args:
            grid: ``grid[row, column]`` is an index into the palette, or -1 for an empty cell. In
                a boolean grid, ``True`` is tile 0 and ``False`` is empty. Cell ``[0, 0]`` starts
                at the origin, columns go along +x, and rows along +y.
            cell_size: A cell's ``(width, height)``.
            palette: Shapes about a cell's center, each fitting in a cell. By default there is
                one, which fills the cell.
        """
        cells = tile_indices("grid", grid)
        if cells.ndim != 2:
            raise ValueError(f"grid has shape {cells.shape}; it must be (rows, columns)")
        size = lengths("cell_size", cell_size)
        shapes = shape_column("palette", [cls.rect(size)] if palette is None else palette).shapes
        return cls._wrap(CoreShape.tiles(cells, size, shapes))

    def scaled(self, factors: ArrayLike) -> Self:
        """Return the shape stretched about its origin. A round one needs factors of one size."""
        return self._wrap(self._core.scaled(lengths("factors", factors)))

    @property
    def kind(self) -> str:
        """The name of the class method that makes this kind. A convex hull is a polygon."""
        return self._core.kind()

    @property
    def arguments(self) -> tuple[Any, ...]:
        """What makes this shape again: ``getattr(Shape, shape.kind)(*shape.arguments)``."""
        return tuple(
            [self._wrap(part) for part in value] if isinstance(value, list) else value
            for value in self._core.arguments()
        )

    def __eq__(self, other: object) -> bool:
        return self._core == other._core if isinstance(other, Shape) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.kind, *(x for x in self.arguments if isinstance(x, float | tuple))))

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr(Shape, self.kind), self.arguments

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"Shape.{self.kind}({', '.join(map(_brief, self.arguments))})"


def _brief(value: Any) -> str:
    if isinstance(value, float):
        return str(np.float32(value))
    if np.size(value) > 16:
        return f"<{' by '.join(map(str, np.shape(value)))}>"
    if isinstance(value, Shape | np.integer | np.floating):
        return str(value)
    items = ", ".join(map(_brief, value))
    return f"({items})" if isinstance(value, tuple) else f"[{items}]"


def shape_column(name: str, value: object) -> Column:
    shapes = np.asarray(value, dtype=object)
    for shape in shapes.flat:
        if not isinstance(shape, Shape):
            raise TypeError(f"{name} must be a Shape or a list of them, not {type(shape).__name__}")
    indices = np.arange(shapes.size, dtype=np.uint64).reshape(*shapes.shape, 1)
    return Column(name, indices, [shape._core for shape in shapes.flat])
