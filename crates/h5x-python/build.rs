//! Adds what the wheel holds besides the extension module, which is all that maturin builds.
//!
//! The command and the libraries come from a Cargo run of their own, unless `H5X_BUILT` names a
//! folder that has them. They are laid out in `OUT_DIR` as in the wheel, for `pyproject.toml`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// maturin sets it, and a plain `cargo check` does not.
const BY_MATURIN: &str = "PYO3_BUILD_EXTENSION_MODULE";

fn main() -> Result<()> {
    println!("cargo::rerun-if-env-changed={BY_MATURIN}");
    println!("cargo::rerun-if-env-changed=H5X_BUILT");
    if env::var_os("CARGO_FEATURE_EXTENSION").is_none() {
        return Ok(());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    build_alias(&out)?;
    if env::var_os(BY_MATURIN).is_none() {
        return Ok(());
    }
    let built = env::var_os("H5X_BUILT").map_or_else(|| build(&out), |folder| Ok(folder.into()))?;
    let scripts = format!("h5x-{}.data/scripts", env::var("CARGO_PKG_VERSION")?);
    for (name, folder) in
        [("h5x", scripts.as_str()), ("libhdf5.so", "h5x/lib"), ("libh5x_loader.so", "h5x/lib")]
    {
        let (from, folder) = (built.join(name), out.join(folder));
        println!("cargo::rerun-if-changed={}", from.display());
        fs::create_dir_all(&folder)?;
        fs::copy(&from, folder.join(name))
            .map_err(|error| format!("cannot copy {}: {error}", from.display()))?;
    }
    Ok(())
}

/// Builds the command and the libraries, and returns their folder.
fn build(out: &Path) -> Result<PathBuf> {
    println!("cargo::rerun-if-changed=..");
    println!("cargo::rerun-if-changed=../../Cargo.lock");
    let (profile, target) = (env::var("PROFILE")?, env::var("TARGET")?);
    // The Cargo that runs this script holds the lock on the usual folder.
    let folder = out.join("target");
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(["build", "-p", "h5x-cli", "-p", "h5x-capi", "-p", "h5x-loader"]);
    cargo.args(["--target", &target, "--target-dir"]).arg(&folder);
    execute(cargo.args((profile == "release").then_some("--release")))?;
    Ok(folder.join(target).join(profile))
}

/// Builds the empty library that `install` loads under the names of other copies of libhdf5.
fn build_alias(out: &Path) -> Result<()> {
    let placeholder = "#".repeat(255);
    println!("cargo::rustc-env=ALIAS_PLACEHOLDER={placeholder}");
    let compiler = cc::Build::new().try_get_compiler()?;
    let empty_library = |file: &str, name: &str| {
        let mut command = compiler.to_command();
        command.args(["-shared", "-nostdlib", "-xc", "/dev/null", "-o"]).arg(out.join(file));
        command.arg(format!("-Wl,-soname,{name}"));
        command
    };
    // The linker records only the name of a dependency.
    execute(&mut empty_library("needed.so", "libhdf5.so.320"))?;
    let mut alias = empty_library("alias.so", &placeholder);
    execute(alias.args(["-xnone", "-Wl,--no-as-needed"]).arg(out.join("needed.so")))
}

fn execute(command: &mut Command) -> Result<()> {
    let status = command.status()?;
    if status.success() { Ok(()) } else { Err(format!("{command:?}: {status}").into()) }
}
