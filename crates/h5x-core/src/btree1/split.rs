//! Places the items of a changed node, be it one of a tree or of a symbol table.

use h5x_format::{Address, Writer};

use crate::Result;
use crate::store::{BlockKind, Store};

/// The sizes of one kind of node.
#[derive(Clone, Copy)]
pub(crate) struct NodeSize {
    /// The most items.
    pub capacity: usize,
    pub item: usize,
    /// The bytes that libhdf5 reads and writes, however many items there are.
    pub full: usize,
}

impl NodeSize {
    fn used(&self, count: usize) -> usize {
        self.full - self.capacity.saturating_sub(count) * self.item
    }

    /// The bytes that surely belong to the node of `count` items at `address`.
    ///
    /// Some writers leave out the unused part, and put other things there. Zeros tell that it exists.
    pub(crate) fn owned(&self, store: &Store, address: Address, count: usize) -> Result<u64> {
        let (used, full) = (self.used(count) as u64, self.full as u64);
        if used == full || !store.is_committed(address) {
            return Ok(full);
        }
        let rest = store.available(address).min(full).saturating_sub(used);
        let rest = store.read(address.plus(used), rest, "B-tree node")?;
        let is_whole =
            used + rest.len() as u64 == full && rest.iter().fold(0, |all, byte| all | byte) == 0;
        Ok(if is_whole { full } else { used })
    }
}

/// How the items of a node, which may have become too many or none, go into nodes.
pub(crate) struct Split {
    /// The node that they were in, and how many it had.
    pub old: Option<(Address, usize)>,
    pub size: NodeSize,
    /// Whether nothing follows the node. Full nodes then suit appending; elsewhere all get room.
    pub is_last: bool,
    /// Whether a committed node always moves, so that the tree changes with one patch of its root.
    pub moves: bool,
}

impl Split {
    /// The nodes for `items`, each with its part. The old node, which held `before`, stays unless
    /// the last commit would then miss some of those, or it has no room.
    pub(crate) fn place<'t, T: PartialEq>(
        &self,
        store: &Store,
        before: &[T],
        items: &'t [T],
    ) -> Result<Vec<(Address, &'t [T])>> {
        let NodeSize { capacity, full, .. } = self.size;
        let count = items.len().div_ceil(capacity);
        let owned = |(old, count)| self.size.owned(store, old, count).map(|owned| (old, owned));
        let mut old = self.old.map(owned).transpose()?;
        let (mut parts, mut rest) = (Vec::with_capacity(count), items);
        for remaining in (1..=count).rev() {
            let size = if self.is_last { capacity } else { rest.len() / remaining };
            let (part, after) = rest.split_at(size.min(rest.len()));
            let is_patchable = !self.moves && (count == 1 || part.starts_with(before));
            let stays = |&mut (old, owned): &mut (Address, u64)| {
                parts.is_empty()
                    && owned == full as u64
                    && (is_patchable || !store.is_committed(old))
            };
            let address = match old.take_if(stays) {
                Some((old, _)) => old,
                None => store.allocate(BlockKind::BTree, full as u64)?,
            };
            parts.push((address, part));
            rest = after;
        }
        old.map_or(Ok(()), |(old, owned)| store.free(old, owned)).map(|()| parts)
    }

    /// Writes one of the nodes: all of a new one, and of the old one what is or was in use.
    pub(crate) fn write(
        &self,
        store: &Store,
        address: Address,
        encode: impl FnOnce(&mut Writer<'_>),
    ) -> Result<()> {
        let mut bytes = Vec::with_capacity(self.size.full);
        encode(&mut store.writer(&mut bytes));
        let old = self.old.filter(|&(old, _)| old == address);
        let size = old.map_or(self.size.full, |(_, count)| self.size.used(count));
        bytes.resize(size.max(bytes.len()), 0);
        store.write(address, &bytes)
    }
}
