//! One field of every source row, beside one field of every target row.

use crate::Result;

/// The operands of one step. Both sides have the same number of whole rows.
pub(super) struct Columns<'a> {
    pub source: &'a [u8],
    pub target: &'a mut [u8],
    pub from: Lane,
    pub to: Lane,
}

/// Where a field lies in its rows.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub stride: usize,
    pub offset: usize,
}

impl Lane {
    pub(super) fn packed(size: usize) -> Self {
        Self { stride: size, offset: 0 }
    }
}

impl<'a> Columns<'a> {
    #[inline]
    pub(super) fn packed(source: &'a [u8], from: usize, target: &'a mut [u8], to: usize) -> Self {
        Self { source, target, from: Lane::packed(from), to: Lane::packed(to) }
    }

    /// Whether fields of these sizes fill their rows.
    #[inline]
    pub(super) fn are_packed(&self, from: usize, to: usize) -> bool {
        self.from.stride == from && self.to.stride == to
    }

    /// The fields that start this far into the present ones.
    #[inline]
    pub(super) fn inner(&mut self, from: usize, to: usize) -> Columns<'_> {
        Columns {
            source: self.source,
            target: self.target,
            from: Lane { offset: self.from.offset + from, ..self.from },
            to: Lane { offset: self.to.offset + to, ..self.to },
        }
    }

    /// Calls `step` with up to `rows` rows at a time.
    #[inline]
    pub(super) fn tiles(
        self,
        rows: usize,
        mut step: impl FnMut(Columns<'_>) -> Result<()>,
    ) -> Result<()> {
        let Self { source, target, from, to } = self;
        let sources = source.chunks(rows.saturating_mul(from.stride));
        let targets = target.chunks_mut(rows.saturating_mul(to.stride));
        for (tile, (source, target)) in sources.zip(targets).enumerate() {
            step(Columns { source, target, from, to })
                .map_err(|error| error.after_elements((tile * rows) as u64))?;
        }
        Ok(())
    }

    /// Each pair of fields, given their sizes.
    #[inline(always)]
    fn pairs(self, from: usize, to: usize) -> impl Iterator<Item = (&'a [u8], &'a mut [u8])> {
        let (from_offset, to_offset) = (self.from.offset, self.to.offset);
        let sources = self.source.chunks_exact(self.from.stride);
        let rows = sources.zip(self.target.chunks_exact_mut(self.to.stride));
        rows.map(move |(s, t)| (&s[from_offset..][..from], &mut t[to_offset..][..to]))
    }

    /// Calls `step` with each pair of fields, given their sizes.
    #[inline]
    pub(super) fn each(
        self,
        from: usize,
        to: usize,
        mut step: impl FnMut(&[u8], &mut [u8]) -> Result<()>,
    ) -> Result<()> {
        for (row, (source, target)) in self.pairs(from, to).enumerate() {
            step(source, target).map_err(|error| error.at_element(row as u64))?;
        }
        Ok(())
    }

    /// Copies fields of `size` bytes.
    pub(super) fn copy(self, size: usize) {
        if self.are_packed(size, size) {
            return self.target.copy_from_slice(self.source);
        }
        match size {
            1 => self.copy_exactly::<1>(),
            2 => self.copy_exactly::<2>(),
            4 => self.copy_exactly::<4>(),
            8 => self.copy_exactly::<8>(),
            16 => self.copy_exactly::<16>(),
            3 => self.copy_ends::<2>(size),
            5..8 => self.copy_ends::<4>(size),
            9..16 => self.copy_ends::<8>(size),
            17..=32 => self.copy_ends::<16>(size),
            33..=64 => self.copy_ends::<32>(size),
            _ => self.pairs(size, size).for_each(|(source, target)| target.copy_from_slice(source)),
        }
    }

    #[inline(never)]
    fn copy_exactly<const N: usize>(self) {
        for (source, target) in self.pairs(N, N) {
            target.copy_from_slice(source);
        }
    }

    /// Two overlapping moves of a fixed size cost less than a call to `memcpy`.
    #[inline(never)]
    fn copy_ends<const N: usize>(self, size: usize) {
        for (source, target) in self.pairs(size, size) {
            target[..N].copy_from_slice(&source[..N]);
            target[size - N..].copy_from_slice(&source[size - N..]);
        }
    }

    /// Zeroes `size` bytes of each target field.
    pub(super) fn clear(self, size: usize) {
        if self.to.stride == size {
            return self.target.fill(0);
        }
        self.pairs(0, size).for_each(|(_, target)| target.fill(0));
    }
}
