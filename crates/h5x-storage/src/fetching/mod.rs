//! Reads from a server by ranges, many at once and ahead of their use.

mod pieces;
mod plan;

use std::ops::Range;
use std::sync::LazyLock;
use std::{fmt, io};

use bytes::Bytes;
use parking_lot::{Mutex, MutexGuard};

use self::pieces::Pieces;
pub use self::plan::merge_ranges;
use self::plan::{ReadAhead, Stage};
use crate::{ReadRange, Storage, Traits};

/// Waits for the bytes of a request.
pub type Arrival = Box<dyn FnOnce() -> io::Result<Bytes> + Send>;

/// One version of some bytes on a server.
pub trait Origin: Send + Sync {
    /// The most bytes in one request. Longer ranges are cut at its multiples.
    fn request_size(&self) -> u64;

    /// Starts to fetch all of `range`. That must fail if the version is gone.
    fn request(&self, range: Range<u64>) -> io::Result<Arrival>;
}

/// A read-only storage that merges neighbouring ranges, fetches them ahead of their use and side by
/// side, and keeps them within budgets.
pub struct Fetching {
    origin: Box<dyn Origin>,
    size: u64,
    head: Bytes,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The process whose threads answer the requests.
    process: u32,
    pieces: Pieces,
    read_ahead: ReadAhead,
}

impl Fetching {
    /// Reads the `size` bytes of `origin`, of which `head` has any number of the first.
    pub fn new(origin: Box<dyn Origin>, size: u64, head: Bytes) -> Self {
        Self { origin, size, head, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        let (mut state, process) = (self.state.lock(), std::process::id());
        if state.process != process {
            // After a fork, no reply will come to the requests that were under way, and dropping
            // one may wait for it.
            std::mem::forget(std::mem::replace(&mut *state, State { process, ..State::default() }));
        }
        state
    }

    /// The parts of `ranges` that are in the object, and have not been asked for.
    fn gaps(&self, state: &State, ranges: impl IntoIterator<Item = Range<u64>>) -> Vec<Range<u64>> {
        let mut gaps = Vec::new();
        let inside = ranges.into_iter().filter_map(|range| self.past_head(range));
        inside.for_each(|range| state.pieces.find_gaps(range, &mut gaps));
        gaps
    }

    fn past_head(&self, range: Range<u64>) -> Option<Range<u64>> {
        let range = range.start.max(self.head.len() as u64)..range.end.min(self.size);
        Some(range).filter(|range| !range.is_empty())
    }

    /// Starts the stages that are due once `reached` is being read.
    fn advance(&self, state: &mut State, reached: &Stage) -> io::Result<()> {
        for stage in reached.due() {
            let link = Some(&stage).filter(|stage| stage.leads_on());
            if let Some(stage) = link {
                stage.ranges().iter().for_each(|range| state.pieces.renew(range.clone(), stage));
            }
            let gaps = self.gaps(state, stage.ranges().iter().cloned());
            for range in plan::requests(gaps, self.origin.request_size()) {
                let reply = LazyLock::new(self.origin.request(range.clone())?).into();
                state.pieces.insert(range, reply, link.cloned());
            }
        }
        Ok(())
    }

    fn start(
        &self,
        state: &mut State,
        ranges: impl IntoIterator<Item = Range<u64>>,
    ) -> io::Result<()> {
        let inside = ranges.into_iter().filter_map(|range| self.past_head(range));
        self.advance(state, &Stage::first(inside))
    }

    /// The bytes from `range.start` on that one request has, once they have arrived.
    fn bytes_from(&self, range: Range<u64>) -> io::Result<Bytes> {
        if range.start < self.head.len() as u64 {
            return Ok(self.head.slice(range.start as usize..));
        }
        let mut state = self.state();
        let (start, reply, stage) = loop {
            match state.pieces.visit(range.start) {
                Some(piece) => break (piece.range.start, piece.reply.clone(), piece.stage.clone()),
                None => self.start(&mut state, [range.clone()])?,
            }
        };
        if let Some(stage) = stage {
            self.advance(&mut state, &stage)?;
        }
        state.pieces.trim();
        drop(state);
        match &**reply {
            Ok(bytes) => Ok(bytes.slice((range.start - start) as usize..)),
            Err(error) => {
                self.state().pieces.forget(start, &reply);
                Err(io::Error::new(error.kind(), error.to_string()))
            }
        }
    }
}

impl Drop for Fetching {
    fn drop(&mut self) {
        // This lets go of the requests of a parent process.
        drop(self.state());
    }
}

impl Storage for Fetching {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        let extent =
            |it: &ReadRange<'_>| it.offset..it.offset.saturating_add(it.buffer.len() as u64);
        if ranges.iter().any(|range| extent(range).end > self.size) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut state = self.state();
        match &self.gaps(&state, ranges.iter().map(extent))[..] {
            [] => {}
            [only] => {
                let widened = state.read_ahead.widen(only.clone());
                self.start(&mut state, [widened])?;
            }
            _ => self.start(&mut state, ranges.iter().map(extent))?,
        }
        drop(state);
        for range in ranges {
            let (mut wanted, mut buffer) = (extent(range), &mut *range.buffer);
            while !buffer.is_empty() {
                let bytes = self.bytes_from(wanted.clone())?;
                let count = io::Write::write(&mut buffer, &bytes)?;
                wanted.start += count as u64;
            }
        }
        Ok(())
    }

    fn prefetch(&self, ranges: &[Range<u64>]) {
        let mut state = self.state();
        // The reads themselves will report a failure.
        let _ = self.start(&mut state, ranges.iter().cloned());
        state.pieces.trim();
    }

    fn has_requested(&self, range: Range<u64>) -> bool {
        self.gaps(&self.state(), [range]).is_empty()
    }

    fn head(&self, wanted: usize) -> io::Result<Bytes> {
        let size = self.size.min(wanted as u64) as usize;
        if size <= self.head.len() {
            return Ok(self.head.clone());
        }
        let mut bytes = vec![0; size];
        self.read_at(0, &mut bytes).map(|()| bytes.into())
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.size)
    }

    fn write_at(&self, _offset: u64, _bytes: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    fn set_size(&self, _size: u64) -> io::Result<()> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }

    fn traits(&self) -> Traits {
        Traits { is_remote: true, ..Traits::default() }
    }
}

impl fmt::Debug for Fetching {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fetching").field("size", &self.size).finish_non_exhaustive()
    }
}
