//! Bob Jenkins's lookup3 hash, which checksums metadata and hashes names.

use crate::{Address, Error, Result};

/// The size of a stored checksum.
pub const SIZE: usize = 4;

/// The lookup3 hash of `bytes`. Checksums and name hashes use a `seed` of zero.
pub fn lookup3(bytes: &[u8], seed: u32) -> u32 {
    let start = 0xdead_beef_u32.wrapping_add(bytes.len() as u32).wrapping_add(seed);
    let mut state = [start; 3];
    if bytes.is_empty() {
        return start;
    }
    // The last block, even a whole one, goes through the final mix instead.
    let (body, tail) = bytes.split_at((bytes.len() - 1) / 12 * 12);
    for block in body.as_chunks::<12>().0 {
        absorb(&mut state, block);
        for (round, rotation) in [4, 6, 8, 16, 19, 4].into_iter().enumerate() {
            let (x, y, z) = (round % 3, (round + 1) % 3, (round + 2) % 3);
            state[x] = state[x].wrapping_sub(state[z]) ^ state[z].rotate_left(rotation);
            state[z] = state[z].wrapping_add(state[y]);
        }
    }
    let mut last = [0; 12];
    last[..tail.len()].copy_from_slice(tail);
    absorb(&mut state, &last);
    for (round, rotation) in [14, 11, 25, 16, 4, 14, 24].into_iter().enumerate() {
        let (x, y) = ((round + 2) % 3, (round + 1) % 3);
        state[x] = (state[x] ^ state[y]).wrapping_sub(state[y].rotate_left(rotation));
    }
    state[2]
}

#[inline]
fn absorb(state: &mut [u32; 3], block: &[u8; 12]) {
    for (sum, word) in state.iter_mut().zip(block.as_chunks::<4>().0) {
        *sum = sum.wrapping_add(u32::from_le_bytes(*word));
    }
}

/// Whether a stored checksum is the computed one. Under `cargo fuzz` any is, or no changed input
/// would get past it.
#[inline]
pub fn matches(stored: u32, computed: u32) -> bool {
    stored == computed || cfg!(fuzzing)
}

/// Checks a block that ends in its own checksum, and returns the block without it.
pub fn verify<'a>(block: &'a [u8], structure: &'static str, address: Address) -> Result<&'a [u8]> {
    match block.split_last_chunk::<SIZE>() {
        Some((body, stored)) if matches(u32::from_le_bytes(*stored), lookup3(body, 0)) => Ok(body),
        _ => Err(Error::corrupt(structure, "its checksum does not match").at(address)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_published_vectors() {
        assert_eq!(lookup3(b"", 0), 0xdead_beef);
        assert_eq!(lookup3(b"Four score and seven years ago", 0), 0x1777_0551);
        assert_eq!(lookup3(b"Four score and seven years ago", 1), 0xcd62_8161);
    }
}
