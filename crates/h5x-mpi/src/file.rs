//! A file that is open through MPI-IO, as a [`Storage`].

use std::ffi::{CString, c_int};
use std::io;
use std::path::Path;
use std::sync::Arc;

use h5x_core::storage::{Access, ReadRange, Storage, Traits};
use mpi::ffi;
use parking_lot::RwLock;

use crate::call::{LARGEST_CALL, byte, byte_count, check, get, with_mpi};
use crate::channel::Channel;
use crate::info::{self, Info};

/// A file's handle, which is null unless the file is open.
#[derive(Debug)]
pub(crate) struct Handle(pub RwLock<ffi::MPI_File>);

// SAFETY: the handle is used only under `with_mpi`, which keeps to MPI's rules for threads.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

fn no_file() -> ffi::MPI_File {
    // SAFETY: the constant never changes.
    unsafe { ffi::RSMPI_FILE_NULL }
}

impl Handle {
    pub(crate) fn new() -> Self {
        Self(no_file().into())
    }

    /// Lends the handle of the open file to `calls`.
    fn with<T>(&self, calls: impl FnOnce(ffi::MPI_File) -> io::Result<T>) -> io::Result<T> {
        match self.0.read() {
            file if *file == no_file() => Err(io::Error::other("the file is closed")),
            file => with_mpi(|| calls(*file)),
        }
    }

    fn close(&self) -> io::Result<()> {
        match &mut *self.0.write() {
            file if *file == no_file() => Ok(()),
            // SAFETY: the file is open, and nothing else is using it.
            file => with_mpi(|| check(unsafe { ffi::MPI_File_close(file) })),
        }
    }

    pub(crate) fn set_atomic(&self, atomic: bool) -> io::Result<()> {
        // SAFETY: the file is open.
        self.with(|file| check(unsafe { ffi::MPI_File_set_atomicity(file, atomic.into()) }))
    }

    pub(crate) fn hints(&self) -> io::Result<Vec<(String, String)>> {
        // SAFETY: the file is open, and the info object that it gives is the caller's.
        self.with(|file| unsafe {
            let info = Info(get(|it| ffi::MPI_File_get_info(file, it))?);
            info::entries(info.0)
        })
    }
}

#[derive(Debug)]
pub(crate) struct MpiFile(Arc<Handle>);

impl MpiFile {
    /// Opens a file on all ranks, into `handle`.
    pub(crate) fn open(
        channel: &Channel,
        handle: Arc<Handle>,
        (path, access): (&Path, Access),
        hints: &[(String, String)],
    ) -> io::Result<Self> {
        let mode = match access {
            Access::Read => ffi::MPI_MODE_RDONLY,
            Access::Edit => ffi::MPI_MODE_RDWR,
            Access::Create { replace: true } => ffi::MPI_MODE_RDWR | ffi::MPI_MODE_CREATE,
            Access::Create { .. } => ffi::MPI_MODE_RDWR | ffi::MPI_MODE_CREATE | ffi::MPI_MODE_EXCL,
        } as c_int;
        let name = CString::new(path.as_os_str().as_encoded_bytes())?;
        with_mpi(|| {
            let (info, name) = (Info::new(hints)?, name.as_ptr());
            // SAFETY: the handles are valid, and the name ends in a NUL.
            unsafe {
                let file = get(|it| ffi::MPI_File_open(channel.comm, name, mode, info.0, it))?;
                *handle.0.write() = file;
                let opened = Self(handle);
                check(ffi::MPI_File_set_errhandler(file, ffi::RSMPI_ERRORS_RETURN)).map(|()| opened)
            }
        })
    }
}

impl Drop for MpiFile {
    fn drop(&mut self) {
        let _ = self.0.close();
    }
}

fn position(offset: u64) -> io::Result<ffi::MPI_Offset> {
    offset.try_into().map_err(|_| io::ErrorKind::FileTooLarge.into())
}

impl Storage for MpiFile {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        let read = |file, mut offset, mut rest: &mut [u8]| {
            while !rest.is_empty() {
                let (at, start) = (position(offset)?, rest.as_mut_ptr().cast());
                let size = rest.len().min(LARGEST_CALL) as c_int;
                // SAFETY: the file is open, and the buffer has `size` bytes.
                let status =
                    unsafe { get(|it| ffi::MPI_File_read_at(file, at, start, size, byte(), it)) }?;
                match byte_count(&status)? {
                    0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                    done => (offset, rest) = (offset + done as u64, &mut rest[done..]),
                }
            }
            Ok(())
        };
        self.0.with(|file| ranges.iter_mut().try_for_each(|it| read(file, it.offset, it.buffer)))
    }

    fn size(&self) -> io::Result<u64> {
        // SAFETY: the file is open.
        self.0
            .with(|file| unsafe { get(|it| ffi::MPI_File_get_size(file, it)) }.map(|it| it as u64))
    }

    fn write_at(&self, mut offset: u64, mut rest: &[u8]) -> io::Result<()> {
        self.0.with(|file| {
            while !rest.is_empty() {
                let (at, start) = (position(offset)?, rest.as_ptr().cast());
                let size = rest.len().min(LARGEST_CALL) as c_int;
                // SAFETY: the file is open, and the buffer has `size` bytes.
                let status =
                    unsafe { get(|it| ffi::MPI_File_write_at(file, at, start, size, byte(), it)) }?;
                match byte_count(&status)? {
                    0 => return Err(io::ErrorKind::WriteZero.into()),
                    done => (offset, rest) = (offset + done as u64, &rest[done..]),
                }
            }
            Ok(())
        })
    }

    /// This is collective.
    fn set_size(&self, size: u64) -> io::Result<()> {
        let size = position(size)?;
        // SAFETY: the file is open.
        self.0.with(|file| check(unsafe { ffi::MPI_File_set_size(file, size) }))
    }

    fn sync(&self) -> io::Result<()> {
        // SAFETY: the file is open.
        self.0.with(|file| check(unsafe { ffi::MPI_File_sync(file) }))
    }

    fn traits(&self) -> Traits {
        Traits { needs_caller: true, ..Traits::default() }
    }

    fn unlock(&self) -> io::Result<()> {
        self.0.close()
    }
}
