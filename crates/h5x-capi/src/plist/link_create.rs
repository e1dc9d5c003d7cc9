//! The properties of link creation lists.

use super::properties;

properties! { LinkCreate {} }
