//! The arrays that callers write from and read into.

use ndarray::{ArrayBase, ArrayRef, Dimension};

use crate::{H5Type, Writable};

/// Values to write: a slice, array or vector, or an `ndarray` of any layout.
pub trait Data {
    /// The type of the values.
    type Item: Writable;

    /// The dimensions, or `None` for a flat list, which suits any shape with as many elements.
    fn dimensions(&self) -> Option<&[usize]>;

    /// The values, if they lie side by side in row-major order.
    fn contiguous(&self) -> Option<&[Self::Item]>;

    /// The values in row-major order.
    fn values(&self) -> impl ExactSizeIterator<Item = &Self::Item>;
}

/// Memory to read into: a mutable slice, array or vector, or an `ndarray` of any layout.
pub trait DataMut: Data<Item: H5Type> {
    /// The values, if they lie side by side in row-major order.
    fn contiguous_mut(&mut self) -> Option<&mut [Self::Item]>;

    /// The values in row-major order.
    fn values_mut(&mut self) -> impl Iterator<Item = &mut Self::Item>;
}

impl<T: Writable> Data for [T] {
    type Item = T;

    #[inline]
    fn dimensions(&self) -> Option<&[usize]> {
        None
    }

    #[inline]
    fn contiguous(&self) -> Option<&[T]> {
        Some(self)
    }

    #[inline]
    fn values(&self) -> impl ExactSizeIterator<Item = &T> {
        self.iter()
    }
}

impl<T: H5Type> DataMut for [T] {
    #[inline]
    fn contiguous_mut(&mut self) -> Option<&mut [T]> {
        Some(self)
    }

    fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.iter_mut()
    }
}

impl<T: Writable, D: Dimension> Data for ArrayRef<T, D> {
    type Item = T;

    #[inline]
    fn dimensions(&self) -> Option<&[usize]> {
        Some(self.shape())
    }

    #[inline]
    fn contiguous(&self) -> Option<&[T]> {
        self.as_slice()
    }

    #[inline]
    fn values(&self) -> impl ExactSizeIterator<Item = &T> {
        self.iter()
    }
}

impl<T: H5Type, D: Dimension> DataMut for ArrayRef<T, D> {
    #[inline]
    fn contiguous_mut(&mut self) -> Option<&mut [T]> {
        self.as_slice_mut()
    }

    fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.iter_mut()
    }
}

/// Implements [`Data`] for a type that coerces to `$inner`.
macro_rules! forward {
    ($([$($parameters:tt)*] $outer:ty => $inner:ty;)*) => {$(
        impl<$($parameters)*> Data for $outer {
            type Item = <$inner as Data>::Item;

            #[inline]
            fn dimensions(&self) -> Option<&[usize]> {
                <$inner>::dimensions(self)
            }

            #[inline]
            fn contiguous(&self) -> Option<&[Self::Item]> {
                <$inner>::contiguous(self)
            }

            #[inline]
            fn values(&self) -> impl ExactSizeIterator<Item = &Self::Item> {
                <$inner>::values(self)
            }
        }
    )*};
}

/// Implements [`DataMut`] for a type that coerces to `$inner`.
macro_rules! forward_mut {
    ($([$($parameters:tt)*] $outer:ty => $inner:ty;)*) => {$(
        impl<$($parameters)*> DataMut for $outer {
            #[inline]
            fn contiguous_mut(&mut self) -> Option<&mut [Self::Item]> {
                <$inner>::contiguous_mut(self)
            }

            fn values_mut(&mut self) -> impl Iterator<Item = &mut Self::Item> {
                <$inner>::values_mut(self)
            }
        }
    )*};
}

forward! {
    [A: Data + ?Sized] &A => A;
    [A: Data + ?Sized] &mut A => A;
    [T: Writable] Vec<T> => [T];
    [T: Writable, const N: usize] [T; N] => [T];
    [S: ndarray::Data<Elem: Writable>, D: Dimension] ArrayBase<S, D> => ArrayRef<S::Elem, D>;
}

forward_mut! {
    [A: DataMut + ?Sized] &mut A => A;
    [T: H5Type] Vec<T> => [T];
    [T: H5Type, const N: usize] [T; N] => [T];
    [S: ndarray::DataMut<Elem: H5Type>, D: Dimension] ArrayBase<S, D> => ArrayRef<S::Elem, D>;
}
