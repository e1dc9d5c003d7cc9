//! Tracks the objects that are open and those that have changed, and encodes the changed ones.
//!
//! Locks are taken in this order: the gate, a dataset's state, an object's state, the store.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use foldhash::{HashMap, HashSet};
use h5x_format::{Address, FormatVersion, HeaderBlock, MessageKind, message_flags};
use parking_lot::{Mutex, RwLock};

use super::fork::Owner;
use super::{OpenFile, not_for_swmr};
use crate::collective::{Step, Team};
use crate::heap::global::GlobalHeap;
use crate::object::{Node, ObjectKind};
use crate::store::{BlockKind, FormatBound};
use crate::transfer::BUFFERED_CHUNK_BUDGET;
use crate::{Error, ErrorKind, Result, attribute, group};

/// Changed objects are encoded once this many have gathered.
const CHANGED_OBJECT_BUDGET: u64 = 2048;
/// The room left in a header that must get its address before its last message.
const EARLY_HEADER_ROOM: usize = 160;

/// The state of a file that is open for writing.
#[derive(Default)]
pub(crate) struct Changes {
    pub max_format: FormatBound,
    pub(super) owner: Owner,
    /// Whether SWMR mode lets every change through.
    pub(super) swmr_allows_all: AtomicBool,
    pub heap: GlobalHeap,
    /// The bytes in all datasets' partly written chunks.
    pub buffered_bytes: AtomicU64,
    /// Shared messages that lose a user once no commit points to them.
    pub(super) held_releases: Mutex<Vec<(MessageKind, [u8; 8])>>,
    /// Whether the file existed before this open.
    pub(super) is_edit: bool,
    /// Whether closing stores a cache image.
    pub(super) cache_image: bool,
    /// How often the file was opened again while it was open, less how often it was closed since.
    pub(super) further_opens: AtomicUsize,
    /// Writes of elements share it. Changes of structure and commits hold it alone.
    pub(super) gate: RwLock<()>,
    changed: Mutex<Vec<Arc<Node>>>,
    changed_since_encoding: AtomicU64,
    /// Objects that no link leads to, and whether one ever did.
    unlinked: Mutex<Vec<(Arc<Node>, bool)>>,
    open: Mutex<OpenNodes>,
}

/// Why changed objects are being encoded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Occasion {
    ManyObjects,
    ManyBytes,
    Commit,
    Close,
}

/// Makes all handles to one object share its node.
#[derive(Default)]
struct OpenNodes {
    by_address: HashMap<Address, Weak<Node>>,
    prune_at: usize,
    /// Where deleted objects were. Their old headers may still be there, and must not be opened.
    deleted: HashSet<Address>,
}

impl OpenNodes {
    fn insert(&mut self, address: Address, node: &Arc<Node>) {
        if self.by_address.len() >= self.prune_at {
            self.by_address.retain(|_, node| node.strong_count() > 0);
            self.prune_at = 2 * self.by_address.len() + 256;
        }
        self.by_address.insert(address, Arc::downgrade(node));
        self.deleted.remove(&address);
    }

    fn delete(&mut self, address: Address) {
        self.by_address.remove(&address);
        self.deleted.insert(address);
    }
}

impl Changes {
    pub(super) fn new(max_format: FormatVersion) -> Self {
        Self { max_format: max_format.into(), ..Self::default() }
    }

    /// Keeps other threads from changing the file.
    pub(crate) fn hold_still(&self) -> impl Sized + '_ {
        self.gate.write()
    }

    /// Takes the unlinked objects that are to be deleted: at closing all, and before then those
    /// that lost their links and have no handle.
    fn take_doomed(&self, occasion: Occasion, team: Option<&Team>) -> Result<Vec<Arc<Node>>> {
        let mut unlinked = std::mem::take(&mut *self.unlinked.lock());
        let mut seen = HashSet::default();
        // An object that was created without a link, got one and lost it is listed twice.
        unlinked.reverse();
        unlinked.retain(|(node, _)| {
            node.state.read().header.link_count == 0 && seen.insert(Arc::as_ptr(node))
        });
        unlinked.reverse();
        let mut open = self.open.lock();
        let stays = |(node, was_linked): &(Arc<Node>, bool)| {
            let in_lists = 1 + usize::from(node.changed.load(Ordering::Relaxed));
            let is_free = *was_linked && Arc::strong_count(node) == in_lists;
            u64::from(occasion != Occasion::Close && !is_free)
        };
        let mut stay: Vec<u64> = unlinked.iter().map(stays).collect();
        // A handle on any rank keeps an object.
        if let Some(team) = team.filter(|_| occasion != Occasion::Close && !stay.is_empty()) {
            team.accord.meet(Step::Commit, Ok(()))?;
            team.accord.sent(team.accord.link.max(&mut stay))?;
        }
        let mut stay = stay.into_iter();
        let is_doomed = |_: &mut _| stay.next() == Some(0);
        let doomed: Vec<_> = unlinked.extract_if(.., is_doomed).map(|(node, _)| node).collect();
        for address in doomed.iter().filter_map(|node| node.address()) {
            open.delete(address);
        }
        self.unlinked.lock().append(&mut unlinked);
        Ok(doomed)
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
        if open.deleted.contains(&address) {
            return Err(Error::corrupt("object header", address, "its object has been deleted"));
        }
        let mut node = Node::load(&self.store, address)?;
        if let Some(node) = Arc::get_mut(&mut node) {
            let forbids = |flags: u8, kind: MessageKind| {
                flags & message_flags::REQUIRED_TO_WRITE != 0 && kind.known_name().is_none()
            };
            if let Some(message) = node
                .state
                .get_mut()
                .header
                .messages()
                .find(|message| forbids(message.flags, message.kind))
            {
                let message = format!(
                    "its unknown message {} forbids opening it for writing",
                    message.kind.0
                );
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        }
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

    /// Gives a new object a block that was allocated before the object existed.
    pub(crate) fn place_in(&self, node: &Arc<Node>, block: HeaderBlock) -> Result<()> {
        node.occupy(&mut node.state.write(), block);
        self.changes()?.open.lock().insert(block.address, node);
        Ok(())
    }

    /// Has the next commit write `node`.
    pub(crate) fn mark_changed(&self, node: &Arc<Node>) -> Result<()> {
        let changes = self.changes()?;
        self.store.note(node.address());
        if !node.changed.load(Ordering::Relaxed) {
            // The list's lock orders these, so they need no atomic exchange of their own.
            let mut changed = changes.changed.lock();
            if !node.changed.load(Ordering::Relaxed) {
                node.changed.store(true, Ordering::Relaxed);
                changed.push(node.clone());
                let count = changes.changed_since_encoding.load(Ordering::Relaxed);
                changes.changed_since_encoding.store(count + 1, Ordering::Relaxed);
            }
        }
        Ok(())
    }

    /// Takes in a new object. Unless a link leads to it when the file is closed, it is deleted.
    pub(crate) fn adopt(&self, node: &Arc<Node>, link_count: u32) -> Result<()> {
        // A rank that alone asked for its address later would allocate out of step.
        if self.store.team().is_some() {
            self.place(node)?;
            self.store.note(node.state.read().header.attribute_order.is_tracked());
        }
        if link_count == 0 {
            self.changes()?.unlinked.lock().push((node.clone(), false));
        }
        self.mark_changed(node)
    }

    /// Adds `change` to the number of links and users that `node` has.
    pub(crate) fn count_links(&self, node: &Arc<Node>, change: i32) -> Result<()> {
        let mut state = node.state.write();
        // An object whose count is too low already may have any number of links, and is kept.
        let Some(count) = state.header.link_count.checked_add_signed(change) else { return Ok(()) };
        // Some writers do not count the users of a committed type, so its last one is never known.
        if count == 0
            && node.kind == ObjectKind::Datatype
            && self.changes()?.is_edit
            && node.address().is_some_and(|address| self.store.is_committed(address))
        {
            return Ok(());
        }
        self.store.note(count);
        state.header.link_count = count;
        state.links_gained += i64::from(change);
        drop(state);
        if count == 0 && node.address() != Some(self.superblock.root) {
            self.changes()?.unlinked.lock().push((node.clone(), true));
        }
        self.mark_changed(node)
    }

    /// Counts a link to `node` as gone. A dataset that nothing else holds is deleted while its
    /// header is still at hand. Groups wait, as deleting those at once would recurse.
    pub(crate) fn lose_link(&self, node: Arc<Node>) -> Result<()> {
        let is_last = node.kind == ObjectKind::Dataset
            && node.state.read().header.link_count == 1
            && self.store.team().is_none();
        let mut open = self.changes()?.open.lock();
        let Some(address) = node.address().filter(|_| is_last && Arc::strong_count(&node) == 1)
        else {
            drop(open);
            return self.count_links(&node, -1);
        };
        open.delete(address);
        drop(open);
        node.state.write().header.link_count = 0;
        self.or_give_up(self.delete(&node))
    }

    /// Runs a change of structure, alone.
    pub(crate) fn restructure<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        self.alone(|| {
            if self.swmr_restricts() {
                return Err(not_for_swmr("objects, links and attributes cannot change"));
            }
            change()
        })
    }

    /// Runs `change` alone, after encoding what has passed its budget.
    pub(super) fn alone<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        let changes = self.changes()?;
        let _alone = changes.gate.write();
        self.store.check_writable()?;
        changes.owner.claim();
        // Before the change and not after, so that a new object can still get its attributes.
        if changes.buffered_bytes.load(Ordering::Relaxed) > BUFFERED_CHUNK_BUDGET {
            self.or_give_up(self.encode_objects(changes, Occasion::ManyBytes))?;
        } else if changes.changed_since_encoding.load(Ordering::Relaxed) >= CHANGED_OBJECT_BUDGET {
            self.or_give_up(self.encode_objects(changes, Occasion::ManyObjects))?;
        }
        change()
    }

    /// Runs a write of elements, beside any others.
    pub(crate) fn write_elements<T>(&self, write: impl FnOnce() -> Result<T>) -> Result<T> {
        let changes = self.changes()?;
        if changes.buffered_bytes.load(Ordering::Relaxed) > BUFFERED_CHUNK_BUDGET {
            self.alone(|| Ok(()))?;
        }
        let _shared = changes.gate.read();
        self.store.check_writable()?;
        changes.owner.claim();
        write()
    }

    /// Half-made changes cannot be committed, so after a failure the last commit stands.
    pub(crate) fn or_give_up<T>(&self, result: Result<T>) -> Result<T> {
        result.inspect_err(|error| self.store.give_up(error))
    }

    /// Deletes the objects that have lost their last link and handle, ahead of the next commit.
    pub(crate) fn delete_unlinked(&self) -> Result<()> {
        let changes = self.changes()?;
        self.restructure(|| self.or_give_up(self.delete_doomed(changes, Occasion::ManyObjects)))
    }

    fn delete_doomed(&self, changes: &Changes, occasion: Occasion) -> Result<()> {
        let team = self.store.team();
        if team.is_some() && occasion < Occasion::Commit {
            return Ok(());
        }
        while let doomed @ [_, ..] = &changes.take_doomed(occasion, team)?[..] {
            for node in doomed {
                if node.changed.swap(false, Ordering::Relaxed) {
                    self.store_pending(node, occasion)?;
                }
                self.delete(node)?;
            }
        }
        Ok(())
    }

    /// Deletes doomed objects and encodes changed ones.
    pub(super) fn encode_objects(&self, changes: &Changes, occasion: Occasion) -> Result<()> {
        self.delete_doomed(changes, occasion)?;
        let changed = std::mem::take(&mut *changes.changed.lock());
        changes.changed_since_encoding.store(0, Ordering::Relaxed);
        let is_group = |node: &&Arc<Node>| node.kind == ObjectKind::Group;
        // Groups are mostly older than their members, whose addresses they need.
        let groups = changed.iter().rev().filter(is_group);
        let nodes = changed.iter().filter(|node| !is_group(node)).chain(groups);
        for node in nodes.filter(|node| node.changed.load(Ordering::Relaxed)) {
            let dataset = node.dataset.get();
            // A dataset in the middle of a chunk would have to filter that chunk twice.
            if occasion > Occasion::ManyObjects
                || !dataset.is_some_and(|dataset| dataset.has_buffered_elements())
            {
                self.encode_object(node, occasion, 0)?;
            }
            if dataset.is_some_and(|dataset| dataset.awaits_commit()) {
                changes.changed.lock().push(node.clone());
            } else {
                node.changed.store(false, Ordering::Relaxed);
            }
        }
        Ok(())
    }

    fn encode_object(&self, node: &Arc<Node>, occasion: Occasion, room: usize) -> Result<()> {
        let stage = node.state.write().take_stage();
        self.store.in_stage(stage, || {
            self.store_pending(node, occasion)?;
            self.place_with_room(node, room)?;
            node.write(&self.store)
        })
    }

    /// Encodes an object's changes ahead of the others', so that they take no more memory. A new
    /// header gets `room` bytes to spare.
    pub(crate) fn encode_now(&self, node: &Arc<Node>, room: usize) -> Result<()> {
        self.restructure(|| {
            if !node.changed.load(Ordering::Relaxed) {
                return Ok(());
            }
            self.or_give_up(self.encode_object(node, Occasion::ManyBytes, room))?;
            if !node.dataset.get().is_some_and(|dataset| dataset.awaits_commit()) {
                node.changed.store(false, Ordering::Relaxed);
                let mut changed = self.changes()?.changed.lock();
                if let Some(position) = changed.iter().rposition(|other| Arc::ptr_eq(other, node)) {
                    changed.remove(position);
                }
            }
            Ok(())
        })
    }

    /// Brings the messages in the header of `node` up to date.
    fn store_pending(&self, node: &Node, occasion: Occasion) -> Result<()> {
        if let Some(dataset) = node.dataset.get() {
            dataset.store_changes(self, node, occasion >= Occasion::Commit)?;
        }
        if node.kind == ObjectKind::Group {
            group::store_changes(self, node)?;
        }
        attribute::store_changes(self, node)
    }
}
