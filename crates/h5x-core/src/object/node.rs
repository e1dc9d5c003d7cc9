//! The one in-memory copy of an object that all its handles share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use h5x_format::{Address, HeaderBlock, HeaderDecoder, MessageKind, ObjectHeader};
use parking_lot::RwLock;
use smallvec::SmallVec;

use super::ObjectKind;
use super::patch::write_in_place;
use crate::attribute::PendingAttributes;
use crate::dataset::DatasetNode;
use crate::group::{NameFilter, PendingLink, PendingLinks};
use crate::store::{BlockKind, Lease, Stage, Store};
use crate::{Error, ErrorKind, Result};

const STRUCTURE: &str = "object header";
/// Most headers fit in this, and are then read in one step.
const FIRST_READ: u64 = 512;
const NO_ADDRESS: u64 = u64::MAX;

pub(crate) struct Node {
    pub kind: ObjectKind,
    /// Set once, since references are addresses. A new object has none until it needs one.
    address: AtomicU64,
    /// Whether the file's list of changed objects has this node.
    pub changed: AtomicBool,
    pub state: RwLock<State>,
    /// A dataset's decoded messages, from its first use as a dataset.
    pub dataset: OnceLock<Arc<DatasetNode>>,
}

/// An object's header, and the changes that it does not show yet.
pub(crate) struct State {
    pub header: ObjectHeader,
    pub blocks: SmallVec<[HeaderBlock; 2]>,
    pub links: PendingLinks,
    pub stored_names: NameFilter,
    pub attributes: PendingAttributes,
    /// How the link count has changed since the header was last encoded.
    pub links_gained: i64,
    /// Whether the pending links remove a stored hard link.
    pub loses_member: bool,
    /// Whether a link was added that a symbol table cannot hold.
    pub leaves_table: bool,
    /// How the pending links change the number of links in this group.
    pub members_gained: i64,
    /// How the pending attributes change the number of those in dense storage.
    pub attributes_gained: i64,
}

impl State {
    /// The header and its blocks, without pending changes.
    pub(super) fn stored_copy(&self) -> Self {
        Self::new((self.header.clone(), self.blocks.clone()))
    }

    /// When in a commit the object's pending changes are safest to make.
    pub(crate) fn take_stage(&mut self) -> Stage {
        let gains_member = || self.links.values().flatten().any(PendingLink::is_hard);
        // A link that moves must arrive before it leaves, even if a link count then falls early.
        match (std::mem::take(&mut self.links_gained), std::mem::take(&mut self.loses_member)) {
            (_, true) if gains_member() => Stage::Trades,
            (..=-1, _) if !gains_member() => Stage::Losses,
            (_, true) => Stage::Removals,
            (1.., false) => Stage::Gains,
            (_, false) => Stage::Changes,
        }
    }

    #[inline(always)]
    fn new((header, blocks): (ObjectHeader, SmallVec<[HeaderBlock; 2]>)) -> Self {
        Self {
            header,
            blocks,
            links: PendingLinks::default(),
            stored_names: NameFilter::default(),
            attributes: PendingAttributes::default(),
            links_gained: 0,
            loses_member: false,
            leaves_table: false,
            members_gained: 0,
            attributes_gained: 0,
        }
    }

    #[inline]
    pub(crate) fn address(&self) -> Option<Address> {
        self.blocks.first().map(|block| block.address)
    }
}

impl Node {
    /// An object that is not in the file yet.
    pub(crate) fn new(kind: ObjectKind, header: ObjectHeader) -> Arc<Self> {
        Self::new_stored(kind, State::new((header, SmallVec::new())))
    }

    /// A dataset that is not in the file yet.
    #[inline]
    pub(crate) fn new_dataset(header: ObjectHeader, data: Arc<DatasetNode>) -> Arc<Self> {
        Self::from_parts(ObjectKind::Dataset, State::new((header, SmallVec::new())), data.into())
    }

    #[inline(always)]
    pub(crate) fn new_stored(kind: ObjectKind, state: State) -> Arc<Self> {
        Self::from_parts(kind, state, OnceLock::new())
    }

    #[inline(always)]
    fn from_parts(
        kind: ObjectKind,
        state: State,
        dataset: OnceLock<Arc<DatasetNode>>,
    ) -> Arc<Self> {
        Arc::new(Self {
            kind,
            address: AtomicU64::new(state.address().map_or(NO_ADDRESS, |address| address.0)),
            changed: AtomicBool::new(false),
            state: RwLock::new(state),
            dataset,
        })
    }

    pub(crate) fn load(store: &Store, address: Address) -> Result<Arc<Self>> {
        Self::load_with(store, address, |state| {
            let has = |kind| state.header.has(kind);
            let kind = if has(MessageKind::DATATYPE) {
                if has(MessageKind::DATASPACE) { ObjectKind::Dataset } else { ObjectKind::Datatype }
            } else if has(MessageKind::SYMBOL_TABLE) || has(MessageKind::LINK_INFO) {
                ObjectKind::Group
            } else {
                return Err(Error::corrupt(
                    STRUCTURE,
                    address,
                    "it is no group, dataset or datatype",
                ));
            };
            Ok(Self::new_stored(kind, state))
        })
    }

    pub(crate) fn load_header(store: &Store, address: Address) -> Result<State> {
        Self::load_with(store, address, Ok)
    }

    /// Hands the decoded header to `keep`, which spares moving it out through several results.
    #[inline(always)]
    fn load_with<T>(
        store: &Store,
        address: Address,
        keep: impl Fn(State) -> Result<T>,
    ) -> Result<T> {
        let load = || {
            store.lend_from(address, FIRST_READ, STRUCTURE, |nearby| {
                let mut decoder = HeaderDecoder::new(nearby, store.widths(), address)?;
                Self::decode_blocks(store, address, nearby, &mut decoder)?;
                keep(State::new(decoder.finish()))
            })
        };
        load().or_else(|error| store.retry(error, load))
    }

    /// Decodes a header's blocks, from the bytes `nearby` its `address` where they lie in those.
    pub(super) fn decode_blocks(
        store: &Store,
        address: Address,
        nearby: &[u8],
        decoder: &mut HeaderDecoder,
    ) -> Result<()> {
        let mut total = 0u64;
        while let Some(block) = decoder.next_block() {
            total = total.saturating_add(block.size);
            let offset = block.address.0.checked_sub(address.0);
            match offset
                .and_then(|offset| nearby.get(offset as usize..)?.get(..block.size as usize))
            {
                Some(bytes) => decoder.decode_block(block, bytes)?,
                None => decoder
                    .decode_block(block, &store.read(block.address, block.size, STRUCTURE)?)?,
            }
            if total > store.size() {
                return Err(Error::corrupt(STRUCTURE, address, "its blocks overlap"));
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn address(&self) -> Option<Address> {
        Some(Address(self.address.load(Ordering::Acquire)))
            .filter(|address| address.0 != NO_ADDRESS)
    }

    /// Allocates the header's first block, with `room` bytes for later messages.
    pub(crate) fn place(&self, store: &Store, kind: BlockKind, room: usize) -> Result<Address> {
        let mut state = self.state.write();
        if let Some(address) = state.address() {
            return Ok(address);
        }
        let size = state.header.preferred_size(store.widths(), room);
        let step = if state.header.version == 1 { 8 } else { 1 };
        let (address, size) = store.allocate_at_least(kind, size, step)?;
        Ok(self.occupy(&mut state, HeaderBlock { address, size }))
    }

    /// Makes `block` the first of a header that has none.
    pub(crate) fn occupy(&self, state: &mut State, block: HeaderBlock) -> Address {
        state.blocks.push(block);
        self.address.store(block.address.0, Ordering::Release);
        block.address
    }

    /// Writes the header of a placed object. What outgrows its first block goes to a new second.
    pub(crate) fn write(&self, store: &Store) -> Result<()> {
        let State { header, blocks, .. } = &mut *self.state.write();
        let first = blocks.first().copied().filter(|first| header.fits(store.widths(), first.size));
        let too_small = || Error::new(ErrorKind::Unsupported, "the object's header cannot grow");
        let first = first.ok_or_else(too_small)?;
        header.mark_unknown_messages();
        // Ranks may differ in the values of attributes, and must still allocate alike.
        if blocks.len() > 1 && store.team().is_none() && write_in_place(store, header, blocks)? {
            return Ok(());
        }
        for old in blocks.drain(1..) {
            store.free(old.address, old.size)?;
        }
        let mut bytes = Lease::new();
        if let Some(size) = header.continuation_size(store.widths(), first.size) {
            let address = store.allocate(BlockKind::ObjectHeader, size)?;
            header.encode_continuation(&mut store.writer(&mut bytes), first.size);
            store.write(address, &bytes)?;
            blocks.push(HeaderBlock { address, size });
            bytes.clear();
        }
        header.encode_first(&mut store.writer(&mut bytes), first.size, blocks.get(1).copied());
        store.write(first.address, &bytes)
    }
}
