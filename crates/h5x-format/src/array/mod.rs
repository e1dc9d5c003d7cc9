//! Fixed and extensible arrays, which index chunks by their number in the grid.

mod block;
mod extensible;
mod fixed;

pub use self::block::ArrayBlock;
pub use self::extensible::{ExtensibleArrayHeader, ExtensibleArrayShape, SuperBlockShape};
pub use self::fixed::FixedArrayHeader;
use crate::{Address, Reader, Result, Widths, Writer};

/// The header of either kind of array.
pub trait ArrayHeader: Sized {
    /// The structure's name in errors.
    const NAME: &'static str;

    /// Decodes a header, and leaves its checksum to the caller.
    fn decode(r: &mut Reader<'_>) -> Result<Self>;

    /// Encodes the header.
    fn encode(&self, w: &mut Writer<'_>);

    /// The encoded size.
    fn size(widths: Widths) -> usize;

    /// How the array's elements are stored.
    fn element(&self) -> ArrayElement;
}

/// Where a chunk is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChunkRecord {
    /// The address of its first byte.
    pub address: Address,
    /// Its stored size, whether it is filtered or not.
    pub size: u64,
    /// The filters that it skipped, with bit 0 for the first of the pipeline.
    pub filter_mask: u32,
}

/// How an array stores a [`ChunkRecord`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayElement {
    /// The file's address and length widths.
    pub widths: Widths,
    /// The width of the stored size, which only filtered chunks have.
    pub size_width: Option<usize>,
}

impl ArrayElement {
    /// Decodes an element. An unfiltered chunk has `chunk_size` bytes.
    #[inline]
    pub fn decode(&self, r: &mut Reader<'_>, chunk_size: u64) -> Result<Option<ChunkRecord>> {
        let address = r.address()?;
        let (size, filter_mask) = match self.size_width {
            Some(width) => (r.uint(width)?, r.u32()?),
            None => (chunk_size, 0),
        };
        Ok(address.map(|address| ChunkRecord { address, size, filter_mask }))
    }

    /// Encodes an element.
    #[inline]
    pub fn encode(&self, w: &mut Writer<'_>, record: Option<ChunkRecord>) {
        w.address(record.map(|record| record.address));
        if let Some(width) = self.size_width {
            w.uint(record.map_or(0, |record| record.size), width);
            w.u32(record.map_or(0, |record| record.filter_mask));
        }
    }

    /// The encoded size.
    #[inline]
    pub fn size(&self) -> usize {
        self.widths.address() + self.size_width.map_or(0, |width| width + 4)
    }

    /// The specification's "client ID".
    fn client(&self) -> u8 {
        self.size_width.is_some().into()
    }

    /// Decodes the fields that open both kinds of header.
    fn decode_header(r: &mut Reader<'_>, signature: &[u8; 4]) -> Result<Self> {
        r.signature(signature)?;
        r.version(0..=0)?;
        let ([client, size], widths) = (r.array()?, r.widths());
        let size_width = match (client, usize::from(size).checked_sub(widths.address())) {
            (0, Some(0)) => None,
            (1, Some(rest @ 5..)) => Some(rest - 4),
            (0 | 1, _) => return Err(r.corrupt("its element size is invalid")),
            _ => return Err(r.unsupported(format!("client {client} is unknown"))),
        };
        Ok(Self { widths, size_width })
    }

    fn encode_header(&self, w: &mut Writer<'_>, signature: &[u8; 4]) {
        w.bytes(signature);
        w.bytes(&[0, self.client(), self.size() as u8]);
    }
}
