//! The properties of object creation lists.

use super::properties;

properties! { ObjectCreate {} }
