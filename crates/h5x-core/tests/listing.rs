//! Counts and tables of links and attributes follow every change, stored or not.
#![allow(clippy::unwrap_used)]

use std::collections::BTreeSet;

use h5x_core::format::{ByteOrder, CreationOrder, Dataspace, Datatype, FormatVersion, LinkTarget};
use h5x_core::storage::Memory;
use h5x_core::{
    AttributeSpec, Conversion, CreateOptions, File, GroupOptions, LinkStorage, Order, Policy,
    Result, Source,
};

const BYTE: Datatype = Datatype::integer(1, false, ByteOrder::Little);

fn new_file(format: FormatVersion) -> Result<File> {
    File::create_in(
        Box::new(Memory::default()),
        &CreateOptions { format, ..CreateOptions::default() },
    )
}

fn soft() -> LinkTarget {
    LinkTarget::Soft(b"/".to_vec())
}

#[test]
fn counts_and_tables_match_a_model() -> Result<()> {
    let (datatype, space) = (BYTE, Dataspace::scalar());
    for format in [FormatVersion::Earliest, FormatVersion::V18] {
        let file = new_file(format)?;
        let (root, mut model) = (file.root()?, BTreeSet::new());
        for step in 0..600u32 {
            let name = format!("{}", step * step / 7 % 61).into_bytes();
            if model.insert(name.clone()) {
                root.create_link(&name, soft())?;
                root.create_attribute(&AttributeSpec::new(&name, &datatype, &space))?;
            } else {
                model.remove(&name);
                root.unlink(&name)?;
                root.delete_attribute(&name)?;
            }
            if step % 50 == 0 {
                file.flush()?;
            }
            let links = root.link_table(Order::Name)?;
            let names = (0..).map_while(|n| links.get(n)).map(|link| link.name);
            assert!(names.eq(model.iter().cloned()), "links at step {step}");
            assert!(root.attribute_table(Order::Name)?.names().iter().eq(&model));
            assert_eq!(root.link_total()?, model.len() as u64);
            assert_eq!(root.attribute_count()?, model.len() as u64);
        }
    }
    Ok(())
}

#[test]
fn a_header_keeps_links_as_they_came() -> Result<()> {
    let file = new_file(FormatVersion::V18)?;
    let (root, names) = (file.root()?, [b"c", b"a", b"b"]);
    names.iter().try_for_each(|name| root.create_link(*name, soft()))?;
    for _pending_then_stored in 0..2 {
        assert!(root.iter_links_natively()?.map(|link| link.name).eq(names));
        file.flush()?;
    }
    Ok(())
}

#[test]
fn an_emptied_group_counts_from_zero() -> Result<()> {
    let file = new_file(FormatVersion::V18)?;
    let options = GroupOptions { link_order: CreationOrder::Indexed, ..GroupOptions::default() };
    let group = file.root()?.create_group(b"g", &options)?;
    for _round in 0..2 {
        (b'a'..=b'z').try_for_each(|name| group.create_link(&[name], soft()))?;
        assert_eq!(group.link_summary()?.storage, LinkStorage::Dense);
        assert_eq!(group.link_summary()?.next_order, 26);
        file.flush()?;
        (b'a'..=b'z').try_for_each(|name| group.unlink(&[name]))?;
    }
    Ok(())
}

#[test]
fn a_created_attribute_is_zero_until_it_is_written() -> Result<()> {
    let root = new_file(FormatVersion::V18)?.root()?;
    let copy = Conversion::for_writing(&BYTE, &BYTE, Policy::Lenient)?;
    // The second is too large for a header.
    for size in [3, 100_000] {
        let (name, space) =
            (size.to_string().into_bytes(), Dataspace::fixed(&[size as u64]).unwrap());
        let created = root.create_attribute(&AttributeSpec::new(&name, &BYTE, &space))?;
        assert_eq!(root.attribute(&name)?.stored_bytes(), vec![0; size]);
        created.write(&copy, Source::bytes(&vec![7; size]))?;
        assert_eq!(root.attribute(&name)?.stored_bytes(), vec![7; size]);
    }
    Ok(())
}

#[test]
fn a_deleted_object_is_not_counted_and_cannot_be_opened() -> Result<()> {
    let file = new_file(FormatVersion::V18)?;
    let root = file.root()?;
    let (kept, [first, second]) =
        (root.create_group(b"kept", &GroupOptions::default())?, [b"a", b"b"]);
    let holder = |name: &[u8]| {
        let group = root.create_group(name, &GroupOptions::default())?;
        group.link_object(b"link", &kept).and_then(|()| group.address())
    };
    let addresses = [holder(first)?, holder(second)?];
    file.flush()?;
    root.unlink(first)?;
    assert_eq!(kept.settled_link_count()?, 2);
    root.unlink(second)?;
    assert!(addresses.iter().all(|&address| file.live_object_at(address).is_err()));
    Ok(())
}

#[test]
fn a_fresh_link_counts_when_it_is_removed() -> Result<()> {
    let file = new_file(FormatVersion::V18)?;
    let (root, original) = (file.root()?, file.new_group(&GroupOptions::default())?);
    root.link_object(b"linked", &original)?;
    let copy = original.copy_to(&root, b"copied", Default::default(), &mut ())?;
    let addresses = [original.address()?, copy.address()?];
    drop((original, copy));
    root.unlink(b"linked")?;
    root.unlink(b"copied")?;
    assert!(addresses.iter().all(|&address| file.live_object_at(address).is_err()));
    Ok(())
}
