//! Bytes that stand in for the storage's own.

use std::collections::BTreeMap;

/// Disjoint runs of bytes, each at an address.
#[derive(Debug, Default)]
pub(super) struct Overlay(BTreeMap<u64, Vec<u8>>);

impl Overlay {
    pub(super) fn runs(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.0.iter().map(|(&address, bytes)| (address, bytes.as_slice()))
    }

    /// Lays `bytes` over whatever is at `address`.
    pub(super) fn insert(&mut self, address: u64, bytes: &[u8]) {
        let end = address + bytes.len() as u64;
        match self.0.range_mut(..=address).next_back() {
            Some((&start, run)) if start + run.len() as u64 >= end => {
                copy_overlap(address, bytes, start, run);
            }
            _ => {
                self.erase(address, end);
                self.0.insert(address, bytes.to_vec());
            }
        }
    }

    /// Forgets the bytes from `address` to `end`.
    pub(super) fn erase(&mut self, address: u64, end: u64) {
        while let Some((&start, run)) = self.0.range_mut(..end).next_back() {
            let run_end = start + run.len() as u64;
            if run_end <= address {
                break;
            }
            let tail = (run_end > end).then(|| run.split_off((end - start) as usize));
            if start < address {
                run.truncate((address - start) as usize);
            } else {
                self.0.remove(&start);
            }
            self.0.extend(tail.map(|tail| (end, tail)));
        }
    }

    /// Replaces the parts of `buffer`, read from `address`, that this overlay covers.
    pub(super) fn apply(&self, address: u64, buffer: &mut [u8]) {
        for (&start, run) in self.0.range(..address + buffer.len() as u64).rev() {
            if start + run.len() as u64 <= address {
                break;
            }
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
        overlay.insert(1, b"aaaaaa");
        overlay.insert(5, b"bbbb");
        overlay.insert(2, b"c");
        overlay.erase(6, 7);
        let mut buffer = *b"..........";
        overlay.apply(0, &mut buffer);
        assert_eq!(&buffer, b".acaab.bb.");
    }
}
