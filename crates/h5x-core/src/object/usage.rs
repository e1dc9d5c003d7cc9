//! Measures an object's header, indexes and heaps.

use std::sync::atomic::Ordering;

use h5x_format::{
    Address, AttributeInfo, HeaderBlock, HeaderDecoder, LinkInfo, MessageKind, SymbolTable,
};
use h5x_storage::Memory;

use super::{Node, Object, ObjectKind};
use crate::store::{BlockKind, Geometry, Regions, Store};
use crate::{HeaderUsage, IndexUsage, Result, dense, symbol_table};

/// The kind under which libhdf5 counts messages that it does not know.
const UNKNOWN: MessageKind = MessageKind(25);
/// A version byte and a count.
const REFERENCE_COUNT_SIZE: u64 = 5;

impl HeaderUsage {
    pub(crate) fn read(store: &Store, address: Address) -> Result<Self> {
        let size = HeaderDecoder::MAX_PREFIX_SIZE as u64;
        let read = || {
            store.lend_from(address, size, "object header", |nearby| {
                let mut decoder = HeaderDecoder::new(nearby, store.widths(), address)?;
                Node::decode_blocks(store, address, nearby, &mut decoder)?;
                Ok(Self::of(decoder, nearby))
            })
        };
        read().or_else(|error| store.retry(error, read))
    }

    fn of(decoder: HeaderDecoder, prefix: &[u8]) -> Self {
        let (messages, free) = (decoder.message_count(), decoder.free_space());
        let (header, blocks) = decoder.finish();
        let mut usage = Self {
            version: header.version,
            flags: prefix.get(5).copied().filter(|_| header.version > 1).unwrap_or(0),
            messages,
            blocks: blocks.len() as u32,
            total: blocks.iter().map(|block| block.size).sum(),
            free,
            ..Self::default()
        };
        let bit = |kind: MessageKind| 1u64 << kind.known_name().map_or(UNKNOWN, |_| kind).0;
        for message in header.messages() {
            usage.bodies += message.body.len() as u64;
            usage.present |= bit(message.kind);
            usage.shared |= if message.is_shared() { bit(message.kind) } else { 0 };
        }
        // The decoder drops the three kinds that only the stored form needs.
        let mut dropped = (messages as usize).saturating_sub(header.messages().len());
        if blocks.len() > 1 {
            usage.present |= 1 << MessageKind::CONTINUATION.0;
            dropped = dropped.saturating_sub(blocks.len() - 1);
        }
        if header.version > 1 && header.link_count != 1 {
            usage.present |= 1 << MessageKind::REFERENCE_COUNT.0;
            usage.bodies += REFERENCE_COUNT_SIZE;
            dropped = dropped.saturating_sub(1);
        }
        usage.present |= u64::from(dropped > 0) << MessageKind::NIL.0;
        usage.framing = usage.total.saturating_sub(usage.bodies + free);
        usage
    }
}

impl Object {
    /// Encodes the object's pending changes, so that there is something to measure.
    pub(crate) fn encode_pending(&self) -> Result<Address> {
        let file = &self.file().0;
        let address = file.place(&self.node)?;
        // One rank alone must not allocate.
        let may_encode = !file.store.is_swmr_writer() && file.store.team().is_none();
        if self.node.changed.load(Ordering::Relaxed) && may_encode {
            file.encode_now(&self.node, 0)?;
        }
        Ok(address)
    }

    /// What the object's header holds, and how its bytes are spent.
    pub fn header_usage(&self) -> Result<HeaderUsage> {
        self.located(|| match self.file().team() {
            Some(_) if self.node.changed.load(Ordering::Relaxed) => self.trial_header_usage(),
            _ => HeaderUsage::read(self.file().store(), self.encode_pending()?),
        })
    }

    /// Measures the header in a file of its own, in memory.
    fn trial_header_usage(&self) -> Result<HeaderUsage> {
        let (geometry, state) = (self.file().store().geometry, self.node.state.read());
        let regions = Regions::single(1, geometry.widths.max_address());
        let store = Store::writable(
            Box::new(Memory::from(vec![0])),
            Geometry { base: 0, ..geometry },
            regions,
        );
        let (node, size) = (Node::new(self.kind(), state.header.clone()), state.blocks[0].size);
        let address = store.allocate(BlockKind::ObjectHeader, size)?;
        node.occupy(&mut node.state.write(), HeaderBlock { address, size });
        node.write(&store).and_then(|()| HeaderUsage::read(&store, address))
    }

    /// The bytes of the index and heap of a group's links, or of a dataset's chunk index and the
    /// heap with its external files' names or virtual mappings.
    pub fn index_usage(&self) -> Result<IndexUsage> {
        let file = &self.file().0;
        let of_group = || {
            self.encode_pending()?;
            let state = &*self.node.state.read();
            if let Some(info) = file.message::<LinkInfo>(state)? {
                return IndexUsage::of_dense(&file.store, info.0.dense, dense::links::blocks);
            }
            let table = file.message::<SymbolTable>(state)?;
            table.map_or(Ok(IndexUsage::default()), |table| symbol_table::usage(&file.store, table))
        };
        match self.kind() {
            ObjectKind::Group => self.located(of_group),
            ObjectKind::Dataset => Ok(self.clone().into_dataset()?.usage()?.metadata),
            ObjectKind::Datatype => Ok(IndexUsage::default()),
        }
    }

    /// The bytes of the indexes and heap of the attributes that are not in the header.
    pub fn attribute_usage(&self) -> Result<IndexUsage> {
        let file = &self.file().0;
        self.located(|| {
            self.encode_pending()?;
            let state = &*self.node.state.read();
            let info = file.message::<AttributeInfo>(state)?.filter(|_| state.header.version > 1);
            let dense = info.and_then(|info| info.0.dense);
            IndexUsage::of_dense(&file.store, dense, dense::attributes::blocks)
        })
    }
}
