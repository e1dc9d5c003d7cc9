//! Adding and removing fields, which takes a new dataset.

use super::{describe_field, fill_value};
use crate::attribute;
use crate::datatype::{self, Member};
use crate::prelude::*;
use crate::rows::Rows;
use crate::space::Elements;

enum Change<'a> {
    /// A field with its position, the bytes of its fill value, and null or a value for each record.
    Insert(Member, usize, Option<&'a [u8]>, In<u8>),
    Delete(&'a CStr),
}

/// Replaces the table at `path` by a changed one, once that is complete.
fn rebuild(location: hid_t, path: Str, change: Change<'_>) -> Result<()> {
    let old = Rows::open(location, &path)?;
    let members = datatype::members(*old.datatype)?;
    let fills = members.iter().enumerate().map(|(n, field)| fill_value(*old.dataset, n, field));
    let fills = fills.collect::<Result<Vec<_>>>()?;
    let fills = fills.iter().map(|fill| fill.as_ref().map(Elements::bytes));
    let mut fields: Vec<_> = members.into_iter().zip(fills).collect();
    let mut column = None;
    match change {
        Change::Insert(field, position, fill, values) => {
            let size = H5Tget_size(*field.datatype)?;
            let record = datatype::compound(size, std::slice::from_ref(&field))?;
            column = (!values.is_null()).then_some((record, values));
            fields.insert(position.min(fields.len()), (field, fill));
        }
        Change::Delete(name) => {
            let removed = fields.extract_if(.., |(field, _)| *field.name == *name).count();
            ensure(removed > 0, c"the table has no such field")?;
        }
    }

    let (mut members, fills): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
    let mut fill = Vec::new();
    for (member, value) in members.iter_mut().zip(&fills) {
        member.offset = fill.len();
        fill.extend(value.unwrap_or_default());
        fill.resize(member.offset + H5Tget_size(*member.datatype)?, 0);
    }
    let record = datatype::compound(fill.len(), &members)?;
    let (list, space) = (old.creation_properties()?, H5Dget_space(*old.dataset)?);
    if fills.iter().any(Option::is_some) {
        // SAFETY: it is one record.
        unsafe { H5Pset_fill_value(*list, *record, fill.as_ptr()) }?;
    }
    let new = Rows::new(H5Dcreate_anon(location, *record, *space, *list, DEFAULT)?)?;
    // Fields match by name, and a new one keeps its fill value.
    let batch = ((1 << 24) / H5Tget_size(*old.datatype)?.max(1)).max(1);
    for start in (0..old.length).step_by(batch) {
        let end = old.length.min(start.saturating_add(batch as hsize_t));
        new.store(start, &old.load(start..end, *old.datatype)?)?;
    }
    attribute::copy(*old.dataset, *new.dataset, |name| !name.starts_with(b"FIELD_"))?;
    for (index, (member, fill)) in members.iter().zip(fills).enumerate() {
        // SAFETY: the value has the field's type.
        unsafe { describe_field(*new.dataset, index, member, fill.map(<[u8]>::as_ptr)) }?;
    }
    if let Some((record, values)) = column {
        // SAFETY: the C caller passes a value for each record.
        unsafe { new.write(0, new.length, *record, values.as_ptr()) }?;
    }

    H5Ldelete(location, required(&path)?, DEFAULT)?;
    H5Olink(*new.dataset, location, required(&path)?, DEFAULT, DEFAULT)?;
    new.close()
}

/// Adds a field at `position`. `fill` is one value or null; `values` has one per record, or is null.
#[api]
fn H5TBinsert_field(
    location: hid_t,
    path: Str,
    name: Str,
    datatype: hid_t,
    position: hsize_t,
    fill: In<u8>,
    values: In<u8>,
) -> Result<()> {
    let field = Member::new(required(&name)?, 0, datatype)?;
    // SAFETY: the caller passes one value, or none.
    let fill = unsafe { fill.slice(H5Tget_size(datatype)?) }.ok();
    rebuild(location, path, Change::Insert(field, position.try_into()?, fill, values))
}

/// Removes a field.
#[api]
fn H5TBdelete_field(location: hid_t, path: Str, name: Str) -> Result<()> {
    rebuild(location, path, Change::Delete(required(&name)?))
}
