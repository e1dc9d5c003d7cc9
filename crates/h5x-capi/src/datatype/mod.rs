//! H5T: datatypes.

use h5x_core::format::Datatype;

use crate::object::Location;
use crate::prelude::*;

/// What a datatype id names.
#[derive(Clone)]
pub(crate) struct Type {
    /// As it lies in a client's memory, where a string is a pointer and a sequence an [`hvl_t`].
    pub datatype: Datatype,
    pub state: State,
}

/// What may be done with a [`Type`].
#[derive(Clone)]
pub(crate) enum State {
    Transient,
    /// It cannot be changed.
    ReadOnly,
    /// It can be neither changed nor closed.
    Immutable,
    Committed(Location),
}

impl Handle for Type {
    const KIND: id::H5I_type_t = id::H5I_DATATYPE;
    const NOUN: &str = "a datatype";
}

/// Registers the predefined ids.
pub(crate) fn predefine() {}
