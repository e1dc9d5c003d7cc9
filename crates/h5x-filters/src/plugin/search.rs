//! Looks for filters in the shared libraries of the search path.

use std::collections::{HashMap, HashSet};
use std::ffi::c_int;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::{env, fs, mem};

use libloading::Library;
use parking_lot::Mutex;

use super::{Class, Supplied, exclusively};

const DEFAULT_FOLDER: &str = "/usr/local/hdf5/lib/plugin";
const PLUGIN_TYPE_FILTER: c_int = 0;

/// Where plugins are looked for.
#[derive(Clone, Debug)]
pub struct Search {
    /// At first, the folders in `HDF5_PLUGIN_PATH`.
    pub folders: Vec<PathBuf>,
    /// At first, whether `HDF5_PLUGIN_PRELOAD` is anything but `::`.
    pub enabled: bool,
}

/// What came of the libraries that were tried.
#[derive(Default)]
struct Libraries {
    tried: HashSet<PathBuf>,
    filters: HashMap<u16, Arc<Supplied>>,
    /// Why some did not load; one of them may be the plugin that a user expects.
    failures: Vec<String>,
}

static LIBRARIES: LazyLock<Mutex<Libraries>> = LazyLock::new(Mutex::default);

/// Lets `change` read or change where this process looks for plugins.
pub fn with_search<T>(change: impl FnOnce(&mut Search) -> T) -> T {
    static SEARCH: LazyLock<Mutex<Search>> = LazyLock::new(|| {
        let path = env::var_os("HDF5_PLUGIN_PATH").unwrap_or_else(|| DEFAULT_FOLDER.into());
        Mutex::new(Search {
            folders: env::split_paths(&path).filter(|path| !path.as_os_str().is_empty()).collect(),
            enabled: env::var_os("HDF5_PLUGIN_PRELOAD").is_none_or(|value| value != "::"),
        })
    });
    change(&mut SEARCH.lock())
}

/// Loads the libraries of the search path now, and not when a filter is first missed.
pub fn load_all() {
    // No filter has this number.
    drop(search(0));
}

/// Loads libraries until one has the filter, or says where it looked.
pub(super) fn search(id: u16) -> Result<Arc<Supplied>, String> {
    let Search { folders, enabled } = with_search(|search| search.clone());
    if !enabled {
        return Err("not built in, and the plugins in HDF5_PLUGIN_PATH are turned off, as by \
                    HDF5_PLUGIN_PRELOAD=\"::\""
            .into());
    }
    let loaded = || LIBRARIES.lock().filters.get(&id).cloned();
    let mut paths = folders.iter().flat_map(|folder| libraries_in(folder));
    let found = exclusively(|| {
        loaded().or_else(|| {
            paths.find_map(|path| {
                try_once(&path);
                loaded()
            })
        })
    });
    found.ok_or_else(|| {
        let path = env::join_paths(&folders).unwrap_or_default();
        let advice = format!(
            "not built in, and no plugin in {path:?} supplies it; set HDF5_PLUGIN_PATH to the \
             folder of its plugin"
        );
        [&[advice], &LIBRARIES.lock().failures[..]].concat().join("; ")
    })
}

/// No table is locked while the library loads, since it may call back.
fn try_once(path: &Path) {
    if !LIBRARIES.lock().tried.insert(path.into()) {
        return;
    }
    match load(path) {
        Ok(None) => {}
        Ok(Some(filter)) => {
            LIBRARIES.lock().filters.entry(filter.id).or_insert(filter.into());
        }
        Err(error) => {
            let cause = std::error::Error::source(&error).unwrap_or(&error);
            LIBRARIES.lock().failures.push(format!("{} did not load: {cause}", path.display()));
        }
    }
}

/// The library's filter, if it has one.
fn load(path: &Path) -> Result<Option<Supplied>, libloading::Error> {
    // SAFETY: whoever sets the search path vouches for the libraries in it.
    let library = unsafe { Library::new(path) }?;
    // SAFETY: the plugin interface fixes these signatures, and a filter plugin's information is
    // null or a static `H5Z_class2_t`.
    let filter = unsafe {
        let kind = library.get::<unsafe extern "C" fn() -> c_int>(c"H5PLget_plugin_type");
        let info = library.get::<unsafe extern "C" fn() -> *const Class>(c"H5PLget_plugin_info");
        match (kind, info) {
            (Ok(kind), Ok(info)) if kind() == PLUGIN_TYPE_FILTER => {
                info().as_ref().and_then(|class| Supplied::new(class))
            }
            _ => None,
        }
    };
    // Its functions, and any exit handlers that it registered, must stay valid.
    mem::forget(library);
    Ok(filter)
}

/// The shared libraries in a folder, by name.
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
