use h5x_format::{Address, ArrayElement, ChunkIndexKind, FixedArrayHeader};

use super::Array;
use super::blocks::{Blocks, Placed, Run};
use crate::Result;
use crate::store::BlockKind;

impl Array for FixedArrayHeader {
    fn new(kind: ChunkIndexKind, element: ArrayElement, count: u64) -> Option<Self> {
        let ChunkIndexKind::FixedArray { page_bits } = kind else { return None };
        let header = Self { element, page_bits, count, data: None };
        (count <= element.widths.max_length()).then_some(header)
    }

    fn capacity(&self) -> u64 {
        self.count
    }

    fn used(&self) -> u64 {
        self.count
    }

    fn mark_used(&mut self, _: u64) {}

    fn end_of_group(&self, _: u64) -> u64 {
        self.count
    }

    fn locate(&mut self, blocks: &mut Blocks<'_>, slot: u64) -> Result<Run> {
        let layout = self.data_block();
        let data = match self.data {
            Some(address) => Placed { address, layout },
            None if blocks.creates => blocks.create(BlockKind::LocalHeap, layout, 0)?,
            None => return Ok(Run::unset(0..self.count)),
        };
        self.data = Some(data.address);
        blocks.run_in(data, 0, slot, (&data, 0))
    }

    fn blocks(&self, _: &mut Blocks<'_>, block: &mut dyn FnMut(Address, u64)) -> Result<()> {
        self.data.into_iter().for_each(|data| block(data, self.data_block().allocated_size()));
        Ok(())
    }
}
