//! An input is a pipeline message, a chunk's size in two bytes, and the stored chunk.

use h5x_core::Result;
use h5x_core::filters::{ChunkInfo, Pipeline, Scratch, configure, id};
use h5x_core::format::{
    Bits, ByteOrder, Class, Datatype, FilterPipeline, FormatVersion, Integer, MessageBody,
};

use super::{encoded, reader};
use crate::samples::{SHORT, codecs};

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let bits = Bits { offset: 3, precision: 17, ..Bits::whole(4, ByteOrder::Little) };
    let narrow = Datatype { size: 4, class: Class::Integer(Integer { bits, signed: false }) };
    let record = Datatype::packed([("a", Datatype::array(narrow.clone(), &[2])), ("b", SHORT)]);
    let mut seeds = Vec::new();
    for datatype in &[SHORT, Datatype::f32(ByteOrder::Little), narrow, record] {
        let chunk: Vec<u8> = (0..136 * datatype.size).map(|at| (at / 24 % 5) as u8).collect();
        let info = ChunkInfo { datatype, shape: &[136], fill_value: None };
        for message in codecs().into_iter().flat_map(|codec| configure(&[codec], &info)) {
            let mut stored = Vec::new();
            if let Ok(0) =
                Pipeline::new(&message).encode(&chunk, &mut Scratch::default(), &mut stored)
            {
                seeds.push(encoded(FormatVersion::LATEST, |w| {
                    message.encode(w);
                    w.u16(chunk.len() as u16);
                    w.bytes(&stored);
                }));
            }
        }
    }
    seeds
}

pub(super) fn run(input: &[u8]) -> Result<()> {
    let mut r = reader(input);
    let message = FilterPipeline::decode(&mut r)?;
    let (size, stored) = (r.u16()?.into(), r.rest());
    let (pipeline, scratch) = (Pipeline::new(&message), &mut Scratch::default());

    let (mut chunk, mut in_parts) = (vec![0; size], vec![0; size]);
    let decoded = pipeline.decode_into(stored, 0, &mut chunk, scratch);
    if let Ok(lazy) = pipeline.decode(stored, 0, size, scratch) {
        let (front, back) = in_parts.split_at_mut(size / 3);
        lazy.copy_to(0, front);
        lazy.copy_to(front.len(), back);
        assert!(decoded.is_ok() && in_parts == chunk, "the two ways to decode differ");
    }

    // These are slow to start at their highest levels, or drop bits on purpose.
    let uses = |ids: &[u16]| message.filters.iter().any(|filter| ids.contains(&filter.id));
    let (plain, mut again) = (if decoded.is_ok() { &chunk } else { stored }, Vec::new());
    if !plain.is_empty()
        && !uses(&[id::ZSTD, id::BZIP2])
        && let Ok(mask) = pipeline.encode(plain, scratch, &mut again)
        && !uses(&[id::NBIT, id::SCALE_OFFSET])
    {
        let mut back = vec![0; plain.len()];
        pipeline.decode_into(&again, mask, &mut back, scratch).unwrap();
        assert!(back == plain, "the chunk changed on its way through");
    }
    Ok(decoded?)
}
