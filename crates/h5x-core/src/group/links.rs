//! A group's links, held in little memory while a walk is below them.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use h5x_format::checksum::lookup3;
use h5x_format::{Address, Charset, Link, LinkTarget};

use super::{Group, storage};
use crate::object::tables::{Table, quick_position};
use crate::{LinkStorage, Order, Result};

/// The links that a group had when [`Group::iter_links`] was called.
#[derive(Debug, Default)]
pub struct Links {
    names: Vec<u8>,
    entries: VecDeque<Entry>,
    /// The targets that are not addresses.
    targets: Vec<LinkTarget>,
}

#[derive(Debug)]
struct Entry {
    name_start: usize,
    name_size: u32,
    charset: Charset,
    has_order: bool,
    is_hard: bool,
    creation_order: u64,
    /// An address, or a position among the other targets.
    target: u64,
}

impl Entry {
    fn name(&self) -> Range<usize> {
        self.name_start..self.name_start + self.name_size as usize
    }
}

impl Group {
    /// Every link, like [`Group::links`] but in a third of the memory.
    pub fn iter_links(&self, order: Order) -> Result<Links> {
        let (mut names, mut entries, mut targets) = (Vec::new(), Vec::new(), Vec::new());
        let keep = |link: Link| {
            let (is_hard, target) = match link.target {
                LinkTarget::Hard(address) => (true, address.0),
                other => {
                    targets.push(other);
                    (false, targets.len() as u64 - 1)
                }
            };
            entries.push(Entry {
                name_start: names.len(),
                name_size: link.name.len().try_into().unwrap_or(u32::MAX),
                charset: link.charset,
                has_order: link.creation_order.is_some(),
                is_hard,
                creation_order: link.creation_order.unwrap_or(0),
                target,
            });
            names.extend_from_slice(&link.name);
        };
        self.located(|| storage::visit(&self.file().0, &self.node, keep))?;
        match order {
            Order::Stored => {}
            Order::Name => entries.sort_unstable_by_key(|entry| &names[entry.name()]),
            Order::Creation => {
                entries.sort_unstable_by_key(|entry| (entry.creation_order, &names[entry.name()]));
            }
        }
        Ok(Links { names, entries: entries.into(), targets })
    }

    /// Every link in libhdf5's native order: as stored, but by the hash of its name if dense.
    pub fn iter_links_natively(&self) -> Result<Links> {
        let storage = self.link_summary()?.storage;
        let order = if storage == LinkStorage::Compact { Order::Stored } else { Order::Name };
        let mut links = self.iter_links(order)?;
        if storage == LinkStorage::Dense {
            let Links { names, entries, .. } = &mut links;
            entries.make_contiguous().sort_by_cached_key(|entry| lookup3(&names[entry.name()], 0));
        }
        Ok(links)
    }

    /// Every link, to be taken by position. Asking again is cheap while none is added.
    /// [`Order::Stored`] is the order of [`Group::iter_links_natively`].
    pub fn link_table(&self, order: Order) -> Result<Arc<Links>> {
        self.file().0.link_tables.get(Some(self.address()?), order, || match order {
            Order::Stored => self.iter_links_natively(),
            _ => self.iter_links(order),
        })
    }
}

impl Table for Links {
    fn len(&self) -> usize {
        self.entries.len()
    }

    fn try_remove(&mut self, name: &[u8], order: Order) -> bool {
        let name_at = |at: usize| &self.names[self.entries[at].name()];
        let position = quick_position(self.entries.len(), name_at, name, order);
        position.and_then(|position| self.entries.remove(position)).is_some()
    }
}

impl Links {
    /// Makes the last link come first.
    pub fn reverse(&mut self) {
        self.entries.make_contiguous().reverse();
    }

    /// The link at `position` among those that are left.
    pub fn get(&self, position: usize) -> Option<Link> {
        self.entries.get(position).map(|entry| self.unpack(entry))
    }

    fn unpack(&self, entry: &Entry) -> Link {
        Link {
            name: self.names[entry.name()].to_vec(),
            charset: entry.charset,
            creation_order: entry.has_order.then_some(entry.creation_order),
            target: if entry.is_hard {
                LinkTarget::Hard(Address(entry.target))
            } else {
                self.targets[entry.target as usize].clone()
            },
        }
    }
}

impl Iterator for Links {
    type Item = Link;

    fn next(&mut self) -> Option<Link> {
        self.entries.pop_front().map(|entry| self.unpack(&entry))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.entries.iter().size_hint()
    }
}

impl ExactSizeIterator for Links {}
