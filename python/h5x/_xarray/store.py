"""A group as xarray's decoders take it."""

import warnings
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import xarray
from xarray.backends import AbstractDataStore
from xarray.core.indexing import LazilyIndexedArray

import h5x

from . import attributes
from .array import Array, Files
from .groups import Group, Variable

# The flags in xarray's encodings, by the ids of the filters. xarray cannot write Blosc from its.
FILTERS = {1: "zlib", 2: "shuffle", 3: "fletcher32", 4: "szip", 307: "bzip2", 32015: "zstd"}
# Only newer versions of xarray take parameters here.
Lazy: TypeAlias = "xarray.Variable[Any, Any, Any]"


class Store(AbstractDataStore):
    def __init__(self, group: Group, files: Files, source: str | None, dropped: set[str]) -> None:
        self.attributes = attributes.visible(group.handle.attrs)
        self.unlimited = {name for name, each in group.dimensions.items() if each.is_unlimited}
        self.variables: dict[str, Lazy] = {}
        for name, variable in group.variables.items():
            if name not in dropped:
                self.variables[name] = lazy(variable, group, files, source)
        for name, reason in group.left_out.items():
            if name not in dropped:
                warnings.warn(f"{group.path + '/' + name!r} is left out: {reason}", stacklevel=2)

    def get_variables(self) -> dict[str, Lazy]:
        return self.variables

    def get_attrs(self) -> dict[str, Any]:
        return self.attributes

    def get_encoding(self) -> dict[str, Any]:
        return {"unlimited_dims": self.unlimited}


def lazy(variable: Variable, group: Group, files: Files, source: str | None) -> Lazy:
    dataset = variable.dataset
    names = tuple(dimension.name for dimension in variable.dimensions)
    shape = tuple(dimension.size for dimension in variable.dimensions)
    dtype, chunks = dataset.dtype, dataset.chunks
    filters = dict(zip(dataset.filter_ids, dataset.filter_parameters, strict=True))
    encoding: dict[str, Any] = {flag: number in filters for number, flag in FILTERS.items()}
    encoding.update(dtype=dtype, contiguous=not chunks, chunksizes=chunks, original_shape=shape)
    if source:
        encoding["source"] = source
    if chunks:
        encoding["preferred_chunks"] = dict(zip(names, chunks, strict=True))
    for number, parameters in filters.items():
        if FILTERS.get(number) in ("zlib", "bzip2", "zstd") and parameters:
            encoding["complevel"] = parameters[0]

    if h5x.check_vlen_dtype(dtype) is str:
        encoding["dtype"] = str
    elif (members := h5x.check_enum_dtype(dtype)) and (name := type_name(dtype, group)):
        encoding["dtype"] = np.dtype(dtype.str, metadata={"enum": members, "enum_name": name})
    elif dtype.names and not dtype.hasobject and type_name(dtype, group):
        dtype = with_strings(dtype)
    if dtype.names and not dtype.isnative:
        # xarray swaps the bytes only of plain numbers.
        dtype = dtype.newbyteorder("=")
    array = LazilyIndexedArray(Array(files, variable.path, shape, dtype))
    return xarray.Variable(names, array, attributes.visible(dataset.attrs), encoding)


def type_name(dtype: np.dtype[Any], group: Group) -> str | None:
    """netCDF keeps a copy of a named type in each of its variables."""
    for name, named in group.types.items():
        if (named, named.metadata) == (dtype, dtype.metadata):
            return name
    return None


def with_strings(compound: np.dtype[Any]) -> np.dtype[Any]:
    """netCDF stores a string in a compound type as an array of characters."""
    fields: Mapping[str, Any] = compound.fields or {}
    formats = [
        np.dtype(f"S{field.itemsize}") if field.base == "S1" and field.ndim == 1 else field
        for field, *_ in fields.values()
    ]
    offsets = [field[1] for field in fields.values()]
    return np.dtype(
        {"names": [*fields], "formats": formats, "offsets": offsets, "itemsize": compound.itemsize}
    )
