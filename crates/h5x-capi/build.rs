//! Compiles the one variadic call, and names the shared library as programs built for HDF5 2.x do.

fn main() {
    println!("cargo::rerun-if-changed=src/error/variadic.c");
    cc::Build::new().file("src/error/variadic.c").compile("variadic");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libhdf5.so.320");
        // The pool's threads outlive a `dlclose`.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
}
