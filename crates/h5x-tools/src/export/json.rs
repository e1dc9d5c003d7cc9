//! JSON Lines: an object for each row.

use std::io;

use h5x_core::{Arena, Result};

use super::element::{Element, Field, Kind};
use super::number::{Specials, push_float, push_hexadecimal, push_index, push_integer};
use super::table::Table;
use super::{Sink, TEXT_PIECE_SIZE};

/// JSON has no words for these.
const SPECIALS: Specials = ["null", "\"Infinity\"", "\"-Infinity\""];

pub(super) fn write(table: &Table<'_>, out: Sink<'_>) -> Result<()> {
    let names = table.index_names.iter().chain(table.columns.iter().map(|column| &column.name));
    let mut keys = Vec::new();
    for name in names {
        let mut key = vec![if keys.is_empty() { b'{' } else { b',' }];
        push_key(&mut key, name)?;
        keys.push(key);
    }
    let (index_keys, keys) = keys.split_at(table.index_names.len());
    table.encode(
        TEXT_PIECE_SIZE,
        |rows| {
            let mut text = Vec::with_capacity(4 * TEXT_PIECE_SIZE);
            table.each_row(rows, |indices, row| {
                for (key, &index) in index_keys.iter().zip(indices) {
                    text.extend_from_slice(key);
                    push_index(&mut text, index);
                }
                for (key, column) in keys.iter().zip(&table.columns) {
                    text.extend_from_slice(key);
                    push_value(&mut text, table, &column.element, column.of(row), rows.arena)?;
                }
                text.extend_from_slice(b"}\n");
                Ok(())
            })?;
            Ok(text)
        },
        |text| Ok(out.write_all(&text)?),
    )
}

fn push_string(out: &mut Vec<u8>, text: &str) -> Result<()> {
    Ok(serde_json::to_writer(out, text).map_err(io::Error::from)?)
}

fn push_key(out: &mut Vec<u8>, name: &str) -> Result<()> {
    push_string(out, name).map(|()| out.push(b':'))
}

pub(super) fn push_value(
    out: &mut Vec<u8>,
    table: &Table<'_>,
    element: &Element,
    bytes: &[u8],
    arena: &Arena,
) -> Result<()> {
    match &element.kind {
        Kind::Bool => out.extend_from_slice(if bytes == [0] { b"false" } else { b"true" }),
        Kind::Integer { signed } => push_integer(out, bytes, *signed),
        Kind::Float => push_float(out, bytes, &SPECIALS),
        Kind::Enum { .. } | Kind::Text | Kind::VarText | Kind::Reference => {
            push_string(out, &table.text(element, bytes, arena)?)?;
        }
        Kind::Opaque => {
            out.push(b'"');
            push_hexadecimal(out, bytes);
            out.push(b'"');
        }
        Kind::Record { fields, .. } => push_all(out, *b"{}", fields, |out, field: &Field| {
            push_key(out, &field.name)?;
            push_value(out, table, &field.element, field.of(bytes), arena)
        })?,
        Kind::Array(base) | Kind::Sequence(base) => {
            let items = element.items(bytes, arena).chunks_exact(base.size());
            push_all(out, *b"[]", items, |out, item| push_value(out, table, base, item, arena))?;
        }
    }
    Ok(())
}

fn push_all<T>(
    out: &mut Vec<u8>,
    [open, close]: [u8; 2],
    items: impl IntoIterator<Item = T>,
    push: impl Fn(&mut Vec<u8>, T) -> Result<()>,
) -> Result<()> {
    out.push(open);
    for (position, item) in items.into_iter().enumerate() {
        if position > 0 {
            out.push(b',');
        }
        push(out, item)?;
    }
    out.push(close);
    Ok(())
}
