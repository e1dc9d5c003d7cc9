//! A rank whose storage fails, or that panics, takes all others along and leaves the last commit.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use h5x_core::collective::{Communicator, ThreadRank};
use h5x_core::format::{Fill, Selection, Span};
use h5x_core::storage::Access;
use h5x_core::{CreateOptions, DatasetSpec, ErrorKind, File, Order, Result};

use crate::watched::{Log, Watched};
use crate::{Mode, add, compressed, create, numbers, open, own, scratch, stored, write};

const SIZE: u64 = 3;
const LENGTH: u64 = 20 * SIZE;
const COMMITS: i32 = 2;

/// Adds a dataset, and rewrites the compressed one.
fn commit(file: &File, rank: u64, number: i32) -> Result<()> {
    let turns = Span { start: rank, stride: SIZE, count: LENGTH / SIZE, block: 1 };
    let (turns, values) = (Selection::Hyperslab([turns][..].into()), [number; 20]);
    let filled = DatasetSpec { fill: Fill::Value([1; 4].into()), ..numbers(LENGTH) };
    let mode = if number % 2 == 0 { Mode::Together } else { Mode::Alone };
    let written = write(&add(file, &number.to_string(), &filled)?, &turns, &values, mode);
    // Only this rank knows yet if an independent write has failed.
    let latest = file.root()?.dataset(b"latest")?;
    write(&latest, &turns, &values, Mode::Together).and(written).and(file.flush())
}

#[test]
fn a_failure_of_any_read_or_write_is_an_error_on_every_rank() {
    for victim in [0, 2] {
        assert!((1..).take_while(|&failure| has_failed(victim, failure)).count() > 10);
    }
}

/// Says whether the `victim` has got as far as its `failure`.
fn has_failed(victim: usize, failure: usize) -> bool {
    let (_folder, path) = scratch();
    let file = File::create(&path, &CreateOptions::default()).unwrap();
    add(&file, "latest", &compressed(LENGTH, 7)).and_then(|_| file.close()).unwrap();
    let log = Arc::new(Log { failure: failure.into(), ..Log::default() });
    let outcomes = ThreadRank::run(SIZE as usize, |rank| {
        let log = if rank.rank() == victim { log.clone() } else { Arc::default() };
        let file = match open(&Watched(rank.clone(), log), &path, Access::Edit) {
            Ok(file) => file,
            Err(error) => return (0, Err(error.kind())),
        };
        let is_made = |&number: &i32| commit(&file, rank.rank() as u64, number).is_ok();
        ((1..=COMMITS).take_while(is_made).count(), file.close().map_err(|it| it.kind()))
    });
    let (made, closed) = outcomes[0];
    assert_eq!(outcomes, [(made, closed); SIZE as usize], "call {failure} of rank {victim}");
    let has_failed = log.reads.load(Relaxed) + log.writes.load(Relaxed) >= failure;
    assert_eq!(closed, if has_failed { Err(ErrorKind::Io) } else { Ok(()) }, "call {failure}");

    let links = File::open(&path).unwrap().root().unwrap().links(Order::Name).unwrap();
    let found = links.len() as i32 - 1;
    assert!((made..=made + 1).contains(&(found as usize)), "call {failure} of rank {victim}");
    assert_eq!(stored(&path, "latest"), [found; LENGTH as usize]);
    (1..=found).for_each(|it| assert_eq!(stored(&path, &it.to_string()), [it; LENGTH as usize]));
    // The ranks finish a commit that was cut short, and take nothing left over for zeros.
    ThreadRank::run(2, |rank| {
        add(&open(&rank, &path, Access::Edit).unwrap(), "new", &numbers(9000)).map(drop).unwrap()
    });
    assert_eq!((stored(&path, "new"), stored(&path, "latest")[0]), (vec![0; 9000], found));
    has_failed
}

#[test]
fn a_panic_on_one_rank_is_an_error_on_the_others() {
    let (_folder, path) = scratch();
    let outcomes = ThreadRank::run(3, |rank| {
        let work = || {
            let data = add(&create(&rank, &path), "data", &numbers(3))?;
            assert_ne!(rank.rank(), 1, "as planned");
            write(&data, &own(&rank), &[1], Mode::Together)
        };
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
    });
    let messages: Vec<_> =
        outcomes.into_iter().flatten().map(|it| it.unwrap_err().message().to_owned()).collect();
    assert_eq!(messages, ["rank 1 failed: it panicked"; 2]);
    assert!(File::open(&path).unwrap().root().unwrap().links(Order::Name).unwrap().is_empty());
}
