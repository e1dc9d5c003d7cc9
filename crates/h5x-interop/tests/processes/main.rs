//! h5x and libhdf5 in different processes, with one file open at the same time.
#![allow(clippy::unwrap_used, reason = "all of this is tests")]

mod locks;
#[path = "../../../h5x-core/tests/swmr/stream.rs"]
mod stream;
mod swmr;

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

/// A running `peer.py`. Dropping it ends its input, and waits for it to close its file.
struct Peer {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Peer {
    fn start(role: &str, path: &Path, arguments: &[String]) -> Self {
        let mut child = Command::new(h5x_interop::reference_prefix().unwrap().join("bin/python"))
            .args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/processes/peer.py"), role])
            .arg(path)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn tell(&mut self, number: u64) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{number}").unwrap();
    }

    fn answer(&mut self) -> String {
        let mut line = String::new();
        assert_ne!(self.output.read_line(&mut line).unwrap(), 0, "libhdf5 has failed");
        line.trim_end().into()
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.child.wait().unwrap();
    }
}

/// What libhdf5 says to opening `path` in one of h5py's modes, and the process that then has it.
fn hold(path: &Path, mode: &str) -> (String, Peer) {
    let mut peer = Peer::start("hold", path, &[mode.into()]);
    (peer.answer(), peer)
}
