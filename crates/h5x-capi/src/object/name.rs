//! The names of open objects.

use std::borrow::Cow;

use h5x_core::Object;

pub(super) struct Name;

impl Name {
    pub(super) fn new() -> Self {
        Self
    }

    pub(super) fn apply<'a>(&self, object: &'a Object) -> Cow<'a, Object> {
        Cow::Borrowed(object)
    }
}

/// Notes that some paths may lead elsewhere now, as after an unlink, a mount or an unmount.
pub(crate) fn paths_changed() {}
