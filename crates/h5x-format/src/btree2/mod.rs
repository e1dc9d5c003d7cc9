//! Version 2 B-trees: the header, the nodes and the records of each kind of tree.

mod node;
mod records;

pub use node::{Level, Levels, Node, NodePointer};
pub use records::{ChunkEntry, DenseRecord, HugeObject};

use crate::{Reader, Result, Widths, Writer, checksum};

/// What a tree's records are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeKind {
    /// Huge objects of a fractal heap, by number.
    HugeByNumber = 1,
    /// Filtered huge objects of a fractal heap, by number.
    FilteredHugeByNumber = 2,
    /// Huge objects of a fractal heap, by address.
    HugeByAddress = 3,
    /// Filtered huge objects of a fractal heap, by address.
    FilteredHugeByAddress = 4,
    /// Links, by the hash of their names and then by name.
    LinkName = 5,
    /// Links, by creation order.
    LinkOrder = 6,
    /// Shared messages, by hash, size and content.
    SharedMessage = 7,
    /// Attributes, by the hash of their names and then by name.
    AttributeName = 8,
    /// Attributes, by creation order.
    AttributeOrder = 9,
    /// Chunks, by position.
    Chunk = 10,
    /// Filtered chunks, by position.
    FilteredChunk = 11,
}

/// The settings that a tree is created with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameters {
    /// What the records are.
    pub kind: TreeKind,
    /// The size of every node.
    pub node_size: u32,
    /// The size of a record.
    pub record_size: u16,
    /// How full a node may be.
    pub split_percent: u8,
    /// How full any node but the root must be.
    pub merge_percent: u8,
}

impl Parameters {
    /// What libhdf5 uses for every tree but a chunk index.
    pub fn standard(kind: TreeKind, record_size: usize) -> Self {
        let record_size = record_size as u16;
        Self { kind, node_size: 512, record_size, split_percent: 100, merge_percent: 40 }
    }
}

/// The header of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The tree's settings.
    pub parameters: Parameters,
    /// The level of the root; leaves are at level 0.
    pub depth: u16,
    /// The root, unless the tree is empty.
    pub root: Option<NodePointer>,
}

impl Header {
    /// The structure's name, for errors.
    pub const STRUCTURE: &str = "version 2 B-tree header";

    /// The encoded size.
    pub fn size(widths: Widths) -> usize {
        18 + widths.address() + widths.length() + checksum::SIZE
    }

    /// Decodes the header of a tree that must be of `kind`.
    pub fn decode(r: &mut Reader<'_>, kind: TreeKind) -> Result<Self> {
        r.signature(b"BTHD")?;
        r.version(0..=0)?;
        let stored_kind = r.u8()?;
        r.require(stored_kind == kind as u8, "it holds the wrong kind of record")?;
        let (node_size, record_size, depth) = (r.u32()?, r.u16()?, r.u16()?);
        let [split_percent, merge_percent] = r.array()?;
        let (address, count, total) = (r.address()?, r.u16()?.into(), r.length()?);
        r.checksum()?;
        Ok(Self {
            parameters: Parameters { kind, node_size, record_size, split_percent, merge_percent },
            depth,
            root: address.map(|address| NodePointer { address, count, total }),
        })
    }

    /// Encodes the header.
    pub fn encode(&self, w: &mut Writer<'_>) {
        let parameters = self.parameters;
        w.bytes(b"BTHD");
        w.bytes(&[0, parameters.kind as u8]);
        w.u32(parameters.node_size);
        w.u16(parameters.record_size);
        w.u16(self.depth);
        w.bytes(&[parameters.split_percent, parameters.merge_percent]);
        w.address(self.root.map(|root| root.address));
        w.u16(self.root.map_or(0, |root| root.count as u16));
        w.length(self.root.map_or(0, |root| root.total));
        w.checksum();
    }
}
