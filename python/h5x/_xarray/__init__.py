"""The xarray engine `h5x`. Only xarray imports this, through the package's entry point."""

import os
import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import xarray
from xarray.backends import BackendEntrypoint, StoreBackendEntrypoint
from xarray.backends.common import datatree_from_dict_with_io_cleanup
from xarray.core.utils import is_remote_uri, try_read_magic_number_from_file_or_path

from .array import manage
from .dimensions import Dimensions
from .groups import Group
from .store import Store

DECODERS = (
    "concat_characters",
    "decode_coords",
    "decode_timedelta",
    "decode_times",
    "mask_and_scale",
    "use_cftime",
)
SIGNATURE = b"\x89HDF\r\n\x1a\n"
SUFFIXES = (".h5", ".hdf5", ".he5", ".nc", ".nc4")


class Engine(BackendEntrypoint):
    """Reads netCDF-4 and plain HDF5 files. Options that are not xarray's go to `h5x.File`."""

    description = "Open netCDF-4 and HDF5 files, on disk or in object storage, with h5x"
    open_dataset_parameters = ("filename_or_obj", "drop_variables", "group", *DECODERS)
    supports_groups = True

    def guess_can_open(self, filename_or_obj: Any) -> bool:
        if isinstance(filename_or_obj, str) and is_remote_uri(filename_or_obj):
            return filename_or_obj.endswith(SUFFIXES)
        return try_read_magic_number_from_file_or_path(filename_or_obj) == SIGNATURE

    def open_dataset(self, filename_or_obj: Any, **options: Any) -> xarray.Dataset:
        with opened(filename_or_obj, **options) as (top, decode):
            return decode(top)

    def open_groups_as_dict(
        self, filename_or_obj: Any, **options: Any
    ) -> dict[str, xarray.Dataset]:
        with opened(filename_or_obj, **options) as (top, decode):
            # As with xarray's own engines, paths are relative if a group is named.
            root = "./" if options.get("group") else "/"
            return {
                posixpath.normpath(root + group.path.removeprefix(top.path).lstrip("/")): decode(
                    group
                )
                for group in top.walk()
            }

    def open_datatree(self, filename_or_obj: Any, **options: Any) -> xarray.DataTree:
        groups = self.open_groups_as_dict(filename_or_obj, **options)
        return datatree_from_dict_with_io_cleanup(groups)


@contextmanager
def opened(
    target: Any,
    *,
    group: str | None = None,
    drop_variables: str | Iterable[str] | None = None,
    phony_dims: str | None = None,
    **options: Any,
) -> Iterator[tuple[Group, Callable[[Group], xarray.Dataset]]]:
    """The wanted group, and what makes a dataset of a group. An error closes the file."""
    if phony_dims not in (None, "access", "sort"):
        raise ValueError(f"phony_dims is 'access' or 'sort', not {phony_dims!r}")
    dropped = {drop_variables} if isinstance(drop_variables, str) else set(drop_variables or ())
    decoders = {name: options.pop(name) for name in DECODERS if name in options}
    if isinstance(target, os.PathLike):
        target = os.fsdecode(target)
    if isinstance(target, str) and not is_remote_uri(target):
        target = os.path.abspath(os.path.expanduser(target))
    files = manage(target, options)

    def decode(group: Group) -> xarray.Dataset:
        store = Store(group, files, target if isinstance(target, str) else None, dropped)
        dataset = StoreBackendEntrypoint().open_dataset(store, **decoders)
        dataset.set_close(files.close)
        return dataset

    with files.acquire_context() as file:
        root = Group(file, "", Dimensions(file, numbers_all=phony_dims == "sort"))
        if phony_dims == "sort":
            list(root.walk())
        yield root.descend(group or ""), decode
