//! H5T: datatypes.

mod atomic;
mod committed;
mod compound;
mod derived;
mod edit;
mod enumeration;
mod float;
mod lifecycle;
mod member_index;
pub(crate) mod predefined;
mod text;
pub(crate) mod types;

use h5x_core::NamedDatatype;
use h5x_core::format::{Address, Datatype};

pub(crate) use self::lifecycle::{decode, encode};
use self::member_index::MemberIndex;
pub(crate) use self::predefined::predefine;
use crate::object::Location;
use crate::prelude::*;

/// What a datatype id names.
#[derive(Clone)]
pub(crate) struct Type {
    /// As it lies in a client's memory, where a string is a pointer and a sequence an [`hvl_t`].
    pub datatype: Datatype,
    pub state: State,
    /// Kept while a client inserts many members.
    index: Option<Arc<MemberIndex>>,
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

    fn close(self: Arc<Self>, _id: hid_t) -> Result<()> {
        match Arc::into_inner(self) {
            Some(Self { state: State::Committed(location), .. }) => location.close(),
            _ => Ok(()),
        }
    }
}

impl Type {
    /// A type that may be changed. `datatype` is laid out for a client's memory.
    pub(crate) fn new(datatype: Datatype) -> Self {
        Self::with_state(datatype, State::Transient)
    }

    pub(crate) fn with_state(datatype: Datatype, state: State) -> Self {
        Self { datatype, state, index: None }
    }

    /// The committed type at `location`.
    pub(crate) fn open(location: Location) -> Result<Self> {
        let named = location.object().clone().into_datatype()?;
        Ok(Self::with_state(to_memory(named.datatype()), State::Committed(location)))
    }

    /// The type of the dataset `owner`, or of one of the attributes of `owner`.
    pub(crate) fn from_file(
        owner: &Location,
        stored: &Datatype,
        committed: Option<Address>,
    ) -> Result<Self> {
        let state = match committed {
            Some(address) => {
                let object = owner.object().file().object_at(address)?;
                State::Committed(Location::new(owner.opening().clone(), object))
            }
            None => State::ReadOnly,
        };
        Ok(Self::with_state(to_memory(stored), state))
    }

    /// Where the type is, if it is committed.
    pub(crate) fn location(&self) -> Option<&Location> {
        match &self.state {
            State::Committed(location) => Some(location),
            _ => None,
        }
    }

    /// The type as the file of `place` stores it, and its object if it is committed in that file.
    pub(crate) fn for_file(&self, place: &Location) -> Result<(Datatype, Option<NamedDatatype>)> {
        let is_empty = lifecycle::is_empty(&self.datatype.class);
        ensure!(!is_empty, ARGS, BADTYPE, "datatype is not sensible: it has no members");
        let file = place.object().file();
        let object = self.location().map(Location::object);
        let shared = object.filter(|object| object.file().id() == file.id());
        let named = shared.map(|object| object.clone().into_datatype()).transpose()?;
        Ok((self.datatype.for_file(file.superblock().widths), named))
    }
}

/// `stored` as it lies in a client's memory.
pub(crate) fn to_memory(stored: &Datatype) -> Datatype {
    stored.for_c()
}

/// Whether `H5Tequal` holds.
pub(crate) fn same(a: &Datatype, b: &Datatype) -> bool {
    a.is_equivalent(b)
}
