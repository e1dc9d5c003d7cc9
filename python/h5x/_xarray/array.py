"""Lazy arrays, which any thread or process can read."""

import uuid
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from xarray.backends import BackendArray, CachingFileManager
from xarray.core import indexing

import h5x

from .attributes import DECODING

Files: TypeAlias = "CachingFileManager[h5x.File]"
Index: TypeAlias = int | slice | NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Opener:
    """A key of xarray's cache of files. Options need not be hashable, and can hold secrets."""

    target: Any = field(compare=False, repr=False)
    options: dict[str, Any] = field(compare=False, repr=False)
    token: uuid.UUID = field(default_factory=uuid.uuid4)

    def __call__(self, mode: Literal["r"]) -> h5x.File:
        return h5x.File(self.target, mode, **self.options)


def manage(target: Any, options: dict[str, Any]) -> Files:
    """xarray keeps a limited number of files open in each process, and opens others again."""
    return CachingFileManager(Opener(target, options), mode="r")


class Array(BackendArray):
    """A dataset. Along an unlimited dimension, `shape` can be larger than what is stored."""

    def __init__(self, files: Files, path: str, shape: tuple[int, ...], dtype: np.dtype[Any]):
        self.files, self.path, self.shape, self.dtype = files, path, shape, dtype

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        support = indexing.IndexingSupport.OUTER
        return indexing.explicit_indexing_adapter(key, self.shape, support, self.read)

    def read(self, key: tuple[Index, ...]) -> NDArray[Any]:
        with self.files.acquire_context() as file:
            dataset = file[self.path.encode(*DECODING)]
            if dataset.shape == self.shape:
                values = read_stored(dataset, key)
            else:
                values = read_padded(dataset, key, self.shape)
        if self.dtype.names and values.dtype != self.dtype:
            return values.astype(values.dtype.newbyteorder("="), copy=False).view(self.dtype)
        return values


def read_stored(dataset: h5x.Dataset, key: tuple[Index, ...]) -> NDArray[Any]:
    strings = h5x.check_string_dtype(dataset.dtype)
    source = dataset.asstr(*DECODING) if strings and strings.length is None else dataset
    values: NDArray[Any] = source.oindex[key]
    if all(isinstance(index, int) for index in key):
        # One element comes bare, and can itself be an array.
        element, values = values, np.empty((), dataset.dtype)
        values[()] = element
    return values


def read_padded(
    dataset: h5x.Dataset, key: tuple[Index, ...], shape: tuple[int, ...]
) -> NDArray[Any]:
    """Indexes ascend, so what is stored is a corner of the result. The rest is the fill value."""
    wanted = [
        range(size)[index] if isinstance(index, slice) else np.atleast_1d(index)
        for index, size in zip(key, shape, strict=True)
    ]
    stored = [axis[: bisect_left(axis, size)] for axis, size in zip(wanted, dataset.shape)]
    fill = dataset.fillvalue
    values = np.empty([len(axis) for axis in wanted], dataset.dtype)
    values.fill(
        fill.decode(*DECODING) if values.dtype == object and isinstance(fill, bytes) else fill
    )
    if all(len(axis) for axis in stored):
        corner = tuple(slice(len(axis)) for axis in stored)
        inner = [slice(a.start, a.stop, a.step) if isinstance(a, range) else a for a in stored]
        values[corner] = read_stored(dataset, tuple(inner))
    return values.squeeze(tuple(axis for axis, index in enumerate(key) if isinstance(index, int)))
