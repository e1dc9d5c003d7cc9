//! Every class of type, as the type of datasets, attributes and committed types.

use anyhow::Result;
use h5x_core::format::*;

use crate::backend::Library;
use crate::model::*;
use crate::random::{self, types};
use crate::structures::Structures;
use crate::trial::{Trial, each_way, each_way_with, integers};

fn store_each(trial: &mut Trial, datatypes: &[Datatype], length: u64) -> Result<()> {
    let path = |index| format!("/d{index}");
    trial.create(|trial| {
        trial.referent()?;
        for (index, datatype) in datatypes.iter().enumerate() {
            let mut form = Form::new(datatype.clone(), Dataspace::fixed(&[length]).unwrap());
            if index % 3 == 2 {
                let committed = format!("/t{index}");
                trial.step(&committed, Step::CommitType(datatype.clone()))?;
                form.committed = Some(committed);
            }
            let spec = random::dataset(&mut trial.rng, form.clone(), trial.spec.widths);
            trial.full_dataset(&path(index), spec)?;
            trial.attribute(
                &path(index),
                "sample",
                Form { space: Dataspace::fixed(&[2]).unwrap(), ..form },
            )?;
        }
        Ok(())
    })?;
    trial.modify(|trial| {
        (0..datatypes.len()).try_for_each(|index| random::reshape(trial, &path(index)))
    })
}

#[test]
fn every_class_nested_at_random() {
    each_way_with(&Vec::from_iter(0..types::CLASS_COUNT), |trial, &class| {
        let datatypes: Vec<_> = (0..9).map(|_| types::of_class(&mut trial.rng, class, 3)).collect();
        store_each(trial, &datatypes, 5)
    });
}

#[test]
fn every_known_float() {
    each_way_with(&[ByteOrder::Little, ByteOrder::Big], |trial, &order| {
        store_each(trial, &types::known_floats(order), 20)
    });
}

#[test]
fn every_kind_of_reference() {
    use ReferenceKind::*;
    each_way_with(&[Object, Region, Revised], |trial, &kind| {
        store_each(trial, &vec![Datatype::reference(kind); 3], 40)
    });
}

#[test]
fn numbers_in_mostly_unused_bytes() {
    each_way(|trial| {
        // libhdf5 refuses to put these in a version 1 header, and to read them from one.
        if trial.format() == FormatVersion::Earliest {
            trial.author = Library::H5x;
        }
        let bits = Bits { precision: 9, offset: 6, ..Bits::whole(4, ByteOrder::Big) };
        let sparse = Datatype { size: 4, class: Class::Integer(Integer { bits, signed: true }) };
        let form = |datatype| Form { datatype, ..integers(4, &[3]) };
        trial.create(|trial| {
            trial.step("/type", Step::CommitType(sparse.clone()))?;
            let nested = form(Datatype::array(sparse.clone(), &[2]));
            trial.full_dataset("/data", DatasetSpec::new(nested, Storage::Contiguous))?;
            trial.attribute("/", "plain", integers(4, &[3]))?;
            trial.attribute("/", "sparse", form(sparse.clone()))
        })?;
        trial.modify_by(Library::Libhdf5, |trial| trial.attribute("/", "later", integers(1, &[])))
    });
}

#[test]
fn compounds_with_wide_offsets() {
    // Version 3 stores an offset in as many bytes as the compound's size needs.
    each_way_with(&[255, 256, 65_535, 65_536], |trial, &size| {
        let member = |name: &str, offset| Member {
            name: name.into(),
            offset,
            datatype: Datatype::integer(1, false, ByteOrder::Little),
        };
        let datatype = Datatype::compound(size, [member("first", 0), member("last", size - 1)]);
        trial.create(|trial| {
            let form = Form::new(datatype, Dataspace::fixed(&[2]).unwrap());
            trial.full_dataset("/data", DatasetSpec::new(form, Storage::Contiguous))
        })
    });
}

#[test]
fn many_collections_in_the_global_heap() {
    each_way(|trial| {
        store_each(trial, &[Datatype::var_string(Charset::Utf8)], 5000)?;
        anyhow::ensure!(Structures::of(trial)?.count("GCOL") > 1, "there is one collection");
        Ok(())
    });
}
