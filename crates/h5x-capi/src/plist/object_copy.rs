//! The properties of object copy lists.

use super::properties;

properties! { ObjectCopy {} }
