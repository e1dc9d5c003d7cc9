//! Reads and writes header messages, wherever sharing has put their bodies.

use std::borrow::Cow;

use bytes::Bytes;
use h5x_format::message_flags::{SHAREABLE, SHARED, UNSHAREABLE};
use h5x_format::{
    Address, AttributeMessage, Dataspace, Datatype, MAX_MESSAGE_SIZE, Message, MessageBody,
    MessageKind, NestedMessage, ObjectHeader, Shared,
};

use super::OpenFile;
use crate::file_heap::FileHeap;
use crate::object::State;
use crate::store::Lease;
use crate::{Error, ErrorKind, NamedDatatype, Result};

impl OpenFile {
    /// The first message of `T`'s kind.
    #[inline]
    pub(crate) fn message<T: MessageBody>(&self, state: &State) -> Result<Option<T>> {
        let decode = |message: Message<'_>| self.decode(nested(message), state.address());
        state.header.first(T::KIND).map(decode).transpose()
    }

    /// The first message of `T`'s kind, which the object must have.
    #[inline]
    pub(crate) fn required_message<T: MessageBody>(&self, state: &State) -> Result<T> {
        let missing = || format!("it has no {}", T::KIND.name());
        self.message(state)?
            .ok_or_else(|| Error::corrupt("object header", state.address(), missing()))
    }

    /// Decodes a message of the object at `owner`.
    #[inline]
    pub(crate) fn decode<T: MessageBody>(
        &self,
        message: NestedMessage<'_>,
        owner: Option<Address>,
    ) -> Result<T> {
        let shared = self
            .pointer(message, owner)?
            .map(|pointer| self.shared_body(pointer, T::KIND))
            .transpose()?;
        let body = shared.as_deref().unwrap_or(message.bytes);
        Ok(T::decode(&mut self.store.reader(body, T::KIND.name(), owner))?)
    }

    /// Where the body of `message` is, if that is elsewhere.
    #[inline]
    pub(crate) fn pointer(
        &self,
        message: NestedMessage<'_>,
        owner: Option<Address>,
    ) -> Result<Option<Shared>> {
        if !message.shared {
            return Ok(None);
        }
        Ok(Some(Shared::decode(&mut self.store.reader(message.bytes, "shared message", owner))?))
    }

    /// The committed datatype that a datatype message points to, if it does.
    pub(crate) fn committed_type(&self, message: NestedMessage<'_>) -> Option<Address> {
        match self.pointer(message, None) {
            Ok(Some(Shared::Committed(address))) => Some(address),
            _ => None,
        }
    }

    pub(crate) fn shared_body(&self, pointer: Shared, kind: MessageKind) -> Result<Bytes> {
        let address = match pointer {
            Shared::Heap(id) => return self.shared().get(&self.store, kind, id),
            Shared::Committed(address) => address,
        };
        let node = self.node(address)?;
        let state = node.state.read();
        let damaged =
            || Error::corrupt("object header", address, format!("it has no {}", kind.name()));
        let message = state.header.first(kind).ok_or_else(damaged)?;
        match self.pointer(nested(message), Some(address))? {
            None => Ok(Bytes::copy_from_slice(message.body)),
            Some(Shared::Heap(id)) => self.shared().get(&self.store, kind, id),
            Some(Shared::Committed(_)) => Err(damaged()),
        }
    }

    /// Sets the one message of `T`'s kind, through the shared-message heap if that takes it.
    pub(crate) fn set_message<T: MessageBody>(
        &self,
        header: &mut ObjectHeader,
        body: &T,
        flags: u8,
    ) -> Result<()> {
        let mut bytes = Lease::new();
        body.encode(&mut self.store.writer(&mut bytes));
        self.set_encoded(header, T::KIND, &bytes, flags)
    }

    pub(crate) fn set_encoded(
        &self,
        header: &mut ObjectHeader,
        kind: MessageKind,
        body: &[u8],
        mut flags: u8,
    ) -> Result<()> {
        self.store.note((kind, body));
        let shareable = flags & (UNSHAREABLE | SHARED) == 0 && self.shared().has_table();
        let id = if shareable { self.shared().share(&self.store, kind, body)? } else { None };
        let mut body = Cow::Borrowed(body);
        if let Some(id) = id {
            body = self.store.encode(|w| Shared::Heap(id).encode(w)).into();
            flags |= SHARED;
        }
        if body.len() > MAX_MESSAGE_SIZE {
            let message = format!(
                "the {} takes {} bytes, and the format allows 64 KiB",
                kind.name(),
                body.len()
            );
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        if let Some(old) = header.first(kind) {
            self.release_message(old)?;
        }
        header.set(Message { kind, flags, creation_order: 0, body: &body });
        Ok(())
    }

    /// Checks `datatype`, and gives it the sizes that this file stores it with.
    pub(crate) fn storable_type<'a>(
        &self,
        datatype: &'a Datatype,
        committed: Option<&'a NamedDatatype>,
    ) -> Result<Cow<'a, Datatype>> {
        if let Some(committed) = committed {
            if !std::ptr::eq(&*committed.file().0, self) {
                return Err(Error::invalid("the committed datatype belongs to another file"));
            }
            return Ok(Cow::Borrowed(committed.datatype()));
        }
        let check = |datatype: &Datatype| {
            datatype.validate().map_err(|why| Error::invalid(format!("invalid datatype: {why}")))
        };
        check(datatype)?;
        self.require_format(datatype.required_format(), "this datatype")?;
        if !datatype.is_indirect() {
            return Ok(Cow::Borrowed(datatype));
        }
        let resized = datatype.for_file(self.store.widths());
        check(&resized).map(|()| Cow::Owned(resized))
    }

    /// Gives up what a message that is being removed holds of other objects, shared messages and
    /// the global heap.
    pub(crate) fn release_message(&self, message: Message<'_>) -> Result<()> {
        if message.flags & (SHARED | SHAREABLE) == SHAREABLE && self.shared().has_table() {
            // The index lacks a message that was too small to share, or that no index takes.
            let _absent = self.shared().release_copy(&self.store, message.kind, message.body);
        }
        self.release(message.kind, nested(message))
    }

    /// Like [`OpenFile::release_message`], for one that is not in a header.
    pub(crate) fn release(&self, kind: MessageKind, message: NestedMessage<'_>) -> Result<()> {
        match self.pointer(message, None)? {
            Some(Shared::Committed(address)) => self.count_links(&self.node(address)?, -1),
            Some(Shared::Heap(id)) => {
                self.changes().map(|changes| changes.held_releases.lock().push((kind, id)))
            }
            None if kind == MessageKind::ATTRIBUTE => self.release_attribute(message.bytes),
            None => Ok(()),
        }
    }

    /// Counts one user fewer of a message in the shared heap.
    pub(super) fn release_shared(&self, kind: MessageKind, id: [u8; 8]) -> Result<()> {
        match self.shared().release(&self.store, kind, id)? {
            Some(last_copy) if kind == MessageKind::ATTRIBUTE => self.release_attribute(&last_copy),
            _ => Ok(()),
        }
    }

    fn release_attribute(&self, body: &[u8]) -> Result<()> {
        let attribute = AttributeMessage::decode(&mut self.store.reader(
            body,
            MessageKind::ATTRIBUTE.name(),
            None,
        ))?;
        let release_values = || {
            let datatype: Datatype = self.decode(attribute.datatype, None)?;
            let space: Dataspace = self.decode(attribute.dataspace, None)?;
            let size = space
                .element_count()
                .saturating_mul(datatype.size as u64)
                .min(attribute.data.len() as u64);
            FileHeap::release(
                &self.store,
                &self.changes()?.heap,
                &datatype,
                &attribute.data[..size as usize],
                None,
            )
        };
        // An attribute whose values are damaged must still be removable.
        let _leaked_if_damaged = release_values();
        self.release(MessageKind::DATATYPE, attribute.datatype)?;
        self.release(MessageKind::DATASPACE, attribute.dataspace)
    }
}

/// A header message in the form that attribute messages nest theirs in.
#[inline]
pub(crate) fn nested(message: Message<'_>) -> NestedMessage<'_> {
    NestedMessage { shared: message.is_shared(), bytes: message.body }
}
