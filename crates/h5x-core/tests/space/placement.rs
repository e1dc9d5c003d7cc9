//! Where new blocks go.

use h5x_core::format::{AllocationTime, Layout};
use h5x_core::{Alignment, LayoutSpec, OpenOptions};

use super::*;

fn address(dataset: &Dataset) -> u64 {
    match dataset.layout() {
        Layout::Contiguous { address, .. } => address.unwrap().0,
        _ => u64::MAX,
    }
}

#[test]
fn reused_space_shows_no_old_bytes() {
    let early = |layout| DatasetSpec {
        layout,
        allocation_time: Some(AllocationTime::Early),
        ..spec(30_000)
    };
    let specs = [spec(30_000), early(LayoutSpec::Contiguous), early(LayoutSpec::chunked(&[1000]))];
    for (options, blank) in
        every_kind_of_file().iter().flat_map(|o| specs.iter().map(move |s| (o, s)))
    {
        let memory = create(options, |root| {
            add(root, "old", &spec(60_000), &[0xff; 60_000]);
            add(root, "last", &spec(5000), &[1; 5000]);
        });
        let size = edit(&memory, |root| root.unlink(b"old").unwrap());
        let grown = edit(&memory, |root| {
            let dataset = root.create_dataset(b"new", blank).unwrap();
            dataset.write(&Selection::slab(&[7], &[1]), &copy(), Source::bytes(&[9])).unwrap();
        });
        let mut expected = vec![0; 30_000];
        expected[7] = 9;
        assert!(values(&open(&memory).root().unwrap().dataset(b"new").unwrap()) == expected);
        assert!(grown <= size + 4096);
    }
}

#[test]
fn headers_stay_within_4_kib_and_leave_few_gaps() {
    for format in [FormatVersion::Earliest, FormatVersion::LATEST] {
        let options = CreateOptions { user_block_size: 512, ..with_format(format) };
        let rng = &mut Rng::with_seed(1);
        let memory = create(&options, |root| {
            for number in 0..2500 {
                let size = rng.usize(1..200);
                let layout = if rng.bool() { LayoutSpec::Compact } else { LayoutSpec::Contiguous };
                add(
                    root,
                    &number.to_string(),
                    &DatasetSpec { layout, ..spec(size) },
                    &noise(rng, size),
                );
            }
        });
        let file = open(&memory);
        for number in 0..2500 {
            let dataset = file.root().unwrap().dataset(number.to_string().as_bytes()).unwrap();
            let info = dataset.info();
            assert!(
                (512 + dataset.address().unwrap().0) % 4096 + info.header_size <= 4096,
                "{info:?}"
            );
        }
        assert!(
            file.free_space().unwrap() + file.check().leaked_bytes < file.size() / 30,
            "{} {}",
            file.free_space().unwrap(),
            file.size()
        );
    }
}

#[test]
fn reused_space_is_aligned() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("aligned.h5");
    let memory = create(&CreateOptions::default(), |root| {
        add(root, "old", &spec(9000), &[1; 9000]);
        add(root, "last", &spec(9), &[1; 9]);
    });
    let size = edit(&memory, |root| root.unlink(b"old").unwrap());
    std::fs::write(&path, memory.to_vec()).unwrap();
    let alignment = Some(Alignment { threshold: 1000, multiple: 768 });
    let root = File::edit(&path, &OpenOptions { alignment, ..OpenOptions::default() })
        .unwrap()
        .root()
        .unwrap();
    for name in ["a", "b", "c"] {
        let address = address(&add(&root, name, &spec(1001), &[2; 1001]));
        assert!(address.is_multiple_of(768) && address < size as u64);
    }
}

#[test]
fn pages_are_shared_only_by_small_raw_blocks() {
    for persist in [false, true] {
        let rng = &mut Rng::with_seed(5);
        let memory = create(&with_strategy(SpaceStrategy::Paged, persist), |_| ());
        for _ in 0..60 {
            let size = edit(&memory, |root| {
                let (name, size) = (rng.u8(..20).to_string(), 1 << rng.u8(4..14));
                let size = rng.usize(size..2 * size);
                root.unlink(name.as_bytes()).ok();
                add(root, &name, &spec(size), &noise(rng, size));
            });
            assert_eq!(size % 4096, 0);
            let root = open(&memory).root().unwrap();
            let all: Vec<_> = (0..20)
                .filter_map(|name| root.dataset(format!("{name}").as_bytes()).ok())
                .collect();
            let header_pages: Vec<_> =
                all.iter().map(|data| data.address().unwrap().0 / 4096).collect();
            for dataset in &all {
                let (address, size) = (address(dataset), dataset.space().unwrap().element_count());
                assert!(address % 4096 + size.min(4096) <= 4096);
                assert!(!header_pages.contains(&(address / 4096)));
            }
        }
    }
}
