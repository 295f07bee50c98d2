"""Part of a sequence whose items are costly to read."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from numpy.typing import NDArray

Item = TypeVar("Item")


class Subset(Sequence[Item]):
    """The `items` at `indices`, which are looked up only when they are asked for."""

    def __init__(self, items: Sequence[Item], indices: NDArray) -> None:
        self._items, self._indices = items, indices

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self._items[index] for index in self._indices[at].tolist()]
        return self._items[self._indices.item(at)]

    def __iter__(self) -> Iterator[Item]:
        items = list(self._items) if 2 * len(self) > len(self._items) else self._items
        return map(items.__getitem__, self._indices.tolist())
