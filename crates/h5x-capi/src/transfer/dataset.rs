//! The calls that read and write datasets.

use std::borrow::Cow;

use h5x_core::collective::Direction;
use h5x_core::filters::id::FLETCHER32;
use h5x_core::format::{Dataspace, Datatype, Selection};
use h5x_core::{Conversion, Source, Target, buffer};

use super::collective;
use super::flow::{Memory, Place};
use super::heap::Allocator;
use super::layout::{Layout, selected};
use super::settings::Settings;
use super::strips::{self, STRIP_SIZE};
use super::types::{H5Z_CB_FAIL, H5Z_ENABLE_EDC};
use crate::dataset::OpenDataset;
use crate::dataspace::{H5S_ALL, H5S_BLOCK, H5S_PLIST, Space};
use crate::datatype::Type;
use crate::file::Opening;
use crate::plist::dataset_transfer::{CHECKSUMS, FILTER_HANDLER, SELECTION};
use crate::prelude::*;

/// Selected elements of a dataset.
pub(super) struct Part<'a> {
    pub dataset: &'a OpenDataset,
    pub selection: &'a Selection,
    pub settings: &'a Settings,
}

impl Part<'_> {
    /// Reads with the list's say about filters that fail, and about the other ranks.
    #[cold]
    fn read_as_listed(&self, conversion: &Conversion, target: Target<'_>) -> Result<()> {
        let verifies = self.settings.list.get(&CHECKSUMS) == H5Z_ENABLE_EDC;
        let handler = self.settings.list.get(&FILTER_HANDLER);
        let goes_on = move |filter: u16, input: &[u8]| {
            (filter == FLETCHER32 && !verifies)
                || handler.function.is_some_and(|decide| {
                    let mut copy = input.to_vec();
                    let (chunk, size) = (copy.as_mut_ptr().cast(), copy.len());
                    // SAFETY: the client gave this function.
                    unsafe { decide(filter.into(), chunk, size, handler.data()) != H5Z_CB_FAIL }
                })
        };
        let target = if handler.function.is_some() { target.on_this_thread() } else { target };
        let (dataset, target) = (self.dataset.dataset(), target.forgiving(goes_on));
        if self.settings.takes_part(Direction::Read) {
            return Ok(dataset.read_collective(self.selection, conversion, target)?);
        }
        Ok(dataset.read(self.selection, conversion, target)?)
    }
}

impl Place for Part<'_> {
    const MERGES: bool = true;

    #[inline]
    fn opening(&self) -> &Arc<Opening> {
        self.dataset.location().opening()
    }

    #[inline]
    fn datatype(&self) -> &Datatype {
        self.dataset.dataset().datatype()
    }

    #[inline]
    fn read(&self, conversion: &Conversion, target: Target<'_>) -> Result<()> {
        if !self.settings.list.is_untouched() {
            return self.read_as_listed(conversion, target);
        }
        Ok(self.dataset.dataset().read(self.selection, conversion, target)?)
    }

    #[inline]
    fn write(&self, conversion: &Conversion, source: Source<'_>) -> Result<()> {
        let dataset = self.dataset.dataset();
        if self.settings.takes_part(Direction::Write) {
            return Ok(dataset.write_collective(self.selection, conversion, source)?);
        }
        Ok(dataset.write(self.selection, conversion, source)?)
    }
}

/// The ids that describe a transfer of a dataset's elements.
#[derive(Clone, Copy)]
struct Request {
    dataset: hid_t,
    datatype: hid_t,
    memory_space: hid_t,
    file_space: hid_t,
}

impl Request {
    /// Checks the request, and lets `transfer` carry it out.
    #[inline]
    fn resolve<T>(
        self,
        settings: &Settings,
        transfer: impl FnOnce(&Part<'_>, Memory<'_>) -> Result<T>,
    ) -> Result<T> {
        let dataset = &*id::get::<OpenDataset>(self.dataset)?;
        let datatype = &id::inspect(self.datatype, |given: &Type| given.datatype.clone())?;
        let (file_space, own_extent);
        let (extent, selection) = match self.file_space {
            H5S_ALL => {
                own_extent = dataset.dataset().space()?;
                (&own_extent, Cow::Owned(Selection::All))
            }
            H5S_PLIST => {
                own_extent = dataset.dataset().space()?;
                let listed = settings.list.peek(&SELECTION).and_then(Option::as_ref);
                let missing = || error!(DATASET, CANTGET, "the transfer list has no selection");
                (&own_extent, Cow::Borrowed(listed.ok_or_else(missing)?))
            }
            id => {
                file_space = space(id)?;
                (file_space.extent(), file_space.selection())
            }
        };
        let count = selected(extent, &selection)?;

        let (memory_space, memory_selection);
        let layout = &match self.memory_space {
            H5S_ALL => Layout::new(extent, &selection, datatype.size)?,
            H5S_BLOCK => Layout::packed(count, datatype.size)?,
            id if let Some(count) = id::inspect(id, count_if_whole)? => {
                Layout::packed(count, datatype.size)?
            }
            id => {
                memory_space = space(id)?;
                memory_selection = memory_space.selection();
                Layout::new(memory_space.extent(), &memory_selection, datatype.size)?
            }
        };
        ensure!(
            layout.count as u64 == count,
            ARGS,
            BADVALUE,
            "src and dest dataspaces have different number of elements selected"
        );
        let adapted;
        let selection = match &*selection {
            _ if count == 0 => &Selection::None,
            Selection::All if self.file_space == H5S_ALL => &Selection::All,
            Selection::All => {
                adapted = whole(extent, &dataset.dataset().space()?);
                &adapted
            }
            selection => selection,
        };
        transfer(&Part { dataset, selection, settings }, Memory { datatype, layout, settings })
    }

    /// Like [`Request::resolve`], together with the other ranks if the list says so.
    #[inline]
    fn run(
        self,
        direction: Direction,
        settings: &Settings,
        transfer: impl Fn(&Part<'_>, Memory<'_>) -> Result<()>,
    ) -> Result<()> {
        let own_part = || self.resolve(settings, &transfer);
        if collective::is_asked(settings) {
            return collective::run(self.dataset, direction, settings, &own_part);
        }
        own_part()
    }

    #[inline]
    fn read(self, settings: &Settings, buffer: Out<u8>) -> Result<()> {
        self.run(Direction::Read, settings, |part, memory| {
            part.opening().check_driver(true)?;
            // SAFETY: the call's contract gives the buffer this layout.
            memory.read(part, unsafe { memory.layout.view_mut(buffer) }?)
        })
    }

    #[inline]
    fn write(self, settings: &Settings, buffer: In<u8>) -> Result<()> {
        self.run(Direction::Write, settings, |part, memory| {
            part.opening().check_writable()?;
            part.opening().check_driver(part.datatype().is_indirect())?;
            // SAFETY: the call's contract gives the buffer this layout.
            let view = unsafe { memory.layout.view(buffer) }?;
            let is_divisible = view.len() > STRIP_SIZE && !collective::is_asked(settings);
            if is_divisible && strips::write(part, memory, view)? {
                return Ok(());
            }
            memory.write(part, view)
        })
    }
}

#[inline]
fn space(id: hid_t) -> Result<Arc<Space>> {
    let space = id::get::<Space>(id)?;
    space.check_extent().map(|()| space)
}

#[inline]
fn count_if_whole(space: &Space) -> Option<u64> {
    let is_whole = matches!(space.stored_selection(), Selection::All);
    (is_whole && space.check_extent().is_ok()).then(|| space.count())
}

/// All of the dataspace `given`, within a dataset that may have been resized since.
fn whole(given: &Dataspace, actual: &Dataspace) -> Selection {
    let is_reshaped =
        given.rank() != actual.rank() && given.element_count() == actual.element_count();
    if given.shape() == actual.shape() || is_reshaped {
        Selection::All
    } else if given.is_scalar() {
        Selection::slab(&vec![0; actual.rank()], &vec![1; actual.rank()])
    } else {
        Selection::slab(&vec![0; given.rank()], given.shape())
    }
}

/// Reads the elements selected in a dataset into those selected in a buffer, as `datatype`.
#[api(wrap(DATASET, READERROR, "can't synchronously read data"), asynchronous = H5Dread_async)]
fn H5Dread(
    dataset: hid_t,
    datatype: hid_t,
    memory_space: hid_t,
    file_space: hid_t,
    transfer: hid_t,
    buffer: Out<u8>,
) -> Result<()> {
    let settings = &Settings::of(transfer)?;
    Request { dataset, datatype, memory_space, file_space }.read(settings, buffer)?;
    collective::report([dataset], settings)
}

/// Writes the elements of `datatype` that are selected in a buffer to those selected in a dataset.
#[api(wrap(DATASET, WRITEERROR, "can't synchronously write data"), asynchronous = H5Dwrite_async)]
fn H5Dwrite(
    dataset: hid_t,
    datatype: hid_t,
    memory_space: hid_t,
    file_space: hid_t,
    transfer: hid_t,
    buffer: In<u8>,
) -> Result<()> {
    let settings = &Settings::of(transfer)?;
    Request { dataset, datatype, memory_space, file_space }.write(settings, buffer)?;
    collective::report([dataset], settings)
}

/// The requests of a call for many datasets, after checking them all.
fn requests(
    count: usize,
    ids: [Out<hid_t>; 4],
    direction: Direction,
    settings: &Settings,
) -> Result<Vec<Request>> {
    let ids = ids.map(Out::as_input);
    // SAFETY: the call's contract gives each array `count` ids.
    let [datasets, datatypes, memory, file] = ids.each_ref().map(|ids| unsafe { ids.slice(count) });
    let (datasets, datatypes, memory, file) = (datasets?, datatypes?, memory?, file?);
    let mut first_file = None;
    let checked = |n: usize| {
        let (memory_space, file_space) = (memory[n], file[n]);
        let request =
            Request { dataset: datasets[n], datatype: datatypes[n], memory_space, file_space };
        let file = request.resolve(settings, |part, _| Ok(part.opening().number()))?;
        let is_same = *first_file.get_or_insert(file) == file;
        ensure!(is_same, ARGS, BADVALUE, "different files detected in multi dataset I/O request");
        Ok(request)
    };
    (0..count).map(checked).collect::<Result<_>>().inspect_err(|error| {
        if collective::is_asked(settings) {
            collective::decline(datasets[0], direction, error);
        }
    })
}

/// Like `H5Dread`, for several datasets of one file.
#[api(
    wrap(DATASET, READERROR, "can't synchronously read data"),
    asynchronous = H5Dread_multi_async
)]
fn H5Dread_multi(
    count: usize,
    datasets: Out<hid_t>,
    datatypes: Out<hid_t>,
    memory_spaces: Out<hid_t>,
    file_spaces: Out<hid_t>,
    transfer: hid_t,
    buffers: Out<*mut c_void>,
) -> Result<()> {
    let (settings, buffers) = (Settings::of(transfer)?, buffers.as_input());
    let ids = [datasets, datatypes, memory_spaces, file_spaces];
    let requests = requests(count, ids, Direction::Read, &settings)?;
    // SAFETY: the call's contract gives each request a buffer.
    for (request, &buffer) in requests.iter().zip(unsafe { buffers.slice(count) }?) {
        // SAFETY: as above.
        request.read(&settings, unsafe { Out::new(buffer.cast()) })?;
    }
    collective::report(requests.iter().map(|request| request.dataset), &settings)
}

/// Like `H5Dwrite`, for several datasets of one file.
#[api(
    wrap(DATASET, WRITEERROR, "can't synchronously write data"),
    asynchronous = H5Dwrite_multi_async
)]
fn H5Dwrite_multi(
    count: usize,
    datasets: Out<hid_t>,
    datatypes: Out<hid_t>,
    memory_spaces: Out<hid_t>,
    file_spaces: Out<hid_t>,
    transfer: hid_t,
    buffers: Out<*const c_void>,
) -> Result<()> {
    let (settings, buffers) = (Settings::of(transfer)?, buffers.as_input());
    let ids = [datasets, datatypes, memory_spaces, file_spaces];
    let requests = requests(count, ids, Direction::Write, &settings)?;
    // SAFETY: the call's contract gives each request a buffer.
    for (request, &buffer) in requests.iter().zip(unsafe { buffers.slice(count) }?) {
        // SAFETY: as above.
        request.write(&settings, unsafe { In::new(buffer.cast()) })?;
    }
    collective::report(requests.iter().map(|request| request.dataset), &settings)
}

/// Gives the bytes that reading the selected elements allocates for strings and sequences.
#[api(wrap(DATASET, CANTGET, "unable to get vlen buf size"))]
fn H5Dvlen_get_buf_size(
    dataset: hid_t,
    datatype: hid_t,
    file_space: hid_t,
    size: Out<hsize_t>,
) -> Result<()> {
    space(file_space)?;
    let request = Request { dataset, datatype, memory_space: H5S_BLOCK, file_space };
    request.resolve(&Settings::standard(), |part, memory| {
        let mut elements = buffer::zeroed((memory.layout.count * memory.datatype.size) as u64)?;
        let mut allocator = Allocator::new(Some(part.opening()), Default::default());
        memory.read_converted(part, &mut elements, &mut allocator)?;
        super::reclaim(memory.datatype, &mut elements)?;
        Ok(size.write(allocator.total)?)
    })
}
