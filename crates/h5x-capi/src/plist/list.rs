//! A property list.

use std::any::Any;

use super::{Class, Property, Value};
use crate::prelude::*;

type Setting = (&'static str, Arc<dyn Value>);

/// The values that differ from their class's defaults. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct List {
    class: Class,
    values: Option<Arc<Vec<Setting>>>,
}

impl Handle for List {
    const KIND: id::H5I_type_t = id::H5I_GENPROP_LST;
    const NOUN: &str = "a property list";
}

impl List {
    /// A list with every default.
    #[inline]
    pub(crate) const fn new(class: Class) -> Self {
        Self { class, values: None }
    }

    /// The nearest predefined class.
    pub(crate) fn class(&self) -> Class {
        self.class
    }

    /// Whether nothing was ever set.
    #[inline]
    pub(crate) fn is_untouched(&self) -> bool {
        self.values.is_none()
    }

    /// The value of `property`, if one was set.
    #[inline]
    pub(crate) fn peek<T: Value>(&self, property: &Property<T>) -> Option<&T> {
        let (_, value) = self.values.as_ref()?.iter().find(|(name, _)| *name == property.name)?;
        (&**value as &dyn Any).downcast_ref()
    }

    #[inline]
    pub(crate) fn get<T: Value + Clone>(&self, property: &Property<T>) -> T {
        self.peek(property).map_or_else(property.default, T::clone)
    }

    pub(crate) fn set<T: Value>(&mut self, property: &Property<T>, value: T) {
        let values = Arc::make_mut(self.values.get_or_insert_default());
        values.retain(|(name, _)| *name != property.name);
        values.push((property.name, Arc::new(value)));
    }
}
