"""Checks a call's arguments, and broadcasts them into the table that the compiled half takes."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Bits, doubles, integers

Rows: TypeAlias = tuple[int, ...]
Table: TypeAlias = tuple[Rows, list[Bits], Sequence[_core.Shape]]


class Column(NamedTuple):
    """One argument. The last axis of ``words`` holds the bits of one row's value."""

    name: str
    words: Bits
    shapes: Sequence[_core.Shape] = ()

    @property
    def rows(self) -> Rows:
        return self.words.shape[:-1]


def scalar_column(name: str, array: NDArray[Any]) -> Column:
    return Column(name, array[..., None].view(np.uint64))


def reals(name: str, value: object) -> Column:
    return scalar_column(name, doubles(name, value))


def bits(name: str, value: object) -> Column:
    return scalar_column(name, integers(name, value))


def flags(name: str, value: object) -> Column:
    return scalar_column(name, integers(name, value, kinds="biu"))


def points(name: str, value: object) -> Column:
    array = doubles(name, value)
    if array.shape == (0,):
        array = array.reshape(0, 2)
    if array.shape[-1:] != (2,):
        raise ValueError(f"{name} has shape {array.shape}; its last axis must have length 2")
    return Column(name, array.view(np.uint64))


def vectors(name: str, value: object) -> Column:
    """Is `points`, but one number may also stand for both components."""
    array = doubles(name, value)
    if array.ndim == 0 or (array.ndim > 1 and array.shape[-1] == 1):
        array = np.repeat(np.atleast_1d(array), 2, axis=-1)
    return points(name, array)


def common_rows(columns: Sequence[Column]) -> Rows:
    rows: Rows = ()
    for column in columns:
        if column.rows not in ((), rows):
            try:
                rows = np.broadcast_shapes(rows, column.rows) if rows else column.rows
            except ValueError:
                raise _misfit(column, rows) from None
    return rows


def flat_rows(columns: Sequence[Column]) -> Rows:
    """Return ``(n,)``, for calls that make a list. The first column with many rows decides."""
    for column in columns:
        if len(column.rows) > 1:
            raise ValueError(f"{column.name} has {_spell(column.rows)}; give it one axis of rows")
    return next((column.rows for column in columns if column.rows not in ((), (1,))), (1,))


def table(rows: Rows, columns: Sequence[Column], batch: Rows = ()) -> Table:
    """``batch`` is ``(number of worlds,)``, or ``()`` for a lone world."""
    shapes: Sequence[_core.Shape] = ()
    arrays = []
    for column in columns:
        words = column.words
        given = words.shape[:-1]
        if not given or given == rows:
            arrays.append(words.reshape(1, -1, words.shape[-1]))
        else:
            arrays.append(_spread(column, batch, rows))
        shapes = shapes or column.shapes
    return rows, arrays, shapes


def _spread(column: Column, batch: Rows, rows: Rows) -> Bits:
    words = column.words
    width = words.shape[-1]
    if column.rows != batch + rows:
        try:
            words = np.broadcast_to(words, (*batch, *rows, width))
        except ValueError:
            raise _misfit(column, batch + rows) from None
        if batch and words.strides[0] == 0:
            words = words[:1]
    worlds = len(words) if batch else 1
    return np.ascontiguousarray(words).reshape(worlds, math.prod(rows), width)


def _misfit(column: Column, rows: Rows) -> ValueError:
    return ValueError(f"{column.name} has {_spell(column.rows)}, which cannot fill {_spell(rows)}")


def _spell(rows: Rows) -> str:
    if len(rows) > 1:
        return f"rows of shape {rows}"
    return "one row" if rows in ((), (1,)) else f"{rows[0]} rows"


def shaped(flat: NDArray[Any], rows: Rows) -> Any:
    """Give a result the shape of its rows. With none, a number comes as a NumPy scalar."""
    return flat.reshape(rows + flat.shape[1:]) if rows else flat[0]


def row_indices(flat: NDArray[np.int64], rows: Rows) -> tuple[NDArray[np.int64], ...]:
    """Return an index array for each axis of the rows, as `numpy.nonzero` does."""
    if not rows or not len(flat):
        return (flat,) * len(rows)
    return tuple(index.astype(np.int64, copy=False) for index in np.unravel_index(flat, rows))
