//! What `iter_chunks` returns.

use h5x_core::format::{Selection, Span, Spans};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyTuple};

/// The part of a block that lies in each chunk, as a tuple of slices.
#[pyclass(module = "h5x")]
pub(crate) struct ChunkIterator {
    block: Spans,
    chunk: Vec<u64>,
    /// Where the next part starts.
    next: Option<Vec<u64>>,
}

impl ChunkIterator {
    pub(super) fn new(selection: &Selection, shape: &[u64], chunk: Vec<u64>) -> PyResult<Self> {
        let block = selection.joined_spans(shape).unwrap_or_default();
        let is_block = block.iter().all(|span| span.count == 1);
        if !is_block || matches!(selection, Selection::Blocks(_) | Selection::Points(_)) {
            return Err(PyValueError::new_err("the selection must be a block without gaps"));
        }
        let next = (!block.is_empty()).then(|| block.iter().map(|span| span.start).collect());
        Ok(Self { block, chunk, next })
    }
}

#[pymethods]
impl ChunkIterator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let Some(mut start) = self.next.take() else { return Ok(None) };
        let end_of = |((&start, &chunk), span): ((&u64, &u64), &Span)| {
            (start - start % chunk).saturating_add(chunk).min(span.end())
        };
        let end: Vec<u64> = start.iter().zip(&self.chunk).zip(&self.block).map(end_of).collect();
        let slice = |(start, end)| py.get_type::<PySlice>().call1((start, end, 1));
        let slices = start.iter().zip(&end).map(slice).collect::<PyResult<Vec<_>>>()?;
        if let Some(axis) = (0..end.len()).rfind(|&axis| end[axis] < self.block[axis].end()) {
            start[axis] = end[axis];
            (axis + 1..end.len()).for_each(|inner| start[inner] = self.block[inner].start);
            self.next = Some(start);
        }
        PyTuple::new(py, slices).map(Some)
    }
}
