//! What a parser makes of the data, and what that would cost to store (RFC 1951, section 3.2.5).

use std::ops::AddAssign;

pub(super) const MIN_MATCH: usize = 3;
pub(super) const MAX_MATCH: usize = 258;
pub(super) const WINDOW: usize = 1 << 15;

/// A parser pauses once it holds about this many tokens.
pub(super) const BATCH: usize = 1 << 16;

pub(super) const END_OF_BLOCK: usize = 256;
pub(super) const LITERAL_LENGTH_SYMBOLS: usize = 286;
pub(super) const DISTANCE_SYMBOLS: usize = 30;

/// Tokens are of these kinds: each literal, each length, then each distance symbol.
pub(super) const FIRST_LENGTH: usize = 256;
pub(super) const FIRST_DISTANCE: usize = 512;
pub(super) const KINDS: usize = FIRST_DISTANCE + DISTANCE_SYMBOLS;

/// A literal, a length or a distance. All have one form, so that writing them needs no branch.
#[derive(Clone, Copy, Default)]
pub(super) struct Token(u32);

impl Token {
    #[inline(always)]
    pub(super) fn literal(byte: u8) -> Self {
        Self(byte.into())
    }

    #[inline(always)]
    pub(super) fn length(len: usize) -> Self {
        Self((FIRST_LENGTH - MIN_MATCH + len) as u32)
    }

    #[inline(always)]
    pub(super) fn distance(distance: usize) -> Self {
        let value = distance as u32 - 1;
        let extra_bits = (value | 2).ilog2() - 1;
        let symbol = 2 * extra_bits + (value >> extra_bits);
        Self((FIRST_DISTANCE as u32 + symbol) | (value & ((1 << extra_bits) - 1)) << 16)
    }

    /// Below [`KINDS`], and visibly below the next power of two.
    #[inline(always)]
    pub(super) fn kind(self) -> usize {
        self.0 as usize % KINDS.next_power_of_two()
    }

    /// The value of a distance's extra bits.
    #[inline(always)]
    pub(super) fn extra(self) -> u32 {
        self.0 >> 16
    }
}

/// The symbol, the number of extra bits and their value, for a length less [`MIN_MATCH`].
pub(super) fn length_code(value: usize) -> (usize, u32, u32) {
    if value == MAX_MATCH - MIN_MATCH {
        return (LITERAL_LENGTH_SYMBOLS - 1, 0, 0);
    }
    let extra_bits = (value | 4).ilog2() - 2;
    let symbol = END_OF_BLOCK + 1 + 4 * extra_bits as usize + (value >> extra_bits);
    (symbol, extra_bits, value as u32 & ((1 << extra_bits) - 1))
}

pub(super) fn distance_extra_bits(symbol: usize) -> u32 {
    (symbol as u32 / 2).saturating_sub(1)
}

/// Whether each length token is followed by a distance token.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Distances {
    Given,
    /// It is always this one, from 1 to 4, whose symbol has no extra bits.
    Always(usize),
}

/// How often each symbol occurs.
#[derive(Clone)]
pub(super) struct Histogram {
    pub(super) literals_and_lengths: [u32; LITERAL_LENGTH_SYMBOLS],
    pub(super) distances: [u32; DISTANCE_SYMBOLS],
    pub(super) extra_bits: u32,
}

impl Histogram {
    const EMPTY: Self = Self {
        literals_and_lengths: [0; LITERAL_LENGTH_SYMBOLS],
        distances: [0; DISTANCE_SYMBOLS],
        extra_bits: 0,
    };

    pub(super) fn of_literals(bytes: &[u8]) -> Self {
        let mut histogram = Self::EMPTY;
        histogram.literals_and_lengths[..256].copy_from_slice(&count::<_, 256>(bytes, usize::from));
        histogram
    }

    pub(super) fn of_tokens(tokens: &[Token], distances: Distances) -> Self {
        let counts = count::<_, { KINDS.next_power_of_two() }>(tokens, Token::kind);
        let mut histogram = Self::EMPTY;
        histogram.literals_and_lengths[..256].copy_from_slice(&counts[..FIRST_LENGTH]);
        histogram.distances.copy_from_slice(&counts[FIRST_DISTANCE..KINDS]);
        for (value, &count) in counts[FIRST_LENGTH..FIRST_DISTANCE].iter().enumerate() {
            let (symbol, extra_bits, _) = length_code(value);
            histogram.literals_and_lengths[symbol] += count;
            histogram.extra_bits += count * extra_bits;
            if let Distances::Always(distance) = distances {
                histogram.distances[distance - 1] += count;
            }
        }
        for (symbol, &count) in histogram.distances.iter().enumerate() {
            histogram.extra_bits += count * distance_extra_bits(symbol);
        }
        histogram
    }

    /// About how many bits the symbols take, without a block's header.
    pub(super) fn bits(&self) -> f32 {
        entropy(&self.literals_and_lengths) + entropy(&self.distances) + self.extra_bits as f32
    }

    /// The number of different symbols.
    pub(super) fn variety(&self) -> usize {
        let used = |counts: &[u32]| counts.iter().filter(|&&count| count > 0).count();
        used(&self.literals_and_lengths) + used(&self.distances)
    }
}

impl AddAssign<&Self> for Histogram {
    fn add_assign(&mut self, other: &Self) {
        let add = |sums: &mut [u32], counts: &[u32]| {
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        };
        add(&mut self.literals_and_lengths, &other.literals_and_lengths);
        add(&mut self.distances, &other.distances);
        self.extra_bits += other.extra_bits;
    }
}

/// Counts in several tables, so that equal neighbours do not wait for each other.
fn count<T: Copy, const N: usize>(items: &[T], index: impl Fn(T) -> usize) -> [u32; N] {
    let mut tables = [[0; N]; 4];
    let (groups, rest) = items.as_chunks::<8>();
    for group in groups {
        for (lane, &item) in group.iter().enumerate() {
            tables[lane % 4][index(item)] += 1;
        }
    }
    rest.iter().for_each(|&item| tables[0][index(item)] += 1);
    std::array::from_fn(|index| tables.iter().map(|table| table[index]).sum())
}

/// The bits that an ideal code takes, if no symbol can take less than one.
fn entropy(counts: &[u32]) -> f32 {
    let total = log2(counts.iter().sum::<u32>() as f32);
    // Independent sums let the compiler vectorise without changing the result.
    let mut sums = [0.0; 8];
    for counts in counts.chunks(8) {
        for (sum, &count) in sums.iter_mut().zip(counts) {
            let count = count.cast_signed() as f32;
            *sum += count * (total - log2(count)).max(1.0);
        }
    }
    sums.iter().sum()
}

/// Within 0.001, finite at zero and, unlike the system's, the same on every machine.
#[inline(always)]
fn log2(value: f32) -> f32 {
    let exponent = (value.to_bits().cast_signed() >> 23) - 127;
    let x = f32::from_bits(value.to_bits() & 0x7f_ffff | 1f32.to_bits()) - 1.0;
    exponent as f32 + x * (1.4235 + x * (-0.5878 + x * 0.1648))
}
