use h5x_core::{Arena, AttributeSpec, Conversion, Policy, Result, Source};

use super::{Content, Form, NoData, Settled, form_methods};
use crate::{Attribute, Data, Object, Writable, transfer};

/// The settings of a new attribute. Without data, its elements are zeros.
#[derive(Clone, Debug)]
#[must_use = "nothing is created until `create` or `set` is called"]
pub struct AttributeBuilder<'a, C = NoData> {
    owner: &'a Object,
    form: Form,
    content: C,
}

impl<'a> AttributeBuilder<'a> {
    #[inline]
    pub(crate) fn new(owner: &'a Object) -> Self {
        Self { owner, form: Form::default(), content: NoData }
    }

    /// Starts the attribute with `data`, which also gives the type and shape unless they are set.
    #[inline]
    pub fn with_data<A: Data>(self, data: A) -> AttributeBuilder<'a, A> {
        AttributeBuilder { owner: self.owner, form: self.form, content: data }
    }
}

impl<C: Content> AttributeBuilder<'_, C> {
    form_methods!();

    /// Creates the attribute, and fails if there is one of that name.
    pub fn create(self, name: impl AsRef<[u8]>) -> Result<Attribute> {
        self.write(name.as_ref(), false)?;
        self.owner.attr(name)
    }

    /// Creates the attribute, replacing any of that name.
    #[inline]
    pub fn set(self, name: impl AsRef<[u8]>) -> Result<()> {
        self.write(name.as_ref(), true)
    }

    #[inline]
    fn write(&self, name: &[u8], replace: bool) -> Result<()> {
        let owner = &self.owner.0;
        let write = || {
            let Settled { datatype, space, conversion } = &self.form.settle(self.content.data())?;
            let committed_type = self.form.committed.as_deref();
            let spec = AttributeSpec {
                committed_type,
                replace,
                ..AttributeSpec::new(name, datatype, space)
            };
            if let (Some(data), Some(conversion)) = (self.content.data(), conversion) {
                let write = |source: Source<'_>| owner.write_attribute(&spec, conversion, source);
                return transfer::provide(data, conversion, write);
            }
            let zeros = Source::generated(space.element_count() as usize, |_, _, _| Ok(()));
            let copy = Conversion::new(&Arena::memory_type(datatype), datatype, Policy::Lenient)?;
            owner.write_attribute(&spec, &copy, zeros)
        };
        write().map_err(|error| owner.locate(error.in_attribute(name)))
    }
}
