//! A property list.

use std::any::Any;

use super::client_class::ListClass;
use super::client_property::ClientValue;
use super::{AnyProperty, Class, Property, Value};
use crate::prelude::*;

/// A class, and the values that differ from its defaults. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct List {
    class: Class,
    changes: Option<Arc<Changes>>,
}

#[derive(Clone, Default)]
pub(super) struct Changes {
    /// Those of built-in properties.
    values: Vec<(&'static str, Arc<dyn Value>)>,
    /// The built-in properties that a client removed. The library still uses their defaults.
    pub removed: Vec<&'static str>,
    pub client_class: Option<Arc<ListClass>>,
    pub client_values: Vec<Arc<ClientValue>>,
}

impl Handle for List {
    const KIND: id::H5I_type_t = id::H5I_GENPROP_LST;
    const NOUN: &str = "a property list";

    fn closes_through_client(&self) -> bool {
        self.client_class().is_some()
    }

    fn before_close(&self, id: hid_t) -> Result<()> {
        self.client_class().inspect(|class| class.list_closes(id));
        Ok(())
    }
}

impl List {
    /// A list with every default.
    #[inline]
    pub(crate) const fn new(class: Class) -> Self {
        Self { class, changes: None }
    }

    /// The nearest predefined class.
    pub(crate) fn class(&self) -> Class {
        self.class
    }

    /// Whether nothing was ever set.
    #[inline]
    pub(crate) fn is_untouched(&self) -> bool {
        self.changes.is_none()
    }

    /// The value of `property`, if one was set.
    #[inline]
    pub(crate) fn peek<T: Value>(&self, property: &Property<T>) -> Option<&T> {
        (&**self.setting(property.name)? as &dyn Any).downcast_ref()
    }

    #[inline]
    pub(crate) fn get<T: Value + Clone>(&self, property: &Property<T>) -> T {
        self.peek(property).map_or_else(property.default, T::clone)
    }

    pub(crate) fn set<T: Value>(&mut self, property: &Property<T>, value: T) {
        self.set_value(property.name, Arc::new(value));
    }

    #[inline]
    fn setting(&self, name: &str) -> Option<&Arc<dyn Value>> {
        let values = &self.changes.as_ref()?.values;
        values.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    pub(super) fn value(&self, property: &dyn AnyProperty) -> Arc<dyn Value> {
        self.setting(property.name()).map_or_else(|| property.default(), Arc::clone)
    }

    pub(super) fn set_value(&mut self, name: &'static str, value: Arc<dyn Value>) {
        let changes = self.changes_mut();
        changes.values.retain(|(known, _)| *known != name);
        changes.removed.retain(|known| *known != name);
        changes.values.push((name, value));
    }

    pub(super) fn changes_mut(&mut self) -> &mut Changes {
        Arc::make_mut(self.changes.get_or_insert_default())
    }

    pub(super) fn client_class(&self) -> Option<&Arc<ListClass>> {
        self.changes.as_ref()?.client_class.as_ref()
    }

    pub(super) fn client_values(&self) -> &[Arc<ClientValue>] {
        self.changes.as_ref().map_or(&[], |changes| &changes.client_values)
    }

    /// The built-in properties that the list has.
    pub(super) fn properties(&self) -> impl Iterator<Item = &'static dyn AnyProperty> {
        let removed = self.changes.as_ref().map_or(&[][..], |changes| &changes.removed);
        self.class.properties().filter(|property| !removed.contains(&property.name()))
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        let has_same = |property| (*self.value(property)).equals(&*other.value(property));
        let (ours, theirs) = (self.client_values(), other.client_values());
        self.class == other.class
            && self.client_class() == other.client_class()
            && self.properties().map(|p| p.name()).eq(other.properties().map(|p| p.name()))
            && self.properties().all(has_same)
            && ours.len() == theirs.len()
            && ours.iter().all(|value| theirs.contains(value))
    }
}
