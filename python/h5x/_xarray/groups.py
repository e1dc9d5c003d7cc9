"""HDF5 groups in netCDF's model, where each axis of a variable lies on a named dimension."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

import h5x

from .attributes import text
from .dimensions import Dimension, Dimensions, is_only_a_dimension

# Before the name of a variable that shares it with a dimension, and is not its coordinate.
NOT_A_COORDINATE = "_nc4_non_coord_"


@dataclass
class Variable:
    path: str
    dataset: h5x.Dataset
    dimensions: list[Dimension]


class Group:
    def __init__(
        self, handle: h5x.Group, path: str, known: Dimensions, parent: "Group | None" = None
    ) -> None:
        self.handle, self.path, self.known = handle, path, known
        self.ancestors: list[h5x.Group] = [*parent.ancestors, parent.handle] if parent else []
        self.types: dict[str, np.dtype[Any]] = {}
        self.dimensions: dict[str, Dimension] = {}
        self.subgroups: dict[str, h5x.Group] = {}
        self.children: dict[str, Group] = {}
        # The reason for each member that cannot be a variable.
        self.left_out: dict[str, str] = {}
        self.variables = self.place(self.sort_members())
        for name, dtype in parent.types.items() if parent else ():
            self.types.setdefault(name, dtype)

    def sort_members(self) -> dict[str, h5x.Dataset]:
        """Returns the datasets that are variables, and notes the other members."""
        datasets = {}
        for stored in self.handle:
            link, member = text(stored), self.handle.get(stored)
            if isinstance(member, h5x.Group):
                if member != self.handle and member not in self.ancestors:
                    self.subgroups[link] = member
            elif isinstance(member, h5x.Datatype):
                if has_numpy_type(member):
                    self.types[link] = member.dtype
            elif member is None:
                self.left_out[link] = "its link leads nowhere"
            elif member.shape is None:
                self.left_out[link] = "it has no shape"
            elif not has_numpy_type(member):
                self.left_out[link] = "NumPy has no such type"
            else:
                if dimension := self.known.of_scale(member, link):
                    self.dimensions[link] = dimension
                if not (dimension and is_only_a_dimension(member)):
                    datasets[link] = member
        return datasets

    def place(self, datasets: dict[str, h5x.Dataset]) -> dict[str, Variable]:
        """Gives each axis a dimension. Those without a scale are named as h5netcdf names them."""
        in_use = dict(self.dimensions)

        def fits(dimension: Dimension, size: int) -> bool:
            if not dimension.admits(size):
                return False
            return in_use.setdefault(dimension.name, dimension).size == dimension.size

        axes: dict[str, list[Dimension | int]] = {}
        needed: Counter[int] = Counter()
        for link, dataset in datasets.items():
            scales = self.known.of_axes(dataset, self.dimensions.get(link))
            given = zip(scales, dataset.shape, strict=True)
            axes[link] = [each if each and fits(each, size) else size for each, size in given]
            needed |= Counter(axis for axis in axes[link] if isinstance(axis, int))

        needed -= Counter(each.size for each in self.dimensions.values() if not each.is_unlimited)
        by_size: dict[int, list[Dimension]] = {}
        for dimension in [*self.dimensions.values(), *map(self.known.anonymous, needed.elements())]:
            by_size.setdefault(dimension.size, []).append(dimension)

        variables = {}
        for link, dataset in datasets.items():
            dimensions: list[Dimension] = []
            for axis in axes[link]:
                if isinstance(axis, int):
                    axis = self.spare(
                        by_size.setdefault(axis, []), axis, [*dimensions, *axes[link]]
                    )
                dimensions.append(axis)
            name = link.removeprefix(NOT_A_COORDINATE)
            variables[name] = Variable(f"{self.path}/{link}", dataset, dimensions)
        return variables

    def spare(self, choices: list[Dimension], size: int, taken: list[Dimension | int]) -> Dimension:
        """The first of `choices` that is not taken, or a new one."""
        for dimension in choices:
            if dimension not in taken:
                return dimension
        choices.append(self.known.anonymous(size))
        return choices[-1]

    def child(self, name: str) -> "Group":
        if name not in self.subgroups:
            raise OSError(f"there is no group {self.path}/{name}")
        if name not in self.children:
            path = f"{self.path}/{name}"
            self.children[name] = Group(self.subgroups[name], path, self.known, self)
        return self.children[name]

    def descend(self, path: str) -> "Group":
        group = self
        for name in path.split("/"):
            group = group if name in ("", ".") else group.child(name)
        return group

    def walk(self) -> Iterator["Group"]:
        yield self
        for name in self.subgroups:
            yield from self.child(name).walk()


def has_numpy_type(member: h5x.Dataset | h5x.Datatype) -> bool:
    try:
        return member.dtype is not None
    except TypeError:
        return False
