//! Selecting blocks, and combining such selections.

use h5x_core::format::{Operation, Selection, Span, Spans};

use super::types::*;
use super::{Space, bad_selection};
use crate::prelude::*;

/// The arrays in which a client describes a regular hyperslab.
pub(crate) struct Request {
    pub start: In<hsize_t>,
    pub stride: In<hsize_t>,
    pub count: In<hsize_t>,
    pub block: In<hsize_t>,
}

impl Request {
    /// The hyperslab, or `None` if it is empty.
    #[inline]
    fn selection(&self, rank: usize) -> Result<Selection> {
        // SAFETY: the caller passes one number per dimension in each array that is not null.
        let (start, count, stride, block) = unsafe {
            let (stride, block) = (self.stride.slice(rank).ok(), self.block.slice(rank).ok());
            (self.start.slice(rank)?, self.count.slice(rank)?, stride, block)
        };
        let is_zero = stride.is_some_and(|stride| stride.contains(&0));
        ensure!(!is_zero, ARGS, BADVALUE, "invalid stride==0 value");
        let (mut spans, mut unlimited) = (Spans::new(), 0);
        for (dim, (&start, &count)) in start.iter().zip(count).enumerate() {
            let or_one = |numbers: Option<&[u64]>| numbers.map_or(1, |numbers| numbers[dim]);
            let span = Span { start, stride: or_one(stride), count, block: or_one(block) };
            ensure!(!span.overlaps_itself(), ARGS, BADVALUE, "hyperslab blocks overlap");
            if span.is_empty() {
                return Ok(Selection::None);
            }
            unlimited += u8::from(span.count == H5S_UNLIMITED);
            unlimited += u8::from(span.block == H5S_UNLIMITED);
            ensure!(unlimited <= 1, ARGS, UNSUPPORTED, "only one count or block can be unlimited");
            spans.push(span);
        }
        Ok(Selection::Hyperslab(spans))
    }
}

impl Space {
    #[inline]
    pub(crate) fn select_hyperslab(
        &mut self,
        operator: H5S_seloper_t,
        request: &Request,
    ) -> Result<()> {
        let new = request.selection(self.array_rank()?)?;
        let is_limited_hyperslab = |selection: &Selection| {
            matches!(selection, Selection::Hyperslab(_) | Selection::Blocks(_))
                && selection.unlimited_dimension().is_none()
        };
        match operator {
            H5S_SELECT_SET => self.selection = new,
            H5S_SELECT_OR
                if is_limited_hyperslab(&self.selection) && is_limited_hyperslab(&new) =>
            {
                self.selection.include(&new).map_err(bad_selection)?;
            }
            _ => self.selection = self.with(operator, new)?,
        }
        Ok(())
    }

    /// The selection combined with `new`, which is a hyperslab or nothing.
    fn with(&self, operator: H5S_seloper_t, new: Selection) -> Result<Selection> {
        let is_known = (H5S_SELECT_OR..=H5S_SELECT_NOTA).contains(&operator);
        ensure!(is_known, ARGS, UNSUPPORTED, "invalid selection operation");
        let old = &self.selection;
        Ok(match (old, operator, &new) {
            (_, H5S_SELECT_AND | H5S_SELECT_NOTA, Selection::None)
            | (Selection::None, H5S_SELECT_AND | H5S_SELECT_NOTB, _)
            | (Selection::All, H5S_SELECT_NOTA, _) => Selection::None,
            (_, _, Selection::None) | (Selection::All, H5S_SELECT_OR, _) => old.clone(),
            (Selection::None, ..) | (Selection::All, H5S_SELECT_AND, _) => new,
            (Selection::All, ..) => {
                let spans = old.joined_spans(self.extent.shape());
                combine(&spans.map_or(Selection::None, Selection::Hyperslab), operator, &new)?
            }
            (Selection::Points(_), ..) => {
                bail!(ARGS, UNSUPPORTED, "a hyperslab cannot be combined with points")
            }
            _ => combine(old, operator, &new)?,
        })
    }

    /// The selection combined with that of `other`, if both are hyperslabs of one rank.
    fn with_other(&self, operator: H5S_seloper_t, other: &Self) -> Result<Selection> {
        let has_same_rank = self.extent.rank() == other.extent.rank();
        ensure!(has_same_rank, ARGS, BADVALUE, "dataspaces not same rank");
        self.check_hyperslab()?;
        other.check_hyperslab()?;
        self.with(operator, other.selection.clone())
    }

    fn check_hyperslab(&self) -> Result<()> {
        let is_hyperslab = self.selection_type() == H5S_SEL_HYPERSLABS;
        ensure!(is_hyperslab, ARGS, BADTYPE, "not a hyperslab selection");
        Ok(())
    }

    fn block_count(&self) -> Result<u64> {
        self.check_hyperslab()?;
        let has_end = self.selection.unlimited_dimension().is_none();
        ensure!(has_end, DATASPACE, UNSUPPORTED, "an unlimited selection has no list of blocks");
        Ok(match &self.selection {
            Selection::Hyperslab(spans) => {
                spans.iter().map(|span| span.count).fold(1, u64::saturating_mul)
            }
            other => other.block_count(&[]),
        })
    }
}

fn combine(old: &Selection, operator: H5S_seloper_t, new: &Selection) -> Result<Selection> {
    let (left, right, operation) = match operator {
        H5S_SELECT_OR => (old, new, Operation::Union),
        H5S_SELECT_AND => (old, new, Operation::Intersection),
        H5S_SELECT_XOR => (old, new, Operation::SymmetricDifference),
        H5S_SELECT_NOTB => (old, new, Operation::Difference),
        _ => (new, old, Operation::Difference),
    };
    let combined = match (left.unlimited_dimension(), right.unlimited_dimension(), operation) {
        (None, None, _) => left.combine_unbounded(right, operation),
        (None, Some(_), Operation::Intersection | Operation::Difference) => {
            left.combine_unbounded(&cut_after(right, left), operation)
        }
        (Some(_), None, Operation::Intersection) => {
            cut_after(left, right).combine_unbounded(right, operation)
        }
        _ => bail!(ARGS, UNSUPPORTED, "unsupported operation with unlimited selection"),
    };
    combined.map_err(bad_selection)
}

/// An unlimited hyperslab without the blocks that come after all of `limited`.
fn cut_after(unlimited: &Selection, limited: &Selection) -> Selection {
    let (Selection::Hyperslab(spans), Some((_, ends))) = (unlimited, limited.bounds(&[])) else {
        return Selection::None;
    };
    let cut = |(&span, end): (&Span, u64)| match (span, end.saturating_sub(span.start)) {
        (Span { block: H5S_UNLIMITED, .. }, room) => Span { block: room, ..span },
        (Span { count: H5S_UNLIMITED, .. }, room) => {
            Span { count: room.div_ceil(span.stride.max(1)), ..span }
        }
        _ => span,
    };
    Selection::Hyperslab(spans.iter().zip(ends).map(cut).collect())
}

/// Combines the selection with `count` blocks in each dimension, `stride` apart from `start` on.
#[api(wrap(DATASPACE, CANTINIT, "unable to set hyperslab selection"))]
fn H5Sselect_hyperslab(
    space: hid_t,
    operator: H5S_seloper_t,
    start: In<hsize_t>,
    stride: In<hsize_t>,
    count: In<hsize_t>,
    block: In<hsize_t>,
) -> Result<()> {
    let request = Request { start, stride, count, block };
    id::update_in_place(space, |space: &mut Space| space.select_hyperslab(operator, &request))
}

/// Like `H5Sselect_hyperslab`, on a new copy of the dataspace.
#[api]
fn H5Scombine_hyperslab(
    space: hid_t,
    operator: H5S_seloper_t,
    start: In<hsize_t>,
    stride: In<hsize_t>,
    count: In<hsize_t>,
    block: In<hsize_t>,
) -> Result<hid_t> {
    let mut copy = Space::clone(&*id::get(space)?);
    copy.select_hyperslab(operator, &Request { start, stride, count, block })?;
    Ok(id::register(copy))
}

/// Combines the hyperslab of `space` with that of `other`.
#[api]
fn H5Smodify_select(space: hid_t, operator: H5S_seloper_t, other: hid_t) -> Result<()> {
    let other = id::get::<Space>(other)?;
    id::update_in_place(space, |space: &mut Space| {
        space.selection = space.with_other(operator, &other)?;
        Ok(())
    })
}

/// Like `H5Smodify_select`, on a new copy of `space`.
#[api]
fn H5Scombine_select(space: hid_t, operator: H5S_seloper_t, other: hid_t) -> Result<hid_t> {
    let space = id::get::<Space>(space)?;
    let selection = space.with_other(operator, &*id::get(other)?)?;
    Ok(id::register(Space { selection, ..Space::clone(&space) }))
}

/// Whether one call of `H5Sselect_hyperslab` can describe the selection.
#[api]
fn H5Sis_regular_hyperslab(space: hid_t) -> Result<bool> {
    let space = id::get::<Space>(space)?;
    space.check_hyperslab()?;
    Ok(space.selection.regular_spans().is_some())
}

/// Stores the arguments of `H5Sselect_hyperslab` that describe a regular selection.
#[api]
fn H5Sget_regular_hyperslab(
    space: hid_t,
    start: Out<hsize_t>,
    stride: Out<hsize_t>,
    count: Out<hsize_t>,
    block: Out<hsize_t>,
) -> Result<()> {
    let space = id::get::<Space>(space)?;
    space.check_hyperslab()?;
    let Some(spans) = space.selection.regular_spans() else {
        bail!(ARGS, BADVALUE, "not a regular hyperslab selection")
    };
    let offer = |place: Out<hsize_t>, field: fn(&Span) -> u64| {
        // SAFETY: the caller has room for one number per dimension.
        unsafe { place.offer_all(&spans.iter().map(field).collect::<Vec<_>>()) }
    };
    offer(start, |span| span.start);
    offer(stride, |span| span.stride);
    offer(count, |span| span.count);
    offer(block, |span| span.block);
    Ok(())
}

/// The number of blocks in a hyperslab.
#[api]
fn H5Sget_select_hyper_nblocks(space: hid_t) -> Result<hssize_t> {
    Ok(id::get::<Space>(space)?.block_count()?.cast_signed())
}

/// Stores the first and last corner of `count` blocks of a hyperslab, from block `first` on.
#[api]
fn H5Sget_select_hyper_blocklist(
    space: hid_t,
    first: hsize_t,
    count: hsize_t,
    mut corners: Out<hsize_t>,
) -> Result<()> {
    ensure!(!corners.is_null(), ARGS, BADVALUE, "invalid pointer");
    let space = id::get::<Space>(space)?;
    let count = count.min(space.block_count()?.saturating_sub(first)) as usize;
    let rank = space.extent.rank();
    // SAFETY: the caller has room for two corners of each block.
    let corners = unsafe { corners.slice(count.saturating_mul(2 * rank)) }?;
    let blocks = corners.chunks_exact_mut(2 * rank).map(|block| block.split_at_mut(rank));
    if let Selection::Hyperslab(spans) = &space.selection {
        for ((low, high), mut number) in blocks.zip(first..) {
            for (dim, span) in spans.iter().enumerate().rev() {
                low[dim] = span.block_start(number % span.count);
                high[dim] = low[dim].saturating_add(span.block - 1);
                number /= span.count;
            }
        }
        return Ok(());
    }
    for ((low, high), (start, size)) in blocks.zip(space.selection.blocks(&[]).skip(first as usize))
    {
        low.copy_from_slice(&start);
        (0..rank).for_each(|dim| high[dim] = start[dim] + size[dim] - 1);
    }
    Ok(())
}
