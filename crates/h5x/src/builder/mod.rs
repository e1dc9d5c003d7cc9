//! Builders of files, groups, datasets and attributes.

mod attribute;
mod dataset;
mod file;
mod filters;
mod group;
mod virtual_map;

use h5x_core::format::{Charset, Dataspace, Datatype, Dims, StringPadding};
use h5x_core::{Conversion, Error, ErrorKind, NamedDatatype, Policy, Result};

pub use self::attribute::AttributeBuilder;
pub use self::dataset::DatasetBuilder;
pub use self::file::FileBuilder;
pub use self::group::GroupBuilder;
use crate::selection::{Resolved, shape_error};
use crate::transfer::{self, Direction};
use crate::{Data, Extents, H5Type, Writable};

/// The content of a builder that has been given no data.
#[derive(Clone, Copy, Debug)]
pub struct NoData;

/// What a new dataset or attribute starts with: any [`Data`], or [`NoData`].
pub trait Content {
    /// The type of the data.
    type Data: Data;

    /// The data, if there is any.
    fn data(&self) -> Option<&Self::Data>;
}

impl Content for NoData {
    type Data = [u8; 0];

    #[inline]
    fn data(&self) -> Option<&Self::Data> {
        None
    }
}

impl<A: Data> Content for A {
    type Data = A;

    #[inline]
    fn data(&self) -> Option<&A> {
        Some(self)
    }
}

/// The type and shape of a new dataset or attribute, as far as they have been given.
#[derive(Clone, Debug, Default)]
struct Form {
    datatype: Option<Datatype>,
    committed: Option<Box<NamedDatatype>>,
    extents: Option<Extents>,
    policy: Policy,
}

/// A [`Form`] that is complete, and the conversion of its data.
struct Settled {
    datatype: Datatype,
    space: Dataspace,
    conversion: Option<Conversion>,
}

impl Form {
    /// Takes what has not been given from `data`, and checks the rest against it.
    #[inline]
    fn settle<A: Data>(&self, data: Option<&A>) -> Result<Settled> {
        let datatype = match (&self.datatype, data) {
            (Some(datatype), _) => datatype.clone(),
            (None, Some(data)) => (data.values().next().and_then(Writable::as_owned))
                .map_or_else(<A::Item as Writable>::Owned::datatype, H5Type::datatype_of),
            (None, None) => {
                return Err(Error::new(ErrorKind::InvalidArgument, "a type or data is needed"));
            }
        };
        let space = match (&self.extents, data) {
            (Some(extents), _) => extents.space()?,
            (None, Some(data)) => {
                let flat = [data.values().len()];
                let shape = data.dimensions().unwrap_or(&flat).iter().map(|&length| length as u64);
                Dataspace::fixed(&shape.collect::<Dims>()).map_err(shape_error)?
            }
            (None, None) => Dataspace::scalar(),
        };
        let Some(data) = data else { return Ok(Settled { datatype, space, conversion: None }) };
        if self.extents.is_some() {
            transfer::check_shape(data, &Resolved::whole(&space))?;
        }
        let conversion =
            Direction::Write.conversion::<<A::Item as Writable>::Owned>(&datatype, self.policy)?;
        Ok(Settled { datatype, space, conversion: Some(conversion) })
    }
}

fn fixed_string(length: usize) -> Datatype {
    Datatype::string(length, StringPadding::NullPadded, Charset::Utf8)
}

/// The methods that set a builder's `form`.
macro_rules! form_methods {
    () => {
        /// Stores the elements as `T`.
        #[inline]
        pub fn empty<T: Writable + ?Sized>(self) -> Self {
            self.datatype(<T::Owned as crate::H5Type>::datatype())
        }

        /// Stores the elements as `datatype`, to which any data is converted.
        #[inline]
        pub fn datatype(mut self, datatype: crate::Datatype) -> Self {
            (self.form.datatype, self.form.committed) = (Some(datatype), None);
            self
        }

        /// Shares a committed datatype of the same file.
        pub fn committed_datatype(mut self, committed: &crate::CommittedDatatype) -> Self {
            self.form.datatype = Some(committed.datatype().clone());
            self.form.committed = Some(Box::new(committed.0.clone()));
            self
        }

        /// Stores the elements as strings of `length` bytes, padded with NULs.
        #[inline]
        pub fn fixed_length(self, length: usize) -> Self {
            self.datatype(super::fixed_string(length))
        }

        /// Sets the shape, such as `()`, `10` or `(0.., 3)`. Any data must match it.
        #[inline]
        pub fn shape(mut self, shape: impl Into<crate::Extents>) -> Self {
            self.form.extents = Some(shape.into());
            self
        }

        /// Clamps and cuts data that does not fit the type, as libhdf5 does, instead of failing.
        pub fn lenient(mut self) -> Self {
            self.form.policy = h5x_core::Policy::Lenient;
            self
        }
    };
}

use form_methods;
