//! Streaming over a dataset that need not fit in memory.

use std::marker::PhantomData;

use h5x_core::{BlockOrder, Result, format};
use ndarray::ArrayD;

use super::Dataset;
use crate::{H5Type, Selection};

const DEFAULT_BLOCK_SIZE: usize = 32 << 20;

/// A rectangular part of a dataset.
#[derive(Clone, Debug, PartialEq)]
pub struct Block<T> {
    /// The position of its first element in the dataset.
    pub start: Vec<usize>,
    /// Its elements.
    pub data: ArrayD<T>,
}

/// Reads a dataset one [`Block`] at a time.
#[derive(Debug)]
pub struct Blocks<T> {
    dataset: Dataset,
    places: h5x_core::Blocks,
    element: PhantomData<fn() -> T>,
}

impl<T: H5Type> Iterator for Blocks<T> {
    type Item = Result<Block<T>>;

    fn next(&mut self) -> Option<Self::Item> {
        let (start, shape) = self.places.next()?;
        let data = match shape[..] {
            [] => self.dataset.read_dyn(),
            _ => self.dataset.read_slice(Selection::from(format::Selection::slab(&start, &shape))),
        };
        Some(data.map(|data| Block { start: start.iter().map(|&n| n as usize).collect(), data }))
    }
}

impl Dataset {
    /// Reads everything in blocks of about 32 MiB, each of whole chunks.
    pub fn blocks<T: H5Type>(&self) -> Result<Blocks<T>> {
        self.blocks_of(DEFAULT_BLOCK_SIZE)
    }

    /// Reads everything in blocks of whole chunks: as many as fit in `bytes`, and at least one.
    ///
    /// The content of strings and sequences is not counted.
    pub fn blocks_of<T: H5Type>(&self, bytes: usize) -> Result<Blocks<T>> {
        let stored_size = (bytes / size_of::<T>().max(1)).saturating_mul(self.datatype().size);
        let places = self.inner.latest().blocks(stored_size as u64, BlockOrder::Chunks)?;
        Ok(Blocks { dataset: self.clone(), places, element: PhantomData })
    }
}
