"""The arrays that go in and out, and the checks that turn arguments into them."""

import operator
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.int64]
Bits: TypeAlias = NDArray[np.uint64]
Flags: TypeAlias = NDArray[np.bool_]
Array = TypeVar("Array", bound=NDArray[Any])

ALL_LAYERS = 2**64 - 1


def read_only(array: Array) -> Array:
    array.setflags(write=False)
    return array


def as_array(name: str, value: object) -> NDArray[Any]:
    if type(value) is not np.ndarray and isinstance(value, np.ndarray) and np.ma.is_masked(value):
        raise ValueError(f"{name} has masked values; leave their rows out, or fill them")
    try:
        return np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is not an array{_ragged_row(value)}") from error


def _ragged_row(value: object) -> str:
    if isinstance(value, list | tuple):
        for row, items in enumerate(value):
            if operator.length_hint(items) != operator.length_hint(value[0]):
                return f": row {row} has another length than row 0"
    return ""


def _converted(array: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    array = array.astype(dtype, order="C", copy=False)
    return array if array.flags.aligned else array.copy()


def doubles(name: str, value: object) -> NDArray[np.float64]:
    array = as_array(name, value)
    if array.dtype.kind in "fiub":
        return _converted(array, np.float64)
    if array.dtype.kind != "O":
        raise TypeError(f"{name} must be real numbers, not {_describe(value, array)}")
    numbers = np.empty(array.shape)
    for index, item in np.ndenumerate(array):
        place = f"row {index[0]}: " if index else ""
        if isinstance(item, str | bytes) or not hasattr(item, "__float__"):
            error = ValueError if item is None and index else TypeError
            raise error(f"{place}{name} must be real numbers, not {type(item).__name__}")
        try:
            numbers[index] = item
        except OverflowError:
            raise ValueError(f"{place}{name} is too large") from None
    return numbers


def integers(name: str, value: object, *, kinds: str = "iu") -> Ints:
    """Return 64-bit words, in which ``2**64 - 1`` and ``-1`` are the same."""
    array = as_array(name, value)
    if array.dtype.kind in kinds or array.size == 0:
        return _converted(array, np.int64)
    # NumPy finds no integer type for a list with both 2**63 and -1.
    items = np.asarray(value, dtype=object)
    if not all(type(item) is int or isinstance(item, np.integer) for item in items.flat):
        expected = "booleans" if "b" in kinds else "integers"
        raise TypeError(f"{name} must be {expected}, not {_describe(value, array)}")
    for row, item in enumerate(items.flat):
        if not -(2**63) <= int(item) <= ALL_LAYERS:
            place = f"row {row}: " if items.ndim else ""
            raise ValueError(f"{place}{name} is {item}; it must fit in 64 bits")
    words = np.array([int(item) & ALL_LAYERS for item in items.flat], np.uint64)
    return words.view(np.int64).reshape(items.shape)


def _describe(value: object, array: NDArray[Any]) -> str:
    return f"an array of {array.dtype}" if array.ndim else type(value).__name__


def number(name: str, value: ArrayLike) -> float:
    array = doubles(name, value)
    if array.ndim:
        raise ValueError(f"{name} has shape {array.shape}; it must be one number")
    return float(array)


def vector(name: str, value: ArrayLike) -> tuple[float, float]:
    """Return one ``(x, y)``, for which no single number but 0 may stand."""
    array = doubles(name, value)
    if array.ndim == 0 and array != 0:
        raise ValueError(f"{name} is {array}; it must be (x, y)")
    return lengths(name, array)


def lengths(name: str, value: ArrayLike) -> tuple[float, float]:
    """Return one ``(width, height)``, for which one number may stand."""
    array = doubles(name, value)
    if array.shape not in ((), (2,)):
        raise ValueError(f"{name} has shape {array.shape}; it must be two numbers")
    x, y = np.broadcast_to(array, 2).tolist()
    return x, y


def tile_indices(name: str, value: object) -> Ints:
    """Return indices into a palette, where ``True`` is the first tile and ``False`` is none."""
    array = as_array(name, value)
    return integers(name, np.where(array, 0, -1) if array.dtype == bool else array)


def count(name: str, value: int, least: int, most: int = 2**63 - 1) -> int:
    value = operator.index(value)
    if not least <= value <= most:
        raise ValueError(f"{name} is {value}; it must be from {least} to {most}")
    return value


def layer_bits(name: str, value: int) -> int:
    """Return layers as an unsigned number, so that ``~4`` means all but one."""
    return count(name, value, -(2**63), ALL_LAYERS) & ALL_LAYERS


def periods(box: object) -> tuple[float | None, float | None]:
    """Return the length after which each axis wraps, or ``None`` for one that does not."""
    if box is None:
        return None, None
    if isinstance(box, list | tuple):
        box = [np.inf if length is None else length for length in box]
    width, height = lengths("box", doubles("box", box))
    for length in width, height:
        if not (0 < length <= 1e9 or length == np.inf):
            raise ValueError(
                f"box is {(width, height)}; each side must be above 0 and at most 1e9,"
                " or None for an axis that does not wrap"
            )
    return None if width == np.inf else width, None if height == np.inf else height
