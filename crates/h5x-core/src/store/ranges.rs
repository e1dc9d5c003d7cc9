//! A set of ranges that can be searched by place and by size.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// So many ranges that are barely large enough are tried before one that is sure to do.
const TIGHT_TRIES: usize = 8;

/// A set of disjoint ranges, in which neighbours merge.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ranges {
    sizes: BTreeMap<u64, u64>,
    by_size: BTreeSet<(u64, u64)>,
}

impl Ranges {
    pub(crate) fn insert(&mut self, start: u64, size: u64) {
        self.insert_within(start, size, 0..u64::MAX);
    }

    /// Adds ranges, each a start and a size. Many are added faster than one by one.
    pub(crate) fn insert_all(&mut self, mut ranges: Vec<(u64, u64)>) {
        if ranges.len() < 16 + self.sizes.len() / 4 {
            return ranges.into_iter().for_each(|(start, size)| self.insert(start, size));
        }
        ranges.extend(self.by_start());
        ranges.retain(|&(_, size)| size > 0);
        ranges.iter_mut().for_each(|(start, size)| *size = (*size).min(u64::MAX - *start));
        ranges.sort_by_key(|&(start, _)| start);
        ranges.dedup_by(|&mut (next, next_size), (start, size)| {
            let touches = next <= *start + *size;
            *size = if touches { (*size).max(next + next_size - *start) } else { *size };
            touches
        });
        self.by_size = ranges.iter().map(|&(start, size)| (size, start)).collect();
        self.sizes = ranges.into_iter().collect();
    }

    /// Adds a range that merges only with neighbours inside `bounds`, and returns what it became.
    pub(super) fn insert_within(
        &mut self,
        start: u64,
        size: u64,
        bounds: Range<u64>,
    ) -> Range<u64> {
        let (mut start, mut end) = (start, start.saturating_add(size));
        while let Some((&other, &size)) = self.sizes.range(..=end.min(bounds.end - 1)).next_back() {
            if other + size < start || other < bounds.start {
                break;
            }
            self.remove(other, size);
            (start, end) = (start.min(other), end.max(other + size));
        }
        self.add(start..end);
        start..end
    }

    /// The range that has `address`.
    pub(super) fn around(&self, address: u64) -> Option<Range<u64>> {
        let (&start, &size) = self.sizes.range(..=address).next_back()?;
        (address - start < size).then_some(start..start + size)
    }

    /// Takes `size` bytes from about the smallest range that has them at an allowed place.
    ///
    /// `allowed` gives the first such place from an address on, which is at most `slack` further.
    pub(super) fn take(
        &mut self,
        size: u64,
        slack: u64,
        allowed: impl Fn(u64) -> u64,
    ) -> Option<u64> {
        self.by_size.last().filter(|(largest, _)| *largest >= size)?;
        let tight = self.by_size.range((size, 0)..).take(TIGHT_TRIES);
        let roomy = || self.by_size.range((size.saturating_add(slack), 0)..).next();
        let fits = |&&(available, start): &&(u64, u64)| allowed(start) - start <= available - size;
        let &(available, start) = { tight }.find(fits).or_else(roomy)?;
        self.split(start..start + available, allowed(start), size);
        Some(allowed(start))
    }

    /// Takes the smallest range of at least `size` bytes, as its start and size.
    pub(crate) fn take_whole(&mut self, size: u64) -> Option<(u64, u64)> {
        let &(available, start) = self.by_size.range((size, 0)..).next()?;
        self.remove(start, available);
        Some((start, available))
    }

    /// Takes exactly this range, if it is one of the set.
    pub(crate) fn take_exact(&mut self, start: u64, size: u64) -> bool {
        self.by_size.remove(&(size, start)) && self.sizes.remove(&start).is_some()
    }

    /// Takes these bytes, if one range has them all.
    pub(super) fn take_part(&mut self, start: u64, size: u64) -> bool {
        let whole = self.around(start).filter(|whole| size <= whole.end - start);
        whole.map(|whole| self.split(whole, start, size)).is_some()
    }

    /// The start and size of each range, smallest first.
    pub(crate) fn by_size(&self) -> impl Iterator<Item = (u64, u64)> {
        self.by_size.iter().map(|&(size, start)| (start, size))
    }

    /// The start and size of each range, first first.
    pub(super) fn by_start(&self) -> impl Iterator<Item = (u64, u64)> {
        self.sizes.iter().map(|(&start, &size)| (start, size))
    }

    pub(crate) fn overlaps(&self, start: u64, size: u64) -> bool {
        let last = self.sizes.range(..start.saturating_add(size)).next_back();
        last.is_some_and(|(other, size)| other + size > start)
    }

    fn split(&mut self, whole: Range<u64>, start: u64, size: u64) {
        self.remove(whole.start, whole.end - whole.start);
        self.add(whole.start..start);
        self.add(start + size..whole.end);
    }

    fn add(&mut self, Range { start, end }: Range<u64>) {
        if end > start {
            self.sizes.insert(start, end - start);
            self.by_size.insert((end - start, start));
        }
    }

    fn remove(&mut self, start: u64, size: u64) {
        self.sizes.remove(&start);
        self.by_size.remove(&(size, start));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_merge_alike_whether_added_together_or_singly() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut together, mut singly) = (Ranges::default(), Ranges::default());
        for count in [100, 3, 200] {
            let ranges: Vec<_> =
                (0..count).map(|_| (random.u64(..5000), random.u64(..20))).collect();
            ranges.iter().for_each(|&(start, size)| singly.insert(start, size));
            together.insert_all(ranges);
            assert_eq!((&together.sizes, &together.by_size), (&singly.sizes, &singly.by_size));
        }
    }
}
