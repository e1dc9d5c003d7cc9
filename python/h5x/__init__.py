"""HDF5, rebuilt in Rust.

`File` reads with h5py's spelling, `install` puts h5py, netCDF4 and PyTables on h5x's libhdf5, and
`diff` compares files.
"""

from h5x._h5x import (
    AttributeManager,
    Dataset,
    DatasetView,
    Datatype,
    Dimension,
    Empty,
    ExternalLink,
    File,
    Group,
    HardLink,
    HLObject,
    Reference,
    RegionReference,
    SoftLink,
    __version__,
    check_enum_dtype,
    check_opaque_dtype,
    check_ref_dtype,
    check_string_dtype,
    check_vlen_dtype,
    diff,
    install,
)
from h5x._records import Diff, Finding, StringInfo

__all__ = [
    "AttributeManager",
    "Dataset",
    "DatasetView",
    "Datatype",
    "Diff",
    "Dimension",
    "Empty",
    "ExternalLink",
    "File",
    "Finding",
    "Group",
    "HLObject",
    "HardLink",
    "Reference",
    "RegionReference",
    "SoftLink",
    "StringInfo",
    "__version__",
    "check_enum_dtype",
    "check_opaque_dtype",
    "check_ref_dtype",
    "check_string_dtype",
    "check_vlen_dtype",
    "diff",
    "install",
]
