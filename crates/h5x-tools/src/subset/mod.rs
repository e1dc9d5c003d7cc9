//! The part of a dataset that a user names, as in `/frames[-1, ::2]`.

mod read;
mod slice;

use h5x_core::format::{Class, Datatype, Dims};
use h5x_core::{Dataset, ErrorKind, File, Group, Result, printable};

pub(crate) use self::read::Traversal;
pub(crate) use self::slice::Axis;
use self::slice::Item;
use crate::{invalid, names, nearest};

/// A slice of a dataset, and perhaps only some members of its elements.
#[derive(Clone, Debug)]
pub struct Subset {
    dataset: Dataset,
    /// One for each of the dataset's dimensions.
    axes: Vec<Axis>,
    is_null: bool,
    datatype: Datatype,
    /// What the user typed.
    text: Vec<u8>,
    /// How much of that is the path.
    path_length: usize,
}

/// Splits off the last pair of brackets.
fn split_slice(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let rest = text.trim_ascii_end().strip_suffix(b"]")?;
    let open = rest.iter().rposition(|&byte| byte == b'[')?;
    Some((&rest[..open], &rest[open + 1..]))
}

/// One way to divide a text into a path and the slices after it.
#[derive(Clone)]
struct Reading<'a> {
    path: &'a [u8],
    slices: Result<Vec<Vec<Item>>, String>,
}

/// A name can have brackets of its own, so each pair may be where the slices begin.
fn readings(text: &[u8]) -> Vec<Reading<'_>> {
    /// More pairs than a dataset has dimensions.
    const MOST_SLICES: usize = 40;
    let mut reading = Reading { path: text, slices: Ok(Vec::new()) };
    let mut all = vec![reading.clone()];
    while let Some((path, slice)) = split_slice(reading.path).filter(|_| all.len() < MOST_SLICES) {
        let items = slice::parse(&String::from_utf8_lossy(slice));
        let slices = reading.slices.and_then(|later| Ok([vec![items?], later].concat()));
        reading = Reading { path, slices };
        all.push(reading.clone());
    }
    all
}

/// The reading whose path exists; failing that, the one whose error helps most.
fn choose<'a>(root: &Group, text: &'a [u8]) -> Result<Reading<'a>> {
    let exists = |path: &[u8]| matches!(root.link(path), Ok(Some(_)));
    let mut all = readings(text);
    for reading in all.iter_mut().filter(|reading| !exists(reading.path)) {
        reading.path = reading.path.trim_ascii_end();
    }
    let found: Vec<_> = all.iter().filter(|reading| exists(reading.path)).collect();
    let sound: Vec<_> =
        found.iter().filter(|it| it.slices.is_ok() && root.dataset(it.path).is_ok()).collect();
    match sound[..] {
        [whole, sliced, ..] if whole.path == text => {
            let (whole, sliced) = (printable(whole.path), printable(sliced.path));
            let inner = whole.strip_suffix(']').unwrap_or(&whole);
            Err(root.locate(invalid(format!(
                "there are datasets \"{whole}\" and \"{sliced}\"; \
                 write \"{whole}[...]\" for the first, or \"{inner},]\" for a slice of the second"
            ))))
        }
        [&longest, ..] => Ok(longest.clone()),
        [] => {
            let shortest = all.iter().rfind(|reading| reading.slices.is_ok());
            Ok(found.first().copied().or(shortest).unwrap_or(&all[0]).clone())
        }
    }
}

impl Subset {
    /// The part of `file` that `text` names: a dataset's path, perhaps followed by a slice as
    /// NumPy writes it.
    pub fn open(file: &File, text: &[u8]) -> Result<Self> {
        let root = file.root()?;
        let Reading { path, slices } = choose(&root, text)?;
        let dataset = nearest::open(&root, path)?.into_dataset()?;
        let space = dataset.space()?;
        let whole = |(dimension, &length)| Axis::whole(dimension, length);
        let mut axes: Vec<_> = space.shape().iter().enumerate().map(whole).collect();
        slices
            .and_then(|slices| slices.iter().try_for_each(|items| slice::apply(&mut axes, items)))
            .map_err(|problem| dataset.locate(invalid(problem)))?;
        let (datatype, is_null) = (dataset.datatype().clone(), space.is_null());
        Ok(Self { dataset, axes, is_null, datatype, text: text.into(), path_length: path.len() })
    }

    /// The elements of a one-dimensional `scale` that belong to `axis` of another dataset.
    pub(crate) fn along(scale: Dataset, axis: Axis) -> Self {
        let (datatype, text) = (scale.datatype().clone(), scale.path().to_vec());
        Self {
            dataset: scale,
            axes: vec![axis],
            is_null: false,
            datatype,
            path_length: text.len(),
            text,
        }
    }

    /// Keeps only these members of a compound, in this order. Without any, it keeps all.
    pub fn with_members(mut self, wanted: &[impl AsRef<[u8]>]) -> Result<Self> {
        if wanted.is_empty() {
            return Ok(self);
        } else if !matches!(self.datatype.class, Class::Compound(_)) {
            return Err(self.error(ErrorKind::WrongKind, "its elements have no members"));
        }
        let members = self.datatype.members();
        let mut kept = Vec::new();
        for name in wanted.iter().map(AsRef::as_ref) {
            let Some(member) = members.iter().find(|member| member.name == name) else {
                let message = format!(
                    "it has no member \"{}\", but {}",
                    printable(name),
                    self.member_names()
                );
                return Err(self.error(ErrorKind::NotFound, message));
            };
            if !kept.contains(member) {
                kept.push(member.clone());
            }
        }
        self.datatype = Datatype::compound(self.datatype.size, kept);
        Ok(self)
    }

    /// The elements that a dataset of `shape` lacks: a part for each dimension that has more now.
    pub(crate) fn outside(&self, shape: &[u64]) -> Vec<(usize, Self)> {
        let (mut inside, mut parts) = (self.clone(), Vec::new());
        for (dimension, &length) in shape.iter().enumerate() {
            let (old, new) = inside.axes[dimension].split_at_index(length);
            let mut part = inside.clone();
            (part.axes[dimension], inside.axes[dimension]) = (new, old);
            parts.extend(part.axes.iter().all(|axis| axis.count > 0).then_some((dimension, part)));
        }
        // New rows come after the new columns of old ones.
        parts.reverse();
        parts
    }

    /// The first of the members' names, for a message.
    pub(crate) fn member_names(&self) -> String {
        const MOST_SHOWN: usize = 30;
        let members = self.datatype.members();
        let names =
            members.iter().take(MOST_SHOWN).map(|it| format!("\"{}\"", printable(&it.name)));
        let more = (members.len() > MOST_SHOWN).then(|| "...".to_owned());
        names.chain(more).collect::<Vec<_>>().join(", ")
    }

    /// The dataset.
    pub fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    /// The stored type, without the members that are left out.
    pub fn datatype(&self) -> &Datatype {
        &self.datatype
    }

    /// The shape of the slice. A dataset with a null dataspace counts as one of length zero.
    pub fn shape(&self) -> Dims {
        self.axes().map(|axis| axis.count).chain(self.is_null.then_some(0)).collect()
    }

    /// The dimensions that the slice keeps.
    pub(crate) fn axes(&self) -> impl Iterator<Item = &Axis> {
        self.axes.iter().filter(|axis| axis.is_kept)
    }

    /// The path and slice, as they were typed.
    pub(crate) fn text(&self) -> &[u8] {
        &self.text
    }

    /// The last name in the path.
    pub(crate) fn name(&self) -> &[u8] {
        names(&self.text[..self.path_length]).last().unwrap_or_default()
    }

    pub(crate) fn error(&self, kind: ErrorKind, message: impl Into<String>) -> h5x_core::Error {
        self.dataset.locate(h5x_core::Error::new(kind, message))
    }
}
