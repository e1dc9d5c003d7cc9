//! Fractal heaps, which hold dense links and attributes, and shared messages.

mod edit;
mod free_space;
mod huge;
mod survey;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bytes::Bytes;
use h5x_filters::{Pipeline, Scratch};
use h5x_format::fractal_heap::{DirectBlock, Header, HeapId, Piece, Slot};
use h5x_format::{Address, FormatVersion, MessageBody, Writer};

pub(crate) use self::edit::HeapEditor;
use crate::fetch::Budget;
use crate::store::{BlockKind, Store};
use crate::{Error, ErrorKind, Result, buffer};

/// The most that a filtered block or object may expand to.
const MAX_FILTERED_SIZE: u64 = 64 << 20;

/// A heap as it was when it was opened.
#[derive(Clone)]
pub(crate) struct FractalHeap(Arc<Opened>);

struct Opened {
    address: Address,
    header: Header,
    header_size: u64,
    pipeline: Option<Pipeline>,
    pipeline_message: Vec<u8>,
}

/// An unfiltered direct block whose checksum matches.
struct VerifiedBlock {
    start: u64,
    bytes: Bytes,
}

impl FractalHeap {
    /// Stores the header of an empty heap.
    pub(crate) fn create(store: &Store, header: &Header) -> Result<Address> {
        let mut pipeline = Vec::new();
        if let Some(filters) = &header.filters {
            Pipeline::new(filters).check_encodable()?;
            // libhdf5 would add missing names to a version 1 message, and overrun the header.
            filters.encode(&mut Writer::new(&mut pipeline, store.widths(), FormatVersion::V18));
        }
        if pipeline.len() > u16::MAX.into() {
            return Err(Error::invalid("the filters' parameters do not fit a heap's header"));
        }
        store.add(BlockKind::ObjectHeader, &store.encode(|w| header.encode(w, &pipeline)))
    }

    pub(crate) fn open(store: &Store, address: Address) -> Result<Self> {
        let load = || {
            let read = |size: usize| store.read(address, size as u64, Header::STRUCTURE);
            let mut bytes = read(Header::unfiltered_size(store.widths()))?;
            let size = Header::size(&mut store.reader(&bytes, Header::STRUCTURE, address))?;
            if size > bytes.len() {
                bytes = read(size)?;
            }
            let (header, message) =
                Header::decode(&mut store.reader(&bytes, Header::STRUCTURE, address))?;
            let (pipeline, header_size) = (header.filters.as_ref().map(Pipeline::new), size as u64);
            Ok(Opened {
                address,
                header,
                header_size,
                pipeline,
                pipeline_message: message.to_vec(),
            })
        };
        store.cached(address, size_of::<Opened>() as u64, load).map(Self)
    }

    pub(crate) fn header(&self) -> &Header {
        &self.0.header
    }

    fn corrupt(&self, detail: &'static str) -> Error {
        Error::corrupt("fractal heap", self.0.address, detail)
    }

    #[inline]
    fn decode_id<'i>(&self, store: &Store, id: &'i [u8]) -> Result<HeapId<'i>> {
        Ok(HeapId::decode(&mut store.reader(id, HeapId::STRUCTURE, self.0.address), self.header())?)
    }

    /// The object with this ID.
    pub(crate) fn get(&self, store: &Store, id: &[u8]) -> Result<Bytes> {
        match self.decode_id(store, id)? {
            HeapId::Managed { offset, size } => {
                let (slot, piece) = self.existing_block(store, offset)?;
                let load = || self.verified_block(store, slot, piece);
                let block = store.cached(piece.address, slot.size, load)?;
                Ok(block.bytes.slice_ref(self.object(store, &block, offset, size)?))
            }
            HeapId::Numbered(number) => self.read_huge(store, self.find_huge(store, number)?),
            HeapId::Located(object) => self.read_huge(store, object),
            HeapId::Tiny(bytes) => Ok(Bytes::copy_from_slice(bytes)),
        }
    }

    /// Reads many objects, each block once and in the heap's order.
    ///
    /// `visit` gets the number that came with the ID, a buffer, and the object within that buffer.
    pub(crate) fn get_many<'i>(
        &self,
        store: &Store,
        ids: impl Iterator<Item = Result<(usize, &'i [u8])>>,
        mut visit: impl FnMut(usize, &Bytes, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut managed = Vec::with_capacity(ids.size_hint().1.unwrap_or(0));
        let (mut objects, mut blocks) = (self.budget(store), self.budget(store));
        for item in ids {
            let (number, id) = item?;
            let object = match self.decode_id(store, id)? {
                HeapId::Managed { offset, size } => {
                    managed.push((offset, size, number));
                    continue;
                }
                _ => self.get(store, id)?,
            };
            objects.spend(object.len() as u64, Header::STRUCTURE, self.0.address)?;
            visit(number, &object, &object)?;
        }
        managed.sort_unstable_by_key(|&(offset, ..)| offset);
        store.announce(self.blocks_of(store, managed.iter().map(|&(offset, ..)| offset)));
        let mut block = VerifiedBlock { start: 0, bytes: Bytes::new() };
        for (offset, size, number) in managed {
            if offset - block.start >= block.bytes.len() as u64 {
                let (slot, piece) = self.existing_block(store, offset)?;
                block = self.verified_block(store, slot, piece)?;
                blocks.spend(slot.size, Header::STRUCTURE, self.0.address)?;
            }
            let object = self.object(store, &block, offset, size)?;
            objects.spend(size, Header::STRUCTURE, self.0.address)?;
            visit(number, &block.bytes, object)?;
        }
        Ok(())
    }

    /// How many bytes all objects, or all blocks, can have. Damaged IDs could repeat a large one.
    fn budget(&self, store: &Store) -> Budget {
        match self.0.pipeline {
            Some(_) => Budget::with_repeats(store, 4 * MAX_FILTERED_SIZE),
            None => Budget::new(store),
        }
    }

    /// The address and size of each direct block that has any of the ascending `offsets`.
    fn blocks_of(
        &self,
        store: &Store,
        mut offsets: impl Iterator<Item = u64>,
    ) -> impl Iterator<Item = (Address, u64)> {
        let mut end = 0;
        std::iter::from_fn(move || {
            let offset = offsets.find(|&offset| offset >= end)?;
            let (slot, piece) = self.existing_block(store, offset).ok()?;
            end = slot.start.saturating_add(slot.size);
            Some((piece.address, piece.stored_size))
        })
    }

    /// Lists every block of the heap.
    pub(crate) fn blocks(&self, store: &Store, block: &mut dyn FnMut(Address, u64)) -> Result<()> {
        block(self.0.address, self.0.header_size);
        self.table_blocks(store, block)?;
        self.huge_blocks(store, block)?;
        self.free_space_blocks(store, block)
    }

    /// Checks that `size` bytes at `offset` lie in the part of a block that holds objects.
    #[inline]
    fn check_within(&self, store: &Store, block: (u64, u64), offset: u64, size: u64) -> Result<()> {
        let (within, block_size) = (offset.saturating_sub(block.0), block.1);
        let prefix_size = DirectBlock::prefix_size(self.header(), store.widths());
        if within < prefix_size || within.saturating_add(size) > block_size {
            return Err(self.corrupt("an object or free section is not within a block"));
        }
        Ok(())
    }

    #[inline]
    fn object<'b>(
        &self,
        store: &Store,
        block: &'b VerifiedBlock,
        offset: u64,
        size: u64,
    ) -> Result<&'b [u8]> {
        self.check_within(store, (block.start, block.bytes.len() as u64), offset, size)?;
        Ok(&block.bytes[(offset - block.start) as usize..][..size as usize])
    }

    fn existing_block(&self, store: &Store, offset: u64) -> Result<(Slot, Piece)> {
        let block = self.direct_block_at(store, offset)?;
        block.ok_or_else(|| self.corrupt("an offset is in no block"))
    }

    fn verified_block(&self, store: &Store, slot: Slot, piece: Piece) -> Result<VerifiedBlock> {
        Ok(VerifiedBlock { start: slot.start, bytes: self.read_block(store, slot, piece)?.into() })
    }

    fn read_block(&self, store: &Store, slot: Slot, piece: Piece) -> Result<Vec<u8>> {
        let mut bytes = self.read_piece(store, piece, slot.size, DirectBlock::STRUCTURE)?;
        DirectBlock::verify(
            &mut bytes,
            self.header(),
            store.widths(),
            (piece.address, slot.start),
        )?;
        Ok(bytes)
    }

    /// Reads a block or huge object of `size` bytes, through the heap's filters.
    fn read_piece(
        &self,
        store: &Store,
        piece: Piece,
        size: u64,
        structure: &'static str,
    ) -> Result<Vec<u8>> {
        let Some(pipeline) = &self.0.pipeline else {
            return Ok(store.read(piece.address, size, structure)?.into());
        };
        check_filtered_size(size)?;
        let stored = store.read(piece.address, piece.stored_size, structure)?;
        let mut bytes = buffer::zeroed(size)?;
        let decoded =
            pipeline.decode_into(&stored, piece.filter_mask, &mut bytes, &mut Scratch::default());
        let place = format_args!("{structure} at address {}", piece.address);
        decoded.map_err(|error| Error::from(error).context(place))?;
        Ok(bytes)
    }

    /// Stores a block or huge object in new space, through the heap's filters.
    fn write_piece(&self, store: &Store, kind: BlockKind, bytes: &[u8]) -> Result<Piece> {
        let (mut filtered, mut filter_mask) = (Vec::new(), 0);
        let mut stored = bytes;
        if let Some(pipeline) = &self.0.pipeline {
            check_filtered_size(bytes.len() as u64)?;
            filter_mask = pipeline.encode(bytes, &mut Scratch::default(), &mut filtered)?;
            stored = &filtered;
        }
        if bytes.len().max(stored.len()) as u64 > store.widths().max_length() {
            let message =
                format!("{} bytes are more than the file's lengths can count", bytes.len());
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        Ok(Piece {
            address: store.add(kind, stored)?,
            stored_size: stored.len() as u64,
            filter_mask,
        })
    }
}

fn check_filtered_size(size: u64) -> Result<()> {
    if size <= MAX_FILTERED_SIZE {
        return Ok(());
    }
    let message = format!("a filtered heap's block of {size} bytes passes the limit of 64 MiB");
    Err(Error::new(ErrorKind::LimitExceeded, message))
}
