//! Random selections, in the file and in memory.

use h5x_core::filters::Codec;
use h5x_core::format::{Class, Datatype};

use crate::backend::Library;
use crate::model::*;
use crate::trial::{each_way_with, integers};
use crate::{random, verify};

#[test]
fn selections_in_each_layout() {
    let shapes: [&[u64]; 4] = [&[150], &[17, 23], &[7, 9, 8], &[4, 3, 5, 2, 4]];
    each_way_with(&shapes, |trial, shape| {
        let chunk: Vec<_> =
            shape.iter().map(|&length| trial.rng.u64(1..=length.div_ceil(2))).collect();
        let spec = |storage| DatasetSpec::new(integers(4, shape), storage);
        let filters = vec![Codec::Shuffle, Codec::Deflate { level: 1 }];
        let datasets = [
            ("/compact", spec(Storage::Compact)),
            ("/contiguous", spec(Storage::Contiguous)),
            ("/chunked", spec(Storage::chunked(&chunk))),
            ("/filtered", DatasetSpec { filters, ..spec(Storage::chunked(&chunk)) }),
        ];
        trial.create(|trial| {
            datasets.iter().try_for_each(|(path, spec)| {
                let fill = random::fill(&mut trial.rng, &spec.form.datatype);
                trial.dataset(path, DatasetSpec { fill, ..spec.clone() })?;
                (0..6).try_for_each(|_| trial.write_some(path))
            })
        })?;
        for library in Library::BOTH {
            let file = trial.open(library)?;
            for (path, _) in datasets.iter().cycle().take(40) {
                verify::some_elements(&*file, path, trial.model.dataset(path), &mut trial.rng)?;
            }
        }
        trial.modify(|trial| datasets.iter().try_for_each(|(path, _)| trial.write_some(path)))
    });
}

/// Large enough for h5x to spread a transfer over threads and blocks.
#[test]
fn selections_in_large_datasets() {
    each_way_with(&[Storage::Contiguous, Storage::chunked(&[13, 24])], |trial, storage| {
        let element = Datatype { size: 500, class: Class::Opaque(b"block"[..].into()) };
        let form = Form { datatype: element, ..integers(1, &[110, 100]) };
        trial
            .create(|trial| trial.full_dataset("/data", DatasetSpec::new(form, storage.clone())))?;
        trial.modify(|trial| trial.write_some("/data"))
    });
}
