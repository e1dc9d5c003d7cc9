//! The properties of dataset transfer lists.

use super::properties;

properties! { DatasetTransfer {} }
