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
    /// A value and its counterpart in each [`slot`], which spares most elements the search.
    shortcuts: [Option<(u64, u64)>; 256],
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
        let mut shortcuts = [None; 256];
        for Entry { value, target, .. } in &entries {
            shortcuts[slot(word(value))] =
                target.as_ref().map(|target| (word(value), word(target)));
        }
        Ok(Self { from, to_size: to.base.size, policy, entries, shortcuts })
    }

    pub(super) fn run(&self, columns: Columns<'_>) -> Result<()> {
        match self.from.size {
            1 => self.run_from::<1>(columns),
            2 => self.run_from::<2>(columns),
            4 => self.run_from::<4>(columns),
            8 => self.run_from::<8>(columns),
            size => columns.each(size, self.to_size, |source, target| self.search(source, target)),
        }
    }

    fn run_from<const FROM: usize>(&self, columns: Columns<'_>) -> Result<()> {
        match self.to_size {
            1 => self.run_sized::<FROM, 1>(columns),
            2 => self.run_sized::<FROM, 2>(columns),
            4 => self.run_sized::<FROM, 4>(columns),
            8 => self.run_sized::<FROM, 8>(columns),
            size => columns.each(FROM, size, |source, target| self.search(source, target)),
        }
    }

    fn run_sized<const FROM: usize, const TO: usize>(&self, columns: Columns<'_>) -> Result<()> {
        columns.each(FROM, TO, |source, target| {
            let value = word(&source[..FROM]);
            match self.shortcuts[slot(value)] {
                Some((known, counterpart)) if known == value => {
                    target[..TO].copy_from_slice(&counterpart.to_le_bytes()[..TO]);
                    Ok(())
                }
                _ => self.search(source, target),
            }
        })
    }

    #[inline(never)]
    fn search(&self, source: &[u8], target: &mut [u8]) -> Result<()> {
        match self.find(source) {
            Some(Entry { target: Some(value), .. }) => target.copy_from_slice(value),
            Some(entry) => return Err(no_counterpart(&entry.name)),
            None if self.policy == Policy::Lenient => target.fill(0xff),
            None => return Err(self.unnamed(source)),
        }
        Ok(())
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

/// Up to eight of a value's bytes, as one number.
#[inline(always)]
fn word(value: &[u8]) -> u64 {
    let (mut bytes, size) = ([0; 8], value.len().min(8));
    bytes[..size].copy_from_slice(&value[..size]);
    u64::from_le_bytes(bytes)
}

/// The sum of the bytes, roughly, so that consecutive values of either byte order differ in it.
#[inline(always)]
fn slot(word: u64) -> usize {
    (word.wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize
}

#[cold]
fn no_counterpart(name: &[u8]) -> Error {
    refusal(format!("the target enumeration has no value named \"{}\"", printable(name)))
}
