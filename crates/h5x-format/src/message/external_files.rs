use super::{MessageBody, MessageKind};
use crate::{Address, Reader, Result, UNLIMITED, Writer};

/// The files outside the HDF5 file that hold a contiguous dataset's bytes, one after another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExternalFiles {
    /// The local heap that holds the files' names.
    pub heap: Address,
    /// The parts of the dataset, in order.
    pub slots: Vec<ExternalSlot>,
}

/// One part of an external dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExternalSlot {
    /// Where the file's name is in the heap.
    pub name_offset: u64,
    /// Where the part starts in that file.
    pub offset: u64,
    /// The bytes in the part, or [`UNLIMITED`].
    pub size: u64,
}

impl MessageBody for ExternalFiles {
    const KIND: MessageKind = MessageKind::EXTERNAL_FILES;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        r.version(1..=1)?;
        r.skip(3)?;
        let (allocated, used) = (r.u16()?, r.u16()?);
        r.require(used <= allocated, "it uses more slots than it has")?;
        let heap = r.defined_address()?;
        let slots = (0..used).map(|_| {
            let (name_offset, offset) = (r.length()?, r.length()?);
            let size = r.optional_uint(r.widths().length())?.unwrap_or(UNLIMITED);
            Ok(ExternalSlot { name_offset, offset, size })
        });
        Ok(Self { heap, slots: slots.collect::<Result<_>>()? })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        w.u32(1);
        w.u16(self.slots.len() as u16);
        w.u16(self.slots.len() as u16);
        w.address(self.heap);
        for slot in &self.slots {
            w.length(slot.name_offset);
            w.length(slot.offset);
            w.optional_uint((slot.size != UNLIMITED).then_some(slot.size), w.widths().length());
        }
    }
}
