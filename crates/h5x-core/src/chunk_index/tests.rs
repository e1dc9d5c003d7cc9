use std::collections::BTreeMap;

use fastrand::Rng;
use h5x_format::{ArrayBlock, BTreeRanks, Widths};

use super::*;
use crate::store::BlockKind;
use crate::store::testing::{BlockList, TestFile};

type Cell = [u64; 2];
type Batch = BTreeMap<Cell, Option<ChunkRecord>>;
type Model = BTreeMap<Cell, ChunkRecord>;

const CHUNK: [u64; 2] = [2, 3];
const CHUNK_SIZE: u64 = 24;

/// Parameters that reach super blocks and pages within a few hundred chunks.
const SMALL_EXTENSIBLE: ChunkIndexKind = ChunkIndexKind::ExtensibleArray {
    max_bits: 12,
    index_elements: 3,
    min_pointers: 2,
    min_elements: 2,
    page_bits: 2,
};

/// Each index that can change, and maximum shapes that give it at least 30 by 10 cells.
const SMALL_KINDS: [(ChunkIndexKind, [u64; 2]); 6] = [
    (
        ChunkIndexKind::BTree2 { node_size: 512, split_percent: 100, merge_percent: 40 },
        [UNLIMITED; 2],
    ),
    (ChunkIndexKind::BTree1, [UNLIMITED; 2]),
    (ChunkIndexKind::FixedArray { page_bits: 10 }, [61, 31]),
    (ChunkIndexKind::FixedArray { page_bits: 3 }, [61, 31]),
    (SMALL_EXTENSIBLE, [UNLIMITED, 31]),
    (SMALL_EXTENSIBLE, [61, UNLIMITED]),
];

#[derive(Clone)]
struct Dataset {
    layout: ChunkedLayout,
    space: Dataspace,
    filtered: bool,
}

impl Dataset {
    fn new(index: ChunkIndexKind, max_shape: [u64; 2], filtered: bool) -> Self {
        let layout = ChunkedLayout {
            shape: CHUNK[..].into(),
            element_size: 4,
            unfiltered_edges: false,
            wide_sizes: false,
            index,
            address: None,
        };
        Self { layout, space: Dataspace::new(&CHUNK, &max_shape).unwrap(), filtered }
    }

    fn chosen(max_shape: [u64; 2], filtered: bool, early: bool, format: FormatVersion) -> Self {
        let space = Dataspace::new(&CHUNK, &max_shape).unwrap();
        Self::new(
            ChunkIndex::choose_kind(&space, &CHUNK, filtered, early, format),
            max_shape,
            filtered,
        )
    }

    fn index<'a>(&'a self, store: &'a Store) -> ChunkIndex<'a> {
        ChunkIndex { store, layout: &self.layout, space: &self.space, filtered: self.filtered }
    }

    fn apply(&mut self, store: &Store, batch: &Batch) -> Result<()> {
        let (cells, records): (Vec<Cell>, Vec<_>) = batch.iter().map(|(c, r)| (*c, *r)).unzip();
        self.layout = self.index(store).apply(cells.as_flattened(), &records)?;
        Ok(())
    }

    fn content(&self, store: &Store) -> Result<Model> {
        let mut model = Model::new();
        self.index(store).visit(&mut |cell, record| {
            model.insert(cell.try_into().unwrap(), record);
            Ok(())
        })?;
        Ok(model)
    }

    fn blocks(&self, store: &Store) -> Result<BlockList> {
        let mut list = Vec::new();
        self.index(store).blocks(&mut |address, size| list.push((address, size)))?;
        Ok(list)
    }

    fn random_batch(&self, rng: &mut Rng) -> Batch {
        let removals = rng.choice([0, 3, 10]).unwrap();
        let numbers = (rng.u64(..300)..300).step_by(rng.choice([1, 1, 7]).unwrap());
        let numbers = numbers.take(rng.choice([1, 9, 300]).unwrap());
        let entry = |n| {
            let mut record = plain(rng.u64(..60_000));
            if self.filtered {
                (record.size, record.filter_mask) = (rng.u64(1..60_000), rng.u32(..));
            }
            ([n / 10, n % 10], (rng.u8(..10) >= removals).then_some(record))
        };
        numbers.map(entry).collect()
    }
}

fn plain(address: u64) -> ChunkRecord {
    ChunkRecord { address: Address(address), size: CHUNK_SIZE, filter_mask: 0 }
}

fn rows(rows: impl IntoIterator<Item = u64>) -> Batch {
    rows.into_iter().map(|row| ([row, 0], Some(plain(row)))).collect()
}

fn default_file() -> TestFile {
    TestFile::new(Widths::default(), BTreeRanks::default())
}

#[test]
fn random_batches_match_a_map() {
    let all_cells: Vec<Cell> = (0..32 * 12).map(|n| [n / 12, n % 12]).collect();
    for (seed, (kind, max_shape)) in (0..20).flat_map(|seed| SMALL_KINDS.map(|kind| (seed, kind))) {
        let mut rng = Rng::with_seed(seed);
        let widths = Widths::new(2 << (seed % 5), 2 << rng.u8(..5)).unwrap();
        let chunk = if widths.address() == 2 { 4 } else { rng.u16(1..4) };
        let file = TestFile::new(widths, BTreeRanks { chunk, ..BTreeRanks::default() });
        let (store, mut dataset) = (&file.store, Dataset::new(kind, max_shape, seed % 2 == 0));
        dataset.layout.wide_sizes = seed % 4 == 0;
        let mut model = Model::new();
        let mut committed = (dataset.clone(), model.clone());
        for round in 0..16 {
            let mut batch = dataset.random_batch(&mut rng);
            if round == 10 {
                batch = model.keys().map(|&cell| (cell, None)).collect();
            }
            dataset.apply(store, &batch).unwrap();
            model.retain(|cell, _| !batch.contains_key(cell));
            model.extend(batch.into_iter().filter_map(|(cell, record)| Some((cell, record?))));
            assert_eq!(dataset.content(store).unwrap(), model, "seed {seed}, {kind:?}");
            let step = rng.choice([1, 5, 200]).unwrap();
            let cells: Vec<Cell> =
                all_cells[rng.usize(..step)..].iter().copied().step_by(step).collect();
            let expected: Vec<_> = cells.iter().map(|cell| model.get(cell).copied()).collect();
            assert_eq!(dataset.index(store).lookup(cells.as_flattened()).unwrap(), expected);
            if let (ChunkIndexKind::BTree1, Some(root)) = (kind, dataset.layout.address) {
                btree1::tree(&dataset.index(store), root).assert_consistent();
            }
            if rng.bool() {
                store.commit().unwrap();
                committed = (dataset.clone(), model.clone());
            }
            let reopened = file.reopen(file.stored(), rng.bool());
            assert_eq!(committed.0.content(&reopened).unwrap(), committed.1);
        }
        let blocks = dataset.blocks(store).unwrap();
        file.assert_covered_by(blocks);
    }
}

#[test]
fn one_change_among_many_is_cheap() {
    for (max_rows, format) in [
        (UNLIMITED, FormatVersion::V18),
        (UNLIMITED, FormatVersion::V110),
        (1 << 19, FormatVersion::V110),
    ] {
        let (file, mut dataset) =
            (default_file(), Dataset::chosen([max_rows, 3], false, false, format));
        let mut batch = rows((0..20_000).map(|n| 10 * n));
        dataset.apply(&file.store, &batch).unwrap();
        let cost = file.cost(|| dataset.apply(&file.store, &rows([150_001])).unwrap());
        assert!(cost.writes <= 10 && cost.bytes_written < 24_000 && cost.reads <= 10, "{cost:?}");
        batch.append(&mut rows([150_001]));
        assert!(
            dataset.content(&file.store).unwrap().into_values().eq(batch.into_values().flatten())
        );
        let look_up =
            || assert!(dataset.index(&file.store).lookup(&[70, 0]).unwrap() == [Some(plain(70))]);
        look_up();
        assert_eq!(file.cost(look_up).reads, 0);
    }
}

#[test]
fn appending_fills_the_nodes_of_a_tree() {
    let file = TestFile::new(Widths::default(), BTreeRanks { chunk: 4, ..BTreeRanks::default() });
    let mut dataset = Dataset::new(ChunkIndexKind::BTree1, [UNLIMITED, 3], false);
    for start in (0..510).step_by(3) {
        file.cost(|| dataset.apply(&file.store, &rows(start..start + 3)).unwrap());
    }
    let tree = btree1::tree(&dataset.index(&file.store), dataset.layout.address.unwrap());
    assert_eq!(tree.assert_consistent(), [64, 8, 1]);
    let free: u64 = file.store.free_space().unwrap().ranges.iter().map(|range| range.size).sum();
    assert_eq!(file.store.size() - free, 96 + 73 * tree.shape.node_size() as u64);
}

#[test]
fn a_sparse_array_costs_what_it_stores() {
    let file = default_file();
    let mut dataset = Dataset::chosen([UNLIMITED, 3], false, false, FormatVersion::V110);
    let last = u64::from(u32::MAX);
    dataset.apply(&file.store, &rows([5, last])).unwrap();
    assert!(dataset.content(&file.store).unwrap().into_keys().eq([[5, 0], [last, 0]]));
    let error = dataset.apply(&file.store, &rows([last + 1])).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}

#[test]
fn a_single_chunk_lives_in_the_layout() {
    let (file, mut dataset) =
        (default_file(), Dataset::chosen(CHUNK, true, true, FormatVersion::V110));
    let record = ChunkRecord { address: Address(7), size: 9, filter_mask: 2 };
    dataset.apply(&file.store, &[([0, 0], Some(record))].into()).unwrap();
    assert_eq!(dataset.layout.index, ChunkIndexKind::Single { filtered: Some((9, 2)) });
    assert_eq!(dataset.content(&file.store).unwrap(), [([0, 0], record)].into());
    assert_eq!(dataset.index(&file.store).lookup(&[0, 0, 0, 1]).unwrap(), [Some(record), None]);
    dataset.apply(&file.store, &[([0, 0], None)].into()).unwrap();
    assert_eq!(dataset.layout.address, None);
}

#[test]
fn implicit_chunks_are_numbered_over_the_maximum_shape() {
    let (file, mut dataset) =
        (default_file(), Dataset::chosen([5, 10], false, true, FormatVersion::V110));
    dataset.space = Dataspace::new(&[3, 3], &[5, 10]).unwrap();
    let size = dataset.index(&file.store).implicit_size().unwrap();
    assert_eq!(size, 3 * 4 * CHUNK_SIZE);
    let first = file.store.allocate_zeroed(BlockKind::RawData, size).unwrap();
    dataset.layout.address = Some(first);
    let expected = [([0, 0], plain(first.0)), ([1, 0], plain(first.0 + 4 * CHUNK_SIZE))];
    assert_eq!(dataset.content(&file.store).unwrap(), expected.into());
}

#[test]
fn a_size_must_fit_its_field() {
    let (file, mut dataset) =
        (default_file(), Dataset::chosen([9, 9], true, false, FormatVersion::V110));
    let batch = [([0, 0], Some(ChunkRecord { size: 1 << 16, ..plain(1) }))].into();
    assert_eq!(dataset.apply(&file.store, &batch).unwrap_err().kind(), ErrorKind::LimitExceeded);
    dataset.layout.wide_sizes = true;
    dataset.apply(&file.store, &batch).unwrap();
    assert_eq!(dataset.content(&file.store).unwrap()[&[0, 0]].size, 1 << 16);
}

#[test]
fn damage_gives_errors_even_behind_a_right_checksum() {
    for (kind, max_shape) in SMALL_KINDS {
        let ranks = BTreeRanks { chunk: 2, ..BTreeRanks::default() };
        let file = TestFile::new(Widths::new(4, 8).unwrap(), ranks);
        let (mut dataset, mut rng) = (Dataset::new(kind, max_shape, false), Rng::with_seed(2));
        file.cost(|| dataset.apply(&file.store, &rows(0..20)).unwrap());
        let mut errors = 0;
        for (address, size) in dataset.blocks(&file.store).unwrap().into_iter().take(12) {
            for position in (0..size.min(70) as usize).cycle().take(140) {
                let mut bytes = file.stored();
                let block = &mut bytes[address.0 as usize..][..size as usize];
                block[position] = [0, 0xff, rng.u8(..64), rng.u8(..)][rng.usize(..4)];
                if kind != ChunkIndexKind::BTree1 {
                    ArrayBlock::seal(block);
                }
                let store = file.edit(bytes);
                let results = [
                    dataset.content(&store).map(drop),
                    dataset.index(&store).lookup(&[0, 0, 19, 0]).map(drop),
                    dataset.blocks(&store).map(drop),
                    dataset.clone().apply(&store, &dataset.random_batch(&mut rng)),
                ];
                errors += results.iter().filter(|result| result.is_err()).count();
            }
        }
        assert!(errors > 50, "{kind:?}");
    }
}
