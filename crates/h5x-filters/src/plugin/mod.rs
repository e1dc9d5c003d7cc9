//! Filters that shared libraries or the program itself supply through libhdf5's interface.
#![allow(unsafe_code)]

mod call;
mod search;

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::sync::Arc;

use h5x_format::Filter;
use parking_lot::{ReentrantMutex, RwLock};

pub(crate) use self::call::Plugin;
pub use self::search::{Search, load_all, with_search};
use crate::error::{FilterError, FilterErrorKind, Result};
use crate::{codecs, id, lenience};

const CLASS_VERSION: c_int = 1;

/// Takes flags, the parameters' count and address, the data's length, the buffer's capacity and
/// the buffer, which it may replace. Returns the result's length, or 0 on failure.
pub type FilterFn = unsafe extern "C" fn(
    c_uint,
    usize,
    *const c_uint,
    usize,
    *mut usize,
    *mut *mut c_void,
) -> usize;

/// Takes the C library's ids of a new dataset's creation list, its type and a chunk's shape.
pub type SetupFn = unsafe extern "C" fn(i64, i64, i64) -> c_int;

/// What a plugin says about its filter: `H5Z_class2_t`.
#[repr(C)]
pub struct Class {
    version: c_int,
    id: c_int,
    can_encode: c_uint,
    can_decode: c_uint,
    name: *const c_char,
    can_apply: Option<SetupFn>,
    set_local: Option<SetupFn>,
    filter: Option<FilterFn>,
}

/// A filter that someone else supplies.
#[derive(Debug)]
#[non_exhaustive]
pub struct Supplied {
    /// Its number.
    pub id: u16,
    /// What files are to call it.
    pub name: Option<Vec<u8>>,
    /// Whether it can encode.
    pub can_encode: bool,
    /// Whether it can decode.
    pub can_decode: bool,
    /// Tells whether it suits a new dataset.
    pub can_apply: Option<SetupFn>,
    /// Works out its parameters for a new dataset, by calls into the C library.
    pub set_local: Option<SetupFn>,
    filter: FilterFn,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Encode,
    Decode,
}

static REGISTERED: RwLock<BTreeMap<u16, Arc<Supplied>>> = RwLock::new(BTreeMap::new());

impl Supplied {
    /// The filter that `class` describes, unless its version, number or function is invalid.
    ///
    /// # Safety
    /// Its name is null or a C string, and its functions follow the interface while registered.
    pub unsafe fn new(class: &Class) -> Option<Self> {
        // SAFETY: the caller's promise.
        let name = || unsafe { CStr::from_ptr(class.name) }.to_bytes().to_vec();
        Some(Self {
            id: class.id.try_into().ok().filter(|_| class.version == CLASS_VERSION)?,
            name: (!class.name.is_null()).then(name),
            can_encode: class.can_encode != 0,
            can_decode: class.can_decode != 0,
            can_apply: class.can_apply,
            set_local: class.set_local,
            filter: class.filter?,
        })
    }

    /// Whether h5x's own codec can stand in. Programs also use some of these numbers for filters
    /// of their own, so the name must agree too.
    fn is_built_in(&self) -> bool {
        let name = String::from_utf8_lossy(self.name.as_deref().unwrap_or_default()).to_lowercase();
        let is_zstd = self.id == id::ZSTD && name.contains("zstandard");
        codecs::is_built_in(self.id)
            && (is_zstd || id::name(self.id).is_some_and(|usual| name.contains(usual)))
    }
}

/// Makes `filter` the one with its number. If it is a built-in one, h5x's codec still does the work.
pub fn register(filter: Supplied) {
    REGISTERED.write().insert(filter.id, filter.into());
}

/// Forgets the filter with this number, and tells whether there was one.
pub fn unregister(id: u16) -> bool {
    REGISTERED.write().remove(&id).is_some()
}

/// The filter with this number that was registered, or found in a plugin earlier.
pub fn registered(id: u16) -> Option<Arc<Supplied>> {
    REGISTERED.read().get(&id).cloned()
}

/// Whether any filter that h5x's codecs do not serve is registered.
pub fn any_in_use() -> bool {
    REGISTERED.read().values().any(|filter| !filter.is_built_in())
}

/// Whether h5x's own codec serves this number.
pub fn is_built_in(id: u16) -> bool {
    codecs::is_built_in(id)
        && (id < id::FIRST_UNRESERVED || registered(id).is_none_or(|filter| filter.is_built_in()))
}

/// The filter with this number that was registered, or else that a plugin supplies.
///
/// # Errors
/// [`MissingFilter`](FilterErrorKind::MissingFilter) says where it was looked for.
pub fn find(id: u16) -> Result<Arc<Supplied>> {
    if let Some(filter) = registered(id) {
        return Ok(filter);
    }
    let found = search::search(id).map_err(missing)?;
    Ok(REGISTERED.write().entry(id).or_insert(found).clone())
}

/// Runs `call` while no other thread is in a plugin, since plugins keep global state.
pub fn exclusively<T>(call: impl FnOnce() -> T) -> T {
    static IN_PLUGIN: ReentrantMutex<()> = ReentrantMutex::new(());
    let _alone = IN_PLUGIN.lock();
    call()
}

/// Checks that `filter` can encode the chunks of a dataset other than the one it was stored with.
///
/// # Errors
/// It is missing, or it is a plugin that needs libhdf5 to work out its parameters.
pub fn check_parameters_portable(filter: &Filter) -> Result<()> {
    if is_built_in(filter.id) {
        return Ok(());
    }
    let checked =
        function(filter.id, Direction::Encode).and_then(|_| match find(filter.id)?.set_local {
            Some(_) => Err(FilterError::parameters(
                "its plugin needs libhdf5 to set it up for a new type or chunk shape",
            )),
            None => Ok(()),
        });
    checked.map_err(|error| error.in_filter(filter))
}

/// Checks that chunks can pass `filter`, which is not built in.
pub(crate) fn check(filter: &Filter, direction: Direction) -> Result<()> {
    if is_skipped_if_missing(filter, direction) {
        return Ok(());
    }
    function(filter.id, direction).map(drop).map_err(|error| error.in_filter(filter))
}

fn is_skipped_if_missing(filter: &Filter, direction: Direction) -> bool {
    filter.optional && direction == Direction::Encode && lenience::is_on()
}

fn function(id: u16, direction: Direction) -> Result<FilterFn> {
    let found = find(id)?;
    match direction {
        Direction::Encode if !found.can_encode => Err(missing("its plugin cannot encode")),
        Direction::Decode if !found.can_decode => Err(missing("its plugin cannot decode")),
        _ => Ok(found.filter),
    }
}

fn missing(message: impl ToString) -> FilterError {
    FilterError::new(FilterErrorKind::MissingFilter, message)
}
