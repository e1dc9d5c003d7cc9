//! `h5x.install`: makes the running process, and those that it starts, use h5x's libhdf5.
//!
//! The auditor of `h5x run` must be there when a process starts. But glibc's loader never opens a
//! library if one of that name is loaded, and takes the name from inside the file. So h5x's library
//! is loaded, and then, under each name that a wheel gives its own, an empty one that depends on it.

use std::fs;
use std::io::Write;
use std::os::fd::IntoRawFd;
use std::path::{Path, PathBuf};

use h5x_loader::abi_wanted;
use pyo3::exceptions::{PyRuntimeError, PyRuntimeWarning};
use pyo3::prelude::*;
use rustix::fs::{MemfdFlags, memfd_create};

const ALIAS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/alias.so"));
/// The name inside [`ALIAS`], which is as long as that of a file can be.
const PLACEHOLDER: &[u8] = env!("ALIAS_PLACEHOLDER").as_bytes();

/// Makes h5py, netCDF4 and PyTables use h5x in place of libhdf5, here and in child processes.
///
/// Call it before importing them. Afterwards it raises RuntimeError.
#[pyfunction]
#[pyo3(pass_module)]
pub(crate) fn install(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    let folder = module.filename()?.extract::<PathBuf>()?.with_file_name("lib");
    let library = folder.join(h5x_loader::LIBRARY_FILE).canonicalize()?;
    let loaded = loaded_libraries()?;
    if let Some(other) = loaded.iter().find(|path| !is_ours(path, &library)) {
        return Err(PyRuntimeError::new_err(format!(
            "it is too late for h5x.install(): {} is already loaded. Call it before importing \
             h5py, netCDF4, tables or whatever imports them (in a notebook, restart the kernel \
             first), or start Python with `h5x run`",
            other.display()
        )));
    }
    let variables = h5x_loader::environment(&library, &folder.join(h5x_loader::AUDITOR_FILE));
    let variables = variables.map_err(PyRuntimeError::new_err)?;
    if loaded.is_empty() {
        load(py, &library)?;
    }
    for copy in wheel_libraries(py)? {
        if abi_wanted(&copy.to_string_lossy()) == Some(h5x_loader::OWN_ABI) {
            load_alias(py, &copy)?;
        } else {
            let message = format!(
                "h5x cannot stand in for {}, which is older than HDF5 2; upgrade its package",
                copy.display()
            );
            let category = py.get_type::<PyRuntimeWarning>();
            py.import("warnings")?.call_method1("warn", (message, category))?;
        }
    }
    let environment = py.import("os")?.getattr("environ")?;
    variables.into_iter().try_for_each(|(name, value)| environment.set_item(name, value))
}

/// Whether `path` is this package's library, or the one that `h5x run` put in place.
fn is_ours(path: &Path, library: &Path) -> bool {
    let by_run =
        std::env::var_os(h5x_loader::LIBRARY_VARIABLE).and_then(|it| fs::canonicalize(it).ok());
    path == library || Some(path) == by_run.as_deref()
}

/// The copies of libhdf5 in this process.
fn loaded_libraries() -> PyResult<Vec<PathBuf>> {
    let maps = fs::read("/proc/self/maps")?;
    let maps = String::from_utf8_lossy(&maps);
    let paths = maps.lines().filter_map(|line| Some(&line[line.find('/')?..]));
    let paths = paths.map(|path| path.trim_end_matches(" (deleted)"));
    Ok(paths.filter(|path| abi_wanted(path).is_some()).map(PathBuf::from).collect())
}

/// The copies of libhdf5 that the wheels on `sys.path` bring.
fn wheel_libraries(py: Python<'_>) -> PyResult<Vec<PathBuf>> {
    let entries = |folder: PathBuf| {
        let listing = Path::new(".").join(folder).read_dir();
        listing.into_iter().flatten().flatten().map(|entry| entry.path())
    };
    let folders: Vec<Bound<'_, PyAny>> = py.import("sys")?.getattr("path")?.extract()?;
    let packages = folders.iter().filter_map(|folder| folder.extract().ok()).flat_map(entries);
    let libraries = packages.filter(|it| it.extension().is_some_and(|end| end == "libs"));
    Ok(libraries
        .flat_map(entries)
        .filter(|it| abi_wanted(&it.to_string_lossy()).is_some())
        .collect())
}

/// Loads a library for good.
fn load(py: Python<'_>, path: &Path) -> PyResult<()> {
    py.import("ctypes")?.call_method1("CDLL", (path.as_os_str(),)).map(drop)
}

/// Takes the name of the library at `path` for h5x's.
fn load_alias(py: Python<'_>, path: &Path) -> PyResult<()> {
    let mut name = path.file_name().unwrap_or_default().as_encoded_bytes().to_vec();
    name.resize(PLACEHOLDER.len(), 0);
    let mut image = ALIAS.to_vec();
    if let Some(start) = ALIAS.windows(name.len()).position(|bytes| bytes == PLACEHOLDER) {
        image[start..][..name.len()].copy_from_slice(&name);
    }
    let mut file = fs::File::from(
        memfd_create("h5x-alias", MemfdFlags::CLOEXEC).map_err(std::io::Error::from)?,
    );
    file.write_all(&image)?;
    // The loader knows a library by its path too, so the descriptor's number must stay taken.
    load(py, format!("/proc/self/fd/{}", file.into_raw_fd()).as_ref())
}
