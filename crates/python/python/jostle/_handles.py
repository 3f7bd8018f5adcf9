"""What the handles of bodies and of joints have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Ints, integers, read_only
from ._table import Column, Table, scalar_column, shaped, table

if TYPE_CHECKING:
    from ._queries import Queries

Value = TypeVar("Value")
Single = TypeVar("Single", bound="One")


class Property(NamedTuple):
    """How to take a property's values, or ``None`` if it cannot be set, and what it means."""

    convert: Callable[[str, object], Column] | None
    doc: str


class Handle:
    """Ids in a world, or in every world of a batch."""

    __slots__ = ("_column", "_ids", "_owner", "_table")
    _noun: ClassVar[str]
    _properties: ClassVar[Mapping[str, Property]]
    _read_core: ClassVar[Callable[[_core.Worlds, Table, str], NDArray[Any]]]
    _edit_core: ClassVar[Callable[[_core.Worlds, Table, str], None]]

    def __init__(self, owner: Queries, ids: ArrayLike) -> None:
        self._owner = owner
        self._ids = read_only(np.array(ids, np.int64, order="C"))
        self._column = scalar_column("ids", self._ids)
        self._table = table(self._ids.shape, [self._column])

    def _with(self, *values: Column) -> Table:
        rows, arrays, shapes = table(self._ids.shape, values, self._owner._batch)
        return rows, self._table[1] + arrays, shapes

    def _read(self, name: str) -> Any:
        flat = type(self)._read_core(self._owner._core, self._table, name)
        return self._present(flat)

    def _present(self, flat: NDArray[Any]) -> Any:
        return read_only(shaped(flat, self._owner._batch + self._ids.shape))

    def _edit(self, name: str, *values: Column) -> None:
        type(self)._edit_core(self._owner._core, self._with(*values), name)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._ids, dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._owner, self._ids)


class One(Handle):
    """A handle that stands for its id, wherever an integer would do."""

    __slots__ = ()

    @property
    def id(self) -> int:
        """The id. Removing the body or joint does not free it for another."""
        return int(self._ids)

    def _present(self, flat: NDArray[Any]) -> Any:
        return flat.item() if flat.ndim == 1 else read_only(flat[0])

    def __index__(self) -> int:
        return self.id

    def __eq__(self, other: object) -> bool:
        if isinstance(other, One):
            return (self._owner, self._noun, self.id) == (other._owner, other._noun, other.id)
        return self.id == other if isinstance(other, int) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"


class Many(Handle, Generic[Single]):
    """A handle that is indexed as the array of its ids is."""

    __slots__ = ()
    _single: ClassVar[type[One]]

    @property
    def ids(self) -> Ints:
        """The ids. They count in order of insertion, and a removal frees none."""
        return read_only(self._ids.copy())

    def _indexed_ids(self) -> Ints:
        if self._owner._batch:
            raise TypeError(
                "a batch's handle has no index or length, which could mean worlds or ids;"
                " use batch[worlds].bodies(ids)"
            )
        return self._ids

    def __len__(self) -> int:
        return len(self._indexed_ids())

    @overload
    def __getitem__(self, key: int | np.integer[Any]) -> Single: ...
    @overload
    def __getitem__(self, key: slice | list[Any] | tuple[Any, ...] | NDArray[Any]) -> Self: ...
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, Handle):
            raise TypeError("an index is a place in this array, and a handle stands for an id")
        ids = self._indexed_ids()[key]
        return (type(self) if ids.ndim else self._single)(self._owner, ids)

    def __iter__(self) -> Iterator[Single]:
        return (self[row] for row in range(len(self)))

    def __contains__(self, item: Any) -> bool:
        if isinstance(item, Handle) and (item._owner, item._noun) != (self._owner, self._noun):
            return False
        return item in self._ids

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {np.array2string(self._ids, threshold=12)}>"


class Readable(Generic[Value]):
    """One of a handle's `Property`s, as an attribute."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __set_name__(self, owner: type[Handle], attribute: str) -> None:
        self._attribute = attribute
        self._property = owner._properties[self._name]
        self.__doc__ = self._property.doc

    @overload
    def __get__(self, handle: None, owner: type) -> Self: ...
    @overload
    def __get__(self, handle: Handle, owner: type) -> Value: ...
    def __get__(self, handle: Handle | None, owner: type) -> Any:
        return self if handle is None else handle._read(self._name)

    def __repr__(self) -> str:
        return f"<property {self._attribute}>"


class Settable(Readable[Value]):
    def __set__(self, handle: Handle, value: ArrayLike | None) -> None:
        assert self._property.convert
        handle._edit(self._name, self._property.convert(self._attribute, value))


def ids_of(name: str, value: object, noun: str, owner: Queries | None = None) -> Ints:
    """Return the ids that a value stands for. With an ``owner``, its handles must be from there."""
    _check_handles(name, value, noun, None if owner is None or owner._batch else owner)
    return integers(name, value)


def _check_handles(name: str, value: object, noun: str, owner: Queries | None) -> None:
    if isinstance(value, list | tuple):
        for item in value:
            _check_handles(name, item, noun, owner)
    elif isinstance(value, Handle):
        if value._noun != noun:
            raise TypeError(f"{name} must be a {noun} or an id, not a {value._noun}")
        if owner is not None and value._owner is not owner:
            raise ValueError(f"{name} belongs to another world; pass its id if you mean that")


def id_column(name: str, value: object, noun: str, owner: Queries) -> Column:
    return scalar_column(name, ids_of(name, value, noun, owner))


def option_columns(
    options: Mapping[str, object], allowed: Mapping[str, object], properties: Mapping[str, Property]
) -> list[Column]:
    """Return a column for each keyword that is not ``None``, in the order of ``allowed``."""
    for name in options.keys() - allowed.keys():
        raise TypeError(f"there is no keyword {name!r}; choose from {', '.join(allowed)}")
    given = [name for name in allowed if options.get(name) is not None]
    return [convert(name, options[name]) for name in given if (convert := properties[name].convert)]
