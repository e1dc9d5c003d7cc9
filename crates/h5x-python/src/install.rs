//! `h5x.install`: makes the running process, and those that it starts, use h5x's libhdf5.
//!
//! The auditor of `h5x run` must be there when a process starts. But glibc's loader never opens a
//! library if one of that name is loaded, and takes the name from inside the file. So h5x's library
//! is loaded, and then, under each name that a wheel gives its own, an empty one that depends on it.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::fd::IntoRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use h5x_loader::{AUDITOR_FILE, LIBRARY_FILE, OWN_ABI, abi_wanted, environment};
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
    let library = folder.join(LIBRARY_FILE).canonicalize()?;
    let mapped = mapped_files()?;
    if mapped.iter().any(|path| path.ends_with(AUDITOR_FILE)) {
        // `h5x run` or a parent's `install` has done it all.
        return Ok(());
    }
    if let Some(other) = mapped.iter().find(|path| abi_of(path).is_some() && **path != library) {
        return Err(PyRuntimeError::new_err(format!(
            "it is too late for h5x.install(): {} is already loaded. Call it before importing \
             h5py, netCDF4, tables or whatever imports them (in a notebook, restart the kernel \
             first), or start Python with `h5x run`",
            other.display()
        )));
    }
    let variables = environment(&library, &folder.join(AUDITOR_FILE));
    let variables = variables.map_err(PyRuntimeError::new_err)?;
    load(py, &library)?;
    for copy in other_libraries(py)? {
        if abi_of(&copy) == Some(OWN_ABI) {
            load_alias(py, &copy, &mapped)?;
        } else {
            let message = format!(
                "h5x cannot stand in for {}, which is older than HDF5 2; upgrade its package",
                copy.display()
            );
            let category = py.get_type::<PyRuntimeWarning>();
            py.import("warnings")?.call_method1("warn", (message, category))?;
        }
    }
    let environ = py.import("os")?.getattr("environ")?;
    variables.into_iter().try_for_each(|(name, value)| environ.set_item(name, value))
}

/// The ABI of the library at `path`, if that is a libhdf5.
fn abi_of(path: &Path) -> Option<&str> {
    abi_wanted(path.file_name()?.to_str()?)
}

/// The files that this process has mapped, which include its libraries.
fn mapped_files() -> PyResult<Vec<PathBuf>> {
    let maps = fs::read("/proc/self/maps")?;
    let paths = maps.split(|&byte| byte == b'\n').filter_map(|line| {
        let path = &line[line.iter().position(|&byte| byte == b'/')?..];
        Some(OsStr::from_bytes(path.strip_suffix(b" (deleted)").unwrap_or(path)).into())
    });
    Ok(paths.collect())
}

/// The copies of libhdf5 that the wheels on `sys.path` bring, and any that conda installed.
fn other_libraries(py: Python<'_>) -> PyResult<Vec<PathBuf>> {
    let entries = |folder: PathBuf| {
        let listing = Path::new(".").join(folder).read_dir();
        listing.into_iter().flatten().flatten().map(|entry| entry.path())
    };
    let sys = py.import("sys")?;
    let folders: Vec<Bound<'_, PyAny>> = sys.getattr("path")?.extract()?;
    let packages = folders.iter().filter_map(|folder| folder.extract().ok()).flat_map(entries);
    let folders = packages.filter(|it| it.extension().is_some_and(|end| end == "libs"));
    let shared = sys.getattr("prefix")?.extract::<PathBuf>()?.join("lib");
    let files = folders.chain([shared]).flat_map(entries);
    Ok(files.filter(|path| abi_of(path).is_some() && !path.is_symlink()).collect())
}

/// Loads a library for good.
fn load(py: Python<'_>, path: &Path) -> PyResult<()> {
    py.import("ctypes")?.call_method1("CDLL", (path.as_os_str(),)).map(drop)
}

/// Takes the name of the library at `path` for h5x's, unless an earlier call has.
fn load_alias(py: Python<'_>, path: &Path, mapped: &[PathBuf]) -> PyResult<()> {
    let name = path.file_name().unwrap_or_default();
    let label = format!("alias of {}", name.display());
    if mapped.contains(&format!("/memfd:{label}").into()) {
        return Ok(());
    }
    let mut image = ALIAS.to_vec();
    if let Some(start) = ALIAS.windows(PLACEHOLDER.len()).position(|bytes| bytes == PLACEHOLDER) {
        let padded = name.as_bytes().iter().copied().chain(std::iter::repeat(0));
        image.splice(start..start + PLACEHOLDER.len(), padded.take(PLACEHOLDER.len()));
    }
    let descriptor = memfd_create(label, MemfdFlags::CLOEXEC).map_err(std::io::Error::from)?;
    let mut file = fs::File::from(descriptor);
    file.write_all(&image)?;
    // The loader knows a library by its path too, so the descriptor's number must stay taken.
    load(py, format!("/proc/self/fd/{}", file.into_raw_fd()).as_ref())
}
