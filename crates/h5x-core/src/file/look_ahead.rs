//! Fetches the members of a remote file's listed groups together, once one of them is opened.

use std::collections::BTreeSet;

use h5x_format::{Address, Link, LinkTarget};

use super::{File, OpenFile};
use crate::store::Store;
use crate::{Arena, Attribute, Conversion, ObjectKind, Order, Policy, Result, Target};

/// The most objects that are fetched because one is opened.
const BATCH: usize = 1024;
/// The heap blocks of a larger attribute are left until it is read.
const SMALL_ATTRIBUTE: usize = 1024;

/// Gathers the members of one group while it is listed, if its file is remote.
pub(crate) struct Sighting<'a> {
    store: &'a Store,
    members: Vec<Address>,
}

impl OpenFile {
    #[inline]
    pub(crate) fn sighting(&self) -> Sighting<'_> {
        Sighting { store: &self.store, members: Vec::new() }
    }
}

impl Sighting<'_> {
    #[inline]
    pub(crate) fn note(&mut self, link: &Link) {
        if self.store.is_remote()
            && let LinkTarget::Hard(address) = link.target
        {
            self.members.push(address);
        }
    }

    /// Only the first listing of `group` counts.
    #[inline]
    pub(crate) fn finish(self, group: Option<Address>) {
        if let Some((sighted, group)) = self.store.sighted().zip(group) {
            let mut sighted = sighted.lock();
            if sighted.groups.insert(group) {
                sighted.members.extend(self.members);
            }
        }
    }
}

impl File {
    /// Call this before opening the object at `address`.
    #[inline]
    pub(crate) fn look_ahead(&self, address: Address) {
        if self.store().is_remote() {
            self.fetch_with_others(address);
        }
    }

    fn fetch_with_others(&self, address: Address) {
        let store = self.store();
        let Some(sighted) = store.sighted().filter(|_| !store.is_rehearsing()) else { return };
        let batch = take_batch(&mut sighted.lock().members, address);
        if !batch.is_empty() {
            // Damage is for the read that really needs the object to report.
            store.rehearse(batch, |&address| drop(self.read_outline(address)));
        }
    }

    /// Reads what a listing shows of an object: its header, attributes and links.
    fn read_outline(&self, address: Address) -> Result<()> {
        let object = self.object_at(address)?;
        for attribute in object.attributes(Order::Stored).unwrap_or_default() {
            drop(read_heap_blocks(&attribute));
        }
        match object.kind() {
            ObjectKind::Group => object.into_group()?.iter_links(Order::Stored).map(drop),
            _ => Ok(()),
        }
    }
}

/// Takes the members from `address` on, and then those before it, unless it is not among them.
fn take_batch(members: &mut BTreeSet<Address>, address: Address) -> Vec<Address> {
    if !members.contains(&address) {
        return Vec::new();
    }
    let nearest = members.range(address..).chain(members.range(..address).rev());
    let batch: Vec<_> = nearest.take(BATCH).copied().collect();
    batch.iter().for_each(|address| _ = members.remove(address));
    batch
}

fn read_heap_blocks(attribute: &Attribute) -> Result<()> {
    let (datatype, size) = (attribute.datatype(), attribute.stored_bytes().len());
    if !datatype.is_indirect() || size > SMALL_ATTRIBUTE {
        return Ok(());
    }
    let in_memory = Arena::memory_type(datatype);
    let conversion = Conversion::new(datatype, &in_memory, Policy::default())?;
    let mut elements = vec![0; size / datatype.size.max(1) * in_memory.size];
    attribute.read(&conversion, Target::bytes(&mut elements).with_heap(&mut Arena::default()))
}
