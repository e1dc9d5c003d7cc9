//! Tracks changed objects, and writes them out.
//!
//! Locks are taken in this order: the gate, a dataset's state, an object's state, the store.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use h5x_format::{Address, FormatVersion, SymbolTable, message_flags};
use parking_lot::{Mutex, RwLock};

use super::{File, OpenFile};
use crate::heap::global::GlobalHeap;
use crate::object::{Node, ObjectKind};
use crate::store::BlockKind;
use crate::transfer::BUFFERED_CHUNK_BUDGET;
use crate::{Error, ErrorKind, Result, attribute, file_set, group};

/// Changed objects are encoded once this many have gathered.
const CHANGED_OBJECT_BUDGET: u64 = 2048;
/// The room left in a header that must get its address before its last message.
const EARLY_HEADER_ROOM: usize = 160;

/// The state of a file that is open for writing.
pub(crate) struct Changes {
    pub max_format: FormatVersion,
    pub heap: GlobalHeap,
    /// The bytes in all datasets' partly written chunks.
    pub buffered_bytes: AtomicU64,
    /// Writes of elements share it. Changes of structure and commits hold it alone.
    gate: RwLock<()>,
    changed: Mutex<Vec<Arc<Node>>>,
    changed_since_encoding: AtomicU64,
    open: Mutex<OpenNodes>,
}

/// Makes all handles to one object share its node.
#[derive(Default)]
struct OpenNodes {
    by_address: HashMap<Address, Weak<Node>>,
    prune_at: usize,
}

impl OpenNodes {
    fn insert(&mut self, address: Address, node: &Arc<Node>) {
        if self.by_address.len() >= self.prune_at {
            self.by_address.retain(|_, node| node.strong_count() > 0);
            self.prune_at = 2 * self.by_address.len() + 256;
        }
        self.by_address.insert(address, Arc::downgrade(node));
    }
}

impl Changes {
    pub(super) fn new(max_format: FormatVersion) -> Self {
        let (heap, buffered_bytes, gate, changed, changed_since_encoding, open) =
            Default::default();
        Self { max_format, heap, buffered_bytes, gate, changed, changed_since_encoding, open }
    }
}

impl OpenFile {
    #[inline]
    pub(crate) fn changes(&self) -> Result<&Changes> {
        let refusal = || Error::new(ErrorKind::ReadOnly, "the file is open for reading only");
        self.changes.as_deref().ok_or_else(refusal)
    }

    /// The object whose header is at `address`.
    pub(crate) fn node(&self, address: Address) -> Result<Arc<Node>> {
        let Some(changes) = &self.changes else { return Node::load(&self.store, address) };
        let mut open = changes.open.lock();
        if let Some(node) = open.by_address.get(&address).and_then(Weak::upgrade) {
            return Ok(node);
        }
        let node = Node::load(&self.store, address)?;
        open.insert(address, &node);
        Ok(node)
    }

    /// The address of `node`, which a new object gets now and keeps.
    pub(crate) fn place(&self, node: &Arc<Node>) -> Result<Address> {
        self.place_with_room(node, EARLY_HEADER_ROOM)
    }

    fn place_with_room(&self, node: &Arc<Node>, room: usize) -> Result<Address> {
        if let Some(address) = node.address() {
            return Ok(address);
        }
        let address = node.place(&self.store, BlockKind::ObjectHeader, room)?;
        self.changes()?.open.lock().insert(address, node);
        Ok(address)
    }

    /// Has the next commit write `node`.
    pub(crate) fn mark_changed(&self, node: &Arc<Node>) -> Result<()> {
        let changes = self.changes()?;
        if !node.changed.load(Ordering::Relaxed) && !node.changed.swap(true, Ordering::Relaxed) {
            changes.changed.lock().push(node.clone());
            changes.changed_since_encoding.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Runs a change of structure, alone.
    pub(crate) fn restructure<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        let changes = self.changes()?;
        let _alone = changes.gate.write();
        self.store.check_writable()?;
        // Before the change and not after, so that a new object can still get its attributes.
        self.keep_budgets(changes)?;
        change()
    }

    /// Runs a write of elements, beside any others.
    pub(crate) fn write_elements<T>(&self, write: impl FnOnce() -> Result<T>) -> Result<T> {
        let changes = self.changes()?;
        if changes.buffered_bytes.load(Ordering::Relaxed) > BUFFERED_CHUNK_BUDGET {
            self.restructure(|| Ok(()))?;
        }
        let _shared = changes.gate.read();
        self.store.check_writable()?;
        write()
    }

    fn keep_budgets(&self, changes: &Changes) -> Result<()> {
        let too_many_bytes = changes.buffered_bytes.load(Ordering::Relaxed) > BUFFERED_CHUNK_BUDGET;
        let objects = changes.changed_since_encoding.load(Ordering::Relaxed);
        if too_many_bytes || objects >= CHANGED_OBJECT_BUDGET {
            self.or_give_up(self.encode_objects(changes, too_many_bytes))?;
        }
        Ok(())
    }

    /// Half-encoded changes cannot be committed, so after a failure the last commit stands.
    pub(crate) fn or_give_up<T>(&self, result: Result<T>) -> Result<T> {
        result.inspect_err(|_| {
            self.store.refuse_changes("an earlier change failed, so the file takes no more");
        })
    }

    /// Encodes changed objects. Unless `all`, datasets that are in the middle of a chunk wait.
    fn encode_objects(&self, changes: &Changes, all: bool) -> Result<()> {
        let changed = std::mem::take(&mut *changes.changed.lock());
        changes.changed_since_encoding.store(0, Ordering::Relaxed);
        let is_group = |node: &&Arc<Node>| node.kind == ObjectKind::Group;
        // Groups are mostly older than their members, whose addresses they need.
        let groups = changed.iter().rev().filter(is_group);
        for node in changed.iter().filter(|node| !is_group(node)).chain(groups) {
            let dataset = node.dataset.get();
            if !all && dataset.is_some_and(|dataset| dataset.has_buffered_elements()) {
                changes.changed.lock().push(node.clone());
                continue;
            }
            node.changed.store(false, Ordering::Relaxed);
            if let Some(dataset) = dataset {
                dataset.store_changes(self, node)?;
            }
            if node.kind == ObjectKind::Group {
                group::store_changes(self, node)?;
            }
            attribute::store_changes(self, node)?;
            self.place_with_room(node, 0)?;
            node.write(&self.store)?;
        }
        Ok(())
    }

    pub(super) fn commit(&self) -> Result<()> {
        let Some(changes) = &self.changes else { return Ok(()) };
        let _alone = changes.gate.write();
        self.commit_alone(changes)
    }

    fn commit_alone(&self, changes: &Changes) -> Result<()> {
        if self.store.is_closed() {
            return Ok(());
        }
        self.store.check_writable()?;
        let commit = || {
            self.encode_objects(changes, true)?;
            changes.heap.settle(&self.store)?;
            self.shared().flush(&self.store)?;
            self.write_superblock()?;
            self.store.commit()
        };
        self.or_give_up(commit())
    }

    fn write_superblock(&self) -> Result<()> {
        let store = &self.store;
        let mut superblock = self.superblock.clone();
        let driver = file_set::driver_info(&self.extension.set, store.regions());
        match (driver, superblock.driver_info, superblock.extension) {
            (Some(driver), Some(block), _) => {
                store.write(block, &store.encode(|w| driver.encode_block(w)))?
            }
            (Some(driver), _, Some(extension)) => {
                let node =
                    Node::new_stored(ObjectKind::Datatype, Node::load_header(store, extension)?);
                self.set_message(
                    &mut node.state.write().header,
                    &driver,
                    message_flags::UNSHAREABLE,
                )?;
                node.write(store)?;
            }
            _ => {}
        }
        if superblock.version < 2 {
            let root = self.node(superblock.root)?;
            superblock.root_table = self.message::<SymbolTable>(&root.state.read())?;
        }
        superblock.base = store.geometry.base;
        superblock.end_of_file = superblock.base + store.regions().list[0].end();
        store.write(Address(0), &store.encode(|w| superblock.encode(w)))
    }
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        if self.changes.is_some() && !std::thread::panicking() {
            // `close` is the way to hear of a failure.
            let _ = self.commit();
        }
    }
}

impl File {
    /// Commits all changes, so that other programs can read them.
    pub fn flush(&self) -> Result<()> {
        self.0.commit().map_err(|error| self.0.locate(error))
    }

    /// Commits all changes, and waits until they would survive a power cut.
    pub fn sync(&self) -> Result<()> {
        self.flush()?;
        let sync = if self.is_writable() { self.store().sync() } else { Ok(()) };
        sync.map_err(|error| self.0.locate(error))
    }

    /// Commits all changes and releases the file's lock. Handles that remain can only read.
    pub fn close(&self) -> Result<()> {
        let Some(changes) = &self.0.changes else { return Ok(()) };
        let _alone = changes.gate.write();
        let committed = self.0.commit_alone(changes);
        committed.and(self.store().close()).map_err(|error| self.0.locate(error))
    }
}
