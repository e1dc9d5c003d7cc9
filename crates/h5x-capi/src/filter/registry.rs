//! Which filters there are.

use h5x_core::filters::plugin::{self, Supplied};
use h5x_core::filters::stored_name;
use parking_lot::Mutex;

use super::types::*;
use crate::dataset::OpenDataset;
use crate::prelude::*;

/// The built-in filters that a client has unregistered. They still read and write, but count as
/// missing until they are registered again.
static WITHDRAWN: Mutex<Vec<u16>> = Mutex::new(Vec::new());

/// `filter` as a file stores it.
pub(crate) fn checked_id(filter: H5Z_filter_t) -> Result<u16> {
    filter.try_into().map_err(|_| error!(ARGS, BADVALUE, "invalid filter identification number"))
}

fn client_id(filter: H5Z_filter_t) -> Result<u16> {
    let id = checked_id(filter)?;
    ensure!(filter >= H5Z_FILTER_RESERVED, ARGS, BADVALUE, "unable to modify predefined filters");
    Ok(id)
}

fn is_offered(id: u16) -> bool {
    plugin::is_built_in(id) && !WITHDRAWN.lock().contains(&id)
}

/// Whether the filter is built in or registered, or a plugin supplies it.
pub(crate) fn is_available(id: u16) -> bool {
    is_offered(id) || plugin::find(id).is_ok()
}

/// The `H5Z_FILTER_CONFIG_` flags of a filter that is available.
pub(crate) fn abilities(id: u16) -> Option<c_uint> {
    let flags = |encodes: bool, decodes: bool| {
        (c_uint::from(encodes) * H5Z_FILTER_CONFIG_ENCODE_ENABLED)
            | (c_uint::from(decodes) * H5Z_FILTER_CONFIG_DECODE_ENABLED)
    };
    if is_offered(id) {
        return Some(flags(true, true));
    }
    plugin::find(id).ok().map(|filter| flags(filter.can_encode, filter.can_decode))
}

/// What a filter calls itself, without looking for a plugin.
pub(crate) fn name(id: u16) -> Option<Vec<u8>> {
    match plugin::registered(id) {
        Some(filter) => filter.name.clone(),
        None => stored_name(id).filter(|_| plugin::is_built_in(id)).map(Vec::from),
    }
}

/// Adds or replaces a filter, given as an `H5Z_class2_t` or an `H5Z_class1_t`.
#[api]
fn H5Zregister(class: In<u8>) -> Result<()> {
    ensure!(!class.is_null(), ARGS, BADVALUE, "invalid filter class");
    // SAFETY: both structures start with an `int`. That is 1 in the newer one, and in the older
    // one a filter's number, which a client cannot choose to be 1.
    let class = unsafe {
        if In::<c_int>::new(class.as_ptr().cast()).read()? == H5Z_CLASS_T_VERS {
            In::<H5Z_class2_t>::new(class.as_ptr().cast()).read()?
        } else {
            let H5Z_class1_t { id, name, can_apply, set_local, filter } =
                In::new(class.as_ptr().cast()).read()?;
            let (version, encoder_present, decoder_present) = (H5Z_CLASS_T_VERS, 1, 1);
            H5Z_class2_t {
                version,
                id,
                encoder_present,
                decoder_present,
                name,
                can_apply,
                set_local,
                filter,
            }
        }
    };
    let id = client_id(class.id)?;
    // SAFETY: the two structures are the same C type, and the caller vouches for its content.
    let filter = unsafe { Supplied::new(&*(&raw const class).cast::<plugin::Class>()) };
    plugin::register(filter.ok_or_else(|| error!(ARGS, BADVALUE, "no filter function specified"))?);
    WITHDRAWN.lock().retain(|&other| other != id);
    Ok(())
}

/// Removes a filter that no open dataset uses.
#[api]
fn H5Zunregister(filter: H5Z_filter_t) -> Result<()> {
    let id = client_id(filter)?;
    unregister(id).context(Major::PLINE, Minor::CANTINIT, "unable to unregister filter")
}

fn unregister(id: u16) -> Result<()> {
    let is_known = is_offered(id) || plugin::registered(id).is_some();
    ensure!(is_known, PLINE, NOTFOUND, "filter is not registered");
    let mut open = id::all(id::H5I_DATASET).into_iter().filter_map(id::find::<OpenDataset>);
    ensure!(
        !open.any(|open| open.dataset().filters().filters.iter().any(|filter| filter.id == id)),
        PLINE,
        CANTRELEASE,
        "can't unregister filter because a dataset is still using it"
    );
    plugin::unregister(id);
    if is_offered(id) {
        WITHDRAWN.lock().push(id);
    }
    Ok(())
}

/// Tells whether a filter is built in or registered, or a plugin supplies it.
#[api]
fn H5Zfilter_avail(filter: H5Z_filter_t) -> Result<bool> {
    Ok(is_available(checked_id(filter)?))
}

/// Tells whether a filter can encode and decode.
#[api(wrap(PLINE, CANTGET, "Filter info not retrieved"))]
fn H5Zget_filter_info(filter: H5Z_filter_t, flags: Out<c_uint>) -> Result<()> {
    let Some(found) = abilities(checked_id(filter)?) else {
        bail!(PLINE, NOTFOUND, "required filter {filter} is not registered");
    };
    flags.offer(found);
    Ok(())
}
