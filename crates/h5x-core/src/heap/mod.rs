//! The three kinds of heap.

pub(crate) mod fractal;
pub(crate) mod global;
pub(crate) mod local;
pub(crate) mod private;

use crate::Result;
use crate::store::{HeldRoom, Stage, Store};

/// Frees the room in local and fractal heaps that waited for the commit just made. Says whether
/// there was any.
pub(crate) fn release_held(store: &Store) -> Result<bool> {
    let held = store.take_held()?;
    for (&address, rooms) in &held {
        rooms.iter().try_for_each(|room| match room {
            HeldRoom::Local(parts) => {
                local::HeapEdit::new(&local::HeapView::open(store, address)?)?.release(parts)
            }
            HeldRoom::Fractal(ids) => {
                let mut heap = fractal::FractalHeap::open(store, address)?.edit(store)?;
                heap.remove_all(store, ids)?;
                store.in_stage(Stage::Heaps, || heap.finish(store))
            }
        })?;
    }
    Ok(!held.is_empty())
}
