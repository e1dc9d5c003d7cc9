//! A subset as rows and columns, which CSV, JSON Lines and Parquet share.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::OnceLock;

use h5x_core::format::Dims;
use h5x_core::{Arena, Error, ErrorKind, Result, parallel};

use super::element::{self, Element, Field, Kind, Needs, column_name, far_reference};
use super::{Format, Options};
use crate::subset::{Axis, Subset, Traversal};
use crate::text::Sorting;
use crate::text::walk::{Paths, Walk};

/// The most values that a row may have.
pub(super) const WIDEST_ROW: u64 = 1 << 20;

pub(super) struct Table<'a> {
    pub subset: &'a Subset,
    pub options: &'a Options,
    /// The names of the leading columns, which hold indices into the dataset.
    pub index_names: Vec<String>,
    pub columns: Vec<Field>,
    axes: Vec<Axis>,
    element: Element,
    /// The number of elements in a row, if there is a row for each of a matrix.
    row_length: Option<u64>,
    paths: OnceLock<Paths>,
}

/// Consecutive rows.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    /// How many come before them.
    pub first: u64,
    pub bytes: &'a [u8],
    pub arena: &'a Arena,
}

impl<'a> Table<'a> {
    pub(super) fn new(subset: &'a Subset, format: Format, options: &'a Options) -> Result<Self> {
        let element = Element::new(subset.datatype(), Needs { format, text_size: None })?;
        let (shape, axes): (_, Vec<_>) = (subset.shape(), subset.axes().copied().collect());
        let is_record = matches!(element.kind, Kind::Record { .. });
        let row_length = match shape[..] {
            [_, length] if length > 0 && !is_record && !options.long => Some(length),
            _ => None,
        };
        if row_length.is_some_and(|length| length > WIDEST_ROW) {
            let message = format!("a row has over {WIDEST_ROW} values; --long gives each its own");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let name = column_name(subset.name());
        let columns = match (&element.kind, row_length) {
            (Kind::Record { fields, .. }, _) => fields.clone(),
            (_, Some(length)) => {
                vec![Field { name, offset: 0, element: element.clone().repeated(length) }]
            }
            (_, None) => vec![Field { name, offset: 0, element: element.clone() }],
        };
        let taken: HashSet<_> = columns.iter().map(|column| &column.name).collect();
        let index_name = |axis: &Axis| {
            let mut name = format!("dim{}", axis.dimension);
            while taken.contains(&name) {
                name.push('_');
            }
            name
        };
        let has_indices = options.long || (shape.len() > 1 && row_length.is_none());
        let index_names = axes.iter().filter(|_| has_indices).map(index_name).collect();
        let paths = OnceLock::new();
        Ok(Self { subset, options, index_names, columns, axes, element, row_length, paths })
    }

    pub(super) fn row_size(&self) -> usize {
        self.element.size().saturating_mul(self.row_length.unwrap_or(1) as usize)
    }

    /// Has `encode` turn about `piece_size` bytes of rows at a time into a `T`, on every thread,
    /// and hands those to `write` in order.
    pub(super) fn encode<T: Send>(
        &self,
        piece_size: usize,
        encode: impl Fn(Rows<'_>) -> Result<T> + Sync,
        mut write: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let traversal =
            if self.row_length.is_some() { Traversal::Rows } else { Traversal::Elements };
        let (row_size, mut first) = (self.row_size(), 0);
        self.subset.read(&self.element.datatype, traversal, |block| {
            let count = block.bytes.len() / row_size;
            let weight = row_size + block.arena.size() / count + 2 * self.index_names.len();
            let step = (piece_size / weight).max(1);
            let pieces: Vec<_> = block.bytes.chunks(step * row_size).collect();
            let produce = |(): &mut (), at: usize| {
                let first = first + (at * step) as u64;
                let encoded = encode(Rows { first, bytes: pieces[at], arena: block.arena });
                encoded.map_err(|error| self.subset.dataset().locate(error))
            };
            parallel::pipeline(pieces.len(), true, || (), produce, |_, piece| write(piece))?;
            first += count as u64;
            Ok(())
        })
    }

    /// Calls `visit` with the indices and the bytes of each row.
    #[inline]
    pub(super) fn each_row(
        &self,
        rows: Rows<'_>,
        mut visit: impl FnMut(&[u64], &[u8]) -> Result<()>,
    ) -> Result<()> {
        let axes = &self.axes[..self.index_names.len()];
        let (mut positions, mut rest) = (Dims::from_elem(0, axes.len()), rows.first);
        for (position, axis) in positions.iter_mut().zip(axes).rev() {
            (*position, rest) = (rest % axis.count, rest / axis.count);
        }
        let mut indices: Dims = axes.iter().zip(&positions).map(|(it, &at)| it.index(at)).collect();
        for (number, row) in (rows.first..).zip(rows.bytes.chunks_exact(self.row_size())) {
            visit(&indices, row).map_err(|error| error.context(format_args!("row {number}")))?;
            for (at, axis) in axes.iter().enumerate().rev() {
                positions[at] = if positions[at] + 1 < axis.count { positions[at] + 1 } else { 0 };
                indices[at] = axis.index(positions[at]);
                if positions[at] > 0 {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The text of a string, of a named value, or of the path that a reference leads to.
    #[inline]
    pub(super) fn text<'t>(
        &self,
        element: &'t Element,
        bytes: &'t [u8],
        arena: &'t Arena,
    ) -> Result<Cow<'t, str>> {
        let text = match &element.kind {
            Kind::Enum { signed, names } => {
                let number = element::integer(bytes, *signed);
                let Some(name) = names.get(&number) else { return Ok(number.to_string().into()) };
                name
            }
            Kind::Reference => return self.target(bytes, arena).map(Cow::Owned),
            Kind::VarText => arena.bytes(bytes).unwrap_or_default(),
            _ => &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)],
        };
        if self.options.latin1 {
            return Ok(text.iter().copied().map(char::from).collect());
        }
        str::from_utf8(text).map(Cow::Borrowed).map_err(|_| {
            let text = h5x_core::text::excerpt(text);
            let message = format!("{text} is not UTF-8; --latin1 takes each byte as a character");
            Error::new(ErrorKind::Conversion, message)
        })
    }

    fn target(&self, handle: &[u8], arena: &Arena) -> Result<String> {
        let Some(reference) = arena.reference(handle) else { return Ok(String::new()) };
        if !reference.is_local_object() {
            return Err(far_reference());
        }
        let root = self.subset.dataset().file().root()?;
        let paths = self.paths.get_or_init(|| Walk::survey(&root, Sorting::default(), true, drop));
        let path = paths.get(reference.address);
        Ok(path.map_or_else(|| format!("#{}", reference.address), |path| column_name(&path)))
    }
}
