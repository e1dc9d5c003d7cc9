//! Gives the shared library its usual name, and makes it depend on `libhdf5.so.320`.

use std::env;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" {
        return Ok(());
    }
    // Cargo cannot link one shared library to another. The linker records only the name of a
    // dependency, so an empty library of that name serves.
    let stand_in = format!("{}/libhdf5.so", env::var("OUT_DIR")?);
    let mut compiler = cc::Build::new().try_get_compiler()?.to_command();
    compiler.args(["-shared", "-Wl,-soname,libhdf5.so.320", "-xc", "/dev/null", "-o", &stand_in]);
    if !compiler.status()?.success() {
        return Err("the C compiler could not make a shared library".into());
    }
    println!("cargo::rustc-cdylib-link-arg=-Wl,--no-as-needed,{stand_in},--as-needed");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libhdf5_hl.so.320,-rpath,$ORIGIN");
    Ok(())
}
