//! The calls that choose a list's driver.

use std::ffi::c_ulonglong;

use super::*;
use crate::driver::{
    self, Config, CoreConfig, DirectConfig, FamilyConfig, H5FD_class_value_t, Members, MultiConfig,
};
use crate::library::memory::allocate_string;

pub(super) fn choose(list: hid_t, config: Config) -> Result<()> {
    plist::write(list, &DRIVER, Setting { config, text: None })
}

pub(super) fn chosen(list: hid_t) -> Result<Config> {
    Ok(plist::read(list, &DRIVER)?.config)
}

pub(super) fn other_driver() -> Error {
    error!(PLIST, BADVALUE, "incorrect VFL driver")
}

/// Chooses a driver by its id, with a copy of its own kind of settings.
#[api]
fn H5Pset_driver(list: hid_t, driver: hid_t, settings: *const c_void) -> Result<()> {
    // SAFETY: the caller passes null or what that driver takes.
    choose(list, unsafe { Config::of_driver(driver, settings) }?)
}

fn choose_registered(list: hid_t, driver: Option<hid_t>, text: Str) -> Result<()> {
    let missing =
        || error!(VFL, CANTREGISTER, "no such driver is registered; h5x loads no driver plugins");
    // SAFETY: every driver takes null.
    let config = unsafe { Config::of_driver(driver.ok_or_else(missing)?, std::ptr::null()) }?;
    plist::write(list, &DRIVER, Setting { config, text: text.optional().map(Arc::from) })
}

/// Chooses a registered driver by its name, with a text for it to read.
#[api]
fn H5Pset_driver_by_name(list: hid_t, name: Str, text: Str) -> Result<()> {
    choose_registered(list, driver::by_name(name.name()?), text)
}

/// Chooses a registered driver by its number, with a text for it to read.
#[api]
fn H5Pset_driver_by_value(list: hid_t, value: H5FD_class_value_t, text: Str) -> Result<()> {
    choose_registered(list, driver::by_value(value), text)
}

/// The id of the list's driver, which the caller does not close.
#[api]
fn H5Pget_driver(list: hid_t) -> Result<hid_t> {
    Ok(chosen(list)?.driver())
}

/// The list's own copy of its driver's settings, or null.
#[api]
fn H5Pget_driver_info(list: hid_t) -> Result<*const c_void> {
    Ok(inspect(list)?.peek(&DRIVER).map_or(std::ptr::null(), |setting| setting.config.as_ptr()))
}

/// Copies the text that the driver was chosen with, and returns its length.
#[api]
fn H5Pget_driver_config_str(list: hid_t, text: Out<c_char>, size: usize) -> Result<isize> {
    ensure!(!text.is_null() || size == 0, ARGS, BADVALUE, "a size without a buffer");
    let found = plist::read(list, &DRIVER)?.text;
    // SAFETY: the caller has room for `size` bytes.
    Ok(found.map_or(0, |found| unsafe { copy_name(&found, text, size) }))
}

/// Chooses the default driver, for a local file.
#[api]
fn H5Pset_fapl_sec2(list: hid_t) -> Result<()> {
    choose(list, Config::Sec2)
}

/// Chooses the stdio driver, which works as the default one does.
#[api]
fn H5Pset_fapl_stdio(list: hid_t) -> Result<()> {
    choose(list, Config::Stdio)
}

/// Chooses the log driver, which works as the default one does and writes no log.
#[api(hint)]
fn H5Pset_fapl_log(list: hid_t, _path: Str, _flags: c_ulonglong, _size: usize) -> Result<()> {
    choose(list, Config::Log)
}

/// Chooses the direct driver, which works as the default one does.
#[api(hint)]
fn H5Pset_fapl_direct(
    list: hid_t,
    alignment: usize,
    block_size: usize,
    buffer_size: usize,
) -> Result<()> {
    choose(list, Config::Direct(DirectConfig::new(alignment, block_size, buffer_size)?))
}

/// Gives what `H5Pset_fapl_direct` sets.
#[api]
fn H5Pget_fapl_direct(
    list: hid_t,
    alignment: Out<usize>,
    block_size: Out<usize>,
    buffer_size: Out<usize>,
) -> Result<()> {
    let Config::Direct(config) = chosen(list)? else { return Err(other_driver()) };
    alignment.offer(config.alignment);
    block_size.offer(config.block_size);
    buffer_size.offer(config.buffer_size);
    Ok(())
}

/// Keeps files in memory that grows by `increment`, and with `stored` under their names too.
#[api]
fn H5Pset_fapl_core(list: hid_t, increment: usize, stored: bool) -> Result<()> {
    choose(list, Config::Core(CoreConfig { increment, stored, ..CoreConfig::default() }))
}

fn core_config(list: hid_t) -> Result<CoreConfig> {
    if let Config::Core(config) = chosen(list)? { Ok(config) } else { Err(other_driver()) }
}

/// Gives what `H5Pset_fapl_core` sets.
#[api]
fn H5Pget_fapl_core(list: hid_t, increment: Out<usize>, stored: Out<bool>) -> Result<()> {
    let config = core_config(list)?;
    increment.offer(config.increment);
    stored.offer(config.stored);
    Ok(())
}

/// The core driver always stores only what has changed.
#[api(hint)]
fn H5Pset_core_write_tracking(list: hid_t, tracks: bool, page_size: usize) -> Result<()> {
    ensure!(page_size > 0, ARGS, BADVALUE, "the page size cannot be zero");
    choose(list, Config::Core(CoreConfig { tracks, page_size, ..core_config(list)? }))
}

/// Gives what `H5Pset_core_write_tracking` sets.
#[api]
fn H5Pget_core_write_tracking(list: hid_t, tracks: Out<bool>, page_size: Out<usize>) -> Result<()> {
    let config = core_config(list)?;
    tracks.offer(config.tracks);
    page_size.offer(config.page_size);
    Ok(())
}

/// Spreads a file over numbered local files of one size. Its name is a pattern such as `a%d.h5`.
#[api]
fn H5Pset_fapl_family(list: hid_t, member_size: hsize_t, member_access: hid_t) -> Result<()> {
    choose(list, Config::Family(FamilyConfig::new(member_size), Members::of(member_access)?))
}

/// Gives what `H5Pset_fapl_family` sets. The caller closes the members' list.
#[api]
fn H5Pget_fapl_family(
    list: hid_t,
    member_size: Out<hsize_t>,
    member_access: Out<hid_t>,
) -> Result<()> {
    let Config::Family(config, members) = chosen(list)? else { return Err(other_driver()) };
    member_size.offer(config.member_size);
    if !member_access.is_null() {
        member_access.offer(members.register());
    }
    Ok(())
}

/// Keeps metadata and raw data in two local files, named by a suffix or by a pattern with `%s`.
#[api]
fn H5Pset_fapl_split(
    list: hid_t,
    meta_suffix: Str,
    meta_access: hid_t,
    raw_suffix: Str,
    raw_access: hid_t,
) -> Result<()> {
    let meta = (meta_suffix.optional().unwrap_or(b".meta"), Members::of(meta_access)?);
    let raw = (raw_suffix.optional().unwrap_or(b".raw"), Members::of(raw_access)?);
    choose(list, Config::Multi(Arc::new(MultiConfig::split(meta, raw))))
}

/// Keeps each kind of block in the local file that `map` names. Each array has one entry per kind.
#[api]
fn H5Pset_fapl_multi(
    list: hid_t,
    map: In<H5FD_mem_t>,
    access: In<hid_t>,
    names: In<Str>,
    starts: In<haddr_t>,
    relaxed: bool,
) -> Result<()> {
    fn entries<T: Copy>(array: In<T>) -> Option<[T; MultiConfig::KINDS]> {
        // SAFETY: the caller passes null or one entry per kind.
        unsafe { In::new(array.as_ptr().cast()) }.read().ok()
    }
    let mut config = MultiConfig { relaxed, ..MultiConfig::default() };
    config.map = entries(map).unwrap_or(config.map);
    config.starts = entries(starts).unwrap_or(config.starts);
    // The entries of kinds that have no member of their own may be unset.
    for member in config.members()? {
        if let Some(access) = entries(access) {
            config.access[member] = Members::of(access[member])?;
        }
        if let Some(names) = entries(names) {
            config.names[member] = Some(names[member].name()?.into());
        }
    }
    choose(list, Config::Multi(Arc::new(config)))
}

/// Gives what `H5Pset_fapl_multi` sets. The caller closes the lists and frees the names.
#[api]
fn H5Pget_fapl_multi(
    list: hid_t,
    map: Out<H5FD_mem_t>,
    access: Out<hid_t>,
    names: Out<*mut c_char>,
    starts: Out<haddr_t>,
    relaxed: Out<bool>,
) -> Result<()> {
    let Config::Multi(config) = chosen(list)? else { return Err(other_driver()) };
    let copy =
        |name: &Option<Vec<u8>>| name.as_deref().map_or(Ok(std::ptr::null_mut()), allocate_string);
    // SAFETY: each array is null or has one entry per kind.
    unsafe {
        map.offer_all(&config.map);
        starts.offer_all(&config.starts);
        if !names.is_null() {
            names.offer_all(&config.names.iter().map(copy).collect::<Result<Vec<_>>>()?);
        }
        if !access.is_null() {
            access.offer_all(&config.access.each_ref().map(Members::register));
        }
    }
    relaxed.offer(config.relaxed);
    Ok(())
}

crate::vol::refused! {
    "h5x does not have the onion and splitter drivers":
    H5Pset_fapl_onion, H5Pget_fapl_onion, H5FDonion_get_revision_count,
    H5Pset_fapl_splitter, H5Pget_fapl_splitter,
}
