//! Tests against the real cluster of `scripts/with-ceph`.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
#![allow(unsafe_code, reason = "the tests fork, and call libradosstriper")]

mod access;
mod bytes;
mod cluster;
mod commits;
mod leases;
mod ranks;
mod replace;
mod striper;
mod urls;
