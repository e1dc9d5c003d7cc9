//! The properties of dataset creation lists.

use super::properties;

properties! { DatasetCreate {} }
