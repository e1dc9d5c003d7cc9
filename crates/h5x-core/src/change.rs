//! The entries of the batches that link and attribute indexes take.

use bytes::Bytes;
use h5x_format::Link;

/// Sets or removes the link of one name. A batch is sorted by name, and has each name once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkChange<'a> {
    pub name: &'a [u8],
    pub link: Option<&'a Link>,
}

/// An attribute as dense storage holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StoredAttribute {
    /// The attribute message itself, never a pointer to it.
    pub message: Bytes,
    pub creation_order: u32,
    /// The message's ID, if it lives in the shared-message heap.
    pub shared: Option<[u8; 8]>,
}

/// Sets or removes the attribute of one name. A batch is sorted by name, and has each name once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AttributeChange<'a> {
    pub name: &'a [u8],
    pub attribute: Option<&'a StoredAttribute>,
}
