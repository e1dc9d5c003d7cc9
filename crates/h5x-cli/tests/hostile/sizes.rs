//! Small files that declare, or expand to, a great deal.

use h5x_core::filters::{ChunkInfo, Codec, Pipeline, configure};
use h5x_core::format::{Charset, Dataspace, Datatype, Fill, FormatVersion, LinkTarget, UNLIMITED};
use h5x_core::{AttributeSpec, DatasetSpec, File, LayoutSpec, Value};
use h5x_hostile::build::{self, BYTE, dataset, provide, spec};
use h5x_hostile::damage::{find, forge};

use crate::{EDITORS, OVERVIEWS, assert_refused, every_tool, survive};

const OLD: FormatVersion = FormatVersion::Earliest;
const NEW: FormatVersion = FormatVersion::LATEST;
const HUGE: u64 = 1 << 50;
/// A length that is easy to find in a file.
const MARK: u64 = 0x1234;

/// A file with the dataset `/d` of `MARK` bytes, which claims to have `HUGE` ones.
fn stretched(spec: &DatasetSpec, written: bool) -> Vec<u8> {
    let mut bytes = build::file(OLD, |root| match written {
        true => drop(dataset(root, "d", spec, |_| 1.into())),
        false => drop(root.create_dataset(b"d", spec).unwrap()),
    });
    while let Some(at) = bytes.windows(8).position(|field| field == MARK.to_le_bytes()) {
        forge(&mut bytes, at, &HUGE.to_le_bytes());
    }
    bytes
}

#[test]
fn a_block_of_elements_that_is_larger_than_the_file() {
    let bytes = stretched(&spec(BYTE, &[MARK], LayoutSpec::Contiguous), true);
    assert_refused(&bytes, "check a.h5", "past the end of the file");
    let read = h5x::File::from_bytes(bytes).unwrap().dataset("d").unwrap().read_raw::<u8>();
    assert_eq!(read.unwrap_err().kind(), h5x::ErrorKind::LimitExceeded);
}

#[test]
fn a_huge_dataset_that_claims_storage_which_it_lacks() {
    for layout in [LayoutSpec::Contiguous, LayoutSpec::chunked(&[1000])] {
        let filled = DatasetSpec { fill: Fill::Value(vec![0x77]), ..spec(BYTE, &[MARK], layout) };
        let mut bytes = stretched(&filled, false);
        let allocation_time = find(&bytes, &[2, 1, 1, 0, 0, 0, 0x77]) - 1;
        bytes[allocation_time] = 1;
        let said = survive(&bytes, OVERVIEWS.into_iter().chain(EDITORS));
        assert!(said.contains("ALLOC_TIME_EARLY") && !said.contains("h5x:"), "{said}");
    }
}

/// A file with the dataset `/d` of ten bytes, whose one chunk is stored as these.
fn with_chunk(chunk_size: u64, codecs: &[Codec], stored: &[u8]) -> Vec<u8> {
    let space = Dataspace::new(&[10], &[UNLIMITED]).unwrap();
    let chunked = spec(BYTE, &[], LayoutSpec::chunked(&[chunk_size]));
    build::file(NEW, |root| {
        let spec = DatasetSpec { space, codecs: codecs.into(), ..chunked };
        root.create_dataset(b"d", &spec).unwrap().write_chunk(&[0], stored, 0).unwrap();
    })
}

fn encoded(codec: &Codec, plain: &[u8]) -> Vec<u8> {
    let info = ChunkInfo { datatype: &BYTE, shape: &[plain.len() as u64], fill_value: None };
    let (filters, mut stored) =
        (configure(std::slice::from_ref(codec), &info).unwrap(), Vec::new());
    assert_eq!(
        Pipeline::new(&filters).encode(plain, &mut Default::default(), &mut stored).unwrap(),
        0
    );
    stored
}

#[test]
fn decompression_bombs() {
    let zstd = Codec::Zstd { level: 1 };
    // Frames that follow each other are one stream: of 16 GiB, here.
    let bomb = encoded(&zstd, &encoded(&zstd, &vec![0; 16 << 20]).repeat(1024));
    assert!(bomb.len() < 1000);
    let twice = [zstd.clone(), zstd];
    assert_refused(&with_chunk(1000, &twice, &bomb), "export a.h5 d", "decodes to more than");
    let said = survive(&with_chunk(16 << 30, &twice, &bomb), every_tool());
    assert!(said.contains("not enough memory"), "{said}");

    for codec in [Codec::Deflate { level: 1 }, Codec::Lzf, Codec::Lz4 { block_size: 0 }] {
        let bytes =
            with_chunk(1 << 16, std::slice::from_ref(&codec), &encoded(&codec, &vec![0; 4 << 20]));
        assert_refused(&bytes, "export a.h5 d", "decodes to more than");
    }
}

#[test]
fn strings_that_are_all_one_large_string() {
    let (text, space) = (Datatype::var_string(Charset::Ascii), Dataspace::fixed(&[4000]).unwrap());
    let mut bytes = build::file(OLD, |root| {
        let values = (0..4000).map(|at| "s".repeat(if at == 0 { 1 << 20 } else { 1 }).into());
        let spec = AttributeSpec::new(b"a", &text, &space);
        provide(&text, values, |conversion, source| {
            root.write_attribute(&spec, conversion, source)
        })
        .unwrap();
    });
    let attribute =
        File::from_bytes(bytes.clone()).unwrap().root().unwrap().attribute(b"a").unwrap();
    let at = find(&bytes, attribute.stored_bytes());
    forge(&mut bytes, at, &attribute.stored_bytes()[..16].repeat(4000));
    for line in ["dump a.h5", "diff a.h5 a.h5"] {
        assert!(survive(&bytes, [line]).contains("repeat their content"), "{line}");
    }
    assert!(!survive(&bytes, ["tree --json a.h5"]).contains("sss"));
}

#[test]
fn soft_links_that_all_have_one_long_path() {
    let mut bytes = build::file(OLD, |root| {
        for number in 0..100 {
            let path = vec![b'p'; if number == 0 { 60_000 } else { 1 }];
            root.create_link(number.to_string().as_bytes(), LinkTarget::Soft(path)).unwrap();
        }
    });
    let entry = [&[0xff; 8][..], &[2, 0, 0, 0, 0, 0, 0, 0]].concat();
    let first = find(&bytes, &entry) + entry.len();
    for at in first..bytes.len() {
        if bytes[at..].starts_with(&entry) {
            bytes.copy_within(first..first + 4, at + entry.len());
        }
    }
    assert_refused(&bytes, "ls a.h5", "more is reached than the file holds");
}

#[test]
fn index_records_that_all_lead_to_one_long_link() {
    let mut bytes = build::file(NEW, |root| {
        for number in 0..40 {
            let name = format!("{number:0width$}", width = if number == 0 { 4000 } else { 1 });
            root.create_link(name.as_bytes(), LinkTarget::Soft(b"/".into())).unwrap();
        }
    });
    let ids: Vec<_> = (0..40).map(|record| find(&bytes, b"BTLF") + 6 + 11 * record + 4).collect();
    let long = *ids.iter().max_by_key(|&&id| bytes[id + 6]).unwrap();
    let long = bytes[long..][..7].to_vec();
    ids.into_iter().for_each(|id| forge(&mut bytes, id, &long));
    assert_refused(&bytes, "ls a.h5", "more is reached than the file holds");
}

#[test]
fn index_entries_that_all_lead_to_one_large_chunk() {
    let chunked = spec(BYTE, &[50], LayoutSpec::chunked(&[1]));
    let mut bytes = build::file(OLD, |root| {
        let spec = DatasetSpec { codecs: vec![Codec::Fletcher32], ..chunked };
        dataset(root, "d", &spec, Value::from).write_chunk(&[0], &[1; 50_000], 0).unwrap();
    });
    let first = find(&bytes, b"TREE\x01") + 24;
    for entry in (1..50).map(|number| first + 32 * number) {
        bytes.copy_within(first..first + 4, entry);
        bytes.copy_within(first + 24..first + 32, entry + 24);
    }
    assert_refused(&bytes, "repack a.h5 out.h5", "more is reached than the file holds");
}
