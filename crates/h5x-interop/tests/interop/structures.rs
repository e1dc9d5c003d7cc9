//! Finding structures in a file's bytes, to know that a test has reached what it aims at.

use anyhow::{Result, ensure};

use crate::trial::Trial;

pub(crate) struct Structures(Vec<u8>);

/// The record types of version 2 B-trees.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Records {
    HugeObjects = 1,
    LinkNames = 5,
    LinkOrder = 6,
    SharedMessages = 7,
    AttributeNames = 8,
    AttributeOrder = 9,
    Chunks = 10,
    FilteredChunks = 11,
}

impl Structures {
    pub(crate) fn of(trial: &Trial) -> Result<Self> {
        Ok(Self(std::fs::read(&trial.path)?))
    }

    /// The bytes that follow each occurrence of a signature.
    pub(crate) fn after<'a>(&'a self, signature: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        memchr::memmem::find_iter(&self.0, signature).map(|at| &self.0[at + signature.len()..])
    }

    pub(crate) fn count(&self, signature: &str) -> usize {
        self.after(signature.as_bytes()).count()
    }

    pub(crate) fn expect(&self, signature: &str) -> Result<()> {
        ensure!(self.count(signature) > 0, "the file has no {signature} block");
        Ok(())
    }

    /// The superblock's offset, and its bytes from the version on.
    pub(crate) fn superblock(&self) -> (usize, &[u8]) {
        let bytes = self.after(b"\x89HDF\r\n\x1a\n").next().expect("there is a superblock");
        (self.0.len() - bytes.len() - 8, bytes)
    }

    /// The highest level of a version 1 B-tree for groups (0) or chunks (1).
    pub(crate) fn btree1_level(&self, kind: u8) -> Option<u8> {
        self.after(b"TREE").filter(|node| node[0] == kind).map(|node| node[1]).max()
    }

    /// The headers of the version 2 B-trees of these records, from the node size on.
    pub(crate) fn btree2_headers(&self, records: Records) -> impl Iterator<Item = &[u8]> {
        self.after(b"BTHD\0").filter(move |header| header[0] == records as u8).map(|h| &h[1..])
    }

    pub(crate) fn expect_btree2(&self, records: Records, least_depth: u8) -> Result<()> {
        let depth = self.btree2_headers(records).map(|header| header[6]).max();
        ensure!(depth >= Some(least_depth), "the B-tree of {records:?} has depth {depth:?}");
        Ok(())
    }
}
