//! The operations of the matrix, which work on any type, layout and selection.

use std::path::Path;

use anyhow::{Context, Result, bail};
use bench_runner::{Counted, DATA, Outcome, Request, Value};
use h5x::types::Class;
use h5x::{File, FixedString, H5Type, Object, ObjectKind, ObjectReference, Selection, Span};

use crate::{data, write};

#[derive(H5Type)]
struct Place {
    x: f32,
    y: i16,
}

#[derive(H5Type)]
struct Nested {
    place: Place,
    flags: [u8; 5],
    tag: FixedString<8>,
}

#[derive(H5Type)]
struct Record {
    id: i32,
    name: String,
    vector: [f32; 3],
}

/// The element and the selection that `harness/matrix/features.py` describes beside a file.
struct Description {
    element: String,
    has_points: bool,
    numbers: Vec<usize>,
}

impl Description {
    fn of(file: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(file.with_extension("txt"))?;
        let mut words = text.split(' ');
        Ok(Self {
            element: words.next().context("no element")?.into(),
            has_points: words.next() == Some("points"),
            numbers: words.map(str::parse).collect::<Result<_, _>>()?,
        })
    }

    fn selection(&self) -> Selection {
        if self.has_points {
            return Selection::points(self.numbers.chunks(2));
        }
        let boxes = self.numbers.chunks(6).map(|numbers| {
            Selection::hyperslab([0, 1].map(|axis| {
                let [start, stride, count] = [0, 2, 4].map(|at| numbers[at + axis] as u64);
                Span { start, stride, count, block: 1 }
            }))
        });
        boxes.reduce(|union, next| union | next).unwrap_or_else(Selection::all)
    }

    fn read<T: H5Type>(&self, file: &Path) -> Result<Vec<T>> {
        Ok(data(file)?.read_slice_raw(self.selection())?)
    }

    fn time<T: H5Type, V: Value>(
        &self,
        request: &Request,
        checked: impl Fn(Vec<T>) -> V,
    ) -> Result<Outcome> {
        let Request { repeat, file, .. } = request;
        let Ok(source) = request.input() else {
            return Outcome::of_read(*repeat, || self.read(file).map(&checked));
        };
        let (values, like) = (self.read::<T>(source)?, data(source)?);
        let create = |file: &File| {
            let mut builder = file.new_dataset::<T>().datatype(like.datatype().clone());
            if let Some(chunk) = like.chunk() {
                builder = builder.chunk(chunk).set_filters(&like.filters());
            }
            builder.shape(like.shape()).create(DATA)?.write_slice(&values, self.selection())
        };
        Outcome::of_write(*repeat, file, || write(file, create))
    }
}

fn transfer(request: &Request) -> Result<Outcome> {
    let description = Description::of(request.input().unwrap_or(&request.file))?;
    match description.element.as_str() {
        "f32" => description.time(request, |values: Vec<f32>| values),
        "f64" => description.time(request, |values: Vec<f64>| values),
        "i32" => description.time(request, Counted::<i32>),
        "bool" => description.time(request, Counted::<bool>),
        "tag" => description.time(request, Counted::<FixedString<8>>),
        "string" => description.time(request, Counted::<String>),
        "list" => description.time(request, Counted::<Vec<i32>>),
        "lists" => description.time(request, Counted::<Vec<Vec<i32>>>),
        "nested" => description.time(request, Counted::<Nested>),
        "record" => description.time(request, Counted::<Record>),
        "reference" => description.time(request, Counted::<ObjectReference>),
        other => bail!("there is no element {other}"),
    }
}

/// Reads a dataset or an attribute into the type that a program would choose, and counts it.
macro_rules! read_any {
    ($container:expr) => {
        match (&$container.datatype().class, $container.datatype().size) {
            (Class::Float(_), ..=4) => $container.read_raw::<f32>()?.len(),
            (Class::Float(_), 8) => $container.read_raw::<f64>()?.len(),
            (Class::Integer(integer), size @ ..=8) => match (integer.signed, size) {
                (true, 1) => $container.read_raw::<i8>()?.len(),
                (true, 2) => $container.read_raw::<i16>()?.len(),
                (true, 4) => $container.read_raw::<i32>()?.len(),
                (true, _) => $container.read_raw::<i64>()?.len(),
                (false, 1) => $container.read_raw::<u8>()?.len(),
                (false, 2) => $container.read_raw::<u16>()?.len(),
                (false, 4) => $container.read_raw::<u32>()?.len(),
                (false, _) => $container.read_raw::<u64>()?.len(),
            },
            _ => $container.read_raw::<h5x::Value>()?.len(),
        }
    };
}

fn read_file(path: &Path) -> Result<Counted<()>> {
    let mut count = 0;
    let mut read = |object: &Object| {
        for attribute in object.attrs()? {
            count += read_any!(attribute);
        }
        if object.kind() == ObjectKind::Dataset {
            let dataset = object.as_dataset()?;
            count += read_any!(dataset);
        }
        Ok(())
    };
    let file = File::open(path)?;
    read(&file)?;
    file.visit(read)?;
    Ok(Counted(vec![(); count]))
}

/// `None` unless the operation is one of the matrix.
pub fn perform(request: &Request) -> Result<Option<Outcome>> {
    match request.operation.as_str() {
        "read-data" | "write-data" => transfer(request).map(Some),
        "read-file" => Outcome::of_read(request.repeat, || read_file(&request.file)).map(Some),
        _ => Ok(None),
    }
}
