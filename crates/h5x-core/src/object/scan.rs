//! Finds object headers that nothing is known to point to.

use std::ops::Range;

use h5x_format::Address;

use super::{Node, State};
use crate::store::Store;

const STEP: u64 = 1 << 20;
/// A version 1 prefix, and the start of the first message.
const PATTERN_SIZE: usize = 24;

/// Hands each place in `range` whose bytes could start a header to `visit`, while that says to.
pub(crate) fn find_candidates(
    store: &Store,
    range: Range<u64>,
    visit: &mut dyn FnMut(u64) -> bool,
) {
    for start in range.clone().step_by(STEP as usize) {
        let count = STEP.min(range.end - start);
        let size = count + PATTERN_SIZE as u64 - 1;
        // A part of the disk that cannot be read must not hide the rest.
        let Ok(bytes) = store.read_up_to(Address(start), size, "file") else { continue };
        for (position, window) in (start..).zip(bytes.windows(PATTERN_SIZE)) {
            if could_start_header(window) && !visit(position) {
                return;
            }
        }
    }
}

#[inline]
fn could_start_header(bytes: &[u8]) -> bool {
    match *bytes {
        [b'O', b'H', b'D', b'R', 2, ..] => true,
        // Version 1 has no signature, but many bytes that are zero or small.
        [
            1,
            0,
            count,
            more,
            _,
            _,
            _,
            0,
            size,
            _,
            0,
            0,
            0,
            0,
            0,
            0,
            kind,
            0,
            length,
            _,
            _,
            0,
            0,
            0,
        ] => (count, more) != (0, 0) && size % 8 == 0 && kind < 0x20 && length % 8 == 0,
        _ => false,
    }
}

/// The header at a candidate's place, if there really is one.
pub(crate) fn confirm(store: &Store, address: Address) -> Option<State> {
    let state = Node::load_header(store, address).ok()?;
    Some(state).filter(|state| state.header.messages().len() > 0)
}
