//! The properties of file mount lists.

use super::properties;

properties! { FileMount {} }
