//! Files: opening, creating and committing.

mod changes;
mod clear;
mod collective;
mod commit;
mod create;
mod extension;
mod fork;
mod format_bounds;
mod free_space;
mod linked;
mod live;
mod live_writer;
mod look_ahead;
mod messages;
mod open;
mod options;
mod remains;
mod signature;
mod swmr;
mod usage;
mod writers;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use h5x_format::{Address, FileSpaceInfo, FormatVersion, Reference, Superblock};

pub(crate) use self::changes::Changes;
pub use self::clear::{ClearOptions, Cleared, FileEnds};
pub use self::fork::note_fork;
pub use self::linked::FileId;
pub(crate) use self::linked::LinkedBy;
pub use self::live::Live;
pub use self::live_writer::create_local;
pub(crate) use self::messages::nested;
pub use self::options::{CreateOptions, OpenOptions};
pub use self::remains::Remains;
pub(crate) use self::signature::read_superblock;
pub(crate) use self::swmr::not_for_swmr;
use crate::external_data::RawFiles;
use crate::file_set::FileSet;
use crate::live::Snapshot;
use crate::object::tables::Tables;
use crate::shared_messages::SharedMessages;
use crate::store::Store;
use crate::transfer::cache::CacheUser;
use crate::{AttributeTable, Links};
use crate::{Error, ErrorKind, Group, Object, Result, Url, buffer};

/// An open HDF5 file. It is cheap to clone, and stays open while any handle into it lives.
///
/// Changes reach the file at [`File::flush`], at [`File::close`], and when the last handle is
/// dropped outside a panic.
#[derive(Clone)]
pub struct File(pub(crate) Arc<OpenFile>);

/// What all handles into one file share.
pub(crate) struct OpenFile {
    pub store: Store,
    /// As it was when the file was opened or created.
    superblock: Superblock,
    extension: Extension,
    origin: Option<Origin>,
    options: OpenOptions,
    /// Unique in the process.
    pub serial: u64,
    pub cache_user: CacheUser,
    /// Whether it is read as if a commit that was cut short had been finished.
    pub was_interrupted: bool,
    /// The commit that a live reader keeps to.
    snapshot: Option<Snapshot>,
    id: OnceLock<FileId>,
    linked: linked::LinkedFiles,
    pub raw_files: RawFiles,
    pub link_tables: Tables<Links>,
    pub attribute_tables: Tables<AttributeTable>,
    /// `None` for a read-only file.
    changes: Option<Box<Changes>>,
}

/// The settings that the superblock itself has no room for.
#[derive(Default)]
struct Extension {
    shared: SharedMessages,
    space: Option<Box<FileSpaceInfo>>,
    set: FileSet,
}

/// Where a file that is being opened lies.
#[derive(Clone, Copy)]
enum Place<'a> {
    Local(&'a Path),
    /// In the caller's storage, which stands for a local file.
    Named(&'a Path),
    Remote(Url<'a>),
    Nowhere,
}

impl<'a> Place<'a> {
    /// That of the file at `name`, which may be a URL.
    fn of(name: &'a Path) -> Self {
        Url::of(name).map_or(Self::Local(name), Self::Remote)
    }

    /// The path or URL at which the file's bytes are.
    fn name(self) -> Option<&'a Path> {
        if let Self::Remote(url) = self { Some(url.as_path()) } else { self.local() }
    }

    fn local(self) -> Option<&'a Path> {
        if let Self::Local(path) = self { Some(path) } else { None }
    }
}

/// The name that a file was opened by.
struct Origin {
    /// A URL is without its secrets here.
    path: PathBuf,
    /// The whole URL, if the name is one.
    url: Option<PathBuf>,
    /// Whether the file's bytes are those at `path`.
    is_local: bool,
    /// What a relative name meant then, in case the working directory changes.
    absolute: Option<PathBuf>,
}

impl Origin {
    fn new(place: Place<'_>) -> Option<Self> {
        if let Place::Remote(url) = place {
            let (path, url) = (url.to_string().into(), Some(url.as_path().into()));
            return Some(Self { path, url, is_local: false, absolute: None });
        }
        let (Place::Local(path) | Place::Named(path)) = place else { return None };
        let absolute = path.is_relative().then(|| std::path::absolute(path).ok()).flatten();
        Some(Self { path: path.into(), url: None, is_local: place.local().is_some(), absolute })
    }
}

impl OpenFile {
    fn new(store: Store, superblock: Superblock, place: Place<'_>, options: &OpenOptions) -> Self {
        let cache_user = CacheUser::new();
        Self {
            store,
            superblock,
            extension: Extension::default(),
            origin: Origin::new(place),
            options: options.clone(),
            serial: cache_user.serial,
            cache_user,
            was_interrupted: false,
            snapshot: None,
            id: OnceLock::new(),
            linked: linked::LinkedFiles::default(),
            raw_files: RawFiles::default(),
            link_tables: Tables::default(),
            attribute_tables: Tables::default(),
            changes: None,
        }
    }

    pub(crate) fn shared(&self) -> &SharedMessages {
        &self.extension.shared
    }

    /// The name as it resolved when the file was opened, unless it is not a local file.
    pub(crate) fn absolute_path(&self) -> Option<&Path> {
        let origin = self.origin.as_ref().filter(|origin| origin.url.is_none())?;
        Some(origin.absolute.as_deref().unwrap_or(&origin.path))
    }

    pub(crate) fn url(&self) -> Option<Url<'_>> {
        Url::of(self.origin.as_ref()?.url.as_ref()?)
    }

    /// Like [`OpenFile::absolute_path`], if the file's bytes are those at that path.
    fn local_path(&self) -> Option<&Path> {
        let is_local = |origin: &&Origin| origin.is_local || self.store.team().is_some();
        self.origin.as_ref().filter(is_local).and(self.absolute_path())
    }

    /// Names this file in `error`.
    #[cold]
    pub(crate) fn locate(&self, error: Error) -> Error {
        match &self.origin {
            Some(origin) => error.in_file(&origin.path),
            None => error,
        }
    }

    /// Fails if `feature` needs a newer format than the file may have.
    pub(crate) fn require_format(&self, needed: FormatVersion, feature: &str) -> Result<()> {
        let allowed = self.changes()?.max_format.get();
        if needed <= allowed {
            return Ok(());
        }
        let message =
            format!("{feature} needs format {needed}, but the file is limited to {allowed}");
        Err(Error::new(ErrorKind::Unsupported, message))
    }
}

impl File {
    pub(crate) fn store(&self) -> &Store {
        &self.0.store
    }

    /// The root group.
    pub fn root(&self) -> Result<Group> {
        let node = self.0.node(self.0.superblock.root).map_err(|error| self.0.locate(error))?;
        Object::new(self.clone(), node, b"/"[..].into()).into_group()
    }

    /// The object whose header is at `address`. Its path is unknown, and so empty.
    pub fn object_at(&self, address: Address) -> Result<Object> {
        self.look_ahead(address);
        let node = self.0.node(address).map_err(|error| self.0.locate(error))?;
        Ok(Object::new(self.clone(), node, Default::default()))
    }

    /// Like [`File::object_at`], but an object that has lost its last link and handle is gone.
    pub fn live_object_at(&self, address: Address) -> Result<Object> {
        let object = self.object_at(address)?;
        if object.link_count() > 0 || !self.deletes_on_demand() {
            return Ok(object);
        }
        drop(object);
        self.0.delete_unlinked().map_err(|error| self.0.locate(error))?;
        self.object_at(address)
    }

    /// Whether a query may delete the objects that are due for it. One rank alone may not.
    pub(crate) fn deletes_on_demand(&self) -> bool {
        self.is_writable() && !self.is_swmr() && self.team().is_none()
    }

    /// The object that a reference read from this file points to, or into.
    pub fn dereference(&self, reference: &Reference) -> Result<Object> {
        match &reference.file {
            Some(name) => self.open_linked(name, LinkedBy::Link)?.object_at(reference.address),
            None => self.live_object_at(reference.address),
        }
    }

    /// The URL that the file was opened by, if any.
    pub fn url(&self) -> Option<Url<'_>> {
        self.0.url()
    }

    /// The name that the file was opened by, if any. A URL is without its secrets.
    pub fn path(&self) -> Option<&Path> {
        self.0.origin.as_ref().map(|origin| origin.path.as_path())
    }

    /// The options that the file was opened with.
    pub(crate) fn open_options(&self) -> &OpenOptions {
        &self.0.options
    }

    /// The superblock as it was when the file was opened, with the K values that are in force.
    pub fn superblock(&self) -> &Superblock {
        &self.0.superblock
    }

    /// Whether the file was opened for writing.
    pub fn is_writable(&self) -> bool {
        self.0.changes.is_some()
    }

    /// Whether the engine's workers may use the file, and not only the threads that call it.
    #[inline]
    pub fn allows_threads(&self) -> bool {
        self.store().allows_threads()
    }

    /// The descriptor of the local file that holds the byte at `offset`, if one does.
    pub fn descriptor(&self, offset: u64) -> Option<std::os::fd::RawFd> {
        self.store().storage().descriptor(offset)
    }

    /// How the file is spread over several.
    pub fn set(&self) -> &FileSet {
        &self.0.extension.set
    }

    /// The bytes that the file takes, the user block included.
    pub fn size(&self) -> u64 {
        self.user_block_size() + self.store().size()
    }

    /// The number of bytes before the superblock.
    pub fn user_block_size(&self) -> u64 {
        self.store().geometry.base
    }

    /// Reads part of the bytes before the superblock.
    pub fn read_user_block(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.check_user_block(offset, buffer.len())?;
        self.store().storage().read_at(offset, buffer).map_err(|error| self.0.locate(error.into()))
    }

    /// The bytes before the superblock.
    pub fn user_block(&self) -> Result<Vec<u8>> {
        let mut bytes = buffer::zeroed(self.user_block_size())?;
        self.read_user_block(0, &mut bytes)?;
        Ok(bytes)
    }

    /// Writes part of the bytes before the superblock.
    pub fn write_user_block(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.check_user_block(offset, bytes.len())?;
        let write = || Ok(self.store().storage().write_at(offset, bytes)?);
        self.store().check_writable().and_then(|()| write()).map_err(|error| self.0.locate(error))
    }

    fn check_user_block(&self, offset: u64, size: usize) -> Result<()> {
        let available = self.user_block_size();
        if offset.saturating_add(size as u64) <= available {
            return Ok(());
        }
        Err(self.0.locate(Error::invalid(format!("the user block has only {available} bytes"))))
    }

    /// Fills `buffer` with the stored bytes from the superblock on, without any mark of a writer.
    /// Changes that are not committed are not among them.
    pub fn read_image(&self, buffer: &mut [u8]) -> Result<()> {
        let (store, base) = (self.store(), self.user_block_size());
        let mut read = || {
            store.storage().read_at(base, buffer)?;
            let superblock = Superblock::decode(buffer, base)?;
            if superblock.status_flags != 0 {
                let bytes =
                    store.encode(|w| Superblock { status_flags: 0, ..superblock }.encode(w));
                buffer.iter_mut().zip(bytes).for_each(|(byte, new)| *byte = new);
            }
            Ok(())
        };
        read().map_err(|error| self.0.locate(error))
    }

    /// The whole file as bytes, after committing any changes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.flush()?;
        let read = || {
            if self.store().regions().list.len() > 1 {
                return Err(Error::invalid("a split or multi set is not one array of bytes"));
            }
            let mut bytes = buffer::zeroed(self.size())?;
            self.store().storage().read_at(0, &mut bytes)?;
            Ok(bytes)
        };
        read().map_err(|error| self.0.locate(error))
    }
}

impl std::fmt::Debug for File {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("File").field("path", &self.path()).finish_non_exhaustive()
    }
}
