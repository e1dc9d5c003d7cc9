//! Opens existing files, for reading or for editing.

use std::io;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use h5x_format::{
    BTreeRanks, CacheImageInfo, DriverInfo, FileSpaceInfo, FormatVersion, MessageBody,
    SharedTableInfo, Superblock, message_flags,
};
use h5x_storage::{Access, Locking, ReadOnlyMemory, Storage};

use super::collective::METADATA_BLOCK_SIZE;
use super::signature::find_superblock;
use super::{Changes, File, Live, OpenFile, OpenOptions, Place, live, writers};
use crate::collective::Team;
use crate::live::{Keeper, Snapshot};
use crate::object::Node;
use crate::shared_messages::SharedMessages;
use crate::store::{Geometry, Interrupted, PAGE_SIZE, Regions, Store, outwait_writer};
use crate::url::is_absence;
use crate::{Error, ErrorKind, FileSet, Result, Url, file_set};

impl File {
    /// Opens a file for reading.
    ///
    /// `path` may be a URL such as `s3://bucket/data.h5`.
    /// A family is named by a pattern such as `data%05d.h5`, a split or multi set by its stem.
    /// A file that this process has open for writing is shared with that handle.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &OpenOptions::default())
    }

    /// Like [`File::open`], with options.
    pub fn open_with(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self> {
        Opener::open_path(path.as_ref(), options, Access::Read)
    }

    /// Opens a file for reading and changing, in its own format version.
    pub fn edit(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self> {
        Opener::open_path(path.as_ref(), options, Access::Edit)
    }

    /// Opens a file that is in memory, for reading. It cannot reach any local file.
    pub fn from_bytes(bytes: impl Into<Bytes>) -> Result<Self> {
        Self::from_storage(Box::new(ReadOnlyMemory(bytes.into())))
    }

    /// Opens a file in any storage, for reading. It cannot reach any local file.
    pub fn from_storage(storage: Box<dyn Storage>) -> Result<Self> {
        Self::open_in(storage, None, &OpenOptions::default(), Access::Read)
    }

    /// Like [`File::from_storage`], for reading and changing.
    pub fn edit_storage(storage: Box<dyn Storage>) -> Result<Self> {
        Self::open_in(storage, None, &OpenOptions::default(), Access::Edit)
    }

    /// Opens a file in any storage. With a `name`, it reaches the local files that a file of that
    /// name would.
    pub fn open_in(
        storage: Box<dyn Storage>,
        name: Option<&Path>,
        options: &OpenOptions,
        access: Access,
    ) -> Result<Self> {
        Opener { place: name.map_or(Place::Nowhere, Place::Named), options, access }
            .load(storage, None)
    }
}

pub(super) struct Opener<'a> {
    pub place: Place<'a>,
    pub options: &'a OpenOptions,
    pub access: Access,
}

/// A file whose superblock and extent are known.
struct Located {
    storage: Box<dyn Storage>,
    superblock: Superblock,
    geometry: Geometry,
    regions: Regions,
    head: Bytes,
    set: FileSet,
    /// Where the stored bytes end, if that is past the end-of-file address.
    trailing_end: Option<u64>,
}

impl Opener<'_> {
    fn open_path(path: &Path, options: &OpenOptions, access: Access) -> Result<File> {
        let opener = Opener { place: Place::of(path), options, access };
        let open = || opener.load(first_member(path, access, options)?, None);
        if Url::of(path).is_some_and(|url| !url.is_editable()) {
            return open().map_err(|error| error.in_file(path));
        }
        let is_local_reader = access == Access::Read && opener.place.local().is_some();
        if is_local_reader && options.live == Live::Always && live::suits(path) {
            return opener.open_live(path).map_err(|error| error.in_file(path));
        }
        // Without locks, nothing else would show that this process is writing the file.
        if options.locking.in_force() == Locking::Off
            && !options.swmr
            && let Some(shared) = writers::share(path)
        {
            return Ok(shared);
        }
        let opening = (access != Access::Read).then(|| writers::OPENING.read());
        let opened = open();
        drop(opening);
        let opened = match opened {
            Err(error) if error.kind() == ErrorKind::Locked => {
                // Another thread may be about to register the file, or may just have closed it.
                let _settled = writers::OPENING.write();
                writers::share(path).map_or_else(open, Ok)
            }
            Err(error) if options.swmr => outwait_writer(error, open),
            opened => opened,
        };
        let opened = match opened {
            Err(error) if error.kind() == ErrorKind::Locked && is_local_reader => {
                match options.live {
                    Live::IfLocked if live::suits(path) => opener.open_live(path).map_err(|live| {
                        if live.kind() == ErrorKind::Unsupported { error } else { live }
                    }),
                    _ => Err(error),
                }
            }
            opened => opened,
        };
        opened.map_err(|error| error.in_file(path))
    }

    fn open_live(&self, path: &Path) -> Result<File> {
        live::outwait_creator(path, || {
            let snapshot = Snapshot::take(path)?;
            self.load_with(Box::new(snapshot.clone()), None, Some(snapshot))
        })
    }

    pub(super) fn load(&self, storage: Box<dyn Storage>, team: Option<Arc<Team>>) -> Result<File> {
        self.load_with(storage, team, None)
    }

    /// Loads the file in `storage`, which may be a copy of `snapshot`.
    fn load_with(
        &self,
        storage: Box<dyn Storage>,
        team: Option<Arc<Team>>,
        snapshot: Option<Snapshot>,
    ) -> Result<File> {
        let (mut located, mut was_interrupted) = (self.locate(storage, None)?, false);
        let has_swmr_writer = self.check_status(&located.superblock)?;
        // The members of a set have been opened anew, with locks.
        let snapshot = snapshot.filter(|_| located.set == FileSet::Single);
        if let Some(end) = located.trailing_end
            && let Some(interrupted) = Interrupted::find(&*located.storage, end)?
        {
            located = self.recover(located, &interrupted)?;
            was_interrupted = self.access == Access::Read;
        }
        let Located { storage, superblock, geometry, regions, head, set, trailing_end } = located;
        let mut store = match self.access {
            Access::Read => Store::read_only(storage, geometry, regions, head),
            _ => Store::editable(storage, geometry, regions, trailing_end.is_some()),
        };
        store.join(team);
        let is_in_ceph = matches!(self.place, Place::Remote(url) if url.is_editable());
        if self.access == Access::Read
            && (self.place.local().is_some() || is_in_ceph)
            && (has_swmr_writer || self.options.swmr)
            && snapshot.is_none()
        {
            store.follow_writer();
        }
        let mut file = OpenFile::new(store, superblock, self.place, self.options);
        (file.extension.set, file.was_interrupted) = (set, was_interrupted);
        file.snapshot = snapshot;
        file.load_extension()?;
        if self.access == Access::Read {
            return Ok(File(Arc::new(file)));
        }
        let metadata_block_size = file.store.team().map_or(0, |_| METADATA_BLOCK_SIZE);
        file.store.set_placement(self.options.alignment, file.page_size(), metadata_block_size);
        file.take_in_free_space()?;
        let mut changes = Changes::new(FormatVersion::LATEST);
        changes.is_edit = true;
        file.changes = Some(Box::new(changes));
        Ok(writers::register(file))
    }

    /// Fails if the file's mark of a writer is in the way, and says whether it is a SWMR writer's.
    fn check_status(&self, superblock: &Superblock) -> Result<bool> {
        let is_swmr = superblock.status_flags == Superblock::SWMR_STATUS;
        let message = match self.access {
            _ if !superblock.is_unclosed() => return Ok(false),
            Access::Read if is_swmr || !self.options.swmr => return Ok(is_swmr),
            Access::Read => "its writer is not in SWMR mode, or died without closing it",
            _ => {
                "its last writer did not close it, or is still running; `h5x clear` resets that mark"
            }
        };
        Err(Error::new(ErrorKind::Locked, message))
    }

    /// Finishes a commit that was cut short: in the file if it may be changed, else in memory.
    fn recover(&self, located: Located, interrupted: &Interrupted) -> Result<Located> {
        if self.access != Access::Read {
            interrupted.finish(&*located.storage)?;
        }
        let mut storage = located.storage;
        if let Some(path) = self.place.name().filter(|_| located.set != FileSet::Single) {
            drop(storage);
            storage = first_member(path, self.access, self.options)?;
        }
        self.locate(storage, Some(interrupted).filter(|_| self.access == Access::Read))
    }

    #[inline]
    fn locate(
        &self,
        storage: Box<dyn Storage>,
        unfinished: Option<&Interrupted>,
    ) -> Result<Located> {
        let view = |storage| match unfinished {
            Some(interrupted) => interrupted.finished_view(storage),
            None => Ok(storage),
        };
        let mut storage = view(storage)?;
        let head = storage.head(PAGE_SIZE as usize)?;
        let (base, superblock) = find_superblock(&*storage, &head)?;
        // The stored end counts from the stored base, which is stale if a user block was added since.
        let stated = superblock.end_of_file.saturating_sub(superblock.base);
        let is_all = (base.saturating_add(stated)..PAGE_SIZE).contains(&(head.len() as u64));
        let mut size = if is_all { head.len() as u64 } else { storage.size()? };
        let mut head = head.slice((base as usize).min(head.len())..);
        let geometry = Geometry::of(base, &superblock);

        // The first member of a set is shorter than the whole, so only its driver can tell.
        let (mut set, mut regions, mut driver) = (FileSet::Single, None, Ok(None));
        if superblock.driver_info.or(superblock.extension).is_some() {
            let store =
                Store::read_only(storage, geometry, Regions::single(size - base, 0), head.clone());
            driver = self.driver_info(&store, &superblock);
            storage = store.into_storage();
        }
        if let (Ok(Some(driver)), Some(path)) = (&driver, self.place.name()) {
            drop(storage);
            (storage, regions, set) = file_set::complete(path, driver, self.access, self.options)?;
            (storage, head) = (view(storage)?, Bytes::new());
            size = if regions.is_none() { storage.size()? } else { size };
        }
        let actual = size.saturating_sub(base);
        let regions = match regions {
            Some(_) if base > 0 => {
                let message = "a split or multi set cannot have a user block";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            Some(regions) => regions,
            // A writer that never closed the file has not recorded its end.
            None if superblock.is_unclosed() => Regions::single(actual, actual),
            None if actual < stated => {
                let mut message = format!(
                    "the file is truncated: it has {size} of its {} bytes",
                    base.saturating_add(stated)
                );
                if set == FileSet::Single
                    && self
                        .place
                        .name()
                        .is_some_and(|it| file_set::may_start_family(it, self.options))
                {
                    message +=
                        "; if it starts a family, name that by a pattern such as data%05d.h5";
                }
                return Err(Error::new(ErrorKind::Truncated, message));
            }
            None => Regions::single(
                stated,
                superblock.widths.max_address().min(i64::MAX as u64).saturating_sub(base),
            ),
        };
        let trailing_end = (actual > regions.list[0].end().min(stated)).then_some(size);
        // A torn extension may have a redo record to mend it. If not, loading it fails later.
        driver.or_else(|error| trailing_end.map(|_| None).ok_or(error))?;
        Ok(Located { storage, superblock, geometry, regions, head, set, trailing_end })
    }

    fn driver_info(&self, store: &Store, superblock: &Superblock) -> Result<Option<DriverInfo>> {
        const STRUCTURE: &str = "driver information";
        if let Some(address) = superblock.driver_info {
            let bytes = store.read_up_to(address, PAGE_SIZE, STRUCTURE)?;
            return Ok(Some(DriverInfo::decode_block(
                &mut store.reader(&bytes, STRUCTURE, address),
            )?));
        }
        let Some(address) = superblock.extension else { return Ok(None) };
        let elsewhere = self
            .place
            .name()
            .filter(|_| store.available(address) == 0 && store.geometry.base == 0)
            .map(|path| file_set::reach_extension(path, address, self.options))
            .transpose()?;
        let elsewhere = elsewhere.map(|(storage, regions)| {
            Store::read_only(storage, store.geometry, regions, Bytes::new())
        });
        let extension = Node::load_header(elsewhere.as_ref().unwrap_or(store), address)?;
        let message = extension.header.first(DriverInfo::KIND);
        Ok(message
            .map(|message| DriverInfo::decode(&mut store.reader(message.body, STRUCTURE, address)))
            .transpose()?)
    }
}

pub(super) fn first_member(
    path: &Path,
    access: Access,
    options: &OpenOptions,
) -> Result<Box<dyn Storage>> {
    let opened = match (access, Url::of(path)) {
        (Access::Edit, None) => {
            Keeper::open(path, options.mode(access)).map(|it| Box::new(it) as _)
        }
        _ => options.storage(path, access),
    };
    match opened {
        Err(e) if e.kind() == io::ErrorKind::NotFound => {
            Ok(file_set::open(path, access, options)?.ok_or(e)?)
        }
        // The server's refusal may hide that the name is only a set's.
        Err(e) if Url::of(path).is_some() && is_absence(&e) => {
            Ok(file_set::open(path, access, options).ok().flatten().ok_or(e)?)
        }
        opened => Ok(opened?),
    }
}

impl OpenFile {
    pub(super) fn load_extension(&mut self) -> Result<()> {
        let Some(address) = self.superblock.extension else { return Ok(()) };
        let extension = Node::load_header(&self.store, address)?;
        if let Some(ranks) = self.message::<BTreeRanks>(&extension)? {
            (self.store.geometry.ranks, self.superblock.ranks) = (ranks, ranks);
        }
        if let Some(image) = self.message::<CacheImageInfo>(&extension)? {
            self.take_in_cache_image(image)?;
        }
        if let Some(table) = self.message::<SharedTableInfo>(&extension)? {
            self.extension.shared = SharedMessages::load(&self.store, table)?;
        }
        // A writer that did not know the message has left it out of date.
        let space = extension.header.first(FileSpaceInfo::KIND);
        if space.is_some_and(|message| message.flags & message_flags::WAS_UNKNOWN == 0) {
            self.extension.space = self.message::<FileSpaceInfo>(&extension)?.map(Box::new);
        }
        Ok(())
    }
}
