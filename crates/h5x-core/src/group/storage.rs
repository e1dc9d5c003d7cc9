//! Where a group's links are: in a symbol table, in its header, or in dense storage.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use h5x_format::{
    Charset, DenseStorage, FilterPipeline, GroupInfo, Link, LinkInfo, LinkTarget, MAX_MESSAGE_SIZE,
    Message, MessageBody, MessageKind, StorageInfo, SymbolTable, message_flags,
};

use super::NameFilter;
use crate::change::LinkChange;
use crate::file::{OpenFile, nested};
use crate::object::{Node, State};
use crate::{Result, dense, symbol_table};

static ARRIVALS: AtomicU64 = AtomicU64::new(0);

/// What a link that is not stored yet leads to.
#[derive(Clone)]
pub(crate) enum Destination {
    /// An object, which may have no address yet.
    Node(Arc<Node>),
    Stored(LinkTarget),
}

pub(crate) struct PendingLink {
    charset: Charset,
    creation_order: Option<u64>,
    /// Rises with each new link, so that a header can hold them as they came.
    arrival: u64,
    destination: Destination,
}

impl PendingLink {
    pub(crate) fn is_hard(&self) -> bool {
        self.destination.is_object()
    }
}

impl Destination {
    fn is_object(&self) -> bool {
        matches!(self, Self::Node(_) | Self::Stored(LinkTarget::Hard(_)))
    }
}

/// The links made, and with `None` removed, since the group was last encoded.
pub(crate) type PendingLinks = BTreeMap<Vec<u8>, Option<PendingLink>>;

pub(super) enum Storage {
    /// A new group gets its table when it is first encoded.
    Table(Option<SymbolTable>),
    Compact(StorageInfo),
    Dense(StorageInfo, DenseStorage),
}

#[inline]
pub(super) fn storage(file: &OpenFile, state: &State) -> Result<Storage> {
    Ok(match file.message::<LinkInfo>(state)? {
        Some(LinkInfo(info @ StorageInfo { dense: Some(dense), .. })) => {
            Storage::Dense(info, dense)
        }
        Some(LinkInfo(info)) => Storage::Compact(info),
        None => Storage::Table(file.message(state)?),
    })
}

fn find_stored(file: &OpenFile, state: &State, name: &[u8]) -> Result<Option<Link>> {
    if state.stored_names.rules_out(name) {
        return Ok(None);
    }
    match storage(file, state)? {
        Storage::Table(None) => Ok(None),
        Storage::Table(Some(table)) => symbol_table::find(&file.store, table, name),
        Storage::Dense(_, dense) => dense::links::find(&file.store, dense, name),
        Storage::Compact(_) => {
            for (_, message) in state.header.all(Link::KIND) {
                let mut r = file.store.reader(message.body, Link::KIND.name(), state.address());
                if Link::decode_name(&mut r)? == name {
                    return file.decode(nested(message), state.address()).map(Some);
                }
            }
            Ok(None)
        }
    }
}

fn list_stored(file: &OpenFile, state: &State) -> Result<Vec<Link>> {
    let mut links = Vec::new();
    visit_stored(file, state, |link| links.push(link))?;
    Ok(links)
}

fn visit_stored(file: &OpenFile, state: &State, mut visit: impl FnMut(Link)) -> Result<()> {
    let mut keep = |link| {
        visit(link);
        Ok(())
    };
    match storage(file, state)? {
        Storage::Table(None) => {}
        Storage::Table(Some(table)) => symbol_table::visit(&file.store, table, &mut keep)?,
        Storage::Dense(_, dense) => dense::links::visit(&file.store, dense, &mut keep)?,
        Storage::Compact(_) => {
            for (_, message) in state.header.all(Link::KIND) {
                keep(file.decode(nested(message), state.address())?)?;
            }
        }
    }
    Ok(())
}

pub(super) fn contains(file: &OpenFile, node: &Node, name: &[u8]) -> Result<bool> {
    let state = node.state.read();
    match state.links.get(name) {
        Some(pending) => Ok(pending.is_some()),
        None => Ok(find_stored(file, &state, name)?.is_some()),
    }
}

/// Where `name` leads. Unlike [`find`], this gives no new object an address.
pub(super) fn destination(
    file: &OpenFile,
    node: &Node,
    name: &[u8],
) -> Result<Option<Destination>> {
    let state = node.state.read();
    let found = match state.links.get(name) {
        Some(pending) => pending.as_ref().map(|link| link.destination.clone()),
        None => find_stored(file, &state, name)?.map(|link| Destination::Stored(link.target)),
    };
    Ok(found.map(|destination| match destination {
        // While the group is locked, no other thread can delete the object.
        Destination::Stored(LinkTarget::Hard(address)) if file.store.is_writable() => {
            file.node(address).map_or(destination, Destination::Node)
        }
        other => other,
    }))
}

/// A pending link without its target, which is found once no lock is held.
fn unresolved(name: Vec<u8>, link: &PendingLink) -> (Link, Destination) {
    let PendingLink { charset, creation_order, .. } = *link;
    (
        Link { name, charset, creation_order, target: LinkTarget::Soft(Vec::new()) },
        link.destination.clone(),
    )
}

fn resolve(file: &OpenFile, (link, destination): (Link, Destination)) -> Result<Link> {
    let target = match destination {
        Destination::Node(node) => LinkTarget::Hard(file.place(&node)?),
        Destination::Stored(target) => target,
    };
    Ok(Link { target, ..link })
}

pub(super) fn find(file: &OpenFile, node: &Node, name: &[u8]) -> Result<Option<Link>> {
    let state = node.state.read();
    let Some(pending) = state.links.get(name) else { return find_stored(file, &state, name) };
    let pending = pending.as_ref().map(|link| unresolved(name.to_vec(), link));
    drop(state);
    pending.map(|link| resolve(file, link)).transpose()
}

pub(crate) fn list(file: &OpenFile, node: &Node) -> Result<Vec<Link>> {
    let mut links = Vec::new();
    visit(file, node, |link| links.push(link)).map(|()| links)
}

pub(super) fn visit(file: &OpenFile, node: &Node, mut visit: impl FnMut(Link)) -> Result<()> {
    let state = node.state.read();
    let mut sighting = file.sighting();
    visit_stored(file, &state, |link| {
        sighting.note(&link);
        if !state.links.contains_key(&link.name) {
            visit(link);
        }
    })?;
    sighting.finish(state.address());
    let pending = state.links.iter().filter_map(|(name, link)| Some((name, link.as_ref()?)));
    let mut pending: Vec<_> = pending.collect();
    pending.sort_by_key(|(_, link)| link.arrival);
    let pending: Vec<_> =
        pending.into_iter().map(|(name, link)| unresolved(name.clone(), link)).collect();
    drop(state);
    pending.into_iter().try_for_each(|link| resolve(file, link).map(&mut visit))
}

/// Adds a link whose name the group does not have.
pub(super) fn insert(
    file: &OpenFile,
    node: &Arc<Node>,
    name: &[u8],
    charset: Charset,
    destination: Destination,
) -> Result<()> {
    match &destination {
        Destination::Node(member) => file.store.note((name, member.address())),
        Destination::Stored(target) => file.store.note((name, target)),
    }
    let mut state = node.state.write();
    let mut creation_order = None;
    if let Some(LinkInfo(mut info)) = file.message(&state)?
        && info.order.is_tracked()
    {
        creation_order = Some(info.next_order);
        info.next_order = info.next_order.saturating_add(1);
        file.set_message(&mut state.header, &LinkInfo(info), 0)?;
    }
    state.leaves_table |= charset != Charset::Ascii
        || !(destination.is_object()
            || matches!(destination, Destination::Stored(LinkTarget::Soft(_))));
    state.members_gained += 1;
    let arrival = ARRIVALS.fetch_add(1, Ordering::Relaxed);
    let link = PendingLink { charset, creation_order, arrival, destination };
    state.links.insert(name.to_vec(), Some(link));
    file.link_tables.changed(node.address(), None);
    file.mark_changed(node)
}

/// Removes the link to `destination`, without counting that against its object.
pub(super) fn remove(
    file: &OpenFile,
    node: &Arc<Node>,
    name: &[u8],
    destination: &Destination,
) -> Result<()> {
    file.store.note(name);
    let mut state = node.state.write();
    let was_stored = state.links.insert(name.to_vec(), None).is_none();
    state.loses_member |= was_stored && destination.is_object();
    state.members_gained -= 1;
    file.link_tables.changed(node.address(), Some(name));
    file.mark_changed(node)
}

/// Applies the group's pending changes, moving its links to the storage that now suits them.
pub(crate) fn store_changes(file: &OpenFile, node: &Node) -> Result<()> {
    // A group can link to itself, so its members get their addresses while it is unlocked.
    let unplaced = |link: &PendingLink| match &link.destination {
        Destination::Node(node) if node.address().is_none() => Some(node.clone()),
        _ => None,
    };
    let members: Vec<_> = node.state.read().links.values().flatten().filter_map(unplaced).collect();
    members.iter().try_for_each(|member| file.place(member).map(drop))?;

    let state = &mut *node.state.write();
    let (mut added, mut removed) = (Vec::with_capacity(state.links.len()), Vec::new());
    let mut arrivals = Vec::with_capacity(state.links.len());
    for (name, pending) in std::mem::take(&mut state.links) {
        match pending {
            Some(link) => {
                arrivals.push(link.arrival);
                added.push(resolve(file, unresolved(name, &link))?);
            }
            None => removed.push(name),
        }
    }
    let store = &file.store;
    let fits_table = !std::mem::take(&mut state.leaves_table);
    state.members_gained = 0;
    state.stored_names.add(&added);
    match storage(file, state)? {
        Storage::Table(Some(_)) | Storage::Compact(_) | Storage::Dense(..)
            if added.is_empty() && removed.is_empty() =>
        {
            Ok(())
        }
        Storage::Table(table) if fits_table => {
            if table.is_none() {
                state.stored_names = NameFilter::of(&added);
            }
            let table = table.map_or_else(|| symbol_table::create(store), Ok)?;
            let table = symbol_table::apply(store, table, &batch(&added, &removed))?;
            file.set_message(&mut state.header, &table, 0)
        }
        Storage::Table(table) => {
            let links = merged(file, state, added, arrivals, &removed)?;
            if let Some(table) = table {
                store.free_all(|f| symbol_table::blocks(store, table, f))?;
            }
            state.header.remove_all(MessageKind::SYMBOL_TABLE);
            file.set_message(&mut state.header, &GroupInfo::default(), message_flags::CONSTANT)?;
            store_afresh(file, state, StorageInfo::default(), links)
        }
        Storage::Compact(info) => {
            let links = merged(file, state, added, arrivals, &removed)?;
            store_afresh(file, state, info, links)
        }
        Storage::Dense(info, dense) => {
            dense::links::apply(store, dense, &batch(&added, &removed))?;
            let fewest = group_info(file, state)?.phase_change.min_dense.max(1);
            if removed.is_empty() || dense::links::count(store, dense)? >= fewest.into() {
                return Ok(());
            }
            let links = list_stored(file, state)?;
            store.free_all(|f| dense::links::blocks(store, dense, f))?;
            store_afresh(file, state, info, links)
        }
    }
}

pub(super) fn group_info(file: &OpenFile, state: &State) -> Result<GroupInfo> {
    Ok(file.message(state)?.unwrap_or_default())
}

fn batch<'a>(added: &'a [Link], removed: &'a [Vec<u8>]) -> Vec<LinkChange<'a>> {
    let additions = added.iter().map(|link| LinkChange { name: &link.name, link: Some(link) });
    let removals = removed.iter().map(|name| LinkChange { name, link: None });
    let mut changes: Vec<_> = additions.chain(removals).collect();
    changes.sort_by_key(|change| change.name);
    changes
}

/// The stored links after the changes, both of which are sorted by name.
fn merged(
    file: &OpenFile,
    state: &State,
    added: Vec<Link>,
    arrivals: Vec<u64>,
    removed: &[Vec<u8>],
) -> Result<Vec<Link>> {
    let mut links = list_stored(file, state)?;
    links.retain(|link| {
        removed.binary_search(&link.name).is_err()
            && added.binary_search_by_key(&&link.name, |new| &new.name).is_err()
    });
    let mut added: Vec<_> = arrivals.into_iter().zip(added).collect();
    added.sort_by_key(|&(arrival, _)| arrival);
    links.extend(added.into_iter().map(|(_, link)| link));
    Ok(links)
}

/// Stores `links` as the group's only ones: in its header if they are few, else in dense storage.
fn store_afresh(
    file: &OpenFile,
    state: &mut State,
    mut info: StorageInfo,
    mut links: Vec<Link>,
) -> Result<()> {
    let store = &file.store;
    let few = links.len() <= group_info(file, state)?.phase_change.max_compact.into();
    let is_small =
        |link: &Link| link.name.len() + link.target.value_size() + 64 <= MAX_MESSAGE_SIZE;
    state.header.remove_all(Link::KIND);
    info.dense = None;
    if few && links.iter().all(is_small) {
        links.sort_by_key(|link| link.creation_order);
        for link in &links {
            let body = store.encode(|w| link.encode(w));
            state.header.push(Message {
                kind: Link::KIND,
                flags: 0,
                creation_order: 0,
                body: &body,
            });
        }
    } else {
        let filters = file.message::<FilterPipeline>(state)?;
        let dense = dense::links::create(store, info.order, filters.as_ref())?;
        dense::links::apply(store, dense, &batch(&links, &[]))?;
        info.dense = Some(dense);
        state.stored_names = NameFilter::of(&links);
    }
    file.set_message(&mut state.header, &LinkInfo(info), 0)
}
