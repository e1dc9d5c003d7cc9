//! Types, shapes, sizes and values in few words. All that comes from a file is escaped.

use std::fmt::Write;

use h5x_core::format::{Class, Dataspace, Datatype, UNLIMITED};
use h5x_core::{Value, describe, printable};

/// Joins items until they pass `room` characters, and marks it if there are more, or `unseen` ones.
fn abridged<T>(
    items: impl IntoIterator<Item = T>,
    unseen: bool,
    room: usize,
    word: impl Fn(T, usize) -> String,
) -> String {
    let (mut words, mut used) = (Vec::new(), 0usize);
    for item in items {
        if used >= room && !words.is_empty() {
            return words.join(", ") + ", …";
        }
        let word = word(item, room.saturating_sub(used));
        used += word.chars().count() + 2;
        words.push(word);
    }
    words.extend(unseen.then(|| "…".to_owned()));
    words.join(", ")
}

/// The name of a type, whose members are listed for about `room` characters.
pub(super) fn type_name(datatype: &Datatype, room: usize) -> String {
    match &datatype.class {
        Class::String(_) => format!("string({})", datatype.size),
        Class::Opaque(tag) if tag.is_empty() => format!("opaque({})", datatype.size),
        Class::Opaque(tag) => format!("opaque({}, {})", datatype.size, quoted(tag, room)),
        Class::Compound(members) => {
            let members = abridged(members.iter(), false, room, |member, room| {
                format!("{}: {}", printable(&member.name), type_name(&member.datatype, room))
            });
            format!("{{{members}}}")
        }
        Class::Enum(enumeration) => {
            let names = enumeration.variants.iter().map(|variant| &variant.name[..]);
            // This is how h5py stores NumPy's booleans.
            if names.clone().eq([&b"FALSE"[..], b"TRUE"]) {
                return "bool".into();
            }
            format!("enum {{{}}}", abridged(names, false, room, |name, _| printable(name)))
        }
        Class::Sequence(base) => format!("list<{}>", type_name(base, room)),
        Class::Array(array) => {
            format!("{}{}", type_name(&array.base, room), dimensions(&array.shape, &array.shape))
        }
        Class::Complex(part) => format!("complex<{}>", type_name(part, room)),
        _ => {
            let name = describe(datatype);
            name.strip_prefix("big-endian ").map(|number| format!("{number}be")).unwrap_or(name)
        }
    }
}

/// For example `[10/∞, 3]`, whose first dimension can grow without limit.
pub(super) fn dimensions(shape: &[u64], max_shape: &[u64]) -> String {
    let dims =
        abridged(shape.iter().zip(max_shape), false, usize::MAX, |(dim, max), _| match *max {
            UNLIMITED => format!("{dim}/∞"),
            max if max != *dim => format!("{dim}/{max}"),
            _ => dim.to_string(),
        });
    format!("[{dims}]")
}

/// Empty for a scalar.
pub(super) fn shape(space: &Dataspace) -> String {
    match space.rank() {
        0 if space.is_null() => "(null)".into(),
        0 => String::new(),
        _ => dimensions(space.shape(), space.max_shape()),
    }
}

pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn byte_size(bytes: u64) -> String {
    let Some(power) = bytes.checked_ilog(1024).filter(|&power| power > 0) else {
        return format!("{bytes} B");
    };
    let (amount, unit) = (bytes as f64 / 1024f64.powi(power as i32), b"KMGTPE"[power as usize - 1]);
    format!("{amount:.*} {}iB", usize::from(amount < 100.0), char::from(unit))
}

/// Text between quotes, cut after about `room` characters.
pub(super) fn quoted(text: &[u8], room: usize) -> String {
    let mut starts = text.iter().enumerate().filter(|(_, byte)| **byte & 0xc0 != 0x80);
    let end = starts.nth(room.max(16)).map_or(text.len(), |(position, _)| position);
    let end = end.min(room.max(16).saturating_mul(4));
    let mut escaped = Vec::new();
    for &byte in &text[..end] {
        escaped.extend(matches!(byte, b'"' | b'\\').then_some(b'\\').into_iter().chain([byte]));
    }
    format!("\"{}{}\"", printable(&escaped), if end < text.len() { "…" } else { "" })
}

pub(super) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}

/// The shortest digits that give a float of this type back.
pub(super) fn float(value: f64, datatype: &Datatype) -> String {
    let narrow = value as f32;
    if datatype.size <= 4 && f64::from(narrow) == value {
        format!("{narrow:?}")
    } else {
        format!("{value:?}")
    }
}

pub(super) fn list(values: &[Value], unseen: bool, datatype: &Datatype, room: usize) -> String {
    format!("[{}]", abridged(values, unseen, room, |item, room| value(item, datatype, room)))
}

/// A value in about `room` characters.
pub(super) fn value(value: &Value, datatype: &Datatype, room: usize) -> String {
    let datatype = innermost(datatype);
    match value {
        Value::Null => "null".into(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => float(*number, datatype),
        Value::Complex(real, imaginary) => {
            let [real, imaginary] = [real, imaginary].map(|part| float(*part, datatype));
            format!("{real}{}{imaginary}i", if imaginary.starts_with('-') { "" } else { "+" })
        }
        Value::String(text) => quoted(text.as_bytes(), room),
        Value::Bytes(text) if is_text(datatype) => quoted(text, room),
        Value::Bytes(bytes) => {
            let shown = &bytes[..bytes.len().min(room.max(16) / 2)];
            format!("0x{}{}", hexadecimal(shown), if shown.len() < bytes.len() { "…" } else { "" })
        }
        Value::Enum(name, _) => printable(name.as_bytes()),
        Value::Compound(members) => {
            let members = abridged(
                members.iter().zip(datatype.members()),
                false,
                room,
                |((_, item), member), room| {
                    format!(
                        "{}: {}",
                        printable(&member.name),
                        self::value(item, &member.datatype, room)
                    )
                },
            );
            format!("{{{members}}}")
        }
        Value::List(items) => list(items, false, datatype, room),
        Value::Reference(reference) => {
            format!("&{}", printable(reference.file.as_deref().unwrap_or_default()))
        }
    }
}

pub(super) fn is_text(datatype: &Datatype) -> bool {
    matches!(datatype.class, Class::String(_) | Class::VarString(_))
}

/// The type at the bottom of any lists, or of the parts of a complex number.
pub(super) fn innermost(datatype: &Datatype) -> &Datatype {
    datatype.base().map_or(datatype, innermost)
}
