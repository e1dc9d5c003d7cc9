//! `h5x diff` on files made for the purpose.

mod changes;
mod structure;
mod values;

use h5x_core::format::{ByteOrder, Dataspace, Datatype, Selection};
use h5x_core::{
    Arena, AttributeSpec, Conversion, Dataset, DatasetSpec, File, Group, Object, Policy, Source,
    Value,
};
use h5x_tools::diff::{Operand, Options, Report, compare};
use tempfile::TempDir;

use crate::sample;

const LITTLE: ByteOrder = ByteOrder::Little;
const I32: Datatype = Datatype::integer(4, true, LITTLE);
const I64: Datatype = Datatype::integer(8, true, LITTLE);
const U32: Datatype = Datatype::integer(4, false, LITTLE);
const U64: Datatype = Datatype::integer(8, false, LITTLE);
const F32: Datatype = Datatype::f32(LITTLE);
const F64: Datatype = Datatype::f64(LITTLE);

/// The files `a.h5` and `b.h5`.
struct Files(TempDir);

impl Files {
    /// `fill` gets each root with its side, 0 or 1.
    fn new(fill: impl Fn(&Group, usize)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (side, name) in ["a.h5", "b.h5"].into_iter().enumerate() {
            sample::build(&folder.path().join(name), |root| fill(root, side));
        }
        Self(folder)
    }

    fn of(arrays: [Array; 2]) -> Self {
        Self::new(|root, side| drop(arrays[side].store(root, "d")))
    }

    /// The exit code, standard output and standard error.
    fn h5x(&self, args: &str) -> (i32, String, String) {
        crate::run(self.0.path(), args.trim_end())
    }

    fn text(&self, args: &str) -> String {
        self.h5x(&format!("diff a.h5 b.h5 {args}")).1
    }

    #[track_caller]
    fn expect(&self, args: &str, expected: i32) -> &Self {
        let (code, out, errors) = self.h5x(&format!("diff a.h5 b.h5 {args}"));
        assert_eq!(code, expected, "{args}\n{out}{errors}");
        assert_eq!(errors.is_empty(), expected != 2, "{errors}");
        assert!(expected != 1 || args.contains("-q") || !out.is_empty(), "nothing is named");
        self
    }

    fn report(&self, options: &Options) -> Report {
        let [a, b] = ["a.h5", "b.h5"].map(|name| File::open(self.0.path().join(name)).unwrap());
        compare([&Operand::file(&a), &Operand::file(&b)], options).unwrap()
    }
}

/// A dataset or attribute to be.
#[derive(Clone)]
struct Array {
    spec: DatasetSpec,
    values: Vec<Value>,
}

fn array<T: Into<Value>>(datatype: Datatype, values: impl IntoIterator<Item = T>) -> Array {
    let values: Vec<Value> = values.into_iter().map(Into::into).collect();
    Array { spec: sample::spec(datatype, &[values.len() as u64]), values }
}

impl Array {
    fn shaped(mut self, shape: &[u64]) -> Self {
        self.spec.space = Dataspace::fixed(shape).unwrap();
        self
    }

    fn with(mut self, change: impl FnOnce(&mut DatasetSpec)) -> Self {
        change(&mut self.spec);
        self
    }

    fn encode(&self, write: impl FnOnce(&Conversion, Source<'_>)) {
        let (memory, mut arena) = (Arena::memory_type(&self.spec.datatype), Arena::new());
        let mut bytes = vec![0; memory.size * self.values.len()];
        for (value, element) in self.values.iter().zip(bytes.chunks_mut(memory.size)) {
            value.to_element(&memory, element, &mut arena, Policy::Strict).unwrap();
        }
        let conversion = Conversion::for_writing(&memory, &self.spec.datatype, Policy::Strict);
        write(&conversion.unwrap(), Source::bytes(&bytes).with_heap(&mut &arena));
    }

    /// Without values, the dataset stays unwritten.
    fn store(&self, group: &Group, name: &str) -> Dataset {
        let dataset = group.create_dataset(name.as_bytes(), &self.spec).unwrap();
        if !self.values.is_empty() {
            self.write(&dataset, &Selection::All);
        }
        dataset
    }

    fn write(&self, dataset: &Dataset, part: &Selection) {
        self.encode(|conversion, source| dataset.write(part, conversion, source).unwrap());
    }

    fn attach(&self, object: &Object, name: &str) {
        let spec = AttributeSpec::new(name.as_bytes(), &self.spec.datatype, &self.spec.space);
        self.encode(|conversion, source| {
            object.write_attribute(&spec, conversion, source).unwrap()
        });
    }
}
