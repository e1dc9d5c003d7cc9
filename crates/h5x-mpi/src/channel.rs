//! h5x's own duplicate of a communicator, and the messages that go through it.

use std::collections::BTreeMap;
use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use mpi::ffi;
use parking_lot::Mutex;

use crate::call::{LARGEST_CALL, byte, byte_count, check, get, is_concurrent, with_mpi};

/// The most channels that are kept for later files.
const MOST_KEPT: usize = 64;

/// All files of the same ranks use one channel. Ranks that turn to different files then still meet,
/// and find out.
static KEPT: Mutex<Vec<Arc<Channel>>> = Mutex::new(Vec::new());

#[derive(Debug)]
pub(crate) struct Channel {
    pub comm: ffi::MPI_Comm,
    pub rank: usize,
    pub size: usize,
    pub mix_ups: AtomicU64,
}

// SAFETY: the handle is used only under `with_mpi`, which keeps to MPI's rules for threads.
unsafe impl Send for Channel {}
// SAFETY: as above.
unsafe impl Sync for Channel {}

impl Channel {
    /// The channel between the ranks of `comm`. This is collective.
    ///
    /// # Safety
    /// `comm` must be a valid intracommunicator, and the caller be under `with_mpi`.
    pub(crate) unsafe fn between(comm: ffi::MPI_Comm) -> io::Result<Arc<Self>> {
        // SAFETY: both communicators are valid, and each call fills in one number or handle.
        unsafe {
            let is_like = |kept: &&Arc<Self>| {
                let likeness = get(|it| ffi::MPI_Comm_compare(comm, kept.comm, it));
                likeness.is_ok_and(|likeness| likeness == ffi::RSMPI_CONGRUENT)
            };
            if let Some(kept) = KEPT.lock().iter().find(is_like) {
                return Ok(kept.clone());
            }
            let rank = get(|it| ffi::MPI_Comm_rank(comm, it))? as usize;
            let size = get(|it| ffi::MPI_Comm_size(comm, it))? as usize;
            let comm = get(|it| ffi::MPI_Comm_dup(comm, it))?;
            let channel = Arc::new(Self { comm, rank, size, mix_ups: AtomicU64::new(0) });
            check(ffi::MPI_Comm_set_errhandler(comm, ffi::RSMPI_ERRORS_RETURN))?;
            h5x_core::parallel::share_processors(channel.neighbours()?);

            // Threads that use several files at once need a channel for each.
            let has_threads = is_concurrent(get(|it| ffi::MPI_Query_thread(it))?);
            let mut objects = [u64::from(has_threads || KEPT.lock().len() >= MOST_KEPT)];
            channel.max(&mut objects)?;
            if objects == [0] {
                KEPT.lock().push(channel.clone());
            }
            Ok(channel)
        }
    }

    /// How many ranks on this node, this one included, may run on the same processors.
    fn neighbours(&self) -> io::Result<usize> {
        let own = processors();
        // SAFETY: the communicator is valid, and `node` frees the new one.
        let node = unsafe {
            let (kind, info) = (ffi::RSMPI_COMM_TYPE_SHARED, ffi::RSMPI_INFO_NULL);
            let comm = get(|it| ffi::MPI_Comm_split_type(self.comm, kind, 0, info, it))?;
            let size = get(|it| ffi::MPI_Comm_size(comm, it))? as usize;
            Self { comm, rank: 0, size, mix_ups: AtomicU64::new(0) }
        };
        let overlaps = |other: &&Vec<u8>| own.iter().zip(*other).any(|(a, b)| a & b != 0);
        Ok(node.gather_all(&own)?.iter().filter(overlaps).count())
    }

    pub(crate) fn max(&self, values: &mut [u64]) -> io::Result<()> {
        // Only some MPI libraries compare unsigned numbers as such, and all can compare signed ones.
        let own: Vec<u64> = values.iter().map(|value| value ^ 1 << 63).collect();
        let (from, to, count) = (own.as_ptr().cast(), values.as_mut_ptr().cast(), int(own.len())?);
        // SAFETY: both buffers have `count` numbers, and outlive the wait.
        wait(|request| unsafe {
            ffi::MPI_Iallreduce(
                from,
                to,
                count,
                ffi::RSMPI_INT64_T,
                ffi::RSMPI_MAX,
                self.comm,
                request,
            )
        })?;
        values.iter_mut().for_each(|value| *value ^= 1 << 63);
        Ok(())
    }

    pub(crate) fn broadcast(&self, root: usize, bytes: &mut [u8]) -> io::Result<()> {
        bytes.chunks_mut(LARGEST_CALL).try_for_each(|part| {
            let (start, size, root) = (part.as_mut_ptr().cast(), int(part.len())?, int(root)?);
            // SAFETY: the buffer has `size` bytes, and outlives the wait.
            wait(|request| unsafe {
                ffi::MPI_Ibcast(start, size, byte(), root, self.comm, request)
            })
        })
    }

    pub(crate) fn gather_all(&self, bytes: &[u8]) -> io::Result<Vec<Vec<u8>>> {
        let (own, mut sizes) = ([bytes.len() as u64], vec![0u64; self.size]);
        let (from, to) = (own.as_ptr().cast(), sizes.as_mut_ptr().cast());
        // SAFETY: there is room for the 8 bytes of each rank, and the buffers outlive the wait.
        wait(|it| unsafe { ffi::MPI_Iallgather(from, 8, byte(), to, 8, byte(), self.comm, it) })?;
        // All ranks have the same sum, and so all fail if it is too large.
        let mut all = vec![0u8; int(sizes.iter().sum::<u64>() as usize)? as usize];
        let counts: Vec<c_int> = sizes.iter().map(|&size| size as c_int).collect();
        let advance = |end: &mut c_int, count: &c_int| Some(std::mem::replace(end, *end + count));
        let starts: Vec<c_int> = counts.iter().scan(0, advance).collect();
        let (from, size, to) = (bytes.as_ptr().cast(), int(bytes.len())?, all.as_mut_ptr().cast());
        // SAFETY: `all` has room for each rank's count at its start, and all outlives the wait.
        wait(|it| unsafe {
            let (counts, starts) = (counts.as_ptr(), starts.as_ptr());
            ffi::MPI_Iallgatherv(from, size, byte(), to, counts, starts, byte(), self.comm, it)
        })?;
        let part =
            |(&start, &size): (&c_int, &u64)| all[start as usize..][..size as usize].to_vec();
        Ok(starts.iter().zip(&sizes).map(part).collect())
    }

    /// No rank knows who will send to it. Each enters a barrier once its own messages have been
    /// taken, and takes those of others until that barrier is passed.
    pub(crate) fn exchange(
        &self,
        messages: &[(usize, &[u8])],
    ) -> io::Result<Vec<(usize, Vec<u8>)>> {
        let mut requests = Vec::new();
        let exchanged = self.send_and_receive(messages, &mut requests);
        if exchanged.is_err() && !requests.is_empty() {
            // MPI may go on reading memory that is about to be freed.
            // SAFETY: the communicator is valid.
            unsafe { ffi::MPI_Abort(self.comm, 1) };
        }
        exchanged
    }

    fn send_and_receive(
        &self,
        messages: &[(usize, &[u8])],
        requests: &mut Vec<ffi::MPI_Request>,
    ) -> io::Result<Vec<(usize, Vec<u8>)>> {
        for &(to, message) in messages {
            // The parts of a message arrive in order.
            for part in message.chunks(LARGEST_CALL) {
                let (start, size, to) = (part.as_ptr().cast(), int(part.len())?, int(to)?);
                // SAFETY: the caller sees to it that the request ends before the borrow does.
                requests.push(unsafe {
                    get(|it| ffi::MPI_Issend(start, size, byte(), to, 0, self.comm, it))
                }?);
            }
        }
        let (mut received, mut is_in_barrier) = (BTreeMap::new(), false);
        loop {
            while self.receive(&mut received)? {}
            while requests.last_mut().map(is_done).transpose()? == Some(true) {
                requests.pop();
            }
            if !requests.is_empty() {
                std::thread::yield_now();
            } else if std::mem::replace(&mut is_in_barrier, true) {
                return Ok(received.into_iter().collect());
            } else {
                // SAFETY: the communicator is valid.
                requests.push(unsafe { get(|it| ffi::MPI_Ibarrier(self.comm, it)) }?);
            }
        }
    }

    /// Adds a message to those of its sender, if one is waiting.
    fn receive(&self, received: &mut BTreeMap<usize, Vec<u8>>) -> io::Result<bool> {
        let mut is_waiting = 0;
        // SAFETY: the communicator is valid.
        let mut status: ffi::MPI_Status = unsafe {
            get(|it| ffi::MPI_Iprobe(ffi::RSMPI_ANY_SOURCE, 0, self.comm, &mut is_waiting, it))
        }?;
        if is_waiting == 0 {
            return Ok(false);
        }
        let (from, size) = (status.MPI_SOURCE, byte_count(&status)?);
        let bytes = received.entry(from as usize).or_default();
        bytes.try_reserve_exact(size)?;
        let room = bytes.spare_capacity_mut().as_mut_ptr().cast();
        // SAFETY: there is room for the message that was found, which then fills `size` bytes.
        unsafe {
            check(ffi::MPI_Recv(room, int(size)?, byte(), from, 0, self.comm, &mut status))?;
            bytes.set_len(bytes.len() + size);
        }
        Ok(true)
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        // SAFETY: the communicator is this channel's own.
        let _ = with_mpi(|| check(unsafe { ffi::MPI_Comm_free(&mut self.comm) }));
    }
}

/// A byte for each processor, which is 1 if this process may run on it.
#[cfg(target_os = "linux")]
fn processors() -> Vec<u8> {
    use rustix::thread::{CpuSet, sched_getaffinity};
    let set = sched_getaffinity(None);
    (0..CpuSet::MAX_CPU).map(|cpu| set.as_ref().map_or(1, |set| set.is_set(cpu).into())).collect()
}

#[cfg(not(target_os = "linux"))]
fn processors() -> Vec<u8> {
    vec![1]
}

fn int(count: usize) -> io::Result<c_int> {
    count.try_into().map_err(|_| io::Error::other("a collective message would pass 2 GiB"))
}

fn is_done(request: &mut ffi::MPI_Request) -> io::Result<bool> {
    // SAFETY: the request comes from MPI.
    unsafe { get(|it| ffi::MPI_Test(request, it, ffi::RSMPI_STATUS_IGNORE)).map(|done| done != 0) }
}

/// Starts a request and waits for it. MPI's own waits would keep the processor from a rank that
/// shares it, which may be the very one that is awaited.
fn wait(start: impl FnOnce(*mut ffi::MPI_Request) -> c_int) -> io::Result<()> {
    // SAFETY: a request is a handle.
    let mut request = unsafe { get(start) }?;
    while !is_done(&mut request)? {
        std::thread::yield_now();
    }
    Ok(())
}
