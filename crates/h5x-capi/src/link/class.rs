//! The classes of links that clients can register.

use h5x_core::format::LinkTarget;

use super::path::Walk;
use crate::object::Location;
use crate::prelude::*;

pub(super) fn follow(_: &mut Walk<'_>, _: &Location, _: &[u8], _: &LinkTarget) -> Result<Location> {
    bail!(LINK, NOTREGISTERED, "unable to find link class")
}
