//! The properties of file mount lists.

use super::properties;

properties! { FileMount {
    /// No call sets this, and mounting ignores it.
    LOCAL "local": bool = false;
} }
