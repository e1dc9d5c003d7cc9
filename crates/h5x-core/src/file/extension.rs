//! Changes the superblock extension, and the cache image that it can point to.

use std::collections::BTreeSet;

use h5x_format::cache_image::EntryKind;
use h5x_format::{CacheImageInfo, LinkTarget, MessageBody, ObjectHeader, message_flags};

use super::OpenFile;
use crate::object::{Node, ObjectKind};
use crate::{Result, cache_image, group};

impl OpenFile {
    /// Changes the header of the superblock extension, if the file has one.
    pub(crate) fn edit_extension(
        &self,
        edit: impl FnOnce(&mut ObjectHeader) -> Result<()>,
    ) -> Result<()> {
        let Some(address) = self.superblock.extension else { return Ok(()) };
        let mut state = Node::load_header(&self.store, address)?;
        edit(&mut state.header)?;
        Node::new_stored(ObjectKind::Datatype, state).write(&self.store)
    }

    /// Makes reads see the image's blocks. In a file that is edited they go back to their places.
    pub(super) fn take_in_cache_image(&mut self, image: CacheImageInfo) -> Result<()> {
        let blocks = cache_image::load(&self.store, image)?;
        if !self.store.is_writable() {
            return self.store.supersede(&blocks);
        }
        blocks.iter().try_for_each(|(address, bytes)| self.store.write(*address, bytes))?;
        image.address.map_or(Ok(()), |address| self.store.free(address, image.size))?;
        self.edit_extension(|header| {
            header.remove_all(CacheImageInfo::KIND);
            Ok(())
        })?;
        // Nothing may point to a block's own place before that holds what the image did.
        self.store.commit()
    }

    pub(super) fn set_cache_image(
        &self,
        header: &mut ObjectHeader,
        image: CacheImageInfo,
    ) -> Result<()> {
        self.set_message(header, &image, message_flags::UNSHAREABLE | message_flags::REQUIRED)
    }

    /// Stores an image of the committed headers that links lead to, so that one read fetches them.
    pub(super) fn store_cache_image(&self) -> Result<()> {
        let mut waiting = vec![self.superblock.root];
        let (mut seen, mut blocks) = (BTreeSet::from([self.superblock.root]), Vec::new());
        while let Some(address) = waiting.pop() {
            let node = self.node(address)?;
            if let [block] = node.state.read().blocks[..] {
                blocks.push((
                    EntryKind::OBJECT_HEADER,
                    address,
                    self.store.read(address, block.size, "object header")?,
                ));
            }
            for link in if node.kind == ObjectKind::Group {
                group::list_links(self, &node)?
            } else {
                Vec::new()
            } {
                if let LinkTarget::Hard(member) = link.target
                    && seen.insert(member)
                {
                    waiting.push(member);
                }
            }
        }
        let image =
            if blocks.is_empty() { None } else { Some(cache_image::store(&self.store, &blocks)?) };
        self.edit_extension(|header| {
            header.remove_all(CacheImageInfo::KIND);
            image.map_or(Ok(()), |image| self.set_cache_image(header, image))
        })
    }
}
