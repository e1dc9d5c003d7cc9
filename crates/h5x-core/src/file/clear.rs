//! Tidies up after a writer that did not close its file.

use std::path::Path;

use h5x_format::{Address, CacheImageInfo, FileSpaceInfo, MessageBody, message_flags};
use h5x_storage::{Access, Storage};

use super::open::first_member;
use super::signature::read_superblock;
use super::{File, OpenFile, OpenOptions, Place, Remains};
use crate::object::Node;
use crate::store::{Geometry, Interrupted, Regions, Store};
use crate::{Error, ErrorKind, Result};

/// What [`File::clear`] does, besides finishing an interrupted commit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClearOptions {
    /// Resets the mark that says that a writer has the file open. If there was one, the end-of-file
    /// address comes to cover all that the writer left, which the next would otherwise overwrite.
    pub status: bool,
    /// Removes the metadata cache image.
    pub image: bool,
    /// Makes the end-of-file address and the size this much more than the greater of the two.
    pub increment: Option<u64>,
}

/// What [`File::clear`] found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cleared {
    /// Whether a commit had been interrupted.
    pub finished_commit: bool,
    /// Whether there was a cache image to remove.
    pub removed_image: bool,
}

/// Where a file ends, counted from its first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileEnds {
    /// By its superblock; libhdf5 calls this the EOA.
    pub stated: u64,
    /// In fact; libhdf5 calls this the EOF.
    pub actual: u64,
}

impl File {
    /// Where the file at `path` ends, even if it is truncated or marked as open.
    pub fn ends(path: impl AsRef<Path>) -> Result<FileEnds> {
        let read = || {
            Ok(read_superblock(&*first_member(
                path.as_ref(),
                Access::Read,
                &OpenOptions::default(),
            )?)?
            .2)
        };
        read().map_err(|error: Error| error.in_file(path.as_ref()))
    }

    /// Finishes an interrupted commit, and does what `options` say. It fails if the file is locked.
    pub fn clear(path: impl AsRef<Path>, options: ClearOptions) -> Result<Cleared> {
        clear(path.as_ref(), options).map_err(|error| error.in_file(path.as_ref()))
    }
}

fn clear(path: &Path, options: ClearOptions) -> Result<Cleared> {
    let mut cleared = Cleared::default();
    let is_set =
        Remains::open(path).is_ok_and(|it| it.is_set()) || !OpenOptions::default().is_file(path)?;
    if is_set && options.increment.is_some() {
        File::open(path)?;
        return Err(Error::invalid("the end of a family, split or multi set cannot be moved"));
    }
    let storage = first_member(path, Access::Edit, &OpenOptions::default())?;
    if is_set {
        let (base, mut superblock, _) = read_superblock(&*storage)?;
        if options.status && std::mem::take(&mut superblock.status_flags) != 0 {
            let mut bytes = Vec::new();
            superblock.encode(&mut h5x_format::Writer::new(
                &mut bytes,
                superblock.widths,
                superblock.format(),
            ));
            storage.write_at(base, &bytes)?;
        }
        drop(storage);
    } else {
        cleared.finished_commit = finish_commit(&*storage)?;
        amend_superblock(storage, options)?;
    }
    if is_set || options.image {
        let file = File::open(path)?;
        let extension = file.superblock().extension.map(|at| Node::load_header(file.store(), at));
        let has_image =
            extension.transpose()?.is_some_and(|it| it.header.has(CacheImageInfo::KIND));
        let was_interrupted = file.0.was_interrupted;
        drop(file);
        // Opening for editing both finishes a commit and takes in the image.
        if was_interrupted || (has_image && options.image) {
            File::edit(path, &OpenOptions::default())?.close()?;
            cleared.finished_commit |= was_interrupted;
            cleared.removed_image = has_image;
        }
    }
    Ok(cleared)
}

fn finish_commit(storage: &dyn Storage) -> Result<bool> {
    let Some(interrupted) = Interrupted::find(storage, storage.size()?)? else { return Ok(false) };
    interrupted.finish(storage)?;
    let (_, superblock, ends) = read_superblock(storage)?;
    if ends.stated < ends.actual && !superblock.is_unclosed() {
        storage.set_size(ends.stated)?;
    }
    Ok(true)
}

/// Resets the status flags and moves the end of the file, in one commit.
fn amend_superblock(storage: Box<dyn Storage>, options: ClearOptions) -> Result<()> {
    let (base, mut superblock, ends) = read_superblock(&*storage)?;
    let resets = options.status && superblock.status_flags != 0;
    if resets && ends.actual < ends.stated && options.increment.is_none() {
        let message =
            "the file is shorter than its superblock says; an increment pads it with zeros";
        return Err(Error::new(ErrorKind::Truncated, message));
    }
    let increment = options.increment.or((resets && superblock.is_unclosed()).then_some(0));
    superblock.status_flags = if resets { 0 } else { superblock.status_flags };
    let limit = superblock.widths.max_address().min(i64::MAX as u64);
    let end = match increment {
        Some(increment) => ends.stated.max(ends.actual).saturating_add(increment),
        None if resets => ends.actual,
        None => return Ok(()),
    };
    if end > limit {
        return Err(Error::invalid("the file's addresses cannot reach that far"));
    }
    storage.set_size(end)?;
    let geometry = Geometry::of(base, &superblock);
    let store =
        Store::editable(storage, geometry, Regions::single(end - base, limit - base), false);
    store.begin_closing()?;
    let file = OpenFile::new(store, superblock.clone(), Place::Nowhere, &OpenOptions::default());
    if increment.is_some() {
        forget_free_space(&file)?;
        (superblock.base, superblock.end_of_file) = (base, base + file.store.size());
    }
    file.store.write(Address(0), &file.store.encode(|w| superblock.encode(w)))?;
    file.store.commit()
}

/// Free-space managers that were stored before the writer died may list what it has used since.
fn forget_free_space(file: &OpenFile) -> Result<()> {
    let Some(address) = file.superblock.extension else { return Ok(()) };
    let info = file.message::<FileSpaceInfo>(&Node::load_header(&file.store, address)?)?;
    let Some(info) = info.filter(|info| info.managers.iter().any(Option::is_some)) else {
        return Ok(());
    };
    let info = FileSpaceInfo { managers: Default::default(), ..info };
    let flags = message_flags::UNSHAREABLE | message_flags::MARK_IF_UNKNOWN;
    file.edit_extension(|header| file.set_message(header, &info, flags))
}
