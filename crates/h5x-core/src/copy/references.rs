//! Which copy each object has, and so where each reference must point.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use h5x_format::{Address, HeaderBlock, Reference, ReferenceKind, ReferenceTarget, Selection};

use super::CopyOptions;
use super::reach::{Identity, identity, reachable};
use crate::store::BlockKind;
use crate::{ErrorKind, File, FileId, HeapSource, Object, Result};

/// Where a reference that leads nowhere points: into the superblock, where no object can ever be.
const NOWHERE: Address = Address(1);
/// The room in a reserved header beyond its source's messages, for a new layout and filters.
const RESERVED_ROOM: usize = 32;
/// This holds any header's prefix and a continuation message.
const SMALLEST_RESERVED: u64 = 96;
const LARGEST_RESERVED: u64 = 1024;

pub(super) struct Copies<'a> {
    top: &'a Object,
    target: &'a File,
    options: CopyOptions,
    finished: BTreeMap<FileId, BTreeMap<Address, Address>>,
    /// Copies that are being filled, and get an address only if one is needed.
    begun: BTreeMap<Identity, Object>,
    /// The header blocks of copies that references point to before they exist.
    reserved: BTreeMap<FileId, (File, BTreeMap<Address, HeaderBlock>)>,
    /// What the copy includes, once a reference makes that matter.
    included: Option<HashSet<Identity>>,
    dangling_in: Option<File>,
    /// Whether what cannot be read from a heap becomes null. The caller accounts for it.
    pub forgives: bool,
}

impl<'a> Copies<'a> {
    pub(super) fn new(top: &'a Object, target: &'a File, options: CopyOptions) -> Self {
        let (finished, begun, reserved, included, dangling_in) = Default::default();
        Self {
            top,
            target,
            options,
            finished,
            begun,
            reserved,
            included,
            dangling_in,
            forgives: false,
        }
    }

    /// Notes that `copy`, which has no address if it is new, is to be the copy of `source`.
    pub(super) fn begin(&mut self, source: &Object, copy: &Object) -> Result<()> {
        let key @ (file, address) = identity(source)?;
        if let Some(block) = self.take_reserved(file, address) {
            self.target.0.place_in(&copy.node, block)?;
        }
        self.begun.insert(key, copy.clone());
        Ok(())
    }

    pub(super) fn finish(&mut self, source: &Object, copy: &Object) -> Result<Address> {
        let (key @ (file, from), to) = (identity(source)?, copy.address()?);
        self.begun.remove(&key);
        self.finished.entry(file).or_default().insert(from, to);
        Ok(to)
    }

    /// The copy of `source`, if it has been begun.
    pub(super) fn object(&self, source: &Object) -> Result<Option<Object>> {
        let key = identity(source)?;
        match self.finished_at(key) {
            Some(address) => self.target.object_at(address).map(Some),
            None => Ok(self.begun.get(&key).cloned()),
        }
    }

    fn finished_at(&self, (file, address): Identity) -> Option<Address> {
        self.finished.get(&file)?.get(&address).copied()
    }

    /// An object that a reference points to, and that has no copy yet.
    pub(super) fn next_reserved(&self) -> Option<(File, Address)> {
        self.reserved
            .values()
            .find_map(|(file, blocks)| Some((file.clone(), *blocks.keys().next()?)))
    }

    fn take_reserved(&mut self, file: FileId, address: Address) -> Option<HeaderBlock> {
        let (_, blocks) = self.reserved.get_mut(&file)?;
        let block = blocks.remove(&address);
        if blocks.is_empty() {
            self.reserved.remove(&file);
        }
        block
    }

    /// Gives up on an object. If its copy was never made, references to it lead to zeros.
    pub(super) fn abandon(&mut self, file: &File, address: Address) {
        self.take_reserved(file.id(), address);
    }

    /// Whether every object that a link leads to in `file` is included.
    pub(super) fn covers(&self, file: &File) -> Result<bool> {
        Ok(!self.options.shallow && identity(self.top)? == (file.id(), file.superblock().root))
    }

    pub(super) fn file_with_dangling_references(&self) -> Option<&File> {
        self.dangling_in.as_ref()
    }

    /// `heap`, with the references that it finds in `file` pointing to copies.
    pub(super) fn translating<'t>(
        &'t mut self,
        file: &'t File,
        heap: &'t mut dyn HeapSource,
    ) -> Translating<'t, 'a> {
        Translating { copies: self, file, heap }
    }

    /// Where a reference to `address` in `file` points in the copy, unless it becomes null.
    fn translate(&mut self, file: &File, address: Address) -> Result<Option<Address>> {
        // Some writers store the undefined address for a null reference.
        if address == Address::NOWHERE {
            return Ok(Some(address));
        }
        let key = (file.id(), address);
        let reserved = || Some(self.reserved.get(&key.0)?.1.get(&address)?.address);
        if let Some(known) = self.finished_at(key).or_else(reserved) {
            return Ok(Some(known));
        }
        if let Some(copy) = self.begun.get(&key) {
            return copy.address().map(Some);
        }
        if !self.options.expand_references && !self.includes(key)? {
            return Ok(Arc::ptr_eq(&file.0, &self.target.0).then_some(address));
        }
        match file.object_at(address) {
            Ok(source) if source.info().link_count > 0 => self.reserve(&source, address).map(Some),
            Err(error) if error.kind() == ErrorKind::Io => Err(error),
            _ => Ok(Some(self.nowhere(file))),
        }
    }

    /// Where a reference of `file` that leads nowhere points in the copy.
    fn nowhere(&mut self, file: &File) -> Address {
        self.dangling_in.get_or_insert_with(|| file.clone());
        NOWHERE
    }

    fn includes(&mut self, key: Identity) -> Result<bool> {
        let included = match &mut self.included {
            Some(included) => included,
            missing => missing.insert(reachable(self.top, self.options, &mut |_| Ok(()))?),
        };
        Ok(included.contains(&key))
    }

    fn reserve(&mut self, source: &Object, at: Address) -> Result<Address> {
        let store = self.target.store();
        let size = source.node.state.read().header.preferred_size(store.widths(), RESERVED_ROOM);
        // A large header may come to be small, so all of it goes to a continuation block.
        let is_usual = (SMALLEST_RESERVED..=LARGEST_RESERVED).contains(&size);
        let size = if is_usual { size.next_multiple_of(8) } else { SMALLEST_RESERVED };
        let address = store.allocate_zeroed(BlockKind::ObjectHeader, size)?;
        let file = source.file();
        let (_, blocks) =
            self.reserved.entry(file.id()).or_insert_with(|| (file.clone(), BTreeMap::new()));
        blocks.insert(at, HeaderBlock { address, size });
        Ok(address)
    }
}

pub(super) struct Translating<'t, 'a> {
    copies: &'t mut Copies<'a>,
    file: &'t File,
    heap: &'t mut dyn HeapSource,
}

impl HeapSource for Translating<'_, '_> {
    fn sequence(&mut self, field: &[u8], element_size: usize) -> Result<Option<&[u8]>> {
        let file = self.file;
        match self.heap.sequence(field, element_size) {
            Err(_) if self.copies.forgives => Ok(None),
            sequence => sequence.map_err(|error| file.0.locate(error)),
        }
    }

    fn nested_limit(&self) -> Option<u64> {
        self.heap.nested_limit()
    }

    fn reference(&mut self, field: &[u8], kind: ReferenceKind) -> Result<Option<Reference>> {
        match self.heap.reference(field, kind) {
            Err(_) if self.copies.forgives => Ok(None),
            // The heap object that said where the reference leads is gone.
            Err(error) if error.kind() == ErrorKind::Corrupt => {
                let target = match kind {
                    ReferenceKind::Region => ReferenceTarget::from(Selection::None),
                    _ => ReferenceTarget::Object,
                };
                Ok(Some(Reference { address: self.copies.nowhere(self.file), file: None, target }))
            }
            Ok(Some(reference)) if reference.file.is_none() => {
                let address = self.copies.translate(self.file, reference.address)?;
                Ok(address.map(|address| Reference { address, ..reference }))
            }
            other => other.map_err(|error| self.file.0.locate(error)),
        }
    }
}
