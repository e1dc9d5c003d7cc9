//! An output of several files, which get their names only when all are whole.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use h5x_core::storage::{Access, LocalFile};
use h5x_core::{CreateOptions, Error, File, FileSet, OpenOptions, Result, Url};
use tempfile::TempDir;

use crate::invalid;
use crate::output::upload;

/// A family, split or multi set in a temporary folder beside its place. Dropping it removes it.
///
/// If that place is a URL, the folder lies among the system's temporary files.
pub struct SetOutput {
    staging: TempDir,
    /// The name as it was given: a family's pattern, or a stem.
    name: PathBuf,
    set: FileSet,
    /// The permissions of a new member, which are no wider than the input's.
    mode: u32,
}

impl SetOutput {
    /// Prepares the set called `name`. A set cannot be replaced in one step, so none of its members
    /// may be part of `input`.
    pub fn new(name: &Path, set: FileSet, input: &File) -> Result<Self> {
        Self::prepare(name, set, input).map_err(|error| error.in_file(name))
    }

    fn prepare(name: &Path, set: FileSet, input: &File) -> Result<Self> {
        let input_set = input.creation_options()?.set;
        let mut inputs = Vec::new();
        if let Some(path) = input.path().filter(|_| input.url().is_none()) {
            let members = input_set.existing_members(path)?.into_iter().chain([path.into()]);
            inputs.extend(members.filter_map(|path| path.metadata().ok()));
        }
        let is_input = |member: PathBuf| {
            let same = |it: fs::Metadata| {
                inputs.iter().any(|i| (i.dev(), i.ino()) == (it.dev(), it.ino()))
            };
            member.metadata().is_ok_and(same)
        };
        let path = if Url::of(name).is_some() {
            set.require_absence(name, &OpenOptions::default())?;
            std::env::temp_dir().join("set")
        } else if set.existing_members(name)?.into_iter().any(is_input) {
            return Err(invalid("a set cannot take the place of its own input"));
        } else {
            std::path::absolute(name)?
        };
        let staging = tempfile::Builder::new()
            .prefix(".h5x-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(path.parent().unwrap_or(&path))
            .map_err(|error| {
                Error::from(io::Error::from(error.kind()))
                    .context("cannot create files in its folder")
            })?;
        let mode = inputs.first().map_or(0o666, |input| input.mode() & 0o666 | 0o600);
        Ok(Self { staging, name: name.into(), set, mode })
    }

    /// The folder that holds the members until all are whole, for a signal's handler to remove.
    pub fn temporary_path(&self) -> &Path {
        self.staging.path()
    }

    /// Creates the set and has `fill` fill it. It gets its name only if there is no error.
    pub(super) fn write(
        self,
        settings: &CreateOptions,
        fill: impl FnOnce(&File) -> Result<()>,
    ) -> Result<()> {
        let staged = self.staging.path().join(self.name.file_name().unwrap_or_default());
        let file =
            File::create(&staged, &CreateOptions { set: self.set.clone(), ..settings.clone() })
                .map_err(|error| Error::new(error.kind(), error.message()).in_file(&self.name))?;
        fill(&file).and_then(|()| file.close()).inspect_err(|_| drop(file.abandon()))?;
        let deliver = if Url::of(&self.name).is_some() { Self::upload } else { Self::persist };
        deliver(&self, &staged).map_err(|error| error.in_file(&self.name))
    }

    /// The first member goes last, so that the set appears whole.
    fn upload(&self, staged: &Path) -> Result<()> {
        self.set.require_absence(&self.name, &OpenOptions::default())?;
        self.set.existing_members(staged)?.iter().rev().try_for_each(|member| {
            let place = self.place_of(member);
            Url::of(&place).map_or(Ok(()), |url| upload(member, url))
        })
    }

    fn place_of(&self, member: &Path) -> PathBuf {
        self.name.with_file_name(member.file_name().unwrap_or_default())
    }

    /// The old set loses its first member first, and the new one gets its own last, so that no
    /// mixture of the two can be opened.
    fn persist(&self, staged: &Path) -> Result<()> {
        let old = self.set.existing_members(&self.name)?;
        // Removing would get past a member's lock and write protection.
        let lock = |member: &PathBuf| LocalFile::open(member, Access::Edit);
        let _first = old.first().map(lock).transpose()?;
        old.iter().skip(1).try_for_each(|member| lock(member).map(drop))?;
        let old_mode = old.first().map(fs::metadata).transpose()?.map(|old| old.mode() & 0o777);
        let members = self.set.existing_members(staged)?;
        for member in &members {
            let file = fs::File::open(member)?;
            let mode = old_mode.unwrap_or(file.metadata()?.mode() & self.mode);
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(Permissions::from_mode(mode));
            if old_mode.is_some() {
                file.sync_all()?;
            }
        }
        old.iter().try_for_each(fs::remove_file)?;
        Ok(members.iter().rev().try_for_each(|member| fs::rename(member, self.place_of(member)))?)
    }
}
