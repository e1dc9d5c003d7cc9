//! The symbols outside libhdf5's interface that its own tools import.

mod options;
mod skip_list;
mod timer;
