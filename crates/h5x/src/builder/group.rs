use h5x_core::format::{CreationOrder, Times};
use h5x_core::{GroupOptions, Result};

use crate::Group;

/// The settings of a new group.
#[derive(Clone, Debug)]
#[must_use = "nothing is created until `create` is called"]
pub struct GroupBuilder<'a> {
    parent: &'a Group,
    options: GroupOptions,
}

pub(super) fn track_order(options: &mut GroupOptions) {
    options.link_order = CreationOrder::Indexed;
    options.object.attribute_order = CreationOrder::Indexed;
}

impl<'a> GroupBuilder<'a> {
    pub(crate) fn new(parent: &'a Group) -> Self {
        Self { parent, options: GroupOptions::default() }
    }

    /// Keeps the order in which links and attributes are created.
    pub fn track_order(mut self) -> Self {
        track_order(&mut self.options);
        self
    }

    /// Records these times. By default there are none, so that equal calls give equal files.
    pub fn times(mut self, times: Times) -> Self {
        self.options.object.times = Some(times);
        self
    }

    /// Creates the group.
    pub fn create(self, path: impl AsRef<[u8]>) -> Result<Group> {
        self.parent.0.create_group(path.as_ref(), &self.options).map(Group)
    }
}
