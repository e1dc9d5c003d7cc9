//! The workloads through other Rust libraries. The harness tries each mode and keeps the fastest.

mod packed;
mod pure;
mod reader;
mod rust;

use anyhow::{Result, bail};
use bench_runner::{Request, run};

fn main() -> Result<()> {
    let request = Request::from_arguments()?;
    match request.mode.as_str() {
        "rust-hdf5/mapped" => run(&rust::RustHdf5 { mapped: true }, &request),
        "rust-hdf5/pread" => run(&rust::RustHdf5 { mapped: false }, &request),
        "hdf5-pure/buffered" => run(&pure::Hdf5Pure { streaming: false }, &request),
        "hdf5-pure/streaming" => run(&pure::Hdf5Pure { streaming: true }, &request),
        "hdf5-reader/parallel" => run(&reader::Hdf5Reader { parallel: true }, &request),
        "hdf5-reader/serial" => run(&reader::Hdf5Reader { parallel: false }, &request),
        other => bail!("there is no mode {other}"),
    }
}
