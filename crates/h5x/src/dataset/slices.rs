//! Reading and writing part of a dataset.

use h5x_core::Result;
use h5x_core::format::{Dims, Selection};
use ndarray::{Array, Array1, Array2, ArrayD, Dimension};

use super::Dataset;
use crate::container::Container;
use crate::selection::{Resolved, shape_error, shape_of};
use crate::transfer::{self, Direction};
use crate::{Data, DataMut, H5Type, RegionReference, Slice, Writable};

impl Dataset {
    /// Reads a slice as an array with `D` dimensions.
    #[inline]
    pub fn read_slice<T: H5Type, D: Dimension>(&self, slice: impl Slice) -> Result<Array<T, D>> {
        self.get_array(slice)
    }

    /// Reads a slice, which must have one dimension.
    #[inline]
    pub fn read_slice_1d<T: H5Type>(&self, slice: impl Slice) -> Result<Array1<T>> {
        self.get_array(slice)
    }

    /// Reads a slice, which must have two dimensions.
    #[inline]
    pub fn read_slice_2d<T: H5Type>(&self, slice: impl Slice) -> Result<Array2<T>> {
        self.get_array(slice)
    }

    /// Reads a slice with any number of dimensions.
    pub fn read_slice_dyn<T: H5Type>(&self, slice: impl Slice) -> Result<ArrayD<T>> {
        self.get_array(slice)
    }

    /// Reads a slice as a flat list.
    #[inline]
    pub fn read_slice_raw<T: H5Type>(&self, slice: impl Slice) -> Result<Vec<T>> {
        self.get_values(slice)
    }

    /// Reads a slice into an array of its shape, or a flat list of its size.
    #[inline]
    pub fn read_slice_into(&self, out: impl DataMut, slice: impl Slice) -> Result<()> {
        self.get_into(out, slice)
    }

    /// Reads one element, such as `(3, 7)`.
    #[inline]
    pub fn read_at<T: H5Type>(&self, position: impl Slice) -> Result<T> {
        self.get_scalar(position)
    }

    /// Writes a slice from an array of its shape, or a flat list of its size.
    #[inline]
    pub fn write_slice(&self, data: impl Data, slice: impl Slice) -> Result<()> {
        self.put_array(data, slice)
    }

    /// Writes one element, such as `(3, 7)`.
    pub fn write_at<T: Writable + ?Sized>(&self, value: &T, position: impl Slice) -> Result<()> {
        self.put_scalar(value, position)
    }

    /// Reads the elements `in_file` into the elements `in_memory` of `out`, leaving its others.
    ///
    /// The two need only select equally many. `out` must be in standard layout.
    pub fn read_selection_into<A: DataMut>(
        &self,
        mut out: A,
        in_memory: impl Slice,
        in_file: impl Slice,
    ) -> Result<()> {
        self.transferring(Direction::Read, || {
            let (shape, in_memory) = select_memory(&out, in_memory)?;
            let values = out.contiguous_mut().ok_or_else(|| shape_error(NOT_STANDARD))?;
            let conversion = self.kept_conversion::<A::Item>(Direction::Read)?;
            let target = transfer::target(values, conversion).select(&shape, &in_memory);
            self.fetch(&self.select_forwards(in_file)?, conversion, target)
        })
    }

    /// Writes the elements `in_memory` of `data` to the elements `in_file`.
    ///
    /// The two need only select equally many. `data` must be in standard layout.
    pub fn write_selection<A: Data>(
        &self,
        data: A,
        in_memory: impl Slice,
        in_file: impl Slice,
    ) -> Result<()> {
        self.transferring(Direction::Write, || {
            let (shape, in_memory) = select_memory(&data, in_memory)?;
            let in_file = self.select_forwards(in_file)?;
            let conversion =
                self.kept_conversion::<<A::Item as Writable>::Owned>(Direction::Write)?;
            let values = data.contiguous().ok_or_else(|| shape_error(NOT_STANDARD))?;
            let source = transfer::source(values, conversion).select(&shape, &in_memory);
            self.store(&in_file, conversion, source)
        })
    }

    /// A reference to some of this dataset's elements, to store in the same file.
    pub fn region_reference(&self, slice: impl Slice) -> Result<RegionReference> {
        let region = self.located(|| self.select_forwards(slice))?;
        self.reference_to(region.into()).map(RegionReference)
    }

    fn select_forwards(&self, slice: impl Slice) -> Result<Selection> {
        self.with_space(|space| Resolved::of(slice, shape_of(space)))?.forwards()
    }
}

const NOT_STANDARD: &str = "a selection in memory needs an array in standard layout";

fn select_memory(data: &impl Data, slice: impl Slice) -> Result<(Dims, Selection)> {
    let flat = [data.values().len()];
    let shape: Dims = data.dimensions().unwrap_or(&flat).iter().map(|&n| n as u64).collect();
    let selection = Resolved::of(slice, &shape)?.forwards()?;
    Ok((shape, selection))
}
