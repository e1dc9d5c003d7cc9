//! H5VL: the native connector, which is the only one.

mod refusals;
mod types;

pub(crate) use self::refusals::refused;
use self::types::*;
use crate::file::Opening;
use crate::plist::Class;
use crate::prelude::*;

const NATIVE: hid_t = id::predefined(id::H5I_VOL, 0);
const NATIVE_NAME: &[u8] = b"native";
/// All `H5VL_CAP_FLAG_` flags but those for threads, asynchronous calls and maps, as in libhdf5.
const CAPABILITIES: u64 = 0x1f_ffff_9ffc;

#[unsafe(no_mangle)]
static H5VL_NATIVE_g: hid_t = NATIVE;
/// No connector has this id.
#[unsafe(no_mangle)]
static H5VL_PASSTHRU_g: hid_t = id::predefined(id::H5I_VOL, 1);

struct Connector;

impl Handle for Connector {
    const KIND: id::H5I_type_t = id::H5I_VOL;
    const NOUN: &str = "a VOL connector";
}

/// Registers the predefined ids.
pub(crate) fn predefine() {
    id::define(NATIVE, Connector);
}

fn check(connector: hid_t) -> Result<()> {
    id::get::<Connector>(connector).map(drop)
}

/// A new id of the native connector, if that is the one asked for.
fn register(is_native: bool) -> Result<hid_t> {
    ensure!(is_native, VOL, UNSUPPORTED, "h5x has only the native VOL connector");
    Ok(id::register(Connector))
}

/// A new id of the connector with this name, which must be the native one.
#[api]
fn H5VLregister_connector_by_name(name: Str, setup: hid_t) -> Result<hid_t> {
    plist::get(setup, Class::VolInitialize)?;
    H5VLget_connector_id_by_name(name)
}

/// A new id of the connector with this number, which must be the native one.
#[api]
fn H5VLregister_connector_by_value(value: H5VL_class_value_t, setup: hid_t) -> Result<hid_t> {
    plist::get(setup, Class::VolInitialize)?;
    H5VLget_connector_id_by_value(value)
}

/// Whether this is the native connector's name.
#[api]
fn H5VLis_connector_registered_by_name(name: Str) -> Result<bool> {
    Ok(name.bytes()? == NATIVE_NAME)
}

/// Whether this is the native connector's number.
#[api]
fn H5VLis_connector_registered_by_value(value: H5VL_class_value_t) -> Result<bool> {
    Ok(value == H5VL_NATIVE_VALUE)
}

/// A new id of the connector with this name.
#[api]
fn H5VLget_connector_id_by_name(name: Str) -> Result<hid_t> {
    register(H5VLis_connector_registered_by_name(name)?)
}

/// A new id of the connector with this number.
#[api]
fn H5VLget_connector_id_by_value(value: H5VL_class_value_t) -> Result<hid_t> {
    register(H5VLis_connector_registered_by_value(value)?)
}

/// A new id of the connector of a file or object.
#[api]
fn H5VLget_connector_id(object: hid_t) -> Result<hid_t> {
    Opening::of(object).and_then(|_| register(true))
}

/// Copies the name of the connector of a file or object, and returns its length.
#[api]
fn H5VLget_connector_name(object: hid_t, name: Out<c_char>, size: usize) -> Result<isize> {
    // SAFETY: the caller has room for `size` bytes.
    Opening::of(object).map(|_| unsafe { copy_name(NATIVE_NAME, name, size) })
}

/// Closes a connector's id.
#[api]
fn H5VLclose(connector: hid_t) -> Result<()> {
    id::close::<Connector>(connector)
}

/// Fails, since the native connector stays.
#[api]
fn H5VLunregister_connector(connector: hid_t) -> Result<()> {
    check(connector)?;
    bail!(VOL, BADVALUE, "unregistering the native VOL connector is not allowed")
}

/// Gives true for any file or object.
#[api]
fn H5VLobject_is_native(object: hid_t, is_native: Out<bool>) -> Result<()> {
    Opening::of(object)?;
    Ok(is_native.write(true)?)
}

/// Gives 0, since any two connectors are the same.
#[api]
fn H5VLcmp_connector_cls(order: Out<c_int>, first: hid_t, second: hid_t) -> Result<()> {
    check(first).and(check(second)).map(|()| order.offer(0))
}

/// Gives a connector's `H5VL_CAP_FLAG_` flags.
#[api]
fn H5VLget_cap_flags(connector: hid_t, flags: Out<u64>) -> Result<()> {
    check(connector).map(|()| flags.offer(CAPABILITIES))
}

/// Gives a connector's number.
#[api]
fn H5VLget_value(connector: hid_t, value: Out<H5VL_class_value_t>) -> Result<()> {
    check(connector).map(|()| value.offer(H5VL_NATIVE_VALUE))
}

/// Gives null, since the native connector has no settings.
#[api]
fn H5VLconnector_str_to_info(
    _text: Str,
    connector: hid_t,
    settings: Out<*mut c_void>,
) -> Result<()> {
    check(connector).map(|()| settings.offer(std::ptr::null_mut()))
}

/// Does nothing, since the native connector has no settings.
#[api]
fn H5VLfree_connector_info(connector: hid_t, _settings: *mut c_void) -> Result<()> {
    check(connector)
}

/// Gives the `H5VL_OPT_QUERY_` flags of one of the native connector's own operations.
#[api]
fn H5VLquery_optional(
    object: hid_t,
    class: H5VL_subclass_t,
    operation: c_int,
    flags: Out<u64>,
) -> Result<()> {
    let operations: &[u8] = match class {
        H5VL_SUBCLS_ATTR => &[65],
        H5VL_SUBCLS_DATASET => &[17, 9, 9, 9, 9, 9, 3, 5, 9, 9],
        H5VL_SUBCLS_FILE => &[
            17, 11, 9, 9, 9, 9, 9, 9, 9, 9, 17, 17, 9, 85, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0,
            0, 1,
        ],
        H5VL_SUBCLS_GROUP => &[65, 9],
        H5VL_SUBCLS_OBJECT => &[9, 17, 1, 1, 1, 9],
        _ => &[],
    };
    Opening::of(object)?;
    let found = operations.get(operation as usize).filter(|&&flags| flags != 0);
    let found = found.ok_or_else(|| error!(VOL, UNSUPPORTED, "unknown optional operation"))?;
    Ok(flags.write((*found).into())?)
}

/// Gives the token of the object at an address.
#[api]
fn H5VLnative_addr_to_token(place: hid_t, address: haddr_t, token: Out<H5O_token_t>) -> Result<()> {
    let mut bytes =
        if address == HADDR_UNDEF { [0xff; 16] } else { u128::from(address).to_le_bytes() };
    bytes[token_size(place)?..].fill(0);
    Ok(token.write(H5O_token_t { __data: bytes })?)
}

/// Gives the address of the object that has a token.
#[api]
fn H5VLnative_token_to_addr(place: hid_t, token: H5O_token_t, address: Out<haddr_t>) -> Result<()> {
    let bytes = &token.__data[..token_size(place)?];
    let value = bytes.iter().take(8).rfold(0, |value, &byte| value << 8 | haddr_t::from(byte));
    Ok(address.write(if bytes.iter().all(|&byte| byte == 0xff) { HADDR_UNDEF } else { value })?)
}

fn token_size(place: hid_t) -> Result<usize> {
    Ok(Opening::of(place)?.file().superblock().widths.address().min(size_of::<H5O_token_t>()))
}

/// What stands for a file or object in `H5VLfile_get`.
#[api]
fn H5VLobject(object: hid_t) -> Result<*mut c_void> {
    Opening::of(object).map(|_| std::ptr::without_provenance_mut(object as usize))
}

/// Answers `H5VL_FILE_GET_CONT_INFO`, and no other question, for what `H5VLobject` gave.
#[api]
fn H5VLfile_get(
    object: *mut c_void,
    connector: hid_t,
    question: Out<H5VL_file_get_args_t>,
    _transfer: hid_t,
    _request: Out<*mut c_void>,
) -> Result<()> {
    check(connector)?;
    let H5VL_file_get_args_t { op_type, info } = question.as_input().read()?;
    ensure!(op_type == H5VL_FILE_GET_CONT_INFO, VOL, UNSUPPORTED, "use the H5F call for this");
    let token_size = token_size(object.addr() as hid_t)?;
    let answer = H5VL_file_cont_info_t {
        version: 1,
        feature_flags: 0,
        token_size,
        blob_id_size: token_size + 4,
    };
    // SAFETY: that question names a place for its answer.
    Ok(unsafe { Out::new(info) }.write(answer)?)
}

/// Accepts the native connector.
#[api]
fn H5Pset_vol(list: hid_t, connector: hid_t, _settings: *const c_void) -> Result<()> {
    plist::inspect(list, Class::FileAccess).and(check(connector))
}

/// Gives a new id of the native connector.
#[api]
fn H5Pget_vol_id(list: hid_t, connector: Out<hid_t>) -> Result<()> {
    plist::get(list, Class::FileAccess)?;
    if connector.is_null() { Ok(()) } else { register(true).map(|id| connector.offer(id)) }
}

/// Gives null, since the native connector has no settings.
#[api]
fn H5Pget_vol_info(list: hid_t, settings: Out<*mut c_void>) -> Result<()> {
    plist::get(list, Class::FileAccess).map(|_| settings.offer(std::ptr::null_mut()))
}

/// Gives the native connector's `H5VL_CAP_FLAG_` flags.
#[api]
fn H5Pget_vol_cap_flags(list: hid_t, flags: Out<u64>) -> Result<()> {
    plist::get(list, Class::FileAccess).map(|_| flags.offer(CAPABILITIES))
}
