//! Vectorised conversion between the numbers that processors know.

use bytemuck::Pod;
use h5x_format::{Bits, ByteOrder, Class, Datatype, Float};
use half::{bf16, f16};
use multiversion::multiversion;

use super::column::{Columns, Lane};
use super::extended::Extended;
use super::number::{Kind, NumberFormat};
use super::packing::Packing;
use super::short_float::ShortFloat;

/// The bytes of each buffer through which the fields of records pass.
const TILE_SIZE: usize = 1024;

/// Converts packed numbers, swapping each source's bytes first if asked. Values that do not fit
/// are clamped, and the result says whether all did fit.
type Kernel = fn(&[u8], &mut [u8], bool) -> bool;

/// A conversion between two machine numbers of either byte order.
#[derive(Clone, Copy)]
pub(super) struct Cast {
    kernel: Kernel,
    from_size: u8,
    to_size: u8,
    swap_source: bool,
    swap_target: bool,
    unpack: Option<Packing>,
    pack: Option<Packing>,
    /// The source or the target, if the kernel sees an `f64` in its place.
    widen: Option<ShortFloat>,
    narrow: Option<ShortFloat>,
}

#[derive(Clone, Copy, PartialEq)]
enum Machine {
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
    F16,
    Bf16,
    F80,
}

impl Machine {
    fn of(format: &NumberFormat) -> Option<Self> {
        let Bits { order, precision, .. } = format.bits;
        match format.kind {
            _ if order == ByteOrder::Vax => return None,
            Kind::Float(float)
                if Datatype::f80(order)
                    == Datatype { size: format.size, class: Class::Float(float) } =>
            {
                return Some(Self::F80);
            }
            _ if usize::from(precision) != format.size.saturating_mul(8) => return None,
            _ => {}
        }
        let is_ieee = |float: Float, exponent, mantissa| {
            Float { bits: float.bits, ..Float::ieee(exponent, mantissa, order) } == float
        };
        Some(match (format.kind, format.size) {
            (Kind::Signed, 1) => Self::I8,
            (Kind::Signed, 2) => Self::I16,
            (Kind::Signed, 4) => Self::I32,
            (Kind::Signed, 8) => Self::I64,
            (Kind::Unsigned | Kind::Bitfield, 1) => Self::U8,
            (Kind::Unsigned | Kind::Bitfield, 2) => Self::U16,
            (Kind::Unsigned | Kind::Bitfield, 4) => Self::U32,
            (Kind::Unsigned | Kind::Bitfield, 8) => Self::U64,
            (Kind::Float(float), 2) if is_ieee(float, 5, 10) => Self::F16,
            (Kind::Float(float), 2) if is_ieee(float, 8, 7) => Self::Bf16,
            (Kind::Float(float), 4) if is_ieee(float, 8, 23) => Self::F32,
            (Kind::Float(float), 8) if is_ieee(float, 11, 52) => Self::F64,
            _ => return None,
        })
    }
}

impl Cast {
    /// `None` unless there is a kernel for this pair.
    pub(super) fn new(from: &NumberFormat, to: &NumberFormat) -> Option<Self> {
        Self::direct(from, to).or_else(|| Self::through_f64(from, to))
    }

    fn through_f64(from: &NumberFormat, to: &NumberFormat) -> Option<Self> {
        let [widen, narrow] = [from, to]
            .map(|it| ShortFloat::of(it).filter(|_| Machine::of(it) != Some(Machine::F32)));
        let digits = match from.kind {
            Kind::Float(float) => u32::from(float.mantissa_bits) + 1,
            _ => from.bits.precision.into(),
        };
        // Rounding twice may miss the nearest value, and a change of byte order keeps a NaN's bits.
        if digits > f64::MANTISSA_DIGITS || from.has_layout_of(to) {
            return None;
        }
        let seen =
            |short: Option<_>, format| if short.is_some() { &NumberFormat::F64 } else { format };
        Some(Self { widen, narrow, ..Self::direct(seen(widen, from), seen(narrow, to))? })
    }

    fn direct(from: &NumberFormat, to: &NumberFormat) -> Option<Self> {
        let ((from, unpack), (to, pack)) = (Packing::split(from), Packing::split(to));
        let (source, target) = (Machine::of(&from)?, Machine::of(&to)?);
        let foreign = |n: &NumberFormat| n.size > 1 && n.bits.order != ByteOrder::NATIVE;
        let (mut swap_source, mut swap_target) = (foreign(&from), foreign(&to));
        let (from_size, to_size) = (from.size as u8, to.size as u8);
        // Bitfields drop their high bits where integers clamp.
        if to.kind == Kind::Bitfield && to.size < from.size {
            return None;
        }
        if source == target && unpack.or(pack).is_none() {
            (swap_source, swap_target) = (swap_source != swap_target, false);
        }
        let kernel =
            if source == target { same_size_kernel(from.size) } else { kernel(source, target)? };
        let (widen, narrow) = (None, None);
        Some(Self {
            kernel,
            from_size,
            to_size,
            swap_source,
            swap_target,
            unpack,
            pack,
            widen,
            narrow,
        })
    }

    /// Converts every field, and says whether all values fitted.
    pub(super) fn run(&self, columns: &mut Columns<'_>) -> bool {
        let (from_size, to_size) = (self.from_size.into(), self.to_size.into());
        let is_one_step = !self.swap_target
            && self.unpack.or(self.pack).is_none()
            && self.widen.or(self.narrow).is_none();
        if is_one_step && columns.are_packed(from_size, to_size) {
            return (self.kernel)(columns.source, columns.target, self.swap_source);
        }
        let source_size = self.widen.map_or(from_size, ShortFloat::size);
        let target_size = self.narrow.map_or(to_size, ShortFloat::size);
        let rows = TILE_SIZE / from_size.max(to_size);
        let (from, to) = (columns.from, columns.to);
        let (mut tile, mut fitted) = (Tile { buffers: [[0; _]; 2], current: 0, size: 0 }, true);
        let sources = columns.source.chunks(rows * from.stride);
        for (source, target) in sources.zip(columns.target.chunks_mut(rows * to.stride)) {
            let count = source.len() / from.stride;
            tile.step(count * source_size, |_, target| {
                Columns { source, target, from, to: Lane::packed(source_size) }.copy(source_size);
            });
            if let Some(short) = self.widen {
                tile.step(count * from_size, |source, target| short.widen(source, target));
            }
            self.unpack.inspect(|packing| packing.unpack(tile.bytes(), self.swap_source));
            let swap = self.swap_source && self.unpack.is_none();
            fitted &= tile.step(count * to_size, |from, to| (self.kernel)(from, to, swap));
            fitted &= self.pack.is_none_or(|packing| packing.pack(tile.bytes()));
            if self.swap_target {
                tile.step(count * to_size, |from, to| same_size_kernel(to_size)(from, to, true));
            }
            if let Some(short) = self.narrow {
                fitted &= tile.step(count * target_size, |from, to| short.narrow(from, to));
            }
            let (source, from) = (&*tile.bytes(), Lane::packed(target_size));
            Columns { source, target, from, to }.copy(target_size);
        }
        fitted
    }
}

/// Some packed numbers, which each step moves to the other buffer.
struct Tile {
    buffers: [[u8; TILE_SIZE]; 2],
    current: usize,
    size: usize,
}

impl Tile {
    #[inline(always)]
    fn bytes(&mut self) -> &mut [u8] {
        &mut self.buffers[self.current][..self.size]
    }

    /// Replaces the numbers by the `size` bytes that `step` makes of them.
    #[inline(always)]
    fn step<T>(&mut self, size: usize, step: impl FnOnce(&[u8], &mut [u8]) -> T) -> T {
        let [first, second] = &mut self.buffers;
        let (source, target) = if self.current == 0 { (first, second) } else { (second, first) };
        let result = step(&source[..self.size], &mut target[..size]);
        (self.current, self.size) = (1 - self.current, size);
        result
    }
}

#[multiversion(targets("x86_64+avx2+f16c"))]
fn convert<S: CastTo<T>, T: Pod>(source: &[u8], target: &mut [u8], swap: bool) -> bool {
    let mut fitted = true;
    let sources = source.chunks_exact(size_of::<S>());
    for (source, target) in sources.zip(target.chunks_exact_mut(size_of::<T>())) {
        let value: S = bytemuck::pod_read_unaligned(source);
        let (value, fits) = if swap { value.swapped() } else { value }.cast();
        target.copy_from_slice(bytemuck::bytes_of(&value));
        fitted &= fits;
    }
    fitted
}

pub(super) trait Swap: Pod {
    fn swapped(self) -> Self;
}

macro_rules! swap_as {
    ($($bits:ty: $($number:ty),*;)*) => {$($(
        impl Swap for $number {
            #[inline(always)]
            fn swapped(self) -> Self {
                bytemuck::cast(bytemuck::cast::<Self, $bits>(self).swap_bytes())
            }
        }
    )*)*};
}

swap_as! { u8: u8, i8; u16: u16, i16, f16, bf16; u32: u32, i32, f32; u64: u64, i64, f64; u128: u128; }

pub(super) trait CastTo<T>: Swap {
    /// The nearest `T`, and whether it differs by float rounding at most.
    fn cast(self) -> (T, bool);
}

/// Implements [`CastTo`] for every pair of a source and a target, which `$body` knows as `Target`.
macro_rules! casts {
    ([$($source:ty),*] => $targets:tt, |$value:ident| $body:expr) => {
        $(casts!(@from $source => $targets, |$value| $body);)*
    };
    (@from $source:ty => [$($target:ty),*], |$value:ident| $body:expr) => {$(
        impl CastTo<$target> for $source {
            #[inline(always)]
            fn cast(self) -> ($target, bool) {
                type Target = $target;
                let $value = self;
                $body
            }
        }
    )*};
}

casts!([i8, i16, i32, i64, u8, u16, u32, u64] => [i8, i16, i32, i64, u8, u16, u32, u64], |value| {
    let low = (Target::MIN as i128).max(Self::MIN as i128) as Self;
    let high = (Target::MAX as i128).min(Self::MAX as i128) as Self;
    let clamped = value.max(low).min(high);
    (clamped as Target, clamped == value)
});
casts!([u128] => [u128], |value| (value as Target, true));
casts!([i8, i16, i32, i64, u8, u16, u32, u64] => [f32, f64], |value| (value as Target, true));
casts!([f32, f64] => [i8, i16, i32, i64, u8, u16, u32, u64], |value| {
    let past_max = (Target::MAX as u128 + 1) as Self;
    let in_range = (value >= Target::MIN as Self) & (value < past_max);
    (value as Target, in_range & (value.trunc() == value))
});
casts!([f32, f64] => [f32, f64], |value| {
    let rounded = value as Target;
    (rounded, rounded.is_finite() == value.is_finite())
});
casts!([f32] => [f16, bf16], |value| {
    let rounded = Target::from_f32(value);
    (rounded, rounded.is_finite() == value.is_finite())
});
casts!([bf16] => [f32, f64], |value| {
    (f32::from_bits(u32::from(value.to_bits()) << 16) as Target, true)
});
casts!([f16] => [f32, f64], |value| (widen(value) as Target, true));

/// Without branches, unlike the `half` crate's, so that the loop around it is vectorised.
#[inline(always)]
fn widen(value: f16) -> f32 {
    let bits = u32::from(value.to_bits());
    let magnitude = bits & 0x7fff;
    let subnormal = (magnitude as f32 / (1 << 24) as f32).to_bits();
    let rebias = if magnitude >= 0x7c00 { 255 - 31 } else { 127 - 15 };
    let normal = (magnitude << 13) + (rebias << 23);
    f32::from_bits((bits & 0x8000) << 16 | if magnitude < 0x400 { subnormal } else { normal })
}

fn same_size_kernel(size: usize) -> Kernel {
    match size {
        1 => convert::<u8, u8>,
        2 => convert::<u16, u16>,
        4 => convert::<u32, u32>,
        8 => convert::<u64, u64>,
        _ => convert::<u128, u128>,
    }
}

fn kernel(source: Machine, target: Machine) -> Option<Kernel> {
    macro_rules! from {
        ($source:ty) => {
            match target {
                Machine::I8 => convert::<$source, i8>,
                Machine::I16 => convert::<$source, i16>,
                Machine::I32 => convert::<$source, i32>,
                Machine::I64 => convert::<$source, i64>,
                Machine::U8 => convert::<$source, u8>,
                Machine::U16 => convert::<$source, u16>,
                Machine::U32 => convert::<$source, u32>,
                Machine::U64 => convert::<$source, u64>,
                Machine::F32 => convert::<$source, f32>,
                Machine::F64 => convert::<$source, f64>,
                Machine::F16 | Machine::Bf16 | Machine::F80 => return None,
            }
        };
    }
    Some(match (source, target) {
        (Machine::F32, Machine::F16) => convert::<f32, f16>,
        (Machine::F32, Machine::Bf16) => convert::<f32, bf16>,
        (Machine::F16, Machine::F32) => convert::<f16, f32>,
        (Machine::F16, Machine::F64) => convert::<f16, f64>,
        (Machine::Bf16, Machine::F32) => convert::<bf16, f32>,
        (Machine::Bf16, Machine::F64) => convert::<bf16, f64>,
        (Machine::F32, Machine::F80) => convert::<f32, Extended>,
        (Machine::F64, Machine::F80) => convert::<f64, Extended>,
        (Machine::F80, Machine::F32) => convert::<Extended, f32>,
        (Machine::F80, Machine::F64) => convert::<Extended, f64>,
        (Machine::F16 | Machine::Bf16 | Machine::F80, _) => return None,
        (Machine::I8, _) => from!(i8),
        (Machine::I16, _) => from!(i16),
        (Machine::I32, _) => from!(i32),
        (Machine::I64, _) => from!(i64),
        (Machine::U8, _) => from!(u8),
        (Machine::U16, _) => from!(u16),
        (Machine::U32, _) => from!(u32),
        (Machine::U64, _) => from!(u64),
        (Machine::F32, _) => from!(f32),
        (Machine::F64, _) => from!(f64),
    })
}
