//! Ranks that are threads of one process, with which parallel code runs without MPI.

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Barrier};

use h5x_storage::{Access, LocalFile, Storage};
use parking_lot::RwLock;

use super::Communicator;

/// One of several threads that act as ranks. Its clones share its channel to the others.
#[derive(Clone, Debug)]
pub struct ThreadRank {
    rank: usize,
    board: Arc<Board>,
    mix_ups: Arc<AtomicU64>,
}

/// Messages, each with the rank that it is for.
type Posting = Vec<(usize, Vec<u8>)>;

#[derive(Debug)]
struct Board {
    /// By sender.
    postings: RwLock<Vec<Posting>>,
    barrier: Barrier,
}

impl ThreadRank {
    /// Runs `work` on `size` threads, and returns their results by rank.
    pub fn run<T: Send>(size: usize, work: impl Fn(Self) -> T + Sync) -> Vec<T> {
        let board = Board { postings: vec![Vec::new(); size].into(), barrier: Barrier::new(size) };
        let (board, work) = (Arc::new(board), &work);
        std::thread::scope(|scope| {
            let ranks =
                (0..size).map(|rank| Self { rank, board: board.clone(), mix_ups: Arc::default() });
            let threads: Vec<_> = ranks.map(|rank| scope.spawn(move || work(rank))).collect();
            let results = threads.into_iter().map(|thread| thread.join());
            results.map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
        })
    }

    /// Waits for all ranks.
    pub fn barrier(&self) {
        self.board.barrier.wait();
    }

    /// Lets `read` see what every rank has posted.
    fn post<T>(&self, posting: Posting, read: impl FnOnce(&[Posting]) -> T) -> T {
        self.board.postings.write()[self.rank] = posting;
        self.barrier();
        let result = read(&self.board.postings.read());
        self.barrier();
        result
    }
}

impl Communicator for ThreadRank {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.board.postings.read().len()
    }

    fn max(&self, values: &mut [u64]) -> io::Result<()> {
        for other in self.gather_all(bytemuck::cast_slice(values))? {
            let other: Vec<u64> = bytemuck::pod_collect_to_vec(&other);
            values.iter_mut().zip(other).for_each(|(value, other)| *value = other.max(*value));
        }
        Ok(())
    }

    fn broadcast(&self, root: usize, bytes: &mut [u8]) -> io::Result<()> {
        bytes.copy_from_slice(&self.gather_all(if self.rank == root { bytes } else { &[] })?[root]);
        Ok(())
    }

    fn gather_all(&self, bytes: &[u8]) -> io::Result<Vec<Vec<u8>>> {
        let read = |all: &[Posting]| all.iter().flatten().map(|(_, it)| it.clone()).collect();
        Ok(self.post(vec![(0, bytes.to_vec())], read))
    }

    fn exchange(&self, messages: &[(usize, &[u8])]) -> io::Result<Vec<(usize, Vec<u8>)>> {
        let posting = messages.iter().map(|&(to, bytes)| (to, bytes.to_vec())).collect();
        let own = |(from, posting): (usize, &Posting)| {
            posting.iter().find(|(to, _)| *to == self.rank).map(|(_, bytes)| (from, bytes.clone()))
        };
        Ok(self.post(posting, |all| all.iter().enumerate().filter_map(own).collect()))
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn Storage>> {
        let first = (self.rank == 0).then(|| LocalFile::open_unlocked(path, access));
        self.barrier();
        let later = if access == Access::Read { access } else { Access::Edit };
        Ok(Box::new(first.unwrap_or_else(|| LocalFile::open_unlocked(path, later))?))
    }

    fn mix_ups(&self) -> Option<&AtomicU64> {
        Some(&self.mix_ups)
    }
}
