"""How a formula shows its constraints: as sequences that can be read like lists, but not changed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NoReturn, TypeVar

from shikaku_sat.errors import UsageError

T = TypeVar("T")


def read_only(name: str, method: str) -> UsageError:
    return UsageError(f"a formula's `{name}` can only be read; to add to the formula, call its `{method}`")


class View(Sequence[T]):
    """It shows the formula as that is now. A slice of it, or a sum with a list, is a plain list of one's own."""

    def __init__(self, name: str, method: str, length: Callable[[], int], item_at: Callable[[int], T]) -> None:
        """`method` is the way to add to what it shows."""
        self._name, self._method, self._length, self._item_at = name, method, length, item_at

    def __len__(self) -> int:
        return self._length()

    def __getitem__(self, which: Any) -> Any:
        # The range refuses an index that compiled code would follow out of its array.
        places = range(len(self))[which]
        return list(map(self._item_at, places)) if isinstance(places, range) else self._item_at(places)

    def __iter__(self) -> Iterator[T]:
        return map(self._item_at, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | View) and list(self) == list(other)

    def __add__(self, other: Iterable[T]) -> list[T]:
        return [*self, *other]

    def __radd__(self, other: Iterable[T]) -> list[T]:
        return [*other, *self]

    def __repr__(self) -> str:
        return repr(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a list too. PySAT's `CNF(from_clauses=...)` makes one, and then adds to it."""
        return list, (list(self),)

    def copy(self) -> list[T]:
        return list(self)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise read_only(self._name, self._method)

    append = extend = insert = remove = pop = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
