//! The declaration of a built-in property.

use std::any::Any;

use super::Class;
use crate::prelude::*;

/// A value in a list. One that owns something of a client's releases it when it is dropped.
pub(crate) trait Value: Any + Send + Sync {
    fn equals(&self, other: &dyn Value) -> bool;
}

impl<T: PartialEq + Any + Send + Sync> Value for T {
    fn equals(&self, other: &dyn Value) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }
}

/// A built-in property whose values are `T`s. [`properties!`] declares them.
pub(crate) struct Property<T> {
    /// The name that libhdf5 gives it.
    pub name: &'static str,
    pub class: Class,
    pub default: fn() -> T,
}

/// A [`Property`] of any type.
pub(crate) trait AnyProperty: Sync {
    fn name(&self) -> &'static str;
    fn default(&self) -> Arc<dyn Value>;
}

impl<T: Value> AnyProperty for Property<T> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn default(&self) -> Arc<dyn Value> {
        Arc::new((self.default)())
    }
}

/// Declares the properties of a class, as `NAME "name": Type = default;`, and `PROPERTIES`, which
/// lists them.
macro_rules! properties {
    ($class:ident { $($(#[doc = $doc:literal])* $(#[cfg($build:meta)])? $constant:ident $name:literal: $type:ty = $default:expr;)* }) => {
        $(
            $(#[doc = $doc])*
            $(#[cfg($build)])?
            pub(crate) static $constant: $crate::plist::Property<$type> = $crate::plist::Property {
                name: $name,
                class: $crate::plist::Class::$class,
                default: || $default,
            };
        )*
        pub(in crate::plist) static PROPERTIES: &[&dyn $crate::plist::AnyProperty] =
            &[$($(#[cfg($build)])? &$constant),*];
    };
}
pub(crate) use properties;
