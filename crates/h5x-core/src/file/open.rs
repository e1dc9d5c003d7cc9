use std::io;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use h5x_format::{
    BTreeRanks, CacheImageInfo, DriverInfo, FileSpaceInfo, FormatVersion, SIGNATURE,
    SharedTableInfo, Superblock,
};
use h5x_storage::{LocalFile, ReadOnlyMemory, Storage};

use super::{File, OpenFile, OpenOptions};
use crate::object::Node;
use crate::shared_messages::SharedMessages;
use crate::store::{Geometry, PAGE_SIZE, Regions, Store};
use crate::{Error, ErrorKind, Result, cache_image, file_set};

impl File {
    /// Opens a file for reading.
    ///
    /// A family is named by a pattern such as `data%05d.h5`, a split or multi set by its stem.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &OpenOptions::default())
    }

    /// Like [`File::open`], with options.
    pub fn open_with(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self> {
        let path = path.as_ref();
        let open = || {
            let storage: Box<dyn Storage> = match LocalFile::open(path) {
                Ok(file) => Box::new(file),
                Err(e) if e.kind() == io::ErrorKind::NotFound => file_set::open(path)?.ok_or(e)?,
                Err(e) => return Err(e.into()),
            };
            load(storage, Some(path), options)
        };
        open().map_err(|error| error.in_file(path))
    }

    /// Opens a file that is in memory, for reading. It cannot reach any local file.
    pub fn from_bytes(bytes: impl Into<Bytes>) -> Result<Self> {
        Self::from_storage(Box::new(ReadOnlyMemory(bytes.into())))
    }

    /// Opens a file in any storage, for reading. It cannot reach any local file.
    pub fn from_storage(storage: Box<dyn Storage>) -> Result<Self> {
        load(storage, None, &OpenOptions::default())
    }
}

fn load(storage: Box<dyn Storage>, path: Option<&Path>, options: &OpenOptions) -> Result<File> {
    let head = storage.head(PAGE_SIZE as usize)?;
    let (base, superblock) = find_superblock(&*storage, &head)?;
    // The stored end counts from the stored base, which is stale if a user block was added since.
    let stated = superblock.end_of_file.saturating_sub(superblock.base);
    let head = head.slice((base as usize).min(head.len())..);
    // A writer that never closed the file has not recorded its end.
    let unclosed = superblock.version >= 3 && superblock.status_flags != 0;
    let actual = match head.len() as u64 {
        at_hand if at_hand >= stated && !unclosed => at_hand,
        _ => storage.size()?.saturating_sub(base),
    };
    let end = if unclosed { actual } else { stated.min(actual) };

    let format = match superblock.version {
        0 | 1 => FormatVersion::Earliest,
        2 => FormatVersion::V18,
        _ => FormatVersion::V110,
    };
    let geometry = Geometry { base, widths: superblock.widths, ranks: superblock.ranks, format };
    let store = Store::read_only(storage, geometry, Regions::single(end, end), head);
    let mut file = OpenFile::new(store, superblock, path, options);
    let cut_short = |actual: u64| {
        let (actual, stated) = (base.saturating_add(actual), base.saturating_add(stated));
        let message = format!("the file is truncated: it has {actual} of its {stated} bytes");
        Error::new(ErrorKind::Truncated, message)
    };
    // The first member of a set is shorter than the whole, so only its driver can tell.
    match (file.driver_info(), path) {
        (Ok(Some(driver)), Some(path)) => {
            let (storage, regions, set) = file_set::complete(path, &driver)?;
            if regions.is_none() {
                let actual = storage.size()?.saturating_sub(base);
                if actual < stated {
                    return Err(cut_short(actual));
                }
            }
            let regions = regions.unwrap_or_else(|| Regions::single(stated, stated));
            file.store = Store::read_only(storage, geometry, regions, Bytes::new());
            file.extension.set = set;
        }
        _ if actual < stated && !unclosed => return Err(cut_short(actual)),
        (driver, _) => drop(driver?),
    }
    file.load_extension()?;
    Ok(File(Arc::new(file)))
}

impl OpenFile {
    fn driver_info(&self) -> Result<Option<DriverInfo>> {
        const STRUCTURE: &str = "driver information block";
        if let Some(address) = self.superblock.driver_info {
            let bytes = self.store.read_up_to(address, PAGE_SIZE, STRUCTURE)?;
            return Ok(Some(DriverInfo::decode_block(
                &mut self.store.reader(&bytes, STRUCTURE, address),
            )?));
        }
        let Some(address) = self.superblock.extension else { return Ok(None) };
        self.message(&Node::load_header(&self.store, address)?)
    }

    fn load_extension(&mut self) -> Result<()> {
        let Some(address) = self.superblock.extension else { return Ok(()) };
        let extension = Node::load_header(&self.store, address)?;
        if let Some(image) = self.message::<CacheImageInfo>(&extension)? {
            let blocks = cache_image::load(&self.store, image)?;
            self.store.supersede(&blocks)?;
        }
        if let Some(ranks) = self.message::<BTreeRanks>(&extension)? {
            (self.store.geometry.ranks, self.superblock.ranks) = (ranks, ranks);
        }
        if let Some(table) = self.message::<SharedTableInfo>(&extension)? {
            self.extension.shared = SharedMessages::load(&self.store, table)?;
        }
        self.extension.space = self.message::<FileSpaceInfo>(&extension)?.map(Box::new);
        Ok(())
    }
}

/// The superblock and its offset, which is 0, 512, 1024, 2048 and so on.
fn find_superblock(storage: &dyn Storage, head: &[u8]) -> Result<(u64, Superblock)> {
    if head.starts_with(&SIGNATURE) && head.len() >= Superblock::MAX_SIZE {
        return Ok((0, Superblock::decode(head, 0)?));
    }
    let size = storage.size()?;
    let offsets = std::iter::once(0).chain((9..64).map(|power| 1u64 << power));
    for offset in offsets.take_while(|&offset| offset < size) {
        let mut bytes = vec![0; (size - offset).min(Superblock::MAX_SIZE as u64) as usize];
        storage.read_at(offset, &mut bytes)?;
        if bytes.starts_with(&SIGNATURE) {
            return Ok((offset, Superblock::decode(&bytes, offset)?));
        }
    }
    Err(Error::new(ErrorKind::NotHdf5, format!("not an HDF5 file: {}", describe_foreign(head))))
}

/// Says what a file is that users often take for HDF5.
fn describe_foreign(head: &[u8]) -> &'static str {
    match head {
        [] => "it is empty",
        [b'C', b'D', b'F', 1 | 2 | 5, ..] => "it is a netCDF-3 file; `nccopy -4` converts it",
        [0x0e, 0x03, 0x13, 0x01, ..] => "it is an HDF4 file; `h4toh5` converts it",
        [0x1f, 0x8b, ..] => "it is compressed with gzip",
        [0x89, b'H', b'D', b'F', ..] => {
            "its signature is damaged or cut, as by a text-mode transfer"
        }
        _ if head.starts_with(b"version https://git-lfs") => {
            "it is a Git LFS pointer; `git lfs pull` fetches the file"
        }
        _ if head.starts_with(b"MATLAB 5.0") => "it is a MATLAB file older than version 7.3",
        _ => "it has no HDF5 signature",
    }
}
