//! The properties of file access lists.

mod caches;
mod drivers;
mod image;
mod remote;
mod settings;

use h5x_core::format::FormatVersion;
use h5x_core::storage::Locking;
use h5x_core::{Alignment, OpenOptions};

pub(crate) use self::caches::{
    H5AC_cache_config_t, H5AC_cache_image_config_t, check_version, page_buffer_size,
};
pub(crate) use self::remote::RemoteConfig;
use super::{Class, properties};
use crate::driver::{H5FD_mem_t, Image, Setting};
use crate::file::*;
#[cfg(feature = "mpi")]
use crate::parallel::{Communicator, Hints};
#[cfg(feature = "mpi")]
use crate::plist::link_access::Collective;
use crate::prelude::*;

properties! { FileAccess {
    DRIVER "vfd_info": Setting = Setting::default();
    IMAGE "file_image_info": Image = Image::default();
    FAMILY_OFFSET "family_offset": hsize_t = 0;
    MULTI_TYPE "multi_type": H5FD_mem_t = H5FD_MEM_DEFAULT;
    CLOSE_DEGREE "close_degree": H5F_close_degree_t = H5F_CLOSE_DEFAULT;
    LOW_BOUND "libver_low_bound": H5F_libver_t = H5F_LIBVER_V18;
    HIGH_BOUND "libver_high_bound": H5F_libver_t = H5F_LIBVER_LATEST;
    ALIGNMENT_THRESHOLD "threshold": hsize_t = 1;
    ALIGNMENT "align": hsize_t = 1;
    USES_LOCKS "use_file_locking": bool = true;
    ACCEPTS_NO_LOCKS "ignore_disabled_file_locks": bool = true;
    FLUSH_CALLBACK "object_flush_cb": FlushCallback = FlushCallback::default();
    METADATA_BLOCK_SIZE "meta_block_size": hsize_t = 2048;
    SMALL_DATA_BLOCK_SIZE "sdata_block_size": hsize_t = 2048;
    SIEVE_SIZE "sieve_buf_size": usize = 64 << 10;
    CACHE_SLOTS "rdcc_nslots": usize = 8191;
    CACHE_BYTES "rdcc_nbytes": usize = 8 << 20;
    CACHE_PREEMPTION "rdcc_w0": f64 = 0.75;
    METADATA_CACHE "mdc_initCacheCfg": H5AC_cache_config_t = H5AC_cache_config_t::DEFAULT;
    CACHE_IMAGE "mdc_initCacheImageCfg": H5AC_cache_image_config_t =
        H5AC_cache_image_config_t::DEFAULT;
    LOGS_CACHE "use_mdc_logging": bool = false;
    CACHE_LOG "mdc_log_location": Option<Vec<u8>> = None;
    LOGS_CACHE_AT_ONCE "start_mdc_log_on_access": bool = false;
    PAGE_BUFFER_SIZE "page_buffer_size": usize = H5F_PAGE_BUFFER_SIZE_DEFAULT;
    PAGE_BUFFER_METADATA "page_buffer_min_meta_perc": c_uint = 0;
    PAGE_BUFFER_RAW "page_buffer_min_raw_perc": c_uint = 0;
    EVICTS_ON_CLOSE "evict_on_close_flag": bool = false;
    LINKED_FILES_KEPT "efc_size": c_uint = 0;
    /// 0 until it is set.
    READ_ATTEMPTS "metadata_read_attempts": c_uint = 0;
    COLLECTS_REFERENCES "gc_ref": c_uint = 0;
    RELAXED_CHECKS "rfic_flags": u64 = 0;
    // h5clear sets these by their names.
    CLEARS_STATUS "clear_status_flags": bool = false;
    TAKES_END_AS_FOUND "skip_eof_check": bool = false;
    /// Taking the end as it is found does this too.
    FORGETS_FREE_SPACE "null_fsm_addr": bool = false;
    #[cfg(feature = "mpi")]
    COMMUNICATOR "mpi_params_comm": Option<Arc<Communicator>> = None;
    #[cfg(feature = "mpi")]
    HINTS "mpi_params_info": Hints = Hints::default();
    #[cfg(feature = "mpi")]
    COLLECTIVE_READS "collective_metadata_read": Collective = Collective(false);
    #[cfg(feature = "mpi")]
    COLLECTIVE_WRITES "collective_metadata_write": bool = false;
} }

/// What is called after an object has been flushed.
#[derive(Clone, Copy, Default)]
pub(crate) struct FlushCallback {
    pub function: H5F_flush_cb_t,
    pub data: *mut c_void,
}

// SAFETY: the pointer is only handed back to the client.
unsafe impl Send for FlushCallback {}
// SAFETY: as above.
unsafe impl Sync for FlushCallback {}

impl PartialEq for FlushCallback {
    fn eq(&self, other: &Self) -> bool {
        let parts = |callback: &Self| (callback.function.map(|it| it as usize), callback.data);
        parts(self) == parts(other)
    }
}

/// The format versions that two of a client's bounds stand for.
pub(crate) fn check_bounds(
    low: H5F_libver_t,
    high: H5F_libver_t,
) -> Result<(FormatVersion, FormatVersion)> {
    let [Some(&low), Some(&high)] = [low, high].map(|bound| FormatVersion::ALL.get(bound as usize))
    else {
        bail!(ARGS, BADVALUE, "a library version bound is not valid");
    };
    let is_valid = low <= high && high != FormatVersion::Earliest;
    ensure!(is_valid, ARGS, BADVALUE, "invalid (low,high) combination of library version bound");
    Ok((low, high))
}

/// The lower and upper format bound.
pub(crate) fn format_bounds(list: &List) -> (FormatVersion, FormatVersion) {
    let version = |bound| FormatVersion::ALL.get(list.get(bound) as usize).copied();
    (version(&LOW_BOUND).unwrap_or_default(), version(&HIGH_BOUND).unwrap_or(FormatVersion::LATEST))
}

/// The locking that is in force for a file with this list.
pub(crate) fn locking(list: &List) -> Locking {
    let asked = match (list.get(&USES_LOCKS), list.get(&ACCEPTS_NO_LOCKS)) {
        (false, _) => Locking::Off,
        (true, false) => Locking::Required,
        (true, true) => Locking::BestEffort,
    };
    asked.in_force()
}

/// How the engine is to open a file with this list and these `H5F_ACC_` flags.
pub(crate) fn options(list: &List, flags: c_uint) -> OpenOptions {
    let (threshold, multiple) = (list.get(&ALIGNMENT_THRESHOLD), list.get(&ALIGNMENT));
    OpenOptions {
        // libhdf5 lets external raw data lie anywhere.
        allowed_folders: vec!["/".into()],
        alignment: (multiple > 1).then_some(Alignment { threshold, multiple }),
        swmr: flags & H5F_ACC_SWMR_READ != 0,
        locking: locking(list),
        s3: match crate::driver::Config::of(list) {
            crate::driver::Config::Ros3(config) => Some(Arc::new(config.settings())),
            _ => None,
        },
        ..OpenOptions::default()
    }
}

fn inspect(list: hid_t) -> Result<List> {
    plist::inspect(list, Class::FileAccess)
}

fn change(list: hid_t, change: impl FnOnce(&mut List)) -> Result<()> {
    plist::update(list, Class::FileAccess, |list| {
        change(list);
        Ok(())
    })
}
