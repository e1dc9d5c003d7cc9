//! The messages of an object header.

mod attribute;
mod dataspace;
mod external_files;
mod fill_value;
mod filter_pipeline;
mod group;
mod layout;
mod link;
mod settings;
mod shared;
mod time;

pub use attribute::*;
pub use dataspace::*;
pub use external_files::*;
pub use fill_value::*;
pub use filter_pipeline::*;
pub use group::*;
pub use layout::*;
pub use link::*;
pub use settings::*;
pub use shared::*;
pub use time::*;

use crate::{Datatype, Reader, Result, Writer};

/// The number that says what a message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MessageKind(pub u16);

macro_rules! message_kinds {
    ($($constant:ident = $number:literal $name:literal,)*) => {
        impl MessageKind {
            $(#[doc = concat!("The ", $name, ".")] pub const $constant: Self = Self($number);)*

            /// The message's name, or `None` if the specification does not have it.
            #[inline]
            pub fn known_name(self) -> Option<&'static str> {
                match self.0 {
                    $($number => Some($name),)*
                    _ => None,
                }
            }
        }
    };
}

message_kinds! {
    NIL = 0x00 "NIL message",
    DATASPACE = 0x01 "dataspace message",
    LINK_INFO = 0x02 "link info message",
    DATATYPE = 0x03 "datatype message",
    OLD_FILL_VALUE = 0x04 "old fill value message",
    FILL_VALUE = 0x05 "fill value message",
    LINK = 0x06 "link message",
    EXTERNAL_FILES = 0x07 "external files message",
    LAYOUT = 0x08 "layout message",
    GROUP_INFO = 0x0a "group info message",
    FILTER_PIPELINE = 0x0b "filter pipeline message",
    ATTRIBUTE = 0x0c "attribute message",
    COMMENT = 0x0d "comment message",
    OLD_MODIFICATION_TIME = 0x0e "old modification time message",
    SHARED_TABLE = 0x0f "shared message table message",
    CONTINUATION = 0x10 "continuation message",
    SYMBOL_TABLE = 0x11 "symbol table message",
    MODIFICATION_TIME = 0x12 "modification time message",
    BTREE_RANKS = 0x13 "B-tree K values message",
    DRIVER_INFO = 0x14 "driver info message",
    ATTRIBUTE_INFO = 0x15 "attribute info message",
    REFERENCE_COUNT = 0x16 "reference count message",
    FILE_SPACE_INFO = 0x17 "file space info message",
    CACHE_IMAGE = 0x18 "cache image message",
}

impl MessageKind {
    /// The message's name, for errors.
    #[inline]
    pub fn name(self) -> &'static str {
        self.known_name().unwrap_or("unknown message")
    }
}

/// The bits of a message's flags.
pub mod message_flags {
    /// The message never changes.
    pub const CONSTANT: u8 = 0x01;
    /// The body is a [`Shared`](super::Shared) pointer to the real message.
    pub const SHARED: u8 = 0x02;
    /// The message must not be shared.
    pub const UNSHAREABLE: u8 = 0x04;
    /// A writer that does not know the message must refuse the object.
    pub const REQUIRED_TO_WRITE: u8 = 0x08;
    /// A writer that does not know the message must set [`WAS_UNKNOWN`].
    pub const MARK_IF_UNKNOWN: u8 = 0x10;
    /// A writer that did not know the message has changed the object.
    pub const WAS_UNKNOWN: u8 = 0x20;
    /// The shared-message index points at this copy.
    pub const SHAREABLE: u8 = 0x40;
    /// Anyone who does not know the message must refuse the object.
    pub const REQUIRED: u8 = 0x80;
}

/// The body of one kind of message.
pub trait MessageBody: Sized {
    /// The kind of message that holds this body.
    const KIND: MessageKind;

    /// Decodes the body.
    fn decode(r: &mut Reader<'_>) -> Result<Self>;

    /// Encodes the body, in the version that the writer's format calls for.
    fn encode(&self, w: &mut Writer<'_>);
}

impl MessageBody for Datatype {
    const KIND: MessageKind = MessageKind::DATATYPE;

    /// Decodes the type with its heap and reference fields sized for the file.
    #[inline]
    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let datatype = Datatype::decode(r)?;
        if !datatype.is_indirect() {
            return Ok(datatype);
        }
        let resized = datatype.for_file(r.widths());
        resized.validate().map_err(|complaint| r.corrupt(complaint))?;
        Ok(resized)
    }

    fn encode(&self, w: &mut Writer<'_>) {
        Datatype::encode(self, w);
    }
}
