//! Transfers in a file that many ranks have open: independent ones, and collective ones.

use std::convert::Infallible;

use h5x_format::{Address, ChunkIndexKind, Layout, Selection};

use super::read::selected_count;
use super::{Dataset, LayoutKind};
use crate::collective::{Direction, Step, Team};
use crate::heap::private::PrivateHeap;
use crate::store::BlockKind;
use crate::transfer::contiguous::Extent;
use crate::transfer::direct::unallocated;
use crate::transfer::{Gatherer, Part, Provider, Purpose, Request, Run, direct};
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
        let (file, data) = (&self.file().0, &*self.data);
        let Some(team) = file.store.team() else { return self.read(selection, conversion, target) };
        self.collectively(Direction::Read, || {
            let state = data.state.read();
            let Some(places) = data.places(file, &state) else {
                drop(state);
                team.accord.meet(Step::Read, Ok(()))?;
                return team.accord.meet(Step::Read, self.read(selection, conversion, target));
            };
            let count = selected_count(selection, &state.space)?;
            target.receive(file, self.datatype(), conversion, count, |receiver| {
                places.read(&file.store, team, Some((selection, receiver)))
            })?;
            if count == 0 { places.read(&file.store, team, None) } else { Ok(()) }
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
        self.collectively(Direction::Write, || {
            let count = self.check_write(selection)?;
            source.provide(file, self.datatype(), conversion, count, |provider| {
                self.write_together(team, Some((selection, provider)))
            })?;
            if count == 0 { self.write_together(team, None) } else { Ok(()) }
        })
    }

    /// Runs `transfer`, which prepares and makes one collective read or write. If it fails before
    /// it gets that far, the other ranks fail too, and do not wait.
    pub fn collectively<T>(
        &self,
        direction: Direction,
        transfer: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(team) = self.file().team() else { return self.located(transfer) };
        team.accord.turn_to(self.node.address());
        let step = if direction == Direction::Read { Step::Read } else { Step::Write };
        self.located(|| team.accord.see_through(step, transfer))
    }

    /// Takes part in a collective transfer that this rank cannot make, so that the others fail too
    /// and do not wait. Returns the error to report.
    pub fn decline_collective(&self, direction: Direction, error: Error) -> Error {
        let Err(error) = self.collectively::<Infallible>(direction, || Err(error));
        error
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
            let size = self.datatype().size;
            self.write_exactly(team, Part::new(selection, provider, elements.as_deref(), size))
        })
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
                _ => Err(unallocated()),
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
        let (elements, size) = (elements.as_deref(), self.datatype().size);
        let part =
            input.map_or(Part::EMPTY, |(selection, it)| Part::new(selection, it, elements, size));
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

    fn write_in_place(&self, team: &Team, part: Part<'_>) -> Result<()> {
        let (file, data) = (&self.file().0, &*self.data);
        if data.has_heap_data() {
            self.change(|state| file.or_give_up(data.leave_last_commit(file, team, state)))?;
        }
        if data.places(file, &data.state.read()).is_none() {
            team.accord.meet(Step::Write, Ok(()))?;
            self.allocate_collective()?;
        }
        let write = || {
            let state = data.state.read();
            data.places(file, &state)
                .map(|places| places.write(&file.store, team, part))
                .transpose()
        };
        match file.write_elements(write)? {
            Some(true) => Ok(()),
            Some(false) => {
                self.allocate_all()?;
                file.write_elements(write)?.filter(|&done| done).map(drop).ok_or_else(unallocated)
            }
            None => {
                let written = part.selection.map_or(Ok(()), |_| self.write_exactly(team, part));
                team.accord.meet(Step::Write, written)
            }
        }
    }

    /// Gives every rank the elements of all, since each has the header that holds them.
    fn write_compact(&self, team: &Team, part: Part<'_>) -> Result<()> {
        let (size, space) = (self.datatype().size as u64, self.stored_space()?);
        // For each run its offset, its length and its elements, padded to whole words.
        let mut words = Vec::new();
        let mut fetcher = part.fetcher();
        let listed = part.request().for_each_run(space.shape(), |run| {
            words.extend([run.offset, run.length]);
            let (start, bytes) = (words.len(), (run.length * size) as usize);
            words.resize(start + bytes.div_ceil(8), 0);
            fetcher.fetch(run.index, &mut bytemuck::cast_slice_mut(&mut words[start..])[..bytes])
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
