//! Creating, copying, comparing, encoding and closing types.

use h5x_core::format::{
    ByteOrder, Charset, Class, Datatype, FormatVersion, Member, Reader, StringPadding, Widths,
    Writer,
};

use super::atomic::resize;
use super::predefined::long_double;
use super::types::*;
use super::{State, Type, same, to_memory};
use crate::dataset::OpenDataset;
use crate::library::encoded;
use crate::prelude::*;

/// What precedes the message in an encoded type: the message's number, and a version.
const PREFIX: [u8; 2] = [3, 0];

pub(super) fn register(datatype: Datatype) -> hid_t {
    id::register(Type::new(datatype))
}

/// Creates a compound, opaque, enumeration or string type of `size` bytes.
#[api]
fn H5Tcreate(class: H5T_class_t, size: usize) -> Result<hid_t> {
    ensure!(size > 0, ARGS, BADVALUE, "size must be positive");
    Ok(register(match class {
        H5T_COMPOUND => Datatype::compound(size, []),
        H5T_OPAQUE => Datatype { size, class: Class::Opaque(Arc::default()) },
        H5T_ENUM if matches!(size, 1 | 2 | 4 | 8) => {
            Datatype::enumeration(Datatype::integer(size, true, ByteOrder::NATIVE), Vec::new())
        }
        H5T_ENUM => bail!(DATATYPE, CANTINIT, "no applicable native integer type"),
        H5T_STRING => {
            let mut text = Datatype::string(1, StringPadding::NullTerminated, Charset::Ascii);
            resize(&mut text, size)?;
            text
        }
        _ => bail!(DATATYPE, CANTINIT, "a type of this class is copied, or built on another"),
    }))
}

/// Makes a changeable copy of a type, or of a dataset's type.
#[api]
fn H5Tcopy(source: hid_t) -> Result<hid_t> {
    Ok(register(match id::kind(source) {
        id::H5I_DATASET => to_memory(id::get::<OpenDataset>(source)?.dataset().datatype()),
        _ => id::get::<Type>(source)?.datatype.clone(),
    }))
}

/// Closes a type, which must be neither predefined nor locked.
#[api(asynchronous = H5Tclose_async)]
fn H5Tclose(datatype: hid_t) -> Result<()> {
    let is_immutable = matches!(id::get::<Type>(datatype)?.state, State::Immutable);
    ensure!(!is_immutable, ARGS, BADVALUE, "immutable datatype");
    id::close::<Type>(datatype)
}

/// Whether two types describe the same elements.
#[api]
fn H5Tequal(first: hid_t, second: hid_t) -> Result<bool> {
    Ok(same(&id::get::<Type>(first)?.datatype, &id::get::<Type>(second)?.datatype))
}

/// Keeps a type from being changed or closed.
#[api]
fn H5Tlock(datatype: hid_t) -> Result<()> {
    id::update_in_place(datatype, |held: &mut Type| {
        ensure!(held.location().is_none(), ARGS, BADVALUE, "unable to lock named datatype");
        held.state = State::Immutable;
        Ok(())
    })
}

/// The class of a type. A string of any length is a string.
#[api]
fn H5Tget_class(datatype: hid_t) -> Result<H5T_class_t> {
    Ok(class_code(&id::get::<Type>(datatype)?.datatype.class))
}

/// Whether a type, or one inside it, is of `class`.
#[api]
fn H5Tdetect_class(datatype: hid_t, class: H5T_class_t) -> Result<bool> {
    let held = id::get::<Type>(datatype)?;
    ensure!((0..H5T_NCLASSES).contains(&class), ARGS, BADTYPE, "not a datatype class");
    // Clients rely on libhdf5 counting a member that is a string of any length as a sequence too.
    let is_text = |member: &Member| matches!(member.datatype.class, Class::VarString(_));
    Ok(held.datatype.contains(&|inner| match inner {
        Class::Compound(members) if class == H5T_VLEN => members.iter().any(is_text),
        _ => class_code(inner) == class,
    }))
}

/// The nearest type that is made of C's own numbers and structs.
#[api]
fn H5Tget_native_type(datatype: hid_t, direction: H5T_direction_t) -> Result<hid_t> {
    let datatype = &id::get::<Type>(datatype)?.datatype;
    let is_known = (H5T_DIR_DEFAULT..=H5T_DIR_DESCEND).contains(&direction);
    ensure!(is_known, ARGS, BADTYPE, "not valid direction value");
    let has_none = datatype.contains(&|class| matches!(class, Class::Time(_)) || is_empty(class));
    ensure!(!has_none, ARGS, BADTYPE, "a time, or a type without members, has no native form");
    Ok(register(datatype.native(ByteOrder::NATIVE, &long_double())))
}

/// Whether this is a compound or an enumeration without members.
pub(super) fn is_empty(class: &Class) -> bool {
    match class {
        Class::Compound(members) => members.is_empty(),
        Class::Enum(enumeration) => enumeration.variants.is_empty(),
        _ => false,
    }
}

/// Stores a type as bytes. If `buffer` is null or too small, `size` is set to what it takes.
#[api]
fn H5Tencode(datatype: hid_t, buffer: Out<u8>, size: Out<usize>) -> Result<()> {
    let bytes = encode(&id::get::<Type>(datatype)?.datatype);
    // SAFETY: the caller's `size` is that of the buffer.
    unsafe { encoded::deliver(&bytes, buffer, size) }
}

/// The type that `H5Tencode` stored in the `size` bytes of `buffer`.
#[api]
fn H5Tdecode2(buffer: In<u8>, size: usize) -> Result<hid_t> {
    // SAFETY: the caller's `size` is that of the buffer.
    decode(unsafe { buffer.slice(size) }?).map(register)
}

/// Like `H5Tdecode2`, trusting that the buffer is whole.
#[api(alias = H5Tdecode)]
fn H5Tdecode1(buffer: In<u8>) -> Result<hid_t> {
    // SAFETY: the caller passes a whole encoding, and decoding stops at its end.
    decode(unsafe { encoded::of_unknown_size(&buffer) }?).map(register)
}

pub(crate) fn encode(datatype: &Datatype) -> Vec<u8> {
    let mut bytes = PREFIX.to_vec();
    datatype.encode(&mut Writer::new(&mut bytes, Widths::default(), FormatVersion::Earliest));
    bytes
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Datatype> {
    let Some(message) = bytes.strip_prefix(&PREFIX) else {
        bail!(DATATYPE, CANTDECODE, "not an encoded datatype")
    };
    let decoded = Datatype::decode(&mut Reader::new(message, Widths::default(), "datatype"));
    Ok(to_memory(&decoded.map_err(|why| error!(DATATYPE, CANTDECODE, "{why}"))?))
}
