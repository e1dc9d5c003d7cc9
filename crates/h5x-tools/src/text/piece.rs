//! Joins strings, numbers and a file's bytes, which need not be UTF-8, into output text.

use std::fmt;
use std::io::Write;

/// Something that can be appended to output text.
pub(crate) trait Piece {
    fn append_to(&self, out: &mut Vec<u8>);
}

/// Appends each [`Piece`] to a `&mut Vec<u8>`.
macro_rules! put {
    ($out:expr, $($piece:expr),+ $(,)?) => {{
        $($crate::text::Piece::append_to(&$piece, $out);)+
    }};
}

/// Joins [`Piece`]s into a new `Vec<u8>`.
macro_rules! text {
    ($($piece:expr),+ $(,)?) => {{
        let mut text = Vec::with_capacity(64);
        $crate::text::put!(&mut text, $($piece),+);
        text
    }};
}

pub(crate) use {put, text};

impl<T: Piece + ?Sized> Piece for &T {
    #[inline]
    fn append_to(&self, out: &mut Vec<u8>) {
        (**self).append_to(out);
    }
}

macro_rules! byte_pieces {
    ($($type:ty),+) => {$(
        impl Piece for $type {
            #[inline]
            fn append_to(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(self.as_ref());
            }
        }
    )+};
}

byte_pieces!(str, String, [u8], Vec<u8>);

macro_rules! integer_pieces {
    ($($type:ty),+) => {$(
        impl Piece for $type {
            #[inline]
            fn append_to(&self, out: &mut Vec<u8>) {
                i128::from(*self).append_to(out);
            }
        }
    )+};
}

integer_pieces!(u8, u16, u32, u64, i32, i64);

impl Piece for usize {
    fn append_to(&self, out: &mut Vec<u8>) {
        (*self as u64).append_to(out);
    }
}

impl Piece for i128 {
    #[inline]
    fn append_to(&self, out: &mut Vec<u8>) {
        if *self < 0 {
            out.push(b'-');
        }
        let magnitude = self.unsigned_abs();
        if magnitude >= 100_000_000 {
            return out.extend_from_slice(itoa::Buffer::new().format(magnitude).as_bytes());
        }
        // A copy of fixed size is several times cheaper than one of the exact length.
        let digits = super::decimal::eight_digits(magnitude as u64);
        let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
        let end = out.len() + 8 - zeros;
        out.extend_from_slice(
            &((digits | u64::from_le_bytes(*b"00000000")) >> (8 * zeros)).to_le_bytes(),
        );
        out.truncate(end);
    }
}

impl Piece for fmt::Arguments<'_> {
    fn append_to(&self, out: &mut Vec<u8>) {
        // Writing to a vector cannot fail.
        let _ = out.write_fmt(*self);
    }
}

/// That many spaces.
pub(crate) struct Spaces(pub(crate) usize);

impl Spaces {
    /// That many levels of indentation.
    pub(crate) fn levels(count: usize) -> Self {
        Self(3 * count)
    }
}

impl Piece for Spaces {
    #[inline]
    fn append_to(&self, out: &mut Vec<u8>) {
        out.resize(out.len() + self.0, b' ');
    }
}

/// The items of an iterator with a separator between them.
pub(crate) struct Joined<I>(pub(crate) I, pub(crate) &'static str);

impl<I: IntoIterator<Item: Piece> + Clone> Piece for Joined<I> {
    fn append_to(&self, out: &mut Vec<u8>) {
        for (index, item) in self.0.clone().into_iter().enumerate() {
            if index > 0 {
                self.1.append_to(out);
            }
            item.append_to(out);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn integers_of_every_length() {
        for number in (0..20).map(|power| 10i128.pow(power)).flat_map(|n| [n - 1, n, -n, n / 7]) {
            assert_eq!(text!(number), number.to_string().into_bytes());
        }
    }
}
