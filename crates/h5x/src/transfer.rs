//! Hands typed memory to the engine.

use std::any::TypeId;
use std::sync::OnceLock;

use h5x_core::format::Datatype;
use h5x_core::{Conversion, Policy, Result, Source, Target, buffer};

use crate::data::Data;
use crate::selection::{Resolved, shape_error};
use crate::types::{self, ByRef, Element, H5Type, Slot, Writable};

/// Which way elements go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Read,
    Write,
}

impl Direction {
    /// The conversion between `T` and `stored`.
    #[inline]
    pub(crate) fn conversion<T: H5Type>(
        self,
        stored: &Datatype,
        policy: Policy,
    ) -> Result<Conversion> {
        match self {
            Self::Read => Conversion::new(stored, &T::memory_type(stored), policy),
            Self::Write => Conversion::for_writing(&T::memory_type(stored), stored, policy),
        }
    }
}

/// The conversions that one handle has used. The list only grows, so that reading it takes no lock.
#[derive(Default)]
pub(crate) struct Conversions(OnceLock<Box<Entry>>);

struct Entry {
    key: (TypeId, Direction),
    conversion: Conversion,
    next: Conversions,
}

impl Conversions {
    #[inline]
    pub(crate) fn get<T: H5Type>(
        &self,
        direction: Direction,
        stored: &Datatype,
        policy: Policy,
    ) -> Result<&Conversion> {
        let (key, mut list) = ((TypeId::of::<T>(), direction), self);
        loop {
            match list.0.get() {
                Some(entry) if entry.key == key => return Ok(&entry.conversion),
                Some(entry) => list = &entry.next,
                None => list.add::<T>(direction, stored, policy)?,
            }
        }
    }

    /// Another thread may get there first, with another type.
    #[inline(never)]
    fn add<T: H5Type>(
        &self,
        direction: Direction,
        stored: &Datatype,
        policy: Policy,
    ) -> Result<()> {
        let (key, next) = ((TypeId::of::<T>(), direction), Self::default());
        let conversion = direction.conversion::<T>(stored, policy)?;
        self.0.get_or_init(|| Box::new(Entry { key, conversion, next }));
        Ok(())
    }
}

/// `values` as the target of a read through `conversion`.
#[inline]
pub(crate) fn target<'a, T: H5Type>(values: &'a mut [T], conversion: &'a Conversion) -> Target<'a> {
    if T::LAYOUT.is_packed() {
        return Target::bytes(types::bytes_of_mut(values).unwrap_or_default());
    }
    let (datatype, policy) = (conversion.to(), conversion.policy());
    Target::values(values, move |bytes, arena, values| {
        Element { datatype, bytes, arena, policy }.decode_all(values)
    })
}

/// `count` new values from `read`.
#[inline]
pub(crate) fn read_new<T: H5Type>(
    count: u64,
    conversion: &Conversion,
    read: impl Fn(Target<'_>) -> Result<()>,
) -> Result<Vec<T>> {
    types::read_new(count, |bytes| read(Target::bytes(bytes)), |all| read(target(all, conversion)))
}

/// `values` as the source of a write through `conversion`.
#[inline]
pub(crate) fn source<'a, T: Writable>(values: &'a [T], conversion: &'a Conversion) -> Source<'a> {
    if let Some(bytes) = T::all_as_owned(values).and_then(types::bytes_of) {
        return Source::bytes(bytes);
    }
    let (datatype, policy) = (conversion.from(), conversion.policy());
    Source::values(values, move |values, arena, bytes| {
        Slot { datatype, bytes, arena, policy }.encode_all(values)
    })
}

/// Calls `write` with `data` as its source, in row-major order.
#[inline]
pub(crate) fn provide<A: Data>(
    data: &A,
    conversion: &Conversion,
    write: impl FnOnce(Source<'_>) -> Result<()>,
) -> Result<()> {
    if let Some(values) = data.contiguous() {
        return write(source(values, conversion));
    }
    fn bytes<T: Writable>(value: &T) -> Option<&[u8]> {
        types::bytes_of(std::slice::from_ref(value.as_owned()?))
    }
    if data.values().next().and_then(bytes).is_none() {
        return write(source(&references(data)?, conversion));
    }
    let size = (data.values().len() as u64).saturating_mul(conversion.from().size as u64);
    let mut gathered = buffer::with_capacity(size)?;
    data.values().filter_map(bytes).for_each(|bytes| gathered.extend_from_slice(bytes));
    write(Source::bytes(&gathered))
}

/// A reference to each value of `data`, in row-major order.
pub(crate) fn references<A: Data>(data: &A) -> Result<Vec<ByRef<'_, A::Item>>> {
    let mut references = buffer::with_capacity(data.values().len() as u64)?;
    references.extend(data.values().map(ByRef));
    Ok(references)
}

/// Checks that `data` has the shape of `selected`, axes of length one aside.
#[inline]
pub(crate) fn check_shape(data: &impl Data, selected: &Resolved) -> Result<()> {
    let (count, wanted) = (data.values().len(), selected.shape.iter().copied());
    let fits = match data.dimensions() {
        Some(shape) => {
            let shape = shape.iter().map(|&length| length as u64);
            shape.filter(|&length| length != 1).eq(wanted.filter(|&length| length != 1))
        }
        None => count as u64 == selected.count(),
    };
    if fits {
        Ok(())
    } else {
        Err(mismatch(data.dimensions().unwrap_or(&[count]), &selected.shape))
    }
}

#[cold]
pub(crate) fn mismatch(given: &[usize], wanted: &[u64]) -> h5x_core::Error {
    shape_error(format!("an array of shape {given:?} does not match the shape {wanted:?}"))
}
