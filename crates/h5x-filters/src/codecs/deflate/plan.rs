//! Decides, from samples, the fastest way to code each part of a chunk that keeps the whole about
//! as small as zlib would make it.
//!
//! Searching for matches is slow, and on most planes of shuffled numbers it gains nothing. Each
//! segment is surveyed for its best cheap strategy. Two tests then tell what a search would gain:
//! a [trial](Planner::trial) of the real parser, which similar segments share, and a sparse
//! [look for long repeats](Planner::repeated_share), which covers all the data.

use std::ops::Range;

use multiversion::multiversion;

use super::block::{PIECE, RANDOM};
use super::matcher::Matcher;
use super::parts;
use super::runs;
use super::token::{Distances, Histogram, MAX_MATCH, Token, WINDOW};
use super::words::{WORD, Words};
use crate::bits::{GOLDEN_RATIO, common_prefix};

/// How much larger than a full search's result ours may be expected to be.
const TOLERANCE: f32 = 0.02;
/// What we aim for when we choose among segments, which favours those that were misjudged.
const AIM: f32 = 0.0075;
/// Shorter planes do not pay for codes of their own.
const MIN_PLANE: usize = 512;
/// On shorter planes, or less data than four of them, sampling takes about as long as searching.
const MIN_SAMPLED: usize = 4096;
/// Data that takes fewer bits for a byte is always searched, and harder than asked: samples say
/// little about it, its few matches are quickly found, and each one matters.
const NEARLY_CONSTANT: f32 = 0.25;
const MAX_SEGMENT: usize = 1 << 16;
/// One trial serves at most this many segments.
const SEGMENTS_PER_TRIAL: usize = 4;
/// Huffman codes that need more bits for a byte than this are dropped if the tolerance allows,
/// because stored bytes are much faster to read.
const NEARLY_RANDOM: f32 = 7.5;

/// The ways to code bytes, fastest first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Strategy {
    Stored,
    Literals,
    /// Of bytes that equal those this far before them.
    Runs(usize),
    Words,
    Matches,
}

#[derive(Debug)]
pub(super) struct Segment {
    pub(super) range: Range<usize>,
    pub(super) plane: usize,
    pub(super) strategy: Strategy,
    /// The expected bits for each byte with that strategy.
    rate: f32,
    /// The same with a full search.
    searched_rate: f32,
}

impl Segment {
    fn searched(range: Range<usize>, plane: usize) -> Self {
        Self { range, plane, strategy: Strategy::Matches, rate: 0.0, searched_rate: 0.0 }
    }

    fn len(&self) -> f32 {
        self.range.len() as f32
    }

    fn excess(&self) -> f32 {
        self.rate - self.searched_rate
    }
}

/// What a full search did on one segment.
#[derive(Clone, Copy)]
struct Trial {
    strategy: Strategy,
    /// The survey's rate for that segment.
    surveyed_rate: f32,
    /// The cheap strategy's rate on the trial's sample.
    rate: f32,
    /// The search's size over the cheap strategy's.
    ratio: f32,
    /// The same for whole words, if they were tried.
    words_ratio: f32,
    uses_left: usize,
}

#[derive(Default)]
pub(super) struct Planner {
    pub(super) matcher: Matcher,
    pub(super) words: Words,
    pub(super) tokens: Vec<Token>,
    pub(super) segments: Vec<Segment>,
    pub(super) cuts: Vec<usize>,
    /// How much a small sample of runs is distrusted. High levels ask for size above speed.
    caution: f32,
    /// Whether the data may be unshuffled numbers.
    is_unshuffled: bool,
    /// How much larger than a search's result that of words may be.
    words_allowance: f32,
    sample: Vec<u8>,
    /// The latest of every [`ANCHOR_STEP`]th position, by hash.
    anchors: Vec<usize>,
}

const ANCHOR_STEP: usize = 16;
const ANCHOR_BITS: u32 = 12;

impl Planner {
    /// Fills `segments` for data that consists of `planes` equally long byte planes, and
    /// returns the level at which to search.
    pub(super) fn plan(&mut self, data: &[u8], planes: usize, level: u32) -> u32 {
        self.segments.clear();
        let planes = if data.len() / planes < MIN_PLANE { 1 } else { planes };
        if data.len() / planes.max(4) < MIN_SAMPLED {
            let planes = parts(0..data.len(), planes).enumerate();
            self.segments.extend(planes.map(|(plane, range)| Segment::searched(range, plane)));
            return level;
        }
        self.caution = if level < 5 { 0.5 } else { 2.0 };
        self.is_unshuffled = planes == 1;
        // At level 1, the search does better than zlib on such data.
        self.words_allowance = if level == 1 { 1.04 } else { 1.0 };
        self.words.reset();
        self.anchors.clear();
        self.anchors.resize(1 << ANCHOR_BITS, 0);
        self.matcher.reset(data.len(), level);
        for (plane, bytes) in parts(0..data.len(), planes).enumerate() {
            let mut trial = None;
            for range in parts(bytes.clone(), bytes.len().div_ceil(MAX_SEGMENT)) {
                let segment = self.estimate(data, range, plane, &mut trial);
                self.segments.push(segment);
            }
        }
        let searched: f32 = self.segments.iter().map(|s| s.searched_rate * s.len()).sum();
        if searched >= NEARLY_CONSTANT * data.len() as f32 {
            self.balance(searched);
            return level;
        }
        self.segments.clear();
        self.segments.push(Segment::searched(0..data.len(), 0));
        (level + 2).min(level.max(7))
    }

    fn estimate(
        &mut self,
        data: &[u8],
        range: Range<usize>,
        plane: usize,
        latest: &mut Option<Trial>,
    ) -> Segment {
        let bytes = &data[range.clone()];
        if bytes[1..] == bytes[..bytes.len() - 1] {
            let rate = 2.0 / MAX_MATCH as f32;
            return Segment {
                range,
                plane,
                strategy: Strategy::Runs(1),
                rate,
                searched_rate: rate,
            };
        }
        let (strategy, surveyed_rate) = self.survey(data, &range);
        let is_similar = |trial: &Trial| {
            let allowed = if let Strategy::Runs(_) = strategy { 0.75 } else { 0.25 };
            trial.strategy == strategy && (trial.surveyed_rate - surveyed_rate).abs() < allowed
        };
        let shared = latest.filter(|trial| trial.uses_left > 0 && is_similar(trial));
        let trial = shared.unwrap_or_else(|| self.trial(data, &range, strategy, surveyed_rate));
        *latest = Some(Trial { uses_left: trial.uses_left - 1, ..trial });

        // Blocks are shorter than segments, so literals do as well as on the trial's short stretch.
        let rate = match strategy {
            Strategy::Literals => surveyed_rate.min(trial.rate),
            _ => surveyed_rate,
        };
        let repeated = self.repeated_share(data, &range, rate);
        let ratio = if repeated > 0.0 { trial.ratio.min(1.0 - repeated) } else { trial.ratio };
        let searched_rate = rate * ratio;
        if trial.words_ratio <= (ratio * self.words_allowance).min(1.0 - TOLERANCE) {
            return Segment {
                range,
                plane,
                strategy: Strategy::Words,
                rate: searched_rate,
                searched_rate,
            };
        }
        Segment { range, plane, strategy, rate, searched_rate }
    }

    /// The best cheap strategy, and its rate.
    fn survey(&mut self, data: &[u8], range: &Range<usize>) -> (Strategy, f32) {
        let slices = || slices(range.clone(), (range.len() / 1024).clamp(8, 32), 64);
        let is_unshuffled = self.is_unshuffled;
        let mut rate_of = |strategy| (strategy, self.cheap_rate(data, slices(), strategy));
        let mut best = rate_of(Strategy::Runs(1));
        // A sample can miss runs that matter.
        if flat_share(&data[range.clone()]) <= 0.005 {
            best = Some(rate_of(Strategy::Literals))
                .filter(|literals| 0.99 * literals.1 <= best.1)
                .unwrap_or(best);
        }
        let of_words = is_unshuffled.then(|| rate_of(Strategy::Runs(WORD)));
        of_words.filter(|runs| runs.1 < 0.9 * best.1).unwrap_or(best)
    }

    fn cheap_rate(
        &mut self,
        data: &[u8],
        slices: impl Iterator<Item = Range<usize>> + Clone,
        strategy: Strategy,
    ) -> f32 {
        self.tokens.clear();
        self.sample.clear();
        let histogram = if let Strategy::Runs(period) = strategy {
            slices.clone().for_each(|slice| _ = runs::parse(data, slice, period, &mut self.tokens));
            Histogram::of_tokens(&self.tokens, Distances::Always(period))
        } else {
            slices.clone().for_each(|slice| self.sample.extend_from_slice(&data[slice]));
            Histogram::of_literals(&self.sample)
        };
        sample_rate(&histogram, slices)
    }

    /// Parses slices of one block's worth of data both ways.
    fn trial(
        &mut self,
        data: &[u8],
        range: &Range<usize>,
        strategy: Strategy,
        surveyed_rate: f32,
    ) -> Trial {
        // The start of a plane has no history of its own kind.
        let later = range.end - range.len().min(WINDOW + PIECE)..range.end;
        let stretch = scatter(later, PIECE);
        let slice_len = if surveyed_rate < 2.0 { 512 } else { 256 };
        let slices = slices(stretch, (range.len() / 4096).clamp(3, 8), slice_len);
        let rate = self.cheap_rate(data, slices.clone(), strategy);

        self.tokens.clear();
        slices.clone().for_each(|slice| _ = self.matcher.parse(data, slice, &mut self.tokens));
        let ratio_of = |tokens: &[Token]| {
            sample_rate(&Histogram::of_tokens(tokens, Distances::Given), slices.clone()) / rate
        };
        let (ratio, mut words_ratio) = (ratio_of(&self.tokens), f32::INFINITY);
        let ratio = match strategy {
            // The fewer the tokens, the less the sample proves.
            Strategy::Runs(period) => {
                // A search finds every run of one byte, but prefers longer matches to the others.
                let most = if period == 1 { 1.0 } else { 1.1 };
                ratio.min(most) * (1.0 - self.caution / (self.tokens.len() as f32).sqrt())
            }
            _ => ratio.min(1.05),
        };
        if self.is_unshuffled && ratio < 1.0 {
            self.tokens.clear();
            slices.clone().for_each(|slice| _ = self.words.parse(data, slice, &mut self.tokens));
            words_ratio = ratio_of(&self.tokens);
        }
        Trial { strategy, surveyed_rate, rate, ratio, words_ratio, uses_left: SEGMENTS_PER_TRIAL }
    }

    /// The share of the data, runs aside, that repeats earlier data at a length that pays well.
    ///
    /// Wherever a long repeat starts, one of any [`ANCHOR_STEP`] positions in a row within it
    /// repeats an anchor.
    fn repeated_share(&mut self, data: &[u8], range: &Range<usize>, rate: f32) -> f32 {
        let worthwhile = ((80.0 / rate) as usize).clamp(12, MAX_MATCH);
        let hash = |key: &[u8; 8]| {
            (u64::from_le_bytes(*key).wrapping_mul(GOLDEN_RATIO) >> (64 - ANCHOR_BITS)) as usize
        };
        let anchors = &mut self.anchors[..1 << ANCHOR_BITS];
        let mut anchored = range.start.next_multiple_of(ANCHOR_STEP);
        let (mut looks, mut hits) = (0u16, 0u16);
        for look in slices(range.clone(), (range.len() / 1024).max(16), ANCHOR_STEP + 7) {
            while anchored < look.start
                && let Some(key) = data[anchored..].first_chunk()
            {
                anchors[hash(key)] = anchored;
                anchored += ANCHOR_STEP;
            }
            let repeats = |(at, key): (usize, &[u8; 8])| {
                let earlier = anchors[hash(key)];
                data[earlier..].starts_with(key)
                    && (1..WINDOW).contains(&(at - earlier))
                    && !is_flat(key)
                    && common_prefix(&data[earlier..], &data[at..data.len().min(at + worthwhile)])
                        == worthwhile
            };
            let keys = data[look.clone()].array_windows();
            if !keys.clone().step_by(ANCHOR_STEP - 1).all(is_flat) {
                looks += 1;
                hits += u16::from(look.zip(keys).any(repeats));
            }
        }
        f32::from(hits) / f32::from(looks.max(1))
    }

    /// Searches where that gains most until the total is close to the `searched` bits of a
    /// full search, then spends what is left on storing.
    fn balance(&mut self, searched: f32) {
        let segments = &mut self.segments;
        let mut excess: f32 = segments.iter().map(|s| s.excess() * s.len()).sum();
        if excess > TOLERANCE * searched {
            segments.sort_unstable_by(|a, b| b.excess().total_cmp(&a.excess()));
            for segment in segments.iter_mut() {
                // Short runs between searched parts would not pay for blocks of their own.
                let is_minor =
                    segment.strategy == Strategy::Runs(1) && segment.range.len() < WINDOW;
                if excess > AIM * searched || is_minor {
                    excess -= segment.excess() * segment.len();
                    segment.strategy = Strategy::Matches;
                }
            }
        }

        segments.sort_unstable_by(|a, b| b.rate.total_cmp(&a.rate));
        for segment in segments.iter_mut().take_while(|segment| segment.rate > NEARLY_RANDOM) {
            let cost = (8.0 - segment.rate).max(0.0) * segment.len();
            let affordable = segment.rate > RANDOM || excess + cost < 0.75 * TOLERANCE * searched;
            if segment.strategy == Strategy::Literals && affordable {
                excess += cost;
                segment.strategy = Strategy::Stored;
            }
        }
        segments.sort_unstable_by_key(|segment| segment.range.start);
    }
}

/// A slice from each of `count` parts.
fn slices(
    range: Range<usize>,
    count: usize,
    len: usize,
) -> impl Iterator<Item = Range<usize>> + Clone {
    parts(range, count).map(move |part| scatter(part, len))
}

/// Up to `len` bytes within the range, placed irregularly so that no period in the data fools it.
fn scatter(range: Range<usize>, len: usize) -> Range<usize> {
    let mixed = (range.end as u64).wrapping_mul(GOLDEN_RATIO);
    let fraction = (mixed ^ mixed >> 29).wrapping_mul(GOLDEN_RATIO) >> 32;
    let start = range.start + ((range.len().saturating_sub(len) as u64 * fraction) >> 32) as usize;
    start..range.end.min(start + len)
}

/// The bits for each byte of the data that a sample was taken from.
fn sample_rate(histogram: &Histogram, slices: impl Iterator<Item = Range<usize>>) -> f32 {
    // A code fits its own sample better than the rest, by this much a symbol (Miller and Madow).
    const OVERFIT: f32 = 0.5 / std::f32::consts::LN_2;
    let bits = histogram.bits() + OVERFIT * histogram.variety() as f32;
    bits / slices.map(|slice| slice.len()).sum::<usize>() as f32
}

#[inline(always)]
fn is_flat(word: &[u8; 8]) -> bool {
    let word = u64::from_le_bytes(*word);
    word == word.rotate_left(8)
}

/// The share of the words that repeat one byte.
#[multiversion(targets("x86_64+avx2"))]
fn flat_share(bytes: &[u8]) -> f32 {
    let words = bytes.as_chunks().0;
    words.iter().filter(|word| is_flat(word)).count() as f32 / words.len() as f32
}
