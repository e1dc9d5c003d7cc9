//! The properties of file creation lists.

use super::properties;

properties! { FileCreate {} }
