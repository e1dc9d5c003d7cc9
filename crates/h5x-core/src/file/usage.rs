//! Measures the structures that belong to no object.

use h5x_format::free_list::FreeRange;
use h5x_format::{CacheImageInfo, FileSpaceInfo};

use super::changes::Occasion;
use super::{Changes, File};
use crate::object::Node;
use crate::store::BlockKind;
use crate::usage::total;
use crate::{FileUsage, HeaderUsage, Result};

impl File {
    /// The bytes of the structures that belong to no object. Shared messages count as of the
    /// last commit.
    pub fn usage(&self) -> Result<FileUsage> {
        let (file, store) = (&*self.0, self.store());
        let measure = || {
            let extension = file.superblock.extension.map(|at| HeaderUsage::read(store, at));
            let (shared_table, shared_messages) = file.shared().usage(store)?;
            Ok(FileUsage {
                superblock: file.superblock.size() as u64,
                extension: extension.transpose()?.map_or(0, |header| header.total),
                shared_table,
                shared_messages,
                free_lists: total(|block| file.free_space_blocks(block))?,
                free_space: total(|range| file.free_space(range))?,
            })
        };
        measure().map_err(|error| file.locate(error))
    }

    /// The ranges whose sum is [`File::free_space`]. Those of a read-only file are in stored order.
    pub fn free_sections(&self) -> Result<Vec<FreeRange>> {
        let mut ranges = self.0.listed().map_err(|error| self.0.locate(error))?.ranges;
        ranges.retain(|range| range.size > 0);
        Ok(ranges)
    }

    /// Where the file's cache image lies, if it has one.
    pub fn cache_image(&self) -> Result<Option<CacheImageInfo>> {
        let Some(address) = self.0.superblock.extension else { return Ok(None) };
        let find = || self.0.message(&Node::load_header(self.store(), address)?);
        find().map_err(|error| self.0.locate(error))
    }

    /// Like [`File::size`], after giving changed objects their room, as a commit would.
    pub fn size_with_changes(&self) -> Result<u64> {
        let file = &*self.0;
        let may_encode = |it: &&Changes| it.owner.is_this_process() && self.team().is_none();
        if let Some(changes) = file.changes.as_deref().filter(may_encode) {
            let encode = || file.or_give_up(file.encode_objects(changes, Occasion::ManyObjects));
            file.alone(encode).map_err(|error| file.locate(error))?;
        }
        Ok(self.size())
    }

    /// The bytes in the storage, which may go on past the file's end.
    pub fn stored_size(&self) -> Result<u64> {
        self.store().storage().size().map_err(|error| self.0.locate(error.into()))
    }

    /// Makes the file `size` bytes longer. Nothing will use them.
    pub fn pad(&self, size: u64) -> Result<()> {
        let pad = || self.store().allocate_aside(BlockKind::RawData, size).map(drop);
        if size == 0 { Ok(()) } else { self.0.alone(pad).map_err(|error| self.0.locate(error)) }
    }

    /// How the file finds room, as it said when it was opened.
    pub fn space_settings(&self) -> FileSpaceInfo {
        self.0.extension.space.as_deref().cloned().unwrap_or_default()
    }
}
