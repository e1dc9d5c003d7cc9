//! The image of libhdf5's metadata cache, which supersedes the blocks that it holds.

use bytes::Bytes;
use h5x_format::cache_image::{self, Entry, EntryKind, STRUCTURE};
use h5x_format::{Address, CacheImageInfo};

use crate::store::{BlockKind, Store};
use crate::{Error, ErrorKind, Result};

/// The blocks of the image, each with the address that it stands for.
pub(crate) fn load(store: &Store, info: CacheImageInfo) -> Result<Vec<(Address, Bytes)>> {
    let Some(address) = info.address else { return Ok(Vec::new()) };
    let image = store.read(address, info.size, STRUCTURE)?;
    let entries = cache_image::decode(&mut store.reader(&image, STRUCTURE, address))?;
    Ok(entries.into_iter().map(|entry| (entry.address, image.slice_ref(entry.bytes))).collect())
}

/// Stores an image of whole `blocks`, at least one, that the file also holds in their own places.
pub(crate) fn store(
    store: &Store,
    blocks: &[(EntryKind, Address, Bytes)],
) -> Result<CacheImageInfo> {
    let entries: Vec<_> = blocks
        .iter()
        .map(|(kind, address, bytes)| Entry { kind: *kind, address: *address, bytes })
        .collect();
    let size = cache_image::size(&entries, store.widths()) as u64;
    if entries.is_empty() {
        return Err(Error::invalid("a cache image needs at least one block"));
    } else if size > store.widths().max_length() {
        let message = "the cache image is larger than the file's lengths can count";
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    let address =
        store.add(BlockKind::Superblock, &store.encode(|w| cache_image::encode(w, &entries)))?;
    Ok(CacheImageInfo { address: Some(address), size })
}

#[cfg(test)]
mod tests {
    use h5x_format::{FormatVersion, Widths};

    use super::*;

    #[test]
    fn an_image_gives_back_its_blocks_unless_it_is_damaged() {
        let file = Store::for_tests(Widths::new(4, 2).unwrap(), FormatVersion::LATEST);
        let blocks = [(Address(9), Bytes::from("first")), (Address(3), Bytes::from("second"))];
        let entries =
            blocks.clone().map(|(address, bytes)| (EntryKind::OBJECT_HEADER, address, bytes));
        let info = store(&file, &entries).unwrap();
        assert_eq!(load(&file, info).unwrap(), blocks);
        file.write(info.address.unwrap().plus(info.size - 5), b"x").unwrap();
        assert_eq!(load(&file, info).unwrap_err().kind(), ErrorKind::Corrupt);
    }
}
