//! `h5x stat`.

use h5x_core::{Arena, DatasetSpec, LayoutSpec};
use tempfile::tempdir;

use crate::run;
use crate::sample::{BYTE, build, dataset, spec, subgroup, write_samples};

/// `stat.txt` holds command lines, each with what h5stat 2.2.0 printed for it.
#[test]
fn the_output_is_that_of_the_stock_tool() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let cases: Vec<_> = include_str!("stat.txt").split("$ h5").skip(1).collect();
    assert_eq!(cases.len(), 2);
    for (line, expected) in cases.iter().map(|case| case.split_once('\n').unwrap()) {
        assert_eq!(run(folder.path(), line), (0, expected.to_owned(), String::new()), "{line}");
    }
}

#[test]
fn the_parts_add_up_to_the_file() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("a.h5"), |root| {
        let chunked = DatasetSpec { layout: LayoutSpec::chunked(&[2]), ..spec(BYTE, &[400]) };
        dataset(root, "d", &chunked, &[1; 400], &Arena::new());
        (0..30).for_each(|number| drop(subgroup(root, &number.to_string())));
    });
    let statistics = |path: &[u8]| {
        let file = h5x_core::File::open(folder.path().join("a.h5")).unwrap();
        h5x_tools::stat::gather(&file, path).unwrap()
    };
    let all = statistics(b"/");
    let counted = all.metadata_size() + all.contents.raw_size + all.file.free_space;
    assert!((all.file_size * 9 / 10..=all.file_size).contains(&counted), "{all:?}");
    assert_eq!((all.groups.count, all.datasets.count, all.contents.raw_size), (31, 1, 400));
    assert_eq!((statistics(b"d").groups.count, statistics(b"d").datasets), (0, all.datasets));
    let out = run(folder.path(), "stat a.h5 -S").1;
    assert!(out.ends_with(&format!("Total space: {} bytes\n", all.file_size)), "{out}");
}

#[test]
fn mistakes_are_named() {
    let folder = tempdir().unwrap();
    for (line, complaint) in
        [("stat -l 0 a.h5", "from 1 on"), ("stat a.h5", "a.h5"), ("stat -S", "no file is named")]
    {
        let (code, _, error) = run(folder.path(), line);
        assert!(code == 1 && error.contains(complaint), "{line}: {error}");
    }
}
