//! Integers that fill only some bits of a machine number, as those of the N-bit filter do.

use h5x_format::Bits;

use super::number::{Kind, NumberFormat};

#[derive(Clone, Copy)]
pub(super) struct Packing {
    size: u8,
    signed: bool,
    /// The unused bits above the value.
    above: u8,
    /// All unused bits.
    unused: u8,
}

/// Runs `$body` on each `$value` in `$bytes`, with `$Number` and `$Unsigned` as its types.
macro_rules! update {
    ($packing:expr, $bytes:expr, |$value:ident: $Number:ident, $Unsigned:ident| $body:expr) => {
        update!(@each $packing, $bytes, $value, $Number, $Unsigned, $body,
            (1, false) u8 u8, (2, false) u16 u16, (4, false) u32 u32, (_, false) u64 u64,
            (1, true) i8 u8, (2, true) i16 u16, (4, true) i32 u32, (_, true) i64 u64)
    };
    (@each $packing:expr, $bytes:expr, $value:ident, $Number:ident, $Unsigned:ident, $body:expr,
        $($pattern:tt $number:ident $unsigned:ident),*) => {
        match ($packing.size, $packing.signed) {$(
            $pattern => for element in $bytes.as_chunks_mut().0 {
                type $Number = $number;
                type $Unsigned = $unsigned;
                let $value = <$number>::from_ne_bytes(*element);
                *element = $body.to_ne_bytes();
            },
        )*}
    };
}

impl Packing {
    /// The format that fills the whole of `format`'s bytes, and the packing within it if any.
    pub(super) fn split(format: &NumberFormat) -> (NumberFormat, Option<Self>) {
        let Bits { offset, precision, order, low_padding, high_padding } = format.bits;
        let whole = Bits::whole(format.size, order);
        let is_packed =
            matches!((format.kind, format.size), (Kind::Signed | Kind::Unsigned, 1 | 2 | 4 | 8))
                && (1..whole.precision).contains(&precision)
                && offset <= whole.precision - precision
                && !(low_padding || high_padding);
        if !is_packed {
            return (*format, None);
        }
        let unused = (whole.precision - precision) as u8;
        let (size, signed) = (format.size as u8, format.kind == Kind::Signed);
        let packing = Self { size, signed, above: unused - offset as u8, unused };
        (NumberFormat { bits: whole, ..*format }, Some(packing))
    }

    /// Turns packed numbers, whose bytes are swapped first if asked, into the machine's.
    pub(super) fn unpack(self, bytes: &mut [u8], swap: bool) {
        update!(self, bytes, |value: Number, Unsigned| {
            let value = if swap { value.swap_bytes() } else { value };
            ((value as Unsigned) << self.above) as Number >> self.unused
        });
    }

    /// The reverse, without swapping. It clamps, and says whether all values fitted.
    pub(super) fn pack(self, bytes: &mut [u8]) -> bool {
        let mut fitted = true;
        update!(self, bytes, |value: Number, Unsigned| {
            let clamped = value.max(Number::MIN >> self.unused).min(Number::MAX >> self.unused);
            fitted &= clamped == value;
            (clamped as Unsigned) << self.unused >> self.above
        });
        fitted
    }
}
