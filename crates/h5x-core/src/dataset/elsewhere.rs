//! Transfers for datasets that hold no elements themselves: virtual and external ones.
//!
//! No lock of a virtual dataset is held while its sources are used, since it may be one of them.

use std::path::Path;
use std::sync::Arc;

use h5x_format::{Dataspace, ExternalFiles, Layout, Selection, VirtualMapping};

use super::node::DataState;
use super::read::selected_count;
use super::{Dataset, DatasetNode};
use crate::external_data::{ExternalData, ExternalFile};
use crate::file::OpenFile;
use crate::object::State;
use crate::transfer::{Provider, Purpose, Receiver, Request, Run, fill_with};
use crate::virtual_data::{Place, Router, VirtualData};
use crate::{Conversion, Error, ErrorKind, Policy, Result, Source, SourceSearch, Target};

/// How many virtual datasets an element may pass through, which also ends a cycle.
const MAX_DEPTH: u32 = 32;

/// Where the elements are, if not in the dataset's own storage.
pub(super) enum Elsewhere {
    Virtual(Arc<VirtualData>),
    External(Box<ExternalData>),
}

impl Elsewhere {
    #[inline]
    pub(super) fn load(file: &OpenFile, state: &State, layout: &Layout) -> Result<Option<Self>> {
        Ok(match *layout {
            Layout::Virtual(id) => {
                Some(Self::Virtual(VirtualData::load(&file.store, state.address(), id)?))
            }
            Layout::Contiguous { .. }
                if let Some(list) = file.message::<ExternalFiles>(state)? =>
            {
                Some(Self::External(Box::new(ExternalData::load(&file.store, &list)?)))
            }
            _ => None,
        })
    }
}

impl DatasetNode {
    #[inline]
    pub(super) fn virtual_data(&self) -> Option<&VirtualData> {
        let Some(Elsewhere::Virtual(data)) = &self.elsewhere else { return None };
        Some(data)
    }

    #[inline]
    pub(super) fn external_data(&self) -> Option<&ExternalData> {
        let Some(Elsewhere::External(data)) = &self.elsewhere else { return None };
        Some(data)
    }
}

impl Dataset {
    /// The mappings of a virtual dataset, and none for any other.
    pub fn virtual_mappings(&self) -> &[VirtualMapping] {
        self.data.virtual_data().map_or(&[], VirtualData::mappings)
    }

    /// The plain files that hold the elements, if any do.
    pub fn external_files(&self) -> &[ExternalFile] {
        self.data.external_data().map_or(&[], ExternalData::files)
    }

    /// Has this handle and its clones find the sources of a virtual dataset anew, in another way
    /// than the file's options say.
    pub fn search_sources(&mut self, search: SourceSearch) {
        let data = self.data.virtual_data().filter(|data| data.depends_on(&search));
        self.own_sources = data.map(|data| data.with_search(search).into());
    }

    /// Has a virtual dataset with unlimited mappings measure its sources anew.
    pub fn remeasure_sources(&self) {
        self.virtual_data().inspect(|data| data.forget_sources());
    }

    /// Lets this dataset's external files lie anywhere, as libhdf5 does. Relative names then count
    /// from `prefix` alone, and that from the working directory. This holds for all its handles.
    pub fn trust_external_files(&self, prefix: &Path) {
        self.data.external_data().inspect(|data| data.trust(prefix));
    }

    /// The mappings, with their sources as this handle finds them.
    pub(super) fn virtual_data(&self) -> Option<&VirtualData> {
        self.own_sources.as_deref().or_else(|| self.data.virtual_data())
    }

    /// Changes the shape of a virtual dataset. Unlimited mappings still decide their dimensions.
    pub(super) fn resize_virtual(&self, shape: &[u64]) -> Result<()> {
        let resize = |state: &mut DataState| {
            let space = self.data.reshaped(&self.file().0, state, shape)?;
            let data = self.virtual_data().ok_or_else(|| Error::invalid("it is not virtual"))?;
            data.check_shape(shape)?;
            (state.space, state.resized) = (space, true);
            Ok(())
        };
        self.located(|| self.change(resize))
    }

    /// This virtual dataset, which a transfer has reached through `depth` others.
    fn router(
        &self,
        data: &VirtualData,
        missing: Policy,
        purpose: Purpose,
        depth: u32,
    ) -> Result<Router<'_>> {
        if depth >= MAX_DEPTH {
            let message = format!("virtual datasets form a cycle, or nest over {MAX_DEPTH} deep");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let data = self.own_sources.as_deref().unwrap_or(data);
        data.router(self.file(), &self.stored_space()?, missing, purpose)
    }

    pub(super) fn read_virtual(
        &self,
        data: &VirtualData,
        selection: &Selection,
        conversion: &Conversion,
        target: Target<'_>,
    ) -> Result<()> {
        let router = self.router(data, conversion.policy(), Purpose::Read, 0)?;
        let count = selected_count(selection, router.space())?;
        target.receive(&self.file().0, self.datatype(), conversion, count, |receiver| {
            self.read_routed(&router, Request::Selection(selection), receiver, 0)
        })
    }

    fn read_routed(
        &self,
        router: &Router<'_>,
        request: Request<'_>,
        receiver: &mut Receiver<'_>,
        depth: u32,
    ) -> Result<()> {
        let read = |place: Place<'_>, runs: &[Run], receiver: &mut Receiver<'_>| {
            let (Place::Source(source, _) | Place::BeyondSource(source)) = place else {
                return self.read_fill(runs, receiver);
            };
            source.located(|| {
                receiver.redirect(&source.file().0, source.datatype(), |receiver| match place {
                    Place::Source(_, shape) => source.read_runs(shape, runs, receiver, depth + 1),
                    _ => source.read_fill(runs, receiver),
                })
            })
        };
        let shared = receiver
            .fork()
            .map(|fork| move |place: Place<'_>, runs: &[Run]| read(place, runs, &mut fork()));
        router.route(request, shared.as_ref().map(|shared| shared as _), &mut |place, runs| {
            read(place, runs, receiver)
        })
    }

    fn read_runs(
        &self,
        shape: &[u64],
        runs: &[Run],
        receiver: &mut Receiver<'_>,
        depth: u32,
    ) -> Result<()> {
        if let Some(data) = self.data.virtual_data() {
            let router = self.router(data, receiver.policy(), Purpose::Read, depth)?;
            check_unchanged(router.space(), shape)?;
            return self.read_routed(&router, Request::Runs(runs), receiver, depth);
        }
        let state = self.settled_state()?;
        check_unchanged(&state.space, shape)?;
        self.read_stored(&state, Request::Runs(runs), receiver)
    }

    /// As in libhdf5, the fill time does not matter here, since nothing is allocated.
    fn read_fill(&self, runs: &[Run], receiver: &mut Receiver<'_>) -> Result<()> {
        let fill = |_, place: &mut [u8]| {
            fill_with(place, self.fill().fill.value());
            Ok(())
        };
        receiver.run_alone(|worker| {
            runs.iter().try_for_each(|run| worker.deliver(run.index, run.length, fill))
        })
    }

    pub(super) fn write_virtual(
        &self,
        data: &VirtualData,
        selection: &Selection,
        conversion: &Conversion,
        source: Source<'_>,
    ) -> Result<()> {
        self.file().store().check_writable()?;
        let router = self.router(data, Policy::Strict, Purpose::Write, 0)?;
        let (count, request) =
            (selected_count(selection, router.space())?, Request::Selection(selection));
        source.provide(&self.file().0, self.datatype(), conversion, count, |provider| {
            // A trial comes first, so that nothing is written unless every element has a place.
            router.route(request, None, &mut |place, runs| write_place(place, runs, None, 0))?;
            router.route(request, None, &mut |place, runs| {
                write_place(place, runs, Some(provider), 0)
            })
        })
    }

    fn write_runs(
        &self,
        shape: &[u64],
        runs: &[Run],
        mut provider: Option<&mut Provider<'_>>,
        depth: u32,
    ) -> Result<()> {
        let (file, request) = (&self.file().0, Request::Runs(runs));
        if let Some(data) = self.data.virtual_data() {
            let router = self.router(data, Policy::Strict, Purpose::Write, depth)?;
            check_unchanged(router.space(), shape)?;
            return router.route(request, None, &mut |place, runs| {
                write_place(place, runs, provider.as_deref_mut(), depth)
            });
        }
        let Some(provider) = provider else { return file.store.check_writable() };
        self.change(|state| {
            check_unchanged(&state.space, shape)?;
            provider.redirect(file, self.datatype(), |provider| {
                self.data.write_stored(file, state, request, provider)
            })
        })
    }
}

/// Without a `provider`, only checks that the runs could be written.
fn write_place(
    place: Place<'_>,
    runs: &[Run],
    provider: Option<&mut Provider<'_>>,
    depth: u32,
) -> Result<()> {
    let Place::Source(source, shape) = place else {
        let error = Error::invalid("no mapping of the virtual dataset covers it");
        return Err(error.at_element(runs.first().map_or(0, |run| run.index)));
    };
    source.located(|| source.write_runs(shape, runs, provider, depth + 1))
}

/// Checks that offsets worked out for `shape` still hold, as another thread may resize a source.
fn check_unchanged(now: &Dataspace, shape: &[u64]) -> Result<()> {
    if now.shape().get(1..) == shape.get(1..) && now.shape().first() >= shape.first() {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Shape, "the source was resized during the transfer"))
}
