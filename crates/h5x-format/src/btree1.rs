//! Version 1 B-trees, which index the chunks of a dataset or the symbol table nodes of a group.

use crate::{Address, BTreeRanks, Error, Reader, Result, Widths, Writer};

/// What all nodes of one version 1 B-tree share.
#[derive(Clone, Copy, Debug)]
pub struct BTree1Shape {
    node_type: u8,
    widths: Widths,
    /// The size of a key.
    pub key_size: usize,
    /// The most children of a node.
    pub capacity: usize,
}

impl BTree1Shape {
    /// A group's tree, whose keys are the offsets of names in its local heap.
    pub fn group(widths: Widths, ranks: BTreeRanks) -> Self {
        let capacity = 2 * usize::from(ranks.group);
        Self { node_type: 0, widths, key_size: widths.length(), capacity }
    }

    /// The tree of a dataset with `rank` dimensions, whose keys are [`ChunkKey`]s.
    pub fn chunks(widths: Widths, ranks: BTreeRanks, rank: usize) -> Self {
        let capacity = 2 * usize::from(ranks.chunk);
        Self { node_type: 1, widths, key_size: ChunkKey::size(rank), capacity }
    }

    /// Whether a child's own key, its least, is the one before it, as with chunks. In a group it
    /// is its greatest, and comes after it.
    #[inline]
    pub fn keys_lead(&self) -> bool {
        self.node_type == 1
    }

    /// The size of a node, however full it is.
    #[inline]
    pub fn node_size(&self) -> usize {
        8 + 2 * self.widths.address() + self.capacity * self.stride() + self.key_size
    }

    /// The size of a key and a child.
    #[inline]
    pub fn stride(&self) -> usize {
        self.key_size + self.widths.address()
    }
}

/// Where a node is in its tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BTree1Position {
    /// The height above the leaves.
    pub level: u8,
    /// The previous node of this level.
    pub left: Option<Address>,
    /// The next node of this level.
    pub right: Option<Address>,
}

/// A view of a node, in which each child lies between two keys.
#[derive(Clone, Copy, Debug)]
pub struct BTree1Node<'a> {
    /// Where it is in its tree.
    pub position: BTree1Position,
    /// The number of children.
    pub count: usize,
    shape: BTree1Shape,
    body: &'a [u8],
}

impl<'a> BTree1Node<'a> {
    /// The structure's name in errors.
    pub const NAME: &'static str = "version 1 B-tree node";

    /// Decodes a node.
    #[inline]
    pub fn decode(r: &mut Reader<'a>, shape: BTree1Shape) -> Result<Self> {
        r.signature(b"TREE")?;
        let [node_type, level] = r.array()?;
        let count = r.u16()?.into();
        r.require(node_type == shape.node_type, "it belongs to another kind of tree")?;
        r.require(count <= shape.capacity, "it has more children than fit")?;
        let position = BTree1Position { level, left: r.address()?, right: r.address()? };
        let body = r.bytes(count * shape.stride() + shape.key_size)?;
        Ok(Self { position, count, shape, body })
    }

    /// The key before child `index`, which is at most `count`.
    #[inline]
    pub fn key(&self, index: usize) -> &'a [u8] {
        &self.body[index * self.shape.stride()..][..self.shape.key_size]
    }

    /// The address of child `index`, which is less than `count`.
    #[inline]
    pub fn child(&self, index: usize) -> Result<Address> {
        let field = &self.body[index * self.shape.stride() + self.shape.key_size..];
        Reader::new(field, self.shape.widths, Self::NAME).defined_address()
    }

    /// Encodes the used part of a node, which has one key more than it has children.
    pub fn encode<'k>(
        w: &mut Writer<'_>,
        shape: BTree1Shape,
        position: BTree1Position,
        keys: impl Iterator<Item = &'k [u8]>,
        mut children: impl ExactSizeIterator<Item = Address>,
    ) {
        w.bytes(b"TREE");
        w.bytes(&[shape.node_type, position.level]);
        w.u16(children.len() as u16);
        w.address(position.left);
        w.address(position.right);
        for key in keys {
            w.bytes(key);
            if let Some(child) = children.next() {
                w.address(child);
            }
        }
    }
}

/// A view of a key in a chunk index.
#[derive(Clone, Copy, Debug)]
pub struct ChunkKey<'a> {
    /// The chunk's stored size.
    pub size: u32,
    /// The filters that the chunk skipped.
    pub filter_mask: u32,
    offsets: &'a [[u8; 8]],
    within_element: u64,
}

impl<'a> ChunkKey<'a> {
    /// Decodes a key that fills `bytes`.
    #[inline]
    pub fn decode(bytes: &'a [u8]) -> Result<Self> {
        let [head, offsets @ .., within_element] = bytes.as_chunks::<8>().0 else {
            return Err(Error::corrupt(BTree1Node::NAME, "a key is too short"));
        };
        let head = u64::from_le_bytes(*head);
        Ok(Self {
            size: head as u32,
            filter_mask: (head >> 32) as u32,
            offsets,
            within_element: u64::from_le_bytes(*within_element),
        })
    }

    /// The order of two keys in their tree.
    pub fn compare(&self, other: &Self) -> std::cmp::Ordering {
        self.offsets().cmp(other.offsets()).then(self.within_element.cmp(&other.within_element))
    }

    /// The coordinates of the chunk's first element.
    #[inline]
    pub fn offsets(&self) -> impl Iterator<Item = u64> + use<'a> {
        self.offsets.iter().copied().map(u64::from_le_bytes)
    }

    /// Encodes a key. `within_element` is zero for a chunk; the element size there makes a key
    /// that sorts right after that chunk's.
    #[inline]
    pub fn encode(
        w: &mut Writer<'_>,
        size: u32,
        filter_mask: u32,
        offsets: impl Iterator<Item = u64>,
        within_element: u32,
    ) {
        w.u32(size);
        w.u32(filter_mask);
        offsets.for_each(|offset| w.u64(offset));
        w.u64(within_element.into());
    }

    /// The encoded size for a dataset with `rank` dimensions.
    pub fn size(rank: usize) -> usize {
        8 * (rank + 2)
    }
}
