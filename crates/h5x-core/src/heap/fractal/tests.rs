use fastrand::Rng;
use h5x_format::fractal_heap::DoublingTable;
use h5x_format::{BTreeRanks, Filter, FilterPipeline, Widths};

use super::*;
use crate::store::testing::{BlockList, TestFile};

/// The ID and the bytes of each object.
type Model = Vec<(Vec<u8>, Vec<u8>)>;

/// A heap that nests indirect blocks three deep within 20 KB.
fn small_heap(id_size: u16, filtered: bool) -> Header {
    let deflate = Filter { id: 1, name: None, optional: true, parameters: vec![1] };
    let filters = filtered.then(|| FilterPipeline { filters: vec![deflate] });
    let table = DoublingTable::new(2, 64, 256, 24).unwrap();
    Header { max_managed_size: 200, ..Header::new(table, id_size, filters) }
}

fn change(
    store: &Store,
    address: Address,
    model: &mut Model,
    rng: &mut Rng,
    counts: [usize; 2],
) -> Result<()> {
    let mut editor = FractalHeap::open(store, address)?.edit(store)?;
    for _ in 0..counts[0] {
        let largest = rng.choice([8, 30, 30, 260]).unwrap();
        let (mut id, object) = (Vec::new(), vec![rng.u8(..); rng.usize(1..largest)]);
        editor.insert(store, &object, &mut id)?;
        assert_eq!(editor.get(store, &id)?, object);
        model.push((id, object));
    }
    for _ in 0..counts[1].min(model.len()) {
        editor.remove(store, &model.swap_remove(rng.usize(..model.len())).0)?;
    }
    editor.finish(store)
}

fn content(store: &Store, address: Address, model: &Model) -> Result<Model> {
    let heap = FractalHeap::open(store, address)?;
    let mut found: Model = model.iter().map(|(id, _)| (id.clone(), Vec::new())).collect();
    heap.get_many(
        store,
        model.iter().map(|(id, _)| &id[..]).enumerate().map(Ok),
        |at, _, object| {
            found[at].1 = object.to_vec();
            Ok(())
        },
    )?;
    Ok(found)
}

fn blocks(store: &Store, address: Address) -> Result<BlockList> {
    let mut list = Vec::new();
    FractalHeap::open(store, address)?
        .blocks(store, &mut |address, size| list.push((address, size)))?;
    Ok(list)
}

/// Checks that objects and free sections fill the blocks, and that the header's sums are right.
fn assert_accounted(store: &Store, address: Address, model: &Model) {
    let heap = FractalHeap::open(store, address).unwrap();
    let header = heap.header();
    let mut parts: Vec<_> = heap.read_free_space(store).unwrap().by_size().collect();
    let (mut used, mut count) = (0, 0);
    for (id, object) in model {
        assert_eq!(heap.get(store, id).unwrap(), object);
        if let HeapId::Managed { offset, size } = heap.decode_id(store, id).unwrap() {
            parts.push((offset, size));
            (used, count) = (used + size, count + 1);
        }
    }
    assert_eq!(header.managed_count, count);
    assert_eq!(count + header.huge.count + header.tiny.count, model.len() as u64);
    assert_eq!(header.free_space, header.room(store.widths()) - used);
    parts.sort();
    let (mut allocated, mut end) = (0, 0);
    for parts in parts.chunk_by(|a, b| a.0 + a.1 == b.0) {
        let (slot, _) = heap.existing_block(store, parts[0].0).unwrap();
        let size: u64 = parts.iter().map(|part| part.1).sum();
        assert_eq!(size + DirectBlock::prefix_size(header, store.widths()), slot.size);
        (allocated, end) = (allocated + slot.size, slot.start + slot.size);
    }
    assert_eq!(header.allocated_space, allocated);
    assert_eq!(header.next_block_offset, if header.root_rows > 0 { end } else { 0 });
}

#[test]
fn random_changes_match_a_list() {
    let mut most_rows = 0;
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let widths = Widths::new(2 << (seed % 5), 2 << rng.u8(..5)).unwrap();
        let file = TestFile::new(widths, BTreeRanks::default());
        let header = small_heap(rng.choice([5, 8, 17, 18, 19, 30]).unwrap(), seed % 3 == 0);
        let (store, mut model) = (&file.store, Model::new());
        let address = FractalHeap::create(store, &header).unwrap();
        store.commit().unwrap();
        let mut committed = model.clone();
        let many = if widths.address().min(widths.length()) == 2 { 40 } else { 300 };
        for _ in 0..14 {
            let counts = [(); 2].map(|()| rng.choice([0, 1, 9, many]).unwrap());
            change(store, address, &mut model, &mut rng, counts).unwrap();
            assert_eq!(content(store, address, &model).unwrap(), model, "seed {seed}");
            assert_accounted(store, address, &model);
            most_rows =
                most_rows.max(FractalHeap::open(store, address).unwrap().header().root_rows);
            if rng.bool() {
                store.commit().unwrap();
                committed = model.clone();
            }
            let reopened = file.reopen(file.stored(), rng.bool());
            assert_eq!(content(&reopened, address, &committed).unwrap(), committed);
        }
        if seed % 2 == 0 {
            change(store, address, &mut model, &mut rng, [0, usize::MAX]).unwrap();
            assert_eq!(*FractalHeap::open(store, address).unwrap().header(), header);
        }
        let blocks = blocks(store, address).unwrap();
        file.assert_covered_by(blocks);
    }
    assert!(most_rows >= 16);
}

#[test]
fn a_queue_of_objects_reuses_offsets() {
    let store = Store::for_tests(Widths::default(), Default::default());
    let address = FractalHeap::create(&store, &small_heap(8, false)).unwrap();
    let mut ids = Vec::new();
    for round in 0..200 {
        let mut editor = FractalHeap::open(&store, address).unwrap().edit(&store).unwrap();
        (0..5).for_each(|_| editor.insert(&store, &[1; 40], &mut ids).unwrap());
        if round >= 4 {
            ids.drain(..40).as_slice().chunks(8).for_each(|id| editor.remove(&store, id).unwrap());
        }
        editor.finish(&store).unwrap();
    }
    assert!(FractalHeap::open(&store, address).unwrap().header().next_block_offset <= 2048);
}

#[test]
fn a_full_heap_is_an_error() {
    let store = Store::for_tests(Widths::new(8, 2).unwrap(), Default::default());
    let heap = FractalHeap::create(&store, &small_heap(8, false)).unwrap();
    let mut editor = FractalHeap::open(&store, heap).unwrap().edit(&store).unwrap();
    for (size, count) in [(1 << 16, 1), (100, 700)] {
        let insert = |_| editor.insert(&store, &vec![0; size], &mut Vec::new());
        assert_eq!((0..count).try_for_each(insert).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}

#[test]
fn damage_gives_errors_even_behind_a_right_checksum() {
    for filtered in [false, true] {
        let file = TestFile::new(Widths::default(), BTreeRanks::default());
        let (mut model, mut rng, mut errors) = (Model::new(), Rng::with_seed(3), 0);
        let address = FractalHeap::create(&file.store, &small_heap(8, filtered)).unwrap();
        file.cost(|| change(&file.store, address, &mut model, &mut rng, [70, 20]).unwrap());
        let blocks = blocks(&file.store, address).unwrap();
        for _ in 0..if filtered { 300 } else { 3000 } {
            let store = file.edit(file.damaged(&blocks, &mut rng));
            let results = [
                content(&store, address, &model).map(drop),
                self::blocks(&store, address).map(drop),
                change(&store, address, &mut model.clone(), &mut rng, [8, 20]),
            ];
            errors += results.iter().filter(|result| result.is_err()).count();
        }
        assert!(errors > 100, "{errors}");
    }
}
