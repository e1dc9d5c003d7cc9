//! The forms that values have in an encoded list.

use std::ffi::CString;

use h5x_core::ExternalFile;
use h5x_core::format::{
    CreationOrder, Filter, FilterPipeline, MAX_FILTERS, Reader, Writer, bytes_needed,
};

use crate::prelude::*;
use crate::transfer::Transform;

/// A value as libhdf5 encodes most properties of its type.
pub(crate) trait Wire: Sized {
    fn encode(&self, w: &mut Writer<'_>);
    fn decode(r: &mut Reader<'_>) -> Result<Self>;
}

fn damaged() -> Error {
    error!(PLIST, CANTDECODE, "an encoded property is damaged")
}

/// Reads the byte in which libhdf5 states the size of a C type.
pub(super) fn expect_width(r: &mut Reader<'_>, width: u8) -> Result<()> {
    if r.u8()? == width { Ok(()) } else { Err(damaged()) }
}

macro_rules! wires {
    ($($(#[$doc:meta])* $type:ty: |$value:ident, $w:ident| $encode:expr, |$r:ident| $decode:expr;)*) => {$(
        $(#[$doc])*
        impl Wire for $type {
            fn encode(&self, $w: &mut Writer<'_>) {
                let $value = self;
                $encode;
            }

            fn decode($r: &mut Reader<'_>) -> Result<Self> {
                Ok($decode)
            }
        }
    )*};
}

wires! {
    bool: |flag, w| w.u8((*flag).into()), |r| r.u8()? != 0;
    u8: |byte, w| w.u8(*byte), |r| r.u8()?;
    /// An enumeration takes a byte.
    c_int: |choice, w| w.u8(*choice as u8), |r| r.u8()?.cast_signed().into();
    c_uint: |number, w| [*number].encode(w), |r| <[c_uint; 1]>::decode(r)?[0];
    f64: |number, w| [*number].encode(w), |r| <[f64; 1]>::decode(r)?[0];
    usize: |size, w| (*size as u64).encode(w), |r| u64::decode(r)? as usize;
    CreationOrder: |order, w| (*order as c_uint).encode(w), |r| match c_uint::decode(r)? {
        0 => Self::Untracked,
        1 => Self::Tracked,
        _ => Self::Indexed,
    };
    Option<Vec<u8>>: |text, w| put_text(text.as_deref().unwrap_or_default(), w), |r| text(r)?;
    Option<CString>: |text, w| put_text(text.as_ref().map_or(&[], |text| text.as_bytes()), w),
        |r| text(r)?.map(CString::new).transpose().map_err(|_| damaged())?;
    Option<Transform>: |formula, w| match formula {
        Some(formula) => put_c_string(formula.text(), w),
        None => put_text(&[], w),
    }, |r| c_string(r)?.map(|formula| Transform::new(&formula)).transpose()?;
}

impl Wire for u64 {
    fn encode(&self, w: &mut Writer<'_>) {
        w.u8(bytes_needed(*self) as u8);
        w.uint(*self, bytes_needed(*self));
    }

    /// A width of 0 stands for the largest number, which means "the default".
    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        Ok(match r.u8()? {
            0 => Self::MAX,
            width => r.uint(width.into())?,
        })
    }
}

impl<const N: usize> Wire for [c_uint; N] {
    fn encode(&self, w: &mut Writer<'_>) {
        w.u8(4);
        self.iter().for_each(|&number| w.u32(number));
    }

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        expect_width(r, 4)?;
        let mut numbers = [0; N];
        numbers.iter_mut().try_for_each(|number| r.u32().map(|read| *number = read))?;
        Ok(numbers)
    }
}

impl<const N: usize> Wire for [f64; N] {
    fn encode(&self, w: &mut Writer<'_>) {
        w.u8(8);
        self.iter().for_each(|number| w.u64(number.to_bits()));
    }

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        expect_width(r, 8)?;
        let mut bits = [0; N];
        bits.iter_mut().try_for_each(|bits| r.u64().map(|read| *bits = read))?;
        Ok(bits.map(f64::from_bits))
    }
}

fn put_text(text: &[u8], w: &mut Writer<'_>) {
    text.len().encode(w);
    w.bytes(text);
}

fn text(r: &mut Reader<'_>) -> Result<Option<Vec<u8>>> {
    let length = usize::decode(r)?;
    Ok(Some(r.bytes(length)?.to_vec()).filter(|text| !text.is_empty()))
}

/// Like [`put_text`], with a NUL that is counted.
fn put_c_string(text: &[u8], w: &mut Writer<'_>) {
    (text.len() + 1).encode(w);
    w.c_string(text);
}

fn c_string(r: &mut Reader<'_>) -> Result<Option<Vec<u8>>> {
    let length = usize::decode(r)?;
    Ok(Some(r.padded_string(length)?.to_vec()).filter(|_| length > 0))
}

/// Paths, the newest first, up to an empty one.
impl Wire for Vec<Vec<u8>> {
    fn encode(&self, w: &mut Writer<'_>) {
        self.iter().rev().for_each(|path| w.c_string(path));
        w.u8(0);
    }

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let mut paths = Self::new();
        while let path @ [_, ..] = r.c_string()? {
            paths.push(path.into());
        }
        paths.reverse();
        Ok(paths)
    }
}

impl Wire for Vec<ExternalFile> {
    fn encode(&self, w: &mut Writer<'_>) {
        self.len().encode(w);
        for file in self {
            put_c_string(&file.name, w);
            file.offset.encode(w);
            file.size.encode(w);
        }
    }

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let count = usize::decode(r)?;
        let mut file = || {
            let name = c_string(r)?.ok_or_else(damaged)?;
            Ok(ExternalFile { name, offset: u64::decode(r)?, size: u64::decode(r)? })
        };
        (0..count).map(|_| file()).collect()
    }
}

/// The room for a filter's name.
const NAME_SIZE: usize = 12;

impl Wire for FilterPipeline {
    fn encode(&self, w: &mut Writer<'_>) {
        w.u8(4);
        self.filters.len().encode(w);
        for filter in &self.filters {
            w.u32(filter.id.into());
            w.u32(filter.optional.into());
            // A name is only for messages, and one that is cut would mislead.
            let name = filter.name.as_ref().filter(|name| name.len() < NAME_SIZE);
            name.is_some().encode(w);
            if let Some(name) = name {
                w.bytes(name);
                w.zeros(NAME_SIZE - name.len());
            }
            filter.parameters.len().encode(w);
            filter.parameters.iter().for_each(|&parameter| w.u32(parameter));
        }
    }

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        expect_width(r, 4)?;
        let count = usize::decode(r)?;
        r.require(count <= MAX_FILTERS, "it has too many filters")?;
        let mut filter = || {
            let (id, optional) = (r.u32()?.try_into().map_err(|_| damaged())?, r.u32()? & 1 != 0);
            let name = bool::decode(r)?.then(|| r.padded_string(NAME_SIZE)).transpose()?;
            let parameters = (0..usize::decode(r)?).map(|_| r.u32()).collect::<Result<_, _>>()?;
            Ok(Filter { id, name: name.map(Vec::from), optional, parameters })
        };
        Ok(Self { filters: (0..count).map(|_| filter()).collect::<Result<_>>()? })
    }
}
