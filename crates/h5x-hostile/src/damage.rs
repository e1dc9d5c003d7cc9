//! Changes to an input that leave everything in it where it is.

use fastrand::Rng;
use h5x_core::format::checksum::lookup3;

/// What the structures that end in a checksum start with.
const SEALED: &[u8] =
    b"\x89HDFOHDROCHKBTHDBTINBTLFFRHPFHIBFSHDFSSEFAHDFADBEAHDEAIBEASBEADBSMTBSMLI";
/// The checksum of a longer structure is not found.
const LONGEST_SEALED: usize = 600;

/// Changes one number in or just after a byte that is not zero, since zeros are mostly padding.
/// Returns where.
pub fn mutate(bytes: &mut [u8], rng: &mut Rng) -> usize {
    let Some(last) = bytes.len().checked_sub(1) else { return 0 };
    let mut place = || {
        let used = (0..32).map(|_| rng.usize(..=last)).find(|&at| bytes[at] != 0).unwrap_or(0);
        (used + rng.usize(..16).saturating_sub(7)).min(last)
    };
    let (at, other) = (place(), place());
    let number_at = |at: usize| {
        bytes[at..].iter().take(8).rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    };
    let width = rng.choice([1, 1, 1, 2, 4, 8]).unwrap();
    let bit = 1u64 << rng.usize(..8 * width);
    let number = match rng.u8(..9) {
        0 => 0,
        1 => u64::MAX - rng.u64(..2),
        2 => bit,
        3 => bit - 1,
        4 => number_at(at) ^ bit,
        5 => number_at(at).wrapping_add_signed(rng.i64(-4..=4)),
        6 => number_at(other),
        // The address of another structure, which makes cycles and sharing.
        7 => (0..other).rfind(|&at| is_signature(&bytes[at..])).unwrap_or(0) as u64,
        _ => rng.u64(..),
    };
    bytes[at..].iter_mut().zip(&number.to_le_bytes()[..width]).for_each(|(old, new)| *old = *new);
    at
}

fn is_signature(bytes: &[u8]) -> bool {
    bytes.first_chunk::<4>().is_some_and(|start| start.iter().all(u8::is_ascii_uppercase))
}

/// Mends the checksum of any structure that holds the byte `at`, which differs from the `original`.
pub fn reseal(original: &[u8], changed: &mut [u8], at: usize) {
    let starts = |&start: &usize| SEALED.chunks(4).any(|it| original[start..].starts_with(it));
    let Some(start) = (at.saturating_sub(LONGEST_SEALED)..=at).rfind(starts) else { return };
    let sum = |bytes: &[u8], end: usize| lookup3(&bytes[start..end], 0).to_le_bytes();
    let mut ends = at + 1..original.len().min(start + LONGEST_SEALED);
    if let Some(end) = ends.find(|&end| original[end..].starts_with(&sum(original, end))) {
        let sum = sum(changed, end);
        changed[end..][..sum.len()].copy_from_slice(&sum);
    }
}

/// Where `pattern` first is.
pub fn find(bytes: &[u8], pattern: &[u8]) -> usize {
    bytes.windows(pattern.len()).position(|window| window == pattern).unwrap()
}

/// Puts `new` at `at`, so that no checksum tells.
pub fn forge(bytes: &mut [u8], at: usize, new: &[u8]) {
    let original = bytes.to_vec();
    bytes[at..][..new.len()].copy_from_slice(new);
    reseal(&original, bytes, at);
}
