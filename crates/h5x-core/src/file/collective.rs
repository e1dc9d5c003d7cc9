//! Opens a file on many ranks together.

use std::io;
use std::path::Path;
use std::sync::Arc;

use h5x_format::Times;
use h5x_storage::{Access, Storage};
use rustix::io::Errno;

use super::open::Opener;
use super::{CreateOptions, File, OpenOptions, Place, create};
use crate::collective::{Accord, Communicator, Step, Team, TeamStorage};
use crate::{Error, FileSet, Result, Url};

/// Small metadata is kept apart from the elements of other ranks, so that it takes few writes.
pub(super) const METADATA_BLOCK_SIZE: u64 = 16 << 10;

impl File {
    /// Creates a file on all `ranks`, each of which makes this call.
    ///
    /// From then on all ranks make the same structural calls in the same order, and flush and close
    /// the file together. Any rank may open objects and read them by itself.
    pub fn create_collective(
        ranks: Box<dyn Communicator>,
        path: impl AsRef<Path>,
        options: &CreateOptions,
    ) -> Result<Self> {
        let (path, mut options) = (path.as_ref(), options.clone());
        let create = || {
            let accord = Accord::new(ranks, path);
            let times = options.root.object.times.take();
            let settings = CreateOptions { access: OpenOptions::default(), ..options.clone() };
            accord.note((format!("{settings:?}"), times.is_some()));
            let only_one = create::require(options.set == FileSet::Single, "ranks share one file");
            // MPICH would find this too, but print that it has an internal error.
            let is_taken =
                !options.replace && accord.link.rank() == 0 && Team::plain_path(path).exists();
            let is_free = if is_taken { Err(io::Error::from(Errno::EXIST).into()) } else { Ok(()) };
            accord.meet(Step::Open, options.check().and(only_one).and(is_free))?;

            let shared = |time: u32| if time == 0 { 0 } else { accord.time() };
            options.root.object.times = times.map(|times| Times {
                access: shared(times.access),
                modification: shared(times.modification),
                change: shared(times.change),
                birth: shared(times.birth),
            });
            options.metadata_block_size = options.metadata_block_size.max(METADATA_BLOCK_SIZE);
            let access = Access::Create { replace: options.replace };
            let (team, storage) = join(accord, path, access, &options.access)?;
            create::start(storage, options.one_region(), place_of(path), &options, Some(team))
        };
        create().map_err(|error| error.in_file(path))
    }

    /// Like [`File::create_collective`], for a file that exists. Only rank 0 reads it to open it.
    pub fn open_collective(
        ranks: Box<dyn Communicator>,
        path: impl AsRef<Path>,
        options: &OpenOptions,
        access: Access,
    ) -> Result<Self> {
        let path = path.as_ref();
        let open = || {
            let accord = Accord::new(ranks, path);
            accord.note(format!("{access:?} {:?}", options.alignment));
            let valid = match access {
                Access::Create { .. } => Err(Error::invalid("opening cannot create a file")),
                _ if options.swmr => Err(super::not_for_swmr("ranks cannot share it")),
                _ => Ok(()),
            };
            accord.meet(Step::Open, valid)?;
            let (team, storage) = join(accord, path, access, options)?;
            let opener = Opener { place: place_of(path), options, access };
            let opened = team
                .relayed(Step::Open, || opener.load(storage, Some(team.clone())))
                .and_then(|file| {
                    if file.is_writable() { file.store().cut_trailing() } else { Ok(()) }
                        .map(|()| file)
                });
            // A rank on which it did open must not go on to commit.
            let opened = opened.inspect_err(|error| team.accord.give_up(error));
            let file = team.accord.meet(Step::Open, opened)?;
            if file.is_writable() { file.store().reserve(&team).map(|()| file) } else { Ok(file) }
        };
        open().map_err(|error: Error| error.in_file(path))
    }

    /// Takes part in opening or creating `path` only to make that fail on all `ranks`.
    pub fn decline_collective(ranks: Box<dyn Communicator>, path: &Path, cause: &Error) {
        let accord = Accord::new(ranks, path);
        accord.give_up(cause);
        let _same_cause = accord.meet(Step::Open, Ok(()));
    }

    /// The ranks that have this file open together, if it was opened so.
    #[inline]
    pub fn team(&self) -> Option<&Team> {
        self.store().team()
    }

    /// Runs `read` on every rank, with only rank 0 asking the storage. This is collective, and
    /// `read` must neither be so nor change the file. Without ranks, it just runs `read`.
    pub fn read_collective<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some(team) = self.team() else { return read() };
        team.relayed(Step::Lookup, read).map_err(|error| self.0.locate(error))
    }
}

fn join(
    accord: Accord,
    path: &Path,
    access: Access,
    options: &OpenOptions,
) -> Result<(Arc<Team>, Box<dyn Storage>)> {
    let team = Arc::new(Team::open(accord, path, access, options)?);
    Ok((team.clone(), Box::new(TeamStorage(team))))
}

fn place_of(path: &Path) -> Place<'_> {
    Url::of(path).map_or(Place::Named(Team::plain_path(path)), Place::Remote)
}
