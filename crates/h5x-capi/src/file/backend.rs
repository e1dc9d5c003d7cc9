//! What a file's driver holds while the file is open.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering};

use h5x_core::File;

use crate::driver::{ClientFile, Config, MemoryFile};
use crate::plist::file_access::{FAMILY_OFFSET, MULTI_TYPE};
use crate::prelude::*;

/// What a file's driver holds, besides what the engine does.
pub(super) enum Backend {
    /// The handles that clients have asked for, which must stay where they are.
    Local {
        descriptor: AtomicI32,
        stream: OnceLock<usize>,
    },
    Memory(MemoryFile),
    Client(ClientFile),
    Remote,
    #[cfg(feature = "mpi")]
    Parallel {
        is_new: bool,
    },
}

impl Backend {
    pub(super) fn flush(&self, closing: bool) -> Result<()> {
        if let Self::Client(client) = self { client.flush(closing) } else { Ok(()) }
    }

    pub(super) fn close(&self) -> Result<()> {
        match self {
            Self::Local { stream, .. } => {
                // SAFETY: `handle` opened the stream, and a file is closed once.
                stream.get().map(|&stream| unsafe { libc::fclose(stream as *mut libc::FILE) });
                Ok(())
            }
            Self::Memory(memory) => memory.close(),
            Self::Client(client) => client.close(),
            _ => Ok(()),
        }
    }

    /// The driver's own handle of `file`, or of the member that the list `choice` names.
    pub(super) fn handle(
        &self,
        file: &File,
        config: &Config,
        choice: hid_t,
    ) -> Result<*mut c_void> {
        let (descriptor, stream) = match self {
            Self::Local { descriptor, stream } => (descriptor, stream),
            Self::Memory(memory) => return Ok(memory.handle()),
            Self::Client(client) => return client.handle(choice),
            #[cfg(feature = "mpi")]
            Self::Parallel { .. } => return crate::parallel::handle(file),
            Self::Remote => bail!(VFL, CANTGET, "a file at a URL has no handle"),
        };
        let choice = plist::get(choice, plist::Class::FileAccess)?;
        let offset = match config {
            Config::Family(..) => choice.get(&FAMILY_OFFSET),
            Config::Multi(multi) => multi.starts[multi.member_of(choice.get(&MULTI_TYPE))?],
            _ => 0,
        };
        let number = file.descriptor(offset);
        let number = number.ok_or_else(|| error!(VFL, CANTGET, "the file has no such member"))?;
        if *config != Config::Stdio {
            descriptor.store(number, Ordering::Relaxed);
            return Ok(descriptor.as_ptr().cast());
        }
        if stream.get().is_none() {
            let mode = if file.is_writable() { c"r+" } else { c"r" };
            // SAFETY: the descriptor is open, and the stream gets a copy of it.
            let opened = unsafe {
                libc::fdopen(libc::fcntl(number, libc::F_DUPFD_CLOEXEC, 0), mode.as_ptr())
            };
            ensure!(!opened.is_null(), VFL, CANTGET, "unable to open a stream on the file");
            // SAFETY: another thread's stream came first, and nobody has this one.
            stream.set(opened as usize).unwrap_or_else(|_| _ = unsafe { libc::fclose(opened) });
        }
        Ok(stream.get().map_or(std::ptr::null(), std::ptr::from_ref).cast_mut().cast())
    }
}
