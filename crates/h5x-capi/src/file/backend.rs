//! Gets a file's bytes through the driver that its access list names.

use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering};

use h5x_core::storage::{Access, Mode, Storage};
use h5x_core::{CreateOptions, ErrorKind, File, FileId, FileSet, OpenOptions};

use super::shared::{self, Identity, Shared, new_number};
use super::*;
use crate::driver::{ClientFile, Config, MemoryFile};
use crate::plist::file_access::{FAMILY_OFFSET, IMAGE, MULTI_TYPE};
use crate::prelude::*;

/// What a file's driver holds, besides what the engine does.
pub(super) enum Backend {
    /// The handles that clients have asked for, which must stay where they are.
    Local {
        descriptor: AtomicI32,
        stream: OnceLock<usize>,
    },
    Memory(MemoryFile),
    Client(ClientFile),
}

/// A file that is to be opened or created.
pub(super) struct Request<'a> {
    pub name: &'a CStr,
    /// The `H5F_ACC_` flags. Those of a new file have `H5F_ACC_CREAT`.
    pub flags: c_uint,
    pub access: &'a List,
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
    let (name, cause) = (h5x_core::printable(path.as_os_str().as_bytes()), error.message());
    match (error.kind(), error.raw_os_error()) {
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

impl Request<'_> {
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
            Config::Client(_) => None,
            Config::Core(_) if self.has_image() => None,
            Config::Core(_) => shared::find(&Identity::Named(self.name.to_bytes().into()))
                .or_else(|| shared::find(&Identity::Loaded(local(self.path())?))),
            config => {
                let first = config.set()?.first_member(self.path())?;
                local(&first).and_then(|id| shared::find(&Identity::Local(id)))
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
            Ok((self.explained(File::create(path, &options))?, identify()?))
        };
        let open = match access_of(self.flags) {
            Access::Create { replace } => return create(replace),
            Access::Edit if first.metadata().is_ok_and(|metadata| metadata.len() == 0) => {
                return create(true);
            }
            Access::Edit => File::edit,
            Access::Read => File::open_with,
        };
        // This comes first, since the engine would take a missing file's name for that of a set.
        let id = identify()?;
        let name = if matches!(set, FileSet::Family { .. }) { path } else { &first };
        let file = self.explained(open(name, options))?;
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

impl Backend {
    pub(super) fn flush(&self, closing: bool) -> Result<()> {
        if let Self::Client(client) = self { client.flush(closing) } else { Ok(()) }
    }

    pub(super) fn close(&self) -> Result<()> {
        match self {
            Self::Local { stream, .. } => {
                // SAFETY: `handle` opened the stream, and a file is closed once.
                stream.get().map(|&stream| unsafe { libc::fclose(stream as *mut libc::FILE) });
                Ok(())
            }
            Self::Memory(memory) => memory.close(),
            Self::Client(client) => client.close(),
        }
    }

    /// The driver's own handle of `file`, or of the member that the list `choice` names.
    pub(super) fn handle(
        &self,
        file: &File,
        config: &Config,
        choice: hid_t,
    ) -> Result<*mut c_void> {
        let (descriptor, stream) = match self {
            Self::Local { descriptor, stream } => (descriptor, stream),
            Self::Memory(memory) => return Ok(memory.handle()),
            Self::Client(client) => return client.handle(choice),
        };
        let choice = plist::get(choice, plist::Class::FileAccess)?;
        let offset = match config {
            Config::Family(..) => choice.get(&FAMILY_OFFSET),
            Config::Multi(multi) => multi.starts[multi.member_of(choice.get(&MULTI_TYPE))?],
            _ => 0,
        };
        let number = file.descriptor(offset);
        let number = number.ok_or_else(|| error!(VFL, CANTGET, "the file has no such member"))?;
        if *config != Config::Stdio {
            descriptor.store(number, Ordering::Relaxed);
            return Ok(descriptor.as_ptr().cast());
        }
        if stream.get().is_none() {
            let mode = if file.is_writable() { c"r+" } else { c"r" };
            // SAFETY: the descriptor is open, and the stream gets a copy of it.
            let opened = unsafe {
                libc::fdopen(libc::fcntl(number, libc::F_DUPFD_CLOEXEC, 0), mode.as_ptr())
            };
            ensure!(!opened.is_null(), VFL, CANTGET, "unable to open a stream on the file");
            // SAFETY: another thread's stream came first, and nobody has this one.
            stream.set(opened as usize).unwrap_or_else(|_| _ = unsafe { libc::fclose(opened) });
        }
        Ok(stream.get().map_or(std::ptr::null(), std::ptr::from_ref).cast_mut().cast())
    }
}

/// Deletes what the driver of `access` keeps under `name`.
pub(crate) fn delete(name: &CStr, access: &List) -> Result<()> {
    let path = as_path(name.to_bytes());
    let mut members = match Config::of(access) {
        Config::Client(_) => return ClientFile::delete(name, access),
        Config::Core(config) if !config.stored => return Ok(()),
        config => config.set()?.existing_members(path),
    };
    if members.is_empty() {
        members.push(path.into());
    }
    Ok(members
        .iter()
        .try_for_each(std::fs::remove_file)
        .map_err(|error| h5x_core::Error::from(error).in_file(path))?)
}
