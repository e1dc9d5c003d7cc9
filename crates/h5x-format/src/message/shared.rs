use crate::{Address, Reader, Result, Writer};

/// What stands in place of a message that is stored elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shared {
    /// The message is in the object header at this address, as a committed datatype is.
    Committed(Address),
    /// The message is in the file's shared-message heap, under this ID.
    Heap([u8; 8]),
}

impl Shared {
    /// Decodes the pointer.
    pub fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let version = r.version(1..=3)?;
        let location = r.u8()?;
        if version == 1 {
            // Version 1 holds a symbol table entry, whose name offset means nothing here.
            r.skip(6 + r.widths().length())?;
        } else if version == 3 && location == 1 {
            return r.array().map(Self::Heap);
        }
        r.defined_address().map(Self::Committed)
    }

    /// Encodes the pointer.
    pub fn encode(&self, w: &mut Writer<'_>) {
        match self {
            Self::Committed(address) => {
                w.bytes(&[2, 2]);
                w.address(*address);
            }
            Self::Heap(id) => {
                w.bytes(&[3, 1]);
                w.bytes(id);
            }
        }
    }
}
