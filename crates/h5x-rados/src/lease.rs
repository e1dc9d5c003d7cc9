//! A writer's hold on a file: libradosstriper's lock on the first object, with an expiry.

use std::ffi::CStr;
use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use rustix::io::Errno;

use crate::head::{EPOCH, STATE, WRITING};
use crate::librados::{Comparison, Reply, Write, explain};
use crate::objects::{HEAD, Objects};

pub(crate) const LOCK: &CStr = c"striper.lock";
const EXCLUSIVE: u8 = 1;
/// Fails with `ENOENT` if the lock has expired, so that nobody can have had it in between.
const MUST_RENEW: u8 = 2;
const RENEWALS_PER_TERM: u32 = 6;

#[derive(Debug)]
pub(crate) struct Lease {
    terms: Arc<Terms>,
    renewer: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

#[derive(Debug)]
struct Terms {
    objects: Objects,
    epoch: String,
    duration: Duration,
    /// When the last renewal that succeeded was sent.
    renewed: Mutex<Instant>,
}

impl Lease {
    /// Takes the lease along with `request`, which must fail unless the epoch is `previous`.
    pub(crate) fn take(
        objects: &Objects,
        request: Write,
        previous: &str,
        duration: Duration,
    ) -> io::Result<Self> {
        if !(1..=86_400).contains(&duration.as_secs()) {
            let message = "a lease must last from a second to a day";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        let (epoch, renewed) = (next_epoch(previous), Mutex::new(Instant::now()));
        let terms = Arc::new(Terms { objects: objects.clone(), epoch, duration, renewed });
        let request = terms.lock(request, 0).set(EPOCH, &terms.epoch).set(STATE, WRITING);
        request.run(&objects.name(HEAD)).map_err(|errno| match errno {
            Errno::BUSY | Errno::CANCELED => busy(),
            _ => explain(errno),
        })?;
        let ((stop, stopped), shared) = (mpsc::channel(), terms.clone());
        let renewer = thread::Builder::new().name("h5x-lease".into()).spawn(move || {
            let period = duration / RENEWALS_PER_TERM;
            while stopped.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                // The writer finds out for itself, once the lease is due to expire.
                let _ = shared.renew();
            }
        })?;
        Ok(Self { terms, renewer: Some((stop, renewer)) })
    }

    /// The lease that another process holds, and renews, under `epoch`.
    pub(crate) fn of_host(objects: &Objects, epoch: &str) -> Self {
        let (objects, renewed) = (objects.clone(), Mutex::new(Instant::now()));
        let terms = Terms { objects, epoch: epoch.into(), duration: Duration::MAX, renewed };
        Self { terms: terms.into(), renewer: None }
    }

    pub(crate) fn epoch(&self) -> &str {
        &self.terms.epoch
    }

    /// Fails if the lease has expired. It asks the cluster only if that may be so.
    pub(crate) fn check(&self) -> Reply {
        let renewed = *self.terms.renewed.lock().unwrap_or_else(PoisonError::into_inner);
        if renewed.elapsed() < self.terms.duration { Ok(()) } else { self.terms.renew() }
    }

    /// A request that fails unless its object is claimed by this writer.
    pub(crate) fn fenced(&self) -> Write {
        self.terms.fenced()
    }

    /// Makes a fenced request to the first object fail unless the lease is held.
    pub(crate) fn confirm(&self, request: Write) -> Write {
        self.terms.lock(request, MUST_RENEW)
    }

    /// A request that claims an existing object, unless a later writer has.
    pub(crate) fn claim(&self) -> Write {
        let request = self.terms.objects.request().existing();
        request.require(self.epoch(), Comparison::AtLeast, EPOCH).set(EPOCH, self.epoch())
    }

    /// Makes a fenced request to the first object end the lease.
    pub(crate) fn release(&self, request: Write) -> Write {
        request.call(
            c"lock",
            c"unlock",
            &versioned(&[&string(LOCK.to_bytes()), &self.terms.cookie()]),
        )
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((stop, renewer)) = self.renewer.take() {
            drop(stop);
            let _ = renewer.join();
        }
    }
}

impl Terms {
    fn fenced(&self) -> Write {
        self.objects.request().existing().require(&self.epoch, Comparison::Equal, EPOCH)
    }

    fn renew(&self) -> Reply {
        let sent = Instant::now();
        self.lock(self.fenced(), MUST_RENEW).run(&self.objects.name(HEAD))?;
        *self.renewed.lock().unwrap_or_else(PoisonError::into_inner) = sent;
        Ok(())
    }

    fn cookie(&self) -> Vec<u8> {
        string(self.epoch.as_bytes())
    }

    /// librados has a function for locking, but that cannot be one step of a larger request.
    fn lock(&self, request: Write, flags: u8) -> Write {
        let (tag, description) = (string(b""), string(b"h5x writer"));
        let input = versioned(&[
            &string(LOCK.to_bytes()),
            &[EXCLUSIVE],
            &self.cookie(),
            &tag,
            &description,
            &(self.duration.as_secs() as u32).to_le_bytes(),
            &self.duration.subsec_nanos().to_le_bytes(),
            &[flags],
        ]);
        request.call(c"lock", c"lock", &input)
    }
}

/// An epoch that sorts after `previous`. The clock keeps epochs growing when a file is deleted and
/// made again.
fn next_epoch(previous: &str) -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64);
    let previous = u64::from_str_radix(previous, 16).unwrap_or(0);
    format!("{:016x}", now.max(previous.saturating_add(1)))
}

/// Ceph's encoding of a string.
fn string(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

/// Ceph's encoding of version 1 of a structure.
fn versioned(fields: &[&[u8]]) -> Vec<u8> {
    [vec![1, 1], string(&fields.concat())].concat()
}

pub(crate) fn busy() -> io::Error {
    let message = "the file is locked by another writer, whose lease will expire if it has died, \
                   or by libradosstriper";
    io::Error::new(io::ErrorKind::WouldBlock, message)
}

/// Says what `errno` means when it answers a writer.
pub(crate) fn explain_refusal(errno: Errno) -> io::Error {
    match errno {
        Errno::BUSY | Errno::CANCELED | Errno::NOENT => {
            io::Error::other("this writer has lost its lease on the file")
        }
        _ => explain(errno),
    }
}

#[cfg(test)]
mod tests {
    use super::next_epoch;

    #[test]
    fn epochs_grow_even_if_the_clock_is_behind() {
        assert_eq!(next_epoch("f0000000000000ff"), "f000000000000100");
        assert!(*next_epoch("") > *"1000000000000000");
    }
}
