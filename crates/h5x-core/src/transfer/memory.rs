//! What the memory sides of reads and writes share.

use std::borrow::Cow;

use h5x_format::{Datatype, RunMap, Selection};

use crate::{Conversion, ConversionOptions, Error, ErrorKind, Result};

/// Values are converted this many bytes at a time, which stay in the processor's cache.
pub(super) const VALUE_BLOCK: usize = 32 << 10;

/// The shape of the caller's memory, and the part of it that takes part.
pub(super) type MemorySelection<'a> = Option<(&'a [u64], &'a Selection)>;

/// How many elements the caller's memory has.
#[derive(Clone, Copy)]
pub(super) enum Capacity {
    Bytes { size: usize, element_size: usize },
    Values(usize),
}

/// Checks that the memory matches a request for `count` elements, and maps them into it.
pub(super) fn map_memory<'a>(
    selection: MemorySelection<'a>,
    capacity: Capacity,
    count: u64,
) -> Result<Option<RunMap<'a>>> {
    let mismatch = |message| Err(Error::new(ErrorKind::Shape, message));
    let mut needed = Some(count);
    if let Some((shape, selection)) = selection {
        needed = h5x_format::checked_product(shape);
        if let Err(complaint) = selection.check(shape) {
            return mismatch(format!("in the memory selection, {complaint}"));
        }
    }
    let needed = needed.unwrap_or(u64::MAX);
    match capacity {
        Capacity::Values(length) if length as u64 != needed => {
            return mismatch(format!("the buffer has {length} elements, but {needed} are needed"));
        }
        Capacity::Bytes { size, element_size }
            if size as u128 != u128::from(needed) * element_size as u128 =>
        {
            let length = size as f64 / element_size as f64;
            return mismatch(format!("the buffer has {length} elements, but {needed} are needed"));
        }
        _ => {}
    }
    let Some((shape, selection)) = selection else { return Ok(None) };
    let selected = selection.count(shape);
    if selected != count {
        return mismatch(format!(
            "{selected} elements are selected in memory, but {count} in the file"
        ));
    }
    Ok((!matches!(selection, Selection::All)).then(|| RunMap::new(selection, shape)))
}

/// Calls `f` with the memory position, and the range among the `count`, of each run of the
/// elements from `index` on. An element named in an error is counted from the request's start.
#[inline]
pub(super) fn for_memory_runs(
    map: Option<&RunMap<'_>>,
    index: u64,
    count: usize,
    longest: usize,
    mut f: impl FnMut(usize, std::ops::Range<usize>) -> Result<()>,
) -> Result<()> {
    let (mut done, mut result) = (0, Ok(()));
    let mut visit = |position: u64, length: u64| {
        let (mut position, end) = (position as usize, done + length as usize);
        while done < end && result.is_ok() {
            let step = longest.min(end - done);
            result = f(position, done..done + step)
                .map_err(|error| error.after_elements(index + done as u64));
            (position, done) = (position + step, done + step);
        }
    };
    match map {
        Some(map) => map.runs_at(index, count as u64, visit),
        None => visit(index, count as u64),
    }
    result
}

/// Fills `place` with the first bytes of `elements`.
#[inline(always)]
pub(super) fn copy_run(elements: &[u8], place: &mut [u8]) {
    // A call to copy a single number costs several times as much as the copy.
    match place.len() {
        1 => place[0] = elements[0],
        2 => place[..2].copy_from_slice(&elements[..2]),
        4 => place[..4].copy_from_slice(&elements[..4]),
        8 => place[..8].copy_from_slice(&elements[..8]),
        size => place.copy_from_slice(&elements[..size]),
    }
}

/// `conversion`, or one like it between the given types if it has others.
#[inline]
pub(super) fn between<'a>(
    conversion: &'a Conversion,
    from: Option<&Datatype>,
    to: Option<&Datatype>,
) -> Result<Cow<'a, Conversion>> {
    if from.is_none_or(|from| from == conversion.from())
        && to.is_none_or(|to| to == conversion.to())
    {
        return Ok(Cow::Borrowed(conversion));
    }
    let options = ConversionOptions { writing: to.is_some(), ..conversion.options().clone() };
    let (from, to) = (from.unwrap_or(conversion.from()), to.unwrap_or(conversion.to()));
    Conversion::with_options(from, to, options).map(Cow::Owned)
}

#[cold]
pub(super) fn no_heap() -> Error {
    Error::invalid("variable-length data and references need a heap in memory")
}
