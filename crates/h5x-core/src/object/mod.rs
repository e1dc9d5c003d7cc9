//! What groups, datasets and committed datatypes have in common.

mod datatype;
mod delete;
mod node;
mod options;
mod patch;
pub(crate) mod scan;
pub(crate) mod tables;
mod usage;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use h5x_format::{Address, MessageKind, Times, message_flags};
use smallvec::SmallVec;

pub use self::datatype::NamedDatatype;
pub(crate) use self::node::{Node, State};
pub use self::options::ObjectOptions;
pub(crate) use self::options::check_phase_change;
use crate::{Error, ErrorKind, File, Result, printable};

pub(crate) type ObjectPath = SmallVec<[u8; 40]>;

/// What an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    /// A container of links.
    Group,
    /// An array of elements.
    Dataset,
    /// A datatype that is stored on its own.
    Datatype,
}

impl std::fmt::Display for ObjectKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Group => "group",
            Self::Dataset => "dataset",
            Self::Datatype => "datatype",
        })
    }
}

/// The order in which links or attributes are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// By the bytes of their names.
    #[default]
    Name,
    /// As they were created; by name where that is not tracked.
    Creation,
    /// As the file holds them.
    Stored,
}

/// Facts from an object's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ObjectInfo {
    /// The number of hard links to the object, and for a datatype also of its users.
    pub link_count: u32,
    /// When the object was used, if that is recorded. A version 1 header has only `change`.
    pub times: Option<Times>,
    /// The header's version.
    pub header_version: u8,
    /// The bytes that the header takes in the file.
    pub header_size: u64,
    /// The blocks that those bytes are in.
    pub header_blocks: u32,
    /// The header's messages, without padding and continuations.
    pub header_messages: u32,
    /// Whether the object has changes that its stored header may not show yet.
    pub is_changed: bool,
}

/// A group, dataset or committed datatype. It is cheap to clone.
pub struct Object {
    pub(crate) file: File,
    pub(crate) node: Arc<Node>,
    path: ObjectPath,
}

impl Clone for Object {
    /// A derived one would copy the path byte by byte.
    #[inline]
    fn clone(&self) -> Self {
        Self::new(self.file.clone(), self.node.clone(), ObjectPath::from_slice(&self.path))
    }
}

impl Object {
    #[inline]
    pub(crate) fn new(file: File, node: Arc<Node>, path: ObjectPath) -> Self {
        Self { file, node, path }
    }

    /// The file that holds the object.
    #[inline]
    pub fn file(&self) -> &File {
        &self.file
    }

    /// What the object is.
    #[inline]
    pub fn kind(&self) -> ObjectKind {
        self.node.kind
    }

    /// The path by which the object was reached in its file; empty if it was not reached by one.
    #[inline]
    pub fn path(&self) -> &[u8] {
        &self.path
    }

    /// This object, known by another path.
    #[must_use]
    pub fn with_path(self, path: &[u8]) -> Self {
        Self { path: ObjectPath::from_slice(path), ..self }
    }

    /// Whether both are handles to one object. This gives no new object an address.
    pub fn is_same(&self, other: &Self) -> bool {
        let address = self.node.address();
        Arc::ptr_eq(&self.node, &other.node)
            || (address.is_some()
                && address == other.node.address()
                && self.file.id() == other.file.id())
    }

    /// The address of the object's header, which identifies it in its file and never changes.
    pub fn address(&self) -> Result<Address> {
        self.located(|| self.file.0.place(&self.node))
    }

    /// Runs `work`, and names this object and its file in any error.
    #[inline]
    pub(crate) fn located<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        work().map_err(|error| self.locate(error))
    }

    /// Names this object and its file in `error`, unless it names others already.
    #[cold]
    pub fn locate(&self, error: Error) -> Error {
        self.file.0.locate(error.in_object(&self.path))
    }

    pub(crate) fn expect_kind(&self, wanted: ObjectKind) -> Result<()> {
        if self.kind() == wanted {
            return Ok(());
        }
        let message = format!("it is a {}, not a {wanted}", self.kind());
        Err(self.locate(Error::new(ErrorKind::WrongKind, message)))
    }

    /// The number of hard links to the object, and for a datatype also of its users.
    #[inline]
    pub fn link_count(&self) -> u32 {
        self.node.state.read().header.link_count
    }

    /// Like [`Object::link_count`], after deleting the objects that have lost their last link and
    /// handle, whose links and uses count until then.
    pub fn settled_link_count(&self) -> Result<u32> {
        if self.link_count() > 1 && self.file.deletes_on_demand() {
            self.located(|| self.file.0.delete_unlinked())?;
        }
        Ok(self.link_count())
    }

    /// Facts from the object's header.
    pub fn info(&self) -> ObjectInfo {
        let state = self.node.state.read();
        ObjectInfo {
            link_count: state.header.link_count,
            times: options::times(&self.file.0, &state),
            header_version: state.header.version,
            header_size: state.blocks.iter().map(|block| block.size).sum(),
            header_blocks: state.blocks.len() as u32,
            header_messages: state.header.messages().len() as u32,
            is_changed: self.node.changed.load(Ordering::Relaxed),
        }
    }

    /// Counts one more link to the object, so that it stays in the file although none leads to it.
    pub fn retain(&self) -> Result<()> {
        let file = &self.file.0;
        self.located(|| file.restructure(|| file.count_links(&self.node, 1)))
    }

    /// Undoes [`Object::retain`]. With a count of 0, the object is deleted once no handle is left.
    pub fn release(&self) -> Result<()> {
        let file = &self.file.0;
        let release = || match self.link_count() {
            0 => Err(Error::invalid("its link count is 0 already")),
            _ => file.count_links(&self.node, -1),
        };
        self.located(|| file.restructure(release))
    }

    /// The object's comment.
    pub fn comment(&self) -> Option<Vec<u8>> {
        let state = self.node.state.read();
        let body = state.header.first(MessageKind::COMMENT)?.body;
        body.split(|&byte| byte == 0).next().map(<[u8]>::to_vec)
    }

    /// Sets the object's comment; an empty one removes it.
    pub fn set_comment(&self, comment: &[u8]) -> Result<()> {
        let file = &self.file.0;
        let set = || {
            check_text(comment, "a comment")?;
            file.store.note(comment);
            let header = &mut self.node.state.write().header;
            if comment.is_empty() {
                header.remove_all(MessageKind::COMMENT);
            } else {
                let body = file.store.encode(|w| w.c_string(comment));
                file.set_encoded(header, MessageKind::COMMENT, &body, message_flags::UNSHAREABLE)?;
            }
            file.mark_changed(&self.node)
        };
        self.located(|| file.restructure(set))
    }
}

/// The format ends text at a NUL, so text with one inside would be stored cut.
pub(crate) fn check_text(text: &[u8], what: &str) -> Result<()> {
    if text.contains(&0) {
        return Err(Error::invalid(format!("{what} cannot hold a NUL: \"{}\"", printable(text))));
    }
    Ok(())
}

impl std::fmt::Debug for Object {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "<{} \"{}\">", self.kind(), printable(&self.path))
    }
}
