//! Files that the ranks of a communicator open together.

use std::any::Any;
use std::borrow::Cow;
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use h5x_core::collective::Team;
use h5x_core::storage::Access;
use h5x_core::{CreateOptions, File, FileId, OpenOptions, Url};
use h5x_mpi::Ranks;
use h5x_mpi::mpi::ffi;
use h5x_mpi::raw::check;

use super::handles::{Communicator, mpi};
use crate::driver::Config;
use crate::file::{Opening, explain};
use crate::plist::file_access::{COMMUNICATOR, HINTS};
use crate::prelude::*;

/// What `name` stands for with this access list.
fn locate<'a>(name: &'a Path, list: &List) -> Result<Cow<'a, Path>> {
    match (Config::of(list), Url::of(name)) {
        (Config::Parallel { pool: Some(pool) }, None) => {
            let name =
                name.to_str().ok_or_else(|| error!(ARGS, BADVALUE, "the name is not UTF-8"))?;
            Ok(Cow::Owned(format!("rados://{pool}/{name}").into()))
        }
        _ => Ok(name.into()),
    }
}

/// A list whose driver was chosen by its name may have none.
fn communicator(list: &List) -> Result<Arc<Communicator>> {
    list.get(&COMMUNICATOR).map_or_else(|| Communicator::world().map(Arc::new), Ok)
}

fn ranks(list: &List) -> Result<Box<Ranks>> {
    let (communicator, info) = (communicator(list)?, list.get(&HINTS).to_info()?);
    // SAFETY: both handles are valid.
    Ok(Box::new(unsafe { Ranks::from_raw(communicator.0, info.0) }?))
}

/// Tells the other ranks of `list`, if it has any, why this one will not open the file with them.
pub(crate) fn decline(name: &Path, list: &List, cause: &Error) {
    if let Config::Parallel { .. } = Config::of(list)
        && let Ok(ranks) = ranks(list)
    {
        let path = locate(name, list).unwrap_or(name.into());
        File::decline_collective(ranks, &path, &cause.for_other_ranks());
    }
}

/// Opens a file, or creates it with the settings that `creation` gives.
pub(crate) fn open(
    name: &Path,
    list: &List,
    access: Access,
    options: &OpenOptions,
    creation: &dyn Fn() -> Result<CreateOptions>,
) -> Result<File> {
    let path = locate(name, list).inspect_err(|error| decline(name, list, error))?;
    let ranks = ranks(list)?;
    let file = if let Access::Create { replace } = access {
        File::create_collective(ranks, &*path, &CreateOptions { replace, ..creation()? })
    } else {
        File::open_collective(ranks, &*path, options, access)
    };
    file.map_err(|error| explain(error, &path))
}

/// Whether `name` and `list` ask for the `file` that was opened with `its_list`, on the same ranks.
pub(crate) fn is_same(name: &Path, list: &List, file: &File, its_list: &List) -> bool {
    let is_it = |path: Cow<'_, Path>| match Url::of(&path) {
        Some(url) => file.url() == Some(url),
        None => FileId::of(&path).is_ok_and(|id| id == file.id()),
    };
    file.team().is_some()
        && list.get(&COMMUNICATOR) == its_list.get(&COMMUNICATOR)
        && locate(name, list).is_ok_and(is_it)
}

/// Deletes a file, and gives all ranks the result.
pub(crate) fn delete(name: &Path, list: &List, options: &OpenOptions) -> Result<()> {
    let path = locate(name, list)?;
    let delete = || {
        if let Some(url) = Url::of(&path) {
            return url.delete(options).map_err(|error| explain(error, &path));
        }
        let name = CString::new(path.as_os_str().as_bytes()).unwrap_or_default();
        let info = list.get(&HINTS).to_info()?;
        // SAFETY: the name is terminated, and the handle valid.
        mpi(|| check(unsafe { ffi::MPI_File_delete(name.as_ptr(), info.0) }))
    };
    communicator(list)?.on_first_rank(delete)
}

/// Sets the hints of `list` to those that are in force for `file`.
pub(crate) fn add_hints(list: &mut List, file: &File) {
    let in_force = file.team().map(Team::hints).unwrap_or_default();
    if !in_force.is_empty() {
        let mut hints = list.get(&HINTS);
        hints.0.get_or_insert_default().extend(in_force);
        list.set(&HINTS, hints);
    }
}

/// A pointer to the file's `MPI_File`.
pub(crate) fn handle(file: &File) -> Result<*mut c_void> {
    let team = file.team().filter(|_| file.url().is_none());
    let ranks = team.and_then(|team| (team.communicator() as &dyn Any).downcast_ref::<Ranks>());
    let ranks = ranks.ok_or_else(|| error!(VFL, CANTGET, "a file at a URL has no handle"))?;
    Ok(ranks.file_handle().cast_mut().cast())
}

fn team(opening: &Opening) -> Result<&Team> {
    opening.file().team().ok_or_else(|| error!(FILE, BADVALUE, "the file's driver is not MPI-IO"))
}

/// Sets whether each write is whole, and seen by all ranks once it returns. It is collective.
#[api(wrap(FILE, CANTSET, "unable to set MPI atomicity"))]
fn H5Fset_mpi_atomicity(file: hid_t, is_atomic: bool) -> Result<()> {
    Ok(team(&*id::get(file)?)?.set_atomic(is_atomic)?)
}

/// Gives what `H5Fset_mpi_atomicity` set.
#[api(wrap(FILE, CANTGET, "unable to get MPI atomicity"))]
fn H5Fget_mpi_atomicity(file: hid_t, is_atomic: Out<bool>) -> Result<()> {
    Ok(is_atomic.write(team(&*id::get(file)?)?.is_atomic())?)
}
