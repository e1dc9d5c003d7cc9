//! The messages that say where an object keeps its links and attributes.

use super::{MessageBody, MessageKind};
use crate::{Address, Reader, Result, Writer};

/// Whether the order in which links or attributes were created is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CreationOrder {
    /// It is not.
    #[default]
    Untracked = 0,
    /// Each entry records its place.
    Tracked = 1,
    /// Each entry records its place, and dense storage has an index by place.
    Indexed = 3,
}

impl CreationOrder {
    /// Whether entries record their place.
    pub fn is_tracked(self) -> bool {
        self != Self::Untracked
    }

    pub(crate) fn from_flags(flags: u8) -> Self {
        match flags & 3 {
            1 => Self::Tracked,
            3 => Self::Indexed,
            _ => Self::Untracked,
        }
    }
}

/// When links or attributes move between the object header and dense storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PhaseChange {
    /// The most entries kept in the header.
    pub max_compact: u16,
    /// The fewest entries kept in dense storage.
    pub min_dense: u16,
}

impl Default for PhaseChange {
    fn default() -> Self {
        Self { max_compact: 8, min_dense: 6 }
    }
}

impl PhaseChange {
    pub(crate) fn decode(r: &mut Reader<'_>) -> Result<Self> {
        Ok(Self { max_compact: r.u16()?, min_dense: r.u16()? })
    }

    pub(crate) fn encode(self, w: &mut Writer<'_>) {
        w.u16(self.max_compact);
        w.u16(self.min_dense);
    }
}

/// Links or attributes kept outside the object header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DenseStorage {
    /// The fractal heap that holds the messages.
    pub heap: Address,
    /// The version 2 B-tree that finds them by name.
    pub name_index: Address,
    /// The version 2 B-tree that finds them by creation order.
    pub order_index: Option<Address>,
}

/// What the link info and attribute info messages both hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StorageInfo {
    /// Whether creation order is kept.
    pub order: CreationOrder,
    /// The place that the next entry gets.
    pub next_order: u64,
    /// Where the entries are, unless they are in the header.
    pub dense: Option<DenseStorage>,
}

impl StorageInfo {
    fn decode(r: &mut Reader<'_>, order_width: usize) -> Result<Self> {
        r.version(0..=0)?;
        let flags = r.u8()?;
        r.require(flags <= 3, "its flags are invalid")?;
        let next_order = if flags & 1 != 0 { r.uint(order_width)? } else { 0 };
        let (heap, name_index) = (r.address()?, r.address()?);
        let order_index = if flags & 2 != 0 { r.address()? } else { None };
        let dense = match (heap, name_index) {
            (Some(heap), Some(name_index)) => Some(DenseStorage { heap, name_index, order_index }),
            (Some(_), None) => return Err(r.corrupt("it has a heap but no name index")),
            (None, _) => None,
        };
        Ok(Self { order: CreationOrder::from_flags(flags), next_order, dense })
    }

    fn encode(&self, w: &mut Writer<'_>, order_width: usize) {
        w.bytes(&[0, self.order as u8]);
        if self.order.is_tracked() {
            w.uint(self.next_order, order_width);
        }
        w.address(self.dense.map(|dense| dense.heap));
        w.address(self.dense.map(|dense| dense.name_index));
        if self.order == CreationOrder::Indexed {
            w.address(self.dense.and_then(|dense| dense.order_index));
        }
    }
}

/// The link info message, which marks a group of HDF5 1.8 or later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkInfo(pub StorageInfo);

impl MessageBody for LinkInfo {
    const KIND: MessageKind = MessageKind::LINK_INFO;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        StorageInfo::decode(r, 8).map(Self)
    }

    fn encode(&self, w: &mut Writer<'_>) {
        self.0.encode(w, 8);
    }
}

/// The attribute info message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AttributeInfo(pub StorageInfo);

impl MessageBody for AttributeInfo {
    const KIND: MessageKind = MessageKind::ATTRIBUTE_INFO;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        StorageInfo::decode(r, 2).map(Self)
    }

    fn encode(&self, w: &mut Writer<'_>) {
        self.0.encode(w, 2);
    }
}

/// The group info message. libhdf5 cannot change a group of HDF5 1.8 or later that lacks it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GroupInfo {
    /// When links move between the header and dense storage.
    pub phase_change: PhaseChange,
    /// The expected number of links and length of their names, if not the default.
    pub estimates: Option<(u16, u16)>,
}

impl MessageBody for GroupInfo {
    const KIND: MessageKind = MessageKind::GROUP_INFO;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        r.version(0..=0)?;
        let flags = r.u8()?;
        let phase_change = (flags & 1 != 0).then(|| PhaseChange::decode(r)).transpose()?;
        let estimates = if flags & 2 != 0 { Some((r.u16()?, r.u16()?)) } else { None };
        Ok(Self { phase_change: phase_change.unwrap_or_default(), estimates })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        let has_phase_change = self.phase_change != PhaseChange::default();
        w.bytes(&[0, u8::from(has_phase_change) | u8::from(self.estimates.is_some()) << 1]);
        if has_phase_change {
            self.phase_change.encode(w);
        }
        if let Some((links, name_length)) = self.estimates {
            w.u16(links);
            w.u16(name_length);
        }
    }
}

/// The symbol table message, which marks a group of the earliest format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SymbolTable {
    /// The version 1 B-tree that finds the links.
    pub btree: Address,
    /// The local heap that holds their names.
    pub heap: Address,
}

impl MessageBody for SymbolTable {
    const KIND: MessageKind = MessageKind::SYMBOL_TABLE;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        Ok(Self { btree: r.defined_address()?, heap: r.defined_address()? })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        w.address(self.btree);
        w.address(self.heap);
    }
}
