//! H5FD: file drivers.

mod batches;
mod built_in;
mod calls;
mod client;
mod config;
mod device;
mod image;
mod kept;
mod memory;
mod multi;
mod types;

use std::ffi::{CStr, CString, c_ulong};

pub(crate) use self::client::ClientFile;
pub(crate) use self::config::{Config, CoreConfig, DirectConfig, FamilyConfig, Members, Setting};
pub(crate) use self::image::Image;
pub(crate) use self::memory::MemoryFile;
pub(crate) use self::multi::MultiConfig;
pub(crate) use self::types::*;
use crate::prelude::*;

/// What a driver's id names.
pub(crate) struct Driver {
    class: H5FD_class_t,
    name: CString,
    /// Those of a built-in driver. A client's driver is asked for them.
    features: c_ulong,
}

// SAFETY: the class is never changed, and its only pointer to data is into `name`.
unsafe impl Send for Driver {}
// SAFETY: as above.
unsafe impl Sync for Driver {}

impl Handle for Driver {
    const KIND: id::H5I_type_t = id::H5I_VFL;
    const NOUN: &str = "a file driver";

    fn close(self: Arc<Self>, _id: hid_t) -> Result<()> {
        // SAFETY: the client registered this function to be called now.
        let status = self.class.terminate.map_or(0, |terminate| unsafe { terminate() });
        ensure!(status >= 0, VFL, CANTCLOSEOBJ, "the driver did not terminate cleanly");
        Ok(())
    }
}

impl Driver {
    fn new(class: &H5FD_class_t, name: &CStr, features: c_ulong) -> Self {
        let name = name.to_owned();
        Self { class: H5FD_class_t { name: name.as_ptr(), ..*class }, name, features }
    }

    /// The `H5FD_FEAT_` flags of `file`, or of any file if that is null.
    ///
    /// # Safety
    /// `file` is null, or open through this driver.
    unsafe fn features(&self, file: *const H5FD_t) -> Result<c_ulong> {
        let mut features = self.features;
        // SAFETY: the caller's promise.
        let status = self.class.query.map_or(0, |query| unsafe { query(file, &raw mut features) });
        ensure!(status >= 0, VFL, CANTGET, "unable to query the driver's features");
        Ok(features)
    }
}

/// The id of the built-in driver with this number.
pub(crate) const fn built_in(value: H5FD_class_value_t) -> hid_t {
    id::predefined(id::H5I_VFL, value as usize)
}

macro_rules! built_in_drivers {
    ($($symbol:ident $value:ident $name:literal $features:literal;)*) => {
        $(
            #[unsafe(no_mangle)]
            static $symbol: hid_t = built_in($value);
        )*
        const BUILT_IN: &[(H5FD_class_value_t, &CStr, c_ulong)] = &[
            $(($value, $name, $features),)*
            #[cfg(feature = "mpi")]
            (H5_VFD_MPIO, c"mpio", 0x8111),
        ];
    };
}

built_in_drivers! {
    H5FD_SEC2_id_g H5_VFD_SEC2 c"sec2" 0x909f;
    H5FD_CORE_id_g H5_VFD_CORE c"core" 0xc1f;
    H5FD_LOG_id_g H5_VFD_LOG c"log" 0x909f;
    H5FD_FAMILY_id_g H5_VFD_FAMILY c"family" 0x1f;
    H5FD_MULTI_id_g H5_VFD_MULTI c"multi" 0x6018;
    H5FD_STDIO_id_g H5_VFD_STDIO c"stdio" 0x801f;
    H5FD_SPLITTER_id_g H5_VFD_SPLITTER c"splitter" 0;
    H5FD_DIRECT_id_g H5_VFD_DIRECT c"direct" 0x801f;
    H5FD_ROS3_id_g H5_VFD_ROS3 c"ros3" 0x8;
    H5FD_ONION_id_g H5_VFD_ONION c"onion" 0;
}

/// Registers the predefined ids.
pub(crate) fn predefine() {
    for &(value, name, features) in BUILT_IN {
        id::define(built_in(value), Driver::new(&built_in::class(value), name, features));
    }
}

fn search(is_wanted: impl Fn(&Driver) -> bool) -> Option<hid_t> {
    let ids = BUILT_IN.iter().map(|&(value, ..)| built_in(value)).chain(id::all(id::H5I_VFL));
    ids.into_iter().find(|&id| id::find::<Driver>(id).is_some_and(|driver| is_wanted(&driver)))
}

/// The id of the registered driver with this name.
pub(crate) fn by_name(name: &[u8]) -> Option<hid_t> {
    search(|driver| driver.name.as_bytes() == name)
}

/// The id of the registered driver with this number.
pub(crate) fn by_value(value: H5FD_class_value_t) -> Option<hid_t> {
    search(|driver| driver.class.value == value)
}

/// Registers a copy of a client's driver. Its functions run on the thread that calls the library.
#[api]
fn H5FDregister(class: In<H5FD_class_t>) -> Result<hid_t> {
    // SAFETY: every version of the class starts with its number.
    let version = unsafe { In::new(class.as_ptr().cast::<c_uint>()) }.read()?;
    ensure!(version == H5FD_CLASS_VERSION, ARGS, VERSION, "wrong file driver version");
    let class = class.read()?;
    let opens = class.open.is_some() && class.close.is_some();
    let measures = class.get_eoa.is_some() && class.set_eoa.is_some() && class.get_eof.is_some();
    let is_complete = opens && measures && class.read.is_some() && class.write.is_some();
    ensure!(
        is_complete,
        ARGS,
        UNINITIALIZED,
        "a driver needs open, close, get_eoa, set_eoa, get_eof, read and write"
    );
    // SAFETY: the class's name is null or a string.
    let name = unsafe { Str::new(class.name) };
    Ok(id::register(Driver::new(&class, name.c_str().unwrap_or_default(), 0)))
}

/// Gives up a driver's id. Lists and files that use the driver go on working.
#[api]
fn H5FDunregister(driver: hid_t) -> Result<()> {
    id::close::<Driver>(driver)
}

/// Whether a driver of this name is registered.
#[api]
fn H5FDis_driver_registered_by_name(name: Str) -> Result<bool> {
    Ok(by_name(name.bytes()?).is_some())
}

/// Whether a driver of this number is registered.
#[api]
fn H5FDis_driver_registered_by_value(value: H5FD_class_value_t) -> Result<bool> {
    Ok(by_value(value).is_some())
}

/// Gives a driver's `H5FD_FEAT_` flags.
#[api]
fn H5FDdriver_query(driver: hid_t, features: Out<c_ulong>) -> Result<()> {
    // SAFETY: the file is null.
    Ok(features.write(unsafe { id::get::<Driver>(driver)?.features(std::ptr::null()) }?)?)
}
