//! What a walk that goes on after damage has met. Checking and recovering share these walks, each
//! of which lives in a `survey` module beside the structure that it reads.

use std::borrow::Cow;
use std::collections::HashSet;

use h5x_format::Address;

use crate::check::Severity;
use crate::file_heap::HeapUse;
use crate::{Error, ErrorKind, Result};

/// A block that a structure occupies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    pub address: Address,
    pub size: u64,
    pub structure: &'static str,
    pub owner: usize,
}

impl Claim {
    pub(crate) fn end(&self) -> u64 {
        self.address.plus(self.size).0
    }
}

/// Something that is wrong.
#[derive(Debug)]
pub(crate) struct Fault {
    pub severity: Severity,
    pub error: Error,
    /// Whether it keeps links, attributes or elements from being read.
    pub loses: bool,
    pub owner: usize,
}

#[derive(Default)]
pub(crate) struct Survey {
    /// The caller's number for the object that is being surveyed.
    pub owner: usize,
    pub claims: Vec<Claim>,
    pub faults: Vec<Fault>,
    pub heap: HeapUse,
    entered: HashSet<Address>,
}

impl Survey {
    pub(crate) fn claim(&mut self, structure: &'static str, address: Address, size: u64) {
        if size > 0 {
            self.claims.push(Claim { address, size, structure, owner: self.owner });
        }
    }

    /// Fails for a structure that was entered before, so that no walk outgrows the file.
    pub(crate) fn enter(&mut self, structure: &'static str, address: Address) -> Result<()> {
        if self.entered.insert(address) {
            return Ok(());
        }
        Err(Error::corrupt(structure, address, "two pointers lead to it"))
    }

    /// The value, unless its failure has lost something.
    pub(crate) fn read<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.lose(error)).ok()
    }

    /// The value, unless it has failed, which loses nothing.
    pub(crate) fn verify<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.record(severity(&error), error, false)).ok()
    }

    pub(crate) fn lose(&mut self, error: Error) {
        self.record(severity(&error), error, true);
    }

    /// Notes damage that loses nothing.
    pub(crate) fn damage(
        &mut self,
        structure: &'static str,
        address: impl Into<Option<Address>>,
        detail: impl Into<Cow<'static, str>>,
    ) {
        self.record(Severity::Damage, Error::corrupt(structure, address, detail), false);
    }

    /// Notes something that is no damage.
    pub(crate) fn remark(&mut self, severity: Severity, message: impl Into<String>) {
        self.record(severity, Error::invalid(message), false);
    }

    /// Runs a walk over a structure that nothing is read through.
    pub(crate) fn aside<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.faults.len();
        let value = walk(self);
        self.faults[before..].iter_mut().for_each(|fault| fault.loses = false);
        value
    }

    pub(crate) fn record(&mut self, severity: Severity, error: Error, loses: bool) {
        let owner = self.owner;
        // One damaged block is often met by each of its entries in turn.
        let repeats = self.faults.last().is_some_and(|last| {
            (last.owner, last.loses) == (owner, loses)
                && last.error.to_string() == error.to_string()
        });
        if !repeats {
            self.faults.push(Fault { severity, error, loses, owner });
        }
    }
}

fn severity(error: &Error) -> Severity {
    match error.kind() {
        ErrorKind::MissingFilter | ErrorKind::LimitExceeded => Severity::Unchecked,
        _ => Severity::Damage,
    }
}
