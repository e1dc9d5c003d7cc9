//! Reading a file that another process is writing with h5x.

use std::path::Path;

use h5x_core::Result;

use crate::File;

impl File {
    /// Opens a local file for reading while h5x may be writing it, in no special mode.
    ///
    /// The file and all that is opened through it show one whole commit, the last at this moment,
    /// except that overwritten elements which are unfiltered and of fixed size may be newer. The
    /// writer never waits for the reader.
    ///
    /// ```no_run
    /// let mut file = h5x::File::open_live("run.h5")?;
    /// while !file.has_attr("finished")? {
    ///     println!("{} events", file.dataset("events")?.size());
    ///     std::thread::sleep(std::time::Duration::from_secs(1));
    ///     file.refresh()?;
    /// }
    /// # Ok::<(), h5x::Error>(())
    /// ```
    pub fn open_live(path: impl AsRef<Path>) -> Result<Self> {
        Self::with_options().live().open(path)
    }

    /// Moves this handle on to the newest commit of the file that has its name.
    ///
    /// Its clones, and the groups and datasets that were opened before, keep to their own commit.
    pub fn refresh(&mut self) -> Result<()> {
        *self = Self::new(self.inner().refreshed()?)?;
        Ok(())
    }
}
