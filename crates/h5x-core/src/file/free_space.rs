//! Where a file lists its free space: in libhdf5's managers if it persists those, else in h5x's list.

use h5x_format::free_list::{FreeRange, Pool};
use h5x_format::free_space::{Client, FreeSpaceHeader, Section};
use h5x_format::{Address, FileSpaceInfo, MessageBody, SpaceStrategy};

use super::{File, OpenFile};
use crate::store::{BlockKind, Listed, Stage};
use crate::{Error, ErrorKind, Result, free_space_manager};

/// The slots of the file space info message that libhdf5 uses for a file that is not a set.
const METADATA: usize = 0;
const RAW_DATA: usize = 2;
const LARGE: usize = 6;
/// Without pages any range can hold anything, but libhdf5 keeps two managers. Raw data gets the
/// ranges from this size on, which is that of its own blocks of metadata.
const RAW_DATA_FROM: u64 = 2048;
/// Allocating the managers' own blocks adds fewer sections than this to any of them.
const SPARE_SECTIONS: usize = 8;

impl File {
    /// The number of bytes inside the file that are known to be unused.
    pub fn free_space(&self) -> Result<u64> {
        let mut total = 0u64;
        let counted = self.0.free_space(&mut |_, size| total = total.saturating_add(size));
        counted.map(|()| total).map_err(|error| self.0.locate(error))
    }
}

impl OpenFile {
    /// Lists the ranges that the file knows to be free.
    pub(crate) fn free_space(&self, range: &mut dyn FnMut(Address, u64)) -> Result<()> {
        let ranges = self.listed()?.ranges.into_iter().filter(|free| free.size > 0);
        ranges.for_each(|free| range(free.address, free.size));
        Ok(())
    }

    /// Lists the blocks that hold the file's lists of free space.
    pub(crate) fn free_space_blocks(&self, block: &mut dyn FnMut(Address, u64)) -> Result<()> {
        self.listed()?.blocks.into_iter().for_each(|(address, size)| block(address, size));
        Ok(())
    }

    pub(super) fn listed(&self) -> Result<Listed> {
        self.store.free_space().map_or_else(|| self.read_listed(), Ok)
    }

    /// The size of a page, if the file has pages.
    pub(crate) fn page_size(&self) -> Option<u64> {
        let info = self.extension.space.as_ref()?;
        (info.strategy == SpaceStrategy::Paged).then(|| info.page_size.clamp(512, 1 << 30))
    }

    /// The file's settings, if they ask for persistent managers.
    pub(super) fn managed(&self) -> Option<&FileSpaceInfo> {
        self.extension.space.as_deref().filter(|info| info.persist)
    }

    fn read_listed(&self) -> Result<Listed> {
        let Some(info) = self.managed() else { return self.store.read_free_list() };
        let mut listed = Listed::default();
        for (slot, &address) in info.managers.iter().enumerate() {
            let Some(address) = address else { continue };
            let pool = match slot {
                _ if slot >= LARGE || self.page_size().is_none() => Pool::General,
                RAW_DATA => Pool::SmallRaw,
                _ => Pool::SmallMetadata,
            };
            let header = free_space_manager::header(&self.store, address, Client::File)?;
            listed.blocks.extend(header.blocks(address, self.store.widths()));
            let sections = free_space_manager::sections(&self.store, &header)?.into_iter();
            listed.ranges.extend(sections.map(|Section { offset, size }| FreeRange {
                pool,
                address: Address(offset),
                size,
            }));
        }
        let ranges = listed.ranges.iter().map(|range| (range.address, range.size));
        let mut all: Vec<_> = ranges.chain(listed.blocks.iter().copied()).collect();
        all.sort_unstable();
        let mut end = Address(self.superblock.size() as u64);
        for (address, size) in all {
            self.store.check(address, size, FreeSpaceHeader::LIST)?;
            if address < end {
                let detail = "a free range overlaps another, or a manager";
                return Err(Error::corrupt(FreeSpaceHeader::LIST, address, detail));
            }
            end = address.plus(size);
        }
        Ok(listed)
    }

    /// Starts to use the space that the file lists. That of damaged managers is given up.
    pub(super) fn take_in_free_space(&self) -> Result<()> {
        let listed = match self.read_listed() {
            Err(error) if error.kind() == ErrorKind::Corrupt => Listed::default(),
            listed => listed?,
        };
        self.store.take_in_free_space(listed, self.managed().is_none())
    }

    /// Has the next commit take stale managers out of the file, before it uses what they list.
    pub(super) fn drop_stale_managers(&self) -> Result<()> {
        let Some(info) = self.managed() else { return Ok(()) };
        if !self.store.is_listing_stale()? {
            return Ok(());
        }
        self.store.drop_managers()?;
        self.point_to_managers(info, [None; 12])
    }

    fn point_to_managers(
        &self,
        info: &FileSpaceInfo,
        managers: [Option<Address>; 12],
    ) -> Result<()> {
        let region = &self.store.regions().list[0];
        // Some releases of libhdf5 cut the file back to this end, which the message itself can move.
        for _ in 0..4 {
            let end = region.end();
            let info = FileSpaceInfo { end_before_managers: Some(Address(end)), managers, ..*info };
            self.store.in_stage(Stage::FreeLists, || {
                self.edit_extension(|header| {
                    let flags = header.first(FileSpaceInfo::KIND).map_or(0, |old| old.flags);
                    self.set_message(header, &info, flags)
                })
            })?;
            if region.end() == end {
                break;
            }
        }
        Ok(())
    }

    /// Lists the free space in new managers, right after a commit, and says whether it has.
    ///
    /// They need a commit of their own: their message can neither come early in one that frees
    /// blocks, nor late in one that uses what the old managers list.
    pub(super) fn store_managers(&self) -> Result<bool> {
        let store = &self.store;
        let Some(info) = self.managed() else { return Ok(false) };
        if !store.is_listing_stale()? {
            return Ok(false);
        }
        let (mut managers, mut placed) = ([None; 12], Vec::new());
        // Metadata comes last, since the managers' own blocks can open a page of it.
        for slot in [RAW_DATA, LARGE, METADATA] {
            let count = self.sections(info, slot).len();
            if count == 0 || store.regions().list.len() > 1 {
                continue;
            }
            let room = FreeSpaceHeader::list_size_bound(count + SPARE_SECTIONS, store.widths());
            let header_size = FreeSpaceHeader::size(store.widths());
            let address = store.allocate_aside(BlockKind::ObjectHeader, header_size)?;
            placed.push((slot, address, store.allocate_aside(BlockKind::LocalHeap, room)?, room));
            managers[slot] = Some(address);
        }
        self.point_to_managers(info, managers)?;
        let mut blocks = Vec::new();
        for (slot, address, list, room) in placed {
            let class = match (self.page_size(), slot) {
                (None, _) => Section::PLAIN,
                (Some(_), LARGE) => Section::LARGE,
                (Some(_), _) => Section::SMALL,
            };
            let sections = self.sections(info, slot);
            let mut header = FreeSpaceHeader::for_file(&sections, store.widths());
            if !sections.is_empty() {
                // libhdf5 takes a list to fill its block.
                (header.list, header.list_size, header.allocated_size) = (Some(list), room, room);
                let bytes = store.encode(|w| header.encode_list(w, address, &sections, class));
                if bytes.len() as u64 > room {
                    return Err(Error::invalid("a free-space manager has outgrown its block"));
                }
                store.write(list, &bytes)?;
            }
            store.write(address, &store.encode(|w| header.encode(w)))?;
            blocks.extend(header.blocks(address, store.widths()));
        }
        store.note_managers(blocks).map(|()| true)
    }

    /// What the manager in `slot` is to list, in order of size.
    fn sections(&self, info: &FileSpaceInfo, slot: usize) -> Vec<Section> {
        let is_paged = self.page_size().is_some();
        let slot_of = |range: &FreeRange| match range.pool {
            Pool::General if is_paged => Some(LARGE),
            Pool::General if range.size < info.threshold => None,
            Pool::General if range.size >= RAW_DATA_FROM => Some(RAW_DATA),
            Pool::SmallRaw => Some(RAW_DATA),
            Pool::General | Pool::SmallMetadata => Some(METADATA),
        };
        let largest = FreeSpaceHeader::for_file(&[], self.store.widths()).max_section_size / 2;
        let ranges = self.store.free_space().unwrap_or_default().ranges.into_iter();
        let mut sections: Vec<_> = ranges
            .filter(|range| slot_of(range) == Some(slot))
            .map(|range| Section { offset: range.address.0, size: range.size.min(largest) })
            .collect();
        sections.sort_unstable_by_key(|section| (section.size, section.offset));
        sections
    }
}
