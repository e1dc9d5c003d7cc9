//! Joins the targets of `h5x-hostile` to libFuzzer.

use fastrand::Rng;

/// Fuzzes the target of this name. With `in_place`, mutations move no byte.
#[macro_export]
macro_rules! target {
    ($name:ident) => {
        libfuzzer_sys::fuzz_target!(|input: &[u8]| {
            (h5x_hostile::targets::$name.run)(input);
        });
    };
    ($name:ident, in_place) => {
        $crate::target!($name);
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, _limit: usize, seed: u32| {
            $crate::mutate_in_place(&mut data[..size], seed);
            size
        });
    };
}

/// Most of libFuzzer's own mutations insert or remove bytes, which breaks every later address.
pub fn mutate_in_place(file: &mut [u8], seed: u32) {
    let mut rng = Rng::with_seed(seed.into());
    if rng.u8(..4) == 0 && !file.is_empty() {
        let mut copy = file.to_vec();
        if libfuzzer_sys::fuzzer_mutate(&mut copy, file.len(), file.len()) == file.len() {
            return file.copy_from_slice(&copy);
        }
    }
    for _ in 0..rng.u8(1..4) {
        h5x_hostile::damage::mutate(file, &mut rng);
    }
}
