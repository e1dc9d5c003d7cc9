//! Bytes that stand in for the storage's own.

use std::collections::BTreeMap;

/// Disjoint runs of bytes, each at an address and with a tag.
#[derive(Debug, Default)]
pub(crate) struct Overlay<T>(BTreeMap<u64, (Vec<u8>, T)>);

impl<T: Copy + Ord> Overlay<T> {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = (u64, &[u8], T)> {
        self.0.iter().map(|(&address, (bytes, tag))| (address, bytes.as_slice(), *tag))
    }

    /// The runs that have any of the `size` bytes at `address`, last first.
    fn overlapping(&self, address: u64, size: usize) -> impl Iterator<Item = (u64, &[u8])> {
        let before_end = self.0.range(..address + size as u64).rev();
        let runs = before_end.map(|(&start, (bytes, _))| (start, bytes.as_slice()));
        runs.take_while(move |(start, bytes)| start + bytes.len() as u64 > address)
    }

    pub(super) fn overlaps(&self, address: u64, size: usize) -> bool {
        self.overlapping(address, size).next().is_some()
    }

    /// Whether one run has all of the `size` bytes at `address`.
    #[inline]
    pub(super) fn covers(&self, address: u64, size: u64) -> bool {
        let run = self.0.range(..=address).next_back();
        run.is_some_and(|(start, (bytes, _))| start + bytes.len() as u64 >= address + size)
    }

    /// Lays `bytes` over whatever is at `address`. Runs that overlap are parts of one structure,
    /// and become one run with the greatest of their tags.
    pub(super) fn insert(&mut self, address: u64, bytes: &[u8], mut tag: T) {
        if bytes.is_empty() {
            return;
        }
        let starts: Vec<u64> =
            self.overlapping(address, bytes.len()).map(|(start, _)| start).collect();
        let start = starts.last().map_or(address, |&first| first.min(address));
        let mut merged = Vec::new();
        let mut lay = |at: u64, run: std::borrow::Cow<'_, [u8]>| {
            let offset = (at - start) as usize;
            if merged.is_empty() && offset == 0 {
                merged = run.into_owned();
            } else {
                merged.resize(merged.len().max(offset + run.len()), 0);
                merged[offset..][..run.len()].copy_from_slice(&run);
            }
        };
        for (at, (run, other_tag)) in starts.iter().rev().filter_map(|at| self.0.remove_entry(at)) {
            tag = tag.max(other_tag);
            lay(at, run.into());
        }
        lay(address, bytes.into());
        self.0.insert(start, (merged, tag));
    }

    /// Forgets the bytes from `address` to `end`.
    pub(super) fn erase(&mut self, address: u64, end: u64) {
        while let Some((&start, (run, tag))) = self.0.range_mut(..end).next_back() {
            let run_end = start + run.len() as u64;
            if run_end <= address {
                break;
            }
            let tail = (run_end > end).then(|| (run.split_off((end - start) as usize), *tag));
            if start < address {
                run.truncate((address - start) as usize);
            } else {
                self.0.remove(&start);
            }
            self.0.extend(tail.map(|tail| (end, tail)));
        }
    }

    /// Replaces the parts of `buffer`, read from `address`, that this overlay covers.
    pub(crate) fn apply(&self, address: u64, buffer: &mut [u8]) {
        for (start, run) in self.overlapping(address, buffer.len()) {
            copy_overlap(start, run, address, buffer);
        }
    }
}

/// Copies the addresses that both `source` and `target` cover.
pub(super) fn copy_overlap(source_start: u64, source: &[u8], target_start: u64, target: &mut [u8]) {
    let start = source_start.max(target_start);
    let end = (source_start + source.len() as u64).min(target_start + target.len() as u64);
    if start < end {
        let size = (end - start) as usize;
        target[(start - target_start) as usize..][..size]
            .copy_from_slice(&source[(start - source_start) as usize..][..size]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_runs_win_and_erased_bytes_show_through() {
        let mut overlay = Overlay::default();
        overlay.insert(1, b"aaaaaa", 0);
        overlay.insert(5, b"bbbb", 2);
        overlay.insert(2, b"c", 1);
        assert_eq!(overlay.runs().collect::<Vec<_>>(), [(1, &b"acaabbbb"[..], 2)]);
        overlay.erase(6, 7);
        let mut buffer = *b"..........";
        overlay.apply(0, &mut buffer);
        assert_eq!(&buffer, b".acaab.bb.");
    }

    #[test]
    fn an_empty_run_hides_nothing() {
        let mut overlay = Overlay::default();
        overlay.insert(1, b"aaa", 0);
        (0..6).for_each(|address| overlay.insert(address, b"", 1));
        assert_eq!(overlay.runs().collect::<Vec<_>>(), [(1, &b"aaa"[..], 0)]);
    }
}
