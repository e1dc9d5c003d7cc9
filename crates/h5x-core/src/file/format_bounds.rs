//! The format versions in which an open file's new structures are written.

use h5x_format::FormatVersion;

use super::File;
use super::changes::Occasion;
use crate::{Error, Result};

impl File {
    /// The lower bound, which picks the structures that are written, and the upper one.
    pub fn format_bounds(&self) -> (FormatVersion, FormatVersion) {
        let high = self.0.changes.as_ref().map(|changes| changes.max_format.get());
        (self.store().format(), high.unwrap_or(FormatVersion::LATEST))
    }

    /// Sets the format bounds for what is created from now on.
    pub fn set_format_bounds(&self, low: FormatVersion, high: FormatVersion) -> Result<()> {
        let file = &*self.0;
        let set = || {
            if low > high {
                return Err(Error::invalid("the lower format bound is above the upper one"));
            }
            let changes = file.changes()?;
            // What exists already keeps the format that it was created in.
            file.or_give_up(file.encode_objects(changes, Occasion::ManyBytes))?;
            file.store.format.set(low);
            changes.max_format.set(high);
            Ok(())
        };
        file.alone(set).map_err(|error| file.locate(error))
    }
}
