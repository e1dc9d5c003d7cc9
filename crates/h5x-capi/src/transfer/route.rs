//! Compiled conversions, and the cache of them.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use h5x_core::format::Datatype;
use h5x_core::{Conversion, ConversionOptions, Policy, Rules, buffer};
use parking_lot::RwLock;

use super::converter::{Applied, with_settings};
use super::heap::{Allocator, Content};
use super::registry;
use super::rules::{InMemory, Stored, is_no_op};
use super::settings::Settings;
use crate::datatype::to_memory;
use crate::prelude::*;

/// The cache starts afresh once it has this many routes.
const MAX_ROUTES: usize = 1024;
/// A conversion in place goes through a copy of this many bytes at a time.
const BLOCK_SIZE: usize = 64 << 10;

/// Which of two types is a stored one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Direction {
    FromFile,
    ToFile,
    InMemory,
}

/// The way from one type to another.
pub(super) struct Route {
    /// Between the types as they lie in memory.
    pub in_memory: Conversion,
    /// The client's function, if one converts whole elements.
    pub converter: Option<Applied>,
    /// What the engine can run during a read or write, unless a client has a part in it.
    pub direct: Option<Conversion>,
    /// Whether a client is given the source's strings or sequences.
    pub lends_content: bool,
}

type Key = (Datatype, Datatype, Direction);

struct Cache {
    /// By the hash of the key, so that a lookup need not own one.
    routes: BTreeMap<u64, (Key, Arc<Route>)>,
    /// Counts the changes of the registry.
    generation: u64,
}

static CACHE: RwLock<Cache> = RwLock::new(Cache { routes: BTreeMap::new(), generation: 0 });

/// Empties the cache.
pub(super) fn forget_all() {
    let mut cache = CACHE.write();
    cache.generation += 1;
    let routes = std::mem::take(&mut cache.routes);
    // Dropping a route may call a client.
    drop(cache);
    drop(routes);
}

fn compile(
    from: &Datatype,
    to: &Datatype,
    direction: Direction,
    rules: Arc<dyn Rules>,
) -> h5x_core::Result<Conversion> {
    let writing = direction == Direction::ToFile;
    let (policy, rules) = (Policy::Lenient, Some(rules));
    let options = ConversionOptions { policy, writing, keeps_gaps: !writing, rules };
    Conversion::with_options(from, to, options)
}

/// The conversion for a read or write in which no client has a part.
pub(super) fn direct(from: &Datatype, to: &Datatype, direction: Direction) -> Result<Conversion> {
    Ok(compile(from, to, direction, Arc::new(Stored))?)
}

impl Route {
    pub(super) fn find(
        from: &Datatype,
        to: &Datatype,
        direction: Direction,
        settings: &Settings,
    ) -> Result<Arc<Self>> {
        let build = |handler| {
            let route = Self::new(from, to, direction, InMemory::new(handler));
            let text = "unable to convert between src and dst datatypes";
            route.map(Arc::new).context(Major::DATATYPE, Minor::CANTINIT, text)
        };
        if let Some(handler) = settings.exception_handler() {
            return build(Some(handler));
        }
        let hash = FixedState::with_seed(0).hash_one((from, to, direction));
        let cache = CACHE.read();
        if let Some((key, route)) = cache.routes.get(&hash)
            && (&key.0, &key.1, key.2) == (from, to, direction)
        {
            return Ok(route.clone());
        }
        let (generation, is_full) = (cache.generation, cache.routes.len() >= MAX_ROUTES);
        drop(cache);
        if is_full {
            forget_all();
        }
        let route = build(None)?;
        let mut cache = CACHE.write();
        if cache.generation == generation {
            cache
                .routes
                .entry(hash)
                .or_insert(((from.clone(), to.clone(), direction), route.clone()));
        }
        Ok(route)
    }

    fn new(from: &Datatype, to: &Datatype, direction: Direction, rules: InMemory) -> Result<Self> {
        let (source, target) = match direction {
            Direction::FromFile => (&to_memory(from), to),
            Direction::ToFile => (from, &to_memory(to)),
            Direction::InMemory => (from, to),
        };
        let rules = Arc::new(rules);
        let in_memory = compile(source, target, direction, rules.clone())?;
        let has_converter = rules.calls_client() && !is_no_op(source, target);
        let converter = has_converter.then(|| registry::find(source, target)).flatten();
        let is_direct = !rules.calls_client() && direction != Direction::InMemory;
        let direct = is_direct.then(|| direct(from, to, direction)).transpose()?;
        Ok(Self { in_memory, converter, direct, lends_content: rules.lends_content() })
    }

    /// The bytes that each element needs in a buffer that is converted in place.
    pub(super) fn room(&self) -> usize {
        self.in_memory.from().size.max(self.in_memory.to().size)
    }

    /// Converts the first `count` elements of `buffer`, which has [room](Self::room) for them.
    ///
    /// What the source lacks comes from `background`, or is zero.
    pub(super) fn convert_in_place(
        &self,
        count: usize,
        buffer: &mut [u8],
        background: Option<&mut [u8]>,
        allocator: &mut Allocator<'_>,
        settings: &Settings,
    ) -> Result<()> {
        let converted = with_settings(settings, || match &self.converter {
            Some(converter) => converter.convert(count, buffer, background),
            None if self.in_memory.is_identity() => Ok(()),
            None => self.convert_blocks(count, buffer, background.as_deref(), allocator),
        });
        converted.context(Major::DATATYPE, Minor::CANTCONVERT, "conversion failed")
    }

    fn convert_blocks(
        &self,
        count: usize,
        buffer: &mut [u8],
        background: Option<&[u8]>,
        allocator: &mut Allocator<'_>,
    ) -> h5x_core::Result<()> {
        let conversion = &self.in_memory;
        let (from, to) = (conversion.from().size, conversion.to().size);
        let step = (BLOCK_SIZE / from).max(1);
        let (blocks, mut source) = (count.div_ceil(step), Vec::new());
        for turn in 0..blocks {
            // Elements that grow are taken from the end, so that none is overwritten unread.
            let first = step * if to > from { blocks - 1 - turn } else { turn };
            let end = count.min(first + step);
            let source = buffer::reuse(&mut source, ((end - first) * from) as u64)?;
            source.copy_from_slice(&buffer[first * from..end * from]);
            let target = &mut buffer[first * to..end * to];
            match background {
                _ if !conversion.keeps_background() => {}
                Some(old) => target.copy_from_slice(&old[first * to..end * to]),
                None => target.fill(0),
            }
            conversion.run(source, target, &mut Content(allocator.opening), allocator)?;
        }
        Ok(())
    }
}
