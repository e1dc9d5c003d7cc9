use fastrand::Rng;
use h5x_core::format::{Points, Span, UNLIMITED, VirtualMapping};
use h5x_core::{ErrorKind, SourceSearch, VirtualView};

use super::*;

fn mapping(file: &str, dataset: &str, source: Selection, target: Selection) -> VirtualMapping {
    VirtualMapping { file: file.into(), dataset: dataset.into(), source, target }
}

fn whole(file: &str, dataset: &str, start: u64, length: u64) -> VirtualMapping {
    mapping(file, dataset, Selection::All, Selection::slab(&[start], &[length]))
}

fn add_virtual(file: &File, name: &str, shape: &[u64], mappings: Vec<VirtualMapping>) -> Dataset {
    add(file, name, shape, LayoutSpec::Virtual(mappings))
}

fn add_unlimited(file: &File, mappings: Vec<VirtualMapping>) -> Dataset {
    let space = Dataspace::new(&[0], &[UNLIMITED]).unwrap();
    try_add(file, "v", space, LayoutSpec::Virtual(mappings)).unwrap()
}

fn endless(start: u64, stride: u64, block: u64) -> Selection {
    Selection::Hyperslab([Span { start, stride, count: UNLIMITED, block }][..].into())
}

fn lenient(dataset: &Dataset) -> Vec<i32> {
    read_as(dataset, &Selection::All, Policy::Lenient).unwrap()
}

fn random_region(rng: &mut Rng, shape: &[u64]) -> Selection {
    let span = |&dim: &u64| {
        let start = rng.u64(..dim) / rng.u64(1..4);
        let block = rng.u64(1..=dim - start);
        let stride = block + rng.u64(..3);
        Span { start, stride, block, count: (dim - start - block) / stride + 1 }
    };
    let region = Selection::Hyperslab(shape.iter().map(span).collect());
    if rng.u8(..3) > 0 { region } else { region.union(&random_region(rng, shape), shape).unwrap() }
}

fn offsets(selection: &Selection, shape: &[u64]) -> Vec<usize> {
    selection.runs(shape).flat_map(|(at, length)| at as usize..(at + length) as usize).collect()
}

#[test]
fn overlapping_and_nested_mappings_match_a_model() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..150 {
        let shape: Vec<u64> = (0..rng.usize(1..4)).map(|_| rng.u64(1..9)).collect();
        let file = File::create_in_memory(&CreateOptions::default()).unwrap();
        let mut model = vec![FILL; Selection::All.count(&shape) as usize];
        let mut mappings = Vec::new();
        for number in 0..rng.i32(0..14) {
            let (name, target) = (number.to_string(), random_region(rng, &shape));
            let count = target.count(&shape);
            if rng.u8(..5) > 0 {
                let values: Vec<i32> = (number * 10_000..).take(2 * count as usize).collect();
                add_values(&file, &name, &[count, 2], &values);
                for (position, offset) in offsets(&target, &shape).into_iter().enumerate() {
                    model[offset] = values[2 * position + 1];
                }
            }
            mappings.push(mapping(".", &name, Selection::slab(&[0, 1], &[count, 1]), target));
        }
        let inner = add_virtual(&file, "inner", &shape, mappings);
        let all = mapping(".", "inner", Selection::All, Selection::All);
        let outer = add_virtual(&file, "outer", &shape, vec![all]);
        let points = (0..40).flat_map(|_| &shape).map(|&dim| rng.u64(..dim)).collect();
        let points = Selection::Points(Points::new(shape.len(), points).unwrap());
        for request in [Selection::All, points, random_region(rng, &shape)] {
            let wanted: Vec<_> = offsets(&request, &shape).iter().map(|&at| model[at]).collect();
            assert_eq!(read_as(&inner, &request, Policy::Lenient).unwrap(), wanted);
            assert_eq!(read_as(&outer, &request, Policy::Lenient).unwrap(), wanted);
        }
    }
}

#[test]
fn a_missing_or_short_source_is_an_error_only_where_it_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let file = create(folder.path().join("v.h5"));
    add_values(&file, "short", &[2, 1], &[1, 2]);
    let (source, target) = (Selection::slab(&[0, 0], &[3, 2]), Selection::slab(&[0], &[6]));
    let mappings = vec![mapping(".", "short", source, target), whole("gone.h5", "d", 6, 2)];
    let dataset = add_virtual(&file, "v", &[8], mappings);
    let at = |index| read_as(&dataset, &Selection::slab(&[index], &[1]), Policy::Strict);
    assert_eq!(at(2).unwrap(), [2]);
    assert_eq!(at(1).unwrap_err().kind(), ErrorKind::Shape);
    assert!(at(6).unwrap_err().to_string().contains("\"d\" in \"gone.h5\" is missing"));
    assert_eq!(lenient(&dataset), [1, FILL, 2, FILL, FILL, FILL, FILL, FILL]);
}

#[test]
fn unlimited_mappings_follow_their_sources() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("v.h5");
    let file = create(&path);
    let of = |name, start| mapping(".", name, endless(0, 1, 1), endless(start, 4, 2));
    let dataset = add_unlimited(&file, vec![of("a", 0), of("b", 2)]);
    add_values(&file, "a", &[5], &[1, 2, 3, 4, 5]);
    assert_eq!(read(&dataset).unwrap_err().kind(), ErrorKind::NotFound);
    add_values(&file, "b", &[3], &[6, 7, 8]);
    assert_eq!(read(&dataset).unwrap(), [1, 2, 6, 7, 3, 4, 8, FILL, 5]);
    file.close().unwrap();
    let options = OpenOptions { virtual_view: VirtualView::FirstMissing, ..Default::default() };
    assert_eq!(read(&open_with(&path, "v", &options)).unwrap(), [1, 2, 6, 7, 3, 4, 8]);
}

#[test]
fn numbered_sources_end_at_a_gap() {
    let folder = tempfile::tempdir().unwrap();
    for number in [0, 1, 3] {
        add_values(&create(folder.path().join(format!("%{number}.h5"))), "d", &[1], &[number]);
    }
    let path = folder.path().join("v.h5");
    add_unlimited(&create(&path), vec![mapping("%%%b.h5", "d", Selection::All, endless(0, 1, 1))]);
    assert_eq!(read(&open(&path, "v")).unwrap(), [0, 1]);
    let virtual_view = VirtualView::LastAvailable { gap: 1 };
    let options = OpenOptions { virtual_view, ..Default::default() };
    assert_eq!(read(&open_with(&path, "v", &options)).unwrap(), [0, 1, FILL, 3]);

    let moved = mapping("/gone%b/%%0.h5", "d", Selection::All, endless(0, 1, 1));
    let dataset = add_unlimited(&create(&path), vec![moved]);
    assert_eq!(dataset.space().unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn writes_reach_every_source_or_none() {
    let folder = tempfile::tempdir().unwrap();
    let (path, other) = (folder.path().join("v.h5"), folder.path().join("other.h5"));
    let wide = Datatype::integer(8, true, ByteOrder::Big);
    let spec = DatasetSpec::new(wide, Dataspace::fixed(&[2]).unwrap());
    create(&other).root().unwrap().create_dataset(b"d", &spec).unwrap();
    let file = create(&path);
    add_values(&file, "own", &[2], &[0, 0]);
    let mappings = vec![whole("other.h5", "d", 0, 2), whole("v.h5", "own", 2, 2)];
    let dataset = add_virtual(&file, "v", &[5], mappings);
    assert_eq!(write(&dataset, &Selection::All, &[9; 5]).unwrap_err().element(), Some(4));
    assert_eq!(read(&dataset).unwrap(), [0, 0, 0, 0, FILL]);
    write(&dataset, &Selection::slab(&[1], &[3]), &[1, 2, 3]).unwrap();
    assert_eq!(read(&dataset).unwrap(), [0, 1, 2, 3, FILL]);
    file.close().unwrap();
    assert_eq!(read(&open(&other, "d")).unwrap(), [0, 1]);
    let reopened = open(&path, "v");
    let refusal = write(&reopened, &Selection::slab(&[0], &[1]), &[1]).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::ReadOnly);
}

#[test]
fn a_cycle_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b] = ["a.h5", "b.h5"].map(|name| folder.path().join(name));
    let first = add_virtual(&create(&a), "v", &[1], vec![whole("b.h5", "v", 0, 1)]);
    let second = add_virtual(&create(&b), "v", &[1], vec![whole("a.h5", "v", 0, 1)]);
    assert_eq!(read(&first).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(write(&first, &Selection::All, &[1]).unwrap_err().kind(), ErrorKind::LimitExceeded);
    drop((first, second));
    let reopened = open(&a, "v");
    assert!(!reopened.file().is_writable(), "the writers kept each other open");
    assert_eq!(read(&reopened).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn a_request_of_many_windows_is_read_whole() {
    let (file, count) = (File::create_in_memory(&CreateOptions::default()).unwrap(), 70_000);
    let column =
        |name, at| mapping(".", name, Selection::All, Selection::slab(&[0, at], &[count, 1]));
    let values: Vec<i32> = (0..count as i32).collect();
    add_values(&file, "a", &[count], &values);
    let dataset = add_virtual(&file, "v", &[count, 3], vec![column("a", 0), column("a", 2)]);
    let found = read_as(&dataset, &Selection::slab(&[0, 1], &[count, 2]), Policy::Strict).unwrap();
    assert!(found.into_iter().eq(values.iter().flat_map(|&value| [FILL, value])));
}

#[test]
fn sources_read_side_by_side_keep_overlaps_and_gaps() {
    let (file, length) = (File::create_in_memory(&CreateOptions::default()).unwrap(), 3000);
    let (mut model, mut mappings) = (vec![FILL; 40_000], Vec::new());
    for (number, start) in (0..).zip([0, 3000, 7000, 9000, 8000, 20_000, 23_000, 37_000]) {
        add_values(&file, &number.to_string(), &[length], &vec![number; length as usize]);
        mappings.push(whole(".", &number.to_string(), start, length));
        model[start as usize..][..length as usize].fill(number);
    }
    mappings.push(whole(".", "missing", 30_000, length));
    assert!(lenient(&add_virtual(&file, "v", &[40_000], mappings)) == model);
}

#[test]
fn mappings_that_make_no_sense_are_refused() {
    let file = File::create_in_memory(&CreateOptions::default()).unwrap();
    let point = Selection::Points(Points::new(1, vec![0]).unwrap());
    for (mapping, complaint) in [
        (whole(".", "d", 3, 2), "outside the shape"),
        (whole("100%.h5", "d", 0, 2), "%%"),
        (whole("%b.h5", "d", 0, 2), "%b needs"),
        (mapping(".", "d", Selection::slab(&[0], &[3]), Selection::All), "3 elements"),
        (mapping(".", "d", Selection::All, endless(0, 1, 1)), "unlimited"),
        (mapping(".", "d", Selection::All, point), "points"),
    ] {
        let (space, layout) = (Dataspace::fixed(&[4]).unwrap(), LayoutSpec::Virtual(vec![mapping]));
        let error = try_add(&file, "v", space, layout).unwrap_err();
        assert!(error.message().contains(complaint), "{error}");
    }
}

#[test]
fn a_virtual_dataset_grows_and_shrinks_around_its_mappings() {
    let file = File::create_in_memory(&CreateOptions::default()).unwrap();
    add_values(&file, "s", &[2], &[1, 2]);
    let space = Dataspace::new(&[4], &[6]).unwrap();
    let layout = LayoutSpec::Virtual(vec![whole(".", "s", 1, 2)]);
    let dataset = try_add(&file, "v", space, layout).unwrap();
    assert_eq!(read(&dataset).unwrap(), [FILL, 1, 2, FILL]);
    for refused in [2, 7] {
        assert_eq!(dataset.resize(&[refused]).unwrap_err().kind(), ErrorKind::Shape);
    }
    dataset.resize(&[3]).unwrap();
    assert_eq!(read(&dataset).unwrap(), [FILL, 1, 2]);
    dataset.resize(&[5]).unwrap();
    let reopened = File::from_bytes(file.to_bytes().unwrap()).unwrap();
    let dataset = reopened.root().unwrap().dataset(b"v").unwrap();
    assert_eq!(read(&dataset).unwrap(), [FILL, 1, 2, FILL, FILL]);
}

#[test]
fn each_handle_can_search_for_sources_in_its_own_way() {
    let (own, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for number in [0, 2] {
        add_values(&create(other.path().join(format!("{number}.h5"))), "s", &[1], &[number]);
    }
    let numbered = mapping("%b.h5", "s", Selection::All, endless(0, 1, 1));
    let plain = add_unlimited(&create(own.path().join("v.h5")), vec![numbered]);
    let mut searching = plain.clone();
    let view = VirtualView::LastAvailable { gap: 1 };
    searching.search_sources(SourceSearch { view, prefix: Some(other.path().into()) });
    assert_eq!(lenient(&searching), [0, FILL, 2]);
    assert!(lenient(&plain).is_empty());
}
