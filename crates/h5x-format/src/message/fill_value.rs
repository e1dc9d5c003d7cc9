use super::{MessageBody, MessageKind};
use crate::{FormatVersion, Reader, Result, Writer};

/// When a dataset's storage is allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AllocationTime {
    /// All of it, when the dataset is created or grown.
    Early = 1,
    /// All of it, at the first write.
    Late = 2,
    /// Each chunk, at the first write to it.
    Incremental = 3,
}

/// When new storage is set to the fill value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FillTime {
    /// On allocation.
    OnAllocation = 0,
    /// Never.
    Never = 1,
    /// On allocation, if the dataset has a value of its own.
    #[default]
    IfSet = 2,
}

/// What unwritten elements hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Fill {
    /// Nothing in particular.
    Undefined,
    /// Zero bytes.
    #[default]
    Zero,
    /// One element of the dataset's type.
    Value(Vec<u8>),
}

impl Fill {
    /// The element, if the dataset has one of its own.
    pub fn value(&self) -> Option<&[u8]> {
        match self {
            Self::Value(value) => Some(value),
            _ => None,
        }
    }

    /// Decodes a size and a value, which is also the whole of the old fill value message.
    pub fn decode(r: &mut Reader<'_>) -> Result<Self> {
        Ok(match r.u32()?.cast_signed() {
            ..0 => Self::Undefined,
            0 => Self::Zero,
            size => Self::Value(r.bytes(size as usize)?.to_vec()),
        })
    }

    /// Encodes a size and a value.
    pub fn encode(&self, w: &mut Writer<'_>) {
        let value = self.value().unwrap_or_default();
        w.u32(value.len() as u32);
        w.bytes(value);
    }
}

/// The fill value message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FillValue {
    /// When storage is allocated.
    pub allocation_time: AllocationTime,
    /// When it is filled.
    pub fill_time: FillTime,
    /// What it is filled with.
    pub fill: Fill,
}

const UNDEFINED: u8 = 0x10;
const HAS_VALUE: u8 = 0x20;

impl MessageBody for FillValue {
    const KIND: MessageKind = MessageKind::FILL_VALUE;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let (allocation_time, fill_time, fill) = if r.version(1..=3)? < 3 {
            let [allocation_time, fill_time, defined] = r.array()?;
            let fill = if defined != 0 { Fill::decode(r)? } else { Fill::Undefined };
            (allocation_time, fill_time, fill)
        } else {
            let flags = r.u8()?;
            let fill = match flags & !0xf {
                0 => Fill::Zero,
                UNDEFINED => Fill::Undefined,
                HAS_VALUE => Fill::decode(r)?,
                _ => return Err(r.corrupt("its flags are invalid")),
            };
            (flags & 3, flags >> 2 & 3, fill)
        };
        let allocation_time = match allocation_time {
            1 => AllocationTime::Early,
            3 => AllocationTime::Incremental,
            _ => AllocationTime::Late,
        };
        let fill_time = match fill_time {
            0 => FillTime::OnAllocation,
            1 => FillTime::Never,
            _ => FillTime::IfSet,
        };
        Ok(Self { allocation_time, fill_time, fill })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        let (allocation_time, fill_time) = (self.allocation_time as u8, self.fill_time as u8);
        let has_value = if w.format() < FormatVersion::V18 {
            let defined = self.fill != Fill::Undefined;
            w.bytes(&[2, allocation_time, fill_time, defined.into()]);
            defined
        } else {
            let state = match self.fill {
                Fill::Undefined => UNDEFINED,
                Fill::Zero => 0,
                Fill::Value(_) => HAS_VALUE,
            };
            w.bytes(&[3, allocation_time | fill_time << 2 | state]);
            state == HAS_VALUE
        };
        if has_value {
            self.fill.encode(w);
        }
    }
}
