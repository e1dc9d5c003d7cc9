//! Finds a file's superblock, or says what the file is instead.

use h5x_format::{SIGNATURE, Superblock};
use h5x_storage::Storage;

use super::FileEnds;
use crate::store::PAGE_SIZE;
use crate::{Error, ErrorKind, Result};

/// The superblock and its offset, which is 0, 512, 1024, 2048 and so on.
pub(super) fn find_superblock(storage: &dyn Storage, head: &[u8]) -> Result<(u64, Superblock)> {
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

/// The superblock, its offset, and where the file ends.
pub(crate) fn read_superblock(storage: &dyn Storage) -> Result<(u64, Superblock, FileEnds)> {
    let (base, superblock) = find_superblock(storage, &storage.head(PAGE_SIZE as usize)?)?;
    let stated = base.saturating_add(superblock.end_of_file.saturating_sub(superblock.base));
    Ok((base, superblock, FileEnds { stated, actual: storage.size()? }))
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
