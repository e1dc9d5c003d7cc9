//! The properties of file access lists.

use super::properties;

properties! { FileAccess {} }
