use std::collections::BTreeMap;

use fastrand::Rng;
use h5x_format::{BTreeRanks, Widths};

use super::*;
use crate::store::testing::{BlockList, TestFile};

type Batch = BTreeMap<u16, Option<u8>>;
type Model = BTreeMap<u16, u8>;

const KIND: TreeKind = TreeKind::LinkOrder;

/// A tree whose records are a big-endian key and a value.
fn create(store: &Store, node_size: u32, percents: [u8; 2]) -> Address {
    let [split_percent, merge_percent] = percents;
    let parameters =
        Parameters { kind: KIND, node_size, record_size: 3, split_percent, merge_percent };
    BTree::create(store, parameters).unwrap()
}

fn key_of(record: &[u8]) -> u16 {
    u16::from_be_bytes([record[0], record[1]])
}

fn apply(store: &Store, address: Address, batch: &Batch) -> Result<()> {
    let batch: Vec<_> = batch.iter().collect();
    BTree::open_sized(store, address, KIND, 3)?.apply(
        batch.len(),
        |key: usize, record: &[u8]| Ok(batch[key].0.cmp(&key_of(record))),
        |key: usize, _: Option<&[u8]>, out: &mut Vec<u8>| {
            if let (key, Some(value)) = batch[key] {
                out.extend(key.to_be_bytes().into_iter().chain([*value]));
            }
            Ok(())
        },
    )
}

fn content(store: &Store, address: Address) -> Result<Vec<(u16, u8)>> {
    let records = BTree::open_sized(store, address, KIND, 3)?.records()?;
    Ok(records.chunks(3).map(|record| (key_of(record), record[2])).collect())
}

fn lookup(store: &Store, address: Address, keys: &[u16]) -> Result<Vec<Option<u8>>> {
    let mut values = vec![None; keys.len()];
    let compare = |key: usize, record: &[u8]| Ok(keys[key].cmp(&key_of(record)));
    BTree::open_sized(store, address, KIND, 3)?.find(keys.len(), compare, |key, record| {
        values[key] = Some(record[2]);
        Ok(())
    })?;
    Ok(values)
}

fn blocks(store: &Store, address: Address) -> Result<BlockList> {
    let mut list = Vec::new();
    BTree::open(store, address, KIND)?.blocks(&mut |address, size| list.push((address, size)))?;
    Ok(list)
}

/// Checks the counts that libhdf5 relies on, and returns the depth.
fn assert_balanced(store: &Store, address: Address) -> usize {
    fn check(tree: &BTree<'_>, pointer: NodePointer, level: usize) {
        let limits = &tree.shape.levels[level];
        let fewest = if level == tree.depth() { 1 } else { limits.fewest() };
        assert!((fewest..=limits.most()).contains(&pointer.count), "{pointer:?} at {level}");
        let bytes = tree.read_node(pointer, level).unwrap();
        let node = tree.view(&bytes, pointer, level).unwrap();
        let children = (0..=node.count()).filter(|_| level > 0).map(|at| node.child(at).unwrap());
        let below: u64 =
            children.inspect(|&child| check(tree, child, level - 1)).map(|c| c.total).sum();
        assert_eq!(pointer.total, below + pointer.count as u64);
    }
    let tree = BTree::open(store, address, KIND).unwrap();
    tree.shape.header.root.inspect(|&root| check(&tree, root, tree.depth()));
    tree.depth()
}

fn random_batch(rng: &mut Rng, keys: u16) -> Batch {
    let removals = rng.choice([0, 0, 3, 9, 10]).unwrap();
    let step = rng.choice([1, 1, 2, 13]).unwrap();
    let (start, count) = (rng.u16(..keys) / rng.u16(1..9), rng.choice([1, 6, 60, 6000]).unwrap());
    let entry = |key| (key, (rng.u8(..10) >= removals).then(|| rng.u8(..)));
    (start..keys).step_by(step).take(count).map(entry).collect()
}

fn inserting(keys: impl Iterator<Item = u16>) -> Batch {
    keys.map(|key| (key, Some(key as u8))).collect()
}

fn default_file() -> TestFile {
    TestFile::new(Widths::default(), BTreeRanks::default())
}

#[test]
fn random_batches_match_a_map() {
    let mut deepest = 0;
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let widths = Widths::new(2 << (seed % 5), 2 << rng.u8(..5)).unwrap();
        let file = TestFile::new(widths, BTreeRanks::default());
        let node_size = 10 + (widths.address() as u32 + 8) * rng.u32(4..8);
        let percents = rng.choice([[100, 40], [100, 49], [98, 1], [80, 35]]).unwrap();
        let (store, mut model) = (&file.store, Model::new());
        let address = create(store, node_size, percents);
        store.commit().unwrap();
        let mut committed = model.clone();
        for round in 0..24 {
            let mut batch = random_batch(&mut rng, 700);
            if round == 12 {
                batch = model.keys().skip(rng.usize(..2)).map(|&key| (key, None)).collect();
            }
            apply(store, address, &batch).unwrap();
            model.retain(|key, _| !batch.contains_key(key));
            model.extend(batch.into_iter().filter_map(|(key, value)| Some((key, value?))));
            assert!(content(store, address).unwrap().into_iter().eq(model.clone()), "seed {seed}");
            deepest = deepest.max(assert_balanced(store, address));
            let keys: Vec<u16> = random_batch(&mut rng, 710).into_keys().collect();
            let expected: Vec<_> = keys.iter().map(|key| model.get(key).copied()).collect();
            assert_eq!(lookup(store, address, &keys).unwrap(), expected);
            if rng.bool() || widths.address() == 2 {
                store.commit().unwrap();
                committed = model.clone();
            }
            let reopened = file.reopen(file.stored(), rng.bool());
            assert!(content(&reopened, address).unwrap().into_iter().eq(committed.clone()));
        }
        let blocks = blocks(store, address).unwrap();
        file.assert_covered_by(blocks);
    }
    assert!(deepest >= 4);
}

#[test]
fn one_change_among_many_is_cheap() {
    let file = default_file();
    let address = create(&file.store, 128, [100, 40]);
    apply(&file.store, address, &inserting((0..60_000).step_by(2))).unwrap();
    let depth = assert_balanced(&file.store, address) as u64;
    for batch in [inserting(30_001..30_002), [(500, None)].into()] {
        let cost = file.cost(|| apply(&file.store, address, &batch).unwrap());
        assert!(cost.bytes_written <= 128 * 3 * (depth + 1) && cost.reads <= 3 * depth, "{cost:?}");
    }
    let nothing =
        file.cost(|| apply(&file.store, address, &[(7, None), (8, Some(8))].into()).unwrap());
    assert_eq!(nothing.writes, 0);
}

#[test]
fn nodes_are_well_filled_at_once_or_by_appending() {
    for (step, most_nodes) in [(3000, 93), (1, 104)] {
        let file = default_file();
        let address = create(&file.store, 128, [100, 40]);
        for start in (0..3000).step_by(step) {
            apply(&file.store, address, &inserting(start..start + step as u16)).unwrap();
        }
        let nodes = blocks(&file.store, address).unwrap().len() - 1;
        assert!(nodes <= most_nodes, "{nodes} nodes");
    }
}

#[test]
fn damage_gives_errors_even_behind_a_right_checksum() {
    let (file, mut rng) = (default_file(), Rng::with_seed(1));
    let address = create(&file.store, 64, [100, 40]);
    file.cost(|| apply(&file.store, address, &inserting(0..200)).unwrap());
    let (blocks, mut errors) = (blocks(&file.store, address).unwrap(), 0);
    for _ in 0..3000 {
        let store = file.edit(file.damaged(&blocks, &mut rng));
        let results = [
            content(&store, address).map(drop),
            lookup(&store, address, &[0, 70, 199]).map(drop),
            self::blocks(&store, address).map(drop),
            apply(&store, address, &random_batch(&mut rng, 300)),
        ];
        errors += results.iter().filter(|result| result.is_err()).count();
    }
    assert!(errors > 1000, "{errors}");
}
