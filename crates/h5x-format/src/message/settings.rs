//! The messages of the superblock extension, which hold settings of the whole file.

use super::{MessageBody, MessageKind};
use crate::{Address, Reader, Result, Writer};

/// The "K" values: a node of a version 1 B-tree or symbol table holds up to twice as many entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BTreeRanks {
    /// For the nodes of a chunk index.
    pub chunk: u16,
    /// For the B-tree nodes of a group.
    pub group: u16,
    /// For the symbol table nodes of a group.
    pub symbol_node: u16,
}

impl Default for BTreeRanks {
    fn default() -> Self {
        Self { chunk: 32, group: 16, symbol_node: 4 }
    }
}

impl BTreeRanks {
    /// Whether every node can hold entries, and count them in 16 bits.
    pub fn is_valid(self) -> bool {
        [self.chunk, self.group, self.symbol_node].iter().all(|rank| (1..0x8000).contains(rank))
    }
}

impl MessageBody for BTreeRanks {
    const KIND: MessageKind = MessageKind::BTREE_RANKS;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        r.version(0..=0)?;
        let ranks = Self { chunk: r.u16()?, group: r.u16()?, symbol_node: r.u16()? };
        r.require(ranks.is_valid(), "a K value is out of range")?;
        Ok(ranks)
    }

    fn encode(&self, w: &mut Writer<'_>) {
        w.u8(0);
        [self.chunk, self.group, self.symbol_node].into_iter().for_each(|rank| w.u16(rank));
    }
}

/// What a driver that spreads a file over several needs to find them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DriverInfo {
    /// The driver's name, such as `NCSAfami`.
    pub name: [u8; 8],
    /// The driver's settings.
    pub data: Vec<u8>,
}

impl DriverInfo {
    /// The size of the driver information block before its data.
    pub const BLOCK_PREFIX: usize = 16;

    /// Decodes the driver information block, which superblocks 0 and 1 use instead of a message.
    pub fn decode_block(r: &mut Reader<'_>) -> Result<Self> {
        r.version(0..=0)?;
        r.skip(3)?;
        let size = r.u32()?;
        Ok(Self { name: r.array()?, data: r.bytes(size as usize)?.to_vec() })
    }

    /// Encodes the driver information block.
    pub fn encode_block(&self, w: &mut Writer<'_>) {
        w.u32(0);
        w.u32(self.data.len() as u32);
        w.bytes(&self.name);
        w.bytes(&self.data);
    }
}

impl MessageBody for DriverInfo {
    const KIND: MessageKind = MessageKind::DRIVER_INFO;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        r.version(0..=0)?;
        let (name, size) = (r.array()?, r.u16()?);
        Ok(Self { name, data: r.bytes(size.into())?.to_vec() })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        w.u8(0);
        w.bytes(&self.name);
        w.u16(self.data.len() as u16);
        w.bytes(&self.data);
    }
}

/// Where the table of shared-message indexes is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SharedTableInfo {
    /// The table.
    pub address: Address,
    /// The number of indexes in it.
    pub index_count: u8,
}

impl MessageBody for SharedTableInfo {
    const KIND: MessageKind = MessageKind::SHARED_TABLE;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        r.version(0..=0)?;
        Ok(Self { address: r.defined_address()?, index_count: r.u8()? })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        w.u8(0);
        w.address(self.address);
        w.u8(self.index_count);
    }
}

/// Where the image of libhdf5's metadata cache is. It supersedes the blocks that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CacheImageInfo {
    /// The image, if one was written.
    pub address: Option<Address>,
    /// Its size.
    pub size: u64,
}

impl MessageBody for CacheImageInfo {
    const KIND: MessageKind = MessageKind::CACHE_IMAGE;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        r.version(0..=0)?;
        Ok(Self { address: r.address()?, size: r.length()? })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        w.u8(0);
        w.address(self.address);
        w.length(self.size);
    }
}

/// How libhdf5 finds room in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SpaceStrategy {
    /// Free-space managers, then aggregators, then the end of the file.
    #[default]
    ManagersAndAggregators = 0,
    /// Free-space managers over pages, then the end of the file.
    Paged = 1,
    /// Aggregators, then the end of the file.
    Aggregators = 2,
    /// Only the end of the file.
    None = 3,
}

/// The file space info message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileSpaceInfo {
    /// How room is found.
    pub strategy: SpaceStrategy,
    /// Whether free space is remembered after the file is closed.
    pub persist: bool,
    /// The smallest free block that is tracked.
    pub threshold: u64,
    /// The size of a page.
    pub page_size: u64,
    /// The most bytes at the end of a metadata page that are not worth tracking.
    pub page_end_threshold: u16,
    /// The end of the file before the managers' own blocks were allocated.
    pub end_before_managers: Option<Address>,
    /// The stored free-space managers, one slot per kind of block.
    pub managers: [Option<Address>; 12],
}

impl Default for FileSpaceInfo {
    fn default() -> Self {
        Self {
            strategy: SpaceStrategy::default(),
            persist: false,
            threshold: 1,
            page_size: 4096,
            page_end_threshold: 0,
            end_before_managers: None,
            managers: [None; 12],
        }
    }
}

impl MessageBody for FileSpaceInfo {
    const KIND: MessageKind = MessageKind::FILE_SPACE_INFO;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        use SpaceStrategy::{Aggregators, ManagersAndAggregators, Paged};
        let mut info = Self::default();
        let (version, strategy) = (r.version(0..=1)?, r.u8()?);
        info.strategy = match (version, strategy) {
            (0, 1 | 2) | (1, 0) => ManagersAndAggregators,
            (1, 1) => Paged,
            (0, 3) | (1, 2) => Aggregators,
            (0, 4) | (1, 3) => SpaceStrategy::None,
            _ => return Err(r.unsupported(format!("strategy {strategy} is unknown"))),
        };
        info.persist = if version == 0 { strategy == 1 } else { r.u8()? != 0 };
        info.threshold = r.length()?;
        if version == 1 {
            info.page_size = r.length()?;
            info.page_end_threshold = r.u16()?;
            info.end_before_managers = r.address()?;
        }
        if info.persist {
            for manager in &mut info.managers[..if version == 0 { 6 } else { 12 }] {
                *manager = r.address()?;
            }
        }
        Ok(info)
    }

    fn encode(&self, w: &mut Writer<'_>) {
        w.bytes(&[1, self.strategy as u8, self.persist.into()]);
        w.length(self.threshold);
        w.length(self.page_size);
        w.u16(self.page_end_threshold);
        w.address(self.end_before_managers);
        if self.persist {
            self.managers.iter().for_each(|&manager| w.address(manager));
        }
    }
}
