use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use h5x_format::shared_table::{Location, Record};
use h5x_format::{BTreeRanks, ByteOrder, Datatype, Widths};

use super::*;
use crate::store::testing::TestFile;
use crate::{CreateOptions, ErrorKind, File};

const KIND: MessageKind = MessageKind::DATATYPE;

fn options(list_max: u16, btree_min: u16) -> SharedIndexOptions {
    SharedIndexOptions { kinds: SharedIndexOptions::bit(KIND), min_size: 3, list_max, btree_min }
}

/// Tiny, managed and huge messages, among them a pair with equal hashes.
fn bodies() -> Vec<Vec<u8>> {
    let body = |number: u32| format!("type {number}").into_bytes();
    let mut seen = HashMap::new();
    let pair = (0..).find_map(|n| Some([seen.insert(Record::hash_of(KIND, &body(n)), n)?, n]));
    pair.into_iter().flatten().chain(50..110).map(body).chain([vec![7; 5000]]).collect()
}

#[test]
fn random_users_match_a_map() {
    let (bodies, mut forms) = (bodies(), [false; 2]);
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let widths = Widths::new(2 << (seed % 5), 2 << rng.u8(..5)).unwrap();
        let file = TestFile::new(widths, BTreeRanks::default());
        let options =
            [options(0, 0), options(20, 21), options(30, 10), options(99, 0)][seed as usize % 4];
        let (store, mut model) = (&file.store, BTreeMap::new());
        let (mut shared, info) = SharedMessages::create(store, &[options]).unwrap();
        for _ in 0..20 {
            let releases = rng.choice([0, 5, 10, 10]).unwrap();
            for _ in 0..rng.choice([1, 30, 150]).unwrap() {
                let body = rng.choice(&bodies).unwrap();
                if rng.u8(..10) >= releases {
                    let id = shared.share(store, KIND, body).unwrap().unwrap();
                    let entry = model.entry(body).or_insert((id, 0));
                    assert_eq!(entry.0, id);
                    entry.1 += 1;
                } else if let Some((id, users)) = model.remove(body) {
                    let last = shared.release(store, KIND, id).unwrap();
                    assert_eq!(last.as_deref(), (users == 1).then_some(&body[..]));
                    model.extend((users > 1).then_some((body, (id, users - 1))));
                }
            }
            if rng.bool() {
                shared.flush(store).unwrap();
                store.commit().unwrap();
                shared = SharedMessages::load(store, info).unwrap();
                let header = shared.indexes[0].1.read().header;
                assert_eq!(usize::from(header.count), model.len());
                assert_eq!(header.heap.is_none(), model.is_empty());
                assert!(header.count <= options.list_max || header.is_btree);
                assert!(header.count >= options.btree_min || !header.is_btree);
                forms[usize::from(header.is_btree)] = true;
            }
            for (body, (id, _)) in &model {
                assert_eq!(shared.get(store, KIND, *id).unwrap(), body);
            }
        }
        shared.flush(store).unwrap();
        let mut blocks = Vec::new();
        shared.blocks(store, &mut |address, size| blocks.push((address, size))).unwrap();
        file.assert_covered_by(blocks);
    }
    assert_eq!(forms, [true; 2]);
}

/// libhdf5 leaves a message in the header of its first user, and points the index there.
#[test]
fn a_copy_in_a_header_counts_as_a_user() {
    let file = File::create_in_memory(&CreateOptions::default()).unwrap();
    let datatype = Datatype::f32(ByteOrder::Big);
    let owner = file.new_datatype(&datatype, &Default::default()).unwrap();
    file.root().unwrap().link_object(b"owner", &owner).unwrap();
    file.flush().unwrap();
    let (store, body) = (file.store(), file.store().encode(|w| datatype.encode(w)));
    let location = Location::Header { kind: KIND, position: 0, address: owner.address().unwrap() };
    let record = Record { hash: Record::hash_of(KIND, &body), location };
    let list = store.add(BlockKind::BTree, &store.encode(|w| Record::encode_list(w, &[record], 5)));
    let (shared, _) = SharedMessages::create(store, &[options(5, 4)]).unwrap();
    let header = IndexHeader { count: 1, index: list.ok(), ..IndexHeader::empty(options(5, 4)) };
    shared.indexes[0].1.write().header = header;

    let id = shared.share(store, KIND, &body).unwrap().unwrap();
    shared.flush(store).unwrap();
    assert_eq!(shared.get(store, KIND, id).unwrap(), body);
    assert_eq!(shared.release(store, KIND, id).unwrap(), None);
    assert!(shared.release_copy(store, KIND, &body).unwrap());
}

#[test]
fn only_messages_that_an_index_takes_are_shared() {
    let store = Store::for_tests(Widths::default(), Default::default());
    let (shared, _) = SharedMessages::create(&store, &[options(5, 4)]).unwrap();
    assert_eq!(shared.share(&store, KIND, b"ab").unwrap(), None);
    assert_eq!(shared.share(&store, MessageKind::DATASPACE, b"abc").unwrap(), None);
    assert_eq!(SharedMessages::default().share(&store, KIND, b"abc").unwrap(), None);
    assert_eq!(shared.release_copy(&store, KIND, b"abc").unwrap_err().kind(), ErrorKind::Corrupt);
}

#[test]
fn options_that_libhdf5_refuses_are_refused() {
    let store = Store::for_tests(Widths::default(), Default::default());
    let links = SharedIndexOptions { kinds: 1 << 6, ..options(5, 4) };
    for options in [&[][..], &[options(5, 7)], &[options(5001, 0)], &[options(5, 4); 2], &[links]] {
        let error = SharedMessages::create(&store, options).map(drop).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
    }
}
