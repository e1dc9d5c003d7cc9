//! Elements, independent of how a library lays them out in memory.

use anyhow::Result;
use h5x_core::format::{Class, Datatype};

use super::Pick;

/// The dataset that references point to, beside the root. It is never changed or removed.
pub(crate) const REFERENT: &str = "/referent";
pub(crate) const REFERENT_SHAPE: [u64; 2] = [6, 7];
pub(crate) const REFERENT_ATTRIBUTE: &str = "note";
pub(crate) const REFERABLE: [&str; 2] = ["/", REFERENT];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Element {
    /// The stored bytes of a type without parts.
    Bytes(Vec<u8>),
    /// The members of a compound, by offset, or the elements of an array or sequence.
    Parts(Vec<Element>),
    /// A variable-length string, or null.
    Text(Option<Vec<u8>>),
    Reference(Option<Pointer>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pointer {
    /// One of [`REFERABLE`].
    Object(&'static str),
    Region(Region),
    /// An attribute of the [`REFERENT`].
    Attribute(String),
}

/// Elements of the [`REFERENT`]. Regions are equal if they select the same, however described.
#[derive(Clone, Debug)]
pub(crate) struct Region(pub(crate) Pick);

impl PartialEq for Region {
    fn eq(&self, other: &Self) -> bool {
        self.0.offsets(&REFERENT_SHAPE) == other.0.offsets(&REFERENT_SHAPE)
    }
}

/// How a library keeps the fields whose content lies outside the element.
pub(crate) trait Heap {
    /// Stores a string or a reference.
    fn put(&mut self, datatype: &Datatype, element: &Element, field: &mut [u8]) -> Result<()>;
    fn get(&self, datatype: &Datatype, field: &[u8]) -> Result<Element>;
    /// Stores the packed elements of a sequence.
    fn put_sequence(&mut self, base: &Datatype, elements: Vec<u8>, field: &mut [u8]);
    fn sequence(&self, base: &Datatype, field: &[u8]) -> &[u8];
}

/// Lays out elements as `datatype`, whose indirect fields have the sizes that `heap` expects.
pub(crate) fn pack(
    datatype: &Datatype,
    elements: &[Element],
    heap: &mut dyn Heap,
) -> Result<Vec<u8>> {
    let mut bytes = vec![0; elements.len() * datatype.size];
    for (element, field) in elements.iter().zip(bytes.chunks_mut(datatype.size)) {
        pack_one(datatype, element, field, heap)?;
    }
    Ok(bytes)
}

fn pack_one(
    datatype: &Datatype,
    element: &Element,
    field: &mut [u8],
    heap: &mut dyn Heap,
) -> Result<()> {
    match (&datatype.class, element) {
        (_, Element::Bytes(bytes)) => field.copy_from_slice(bytes),
        (Class::Compound(members), Element::Parts(parts)) => {
            for (member, part) in members.iter().zip(parts) {
                let field = &mut field[member.offset..][..member.datatype.size];
                pack_one(&member.datatype, part, field, heap)?;
            }
        }
        (Class::Array(array), Element::Parts(parts)) => {
            field.copy_from_slice(&pack(&array.base, parts, heap)?);
        }
        (Class::Sequence(base), Element::Parts(parts)) => {
            let elements = pack(base, parts, heap)?;
            heap.put_sequence(base, elements, field);
        }
        _ => heap.put(datatype, element, field)?,
    }
    Ok(())
}

pub(crate) fn unpack(datatype: &Datatype, bytes: &[u8], heap: &dyn Heap) -> Result<Vec<Element>> {
    bytes.chunks(datatype.size).map(|field| unpack_one(datatype, field, heap)).collect()
}

fn unpack_one(datatype: &Datatype, field: &[u8], heap: &dyn Heap) -> Result<Element> {
    Ok(match &datatype.class {
        Class::Compound(members) => {
            let parts = members.iter().map(|member| {
                unpack_one(&member.datatype, &field[member.offset..][..member.datatype.size], heap)
            });
            Element::Parts(parts.collect::<Result<_>>()?)
        }
        Class::Array(array) => Element::Parts(unpack(&array.base, field, heap)?),
        Class::Sequence(base) => Element::Parts(unpack(base, heap.sequence(base, field), heap)?),
        Class::VarString(_) | Class::Reference(_) => heap.get(datatype, field)?,
        _ => Element::Bytes(field.into()),
    })
}

/// The byte that a buffer holds before a read. Where it may, it differs from the default fill.
pub(crate) fn blank_byte(datatype: &Datatype) -> u8 {
    if datatype.is_indirect() { 0 } else { 0xa5 }
}

impl Element {
    /// The element whose direct bytes are all `byte`, and whose indirect fields are null.
    pub(crate) fn repeating(datatype: &Datatype, byte: u8) -> Self {
        match &datatype.class {
            Class::Compound(members) => {
                Self::Parts(members.iter().map(|m| Self::repeating(&m.datatype, byte)).collect())
            }
            Class::Array(array) => {
                Self::Parts(vec![Self::repeating(&array.base, byte); array.element_count()])
            }
            Class::Sequence(_) => Self::Parts(Vec::new()),
            Class::VarString(_) => Self::Text(None),
            Class::Reference(_) => Self::Reference(None),
            _ => Self::Bytes(vec![byte; datatype.size]),
        }
    }
}

impl Pointer {
    /// A pointer to the object at `address`, or else to a `part` of it.
    pub(crate) fn new(
        address: u64,
        address_of: impl Fn(&str) -> Result<u64>,
        part: Option<Self>,
    ) -> Result<Self> {
        for path in REFERABLE {
            if address_of(path)? == address && (part.is_none() || path == REFERENT) {
                return Ok(part.unwrap_or(Self::Object(path)));
            }
        }
        anyhow::bail!("a reference points to {part:?} at the unexpected address {address}")
    }
}
