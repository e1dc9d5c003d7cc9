//! References to objects, regions and attributes, in their original and revised encodings.
//!
//! An original object reference is just an address. An original region reference is the
//! [`GlobalHeapId`] of what [`Reference::encode_region`] writes. A revised one is a
//! [`RevisedReference`].

use crate::{Address, GlobalHeapId, Reader, Result, Selection, Writer};

const OBJECT: u8 = 2;
const REGION: u8 = 3;
const ATTRIBUTE: u8 = 4;
const EXTERNAL: u8 = 1;

/// What a reference that is not null points to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The address of the object's header.
    pub address: Address,
    /// The name of the file that holds the object, unless that is the reference's own file.
    pub file: Option<Vec<u8>>,
    /// The part of the object that is meant.
    pub target: ReferenceTarget,
}

/// The part of an object that a reference means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReferenceTarget {
    /// The object itself.
    Object,
    /// Some elements of a dataset.
    Region(Box<Selection>),
    /// The attribute with this name.
    Attribute(Vec<u8>),
}

impl From<Selection> for ReferenceTarget {
    fn from(region: Selection) -> Self {
        Self::Region(region.into())
    }
}

/// A revised reference as an element of a dataset or attribute holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RevisedReference {
    /// Points to nothing.
    Null,
    /// Points to an object in the same file.
    Object(Address),
    /// The rest is in the global heap, for [`Reference::decode_block`].
    InHeap {
        /// The reference's type and flags.
        header: [u8; 2],
        /// The size of the heap object.
        size: u32,
        /// The heap object.
        id: GlobalHeapId,
    },
}

impl RevisedReference {
    /// Decodes an element.
    pub fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let header = r.array()?;
        if header == [OBJECT, 0] {
            return decode_token(r).map(Self::Object);
        }
        let size = r.u32()?;
        match GlobalHeapId::decode(r)? {
            Some(id) => Ok(Self::InHeap { header, size, id }),
            None if header[0] == 0 => Ok(Self::Null),
            None => Err(r.corrupt("a reference points to no heap object")),
        }
    }

    /// Encodes an element, which takes six bytes more than a [`GlobalHeapId`].
    pub fn encode(&self, w: &mut Writer<'_>) {
        let mut w = w.nested();
        match self {
            Self::Null => {}
            Self::Object(address) => {
                w.bytes(&[OBJECT, 0]);
                encode_token(*address, &mut w);
            }
            Self::InHeap { header, size, id } => {
                w.bytes(header);
                w.u32(*size);
                id.encode(&mut w);
            }
        }
        w.pad_to(6 + GlobalHeapId::size(w.widths()));
    }
}

impl Reference {
    /// About the bytes that it takes in memory.
    pub fn memory_size(&self) -> usize {
        let target = match &self.target {
            ReferenceTarget::Region(region) => {
                let is_list = matches!(**region, Selection::Points(_) | Selection::Blocks(_));
                let entries = if is_list { region.block_count(&[]) as usize } else { 0 };
                let entry = size_of::<u64>() * region.rank().unwrap_or(1);
                entries.saturating_mul(entry).saturating_add(size_of::<Selection>())
            }
            ReferenceTarget::Attribute(name) => name.len(),
            _ => 0,
        };
        target.saturating_add(size_of::<Self>() + self.file.as_ref().map_or(0, Vec::len))
    }

    /// A reference to an object in the same file.
    pub fn object(address: Address) -> Self {
        Self { address, file: None, target: ReferenceTarget::Object }
    }

    /// Decodes the heap object of an original region reference.
    pub fn decode_region(r: &mut Reader<'_>) -> Result<Self> {
        let address = r.defined_address()?;
        Ok(Self { address, file: None, target: ReferenceTarget::from(Selection::decode(r)?) })
    }

    /// Encodes the heap object of an original reference to a region of the dataset at `address`.
    pub fn encode_region(address: Address, region: &Selection, w: &mut Writer<'_>) {
        w.address(address);
        region.encode(w);
    }

    /// Whether the revised encoding is [`RevisedReference::Object`], which needs no heap object.
    pub fn is_local_object(&self) -> bool {
        self.file.is_none() && self.target == ReferenceTarget::Object
    }

    /// The type and flags of the revised encoding.
    pub fn header(&self) -> [u8; 2] {
        let kind = match self.target {
            ReferenceTarget::Object => OBJECT,
            ReferenceTarget::Region(_) => REGION,
            ReferenceTarget::Attribute(_) => ATTRIBUTE,
        };
        [kind, if self.file.is_some() { EXTERNAL } else { 0 }]
    }

    /// Decodes the heap object of a revised reference that has this `header`.
    pub fn decode_block(header: [u8; 2], r: &mut Reader<'_>) -> Result<Self> {
        let [kind, flags] = header;
        let address = decode_token(r)?;
        let file = (flags & EXTERNAL != 0).then(|| decode_name(r)).transpose()?;
        let target = match kind {
            OBJECT => ReferenceTarget::Object,
            REGION => {
                // The selection states its own size and rank.
                r.skip(8)?;
                ReferenceTarget::from(Selection::decode(r)?)
            }
            ATTRIBUTE => ReferenceTarget::Attribute(decode_name(r)?),
            _ => return Err(r.corrupt(format!("reference type {kind} is unknown"))),
        };
        Ok(Self { address, file, target })
    }

    /// Encodes the heap object of a revised reference. The error says what does not fit.
    pub fn encode_block(&self, w: &mut Writer<'_>) -> Result<(), &'static str> {
        encode_token(self.address, w);
        if let Some(file) = &self.file {
            encode_name(file, w)?;
        }
        match &self.target {
            ReferenceTarget::Object => {}
            ReferenceTarget::Attribute(name) => encode_name(name, w)?,
            ReferenceTarget::Region(region) => {
                let mut encoded = Vec::new();
                region.encode(&mut Writer::new(&mut encoded, w.widths(), w.format()));
                w.u32(encoded.len().try_into().map_err(|_| "a region takes 4 GiB or more")?);
                w.u32(region.rank().unwrap_or(0) as u32);
                w.bytes(&encoded);
            }
        }
        Ok(())
    }
}

fn decode_token(r: &mut Reader<'_>) -> Result<Address> {
    let size = r.u8()?;
    r.require(size > 0, "a reference's object token is empty")?;
    r.uint(size.into()).map(Address)
}

fn encode_token(address: Address, w: &mut Writer<'_>) {
    w.u8(w.widths().address() as u8);
    w.address(address);
}

fn decode_name(r: &mut Reader<'_>) -> Result<Vec<u8>> {
    let length = r.u16()?;
    r.bytes(length.into()).map(<[u8]>::to_vec)
}

fn encode_name(name: &[u8], w: &mut Writer<'_>) -> Result<(), &'static str> {
    w.u16(name.len().try_into().map_err(|_| "a name in a reference is over 65,535 bytes long")?);
    w.bytes(name);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{FormatVersion, Widths};

    fn encoded(widths: Widths, encode: impl FnOnce(&mut Writer<'_>)) -> Vec<u8> {
        let mut bytes = Vec::new();
        encode(&mut Writer::new(&mut bytes, widths, FormatVersion::V112));
        bytes
    }

    #[test]
    fn every_kind_of_block_round_trips() {
        let widths = Widths::new(4, 4).unwrap();
        let region = ReferenceTarget::from(Selection::slab(&[1, 2], &[3, 4]));
        for target in [ReferenceTarget::Object, region, ReferenceTarget::Attribute(b"a".into())] {
            for file in [None, Some(b"other.h5".to_vec())] {
                let reference = Reference { address: Address(800), file, target: target.clone() };
                let bytes = encoded(widths, |w| reference.encode_block(w).unwrap());
                let mut r = Reader::new(&bytes, widths, "reference");
                assert_eq!(Reference::decode_block(reference.header(), &mut r), Ok(reference));
                assert!(r.rest().is_empty());
            }
        }
    }

    #[test]
    fn elements_have_one_size() {
        let id = GlobalHeapId { collection: Address(2048), index: 3 };
        let in_heap = RevisedReference::InHeap { header: [ATTRIBUTE, 0], size: 12, id };
        for element in [RevisedReference::Null, RevisedReference::Object(Address(96)), in_heap] {
            let bytes = encoded(Widths::default(), |w| element.encode(w));
            assert_eq!(bytes.len(), 18);
            let mut r = Reader::new(&bytes, Widths::default(), "reference");
            assert_eq!(RevisedReference::decode(&mut r), Ok(element));
        }
    }
}
