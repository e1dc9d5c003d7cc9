//! The tree as JSON, written entry by entry.

use std::io::{self, Write};

use h5x_core::format::{Datatype, LinkTarget, UNLIMITED};
use h5x_core::{File, Value};
use serde_json::{Map, Value as Data, json};

use super::Listing;
use super::entry::{Array, Content, Entry};
use super::storage::{Place, Storage};
use super::words;

type Fields = Map<String, Data>;

pub(super) struct Json<'a> {
    out: &'a mut dyn Write,
    file_size: u64,
    /// How many lists of members are open.
    depth: usize,
    /// Whether the innermost of them has a member already.
    needs_comma: bool,
}

impl<'a> Json<'a> {
    pub(super) fn new(out: &'a mut dyn Write, file: &File) -> Self {
        Self { out, file_size: file.size(), depth: 0, needs_comma: false }
    }

    fn close_to(&mut self, depth: usize) -> io::Result<()> {
        while self.depth > depth {
            self.out.write_all(b"]}")?;
            (self.depth, self.needs_comma) = (self.depth - 1, true);
        }
        Ok(())
    }
}

impl Listing for Json<'_> {
    fn add(&mut self, entry: &Entry, branches: &[bool]) -> io::Result<()> {
        self.close_to(branches.len())?;
        let mut fields = entry_fields(entry);
        if branches.is_empty() {
            set(&mut fields, "file_size", self.file_size);
        }
        let mut text = without_controls(serde_json::to_string(&fields)?);
        let is_open = matches!(entry.content, Content::Group { is_open: true, .. });
        if is_open {
            text.pop();
            text.push_str(",\"members\":[");
            self.depth += 1;
        }
        let comma = if std::mem::replace(&mut self.needs_comma, !is_open) { "," } else { "" };
        write!(self.out, "{comma}{text}")
    }

    fn finish(&mut self) -> io::Result<()> {
        self.close_to(0)?;
        writeln!(self.out)
    }
}

/// JSON lets the control characters above ASCII's stand, but a terminal would obey them.
fn without_controls(text: String) -> String {
    if !text.contains(char::is_control) {
        return text;
    }
    let escape = |control: char| format!("\\u{:04x}", u32::from(control));
    text.chars().map(|c| if c.is_control() { escape(c) } else { c.into() }).collect()
}

fn set(fields: &mut Fields, name: &str, value: impl Into<Data>) {
    fields.insert(name.to_owned(), value.into());
}

fn text(bytes: &[u8]) -> Data {
    String::from_utf8_lossy(bytes).into()
}

/// A name, with its exact bytes beside it if they are not UTF-8.
fn named(name: &[u8]) -> Fields {
    let mut fields = Fields::new();
    set(&mut fields, "name", text(name));
    if str::from_utf8(name).is_err() {
        set(&mut fields, "name_hex", words::hexadecimal(name));
    }
    fields
}

fn entry_fields(entry: &Entry) -> Fields {
    let mut fields = named(&entry.name);
    set(&mut fields, "path", text(&entry.path));
    let (kind, details) = match &entry.content {
        Content::Group { member_count, .. } => {
            ("group".into(), json!({ "member_count": member_count }))
        }
        Content::Dataset(array, storage) => {
            let mut details = array_fields(array);
            details.extend(storage.iter().flat_map(storage_fields));
            ("dataset".into(), details.into())
        }
        Content::Datatype(datatype) => {
            ("datatype".into(), json!({ "type": words::type_name(datatype, usize::MAX) }))
        }
        Content::Again(kind, first) => (kind.to_string(), json!({ "same_as": text(first) })),
        Content::Link { target, dangles } => match target {
            LinkTarget::Soft(path) => {
                ("soft link".into(), json!({ "target": text(path), "dangling": dangles }))
            }
            LinkTarget::External { file, path } => (
                "external link".into(),
                json!({ "file": text(file), "target": text(path), "dangling": dangles }),
            ),
            LinkTarget::UserDefined { class, .. } => {
                ("user-defined link".into(), json!({ "class": class }))
            }
            LinkTarget::Hard(_) => ("unknown".into(), Data::Null),
        },
        Content::Unreadable => ("unknown".into(), Data::Null),
    };
    set(&mut fields, "kind", kind);
    if let Data::Object(details) = details {
        fields.extend(details);
    }
    if let Some(comment) = &entry.comment {
        set(&mut fields, "comment", text(comment));
    }
    if matches!(entry.content, Content::Group { .. } | Content::Dataset(..) | Content::Datatype(_))
    {
        let attributes = entry.attributes.iter().map(|(name, array)| {
            named(name).into_iter().chain(array_fields(array)).collect::<Fields>()
        });
        set(&mut fields, "attributes", attributes.collect::<Data>());
    }
    if !entry.errors.is_empty() {
        set(&mut fields, "errors", entry.errors.clone());
    }
    fields
}

fn array_fields(array: &Array) -> Fields {
    let (mut fields, space) = (Fields::new(), &array.space);
    set(&mut fields, "type", words::type_name(&array.datatype, usize::MAX));
    if let Some(path) = &array.type_path {
        set(&mut fields, "committed_type", text(path));
    }
    set(&mut fields, "shape", (!space.is_null()).then(|| space.shape().to_vec()));
    if space.is_growable() {
        let limits = space.max_shape().iter().map(|&max| (max != UNLIMITED).then_some(max));
        set(&mut fields, "max_shape", limits.collect::<Data>());
    }
    if !array.values.is_empty() {
        set(&mut fields, "value", nested(&array.values, space.shape(), &array.datatype));
    }
    fields
}

fn storage_fields(storage: &Storage) -> Fields {
    let details = match &storage.place {
        Place::Compact => json!({ "layout": "compact" }),
        Place::Contiguous => json!({ "layout": "contiguous" }),
        Place::Chunked { shape, stored, total } => json!({
            "layout": "chunked",
            "chunks": shape[..],
            "chunk_count": total,
            "stored_chunk_count": stored,
        }),
        Place::External(files) => {
            json!({ "layout": "external", "files": files.iter().map(|name| text(name)).collect::<Data>() })
        }
        Place::Virtual(sources) => {
            let sources = sources
                .iter()
                .map(|(file, path)| json!({ "file": text(file), "path": text(path) }));
            json!({ "layout": "virtual", "sources": sources.collect::<Data>() })
        }
    };
    let mut fields = if let Data::Object(fields) = details { fields } else { Fields::new() };
    set(&mut fields, "filters", storage.codecs.iter().map(ToString::to_string).collect::<Data>());
    set(&mut fields, "size", storage.size);
    set(&mut fields, "stored_size", storage.stored_size);
    if let Some(ratio) = storage.ratio() {
        set(&mut fields, "ratio", (ratio * 1000.0).round() / 1000.0);
    }
    fields
}

/// All the values of an array of `shape`, as lists of lists.
fn nested(values: &[Value], shape: &[u64], datatype: &Datatype) -> Data {
    let Some((&length, rest)) = shape.split_first() else { return data(&values[0], datatype) };
    values.chunks(values.len() / length as usize).map(|row| nested(row, rest, datatype)).collect()
}

fn data(value: &Value, datatype: &Datatype) -> Data {
    let datatype = words::innermost(datatype);
    let float = |number: f64| match number {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ if number.is_nan() => "NaN".into(),
        _ => Data::from(words::float(number, datatype).parse().unwrap_or(number)),
    };
    match value {
        Value::Null => Data::Null,
        Value::Integer(number) => {
            serde_json::to_value(number).unwrap_or_else(|_| number.to_string().into())
        }
        Value::Float(number) => float(*number),
        Value::Complex(real, imaginary) => {
            json!({ "real": float(*real), "imaginary": float(*imaginary) })
        }
        Value::String(text) | Value::Enum(text, _) => text.as_str().into(),
        Value::Bytes(bytes) if words::is_text(datatype) => text(bytes),
        Value::Bytes(bytes) => json!({ "hex": words::hexadecimal(bytes) }),
        Value::Compound(members) => {
            let members = members.iter().zip(datatype.members());
            members
                .map(|((name, value), member)| (name.as_str(), data(value, &member.datatype)))
                .collect()
        }
        Value::List(items) => items.iter().map(|item| data(item, datatype)).collect(),
        Value::Reference(reference) => {
            json!({ "reference": text(reference.file.as_deref().unwrap_or_default()) })
        }
    }
}
