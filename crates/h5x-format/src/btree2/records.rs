use super::TreeKind;
use crate::fractal_heap::Piece;
use crate::{ArrayElement, ChunkRecord, Reader, Result, Widths, Writer};

/// A record of any of the four indexes of dense links and attributes.
///
/// Fields that an index does not store decode as zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DenseRecord<'a> {
    /// The message's heap ID.
    pub id: &'a [u8],
    /// The hash of the name.
    pub hash: u32,
    /// The place in the order of creation.
    pub order: u64,
    /// An attribute's message flags.
    pub flags: u8,
}

impl<'a> DenseRecord<'a> {
    /// The encoded size, for heap IDs of `id_size` bytes.
    #[inline]
    pub fn size(kind: TreeKind, id_size: usize) -> usize {
        id_size
            + match kind {
                TreeKind::LinkName => 4,
                TreeKind::LinkOrder => 8,
                TreeKind::AttributeName => 9,
                _ => 5,
            }
    }

    /// Decodes all of `r` as a record.
    #[inline(always)]
    pub fn decode(r: &mut Reader<'a>, kind: TreeKind) -> Result<Self> {
        let id_size = r.rest().len().saturating_sub(Self::size(kind, 0));
        let empty = Self::default();
        Ok(match kind {
            TreeKind::LinkName => Self { hash: r.u32()?, id: r.bytes(id_size)?, ..empty },
            TreeKind::LinkOrder => Self { order: r.u64()?, id: r.bytes(id_size)?, ..empty },
            _ => Self {
                id: r.bytes(id_size)?,
                flags: r.u8()?,
                order: r.u32()?.into(),
                hash: if kind == TreeKind::AttributeName { r.u32()? } else { 0 },
            },
        })
    }

    /// Encodes the record.
    #[inline]
    pub fn encode(&self, w: &mut Writer<'_>, kind: TreeKind) {
        match kind {
            TreeKind::LinkName => w.u32(self.hash),
            TreeKind::LinkOrder => w.u64(self.order),
            _ => {}
        }
        w.bytes(self.id);
        if matches!(kind, TreeKind::AttributeName | TreeKind::AttributeOrder) {
            w.u8(self.flags);
            w.u32(self.order as u32);
        }
        if kind == TreeKind::AttributeName {
            w.u32(self.hash);
        }
    }
}

/// A record of a fractal heap's huge objects. An ID that locates its object has the same layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HugeObject {
    /// The stored bytes.
    pub piece: Piece,
    /// The object's size before filters.
    pub size: u64,
    /// What the tree is ordered by: the object's number, or its address.
    pub key: u64,
}

impl TreeKind {
    fn has_filtered_objects(self) -> bool {
        matches!(self, Self::FilteredHugeByNumber | Self::FilteredHugeByAddress)
    }

    /// Whether this is a tree of huge objects whose IDs hold a number, not an address.
    pub fn numbers_objects(self) -> bool {
        matches!(self, Self::HugeByNumber | Self::FilteredHugeByNumber)
    }
}

impl HugeObject {
    /// The encoded size.
    pub fn size(kind: TreeKind, widths: Widths) -> usize {
        let filtered = usize::from(kind.has_filtered_objects()) * (4 + widths.length());
        let number = usize::from(kind.numbers_objects()) * widths.length();
        widths.address() + widths.length() + filtered + number
    }

    /// Decodes the record.
    pub fn decode(r: &mut Reader<'_>, kind: TreeKind) -> Result<Self> {
        let (address, stored_size) = (r.defined_address()?, r.length()?);
        let (filter_mask, size) =
            if kind.has_filtered_objects() { (r.u32()?, r.length()?) } else { (0, stored_size) };
        let key = if kind.numbers_objects() { r.length()? } else { address.0 };
        Ok(Self { piece: Piece { address, stored_size, filter_mask }, size, key })
    }

    /// Encodes the record.
    pub fn encode(&self, w: &mut Writer<'_>, kind: TreeKind) {
        w.address(self.piece.address);
        w.length(self.piece.stored_size);
        if kind.has_filtered_objects() {
            w.u32(self.piece.filter_mask);
            w.length(self.size);
        }
        if kind.numbers_objects() {
            w.length(self.key);
        }
    }
}

/// The layout of a chunk index's records: an array's element, then the chunk's cell in the grid.
#[derive(Clone, Copy, Debug)]
pub struct ChunkEntry {
    /// The layout of the part that starts a record.
    pub chunk: ArrayElement,
    /// The number of dimensions.
    pub rank: usize,
}

impl ChunkEntry {
    /// The size of a record.
    pub fn size(&self) -> usize {
        self.chunk.size() + 8 * self.rank
    }

    /// Decodes the cell that ends a record.
    #[inline]
    pub fn cell(&self, record: &[u8]) -> impl Iterator<Item = u64> {
        let cell = &record[record.len().saturating_sub(8 * self.rank)..];
        cell.as_chunks().0.iter().map(|&coordinate| u64::from_le_bytes(coordinate))
    }

    /// Encodes a record.
    #[inline]
    pub fn encode(&self, w: &mut Writer<'_>, chunk: ChunkRecord, cell: &[u64]) {
        self.chunk.encode(w, Some(chunk));
        cell.iter().for_each(|&coordinate| w.u64(coordinate));
    }
}
