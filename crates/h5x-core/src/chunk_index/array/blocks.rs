//! Reads, creates and changes the blocks of an array.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use h5x_format::{Address, ArrayBlock};

use crate::fetch::{Access, Block, Fetcher};
use crate::store::{BlockKind, Store};
use crate::{Result, buffer};

/// A block and its layout.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub address: Address,
    pub layout: ArrayBlock,
}

/// Consecutive elements, and the block that holds exactly these unless none is set.
pub(super) struct Run {
    pub slots: Range<u64>,
    pub block: Option<Placed>,
}

impl Run {
    pub(super) fn unset(slots: Range<u64>) -> Self {
        Self { slots, block: None }
    }

    pub(super) fn of(block: Placed, first: u64) -> Self {
        Self { slots: first..first + block.layout.elements, block: Some(block) }
    }
}

/// The blocks of one array.
pub(super) struct Blocks<'a> {
    pub store: &'a Store,
    pub header: Address,
    /// Whether a missing block is created when it is reached.
    pub creates: bool,
    /// The last data block in which a page was looked for.
    pub paged: Option<Placed>,
    /// Blocks that differ from the file's.
    changed: BTreeMap<Address, Vec<u8>>,
    /// The blocks last consulted, so that a batch verifies each only once.
    recent: [Option<(Address, Block<'a>)>; 2],
}

pub(super) fn fetcher<'a>(store: &'a Store, structure: &'static str) -> Fetcher<'a> {
    Fetcher { store, structure, access: Access::Checksummed }
}

impl<'a> Blocks<'a> {
    pub(super) fn new(store: &'a Store, header: Address) -> Self {
        Self {
            store,
            header,
            creates: false,
            paged: None,
            changed: BTreeMap::new(),
            recent: [None, None],
        }
    }

    /// Checks that `bytes` open as `block` must.
    #[inline]
    pub(super) fn check(&self, block: &Placed, bytes: &[u8]) -> Result<()> {
        let mut r = self.store.reader(bytes, block.layout.name, block.address);
        r.require(bytes.len() as u64 == block.layout.size(), "it is also another block")?;
        Ok(block.layout.check(&mut r, self.header)?)
    }

    fn fetch(&self, block: &Placed) -> Result<Block<'a>> {
        fetcher(self.store, block.layout.name).one(block.address, block.layout.size())
    }

    pub(super) fn consult<T>(
        &mut self,
        block: &Placed,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let recent = self.recent.iter().flatten().find(|(address, _)| *address == block.address);
        let changed = self.changed.get(&block.address).map(Vec::as_slice);
        if let Some(bytes) = changed.or(recent.map(|(_, bytes)| &**bytes)) {
            return self.check(block, bytes).map(|()| read(bytes));
        }
        let bytes = self.fetch(block)?;
        self.check(block, &bytes)?;
        let value = read(&bytes);
        // The first block consulted is the top one, which every path passes.
        self.recent[usize::from(self.recent[0].is_some())] = Some((block.address, bytes));
        Ok(value)
    }

    /// The bytes of `block`, to be changed.
    pub(super) fn edit(&mut self, block: &Placed) -> Result<&mut [u8]> {
        let bytes = match self.changed.remove(&block.address) {
            Some(bytes) => bytes,
            None => self.fetch(block)?.to_vec(),
        };
        self.check(block, &bytes)?;
        Ok(self.changed.entry(block.address).or_insert(bytes))
    }

    /// Allocates a block in which nothing is set. Its first element has the number `offset`.
    pub(super) fn create(
        &mut self,
        kind: BlockKind,
        layout: ArrayBlock,
        offset: u64,
    ) -> Result<Placed> {
        // Pages are written only once they are needed.
        let address = match layout.pages() {
            0 => self.store.allocate(kind, layout.size())?,
            _ => self.store.allocate_zeroed(kind, layout.allocated_size())?,
        };
        self.blank(Placed { address, layout }, offset)
    }

    fn blank(&mut self, block: Placed, offset: u64) -> Result<Placed> {
        self.store.check(block.address, block.layout.size(), block.layout.name)?;
        let mut bytes = buffer::with_capacity(block.layout.size() + 8)?;
        block.layout.encode_blank(&mut self.store.writer(&mut bytes), self.header, offset);
        self.changed.insert(block.address, bytes);
        Ok(block)
    }

    /// Address number `index` of `block`.
    pub(super) fn pointer(&mut self, block: &Placed, index: u64) -> Result<Option<Address>> {
        let (store, field) = (self.store, block.layout.pointer_bytes(index));
        let read = |bytes: &[u8]| store.reader(&bytes[field], block.layout.name, None).address();
        Ok(self.consult(block, read)??)
    }

    pub(super) fn set_pointer(&mut self, block: &Placed, index: u64, to: Address) -> Result<()> {
        let field = self.store.encode(|w| w.address(to));
        self.edit(block)?[block.layout.pointer_bytes(index)].copy_from_slice(&field);
        Ok(())
    }

    /// The run with `slot` in the data block `data`, whose first element has the number `first`.
    /// Its pages, if any, have their flags in `bitmap` from `first_flag` on.
    pub(super) fn run_in(
        &mut self,
        data: Placed,
        first: u64,
        slot: u64,
        (bitmap, first_flag): (&Placed, u64),
    ) -> Result<Run> {
        if data.layout.paged_elements == 0 {
            return Ok(Run::of(data, first));
        }
        // While libhdf5 has the file open, pages that it has not written may lie past the end.
        if !self.store.is_swmr_reader() {
            self.store.check(data.address, data.layout.allocated_size(), data.layout.name)?;
        }
        self.paged = Some(data);
        let number = (slot - first) / data.layout.page_capacity;
        let (layout, distance) = data.layout.page(number);
        let page = Placed { address: data.address.plus(distance), layout };
        let run = Run::of(page, first + number * data.layout.page_capacity);
        let (byte, bit) = bitmap.layout.page_flag(first_flag + number);
        if self.consult(bitmap, |bytes| bytes[byte] & bit == 0)? {
            if !self.creates {
                return Ok(Run::unset(run.slots));
            }
            self.edit(bitmap)?[byte] |= bit;
            self.blank(page, 0)?;
        }
        Ok(run)
    }

    /// Writes the block at `address` if it has changed, and perhaps keeps it for the next batch.
    pub(super) fn write(&mut self, address: Address, keep: bool) -> Result<()> {
        if let Entry::Occupied(entry) = self.changed.entry(address) {
            let mut bytes = entry.remove();
            ArrayBlock::seal(&mut bytes);
            self.store.write(address, &bytes)?;
            if keep {
                fetcher(self.store, "array block").keep(address, bytes);
            }
        }
        Ok(())
    }

    /// Writes all changed blocks.
    pub(super) fn write_all(&mut self, keep: bool) -> Result<()> {
        while let Some(&address) = self.changed.keys().next() {
            self.write(address, keep)?;
        }
        Ok(())
    }
}
