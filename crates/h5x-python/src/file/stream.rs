//! A Python file object as a storage.

use std::io;
use std::sync::{Mutex, PoisonError};

use h5x_core::storage::{ReadRange, Storage, Traits};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

#[derive(Debug)]
pub(super) struct Stream {
    /// A seek and its read must not be parted. It is locked only without the GIL.
    object: Mutex<Py<PyAny>>,
    size: u64,
}

impl Stream {
    pub(super) fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        const FROM_END: u8 = 2;
        object.call_method1("seek", (0, FROM_END))?;
        let size = object.call_method0("tell")?.extract()?;
        Ok(Self { object: Mutex::new(object.clone().unbind()), size })
    }
}

fn read(object: &Bound<'_, PyAny>, range: &mut ReadRange<'_>) -> io::Result<()> {
    object.call_method1("seek", (range.offset,))?;
    let mut rest = &mut *range.buffer;
    while !rest.is_empty() {
        let piece = object.call_method1("read", (rest.len(),))?;
        let piece = piece.cast::<PyBytes>().map_err(|_| io::Error::other("it is not binary"))?;
        let piece = piece.as_bytes();
        let place = rest.split_off_mut(..piece.len()).filter(|place| !place.is_empty());
        place.ok_or(io::ErrorKind::UnexpectedEof)?.copy_from_slice(piece);
    }
    Ok(())
}

impl Storage for Stream {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        let object = self.object.lock().unwrap_or_else(PoisonError::into_inner);
        Python::attach(|py| ranges.iter_mut().try_for_each(|range| read(object.bind(py), range)))
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.size)
    }

    fn write_at(&self, _: u64, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn set_size(&self, _: u64) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }

    fn traits(&self) -> Traits {
        Traits { needs_caller: true, ..Traits::default() }
    }
}
