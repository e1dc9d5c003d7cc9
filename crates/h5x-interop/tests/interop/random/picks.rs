//! Random selections.

use fastrand::Rng;
use h5x_core::format::{Dataspace, Span};

use super::one_of;
use crate::model::{Operation, Pick, Transfer, volume};

fn span(rng: &mut Rng, length: u64) -> Span {
    // Early starts and long blocks keep selections of high rank from being nearly empty.
    let start = rng.u64(..length).min(rng.u64(..length));
    let room = length - start;
    if rng.bool() {
        return Span::range(start, rng.u64(1..=room).max(rng.u64(1..=room)));
    }
    let block = rng.u64(1..=room.min(4));
    let stride = block + rng.u64(..4);
    let most = (room - block) / stride + 1;
    Span { start, stride, count: rng.u64(most.div_ceil(2)..=most), block }
}

fn spans(rng: &mut Rng, shape: &[u64]) -> Vec<Span> {
    shape.iter().map(|&length| span(rng, length)).collect()
}

/// Distinct points in no order.
fn points(rng: &mut Rng, shape: &[u64], count: usize) -> Pick {
    let mut offsets = rng.choose_multiple(0..volume(shape), count);
    rng.shuffle(&mut offsets);
    Pick::points(offsets, shape)
}

pub(crate) fn pick(rng: &mut Rng, shape: &[u64]) -> Pick {
    use Operation::*;
    if shape.is_empty() || shape.contains(&0) {
        return Pick::All;
    }
    match rng.u32(..20) {
        0 => Pick::All,
        1 => Pick::None,
        2..6 => {
            let count = rng.usize(1..=volume(shape).min(40));
            points(rng, shape, count)
        }
        6..13 => Pick::slab(spans(rng, shape)),
        _ => {
            let operations =
                [Union, Union, Intersection, SymmetricDifference, Difference, ReverseDifference];
            let rest = (0..rng.u32(1..5)).map(|_| (one_of(rng, &operations), spans(rng, shape)));
            let rest = rest.collect();
            Pick::Slabs(spans(rng, shape), rest)
        }
    }
}

/// Pairs a selection of the file with a random one of as many elements in memory.
pub(crate) fn transfer(rng: &mut Rng, file: Pick, space: &Dataspace) -> Transfer {
    let count = file.offsets_in(space).len() as u64;
    let (memory_shape, memory) = match rng.u32(..7) {
        _ if count == 0 || count > 5000 => (vec![count], Pick::All),
        0 if space.rank() > 0 && space.element_count() < 5000 => {
            (space.shape().into(), file.clone())
        }
        1 => {
            let block = (1..=rng.u64(1..6)).rfind(|&block| count.is_multiple_of(block)).unwrap();
            let (start, stride, count) = (rng.u64(..3), block + rng.u64(..3), count / block);
            (vec![start + stride * count], Pick::slab([Span { start, stride, count, block }]))
        }
        2 => {
            let shape = vec![count / 2 + 1, 3];
            let points = points(rng, &shape, count as usize);
            (shape, points)
        }
        3 => {
            // Whole rows inside a frame, and then part of one.
            let width = rng.u64(1..=count.min(7));
            let (rows, rest) = (count / width, count % width);
            let last = (Operation::Union, vec![Span::range(1 + rows, 1), Span::range(0, rest)]);
            let rest = if rest > 0 { vec![last] } else { Vec::new() };
            let first = vec![Span::range(1, rows), Span::range(1, width)];
            (vec![rows + 2, width + 2], Pick::Slabs(first, rest))
        }
        _ => (vec![count], Pick::All),
    };
    Transfer { file, memory_shape, memory }
}
