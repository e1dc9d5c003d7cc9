//! Creating, opening, flushing, closing and deleting files.

use std::ffi::CStr;

use h5x_core::OpenOptions;
use h5x_core::storage::Locking;

use super::request::{Request, decline};
use super::*;
use crate::plist::Class;
use crate::prelude::*;

fn file_name(name: &Str) -> Result<&CStr> {
    let name = name.c_str().filter(|name| !name.is_empty());
    name.ok_or_else(|| error!(ARGS, BADVALUE, "invalid file name"))
}

/// Opens or creates a file. `checked` has the flags and any creation list, if they are valid.
fn open(name: &Str, checked: Result<(c_uint, Option<List>)>, access: hid_t) -> Result<hid_t> {
    let access = plist::get(access, Class::FileAccess);
    match file_name(name).and_then(|name| Ok((name, checked?))) {
        Ok((name, (flags, creation))) => {
            Ok(Request::new(name, flags, &access?).fulfil(creation.as_ref())?.id())
        }
        Err(error) => {
            if let Ok(access) = access {
                decline(name.c_str().unwrap_or_default(), &access, &error);
            }
            Err(error)
        }
    }
}

/// Creates a file. Without `H5F_ACC_TRUNC`, an existing one is an error.
#[api(wrap(FILE, CANTCREATE, "unable to synchronously create file"), asynchronous = H5Fcreate_async)]
fn H5Fcreate(name: Str, flags: c_uint, create: hid_t, access: hid_t) -> Result<hid_t> {
    let check = || {
        let way = match flags & !H5F_ACC_SWMR_WRITE {
            0 | H5F_ACC_EXCL => H5F_ACC_EXCL,
            H5F_ACC_TRUNC => H5F_ACC_TRUNC,
            _ => bail!(ARGS, BADVALUE, "invalid flags for file creation"),
        };
        let create = plist::get(create, Class::FileCreate)?;
        Ok((flags | way | H5F_ACC_RDWR | H5F_ACC_CREAT, Some(create)))
    };
    open(&name, check(), access)
}

/// Opens a file. One that is open already is shared.
#[api(wrap(FILE, CANTOPENFILE, "unable to synchronously open file"), asynchronous = H5Fopen_async)]
fn H5Fopen(name: Str, flags: c_uint, access: hid_t) -> Result<hid_t> {
    let swmr = if flags & H5F_ACC_RDWR == 0 { H5F_ACC_SWMR_READ } else { H5F_ACC_SWMR_WRITE };
    let checked = match flags & !(H5F_ACC_RDWR | swmr) {
        0 => Ok((flags, None)),
        _ => Err(error!(ARGS, BADVALUE, "invalid file open flags")),
    };
    open(&name, checked, access)
}

/// A new id of an open file, which is not mounted anywhere.
#[api(wrap(FILE, CANTOPENFILE, "unable to synchronously reopen file"), asynchronous = H5Freopen_async)]
fn H5Freopen(file: hid_t) -> Result<hid_t> {
    let first = id::get::<Opening>(file)?;
    Ok(Opening::new(first.shared.clone(), first.name(), first.access().clone()).id())
}

/// Commits the file of `object`: all of its changes reach it or, if the program dies first, none.
#[api(wrap(FILE, CANTFLUSH, "unable to synchronously flush file"), asynchronous = H5Fflush_async)]
fn H5Fflush(object: hid_t, scope: H5F_scope_t) -> Result<()> {
    let opening = Opening::of(object)?;
    if scope != H5F_SCOPE_GLOBAL || !opening.has_mounts() {
        return opening.shared.flush();
    }
    mount::joined_to(&opening)
        .iter()
        .map(|opening| opening.shared.flush())
        .fold(Ok(()), Result::and)
}

/// Commits a file and gives up its id. Its close degree says what becomes of its open objects.
#[api(asynchronous = H5Fclose_async)]
fn H5Fclose(file: hid_t) -> Result<()> {
    let opening = id::get::<Opening>(file)?;
    if opening.shared.degree == H5F_CLOSE_SEMI && id::count(file)? == 1 {
        ensure!(
            !objects::has_any(&opening),
            FILE,
            CANTCLOSEFILE,
            "can't close file, there are objects still open"
        );
    }
    drop(opening);
    id::close::<Opening>(file).context(Major::FILE, Minor::CANTCLOSEFILE, "unable to close file")
}

/// Whether a file that exists is an HDF5 file, as the driver of `access` sees it.
#[api(wrap(FILE, NOTHDF5, "unable to determine if file is accessible as HDF5"))]
fn H5Fis_accessible(name: Str, access: hid_t) -> Result<bool> {
    let mut access = plist::get(access, Class::FileAccess)?;
    access.set(&plist::file_access::USES_LOCKS, false);
    let request = Request::new(file_name(&name)?, H5F_ACC_RDONLY, &access);
    if request.find_open()?.is_some() {
        return Ok(true);
    }
    let s3 = plist::file_access::options(&access, H5F_ACC_RDONLY).s3;
    let options = OpenOptions { locking: Locking::Off, s3, ..OpenOptions::default() };
    match request.open(&options, &|| Ok(Default::default())) {
        Ok((file, ..)) => Ok(file.close().map(|()| true)?),
        Err(error) => match error.first_cause() {
            Some(Minor::NOTHDF5) => Ok(false),
            Some(Minor::TRUNCATED | Minor::CANTLOAD | Minor::CANTLOCKFILE) => Ok(true),
            _ => Err(error),
        },
    }
}

/// `H5Fis_accessible` with the default driver.
#[api]
fn H5Fis_hdf5(name: Str) -> Result<bool> {
    H5Fis_accessible(name, H5P_DEFAULT)
}

/// Deletes an HDF5 file, or all members of a set.
#[api(wrap(FILE, CANTDELETEFILE, "unable to delete the file"))]
fn H5Fdelete(name: Str, access: hid_t) -> Result<()> {
    ensure!(H5Fis_accessible(name, access)?, FILE, NOTHDF5, "not an HDF5 file");
    delete(file_name(&name)?, &plist::get(access, Class::FileAccess)?)
}
