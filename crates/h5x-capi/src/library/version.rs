//! The release of HDF5 that the library stands in for.

use std::fmt;

use crate::prelude::*;

/// The major number of the release of HDF5 whose interface this is.
pub(crate) const H5_VERS_MAJOR: c_int = 2;
/// Its minor number.
pub(crate) const H5_VERS_MINOR: c_int = 2;
/// Its patch number.
pub(crate) const H5_VERS_RELEASE: c_int = 0;

#[derive(Clone, Copy)]
pub(crate) struct Version([c_uint; 3]);

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, release] = self.0;
        write!(f, "{major}.{minor}.{release}")
    }
}

pub(crate) const VERSION: Version =
    Version([H5_VERS_MAJOR as c_uint, H5_VERS_MINOR as c_uint, H5_VERS_RELEASE as c_uint]);

/// What the client expects to hear: `H5X_LIBVERSION`, or the release in h5py's wheel.
fn expected() -> Option<Version> {
    let Ok(text) = std::env::var("H5X_LIBVERSION") else {
        return super::wheel::h5py_release()
            .map(|(minor, patch)| Version([VERSION.0[0], minor, patch]));
    };
    let numbers: Option<Vec<_>> = text.split('.').map(|part| part.parse().ok()).collect();
    numbers?.try_into().ok().map(Version)
}

/// Tells the release of HDF5 that the library stands in for.
#[api(keeps_errors)]
fn H5get_libversion(major: Out<c_uint>, minor: Out<c_uint>, release: Out<c_uint>) -> Result<()> {
    let places = [major, minor, release].into_iter();
    places.zip(expected().unwrap_or(VERSION).0).for_each(|(place, number)| place.offer(number));
    Ok(())
}

/// Fails unless a program built with this release's headers can use the library.
#[api(keeps_errors)]
fn H5check_version(major: c_uint, minor: c_uint, release: c_uint) -> Result<()> {
    let wanted = Version([major, minor, release]);
    let fits = major == H5_VERS_MAJOR.cast_unsigned();
    ensure!(fits, LIB, VERSION, "the program was built for HDF5 {wanted}, but h5x is HDF5 2");
    Ok(())
}
