//! Committed datatypes.

use h5x_core::format::{ByteOrder, Dataspace, Datatype};
use h5x_core::{AttributeSpec, Conversion, CreateOptions, File, Order, Policy, Result, Source};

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
