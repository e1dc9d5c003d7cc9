//! The tools of the `h5x` command, as library functions.
