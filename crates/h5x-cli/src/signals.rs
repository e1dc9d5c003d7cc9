//! Removes an unfinished file, or a folder of them, when a signal ends the process.

use std::ffi::c_int;
use std::path::Path;
use std::{fs, io, mem, ptr, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

const FATAL: [c_int; 6] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ];

/// Holds signals back from before the file is made until its name is known.
pub(crate) struct Cleanup(Signals);

impl Cleanup {
    pub(crate) fn prepare() -> io::Result<Self> {
        Signals::new(FATAL.into_iter().filter(|&signal| !is_ignored(signal))).map(Self)
    }

    pub(crate) fn remove_on_signal(mut self, path: &Path) -> io::Result<()> {
        let path = path.to_owned();
        let wait = move || {
            if let Some(signal) = self.0.forever().next() {
                let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
                // A shell stops its loop only if the process dies of the signal.
                let _ = emulate_default_handler(signal);
            }
        };
        thread::Builder::new().spawn(wait).map(drop)
    }
}

/// Whether the parent, such as `nohup`, means the process to outlive this signal.
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
