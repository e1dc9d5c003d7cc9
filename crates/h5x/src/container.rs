//! The reads and writes that datasets and attributes share.

use std::borrow::Cow;

use h5x_core::format::{Dataspace, Selection};
use h5x_core::{Conversion, Error, ErrorKind, Result, Source, Target};
use ndarray::{Array, Dimension};

use crate::selection::{Resolved, Slice, shape_error, shape_of};
use crate::transfer::{self, Direction};
use crate::types::ByRef;
use crate::{Data, DataMut, H5Type, Writable};

/// Something that holds an array of elements.
pub(crate) trait Container {
    fn with_space<R>(&self, work: impl FnOnce(&Dataspace) -> Result<R>) -> Result<R>;
    /// The shape, or where that cannot be worked out now, the one at opening.
    fn known_space(&self) -> Cow<'_, Dataspace>;
    /// The conversion for `T`, which is put in `spare` unless the container keeps it.
    fn conversion<'a, T: H5Type>(
        &'a self,
        direction: Direction,
        spare: &'a mut Option<Conversion>,
    ) -> Result<&'a Conversion>;
    fn fetch(
        &self,
        selection: &Selection,
        conversion: &Conversion,
        target: Target<'_>,
    ) -> Result<()>;
    fn store(
        &self,
        selection: &Selection,
        conversion: &Conversion,
        source: Source<'_>,
    ) -> Result<()>;
    fn locate(&self, error: Error) -> Error;

    /// The only element, if it needs neither reading nor converting.
    #[inline]
    fn scalar_at_hand<T: H5Type>(&self) -> Option<T> {
        None
    }

    #[inline]
    fn located<R>(&self, work: impl FnOnce() -> Result<R>) -> Result<R> {
        work().map_err(|error| self.locate(error))
    }

    /// Runs `work`, which makes one read or write.
    #[inline(always)]
    fn transferring<R>(&self, _: Direction, work: impl FnOnce() -> Result<R>) -> Result<R> {
        self.located(work)
    }

    /// Runs `work`, which reads or writes the elements that `slice` picks.
    #[inline(always)]
    fn selecting<R>(
        &self,
        direction: Direction,
        slice: impl Slice,
        work: impl FnOnce(&Resolved) -> Result<R>,
    ) -> Result<R> {
        let mut selected = Resolved::default();
        self.transferring(direction, || {
            self.with_space(|space| slice.resolve(shape_of(space), &mut selected))?;
            work(&selected)
        })
    }

    #[inline]
    fn fetch_new<T: H5Type>(&self, selected: &Resolved) -> Result<Vec<T>> {
        let mut spare = None;
        let conversion = self.conversion::<T>(Direction::Read, &mut spare)?;
        let read = |target: Target<'_>| self.fetch(&selected.selection, conversion, target);
        let mut values = transfer::read_new(selected.count(), conversion, read)?;
        selected.reorder(&mut values);
        Ok(values)
    }

    #[inline]
    fn get_values<T: H5Type>(&self, slice: impl Slice) -> Result<Vec<T>> {
        self.selecting(Direction::Read, slice, |selected| self.fetch_new(selected))
    }

    #[inline]
    fn get_array<T: H5Type, D: Dimension>(&self, slice: impl Slice) -> Result<Array<T, D>> {
        self.selecting(Direction::Read, slice, |selected| {
            let rank = D::NDIM.unwrap_or(selected.shape.len());
            if rank != selected.shape.len() {
                return Err(wrong_rank(&selected.shape, rank));
            }
            let mut shape = D::zeros(rank);
            (0..rank).for_each(|axis| shape[axis] = selected.shape[axis] as usize);
            Array::from_shape_vec(shape, self.fetch_new(selected)?).map_err(|_| too_large())
        })
    }

    #[inline]
    fn get_scalar<T: H5Type>(&self, slice: impl Slice) -> Result<T> {
        self.selecting(Direction::Read, slice, |selected| {
            require_one(selected)?;
            let mut spare = None;
            let conversion = self.conversion::<T>(Direction::Read, &mut spare)?;
            let mut value = T::placeholder();
            let target = transfer::target(std::slice::from_mut(&mut value), conversion);
            self.fetch(&selected.selection, conversion, target).map(|()| value)
        })
    }

    #[inline]
    fn get_into<A: DataMut>(&self, mut out: A, slice: impl Slice) -> Result<()> {
        self.selecting(Direction::Read, slice, |selected| {
            transfer::check_shape(&out, selected)?;
            if let Some(values) = out.contiguous_mut() {
                let mut spare = None;
                let conversion = self.conversion::<A::Item>(Direction::Read, &mut spare)?;
                self.fetch(&selected.selection, conversion, transfer::target(values, conversion))?;
                selected.reorder(values);
            } else {
                let values = self.fetch_new(selected)?;
                out.values_mut().zip(values).for_each(|(place, value)| *place = value);
            }
            Ok(())
        })
    }

    #[inline]
    fn put<A: Data>(&self, data: A, selected: &Resolved) -> Result<()> {
        let mut spare = None;
        let conversion =
            self.conversion::<<A::Item as Writable>::Owned>(Direction::Write, &mut spare)?;
        let write = |source: Source<'_>| self.store(&selected.selection, conversion, source);
        if selected.reversed == 0 {
            return transfer::provide(&data, conversion, write);
        }
        let mut references = transfer::references(&data)?;
        selected.reorder(&mut references);
        write(transfer::source(&references, conversion))
    }

    #[inline]
    fn put_array(&self, data: impl Data, slice: impl Slice) -> Result<()> {
        self.selecting(Direction::Write, slice, |selected| {
            transfer::check_shape(&data, selected)?;
            self.put(data, selected)
        })
    }

    #[inline]
    fn put_scalar<T: Writable + ?Sized>(&self, value: &T, slice: impl Slice) -> Result<()> {
        self.selecting(Direction::Write, slice, |selected| {
            require_one(selected)?;
            self.put([ByRef(value)], selected)
        })
    }
}

#[inline]
fn require_one(selected: &Resolved) -> Result<()> {
    if selected.count() == 1 {
        return Ok(());
    }
    Err(shape_error(format!("the shape {:?} is not that of a single value", selected.shape)))
}

#[cold]
fn wrong_rank(shape: &[u64], rank: usize) -> Error {
    shape_error(format!("the shape {shape:?} is not that of a {rank}-dimensional array"))
}

#[cold]
fn too_large() -> Error {
    Error::new(ErrorKind::LimitExceeded, "the shape is too large for an array")
}

/// The public face of [`Container`].
macro_rules! container_methods {
    () => {
        /// The length of each dimension. A scalar has none.
        pub fn shape(&self) -> Vec<usize> {
            self.known_space().shape().iter().map(|&length| length as usize).collect()
        }

        /// The number of dimensions.
        pub fn ndim(&self) -> usize {
            self.known_space().rank()
        }

        /// The number of elements.
        pub fn size(&self) -> usize {
            self.known_space().element_count() as usize
        }

        /// Whether there is one element and no dimension.
        pub fn is_scalar(&self) -> bool {
            self.known_space().is_scalar()
        }

        /// Whether there is neither an element nor a dimension. It reads as an empty list.
        pub fn is_null(&self) -> bool {
            self.known_space().is_null()
        }

        /// Reads everything as an array with `D` dimensions.
        pub fn read<T: H5Type, D: ndarray::Dimension>(&self) -> Result<ndarray::Array<T, D>> {
            self.get_array(..)
        }

        /// Reads everything as an array, which must have one dimension.
        pub fn read_1d<T: H5Type>(&self) -> Result<ndarray::Array1<T>> {
            self.read()
        }

        /// Reads everything as an array, which must have two dimensions.
        pub fn read_2d<T: H5Type>(&self) -> Result<ndarray::Array2<T>> {
            self.read()
        }

        /// Reads everything as an array with any number of dimensions.
        pub fn read_dyn<T: H5Type>(&self) -> Result<ndarray::ArrayD<T>> {
            self.read()
        }

        /// Reads everything as a flat list, in row-major order.
        pub fn read_raw<T: H5Type>(&self) -> Result<Vec<T>> {
            self.get_values(..)
        }

        /// Reads the only element, of a scalar or of a shape such as `[1]`.
        #[inline]
        pub fn read_scalar<T: H5Type>(&self) -> Result<T> {
            self.scalar_at_hand().map_or_else(|| self.get_scalar(..), Ok)
        }

        /// Reads everything into an array of the same shape, or a flat list of the same size.
        pub fn read_into(&self, out: impl crate::DataMut) -> Result<()> {
            self.get_into(out, ..)
        }

        /// Writes everything from an array of the same shape, or a flat list of the same size.
        pub fn write(&self, data: impl crate::Data) -> Result<()> {
            self.put_array(data, ..)
        }

        /// Writes everything in row-major order, from data of any shape with the same size.
        pub fn write_raw(&self, data: impl crate::Data) -> Result<()> {
            self.selecting($crate::transfer::Direction::Write, .., |all| self.put(data, all))
        }

        /// Writes the only element, of a scalar or of a shape such as `[1]`.
        pub fn write_scalar<T: crate::Writable + ?Sized>(&self, value: &T) -> Result<()> {
            self.put_scalar(value, ..)
        }
    };
}

pub(crate) use container_methods;
