//! Reads and writes header messages, wherever sharing has put their bodies.

use std::borrow::Cow;

use bytes::Bytes;
use h5x_format::message_flags::{SHARED, UNSHAREABLE};
use h5x_format::{
    Address, AttributeMessage, Datatype, MAX_MESSAGE_SIZE, Message, MessageBody, MessageKind,
    NestedMessage, ObjectHeader, Shared,
};

use super::OpenFile;
use crate::object::State;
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
        let decode =
            |body: &[u8]| Ok(T::decode(&mut self.store.reader(body, T::KIND.name(), owner))?);
        match self.pointer(message, owner)? {
            Some(pointer) => decode(&self.shared_body(pointer, T::KIND)?),
            None => decode(message.bytes),
        }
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
        let mut r = self.store.reader(message.bytes, "shared message", owner);
        let pointer = Shared::decode(&mut r)?;
        r.require(Some(pointer) != owner.map(Shared::Committed), "it points to its own header")?;
        Ok(Some(pointer))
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
        self.set_encoded(header, T::KIND, &self.store.encode(|w| body.encode(w)), flags)
    }

    pub(crate) fn set_encoded(
        &self,
        header: &mut ObjectHeader,
        kind: MessageKind,
        body: &[u8],
        mut flags: u8,
    ) -> Result<()> {
        let shareable = flags & (UNSHAREABLE | SHARED) == 0;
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
            self.release(kind, nested(old))?;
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

    /// Gives up what a message that is being removed holds of other objects and shared messages.
    pub(crate) fn release(&self, kind: MessageKind, message: NestedMessage<'_>) -> Result<()> {
        let last_copy = match self.pointer(message, None)? {
            Some(Shared::Committed(address)) => return self.count_links(&self.node(address)?, -1),
            Some(Shared::Heap(id)) => self.shared().release(&self.store, kind, id)?,
            None if kind == MessageKind::ATTRIBUTE => Some(Bytes::copy_from_slice(message.bytes)),
            None => None,
        };
        if let Some(body) = last_copy.filter(|_| kind == MessageKind::ATTRIBUTE) {
            let attribute =
                AttributeMessage::decode(&mut self.store.reader(&body, kind.name(), None))?;
            self.release(MessageKind::DATATYPE, attribute.datatype)?;
            self.release(MessageKind::DATASPACE, attribute.dataspace)?;
        }
        Ok(())
    }
}

/// A header message in the form that attribute messages nest theirs in.
#[inline]
pub(crate) fn nested(message: Message<'_>) -> NestedMessage<'_> {
    NestedMessage { shared: message.is_shared(), bytes: message.body }
}
