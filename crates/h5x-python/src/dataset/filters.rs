//! A dataset's filters, as h5py describes them.

use h5x_core::filters::id;
use h5x_core::format::Filter;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

/// The bit that says, in the first parameter of szip, that it codes entropy alone.
const SZIP_ENTROPY_CODING: u32 = 4;

pub(super) fn find(filters: &[Filter], id: u16) -> Option<&[u32]> {
    filters.iter().rfind(|filter| filter.id == id).map(|filter| &filter.parameters[..])
}

/// The name of the compression, if there is any, and its options.
pub(super) fn compression(
    py: Python<'_>,
    filters: &[Filter],
) -> PyResult<(Option<&'static str>, Py<PyAny>)> {
    let is_known =
        |filter: &Filter| matches!(filter.id, id::SHUFFLE | id::FLETCHER32 | id::SCALE_OFFSET);
    Ok(if let Some(parameters) = find(filters, id::DEFLATE) {
        (Some("gzip"), parameters.first().into_py_any(py)?)
    } else if find(filters, id::LZF).is_some() {
        (Some("lzf"), py.None())
    } else if let Some([mask, pixels, ..]) = find(filters, id::SZIP) {
        let coding = if mask & SZIP_ENTROPY_CODING != 0 { "ec" } else { "nn" };
        (Some("szip"), (coding, pixels).into_py_any(py)?)
    } else {
        ((!filters.iter().all(is_known)).then_some("unknown"), py.None())
    })
}

/// The name in the file, or else the one that the filter is known by.
pub(super) fn name(filter: &Filter) -> &[u8] {
    let usual = || h5x_core::filters::stored_name(filter.id).map(str::as_bytes);
    filter.name.as_deref().or_else(usual).unwrap_or_default()
}
