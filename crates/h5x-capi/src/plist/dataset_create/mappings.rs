//! The mappings of a virtual dataset.

use h5x_core::format::{Dataspace, Dims, Selection, VirtualMapping};
use h5x_core::{Dataset, check_mapping};
use parking_lot::RwLock;

use super::{LAYOUT, Storage};
use crate::dataspace::Space;
use crate::plist::Wire;
use crate::prelude::*;
use h5x_core::format::{Reader, Writer};

/// A mapping, and the shapes that its selections were made in.
#[derive(Clone, PartialEq)]
struct Mapping {
    stored: VirtualMapping,
    source_shape: Dataspace,
    target_shape: Dataspace,
}

impl Mapping {
    fn new(file: &[u8], dataset: &[u8], source: &Space, target: &Space) -> Result<Self> {
        let stored = VirtualMapping {
            file: file.into(),
            dataset: dataset.into(),
            source: source.selection().into_owned(),
            target: target.selection().into_owned(),
        };
        let is_unlimited = stored.target.unlimited_dimension().is_some();
        ensure!(
            is_unlimited || source.count() == target.count(),
            PLIST,
            BADVALUE,
            "virtual and source space selections have different numbers of elements"
        );
        check_mapping(&stored).context(
            Major::PLIST,
            Minor::BADVALUE,
            "invalid mapping selections",
        )?;
        let (source_shape, target_shape) = (source.extent().clone(), target.extent().clone());
        Ok(Self { stored, source_shape, target_shape })
    }
}

/// The start of a list that copies share and that only grows, so that adding one is cheap.
#[derive(Clone, Default)]
pub(crate) struct Mappings {
    shared: Arc<RwLock<Vec<Mapping>>>,
    count: usize,
}

impl PartialEq for Mappings {
    fn eq(&self, other: &Self) -> bool {
        self.stored() == other.stored()
    }
}

impl Mappings {
    fn new(mappings: Vec<Mapping>) -> Self {
        Self { count: mappings.len(), shared: Arc::new(mappings.into()) }
    }

    pub(super) fn of(dataset: &Dataset) -> Result<Self> {
        let shape = dataset.space()?;
        let mapping = |stored: &VirtualMapping| Mapping {
            stored: stored.clone(),
            source_shape: enclosing_shape(&stored.source),
            target_shape: shape.clone(),
        };
        Ok(Self::new(dataset.virtual_mappings().iter().map(mapping).collect()))
    }

    /// The mappings as a file holds them.
    pub(crate) fn stored(&self) -> Vec<VirtualMapping> {
        self.shared.read()[..self.count].iter().map(|mapping| mapping.stored.clone()).collect()
    }

    fn with(&self, mapping: Mapping) -> Self {
        let mut shared = self.shared.write();
        if shared.len() > self.count {
            return Self::new([&shared[..self.count], &[mapping]].concat());
        }
        shared.push(mapping);
        Self { shared: self.shared.clone(), count: shared.len() }
    }
}

impl Wire for Mappings {
    fn encode(&self, w: &mut Writer<'_>) {
        w.u64(self.count as u64);
        for Mapping { stored, source_shape, target_shape } in &self.shared.read()[..self.count] {
            w.c_string(&stored.file);
            w.c_string(&stored.dataset);
            Space::with_selection(source_shape.clone(), stored.source.clone()).encode(w);
            Space::with_selection(target_shape.clone(), stored.target.clone()).encode(w);
        }
    }

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let count = r.u64()?;
        let mut mapping = || {
            let (file, dataset) = (r.c_string()?, r.c_string()?);
            Mapping::new(file, dataset, &Space::decode(r)?, &Space::decode(r)?)
        };
        (0..count).map(|_| mapping()).collect::<Result<_>>().map(Self::new)
    }
}

/// What libhdf5 takes for the shape of a source, which a file does not keep.
fn enclosing_shape(selection: &Selection) -> Dataspace {
    let rank = selection.rank().unwrap_or(0);
    let ends = selection.bounds(&[]).filter(|_| selection.unlimited_dimension().is_none());
    let shape = ends.map_or_else(|| Dims::from_elem(0, rank), |(_, ends)| ends);
    Dataspace::fixed(&shape).unwrap_or_else(|_| Dataspace::scalar())
}

fn mappings(list: hid_t) -> Result<Mappings> {
    match plist::read(list, &LAYOUT)? {
        Storage::Virtual(mappings) => Ok(mappings),
        _ => bail!(ARGS, BADVALUE, "not a virtual storage layout"),
    }
}

fn mapping(list: hid_t, index: usize) -> Result<Mapping> {
    let mappings = mappings(list)?;
    ensure!(index < mappings.count, ARGS, BADRANGE, "invalid index (out of range)");
    Ok(mappings.shared.read()[index].clone())
}

/// Chooses the virtual layout, and maps a selection of another dataset to one of the new one.
#[api]
fn H5Pset_virtual(
    list: hid_t,
    target: hid_t,
    file: Str,
    dataset: Str,
    source: hid_t,
) -> Result<()> {
    let (target, source) = (id::get::<Space>(target)?, id::get::<Space>(source)?);
    let mapping = Mapping::new(file.bytes()?, dataset.bytes()?, &source, &target)?;
    let all = mappings(list).unwrap_or_default().with(mapping);
    plist::write(list, &LAYOUT, Storage::Virtual(all))
}

/// Gives the number of mappings.
#[api]
fn H5Pget_virtual_count(list: hid_t, count: Out<usize>) -> Result<()> {
    count.offer(mappings(list)?.count);
    Ok(())
}

/// A new dataspace with the part of the virtual dataset that a mapping covers.
#[api]
fn H5Pget_virtual_vspace(list: hid_t, index: usize) -> Result<hid_t> {
    let Mapping { stored, target_shape, .. } = mapping(list, index)?;
    Ok(id::register(Space::with_selection(target_shape, stored.target)))
}

/// A new dataspace with the part of its source that a mapping takes.
#[api]
fn H5Pget_virtual_srcspace(list: hid_t, index: usize) -> Result<hid_t> {
    let Mapping { stored, source_shape, .. } = mapping(list, index)?;
    Ok(id::register(Space::with_selection(source_shape, stored.source)))
}

/// Copies the name of a mapping's file, and returns its length.
#[api]
fn H5Pget_virtual_filename(
    list: hid_t,
    index: usize,
    name: Out<c_char>,
    size: usize,
) -> Result<isize> {
    // SAFETY: the caller has room for `size` bytes.
    mapping(list, index).map(|mapping| unsafe { copy_name(&mapping.stored.file, name, size) })
}

/// Copies the path of a mapping's dataset, and returns its length.
#[api]
fn H5Pget_virtual_dsetname(
    list: hid_t,
    index: usize,
    name: Out<c_char>,
    size: usize,
) -> Result<isize> {
    // SAFETY: the caller has room for `size` bytes.
    mapping(list, index).map(|mapping| unsafe { copy_name(&mapping.stored.dataset, name, size) })
}
