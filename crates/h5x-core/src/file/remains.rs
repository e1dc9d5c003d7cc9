//! Opens what is left of a file that cannot be opened as it should be.

use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use h5x_format::{
    Address, BTreeRanks, Dataspace, FormatVersion, Link, LinkInfo, LinkTarget, MessageBody,
    MessageKind, Superblock, SymbolTable, Widths,
};
use h5x_storage::{Access, LocalFile, Storage};

use super::signature::find_superblock;
use super::{File, OpenFile, OpenOptions, Place};
use crate::live::{Snapshot, find_trailer};
use crate::object::{Node, State, scan};
use crate::store::{Geometry, Interrupted, PAGE_SIZE, Regions, Store};
use crate::{Error, ErrorKind, FileSet, ObjectKind, Result, Url, dense, symbol_table};

/// So many headers decide what a lost superblock said.
const WITNESSES: usize = 64;
/// The size of the largest superblock whose widths are guessed. A root group usually follows it.
const SUPERBLOCK_SIZE: u64 = 100;

/// A file that may be damaged, truncated or unclosed, opened for reading as far as it reaches.
#[derive(Debug)]
pub struct Remains {
    pub(crate) file: File,
    /// What is wrong with the superblock and its extension.
    pub(crate) faults: Vec<Error>,
    /// Whether the superblock is lost, so that any group may be the root.
    pub(crate) is_guessed: bool,
    /// The end-of-file address, if the file goes on past it.
    pub(crate) stale_end: Option<Address>,
}

impl Remains {
    /// Opens a file without taking or heeding a lock.
    ///
    /// A family, split or multi set must have all its members and a sound superblock.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let storage = match Url::of(path) {
            Some(_) => OpenOptions::default().peek(path),
            None if Snapshot::has_keeper(path)
                && let Ok(snapshot) = Snapshot::take(path) =>
            {
                Ok(Box::new(snapshot) as _)
            }
            None => LocalFile::open_unlocked(path, Access::Read).map(|file| Box::new(file) as _),
        };
        let remains =
            storage.map_err(Error::from).and_then(|storage| Self::load(storage, Place::of(path)));
        let is_set = remains.as_ref().map_or(true, |remains| remains.file.0.has_driver());
        match is_set.then(|| File::open(path)) {
            Some(Ok(file)) => {
                Ok(Self { file, faults: Vec::new(), is_guessed: false, stale_end: None })
            }
            _ => remains.map_err(|error| error.in_file(path)),
        }
    }

    /// Opens a file in any storage.
    pub fn from_storage(storage: Box<dyn Storage>) -> Result<Self> {
        Self::load(storage, Place::Nowhere)
    }

    /// The file. Reading its damaged parts fails.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Whether the file is spread over several.
    pub fn is_set(&self) -> bool {
        self.file.0.has_driver() || self.file.0.extension.set != FileSet::Single
    }

    fn load(mut storage: Box<dyn Storage>, place: Place<'_>) -> Result<Self> {
        let (size, mut faults) = (storage.size()?, Vec::new());
        let interrupted = Interrupted::find(&*storage, size)?;
        // The pages in an undo log would pass for lost objects.
        let size = find_trailer(&*storage, size)?.map_or(size, |log| log.start);
        if let Some(interrupted) = &interrupted {
            storage = interrupted.finished_view(storage)?;
        }
        let stored = find_superblock(&*storage, &storage.head(PAGE_SIZE as usize)?);
        let mut lost = stored.as_ref().err().map(|error| error.message().to_owned());
        let (base, widths) =
            stored.as_ref().map_or((0, Widths::default()), |it| (it.0, it.1.widths));
        let mut store = view(storage, size, base, widths);
        let mut superblock = stored.as_ref().ok().map(|(_, superblock)| superblock.clone());
        // No checksum vouches for an older superblock.
        if superblock.as_ref().is_none_or(|it| it.version < 2 && !is_group(&store, it.root)) {
            let guessed;
            (store, guessed) = guess(store.into_storage(), size);
            match guessed.filter(|it| superblock.is_none() || is_group(&store, it.root)) {
                Some(guessed) => {
                    lost.get_or_insert_with(|| "it does not lead to the root group".to_owned());
                    superblock = Some(guessed);
                }
                None => store = view(store.into_storage(), size, base, widths),
            }
        }
        let superblock = superblock.map_or_else(|| stored.map(|it| it.1), Ok)?;
        let is_guessed = lost.is_some();
        faults.extend(lost.map(|why| {
            Error::new(
                ErrorKind::Corrupt,
                format!("the superblock is lost, and was guessed: {why}"),
            )
        }));
        let (stated, actual) =
            (superblock.end_of_file.saturating_sub(superblock.base), store.size());
        if actual < stated {
            let message = format!("the file is truncated: it lacks {} bytes", stated - actual);
            faults.push(Error::new(ErrorKind::Truncated, message));
        }
        (store.geometry.ranks, store.format) = (superblock.ranks, superblock.format().into());
        let mut file = OpenFile::new(store, superblock, place, &OpenOptions::default());
        file.was_interrupted = interrupted.is_some();
        faults.extend(file.load_extension().err());
        Ok(Self {
            file: File(Arc::new(file)),
            faults,
            is_guessed,
            stale_end: (actual > stated).then_some(Address(stated)),
        })
    }
}

impl OpenFile {
    /// Whether the superblock says that the file is spread over several.
    fn has_driver(&self) -> bool {
        let in_extension = |address| {
            let extension = Node::load_header(&self.store, address);
            extension.map_or(self.store.available(address) == 0, |it| {
                it.header.has(MessageKind::DRIVER_INFO)
            })
        };
        self.superblock.driver_info.is_some() || self.superblock.extension.is_some_and(in_extension)
    }
}

/// All that the storage has from `base` on.
fn view(storage: Box<dyn Storage>, size: u64, base: u64, widths: Widths) -> Store {
    let geometry =
        Geometry { base, widths, ranks: BTreeRanks::default(), format: FormatVersion::Earliest };
    let end = size.saturating_sub(base);
    Store::read_only(storage, geometry, Regions::single(end, end), Bytes::new())
}

fn is_group(store: &Store, address: Address) -> bool {
    Node::load(store, address).is_ok_and(|node| node.kind == ObjectKind::Group)
}

/// Finds the base address and widths under which the first headers make the most sense.
fn guess(storage: Box<dyn Storage>, size: u64) -> (Store, Option<Superblock>) {
    let (mut store, mut offsets) = (view(storage, size, 0, Widths::default()), Vec::new());
    scan::find_candidates(&store, 0..size, &mut |offset| {
        offsets.push(offset);
        offsets.len() < WITNESSES
    });
    let first = offsets.first().copied().unwrap_or(0);
    let bases = std::iter::once(0).chain((9..64).map(|power| 1 << power));
    let mut best = (0, 0, Widths::default());
    for base in bases.take_while(|&base| base < first) {
        let pairs = [8, 4, 2].into_iter().flat_map(|a| [8, 4, 2].map(|b| Widths::new(a, b)));
        for widths in pairs.flatten() {
            store = view(store.into_storage(), size, base, widths);
            let score =
                headers(&store, &offsets).map(|state| 1 + sense(&store, &state)).sum::<usize>();
            if score > best.0 {
                best = (score, base, widths);
            }
        }
    }
    let (_, base, widths) = best;
    let store = view(store.into_storage(), size, base, widths);
    let is_extension = |state: &State| {
        [MessageKind::SHARED_TABLE, MessageKind::BTREE_RANKS]
            .iter()
            .any(|&kind| state.header.has(kind))
    };
    let superblock = headers(&store, &offsets).next().map(|first| Superblock {
        version: if first.header.version == 1 { 0 } else { 2 },
        widths,
        ranks: BTreeRanks::default(),
        status_flags: 0,
        base,
        end_of_file: size,
        extension: headers(&store, &offsets).find(is_extension).and_then(|state| state.address()),
        driver_info: None,
        root: first.address().filter(|at| at.0 <= SUPERBLOCK_SIZE).unwrap_or(Address(0)),
        root_table: None,
    });
    (store, superblock)
}

fn headers<'a>(store: &'a Store, offsets: &'a [u64]) -> impl Iterator<Item = State> + 'a {
    offsets.iter().filter_map(|offset| scan::confirm(store, Address(offset - store.geometry.base)))
}

/// How many of a header's lengths and addresses are what they must be.
fn sense(store: &Store, state: &State) -> usize {
    fn bodies<'a, T: MessageBody>(
        store: &'a Store,
        state: &'a State,
    ) -> impl Iterator<Item = T> + 'a {
        let messages = state.header.all(T::KIND).filter(|(_, message)| !message.is_shared());
        messages
            .filter_map(|(_, message)| T::decode(&mut store.reader(message.body, "", None)).ok())
    }
    let leads_on =
        |link: &Link| matches!(link.target, LinkTarget::Hard(at) if Node::load(store, at).is_ok());
    let tables = bodies::<SymbolTable>(store, state);
    let dense = bodies::<LinkInfo>(store, state).filter_map(|info| info.0.dense);
    bodies::<Dataspace>(store, state).count()
        + bodies::<Link>(store, state).filter(leads_on).count()
        + tables.filter(|&table| symbol_table::find(store, table, b".").is_ok()).count()
        + dense.filter(|&dense| dense::links::find(store, dense, b".").is_ok()).count()
}
