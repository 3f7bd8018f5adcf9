"""The read-only array that a property of bodies or joints returns."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray


def _operator(name: str) -> Callable[["Reading", object], Any]:
    in_place = getattr(np.ndarray, f"__i{name}__")
    plain = getattr(np.ndarray, f"__{name}__")
    return lambda self, other: (in_place if self.flags.writeable else plain)(self, other)


class Reading(np.ndarray[Any, np.dtype[Any]]):
    """A copy of a world's values. It is read-only, since a write would not reach the world.

    ``+=`` and its like give a new array, as they do for a tuple, so ``discs.positions += step``
    works. Arithmetic gives plain arrays.
    """

    __slots__ = ()

    __iadd__ = _operator("add")
    __isub__ = _operator("sub")
    __imul__ = _operator("mul")
    __itruediv__ = _operator("truediv")
    __ifloordiv__ = _operator("floordiv")
    __imod__ = _operator("mod")
    __ipow__ = _operator("pow")
    __imatmul__ = _operator("matmul")
    __iand__ = _operator("and")
    __ior__ = _operator("or")
    __ixor__ = _operator("xor")

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise ValueError(
                "this array is a read-only copy of the world's values; assign to the property,"
                " as in bodies[rows].positions = xy, or edit a .copy() and assign that"
            )
        super().__setitem__(key, value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array if array.ndim else array[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return np.array(self).__reduce_ex__(protocol)

    def copy(self, order: Any = "C") -> Any:
        return np.array(self, order=order)


def reading(array: NDArray[Any]) -> NDArray[Any]:
    array.setflags(write=False)
    return array.view(Reading)
