//! Adds and frees whole blocks.

use h5x_format::Address;

use super::{BlockKind, Store};
use crate::Result;

impl Store {
    /// Stores `bytes` as a new block.
    pub(crate) fn add(&self, kind: BlockKind, bytes: &[u8]) -> Result<Address> {
        let address = self.allocate(kind, bytes.len() as u64)?;
        self.write(address, bytes).map(|()| address)
    }

    /// Frees every block that `list` names.
    pub(crate) fn free_all(
        &self,
        list: impl FnOnce(&mut dyn FnMut(Address, u64)) -> Result<()>,
    ) -> Result<()> {
        let mut blocks = Vec::new();
        list(&mut |address, size| blocks.push((address, size)))?;
        blocks.into_iter().try_for_each(|(address, size)| self.free(address, size))
    }
}
