//! LZF, and BloscLZ, which extends it: literal runs and back references.
//!
//! A control byte below 32 announces that many literals, plus one. Otherwise its top three bits
//! are a match's length less two, where 7 means that a byte with more follows; its low five bits
//! and the next byte are the distance less one. In BloscLZ, a length byte of 255 is followed by
//! another, and the largest distance by 16 more bits to add to it.
//!
//! The filter's parameters are two version numbers and the chunk's size, and none is needed.

use super::{Coder, Step, size_field};
use crate::bits::{GOLDEN_RATIO, common_prefix, load, take, take_array};
use crate::error::{FilterError, Result};
use crate::scratch::{Buffer, Output, Workspace};

const VERSIONS: [u32; 2] = [4, 0x0105];
const MAX_LITERALS: usize = 32;

/// The length field's largest value.
const LONG: usize = 7;
/// The distance field's largest value.
const FAR: usize = 0x1fff;

pub(crate) fn parameters(chunk_size: u64) -> Result<Vec<u32>> {
    Ok([&VERSIONS[..], &[size_field(chunk_size)?]].concat())
}

pub(crate) struct Lzf;

impl Coder for Lzf {
    fn encode(&self, input: &[u8], out: &mut Buffer, work: &mut Workspace) -> Result<Step> {
        size_field(input.len())?;
        let len = work.contexts.lzf.compress(Dialect::Lzf, input, out.room(input.len())?);
        len.map(Step::Written).ok_or_else(FilterError::incompressible)
    }

    fn decode(&self, input: &[u8], out: &mut Output<'_>, _: &mut Workspace) -> Result<Step> {
        out.fill(|out| decompress(Dialect::Lzf, input, out)).map(Step::Written)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Lzf,
    BloscLz,
}

/// The result's length, unless `out` is too short.
#[inline(always)]
pub(super) fn decompress(
    dialect: Dialect,
    mut input: &[u8],
    out: &mut [u8],
) -> Result<Option<usize>> {
    let byte = |input: &mut &[u8]| take_array(input).map(|[byte]| usize::from(byte));
    let mut at = 0;
    while !input.is_empty() {
        let mut control = byte(&mut input)?;
        if dialect == Dialect::BloscLz && at == 0 {
            // The first byte's top bits are a version mark.
            control %= MAX_LITERALS;
        }
        if control < MAX_LITERALS {
            let len = control + 1;
            // A copy of fixed length is much faster. What follows overwrites the excess.
            match (input.first_chunk::<MAX_LITERALS>(), out[at..].first_chunk_mut()) {
                (Some(from), Some(to)) => (*to, input) = (*from, &input[len..]),
                _ => match out[at..].get_mut(..len) {
                    Some(to) => to.copy_from_slice(take(&mut input, len)?),
                    None => return Ok(None),
                },
            }
            at += len;
            continue;
        }
        let mut len = control >> 5;
        let mut more = len == LONG;
        while more {
            let extra = byte(&mut input)?;
            len = len.saturating_add(extra);
            more = dialect == Dialect::BloscLz && extra == 255;
        }
        let len = len.saturating_add(2);
        let mut distance = (control & 31) << 8 | byte(&mut input)?;
        if dialect == Dialect::BloscLz && distance == FAR {
            distance += usize::from(u16::from_be_bytes(take_array(&mut input)?));
        }
        let Some(from) = at.checked_sub(distance + 1) else {
            return Err(FilterError::corrupt("a match starts before the data"));
        };
        if len > out.len() - at {
            return Ok(None);
        }
        repeat(out, from, at, len);
        at += len;
    }
    Ok(Some(at))
}

/// Copies `len` bytes as if one by one, and perhaps spoils some bytes after them.
#[inline(always)]
fn repeat(out: &mut [u8], from: usize, mut to: usize, len: usize) {
    const SHORT: usize = 16;
    if len <= SHORT.min(to - from) && to + SHORT <= out.len() {
        return out.copy_within(from..from + SHORT, to);
    }
    if to - from == 1 {
        let byte = out[from];
        return out[to..to + len].fill(byte);
    }
    let end = to + len;
    while to < end {
        let step = (to - from).min(end - to);
        out.copy_within(from..from + step, to);
        to += step;
    }
}

/// The latest position of each hash of a match's first bytes.
#[derive(Default)]
pub(crate) struct Context(Vec<u32>);

impl Context {
    /// The result's length, unless `out` is too short.
    #[inline(always)]
    pub(super) fn compress(
        &mut self,
        dialect: Dialect,
        input: &[u8],
        out: &mut [u8],
    ) -> Option<usize> {
        // Blosc is chosen for speed, so it passes over short matches and gives up sooner.
        let (max_distance, max_len, key_len, patience) = match dialect {
            Dialect::Lzf => (FAR + 1, 2 + LONG + 255, 3, 128),
            Dialect::BloscLz => (FAR + 0x1_0000, usize::MAX, 6, 32),
        };
        let hash_bits = input.len().checked_ilog2()?.clamp(8, 15);
        self.0.clear();
        self.0.resize(1 << hash_bits, 0);
        let key = |at: usize| load(&input[at..at + 8], false) << (64 - 8 * key_len);
        let mut swap_latest = |at: usize| {
            let hash = key(at).wrapping_mul(GOLDEN_RATIO) >> (64 - hash_bits);
            std::mem::replace(&mut self.0[hash as usize], at as u32) as usize
        };

        // Blosc's decoder needs literals at the end.
        let end = input.len().saturating_sub(8);
        let mut writer = Writer { dialect, out, len: 0 };
        let (mut literals, mut at, mut misses) = (0, 1, 0);
        while at + key_len <= end {
            let from = swap_latest(at);
            let distance = at - from;
            if distance <= max_distance && key(from) == key(at) {
                let len =
                    common_prefix(&input[from..], &input[at..end.min(at.saturating_add(max_len))]);

                writer.literals(&input[literals..at])?;
                writer.reference(len, distance - 1)?;
                at += len;
                (literals, misses) = (at, 0);
                swap_latest(at - 2);
                swap_latest(at - 1);
                continue;
            }
            // Hurry through data that does not compress.
            misses += 1;
            at += 1 + misses / patience;
        }
        writer.literals(&input[literals..])?;
        Some(writer.len)
    }
}

/// Each call fails once `out` is full.
struct Writer<'a> {
    dialect: Dialect,
    out: &'a mut [u8],
    len: usize,
}

impl Writer<'_> {
    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) -> Option<()> {
        self.out[self.len..].get_mut(..bytes.len())?.copy_from_slice(bytes);
        self.len += bytes.len();
        Some(())
    }

    #[inline(always)]
    fn literals(&mut self, literals: &[u8]) -> Option<()> {
        literals.chunks(MAX_LITERALS).try_for_each(|run| {
            self.put(&[run.len() as u8 - 1])?;
            self.put(run)
        })
    }

    #[inline(always)]
    fn reference(&mut self, len: usize, distance_less_one: usize) -> Option<()> {
        let extended = self.dialect == Dialect::BloscLz;
        let (len, near) = (len - 2, distance_less_one.min(FAR));
        self.put(&[(len.min(LONG) << 5 | near >> 8) as u8])?;
        if let Some(mut extra) = len.checked_sub(LONG) {
            while extended && extra >= 255 {
                self.put(&[255])?;
                extra -= 255;
            }
            self.put(&[extra as u8])?;
        }
        self.put(&[near as u8])?;
        if extended && near == FAR {
            self.put(&((distance_less_one - FAR) as u16).to_be_bytes())?;
        }
        Some(())
    }
}
