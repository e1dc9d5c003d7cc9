//! Finds the other files that external links, virtual datasets and references name.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, Weak};

use quick_cache::sync::Cache;

use super::{File, OpenFile, OpenOptions};
use crate::file_name::{as_path, confine, own_folders, with_origin};
use crate::{Error, ErrorKind, Result, Url, printable};

/// How many linked files stay open for their next use.
const FILES_KEPT: usize = 64;

/// Tells files apart: two opens of one local file, or of one URL, have the same ID.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId {
    device: Option<u64>,
    number: u64,
}

/// What names another file. Each has its own search path in the environment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LinkedBy {
    Link,
    VirtualDataset,
}

/// Files by the serial number of the file that names them, and the name.
type FilesByName = Cache<(u64, LinkedBy, Vec<u8>), File>;

/// Files that were reached through others use the cache of the first, which bounds the
/// descriptors of them all.
#[derive(Default)]
pub(super) struct LinkedFiles {
    own: OnceLock<Arc<FilesByName>>,
    inherited: OnceLock<Weak<FilesByName>>,
}

impl LinkedFiles {
    /// Whether a file may have been reached through this one.
    pub(super) fn are_used(&self) -> bool {
        self.own.get().is_some() || self.inherited.get().is_some()
    }

    fn cache(&self) -> Arc<FilesByName> {
        let own = || self.own.get_or_init(|| Arc::new(crate::lru::of_count(FILES_KEPT))).clone();
        self.inherited.get().and_then(Weak::upgrade).unwrap_or_else(own)
    }
}

impl FileId {
    /// The ID of the local file at `path`, or of the editable file whose URL that is.
    pub fn of(path: &Path) -> std::io::Result<Self> {
        if let Some(url) = Url::of(path).filter(|url| url.is_editable()) {
            return Ok(Self::of_url(url));
        }
        path.metadata()
            .map(|metadata| Self { device: Some(metadata.dev()), number: metadata.ino() })
    }

    fn of_url(url: Url<'_>) -> Self {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(url);
        // No serial number gets as far as the highest bit.
        Self { device: None, number: hash | 1 << 63 }
    }
}

impl File {
    /// The file's identity.
    pub fn id(&self) -> FileId {
        *self.0.id.get_or_init(|| {
            let nameless = FileId { device: None, number: self.0.serial };
            let nameless = self.url().map_or(nameless, FileId::of_url);
            self.0.local_path().and_then(|path| FileId::of(path).ok()).unwrap_or(nameless)
        })
    }

    /// Lets go of the files that were reached through this one and are kept for their next use.
    pub fn forget_linked(&self) {
        self.0.linked.cache().clear();
    }

    /// Opens, for reading, the file that this one calls `name`, looking where libhdf5 looks.
    pub(crate) fn open_linked(&self, name: &[u8], by: LinkedBy) -> Result<Self> {
        let (files, key) = (self.0.linked.cache(), (self.0.serial, by, name.to_vec()));
        if let Some(file) = files.get(&key) {
            return Ok(file);
        }
        let file = self.search(name, by, Self::open_with).map_err(|error| self.0.locate(error))?;
        if file.is_writable() {
            // Its writer decides when it closes, and two writers must not keep each other alive.
            file.0.undo_open_again();
        } else if file.id() == self.id() {
            return Ok(self.clone());
        } else {
            file.0.linked.inherited.get_or_init(|| Arc::downgrade(&files));
            files.insert(key, file.clone());
        }
        Ok(file)
    }

    /// Like [`File::open_linked`], for changing. The caller closes the file.
    pub(crate) fn edit_linked(&self, name: &[u8], by: LinkedBy) -> Result<Self> {
        // A kept reader's lock would be in the way, whatever name it was opened by.
        self.forget_linked();
        self.search(name, by, Self::edit).map_err(|error| self.0.locate(error))
    }

    fn search(
        &self,
        name: &[u8],
        by: LinkedBy,
        open: fn(PathBuf, &OpenOptions) -> Result<Self>,
    ) -> Result<Self> {
        let shown = printable(Url::shown(as_path(name)).as_os_str().as_encoded_bytes());
        if self.0.origin.is_none() {
            let message = format!("a file that is not local cannot reach \"{shown}\"");
            return Err(Error::new(ErrorKind::Forbidden, message));
        }
        let mut refusal = None;
        let prefix = self.0.options.link_prefix.as_deref();
        for candidate in self.candidates(as_path(name), prefix, by)? {
            // Opening a pipe or a device could hang.
            if candidate.metadata().is_ok_and(|metadata| !metadata.is_file()) {
                continue;
            }
            let options = self.0.options_for(&candidate);
            let allowed = if options.confine_links {
                self.confined(as_path(name), candidate)
            } else {
                Ok(candidate)
            };
            match allowed.and_then(|path| open(path, &options)) {
                Ok(file) => return Ok(file),
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    refusal = refusal.or(Some(error))
                }
                Err(_) => {}
            }
        }
        let missing =
            || Error::new(ErrorKind::NotFound, format!("the linked file \"{shown}\" is missing"));
        Err(refusal.unwrap_or_else(missing))
    }

    /// Whether the S3 settings that were given for this file serve the linked file `name` too. They
    /// never go to a server that only a link names.
    pub fn lends_keys_to(&self, name: &Path) -> bool {
        self.0.lends_keys_to(name)
    }

    /// `candidate`, which `name` stands for, if it lies below an allowed folder.
    fn confined(&self, name: &Path, candidate: PathBuf) -> Result<PathBuf> {
        let Some(url) = Url::of(&candidate) else {
            return confine(&candidate, self.0.allowed_folders());
        };
        // A URL that a link spells out may hide steps upwards, so it is never below the folder.
        if candidate != name && self.url().is_some_and(|own| own.holds(&candidate)) {
            return Ok(candidate);
        }
        let url = printable(url.to_string().as_bytes());
        Err(Error::new(ErrorKind::Forbidden, format!("\"{url}\" is outside the file's folder")))
    }

    /// The places where libhdf5 looks for the file that an external link in this one calls `name`,
    /// in its order. `prefix` is a further folder.
    pub fn link_candidates(&self, name: &Path, prefix: Option<&Path>) -> Result<Vec<PathBuf>> {
        self.candidates(name, prefix, LinkedBy::Link)
    }

    /// A file must not make its reader call, with the reader's keys, any server that it likes.
    fn check_reach(&self, url: Url<'_>) -> Result<()> {
        if self.url().is_some_and(|own| own.shares_root_with(url)) || self.0.was_allowed(url) {
            return Ok(());
        }
        let url = printable(url.to_string().as_bytes());
        let message = format!("\"{url}\" is on a server or in a bucket that has not been allowed");
        Err(Error::new(ErrorKind::Forbidden, message))
    }

    fn candidates(&self, name: &Path, prefix: Option<&Path>, by: LinkedBy) -> Result<Vec<PathBuf>> {
        if let Some(url) = Url::of(name) {
            return self.check_reach(url).map(|()| vec![name.into()]);
        }
        if let Some(own) = self.url() {
            return Ok(own.join(name).into_iter().collect());
        }
        let own = self.0.absolute_path().unwrap_or(Path::new(""));
        let own_folder = own.parent().unwrap_or(own);
        let variable = match by {
            LinkedBy::Link => "HDF5_EXT_PREFIX",
            LinkedBy::VirtualDataset => "HDF5_VDS_PREFIX",
        };
        let from_environment = std::env::var_os(variable).unwrap_or_default();
        let prefixes = std::env::split_paths(&from_environment).chain(prefix.map(PathBuf::from));
        let mut folders: Vec<PathBuf> = prefixes
            .filter(|prefix| !prefix.as_os_str().is_empty())
            .map(|prefix| with_origin(prefix, own))
            .collect();
        folders.extend([own_folder.into(), PathBuf::new()]);
        folders.extend(own.canonicalize().ok().and_then(|real| Some(real.parent()?.into())));
        // An absolute name is tried as it is, and then by its last part, since files get moved.
        let relative = name.file_name().filter(|_| name.is_absolute()).map_or(name, Path::new);
        let as_given = name.is_absolute().then(|| name.into());
        Ok(as_given.into_iter().chain(folders.iter().map(|folder| folder.join(relative))).collect())
    }
}

impl OpenFile {
    fn lends_keys_to(&self, name: &Path) -> bool {
        let Some(other) = Url::of(name) else { return self.url().is_none() };
        self.url().map_or_else(|| name.starts_with("s3:"), |own| own.shares_server_with(other))
    }

    /// The options for a file that this one names.
    pub(crate) fn options_for(&self, name: &Path) -> OpenOptions {
        let s3 = self.options.s3.clone().filter(|_| self.lends_keys_to(name));
        OpenOptions { s3, ..self.options.clone() }
    }

    /// Whether the caller has allowed the server, bucket or pool of `url`.
    pub(crate) fn was_allowed(&self, url: Url<'_>) -> bool {
        let mut allowed = self.options.allowed_folders.iter().filter_map(|folder| Url::of(folder));
        allowed.any(|folder| folder.shares_root_with(url))
    }

    /// The folders below which the files that this one names may lie: its own, and the caller's.
    pub(crate) fn allowed_folders(&self) -> impl Iterator<Item = PathBuf> {
        let own = self.absolute_path().into_iter().flat_map(own_folders);
        own.chain(self.options.allowed_folders.iter().cloned())
    }
}
