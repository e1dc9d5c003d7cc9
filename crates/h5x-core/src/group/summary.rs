//! How many links a group has, and how it keeps them.

use h5x_format::{CreationOrder, Link, MessageBody, StorageInfo};

use super::Group;
use super::storage::{self, Storage};
use crate::file::OpenFile;
use crate::object::State;
use crate::{Result, dense, symbol_table};

/// Where a group keeps its links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkStorage {
    /// In the B-tree and heap of the earliest format.
    SymbolTable,
    /// In its header.
    Compact,
    /// In a fractal heap, with an index by the hashes of their names.
    Dense,
}

/// Facts about a group's links, which count the changes that are not stored yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkSummary {
    /// Where they are.
    pub storage: LinkStorage,
    /// Whether they keep their creation order.
    pub order: CreationOrder,
    /// The place in that order which the next one gets.
    pub next_order: u64,
}

pub(super) fn count(file: &OpenFile, state: &State) -> Result<u64> {
    let stored = match storage::storage(file, state)? {
        Storage::Table(None) => 0,
        Storage::Table(Some(table)) => symbol_table::count(&file.store, table)?,
        Storage::Compact(_) => state.header.all(Link::KIND).count() as u64,
        Storage::Dense(_, dense) => dense::links::count(&file.store, dense)?,
    };
    Ok(stored.saturating_add_signed(state.members_gained))
}

fn summarize(file: &OpenFile, state: &State) -> Result<LinkSummary> {
    let limits = || storage::group_info(file, state).map(|info| info.phase_change);
    let dense_from = |fewest: u64| -> Result<_> {
        Ok(if count(file, state)? < fewest { LinkStorage::Compact } else { LinkStorage::Dense })
    };
    let outgrown = || dense_from(u64::from(limits()?.max_compact) + 1);
    let (storage, info) = match storage::storage(file, state)? {
        Storage::Table(_) if state.leaves_table => (outgrown()?, StorageInfo::default()),
        Storage::Table(_) => (LinkStorage::SymbolTable, StorageInfo::default()),
        Storage::Compact(info) if state.links.is_empty() => (LinkStorage::Compact, info),
        Storage::Compact(info) => (outgrown()?, info),
        Storage::Dense(info, _) if state.members_gained >= 0 => (LinkStorage::Dense, info),
        Storage::Dense(info, _) => (dense_from(limits()?.min_dense.max(1).into())?, info),
    };
    Ok(LinkSummary { storage, order: info.order, next_order: info.next_order })
}

impl Group {
    /// The number of links.
    pub fn link_total(&self) -> Result<u64> {
        self.located(|| count(&self.file().0, &self.node.state.read()))
    }

    /// How the links are kept.
    pub fn link_summary(&self) -> Result<LinkSummary> {
        self.located(|| summarize(&self.file().0, &self.node.state.read()))
    }
}
