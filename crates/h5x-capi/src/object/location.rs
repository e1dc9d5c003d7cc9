//! Where an object is.

use h5x_core::Object;

use crate::file::Opening;
use crate::prelude::*;

/// An object, and the opening of its file through which it was reached.
#[derive(Clone)]
pub(crate) struct Location {
    object: Object,
    opening: Arc<Opening>,
}

impl Location {
    pub(crate) fn new(opening: Arc<Opening>, object: Object) -> Self {
        Self { object, opening }
    }

    pub(crate) fn object(&self) -> &Object {
        &self.object
    }

    pub(crate) fn opening(&self) -> &Arc<Opening> {
        &self.opening
    }

    /// Closes the object, and its file if nothing else keeps that open.
    pub(crate) fn close(self) -> Result<()> {
        drop(self.object);
        self.opening.release()
    }
}
