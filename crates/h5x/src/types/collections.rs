//! Sequences, arrays and tuples.

use h5x_core::format::{Class, Datatype};
use h5x_core::{Arena, Result, buffer};

use super::derived::{self, Field};
use super::{Element, H5Type, Layout, Slot, Writable, bytes_of, read_new, wrong_memory_type};

impl<T: H5Type> H5Type for Vec<T> {
    fn datatype() -> Datatype {
        Datatype::sequence(T::datatype())
    }

    fn memory_type(stored: &Datatype) -> Datatype {
        Datatype::sequence(T::memory_type(stored.base().unwrap_or(stored)))
    }

    fn placeholder() -> Self {
        Self::new()
    }

    fn decode(element: Element<'_>) -> Result<Self> {
        let datatype = element.datatype.base().ok_or_else(wrong_memory_type)?;
        let bytes = element.arena.bytes(element.bytes).unwrap_or_default();
        let copy = |target: &mut [u8]| {
            target.copy_from_slice(bytes.get(..target.len()).ok_or_else(wrong_memory_type)?);
            Ok(())
        };
        let count = bytes.len() / datatype.size.max(1);
        read_new(count as u64, copy, |all| Element { datatype, bytes, ..element }.decode_all(all))
    }

    fn encode(&self, slot: Slot<'_>) -> Result<()> {
        self.as_slice().write_to(slot)
    }
}

impl<T: Writable> Writable for &[T] {
    type Owned = Vec<T::Owned>;

    fn write_to(&self, slot: Slot<'_>) -> Result<()> {
        let handle = match T::all_as_owned(self).and_then(bytes_of) {
            // Like h5py, spend no heap object on an empty sequence.
            _ if self.is_empty() => [0; Arena::HANDLE_SIZE],
            Some(bytes) => slot.arena.push_bytes(bytes),
            None => {
                let datatype = slot.datatype.base().ok_or_else(wrong_memory_type)?;
                let size = (self.len() as u64).saturating_mul(datatype.size as u64);
                let bytes = &mut buffer::zeroed(size)?;
                Slot { datatype, bytes, arena: slot.arena, policy: slot.policy }
                    .encode_all(self)?;
                slot.arena.push_bytes(bytes)
            }
        };
        slot.put(&handle)
    }
}

impl<T: H5Type, const N: usize> H5Type for [T; N] {
    const LAYOUT: Layout<Self> = Layout::OF_ARRAY;

    fn datatype() -> Datatype {
        let inner = T::datatype();
        match &inner.class {
            Class::Array(row) => {
                Datatype::array(row.base.clone(), &[&[N as u64], &row.shape[..]].concat())
            }
            _ => Datatype::array(inner, &[N as u64]),
        }
    }

    fn memory_type(stored: &Datatype) -> Datatype {
        let inner = match &stored.class {
            Class::Array(array) if array.shape.len() > 1 => {
                T::memory_type(&Datatype::array(array.base.clone(), &array.shape[1..]))
            }
            _ => T::memory_type(stored.base().unwrap_or(stored)),
        };
        Datatype::array(inner, &[N as u64])
    }

    fn placeholder() -> Self {
        std::array::from_fn(|_| T::placeholder())
    }

    #[inline]
    fn decode(element: Element<'_>) -> Result<Self> {
        let datatype = element.datatype.base().ok_or_else(wrong_memory_type)?;
        let mut values = Self::placeholder();
        Element { datatype, ..element }.decode_all(&mut values).map(|()| values)
    }

    #[inline]
    fn encode(&self, slot: Slot<'_>) -> Result<()> {
        if let Some(bytes) = bytes_of(self) {
            return slot.put(bytes);
        }
        let datatype = slot.datatype.base().ok_or_else(wrong_memory_type)?;
        Slot { datatype, ..slot }.encode_all(self)
    }
}

macro_rules! fields {
    ($($index:tt $field:ident)*) => {
        &[$(Field::of::<$field>(stringify!($index), std::mem::offset_of!(Self, $index))),*]
    };
}

macro_rules! tuple {
    ($($index:tt $field:ident),*) => {
        impl<$($field: H5Type),*> H5Type for ($($field,)*) {
            #[allow(unsafe_code)]
            // SAFETY: these are all the fields, and a tuple has no invariant of its own.
            const LAYOUT: Layout<Self> = unsafe { derived::layout(fields!($($index $field)*)) };

            fn datatype() -> Datatype {
                derived::record_type(fields!($($index $field)*))
            }

            fn memory_type(stored: &Datatype) -> Datatype {
                derived::record_memory_type::<Self>(fields!($($index $field)*), stored)
            }

            fn placeholder() -> Self {
                ($($field::placeholder(),)*)
            }

            #[inline]
            fn decode(element: Element<'_>) -> Result<Self> {
                let decoded = ($({
                    let offset = std::mem::offset_of!(Self, $index);
                    derived::decode_field::<Self, $field>(element, $index, offset)?
                },)*);
                Ok(decoded)
            }

            #[inline]
            fn encode(&self, mut slot: Slot<'_>) -> Result<()> {
                $(
                    let offset = std::mem::offset_of!(Self, $index);
                    derived::encode_field::<Self, $field>(&self.$index, &mut slot, $index, offset)?;
                )*
                Ok(())
            }
        }
    };
}

for_each_tuple!(tuple);
