//! The messages and bytes of each operation are those that `docs/mpi.md` states.

use std::sync::atomic::Ordering::Relaxed;

use h5x_core::collective::{Communicator, Counted, ThreadRank, Traffic};
use h5x_core::format::{Fill, Selection, Span};
use h5x_core::storage::Access;
use h5x_core::{DatasetSpec, LayoutSpec};

use crate::strings::{of_texts, write_texts};
use crate::watched::Watched;
use crate::{Mode, add, compressed, create, dataset, numbers, open, read, scratch, write};

const STEP_SIZE: u64 = 96;
const CHUNK: u64 = 1024;
/// What a piece of a one-dimensional hyperslab takes to describe.
const PIECE_SIZE: u64 = 24 + 48;

fn steps(count: u64) -> Traffic {
    Traffic { reductions: count, collective_bytes: count * STEP_SIZE, ..Traffic::default() }
}

fn gathering(traffic: Traffic, bytes: u64) -> Traffic {
    Traffic { gathers: 1, collective_bytes: traffic.collective_bytes + bytes, ..traffic }
}

/// With `bytes` going to each other rank and coming from it, in as many messages as `exchanges`.
fn exchanging(traffic: Traffic, exchanges: u64, others: u64, bytes: u64) -> Traffic {
    let (messages, bytes) = (exchanges * others, others * bytes);
    Traffic { exchanges, messages, sent_bytes: bytes, received_bytes: bytes, ..traffic }
}

fn count(rank: &Counted<ThreadRank>, path: &std::path::Path, chunks_each: u64) {
    let (number, size) = (rank.rank() as u64, rank.size() as u64);
    let (share, chunks) = (chunks_each * CHUNK, chunks_each * size);
    let slab = Selection::slab(&[number * share], &[share]);
    let turns = Span { start: number, stride: size, count: share, block: 1 };
    let (turns, values) = (Selection::Hyperslab([turns][..].into()), vec![1; share as usize]);
    let expect = |what: &str, wanted| assert_eq!(rank.take(), wanted, "{what}, {size} ranks");
    let piece = PIECE_SIZE + 4 * CHUNK / size;

    let file = create(rank, path);
    expect("creating the file", steps(5));
    let chunked = DatasetSpec { layout: LayoutSpec::chunked(&[CHUNK]), ..numbers(share * size) };
    let [plain, chunked, packed] =
        [("a", numbers(share * size)), ("b", chunked), ("c", compressed(share * size, CHUNK))]
            .map(|(name, spec)| add(&file, name, &spec).unwrap());
    (0..100).for_each(|it| drop(add(&file, &format!("many/{it}"), &numbers(size)).unwrap()));
    write(&plain, &slab, &values, Mode::Alone).and(read(&plain, &slab, Mode::Alone)).unwrap();
    expect("structural and independent calls", steps(0));
    add(&file, "d", &DatasetSpec { fill: Fill::Value([1; 4].into()), ..numbers(99) }).unwrap();
    expect("filling", steps(2));

    for data in [&plain, &chunked] {
        write(data, &slab, &values, Mode::Together).unwrap();
        expect("writing long runs", steps(2));
    }
    write(&chunked, &turns, &values, Mode::Together).unwrap();
    expect("writing short runs", exchanging(steps(3), 1, size - 1, chunks_each * piece));
    write(&packed, &slab, &values, Mode::Together).unwrap();
    expect("writing whole filtered chunks", gathering(steps(4), 24 * chunks));
    write(&packed, &turns, &values, Mode::Together).unwrap();
    let shared = exchanging(gathering(steps(5), 24 * chunks), 1, size - 1, chunks_each * piece);
    expect("writing shared filtered chunks", shared);
    write_texts(
        &add(&file, "e", &of_texts(numbers(size))).unwrap(),
        &crate::own(rank),
        &["a".into()],
    );
    expect("writing strings", gathering(steps(4), 8 * size));

    for data in [&plain, &chunked, &packed] {
        assert_eq!(read(data, &slab, Mode::Together).unwrap(), values);
        expect("reading long runs or whole chunks", steps(2));
    }
    assert_eq!(read(&packed, &turns, Mode::Together).unwrap(), values);
    expect("reading shared chunks", exchanging(steps(4), 2, size - 1, chunks_each * (piece + 8)));
    file.flush().unwrap();
    expect("flushing", steps(2));
    file.close().unwrap();
    expect("closing", steps(4));

    let file = open(rank, path, Access::Read).unwrap();
    let opening = rank.take();
    assert_eq!((opening.reductions, opening.broadcasts), (5, 1));
    assert!(opening.collective_bytes < 34 << 10);
    file.read_collective(|| Ok(dataset(&file, "many/99"))).unwrap();
    let lookup = rank.take();
    assert!(lookup.reductions == 1 && lookup.broadcasts <= 1);
}

#[test]
fn traffic_follows_the_formulas() {
    for (size, chunks_each) in [2, 4, 8, 16].into_iter().flat_map(|size| [(size, 1), (size, 5)]) {
        let (_folder, path) = scratch();
        ThreadRank::run(size, |rank| count(&Counted::new(rank), &path, chunks_each));
    }
}

#[test]
fn metadata_is_read_and_written_by_the_first_rank_alone() {
    let (_folder, path) = scratch();
    ThreadRank::run(3, |rank| {
        let rank = Watched(rank, Default::default());
        let file = create(&rank, &path);
        (0..3000).for_each(|it| drop(add(&file, &it.to_string(), &numbers(3)).unwrap()));
        file.close().unwrap();
        let reads_before = rank.1.reads.load(Relaxed);
        for access in [Access::Read, Access::Edit] {
            let file = open(&rank, &path, access).unwrap();
            for name in ["7", "1500", "2999"] {
                file.read_collective(|| Ok(dataset(&file, name))).unwrap();
            }
            let counts = [rank.1.reads.load(Relaxed) - reads_before, rank.1.writes.load(Relaxed)];
            assert_eq!(counts.map(|count| count > 0), [rank.rank() == 0; 2]);
        }
    });
}
