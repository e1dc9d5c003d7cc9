//! The properties of dataset access lists.

use super::properties;

properties! { DatasetAccess {} }
