//! Moves stored bytes from one file's blocks to another's, as fast as the page cache takes them.

use h5x_format::Address;
use smallvec::SmallVec;

use crate::store::Store;
use crate::{Result, buffer, parallel};

/// Pieces end at multiples of this in the target, and stay in the processor's cache.
const PIECE: u64 = 512 << 10;
/// Copying this many bytes costs about as much as another read.
const NEAR: u64 = 4 << 10;
const PARTS_PER_READ: usize = 64;

/// Bytes and their place in each file.
#[derive(Clone, Copy)]
struct Part {
    from: Address,
    to: Address,
    size: u64,
}

/// Bytes that are to be moved, gathered into pieces that are contiguous in the target.
#[derive(Default)]
pub(crate) struct Bulk {
    pieces: Vec<SmallVec<[Part; 2]>>,
    size: u64,
}

impl Bulk {
    /// Adds `size` bytes for a block that has been allocated.
    pub(crate) fn add(&mut self, mut from: Address, mut to: Address, size: u64) {
        self.size += size;
        let end = to.0 + size;
        while to.0 < end {
            let part = Part { from, to, size: (PIECE - to.0 % PIECE).min(end - to.0) };
            (from, to) = (from.plus(part.size), to.plus(part.size));
            let piece = self.pieces.last_mut().filter(|piece| {
                !part.to.0.is_multiple_of(PIECE)
                    && piece.last().is_some_and(|last| last.to.plus(last.size) == part.to)
            });
            let Some(piece) = piece else {
                self.pieces.push(SmallVec::from_slice(&[part]));
                continue;
            };
            match piece.last_mut().filter(|last| last.from.plus(last.size) == part.from) {
                Some(last) => last.size += part.size,
                None => piece.push(part),
            }
        }
    }

    /// Moves them. Writes take turns, so a second thread reads meanwhile.
    pub(crate) fn run(self, source: &Store, target: &Store, structure: &'static str) -> Result<()> {
        let size_of = |piece: &[Part]| piece.iter().map(|part| part.size).sum::<u64>();
        let is_large = self.size > 4 * PIECE;
        if is_large {
            let adjoin = |a: &SmallVec<[Part; 2]>, b: &SmallVec<[Part; 2]>| {
                a[0].to.plus(size_of(a)) == b[0].to
            };
            for run in self.pieces.chunk_by(adjoin).filter(|run| run.len() > 2) {
                target.expect_writes(run[0][0].to, run.iter().map(|piece| size_of(piece)).sum())?;
            }
        }
        parallel::for_each(self.pieces.len(), is_large, <[Vec<u8>; 2]>::default, |memory, index| {
            let (piece, [whole, spare]) = (&self.pieces[index], memory);
            let bytes = buffer::reuse(whole, size_of(piece))?;
            gather(source, piece, bytes, spare, structure)?;
            target.write_bulk(piece[0].to, bytes)
        })
    }
}

/// Reads `parts` into `bytes`, one after another. Near neighbours pass through `spare` together.
fn gather(
    source: &Store,
    parts: &[Part],
    mut bytes: &mut [u8],
    spare: &mut Vec<u8>,
    structure: &'static str,
) -> Result<()> {
    let end = |part: &Part| part.from.0 + part.size;
    let are_near = |a: &Part, b: &Part| {
        a.size.max(b.size) <= NEAR && (end(a)..=end(a) + NEAR).contains(&b.from.0)
    };
    for near in parts.chunk_by(are_near).flat_map(|near| near.chunks(PARTS_PER_READ)) {
        let (start, mut span) = (near[0].from, None);
        if let [_, .., last] = near {
            let all = buffer::reuse(spare, end(last) - start.0)?;
            source.read_into(start, all, structure)?;
            span = Some(&*all);
        }
        for part in near {
            let into;
            (into, bytes) = bytes.split_at_mut(part.size as usize);
            match span {
                Some(span) => {
                    into.copy_from_slice(&span[(part.from.0 - start.0) as usize..][..into.len()]);
                }
                None => source.read_into(part.from, into, structure)?,
            }
        }
    }
    Ok(())
}
