//! Lets readers in other processes keep to one commit of a file that goes on changing.
//!
//! A reader's [`Snapshot`] pins a commit with a byte lock. A writer's [`Keeper`] looks for such pins
//! at each commit, and then copies pages to an undo log before it changes them. Both are storages,
//! so the engine above sees an ordinary file. `docs/live.md` argues why no race mixes two commits.

mod keeper;
mod log;
mod signals;
mod snapshot;
mod tail;

pub(crate) use self::keeper::Keeper;
pub(crate) use self::snapshot::Snapshot;
pub(crate) use self::tail::find_trailer;
