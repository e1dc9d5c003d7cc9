//! Gets a file's bytes through the driver that its access list names.

use std::cell::Cell;
use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::OnceLock;

use h5x_core::storage::{Access, Mode, Storage};
use h5x_core::{CreateOptions, ErrorKind, File, FileId, FileSet, OpenOptions, Url};

use super::backend::Backend;
use super::shared::{self, Identity, Shared, new_number};
use super::*;
use crate::driver::{ClientFile, Config, MemoryFile};
#[cfg(feature = "mpi")]
use crate::parallel;
use crate::plist::file_access::{self, IMAGE};
use crate::prelude::*;

/// A file that is to be opened or created.
pub(super) struct Request<'a> {
    pub name: &'a CStr,
    /// The `H5F_ACC_` flags. Those of a new file have `H5F_ACC_CREAT`.
    pub flags: c_uint,
    pub access: &'a List,
    /// That of the local file, once it has been looked up.
    id: Cell<Option<FileId>>,
}

pub(crate) fn as_path(name: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(name))
}

/// What `H5F_ACC_` flags open a file for.
pub(crate) fn access_of(flags: c_uint) -> Access {
    if flags & (H5F_ACC_CREAT | H5F_ACC_TRUNC | H5F_ACC_EXCL) != 0 {
        Access::Create { replace: flags & H5F_ACC_EXCL == 0 }
    } else if flags & H5F_ACC_RDWR != 0 {
        Access::Edit
    } else {
        Access::Read
    }
}

/// A failure to open `path`, with the words that programs know from libhdf5.
pub(crate) fn explain(error: h5x_core::Error, path: &Path) -> Error {
    let name = h5x_core::printable(Url::shown(path).as_os_str().as_bytes());
    let (cause, is_url) = (error.message(), Url::of(path).is_some());
    let number = match error.kind() {
        ErrorKind::NotFound if is_url => Some(libc::ENOENT),
        ErrorKind::AlreadyExists if is_url => Some(libc::EEXIST),
        _ => error.raw_os_error(),
    };
    match (error.kind(), number) {
        (ErrorKind::NotHdf5, _) => {
            error!(FILE, NOTHDF5, "file signature not found: {name}: {cause}")
        }
        (ErrorKind::Truncated, _) => error!(FILE, TRUNCATED, "truncated file: {name}: {cause}"),
        (ErrorKind::Locked, None) => {
            error!(VFL, CANTLOCKFILE, "file is already open for write: {name}: {cause}")
        }
        (ErrorKind::Locked, Some(number)) => {
            error!(
                VFL,
                CANTLOCKFILE, "unable to lock file, errno = {number}, name = '{name}': {cause}"
            )
        }
        // h5py takes the first "errno = ", which a name could hold too.
        (_, Some(number)) => {
            error!(
                FILE,
                CANTOPENFILE, "unable to open file: errno = {number}, name = '{name}': {cause}"
            )
        }
        _ => error.in_file(path).into(),
    }
}

/// Ranks that share `access` do not wait for this one, which will not open the file.
#[cfg_attr(not(feature = "mpi"), expect(unused_variables))]
pub(super) fn decline(name: &CStr, access: &List, cause: &Error) {
    #[cfg(feature = "mpi")]
    parallel::decline(as_path(name.to_bytes()), access, cause);
}

impl<'a> Request<'a> {
    pub(super) fn new(name: &'a CStr, flags: c_uint, access: &'a List) -> Self {
        Self { name, flags, access, id: Cell::new(None) }
    }

    pub(super) fn path(&self) -> &Path {
        as_path(self.name.to_bytes())
    }

    fn explained<T>(&self, result: Result<T, impl Into<h5x_core::Error>>) -> Result<T> {
        result.map_err(|error| explain(error.into(), self.path()))
    }

    /// The file that is asked for, if this process has it open.
    pub(super) fn find_open(&self) -> Result<Option<Arc<Shared>>> {
        let local = |path: &Path| FileId::of(path).ok();
        Ok(match Config::of(self.access) {
            Config::Client(_) if ClientFile::compares(self.access) => {
                let flags = self.flags & !(H5F_ACC_CREAT | H5F_ACC_TRUNC | H5F_ACC_EXCL);
                let Ok(fresh) = ClientFile::open(self.name, flags, self.access) else {
                    return Ok(None);
                };
                let is_same = |open: &Arc<Shared>| matches!(&open.backend, Backend::Client(it) if it.is(&fresh));
                shared::all().into_iter().find(is_same)
            }
            Config::Client(_) | Config::Ros3(_) => None,
            #[cfg(feature = "mpi")]
            Config::Parallel { .. } => shared::all().into_iter().find(|open| {
                parallel::is_same(self.path(), self.access, &open.file, &open.access.lock())
            }),
            Config::Core(_) if self.has_image() => None,
            Config::Core(_) => shared::find(&Identity::Named(self.name.to_bytes().into()))
                .or_else(|| shared::find(&Identity::Loaded(local(self.path())?))),
            config => {
                let first = config.set()?.first_member(self.path())?;
                self.id.set(local(&first));
                self.id.get().and_then(|id| shared::find(&Identity::Local(id)))
            }
        })
    }

    fn has_image(&self) -> bool {
        self.flags & H5F_ACC_CREAT == 0 && self.access.peek(&IMAGE).is_some_and(|it| it.size() > 0)
    }

    /// Opens the file. If it is new, or empty and to be written, it gets the settings `creation` gives.
    pub(super) fn open(
        &self,
        options: &OpenOptions,
        creation: &dyn Fn() -> Result<CreateOptions>,
    ) -> Result<(File, Backend, Identity)> {
        let (path, access) = (self.path(), access_of(self.flags));
        let in_storage = |storage: Box<dyn Storage>| {
            if access != Access::Read && self.explained(storage.size())? == 0 {
                return self.explained(File::create_named(storage, path, &creation()?));
            }
            self.explained(File::open_in(storage, Some(path), options, access))
        };
        match Config::of(self.access) {
            &Config::Core(config) => {
                let mode = Mode { access, locking: options.locking };
                let memory = MemoryFile::open(path, mode, config, &self.access.get(&IMAGE))?;
                let identity = match FileId::of(path) {
                    Ok(id) if memory.is_local() => Identity::Loaded(id),
                    _ if self.has_image() => Identity::Unique(new_number()),
                    _ => Identity::Named(self.name.to_bytes().into()),
                };
                Ok((in_storage(Box::new(memory.clone()))?, Backend::Memory(memory), identity))
            }
            Config::Client(_) => {
                let client = ClientFile::open(self.name, self.flags, self.access)?;
                client.lock(self.flags, self.access)?;
                // A driver that is handed an open stream ignores the flags.
                if let Access::Create { replace } = access
                    && self.explained(client.size())? > 0
                {
                    ensure!(replace, FILE, FILEEXISTS, "file exists");
                    self.explained(client.set_size(0))?;
                }
                let file = in_storage(Box::new(client.clone()))?;
                Ok((file, Backend::Client(client), Identity::Unique(new_number())))
            }
            #[cfg(feature = "mpi")]
            Config::Parallel { .. } => {
                let file = parallel::open(path, self.access, access, options, creation)?;
                let is_new = matches!(access, Access::Create { .. });
                Ok((file, Backend::Parallel { is_new }, Identity::Unique(new_number())))
            }
            config if let Some(url) = Url::of(path) => {
                let set =
                    if let Config::Ros3(_) = config { FileSet::Single } else { config.set()? };
                let first = set.first_member(path)?;
                let name = if matches!(set, FileSet::Family { .. }) { path } else { &first };
                let file = match access {
                    Access::Read => File::open_with(name, options),
                    Access::Edit => File::edit(name, options),
                    Access::Create { replace } => {
                        File::create(path, &CreateOptions { replace, set, ..creation()? })
                    }
                };
                let identity = match url.is_editable() {
                    true => Identity::Local(self.explained(FileId::of(&first))?),
                    false => Identity::Unique(new_number()),
                };
                Ok((self.explained(file)?, Backend::Remote, identity))
            }
            config => {
                ensure!(
                    !self.has_image(),
                    VFL,
                    UNSUPPORTED,
                    "file image set, but only the core driver opens one"
                );
                let (file, id) = self.open_local(&config.set()?, options, creation)?;
                let backend = Backend::Local { descriptor: (-1).into(), stream: OnceLock::new() };
                Ok((file, backend, Identity::Local(id)))
            }
        }
    }

    fn open_local(
        &self,
        set: &FileSet,
        options: &OpenOptions,
        creation: &dyn Fn() -> Result<CreateOptions>,
    ) -> Result<(File, FileId)> {
        let (path, first) = (self.path(), set.first_member(self.path())?);
        let identify = || self.explained(FileId::of(&first));
        let create = |replace| {
            let options = CreateOptions { replace, set: set.clone(), ..creation()? };
            let file = self.explained(File::create(path, &options))?;
            let id = if *set == FileSet::Single { file.id() } else { identify()? };
            Ok((file, id))
        };
        let open = match access_of(self.flags) {
            Access::Create { replace } => return create(replace),
            Access::Edit => File::edit,
            Access::Read => File::open_with,
        };
        // This comes first, since the engine would take a missing file's name for that of a set.
        let id = self.id.get().map_or_else(identify, Ok)?;
        let name = if matches!(set, FileSet::Family { .. }) { path } else { &first };
        let is_empty = || first.metadata().is_ok_and(|metadata| metadata.len() == 0);
        let file = match open(name, options) {
            Err(error)
                if error.kind() == ErrorKind::NotHdf5
                    && self.flags & H5F_ACC_RDWR != 0
                    && is_empty() =>
            {
                return create(true);
            }
            opened => self.explained(opened)?,
        };
        if let (&FileSet::Family { member_size: asked @ 1.. }, &FileSet::Family { member_size }) =
            (set, file.set())
            && asked != member_size
        {
            file.close()?;
            bail!(
                FILE,
                BADVALUE,
                "family member size should be {member_size}, but the access list says {asked}"
            );
        }
        Ok((file, id))
    }
}

/// Deletes what the driver of `access` keeps under `name`.
pub(crate) fn delete(name: &CStr, access: &List) -> Result<()> {
    let path = as_path(name.to_bytes());
    let mut members = match Config::of(access) {
        Config::Client(_) => return ClientFile::delete(name, access),
        Config::Core(config) if !config.stored => return Ok(()),
        #[cfg(feature = "mpi")]
        Config::Parallel { .. } => {
            return parallel::delete(path, access, &file_access::options(access, H5F_ACC_RDWR));
        }
        Config::Ros3(_) if Url::of(path).is_some() => Vec::new(),
        config => config.set()?.existing_members(path)?,
    };
    if members.is_empty() {
        members.push(path.into());
    }
    let options = file_access::options(access, H5F_ACC_RDWR);
    let removed = members.iter().try_for_each(|member| options.remove(member));
    removed.map_err(|error| match Url::of(path) {
        Some(_) => explain(error.into(), path),
        None => h5x_core::Error::from(error).in_file(path).into(),
    })
}
