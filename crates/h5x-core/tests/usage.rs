//! The sizes of headers, indexes and heaps.
#![allow(clippy::unwrap_used)]

use h5x_core::format::{ByteOrder, Dataspace, Datatype, FormatVersion, UNLIMITED};
use h5x_core::storage::Memory;
use h5x_core::{
    Conversion, CreateOptions, DatasetSpec, File, IndexUsage, LayoutSpec, Policy, Source,
};

const BYTE: Datatype = Datatype::integer(1, false, ByteOrder::Little);

/// A file whose root has `count` datasets of three chunks, none of it committed.
fn sample(format: FormatVersion, count: usize) -> (Memory, File) {
    let memory = Memory::default();
    let options = CreateOptions { format, ..Default::default() };
    let file = File::create_in(Box::new(memory.clone()), &options).unwrap();
    let mut spec = DatasetSpec::new(BYTE, Dataspace::new(&[0], &[UNLIMITED]).unwrap());
    spec.layout = LayoutSpec::chunked(&[8]);
    let copy = Conversion::new(&BYTE, &BYTE, Policy::Strict).unwrap();
    for number in 0..count {
        let dataset = file.root().unwrap().create_dataset(number.to_string().as_bytes(), &spec);
        dataset.unwrap().append(&copy, Source::bytes(&[7; 20])).unwrap();
    }
    (memory, file)
}

/// The figures are those of libhdf5 2.2.0 for such a dataset.
#[test]
fn an_object_is_measured_before_it_is_committed() {
    for (format, version, index) in
        [(FormatVersion::Earliest, 1, 2096), (FormatVersion::LATEST, 2, 370)]
    {
        let (memory, file) = sample(format, 1);
        let measure = |file: &File| {
            let dataset = file.root().unwrap().dataset(b"0").unwrap();
            (dataset.header_usage().unwrap(), dataset.usage().unwrap())
        };
        let (header, usage) = measure(&file);
        assert_eq!((header.version, header.blocks), (version, 1));
        assert_eq!(header.framing + header.bodies + header.free, header.total);
        assert_eq!(header.present & !1, 1 << 1 | 1 << 3 | 1 << 5 | 1 << 8);
        assert_eq!((usage.elements, usage.metadata), (24, IndexUsage { index, heap: 0 }));
        file.close().unwrap();
        assert_eq!(measure(&File::edit_storage(Box::new(memory)).unwrap()), (header, usage));
    }
}

#[test]
fn removed_objects_become_free_sections() {
    for format in [FormatVersion::Earliest, FormatVersion::LATEST] {
        let (memory, file) = sample(format, 40);
        let links = file.root().unwrap().index_usage().unwrap();
        assert!(links.index > 0 && links.heap > 0, "{links:?}");
        file.close().unwrap();

        let file = File::edit_storage(Box::new(memory)).unwrap();
        let dataset = file.root().unwrap().dataset(b"5").unwrap();
        let size = dataset.header_usage().unwrap().total + dataset.index_usage().unwrap().index;
        drop(dataset);
        file.root().unwrap().unlink(b"5").unwrap();
        file.flush().unwrap();
        let free: u64 = file.free_sections().unwrap().iter().map(|range| range.size).sum();
        assert!(free >= size, "{free} < {size}");
        assert_eq!(file.usage().unwrap().free_space, free);
    }
}
