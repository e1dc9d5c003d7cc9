//! Fill values, allocation and fill times in each layout, and external storage.

use anyhow::ensure;
use h5x_core::filters::Codec;
use h5x_core::format::{AllocationTime, Charset, Dataspace, Datatype, FillTime, Span, UNLIMITED};

use crate::model::*;
use crate::random;
use crate::trial::{each_way, each_way_with, growing_integers, integers};

/// Every combination that libhdf5 accepts for this storage.
fn combinations(base: &DatasetSpec, value: &Fill) -> Vec<DatasetSpec> {
    use AllocationTime::*;
    let allocations = match base.storage {
        Storage::Compact => &[Early][..],
        Storage::Contiguous => &[Early, Late],
        _ => &[Early, Late, Incremental],
    };
    let mut specs = Vec::new();
    for &allocation in allocations {
        let times = [FillTime::OnAllocation, FillTime::IfSet, FillTime::Never];
        let fills = times.iter().flat_map(|&time| [(time, Fill::Zero), (time, value.clone())]);
        for (fill_time, fill) in fills.chain([(FillTime::Never, Fill::Undefined)]) {
            specs.push(DatasetSpec {
                allocation: Some(allocation),
                fill_time,
                fill,
                ..base.clone()
            });
        }
    }
    specs
}

#[test]
fn fill_values_and_times() {
    let fixed = |storage| DatasetSpec::new(integers(4, &[9, 8]), storage);
    let growing =
        DatasetSpec::new(growing_integers(4, &[9, 8], &[UNLIMITED, 12]), Storage::chunked(&[4, 3]));
    let filtered = DatasetSpec { filters: vec![Codec::Deflate { level: 1 }], ..growing.clone() };
    let bases = [
        fixed(Storage::Compact),
        fixed(Storage::Contiguous),
        fixed(Storage::chunked(&[4, 3])),
        growing,
        filtered,
    ];
    each_way_with(&[0, 1, 2, 3, 4], |trial, &base| {
        let value = random::fill(&mut trial.rng, &bases[base].form.datatype);
        let specs = combinations(&bases[base], &value);
        let paths: Vec<_> = (0..2 * specs.len()).map(|index| format!("/d{index}")).collect();
        trial.create(|trial| {
            for (pair, spec) in paths.chunks(2).zip(&specs) {
                // The first of each pair is left for the other library to allocate.
                pair.iter().try_for_each(|path| trial.dataset(path, spec.clone()))?;
                trial.write_some(&pair[1])?;
            }
            Ok(())
        })?;
        trial.modify(|trial| paths.iter().try_for_each(|path| random::reshape(trial, path)))
    });
}

#[test]
fn variable_length_fill_values() {
    each_way_with(
        &[Storage::Compact, Storage::Contiguous, Storage::chunked(&[4])],
        |trial, storage| {
            let is_chunked = matches!(storage, Storage::Chunked { .. });
            let space = Dataspace::new(&[10], &[if is_chunked { UNLIMITED } else { 10 }]).unwrap();
            trial.create(|trial| {
                let spec = DatasetSpec::new(
                    Form::new(Datatype::var_string(Charset::Utf8), space),
                    storage.clone(),
                );
                let fill = Fill::Value(Element::Text(Some("unset".into())));
                trial.dataset("/data", DatasetSpec { fill, ..spec })?;
                trial.write("/data", Pick::slab([Span::range(2, 3)]))
            })?;
            trial.modify(|trial| random::reshape(trial, "/data"))
        },
    );
}

#[test]
fn external_storage() {
    each_way(|trial| {
        // The pieces end in the middle of elements, and two of them share a file.
        let pieces =
            [("a.raw", 100, 37), ("b.raw", 0, 130), ("a.raw", 3, 50), ("c.raw", 7, UNLIMITED)];
        let storage =
            Storage::External(pieces.map(|(name, at, size)| (name.into(), at, size)).into());
        trial.create(|trial| {
            trial.full_dataset("/data", DatasetSpec::new(integers(4, &[9, 8]), storage))
        })?;
        let sizes = ["a.raw", "b.raw", "c.raw"]
            .map(|name| trial.folder().join(name).metadata().map(|m| m.len()).ok());
        ensure!(
            sizes == [137, 130, 7 + 9 * 8 * 4 - 217].map(Some),
            "the files have sizes {sizes:?}"
        );
        trial.modify(|trial| (0..4).try_for_each(|_| trial.write_some("/data")))
    });
}
