//! Which object holds which bytes of a file.

use std::ops::Range;

/// The most that one request carries. An OSD refuses more than 90 MiB.
pub(crate) const REQUEST_SIZE: usize = 4 << 20;

/// Units go to `count` objects in turn until those are full, and then to the next such set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) unit: u64,
    pub(crate) count: u64,
    pub(crate) object_size: u64,
}

/// Bytes that lie together in both the file and an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub(crate) object: u64,
    pub(crate) offset: u64,
    /// Its place in the range that was asked for.
    pub(crate) part: Range<usize>,
}

impl Layout {
    /// What `rados --striper put` uses.
    pub(crate) const DEFAULT: Self = Self { unit: 4 << 20, count: 1, object_size: 4 << 20 };

    /// The layout, if it is a possible one.
    pub(crate) fn new(unit: u64, count: u64, object_size: u64) -> Option<Self> {
        let fits = [unit, count, object_size].iter().all(|n| (1..=u32::MAX.into()).contains(n));
        (fits && object_size.is_multiple_of(unit)).then_some(Self { unit, count, object_size })
    }

    /// The bytes in `count` full objects.
    pub(crate) fn set_size(self) -> u64 {
        self.object_size * self.count
    }

    /// The extents of `size` bytes from `start`, in the file's order.
    pub(crate) fn extents(self, start: u64, size: usize) -> impl Iterator<Item = Extent> {
        let run = if self.count == 1 { self.object_size } else { self.unit };
        let mut done = 0;
        std::iter::from_fn(move || {
            let position = start + done as u64;
            let (set, in_set) = (position / self.set_size(), position % self.set_size());
            let (number, in_run) = (in_set / run, in_set % run);
            let part = done..size.min(done + REQUEST_SIZE.min((run - in_run) as usize));
            done = part.end;
            let object = set * self.count + number % self.count;
            let offset = number / self.count * run + in_run;
            (!part.is_empty()).then_some(Extent { object, offset, part })
        })
    }

    /// How many objects have a part in a file of `size` bytes.
    pub(crate) fn objects(self, size: u64) -> u64 {
        let begun = (size % self.set_size()).div_ceil(self.unit);
        size / self.set_size() * self.count + begun.min(self.count)
    }

    /// The first object that a file of `size` bytes may not fill.
    pub(crate) fn first_unfilled(self, size: u64) -> u64 {
        size / self.set_size() * self.count
    }

    /// Where in the file the first byte of `object` lies.
    pub(crate) fn start(self, object: u64) -> u64 {
        (object / self.count)
            .saturating_mul(self.set_size())
            .saturating_add(object % self.count * self.unit)
    }

    /// How many bytes of a file of `size` bytes are in `object`.
    pub(crate) fn share(self, object: u64, size: u64) -> u64 {
        let (rest, stripe) = (size.saturating_sub(self.start(object)), self.unit * self.count);
        (rest / stripe * self.unit + (rest % stripe).min(self.unit)).min(self.object_size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_go_round_a_set_of_objects() {
        let extents = Layout::new(10, 2, 20).unwrap().extents(5, 40);
        let places: Vec<_> = extents.map(|it| (it.object, it.offset, it.part)).collect();
        let expected =
            [(0, 5, 0..5), (1, 0, 5..15), (0, 10, 15..25), (1, 10, 25..35), (2, 0, 35..40)];
        assert_eq!(places, expected);
    }

    #[test]
    fn shares_agree_with_extents() {
        for (unit, count, object_size) in [(4, 1, 4), (4, 1, 12), (3, 4, 3), (2, 3, 8)] {
            let layout = Layout::new(unit, count, object_size).unwrap();
            for size in 0..100 {
                let mut shares = [0; 40];
                for Extent { object, offset, part } in layout.extents(0, size as usize) {
                    assert_eq!(shares[object as usize], offset);
                    assert!(offset > 0 || layout.start(object) == part.start as u64);
                    shares[object as usize] += part.len() as u64;
                }
                for (object, share) in (0..).zip(shares) {
                    assert_eq!(layout.share(object, size), share);
                    assert_eq!(object < layout.objects(size), share > 0);
                    assert!(object >= layout.first_unfilled(size) || share == object_size);
                }
            }
        }
    }

    #[test]
    fn impossible_layouts_are_refused() {
        for (unit, count, size) in [(0, 1, 4), (4, 0, 4), (4, 1, 0), (4, 1, 6), (4, 1 << 32, 4)] {
            assert_eq!(Layout::new(unit, count, size), None);
        }
    }
}
