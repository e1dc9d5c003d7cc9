use super::{MessageBody, MessageKind};
use crate::{Address, Dims, GlobalHeapId, MAX_RANK, Reader, Result, Writer, bytes_needed};

/// Where a dataset's elements are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layout {
    /// In this message.
    Compact(Vec<u8>),
    /// In one block, or in external files.
    Contiguous {
        /// The block, once it is allocated.
        address: Option<Address>,
        /// Its size, which versions 1 and 2 do not store.
        size: Option<u64>,
    },
    /// In equal chunks, found through an index.
    Chunked(ChunkedLayout),
    /// In other datasets, listed in a global heap object unless there are none.
    Virtual(Option<GlobalHeapId>),
}

/// The properties of a chunked layout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChunkedLayout {
    /// The dimensions of a chunk, none of them zero.
    pub shape: Dims,
    /// The size of an element.
    pub element_size: u32,
    /// Whether chunks that reach past the dataset's edge skip the filters.
    pub unfiltered_edges: bool,
    /// Whether the message has version 5, whose indexes store a filtered chunk's size as a length.
    pub wide_sizes: bool,
    /// The kind of index.
    pub index: ChunkIndexKind,
    /// The index, or for the single and implicit kinds the first chunk, once it exists.
    pub address: Option<Address>,
}

/// The structure that finds a dataset's chunks, with the parameters to create it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChunkIndexKind {
    /// A version 1 B-tree, the only kind before HDF5 1.10.
    BTree1,
    /// The dataset is one chunk.
    Single {
        /// Its stored size and filter mask, if the dataset has filters.
        filtered: Option<(u64, u32)>,
    },
    /// All chunks lie in order in one block.
    Implicit,
    /// A fixed array, for datasets without an unlimited dimension.
    FixedArray {
        /// The base 2 logarithm of the entries in a page.
        page_bits: u8,
    },
    /// An extensible array, for datasets with one unlimited dimension.
    ExtensibleArray {
        /// The base 2 logarithm of the most entries.
        max_bits: u8,
        /// The entries held in the index block.
        index_elements: u8,
        /// The fewest data block pointers in a super block.
        min_pointers: u8,
        /// The fewest entries in a data block.
        min_elements: u8,
        /// The base 2 logarithm of the entries in a page.
        page_bits: u8,
    },
    /// A version 2 B-tree, for datasets with several unlimited dimensions.
    BTree2 {
        /// The size of a node.
        node_size: u32,
        /// How full a node is when it splits.
        split_percent: u8,
        /// How empty a node is when it merges.
        merge_percent: u8,
    },
}

const UNFILTERED_EDGES: u8 = 1;
const FILTERED_SINGLE: u8 = 2;

impl MessageBody for Layout {
    const KIND: MessageKind = MessageKind::LAYOUT;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let version = r.version(1..=5)?;
        if version < 3 {
            return Self::decode_obsolete(r);
        }
        Ok(match r.u8()? {
            0 => {
                let size = r.u16()?;
                Self::Compact(r.bytes(size.into())?.to_vec())
            }
            1 => Self::Contiguous { address: r.address()?, size: Some(r.length()?) },
            2 if version == 3 => {
                let (count, address) = (r.u8()?, r.address()?);
                Self::Chunked(ChunkedLayout {
                    address,
                    ..ChunkedLayout::decode_shape(r, count, 4)?
                })
            }
            2 => Self::Chunked(ChunkedLayout::decode_indexed(r, version)?),
            3 if version > 3 => Self::Virtual(GlobalHeapId::decode(r)?),
            class => return Err(r.unsupported(format!("class {class} is unknown"))),
        })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        match self {
            Self::Compact(data) => {
                w.bytes(&[3, 0]);
                w.u16(data.len() as u16);
                w.bytes(data);
            }
            Self::Contiguous { address, size } => {
                w.bytes(&[3, 1]);
                w.address(*address);
                w.length(size.unwrap_or(0));
            }
            Self::Chunked(chunked) => chunked.encode(w),
            Self::Virtual(mappings) => {
                w.bytes(&[4, 3]);
                w.address(mappings.map(|id| id.collection));
                w.u32(mappings.map_or(0, |id| id.index));
            }
        }
    }
}

impl Layout {
    fn decode_obsolete(r: &mut Reader<'_>) -> Result<Self> {
        let [count, class] = r.array()?;
        r.skip(5)?;
        let address = if class == 0 { None } else { r.address()? };
        if class == 2 {
            let layout = ChunkedLayout::decode_shape(r, count, 4)?;
            return Ok(Self::Chunked(ChunkedLayout { address, ..layout }));
        }
        // These dimensions were cut to 32 bits, so only the dataspace gives the size.
        r.skip(4 * usize::from(count))?;
        match class {
            0 => {
                let size = r.u32()?;
                Ok(Self::Compact(r.bytes(size as usize)?.to_vec()))
            }
            1 => Ok(Self::Contiguous { address, size: None }),
            _ => Err(r.unsupported(format!("class {class} is unknown"))),
        }
    }
}

impl ChunkedLayout {
    /// The bytes in an unfiltered chunk, or `None` if that overflows.
    pub fn chunk_size(&self) -> Option<u64> {
        crate::checked_product(&self.shape)?.checked_mul(self.element_size.into())
    }

    /// Decodes `count` dimensions, the last of which is the element size.
    fn decode_shape(r: &mut Reader<'_>, count: u8, width: usize) -> Result<Self> {
        r.require((2..=MAX_RANK + 1).contains(&count.into()), "the chunk rank is invalid")?;
        let shape = (1..count).map(|_| r.uint(width)).collect::<Result<Dims>>()?;
        let element_size = r.uint(width)?.try_into().unwrap_or(0);
        let layout = Self {
            shape,
            element_size,
            unfiltered_edges: false,
            wide_sizes: false,
            index: ChunkIndexKind::BTree1,
            address: None,
        };
        r.require(layout.chunk_size().is_some_and(|size| size > 0), "the chunk shape is invalid")?;
        Ok(layout)
    }

    fn decode_indexed(r: &mut Reader<'_>, version: u8) -> Result<Self> {
        let [flags, count, width] = r.array()?;
        r.require(flags <= UNFILTERED_EDGES | FILTERED_SINGLE, "its flags are invalid")?;
        r.require((1..=8).contains(&width), "the width of its dimensions is invalid")?;
        let layout = Self::decode_shape(r, count, width.into())?;
        let index = match r.u8()? {
            1 if flags & FILTERED_SINGLE == 0 => ChunkIndexKind::Single { filtered: None },
            1 => ChunkIndexKind::Single { filtered: Some((r.length()?, r.u32()?)) },
            2 => ChunkIndexKind::Implicit,
            3 => ChunkIndexKind::FixedArray { page_bits: r.u8()? },
            4 => ChunkIndexKind::ExtensibleArray {
                max_bits: r.u8()?,
                index_elements: r.u8()?,
                min_pointers: r.u8()?,
                min_elements: r.u8()?,
                page_bits: r.u8()?,
            },
            5 => ChunkIndexKind::BTree2 {
                node_size: r.u32()?,
                split_percent: r.u8()?,
                merge_percent: r.u8()?,
            },
            kind => return Err(r.unsupported(format!("chunk index type {kind} is unknown"))),
        };
        Ok(Self {
            unfiltered_edges: flags & UNFILTERED_EDGES != 0,
            wide_sizes: version == 5,
            index,
            address: r.address()?,
            ..layout
        })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        let dims = || self.shape.iter().copied().chain([self.element_size.into()]);
        let count = self.shape.len() as u8 + 1;
        if self.index == ChunkIndexKind::BTree1 {
            w.bytes(&[3, 2, count]);
            w.address(self.address);
            dims().for_each(|dim| w.u32(dim as u32));
            return;
        }
        // libhdf5 2.0 and 2.1 refuse any width but the smallest.
        let width = bytes_needed(dims().max().unwrap_or(0));
        let filtered_single = matches!(self.index, ChunkIndexKind::Single { filtered: Some(_) });
        let flags = u8::from(self.unfiltered_edges) * UNFILTERED_EDGES
            + u8::from(filtered_single) * FILTERED_SINGLE;
        w.bytes(&[4 + u8::from(self.wide_sizes), 2, flags, count, width as u8]);
        dims().for_each(|dim| w.uint(dim, width));
        self.index.encode(w);
        w.address(self.address);
    }
}

impl ChunkIndexKind {
    fn encode(self, w: &mut Writer<'_>) {
        match self {
            Self::BTree1 => w.u8(0),
            Self::Single { filtered } => {
                w.u8(1);
                if let Some((size, filter_mask)) = filtered {
                    w.length(size);
                    w.u32(filter_mask);
                }
            }
            Self::Implicit => w.u8(2),
            Self::FixedArray { page_bits } => w.bytes(&[3, page_bits]),
            Self::ExtensibleArray {
                max_bits,
                index_elements,
                min_pointers,
                min_elements,
                page_bits,
            } => {
                w.bytes(&[4, max_bits, index_elements, min_pointers, min_elements, page_bits]);
            }
            Self::BTree2 { node_size, split_percent, merge_percent } => {
                w.u8(5);
                w.u32(node_size);
                w.bytes(&[split_percent, merge_percent]);
            }
        }
    }
}
