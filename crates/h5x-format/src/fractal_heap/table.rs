use crate::{Reader, Result, Widths, Writer};

/// How a heap's offsets divide into blocks.
///
/// Each row has the same number of blocks. Those of the first two rows are equal, and each further
/// row doubles them. Past a certain size they are indirect: tables of the same shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DoublingTable {
    // All are base 2 logarithms.
    width_bits: u32,
    start_bits: u32,
    max_direct_bits: u32,
    offset_bits: u32,
}

/// One block's place in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// Its position among the table's entries.
    pub entry: usize,
    /// Its first offset.
    pub start: u64,
    /// The offsets that it spans.
    pub size: u64,
    /// The rows of an indirect block; zero for a direct one.
    pub rows: u32,
}

impl DoublingTable {
    /// The table of libhdf5's link heaps.
    pub fn for_links(widths: Widths) -> Self {
        Self { start_bits: 9, offset_bits: 32, ..Self::for_messages(widths) }
    }

    /// The table of libhdf5's attribute and shared-message heaps.
    pub fn for_messages(widths: Widths) -> Self {
        let max_direct_bits = widths.max_length().ilog2().min(16);
        Self { width_bits: 2, start_bits: 10, max_direct_bits, offset_bits: 40 }
    }

    /// A table of `width` blocks to a row, from `start_size` to `max_direct_size` bytes, that spans
    /// offsets of `offset_bits` bits. `None` if no heap can have it.
    pub fn new(
        width: u16,
        start_size: u64,
        max_direct_size: u64,
        offset_bits: u16,
    ) -> Option<Self> {
        let bits = |size: u64| size.is_power_of_two().then(|| size.ilog2());
        let table = Self {
            width_bits: bits(width.into())?,
            start_bits: bits(start_size)?,
            max_direct_bits: bits(max_direct_size)?,
            offset_bits: offset_bits.into(),
        };
        let valid = (table.start_bits..32).contains(&table.max_direct_bits)
            && (table.first_row_bits()..=64).contains(&table.offset_bits)
            && (table.max_rows() <= table.direct_rows() || table.direct_rows() > table.width_bits);
        valid.then_some(table)
    }

    pub(super) fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let (width, start_size, max_direct_size) = (r.u16()?, r.length()?, r.length()?);
        // libhdf5 stores its 64 KiB even where a length has 16 bits.
        let wrapped = max_direct_size == 0 && r.widths().length() == 2;
        Self::new(width, start_size, if wrapped { 1 << 16 } else { max_direct_size }, r.u16()?)
            .ok_or_else(|| r.corrupt("its doubling table is invalid"))
    }

    pub(super) fn encode(self, w: &mut Writer<'_>) {
        w.u16(1 << self.width_bits);
        w.length(self.row_size(0));
        w.length(self.max_direct_size());
        w.u16(self.offset_bits as u16);
    }

    #[inline]
    fn first_row_bits(self) -> u32 {
        self.start_bits + self.width_bits
    }

    /// The bits in an offset.
    pub(crate) fn offset_bits(self) -> u32 {
        self.offset_bits
    }

    /// The bytes in a stored offset.
    #[inline]
    pub(crate) fn offset_width(self) -> usize {
        self.offset_bits.div_ceil(8) as usize
    }

    /// The size of the largest direct block.
    #[inline]
    pub fn max_direct_size(self) -> u64 {
        1 << self.max_direct_bits
    }

    /// The most rows that the root can have.
    pub fn max_rows(self) -> u32 {
        self.offset_bits - self.first_row_bits() + 1
    }

    #[inline]
    fn direct_rows(self) -> u32 {
        self.max_direct_bits - self.start_bits + 2
    }

    /// The entries in `rows` rows.
    #[inline]
    pub fn entries(self, rows: u32) -> usize {
        (rows as usize) << self.width_bits
    }

    /// How many of the entries in `rows` rows are direct blocks.
    pub(crate) fn direct_entries(self, rows: u32) -> usize {
        self.entries(rows.min(self.direct_rows()))
    }

    /// The size of each block in `row`.
    #[inline]
    pub fn row_size(self, row: u32) -> u64 {
        1 << (self.start_bits + row.saturating_sub(1)).min(63)
    }

    /// The offsets that `rows` rows span.
    #[inline]
    pub fn span(self, rows: u32) -> u64 {
        if rows == 0 { 0 } else { self.row_size(rows).saturating_mul(1 << self.width_bits) }
    }

    /// The fewest rows that reach `offset`.
    #[inline]
    pub fn rows_to_reach(self, offset: u64) -> u32 {
        (offset >> self.first_row_bits()).checked_ilog2().map_or(1, |doublings| doublings + 2)
    }

    /// The direct blocks that `rows` rows can have, at any depth.
    pub(super) fn direct_blocks(self, rows: u32) -> u64 {
        let mut within = smallvec::SmallVec::<[u64; 32]>::from_slice(&[0]);
        for row in 0..rows {
            let each =
                if row < self.direct_rows() { 1 } else { within[self.child_rows(row) as usize] };
            let added = each.saturating_mul(1 << self.width_bits);
            within.push(within[row as usize].saturating_add(added));
        }
        within[rows as usize]
    }

    #[inline]
    fn child_rows(self, row: u32) -> u32 {
        if row < self.direct_rows() { 0 } else { row.saturating_sub(self.width_bits) }
    }

    /// The place of `entry` in the table that starts at offset `base`.
    #[inline]
    pub fn slot(self, base: u64, entry: usize) -> Slot {
        let row = (entry >> self.width_bits) as u32;
        let column = (entry - self.entries(row)) as u64;
        let size = self.row_size(row);
        let start = base.saturating_add(self.span(row)).saturating_add(column.saturating_mul(size));
        Slot { entry, start, size, rows: self.child_rows(row) }
    }

    /// The place that covers `offset` in the table that starts at offset `base`.
    #[inline]
    pub fn slot_at(self, base: u64, offset: u64) -> Slot {
        let offset = offset.saturating_sub(base);
        let row = self.rows_to_reach(offset) - 1;
        let column = offset.saturating_sub(self.span(row)) >> self.row_size(row).ilog2();
        self.slot(base, self.entries(row) + column as usize)
    }

    /// The place, at whatever depth, of the direct block that covers `offset`.
    pub fn direct_slot_at(self, offset: u64) -> Slot {
        let mut slot = self.slot_at(0, offset);
        while slot.rows > 0 {
            slot = self.slot_at(slot.start, offset);
        }
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn direct_blocks_tile_the_offsets() {
        let table = DoublingTable::new(2, 64, 128, 14).unwrap();
        let (mut offset, mut count) = (0, 0);
        while offset < 1 << 14 {
            let slot = table.direct_slot_at(offset);
            assert_eq!(slot.start, offset);
            assert_eq!(table.direct_slot_at(offset + slot.size - 1), slot);
            (offset, count) = (offset + slot.size, count + 1);
        }
        assert_eq!(table.span(table.max_rows()), offset);
        assert_eq!(table.direct_blocks(table.max_rows()), count);
    }
}
