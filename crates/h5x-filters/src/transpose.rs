//! Byte and bit transposition, which shuffle, bitshuffle, Blosc and szip share.
//!
//! A *plane* holds one byte position of every element. The loops are written so that the compiler
//! vectorises them, once for each instruction set.

use multiversion::{inherit_target, multiversion};

use crate::bits::load;

/// Elements of an unusual size are moved in blocks of this many, a few planes at a time.
const BLOCK: usize = 256;

/// Fills a slice with the unshuffled bytes that start at an offset.
pub(crate) type Unshuffle = fn(&Shuffled<'_>, usize, &mut [u8]);

/// The planes of whole elements, followed by any leftover bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shuffled<'a> {
    pub(crate) bytes: &'a [u8],
    element_size: usize,
    /// The number of whole elements, which is the length of a plane.
    count: usize,
}

impl<'a> Shuffled<'a> {
    pub(crate) fn new(bytes: &'a [u8], element_size: usize) -> Self {
        match bytes.len().checked_div(element_size) {
            Some(count @ 2..) => Self { bytes, element_size, count },
            _ => Self { bytes, element_size: 1, count: bytes.len() },
        }
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.element_size == 1
    }

    /// The fastest way to unshuffle this element size on this processor.
    pub(crate) fn kernel(&self) -> Unshuffle {
        select_kernel(self.element_size)
    }

    /// Unshuffles any range, with `whole` doing the whole elements from a given index on.
    #[inline(always)]
    fn copy(&self, size: usize, offset: usize, out: &mut [u8], whole: impl Fn(usize, &mut [u8])) {
        assert!(out.len() <= self.bytes[offset..].len(), "the range passes the end of the chunk");
        let head_len = (offset.next_multiple_of(size) - offset).min(out.len());
        let (head, rest) = out.split_at_mut(head_len);
        let start = offset + head_len;
        let (body, tail) = rest.split_at_mut(rest.len() - rest.len() % size);
        if !(head.is_empty() && tail.is_empty()) {
            self.copy_bytewise(offset, head);
            self.copy_bytewise(start + body.len(), tail);
        }
        if !body.is_empty() {
            whole(start / size, body);
        }
    }

    /// Unshuffles a range within one element, or within the leftover bytes.
    #[cold]
    fn copy_bytewise(&self, offset: usize, out: &mut [u8]) {
        let (element, plane) = (offset / self.element_size, offset % self.element_size);
        let (first, stride) = if element < self.count {
            (plane * self.count + element, self.count)
        } else {
            (offset, 1)
        };
        for (byte, &stored) in out.iter_mut().zip(self.bytes[first..].iter().step_by(stride)) {
            *byte = stored;
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512vbmi+avx512vbmi2", "x86_64+avx2"))]
fn select_kernel(element_size: usize) -> Unshuffle {
    fn plain(from: &Shuffled<'_>, offset: usize, out: &mut [u8]) {
        out.copy_from_slice(&from.bytes[offset..][..out.len()]);
    }

    #[inherit_target]
    fn fixed<const N: usize>(from: &Shuffled<'_>, offset: usize, out: &mut [u8]) {
        from.copy(
            N,
            offset,
            out,
            #[inline(always)]
            |first, out| {
                join::<N>(&from.bytes[first..], from.count, out.as_chunks_mut().0, |word| word);
            },
        );
    }

    #[inherit_target]
    fn any(from: &Shuffled<'_>, offset: usize, out: &mut [u8]) {
        from.copy(
            from.element_size,
            offset,
            out,
            #[inline(always)]
            |first, out| {
                join_any(&from.bytes[first..], from.count, from.element_size, out);
            },
        );
    }

    match element_size {
        1 => plain,
        2 => fixed::<2>,
        4 => fixed::<4>,
        8 => fixed::<8>,
        _ => any,
    }
}

/// Calls `$block::<N, B>(start, ...)` for blocks of `B` elements that cover `$len`. Their fixed size
/// leaves no checks in the loops; the last may overlap the one before it, so none is partial.
macro_rules! for_blocks {
    ($len:expr, $block:ident($($argument:expr),*)) => {
        match $len {
            64.. => for_blocks!(64, $len, $block($($argument),*)),
            16.. => for_blocks!(16, $len, $block($($argument),*)),
            4.. => for_blocks!(4, $len, $block($($argument),*)),
            _ => for_blocks!(1, $len, $block($($argument),*)),
        }
    };
    ($size:literal, $len:expr, $block:ident($($argument:expr),*)) => {
        for number in 0..$len.div_ceil($size) {
            $block::<N, $size>((number * $size).min($len - $size), $($argument),*);
        }
    };
}

/// Interleaves `N` planes that lie `stride` apart, passing each element through `map`.
#[inline(always)]
fn join<const N: usize>(
    planes: &[u8],
    stride: usize,
    out: &mut [[u8; N]],
    map: impl Fn(u64) -> u64,
) {
    #[inline(always)]
    fn block<const N: usize, const B: usize>(
        start: usize,
        rows: &[&[u8]; N],
        out: &mut [[u8; N]],
        map: &impl Fn(u64) -> u64,
    ) {
        let mut parts = [[0; B]; N];
        for (part, row) in parts.iter_mut().zip(rows) {
            part.copy_from_slice(&row[start..][..B]);
        }
        for (index, element) in out[start..][..B].iter_mut().enumerate() {
            let mut word = 0;
            for (plane, part) in parts.iter().enumerate() {
                word |= u64::from(part[index]) << (8 * plane);
            }
            element.copy_from_slice(&map(word).to_le_bytes()[..N]);
        }
    }

    let mut rows = [planes; N];
    for (plane, row) in rows.iter_mut().enumerate() {
        *row = &planes[plane * stride..][..out.len()];
    }
    for_blocks!(out.len(), block(&rows, out, &map));
}

/// The inverse of [`join`].
#[inline(always)]
fn split<const N: usize>(
    elements: &[[u8; N]],
    planes: &mut [u8],
    stride: usize,
    map: impl Fn(u64) -> u64,
) {
    #[inline(always)]
    fn block<const N: usize, const B: usize>(
        start: usize,
        elements: &[[u8; N]],
        (planes, stride): (&mut [u8], usize),
        map: &impl Fn(u64) -> u64,
    ) {
        let mut parts = [[0; B]; N];
        for (index, element) in elements[start..][..B].iter().enumerate() {
            let word = map(load(element, false));
            for (plane, part) in parts.iter_mut().enumerate() {
                part[index] = (word >> (8 * plane)) as u8;
            }
        }
        for (plane, part) in parts.iter().enumerate() {
            planes[plane * stride + start..][..B].copy_from_slice(part);
        }
    }

    for_blocks!(elements.len(), block(elements, (planes, stride), &map));
}

/// Calls `$group::<N>(first plane, ...)` for groups of planes that cover an element. The last
/// group may overlap the one before it.
macro_rules! for_plane_groups {
    ($size:expr, $group:ident($($argument:expr),*)) => {{
        let width = 1 << $size.min(8).ilog2();
        for plane in (0..$size).step_by(width).map(|plane| plane.min($size - width)) {
            match width {
                8 => $group::<8>(plane, $($argument),*),
                4 => $group::<4>(plane, $($argument),*),
                _ => $group::<2>(plane, $($argument),*),
            }
        }
    }};
}

#[inline(always)]
fn join_any(planes: &[u8], stride: usize, size: usize, out: &mut [u8]) {
    #[inline(always)]
    fn group<const N: usize>(
        plane: usize,
        (planes, stride): (&[u8], usize),
        (out, size): (&mut [u8], usize),
        staging: &mut [u8],
    ) {
        let parts = &mut staging.as_chunks_mut::<N>().0[..out.len() / size];
        join(&planes[plane * stride..], stride, parts, |word| word);
        for (element, part) in out.chunks_exact_mut(size).zip(parts) {
            element[plane..plane + N].copy_from_slice(part);
        }
    }

    let mut staging = [0; 8 * BLOCK];
    for (block, out) in out.chunks_mut(size.saturating_mul(BLOCK)).enumerate() {
        let planes = &planes[block * BLOCK..];
        for_plane_groups!(size, group((planes, stride), (out, size), &mut staging));
    }
}

#[inline(always)]
fn split_any(elements: &[u8], size: usize, planes: &mut [u8], stride: usize) {
    #[inline(always)]
    fn group<const N: usize>(
        plane: usize,
        (elements, size): (&[u8], usize),
        (planes, stride): (&mut [u8], usize),
        staging: &mut [u8],
    ) {
        let parts = &mut staging.as_chunks_mut::<N>().0[..elements.len() / size];
        for (element, part) in elements.chunks_exact(size).zip(&mut *parts) {
            part.copy_from_slice(&element[plane..plane + N]);
        }
        split(parts, &mut planes[plane * stride..], stride, |word| word);
    }

    let mut staging = [0; 8 * BLOCK];
    for (block, elements) in elements.chunks(size.saturating_mul(BLOCK)).enumerate() {
        let planes = &mut planes[block * BLOCK..];
        for_plane_groups!(size, group((elements, size), (planes, stride), &mut staging));
    }
}

/// Groups the bytes of `input` by position. `out` is as long as `input`.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512vbmi+avx512vbmi2", "x86_64+avx2"))]
pub(crate) fn shuffle(element_size: usize, input: &[u8], out: &mut [u8]) {
    let Shuffled { element_size, count, .. } = Shuffled::new(input, element_size);
    let (elements, leftover) = input.split_at(count * element_size);
    let (planes, end) = out.split_at_mut(elements.len());
    match element_size {
        1 => planes.copy_from_slice(elements),
        2 => split::<2>(elements.as_chunks().0, planes, count, |word| word),
        4 => split::<4>(elements.as_chunks().0, planes, count, |word| word),
        8 => split::<8>(elements.as_chunks().0, planes, count, |word| word),
        _ => split_any(elements, element_size, planes, count),
    }
    end.copy_from_slice(leftover);
}

/// The inverse of [`shuffle`].
pub(crate) fn unshuffle(element_size: usize, input: &[u8], out: &mut [u8]) {
    let shuffled = Shuffled::new(input, element_size);
    shuffled.kernel()(&shuffled, 0, out);
}

/// Transposes a matrix of eight bytes by eight bits, by swapping ever larger corners.
#[inline(always)]
fn transpose_bits(word: u64) -> u64 {
    let swap = |word: u64, distance: u32, mask: u64| {
        let differing = (word ^ word >> distance) & mask;
        word ^ differing ^ differing << distance
    };
    let word = swap(word, 7, 0x00aa_00aa_00aa_00aa);
    let word = swap(word, 14, 0x0000_cccc_0000_cccc);
    swap(word, 28, 0x0000_0000_f0f0_f0f0)
}

/// Groups the bits of `input` by position. All three slices hold the same positive multiple of
/// eight elements.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512vbmi+avx512vbmi2", "x86_64+avx2"))]
pub(crate) fn bitshuffle(element_size: usize, input: &[u8], planes: &mut [u8], out: &mut [u8]) {
    let count = input.len() / element_size;
    shuffle(element_size, input, planes);
    for (plane, rows) in planes.chunks_exact(count).zip(out.chunks_exact_mut(count)) {
        split::<8>(plane.as_chunks().0, rows, count / 8, transpose_bits);
    }
}

/// The inverse of [`bitshuffle`].
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512vbmi+avx512vbmi2", "x86_64+avx2"))]
pub(crate) fn bitunshuffle(element_size: usize, input: &[u8], planes: &mut [u8], out: &mut [u8]) {
    let count = input.len() / element_size;
    for (rows, plane) in input.chunks_exact(count).zip(planes.chunks_exact_mut(count)) {
        join::<8>(rows, count / 8, plane.as_chunks_mut().0, transpose_bits);
    }
    unshuffle(element_size, planes, out);
}
