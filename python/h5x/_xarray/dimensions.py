"""Dimension scales, and what the netCDF-4 file format specification adds to them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import h5x

ONLY_A_DIMENSION = b"This is a netCDF dimension but not a netCDF variable."


@dataclass(eq=False)
class Dimension:
    name: str
    size: int
    is_unlimited: bool = False

    def admits(self, size: int) -> bool:
        """Whether an axis of this size can lie on the dimension. If so, it is made long enough."""
        if self.is_unlimited:
            self.size = max(self.size, size)
        return self.is_unlimited or self.size == size


class Dimensions:
    """Those of a file that have been met so far."""

    def __init__(self, file: h5x.File, numbers_all: bool) -> None:
        self.file = file
        # Whether the numbers in anonymous names count the named dimensions too, as netCDF-C's do.
        self.numbers_all = numbers_all
        self.by_scale: dict[h5x.Dataset, Dimension] = {}
        self.by_id: dict[int, Dimension] = {}
        self.anonymous_count = 0

    def anonymous(self, size: int) -> Dimension:
        number = self.anonymous_count + self.numbers_all * len(self.by_scale)
        self.anonymous_count += 1
        return Dimension(f"phony_dim_{number}", size)

    def of_scale(self, dataset: h5x.Dataset, name: str | None = None) -> Dimension | None:
        """The dimension that a dataset stands for, if any. As in netCDF, its last link names it."""
        if (dimension := self.by_scale.get(dataset)) and name in (None, dimension.name):
            return dimension
        attributes, shape = dataset.attrs, dataset.shape
        if not shape or not starts_with(attributes.get("CLASS"), b"DIMENSION_SCALE"):
            return None
        if len(shape) > 1 and "_Netcdf4Coordinates" not in attributes:
            return None
        if name is None:
            name = (dataset.name or "").rpartition("/")[2]
        if not name:
            return None
        dimension = Dimension(name, shape[0], dataset.maxshape[0] is None)
        if dimension.is_unlimited:
            # It is as long as its longest variable, in whatever group that lies.
            for reference, axis in attributes.get("REFERENCE_LIST", ()):
                if (user := self.dataset(reference)) is not None and axis < len(user.shape or ()):
                    dimension.admits(user.shape[axis])
        (number,) = integers(attributes.get("_Netcdf4Dimid", len(self.by_scale)))
        self.by_scale[dataset] = self.by_id[number] = dimension
        return dimension

    def of_axes(self, dataset: h5x.Dataset, own: Dimension | None) -> list[Dimension | None]:
        """The dimension that the file gives each axis, if any. `own` is that of a scale."""
        attributes = dataset.attrs
        axes: list[Dimension | None] = []
        if not own and (lists := attributes.get("DIMENSION_LIST")) is not None:
            axes = [self.attached(references) for references in lists]
        elif (numbers := attributes.get("_Netcdf4Coordinates")) is not None:
            axes = [self.by_id.get(number) for number in integers(numbers)]
        if len(axes) != dataset.ndim:
            axes = [None] * dataset.ndim
        return [axes[0] or own, *axes[1:]] if own else axes

    def attached(self, references: Any) -> Dimension | None:
        # Of several scales, netCDF takes the last.
        for reference in reversed(references):
            scale = self.dataset(reference)
            if scale is not None and (dimension := self.of_scale(scale)):
                return dimension
        return None

    def dataset(self, reference: h5x.Reference) -> h5x.Dataset | None:
        """Deleting or copying a dataset leaves references to nothing."""
        try:
            target = self.file[reference]
        except (KeyError, ValueError):
            return None
        return target if isinstance(target, h5x.Dataset) else None


def is_only_a_dimension(dataset: h5x.Dataset) -> bool:
    return starts_with(dataset.attrs.get("NAME"), ONLY_A_DIMENSION)


def starts_with(attribute: object, start: bytes) -> bool:
    return isinstance(attribute, bytes) and attribute.startswith(start)


def integers(attribute: Any) -> list[int]:
    return [int(number) for number in np.ravel(attribute)]
