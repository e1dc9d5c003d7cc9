//! How a dataset's elements are stored, and how well.

use std::collections::BTreeSet;

use h5x_core::filters::Codec;
use h5x_core::format::{Dims, Layout};
use h5x_core::{Dataset, Result, printable};

use super::words::{byte_size, counted, dimensions};

pub(super) struct Storage {
    pub place: Place,
    pub codecs: Vec<Codec>,
    /// The bytes in the elements, without variable-length data.
    pub size: u64,
    /// The bytes that they take in this file.
    pub stored_size: u64,
    /// Whether the elements only point to their content.
    is_indirect: bool,
}

pub(super) enum Place {
    Compact,
    Contiguous,
    Chunked {
        shape: Dims,
        stored: u64,
        total: u64,
    },
    /// The names of the files.
    External(Vec<Vec<u8>>),
    /// The file and path of each source.
    Virtual(BTreeSet<(Vec<u8>, Vec<u8>)>),
}

impl Storage {
    pub(super) fn of(dataset: &Dataset) -> Result<Self> {
        let (space, mut chunk_sizes) = (dataset.space()?, None);
        let place = match dataset.layout() {
            Layout::Compact(_) => Place::Compact,
            Layout::Contiguous { .. } => match dataset.external_files() {
                [] => Place::Contiguous,
                files => Place::External(files.iter().map(|file| file.name.clone()).collect()),
            },
            Layout::Chunked(layout) => {
                let (mut stored, sum) = (0, chunk_sizes.insert(0u64));
                dataset.visit_chunks(|_, record| {
                    (stored, *sum) = (stored + 1, sum.saturating_add(record.size));
                    Ok(())
                })?;
                let grid = space
                    .shape()
                    .iter()
                    .zip(&layout.shape)
                    .map(|(dim, &chunk)| dim.div_ceil(chunk));
                Place::Chunked {
                    total: grid.fold(1, u64::saturating_mul),
                    stored,
                    shape: layout.shape,
                }
            }
            Layout::Virtual(_) => {
                let mappings = dataset.virtual_mappings().iter();
                Place::Virtual(
                    mappings
                        .map(|mapping| (mapping.file.clone(), mapping.dataset.clone()))
                        .collect(),
                )
            }
        };
        Ok(Self {
            place,
            codecs: dataset.filters().filters.iter().map(Codec::from_filter).collect(),
            size: space.element_count().saturating_mul(dataset.datatype().size as u64),
            stored_size: chunk_sizes.map_or_else(|| dataset.storage_size(), Ok)?,
            is_indirect: dataset.datatype().is_indirect(),
        })
    }

    /// How many times smaller filters make what was written. Missing chunks do not count.
    pub(super) fn ratio(&self) -> Option<f64> {
        let Place::Chunked { stored, total, .. } = self.place else { return None };
        let written = self.size as f64 * (stored as f64 / total as f64).min(1.0);
        let is_telling =
            !self.codecs.is_empty() && !self.is_indirect && self.stored_size > 0 && self.size > 0;
        is_telling.then(|| written / self.stored_size as f64)
    }

    /// The layout, the filters and the size. Any may be empty.
    pub(super) fn phrases(&self) -> [String; 3] {
        let layout = match &self.place {
            Place::Contiguous => String::new(),
            Place::Compact => "compact".into(),
            Place::Chunked { shape, .. } => format!("chunks {}", dimensions(shape, shape)),
            Place::External(files) => match &files[..] {
                [only] => format!("stored in {}", printable(only)),
                _ => format!("stored in {} files", files.len()),
            },
            Place::Virtual(sources) => match sources.first().filter(|_| sources.len() == 1) {
                Some((file, path)) if file == b"." => format!("virtual, of {}", printable(path)),
                Some((file, path)) => {
                    format!("virtual, of {}:{}", printable(file), printable(path))
                }
                None => format!("virtual, of {}", counted(sources.len() as u64, "source")),
            },
        };
        let filters: Vec<_> =
            self.codecs.iter().map(|codec| printable(codec.to_string().as_bytes())).collect();
        [layout, filters.join(" + "), self.size_phrase()]
    }

    fn size_phrase(&self) -> String {
        let is_elsewhere = matches!(self.place, Place::External(_) | Place::Virtual(_));
        let mut parts = Vec::new();
        if self.size > 0 && !self.is_indirect {
            parts.push(byte_size(self.size));
        }
        match self.place {
            _ if self.size > 0 && self.stored_size == 0 && !is_elsewhere => {
                parts.push("unwritten".into())
            }
            Place::Chunked { stored, total, .. } if stored < total => {
                parts.push(format!("{stored} of {total} chunks"))
            }
            _ => {}
        }
        let phrase = parts.join(", ");
        match self.ratio() {
            Some(ratio) => {
                let digits = if ratio < 100.0 { 1 } else { 0 };
                format!("{phrase} in {} ({ratio:.digits$}×)", byte_size(self.stored_size))
            }
            None => phrase,
        }
    }
}
