//! The table of shared-message indexes, and the records of an index.

use crate::{Address, MessageKind, Reader, Result, Widths, Writer, checksum};

/// Which messages an index shares, and when it changes form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SharedIndexOptions {
    /// The kinds of message, each as its [`SharedIndexOptions::bit`].
    pub kinds: u16,
    /// The size of the smallest message that is shared.
    pub min_size: u32,
    /// The most messages while the index is a list.
    pub list_max: u16,
    /// The fewest messages while the index is a B-tree.
    pub btree_min: u16,
}

impl SharedIndexOptions {
    /// The bits of all kinds that can be shared.
    pub const ALL_KINDS: u16 = 0x182a;

    /// The bit for `kind`, or zero if it cannot be shared. Both fill value messages have one bit.
    pub fn bit(kind: MessageKind) -> u16 {
        let kind = if kind == MessageKind::OLD_FILL_VALUE { MessageKind::FILL_VALUE } else { kind };
        1u16.checked_shl(kind.0.into()).unwrap_or(0) & Self::ALL_KINDS
    }
}

/// One index of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IndexHeader {
    /// Its settings.
    pub options: SharedIndexOptions,
    /// Whether it is a version 2 B-tree, not a list.
    pub is_btree: bool,
    /// Its messages. libhdf5 lets this wrap around in a B-tree.
    pub count: u16,
    /// The list or B-tree, once there is a message.
    pub index: Option<Address>,
    /// The fractal heap that holds the messages.
    pub heap: Option<Address>,
}

impl IndexHeader {
    /// The name of the table, for errors.
    pub const TABLE: &str = "shared message table";

    /// An index without messages.
    pub fn empty(options: SharedIndexOptions) -> Self {
        Self { options, is_btree: options.list_max == 0, count: 0, index: None, heap: None }
    }

    /// The encoded size of a table of `count` indexes.
    pub fn table_size(count: usize, widths: Widths) -> u64 {
        (4 + count * (14 + 2 * widths.address()) + checksum::SIZE) as u64
    }

    /// Decodes a table of `count` indexes.
    pub fn decode_table(r: &mut Reader<'_>, count: usize) -> Result<Vec<Self>> {
        r.signature(b"SMTB")?;
        let indexes = (0..count).map(|_| Self::decode(r)).collect::<Result<_>>()?;
        r.checksum()?;
        Ok(indexes)
    }

    /// Encodes a table.
    pub fn encode_table(w: &mut Writer<'_>, indexes: impl IntoIterator<Item = Self>) {
        w.bytes(b"SMTB");
        indexes.into_iter().for_each(|index| index.encode(w));
        w.checksum();
    }

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        r.version(0..=0)?;
        let form = r.u8()?;
        r.require(form <= 1, "an index is neither a list nor a B-tree")?;
        let (kinds, min_size, list_max, btree_min) = (r.u16()?, r.u32()?, r.u16()?, r.u16()?);
        let options = SharedIndexOptions { kinds, min_size, list_max, btree_min };
        let (count, index, heap) = (r.u16()?, r.address()?, r.address()?);
        Ok(Self { options, is_btree: form == 1, count, index, heap })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        let SharedIndexOptions { kinds, min_size, list_max, btree_min } = self.options;
        w.bytes(&[0, self.is_btree.into()]);
        w.u16(kinds);
        w.u32(min_size);
        [list_max, btree_min, self.count].into_iter().for_each(|count| w.u16(count));
        w.address(self.index);
        w.address(self.heap);
    }
}

/// Where the indexed copy of a message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// In the index's heap.
    Heap {
        /// The messages that point to it, or that are marked as shareable copies of it.
        users: u32,
        /// Its ID.
        id: [u8; 8],
    },
    /// In the header of its only user.
    Header {
        /// The message's kind.
        kind: MessageKind,
        /// Its position among the header's messages of that kind.
        position: u16,
        /// The object header.
        address: Address,
    },
}

/// A record of a list or B-tree of shared messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// The message's [`Record::hash_of`].
    pub hash: u32,
    /// Where the message is.
    pub location: Location,
}

impl Record {
    /// The name of a list of records, for errors.
    pub const LIST: &str = "shared message list";

    /// The hash of a message.
    pub fn hash_of(kind: MessageKind, body: &[u8]) -> u32 {
        checksum::lookup3(body, kind.0.into())
    }

    /// The encoded size.
    pub fn size(widths: Widths) -> usize {
        9 + widths.address().max(8)
    }

    /// Decodes the record.
    pub fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let r = &mut r.nested(Self::size(r.widths()), "shared message record")?;
        let (place, hash) = (r.u8()?, r.u32()?);
        let location = match place {
            0 => Location::Heap { users: r.u32()?, id: r.array()? },
            1 => {
                let [_, kind] = r.array()?;
                let kind = MessageKind(kind.into());
                Location::Header { kind, position: r.u16()?, address: r.defined_address()? }
            }
            _ => return Err(r.corrupt("its location is invalid")),
        };
        Ok(Self { hash, location })
    }

    /// Encodes the record.
    pub fn encode(&self, w: &mut Writer<'_>) {
        let mut w = w.nested();
        w.u8(matches!(self.location, Location::Header { .. }).into());
        w.u32(self.hash);
        match self.location {
            Location::Heap { users, id } => {
                w.u32(users);
                w.bytes(&id);
            }
            Location::Header { kind, position, address } => {
                w.bytes(&[0, kind.0 as u8]);
                w.u16(position);
                w.address(address);
            }
        }
        w.pad_to(Self::size(w.widths()));
    }

    /// The encoded size of a list of `count` records. A list's block has room for the most.
    pub fn list_size(count: u16, widths: Widths) -> u64 {
        (4 + usize::from(count) * Self::size(widths) + checksum::SIZE) as u64
    }

    /// Decodes a list of `count` records.
    pub fn decode_list(r: &mut Reader<'_>, count: u16) -> Result<Vec<Self>> {
        r.signature(b"SMLI")?;
        let records = (0..count).map(|_| Self::decode(r)).collect::<Result<_>>()?;
        r.checksum()?;
        Ok(records)
    }

    /// Encodes a list with room for `capacity` records.
    pub fn encode_list(w: &mut Writer<'_>, records: &[Self], capacity: u16) {
        w.bytes(b"SMLI");
        records.iter().for_each(|record| record.encode(w));
        w.checksum();
        w.pad_to(Self::list_size(capacity, w.widths()) as usize);
    }
}
