//! Filters that shared libraries supply, found and called as libhdf5 does.
#![allow(unsafe_code)]

use std::collections::{HashMap, HashSet};
use std::ffi::{c_char, c_int, c_uint, c_void};
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, mem, ptr, slice};

use h5x_format::Filter;
use libloading::Library;
use parking_lot::Mutex;

use crate::codecs::{Coder, Step};
use crate::error::{FilterError, FilterErrorKind, Result};
use crate::scratch::{Buffer, Output, Workspace};

const DEFAULT_FOLDER: &str = "/usr/local/hdf5/lib/plugin";
const PLUGIN_TYPE_FILTER: c_int = 0;
const CLASS_VERSION: c_int = 1;
const FLAG_OPTIONAL: c_uint = 0x001;
const FLAG_REVERSE: c_uint = 0x100;

/// Takes flags, the parameters' count and address, the data's length, the buffer's capacity and
/// the buffer, which it may replace. Returns the result's length, or 0 on failure.
type FilterFn = unsafe extern "C" fn(
    c_uint,
    usize,
    *const c_uint,
    usize,
    *mut usize,
    *mut *mut c_void,
) -> usize;

/// What a plugin says about its filter: `H5Z_class2_t`.
#[repr(C)]
struct Class {
    version: c_int,
    id: c_int,
    can_encode: c_uint,
    can_decode: c_uint,
    name: *const c_char,
    can_apply: *const c_void,
    set_local: *const c_void,
    filter: Option<FilterFn>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Encode,
    Decode,
}

struct Loaded {
    encode: Option<FilterFn>,
    decode: Option<FilterFn>,
    /// Whether it works out its parameters from each dataset, by calls into libhdf5.
    sets_local: bool,
}

#[derive(Default)]
struct Registry {
    filters: HashMap<u16, Loaded>,
    tried: HashSet<PathBuf>,
    /// Why libraries did not load; one of them may be the plugin that a user expects.
    failures: Vec<String>,
}

/// Plugins keep global state, so this lock is also held during every call into one.
static REGISTRY: LazyLock<Mutex<Registry>> = LazyLock::new(Mutex::default);

/// Checks that a plugin supplies the filter.
pub(crate) fn check(id: u16, direction: Direction) -> Result<()> {
    REGISTRY.lock().find(id, direction).map(drop)
}

/// Checks that `filter` can encode the chunks of a dataset other than the one it was stored with.
///
/// # Errors
/// It is missing, or it is a plugin that needs libhdf5 to work out its parameters.
pub fn check_parameters_portable(filter: &Filter) -> Result<()> {
    if crate::codecs::is_built_in(filter.id) {
        return Ok(());
    }
    let mut registry = REGISTRY.lock();
    let checked = match registry.find(filter.id, Direction::Encode) {
        Ok(_) if registry.filters[&filter.id].sets_local => Err(FilterError::parameters(
            "its plugin needs libhdf5 to set it up for a new type or chunk shape",
        )),
        found => found.map(drop),
    };
    checked.map_err(|error| error.in_filter(filter))
}

impl Registry {
    fn find(&mut self, id: u16, direction: Direction) -> Result<FilterFn> {
        let missing = |message: &str| FilterError::new(FilterErrorKind::MissingFilter, message);
        if !self.filters.contains_key(&id) {
            self.search(id).map_err(|message| missing(&message))?;
        }
        let loaded = &self.filters[&id];
        match direction {
            Direction::Encode => loaded.encode.ok_or_else(|| missing("its plugin cannot encode")),
            Direction::Decode => loaded.decode.ok_or_else(|| missing("its plugin cannot decode")),
        }
    }

    /// Loads libraries until one has the filter, or says where it looked.
    fn search(&mut self, id: u16) -> Result<(), String> {
        if env::var_os("HDF5_PLUGIN_PRELOAD").is_some_and(|value| value == "::") {
            return Err("not built in, and HDF5_PLUGIN_PRELOAD=\"::\" turns off the plugins in \
                        HDF5_PLUGIN_PATH"
                .into());
        }
        let search_path = env::var_os("HDF5_PLUGIN_PATH").unwrap_or_else(|| DEFAULT_FOLDER.into());
        for path in env::split_paths(&search_path).flat_map(|folder| libraries_in(&folder)) {
            if self.tried.insert(path.clone())
                && let Err(error) = self.load(&path)
            {
                let cause = std::error::Error::source(&error).unwrap_or(&error);
                self.failures.push(format!("{} did not load: {cause}", path.display()));
            }
            if self.filters.contains_key(&id) {
                return Ok(());
            }
        }
        let mut message = format!(
            "not built in, and no plugin in {search_path:?} supplies it; set HDF5_PLUGIN_PATH to \
             the folder of its plugin"
        );
        for failure in &self.failures {
            let _ = write!(message, "; {failure}");
        }
        Err(message)
    }

    /// Registers the library's filter, if it has one.
    fn load(&mut self, path: &Path) -> Result<(), libloading::Error> {
        // SAFETY: whoever sets the search path vouches for the libraries in it.
        let library = unsafe { Library::new(path) }?;
        // SAFETY: the plugin interface fixes these signatures, and a filter plugin's information
        // is null or a static `H5Z_class2_t`.
        let class = unsafe {
            let kind = library.get::<unsafe extern "C" fn() -> c_int>(c"H5PLget_plugin_type");
            let info =
                library.get::<unsafe extern "C" fn() -> *const Class>(c"H5PLget_plugin_info");
            match (kind, info) {
                (Ok(kind), Ok(info)) if kind() == PLUGIN_TYPE_FILTER => info().as_ref(),
                _ => None,
            }
        };
        if let Some(class) = class.filter(|class| class.version == CLASS_VERSION)
            && let Ok(id) = u16::try_from(class.id)
        {
            self.filters.entry(id).or_insert(Loaded {
                encode: class.filter.filter(|_| class.can_encode != 0),
                decode: class.filter.filter(|_| class.can_decode != 0),
                sets_local: !class.set_local.is_null(),
            });
        }
        // Its functions, and any exit handlers that it registered, must stay valid.
        mem::forget(library);
        Ok(())
    }
}

/// The shared libraries in a folder, by name. An empty name is no folder.
fn libraries_in(folder: &Path) -> Vec<PathBuf> {
    let is_library = |name: &str| {
        name.starts_with(env::consts::DLL_PREFIX)
            && (name.contains(".so") || name.contains(env::consts::DLL_SUFFIX))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let libraries = entries.filter(|entry| is_library(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<_> = libraries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Bytes from the C allocator, because a plugin may free and replace them.
struct CBuffer {
    start: *mut c_void,
    len: usize,
}

impl CBuffer {
    fn copy_of(bytes: &[u8]) -> Result<Self> {
        // SAFETY: `malloc` has no preconditions.
        let start = unsafe { libc::malloc(bytes.len().max(1)) };
        if start.is_null() {
            return Err(FilterError::out_of_memory(bytes.len()));
        }
        // SAFETY: the new allocation is at least as long as `bytes`.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), start.cast(), bytes.len()) };
        Ok(Self { start, len: bytes.len() })
    }

    fn bytes(&self) -> &[u8] {
        // SAFETY: `start` holds `len` bytes: ours, or those that the plugin said it returned.
        unsafe { slice::from_raw_parts(self.start.cast(), self.len) }
    }
}

impl Drop for CBuffer {
    fn drop(&mut self) {
        // SAFETY: `start` is null or from the C allocator, and nothing else owns it.
        unsafe { libc::free(self.start) };
    }
}

/// A filter that is looked for among the plugins when it is used.
pub(crate) struct Plugin(Filter);

impl Plugin {
    pub(crate) fn new(filter: &Filter) -> Self {
        Self(filter.clone())
    }

    /// The plugin's result, unless it failed.
    fn call(&self, direction: Direction, input: &[u8]) -> Result<Option<CBuffer>> {
        let Filter { id, optional, ref parameters, .. } = self.0;
        let flags = if optional { FLAG_OPTIONAL } else { 0 }
            | if direction == Direction::Decode { FLAG_REVERSE } else { 0 };
        let values = if parameters.is_empty() { ptr::null() } else { parameters.as_ptr() };
        let mut buffer = CBuffer::copy_of(input)?;
        // Some plugins leave this stale, so only their return value counts.
        let mut capacity = input.len();

        let mut registry = REGISTRY.lock();
        let filter = registry.find(id, direction)?;
        // SAFETY: the arguments are as the plugin interface defines them, and the lock keeps other
        // threads out of the plugin.
        buffer.len = unsafe {
            filter(flags, parameters.len(), values, input.len(), &mut capacity, &mut buffer.start)
        };
        let succeeded = (1..=isize::MAX as usize).contains(&buffer.len) && !buffer.start.is_null();
        Ok(succeeded.then_some(buffer))
    }
}

impl Coder for Plugin {
    fn encode(&self, input: &[u8], out: &mut Buffer, _: &mut Workspace) -> Result<Step> {
        let result = self.call(Direction::Encode, input)?;
        let result = result.ok_or_else(|| FilterError::declined("its plugin failed to encode"))?;
        out.room(result.len)?.copy_from_slice(result.bytes());
        Ok(Step::Written(result.len))
    }

    fn decode(&self, input: &[u8], out: &mut Output<'_>, _: &mut Workspace) -> Result<Step> {
        let result = self.call(Direction::Decode, input)?;
        let result = result.ok_or_else(|| FilterError::corrupt("its plugin failed to decode"))?;
        out.room(result.len as u64)?.copy_from_slice(result.bytes());
        Ok(Step::Written(result.len))
    }
}
