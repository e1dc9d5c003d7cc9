//! Random writes and resizes by many ranks agree with an array in memory.

use fastrand::Rng;
use h5x_core::collective::{Communicator, ThreadRank};
use h5x_core::format::{FormatVersion, Selection, Span};
use h5x_core::storage::Access;
use h5x_core::{CreateOptions, Dataset, File, LayoutKind};

use crate::model::{FILL, Model, selection, spec};
use crate::{Mode, add, dataset, open, read, scratch, seeds, stored, write};

/// A selection for each rank: random ones, which may overlap, or turns along one dimension.
fn decomposition(rng: &mut Rng, shape: &[u64], size: u64) -> Vec<Selection> {
    let axis = rng.usize(..shape.len());
    let block = [1, 3, shape[axis].div_ceil(size).max(1)][rng.usize(..3)];
    let turn = |rank: u64| {
        let (start, stride) = (rank * block, size * block);
        let Some(room) = shape[axis].checked_sub(start + block) else { return Selection::None };
        let mut spans: Vec<_> = shape.iter().map(|&dim| Span::range(0, dim)).collect();
        spans[axis] = Span { start, stride, block, count: room / stride + 1 };
        Selection::Hyperslab(spans.into())
    };
    match rng.bool() && !shape.contains(&0) {
        true => (0..size).map(turn).collect(),
        false => {
            let any = |_| if rng.u8(..5) == 0 { Selection::None } else { selection(rng, shape) };
            (0..size).map(any).collect()
        }
    }
}

fn step(rng: &mut Rng, rank: &ThreadRank, dataset: &Dataset, model: &mut Model, allocated: bool) {
    let max_shape = dataset.space().unwrap().max_shape().to_vec();
    match rng.u8(..8) {
        0 | 1 if dataset.layout_kind() == LayoutKind::Chunked => {
            let dims = model.shape.iter().zip(max_shape);
            let shape: Vec<_> =
                dims.map(|(&dim, max)| rng.u64(dim.saturating_sub(3)..=max.min(dim + 4))).collect();
            dataset.resize(&shape).unwrap();
            model.resize(&shape);
        }
        2 => dataset.file().flush().unwrap(),
        choice => {
            let is_plain = dataset.filters().filters.is_empty()
                && dataset.layout_kind() != LayoutKind::Compact;
            let mode =
                if choice < 5 && is_plain && allocated { Mode::Alone } else { Mode::Together };
            let base = rng.i32(..1 << 20);
            let selections = decomposition(rng, &model.shape, rank.size() as u64);
            for at in selections.iter().flat_map(|it| model.offsets(it)).collect::<Vec<_>>() {
                model.values[at] = base.wrapping_add(at as i32);
            }
            let own = &selections[rank.rank()];
            let values: Vec<_> = model.offsets(own).iter().map(|&at| model.values[at]).collect();
            write(dataset, own, &values, mode).unwrap();
        }
    }
    let own = &decomposition(rng, &model.shape, rank.size() as u64)[rank.rank()];
    let wanted: Vec<_> = model.offsets(own).iter().map(|&at| model.values[at]).collect();
    let found = read(dataset, own, Mode::Together).unwrap();
    assert!(found == wanted, "{own:?} of {:?} in {:?}", model.shape, dataset.layout());
    // Asking by oneself changes nothing.
    if rng.usize(..rank.size()) == rank.rank() {
        dataset.storage_size().and(dataset.header_usage()).and(dataset.usage()).unwrap();
    }
}

fn history(seed: u64, large: bool) {
    let ((_folder, path), mut rng) = (scratch(), Rng::with_seed(seed));
    let (size, dims) = ([1, 2, 3, 4, 8][rng.usize(..5)], rng.usize(1..=3));
    let longest = if large { [700_000, 850, 90][dims - 1] } else { 14 };
    let shape: Vec<u64> = (0..dims).map(|_| rng.u64(longest / 2..=longest)).collect();
    let spec = spec(&mut rng, &shape, large);
    let format =
        [FormatVersion::Earliest, FormatVersion::V18, FormatVersion::LATEST][rng.usize(..3)];
    let options = CreateOptions { format, ..CreateOptions::default() };
    let is_serial = rng.u8(..4) == 0;
    if is_serial {
        let file = File::create(&path, &options).unwrap();
        add(&file, "data", &spec).and_then(|_| file.close()).unwrap();
    }
    let models = ThreadRank::run(size, |rank| {
        let mut rng = rng.clone();
        let values = vec![FILL; shape.iter().product::<u64>() as usize];
        let mut model = Model { shape: shape.clone(), values };
        if !is_serial {
            let file = File::create_collective(Box::new(rank.clone()), &path, &options).unwrap();
            let dataset = add(&file, "data", &spec).unwrap();
            (0..if large { 2 } else { 8 })
                .for_each(|_| step(&mut rng, &rank, &dataset, &mut model, true));
        }
        let data = dataset(&open(&rank, &path, Access::Edit).unwrap(), "data");
        let allocated = !is_serial || (rng.bool() && data.allocate_collective().is_ok());
        (0..if large { 2 } else { 8 })
            .for_each(|_| step(&mut rng, &rank, &data, &mut model, allocated));
        data.file().close().unwrap();
        model
    });
    assert!(stored(&path, "data") == models[0].values, "seed {seed}");
    let report = File::open(&path).unwrap().check();
    assert!(report.leaked_bytes < 1024, "seed {seed}: {report}");
}

#[test]
fn small_datasets_agree_with_the_model() {
    seeds(60).for_each(|seed| history(seed, false));
}

#[test]
fn datasets_of_many_blocks_agree_with_the_model() {
    seeds(60).step_by(30).for_each(|seed| history(seed, true));
}
