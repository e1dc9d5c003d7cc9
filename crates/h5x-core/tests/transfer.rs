//! Random reads, writes, appends and resizes agree with an array in memory.
#![allow(clippy::unwrap_used)]

mod model;

use fastrand::Rng;
use h5x_core::filters::Codec;
use h5x_core::format::{Dataspace, FormatVersion, Points, Selection, Span, UNLIMITED};
use h5x_core::{
    Conversion, CreateOptions, Dataset, DatasetSpec, File, LayoutSpec, Policy, Source, Target,
};

use crate::model::{FILL, Model, memory_type, selection, spec};

fn check(dataset: &Dataset, model: &Model, selection: &Selection) {
    let conversion = Conversion::new(dataset.datatype(), &memory_type(), Policy::Strict).unwrap();
    let wanted: Vec<i32> = model.offsets(selection).iter().map(|&at| model.values[at]).collect();
    let mut read = vec![0i32; wanted.len()];
    dataset
        .read(selection, &conversion, Target::bytes(bytemuck::cast_slice_mut(&mut read)))
        .unwrap();
    assert!(read == wanted, "{selection:?} of {:?} in {:?}", model.shape, dataset.layout());
    assert_eq!(dataset.space().unwrap().shape(), model.shape);
}

fn step(rng: &mut Rng, dataset: &Dataset, model: &mut Model) {
    let conversion =
        Conversion::for_writing(&memory_type(), dataset.datatype(), Policy::Strict).unwrap();
    let max_shape = dataset.space().unwrap().max_shape().to_vec();
    let chunked = matches!(dataset.layout(), h5x_core::format::Layout::Chunked(_));
    let row = model.shape[1..].iter().product::<u64>() as usize;
    let first = rng.i32(..1000);
    match rng.u8(..13) {
        0 => dataset.file().flush().unwrap(),
        1 if chunked => {
            let dims = model.shape.iter().zip(&max_shape);
            let shape: Vec<u64> =
                dims.map(|(&dim, &max)| rng.u64(dim / 2..=dim + 4).min(max)).collect();
            dataset.resize(&shape).unwrap();
            model.resize(&shape);
        }
        2 | 3 if model.shape[0] < max_shape[0] && row > 0 => {
            let values: Vec<i32> = (first..).take(row).collect();
            dataset.append(&conversion, Source::bytes(bytemuck::cast_slice(&values))).unwrap();
            model.shape[0] += 1;
            model.values.extend(values);
        }
        4 if row > 0 => {
            for index in 0..model.shape[0].min(40) {
                let (mut start, mut count) = (vec![0; model.shape.len()], model.shape.clone());
                (start[0], count[0]) = (index, 1);
                check(dataset, model, &Selection::slab(&start, &count));
            }
        }
        7..10 if model.shape[0] + 3 <= max_shape[0] && row > 0 => {
            // As C programs append: they add rows, and then write some of them.
            let (mut start, mut shape) = (vec![0; model.shape.len()], model.shape.clone());
            (start[0], shape[0]) = (shape[0], shape[0] + rng.u64(1..=3));
            dataset.resize(&shape).unwrap();
            model.resize(&shape);
            shape[0] = rng.u64(..=shape[0] - start[0]);
            let values: Vec<i32> = (first..).take(row * shape[0] as usize).collect();
            let source = Source::bytes(bytemuck::cast_slice(&values));
            dataset.write(&Selection::slab(&start, &shape), &conversion, source).unwrap();
            model.values[row * start[0] as usize..][..values.len()].copy_from_slice(&values);
        }
        5 | 6 => check(dataset, model, &selection(rng, &model.shape)),
        _ => {
            let selection = selection(rng, &model.shape);
            let offsets = model.offsets(&selection);
            let values: Vec<i32> = (first..).take(offsets.len()).collect();
            dataset
                .write(&selection, &conversion, Source::bytes(bytemuck::cast_slice(&values)))
                .unwrap();
            offsets.into_iter().zip(values).for_each(|(at, value)| model.values[at] = value);
        }
    }
}

fn history(seed: u64, large: bool) -> Vec<u8> {
    let rng = &mut Rng::with_seed(seed);
    let format = FormatVersion::ALL[rng.usize(..6)];
    let file = File::create_in_memory(&CreateOptions { format, ..Default::default() }).unwrap();
    let shape: Vec<u64> = match large {
        true => vec![rng.u64(500..700), rng.u64(500..700)],
        false => (0..rng.u8(1..=4)).map(|_| rng.u64(1..10)).collect(),
    };
    let dataset = file.root().unwrap().create_dataset(b"data", &spec(rng, &shape, large)).unwrap();
    let mut model = Model { values: vec![FILL; shape.iter().product::<u64>() as usize], shape };
    for _ in 0..if large { 8 } else { 25 } {
        step(rng, &dataset, &mut model);
    }
    let bytes = file.to_bytes().unwrap();
    let reopened =
        File::from_bytes(bytes.clone()).unwrap().root().unwrap().dataset(b"data").unwrap();
    check(&reopened, &model, &Selection::All);
    check(&reopened, &model, &selection(rng, &model.shape));
    bytes
}

#[test]
fn small_datasets_agree_with_the_model() {
    for seed in 0..400 {
        history(seed, false);
    }
}

#[test]
fn threads_agree_with_the_model_and_write_the_same_bytes_every_time() {
    for seed in 0..8 {
        assert!(history(seed, true) == history(seed, true), "seed {seed}");
    }
}

#[test]
fn memory_selections_scatter_and_gather() {
    let file = File::create_in_memory(&CreateOptions::default()).unwrap();
    let spec = DatasetSpec::new(memory_type(), Dataspace::fixed(&[3]).unwrap());
    let dataset = file.root().unwrap().create_dataset(b"data", &spec).unwrap();
    let copy = Conversion::new(&memory_type(), &memory_type(), Policy::Strict).unwrap();
    let column = Selection::slab(&[0, 1], &[3, 1]);
    let source = Source::bytes(bytemuck::cast_slice(&[0, 1, 2, 3, 4, 5])).select(&[3, 2], &column);
    dataset.write(&Selection::All, &copy, source).unwrap();

    let mut read = [9i32; 4];
    let backwards = Selection::Points(Points::new(1, vec![3, 2, 0]).unwrap());
    let target = Target::bytes(bytemuck::cast_slice_mut(&mut read)).select(&[4], &backwards);
    dataset.read(&Selection::All, &copy, target).unwrap();
    assert_eq!(read, [5, 9, 3, 1]);
}

/// Writes each element's offset to it, and reads the selection back.
fn write_offsets(dataset: &Dataset, model: &mut Model, selection: &Selection) {
    let conversion =
        Conversion::for_writing(&memory_type(), dataset.datatype(), Policy::Strict).unwrap();
    let offsets = model.offsets(selection);
    let values: Vec<i32> = offsets.iter().map(|&at| at as i32).collect();
    dataset.write(selection, &conversion, Source::bytes(bytemuck::cast_slice(&values))).unwrap();
    offsets.iter().for_each(|&at| model.values[at] = at as i32);
    check(dataset, model, selection);
}

#[test]
fn a_column_of_many_batches_is_written_and_read() {
    let file = File::create_in_memory(&CreateOptions::default()).unwrap();
    let mut model = Model { shape: vec![17_000, 260], values: vec![0; 17_000 * 260] };
    let spec = DatasetSpec::new(memory_type(), Dataspace::fixed(&model.shape).unwrap());
    let dataset = file.root().unwrap().create_dataset(b"data", &spec).unwrap();
    for number in [1, 2] {
        write_offsets(&dataset, &mut model, &Selection::slab(&[0, number], &[17_000, 1]));
    }
    check(&dataset, &model, &Selection::All);
}

#[test]
fn many_short_runs_leave_the_elements_between_them() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let file = File::create_in_memory(&CreateOptions::default()).unwrap();
        let shape = vec![rng.u64(1..4), rng.u64(20..90), rng.u64(100..400)];
        let mut spec = spec(rng, &shape, true);
        if seed % 4 > 0 {
            (spec.layout, spec.codecs) = (LayoutSpec::Contiguous, Vec::new());
            (spec.space, spec.allocation_time) = (Dataspace::fixed(&shape).unwrap(), None);
        }
        let dataset = file.root().unwrap().create_dataset(b"data", &spec).unwrap();
        let mut model = Model { values: vec![FILL; shape.iter().product::<u64>() as usize], shape };
        let axis = |&dim: &u64| {
            let (block, gap) = (rng.u64(1..4).min(dim), rng.u64(1..5));
            if seed % 3 == 0 {
                let (stride, start) = (block + gap, rng.u64(..=dim - block).min(2));
                return vec![Span {
                    start,
                    stride,
                    block,
                    count: (dim - start - block) / stride + 1,
                }];
            }
            (0..dim).filter(|&at| at == 0 || rng.bool()).map(|at| Span::range(at, 1)).collect()
        };
        let selection = Selection::product(&model.shape.iter().map(axis).collect::<Vec<_>>());
        write_offsets(&dataset, &mut model, &selection);
        check(&dataset, &model, &Selection::All);
    }
}

#[test]
fn rows_that_are_added_and_never_written_take_no_space() {
    let file = File::create_in_memory(&CreateOptions::default()).unwrap();
    let mut spec = DatasetSpec::new(memory_type(), Dataspace::new(&[0], &[UNLIMITED]).unwrap());
    spec.layout = LayoutSpec::chunked(&[2]);
    let dataset = file.root().unwrap().create_dataset(b"data", &spec).unwrap();
    let copy = Conversion::new(&memory_type(), &memory_type(), Policy::Strict).unwrap();
    dataset.resize(&[100]).unwrap();
    dataset.write(&Selection::slab(&[0], &[1]), &copy, Source::bytes(&[1; 4])).unwrap();
    assert_eq!(dataset.storage_size().unwrap(), 8);
}

#[test]
fn a_forgiving_read_passes_over_a_wrong_checksum() {
    let file = File::create_in_memory(&CreateOptions::default()).unwrap();
    let mut spec = DatasetSpec::new(memory_type(), Dataspace::fixed(&[1]).unwrap());
    spec.codecs = vec![Codec::Fletcher32];
    let dataset = file.root().unwrap().create_dataset(b"data", &spec).unwrap();
    dataset.write_chunk(&[0], b"dataWRNG", 0).unwrap();
    let copy = Conversion::new(&memory_type(), &memory_type(), Policy::Strict).unwrap();
    let mut found = [0; 4];
    for goes_on in [false, true] {
        let target = Target::bytes(&mut found).forgiving(move |_, _| goes_on);
        assert_eq!(dataset.read(&Selection::All, &copy, target).is_ok(), goes_on);
    }
    assert_eq!(&found, b"data");
}
