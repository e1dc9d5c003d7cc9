//! Conversion of named values.

use std::collections::HashMap;

use h5x_format::Enumeration;

use super::column::Columns;
use super::number::NumberFormat;
use super::{Policy, refusal};
use crate::{Error, Result, printable};

/// The values of one enumeration, each with the value of the same name in another.
pub(super) struct EnumMap {
    from: NumberFormat,
    to_size: usize,
    policy: Policy,
    /// Sorted by `value`.
    entries: Vec<Entry>,
}

struct Entry {
    value: Vec<u8>,
    name: Vec<u8>,
    target: Option<Vec<u8>>,
}

impl EnumMap {
    pub(super) fn new(from: &Enumeration, to: &Enumeration, policy: Policy) -> Result<Self> {
        let targets: HashMap<&[u8], &Vec<u8>> =
            to.variants.iter().map(|variant| (variant.name.as_slice(), &variant.value)).collect();
        let mut entries: Vec<Entry> = (from.variants.iter().cloned())
            .map(|variant| {
                let target = targets.get(variant.name.as_slice()).map(|&value| value.clone());
                Entry { value: variant.value, name: variant.name, target }
            })
            .collect();
        // The strict policy objects only to the values that occur.
        let missing = entries.iter().find(|entry| entry.target.is_none());
        if let Some(entry) = missing.filter(|_| policy == Policy::Lenient) {
            return Err(no_counterpart(&entry.name));
        }
        entries.sort_by(|a, b| a.value.cmp(&b.value));
        let format = NumberFormat::of(&from.base);
        let from = format.ok_or_else(|| refusal("an enumeration's base is not an integer"))?;
        Ok(Self { from, to_size: to.base.size, policy, entries })
    }

    pub(super) fn run(&self, columns: Columns<'_>) -> Result<()> {
        columns.each(self.from.size, self.to_size, |source, target| {
            match self.find(source) {
                Some(Entry { target: Some(value), .. }) => target.copy_from_slice(value),
                Some(entry) => return Err(no_counterpart(&entry.name)),
                None if self.policy == Policy::Lenient => target.fill(0xff),
                None => return Err(self.unnamed(source)),
            }
            Ok(())
        })
    }

    /// Checks that each target field holds one of the source enumeration's values.
    pub(super) fn check_targets(&self, columns: Columns<'_>) -> Result<()> {
        columns.each(0, self.from.size, |_, value| {
            self.find(value).map(drop).ok_or_else(|| self.unnamed(value))
        })
    }

    #[inline]
    fn find(&self, value: &[u8]) -> Option<&Entry> {
        // Iterators compare a few bytes faster than `memcmp` does.
        let position = self.entries.binary_search_by(|entry| entry.value.iter().cmp(value));
        position.ok().map(|position| &self.entries[position])
    }

    #[cold]
    fn unnamed(&self, value: &[u8]) -> Error {
        refusal(format!("{} is not a value of the enumeration", self.from.show(value)))
    }
}

#[cold]
fn no_counterpart(name: &[u8]) -> Error {
    refusal(format!("the target enumeration has no value named \"{}\"", printable(name)))
}
