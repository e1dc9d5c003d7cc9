"""The views of groups and attributes. As in h5py, a link that leads nowhere has the value None."""

from collections import abc
from typing import Any


class _View(abc.MappingView):
    _mapping: abc.Mapping[Any, Any]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {list(self._mapping)}>"


class KeysView(_View, abc.KeysView[Any]):
    pass


class ValuesView(_View, abc.ValuesView[Any]):
    def __iter__(self) -> abc.Iterator[Any]:
        return map(self._mapping.get, self._mapping)


class ItemsView(_View, abc.ItemsView[Any, Any]):
    def __iter__(self) -> abc.Iterator[tuple[Any, Any]]:
        return ((name, self._mapping.get(name)) for name in self._mapping)
