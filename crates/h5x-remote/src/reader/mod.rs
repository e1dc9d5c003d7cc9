//! Reads an object by ranges, many at once and ahead of their use.

mod pieces;
mod plan;

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, io};

use async_trait::async_trait;
use bytes::Bytes;
use h5x_storage::{ReadRange, Storage, Traits};
use parking_lot::{Mutex, MutexGuard};

use self::pieces::{Pieces, Reply};
pub(crate) use self::plan::LARGEST_REQUEST;
use self::plan::{ReadAhead, Stage};
use crate::network::Network;

/// The bytes that opening fetches.
pub(crate) const HEAD_SIZE: u64 = 64 << 10;

/// One version of an object.
#[async_trait]
pub(crate) trait Source: Send + Sync {
    /// The bytes in `range`, or an error if the object has changed.
    async fn fetch(&self, range: Range<u64>) -> io::Result<Bytes>;
}

pub(crate) struct Reader {
    source: Arc<dyn Source>,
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

/// Fails the readers of a request that ends without an outcome.
struct Promise(Reply);

impl Drop for Promise {
    fn drop(&mut self) {
        self.0.get_or_init(|| Err(io::Error::other("the request was given up")));
    }
}

impl Reader {
    pub(crate) fn new(source: Arc<dyn Source>, size: u64, head: Bytes) -> Self {
        Self { source, size, head, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        let (mut state, process) = (self.state.lock(), std::process::id());
        if state.process != process {
            // After a fork, no reply will come to the requests that were under way.
            *state = State { process, ..State::default() };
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
            for range in plan::requests(self.gaps(state, stage.ranges().iter().cloned())) {
                let network = Network::get()?;
                let promise = Promise(state.pieces.insert(range.clone(), link.cloned()));
                let source = self.source.clone();
                network.spawn(async move {
                    let _turn = network.reads.acquire().await;
                    // The file may have been closed while the request waited for its turn.
                    if Arc::strong_count(&promise.0) > 1 {
                        let _ = promise.0.set(source.fetch(range).await);
                    }
                });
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
        match reply.wait() {
            Ok(bytes) => Ok(bytes.slice((range.start - start) as usize..)),
            Err(error) => {
                self.state().pieces.forget(start, &reply);
                Err(io::Error::new(error.kind(), error.to_string()))
            }
        }
    }
}

impl Storage for Reader {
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

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("size", &self.size).finish_non_exhaustive()
    }
}
