//! Writes deflate blocks (RFC 1951, sections 3.2.3 to 3.2.7).

use std::sync::LazyLock;

use multiversion::multiversion;

use super::huffman::Code;
use super::parts;
use super::token::{
    DISTANCE_SYMBOLS, Distances, END_OF_BLOCK, FIRST_DISTANCE, FIRST_LENGTH, Histogram, KINDS,
    LITERAL_LENGTH_SYMBOLS, Token, distance_extra_bits, length_code,
};

const STORED: u64 = 0;
const FIXED: u64 = 1;
const DYNAMIC: u64 = 2;

/// One less than the format allows, so that four literals fit between two flushes.
const MAX_CODE_LEN: usize = 14;
/// A block can end at least this often, in symbols, as zlib's do.
pub(super) const PIECE: usize = 1 << 14;
const MAX_BLOCK: usize = 16 * PIECE;
/// Huffman codes that need more bits for a byte than this save next to nothing.
pub(super) const RANDOM: f32 = 7.95;
const MAX_STORED: usize = u16::MAX as usize;

/// The order in which a header lists the code for its code lengths.
const HEADER_ORDER: [usize; 19] =
    [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/// Writes bits from each byte's least significant end. Past the end it only counts them.
struct Bits<'a> {
    out: &'a mut [u8],
    /// The number of finished bytes.
    len: usize,
    pending: u64,
    pending_bits: u32,
}

impl Bits<'_> {
    /// Writes up to 56 bits.
    #[inline(always)]
    fn put(&mut self, value: u64, width: u32) {
        self.pending |= value << self.pending_bits;
        self.pending_bits += width;
        if let Some(word) = self.out.get_mut(self.len..).and_then(<[u8]>::first_chunk_mut) {
            *word = self.pending.to_le_bytes();
        }
        self.len += self.pending_bits as usize / 8;
        self.pending >>= self.pending_bits & !7;
        self.pending_bits %= 8;
    }

    /// Writes what `code` makes of each item, `N` items at a time.
    #[inline(always)]
    fn put_all<T: Copy, const N: usize>(&mut self, items: &[T], code: impl Fn(T) -> (u64, u32)) {
        // A local copy stays in registers.
        let mut bits = Bits { out: &mut *self.out, ..*self };
        let (groups, rest) = items.as_chunks::<N>();
        for group in groups {
            let (mut value, mut width) = (0, 0);
            for &item in group.iter().rev() {
                let (word, len) = code(item);
                (value, width) = (value << len | word, width + len);
            }
            bits.put(value, width);
        }
        for &item in rest {
            let (word, len) = code(item);
            bits.put(word, len);
        }
        (self.len, self.pending, self.pending_bits) = (bits.len, bits.pending, bits.pending_bits);
    }

    /// Pads to a whole byte, and writes bytes.
    fn put_bytes(&mut self, bytes: &[u8]) {
        self.put(0, self.pending_bits.wrapping_neg() % 8);
        if let Some(room) = self.out.get_mut(self.len..self.len + bytes.len()) {
            room.copy_from_slice(bytes);
        }
        self.len += bytes.len();
    }
}

/// A zlib stream under construction.
///
/// The `cuts` that its methods take are the places where the data may change its character, in
/// order. The last is the end.
pub(super) struct Stream<'a> {
    bits: Bits<'a>,
    /// The byte and the bit where the latest block starts.
    last_block: (usize, u32),
}

impl<'a> Stream<'a> {
    /// The room that `out` needs after the stream's last byte.
    pub(super) const SLACK: usize = size_of::<u64>();

    /// The length of a stream that only stores `len` bytes.
    pub(super) fn stored_len(len: usize) -> usize {
        2 + 5 * len.div_ceil(MAX_STORED).max(1) + len + 4
    }

    pub(super) fn new(level: u32, out: &'a mut [u8]) -> Self {
        let mut bits = Bits { out, len: 0, pending: 0, pending_bits: 0 };
        // Deflate with a 32 KiB window, then a hint of the level with its check bits.
        let hint = match level {
            ..=1 => 0x01,
            2..=5 => 0x5e,
            6 => 0x9c,
            _ => 0xda,
        };
        bits.put_bytes(&[0x78, hint]);
        Self { bits, last_block: (0, 0) }
    }

    /// Ends a stream of at least one block, and returns its length if it fitted.
    pub(super) fn finish(mut self, data: &[u8]) -> Option<usize> {
        self.bits.put_bytes(&libdeflater::adler32(data).to_be_bytes());
        let Bits { out, len, .. } = self.bits;
        (len + Self::SLACK <= out.len()).then(|| {
            out[self.last_block.0] |= 1 << self.last_block.1;
            len
        })
    }

    fn start_block(&mut self, kind: u64) {
        self.last_block = (self.bits.len, self.bits.pending_bits);
        self.bits.put(kind << 1, 3);
    }

    pub(super) fn stored(&mut self, data: &[u8]) {
        for block in data.chunks(MAX_STORED).chain(data.is_empty().then_some(data)) {
            self.start_block(STORED);
            let len = block.len() as u16;
            self.bits.put_bytes([len.to_le_bytes(), (!len).to_le_bytes()].as_flattened());
            self.bits.put_bytes(block);
        }
    }

    /// Writes bytes with Huffman codes alone, or stores them where that saves next to nothing.
    pub(super) fn literals(&mut self, data: &[u8], cuts: &[usize]) {
        for_each_block(data, piece_ends(cuts), Histogram::of_literals, |block, histogram| {
            let codes = Codes::new(histogram);
            if codes.cost(histogram) as f32 + header_bits(histogram) > RANDOM * block.len() as f32 {
                return self.stored(block);
            }
            self.coded(&codes, histogram, |bits, codes| {
                put_literals(bits, block, &codes.literals_and_lengths)
            });
        });
    }

    pub(super) fn tokens(&mut self, tokens: &[Token], cuts: &[usize], distances: Distances) {
        // A distance belongs to the block of its length.
        let splits_match =
            |end: usize| tokens.get(end).is_some_and(|next| next.kind() >= FIRST_DISTANCE);
        let ends = piece_ends(cuts).map(|end| end + usize::from(splits_match(end)));
        let count = |piece: &[Token]| Histogram::of_tokens(piece, distances);
        for_each_block(tokens, ends, count, |block, histogram| {
            self.coded(&Codes::new(histogram), histogram, |bits, codes| {
                put_tokens(bits, block, &codes.by_kind(distances))
            });
        });
    }

    /// Writes a block with its own codes, or with the format's fixed ones if that is shorter.
    fn coded(
        &mut self,
        own: &Codes,
        histogram: &Histogram,
        body: impl FnOnce(&mut Bits<'a>, &Codes),
    ) {
        let Bits { len, pending, pending_bits, .. } = self.bits;
        self.start_block(DYNAMIC);
        own.write(&mut self.bits);
        let header =
            8 * (self.bits.len - len) + self.bits.pending_bits as usize - pending_bits as usize;
        let mut codes = own;
        if 3 + FIXED_CODES.cost(histogram) < header + own.cost(histogram) {
            (self.bits.len, self.bits.pending, self.bits.pending_bits) =
                (len, pending, pending_bits);
            self.start_block(FIXED);
            codes = &FIXED_CODES;
        }
        body(&mut self.bits, codes);
        let Code { words, lens } = &codes.literals_and_lengths;
        self.bits.put(words[END_OF_BLOCK].into(), lens[END_OF_BLOCK].into());
    }
}

/// About what a block's codes take to describe.
fn header_bits(histogram: &Histogram) -> f32 {
    (120 + 6 * histogram.variety()).min(800) as f32
}

/// Divides the stretches between cuts evenly into pieces.
fn piece_ends(cuts: &[usize]) -> impl Iterator<Item = usize> {
    [0].iter().chain(cuts).zip(cuts).flat_map(|(&start, &end)| {
        // A few symbols too many are no reason for another piece.
        let count = (end - start).div_ceil(PIECE + 64);
        parts(start..end, count).map(|piece| piece.end)
    })
}

/// Joins pieces into blocks for as long as sharing codes costs less than a new header.
fn for_each_block<T>(
    items: &[T],
    mut piece_ends: impl Iterator<Item = usize>,
    count: impl Fn(&[T]) -> Histogram,
    mut write: impl FnMut(&[T], &Histogram),
) {
    let mut block = 0..piece_ends.next().unwrap_or(items.len());
    let mut histogram = count(&items[block.clone()]);
    for end in piece_ends {
        let next = count(&items[block.end..end]);
        let mut joined = histogram.clone();
        joined += &next;
        let apart = histogram.bits() + next.bits() + header_bits(&next);
        if block.len() < MAX_BLOCK && joined.bits() < apart {
            (block.end, histogram) = (end, joined);
        } else {
            write(&items[block.clone()], &histogram);
            (block, histogram) = (block.end..end, next);
        }
    }
    write(&items[block], &histogram);
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn put_literals(bits: &mut Bits<'_>, data: &[u8], code: &Code<LITERAL_LENGTH_SYMBOLS>) {
    bits.put_all::<_, 4>(data, |byte| {
        (code.words[usize::from(byte)].into(), code.lens[usize::from(byte)].into())
    });
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn put_tokens(bits: &mut Bits<'_>, tokens: &[Token], entries: &Entries) {
    bits.put_all::<_, 2>(tokens, |token| {
        let Entry { value, width, extra_at } = entries[token.kind()];
        (u64::from(value) | u64::from(token.extra()) << extra_at, width.into())
    });
}

/// How one kind of token is written.
#[derive(Clone, Copy, Default)]
struct Entry {
    value: u32,
    /// At most 27.
    width: u8,
    extra_at: u8,
}

type Entries = [Entry; KINDS.next_power_of_two()];

/// A block's two codes.
struct Codes {
    literals_and_lengths: Code<LITERAL_LENGTH_SYMBOLS>,
    distances: Code<DISTANCE_SYMBOLS>,
}

static FIXED_CODES: LazyLock<Codes> = LazyLock::new(|| Codes {
    literals_and_lengths: Code::from_ranges(&[(144, 8), (256, 9), (280, 7), (288, 8)]),
    distances: Code::from_ranges(&[(32, 5)]),
});

impl Codes {
    fn new(histogram: &Histogram) -> Self {
        let mut counts = histogram.literals_and_lengths;
        counts[END_OF_BLOCK] = 1;
        Self {
            literals_and_lengths: Code::new(&counts, MAX_CODE_LEN),
            distances: Code::new(&histogram.distances, MAX_CODE_LEN),
        }
    }

    /// The bits that the symbols take, without their extra bits.
    fn cost(&self, histogram: &Histogram) -> usize {
        self.literals_and_lengths.cost(&histogram.literals_and_lengths)
            + self.distances.cost(&histogram.distances)
    }

    fn by_kind(&self, distances: Distances) -> Entries {
        let mut entries = [Entry::default(); _];
        let Code { words, lens } = &self.literals_and_lengths;
        for (symbol, entry) in entries[..FIRST_LENGTH].iter_mut().enumerate() {
            (entry.value, entry.width) = (words[symbol].into(), lens[symbol]);
        }
        let (implied_word, implied) = match distances {
            Distances::Always(distance) => {
                (self.distances.words[distance - 1], self.distances.lens[distance - 1])
            }
            Distances::Given => (0, 0),
        };
        for (value, entry) in entries[FIRST_LENGTH..FIRST_DISTANCE].iter_mut().enumerate() {
            let (symbol, extra_bits, extra) = length_code(value);
            let width = lens[symbol] + extra_bits as u8;
            entry.value =
                u32::from(words[symbol]) | extra << lens[symbol] | u32::from(implied_word) << width;
            entry.width = width + implied;
        }
        let Code { words, lens } = &self.distances;
        for (symbol, entry) in entries[FIRST_DISTANCE..KINDS].iter_mut().enumerate() {
            let width = lens[symbol] + distance_extra_bits(symbol) as u8;
            *entry = Entry { value: words[symbol].into(), width, extra_at: lens[symbol] };
        }
        entries
    }

    /// Writes the codes' lengths, which are themselves run-length and Huffman coded.
    fn write(&self, bits: &mut Bits<'_>) {
        let (first, second) = (trim(&self.literals_and_lengths.lens), trim(&self.distances.lens));
        let mut counts = [0; HEADER_ORDER.len()];
        for lens in [first, second] {
            for_each_header_symbol(lens, |symbol, _, _| counts[symbol] += 1);
        }
        let code = Code::new(&counts, 7);
        let ordered = HEADER_ORDER.map(|symbol| code.lens[symbol]);
        let listed = &ordered[..trim(&ordered).len().max(4)];

        bits.put(first.len() as u64 - 257, 5);
        bits.put(second.len() as u64 - 1, 5);
        bits.put(listed.len() as u64 - 4, 4);
        listed.iter().for_each(|&len| bits.put(len.into(), 3));
        for lens in [first, second] {
            for_each_header_symbol(lens, |symbol, extra, extra_bits| {
                let len = u32::from(code.lens[symbol]);
                bits.put(u64::from(code.words[symbol]) | (extra as u64) << len, len + extra_bits);
            });
        }
    }
}

/// Drops the unused symbols at the end.
fn trim(lens: &[u8]) -> &[u8] {
    &lens[..lens.iter().rposition(|&len| len > 0).map_or(0, |last| last + 1)]
}

/// Visits the symbols that spell `lens`, each with its extra bits' value and number.
fn for_each_header_symbol(lens: &[u8], mut visit: impl FnMut(usize, usize, u32)) {
    for run in lens.chunk_by(u8::eq) {
        let (len, mut left) = (usize::from(run[0]), run.len());
        while left > 0 {
            let (symbol, least, most, extra_bits) = match (len, left) {
                (0, 11..) => (18, 11, 138, 7),
                (0, 3..) => (17, 3, 10, 3),
                (_, 3..) if left < run.len() => (16, 3, 6, 2),
                _ => (len, 1, 1, 0),
            };
            visit(symbol, left.min(most) - least, extra_bits);
            left -= left.min(most);
        }
    }
}
