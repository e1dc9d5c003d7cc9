//! Writes a part of a dataset in the formats that other programs read.

mod csv;
mod element;
mod json;
mod npy;
mod number;
mod parquet;
mod table;

use std::fmt;
use std::io::Write;

use h5x_core::{Error, ErrorKind, Result};

use self::table::Table;
use crate::subset::Subset;

/// The bytes of elements that a thread turns into text at a time.
const TEXT_PIECE_SIZE: usize = 128 << 10;

type Sink<'a> = &'a mut (dyn Write + Send);

/// What an export is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Comma-separated values.
    Csv,
    /// A line of JSON for each row.
    JsonLines,
    /// NumPy's format for one array.
    Npy,
    /// Apache Parquet, compressed with Snappy.
    Parquet,
}

impl Format {
    /// Each format's names, which are also the extensions of its files.
    pub const NAMES: [(&str, Self); 6] = [
        ("csv", Self::Csv),
        ("jsonl", Self::JsonLines),
        ("ndjson", Self::JsonLines),
        ("npy", Self::Npy),
        ("parquet", Self::Parquet),
        ("pq", Self::Parquet),
    ];

    /// Whether people can read it.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Csv | Self::JsonLines)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Csv => "CSV",
            Self::JsonLines => "JSON Lines",
            Self::Npy => "NPY",
            Self::Parquet => "Parquet",
        })
    }
}

/// How elements become rows and text. None of this concerns NPY.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether each element gets a row, with its indices, even in a vector or a matrix.
    pub long: bool,
    /// Whether strings are taken as Latin-1. Otherwise one that is not UTF-8 is an error.
    pub latin1: bool,
    /// Whether CSV lacks its line of names.
    pub without_header: bool,
    /// Whether CSV keeps text that a spreadsheet would run. Otherwise that gets an apostrophe.
    pub allow_formulas: bool,
}

/// Writes `subset` to `out`, in bounded memory. A value that the format cannot hold is an error.
pub fn export(
    subset: &Subset,
    format: Format,
    options: &Options,
    out: &mut (dyn Write + Send),
) -> Result<()> {
    let table = || Table::new(subset, format, options).map_err(|it| subset.dataset().locate(it));
    match format {
        Format::Csv => csv::write(&table()?, out),
        Format::JsonLines => json::write(&table()?, out),
        Format::Npy => npy::write(subset, out),
        Format::Parquet => parquet::write(&table()?, out),
    }?;
    Ok(out.flush()?)
}

fn unsupported(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, message)
}
