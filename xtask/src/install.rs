//! Building h5x, and laying it out below a prefix as an HDF5 installation is.

use std::ffi::OsString;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};

/// The names under which the command acts as one of HDF5's tools.
const TOOLS: &[&str] =
    &["h5clear", "h5copy", "h5diff", "h5dump", "h5ls", "h5mkgrp", "h5repack", "h5stat"];

/// Builds with the Cargo `profile`, and installs.
pub fn run(prefix: &Path, profile: &str, with_mpi: bool) -> Result<()> {
    let target =
        env::var_os("CARGO_TARGET_DIR").map_or(crate::root().join("target"), PathBuf::from);
    let target = std::path::absolute(target)?;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or(OsString::from("cargo")));
    cargo.current_dir(crate::root()).args(["build", "--locked", "--profile", profile]);
    // `cargo run` set these for xtask. ring's build script watches them, and would run again.
    for (name, _) in env::vars_os() {
        let describes_xtask = |start: &[u8]| name.as_encoded_bytes().starts_with(start);
        if describes_xtask(b"CARGO_PKG_") || describes_xtask(b"CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    if with_mpi {
        cargo.args(
            ["h5x-capi", "h5x-cli", "h5x-hl", "h5x-loader"].map(|it| format!("--package={it}")),
        );
        cargo.arg("--features=mpi");
    }
    execute(cargo.arg("--target-dir").arg(&target))?;
    let built = target.join(if profile == "dev" { "debug" } else { profile });

    libraries(&built, prefix)?;
    crate::write(&crate::templates("install")?, prefix)?;
    fs::set_permissions(prefix.join("bin/h5cc"), fs::Permissions::from_mode(0o755))?;
    if with_mpi {
        make_parallel(prefix)?;
    }
    for name in ["libhdf5.a", "libhdf5_hl.a"] {
        seal(&built.join(name), &prefix.join("lib").join(name))?;
    }
    for name in ["lib/libh5x_loader.so", "bin/h5x"] {
        let path = prefix.join(name);
        copy(&built.join(path.file_name().unwrap_or_default()), &path)?;
    }
    TOOLS.iter().try_for_each(|tool| link("h5x", &prefix.join("bin").join(tool)))
}

/// Makes the files that describe an installation say that it needs MPI.
fn make_parallel(prefix: &Path) -> Result<()> {
    const CMAKE: &str = "lib/cmake/hdf5/hdf5-config.cmake";
    let wrapper = env::var("MPICC").unwrap_or("mpicc".into());
    let changes = [
        ("include/H5pubconf.h", "/* #undef H5_HAVE_PARALLEL */", "#define H5_HAVE_PARALLEL 1"),
        ("bin/h5cc", "HDF5_CC:-cc", &format!("HDF5_CC:-{wrapper}")),
        ("bin/h5cc", "Parallel HDF5: no", "Parallel HDF5: yes"),
        (CMAKE, "_PARALLEL OFF", "_PARALLEL ON"),
    ];
    for (name, serial, parallel) in changes {
        let text = fs::read_to_string(prefix.join(name))?;
        ensure!(text.contains(serial), "{name} lacks {serial:?}");
        fs::write(prefix.join(name), text.replace(serial, parallel))?;
    }
    link("h5cc", &prefix.join("bin/h5pcc"))
}

/// Installs fresh headers, and the shared libraries that lie in `built`.
pub fn libraries(built: &Path, prefix: &Path) -> Result<()> {
    let mut headers = crate::generate()?;
    headers.retain(|name, _| name.starts_with("include/"));
    crate::write(&headers, prefix)?;
    let folder = prefix.join("lib");
    fs::create_dir_all(&folder)?;
    for name in ["libhdf5.so", "libhdf5_hl.so"] {
        let soname = format!("{name}.320");
        copy(&built.join(name), &folder.join(&soname))?;
        link(&soname, &folder.join(name))?;
    }
    Ok(())
}

/// Copies a static library, hiding all but HDF5's names. Rust's runtime and the codecs in it would
/// clash with those in the other library, or in the program.
fn seal(from: &Path, to: &Path) -> Result<()> {
    let object = to.with_extension("o");
    let mut join = Command::new("ld");
    join.args(["--relocatable", "--force-group-allocation", "--whole-archive"]).arg(from);
    execute(join.arg("-o").arg(&object))?;
    let mut hide = Command::new("objcopy");
    hide.args([
        "--wildcard",
        "--keep-global-symbol=H5*",
        "--remove-section=.llvm*",
        "--strip-debug",
    ]);
    execute(hide.arg(&object))?;
    remove(to)?;
    execute(Command::new("ar").arg("rcs").arg(to).arg(&object))?;
    Ok(fs::remove_file(object)?)
}

fn execute(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?}: {status}");
    Ok(())
}

/// Writing into the old file would harm the programs that run from it, or what it links to.
fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    let copied = remove(to).and_then(|()| fs::copy(from, to)).map(drop);
    copied.with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
}

fn link(target: &str, path: &Path) -> Result<()> {
    let linked = remove(path).and_then(|()| symlink(target, path));
    linked.with_context(|| format!("cannot make the link {}", path.display()))
}
