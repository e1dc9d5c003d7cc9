//! `h5x._h5x`, the extension module of the Python package: h5py's spelling on the h5x engine.
//!
//! `python/h5x/_h5x.pyi` has its types.

#![cfg(feature = "extension")]

mod array;
mod attributes;
mod dataset;
mod diff;
mod element;
mod error;
mod file;
mod gil;
mod group;
mod index;
mod install;
mod markers;
mod name;
mod object;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
mod _h5x {
    use pyo3::prelude::*;
    use pyo3::types::PyMapping;

    #[pymodule_export]
    use crate::{
        attributes::AttributeManager,
        dataset::{Dataset, DatasetView, Dimension},
        diff::diff,
        element::{
            check_enum_dtype, check_opaque_dtype, check_ref_dtype, check_string_dtype,
            check_vlen_dtype,
        },
        file::File,
        group::Group,
        install::install,
        markers::{Empty, ExternalLink, HardLink, Reference, RegionReference, SoftLink},
        object::{Datatype, HLObject},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        PyMapping::register::<Group>(module.py())?;
        PyMapping::register::<AttributeManager>(module.py())?;
        crate::gil::guard_forks(module)
    }
}

/// A view of `mapping`, by the name of its class in `h5x._views`.
fn mapping_view<'py>(class: &str, mapping: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    mapping.py().import("h5x._views")?.call_method1(class, (mapping,))
}
