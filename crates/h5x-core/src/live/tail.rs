//! Reads an undo log's trailer and index, which a writer may be moving meanwhile.

use std::io;
use std::ops::Range;
use std::time::{Duration, SystemTime};

use h5x_format::undo::{SlotHeader, Trailer};
use h5x_storage::{LocalFile, Storage};

/// How often, a millisecond apart, a trailer may fail its checksum because it is being written.
const TORN_READS: u32 = 1000;

/// The trailer of the undo log that ends at `end`, if one does.
pub(crate) fn find_trailer(storage: &dyn Storage, end: u64) -> io::Result<Option<Trailer>> {
    Ok(read_trailer(storage, end)?.unwrap_or(None))
}

fn read_trailer(
    storage: &dyn Storage,
    end: u64,
) -> io::Result<h5x_format::Result<Option<Trailer>>> {
    if !Trailer::may_end_at(end) {
        return Ok(Ok(None));
    }
    let mut bytes = [0; Trailer::SIZE];
    storage.read_at(end - Trailer::SIZE as u64, &mut bytes)?;
    Ok(Trailer::decode(&bytes, end))
}

/// The headers of the slots at `indexes`.
pub(super) fn read_headers(
    file: &LocalFile,
    trailer: &Trailer,
    indexes: Range<u64>,
) -> io::Result<Vec<SlotHeader>> {
    let read = |index| {
        let mut bytes = [0; SlotHeader::SIZE];
        file.read_or_zero(trailer.slot_offset(index), &mut bytes)?;
        SlotHeader::decode(&bytes).map_err(io::Error::other)
    };
    indexes.map(read).collect()
}

/// How a file ended at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tail {
    pub size: u64,
    modified: SystemTime,
    pub trailer: Option<Trailer>,
}

impl Tail {
    pub(super) fn of(file: &LocalFile) -> io::Result<Self> {
        let bare = || {
            let metadata = file.metadata()?;
            io::Result::Ok(Self {
                size: metadata.len(),
                modified: metadata.modified()?,
                trailer: None,
            })
        };
        let mut torn_reads = 0..TORN_READS;
        loop {
            let tail = bare()?;
            match read_trailer(file, tail.size) {
                Ok(Ok(trailer @ Some(_))) => return Ok(Self { trailer, ..tail }),
                Ok(Ok(None)) if !Trailer::may_end_at(tail.size) => return Ok(tail),
                Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Err(error),
                // The trailer may have moved on, and other bytes have taken its place.
                _ if bare()? != tail => {}
                Ok(Ok(None)) => return Ok(tail),
                _ if torn_reads.next().is_some() => std::thread::sleep(Duration::from_millis(1)),
                _ => return Ok(tail),
            }
        }
    }

    /// The number that the last commit has, or gets once it is kept.
    pub(super) fn next_number(&self) -> u64 {
        self.trailer.map_or(0, |trailer| trailer.next_number)
    }

    pub(super) fn generation(&self) -> Option<u64> {
        self.trailer.map(|trailer| trailer.generation)
    }
}
