use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use h5x_format::{AttributeMessage, BTreeRanks, Charset, Link, LinkTarget, NestedMessage, Widths};

use super::*;
use crate::change::{AttributeChange, LinkChange, StoredAttribute};
use crate::store::testing::TestFile;
use crate::{ErrorKind, SharedIndexOptions};

type Batch<T> = BTreeMap<Vec<u8>, Option<T>>;

/// 200 names, among them pairs with equal hashes.
fn names() -> Vec<Vec<u8>> {
    let name = |number: u32| format!("n{number}").into_bytes();
    let mut seen = HashMap::new();
    let pairs = (0..).filter_map(|n| Some([seen.insert(hash(&name(n)), n)?, n]));
    pairs.take(2).flatten().chain(0..196).map(name).collect()
}

fn random_batch<T>(
    names: &[Vec<u8>],
    rng: &mut Rng,
    mut make: impl FnMut(&[u8], &mut Rng) -> T,
) -> Batch<T> {
    let removals = rng.choice([0, 3, 9]).unwrap();
    let count = rng.choice([1, 5, 150]).unwrap();
    let mut chosen = rng.choose_multiple(&names[4..], count);
    chosen.extend(rng.choose_multiple(&names[..4], 2));
    let entry =
        |name: &Vec<u8>| (name.clone(), (rng.u8(..10) >= removals).then(|| make(name, rng)));
    chosen.into_iter().map(entry).collect()
}

fn link(name: &[u8], order: u64, target: LinkTarget) -> Link {
    Link { name: name.to_vec(), charset: Charset::Ascii, creation_order: Some(order), target }
}

fn apply_links(store: &Store, storage: DenseStorage, batch: &Batch<Link>) -> Result<()> {
    let changes = batch.iter().map(|(name, link)| LinkChange { name, link: link.as_ref() });
    links::apply(store, storage, &changes.collect::<Vec<_>>())
}

fn numbered_links(numbers: std::ops::Range<u64>) -> Batch<Link> {
    let entry = |number| {
        let name = format!("dataset {number:05}").into_bytes();
        (name.clone(), Some(link(&name, number, LinkTarget::Hard(Address(number)))))
    };
    numbers.map(entry).collect()
}

/// Checks that the order index has the name index's IDs, in order.
fn assert_indexes_agree<E: Entries>(store: &Store, storage: DenseStorage, entries: E) {
    let dense = Dense::open(store, storage, entries).unwrap();
    let ids = |address, kind| -> Vec<_> {
        let tree = BTree::open(store, address, kind).unwrap();
        let place = |record| {
            let record = dense.record(record, kind).unwrap();
            let order =
                if kind == E::BY_NAME { E::order(&dense, record).unwrap() } else { record.order };
            (order, record.flags, record.id.to_vec())
        };
        tree.records().unwrap().chunks(tree.record_size()).map(place).collect()
    };
    let mut by_name = ids(storage.name_index, E::BY_NAME);
    by_name.sort();
    assert_eq!(ids(storage.order_index.unwrap(), E::BY_ORDER), by_name);
}

#[test]
fn random_batches_of_links_match_a_map() {
    let names = names();
    for seed in 0..10 {
        let mut rng = Rng::with_seed(seed);
        let widths = Widths::new(2 << (seed % 5), 2 << rng.u8(..5)).unwrap();
        let file = TestFile::new(widths, BTreeRanks::default());
        let (store, mut model, mut orders) = (&file.store, Batch::new(), 0..);
        let storage = links::create(store, CreationOrder::Indexed, None).unwrap();
        for _ in 0..12 {
            let batch = random_batch(&names, &mut rng, |name, rng| {
                let size = if rng.u8(..) == 0 { 4100 } else { rng.usize(1..20) };
                link(name, orders.next().unwrap(), LinkTarget::Soft(vec![b'a'; size]))
            });
            apply_links(store, storage, &batch).unwrap();
            model.extend(batch);
            model.retain(|_, link| link.is_some());
            let mut listed = Batch::new();
            links::visit(store, storage, &mut |link| {
                assert_eq!(listed.insert(link.name.clone(), Some(link)), None);
                Ok(())
            })
            .unwrap();
            assert_eq!(listed, model);
            assert_eq!(links::count(store, storage).unwrap(), model.len() as u64);
            for name in &names[..30] {
                assert_eq!(
                    links::find(store, storage, name).unwrap(),
                    model.get(name).cloned().flatten()
                );
            }
            assert_indexes_agree(store, storage, links::Links);
            if rng.bool() {
                store.commit().unwrap();
            }
        }
        let mut blocks = Vec::new();
        links::blocks(store, storage, &mut |address, size| blocks.push((address, size))).unwrap();
        file.assert_covered_by(blocks);
    }
}

fn attribute_message(store: &Store, name: &[u8], data: &[u8]) -> Bytes {
    let (datatype, charset) = (NestedMessage { shared: false, bytes: &[] }, Charset::Ascii);
    let message = AttributeMessage { name, charset, datatype, dataspace: datatype, data };
    store.encode(|w| message.encode(w)).into()
}

#[test]
fn random_batches_of_attributes_match_a_map() {
    let (names, kind) = (names(), MessageKind::ATTRIBUTE);
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let widths = Widths::new(4 << (seed % 4), 4 << rng.u8(..4)).unwrap();
        let file = TestFile::new(widths, BTreeRanks::default());
        let (store, mut model, mut orders) = (&file.store, Batch::<StoredAttribute>::new(), 0..);
        let options =
            SharedIndexOptions { kinds: 0x1000, min_size: 30, list_max: 50, btree_min: 40 };
        let (shared, _) = SharedMessages::create(store, &[options]).unwrap();
        let storage = attributes::create(store, CreationOrder::Indexed).unwrap();
        for _ in 0..10 {
            let batch = random_batch(&names, &mut rng, |name, rng| {
                let size = if rng.u8(..50) == 0 { 70_000 } else { rng.usize(..30) };
                let message = attribute_message(store, name, &vec![rng.u8(..); size]);
                let id = rng.bool().then(|| shared.share(store, kind, &message).unwrap());
                // A rewritten attribute keeps its place.
                let old = model.get(name).cloned().flatten().map(|old| old.creation_order);
                let creation_order = old.unwrap_or_else(|| orders.next().unwrap());
                StoredAttribute { message, creation_order, shared: id.flatten() }
            });
            for old in batch.keys().filter_map(|name| model.get(name)?.as_ref()?.shared) {
                shared.release(store, kind, old).unwrap();
            }
            let changes =
                batch.iter().map(|(name, new)| AttributeChange { name, attribute: new.as_ref() });
            attributes::apply(store, &shared, storage, &changes.collect::<Vec<_>>()).unwrap();
            model.extend(batch);
            if rng.bool() {
                shared.flush(store).unwrap();
                store.commit().unwrap();
            }
            let mut listed = Vec::new();
            attributes::visit(store, &shared, storage, &mut |attribute| {
                listed.push(attribute);
                Ok(())
            })
            .unwrap();
            let mut expected: Vec<_> = model.iter().collect();
            expected.sort_by_key(|(name, _)| hash(name));
            assert!(listed.iter().eq(expected.into_iter().flat_map(|(_, attribute)| attribute)));
            for name in &names[..30] {
                let found = attributes::find(store, &shared, storage, name).unwrap();
                assert_eq!(found, model.get(name).cloned().flatten());
            }
            assert_indexes_agree(store, storage, attributes::Attributes(&shared));
        }
        shared.flush(store).unwrap();
        let mut blocks = Vec::new();
        let block = &mut |address, size| blocks.push((address, size));
        attributes::blocks(store, storage, block).and(shared.blocks(store, block)).unwrap();
        file.assert_covered_by(blocks);
    }
}

#[test]
fn names_of_one_hash_are_found_and_changed_in_either_order() {
    let store = Store::for_tests(Widths::default(), Default::default());
    let storage = links::create(&store, CreationOrder::Untracked, None).unwrap();
    let names = names();
    let mut pair = [0, 1].map(|at| link(&names[at], 0, LinkTarget::Hard(Address(1))));
    pair.sort_by(|a, b| b.name.cmp(&a.name));
    let misordered = pair.each_ref().map(|link| LinkChange { name: &link.name, link: Some(link) });
    links::apply(&store, storage, &misordered).unwrap();
    for link in &pair {
        assert_eq!(links::find(&store, storage, &link.name).unwrap().as_ref(), Some(link));
    }
    links::apply(&store, storage, &misordered.into_iter().rev().collect::<Vec<_>>()).unwrap();
    assert_eq!(links::count(&store, storage).unwrap(), 2);
    for (link, left) in pair.iter().rev().zip([1, 0]) {
        links::apply(&store, storage, &[LinkChange { name: &link.name, link: None }]).unwrap();
        assert_eq!(links::count(&store, storage).unwrap(), left);
    }
}

#[test]
fn one_change_among_many_is_cheap() {
    let file = TestFile::new(Widths::default(), BTreeRanks::default());
    let storage = links::create(&file.store, CreationOrder::Indexed, None).unwrap();
    apply_links(&file.store, storage, &numbered_links(0..30_000)).unwrap();
    for batch in [numbered_links(30_000..30_001), [(b"dataset 00700".to_vec(), None)].into()] {
        let cost = file.cost(|| apply_links(&file.store, storage, &batch).unwrap());
        assert!(cost.writes <= 20 && cost.bytes_written < 20_000 && cost.reads <= 24, "{cost:?}");
    }
}

#[test]
fn a_few_links_take_one_block_of_each_kind() {
    let file = TestFile::new(Widths::default(), BTreeRanks::default());
    let (start, store) = (file.store.size(), &file.store);
    let storage = links::create(store, CreationOrder::Untracked, None).unwrap();
    apply_links(store, storage, &numbered_links(0..9)).unwrap();
    // The heap's header and block, the free-space manager and its list, the index and its leaf.
    assert_eq!(store.size() - start, (146 + 512) + (82 + 26) + (38 + 512));
}

#[test]
fn a_place_in_creation_order_is_not_given_twice() {
    let store = Store::for_tests(Widths::default(), Default::default());
    let storage = links::create(&store, CreationOrder::Indexed, None).unwrap();
    apply_links(&store, storage, &numbered_links(0..2)).unwrap();
    let batch = [(b"x".to_vec(), Some(link(b"x", 1, LinkTarget::Hard(Address(1)))))].into();
    assert_eq!(
        apply_links(&store, storage, &batch).unwrap_err().kind(),
        ErrorKind::InvalidArgument
    );
}
