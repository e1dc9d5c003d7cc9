//! Random groups, datasets and attributes.

use fastrand::Rng;
use h5x_core::filters::Codec;
use h5x_core::format::*;

use super::{elements, one_in, one_of, types};
use crate::model::{Content, DatasetSpec, Fill, Form, GroupSpec, Listing, Model, Storage};

fn listing(rng: &mut Rng) -> Listing {
    use CreationOrder::*;
    let max_compact = one_of(rng, &[0, 2, 8, 8]);
    let phase = PhaseChange { max_compact, min_dense: max_compact * 3 / 4 };
    Listing { order: one_of(rng, &[Untracked, Untracked, Tracked, Indexed]), phase }
}

pub(super) fn group(rng: &mut Rng) -> GroupSpec {
    GroupSpec { links: listing(rng), attributes: listing(rng), filtered: false }
}

fn space(rng: &mut Rng, longest: u64) -> Dataspace {
    match rng.u32(..12) {
        0 => Dataspace::null(),
        1 => Dataspace::scalar(),
        2 => Dataspace::fixed(&[3, 0]).unwrap(),
        _ => {
            let rank = rng.u64(1..=3);
            let shape: Vec<_> = (0..rank).map(|_| rng.u64(1..=longest / rank)).collect();
            Dataspace::fixed(&shape).unwrap()
        }
    }
}

/// A random shape, and a random type, which may be one that the file has committed.
pub(super) fn form(rng: &mut Rng, model: &Model, widths: Widths, longest: u64) -> Form {
    let space = space(rng, longest);
    if one_in(rng, 4) {
        let committed = model.objects().into_iter().filter_map(|(path, node)| {
            let Content::Datatype(datatype) = &model.nodes[node].content else { return None };
            Some(Form { datatype: datatype.clone(), committed: Some(path), space: space.clone() })
        });
        if let Some(form) = rng.choice(committed.collect::<Vec<_>>()) {
            return form;
        }
    }
    Form::new(if rng.bool() { types::plain_integer(rng) } else { datatype(rng, widths) }, space)
}

pub(super) fn datatype(rng: &mut Rng, widths: Widths) -> Datatype {
    let depth = rng.u32(..3);
    let datatype = types::any(rng, depth);
    // Unless addresses take eight bytes, libhdf5 loses or garbles its own references.
    let is_usable = widths.address() == 8 || !has_references(&datatype);
    // It also corrupts its memory in some partial writes of nested revised references.
    let is_revised = |class: &Class| *class == Class::Reference(ReferenceKind::Revised);
    let is_usable = is_usable && !datatype.children().any(|child| child.contains(&is_revised));
    if is_usable { datatype } else { types::plain_float(rng) }
}

fn has_references(datatype: &Datatype) -> bool {
    datatype.contains(&|class| matches!(class, Class::Reference(_)))
}

pub(crate) fn fill(rng: &mut Rng, datatype: &Datatype) -> Fill {
    Fill::Value(elements(rng, datatype, 1).remove(0))
}

/// A dataset of `form`, stored in a random way. If it is chunked, it may grow.
pub(crate) fn dataset(rng: &mut Rng, mut form: Form, widths: Widths) -> DatasetSpec {
    use AllocationTime::*;
    let shape = form.space.shape().to_vec();
    let is_small = form.space.element_count() * (form.datatype.size as u64) < 10_000;
    let storage = match rng.u32(..6) {
        0 if is_small => Storage::Compact,
        2.. if !shape.is_empty() => {
            // In narrow lengths, libhdf5 takes its own mark for "unlimited" for a number.
            let most = if widths.length() < 8 { 20 } else { UNLIMITED };
            let max_shape = shape.iter().map(|&n| one_of(rng, &[n.max(1), n + 5, most]));
            let max_shape: Vec<_> = max_shape.collect();
            form.space = Dataspace::new(&shape, &max_shape).unwrap();
            let chunk = max_shape.iter().zip(&shape).map(|(&most, n)| rng.u64(1..=most.min(n + 1)));
            Storage::chunked(&chunk.collect::<Vec<_>>())
        }
        _ => Storage::Contiguous,
    };
    let mut spec = DatasetSpec { attributes: listing(rng), ..DatasetSpec::new(form, storage) };
    let datatype = &spec.form.datatype;
    if let Storage::Chunked { .. } = spec.storage {
        // libhdf5 refuses or skips the filters that depend on the type for indirect types.
        let codecs = [Codec::Deflate { level: 3 }, Codec::Shuffle, Codec::Fletcher32];
        let codecs = &codecs[..if datatype.is_indirect() { 1 } else { 3 }];
        spec.filters = codecs.iter().filter(|_| one_in(rng, 3)).cloned().collect();
        rng.shuffle(&mut spec.filters);
        spec.allocation = one_of(rng, &[None, None, None, Some(Early), Some(Late)]);
    }
    if !datatype.is_indirect() && rng.bool() {
        spec.fill = fill(rng, datatype);
    }
    spec.fill_time = one_of(rng, &[FillTime::IfSet, FillTime::OnAllocation]);
    // libhdf5 frees what a reference replaces, even where it has left the storage uninitialised.
    if has_references(datatype) {
        (spec.allocation, spec.fill_time) = (Some(Early), FillTime::OnAllocation);
    }
    spec
}
