use super::Header;
use crate::btree2::HugeObject;
use crate::{Reader, Result, Widths, Writer, bytes_needed};

const MANAGED: u8 = 0x00;
const HUGE: u8 = 0x10;
const TINY: u8 = 0x20;

/// The largest tiny object whose size fits the first byte of its ID.
const SHORT_TINY_SIZE: usize = 16;

/// What finds an object in a heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapId<'a> {
    /// The object is in a direct block.
    Managed {
        /// Its offset in the heap.
        offset: u64,
        /// Its size.
        size: u64,
    },
    /// The object has a block of its own, which the B-tree lists under this number.
    Numbered(u64),
    /// The object has this block of its own.
    Located(HugeObject),
    /// The object is these bytes of the ID.
    Tiny(&'a [u8]),
}

impl<'a> HeapId<'a> {
    /// The structure's name, for errors.
    pub const STRUCTURE: &'static str = "fractal heap ID";

    #[inline]
    fn size_width(heap: &Header) -> usize {
        let within_block = heap.table.max_direct_size().ilog2().div_ceil(8) as usize;
        within_block.min(bytes_needed(heap.max_managed_size.into()))
    }

    pub(super) fn managed_size(heap: &Header) -> usize {
        1 + heap.table.offset_width() + Self::size_width(heap)
    }

    fn number_width(heap: &Header) -> usize {
        usize::from(heap.id_size).saturating_sub(1).min(8)
    }

    /// The largest number that a huge object can have.
    pub fn max_number(heap: &Header, widths: Widths) -> u64 {
        widths.max_length().min(crate::address::all_ones(Self::number_width(heap)))
    }

    /// The size of the largest object that fits in an ID.
    #[inline]
    pub fn max_tiny_size(heap: &Header) -> usize {
        let room = usize::from(heap.id_size).saturating_sub(1);
        if room <= SHORT_TINY_SIZE { room } else { (room - 1).min(1 << 12) }
    }

    /// Decodes an ID of `heap`.
    #[inline]
    pub fn decode(r: &mut Reader<'a>, heap: &Header) -> Result<Self> {
        let first = r.u8()?;
        match first & 0xf0 {
            MANAGED => Ok(Self::Managed {
                offset: r.uint(heap.table.offset_width())?,
                size: r.uint(Self::size_width(heap))?,
            }),
            HUGE => match heap.huge_kind(r.widths()) {
                kind if kind.numbers_objects() => {
                    r.uint(Self::number_width(heap)).map(Self::Numbered)
                }
                kind => HugeObject::decode(r, kind).map(Self::Located),
            },
            TINY => {
                let mut last = usize::from(first & 0x0f);
                if Self::max_tiny_size(heap) > SHORT_TINY_SIZE {
                    last = last << 8 | usize::from(r.u8()?);
                }
                r.bytes(last + 1).map(Self::Tiny)
            }
            _ => Err(r.corrupt("its version or type is invalid")),
        }
    }

    /// Encodes the ID.
    #[inline]
    pub fn encode(&self, w: &mut Writer<'_>, heap: &Header) {
        match *self {
            Self::Managed { offset, size } => {
                w.u8(MANAGED);
                w.uint(offset, heap.table.offset_width());
                w.uint(size, Self::size_width(heap));
            }
            Self::Numbered(number) => {
                w.u8(HUGE);
                w.uint(number, Self::number_width(heap));
            }
            Self::Located(object) => {
                w.u8(HUGE);
                object.encode(w, heap.huge_kind(w.widths()));
            }
            Self::Tiny(bytes) => {
                let [low, high] = (bytes.len().saturating_sub(1) as u16).to_le_bytes();
                if Self::max_tiny_size(heap) > SHORT_TINY_SIZE {
                    w.bytes(&[TINY | high, low]);
                } else {
                    w.u8(TINY | low);
                }
                w.bytes(bytes);
            }
        }
        w.pad_to(heap.id_size.into());
    }
}
