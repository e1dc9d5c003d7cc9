//! HDF5 files in Ceph RADOS, in the layout of libradosstriper.
//!
//! `librados.so.2` is loaded when the first file is opened, so building needs nothing from Ceph.
//! `docs/ceph.md` argues why a writer that has lost its lease can do no harm.

mod config;
mod file;
mod head;
mod layout;
mod lease;
mod librados;
mod objects;
mod per_process;
mod read;
mod write;

pub use config::Config;
pub use file::RadosFile;
pub use librados::LentCluster;
pub use write::Guest;
