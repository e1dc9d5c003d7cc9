//! The properties of dataset creation lists.

mod external;
mod fill;
mod layout;
mod mappings;

use h5x_core::ExternalFile;
use h5x_core::format::Layout;

use self::fill::FillSettings;
pub(crate) use self::layout::Storage;
use self::mappings::Mappings;
use super::filters::PIPELINE;
use super::{Class, object_create, properties};
use crate::dataset::OpenDataset;
use crate::prelude::*;

properties! {
    DatasetCreate {
        LAYOUT "layout": Storage = Storage::Contiguous;
        FILL "fill_value": FillSettings = FillSettings::default();
        /// 1 while the time of allocation follows the layout.
        ALLOCATION_FOLLOWS "alloc_time_state": c_uint = 1;
        EXTERNAL_FILES "efl": Vec<ExternalFile> = Vec::new();
        SMALL_HEADER "dset_oh_minimize": bool = false;
    }
}

/// The list that would create `open`, starting from the one that did, if that is known.
pub(crate) fn describe(open: &OpenDataset, original: Option<&List>) -> Result<List> {
    let dataset = open.dataset();
    let mut list = original.cloned().unwrap_or(List::new(Class::DatasetCreate));
    if original.is_none() {
        object_create::describe(&mut list, &dataset.options());
        let storage = match dataset.layout() {
            Layout::Compact(_) => Storage::Compact,
            Layout::Contiguous { .. } => Storage::Contiguous,
            Layout::Chunked(layout) => {
                Storage::Chunked { shape: layout.shape, unfiltered_edges: layout.unfiltered_edges }
            }
            Layout::Virtual(_) => Storage::Virtual(Mappings::of(dataset)?),
        };
        if storage.allocation_time() != dataset.fill().allocation_time as c_int {
            list.set(&ALLOCATION_FOLLOWS, 0);
        }
        list.set(&LAYOUT, storage);
        if let files @ [_, ..] = dataset.external_files() {
            list.set(&EXTERNAL_FILES, files.into());
        }
    }
    if !dataset.filters().filters.is_empty() {
        list.set(&PIPELINE, dataset.filters().clone());
    }
    list.set(&FILL, FillSettings::of(open)?);
    Ok(list)
}

/// Asks for a header without room for attributes. h5x sizes each header to its content anyway.
#[api(hint)]
fn H5Pset_dset_no_attrs_hint(list: hid_t, minimize: bool) -> Result<()> {
    plist::write(list, &SMALL_HEADER, minimize)
}

/// Gives what `H5Pset_dset_no_attrs_hint` set.
#[api]
fn H5Pget_dset_no_attrs_hint(list: hid_t, minimize: Out<bool>) -> Result<()> {
    Ok(minimize.write(plist::read(list, &SMALL_HEADER)?)?)
}
