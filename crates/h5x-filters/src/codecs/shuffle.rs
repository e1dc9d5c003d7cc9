//! Shuffle: the first byte of every element, then the second, and so on, then any leftover bytes.
//!
//! The one parameter is the element size.

use h5x_format::Filter;

use super::{Coder, Step};
use crate::error::{FilterError, Result};
use crate::scratch::{Buffer, Output, Workspace};
use crate::{id, transpose};

/// The element size, if the filter is a valid shuffle.
pub(crate) fn element_size(filter: &Filter) -> Option<usize> {
    match (filter.id, filter.parameters.as_slice()) {
        (id::SHUFFLE, &[size]) if size > 0 => Some(size as usize),
        _ => None,
    }
}

pub(crate) struct Shuffle {
    element_size: usize,
}

impl Shuffle {
    pub(crate) fn new(filter: &Filter) -> Result<Self> {
        let shuffle = element_size(filter).map(|element_size| Self { element_size });
        shuffle.ok_or_else(|| FilterError::parameters("the element size is missing"))
    }
}

impl Coder for Shuffle {
    fn encode(&self, input: &[u8], out: &mut Buffer, _: &mut Workspace) -> Result<Step> {
        if self.element_size == 1 {
            return Ok(Step::Kept(input.len()));
        }
        transpose::shuffle(self.element_size, input, out.room(input.len())?);
        Ok(Step::Written(input.len()))
    }

    fn decode(&self, input: &[u8], out: &mut Output<'_>, _: &mut Workspace) -> Result<Step> {
        transpose::unshuffle(self.element_size, input, out.room(input.len() as u64)?);
        Ok(Step::Written(input.len()))
    }
}
