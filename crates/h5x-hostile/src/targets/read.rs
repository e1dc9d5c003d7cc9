//! Reading a whole file.

use std::collections::HashSet;

use h5x_core::format::{ByteOrder, Dataspace, Datatype, Dims, Points, Selection, Span};
use h5x_core::{
    Arena, Conversion, Dataset, Error, ErrorKind, File, Object, Order, Policy, Result, Target,
    Value,
};

/// A file may declare any amount, so only this many bytes are asked for at once.
pub(super) const MOST_BYTES: u64 = 16 << 10;
const MOST_OBJECTS: usize = 40;

pub(super) fn run(input: &[u8]) -> Result<()> {
    for object in objects(&File::from_bytes(input.to_vec())?)? {
        let _ = (object.info(), object.comment(), object.attribute_count());
        for name in object.attribute_names(Order::Creation).unwrap_or_default() {
            let Ok(attribute) = object.attribute(&name) else { continue };
            let count = attribute.space().element_count();
            let _ = values(object.file(), attribute.datatype(), count, |conversion, target| {
                attribute.read(conversion, target)
            });
        }
        let _ = object.into_dataset().and_then(|dataset| read_dataset(&dataset));
    }
    Ok(())
}

/// The first objects that links lead to.
pub(super) fn objects(file: &File) -> Result<Vec<Object>> {
    let mut objects = vec![file.root()?.into_object()];
    let mut seen = HashSet::from([objects[0].address()?]);
    for position in 0..MOST_OBJECTS {
        let Some(Ok(group)) = objects.get(position).cloned().map(Object::into_group) else {
            continue;
        };
        let _ = group.link_total();
        for link in group.links(Order::Creation).unwrap_or_default() {
            if let Ok(member) = group.open(&link.name).or_else(|_| group.follow(&link))
                && objects.len() < MOST_OBJECTS
                && seen.insert(member.address()?)
            {
                objects.push(member);
            }
        }
    }
    Ok(objects)
}

/// The whole, a strided corner, and the two ends.
pub(super) fn selections(space: &Dataspace) -> Vec<Selection> {
    let shape = space.shape();
    let mut selections = vec![Selection::All];
    if let Ok(ends) = Points::new(shape.len(), {
        let last: Dims = shape.iter().map(|dim| dim.saturating_sub(1)).collect();
        [&last[..], &vec![0; shape.len()]].concat()
    }) {
        let corner =
            |&dim: &u64| Span { start: dim / 2, stride: 2, count: (dim / 4).clamp(1, 3), block: 1 };
        selections.push(Selection::Hyperslab(shape.iter().map(corner).collect()));
        selections.push(Selection::Points(ends));
    }
    selections
}

fn read_dataset(dataset: &Dataset) -> Result<()> {
    let space = dataset.space()?;
    let _ = dataset.storage_size();
    if let Some((offset, _)) = dataset.chunks().unwrap_or_default().last() {
        let _ = dataset.read_chunk(offset);
    }
    for selection in selections(&space) {
        let count = selection.count(space.shape());
        let _ = values(dataset.file(), dataset.datatype(), count, |conversion, target| {
            dataset.read(&selection, conversion, target)
        });
    }
    Ok(())
}

/// The values of `count` elements that `read` gives, which is also asked for them as floats.
pub(super) fn values(
    file: &File,
    stored: &Datatype,
    count: u64,
    read: impl Fn(&Conversion, Target<'_>) -> Result<()>,
) -> Result<Vec<Value>> {
    let (memory, mut arena) = (Arena::memory_type(stored), Arena::new());
    if count.saturating_mul(memory.size as u64) > MOST_BYTES {
        return Err(Error::new(ErrorKind::LimitExceeded, "there are too many elements"));
    }
    if let Ok(to_floats) =
        Conversion::new(stored, &Datatype::f64(ByteOrder::NATIVE), Policy::Strict)
    {
        let _ = read(&to_floats, Target::bytes(&mut vec![0; 8 * count as usize]));
    }
    let mut bytes = vec![0; count as usize * memory.size];
    let conversion = Conversion::new(stored, &memory, Policy::Lenient)?;
    read(&conversion, Target::bytes(&mut bytes).with_heap(&mut arena))?;
    let value = |element| {
        let value = Value::from_element(&memory, element, &arena)?;
        if let Value::Reference(reference) = &value {
            let _ = file.dereference(reference);
        }
        Ok(value)
    };
    bytes.chunks(memory.size).map(value).collect()
}
