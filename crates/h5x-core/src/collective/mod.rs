//! One file that many processes, the *ranks*, have open together. `docs/mpi.md` has the design.
//!
//! Every rank runs the same engine on the same structural calls, and so knows every address without
//! asking. Rank 0 writes the metadata and commits. Each rank moves its own elements.

mod accord;
mod counting;
mod storage;
mod team;
mod threads;

use std::any::Any;
use std::io;
use std::path::Path;
use std::sync::atomic::AtomicU64;

use h5x_storage::{Access, Storage};

pub(crate) use self::accord::{Accord, Step};
pub use self::counting::{Counted, Traffic};
pub(crate) use self::storage::TeamStorage;
pub use self::team::Team;
pub use self::threads::ThreadRank;

/// Whether a collective transfer reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the file.
    Read,
    /// To the file.
    Write,
}

/// One rank's way to the others, and to the one file that they open through it.
///
/// The calls that can fail are collective: all ranks make the same ones, in the same order.
pub trait Communicator: Any + Send + Sync {
    /// This rank's number, from 0.
    fn rank(&self) -> usize;

    /// The number of ranks.
    fn size(&self) -> usize;

    /// Replaces each of `values` by the greatest that any rank has in its place.
    fn max(&self, values: &mut [u64]) -> io::Result<()>;

    /// Replaces `bytes` by those of the rank `root`, which has as many.
    fn broadcast(&self, root: usize, bytes: &mut [u8]) -> io::Result<()>;

    /// Every rank's `bytes`, by rank.
    fn gather_all(&self, bytes: &[u8]) -> io::Result<Vec<Vec<u8>>>;

    /// Sends each message to the other rank that it names, and returns those for this rank with
    /// their senders, in any order. A rank sends at most one to each. [`Communicator::max`] is
    /// called between any two exchanges.
    fn exchange(&self, messages: &[(usize, &[u8])]) -> io::Result<Vec<(usize, Vec<u8>)>>;

    /// Opens the file at `path` without locking or emptying it. Any rank may read and write the
    /// result on its own. Its `sync` is collective, and so is its `unlock`, which closes it.
    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn Storage>>;

    /// Makes each single read and write of the open file atomic, or stops that.
    fn set_atomic(&self, _atomic: bool) -> io::Result<()> {
        Ok(())
    }

    /// The hints that are in force for the open file.
    fn hints(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// A counter that belongs to the channel, if other files' messages go through it too. The
    /// engine counts there how often ranks were found working on different files.
    fn mix_ups(&self) -> Option<&AtomicU64> {
        None
    }
}
