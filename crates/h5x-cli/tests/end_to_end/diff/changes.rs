//! A repacked copy is equal, and any one change to it is found.

use h5x_core::format::LinkTarget;
use h5x_core::{OpenOptions, Target};

use super::*;

const DATASETS: [&str; 8] = [
    "numbers/floats",
    "numbers/complex",
    "numbers/grid",
    "mixed/free text",
    "mixed/padded",
    "mixed/bytes",
    "mixed/rows",
    "mixed/targets",
];

fn altered(value: Value, pick: usize) -> Value {
    match value {
        Value::Integer(n) | Value::Enum(_, n) => Value::Integer(n ^ 1),
        Value::Float(x) if x.is_nan() => Value::Float(0.0),
        Value::Float(x) => Value::Float(x.next_down()),
        Value::Complex(real, imaginary) => Value::Complex(real, -imaginary),
        Value::String(text) => Value::String(text + "!"),
        Value::Null => "!".into(),
        Value::List(items) if items.is_empty() => Value::List(vec![0.into()]),
        Value::List(mut items) => {
            let index = pick % items.len();
            items[index] = altered(items[index].clone(), pick / 2);
            Value::List(items)
        }
        Value::Compound(mut members) => {
            let index = pick % members.len();
            members[index].1 = altered(members[index].1.clone(), pick / 3);
            Value::Compound(members)
        }
        Value::Reference(_) | Value::Bytes(_) => Value::Null,
    }
}

fn change_one_value(dataset: &Dataset, pick: usize) {
    let (memory, mut arena) = (Arena::memory_type(dataset.datatype()), Arena::new());
    let count = dataset.space().unwrap().element_count() as usize;
    let mut bytes = vec![0; count * memory.size];
    let conversion = Conversion::new(dataset.datatype(), &memory, Policy::Strict).unwrap();
    dataset
        .read(&Selection::All, &conversion, Target::bytes(&mut bytes).with_heap(&mut arena))
        .unwrap();
    let element = &mut bytes[pick % count * memory.size..];
    let value = altered(Value::from_element(&memory, element, &arena).unwrap(), pick / count);
    value.to_element(&memory, element, &mut arena, Policy::Strict).unwrap();
    sample::write(dataset, &bytes, &arena);
}

#[test]
fn any_one_change_to_a_copy_is_found() {
    let files = Files(tempfile::tempdir().unwrap());
    let path = |name| files.0.path().join(name);
    sample::write_samples(files.0.path());
    std::fs::rename(path("sample.h5"), path("a.h5")).unwrap();
    assert_eq!(files.h5x("repack -m 1 -f GZIP=1 a.h5 copy.h5").0, 0);
    assert_eq!(files.h5x("diff --follow-symlinks a.h5 copy.h5").0, 0);
    let mut seed = 1u64;
    let mut random = || {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize
    };
    for round in 0..80 {
        std::fs::copy(path("copy.h5"), path("b.h5")).unwrap();
        let file = File::edit(path("b.h5"), &OpenOptions::default()).unwrap();
        let (root, name) = (file.root().unwrap(), DATASETS[random() % DATASETS.len()].as_bytes());
        match round % 8 {
            0 => root.move_link(name, &root, &[name, b"2"].concat()).unwrap(),
            1 => array(I32, [0]).attach(&root.open(name).unwrap(), "m/s"),
            2 => {
                let link = [&b"links/soft"[..], b"links/hard", b"links/external"][random() % 3];
                root.unlink(link).unwrap();
                root.create_link(link, LinkTarget::Soft(name.into())).unwrap();
            }
            _ => change_one_value(&root.dataset(name).unwrap(), random()),
        }
        file.close().unwrap();
        drop(root);
        files.expect(["", "-q"][random() % 2], 1);
    }
}
