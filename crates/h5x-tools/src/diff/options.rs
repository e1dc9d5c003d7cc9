//! What to compare, and how closely.

use std::str::FromStr;

use h5x_core::{Error, File, Result, printable};

use crate::dump::Subset;
use crate::{invalid, names};

/// One side of a comparison.
#[derive(Clone)]
pub struct Operand {
    /// The file.
    pub file: File,
    /// The path of an object or link in it.
    pub path: Vec<u8>,
    /// The part to compare, if that is a dataset.
    pub subset: Option<Subset>,
}

impl Operand {
    /// All that a file holds.
    pub fn file(file: &File) -> Self {
        Self::object(file, "/")
    }

    /// An object, with all that is below it.
    pub fn object(file: &File, path: impl Into<Vec<u8>>) -> Self {
        Self { file: file.clone(), path: path.into(), subset: None }
    }

    pub(super) fn file_name(&self) -> String {
        printable(self.file.path().map_or(&[], |path| path.as_os_str().as_encoded_bytes()))
    }
}

/// The settings of a comparison. The default is exact.
///
/// Two finite numbers are equal if any one of the tolerances allows it.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The largest `|a - b|` that is no difference.
    pub absolute: Option<f64>,
    /// The largest `|a - b| / |a|` that is no difference, where `a` is the first side's value.
    pub relative: Option<f64>,
    /// Whether floats may be apart by the machine epsilon of the wider type.
    pub system_epsilon: bool,
    /// Whether NaNs with different bits differ.
    pub distinguish_nans: bool,
    /// Whether a different storage type or maximum shape is a difference, and not just a note.
    pub strict: bool,
    /// Whether soft and external links stand for their targets.
    pub follow_links: bool,
    /// Whether a followed link that leads nowhere is an error.
    pub refuse_dangling_links: bool,
    /// Paths to leave out, from the compared groups on.
    pub excluded_paths: Vec<Vec<u8>>,
    /// Patterns of such paths. One without a slash is matched against the last name.
    pub excluded_globs: Vec<Glob>,
    /// Paths of objects whose attributes are left out.
    pub excluded_attribute_owners: Vec<Vec<u8>>,
    /// Patterns of the names of attributes to leave out everywhere.
    pub excluded_attributes: Vec<Glob>,
    /// Whether to stop at the first difference or error, which leaves the counts incomplete.
    pub stop_early: bool,
    /// How many differing values of each dataset or attribute to keep.
    pub examples: usize,
}

impl Options {
    pub(super) fn check(&self) -> Result<()> {
        match self.absolute.iter().chain(&self.relative).find(|t| !(0.0..f64::INFINITY).contains(t))
        {
            Some(bad) => {
                Err(invalid(format!("a tolerance is finite and not negative, unlike {bad}")))
            }
            None => Ok(()),
        }
    }

    pub(super) fn excludes(&self, path: &[u8]) -> bool {
        let matches = |Glob(pattern): &Glob| {
            let path = String::from_utf8_lossy(path);
            let by_name = glob::MatchOptions { require_literal_separator: true, ..MATCHING };
            match pattern.as_str() {
                text if text.starts_with('/') => pattern.matches_with(&path, by_name),
                text if text.contains('/') => {
                    pattern.matches_with(path.trim_start_matches('/'), by_name)
                }
                _ => path.rsplit('/').next().is_some_and(|name| pattern.matches(name)),
            }
        };
        lists(&self.excluded_paths, path) || self.excluded_globs.iter().any(matches)
    }

    pub(super) fn excludes_attributes_of(&self, path: &[u8]) -> bool {
        lists(&self.excluded_attribute_owners, path)
    }

    pub(super) fn excludes_attribute(&self, name: &[u8]) -> bool {
        self.excluded_attributes.iter().any(|glob| glob.0.matches(&String::from_utf8_lossy(name)))
    }
}

const MATCHING: glob::MatchOptions = glob::MatchOptions {
    case_sensitive: true,
    require_literal_separator: false,
    require_literal_leading_dot: false,
};

fn lists(paths: &[Vec<u8>], path: &[u8]) -> bool {
    paths.iter().any(|listed| names(listed).eq(names(path)))
}

/// A pattern with `?`, `*`, `**` and `[...]`, as in a shell.
#[derive(Clone, Debug)]
pub struct Glob(glob::Pattern);

impl FromStr for Glob {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        glob::Pattern::new(text).map(Self).map_err(|error| {
            invalid(format!("\"{}\" is no pattern: {}", printable(text.as_bytes()), error.msg))
        })
    }
}
