//! Which driver a file access list names, and with which settings.

use std::ptr;
use std::sync::LazyLock;

use h5x_core::FileSet;

use super::*;
use crate::plist::Class;
use crate::plist::file_access::{DRIVER, RemoteConfig};

/// The value of the property that names a list's driver.
#[derive(Clone, PartialEq, Default)]
pub(crate) struct Setting {
    pub config: Config,
    /// What the driver was given to read, if it was chosen by name or number.
    pub text: Option<Arc<[u8]>>,
}

/// A driver and its settings.
#[derive(Clone, PartialEq)]
pub(crate) enum Config {
    Sec2,
    Stdio,
    Log,
    Direct(DirectConfig),
    Core(CoreConfig),
    Family(FamilyConfig, Members),
    Multi(Arc<MultiConfig>),
    Ros3(Arc<RemoteConfig>),
    /// Ranks share the file: through MPI-IO, or in a pool of RADOS.
    Parallel {
        pool: Option<Arc<str>>,
    },
    Client(Arc<ClientConfig>),
    /// `HDF5_DRIVER` names one that is not built in.
    Missing,
}

static DEFAULT: LazyLock<Config> = LazyLock::new(|| {
    match std::env::var_os("HDF5_DRIVER").unwrap_or_default().as_encoded_bytes() {
        b"" => Config::Sec2,
        b"split" => {
            let [meta, raw] =
                [".meta", ".raw"].map(|suffix| (suffix.as_bytes(), Members::default()));
            Config::Multi(Arc::new(MultiConfig::split(meta, raw)))
        }
        name => by_name(name)
            .filter(|&id| id::is_predefined(id))
            // SAFETY: every driver takes null.
            .and_then(|id| unsafe { Config::of_driver(id, ptr::null()) }.ok())
            .unwrap_or(Config::Missing),
    }
});

impl Default for Config {
    fn default() -> Self {
        DEFAULT.clone()
    }
}

// Clients see the next three through `H5Pget_driver_info`, so they have libhdf5's layouts.

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub(crate) struct CoreConfig {
    pub increment: usize,
    /// Whether the file is kept under its name too.
    pub stored: bool,
    pub tracks: bool,
    pub page_size: usize,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub(crate) struct DirectConfig {
    pub alignment: usize,
    pub block_size: usize,
    pub buffer_size: usize,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub(crate) struct FamilyConfig {
    pub member_size: hsize_t,
    member_access: hid_t,
}

impl Default for CoreConfig {
    fn default() -> Self {
        Self { increment: 1 << 20, stored: true, tracks: false, page_size: 512 << 10 }
    }
}

impl DirectConfig {
    /// 0 stands for each default.
    pub(crate) fn new(alignment: usize, block_size: usize, buffer_size: usize) -> Result<Self> {
        let or = |value, default| if value == 0 { default } else { value };
        let (block_size, buffer_size) = (or(block_size, 4096), or(buffer_size, 16 << 20));
        let is_whole = buffer_size.is_multiple_of(block_size);
        ensure!(is_whole, PLIST, BADVALUE, "copy buffer size must be a multiple of block size");
        Ok(Self { alignment: or(alignment, 4096), block_size, buffer_size })
    }
}

impl FamilyConfig {
    pub(crate) fn new(member_size: hsize_t) -> Self {
        Self { member_size, member_access: H5P_DEFAULT }
    }
}

/// The access list of a set's members.
#[derive(Clone)]
pub(crate) struct Members(List);

impl Members {
    pub(crate) fn of(list: hid_t) -> Result<Self> {
        if list == H5P_DEFAULT {
            Ok(Self::default())
        } else {
            plist::get(list, Class::FileAccess).map(Self)
        }
    }

    /// A new id of the list.
    pub(crate) fn register(&self) -> hid_t {
        id::register(self.0.clone())
    }

    pub(super) fn check_local(&self) -> Result<()> {
        let is_local = match Config::of(&self.0) {
            Config::Core(config) => config.stored,
            config => {
                matches!(config, Config::Sec2 | Config::Stdio | Config::Log | Config::Direct(_))
            }
        };
        ensure!(is_local, VFL, UNSUPPORTED, "the members of a set must be local files");
        Ok(())
    }
}

impl Default for Members {
    fn default() -> Self {
        let mut list = List::new(Class::FileAccess);
        // The default driver may be the set's own.
        list.set(&DRIVER, Setting { config: Config::Sec2, text: None });
        Self(list)
    }
}

impl PartialEq for Members {
    fn eq(&self, other: &Self) -> bool {
        Config::of(&self.0) == Config::of(&other.0)
    }
}

/// A client's driver, whose id this keeps valid, and a copy of the client's settings for it.
pub(crate) struct ClientConfig {
    id: hid_t,
    driver: Arc<Driver>,
    settings: *mut c_void,
}

// SAFETY: the settings are only handed back to the client.
unsafe impl Send for ClientConfig {}
// SAFETY: as above.
unsafe impl Sync for ClientConfig {}

impl ClientConfig {
    /// # Safety
    /// `settings` is null, or what this driver takes.
    unsafe fn new(id: hid_t, driver: Arc<Driver>, settings: *const c_void) -> Result<Self> {
        let size = driver.class.fapl_size;
        let copy = match driver.class.fapl_copy {
            _ if settings.is_null() => ptr::null_mut(),
            // SAFETY: the caller's promise.
            Some(copy) => unsafe { copy(settings) },
            None if size == 0 => bail!(PLIST, UNSUPPORTED, "no way to copy driver info"),
            // SAFETY: the driver says that its settings have this size.
            None => unsafe {
                let copy = libc::malloc(size);
                if copy.is_null() { copy } else { libc::memcpy(copy, settings, size) }
            },
        };
        ensure!(copy.is_null() == settings.is_null(), PLIST, CANTCOPY, "driver info copy failed");
        id::acquire(id)?;
        Ok(Self { id, driver, settings: copy })
    }
}

impl Drop for ClientConfig {
    fn drop(&mut self) {
        // SAFETY: the settings are null, or a copy that only this holds.
        unsafe {
            match self.driver.class.fapl_free {
                Some(free) if !self.settings.is_null() => _ = free(self.settings),
                _ => libc::free(self.settings),
            }
        }
        let _closed_by_client = id::release(self.id);
    }
}

impl PartialEq for ClientConfig {
    fn eq(&self, other: &Self) -> bool {
        let size = self.driver.class.fapl_size;
        let are_comparable = size > 0 && !self.settings.is_null() && !other.settings.is_null();
        // SAFETY: both belong to one driver, whose settings have this size.
        let same_bytes = || unsafe { libc::memcmp(self.settings, other.settings, size) == 0 };
        self.id == other.id && (self.settings == other.settings || (are_comparable && same_bytes()))
    }
}

impl Config {
    /// That of a file access list.
    pub(crate) fn of(list: &List) -> &Self {
        list.peek(&DRIVER).map_or_else(|| &*DEFAULT, |setting| &setting.config)
    }

    /// # Safety
    /// `settings` is null, or what this driver takes.
    pub(crate) unsafe fn of_driver(id: hid_t, settings: *const c_void) -> Result<Self> {
        /// # Safety
        /// `settings` is null or a `T`.
        unsafe fn read<T: Copy>(settings: *const c_void) -> Option<T> {
            // SAFETY: the caller's promise.
            unsafe { In::new(settings.cast()) }.read().ok()
        }
        let driver = id::get::<Driver>(id)?;
        // SAFETY: the caller's promise.
        unsafe {
            Ok(match driver.class.value {
                _ if !id::is_predefined(id) => {
                    Self::Client(Arc::new(ClientConfig::new(id, driver, settings)?))
                }
                H5_VFD_SEC2 => Self::Sec2,
                H5_VFD_STDIO => Self::Stdio,
                H5_VFD_LOG => Self::Log,
                H5_VFD_DIRECT => {
                    Self::Direct(read(settings).map_or_else(|| DirectConfig::new(0, 0, 0), Ok)?)
                }
                H5_VFD_CORE => Self::Core(read(settings).unwrap_or_default()),
                H5_VFD_FAMILY => {
                    let FamilyConfig { member_size, member_access } =
                        read(settings).unwrap_or(FamilyConfig::new(100 << 20));
                    Self::Family(FamilyConfig::new(member_size), Members::of(member_access)?)
                }
                H5_VFD_MULTI if settings.is_null() => Self::Multi(Arc::default()),
                H5_VFD_MULTI => bail!(VFL, UNSUPPORTED, "use H5Pset_fapl_multi for these settings"),
                H5_VFD_MPIO => Self::Parallel { pool: None },
                H5_VFD_ROS3 => Self::Ros3(RemoteConfig::new(read(settings))),
                _ => bail!(
                    VFL,
                    UNSUPPORTED,
                    "h5x does not have the {} driver",
                    driver.name.to_string_lossy()
                ),
            })
        }
    }

    /// The driver's id.
    pub(crate) fn driver(&self) -> hid_t {
        built_in(match self {
            Self::Sec2 | Self::Missing => H5_VFD_SEC2,
            Self::Stdio => H5_VFD_STDIO,
            Self::Log => H5_VFD_LOG,
            Self::Direct(_) => H5_VFD_DIRECT,
            Self::Core(_) => H5_VFD_CORE,
            Self::Family(..) => H5_VFD_FAMILY,
            Self::Multi(_) => H5_VFD_MULTI,
            Self::Ros3(_) => H5_VFD_ROS3,
            Self::Parallel { .. } => H5_VFD_MPIO,
            Self::Client(client) => return client.id,
        })
    }

    /// The settings as C sees them, or null.
    pub(crate) fn as_ptr(&self) -> *const c_void {
        match self {
            Self::Sec2
            | Self::Stdio
            | Self::Log
            | Self::Multi(_)
            | Self::Parallel { .. }
            | Self::Missing => ptr::null(),
            Self::Direct(config) => ptr::from_ref(config).cast(),
            Self::Core(config) => ptr::from_ref(config).cast(),
            Self::Family(config, _) => ptr::from_ref(config).cast(),
            Self::Ros3(config) => ptr::from_ref(&config.keys).cast(),
            Self::Client(client) => client.settings,
        }
    }

    /// What `H5F_CLOSE_DEFAULT` means for this driver.
    pub(crate) fn close_degree(&self) -> c_int {
        match self {
            Self::Client(client) => client.driver.class.fc_degree,
            Self::Parallel { pool: None } => crate::file::H5F_CLOSE_SEMI,
            _ => crate::file::H5F_CLOSE_WEAK,
        }
    }

    /// How this driver spreads a file over several.
    pub(crate) fn set(&self) -> Result<FileSet> {
        match self {
            Self::Family(FamilyConfig { member_size, .. }, members) => {
                members.check_local().map(|()| FileSet::Family { member_size: *member_size })
            }
            Self::Multi(config) => config.set(),
            Self::Ros3(_) => bail!(VFL, BADVALUE, "the ros3 driver opens only URLs"),
            Self::Missing => {
                bail!(VFL, UNSUPPORTED, "HDF5_DRIVER names a driver that h5x does not have")
            }
            _ => Ok(FileSet::Single),
        }
    }
}
