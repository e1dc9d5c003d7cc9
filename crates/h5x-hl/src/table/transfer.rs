//! Reading and writing a table's records, whole or by field.

use crate::datatype::{self, Member};
use crate::prelude::*;
use crate::rows::Rows;

/// Which fields the caller's records have.
pub(super) enum Fields {
    All,
    /// Names between commas. The caller's arrays list them in the table's order.
    Named(Str),
    Numbered(hsize_t, In<c_int>),
}

/// How the caller's records lie in memory: their size, and the offsets and sizes of their fields.
pub(super) struct Layout(pub usize, pub In<usize>, pub In<usize>);

/// Opens a table, and gives the type of the caller's records.
pub(super) fn open(
    location: hid_t,
    path: Str,
    fields: Fields,
    layout: Layout,
) -> Result<(Rows, Id)> {
    let table = Rows::open(location, &path)?;
    let stored = datatype::members(*table.datatype)?;
    let chosen: Vec<&Member> = match fields {
        Fields::All => stored.iter().collect(),
        Fields::Named(names) => {
            let names: Vec<_> = names.bytes()?.split(|&byte| byte == b',').collect();
            stored.iter().filter(|field| names.contains(&field.name.to_bytes())).collect()
        }
        Fields::Numbered(count, numbers) => {
            // SAFETY: the caller passes that many.
            let numbers = unsafe { numbers.slice(count.try_into()?) }?.iter();
            let fields = numbers.map(|&number| stored.get(usize::try_from(number).ok()?));
            fields.collect::<Option<_>>().unwrap_or_default()
        }
    };
    ensure(!chosen.is_empty(), c"the table has no such field")?;

    let Layout(record_size, offsets, sizes) = layout;
    // SAFETY: the caller describes each of the fields. One field alone needs no offset.
    let (offsets, sizes) =
        unsafe { (offsets.slice(chosen.len()).ok(), sizes.slice(chosen.len())?) };
    let member = |(index, field): (usize, &&Member)| {
        let datatype = datatype::native(*field.datatype)?;
        if sizes[index] < H5Tget_size(*datatype)? {
            H5Tset_size(*datatype, sizes[index])?;
        }
        let offset = offsets.map_or(0, |offsets| offsets[index]);
        Ok(Member { name: field.name.clone(), offset, datatype })
    };
    let members = chosen.iter().enumerate().map(member).collect::<Result<Vec<_>>>()?;
    Ok((table, datatype::compound(record_size, &members)?))
}

fn read(
    (table, record): (Rows, Id),
    start: hsize_t,
    count: hsize_t,
    records: Out<u8>,
) -> Result<()> {
    // SAFETY: the C caller gives room for that many records.
    unsafe { table.read(start, count, *record, records.as_ptr()) }
}

fn write(
    (table, record): (Rows, Id),
    start: hsize_t,
    count: hsize_t,
    records: In<u8>,
) -> Result<()> {
    // SAFETY: the C caller passes that many records.
    unsafe { table.write(start, count, *record, records.as_ptr()) }?;
    table.close()
}

/// Reads every record of a table.
#[api]
fn H5TBread_table(
    location: hid_t,
    path: Str,
    record_size: usize,
    offsets: In<usize>,
    sizes: In<usize>,
    records: Out<u8>,
) -> Result<()> {
    let opened = open(location, path, Fields::All, Layout(record_size, offsets, sizes))?;
    let count = opened.0.length;
    read(opened, 0, count, records)
}

macro_rules! transfers {
    ($($(#[$doc:meta])* $name:ident($($extra:ident: $type:ty),*) = $run:ident($buffer:ty, $fields:expr);)*) => {$(
        $(#[$doc])*
        #[api]
        fn $name(
            location: hid_t,
            path: Str,
            $($extra: $type,)*
            start: hsize_t,
            count: hsize_t,
            record_size: usize,
            offsets: In<usize>,
            sizes: In<usize>,
            records: $buffer,
        ) -> Result<()> {
            let layout = Layout(record_size, offsets, sizes);
            $run(open(location, path, $fields, layout)?, start, count, records)
        }
    )*};
}

transfers! {
    /// Reads some records.
    H5TBread_records() = read(Out<u8>, Fields::All);
    /// Reads the fields whose names stand between commas, in the table's order.
    H5TBread_fields_name(names: Str) = read(Out<u8>, Fields::Named(names));
    /// Reads the fields with these numbers.
    H5TBread_fields_index(field_count: hsize_t, fields: In<c_int>) =
        read(Out<u8>, Fields::Numbered(field_count, fields));
    /// Overwrites some records.
    H5TBwrite_records() = write(In<u8>, Fields::All);
    /// Overwrites the fields whose names stand between commas, in the table's order.
    H5TBwrite_fields_name(names: Str) = write(In<u8>, Fields::Named(names));
    /// Overwrites the fields with these numbers.
    H5TBwrite_fields_index(field_count: hsize_t, fields: In<c_int>) =
        write(In<u8>, Fields::Numbered(field_count, fields));
}
