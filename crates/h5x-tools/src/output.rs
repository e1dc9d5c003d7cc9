//! A file that gets its name only when it is whole.

use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use h5x_core::storage::{Access, LocalFile};
use h5x_core::{
    CreateOptions, Error, ErrorKind, File, FileId, OpenOptions, Result, Url, printable,
};
use tempfile::NamedTempFile;

use crate::invalid;

/// Bytes are copied so many at a time.
const STEP: u64 = 1 << 20;

/// A temporary file beside the place where it is to appear. Dropping it removes it.
///
/// If that place is a URL, it lies among the system's temporary files.
pub struct Output {
    temporary: NamedTempFile,
    /// The name as it was given.
    name: PathBuf,
    /// Where that leads, past any symbolic link.
    path: PathBuf,
    /// The file to replace, locked so that nobody writes what is about to be lost.
    replaced: Option<(LocalFile, Metadata)>,
}

impl Output {
    /// Prepares the output called `name`, which may be `input` itself.
    ///
    /// It gets the permissions of the file that it replaces, or else no wider ones than `input`.
    pub fn new(name: &Path, input: &File) -> Result<Self> {
        Self::prepare(name, input).map_err(|error| error.in_file(name))
    }

    fn prepare(name: &Path, input: &File) -> Result<Self> {
        if Url::of(name).is_some() {
            let temporary = NamedTempFile::with_prefix(".h5x-")?;
            let path = temporary.path().into();
            return Ok(Self { temporary, name: name.into(), path, replaced: None });
        }
        let (path, replaced) = match name.metadata() {
            // Its writer may have committed more and gone since.
            Ok(_) if input.is_live() && FileId::of(name)? == input.id() => {
                return Err(io::Error::from(io::ErrorKind::WouldBlock).into());
            }
            Ok(metadata) if metadata.is_file() => {
                // Renaming would get past the file's write protection.
                fs::OpenOptions::new().write(true).open(name)?;
                (name.canonicalize()?, Some((LocalFile::open(name, Access::Read)?, metadata)))
            }
            Ok(_) => return Err(invalid("it is not a regular file")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                (std::path::absolute(name)?, None)
            }
            Err(error) => return Err(error.into()),
        };
        let like_input = input.path().and_then(|path| path.metadata().ok());
        let mode = match replaced {
            Some(_) => 0o600,
            None => like_input.map_or(0o666, |input| input.mode() & 0o666 | 0o600),
        };
        let temporary = tempfile::Builder::new()
            .prefix(".h5x-")
            .permissions(Permissions::from_mode(mode))
            .tempfile_in(path.parent().unwrap_or(&path))
            .map_err(|error| {
                Error::from(io::Error::from(error.kind()))
                    .context("cannot create a file in its folder")
            })?;
        Ok(Self { temporary, name: name.into(), path, replaced })
    }

    /// The name that the file has until it is whole, for a signal's handler to remove.
    pub fn temporary_path(&self) -> &Path {
        self.temporary.path()
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Creates the file and has `fill` fill it. It gets its name only if there is no error.
    pub(crate) fn write<T>(
        self,
        settings: &CreateOptions,
        fill: impl FnOnce(&File) -> Result<T>,
    ) -> Result<T> {
        // An object appears whole by itself, and is sent while it is being written.
        let is_direct = Url::of(&self.name).is_some_and(|url| !url.is_editable());
        let place = if is_direct { &self.name } else { self.temporary_path() };
        let file = File::create(place, settings).map_err(|error| self.locate(error))?;
        match fill(&file).and_then(|value| file.close().map(|()| value)) {
            Ok(value) if is_direct => Ok(value),
            Ok(value) => self.deliver().map(|()| value),
            Err(error) => {
                // Otherwise dropping the file would finish writing it, only for it to be removed.
                let _ = file.abandon();
                Err(self.locate(error))
            }
        }
    }

    /// Like [`Output::new`], for a file of another format. It never replaces an HDF5 file, which
    /// may be the input or one that the input leads to.
    pub fn of_other_format(name: &Path, input: &File) -> Result<Self> {
        let output = Self::new(name, input)?;
        if output.replaced.is_some() || Url::of(name).is_some() {
            require_no_hdf5(name, &OpenOptions::default())?;
        }
        Ok(output)
    }

    /// Has `fill` write the file's bytes. It gets its name only if there is no error.
    pub fn write_bytes(mut self, fill: impl FnOnce(&mut fs::File) -> Result<()>) -> Result<()> {
        fill(self.temporary.as_file_mut()).map_err(|error| error.in_file(&self.name))?;
        self.deliver()
    }

    /// Gives the file its name.
    fn deliver(self) -> Result<()> {
        let Some(url) = Url::of(&self.name) else { return self.persist() };
        upload(self.temporary_path(), url).map_err(|error| error.in_file(&self.name))
    }

    /// Has an error in the temporary file name the output.
    fn locate(&self, error: Error) -> Error {
        let temporary = printable(self.temporary_path().as_os_str().as_encoded_bytes());
        if error.file() != Some(&temporary) {
            return error;
        }
        let located = error.to_string();
        let problem = located.get(temporary.len() + ": ".len()..).unwrap_or(error.message());
        Error::new(error.kind(), problem).in_file(&self.name)
    }

    fn persist(self) -> Result<()> {
        let Self { temporary, name, path, replaced } = self;
        let persist = || -> io::Result<()> {
            if let Some((_, old)) = &replaced {
                let file = temporary.as_file();
                let has_group = fchown(file, Some(old.uid()), Some(old.gid()))
                    .or_else(|_| fchown(file, None, Some(old.gid())))
                    .is_ok();
                // The old group's rights must not pass to another.
                let mode = old.mode() & if has_group { 0o777 } else { 0o707 };
                // Some file systems have no permissions to set.
                let _ = file.set_permissions(Permissions::from_mode(mode));
                // Otherwise a power cut could leave the new name without the new bytes or the old.
                file.sync_all()?;
            }
            temporary.persist(&path).map(drop).map_err(|error| error.error)
        };
        persist().map_err(|error| Error::from(error).in_file(&name))
    }
}

pub(crate) fn require_no_hdf5(name: &Path, options: &OpenOptions) -> Result<()> {
    match File::open_with(name, options) {
        Err(error) if matches!(error.kind(), ErrorKind::NotHdf5 | ErrorKind::NotFound) => Ok(()),
        Err(error) if error.kind() == ErrorKind::Io && Url::of(name).is_some() => Err(error),
        _ => Err(invalid("it is an HDF5 file, which the output would destroy").in_file(name)),
    }
}

pub(crate) fn upload(path: &Path, url: Url<'_>) -> Result<()> {
    url.replace(&LocalFile::open_unlocked(path, Access::Read)?, &OpenOptions::default())
}

pub(crate) fn copy_user_block(input: &File, output: &File) -> Result<()> {
    for offset in (0..input.user_block_size()).step_by(STEP as usize) {
        let mut bytes = vec![0; STEP.min(input.user_block_size() - offset) as usize];
        input.read_user_block(offset, &mut bytes)?;
        output.write_user_block(offset, &bytes)?;
    }
    Ok(())
}
