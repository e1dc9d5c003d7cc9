//! What revised references stand for.
//!
//! A client's [`H5R_ref_t`] holds only a key to this table, so a stale or damaged one is an error.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::fast::FixedState;
use h5x_core::format::Reference;
use parking_lot::Mutex;

use crate::file::Opening;
use crate::prelude::*;

/// The bytes of an [`H5R_ref_t`].
pub(crate) const H5R_REF_BUF_SIZE: usize = 64;

/// A reference to an object, region or attribute. All zeros refer to nothing.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct H5R_ref_t {
    pub __data: [u64; 8],
}

/// A reference, and the file that it was made in or read from, which it keeps open.
#[derive(Clone)]
pub(super) struct Held {
    pub reference: Reference,
    pub opening: Arc<Opening>,
}

static TABLE: Mutex<HashMap<u64, Held, FixedState>> =
    Mutex::new(HashMap::with_hasher(FixedState::with_seed(0)));
/// It starts at a number that memory is unlikely to hold by chance.
static NEXT_KEY: AtomicU64 = AtomicU64::new(0x6835_7852_0000_0000);

impl H5R_ref_t {
    pub(super) const NULL: Self = Self { __data: [0; 8] };

    pub(super) fn new(held: Held) -> Self {
        let mut new = Self::NULL;
        new.__data[0] = NEXT_KEY.fetch_add(1, Ordering::Relaxed);
        TABLE.lock().insert(new.__data[0], held);
        new
    }

    /// What it stands for, unless it is null.
    pub(super) fn find(self) -> Result<Option<Held>> {
        let held = TABLE.lock().get(&self.__data[0]).cloned();
        ensure!(held.is_some() || self.__data[0] == 0, ARGS, BADVALUE, "invalid reference");
        Ok(held)
    }

    pub(super) fn get(self) -> Result<Held> {
        self.find()?.ok_or_else(|| error!(ARGS, BADVALUE, "invalid reference: it is null"))
    }

    pub(super) fn release(self) -> Result<()> {
        let held = TABLE.lock().remove(&self.__data[0]);
        ensure!(held.is_some() || self.__data[0] == 0, ARGS, BADVALUE, "invalid reference");
        held.map_or(Ok(()), |held| held.opening.release())
    }
}
