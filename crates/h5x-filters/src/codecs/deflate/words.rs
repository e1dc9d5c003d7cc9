//! A parser for unshuffled numbers, whose repeats are whole values: it looks up each aligned word
//! of four bytes once, nearly without branches.

use std::hint::select_unpredictable;
use std::mem;
use std::ops::Range;

use multiversion::multiversion;

use super::token::{BATCH, MAX_MATCH, Token, WINDOW};
use crate::bits::{GOLDEN_RATIO, common_prefix};

pub(super) const WORD: usize = 4;
const HASH_BITS: u32 = 15;
/// Tokens gather on the stack for this many bytes.
const STEP: usize = 1024;

/// An index of the words in the latest window of one input.
pub(super) struct Words {
    /// The low 16 bits of the latest position with each hash. Every candidate is checked.
    heads: Box<[u16; 1 << HASH_BITS]>,
    /// The first position that is not yet indexed.
    next: usize,
}

impl Default for Words {
    fn default() -> Self {
        Self { heads: bytemuck::zeroed_box(), next: 0 }
    }
}

impl Words {
    /// Starts on another input. Between resets, the ranges that are parsed must ascend.
    pub(super) fn reset(&mut self) {
        if mem::take(&mut self.next) > 0 {
            self.heads.fill(0);
        }
    }

    /// Appends literals, lengths and distances for `data[range]`.
    ///
    /// Returns where it stopped, which is early if there is a [`BATCH`] of tokens.
    pub(super) fn parse(
        &mut self,
        data: &[u8],
        range: Range<usize>,
        tokens: &mut Vec<Token>,
    ) -> usize {
        let (data, mut at) =
            (&data[..range.end], range.start.next_multiple_of(WORD).min(range.end));
        tokens.extend(data[range.start..at].iter().copied().map(Token::literal));
        let words = data[..at].as_chunks().0.iter().enumerate();
        for (position, &word) in words.skip(at.saturating_sub(WINDOW).max(self.next) / WORD) {
            self.heads[hash(word)] = (position * WORD) as u16;
        }
        at = parse(&mut self.heads, data, at, tokens);
        if tokens.len() < BATCH {
            tokens.extend(data[at..].iter().copied().map(Token::literal));
            at = data.len();
        }
        self.next = at;
        at
    }
}

#[inline(always)]
fn hash(word: [u8; WORD]) -> usize {
    (u64::from(u32::from_le_bytes(word)).wrapping_mul(GOLDEN_RATIO) >> (64 - HASH_BITS)) as usize
}

/// Parses from `at`, which is aligned, until a batch is full or less than two words are left.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
fn parse(
    heads: &mut [u16; 1 << HASH_BITS],
    data: &[u8],
    mut at: usize,
    tokens: &mut Vec<Token>,
) -> usize {
    let pair_at = |at: usize| data[at..].first_chunk().map_or(0, |pair| u64::from_le_bytes(*pair));
    let mut gathered = [Token::default(); STEP + WORD];
    while at + 2 * WORD <= data.len() && tokens.len() < BATCH {
        let end = (at + STEP).min(data.len() + 1 - 2 * WORD);
        // `spare` literals before a match can become part of it.
        let (mut count, mut spare) = (0, 0);
        while at < end {
            let pair = pair_at(at);
            let word = (pair as u32).to_le_bytes();
            let earlier = mem::replace(&mut heads[hash(word)], at as u16);
            // A stale entry folds into the window, where it is as good a guess as any.
            let distance =
                usize::from((at as u16).wrapping_sub(earlier).wrapping_sub(1)) % WINDOW + 1;
            let (difference, difference_before) = match at.checked_sub(distance + WORD) {
                Some(before) => {
                    (pair ^ pair_at(before + WORD), pair_at(at - WORD) ^ pair_at(before))
                }
                None => (1, 0),
            };
            let mut len = WORD;
            if difference == 0 {
                let ahead = &data[at..data.len().min(at + MAX_MATCH - WORD)];
                len = common_prefix(&data[at - distance..], ahead) / WORD * WORD;
            }
            let is_match = difference as u32 == 0;
            let equal_before = (difference_before as u32).leading_zeros() as usize / 8;
            let joined = select_unpredictable(is_match, equal_before.min(spare), 0);
            (count, spare) = (count - joined, select_unpredictable(is_match, 0, WORD - 1));
            let [first, second, third, fourth] = word.map(Token::literal);
            gathered[count % STEP..][..WORD].copy_from_slice(&[
                select_unpredictable(is_match, Token::length(joined + len), first),
                select_unpredictable(is_match, Token::distance(distance), second),
                third,
                fourth,
            ]);
            count += select_unpredictable(is_match, 2, WORD);
            at += len;
        }
        tokens.extend_from_slice(&gathered[..count]);
    }
    at
}
