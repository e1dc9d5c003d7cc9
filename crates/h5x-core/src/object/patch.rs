//! Changes a header that has several blocks without laying it out anew.

use h5x_format::{HeaderBlock, HeaderDecoder, Message, ObjectHeader, checksum};

use crate::Result;
use crate::store::Store;

const STRUCTURE: &str = "object header";

/// Writes `header` over its stored form in `blocks`, and says whether it could.
///
/// It can if every message keeps its size, and all that differs is one write that cannot tear.
pub(super) fn write_in_place(
    store: &Store,
    header: &ObjectHeader,
    blocks: &[HeaderBlock],
) -> Result<bool> {
    let read = |block: &HeaderBlock| store.read(block.address, block.size, STRUCTURE);
    let stored = blocks.iter().map(read).collect::<Result<Vec<_>>>()?;
    let mut decoder = HeaderDecoder::new(&stored[0], store.widths(), blocks[0].address)?;
    let mut places = Vec::new();
    for (number, (&block, bytes)) in blocks.iter().zip(&stored).enumerate() {
        decoder.decode_block_with(block, bytes, |offset| places.push((number, offset)))?;
    }
    let (old, _) = decoder.finish();
    let outline = |h: &ObjectHeader| {
        let count = h.messages().len();
        (h.version, h.link_count, h.times, h.attribute_order, h.attribute_phase_change, count)
    };
    if outline(&old) != outline(header) {
        return Ok(false);
    }

    let unit = if header.version == 1 { 8 } else { 1 };
    let frame = |m: Message<'_>| (m.kind, m.flags, m.creation_order, m.body.len().div_ceil(unit));
    let mut changed: Option<(usize, Vec<u8>)> = None;
    for ((old, new), (number, offset)) in old.messages().zip(header.messages()).zip(places) {
        if frame(old) != frame(new) || new.body.len() > old.body.len() {
            return Ok(false);
        }
        if !old.body.starts_with(new.body) {
            let (only, bytes) = changed.get_or_insert_with(|| (number, stored[number].to_vec()));
            if *only != number {
                return Ok(false);
            }
            bytes[offset..][..old.body.len()].fill(0);
            bytes[offset..][..new.body.len()].copy_from_slice(new.body);
        }
    }
    let Some((number, mut bytes)) = changed else { return Ok(true) };
    if let (2, Some((content, sum))) = (header.version, bytes.split_last_chunk_mut()) {
        *sum = checksum::lookup3(content, 0).to_le_bytes();
    }
    let differs = |&at: &usize| bytes[at] != stored[number][at];
    let start = (0..bytes.len()).find(differs).unwrap_or(0);
    let end = (0..bytes.len()).rfind(differs).map_or(0, |last| last + 1);
    let address = blocks[number].address.plus(start as u64);
    if !store.is_written_whole(address, (end - start) as u64) {
        return Ok(false);
    }
    store.write(blocks[number].address, &bytes).map(|()| true)
}
