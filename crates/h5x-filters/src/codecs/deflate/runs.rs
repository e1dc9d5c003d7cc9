//! A parser that finds only runs of bytes that equal those a fixed distance before them, 64
//! positions at a time and nearly without branches.

use std::hint::select_unpredictable;
use std::ops::Range;

use multiversion::multiversion;

use super::token::{BATCH, MAX_MATCH, MIN_MATCH, Token};

const WORD: usize = u64::BITS as usize;

/// Appends literals and lengths, whose distance is `period`, for `data[range]`.
///
/// Returns where it stopped, which is early if there is a [`BATCH`] of tokens.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(super) fn parse(
    data: &[u8],
    range: Range<usize>,
    period: usize,
    tokens: &mut Vec<Token>,
) -> usize {
    let data = &data[..range.end];
    let mut token_start = range.start;
    let mut batch = [Token::default(); WORD];
    let (mut repeats, mut earlier_triples, mut earlier_covered) =
        (repeats_at(data, range.start, period), 0, 0);
    // One position past the end, where a token seems to start, ends the last one.
    for base in (range.start..=range.end).step_by(WORD) {
        let later = repeats_at(data, base + WORD, period);
        // Bit i is about the byte at `base + i`: three repeats start there; it is part of a match.
        let triples = repeats & (repeats >> 1 | later << 63) & (repeats >> 2 | later << 62);
        let covered = triples
            | (triples << 1 | earlier_triples >> 63)
            | (triples << 2 | earlier_triples >> 62);
        let mut starts = !(covered & (covered << 1 | earlier_covered >> 63));
        starts &= !u64::from(base == range.start);
        starts &= u64::MAX >> (WORD - 1).saturating_sub(range.end - base);
        (repeats, earlier_triples, earlier_covered) = (later, triples, covered);
        if starts == 0 {
            continue;
        }

        // Only the token that began before this word can be too long.
        let first_end = base + starts.trailing_zeros() as usize;
        while first_end - token_start > MAX_MATCH {
            let len = MAX_MATCH.min(first_end - token_start - MIN_MATCH);
            tokens.push(Token::length(len));
            token_start += len;
        }
        let count = starts.count_ones() as usize;
        for token in &mut batch[..count] {
            let end = base + starts.trailing_zeros() as usize;
            starts &= starts - 1;
            let (literal, len) = (Token::literal(data[token_start]), end - token_start);
            *token = select_unpredictable(len == 1, literal, Token::length(len));
            token_start = end;
        }
        // A copy of fixed length is faster than one of `count` tokens.
        tokens.extend_from_slice(&batch);
        tokens.truncate(tokens.len() - (WORD - count));
        if tokens.len() >= BATCH {
            break;
        }
    }
    token_start
}

/// Bit i says whether the byte at `start + i` exists and equals the one `period` before it.
#[inline(always)]
fn repeats_at(data: &[u8], start: usize, period: usize) -> u64 {
    let window = |start: usize| data.get(start..).and_then(<[u8]>::first_chunk::<WORD>);
    let (Some(earlier), Some(later)) = (window(start.wrapping_sub(period)), window(start)) else {
        let inside = start.max(period)..data.len().min(start + WORD);
        return inside.map(|at| u64::from(data[at] == data[at - period]) << (at - start)).sum();
    };
    let equal: [u8; WORD] = std::array::from_fn(|at| u8::from(earlier[at] == later[at]));
    equal.as_chunks().0.iter().rev().fold(0, |mask, &flags| {
        // The product gathers the lowest bit of every byte in its top byte.
        mask << 8 | u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}
