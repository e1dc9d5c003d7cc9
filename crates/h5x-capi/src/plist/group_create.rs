//! The properties of group creation lists.

use super::properties;

properties! { GroupCreate {} }
