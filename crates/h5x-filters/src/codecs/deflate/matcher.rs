//! A parser that searches hash chains for matches, about as hard as zlib does at each level.

use std::mem;
use std::ops::Range;

use multiversion::multiversion;

use super::token::{BATCH, MAX_MATCH, MIN_MATCH, Token, WINDOW};
use crate::bits::{GOLDEN_RATIO, common_prefix, load};

const HASHES: usize = 1 << 15;
/// The bytes that the positions in a chain probably share.
const KEY: usize = 4;

/// How hard to search.
#[derive(Clone, Copy)]
struct Effort {
    /// The most candidates tried at one position.
    depth: u32,
    /// A match this long ends the search.
    enough: usize,
    /// After a shorter match than this, the next position is tried too.
    lazy_below: usize,

    /// The largest distance of a match of three bytes.
    short_reach: usize,
}

impl Effort {
    fn at(level: u32) -> Self {
        let (depth, enough, lazy_below) = match level {
            ..=1 => (4, 32, 0),
            2 => (6, 32, 0),
            3 | 4 => (12, 32, 0),
            5 => (24, 32, 16),
            6 => (80, 128, 16),
            7 => (192, 128, 32),
            8 => (768, MAX_MATCH, 128),
            _ => (3072, MAX_MATCH, MAX_MATCH),
        };
        let short_reach = if level < 4 { 8192 } else { 4096 };
        Self { depth, enough, lazy_below, short_reach }
    }
}

#[derive(Clone, Copy)]
struct Match {
    len: usize,
    distance: usize,
}

impl Match {
    const NONE: Self = Self { len: 0, distance: WINDOW };

    /// Roughly the bits that it saves, up to a constant.
    #[inline(always)]
    fn gain(self) -> usize {
        6 * self.len + (self.distance | 1).leading_zeros() as usize
    }
}

/// The low 16 bits of positions, which keep the tables in the cache. An entry may be stale, so
/// every candidate is checked against the data.
struct Index {
    /// The latest position with each hash.
    heads: Box<[u16; HASHES]>,
    /// For each position in the window, the one before it with the same hash.
    links: Box<[u16; WINDOW]>,
    /// The latest position with each hash of three bytes.
    short_heads: Box<[u16; HASHES]>,
}

/// An index of the latest window of one input.
pub(super) struct Matcher {
    index: Index,
    /// A short input uses, and so clears, only part of the tables.
    hash_mask: usize,
    /// The first position that is not yet indexed.
    next: usize,
    effort: Effort,
}

impl Default for Matcher {
    fn default() -> Self {
        let table = bytemuck::zeroed_box;
        let index = Index { heads: table(), links: table(), short_heads: table() };
        Self { index, hash_mask: 0, next: 0, effort: Effort::at(1) }
    }
}

impl Matcher {
    /// Starts on an input of `len` bytes. Between resets, the ranges that are parsed must ascend.
    pub(super) fn reset(&mut self, len: usize, level: u32) {
        let used = (4 * len.min(HASHES / 4)).next_power_of_two();
        let Index { heads, links, short_heads } = &mut self.index;
        [heads, links, short_heads].into_iter().for_each(|table| table[..used].fill(0));
        (self.hash_mask, self.next, self.effort) = (used - 1, 0, Effort::at(level));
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
        parse(self, &data[..range.end], range.start, tokens)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
fn parse(matcher: &mut Matcher, data: &[u8], mut at: usize, out: &mut Vec<Token>) -> usize {
    let Matcher { index, hash_mask, next, effort } = matcher;
    let mut search = Search {
        data,
        heads: &mut index.heads,
        links: &mut index.links,
        short_heads: &mut index.short_heads,
        hash_mask: *hash_mask % HASHES,
        effort: *effort,
    };
    // Local, the length stays in a register.
    let mut tokens = mem::take(out);
    search.skip_history(at.saturating_sub(WINDOW).max(*next)..at);
    let mut indexed = at;

    while at + KEY < data.len() && tokens.len() < BATCH {
        let mut found = search.find(at, Match::NONE, effort.depth);
        indexed = at + 1;
        if found.len == 0 {
            tokens.push(Token::literal(data[at]));
            at += 1;
            continue;
        }
        while found.len < effort.lazy_below && at + 1 + found.len < data.len() {
            let later = search.find(at + 1, found, effort.depth / 2);
            indexed = at + 2;
            if later.gain() <= found.gain() + 2 {
                break;
            }
            tokens.push(Token::literal(data[at]));
            (at, found) = (at + 1, later);
        }

        let Match { mut len, distance } = found;
        let pair = [Token::length(len), Token::distance(distance)];
        if len == MAX_MATCH && distance < MAX_MATCH {
            len = common_prefix(&data[at - distance..], &data[at..]) / MAX_MATCH * MAX_MATCH;
            for _ in 1..len / MAX_MATCH {
                tokens.extend(pair);
            }
        }
        tokens.extend(pair);
        at += len;

        // The inside of a match that repeats itself would only clog the chains.
        search.skip(indexed.max(at.saturating_sub(distance + effort.depth as usize + KEY))..at);
        indexed = at;
    }
    if at + KEY >= data.len() {
        tokens.extend(data[at..].iter().copied().map(Token::literal));
        at = data.len();
    }
    // The last few positions have no whole key yet.
    (*next, *out) = (indexed.min(data.len().saturating_sub(KEY - 1)), tokens);
    at
}

struct Search<'a> {
    data: &'a [u8],
    heads: &'a mut [u16; HASHES],
    links: &'a mut [u16; WINDOW],
    short_heads: &'a mut [u16; HASHES],
    hash_mask: usize,
    effort: Effort,
}

impl Search<'_> {
    /// Indexes a position, and returns the latest ones with its hash and with its short hash.
    #[inline(always)]
    fn insert(&mut self, at: usize, key: u32) -> (u16, u16) {
        let hash =
            |key: u32| (u64::from(key).wrapping_mul(GOLDEN_RATIO) >> 40) as usize & self.hash_mask;
        let earlier = mem::replace(&mut self.heads[hash(key)], at as u16);
        self.links[at % WINDOW] = earlier;
        (earlier, mem::replace(&mut self.short_heads[hash(key & 0xff_ffff)], at as u16))
    }

    /// Indexes positions without searching.
    #[inline(always)]
    fn skip(&mut self, range: Range<usize>) {
        let keys = self.data[range.start..].array_windows();
        for (at, &key) in range.zip(keys) {
            self.insert(at, u32::from_le_bytes(key));
        }
    }

    /// Indexes what precedes the parsed range, except the inside of long runs.
    #[inline(always)]
    fn skip_history(&mut self, range: Range<usize>) {
        for start in range.clone().step_by(MAX_MATCH) {
            let ahead = &self.data[start..self.data.len().min(start + 2 * MAX_MATCH)];
            if start == range.start || ahead[1..] != ahead[..ahead.len() - 1] {
                self.skip(start..range.end.min(start + MAX_MATCH));
            }
        }
    }

    /// The four bytes at a position.
    #[inline(always)]
    fn key(&self, at: usize) -> u32 {
        load(&self.data[at..at + KEY], false) as u32
    }

    /// Indexes a position, and returns its best match that is longer than `best`, or else `best`.
    #[inline(always)]
    fn find(&mut self, at: usize, mut best: Match, depth: u32) -> Match {
        let key = self.key(at);
        let (mut candidate, short) = self.insert(at, key);
        let distance_to = |position: u16| usize::from((at as u16).wrapping_sub(position));
        if best.len == 0 {
            // Without a branch on the distance, which would be hard to predict.
            let distance = distance_to(short);
            let near = distance.wrapping_sub(1) < self.effort.short_reach.min(at);
            let same = (self.key(at - distance.min(at)) ^ key) << 8 == 0;
            best = std::hint::select_unpredictable(
                near & same,
                Match { len: MIN_MATCH, distance },
                best,
            );
        }

        let ahead = &self.data[at..self.data.len().min(at + MAX_MATCH)];
        let (reach, enough) = (at.min(WINDOW - 1), self.effort.enough.min(ahead.len()));
        // A longer match must agree on the bytes up to the one that ended the longest so far.
        let mut decisive = best.len.saturating_sub(KEY - 1);
        let mut wanted = self.key(at + decisive);
        let mut tried = 0;
        for _ in 0..depth {
            let distance = distance_to(candidate);
            if distance.wrapping_sub(tried + 1) >= reach - tried {
                break;
            }
            (tried, candidate) = (distance, self.links[usize::from(candidate) % WINDOW]);
            if self.key(at - distance + decisive) != wanted {
                continue;
            }
            let found = Match { len: common_prefix(&self.data[at - distance..], ahead), distance };
            if found.len >= decisive + KEY {
                best = std::hint::select_unpredictable(found.gain() > best.gain(), found, best);
                if found.len >= enough {
                    break;
                }
                decisive = found.len + 1 - KEY;
                wanted = self.key(at + decisive);
            }
        }
        best
    }
}
