//! Elements on their way between files and a client's memory.

mod attribute;
mod collective;
mod conversion;
mod converter;
mod dataset;
mod elements;
mod exception;
mod flow;
mod heap;
mod layout;
mod loose;
mod registry;
mod route;
mod rules;
mod settings;
mod strips;
mod transform;
pub(crate) mod types;

pub(crate) use self::heap::reclaim;
pub(crate) use self::loose::{convert, load_element, store_element};
pub(crate) use self::registry::forget_converters;
pub(crate) use self::transform::Transform;
