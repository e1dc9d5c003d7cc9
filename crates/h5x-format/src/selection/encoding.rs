//! Selections as they are stored in region references and virtual mappings.

use super::tree::{Combiner, Operation};
use super::{Points, Selection, Span, Spans, check_spacing};
use crate::{FormatVersion, MAX_RANK, Reader, Result, UNLIMITED, Writer, bytes_needed};

const NONE: u32 = 0;
const POINTS: u32 = 1;
const HYPERSLAB: u32 = 2;
const ALL: u32 = 3;

/// The flag of a hyperslab that is stored as spans and not as a list of blocks.
const REGULAR: u8 = 1;

/// A regular hyperslab of more blocks than this is stored as spans, whatever the format bound.
const MAX_LISTED_BLOCKS: u64 = 1 << 20;

/// Blocks that cross each other can split into quadratically many. These bound the steps spent on
/// a stored list: far above what disjoint, sorted blocks need, which is what libhdf5 stores.
const FUEL_PER_COORDINATE: u64 = 256;
const BASE_FUEL: u64 = 1 << 16;

impl Selection {
    /// Decodes a selection. As in libhdf5, blocks that form a regular pattern become a `Hyperslab`.
    pub fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let (kind, version) = (r.u32()?, r.u32()?);
        let (flags, width) = match (kind, version) {
            (NONE, 1) => return r.skip(8).map(|()| Self::None),
            (ALL, 1) => return r.skip(8).map(|()| Self::All),
            (POINTS | HYPERSLAB, 1) => r.skip(8).map(|()| (0, 4))?,
            (POINTS, 2) => (0, r.u8()?),
            (HYPERSLAB, 2) => (r.array::<5>()?[0], 8),
            (HYPERSLAB, 3) => (r.u8()?, r.u8()?),
            (NONE..=ALL, _) => {
                return Err(r.unsupported(format!("selection version {version} is unknown")));
            }
            _ => return Err(r.corrupt(format!("selection type {kind} is unknown"))),
        };
        r.require(flags <= REGULAR, "a selection has unknown flags")?;
        r.require(matches!(width, 2 | 4 | 8), "a selection's numbers have an unknown width")?;
        let (rank, width) = (r.u32()? as usize, usize::from(width));
        r.require((1..=MAX_RANK).contains(&rank), "a selection's rank is not from 1 to 32")?;
        if flags == REGULAR {
            decode_spans(r, rank, width)
        } else if kind == POINTS {
            let points = Points::new(rank, decode_list(r, rank, width)?);
            points.map(Self::Points).map_err(|complaint| r.corrupt(complaint))
        } else {
            decode_blocks(r, rank, width)
        }
    }

    /// Encodes the selection in the version that the writer's format bound asks for, or in a newer
    /// one if it needs that: see [`format_needed`](Self::format_needed).
    pub fn encode(&self, w: &mut Writer<'_>) {
        self.encode_for(w.format(), w);
    }

    pub(crate) fn encode_for(&self, bound: FormatVersion, w: &mut Writer<'_>) {
        let format = bound.max(self.format_needed());
        let blocks = self.block_count(&[]);
        if self.rank().unwrap_or(0) == 0 || blocks == 0 {
            w.u32(if blocks == 0 { NONE } else { ALL });
            w.u32(1);
            return w.zeros(8);
        }
        // Up to three blocks take no more room as a list.
        let spans = self.joined_spans(&[]).filter(|_| match format {
            FormatVersion::Earliest | FormatVersion::V18 => false,
            FormatVersion::V110 => blocks >= 4 || self.format_needed() == format,
            _ => true,
        });
        match spans {
            Some(spans) => encode_spans(&spans, format, w),
            None => self.encode_list(format, w),
        }
    }

    /// The oldest release of libhdf5 that can read the selection once it is encoded.
    pub fn format_needed(&self) -> FormatVersion {
        let small = self.largest_listed_number() <= u32::MAX.into();
        let oldest_list = small && u32::try_from(self.oldest_list_size()).is_ok();
        match self {
            Self::Hyperslab(_) if !oldest_list || self.block_count(&[]) > MAX_LISTED_BLOCKS => {
                FormatVersion::V110
            }
            _ if oldest_list => FormatVersion::Earliest,
            _ => FormatVersion::V112,
        }
    }

    fn largest_listed_number(&self) -> u64 {
        let end = self.bounds(&[]).and_then(|(_, end)| end.into_iter().max());
        end.unwrap_or(0).saturating_sub(1).max(self.block_count(&[]))
    }

    /// The length field of a version 1 list.
    fn oldest_list_size(&self) -> u64 {
        let corners = if matches!(self, Self::Points(_)) { 1 } else { 2 };
        let entry = 4 * corners * self.rank().unwrap_or(0) as u64;
        self.block_count(&[]).saturating_mul(entry).saturating_add(8)
    }

    fn encode_list(&self, format: FormatVersion, w: &mut Writer<'_>) {
        let is_points = matches!(self, Self::Points(_));
        w.u32(if is_points { POINTS } else { HYPERSLAB });
        let mut width = 4;
        if format < FormatVersion::V112 {
            [1, 0, self.oldest_list_size() as u32].into_iter().for_each(|field| w.u32(field));
        } else {
            width = width_for(self.largest_listed_number());
            w.u32(if is_points { 2 } else { 3 });
            w.zeros(usize::from(!is_points));
            w.u8(width as u8);
        }
        w.u32(self.rank().unwrap_or(0) as u32);
        w.uint(self.block_count(&[]), width);
        for (start, shape) in self.blocks(&[]) {
            start.iter().for_each(|&first| w.uint(first, width));
            if !is_points {
                let last = start.iter().zip(shape).map(|(first, size)| first + (size - 1));
                last.for_each(|last| w.uint(last, width));
            }
        }
    }
}

fn width_for(largest: u64) -> usize {
    bytes_needed(largest).next_power_of_two().max(2)
}

fn encode_spans(spans: &[Span], format: FormatVersion, w: &mut Writer<'_>) {
    let mut width = 8;
    w.u32(HYPERSLAB);
    if format < FormatVersion::V112 {
        w.u32(2);
        w.u8(REGULAR);
        w.u32(4 + 32 * spans.len() as u32);
    } else {
        // All ones stands for unlimited, so a count or block must stay below that.
        let numbers =
            |s: &Span| [s.start, s.stride, s.count.wrapping_add(1), s.block.wrapping_add(1)];
        width = width_for(spans.iter().flat_map(numbers).max().unwrap_or(0));
        w.u32(3);
        w.bytes(&[REGULAR, width as u8]);
    }
    w.u32(spans.len() as u32);
    for span in spans {
        [span.start, span.stride, span.count, span.block]
            .into_iter()
            .for_each(|n| w.uint(n, width));
    }
}

fn decode_spans(r: &mut Reader<'_>, rank: usize, width: usize) -> Result<Selection> {
    let mut spans = Spans::new();
    for _ in 0..rank {
        let (start, stride) = (r.uint(width)?, r.uint(width)?);
        let count = r.optional_uint(width)?.unwrap_or(UNLIMITED);
        let block = r.optional_uint(width)?.unwrap_or(UNLIMITED);
        spans.push(Span { start, stride, count, block });
    }
    if spans.iter().any(|span| span.is_empty()) {
        return Ok(Selection::None);
    }
    check_spacing(&spans).map_err(|complaint| r.corrupt(complaint))?;
    let unlimited = spans.iter().filter(|span| span.is_unlimited()).count();
    r.require(unlimited <= 1, "a selection is unlimited in several dimensions")?;
    let ends = spans.iter().all(|span| span.is_unlimited() || span.end() < u64::MAX);
    r.require(ends, "a selection's end overflows 64 bits")?;
    Ok(Selection::Hyperslab(spans))
}

/// A count, then that many entries of `entry_length` numbers each.
fn decode_list(r: &mut Reader<'_>, entry_length: usize, width: usize) -> Result<Vec<u64>> {
    let entries = usize::try_from(r.uint(width)?).unwrap_or(usize::MAX);
    let size = entries.saturating_mul(entry_length * width);
    let mut list = r.nested(size, "selection")?;
    (0..size / width).map(|_| list.uint(width)).collect()
}

fn decode_blocks(r: &mut Reader<'_>, rank: usize, width: usize) -> Result<Selection> {
    let mut numbers = decode_list(r, 2 * rank, width)?;
    for block in numbers.chunks_exact_mut(2 * rank) {
        let (first, last) = block.split_at_mut(rank);
        for (first, last) in first.iter().zip(last) {
            r.require(*first <= *last && *last < u64::MAX - 1, "a selected block is out of range")?;
            *last = *last - first + 1;
        }
    }
    let mut combiner = Combiner::new(Operation::Union);
    combiner.fuel = BASE_FUEL + FUEL_PER_COORDINATE * numbers.len() as u64;
    let blocks = numbers.chunks_exact(2 * rank).map(|block| block.split_at(rank));
    let selection = Selection::unite(blocks, &mut combiner);
    if combiner.fuel == 0 {
        return Err(r.unsupported("a selection's blocks cut each other into too many pieces"));
    }
    selection.map_err(|complaint| r.corrupt(complaint))
}
