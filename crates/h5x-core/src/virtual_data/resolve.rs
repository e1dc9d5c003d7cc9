//! Turns mappings, which may be unlimited, into a shape and parts that each have one source.

use h5x_format::{Dataspace, Dims, Selection, Span, UNLIMITED, VirtualMapping};

use super::box_tree::{Bounds, BoxTree};
use super::rules::{self, Checked, Endless, Reach};
use super::source::SourceName;
use super::{SourceSearch, VirtualView};
use crate::{Error, ErrorKind, File, Result};

/// An unlimited selection that ends within a block is irregular, and so its blocks are listed. This
/// bounds the lists of all of a dataset's mappings.
const MAX_CUT_BLOCKS: u64 = 1 << 22;

/// A virtual dataset as its sources stand now.
#[derive(Debug)]
pub(super) struct Resolved {
    pub space: Dataspace,
    /// The shape in the dataset's header, from which `space` follows.
    pub stored: Dataspace,
    /// Where two overlap, the later one counts.
    pub parts: Vec<Part>,
    pub index: BoxTree,
    /// A missing source on which the shape depends.
    pub unmeasured: Option<SourceName>,
}

/// The elements that one source gives.
#[derive(Debug)]
pub(super) struct Part {
    pub name: SourceName,
    pub source: Selection,
    /// Not empty, and within the shape.
    pub target: Selection,
    /// If the shape cuts the target short: of every `.1` source elements, the first `.0` are used.
    pub used: Option<(u64, u64)>,
}

impl Part {
    pub(super) fn bounds(&self, shape: &[u64]) -> Bounds {
        let (start, end) = self.target.bounds(shape).unwrap_or_default();
        Bounds { start, end }
    }
}

/// A mapping, and what there is of its sources.
struct Surveyed<'a> {
    mapping: &'a VirtualMapping,
    checked: Checked,
    search: &'a SourceSearch,
    /// The slices along the target's unlimited dimension that sources fill; `None` if the one
    /// source is missing.
    slices: Option<u64>,
    /// The numbers of the sources that exist.
    numbers: Vec<u64>,
}

pub(super) fn resolve(
    file: &File,
    mappings: &[VirtualMapping],
    stored: &Dataspace,
    search: &SourceSearch,
) -> Result<Resolved> {
    let survey = |mapping| Surveyed::new(file, mapping, stored.shape(), search);
    let surveyed = mappings.iter().map(survey).collect::<Result<Vec<_>>>()?;
    let space = extent(&surveyed, stored, search.view)?;
    let (mut parts, shape) = (Vec::with_capacity(mappings.len()), space.shape());
    let mut listed = 0;
    for surveyed in surveyed.iter().filter(|_| space.element_count() > 0) {
        surveyed.add_parts(shape, &mut parts, &mut listed)?;
    }
    parts.retain(|part| part.target.count(shape) > 0);
    let mut boxes: Vec<_> = parts.iter().map(|part| part.bounds(shape)).enumerate().collect();
    let index = BoxTree::new(&mut boxes, shape.len());
    let unmeasured = surveyed.iter().find(|s| s.slices.is_none()).map(|s| s.name(0));
    Ok(Resolved { space, stored: stored.clone(), parts, index, unmeasured })
}

fn damaged(complaint: impl std::fmt::Display) -> Error {
    Error::corrupt("virtual mapping", None, complaint.to_string())
}

fn extent(surveyed: &[Surveyed<'_>], stored: &Dataspace, view: VirtualView) -> Result<Dataspace> {
    let mut filled: Vec<Option<u64>> = vec![None; stored.rank()];
    let mut least = Dims::from_elem(0, stored.rank());
    for Surveyed { mapping, checked, slices, .. } in surveyed {
        let ends = mapping.target.rank().and(mapping.target.bounds(&[])).unwrap_or_default().1;
        for (least, end) in least.iter_mut().zip(ends).filter(|(_, end)| *end != UNLIMITED) {
            *least = end.max(*least);
        }
        let (Reach::Growing { target, .. } | Reach::Numbered { target }) = checked.reach else {
            continue;
        };
        let (span, so_far) = (target.span, filled[target.dim]);
        let first_missing = match checked.reach {
            Reach::Numbered { .. } if *slices == Some(0) => 0,
            _ => slices.map_or(0, |slices| span.coordinate(slices)),
        };
        let last = slices.and_then(|slices| slices.checked_sub(1)).map(|n| span.coordinate(n));
        filled[target.dim] = Some(match view {
            VirtualView::FirstMissing => first_missing.min(so_far.unwrap_or(u64::MAX)),
            VirtualView::LastAvailable { .. } => {
                last.map_or(0, |last| last.saturating_add(1)).max(so_far.unwrap_or(0))
            }
        });
    }
    if filled.iter().all(Option::is_none) {
        return Ok(stored.clone());
    }
    let size = |dim: usize| match filled[dim] {
        Some(filled) => filled.max(least[dim]).min(stored.max_shape()[dim]),
        None => stored.shape()[dim],
    };
    Dataspace::new(&(0..stored.rank()).map(size).collect::<Dims>(), stored.max_shape())
        .map_err(damaged)
}

impl<'a> Surveyed<'a> {
    fn new(
        file: &File,
        mapping: &'a VirtualMapping,
        shape: &[u64],
        search: &'a SourceSearch,
    ) -> Result<Self> {
        let checked = rules::check(mapping, Some(shape)).map_err(damaged)?;
        let mut surveyed = Self { mapping, checked, search, slices: Some(0), numbers: Vec::new() };
        match surveyed.checked.reach {
            Reach::Fixed => {}
            Reach::Growing { source, .. } => {
                // As in libhdf5, a source that is virtual itself counts with its stored shape.
                let size = |space: Dataspace| space.shape().get(source.dim).copied().unwrap_or(0);
                let found =
                    surveyed.name(0).find(file)?.map(|found| found.stored_space()).transpose()?;
                surveyed.slices = found.map(|space| source.span.len_below(size(space)));
            }
            Reach::Numbered { target } => {
                surveyed.find_numbered(file)?;
                let blocks = surveyed.numbers.last().map_or(0, |last| last + 1);
                surveyed.slices = Some(blocks.saturating_mul(target.span.block));
            }
        }
        Ok(surveyed)
    }

    fn name(&self, number: u64) -> SourceName {
        let Checked { file, dataset, .. } = &self.checked;
        let (file, dataset) = (file.with_number(number), dataset.with_number(number));
        SourceName { file, dataset, prefix: self.search.prefix.clone() }
    }

    fn find_numbered(&mut self, file: &File) -> Result<()> {
        let gap = match self.search.view {
            VirtualView::LastAvailable { gap } => gap,
            VirtualView::FirstMissing => 0,
        };
        let (mut number, mut missing, mut previous) = (0, 0, None::<File>);
        while missing <= gap {
            missing += 1;
            if let Some(found) = self.name(number).find(file)? {
                // The search for a file drops the folders of an absolute name, and their number.
                let same = previous.is_some_and(|previous| previous.path() == found.file().path());
                if same && self.checked.dataset.field_count() == 0 {
                    let message = format!("every number leads to the source {}", self.name(number));
                    return Err(Error::new(ErrorKind::LimitExceeded, message));
                }
                (missing, previous) = (0, Some(found.file().clone()));
                self.numbers.push(number);
            }
            number += 1;
        }
        Ok(())
    }

    fn add_parts(&self, shape: &[u64], parts: &mut Vec<Part>, listed: &mut u64) -> Result<()> {
        let VirtualMapping { source: from, target: to, .. } = self.mapping;
        let mut add = |number, source, target: Selection, used| {
            target.check(shape).map_err(damaged)?;
            parts.push(Part { name: self.name(number), source, target, used });
            Ok(())
        };
        match self.checked.reach {
            Reach::Fixed => add(0, from.clone(), to.clone(), None),
            Reach::Growing { source, target } => {
                let slices = target.span.len_below(shape[target.dim]).min(self.slices.unwrap_or(0));
                let source = first_slices(from, source, slices, listed)?;
                add(0, source, first_slices(to, target, slices, listed)?, None)
            }
            Reach::Numbered { target } => self.numbers.iter().try_for_each(|&number| {
                let (start, whole) = (target.span.block_start(number), target.span.block);
                let kept = shape[target.dim].saturating_sub(start).min(whole);
                let block = target.replace(to, Span::range(start, kept));
                let inner =
                    block.joined_spans(shape).unwrap_or_default().into_iter().skip(target.dim + 1);
                let inner = inner.map(Span::len).fold(1, u64::saturating_mul);
                let used = (inner.saturating_mul(kept), inner.saturating_mul(whole));
                add(number, from.clone(), block, (kept < whole).then_some(used))
            }),
        }
    }
}

/// What an unlimited selection holds in its first `slices` coordinates along the unlimited dimension.
fn first_slices(
    selection: &Selection,
    endless: Endless,
    slices: u64,
    listed: &mut u64,
) -> Result<Selection> {
    let span = endless.span;
    if slices <= span.block || span.stride == span.block {
        return Ok(endless.replace(selection, Span::range(span.start, slices)));
    }
    let (count, rest) = (slices / span.block, slices % span.block);
    let whole = endless.replace(selection, Span { count, ..span });
    if rest == 0 {
        return Ok(whole);
    }
    let cut = endless.replace(selection, Span::range(span.block_start(count), rest));
    let counts = whole.joined_spans(&[]).into_iter().flatten().map(|span| span.count);
    *listed = counts.fold(*listed, u64::saturating_add);
    if *listed > MAX_CUT_BLOCKS {
        let message = "unlimited mappings that end within a block have over 4,194,304 blocks";
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    whole.union(&cut, &cut.bounds(&[]).unwrap_or_default().1).map_err(damaged)
}
