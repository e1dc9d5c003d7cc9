//! Where an object's attribute messages are: in its header, or in dense storage.

use std::collections::BTreeMap;

use bytes::Bytes;
use h5x_format::message_flags::{SHARED, UNSHAREABLE};
use h5x_format::{
    AttributeInfo, AttributeMessage, DenseStorage, MAX_MESSAGE_SIZE, Message, MessageKind,
    NestedMessage, Shared, StorageInfo,
};

use crate::change::{AttributeChange, StoredAttribute};
use crate::file::{OpenFile, nested};
use crate::object::{Node, State};
use crate::{Error, ErrorKind, Result, dense};

const KIND: MessageKind = MessageKind::ATTRIBUTE;
/// A version 1 header has no dense storage, and is searched linearly. Past this it is upgraded.
const MAX_IN_VERSION_1: usize = 1024;

/// Changes to dense storage. If there are any, the header holds no attribute.
pub(crate) type PendingAttributes = BTreeMap<Vec<u8>, Option<StoredAttribute>>;

/// Receives an attribute message and its creation order.
pub(super) type Visitor<'a, T> = &'a mut dyn FnMut(AttributeMessage<'_>, u32) -> Result<T>;

pub(super) struct Attributes<'a, S> {
    pub file: &'a OpenFile,
    pub state: S,
}

impl<S: std::ops::Deref<Target = State>> Attributes<'_, S> {
    pub(super) fn info(&self) -> Result<StorageInfo> {
        let fresh =
            StorageInfo { order: self.state.header.attribute_order, ..StorageInfo::default() };
        if self.state.header.version == 1 {
            return Ok(fresh);
        }
        Ok(self.file.message::<AttributeInfo>(&self.state)?.map_or(fresh, |info| info.0))
    }

    #[inline]
    pub(super) fn parse<'b>(&self, message: &'b [u8]) -> Result<AttributeMessage<'b>> {
        Ok(AttributeMessage::decode(&mut self.file.store.reader(
            message,
            KIND.name(),
            self.state.address(),
        ))?)
    }

    /// Passes on an attribute of the header, which may be a pointer.
    #[inline]
    pub(super) fn open_compact<T>(
        &self,
        message: Message<'_>,
        f: impl FnOnce(AttributeMessage<'_>) -> Result<T>,
    ) -> Result<T> {
        match self.file.pointer(nested(message), self.state.address())? {
            Some(pointer) => f(self.parse(&self.file.shared_body(pointer, KIND)?)?),
            None => f(self.parse(message.body)?),
        }
    }

    /// The attributes in the header that may be called `name`.
    #[inline]
    fn candidates(&self, name: &[u8]) -> impl Iterator<Item = (usize, Message<'_>)> {
        self.state.header.all(KIND).filter(move |&(_, message)| {
            nested(message).shared || !AttributeMessage::has_other_name(message.body, name)
        })
    }

    fn find_compact(&self, name: &[u8]) -> Result<Option<(usize, Message<'_>)>> {
        for (position, message) in self.candidates(name) {
            if self.open_compact(message, |attribute| Ok(attribute.name == name))? {
                return Ok(Some((position, message)));
            }
        }
        Ok(None)
    }

    fn find_dense(
        &self,
        dense: Option<DenseStorage>,
        name: &[u8],
    ) -> Result<Option<StoredAttribute>> {
        match (self.state.attributes.get(name), dense) {
            (Some(pending), _) => Ok(pending.clone()),
            (None, Some(dense)) => {
                dense::attributes::find(&self.file.store, self.file.shared(), dense, name)
            }
            (None, None) => Ok(None),
        }
    }

    #[inline]
    pub(super) fn find<T>(
        &self,
        name: &[u8],
        f: impl FnOnce(AttributeMessage<'_>, u32) -> Result<T>,
    ) -> Result<Option<T>> {
        for (_, message) in self.candidates(name) {
            let shared = self.file.pointer(nested(message), self.state.address())?;
            let shared = shared.map(|pointer| self.file.shared_body(pointer, KIND)).transpose()?;
            let attribute = self.parse(shared.as_deref().unwrap_or(message.body))?;
            if attribute.name == name {
                return f(attribute, message.creation_order.into()).map(Some);
            }
        }
        let stored = self.find_dense(self.info()?.dense, name)?;
        stored.map(|stored| f(self.parse(&stored.message)?, stored.creation_order)).transpose()
    }

    pub(super) fn visit(&self, f: Visitor<'_, ()>) -> Result<()> {
        for (_, message) in self.state.header.all(KIND) {
            self.open_compact(message, |attribute| f(attribute, message.creation_order.into()))?;
        }
        let pending = &self.state.attributes;
        if let Some(dense) = self.info()?.dense {
            dense::attributes::visit(&self.file.store, self.file.shared(), dense, &mut |stored| {
                let attribute = self.parse(&stored.message)?;
                if pending.contains_key(attribute.name) {
                    Ok(())
                } else {
                    f(attribute, stored.creation_order)
                }
            })?;
        }
        pending
            .values()
            .flatten()
            .try_for_each(|stored| f(self.parse(&stored.message)?, stored.creation_order))
    }

    pub(super) fn count(&self) -> Result<u64> {
        let dense = self.info()?.dense;
        let stored =
            dense.map_or(Ok(0), |dense| dense::attributes::count(&self.file.store, dense))?;
        let compact = self.state.header.all(KIND).count() as u64;
        Ok(stored.saturating_add_signed(self.state.attributes_gained).saturating_add(compact))
    }
}

impl<S: std::ops::DerefMut<Target = State>> Attributes<'_, S> {
    fn set_info(&mut self, info: StorageInfo) -> Result<()> {
        self.file.set_message(&mut self.state.header, &AttributeInfo(info), UNSHAREABLE)
    }

    /// Stores `message` under `name`, and returns its creation order, which one that is replaced or
    /// renamed passes on.
    pub(super) fn set(
        &mut self,
        name: &[u8],
        message: &mut Vec<u8>,
        renamed_order: Option<u32>,
        replace: bool,
        shareable: bool,
    ) -> Result<(u32, Option<Removed>)> {
        let mut info = self.info()?;
        let is_compact = info.dense.is_none() && self.state.attributes.is_empty();
        let is_new = is_compact && self.candidates(name).next().is_none();
        let old_order = if is_new { None } else { self.find(name, |_, order| Ok(order))? };
        if old_order.is_some() && !replace {
            return Err(Error::new(ErrorKind::AlreadyExists, "it exists already"));
        }
        let takes_order = old_order.or(renamed_order).is_none() && info.order.is_tracked();
        if takes_order && info.next_order >= u16::MAX.into() {
            let message = "an object that tracks creation order can have 65,535 attributes";
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let creation_order = old_order.or(renamed_order).unwrap_or(info.next_order as u32);
        info.next_order += u64::from(takes_order);

        let (store, header) = (&self.file.store, &self.state.header);
        let shareable = shareable && header.version > 1 && self.file.shared().has_table();
        let shared = if shareable { self.file.shared().share(store, KIND, message)? } else { None };
        let limit = match header.version {
            1 => MAX_IN_VERSION_1,
            _ => header.attribute_phase_change.max_compact.into(),
        };
        let dense = !is_compact
            || message.len() > MAX_MESSAGE_SIZE
            || (old_order.is_none() && header.all(KIND).count() >= limit);
        let (replaced, position) =
            if old_order.is_some() { self.take_out(name)? } else { (None, None) };
        if dense {
            self.state.header.version = 2;
            self.leave_header()?;
            let stored =
                StoredAttribute { message: std::mem::take(message).into(), creation_order, shared };
            self.state.attributes.insert(name.to_vec(), Some(stored));
            self.state.attributes_gained += 1;
        } else {
            self.put_in_header(message, creation_order, shared, position);
        }
        if old_order.is_none() || dense == is_compact {
            self.file.attribute_tables.changed(self.state.address(), None);
        }
        let header = &self.state.header;
        if header.version > 1 && (takes_order || !header.has(MessageKind::ATTRIBUTE_INFO)) {
            self.set_info(info)?;
        }
        Ok((creation_order, replaced))
    }

    /// Writes `elements` over those of the attribute `name`, if it is in the header and the old
    /// ones hold nothing that must be given up.
    pub(super) fn overwrite(
        &mut self,
        name: &[u8],
        elements: &[u8],
        indirect: bool,
    ) -> Result<bool> {
        let found = self.find_compact(name)?.filter(|(_, message)| !message.is_shared());
        let Some((position, message)) = found else { return Ok(false) };
        let old = self.parse(message.body)?.data;
        if old.len() < elements.len() || (indirect && old.iter().any(|&byte| byte != 0)) {
            return Ok(false);
        }
        let start = message.body.len() - old.len();
        self.state.header.body_mut(position)[start..][..elements.len()].copy_from_slice(elements);
        Ok(true)
    }

    /// Gives the header a checksum, if it has none.
    pub(super) fn add_checksum(&mut self) -> Result<()> {
        if self.state.header.version > 1 {
            return Ok(());
        }
        let info = self.info()?;
        self.state.header.version = 2;
        self.set_info(info)
    }

    /// Removes the attribute `name`, if there is one.
    pub(super) fn remove(&mut self, name: &[u8]) -> Result<Option<Removed>> {
        let (removed, position) = self.take_out(name)?;
        if let Some(position) = position {
            self.state.header.remove(position);
            // With the last, the order of creation starts again, so its numbers do not run out.
            let info = self.info()?;
            if info.next_order > 0 && info.dense.is_none() && !self.state.header.has(KIND) {
                self.set_info(StorageInfo { next_order: 0, ..info })?;
            }
        }
        self.file.attribute_tables.changed(self.state.address(), Some(name));
        Ok(removed)
    }

    /// Removes an attribute. One in the header leaves an empty message, at the position returned.
    fn take_out(&mut self, name: &[u8]) -> Result<(Option<Removed>, Option<usize>)> {
        if let Some((position, message)) = self.find_compact(name)? {
            let removed = Removed {
                shared: message.is_shared(),
                bytes: Bytes::copy_from_slice(message.body),
            };
            let emptied =
                Message { kind: MessageKind::NIL, flags: 0, creation_order: 0, body: &[] };
            self.state.header.replace(position, emptied);
            return Ok((Some(removed), Some(position)));
        }
        let stored = self.find_dense(self.info()?.dense, name)?;
        if stored.is_some() {
            self.state.attributes.insert(name.to_vec(), None);
            self.state.attributes_gained -= 1;
        }
        Ok((stored.map(|stored| Removed::from_dense(self.file, stored)), None))
    }

    fn put_in_header(
        &mut self,
        body: &[u8],
        order: u32,
        shared: Option<[u8; 8]>,
        position: Option<usize>,
    ) {
        let pointer = shared.map(|id| self.file.store.encode(|w| Shared::Heap(id).encode(w)));
        let message = Message {
            kind: KIND,
            flags: if pointer.is_some() { SHARED } else { 0 },
            creation_order: order as u16,
            body: pointer.as_deref().unwrap_or(body),
        };
        match position {
            Some(position) => self.state.header.replace(position, message),
            None => self.state.header.push(message),
        }
    }

    /// Turns the header's attributes into pending dense ones.
    fn leave_header(&mut self) -> Result<()> {
        let mut moved = Vec::new();
        for (_, message) in self.state.header.all(KIND) {
            let (body, shared) = match self.file.pointer(nested(message), self.state.address())? {
                Some(pointer @ Shared::Heap(id)) => {
                    (self.file.shared_body(pointer, KIND)?, Some(id))
                }
                _ => (Bytes::copy_from_slice(message.body), None),
            };
            let name = self.parse(&body)?.name.to_vec();
            let creation_order = message.creation_order.into();
            moved.push((name, Some(StoredAttribute { message: body, creation_order, shared })));
        }
        self.state.attributes_gained += moved.len() as i64;
        self.state.attributes.extend(moved);
        self.state.header.remove_all(KIND);
        self.state.header.remove_all(MessageKind::NIL);
        Ok(())
    }

    fn apply_pending(&mut self) -> Result<()> {
        let (store, shared) = (&self.file.store, self.file.shared());
        let mut info = self.info()?;
        let dense = info.dense.map_or_else(|| dense::attributes::create(store, info.order), Ok)?;
        let pending = std::mem::take(&mut self.state.attributes);
        self.state.attributes_gained = 0;
        let changes: Vec<_> = pending
            .iter()
            .map(|(name, attribute)| AttributeChange { name, attribute: attribute.as_ref() })
            .collect();
        dense::attributes::apply(store, shared, dense, &changes)?;
        info.dense = Some(dense);
        self.set_info(info)
    }

    /// Moves attributes back to the header once few are left, and all fit there.
    fn return_to_header(&mut self) -> Result<()> {
        let (store, mut info) = (&self.file.store, self.info()?);
        let Some(dense) = info.dense else { return Ok(()) };
        let fewest = self.state.header.attribute_phase_change.min_dense.max(1);
        if dense::attributes::count(store, dense)? >= fewest.into() {
            return Ok(());
        }
        let mut all = Vec::new();
        dense::attributes::visit(store, self.file.shared(), dense, &mut |stored| {
            all.push(stored);
            Ok(())
        })?;
        if all.iter().any(|stored| stored.message.len() > MAX_MESSAGE_SIZE) {
            return Ok(());
        }
        self.file.attribute_tables.changed(self.state.address(), None);
        for stored in all {
            self.put_in_header(&stored.message, stored.creation_order, stored.shared, None);
        }
        store.free_all(|f| dense::attributes::blocks(store, dense, f))?;
        info.dense = None;
        self.set_info(info)
    }
}

/// An attribute message that its object no longer has.
#[must_use]
pub(super) struct Removed {
    shared: bool,
    bytes: Bytes,
}

impl Removed {
    fn from_dense(file: &OpenFile, stored: StoredAttribute) -> Self {
        let pointer = stored.shared.map(|id| file.store.encode(|w| Shared::Heap(id).encode(w)));
        Self { shared: pointer.is_some(), bytes: pointer.map_or(stored.message, Bytes::from) }
    }

    /// Gives up what it holds. Its object must be unlocked, since that may be its type.
    pub(super) fn release(self, file: &OpenFile) -> Result<()> {
        file.release(KIND, NestedMessage { shared: self.shared, bytes: &self.bytes })
    }
}

/// Gives up what the attributes in an object's dense storage hold.
pub(crate) fn release_dense(file: &OpenFile, state: &State) -> Result<()> {
    let Some(dense) = (Attributes { file, state }).info()?.dense else { return Ok(()) };
    dense::attributes::visit(&file.store, file.shared(), dense, &mut |stored| {
        Removed::from_dense(file, stored).release(file)
    })
}

/// Applies the object's pending changes to its dense storage.
pub(crate) fn store_changes(file: &OpenFile, node: &Node) -> Result<()> {
    let mut attributes = Attributes { file, state: node.state.write() };
    if attributes.state.attributes.is_empty() {
        return Ok(());
    }
    let shrinks = attributes.state.attributes.values().any(Option::is_none);
    attributes.apply_pending()?;
    if shrinks { attributes.return_to_header() } else { Ok(()) }
}
