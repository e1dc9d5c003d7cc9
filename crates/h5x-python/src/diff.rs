//! `h5x.diff`.

use h5x_tools::diff::{Failure, Glob, Operand, Options, write_json};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::exception;
use crate::file::File;
use crate::gil;
use crate::object::HLObject;

fn operand(given: &Bound<'_, PyAny>) -> PyResult<Operand> {
    let py = given.py();
    let object = match given.cast::<HLObject>() {
        Ok(object) => object.clone(),
        Err(_) => py.get_type::<File>().call1((given,))?.cast_into()?,
    };
    let path = object.get().path(py)?;
    let path = path.ok_or_else(|| PyValueError::new_err("the object has no name"))?;
    Ok(Operand::object(object.get().lease.get()?.file(), path))
}

fn globs(patterns: Vec<String>) -> PyResult<Vec<Glob>> {
    patterns.iter().map(|pattern| pattern.parse().map_err(exception)).collect()
}

/// Compares two files, groups or datasets by what they hold, as the command `h5x diff` does.
#[pyfunction]
#[pyo3(signature = (
    a, b, *, atol = None, rtol = None, strict = false, follow_links = false,
    exclude = Vec::new(), exclude_attributes = Vec::new(), examples = 10,
))]
#[allow(clippy::too_many_arguments, reason = "they are keywords")]
pub(crate) fn diff<'py>(
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
    atol: Option<f64>,
    rtol: Option<f64>,
    strict: bool,
    follow_links: bool,
    exclude: Vec<String>,
    exclude_attributes: Vec<String>,
    examples: usize,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, operands) = (a.py(), [operand(a)?, operand(b)?]);
    let options = Options {
        absolute: atol,
        relative: rtol,
        strict,
        follow_links,
        excluded_globs: globs(exclude)?,
        excluded_attributes: globs(exclude_attributes)?,
        examples,
        ..Options::default()
    };
    let mut json = Vec::new();
    match gil::released(py, || write_json(operands.each_ref(), &options, &mut json, &mut |_| ())) {
        Ok(_) => {}
        Err(Failure::Input(error)) => return Err(exception(error)),
        Err(Failure::Output(error)) => return Err(error.into()),
    }
    let report = py.import("json")?.call_method1("loads", (json,))?;
    py.import("h5x._records")?.call_method("Diff", (), Some(report.cast()?))
}
