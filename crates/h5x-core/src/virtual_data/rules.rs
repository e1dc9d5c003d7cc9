//! What makes a mapping valid, and which of the three kinds it is.

use h5x_format::{Dataspace, Dims, Selection, Span, UNLIMITED, VirtualMapping};

use crate::file_name::NamePattern;
use crate::printable;

/// A mapping that has passed the checks that need no source.
pub(super) struct Checked {
    pub file: NamePattern,
    pub dataset: NamePattern,
    pub reach: Reach,
}

/// How much of the virtual dataset a mapping covers.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    Fixed,
    /// It grows with its one source.
    Growing {
        source: Endless,
        target: Endless,
    },
    /// Each block of the target has a source of its own.
    Numbered {
        target: Endless,
    },
}

/// The unlimited dimension of a hyperslab.
#[derive(Clone, Copy)]
pub(super) struct Endless {
    pub dim: usize,
    pub span: Span,
}

impl Endless {
    fn of(selection: &Selection) -> Option<Self> {
        let (Selection::Hyperslab(spans), dim) = (selection, selection.unlimited_dimension()?)
        else {
            return None;
        };
        Some(Self { dim, span: spans[dim] })
    }

    /// `selection` with `span` in this dimension.
    pub(super) fn replace(self, selection: &Selection, span: Span) -> Selection {
        let mut replaced = selection.clone();
        if let Selection::Hyperslab(spans) = &mut replaced {
            spans[self.dim] = span;
        }
        replaced
    }
}

/// Checks `mapping` for a virtual dataset of this `shape`, if known. The error says what is wrong.
pub(super) fn check(mapping: &VirtualMapping, shape: Option<&[u64]>) -> Result<Checked, String> {
    let (file, dataset) = (parse_name(&mapping.file)?, parse_name(&mapping.dataset)?);
    let VirtualMapping { source, target, .. } = mapping;
    [source, target].into_iter().try_for_each(check_form)?;
    let numbered = file.field_count() + dataset.field_count() > 0;
    // An unlimited selection is measured by its first slice, or by its first block if numbered.
    let first =
        |endless: Endless, selection, length| endless.replace(selection, Span::range(0, length));
    let (reach, source, target_part) = match (Endless::of(source), Endless::of(target), numbered) {
        (None, None, false) => (Reach::Fixed, source.clone(), target.clone()),
        (Some(from), Some(to), false) => {
            let reach = Reach::Growing { source: from, target: to };
            (reach, first(from, source, 1), first(to, target, 1))
        }
        (None, Some(to), true) if to.span.block != UNLIMITED => {
            (Reach::Numbered { target: to }, source.clone(), first(to, target, to.span.block))
        }
        (_, _, true) => {
            return Err("%b needs a fixed source and a target of unlimited count".into());
        }
        (Some(_), None, _) => return Err("the source is unlimited, but the target is not".into()),
        (None, Some(_), _) => {
            return Err("an unlimited target needs an unlimited source or %b".into());
        }
    };
    if let Some(shape) = shape {
        let mut room = Dims::from_slice(shape);
        if let Some(endless) = Endless::of(target).filter(|endless| endless.dim < shape.len()) {
            room[endless.dim] = if numbered { endless.span.block } else { 1 };
        }
        target_part.check(&room)?;
    }
    if source != Selection::All && *target != Selection::All {
        check_counts(source.count(&[]), target_part.count(&[]))?;
    }
    Ok(Checked { file, dataset, reach })
}

/// Like [`check`], with what libhdf5 asks only of a dataset that is being created.
pub(super) fn check_new(mapping: &VirtualMapping, space: &Dataspace) -> Result<(), String> {
    match check(mapping, Some(space.shape()))?.reach {
        Reach::Fixed if mapping.source != Selection::All => {
            check_counts(mapping.source.count(&[]), mapping.target.count(space.shape()))
        }
        _ => Ok(()),
    }
}

fn check_counts(source: u64, target: u64) -> Result<(), String> {
    if source == target {
        return Ok(());
    }
    Err(format!("the source has {source} elements where the target has {target}"))
}

fn parse_name(name: &[u8]) -> Result<NamePattern, String> {
    if name.is_empty() || name.contains(&0) {
        return Err("a source's name is empty or holds a NUL".into());
    }
    let pattern = NamePattern::parse(name, b"b").filter(|pattern| !pattern.has_widths());
    pattern.ok_or_else(|| format!("in \"{}\", write %% for a percent sign", printable(name)))
}

fn check_form(selection: &Selection) -> Result<(), String> {
    let spans = match selection {
        Selection::Points(_) => return Err("points cannot be mapped".into()),
        Selection::Hyperslab(spans) => spans,
        _ => return Ok(()),
    };
    if spans
        .iter()
        .any(|span| span.overlaps_itself() || (span.count > 1 && span.block == UNLIMITED))
    {
        return Err("a stride is smaller than its block".into());
    }
    if spans.iter().filter(|span| span.end() == UNLIMITED).count() > 1 {
        return Err("a selection is unlimited in several dimensions".into());
    }
    if spans.iter().any(|span| span.is_unlimited()) && spans.iter().any(|span| span.is_empty()) {
        return Err("an unlimited selection is empty".into());
    }
    Ok(())
}
