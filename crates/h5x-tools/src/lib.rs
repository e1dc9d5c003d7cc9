//! The tools of the `h5x` command, as library functions.

pub mod check;
pub mod diff;
pub mod dump;
pub mod edit;
pub mod export;
pub mod ls;
mod nearest;
mod output;
pub mod plot;
pub mod recover;
pub mod repack;
pub mod stat;
mod subset;
pub mod text;
pub mod tree;
pub mod watch;

use h5x_core::{Error, ErrorKind};

pub use self::output::Output;
pub use self::subset::Subset;

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

/// The names of the links along an object's path.
fn names(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.split(|&byte| byte == b'/').filter(|name| !matches!(*name, b"" | b"."))
}
