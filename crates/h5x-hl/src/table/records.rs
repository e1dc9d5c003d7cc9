//! Adding records to a table, and removing them.

use std::ops::Range;

use super::transfer::{Fields, Layout, open};
use crate::prelude::*;
use crate::rows::Rows;
use crate::{attribute, datatype};

/// Adds records at a table's end.
#[api]
fn H5TBappend_records(
    location: hid_t,
    path: Str,
    count: hsize_t,
    record_size: usize,
    offsets: In<usize>,
    sizes: In<usize>,
    records: In<u8>,
) -> Result<()> {
    let (mut table, record) =
        open(location, path, Fields::All, Layout(record_size, offsets, sizes))?;
    // SAFETY: the caller passes that many records.
    unsafe { table.insert(table.length, count, *record, records.as_ptr()) }?;
    table.close()
}

/// Adds records before the record `start`.
#[api]
fn H5TBinsert_record(
    location: hid_t,
    path: Str,
    start: hsize_t,
    count: hsize_t,
    record_size: usize,
    offsets: In<usize>,
    sizes: In<usize>,
    records: Out<u8>,
) -> Result<()> {
    let (mut table, record) =
        open(location, path, Fields::All, Layout(record_size, offsets, sizes))?;
    // SAFETY: the caller passes that many records.
    unsafe { table.insert(start, count, *record, records.as_ptr()) }?;
    table.close()
}

/// Removes records, and closes the gap.
#[api]
fn H5TBdelete_record(location: hid_t, path: Str, start: hsize_t, count: hsize_t) -> Result<()> {
    let mut table = Rows::open(location, &path)?;
    let moved = table.load(table.range(start, count)?.end..table.length, *table.datatype)?;
    // Shrinking comes first, since a dataset without chunks refuses it.
    table.resize(table.length - count)?;
    table.store(start, &moved)?;
    table.close()
}

/// Puts `rows` of `source` before the record `start` of `target`. Fields match by position.
fn copy(source: &Rows, rows: Range<hsize_t>, target: &mut Rows, start: hsize_t) -> Result<()> {
    let mut fields = datatype::members(*source.datatype)?;
    let names = datatype::members(*target.datatype)?;
    ensure(fields.len() == names.len(), c"the tables differ in their number of fields")?;
    fields.iter_mut().zip(names).for_each(|(field, named)| field.name = named.name);
    let renamed = datatype::compound(H5Tget_size(*source.datatype)?, &fields)?;
    let count = rows.end - rows.start;
    let records = source.load(rows, *source.datatype)?;
    // SAFETY: the two types differ only in their names.
    unsafe { target.insert(start, count, *renamed, records.as_ptr()) }
}

/// Copies records of one table to before the record `target_start` of another.
#[api]
fn H5TBadd_records_from(
    location: hid_t,
    source: Str,
    start: hsize_t,
    count: hsize_t,
    target: Str,
    target_start: hsize_t,
) -> Result<()> {
    let (source, mut target) = (Rows::open(location, &source)?, Rows::open(location, &target)?);
    copy(&source, source.range(start, count)?, &mut target, target_start)?;
    drop(source);
    target.close()
}

/// Makes a table at `first_location` with the records of two others.
#[api]
fn H5TBcombine_tables(
    first_location: hid_t,
    first: Str,
    second_location: hid_t,
    second: Str,
    path: Str,
) -> Result<()> {
    let sources = [Rows::open(first_location, &first)?, Rows::open(second_location, &second)?];
    let (model, path) = (&sources[0], required(&path)?);
    let list = H5Dget_create_plist(*model.dataset)?;
    let mut table = Rows::create(first_location, path, *model.datatype, 0, *list)?;
    let mut fill = || {
        attribute::set_text(*table.dataset, c"TITLE", c"Merge table")?;
        let is_of_tables =
            |name: &[u8]| matches!(name, b"CLASS" | b"VERSION") || name.starts_with(b"FIELD_");
        attribute::copy(*model.dataset, *table.dataset, is_of_tables)?;
        sources.iter().try_for_each(|source| {
            let end = table.length;
            copy(source, 0..source.length, &mut table, end)
        })
    };
    fill().or_else(|error| H5Ldelete(first_location, path, DEFAULT).and(Err(error)))?;
    table.close()
}
