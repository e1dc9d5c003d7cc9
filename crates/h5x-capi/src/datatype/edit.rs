//! What the calls that read or change a property have in common.
//!
//! An enumeration, sequence, array or complex type has the properties of the type it is built on.

use h5x_core::format::{Class, Datatype, MAX_TYPE_DEPTH};

use super::{State, Type};
use crate::prelude::*;

impl Type {
    pub(super) fn check_changeable(&self) -> Result<()> {
        ensure!(matches!(self.state, State::Transient), ARGS, CANTINIT, "datatype is read-only");
        Ok(())
    }
}

/// The innermost type that `datatype` is built on.
pub(super) fn leaf(datatype: &Datatype) -> &Datatype {
    datatype.base().map_or(datatype, leaf)
}

/// Reads a property of the [`leaf`] of a type, which `read` gives if its class has it.
pub(super) fn read_leaf<T>(id: hid_t, read: impl FnOnce(&Datatype) -> Option<T>) -> Result<T> {
    read(leaf(&id::get::<Type>(id)?.datatype)).ok_or_else(undefined)
}

/// Changes the type that `id` names, unless `change` fails.
pub(super) fn change(id: hid_t, change: impl FnOnce(&mut Datatype) -> Result<()>) -> Result<()> {
    id::update_in_place(id, |held: &mut Type| {
        held.check_changeable()?;
        let mut changed = held.datatype.clone();
        change(&mut changed)?;
        *held = Type::new(changed);
        Ok(())
    })
}

/// Changes the [`leaf`] of the type that `id` names.
pub(super) fn change_leaf(id: hid_t, edit: impl FnOnce(&mut Datatype) -> Result<()>) -> Result<()> {
    change(id, |datatype| in_leaf(datatype, edit))
}

/// Changes the [`leaf`] of `datatype`, and the sizes that follow from it.
pub(super) fn in_leaf(
    datatype: &mut Datatype,
    edit: impl FnOnce(&mut Datatype) -> Result<()>,
) -> Result<()> {
    let (base, copies) = match &mut datatype.class {
        Class::Enum(enumeration) => {
            let is_new = enumeration.variants.is_empty();
            ensure!(is_new, ARGS, CANTINIT, "operation not allowed after members are defined");
            (&mut Arc::make_mut(enumeration).base, 1)
        }
        Class::Array(array) => {
            let copies = array.element_count();
            (&mut Arc::make_mut(array).base, copies)
        }
        Class::Complex(part) => (Arc::make_mut(part), 2),
        Class::Sequence(base) => return in_leaf(Arc::make_mut(base), edit),
        _ => return edit(datatype),
    };
    in_leaf(base, edit)?;
    datatype.size = base.size.checked_mul(copies).ok_or_else(too_large)?;
    Ok(())
}

/// The type that `id` names, to be put inside another.
pub(super) fn nestable(id: hid_t) -> Result<Datatype> {
    fn depth(datatype: &Datatype) -> usize {
        1 + datatype.children().map(depth).max().unwrap_or(0)
    }
    let datatype = id::get::<Type>(id)?.datatype.clone();
    let fits = depth(&datatype) < MAX_TYPE_DEPTH;
    ensure!(fits, ARGS, BADVALUE, "types cannot be nested more than {MAX_TYPE_DEPTH} deep");
    Ok(datatype)
}

/// A number for a field of a datatype message.
pub(super) fn narrow<T: TryFrom<usize>>(number: usize) -> Result<T> {
    number.try_into().map_err(|_| error!(ARGS, BADVALUE, "{number} is more than a file can store"))
}

#[cold]
#[track_caller]
pub(super) fn undefined() -> Error {
    error!(DATATYPE, CANTINIT, "operation not defined for datatype class")
}

#[cold]
pub(super) fn too_large() -> Error {
    error!(ARGS, BADVALUE, "the datatype is too large")
}
