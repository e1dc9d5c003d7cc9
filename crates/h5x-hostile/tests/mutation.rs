//! Every fuzz target, on its seeds and on seeded changes to them whose checksums match.
//!
//! `H5X_SEED` gives other changes.
#![allow(clippy::unwrap_used)]

use std::panic::catch_unwind;

use fastrand::Rng;
use h5x_hostile::damage::{mutate, reseal};
use h5x_hostile::targets;

/// The bytes of changed inputs that each target gets.
const VOLUME: usize = 1 << 20;
const MOST_ROUNDS: usize = 2000;

// One test, since all share the cap on memory.
#[test]
fn no_change_makes_a_target_panic() {
    let mut rng = Rng::with_seed(std::env::var("H5X_SEED").map_or(1, |it| it.parse().unwrap()));
    for target in targets::ALL {
        let (name, seeds) = (target.name, (target.seeds)());
        for (number, seed) in seeds.iter().enumerate() {
            assert!((target.run)(seed), "{name} refuses its seed {number}");
        }
        let rounds = VOLUME / seeds.iter().map(Vec::len).sum::<usize>() * seeds.len();
        let mut accepted = 0;
        for (round, seed) in seeds.iter().cycle().take(rounds.min(MOST_ROUNDS)).enumerate() {
            let mut input = seed.clone();
            for _ in 0..rng.u8(1..4) {
                let before = input.clone();
                let at = mutate(&mut input, &mut rng);
                reseal(&before, &mut input, at);
            }
            let outcome = catch_unwind(|| (target.run)(&input));
            assert!(outcome.is_ok(), "{name} panicked in round {round}");
            accepted += usize::from(outcome.unwrap());
        }
        assert!(accepted > 0, "no changed input got into {name}");
    }
}
