//! Variable-length data that ranks write together.

use std::path::Path;

use h5x_core::collective::{Communicator, ThreadRank};
use h5x_core::format::{AllocationTime, Charset, Datatype, FormatVersion, Selection, Span};
use h5x_core::storage::Access;
use h5x_core::{
    Arena, Conversion, Dataset, DatasetSpec, ErrorKind, File, LayoutSpec, Policy, Source, Target,
};

use crate::{add, compressed, create, dataset, numbers, open, scratch};

const TEXT: Datatype = Datatype::var_string(Charset::Utf8);
const LENGTH: u64 = 300;

fn text(version: u64, position: u64) -> String {
    let length = if position == 7 { 300_000 } else { position % 50 };
    format!("{version}/{position}{}", "x".repeat(length as usize))
}

/// The positions of every `stride`th string from `start` on.
fn turns(start: u64, stride: u64) -> (Selection, Vec<u64>) {
    let positions: Vec<_> = (start..LENGTH).step_by(stride as usize).collect();
    let span = Span { start, stride, count: positions.len() as u64, block: 1 };
    (Selection::Hyperslab([span][..].into()), positions)
}

pub(crate) fn write_texts(data: &Dataset, selection: &Selection, texts: &[String]) {
    let conversion = Conversion::for_writing(&Arena::memory_type(&TEXT), &TEXT, Policy::Strict);
    let mut arena = Arena::new();
    let handles: Vec<_> = texts.iter().flat_map(|text| arena.push_bytes(text.as_bytes())).collect();
    let (conversion, mut heap) = (conversion.unwrap(), &arena);
    if data.layout_kind() != h5x_core::LayoutKind::Compact && !texts.is_empty() {
        let alone =
            data.write(selection, &conversion, Source::bytes(&handles).with_heap(&mut heap));
        assert_eq!(alone.unwrap_err().kind(), ErrorKind::Unsupported);
    }
    let source = Source::bytes(&handles).with_heap(&mut heap);
    data.write_collective(selection, &conversion, source).unwrap();
}

fn read_texts(data: &Dataset, selection: &Selection) -> Vec<String> {
    let conversion = Conversion::new(&TEXT, &Arena::memory_type(&TEXT), Policy::Strict).unwrap();
    let count = selection.count(&[LENGTH]) as usize;
    let (mut arena, mut handles) = (Arena::new(), vec![0; count * Arena::HANDLE_SIZE]);
    let target = Target::bytes(&mut handles).with_heap(&mut arena);
    data.read_collective(selection, &conversion, target).unwrap();
    let text = |it: &[u8]| String::from_utf8(arena.bytes(it).unwrap_or_default().into()).unwrap();
    handles.chunks(Arena::HANDLE_SIZE).map(text).collect()
}

pub(crate) fn of_texts(spec: DatasetSpec) -> DatasetSpec {
    DatasetSpec { datatype: TEXT, ..spec }
}

fn expect(path: &Path, version: impl Fn(u64) -> u64) {
    let file = File::open(path).unwrap();
    assert!(file.check().is_sound(), "{}", file.check());
    let wanted: Vec<_> = (0..LENGTH).map(|at| text(version(at), at)).collect();
    assert!(read_texts(&dataset(&file, "texts"), &Selection::All) == wanted);
}

#[test]
fn strings_are_written_in_every_layout_and_only_a_commit_replaces_them() {
    let chunked = DatasetSpec { layout: LayoutSpec::chunked(&[32]), ..numbers(LENGTH) };
    let (allocation_time, index_format) = (Some(AllocationTime::Early), Some(FormatVersion::V110));
    let implicit = DatasetSpec { allocation_time, index_format, ..chunked.clone() };
    let compact = DatasetSpec { layout: LayoutSpec::Compact, ..numbers(LENGTH) };
    for spec in [numbers(LENGTH), chunked, implicit, compressed(LENGTH, 32), compact].map(of_texts)
    {
        let (_folder, path) = scratch();
        let write = |data: &Dataset, version, (selection, positions): (Selection, Vec<u64>)| {
            let texts: Vec<_> = positions.into_iter().map(|at| text(version, at)).collect();
            write_texts(data, &selection, &texts);
        };
        ThreadRank::run(4, |rank| {
            let (file, rank) = (create(&rank, &path), rank.rank() as u64);
            let data = add(&file, "texts", &spec).unwrap();
            write(&data, 1, if rank < 3 { turns(rank, 3) } else { (Selection::None, vec![]) });
            let (selection, positions) = turns(rank, 4);
            let wanted: Vec<_> = positions.into_iter().map(|at| text(1, at)).collect();
            assert!(read_texts(&data, &selection) == wanted);
        });
        expect(&path, |_| 1);
        for commits in [false, true] {
            ThreadRank::run(2, |rank| {
                let file = open(&rank, &path, Access::Edit).unwrap();
                write(&dataset(&file, "texts"), 2, turns(rank.rank() as u64, 4));
                if commits { file.close() } else { file.abandon() }.unwrap();
            });
            expect(&path, |at| if commits && at % 4 < 2 { 2 } else { 1 });
        }
        ThreadRank::run(2, |rank| {
            open(&rank, &path, Access::Edit).unwrap().root().unwrap().unlink(b"texts").unwrap();
        });
        assert!(File::open(&path).unwrap().check().is_sound());
    }
}
