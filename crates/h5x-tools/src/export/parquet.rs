//! Parquet. Each thread encodes and compresses a row group of its own.

use std::io;
use std::sync::Arc;

use ::parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use ::parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use ::parquet::data_type::ByteArray;
use ::parquet::errors::ParquetError;
use ::parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesPtr};
use ::parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use ::parquet::schema::types::{ColumnDescPtr, SchemaDescriptor, Type, TypePtr};
use bytes::Bytes;
use h5x_core::{Arena, Error, Result};

use super::element::{Element, Field, Kind, integer};
use super::table::{Rows, Table};
use super::{Sink, unsupported};

/// The bytes of elements in a row group.
const GROUP_SIZE: usize = 4 << 20;
/// So many values of a column wait to be encoded together, unless one row has more.
const BATCH: usize = 8192;

/// The step from a value to one inside it.
#[derive(Clone, Copy)]
enum Step<'a> {
    Field(&'a Field),
    /// To each item, of this size, of an array or sequence.
    Items(&'a Element, usize),
}

/// Where the values of one of the file's columns come from.
enum Source<'a> {
    Index(usize),
    Values(Vec<Step<'a>>, &'a Element),
}

fn failure(error: ParquetError) -> Error {
    match error {
        ParquetError::External(cause) => {
            cause.downcast::<io::Error>().map_or_else(io::Error::other, |cause| *cause).into()
        }
        other => unsupported(other.to_string()),
    }
}

pub(super) fn write(table: &Table<'_>, out: Sink<'_>) -> Result<()> {
    let mut sources = Vec::new();
    let schema = schema(table, &mut sources).map_err(failure)?;
    let descriptor = SchemaDescriptor::new(schema.clone());
    let properties = Arc::new(properties(&descriptor));
    let mut file = SerializedFileWriter::new(out, schema, properties.clone()).map_err(failure)?;
    let mut append = |chunks: Vec<(Bytes, ColumnCloseResult)>| {
        let mut group = file.next_row_group()?;
        chunks.into_iter().try_for_each(|(bytes, closed)| group.append_column(&bytes, closed))?;
        group.close().map(drop)
    };
    table.encode(
        GROUP_SIZE,
        |rows| {
            let columns = sources.iter().zip(descriptor.columns());
            columns
                .map(|(source, column)| chunk(table, rows, source, column, &properties))
                .collect()
        },
        |chunks| append(chunks).map_err(failure),
    )?;
    file.close().map(drop).map_err(failure)
}

fn properties(descriptor: &SchemaDescriptor) -> WriterProperties {
    // Indexes of pages would stay in memory until the file is whole.
    let mut builder = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true);
    // Measurements seldom repeat, so that a dictionary only costs time.
    for column in descriptor.columns() {
        if matches!(column.physical_type(), Physical::FLOAT | Physical::DOUBLE) {
            builder = builder.set_column_dictionary_enabled(column.path().clone(), false);
        }
    }
    builder.build()
}

fn schema<'a>(
    table: &'a Table<'_>,
    sources: &mut Vec<Source<'a>>,
) -> Result<TypePtr, ParquetError> {
    let mut fields = Vec::new();
    for (position, name) in table.index_names.iter().enumerate() {
        sources.push(Source::Index(position));
        fields.push(primitive(name, Physical::INT64, None)?);
    }
    for column in &table.columns {
        fields.push(node(&column.name, &column.element, &[Step::Field(column)], sources)?);
    }
    Type::group_type_builder("schema").with_fields(fields).build().map(Arc::new)
}

fn primitive(
    name: &str,
    physical: Physical,
    logical: Option<LogicalType>,
) -> Result<TypePtr, ParquetError> {
    let builder = Type::primitive_type_builder(name, physical).with_logical_type(logical);
    builder.with_repetition(Repetition::REQUIRED).build().map(Arc::new)
}

/// The type for the `element` that `path` leads to. Its columns join `sources`.
fn node<'a>(
    name: &str,
    element: &'a Element,
    path: &[Step<'a>],
    sources: &mut Vec<Source<'a>>,
) -> Result<TypePtr, ParquetError> {
    let group = |name, repetition, logical, fields| {
        let builder = Type::group_type_builder(name).with_logical_type(logical);
        builder.with_repetition(repetition).with_fields(fields).build().map(Arc::new)
    };
    let mut inner = |name, element, step| node(name, element, &[path, &[step]].concat(), sources);
    let size = element.size();
    let (physical, logical) = match &element.kind {
        Kind::Record { fields, .. } => {
            let fields = fields.iter().map(|it| inner(&it.name, &it.element, Step::Field(it)));
            return group(name, Repetition::REQUIRED, None, fields.collect::<Result<_, _>>()?);
        }
        Kind::Array(base) | Kind::Sequence(base) => {
            let item = inner("element", base, Step::Items(element, base.size()))?;
            let list = group("list", Repetition::REPEATED, None, vec![item])?;
            return group(name, Repetition::REQUIRED, Some(LogicalType::List), vec![list]);
        }
        Kind::Bool => (Physical::BOOLEAN, None),
        &Kind::Integer { signed } => {
            let physical = if size <= 4 { Physical::INT32 } else { Physical::INT64 };
            (physical, Some(LogicalType::integer(8 * size as i8, signed)))
        }
        Kind::Float => (if size == 4 { Physical::FLOAT } else { Physical::DOUBLE }, None),
        Kind::Opaque => (Physical::BYTE_ARRAY, None),
        Kind::Enum { .. } | Kind::Text | Kind::VarText | Kind::Reference => {
            (Physical::BYTE_ARRAY, Some(LogicalType::String))
        }
    };
    sources.push(Source::Values(path.to_vec(), element));
    primitive(name, physical, logical)
}

/// Values of one column, with the levels by which Parquet tells which lists they are in.
struct Batch<T> {
    values: Vec<T>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl<T> Batch<T> {
    /// Adds what `path` leads to from `bytes`. Those lie within `depth` lists, of which the first
    /// `repeated` have had an item before.
    fn gather(
        &mut self,
        (mut path, mut bytes): (&[Step<'_>], &[u8]),
        (depth, repeated): (i16, i16),
        arena: &Arena,
        value: &impl Fn(&[u8]) -> Result<T>,
    ) -> Result<()> {
        while let [Step::Field(field), rest @ ..] = path {
            (path, bytes) = (rest, field.of(bytes));
        }
        if let [Step::Items(list, size), rest @ ..] = path {
            let items = list.items(bytes, arena);
            for (position, item) in items.chunks_exact(*size).enumerate() {
                let levels = (depth + 1, if position == 0 { repeated } else { depth + 1 });
                self.gather((rest, item), levels, arena, value)?;
            }
            if !items.is_empty() {
                return Ok(());
            }
        } else {
            self.values.push(value(bytes)?);
        }
        self.definitions.push(depth);
        self.repetitions.push(repeated);
        Ok(())
    }
}

/// Passes the values of one column to `write`, a batch at a time.
fn feed<T>(
    (table, rows, source): (&Table<'_>, Rows<'_>, &Source<'_>),
    value: impl Fn(&[u8]) -> Result<T>,
    mut write: impl FnMut(&[T], Option<&[i16]>, Option<&[i16]>) -> Result<usize, ParquetError>,
) -> Result<()> {
    let mut batch = Batch { values: Vec::new(), definitions: Vec::new(), repetitions: Vec::new() };
    let mut flush = |batch: &mut Batch<T>| {
        write(&batch.values, Some(&batch.definitions), Some(&batch.repetitions))
            .map_err(failure)?;
        batch.values.clear();
        batch.definitions.clear();
        batch.repetitions.clear();
        Ok(())
    };
    table.each_row(rows, |indices, row| {
        let start = match source {
            Source::Index(position) => (&[][..], &indices[*position].to_le_bytes()[..]),
            Source::Values(path, _) => (&path[..], row),
        };
        batch.gather(start, (0, 0), rows.arena, &value)?;
        if batch.definitions.len() >= BATCH { flush(&mut batch) } else { Ok(()) }
    })?;
    flush(&mut batch)
}

/// The encoded pages of one column of `rows`.
fn chunk(
    table: &Table<'_>,
    rows: Rows<'_>,
    source: &Source<'_>,
    column: &ColumnDescPtr,
    properties: &WriterPropertiesPtr,
) -> Result<(Bytes, ColumnCloseResult)> {
    let mut sink = TrackedWrite::new(Vec::new());
    let pages = Box::new(SerializedPageWriter::new(&mut sink));
    let mut writer = get_column_writer(column.clone(), properties.clone(), pages);
    let element = if let Source::Values(_, element) = source { Some(*element) } else { None };
    let signed = matches!(element, Some(Element { kind: Kind::Integer { signed: true }, .. }));
    let number = |bytes: &[u8]| integer(bytes, signed);
    let string = |bytes: &[u8]| match element.filter(|it| !matches!(it.kind, Kind::Opaque)) {
        Some(element) => Ok(ByteArray::from(&*table.text(element, bytes, rows.arena)?)),
        None => Ok(ByteArray::from(bytes)),
    };
    macro_rules! feed {
        ($writer:ident, $value:expr) => {
            feed((table, rows, source), $value, |a, b, c| $writer.write_batch(a, b, c))
        };
    }
    match &mut writer {
        ColumnWriter::BoolColumnWriter(it) => feed!(it, |bytes| Ok(bytes != [0])),
        ColumnWriter::Int32ColumnWriter(it) => feed!(it, |bytes| Ok(number(bytes) as i32)),
        ColumnWriter::Int64ColumnWriter(it) => feed!(it, |bytes| Ok(number(bytes) as i64)),
        ColumnWriter::FloatColumnWriter(it) => {
            feed!(it, |bytes| Ok(f32::from_bits(number(bytes) as u32)))
        }
        ColumnWriter::DoubleColumnWriter(it) => {
            feed!(it, |bytes| Ok(f64::from_bits(number(bytes) as u64)))
        }
        ColumnWriter::ByteArrayColumnWriter(it) => feed!(it, string),
        _ => Err(unsupported("the schema has a column of an unforeseen type")),
    }?;
    let closed = writer.close().map_err(failure)?;
    Ok((sink.into_inner().map_err(failure)?.into(), closed))
}
