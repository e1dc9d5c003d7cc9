use std::collections::BTreeMap;

use fastrand::Rng;
use h5x_format::{BTree1Node, BTree1Position, BTreeRanks, Widths};

use super::*;
use crate::ErrorKind;
use crate::change::LinkChange;
use crate::store::testing::{BlockList, TestFile};

type Batch = BTreeMap<Vec<u8>, Option<Link>>;

fn named(name: &[u8], target: LinkTarget) -> Link {
    Link { name: name.to_vec(), charset: Charset::Ascii, creation_order: None, target }
}

fn numbered(numbers: impl IntoIterator<Item = u64>) -> Batch {
    let link = |n| named(format!("{n:08}").as_bytes(), LinkTarget::Hard(Address(n)));
    numbers.into_iter().map(link).map(|link| (link.name.clone(), Some(link))).collect()
}

fn change(store: &Store, table: SymbolTable, batch: &Batch) -> Result<()> {
    changed(store, table, batch).map(|new| assert_eq!(new, table))
}

fn changed(store: &Store, table: SymbolTable, batch: &Batch) -> Result<SymbolTable> {
    let changes = batch.iter().map(|(name, link)| LinkChange { name, link: link.as_ref() });
    apply(store, table, &changes.collect::<Vec<_>>())
}

fn links(store: &Store, table: SymbolTable) -> Result<Vec<Link>> {
    let mut links = Vec::new();
    visit(store, table, &mut |link| {
        links.push(link);
        Ok(())
    })?;
    Ok(links)
}

fn block_list(store: &Store, table: SymbolTable) -> Result<BlockList> {
    let mut list = Vec::new();
    blocks(store, table, &mut |address, size| list.push((address, size)))?;
    Ok(list)
}

fn new_table(widths: Widths, ranks: BTreeRanks) -> (TestFile, SymbolTable) {
    let file = TestFile::new(widths, ranks);
    let table = create(&file.store).unwrap();
    file.store.commit().unwrap();
    (file, table)
}

fn random_batch(rng: &mut Rng, names: u64) -> Batch {
    let (start, removals) = (rng.u64(..names), rng.choice([0, 3, 10]).unwrap());
    let (count, step) = (rng.choice([1, 5, names]).unwrap(), rng.u64(1..4));
    let numbers = (start..names).step_by(step as usize).take(count as usize);
    let entry = |n: u64| {
        let name = format!("{n:03}{}", "é".repeat(n as usize % 9)).into_bytes();
        let target = match rng.u8(..4) {
            0 => LinkTarget::Soft(vec![b'p'; rng.usize(..20)]),
            _ => LinkTarget::Hard(Address(rng.u64(..60_000))),
        };
        let link = (rng.u8(..10) >= removals).then(|| named(&name, target));
        (name, link)
    };
    numbers.map(entry).collect()
}

#[test]
fn random_batches_match_a_map() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let widths = Widths::new(2 << (seed % 5), 2 << (seed / 5 % 5)).unwrap();
        let ranks = BTreeRanks { group: rng.u16(1..4), symbol_node: rng.u16(1..4), chunk: 1 };
        let names = if widths.address() == 2 { 40 } else { 200 };
        let (file, table) = new_table(widths, ranks);
        let (store, mut model, mut committed) = (&file.store, BTreeMap::new(), Vec::new());
        for round in 0..30 {
            let mut batch = random_batch(&mut rng, names);
            if round == 20 {
                batch = model.keys().cloned().map(|name| (name, None)).collect();
            }
            change(store, table, &batch).unwrap();
            for (name, link) in batch {
                assert_eq!(find(store, table, &name).unwrap(), link);
                model.remove(&name);
                model.extend(link.map(|link| (name, link)));
            }
            let expected: Vec<Link> = model.values().cloned().collect();
            assert_eq!(links(store, table).unwrap(), expected, "seed {seed}");
            Table::open(store, table).unwrap().tree.assert_consistent();
            if rng.bool() {
                store.commit().unwrap();
                committed = expected;
            }
            assert_eq!(links(&file.reopen(file.stored(), rng.bool()), table).unwrap(), committed);
        }
        let blocks = block_list(store, table).unwrap();
        file.assert_covered_by(blocks);
    }
}

#[test]
fn names_may_cross_the_windows_of_a_large_heap() {
    let (file, table) = new_table(Widths::default(), BTreeRanks::default());
    let link = |n: u64| {
        let name = format!("{}{n}", "x".repeat(30_000));
        named(name.as_bytes(), LinkTarget::Soft(vec![b'p'; 20_000 * n as usize]))
    };
    for n in 0..6 {
        change(&file.store, table, &[(link(n).name, Some(link(n)))].into()).unwrap();
        for earlier in 0..=n {
            assert!(find(&file.store, table, &link(earlier).name).unwrap() == Some(link(earlier)));
        }
        assert!(find(&file.store, table, &link(n + 1).name).unwrap().is_none());
    }
}

#[test]
fn one_change_among_many_is_cheap() {
    let (file, table) = new_table(Widths::default(), BTreeRanks::default());
    change(&file.store, table, &numbered((0..30_000).map(|n| 2 * n))).unwrap();
    // The heap was filled exactly, so it doubles once.
    change(&file.store, table, &numbered([1])).unwrap();
    for batch in [numbered([31_001]), [(b"00040000".to_vec(), None)].into()] {
        let cost = file.cost(|| change(&file.store, table, &batch).unwrap());
        assert!(cost.writes <= 14 && cost.bytes_written < 6000 && cost.reads <= 24, "{cost:?}");
    }
    let look_up = || assert!(find(&file.store, table, b"00031001").unwrap().is_some());
    look_up();
    assert_eq!(file.cost(look_up).reads, 0);
}

#[test]
fn appending_fills_nodes_and_removed_names_make_room() {
    let (file, table) = new_table(Widths::default(), BTreeRanks::default());
    for n in 0..1024 {
        file.cost(|| change(&file.store, table, &numbered([n])).unwrap());
    }
    assert_eq!(Table::open(&file.store, table).unwrap().tree.assert_consistent(), [4, 1]);
    let blocks = block_list(&file.store, table).unwrap();
    assert_eq!(blocks.len(), 2 + 5 + 1024 / 8);
    for n in 1024..3000 {
        let mut batch = numbered([n]);
        batch.extend(numbered([n - 1000]).into_keys().map(|name| (name, None)));
        file.cost(|| change(&file.store, table, &batch).unwrap());
        crate::heap::release_held(&file.store).unwrap();
    }
    assert_eq!(block_list(&file.store, table).unwrap()[1], blocks[1]);
}

#[test]
fn a_link_that_does_not_fit_changes_nothing() {
    let (file, table) = new_table(Widths::default(), BTreeRanks::default());
    let external = LinkTarget::External { file: b"f".to_vec(), path: b"p".to_vec() };
    for (link, kind) in [
        (named(b"z", external), ErrorKind::Unsupported),
        (named(b"z\0z", LinkTarget::Hard(Address(1))), ErrorKind::InvalidArgument),
    ] {
        let mut batch = numbered([1]);
        batch.insert(link.name.clone(), Some(link));
        assert_eq!(change(&file.store, table, &batch).unwrap_err().kind(), kind);
    }
    assert_eq!(links(&file.store, table).unwrap(), []);
}

#[test]
fn a_tree_that_reaches_its_nodes_many_times_is_refused() {
    let (file, mut table) = new_table(Widths::default(), BTreeRanks::default());
    let (store, shape) = (&file.store, BTree1Shape::group(file.store.widths(), file.store.ranks()));
    for level in 1..=20 {
        let position = BTree1Position { level, left: None, right: None };
        let (keys, children) = ([&[0; 8][..]; 33].into_iter(), [table.btree; 32].into_iter());
        table.btree = Tree::create(store, shape).unwrap();
        let node = store.encode(|w| BTree1Node::encode(w, shape, position, keys, children));
        store.write(table.btree, &node).unwrap();
    }
    assert_eq!(links(store, table).unwrap_err().kind(), ErrorKind::Corrupt);
}

#[test]
fn damage_gives_errors() {
    let ranks = BTreeRanks { group: 2, symbol_node: 1, chunk: 1 };
    let (file, table) = new_table(Widths::new(2, 2).unwrap(), ranks);
    let mut rng = Rng::with_seed(1);
    for _ in 0..6 {
        file.cost(|| change(&file.store, table, &random_batch(&mut rng, 30)).unwrap());
    }
    file.cost(|| change(&file.store, table, &numbered(0..12)).unwrap());
    let mut errors = 0;
    for position in 0..file.stored().len() {
        let mut bytes = file.stored();
        bytes[position] = [0, 0xff, rng.u8(..)][rng.usize(..3)];
        let store = file.edit(bytes);
        let results = [
            links(&store, table).map(drop),
            find(&store, table, b"00000007").map(drop),
            block_list(&store, table).map(drop),
            changed(&store, table, &random_batch(&mut rng, 30)).map(drop),
        ];
        errors += results.iter().filter(|result| result.is_err()).count();
    }
    assert!(errors > 100);
}

#[test]
fn what_lies_in_the_unused_part_of_a_short_node_is_left_alone() {
    for count in [0, 3] {
        let (file, table) = new_table(Widths::default(), BTreeRanks::default());
        let store = &file.store;
        change(store, table, &numbered(0..count)).unwrap();
        let nodes = block_list(store, table).unwrap().split_off(2);
        let neighbours: Vec<_> = nodes.iter().map(|(node, _)| node.plus(130)).collect();
        neighbours.iter().for_each(|&at| store.write(at, b"neighbour").unwrap());
        store.commit().unwrap();

        let mut table = table;
        for end in [100, 200] {
            table = changed(store, table, &numbered(end - 100..end)).unwrap();
            store.commit().unwrap();
        }
        assert_eq!(links(store, table).unwrap().len(), 200);
        store.free_all(|block| blocks(store, table, block)).unwrap();
        store.commit().unwrap();
        for _ in 0..2000 {
            store.add(crate::store::BlockKind::RawData, &[0; 8]).unwrap();
        }
        neighbours.iter().for_each(|&at| assert_eq!(store.read(at, 9, "").unwrap(), "neighbour"));
    }
}
