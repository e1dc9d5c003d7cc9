//! The core driver: a file in memory that C allocates.

use std::path::Path;
use std::{fmt, io, ptr, slice};

use h5x_core::storage::{Access, LocalFile, Mode, ReadRange, Storage, Traits};
use parking_lot::RwLock;

use super::image::Allocator;
use super::{CoreConfig, H5FD_FILE_IMAGE_OP_FILE_CLOSE, H5FD_FILE_IMAGE_OP_FILE_OPEN, Image};
use crate::file::explain;
use crate::prelude::*;

const DEFAULT_INCREMENT: usize = 8192;

/// Clones share the bytes.
#[derive(Clone)]
pub(crate) struct MemoryFile(Arc<Parts>);

struct Parts {
    buffer: RwLock<Buffer>,
    /// The file that was read or is kept up to date. It holds the lock.
    local: Option<LocalFile>,
    /// Each change goes to the local file too, so its commits are as safe as any file's.
    writes_through: bool,
    needs_caller: bool,
}

/// All of its capacity is initialised, and what lies past its length is zeros.
struct Buffer {
    start: *mut u8,
    length: usize,
    capacity: usize,
    increment: usize,
    /// `None` once the file is closed.
    allocator: Option<Arc<Allocator>>,
}

// SAFETY: it owns its memory, as a vector does.
unsafe impl Send for Buffer {}
// SAFETY: as above.
unsafe impl Sync for Buffer {}

impl Buffer {
    fn bytes(&self) -> &[u8] {
        if self.length == 0 {
            return &[];
        }
        // SAFETY: `length` is within the capacity.
        unsafe { slice::from_raw_parts(self.start, self.length) }
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        if self.length == 0 {
            return &mut [];
        }
        // SAFETY: `length` is within the capacity.
        unsafe { slice::from_raw_parts_mut(self.start, self.length) }
    }

    fn set_length(&mut self, length: u64) -> io::Result<()> {
        let no_room =
            || io::Error::new(io::ErrorKind::OutOfMemory, "the file's memory cannot grow");
        let length = isize::try_from(length).map_err(|_| no_room())?.cast_unsigned();
        if length > self.capacity {
            let capacity = length.checked_next_multiple_of(self.increment).ok_or_else(no_room)?;
            let allocator = self.allocator.as_ref().ok_or_else(no_room)?;
            // SAFETY: the memory is this allocator's, and the new part is within the new capacity.
            unsafe {
                self.start =
                    allocator.resize(self.start.cast(), capacity).map_err(|_| no_room())?.cast();
                self.start.add(self.capacity).write_bytes(0, capacity - self.capacity);
            }
            self.capacity = capacity;
        }
        self.bytes_mut().get_mut(length..).unwrap_or_default().fill(0);
        self.length = length;
        Ok(())
    }

    fn free(&mut self) -> Result<()> {
        (self.length, self.capacity) = (0, 0);
        let start = std::mem::replace(&mut self.start, ptr::null_mut());
        // SAFETY: the memory is this allocator's, and was just forgotten.
        self.allocator
            .take()
            .map_or(Ok(()), |it| unsafe { it.free(start.cast(), H5FD_FILE_IMAGE_OP_FILE_CLOSE) })
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let _nobody_to_tell = self.free();
    }
}

impl MemoryFile {
    /// Starts empty, or with the bytes of `image`, or else with those of the file at `path`.
    pub(crate) fn open(path: &Path, mode: Mode, config: CoreConfig, image: &Image) -> Result<Self> {
        let is_new = matches!(mode.access, Access::Create { .. });
        let has_image = !is_new && image.size() > 0;
        ensure!(!has_image || !path.exists(), FILE, FILEEXISTS, "file already exists");
        let writes_through = config.stored && mode.access != Access::Read;
        let open = |access| Ok(LocalFile::open(path, Mode { access, ..mode })?);
        let local = match (is_new, has_image, writes_through) {
            (true, _, false) | (_, true, false) => None,
            (true, _, true) => Some(h5x_core::create_local(path, mode)),
            (_, true, true) => Some(open(Access::Create { replace: false })),
            (_, _, true) => Some(open(Access::Edit)),
            (_, _, false) => Some(open(Access::Read)),
        };
        let local = local.transpose().map_err(|error| explain(error, path))?;
        let failed = |error: io::Error| explain(error.into(), path);

        let allocator = image.allocator();
        let increment = if config.increment == 0 { DEFAULT_INCREMENT } else { config.increment };
        let mut buffer = Buffer {
            start: ptr::null_mut(),
            length: 0,
            capacity: 0,
            increment,
            allocator: Some(allocator.clone()),
        };
        if has_image {
            buffer.start = image.copy(H5FD_FILE_IMAGE_OP_FILE_OPEN)?.cast();
            (buffer.length, buffer.capacity) = (image.size(), image.size());
            local.iter().try_for_each(|file| file.write_at(0, buffer.bytes())).map_err(failed)?;
        } else if let Some(file) = &local
            && let size @ 1.. = file.size().map_err(failed)? as usize
        {
            buffer.start = allocator.allocate(size, H5FD_FILE_IMAGE_OP_FILE_OPEN)?.cast();
            // SAFETY: that many bytes were just allocated.
            unsafe { buffer.start.write_bytes(0, size) };
            (buffer.length, buffer.capacity) = (size, size);
            file.read_at(0, buffer.bytes_mut()).map_err(failed)?;
        }
        let needs_caller = allocator.resizes() && mode.access != Access::Read;
        Ok(Self(Arc::new(Parts { buffer: buffer.into(), local, writes_through, needs_caller })))
    }

    /// Whether a local file was read or is written.
    pub(crate) fn is_local(&self) -> bool {
        self.0.local.is_some()
    }

    /// Where the address of the bytes is kept.
    pub(crate) fn handle(&self) -> *mut c_void {
        // SAFETY: this only finds a field's address.
        unsafe { (&raw mut (*self.0.buffer.data_ptr()).start).cast() }
    }

    /// Frees the bytes, which a client's callback may take over.
    pub(crate) fn close(&self) -> Result<()> {
        self.0.buffer.write().free()
    }

    fn store(&self, change: impl FnOnce(&LocalFile) -> io::Result<()>) -> io::Result<()> {
        self.0.local.as_ref().filter(|_| self.0.writes_through).map_or(Ok(()), change)
    }
}

impl Storage for MemoryFile {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        let content = self.0.buffer.read();
        ranges.iter_mut().try_for_each(|ReadRange { offset, buffer }| {
            let source =
                content.bytes().get(*offset as usize..).and_then(|rest| rest.get(..buffer.len()));
            buffer.copy_from_slice(source.ok_or(io::ErrorKind::UnexpectedEof)?);
            Ok(())
        })
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.0.buffer.read().length as u64)
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut content = self.0.buffer.write();
        let end = offset.saturating_add(bytes.len() as u64).max(content.length as u64);
        content.set_length(end)?;
        content.bytes_mut()[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        self.store(|file| file.write_at(offset, bytes))
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.0.buffer.write().set_length(size)?;
        self.store(|file| file.set_size(size))
    }

    fn sync(&self) -> io::Result<()> {
        self.store(LocalFile::sync)
    }

    fn traits(&self) -> Traits {
        Traits {
            is_volatile: !self.0.writes_through,
            needs_caller: self.0.needs_caller,
            is_remote: false,
        }
    }

    fn descriptor(&self, offset: u64) -> Option<c_int> {
        self.0.local.as_ref()?.descriptor(offset)
    }

    fn unlock(&self) -> io::Result<()> {
        self.0.local.as_ref().map_or(Ok(()), LocalFile::unlock)
    }
}

impl fmt::Debug for MemoryFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MemoryFile").field("local", &self.0.local).finish_non_exhaustive()
    }
}
