//! Transfers in a file that many ranks have open: independent ones, and collective ones.

use h5x_format::{
    Address, AllocationTime, ChunkIndexKind, Class, Layout, ReferenceKind, Selection,
};

use super::node::DataState;
use super::read::selected_count;
use super::{Dataset, DatasetNode, LayoutKind};
use crate::collective::{Direction, Step, Team};
use crate::file::OpenFile;
use crate::heap::private::PrivateHeap;
use crate::store::BlockKind;
use crate::transfer::contiguous::Extent;
use crate::transfer::{Gatherer, Part, Places, Provider, Purpose, Request, Run, direct};
use crate::{Conversion, Error, ErrorKind, Result, Source, Target, buffer};

/// This rank's elements, which it may have none of.
type Input<'a, 'p> = Option<(&'a Selection, &'a mut Provider<'p>)>;

fn refusal(message: &str) -> Error {
    Error::new(ErrorKind::Unsupported, message)
}

impl Dataset {
    /// Like [`Dataset::read`], on all ranks together, each with its own selection. It sees all that
    /// any rank wrote before, and fails on all if it fails on one.
    pub fn read_collective(
        &self,
        selection: &Selection,
        conversion: &Conversion,
        target: Target<'_>,
    ) -> Result<()> {
        let Some(team) = self.file().team() else {
            return self.read(selection, conversion, target);
        };
        self.file().store().note(self.node.address());
        self.located(|| {
            if self.file().is_writable() {
                team.accord.meet(Step::Read, Ok(()))?;
            }
            team.accord.meet(Step::Read, self.read(selection, conversion, target))
        })
    }

    /// Like [`Dataset::write`], on all ranks together, each with its own selection. Afterwards all
    /// see the elements of all. It fails on all if it fails on one.
    ///
    /// Where selections overlap, each element gets the value of one of the ranks.
    pub fn write_collective(
        &self,
        selection: &Selection,
        conversion: &Conversion,
        source: Source<'_>,
    ) -> Result<()> {
        let file = &self.file().0;
        let Some(team) = file.store.team() else {
            return self.write(selection, conversion, source);
        };
        file.store.note(self.node.address());
        let write = || {
            let count = self.check_write(selection)?;
            source.provide(file, self.datatype(), conversion, count, |provider| {
                self.write_together(team, Some((selection, provider)))
            })?;
            if count == 0 { self.write_together(team, None) } else { Ok(()) }
        };
        self.located(|| team.accord.see_through(Step::Write, write))
    }

    /// Takes part in a collective transfer that this rank cannot make, so that the others fail too
    /// and do not wait. Returns the error to report.
    pub fn decline_collective(&self, direction: Direction, error: Error) -> Error {
        let Some(team) = self.file().team() else { return error };
        self.file().store().note(self.node.address());
        let step = if direction == Direction::Read { Step::Read } else { Step::Write };
        let Err(error) = team.accord.meet::<std::convert::Infallible>(step, Err(error));
        self.locate(error)
    }

    /// Allocates the storage of a dataset that a serial writer left without any, so that ranks can
    /// write to it independently. All ranks call this, unless it has storage already.
    pub fn allocate_collective(&self) -> Result<()> {
        let file = &self.file().0;
        let is_due = self.file().is_writable() && self.data.is_written_in_place(file) && {
            let state = self.data.state.read();
            let address = match &state.layout {
                Layout::Chunked(layout) => layout.address,
                Layout::Contiguous { address, .. } => *address,
                _ => None,
            };
            address.is_none() && state.space.element_count() > 0
        };
        if is_due { self.located(|| self.allocate_all()) } else { Ok(()) }
    }

    fn allocate_all(&self) -> Result<()> {
        let (file, data) = (&self.file().0, &*self.data);
        self.change(|state| {
            file.or_give_up(match state.chunk_writer(file, data) {
                Some(mut writer) if writer.layout.index != ChunkIndexKind::Implicit => {
                    writer.allocate(&Selection::All)
                }
                _ => data.allocate(file, state, false),
            })
        })
    }

    /// Counts the selected elements, if ranks can write them.
    fn check_write(&self, selection: &Selection) -> Result<u64> {
        self.file().store().check_writable()?;
        if self.layout_kind() == LayoutKind::Virtual {
            return Err(refusal("ranks cannot write through a virtual dataset"));
        }
        selected_count(selection, &self.data.state.read().space)
    }

    /// Writes without the other ranks.
    pub(super) fn write_independent(
        &self,
        team: &Team,
        selection: &Selection,
        conversion: &Conversion,
        source: Source<'_>,
    ) -> Result<()> {
        let file = &self.file().0;
        let count = self.check_write(selection)?;
        match self.layout_kind() {
            _ if team.size() == 1 => return self.write_collective(selection, conversion, source),
            LayoutKind::Compact if count > 0 => {
                return self.write_alike(selection, conversion, source);
            }
            _ if count == 0 => {}
            _ if self.data.has_heap_data() => {
                return Err(refusal("variable-length data can be written only collectively"));
            }
            _ if !self.data.pipeline.is_empty() => {
                return Err(refusal("filtered chunks can be written only collectively"));
            }
            _ => {}
        }
        source.provide(file, self.datatype(), conversion, count, |provider| {
            let elements = self.stored_form(selection, provider)?;
            self.write_exactly(team, self.part(selection, provider, elements.as_deref()))
        })
    }

    /// What `provider` has, unless its `elements` are in stored form already.
    fn part<'a, 'p: 'a>(
        &self,
        selection: &'a Selection,
        provider: &Provider<'p>,
        elements: Option<&'a [u8]>,
    ) -> Part<'a> {
        let stored = elements.map(|it| Part::stored(selection, it, self.datatype().size));
        stored.unwrap_or(Part::provided(selection, provider))
    }

    /// Writes the selected bytes where they lie, and no others.
    fn write_exactly(&self, team: &Team, part: Part<'_>) -> Result<()> {
        let (file, data) = (&self.file().0, &*self.data);
        let sink = |address, bytes: &[u8]| file.store.write_own(address, bytes);
        let written = file.write_elements(|| {
            let state = data.state.read();
            let array = (state.space.shape(), data.datatype.size as u64);
            match state.layout {
                _ if let Some(view) = state.chunk_view(file, data) => {
                    direct::write_chunks(&sink, view, part)
                }
                _ if let Some(external) = data.external_data() => {
                    let extent = external.extent(file, Purpose::Write);
                    let sink = |offset, bytes: &[u8]| extent.write_at(offset, bytes);
                    direct::write_block(&sink, 0, array, part)
                }
                Layout::Contiguous { address: Some(address), .. } => {
                    direct::write_block(&sink, address.0, array, part)
                }
                _ => Err(direct::unallocated()),
            }
        });
        written.and(team.settle())
    }

    /// All elements as they are stored, if they cannot be had a few at a time on any thread.
    fn stored_form(
        &self,
        selection: &Selection,
        provider: &mut Provider<'_>,
    ) -> Result<Option<Vec<u8>>> {
        if !provider.is_serial() && !provider.keeps_background() {
            return Ok(None);
        }
        let state = self.data.state.read();
        let size = selected_count(selection, &state.space)? * self.datatype().size as u64;
        let mut elements = buffer::zeroed(size)?;
        if provider.keeps_background() {
            self.read_as_stored(&state, Request::Selection(selection), &mut elements)?;
        }
        drop(state);
        provider.fetcher().fetch(0, &mut elements).map(|()| Some(elements))
    }

    fn write_together(&self, team: &Team, mut input: Input<'_, '_>) -> Result<()> {
        let elements = match &mut input {
            _ if self.data.has_heap_data() => self.store_heap_data(team, &mut input)?,
            Some((selection, provider)) => self.stored_form(selection, provider)?,
            None => None,
        };
        let part = input.map(|(selection, it)| self.part(selection, it, elements.as_deref()));
        match self.layout_kind() {
            LayoutKind::Compact => self.write_compact(team, part),
            LayoutKind::Chunked if self.data.replaces_chunks() => {
                let (file, data) = (&self.file().0, &*self.data);
                // A rank that has failed already must meet the others before they note a change.
                team.accord.meet(Step::Write, Ok(()))?;
                self.change(|state| {
                    let writer = state.chunk_writer(file, data);
                    writer.map_or(Ok(()), |mut writer| writer.write_together(team, part))
                })
            }
            _ => self.write_in_place(team, part),
        }
    }

    fn write_in_place(&self, team: &Team, part: Option<Part<'_>>) -> Result<()> {
        let (file, data) = (&self.file().0, &*self.data);
        if data.has_heap_data() {
            self.change(|state| file.or_give_up(data.leave_last_commit(file, team, state)))?;
        }
        if self.layout_kind() == LayoutKind::External || self.rank() == 0 {
            team.accord.meet(Step::Write, Ok(()))?;
            let written = self
                .allocate_collective()
                .and_then(|()| part.map_or(Ok(()), |part| self.write_exactly(team, part)));
            return team.accord.meet(Step::Write, written);
        }
        let write = || {
            let state = data.state.read();
            let places = match state.layout {
                _ if let Some(view) = state.chunk_view(file, data) => Places::Chunks(view),
                Layout::Contiguous { address, .. } => {
                    Places::Block(address, state.space.shape(), data.datatype.size as u64)
                }
                _ => return Err(direct::unallocated()),
            };
            places.write(&file.store, team, part)
        };
        if file.write_elements(write)? {
            return Ok(());
        }
        self.allocate_all()?;
        if file.write_elements(write)? { Ok(()) } else { Err(direct::unallocated()) }
    }

    /// Gives every rank the elements of all, since each has the header that holds them.
    fn write_compact(&self, team: &Team, part: Option<Part<'_>>) -> Result<()> {
        let (size, space) = (self.datatype().size as u64, self.stored_space()?);
        // For each run its offset, its length and its elements, padded to whole words.
        let mut words = Vec::new();
        let listed = part.map_or(Ok(()), |part| {
            let mut fetcher = part.fetcher();
            Request::Selection(part.selection).for_each_run(space.shape(), |run| {
                words.extend([run.offset, run.length]);
                let (start, bytes) = (words.len(), (run.length * size) as usize);
                words.resize(start + bytes.div_ceil(8), 0);
                fetcher
                    .fetch(run.index, &mut bytemuck::cast_slice_mut(&mut words[start..])[..bytes])
            })
        });
        team.accord.meet(Step::Write, listed)?;
        let all = team.accord.gather_all(&words)?.concat();
        self.change(|state| {
            let mut words = &all[..];
            while let (Layout::Compact(bytes), &[offset, length, ref rest @ ..]) =
                (&mut state.layout, words)
            {
                let place = &mut bytes[Run { offset, index: 0, length }.bytes(size)];
                place.copy_from_slice(&bytemuck::cast_slice(rest)[..place.len()]);
                words = &rest[place.len().div_ceil(8)..];
            }
            Ok(())
        })
    }

    /// Stores this rank's variable-length data in collections of its own, and returns the elements
    /// that point there. A trial finds the sizes of the collections, for all ranks to allocate.
    fn store_heap_data(&self, team: &Team, input: &mut Input<'_, '_>) -> Result<Option<Vec<u8>>> {
        let file = &self.file().0;
        let (store, heap) = (&file.store, &file.changes()?.heap);
        let mut convert = |addresses| {
            heap.privately(PrivateHeap::new(store.widths(), addresses), || match input {
                Some((selection, provider)) => self.stored_form(selection, provider),
                None => Ok(None),
            })
        };
        let (_, trial) = team.accord.meet(Step::Write, convert(Vec::new()))?;
        let sizes: Vec<u64> = trial.into_iter().map(|bytes| bytes.len() as u64).collect();
        let allocate = |sizes: &Vec<u64>| {
            let blocks = sizes.iter().map(|&size| store.allocate(BlockKind::GlobalHeap, size));
            blocks.collect::<Result<Vec<Address>>>()
        };
        let lists = team.accord.gather_all(&sizes)?;
        let all = file.or_give_up(lists.iter().map(allocate).collect::<Result<Vec<_>>>())?;
        store.reserve(team)?;

        let addresses = &all[team.rank()];
        let stored = convert(addresses.clone()).and_then(|(elements, collections)| {
            if !collections.iter().map(|bytes| bytes.len() as u64).eq(sizes) {
                return Err(Error::invalid("the elements changed while they were being written"));
            }
            let sink = |address, bytes: &[u8]| store.write_own(address, bytes);
            let mut out = Gatherer::new(&sink);
            addresses.iter().zip(&collections).try_for_each(|(at, it)| out.write(at.0, it))?;
            out.finish().and(team.settle()).map(|()| elements)
        });
        team.accord.meet(Step::Write, stored)
    }
}

impl DatasetNode {
    /// Whether elements point into the global heap.
    fn has_heap_data(&self) -> bool {
        self.indirect
            && self.datatype.contains(&|class| match class {
                Class::Reference(kind) => *kind != ReferenceKind::Object,
                _ => matches!(class, Class::VarString(_) | Class::Sequence(_)),
            })
    }

    /// Whether a collective write puts chunks into new space.
    fn replaces_chunks(&self) -> bool {
        let is_movable = || {
            let layout = &self.state.read().layout;
            matches!(layout, Layout::Chunked(it) if it.index != ChunkIndexKind::Implicit)
        };
        !self.pipeline.is_empty() || (self.has_heap_data() && is_movable())
    }

    /// Whether ranks can write to this dataset's part of the file independently.
    pub(crate) fn is_written_in_place(&self, file: &OpenFile) -> bool {
        file.store.team().is_some()
            && matches!(self.layout_kind, LayoutKind::Contiguous | LayoutKind::Chunked)
            && self.pipeline.is_empty()
            && !self.has_heap_data()
    }

    /// Whether ranks share the work of filling new storage.
    pub(crate) fn is_filled_together(&self, file: &OpenFile) -> bool {
        file.store.team().is_some() && self.pipeline.is_empty() && !self.fills_with_heap_objects()
    }

    /// When storage is really allocated. A rank that writes by itself must find it there.
    pub(super) fn allocation_time(&self, file: &OpenFile) -> AllocationTime {
        if self.is_written_in_place(file) {
            AllocationTime::Early
        } else {
            self.fill.allocation_time
        }
    }

    /// Gives a dataset that has one block a block which the last commit does not use, since that
    /// must never point to heap objects of the next.
    fn leave_last_commit(&self, file: &OpenFile, team: &Team, state: &mut DataState) -> Result<()> {
        self.allocate(file, state, false)?;
        let size = match state.chunk_view(file, self) {
            Some(view) => view.index().implicit_size()?,
            None => state.space.element_count() * self.datatype.size as u64,
        };
        let (address, size) = match &mut state.layout {
            Layout::Chunked(layout) => (&mut layout.address, size),
            Layout::Contiguous { address, size: stored } => (address, stored.unwrap_or(size)),
            _ => return Ok(()),
        };
        if let Some(old) = address.filter(|&old| file.store.is_committed(old)) {
            *address = Some(file.store.relocate(team, old, size)?);
        }
        Ok(())
    }

    /// Runs a `change` that all ranks make alike, and leaves nothing for later that a single rank
    /// could set off or be misled by. Also says whether that takes a commit.
    pub(super) fn change_alike<T>(
        &self,
        file: &OpenFile,
        state: &mut DataState,
        change: impl FnOnce(&mut DataState) -> Result<T>,
    ) -> Result<(T, bool)> {
        let store = &file.store;
        let Some(team) = store.team().filter(|_| !state.importing) else {
            return Ok((change(state)?, false));
        };
        let before = store.activity()?;
        let changed = change(state);
        let mut finish = || {
            state.chunk_writer(file, self).map_or(Ok(()), |mut it| it.store_all_buffers())?;
            let after = store.activity()?;
            state.chunk_writer(file, self).map_or(Ok(()), |mut writer| writer.finish())?;
            file.changes()?.heap.flush(store)?;
            if !self.pipeline.is_empty() || self.layout_kind == LayoutKind::Compact {
                return Ok(false);
            }
            // Elements that wait in memory would hide, and later undo, what ranks write themselves.
            store.reserve(team)?;
            if after.written > before.written {
                store.store_waiting()?;
            }
            Ok(after.patches > before.patches && self.is_written_in_place(file))
        };
        let finished = file.or_give_up(finish());
        Ok((changed?, finished?))
    }
}
