//! Random types, elements, selections, objects and changes.

mod edits;
mod objects;
mod picks;
pub(crate) mod types;
mod values;

use fastrand::Rng;

pub(crate) use self::edits::{edit, reshape, unused_name};
pub(crate) use self::objects::{dataset, fill};
pub(crate) use self::picks::{pick, transfer};
pub(crate) use self::values::{elements, from_bits};

pub(crate) fn one_of<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())].clone()
}

pub(crate) fn one_in(rng: &mut Rng, count: u32) -> bool {
    rng.u32(..count) == 0
}
