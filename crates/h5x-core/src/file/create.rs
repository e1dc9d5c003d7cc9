use std::path::Path;
use std::sync::Arc;

use h5x_format::{
    Address, BTreeRanks, DriverInfo, FileSpaceInfo, FormatVersion, SpaceStrategy, Superblock,
    message_flags,
};
use h5x_storage::{Access, Memory, Storage};

use super::live_writer::create_kept;
use super::{Changes, CreateOptions, File, OpenFile, Place};
use crate::collective::Team;
use crate::file_set::{self, FileSet};
use crate::object::{Node, ObjectKind, ObjectOptions};
use crate::shared_messages::SharedMessages;
use crate::store::{BlockKind, Geometry, Regions, Store};
use crate::{Error, Result, Url, group};

impl File {
    /// Creates a file, which is a valid and empty one from the start.
    ///
    /// One whose `path` is the URL of an object in S3, GCS or Azure appears when it is closed.
    pub fn create(path: impl AsRef<Path>, options: &CreateOptions) -> Result<Self> {
        let path = path.as_ref();
        let create = || {
            options.check()?;
            let &CreateOptions { widths, replace, .. } = options;
            let (access, url) = (Access::Create { replace }, Url::of(path));
            let _opening = url.is_none_or(Url::is_editable).then(|| super::writers::OPENING.read());
            let (storage, regions): (Box<dyn Storage>, _) = match (&options.set, url) {
                (FileSet::Single, Some(url)) => {
                    (url.open(access, &options.access)?, options.one_region())
                }
                (FileSet::Single, None) => {
                    let file = create_kept(path, options.access.mode(access))?;
                    (Box::new(file), options.one_region())
                }
                (set, _) => file_set::create(path, set, widths, replace, &options.access)?,
            };
            start(storage, regions, Place::of(path), options, None)
        };
        create().map_err(|error| error.in_file(path))
    }

    /// Creates a file in memory; [`File::to_bytes`] gives its bytes.
    pub fn create_in_memory(options: &CreateOptions) -> Result<Self> {
        Self::create_in(Box::new(Memory::default()), options)
    }

    /// Creates a file in an empty storage.
    pub fn create_in(storage: Box<dyn Storage>, options: &CreateOptions) -> Result<Self> {
        Self::create_at(storage, Place::Nowhere, options)
    }

    /// Like [`File::create_in`], for a file that reaches the local files that one called `name` would.
    pub fn create_named(
        storage: Box<dyn Storage>,
        name: &Path,
        options: &CreateOptions,
    ) -> Result<Self> {
        Self::create_at(storage, Place::Named(name), options)
    }

    fn create_at(
        storage: Box<dyn Storage>,
        place: Place<'_>,
        options: &CreateOptions,
    ) -> Result<Self> {
        options.check()?;
        require(matches!(options.set, FileSet::Single), "a set needs a path or a URL")?;
        require(storage.size()? == 0, "the storage is not empty")?;
        start(storage, options.one_region(), place, options, None)
    }
}

pub(super) fn require(condition: bool, complaint: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::invalid(complaint)) }
}

impl CreateOptions {
    /// Fails if no file can have these settings. Creating starts with this, and so destroys none.
    pub fn check(&self) -> Result<()> {
        let block = self.user_block_size;
        let valid_block = block == 0 || (block >= 512 && block.is_power_of_two());
        require(valid_block, "a user block's size must be a power of two from 512 on")?;
        require(
            block < self.widths.max_address(),
            "the user block does not fit the address width",
        )?;
        require(self.format <= self.max_format, "the lower format bound is above the upper one")?;
        require(self.ranks.is_valid(), "K values must be from 1 to 32,767")?;
        require(self.alignment.is_none_or(|a| a.multiple > 0), "the alignment must not be zero")?;
        let gathers = self.metadata_block_size > 0;
        require(!gathers || matches!(self.set, FileSet::Single), "a set has no metadata blocks")?;
        if let Some(page_size) = self.page_size() {
            require((512..=1 << 30).contains(&page_size), "a page must have 512 bytes to 1 GiB")?;
            require(block.is_multiple_of(page_size), "the user block must be whole pages")?;
        }
        let by_kind = matches!(self.set, FileSet::Split { .. } | FileSet::Multi { .. });
        require(!by_kind || block == 0, "a split or multi set cannot have a user block")?;
        require(!by_kind || self.page_size().is_none(), "a split or multi set cannot be paged")?;
        let imaged = self.cache_image && self.format < FormatVersion::V110;
        require(!imaged, "a cache image needs a lower format bound of 1.10")?;
        let managed = self.space_info().is_some();
        require(
            !managed || self.max_format >= FormatVersion::V110,
            "space settings need format 1.10",
        )?;
        self.root.check()
    }

    pub(super) fn one_region(&self) -> Regions {
        let limit = self.widths.max_address().min(i64::MAX as u64);
        Regions::single(0, limit - self.user_block_size)
    }

    /// The file space info message, if any setting differs from libhdf5's default.
    fn space_info(&self) -> Option<FileSpaceInfo> {
        let fresh =
            |info| FileSpaceInfo { end_before_managers: None, managers: [None; 12], ..info };
        self.space.clone().map(fresh).filter(|info| *info != FileSpaceInfo::default())
    }

    fn page_size(&self) -> Option<u64> {
        self.space
            .as_ref()
            .filter(|info| info.strategy == SpaceStrategy::Paged)
            .map(|info| info.page_size)
    }

    fn superblock_version(&self) -> u8 {
        let extended = !self.shared_indexes.is_empty() || self.space_info().is_some();
        match self.format {
            FormatVersion::Earliest if !extended => {
                (self.ranks.chunk != BTreeRanks::default().chunk).into()
            }
            FormatVersion::Earliest | FormatVersion::V18 => 2,
            _ => 3,
        }
    }
}

pub(super) fn start(
    storage: Box<dyn Storage>,
    regions: Regions,
    place: Place<'_>,
    options: &CreateOptions,
    team: Option<Arc<Team>>,
) -> Result<File> {
    let &CreateOptions { widths, ranks, format, user_block_size: base, .. } = options;
    let mut store = Store::writable(storage, Geometry { base, widths, ranks, format }, regions);
    store.join(team);
    store.set_placement(options.alignment, options.page_size(), options.metadata_block_size);
    let mut superblock = Superblock {
        version: options.superblock_version(),
        widths,
        ranks,
        status_flags: 0,
        base,
        end_of_file: 0,
        extension: None,
        driver_info: None,
        root: Address(0),
        root_table: None,
    };
    let driver = file_set::driver_info(&options.set, store.regions());
    let mut size = superblock.size() as u64;
    if let Some(driver) = driver.as_ref().filter(|_| superblock.version < 2) {
        superblock.driver_info = Some(Address(size));
        size += (DriverInfo::BLOCK_PREFIX + driver.data.len()) as u64;
    }
    store.allocate(BlockKind::Superblock, size)?;

    let mut file = OpenFile::new(store, superblock, place, &options.access);
    let mut changes = Changes::new(options.max_format);
    changes.cache_image = options.cache_image;
    file.changes = Some(Box::new(changes));
    file.extension.set = options.set.clone();
    if file.superblock.version >= 2 {
        file.create_extension(options, driver)?;
    }
    let root = group::new_node(&file, &options.root, 1)?;
    file.superblock.root = file.place(&root)?;
    file.commit()?;
    Ok(super::writers::register(file))
}

impl OpenFile {
    fn create_extension(
        &mut self,
        options: &CreateOptions,
        driver: Option<DriverInfo>,
    ) -> Result<()> {
        const FIXED: u8 = message_flags::CONSTANT | message_flags::UNSHAREABLE;
        let mut header = ObjectOptions::default().new_header(self, 1)?;
        if let Some(driver) = driver {
            self.set_message(&mut header, &driver, message_flags::UNSHAREABLE)?;
        }
        if options.ranks != BTreeRanks::default() {
            self.set_message(&mut header, &options.ranks, FIXED)?;
        }
        if let Some(info) = options.space_info() {
            let flags = message_flags::UNSHAREABLE | message_flags::MARK_IF_UNKNOWN;
            self.set_message(&mut header, &info, flags)?;
            self.extension.space = Some(Box::new(info));
        }
        if options.cache_image {
            self.set_cache_image(
                &mut header,
                h5x_format::CacheImageInfo { address: None, size: 0 },
            )?;
        }
        if !options.shared_indexes.is_empty() {
            let (shared, table) = SharedMessages::create(&self.store, &options.shared_indexes)?;
            self.set_message(&mut header, &table, FIXED)?;
            self.extension.shared = shared;
        }
        if header.messages().len() > 0 {
            let kind = file_set::extension_kind(&options.set);
            let node = Node::new(ObjectKind::Datatype, header);
            self.superblock.extension = Some(node.place(&self.store, kind, 0)?);
            node.write(&self.store)?;
        }
        Ok(())
    }
}
