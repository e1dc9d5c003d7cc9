//! The flags that choose libhdf5's file driver and connector.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use super::{number, shown};

/// How a file is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Driver {
    /// One file. The drivers of these names differ only in how libhdf5 reaches it.
    Single(&'static str),
    Family,
    Split,
    Multi,
}

/// libhdf5's drivers in the order of their numbers, and those that have none.
const DRIVERS: [&str; 16] = [
    "sec2",
    "core",
    "log",
    "family",
    "multi",
    "stdio",
    "splitter",
    "mpio",
    "direct",
    "mirror",
    "hdfs",
    "ros3",
    "subfiling",
    "ioc",
    "onion",
    "split",
];
const NUMBERED_DRIVERS: usize = 15;

impl Driver {
    /// The driver that a flag chooses, if any. Its name may have a file's prefix or suffix.
    ///
    /// Only the native connector is accepted, and neither it nor a driver needs `info` to read.
    pub(crate) fn from_flag(flag: &str, value: &OsStr) -> Result<Option<Self>, String> {
        let stem = flag.strip_prefix("src-").or(flag.strip_prefix("dst-")).unwrap_or(flag);
        match stem.trim_end_matches(['-', '1', '2']) {
            "vfd" | "vfd-name" | "filedriver" => Self::named(value).map(Some),
            "vfd-value" => match DRIVERS[..NUMBERED_DRIVERS].get(number::<usize>(flag, value)?) {
                Some(name) => Self::named(name.as_ref()).map(Some),
                None => Self::named(value).map(Some),
            },
            "vol-name" if value == "native" => Ok(None),
            "vol-value" if number(flag, value) == Ok(0) => Ok(None),
            "vol-name" | "vol-value" => Err(format!(
                "the connector \"{}\" of --{flag} is not supported, only native (0)",
                shown(value)
            )),
            _ => Ok(None),
        }
    }

    fn named(name: &OsStr) -> Result<Self, String> {
        match DRIVERS.into_iter().find(|&driver| name == driver) {
            Some(single @ ("sec2" | "stdio" | "core" | "direct" | "ros3")) => {
                Ok(Self::Single(single))
            }
            Some("family") => Ok(Self::Family),
            Some("split") => Ok(Self::Split),
            Some("multi") => Ok(Self::Multi),
            _ => Err(format!(
                "the driver \"{}\" is not supported, only sec2, stdio, core, direct, ros3, family, \
                 split and multi",
                shown(name)
            )),
        }
    }
}

/// What to open for `name`, which may go on with an object's path.
///
/// A set opens by its stem. Where that would open another file or set, its first member serves.
pub(crate) fn to_open(driver: Option<Driver>, name: &OsStr) -> OsString {
    let (own, rivals): (&[u8], &[&[u8]]) = match driver {
        Some(Driver::Split) => (b"-m.h5", &[b""]),
        Some(Driver::Multi) => (b"-s.h5", &[b"", b"-m.h5"]),
        _ => return name.into(),
    };
    let bytes = name.as_bytes();
    let path = |end: usize, suffix: &[u8]| OsString::from_vec([&bytes[..end], suffix].concat());
    let mut ends =
        (1..=bytes.len()).rev().filter(|&end| matches!(bytes.get(end), None | Some(b'/')));
    match ends.find(|&end| Path::new(&path(end, own)).is_file()) {
        Some(end) if rivals.iter().any(|rival| Path::new(&path(end, rival)).exists()) => {
            path(end, &[own, &bytes[end..]].concat())
        }
        _ => name.into(),
    }
}
