//! The parts of a new file that need not be read back from its driver.

use std::collections::BTreeMap;

const PAGE: u64 = 4096;
/// A file that has never been larger is kept whole. Of a larger one, this much of the start stays.
pub(super) const WHOLE: u64 = 1 << 20;
const MOST_PAGES: usize = 2048;

/// Pages of a file that was empty, by their offsets: its first ones, and those added last.
#[derive(Default)]
pub(super) struct Kept(BTreeMap<u64, Vec<u8>>);

impl Kept {
    pub(super) fn resize(&mut self, old: u64, new: u64) {
        if new < old {
            self.0.split_off(&new);
            return self.write(new, &vec![0; (new.next_multiple_of(PAGE) - new) as usize]);
        }
        // A large step is an array, in whose last page other things may follow.
        let start =
            if new - old > WHOLE { (new - 1) / PAGE * PAGE } else { old.next_multiple_of(PAGE) };
        for offset in (start..new).step_by(PAGE as usize) {
            self.0.insert(offset, vec![0; PAGE as usize]);
        }
        while self.0.len() > MOST_PAGES
            && let Some((&oldest, _)) = self.0.range(WHOLE..).next()
        {
            self.0.remove(&oldest);
        }
    }

    pub(super) fn write(&mut self, offset: u64, bytes: &[u8]) {
        let end = offset + bytes.len() as u64;
        for (&start, page) in self.0.range_mut(offset / PAGE * PAGE..end) {
            let (from, to) = (start.max(offset), end.min(start + PAGE));
            page[(from - start) as usize..(to - start) as usize]
                .copy_from_slice(&bytes[(from - offset) as usize..(to - offset) as usize]);
        }
    }

    /// Fills `buffer`, if all of its pages are kept.
    pub(super) fn read(&self, mut offset: u64, mut buffer: &mut [u8]) -> Option<()> {
        while !buffer.is_empty() {
            let rest = &self.0.get(&(offset / PAGE * PAGE))?[(offset % PAGE) as usize..];
            let part = buffer.split_off_mut(..rest.len().min(buffer.len()))?;
            part.copy_from_slice(&rest[..part.len()]);
            offset += part.len() as u64;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_and_the_end_stay_and_cut_bytes_come_back_as_zeros() {
        let mut kept = Kept::default();
        let read = |kept: &Kept, offset| {
            let mut bytes = [9; 3];
            kept.read(offset, &mut bytes).map(|()| bytes)
        };
        kept.resize(0, PAGE + 2);
        kept.write(PAGE - 1, &[1, 2, 3]);
        kept.resize(PAGE + 2, PAGE + 1);
        kept.resize(PAGE + 1, WHOLE);
        (1..20).for_each(|step| kept.resize(step * WHOLE, (step + 1) * WHOLE));
        assert_eq!(read(&kept, PAGE - 1), Some([1, 2, 0]));
        assert_eq!((read(&kept, WHOLE - 1), read(&kept, 19 * WHOLE)), (None, Some([0; 3])));
    }
}
