//! Foresees the next reads of a remote dataset that is read a part at a time.

use std::ops::Range;

use h5x_format::Address;

use super::Store;

/// The most bytes that are asked for before any read needs them.
const MOST_AHEAD: u64 = 32 << 20;
/// A chunk counts as at least this large, which bounds the work on an index.
const LEAST_CHUNK: u64 = 2 << 10;
const MOST_DATASETS: usize = 4096;

/// How far reads have moved through a dataset's bytes or chunks without a jump.
#[derive(Default)]
pub(super) struct Progress {
    covered: Range<u64>,
    foreseen: u64,
}

impl Progress {
    /// What is newly worth fetching after `read`, up to `most` past it.
    fn advance(&mut self, read: Range<u64>, most: u64) -> Range<u64> {
        let Range { start, end } = self.covered;
        if start == end || !(start..=end).contains(&read.start) {
            *self = Self { foreseen: read.end, covered: read };
            return 0..0;
        }
        if read.end <= end {
            return 0..0;
        }
        self.covered.end = read.end;
        let (ahead, from) =
            ((read.end - start).saturating_mul(2).min(most), self.foreseen.max(read.end));
        // Few large requests cost less than one for each read.
        if from - read.end <= ahead / 2 {
            self.foreseen = read.end.saturating_add(ahead);
        }
        from..self.foreseen
    }
}

impl Store {
    /// Notes a `read` among the `size` contiguous bytes at `address`, and fetches what may follow.
    pub(crate) fn foresee_bytes(&self, address: Address, size: u64, read: Range<u64>) {
        let Range { start, end } = self.foresee(address, read, MOST_AHEAD);
        self.announce_early(
            &mut [(address.plus(start), end.min(size).saturating_sub(start))].into_iter(),
        );
    }

    /// Notes a `read` of chunks, by their numbers, and gives the numbers of those that may follow.
    pub(crate) fn foresee_chunks(
        &self,
        index: Address,
        chunk_size: u64,
        read: Range<u64>,
    ) -> Range<u64> {
        self.foresee(index, read, MOST_AHEAD / chunk_size.max(LEAST_CHUNK))
    }

    fn foresee(&self, dataset: Address, read: Range<u64>, most: u64) -> Range<u64> {
        let Some(sighted) = self.sighted() else { return 0..0 };
        let progress = &mut sighted.lock().progress;
        if progress.len() == MOST_DATASETS {
            progress.clear();
        }
        progress.entry(dataset).or_default().advance(read, most)
    }
}

#[cfg(test)]
mod tests {
    use super::Progress;

    #[test]
    fn only_reads_that_move_on_look_ahead() {
        let mut progress = Progress::default();
        let reads = [10..12, 10..12, 12..14, 14..16, 10..12, 16..20, 20..22, 50..52, 3..5];
        let ahead = reads.map(|read| progress.advance(read, 15));
        assert!(ahead.into_iter().flatten().eq(14..37));
    }
}
