//! H5TB: tables, which are growing datasets of records with attributes that name their fields.

mod fields;
mod records;
mod transfer;

use crate::datatype::{self, Member};
use crate::prelude::*;
use crate::rows::{self, Rows};
use crate::{attribute, space};

/// The room that a caller gives for a field's name.
pub(crate) const HLTB_MAX_FIELD_LEN: c_int = 255;

/// The name of the attribute that holds the `NAME` or `FILL` of a field.
fn field_attribute(index: usize, what: &str) -> CString {
    CString::new(format!("FIELD_{index}_{what}")).unwrap_or_default()
}

/// The fields of a record of the caller's, as C lays them out, and the record's size.
fn native_fields(dataset: hid_t) -> Result<(Vec<Member>, usize)> {
    let native = datatype::native(*H5Dget_type(dataset)?)?;
    Ok((datatype::members(*native)?, H5Tget_size(*native)?))
}

/// Creates a table. `fill` is one record or null, and `records` may be null.
#[api]
fn H5TBmake_table(
    title: Str,
    location: hid_t,
    path: Str,
    field_count: hsize_t,
    count: hsize_t,
    record_size: usize,
    mut names: Out<Str>,
    offsets: In<usize>,
    datatypes: In<hid_t>,
    chunk: hsize_t,
    fill: Out<u8>,
    compress: c_int,
    records: In<u8>,
) -> Result<()> {
    let (title, n) = (required(&title)?, field_count.try_into()?);
    // SAFETY: the caller describes that many fields.
    let (names, offsets, types) =
        unsafe { (names.slice(n)?, offsets.slice(n)?, datatypes.slice(n)?) };
    let field = |index: usize| Member::new(required(&names[index])?, offsets[index], types[index]);
    let fields = (0..n).map(field).collect::<Result<Vec<_>>>()?;
    let record = datatype::compound(record_size, &fields)?;
    let list = rows::chunked(DEFAULT, chunk, (compress != 0).then_some(6))?;
    if !fill.is_null() {
        // SAFETY: the caller passes one record.
        unsafe { H5Pset_fill_value(*list, *record, fill.as_ptr()) }?;
    }
    let table = Rows::create(location, required(&path)?, *record, count, *list)?;
    if !records.is_null() {
        // SAFETY: the caller passes that many records.
        unsafe { table.write(0, count, *record, records.as_ptr()) }?;
    }
    for (name, text) in [(c"CLASS", c"TABLE"), (c"VERSION", c"3.0"), (c"TITLE", title)] {
        attribute::set_text(*table.dataset, name, text)?;
    }
    let fill_of =
        |field: &Member| (!fill.is_null()).then(|| fill.as_ptr().wrapping_add(field.offset));
    for (index, field) in fields.iter().enumerate() {
        // SAFETY: the field lies within the record.
        unsafe {
            describe_field(*table.dataset, index, field, fill_of(field).map(|at| at.cast_const()))
        }?;
    }
    table.close()
}

/// Writes the attributes of a field.
///
/// # Safety
/// `fill` is a value of the field's type.
unsafe fn describe_field(
    table: hid_t,
    index: usize,
    field: &Member,
    fill: Option<*const u8>,
) -> Result<()> {
    attribute::set_text(table, &field_attribute(index, "NAME"), &field.name)?;
    let Some(fill) = fill else { return Ok(()) };
    let name = field_attribute(index, "FILL");
    // SAFETY: the caller's promise.
    unsafe { attribute::set(table, &name, *field.datatype, *space::scalar()?, fill) }
}

/// Reads a field's fill value, if it has one.
fn fill_value(table: hid_t, index: usize, field: &Member) -> Result<Option<space::Elements>> {
    let Some(fill) = attribute::find(table, &field_attribute(index, "FILL"))? else {
        return Ok(None);
    };
    // PyTables stores arrays of the element type for fields that are arrays.
    let is_one_value = H5Sget_simple_extent_npoints(*H5Aget_space(*fill)?)? == 1
        && H5Tget_class(*H5Aget_type(*fill)?)? == H5Tget_class(*field.datatype)?;
    is_one_value.then(|| attribute::read(*fill, *field.datatype)).transpose()
}

/// Counts a table's fields and records.
#[api]
fn H5TBget_table_info(
    location: hid_t,
    path: Str,
    field_count: Out<hsize_t>,
    count: Out<hsize_t>,
) -> Result<()> {
    let table = Rows::open(location, &path)?;
    field_count.offer(H5Tget_nmembers(*table.datatype)?.into());
    count.offer(table.length);
    Ok(())
}

/// Describes a table's fields as C lays them out. Any of the results may be null.
#[api]
fn H5TBget_field_info(
    location: hid_t,
    path: Str,
    mut names: Out<Out<c_char>>,
    sizes: Out<usize>,
    offsets: Out<usize>,
    record_size: Out<usize>,
) -> Result<()> {
    let (fields, size) = native_fields(*Rows::open(location, &path)?.dataset)?;
    let field_sizes = fields.iter().map(|field| H5Tget_size(*field.datatype));
    record_size.offer(size);
    // SAFETY: the caller gives room for every field, and for every name.
    unsafe {
        sizes.offer_all(&field_sizes.collect::<Result<Vec<_>>>()?);
        offsets.offer_all(&fields.iter().map(|field| field.offset).collect::<Vec<_>>());
        for (name, field) in names.slice(fields.len()).into_iter().flatten().zip(&fields) {
            copy_name(field.name.to_bytes(), *name, HLTB_MAX_FIELD_LEN as usize);
        }
    }
    Ok(())
}

/// Copies the title of an open table.
#[api]
fn H5TBAget_title(table: hid_t, title: Out<c_char>) -> Result<()> {
    let text = attribute::text(table, c"TITLE")?.ok_or(Error(c"the table has no title"))?;
    // SAFETY: the caller gives room for it.
    unsafe { copy_name(text.to_bytes(), title, usize::MAX) };
    Ok(())
}

/// Reads the fill values of an open table into a record, and says whether it has any.
#[api]
fn H5TBAget_fill(
    _location: hid_t,
    _path: Str,
    table: hid_t,
    record: Out<std::ffi::c_uchar>,
) -> Result<bool> {
    ensure(!record.is_null(), c"the record is null")?;
    let mut has_any = false;
    for (index, field) in native_fields(table)?.0.iter().enumerate() {
        if fill_value(table, index, field)?.is_some() {
            let fill = H5Aopen(table, &field_attribute(index, "FILL"), DEFAULT)?;
            // SAFETY: it is one value, and the caller gives room for a record.
            unsafe { H5Aread(*fill, *field.datatype, record.as_ptr().add(field.offset)) }?;
            has_any = true;
        }
    }
    Ok(has_any)
}
