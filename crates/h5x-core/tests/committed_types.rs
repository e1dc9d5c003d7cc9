//! Committed datatypes.

use h5x_core::format::{ByteOrder, Dataspace, Datatype, FormatVersion};
use h5x_core::storage::Memory;
use h5x_core::{
    AttributeSpec, Conversion, CreateOptions, DatasetSpec, File, Order, Policy, Result, Source,
};

#[test]
fn a_type_can_be_that_of_its_own_attribute() -> Result<()> {
    let file = File::create_in_memory(&CreateOptions::default())?;
    let (datatype, space) = (Datatype::f32(ByteOrder::Big), Dataspace::scalar());
    let named = file.new_datatype(&datatype, &Default::default())?;
    file.root()?.link_object(b"type", &named)?;
    let spec = AttributeSpec {
        committed_type: Some(&named),
        ..AttributeSpec::new(b"a", &datatype, &space)
    };
    let conversion = Conversion::new(&datatype, &datatype, Policy::Strict)?;
    named.write_attribute(&spec, &conversion, Source::bytes(&[1; 4]))?;

    let stored = File::from_bytes(file.to_bytes()?)?.root()?.open(b"type")?;
    assert_eq!(*stored.attribute(b"a")?.datatype(), datatype);
    assert_eq!(stored.attributes(Order::Name)?[0].committed_type(), Some(stored.address()?));
    Ok(())
}

#[test]
fn a_type_whose_writer_did_not_count_its_users_outlives_one() -> Result<()> {
    let options = CreateOptions { format: FormatVersion::Earliest, ..CreateOptions::default() };
    let file = File::create_in_memory(&options)?;
    let (datatype, space) = (Datatype::f32(ByteOrder::Big), Dataspace::scalar());
    let named = file.new_datatype(&datatype, &Default::default())?;
    file.root()?.link_object(b"type", &named)?;
    let spec =
        DatasetSpec { committed_type: Some(named.clone()), ..DatasetSpec::new(datatype, space) };
    file.root()?.create_dataset(b"user", &spec)?;
    let mut bytes = file.to_bytes()?.to_vec();
    let link_count = &mut bytes[named.address()?.0 as usize + 4];
    assert_eq!(std::mem::replace(link_count, 1), 2);

    let file = File::edit_storage(Box::new(Memory::from(bytes)))?;
    file.root()?.unlink(b"user")?;
    let report = file.check();
    assert!(report.is_sound(), "{report}");
    assert_eq!(file.root()?.open(b"type")?.info().link_count, 1);
    Ok(())
}
