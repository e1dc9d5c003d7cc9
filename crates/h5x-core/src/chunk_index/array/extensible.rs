use h5x_format::{
    Address, ArrayBlock, ArrayElement, ChunkIndexKind, ExtensibleArrayHeader, ExtensibleArrayShape,
};

use super::Array;
use super::blocks::{Blocks, Placed, Run};
use crate::Result;
use crate::store::BlockKind;

/// The block with `layout` that address number `pointer` of `parent` leads to. One that has to be
/// created, for the elements from `offset` on, is counted in `header`.
fn child(
    header: &mut ExtensibleArrayHeader,
    blocks: &mut Blocks<'_>,
    (parent, pointer): (&Placed, u64),
    layout: ArrayBlock,
    offset: u64,
) -> Result<Option<Placed>> {
    let address = blocks.pointer(parent, pointer)?;
    if address.is_some() || !blocks.creates {
        return Ok(address.map(|address| Placed { address, layout }));
    }
    let (kind, [count, size]) = match layout.pointers {
        0 => (BlockKind::LocalHeap, &mut header.data_blocks),
        _ => (BlockKind::BTree, &mut header.super_blocks),
    };
    let block = blocks.create(kind, layout, offset - u64::from(header.shape.index_elements))?;
    blocks.set_pointer(parent, pointer, block.address)?;
    (*count, *size) = (count.saturating_add(1), size.saturating_add(layout.allocated_size()));
    header.realized = header.realized.saturating_add(layout.elements + layout.paged_elements);
    Ok(Some(block))
}

impl Array for ExtensibleArrayHeader {
    fn new(kind: ChunkIndexKind, element: ArrayElement, _: u64) -> Option<Self> {
        let ChunkIndexKind::ExtensibleArray {
            max_bits,
            index_elements,
            min_pointers,
            min_elements,
            page_bits,
        } = kind
        else {
            return None;
        };
        let shape = ExtensibleArrayShape {
            element,
            max_bits,
            index_elements,
            min_elements,
            min_pointers,
            page_bits,
        };
        shape.is_valid().then(|| Self::empty(shape))
    }

    fn capacity(&self) -> u64 {
        self.shape.capacity().min(self.shape.element.widths.max_length())
    }

    fn used(&self) -> u64 {
        self.used.min(self.shape.capacity())
    }

    fn mark_used(&mut self, slot: u64) {
        self.used = self.used.max(slot + 1);
    }

    fn end_of_group(&self, slot: u64) -> u64 {
        let Some(number) = self.shape.super_block_of(slot) else { return u64::MAX };
        let group = self.shape.super_block(number);
        group.first + group.data_blocks * group.data_elements
    }

    fn locate(&mut self, blocks: &mut Blocks<'_>, slot: u64) -> Result<Run> {
        let layout = self.shape.index_block();
        let index = match self.index {
            Some(address) => Placed { address, layout },
            None if blocks.creates => {
                self.realized = layout.elements;
                blocks.create(BlockKind::ObjectHeader, layout, 0)?
            }
            None => return Ok(Run::unset(0..u64::MAX)),
        };
        self.index = Some(index.address);
        let Some(number) = self.shape.super_block_of(slot) else { return Ok(Run::of(index, 0)) };
        let group = self.shape.super_block(number);
        let position = (slot - group.first) / group.data_elements;
        let (parent, pointer) = match group.stored {
            None => (index, group.pointer + position),
            Some(layout) => {
                match child(self, blocks, (&index, group.pointer), layout, group.first)? {
                    Some(parent) => (parent, position),
                    None => {
                        let count = group.data_blocks * group.data_elements;
                        return Ok(Run::unset(group.first..group.first + count));
                    }
                }
            }
        };
        let first = group.first + position * group.data_elements;
        match child(self, blocks, (&parent, pointer), group.data, first)? {
            Some(data) => {
                blocks.run_in(data, first, slot, (&parent, position * group.data.pages()))
            }
            None => Ok(Run::unset(first..first + group.data_elements)),
        }
    }

    fn blocks(&self, blocks: &mut Blocks<'_>, block: &mut dyn FnMut(Address, u64)) -> Result<()> {
        let Some(address) = self.index else { return Ok(()) };
        let index = Placed { address, layout: self.shape.index_block() };
        block(address, index.layout.size());
        for group in (0..self.shape.super_blocks()).map(|number| self.shape.super_block(number)) {
            let (mut parent, mut first) = (index, group.pointer);
            if let Some(layout) = group.stored {
                let Some(address) = blocks.pointer(&index, group.pointer)? else { continue };
                block(address, layout.size());
                (parent, first) = (Placed { address, layout }, 0);
            }
            for pointer in first..first + group.data_blocks {
                if let Some(data) = blocks.pointer(&parent, pointer)? {
                    block(data, group.data.allocated_size());
                }
            }
        }
        Ok(())
    }
}
