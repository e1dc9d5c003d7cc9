//! A safe binding to the part of librados that files need.
#![allow(unsafe_code, reason = "the module consists of foreign calls")]

mod api;
mod lent;
mod pool;
mod request;

use std::ffi::{CString, c_int};
use std::io;

pub use lent::LentCluster;
pub(crate) use pool::Pool;
pub(crate) use request::{Comparison, Pending, Read, Write};
use rustix::io::Errno;

/// What a call to the cluster gives.
pub(crate) type Reply<T = ()> = Result<T, Errno>;

fn check(status: c_int) -> Reply {
    if status < 0 { Err(Errno::from_raw_os_error(-status)) } else { Ok(()) }
}

pub(crate) fn c_string(text: impl Into<Vec<u8>>) -> io::Result<CString> {
    Ok(CString::new(text)?)
}

/// Says what `errno` means when it comes from an OSD.
pub(crate) fn explain(errno: Errno) -> io::Error {
    let (kind, message) = match errno {
        Errno::TIMEDOUT => (io::ErrorKind::TimedOut, "the Ceph cluster did not answer in time"),
        Errno::PERM | Errno::ACCESS => {
            (io::ErrorKind::PermissionDenied, "this Ceph client's capabilities do not allow that")
        }
        Errno::NOSPC | Errno::DQUOT => (errno.kind(), "the Ceph pool is full, or over its quota"),
        Errno::SHUTDOWN => (io::ErrorKind::Other, "the Ceph cluster has blocklisted this client"),
        _ => return errno.into(),
    };
    io::Error::new(kind, message)
}
