//! Object headers: the list of messages that makes a group, dataset or committed datatype.

mod decode;
mod encode;

use smallvec::SmallVec;

pub use decode::HeaderDecoder;

use crate::{Address, CreationOrder, MessageKind, PhaseChange, message_flags};

/// The largest body that a message in an object header can have, in either version.
pub const MAX_MESSAGE_SIZE: usize = 0xfff8;

/// When an object was used, in seconds since 1970. Zero stands for unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Times {
    /// The last read or write.
    pub access: u32,
    /// The last change of data.
    pub modification: u32,
    /// The last change of metadata.
    pub change: u32,
    /// The creation.
    pub birth: u32,
}

/// One message of an object header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message<'a> {
    /// What the message is.
    pub kind: MessageKind,
    /// Its [`message_flags`].
    pub flags: u8,
    /// For an attribute, its place in the order of creation, if that is tracked.
    pub creation_order: u16,
    /// The encoded body, perhaps followed by padding.
    pub body: &'a [u8],
}

impl Message<'_> {
    /// Whether the body is a [`Shared`](crate::Shared) pointer to the real message.
    #[inline]
    pub fn is_shared(&self) -> bool {
        self.flags & message_flags::SHARED != 0
    }
}

/// One of the blocks over which a stored header is spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeaderBlock {
    /// Where the block starts.
    pub address: Address,
    /// Its whole size, with any prefix and checksum.
    pub size: u64,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    kind: MessageKind,
    flags: u8,
    creation_order: u16,
    start: usize,
    size: u16,
}

/// An object header, without the padding, continuation and reference count messages that only
/// its stored form needs. Unknown messages are kept as they are.
#[derive(Clone, Debug)]
pub struct ObjectHeader {
    /// The version, 1 or 2.
    pub version: u8,
    /// The number of hard links and committed-type users that point at the object.
    pub link_count: u32,
    /// The times in the prefix, which only version 2 has.
    pub times: Option<Times>,
    /// Whether attributes keep their creation order, which needs version 2.
    pub attribute_order: CreationOrder,
    /// When attributes move to dense storage, which needs version 2.
    pub attribute_phase_change: PhaseChange,
    entries: SmallVec<[Entry; 8]>,
    /// All bodies share one buffer, since a file may have millions of headers.
    bodies: Vec<u8>,
    /// The bytes of `bodies` that belong to no message.
    garbage: usize,
}

impl ObjectHeader {
    /// A header with no messages and no links to it.
    #[inline]
    pub fn new(version: u8) -> Self {
        Self {
            version,
            link_count: 0,
            times: None,
            attribute_order: CreationOrder::Untracked,
            attribute_phase_change: PhaseChange::default(),
            entries: SmallVec::new(),
            bodies: Vec::with_capacity(448),
            garbage: 0,
        }
    }

    #[inline]
    fn view(&self, entry: &Entry) -> Message<'_> {
        let Entry { kind, flags, creation_order, start, size } = *entry;
        Message { kind, flags, creation_order, body: &self.bodies[start..][..size.into()] }
    }

    /// Every message, in stored order.
    #[inline]
    pub fn messages(&self) -> impl ExactSizeIterator<Item = Message<'_>> {
        self.entries.iter().map(|entry| self.view(entry))
    }

    /// The messages of one kind, each with its position among all messages.
    #[inline]
    pub fn all(&self, kind: MessageKind) -> impl Iterator<Item = (usize, Message<'_>)> {
        let entries = self.entries.iter().enumerate();
        entries
            .filter(move |(_, entry)| entry.kind == kind)
            .map(|(at, entry)| (at, self.view(entry)))
    }

    /// The first message of a kind.
    #[inline]
    pub fn first(&self, kind: MessageKind) -> Option<Message<'_>> {
        self.all(kind).next().map(|(_, message)| message)
    }

    /// Whether there is a message of a kind.
    #[inline]
    pub fn has(&self, kind: MessageKind) -> bool {
        self.entries.iter().any(|entry| entry.kind == kind)
    }

    /// Adds a message whose body is at most [`MAX_MESSAGE_SIZE`] bytes.
    #[inline]
    pub fn push(&mut self, message: Message<'_>) {
        let entry = self.keep(message);
        self.entries.push(entry);
    }

    /// Replaces the message at `position`.
    pub fn replace(&mut self, position: usize, message: Message<'_>) {
        let old = self.entries[position];
        if usize::from(old.size) == message.body.len() {
            self.bodies[old.start..][..message.body.len()].copy_from_slice(message.body);
            let Message { kind, flags, creation_order, .. } = message;
            self.entries[position] = Entry { kind, flags, creation_order, ..old };
        } else {
            self.entries[position] = self.keep(message);
            self.discard(old.size.into());
        }
    }

    /// The body of the message at `position`, for a change that keeps its size.
    #[inline]
    pub fn body_mut(&mut self, position: usize) -> &mut [u8] {
        let Entry { start, size, .. } = self.entries[position];
        &mut self.bodies[start..][..size.into()]
    }

    /// Replaces the first message of the same kind, or adds one.
    pub fn set(&mut self, message: Message<'_>) {
        match self.entries.iter().position(|entry| entry.kind == message.kind) {
            Some(position) => self.replace(position, message),
            None => self.push(message),
        }
    }

    /// Removes the message at `position`.
    pub fn remove(&mut self, position: usize) {
        let entry = self.entries.remove(position);
        self.discard(entry.size.into());
    }

    /// Removes every message of a kind.
    pub fn remove_all(&mut self, kind: MessageKind) {
        let size = self.all(kind).map(|(_, message)| message.body.len()).sum();
        self.entries.retain(|entry| entry.kind != kind);
        self.discard(size);
    }

    /// Tells the unknown messages that ask for it that a writer which did not know them was here.
    pub fn mark_unknown_messages(&mut self) {
        for entry in &mut self.entries {
            if entry.flags & message_flags::MARK_IF_UNKNOWN != 0
                && entry.kind.known_name().is_none()
            {
                entry.flags |= message_flags::WAS_UNKNOWN;
            }
        }
    }

    #[inline]
    fn keep(&mut self, message: Message<'_>) -> Entry {
        let Message { kind, flags, creation_order, body } = message;
        let start = self.bodies.len();
        self.bodies.extend_from_slice(body);
        Entry { kind, flags, creation_order, start, size: body.len() as u16 }
    }

    fn discard(&mut self, size: usize) {
        self.garbage += size;
        if self.garbage > self.bodies.len() / 2 {
            let old = std::mem::take(&mut self.bodies);
            for entry in &mut self.entries {
                let body = &old[entry.start..][..entry.size.into()];
                entry.start = self.bodies.len();
                self.bodies.extend_from_slice(body);
            }
            self.garbage = 0;
        }
    }

    /// The bytes before each message's body.
    fn message_prefix_size(&self) -> usize {
        match self.version {
            1 => 8,
            _ => 4 + 2 * usize::from(self.attribute_order.is_tracked()),
        }
    }
}

const STRUCTURE: &str = "object header";
const HAS_PHASE_CHANGE: u8 = 0x10;
const HAS_TIMES: u8 = 0x20;
const V1_PREFIX_SIZE: usize = 16;
