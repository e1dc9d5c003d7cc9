use std::collections::BTreeSet;

use super::*;
use crate::{Reader, Result, Widths, checksum};

/// Gathers an object header from its blocks, which the caller fetches one by one.
#[derive(Debug)]
pub struct HeaderDecoder {
    header: ObjectHeader,
    widths: Widths,
    blocks: SmallVec<[HeaderBlock; 2]>,
    continuations: BTreeSet<Address>,
    decoded: usize,
    prefix_size: usize,
    free_space: u64,
    message_count: u32,
}

impl HeaderDecoder {
    /// The most bytes that [`HeaderDecoder::new`] looks at.
    pub const MAX_PREFIX_SIZE: usize = 6 + 16 + 4 + 8;

    /// Decodes the prefix that starts `bytes`.
    #[inline]
    pub fn new(bytes: &[u8], widths: Widths, address: Address) -> Result<Self> {
        let mut r = Reader::new(bytes, widths, STRUCTURE).at(address);
        let mut header = ObjectHeader::new(if bytes.starts_with(b"OHDR") { 2 } else { 1 });
        let size = if header.version == 1 {
            r.require(bytes.first() == Some(&1), "it has no valid signature or version")?;
            r.skip(4)?;
            header.link_count = r.u32()?;
            let size = r.u32()?;
            r.skip(4)?;
            u64::from(size)
        } else {
            r.skip(4)?;
            r.version(2..=2)?;
            let flags = r.u8()?;
            r.require(flags < 0x40, "its flags are invalid")?;
            header.link_count = 1;
            header.attribute_order = CreationOrder::from_flags(flags >> 2);
            if flags & HAS_TIMES != 0 {
                let [access, modification, change, birth] =
                    [r.u32()?, r.u32()?, r.u32()?, r.u32()?];
                header.times = Some(Times { access, modification, change, birth });
            }
            if flags & HAS_PHASE_CHANGE != 0 {
                header.attribute_phase_change = PhaseChange::decode(&mut r)?;
            }
            r.uint(1 << (flags & 3))?.saturating_add(checksum::SIZE as u64)
        };
        let prefix_size = r.position();
        let first = HeaderBlock { address, size: size.saturating_add(prefix_size as u64) };
        Ok(Self {
            header,
            widths,
            blocks: smallvec::smallvec![first],
            continuations: BTreeSet::new(),
            decoded: 0,
            prefix_size,
            free_space: 0,
            message_count: 0,
        })
    }

    /// The block to pass to [`HeaderDecoder::decode_block`] next, or `None` when all are decoded.
    #[inline]
    pub fn next_block(&self) -> Option<HeaderBlock> {
        self.blocks.get(self.decoded).copied()
    }

    /// Decodes the bytes of `block`, which [`HeaderDecoder::next_block`] named.
    pub fn decode_block(&mut self, block: HeaderBlock, bytes: &[u8]) -> Result<()> {
        self.decode_block_with(block, bytes, |_| ())
    }

    /// Like [`HeaderDecoder::decode_block`], and tells `kept` where in `bytes` the body of each
    /// message starts that the header keeps.
    #[inline]
    pub fn decode_block_with(
        &mut self,
        block: HeaderBlock,
        mut bytes: &[u8],
        mut kept: impl FnMut(usize),
    ) -> Result<()> {
        let version = self.header.version;
        if version == 2 {
            bytes = checksum::verify(bytes, STRUCTURE, block.address)?;
        }
        let mut r = Reader::new(bytes, self.widths, STRUCTURE).at(block.address);
        if self.decoded == 0 {
            r.skip(self.prefix_size)?;
        } else if version == 2 {
            r.signature(b"OCHK")?;
        }
        self.decoded += 1;
        let prefix_size = self.header.message_prefix_size();
        // One copy of the block costs less than one of each message.
        let copy_start = self.header.bodies.len();
        self.header.bodies.extend_from_slice(bytes);
        self.header.garbage += bytes.len();
        while r.rest().len() >= prefix_size {
            let kind = MessageKind(if version == 1 { r.u16()? } else { r.u8()?.into() });
            let (size, flags) = (r.u16()?, r.u8()?);
            let creation_order = if prefix_size == 6 { r.u16()? } else { 0 };
            r.skip(if version == 1 { 3 } else { 0 })?;
            let (start, count) = (r.position(), self.header.entries.len());
            let entry = Entry { kind, flags, creation_order, start: copy_start + start, size };
            let body = r.bytes(size.into())?;
            self.accept(entry, Message { kind, flags, creation_order, body }, &r)?;
            if self.header.entries.len() > count {
                kept(start);
            }
        }
        self.free_space += r.rest().len() as u64;
        Ok(())
    }

    #[inline]
    fn accept(&mut self, entry: Entry, message: Message<'_>, block: &Reader<'_>) -> Result<()> {
        let address = self.blocks[0].address;
        let body = || Reader::new(message.body, self.widths, message.kind.name()).at(address);
        self.message_count = self.message_count.saturating_add(1);
        match message.kind {
            MessageKind::NIL => {
                self.free_space += (self.header.message_prefix_size() + message.body.len()) as u64;
            }
            MessageKind::CONTINUATION => {
                let mut r = body();
                let next = HeaderBlock { address: r.defined_address()?, size: r.length()? };
                // A cycle comes round again, so the first few blocks need no set to find it.
                let is_new = match &self.blocks[..] {
                    few @ ([_] | [_, _] | [_, _, _]) => {
                        few.iter().all(|block| block.address != next.address)
                    }
                    _ => self.continuations.insert(next.address),
                };
                block.require(is_new, "its continuation blocks form a cycle")?;
                self.blocks.push(next);
            }
            MessageKind::REFERENCE_COUNT => {
                let mut r = body();
                r.version(0..=0)?;
                self.header.link_count = r.u32()?;
            }
            kind if message.flags & message_flags::REQUIRED != 0 && kind.known_name().is_none() => {
                return Err(block.unsupported(format!("it requires unknown message {}", kind.0)));
            }
            _ => {
                self.header.entries.push(entry);
                self.header.garbage -= message.body.len();
            }
        }
        Ok(())
    }

    /// The unused bytes in the blocks decoded so far.
    pub fn free_space(&self) -> u64 {
        self.free_space
    }

    /// The messages in the blocks decoded so far, padding and continuations included.
    pub fn message_count(&self) -> u32 {
        self.message_count
    }

    /// The header, and the blocks that it is stored in.
    #[inline]
    pub fn finish(self) -> (ObjectHeader, SmallVec<[HeaderBlock; 2]>) {
        (self.header, self.blocks)
    }
}
