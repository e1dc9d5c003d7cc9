//! The six chunk indexes.

use anyhow::{Result, ensure};
use h5x_core::filters::Codec;
use h5x_core::format::{AllocationTime, FormatVersion, Span, UNLIMITED};

use crate::backend::{Index, Library};
use crate::model::*;
use crate::random;
use crate::structures::{Records, Structures};
use crate::trial::{Trial, each_way, each_way_with, growing_integers, integers};
use crate::verify::same;

const DATA: &str = "/data";
const FILTERED: [bool; 2] = [false, true];

fn chunked(trial: &mut Trial, form: Form, chunk: &[u64], filtered: bool) -> DatasetSpec {
    let fill = random::fill(&mut trial.rng, &form.datatype);
    let filters = if filtered { vec![Codec::Fletcher32] } else { Vec::new() };
    DatasetSpec { fill, filters, ..DatasetSpec::new(form, Storage::chunked(chunk)) }
}

/// Checks that both libraries see `index`, or the only kind that the format bound has.
fn expect_index(trial: &Trial, path: &str, index: Index) -> Result<()> {
    let index = if has_new_indexes(trial) { index } else { Index::BTree1 };
    Library::BOTH
        .iter()
        .try_for_each(|&library| same(path, &trial.open(library)?.chunk_index(path)?, &index))
}

fn has_new_indexes(trial: &Trial) -> bool {
    trial.format() >= FormatVersion::V110
}

/// Layout version 5 gives a filtered chunk's size eight bytes, and version 4 as few as it needs.
fn expect_entry_size(trial: &Trial, size: u8, filtered: bool) -> Result<()> {
    let expected = match (filtered, trial.format()) {
        (false, _) => 8,
        (true, FormatVersion::V200) => 8 + 8 + 4,
        (true, _) => 8 + 2 + 4,
    };
    same("the size of an entry", &size, &expected)
}

fn reshape_and_write(trial: &mut Trial) -> Result<()> {
    trial.modify(|trial| (0..3).try_for_each(|_| random::reshape(trial, DATA)))
}

#[test]
fn the_shape_decides_the_index() {
    const ANY: u64 = UNLIMITED;
    let cases = [
        (Index::Single, [7, 9, 4], [7, 9, 4]),
        (Index::FixedArray, [9, 9, 9], [9, 9, 9]),
        (Index::Implicit, [7, 9, 4], [2, 4, 3]),
        (Index::Implicit, [12, 14, 9], [2, 4, 3]),
        (Index::FixedArray, [7, 9, 4], [2, 4, 3]),
        (Index::FixedArray, [12, 14, 9], [7, 9, 4]),
        (Index::ExtensibleArray, [ANY, 14, 9], [2, 4, 3]),
        (Index::ExtensibleArray, [12, ANY, 4], [2, 4, 3]),
        (Index::ExtensibleArray, [12, 14, ANY], [3, 2, 1]),
        (Index::BTree2, [ANY, 14, ANY], [2, 4, 3]),
    ];
    each_way_with(&cases, |trial, &(index, max_shape, chunk)| {
        let paths = &["/plain", "/filtered"][..if index == Index::Implicit { 1 } else { 2 }];
        trial.create(|trial| {
            paths.iter().zip(FILTERED).try_for_each(|(path, filtered)| {
                let mut spec =
                    chunked(trial, growing_integers(2, &[7, 9, 4], &max_shape), &chunk, filtered);
                spec.allocation = (index == Index::Implicit).then_some(AllocationTime::Early);
                trial.dataset(path, spec)?;
                trial.write_some(path)
            })
        })?;
        paths.iter().try_for_each(|path| expect_index(trial, path, index))?;
        trial.modify(|trial| {
            paths.repeat(4).iter().try_for_each(|path| random::reshape(trial, path))
        })
    });
}

#[test]
fn an_implicit_index_grows_into_fill_values() {
    each_way_with(&[[3, 3], [3, 0]], |trial, shape| {
        trial.create(|trial| {
            let spec = chunked(trial, growing_integers(4, shape, &[30, 30]), &[2, 4], false);
            trial
                .full_dataset(DATA, DatasetSpec { allocation: Some(AllocationTime::Early), ..spec })
        })?;
        expect_index(trial, DATA, Index::Implicit)?;
        trial.modify(|trial| {
            let shape = trial.model.dataset(DATA).space().shape().iter().map(|length| length + 9);
            let shape = shape.collect();
            trial.step(DATA, Step::Resize(shape))
        })
    });
}

#[test]
fn paged_fixed_arrays() {
    each_way_with(&FILTERED, |trial, &filtered| {
        trial.create(|trial| {
            let spec = chunked(trial, growing_integers(1, &[70, 50], &[75, 60]), &[1, 1], filtered);
            trial.dataset(DATA, spec)?;
            // Some of the pages between these rows stay uninitialised.
            trial.write(
                DATA,
                Pick::slab([Span { start: 0, stride: 66, count: 2, block: 4 }, Span::range(0, 50)]),
            )
        })?;
        expect_index(trial, DATA, Index::FixedArray)?;
        if has_new_indexes(trial) {
            let structures = Structures::of(trial)?;
            let header = structures.after(b"FAHD").next().unwrap();
            let (page_bits, entries) = (header[3], u16::from_le_bytes([header[4], header[5]]));
            ensure!(entries > 4 << page_bits, "the array has few pages");
            expect_entry_size(trial, header[2], filtered)?;
        }
        reshape_and_write(trial)
    });
}

#[test]
fn extensible_arrays_with_super_blocks() {
    each_way_with(&FILTERED, |trial, &filtered| {
        trial.create(|trial| {
            let spec =
                chunked(trial, growing_integers(2, &[5, 300], &[6, UNLIMITED]), &[2, 1], filtered);
            trial.full_dataset(DATA, spec)
        })?;
        expect_index(trial, DATA, Index::ExtensibleArray)?;
        if has_new_indexes(trial) {
            let structures = Structures::of(trial)?;
            structures.expect("EASB")?;
            expect_entry_size(trial, structures.after(b"EAHD").next().unwrap()[2], filtered)?;
        }
        reshape_and_write(trial)
    });
}

#[test]
fn paged_extensible_arrays() {
    /// Data blocks have pages from this entry on.
    const FIRST_PAGED: u64 = 131_060;
    each_way_with(&FILTERED, |trial, &filtered| {
        trial.create(|trial| {
            // Entries are numbered over the largest shape, so a narrow dataset reaches far.
            let form = growing_integers(1, &[400, 3], &[UNLIMITED, 700]);
            let spec = chunked(trial, form, &[1, 1], filtered);
            trial.dataset(DATA, spec)?;
            let rows = Span { start: 0, stride: 7, count: 57, block: 2 };
            trial.write(DATA, Pick::slab([rows, Span::range(1, 2)]))
        })?;
        expect_index(trial, DATA, Index::ExtensibleArray)?;
        if has_new_indexes(trial) {
            let structures = Structures::of(trial)?;
            let header = structures.after(b"EAHD").next().unwrap();
            let entries_set = u64::from_le_bytes(header[40..48].try_into()?);
            ensure!(entries_set > 2 * FIRST_PAGED, "the array ends at entry {entries_set}");
        }
        reshape_and_write(trial)
    });
}

#[test]
fn deep_btrees_of_chunks() {
    each_way_with(&FILTERED, |trial, &filtered| {
        trial.create(|trial| {
            let spec =
                chunked(trial, growing_integers(1, &[90, 80], &[UNLIMITED; 2]), &[1, 1], filtered);
            trial.full_dataset(DATA, spec)
        })?;
        expect_index(trial, DATA, Index::BTree2)?;
        let structures = Structures::of(trial)?;
        if has_new_indexes(trial) {
            let records = if filtered { Records::FilteredChunks } else { Records::Chunks };
            structures.expect_btree2(records, 2)?;
            let record_size = structures.btree2_headers(records).next().unwrap()[4];
            expect_entry_size(trial, record_size - 2 * 8, filtered)?;
        } else {
            ensure!(structures.btree1_level(1) >= Some(2), "the tree is shallow");
        }
        trial.modify(|trial| random::reshape(trial, DATA))
    });
}

#[test]
fn unfiltered_edge_chunks() {
    each_way(|trial| {
        trial.create(|trial| {
            let storage = Storage::Chunked { shape: vec![4, 5], unfiltered_edges: true };
            let spec = DatasetSpec::new(growing_integers(4, &[10, 12], &[UNLIMITED, 30]), storage);
            let filters = vec![Codec::Shuffle, Codec::Deflate { level: 1 }];
            trial.full_dataset(DATA, DatasetSpec { filters, ..spec })
        })?;
        reshape_and_write(trial)
    });
}

#[test]
fn many_dimensions() {
    each_way(|trial| {
        // The format allows 32, but there libhdf5 crashes on points even in its own files.
        let mut shape = [1; 31];
        (shape[0], shape[13], shape[30]) = (3, 4, 5);
        trial.create(|trial| {
            let spec = chunked(trial, integers(2, &shape), &shape.map(|n| n.div_ceil(2)), true);
            trial.full_dataset(DATA, spec)
        })?;
        trial.modify(|trial| trial.write_some(DATA))
    });
}
