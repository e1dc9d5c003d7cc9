//! Dimension scales: datasets that give the coordinates along an axis of others.
//!
//! They are plain attributes, named and typed as libhdf5's H5DS functions expect.

use h5x_core::format::{Charset, Datatype, Member, StringPadding};
use h5x_core::{Error, ErrorKind, Result};

use crate::{Dataset, H5Type, ObjectReference};

const CLASS: &str = "CLASS";
const SCALE_CLASS: &str = "DIMENSION_SCALE";
const NAME: &str = "NAME";
/// On a dataset: for each axis, its scales.
const DIMENSION_LIST: &str = "DIMENSION_LIST";
const DIMENSION_LABELS: &str = "DIMENSION_LABELS";
/// On a scale: the axes that it is attached to.
const REFERENCE_LIST: &str = "REFERENCE_LIST";

#[derive(H5Type, PartialEq)]
struct Attachment {
    dataset: ObjectReference,
    dimension: u32,
}

impl Attachment {
    /// The layout of the C struct, which some readers take for granted.
    fn stored_type() -> Datatype {
        let members: Vec<Member> = Self::datatype().members().into();
        Datatype::compound(16, members)
    }
}

/// Dimension scales, which h5py calls `dims` and netCDF-4 calls dimensions.
impl Dataset {
    /// Makes this dataset a scale, with a name unless `name` is empty.
    pub fn make_scale(&self, name: &str) -> Result<()> {
        if self.has_attr(DIMENSION_LIST)? {
            return Err(self.refuse("a dataset that has scales cannot be one"));
        }
        if self.has_attr(CLASS)? && !self.is_scale()? {
            return Err(self.refuse("its attribute \"CLASS\" says that it is something else"));
        }
        self.set_c_string(CLASS, SCALE_CLASS)?;
        if name.is_empty() { Ok(()) } else { self.set_c_string(NAME, name) }
    }

    /// Whether this dataset is a scale.
    pub fn is_scale(&self) -> Result<bool> {
        match self.optional_attr::<String>(CLASS) {
            Ok(class) => Ok(class == [SCALE_CLASS]),
            Err(error) if error.kind() == ErrorKind::Conversion => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// The name of this scale, if it has one.
    pub fn scale_name(&self) -> Result<Option<String>> {
        Ok(self.optional_attr(NAME)?.pop())
    }

    /// Attaches `scale` to `axis`, making it a scale if it is not one yet.
    pub fn attach_scale(&self, axis: usize, scale: &Self) -> Result<()> {
        let mut scales = self.per_axis::<Vec<ObjectReference>>(DIMENSION_LIST, axis)?;
        if self.is_scale()? || self.is_same_as(scale)? {
            return Err(self.refuse("a scale cannot have scales"));
        }
        self.require_same_file(scale)?;
        if !scale.is_scale()? {
            scale.make_scale("")?;
        }
        let attachment = Attachment { dataset: self.reference()?, dimension: axis as u32 };
        let mut attachments = scale.optional_attr(REFERENCE_LIST)?;
        add(&mut attachments, attachment);
        add(&mut scales[axis], scale.reference()?);
        self.store_attachment(&scales, scale, &attachments)
    }

    /// Detaches `scale` from `axis`.
    pub fn detach_scale(&self, axis: usize, scale: &Self) -> Result<()> {
        let mut scales = self.per_axis::<Vec<ObjectReference>>(DIMENSION_LIST, axis)?;
        self.require_same_file(scale)?;
        let reference = scale.reference()?;
        if !scales[axis].contains(&reference) {
            let message = format!("{} is not attached to axis {axis}", scale.name());
            return Err(self.0.locate(Error::new(ErrorKind::NotFound, message)));
        }
        let attachment = Attachment { dataset: self.reference()?, dimension: axis as u32 };
        let mut attachments = scale.optional_attr::<Attachment>(REFERENCE_LIST)?;
        attachments.retain(|other| *other != attachment);
        scales[axis].retain(|other| *other != reference);
        self.store_attachment(&scales, scale, &attachments)
    }

    /// The scales of `axis`.
    pub fn scales(&self, axis: usize) -> Result<Vec<Self>> {
        let scales = self.per_axis::<Vec<ObjectReference>>(DIMENSION_LIST, axis)?;
        scales[axis].iter().map(|scale| self.dereference(scale)?.as_dataset()).collect()
    }

    /// The label of `axis`, which is empty if it has none.
    pub fn dim_label(&self, axis: usize) -> Result<String> {
        Ok(self.per_axis(DIMENSION_LABELS, axis)?.swap_remove(axis))
    }

    /// Sets the label of `axis`.
    pub fn set_dim_label(&self, axis: usize, label: &str) -> Result<()> {
        let mut labels = self.per_axis::<String>(DIMENSION_LABELS, axis)?;
        labels[axis] = label.into();
        let datatype = Datatype::var_string(Charset::Ascii);
        self.new_attr_builder().datatype(datatype).with_data(labels).set(DIMENSION_LABELS)
    }

    fn store_attachment(
        &self,
        scales: &[Vec<ObjectReference>],
        scale: &Self,
        attachments: &[Attachment],
    ) -> Result<()> {
        if !attachments.is_empty() {
            let builder = scale.new_attr_builder().datatype(Attachment::stored_type());
            builder.with_data(attachments).set(REFERENCE_LIST)?;
        } else if scale.has_attr(REFERENCE_LIST)? {
            scale.delete_attr(REFERENCE_LIST)?;
        }
        if scales.iter().all(Vec::is_empty) {
            return self.delete_attr(DIMENSION_LIST);
        }
        self.set_attr_array(DIMENSION_LIST, scales)
    }

    /// The values of an attribute, or none if it is absent.
    fn optional_attr<T: H5Type>(&self, name: &str) -> Result<Vec<T>> {
        if self.has_attr(name)? { self.attr(name)?.read_raw() } else { Ok(Vec::new()) }
    }

    /// An attribute's value for each axis, of which `axis` must be one.
    fn per_axis<T: H5Type + Default>(&self, name: &str, axis: usize) -> Result<Vec<T>> {
        let rank = self.ndim();
        if axis >= rank {
            return Err(self.refuse(format!("there is no axis {axis} among its {rank}")));
        }
        let mut values = self.optional_attr(name)?;
        values.resize_with(rank, T::default);
        Ok(values)
    }

    fn set_c_string(&self, name: &str, text: &str) -> Result<()> {
        let datatype =
            Datatype::string(text.len() + 1, StringPadding::NullTerminated, Charset::Ascii);
        self.new_attr_builder().datatype(datatype).shape(()).with_data([text]).set(name)
    }

    fn require_same_file(&self, scale: &Self) -> Result<()> {
        if self.0.file().id() == scale.0.file().id() {
            return Ok(());
        }
        Err(self.refuse("the scale is in another file"))
    }

    fn refuse(&self, message: impl Into<String>) -> Error {
        self.0.locate(Error::new(ErrorKind::InvalidArgument, message))
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
