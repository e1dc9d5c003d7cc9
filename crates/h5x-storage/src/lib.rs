//! Where the bytes of an HDF5 file live.
//!
//! A back end implements [`Storage`]. It knows nothing of the format.

#[cfg(not(unix))]
compile_error!("h5x needs a Unix system; on Windows, use WSL");

mod access;
mod byte_locks;
mod counting;
mod family;
mod faulty;
mod fetching;
mod local;
mod memory;
mod multi;
mod paged;
mod s3_settings;
#[cfg(any(test, feature = "suite"))]
pub mod suite;

use std::fmt::Debug;
use std::io;
use std::ops::Range;
use std::os::fd::RawFd;

pub use access::{Access, Locking, Mode};
pub use byte_locks::ByteLock;
pub use bytes::Bytes;
pub use counting::{Counting, Counts};
pub use family::{Family, MemberNames, Members};
pub use faulty::{Faulty, Operation};
pub use fetching::{Arrival, Fetching, Origin, merge_ranges};
pub use local::LocalFile;
pub use memory::{Memory, ReadOnlyMemory};
pub use multi::{Multi, MultiMember};
pub use paged::Paged;
pub use s3_settings::{S3Keys, S3Settings};

/// A range to read, and the memory to read it into.
#[derive(Debug)]
pub struct ReadRange<'a> {
    /// Where the range starts.
    pub offset: u64,
    /// Receives the range, and gives its size.
    pub buffer: &'a mut [u8],
}

/// What sets a storage apart from a local file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    /// It dies with the process, so commits need no redo record.
    pub is_volatile: bool,
    /// It must be used only on threads that call the engine, never on the engine's workers.
    pub needs_caller: bool,
    /// Each request is a round trip, and it keeps what it fetches. A reader then keeps no pages of
    /// its own, and calls [`Storage::prefetch`].
    pub is_remote: bool,
}

/// An array of bytes that several threads can use at once.
pub trait Storage: Debug + Send + Sync {
    /// Fills every buffer. A range that reaches past the end is [`io::ErrorKind::UnexpectedEof`].
    ///
    /// Reading many ranges is the basic call so that a remote store can merge and overlap them.
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()>;

    /// Fills one buffer.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.read_ranges(&mut [ReadRange { offset, buffer }])
    }

    /// Says that `ranges` are about to be read, in about this order. They may be wrong.
    fn prefetch(&self, _ranges: &[Range<u64>]) {}

    /// Whether `range` can be read without starting a further round trip.
    fn has_requested(&self, _range: Range<u64>) -> bool {
        true
    }

    /// The first bytes: about `wanted`, fewer if the storage is shorter, more if they are free.
    fn head(&self, wanted: usize) -> io::Result<Bytes> {
        let mut bytes = vec![0; self.size()?.min(wanted as u64) as usize];
        self.read_at(0, &mut bytes)?;
        Ok(bytes.into())
    }

    /// The number of bytes.
    fn size(&self) -> io::Result<u64>;

    /// Writes all of `bytes`. Any gap between the old end and `offset` reads as zeros.
    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()>;

    /// Like [`Storage::write_at`], for committed elements, whose old bytes no reader is promised.
    fn overwrite_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.write_at(offset, bytes)
    }

    /// Says that a commit's redo record is written, and which writes will follow its first barrier.
    fn before_patches(&self, _patches: &[(u64, &[u8])]) -> io::Result<()> {
        Ok(())
    }

    /// A hint that `size` bytes from `offset` on are about to be written. It changes no content.
    fn expect_writes(&self, _offset: u64, _size: u64) {}

    /// Makes the writes, each an offset and bytes, so that a killed process leaves a prefix of them.
    fn write_in_order(&self, writes: &[(u64, &[u8])]) -> io::Result<()> {
        writes.iter().try_for_each(|(offset, bytes)| self.write_at(*offset, bytes))
    }

    /// Returns once all earlier writes would survive this process.
    ///
    /// Until then a storage that writes in the background may lose any of them, in any order.
    fn settle(&self) -> io::Result<()> {
        Ok(())
    }

    /// Cuts the storage to `size` bytes, or extends it with zeros.
    fn set_size(&self, size: u64) -> io::Result<()>;

    /// Returns once all earlier writes would survive a power cut.
    fn sync(&self) -> io::Result<()>;

    /// What sets this storage apart. The answer never changes.
    fn traits(&self) -> Traits {
        Traits::default()
    }

    /// The descriptor of the local file that holds the byte at `offset`, if one does.
    fn descriptor(&self, _offset: u64) -> Option<RawFd> {
        None
    }

    /// Lets readers in beside this writer, and goes on keeping other writers out.
    fn admit_readers(&self) -> io::Result<()> {
        Ok(())
    }

    /// What another process needs in order to write beside this writer, and on its behalf.
    fn invitation(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Makes the storage at least `size` bytes long, and lets invited processes write all of them
    /// until it is next cut.
    fn reserve(&self, _size: u64) -> io::Result<()> {
        Ok(())
    }

    /// Says that the writer has finished. A storage that appears whole or not at all appears now.
    fn publish(&self) -> io::Result<()> {
        Ok(())
    }

    /// Lets other writers in, before the storage is dropped.
    fn unlock(&self) -> io::Result<()> {
        Ok(())
    }
}
