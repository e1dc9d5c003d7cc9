//! Listing stored chunks, and moving them to the oldest kind of index.
#![allow(clippy::unwrap_used)]

use std::sync::Arc;

use h5x_core::filters::Codec;
use h5x_core::format::{
    AllocationTime, ByteOrder, ChunkIndexKind, Dataspace, Datatype, FormatVersion, Layout, Points,
    Selection, UNLIMITED,
};
use h5x_core::{
    Conversion, CreateOptions, Dataset, DatasetSpec, File, LayoutSpec, Policy, Source, Target,
};

fn spec(max_shape: [u64; 2], chunk: [u64; 2]) -> DatasetSpec {
    let byte = Datatype::integer(1, false, ByteOrder::NATIVE);
    let plain = DatasetSpec::new(byte, Dataspace::new(&[5, 7], &max_shape).unwrap());
    DatasetSpec { layout: LayoutSpec::chunked(&chunk), ..plain }
}

fn copy(dataset: &Dataset) -> Conversion {
    Conversion::new(dataset.datatype(), dataset.datatype(), Policy::Strict).unwrap()
}

fn values() -> Vec<u8> {
    (0..35).collect()
}

fn filled(spec: &DatasetSpec) -> Dataset {
    let options = CreateOptions { format: FormatVersion::LATEST, ..CreateOptions::default() };
    let root = File::create_in_memory(&options).unwrap().root().unwrap();
    let dataset = root.create_dataset(b"d", spec).unwrap();
    dataset.write(&Selection::All, &copy(&dataset), Source::bytes(&values())).unwrap();
    dataset
}

#[test]
fn a_list_of_chunks_serves_until_the_dataset_changes() {
    let dataset = filled(&spec([5, 7], [2, 4]));
    let first = dataset.chunk_list(None).unwrap();
    assert_eq!(first.get(3), dataset.find_chunk(&[2, 4]).unwrap().map(|at| (&[2, 4][..], at)));
    assert!(Arc::ptr_eq(&first, &dataset.chunk_list(Some(first.clone())).unwrap()));
    dataset.resize(&[2, 7]).unwrap();
    assert_eq!(dataset.chunk_list(Some(first)).unwrap().records().len(), 2);
}

#[test]
fn every_kind_of_index_becomes_a_version_1_tree_without_waste() {
    let codecs = vec![Codec::Fletcher32];
    let edges = LayoutSpec::Chunked { shape: Some([2, 4][..].into()), unfiltered_edges: true };
    let specs = [
        DatasetSpec { codecs: codecs.clone(), ..spec([5, 7], [5, 7]) },
        DatasetSpec { allocation_time: Some(AllocationTime::Early), ..spec([9, 12], [2, 4]) },
        DatasetSpec { codecs, layout: edges, ..spec([5, 7], [2, 4]) },
        spec([5, UNLIMITED], [2, 4]),
        spec([UNLIMITED; 2], [2, 4]),
    ];
    for dataset in specs.iter().map(filled) {
        dataset.file().flush().unwrap();
        dataset.downgrade_layout().unwrap();
        let report = dataset.file().check();
        assert!(report.is_spotless(), "{:?}", report.findings);
        let file = File::from_bytes(dataset.file().to_bytes().unwrap()).unwrap();
        let (dataset, mut read) = (file.root().unwrap().dataset(b"d").unwrap(), vec![0; 35]);
        let Layout::Chunked(layout) = dataset.layout() else { panic!("it has no chunks") };
        assert_eq!(layout.index, ChunkIndexKind::BTree1);
        dataset.read(&Selection::All, &copy(&dataset), Target::bytes(&mut read)).unwrap();
        assert_eq!(read, values());
    }
}

#[test]
fn a_chunk_in_the_place_of_a_deleted_one_is_not_taken_for_it() {
    let root = File::create_in_memory(&CreateOptions::default()).unwrap().root().unwrap();
    let spec = DatasetSpec { codecs: vec![Codec::Fletcher32], ..spec([5, 7], [5, 7]) };
    for value in 0..8 {
        let (dataset, mut read) = (root.create_dataset(b"d", &spec).unwrap(), [255]);
        dataset.write(&Selection::All, &copy(&dataset), Source::bytes(&[value; 35])).unwrap();
        // Points are not read ahead, so this reads a part of the chunk.
        let point = Selection::Points(Points::new(2, vec![1, 1]).unwrap());
        dataset.read(&point, &copy(&dataset), Target::bytes(&mut read)).unwrap();
        assert_eq!(read, [value]);
        drop(dataset);
        root.unlink(b"d").unwrap();
        root.file().flush().unwrap();
    }
}
