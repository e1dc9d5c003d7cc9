"""Attributes as netCDF's libraries present them."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

import h5x

# These say how netCDF's model is laid out in HDF5.
HIDDEN = frozenset(
    [
        "CLASS",
        "DIMENSION_LIST",
        "NAME",
        "REFERENCE_LIST",
        "_NCProperties",
        "_Netcdf4Coordinates",
        "_Netcdf4Dimid",
        "_nc3_strict",
    ]
)
# These are compared with elements, so a character stays a byte.
ELEMENTS = ("_FillValue", "missing_value")
# netCDF marks its characters as ASCII, whatever they are.
DECODING = ("utf-8", "surrogateescape")


def visible(attributes: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for name in attributes:
        if name not in HIDDEN:
            try:
                values[text(name)] = plain(name, attributes[name])
            except TypeError as error:
                warnings.warn(f"the attribute {name!r} is left out: {error}", stacklevel=2)
    return values


def text(stored: str | bytes) -> str:
    return stored.decode(*DECODING) if isinstance(stored, bytes) else stored


def plain(name: str, value: Any) -> Any:
    """Text as `str`, several texts as a list, and an array of one element as that element."""
    if isinstance(value, h5x.Empty):
        value = b"" if value.dtype == "S1" else np.array([], value.dtype)
    elif isinstance(value, np.ndarray) and value.ndim:
        if value.dtype.kind == "S" and value.itemsize > 1:
            value = [text(item) for item in value.flat]
        elif h5x.check_string_dtype(value.dtype):
            value = value.tolist()
        if len(value) == 1:
            value = value[0]
    if isinstance(value, bytes) and (len(value) > 1 or value.isascii() and name not in ELEMENTS):
        return text(value)
    return value
