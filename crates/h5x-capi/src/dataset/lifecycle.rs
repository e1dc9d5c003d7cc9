//! Creating, opening, flushing and closing datasets.

use h5x_core::ObjectKind;

use super::OpenDataset;
use super::create::NewDataset;
use crate::object::Location;
use crate::plist::Class;
use crate::prelude::*;

/// Creates a dataset at a path, and opens it.
#[api(
    wrap(DATASET, CANTCREATE, "unable to synchronously create dataset"),
    asynchronous = H5Dcreate_async
)]
fn H5Dcreate2(
    start: hid_t,
    path: Str,
    datatype: hid_t,
    space: hid_t,
    link_create: hid_t,
    create: hid_t,
    access: hid_t,
) -> Result<hid_t> {
    NewDataset::new(datatype, space, create, access)?.create(start, path.name()?, link_create)
}

/// Like `H5Dcreate2`, with default link creation and access lists.
#[api(wrap(DATASET, CANTINIT, "unable to create dataset"))]
fn H5Dcreate1(
    start: hid_t,
    path: Str,
    datatype: hid_t,
    space: hid_t,
    create: hid_t,
) -> Result<hid_t> {
    H5Dcreate2(start, path, datatype, space, H5P_DEFAULT, create, H5P_DEFAULT)
}

/// Creates a dataset that is kept only if `H5Olink` gives it a name.
#[api(wrap(DATASET, CANTINIT, "unable to create dataset"))]
fn H5Dcreate_anon(
    place: hid_t,
    datatype: hid_t,
    space: hid_t,
    create: hid_t,
    access: hid_t,
) -> Result<hid_t> {
    NewDataset::new(datatype, space, create, access)?.create_anonymous(place)
}

/// Opens the dataset at a path.
#[api(
    wrap(DATASET, CANTOPENOBJ, "unable to synchronously open dataset"),
    asynchronous = H5Dopen_async
)]
fn H5Dopen2(start: hid_t, path: Str, access: hid_t) -> Result<hid_t> {
    let access = plist::get(access, Class::DatasetAccess)?;
    let location = Location::of(start)?.open(path.name()?, &access)?;
    ensure!(location.object().kind() == ObjectKind::Dataset, DATASET, BADTYPE, "not a dataset");
    Ok(id::register(OpenDataset::open(location, access)?))
}

/// Like `H5Dopen2`, with a default access list.
#[api(wrap(DATASET, CANTOPENOBJ, "unable to open dataset"))]
fn H5Dopen1(start: hid_t, path: Str) -> Result<hid_t> {
    H5Dopen2(start, path, H5P_DEFAULT)
}

/// Closes a dataset.
#[api(asynchronous = H5Dclose_async)]
fn H5Dclose(dataset: hid_t) -> Result<()> {
    id::close::<OpenDataset>(dataset)
}

/// Commits the changes to a dataset, with all others to its file.
#[api]
fn H5Dflush(dataset: hid_t) -> Result<()> {
    let flushed = id::get::<OpenDataset>(dataset)?.location().opening().flush_object(dataset);
    flushed.context(Major::DATASET, Minor::CANTFLUSH, "unable to flush dataset")
}

/// Catches up with a SWMR writer, and with the sources of a virtual dataset.
#[api]
fn H5Drefresh(dataset: hid_t) -> Result<()> {
    let open = id::get::<OpenDataset>(dataset)?;
    open.dataset().refresh().context(Major::DATASET, Minor::CANTLOAD, "unable to refresh dataset")
}

/// Gives a dataset a layout and a chunk index that HDF5 1.8 reads.
#[api(wrap(DATASET, CANTUPDATE, "can't convert dataset format"))]
fn H5Dformat_convert(dataset: hid_t) -> Result<()> {
    Ok(id::get::<OpenDataset>(dataset)?.dataset().downgrade_layout()?)
}
