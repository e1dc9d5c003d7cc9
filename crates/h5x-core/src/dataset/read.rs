use std::sync::atomic::Ordering;

use h5x_format::{Class, Dataspace, Datatype, Layout, Selection, Span};
use parking_lot::RwLockReadGuard;

use super::Dataset;
use super::node::DataState;
use crate::transfer::contiguous::{self, Block, Extent};
use crate::transfer::{ChunkView, Purpose, ReadAhead, Receiver, Request, only_run};
use crate::{Conversion, Error, ErrorKind, Policy, Result, Target};

/// One run of up to this size is read without a plan.
const SHORT_RUN: u64 = 64 << 10;

impl Dataset {
    /// Reads the selected elements, in the order of the selection.
    #[inline]
    pub fn read(
        &self,
        selection: &Selection,
        conversion: &Conversion,
        target: Target<'_>,
    ) -> Result<()> {
        if let Selection::Hyperslab(spans) = selection
            && let Some(mut read_ahead) = self.data.read_ahead.try_lock()
            && let Some(elements) = self.read_nearby(&mut read_ahead, spans)
        {
            return self.located(|| {
                target.receive_all(&self.file().0, self.datatype(), conversion, elements)
            });
        }
        self.located(|| self.read_anywhere(selection, conversion, target))
    }

    #[inline]
    fn read_nearby<'a>(&self, read_ahead: &'a mut ReadAhead, spans: &[Span]) -> Option<&'a [u8]> {
        let size = self.datatype().size;
        if read_ahead.generation != self.data.generation.load(Ordering::Acquire) {
            self.restart(read_ahead);
        }
        let generation = read_ahead.generation;
        read_ahead.read(spans, size as u64, |run, window| {
            let state = self.data.state.read();
            if generation != self.data.generation.load(Ordering::Acquire) {
                return Err(Error::invalid("the dataset changed meanwhile"));
            }
            self.read_as_stored(&state, Request::Runs(&[run]), window)
        })
    }

    /// Fills `elements` with the request's, unconverted and with any heap addresses.
    pub(super) fn read_as_stored(
        &self,
        state: &DataState,
        request: Request<'_>,
        elements: &mut [u8],
    ) -> Result<()> {
        let raw = Datatype { size: self.datatype().size, class: Class::Opaque(Default::default()) };
        let copy = Conversion::new(&raw, &raw, Policy::Strict)?;
        let count = (elements.len() / raw.size) as u64;
        Target::bytes(elements).receive(&self.file().0, &raw, &copy, count, |receiver| {
            self.read_stored(state, request, receiver)
        })
    }

    #[cold]
    fn restart(&self, read_ahead: &mut ReadAhead) {
        let state = self.data.state.read();
        // Only elements inside this file can be known not to have changed.
        let is_own = matches!(
            state.layout,
            Layout::Contiguous { address: Some(_), .. } | Layout::Chunked(_)
        );
        // Another rank's writes change no generation.
        let is_own = is_own && !(self.file().is_writable() && self.file().team().is_some());
        let shape = if is_own { state.space.shape() } else { &[0] };
        read_ahead.reset(self.data.generation.load(Ordering::Acquire), shape);
    }

    fn read_anywhere(
        &self,
        selection: &Selection,
        conversion: &Conversion,
        mut target: Target<'_>,
    ) -> Result<()> {
        if let Some(data) = self.data.virtual_data() {
            return self.read_virtual(data, selection, conversion, target);
        }
        let file = &self.file().0;
        let state = self.settled_state()?;
        let count = selected_count(selection, &state.space)?;
        let element_size = self.datatype().size as u64;
        if let Layout::Contiguous { address: Some(address), .. } = state.layout
            && let size @ ..=SHORT_RUN = count.saturating_mul(element_size)
        {
            if let Selection::All = selection
                && let Some(elements) = file.store.at_hand(address, size)
            {
                return target.receive_all(file, self.datatype(), conversion, elements);
            }
            // A remote file must be told of each step, to fetch ahead.
            if let Selection::Hyperslab(spans) = selection
                && !file.store.is_remote()
                && !self.data.indirect
                && self.data.external_data().is_none()
                && let Some((offset, _)) = only_run(spans, state.space.shape())
                && let Some(bytes) = target.as_stored(self.datatype(), conversion, size)
            {
                let block = Block { store: &file.store, address, in_commit: false };
                return block.read_at(offset * element_size, bytes);
            }
        }
        target.receive(file, self.datatype(), conversion, count, |receiver| {
            self.read_stored(&state, Request::Selection(selection), receiver)
        })
    }

    /// The state, with any appended rows in their place.
    #[inline]
    pub(super) fn settled_state(&self) -> Result<RwLockReadGuard<'_, DataState>> {
        let state = self.data.state.read();
        if state.appended.is_empty() {
            return Ok(state);
        }
        drop(state);
        self.change(|_| Ok(()))?;
        Ok(self.data.state.read())
    }

    pub(super) fn read_stored(
        &self,
        state: &DataState,
        request: Request<'_>,
        receiver: &mut Receiver<'_>,
    ) -> Result<()> {
        let (file, data) = (&self.file().0, &*self.data);
        let (shape, size) = (state.space.shape(), data.datatype.size as u64);
        match &state.layout {
            Layout::Compact(bytes) => receiver.run_alone(|worker| {
                request.for_each_run(shape, |run| {
                    worker.put(run.index, run.length, &bytes[run.bytes(size)])
                })
            }),
            _ if let Some(external) = data.external_data() => contiguous::read(
                &external.extent(file, Purpose::Read),
                shape,
                size,
                request,
                receiver,
            ),
            Layout::Contiguous { address: None, .. } | Layout::Virtual(_) => {
                data.read_unwritten(request, shape, receiver)
            }
            Layout::Chunked(layout) if layout.address.is_none() && state.chunks.is_empty() => {
                data.read_unwritten(request, shape, receiver)
            }
            &Layout::Contiguous { address: Some(address), .. } => {
                // Writes to the block leave this to its readers.
                if data.indirect && file.store.check_writable().is_ok() {
                    file.changes()?.heap.flush(&file.store)?;
                }
                let block = Block { store: &file.store, address, in_commit: data.indirect };
                contiguous::read(&block, shape, size, request, receiver)
            }
            Layout::Chunked(layout) => {
                ChunkView { file, dataset: data, space: &state.space, layout }.read(
                    &state.chunks,
                    request,
                    receiver,
                )
            }
        }
    }
}

/// Checks `selection` against `space`, and counts its elements.
#[inline]
pub(super) fn selected_count(selection: &Selection, space: &Dataspace) -> Result<u64> {
    if let Selection::All = selection {
        return Ok(space.element_count());
    }
    selection.check(space.shape()).map_err(|complaint| Error::new(ErrorKind::Shape, complaint))?;
    Ok(if space.is_null() { 0 } else { selection.count(space.shape()) })
}
