//! The properties of string creation lists.

use super::properties;

properties! { StringCreate {} }
