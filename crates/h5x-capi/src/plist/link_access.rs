//! The properties of link access lists.

use super::properties;

properties! { LinkAccess {} }
