//! Ranks that each do their own I/O, under the first one's epoch.

use h5x_core::collective::{Communicator, ThreadRank};
use h5x_core::filters::Codec;
use h5x_core::format::{Dataspace, Selection, Span};
use h5x_core::{CreateOptions, DatasetSpec, File, LayoutSpec, OpenOptions, Result, Source};
use h5x_rados::Guest;
use h5x_storage::{Access, Storage};

use crate::cluster::{self, CREATE, MIB, config, content, noise, open};
use crate::commits::{BYTE, SIZE, copy, judge};
use crate::urls::url;

/// Adds what [`judge`] expects: in slabs or in turns, alone or together, plain or compressed.
fn add(rank: &ThreadRank, file: &File, number: u64) -> Result<()> {
    let mut spec = DatasetSpec::new(BYTE, Dataspace::fixed(&[SIZE]).unwrap());
    if number % 4 >= 2 {
        spec.layout = LayoutSpec::chunked(&[70_000]);
        spec.codecs.extend((number % 4 == 3).then_some(Codec::Deflate { level: 1 }));
    }
    let dataset = file.root()?.create_dataset(format!("{number}/data").as_bytes(), &spec)?;
    let (rank, size) = (rank.rank() as u64, rank.size() as u64);
    let block = if number.is_multiple_of(3) { SIZE / size } else { 500 };
    let span =
        Span { start: rank * block, stride: size * block, count: SIZE / size / block, block };
    let (own, values) = (Selection::Hyperslab([span][..].into()), noise(number, SIZE));
    let source = Source::bytes(&values).select(&[SIZE], &own);
    match number % 2 {
        0 => dataset.write(&own, &copy(), source),
        _ => dataset.write_collective(&own, &copy(), source),
    }?;
    if number % 3 == 2 { file.flush() } else { Ok(()) }
}

#[test]
fn ranks_create_and_edit_a_file() {
    let (_osd, url) = (cluster::steady(), url("ranks"));
    ThreadRank::run(3, |rank| {
        let ranks = || Box::new(rank.clone());
        let file = File::create_collective(ranks(), &url, &CreateOptions::default()).unwrap();
        (0..7).try_for_each(|number| add(&rank, &file, number)).and(file.close()).unwrap();
        let file =
            File::open_collective(ranks(), &url, &OpenOptions::default(), Access::Edit).unwrap();
        (7..12).try_for_each(|number| add(&rank, &file, number)).and(file.close()).unwrap();
        let file =
            File::open_collective(ranks(), &url, &OpenOptions::default(), Access::Read).unwrap();
        assert!(file.check().is_sound());
    });
    judge("ranks", 12);
    let objects = (cluster::download("ranks").len() as u64).div_ceil(4 * MIB);
    assert_eq!(cluster::objects("ranks").len() as u64, objects);
    cluster::delete("ranks");
}

#[test]
fn a_later_writer_shuts_out_the_guests_of_an_earlier_one() {
    let _osd = cluster::steady();
    let host = open("hosted", CREATE).unwrap();
    let guest = Guest::open(&cluster::url("hosted"), &host.invitation(), &config()).unwrap();
    host.reserve(9 * MIB).unwrap();
    guest.write_at(8 * MIB - 1, b"in").and(guest.sync()).unwrap();
    cluster::break_lease("hosted");
    let successor = open("hosted", Access::Edit).unwrap();
    assert!(guest.write_at(8 * MIB - 1, b"up").and(guest.sync()).is_err());
    assert_eq!(&content(&successor)[8 * MIB as usize - 1..][..2], b"in");
    drop((host, successor));
    cluster::delete("hosted");
}
