//! What a copy does differently when its source is damaged: it leaves out what cannot be read.

use std::collections::HashMap;

use h5x_format::{Address, ByteOrder, Dataspace, Datatype, Layout, Link, LinkTarget, Selection};

use super::elements::{CHUNKS_PER_STEP, FILTERED_STEP, PLAIN_STEP, is_elsewhere, needs_refilter};
use super::{Copier, CopyOptions};
use crate::check::Slab;
use crate::file_heap::FileHeap;
use crate::survey::Survey;
use crate::transfer::StoredChunk;
use crate::{
    Attribute, AttributeSpec, Conversion, Dataset, Error, File, Group, Object, Policy, Result,
    Source, group,
};

/// The attribute in which a recovered dataset lists the elements that were lost. Its shape is
/// (boxes, rank, 2), with the start and the end of each box in each dimension.
pub const LOST_ELEMENTS: &str = "h5x_lost_elements";

/// What is known of a damaged source, and what the copy has lost of it.
#[derive(Default)]
pub(crate) struct Salvage {
    /// The objects whose headers can be read, and whether all that they hold can be too.
    pub survivors: HashMap<Address, bool>,
    /// What failed although a check found nothing wrong with it.
    pub failures: Vec<(Address, Error)>,
    pub lost_elements: Vec<(Address, Vec<Slab>)>,
}

impl Salvage {
    /// Makes the root of `target` the copy of `root`, and gives each group of `target` in `further`
    /// its links, whose objects are those of `source`.
    pub(crate) fn copy(
        self,
        (source, root): (&File, Option<Object>),
        target: &File,
        further: &[(&Group, &[Link])],
    ) -> Result<Self> {
        let (top, hooks) = (target.root()?.into_object(), &mut ());
        let options = CopyOptions { expand_references: true, ..CopyOptions::default() };
        let mut copier = Copier::new(root.as_ref().unwrap_or(&top), target, options, hooks);
        (copier.salvage, copier.copies.forgives) = (Some(self), true);
        if let Some(root) = &root {
            copier.copies.begin(root, &top)?;
            copier.fill_tree(root.clone(), top.clone())?;
        }
        for (parent, links) in further {
            links.iter().try_for_each(|link| copier.copy_further(source, parent, link))?;
        }
        copier.copy_referenced()?;
        Ok(copier.salvage.unwrap_or_default())
    }
}

impl Copier<'_> {
    fn copy_further(&mut self, file: &File, parent: &Group, link: &Link) -> Result<()> {
        let LinkTarget::Hard(address) = link.target else {
            return parent.add_link(&link.name, link.charset, link.target.clone());
        };
        if self.is_lost(address) {
            return Ok(());
        }
        let source = file.object_at(address)?;
        if let Some(copy) = self.copies.object(&source)? {
            return parent.add_hard_link(&link.name, link.charset, &copy);
        }
        let created = self.create(&source, 1);
        let Some(copy) = self.forgive(&source, created)? else { return Ok(()) };
        parent.add_counted_link(&link.name, link.charset, self.fill_tree(source, copy)?)
    }

    /// Saves an object that only references lead to, or lets them lead to zeros.
    pub(super) fn save_referenced(&mut self, source: Object) -> Result<()> {
        let address = source.address()?;
        if !self.is_lost(address) {
            let created = self.create(&source, 1);
            if let Some(copy) = self.forgive(&source, created)? {
                return self.fill_tree(source, copy).map(drop);
            }
        }
        self.copies.abandon(source.file(), address);
        Ok(())
    }

    /// Whether the object at `address` is known to be unreadable.
    pub(super) fn is_lost(&self, address: Address) -> bool {
        self.salvage.as_ref().is_some_and(|salvage| !salvage.survivors.contains_key(&address))
    }

    pub(super) fn is_damaged(&self, source: &Object) -> bool {
        let is_sound = |it: &Salvage| it.survivors.get(&source.node.address()?).copied();
        self.salvage.as_ref().is_some_and(|salvage| is_sound(salvage) != Some(true))
    }

    /// Whether to go on after a failure. One to write always ends the copy.
    fn goes_on(&self) -> bool {
        self.salvage.is_some() && self.target.store().check_writable().is_ok()
    }

    /// The value, or `None` if its failure is merely a loss of some of `source`.
    pub(super) fn forgive<T>(&mut self, source: &Object, result: Result<T>) -> Result<Option<T>> {
        let goes_on = result.is_err() && self.goes_on();
        match (result, &mut self.salvage) {
            (Err(error), Some(salvage)) if goes_on => {
                salvage.failures.push((source.address()?, error));
                Ok(None)
            }
            (result, _) => result.map(Some),
        }
    }

    /// Copies the elements of `source`, or else those of them that can be read.
    pub(super) fn save_elements(&mut self, source: &Dataset, copy: &Dataset) -> Result<()> {
        let layout = source.layout();
        if !self.is_damaged(source) || is_elsewhere(source, &layout) {
            match self.copy_elements(source, copy) {
                Err(_) if self.goes_on() && !is_elsewhere(source, &layout) => {}
                copied => return copied,
            }
        }
        let mut chunks = Vec::new();
        let keep = &mut |cell: &[u64], record| chunks.push((cell.into(), record));
        let mut lost = source.survey(&mut Survey::default(), keep);
        let written = match layout {
            Layout::Chunked(_) => self.save_chunks(source, copy, &chunks, &mut lost)?,
            _ => self.save_block(source, copy, &mut lost)?,
        };
        copy.end_import(written)?;
        if lost.is_empty() {
            return Ok(());
        }
        let lost = Slab::merged(lost);
        let marked = mark(copy, &lost);
        if let Some(salvage) = &mut self.salvage {
            salvage.lost_elements.push((source.address()?, lost));
        }
        marked
    }

    fn save_chunks(
        &mut self,
        source: &Dataset,
        copy: &Dataset,
        chunks: &[StoredChunk],
        lost: &mut Vec<Slab>,
    ) -> Result<bool> {
        let (Layout::Chunked(from), Layout::Chunked(to)) = (source.layout(), copy.layout()) else {
            return Ok(false);
        };
        let (space, is_indirect) = (source.space()?, source.datatype().is_indirect());
        let refilter = needs_refilter([source, copy], &from, &to);
        let per_step = FILTERED_STEP / from.chunk_size().unwrap_or(u64::MAX);
        for batch in chunks.chunks(per_step.clamp(1, CHUNKS_PER_STEP as u64) as usize) {
            if !is_indirect && copy.import_chunks(source, batch, refilter).is_ok() {
                continue;
            }
            for chunk in batch {
                let cells = chunk.0.iter().map(|&cell| cell..cell + 1);
                let slab = Slab::of_cells(cells, &from.shape, space.shape());
                let saved = if is_indirect {
                    self.convert_chunk(source, copy, chunk, (&from.shape, &slab))
                } else {
                    copy.import_chunks(source, std::slice::from_ref(chunk), refilter)
                };
                lost.extend(self.forgive(source, saved)?.is_none().then_some(slab));
            }
        }
        Ok(!chunks.is_empty())
    }

    /// Writes the part `slab` of the dataset from a chunk of `shape`.
    fn convert_chunk(
        &mut self,
        source: &Dataset,
        copy: &Dataset,
        (cell, record): &StoredChunk,
        (shape, slab): (&[u64], &Slab),
    ) -> Result<()> {
        let elements = source.decode_chunk(cell, *record)?;
        let inside = Selection::slab(&vec![0; shape.len()], &slab.shape());
        let mut stored = FileHeap::reader(source.file().store());
        let mut heap = self.copies.translating(source.file(), &mut stored);
        let elements = Source::bytes(&elements).select(shape, &inside).with_heap(&mut heap);
        let conversion = Conversion::new(source.datatype(), copy.datatype(), Policy::Lenient)?;
        copy.write_alike(&slab.selection(), &conversion, elements)
    }

    /// Saves compact or contiguous elements, of which the file may lack the last.
    fn save_block(
        &mut self,
        source: &Dataset,
        copy: &Dataset,
        lost: &mut Vec<Slab>,
    ) -> Result<bool> {
        let (space, size) = (source.space()?, source.datatype().size as u64);
        let present = match source.layout() {
            Layout::Contiguous { address, .. } => {
                address.map_or(0, |address| source.file().store().available(address) / size)
            }
            _ => u64::MAX,
        };
        let (present, step) = (present.min(space.element_count()), PLAIN_STEP.div_ceil(size));
        for first in (0..present).step_by(step as usize) {
            for slab in Slab::covering(first..present.min(first + step), space.shape()) {
                let count = slab.shape().iter().product();
                let saved =
                    self.copy_block(source, copy, &slab.selection(), count, &mut Policy::Lenient);
                lost.extend(self.forgive(source, saved)?.is_none().then_some(slab));
            }
        }
        Ok(present > 0)
    }
}

/// The links of a damaged group that can be read, in the order of their creation.
pub(super) fn surviving_links(group: &Object) -> Vec<Link> {
    let mut links =
        group::survey(&group.file().0, &group.node.state.read(), &mut Survey::default());
    links.sort_by_key(|link| link.creation_order);
    links
}

/// The attributes of a damaged object that are whole, in the order of their creation.
pub(super) fn surviving_attributes(object: &Object) -> Vec<Attribute> {
    let mut attributes = Vec::new();
    object.survey_attributes(&mut Survey::default(), &mut |found| {
        attributes.extend(found.is_whole.then_some(found.attribute));
    });
    attributes.sort_by_key(Attribute::creation_order);
    attributes
}

/// Adds `lost` to what the dataset lists as lost.
fn mark(copy: &Dataset, lost: &[Slab]) -> Result<()> {
    let (datatype, name) =
        (Datatype::integer(8, false, ByteOrder::Little), LOST_ELEMENTS.as_bytes());
    let (mut count, rank) = (lost.len() as u64, copy.space()?.rank() as u64);
    let mut bytes = Vec::new();
    if let Ok(earlier) = copy.attribute(name)
        && let &[boxes, its_rank, 2] = earlier.space().shape()
        && (its_rank, earlier.datatype()) == (rank, &datatype)
    {
        (count, bytes) = (count.saturating_add(boxes), earlier.stored_bytes().to_vec());
    }
    let bounds = lost.iter().flat_map(|slab| &slab.0).flat_map(|range| [range.start, range.end]);
    bytes.extend(bounds.flat_map(u64::to_le_bytes));
    let space = Dataspace::fixed(&[count, rank, 2]).map_err(Error::invalid)?;
    let conversion = Conversion::new(&datatype, &datatype, Policy::Strict)?;
    copy.write_attribute(
        &AttributeSpec::new(name, &datatype, &space),
        &conversion,
        Source::bytes(&bytes),
    )
}
