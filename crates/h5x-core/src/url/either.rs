//! What is done alike to a path and to a URL.

use std::borrow::Cow;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use h5x_storage::{Access, LocalFile, MemberNames, Members, Mode, Storage};

use super::{Url, schemes};
use crate::OpenOptions;
use crate::file_name::as_path;

/// The last part of `name`.
pub(crate) fn last_part(name: &Path) -> Cow<'_, [u8]> {
    Url::of(name)
        .map_or_else(|| name.file_name().unwrap_or_default().as_bytes().into(), Url::last_part)
}

/// The name of the file called `other` in the folder of `name`.
pub(crate) fn beside(name: &Path, other: &[u8]) -> PathBuf {
    let joined = Url::of(name).and_then(|url| url.join(as_path(other)));
    joined.unwrap_or_else(|| name.with_file_name(as_path(other)))
}

impl OpenOptions {
    /// Opens the bytes of the one file called `name`.
    pub(crate) fn storage(&self, name: &Path, access: Access) -> io::Result<Box<dyn Storage>> {
        match Url::of(name) {
            Some(url) => schemes::open(url.scheme, url.text, access, self),
            None => Ok(Box::new(LocalFile::open(name, self.mode(access))?)),
        }
    }

    /// Opens an existing regular file for a look, without taking a lock.
    pub(crate) fn peek(&self, name: &Path) -> io::Result<Box<dyn Storage>> {
        match Url::of(name) {
            Some(_) => self.storage(name, Access::Read),
            None if name.is_file() => Ok(Box::new(LocalFile::open_unlocked(name, Access::Read)?)),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    /// Whether there is a regular file or an object called `name`.
    pub(crate) fn is_file(&self, name: &Path) -> io::Result<bool> {
        match Url::of(name).map(|_| self.peek(name)) {
            None => Ok(name.is_file()),
            Some(Err(error)) if is_absence(&error) => Ok(false),
            Some(Err(error)) if error.kind() != io::ErrorKind::WouldBlock => Err(error),
            Some(_) => Ok(true),
        }
    }

    /// Removes the file or object called `name`.
    pub fn remove(&self, name: &Path) -> io::Result<()> {
        match Url::of(name) {
            Some(url) => schemes::delete(url.scheme, url.text, self),
            None => std::fs::remove_file(name),
        }
    }

    /// The members of a family that have these `names`.
    pub(crate) fn members(&self, names: MemberNames) -> Box<dyn Members> {
        match Url::of(&names(0)) {
            Some(_) => Box::new(DistantMembers { names, options: self.clone() }),
            None => Box::new(names),
        }
    }
}

/// Whether a server's `error` may mean that there is no such object. S3 says that plainly only to
/// those who may list the bucket.
pub(crate) fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied)
}

struct DistantMembers {
    names: MemberNames,
    options: OpenOptions,
}

impl Members for DistantMembers {
    fn open(&self, number: u64, mode: Mode) -> io::Result<Box<dyn Storage>> {
        match self.options.storage(&(self.names)(number), mode.access) {
            Err(error) if number > 0 && mode.access == Access::Read && is_absence(&error) => {
                Err(io::ErrorKind::NotFound.into())
            }
            opened => opened,
        }
    }

    fn remove(&self, number: u64) -> io::Result<bool> {
        let name = (self.names)(number);
        if self.options.is_file(&name)? {
            self.options.remove(&name).map(|()| true)
        } else {
            Ok(false)
        }
    }

    fn are_distant(&self) -> bool {
        true
    }
}
