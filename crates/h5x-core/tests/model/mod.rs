//! Random datasets and selections, and the array in memory that they are compared with.

use fastrand::Rng;
use h5x_core::filters::Codec;
use h5x_core::format::{
    AllocationTime, ByteOrder, Dataspace, Datatype, Fill, Points, Selection, Span, UNLIMITED,
};
use h5x_core::{DatasetSpec, LayoutSpec};

pub(crate) const FILL: i32 = -7;

pub(crate) fn memory_type() -> Datatype {
    Datatype::integer(4, true, ByteOrder::NATIVE)
}

pub(crate) struct Model {
    pub(crate) shape: Vec<u64>,
    pub(crate) values: Vec<i32>,
}

impl Model {
    pub(crate) fn offsets(&self, selection: &Selection) -> Vec<usize> {
        let runs = selection.runs(&self.shape);
        runs.flat_map(|(offset, length)| offset as usize..(offset + length) as usize).collect()
    }

    pub(crate) fn resize(&mut self, shape: &[u64]) {
        let kept: Vec<u64> = shape.iter().zip(&self.shape).map(|(a, b)| *a.min(b)).collect();
        let kept = Selection::slab(&vec![0; kept.len()], &kept);
        let size = shape.iter().product::<u64>() as usize;
        let old = std::mem::replace(self, Self { shape: shape.into(), values: vec![FILL; size] });
        for (from, to) in old.offsets(&kept).into_iter().zip(self.offsets(&kept)) {
            self.values[to] = old.values[from];
        }
    }
}

fn hyperslab(rng: &mut Rng, shape: &[u64]) -> Selection {
    let span = |&dim: &u64| {
        let start = rng.u64(..dim);
        let block = rng.u64(1..=dim - start);
        let stride = block + rng.u64(..3);
        match rng.u8(..3) {
            0 => Span::range(0, dim),
            1 => Span::range(start, block),
            _ => Span { start, stride, block, count: (dim - start - block) / stride + 1 },
        }
    };
    Selection::Hyperslab(shape.iter().map(span).collect())
}

pub(crate) fn selection(rng: &mut Rng, shape: &[u64]) -> Selection {
    match rng.u8(..6) {
        _ if shape.contains(&0) => Selection::All,
        0 => Selection::All,
        1 => hyperslab(rng, shape).union(&hyperslab(rng, shape), shape).unwrap(),
        2 => {
            let points = (0..30 * shape.len()).map(|at| rng.u64(..shape[at % shape.len()]));
            Selection::Points(Points::new(shape.len(), points.collect()).unwrap())
        }
        _ => hyperslab(rng, shape),
    }
}

pub(crate) fn spec(rng: &mut Rng, shape: &[u64], large: bool) -> DatasetSpec {
    let order = if rng.bool() { ByteOrder::Little } else { ByteOrder::Big };
    let datatype = Datatype::integer(4, true, order);
    let mut spec = DatasetSpec::new(datatype, Dataspace::fixed(shape).unwrap());
    let fill = if order == ByteOrder::Big { FILL.to_be_bytes() } else { FILL.to_le_bytes() };
    spec.fill = Fill::Value(fill.into());
    match rng.u8(..6) {
        0 if !large => spec.layout = LayoutSpec::Compact,
        0 | 1 => spec.layout = LayoutSpec::Contiguous,
        _ => {
            let max = |&dim: &u64| [dim, dim + 5, UNLIMITED][rng.usize(..3)];
            spec.space = Dataspace::new(shape, &shape.iter().map(max).collect::<Vec<_>>()).unwrap();
            let chunk = shape.iter().map(|&dim| rng.u64(dim.div_ceil(8)..=dim)).collect();
            spec.layout =
                LayoutSpec::Chunked { shape: Some(chunk), unfiltered_edges: rng.u8(..4) == 0 };
            if rng.bool() {
                spec.codecs = vec![Codec::Shuffle, Codec::Deflate { level: 1 }];
            }
            let times = [AllocationTime::Early, AllocationTime::Late];
            spec.allocation_time = times.get(rng.usize(..6)).copied();
        }
    }
    spec
}
