use super::{MessageBody, MessageKind};
use crate::{Address, Charset, Reader, Result, Writer, bytes_needed};

/// A name in a group, and what it leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// The name, which is not empty.
    pub name: Vec<u8>,
    /// The name's declared encoding.
    pub charset: Charset,
    /// The link's place in the order of creation, if the group tracks it.
    pub creation_order: Option<u64>,
    /// What the name leads to.
    pub target: LinkTarget,
}

/// What a link leads to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LinkTarget {
    /// The object whose header is at this address.
    Hard(Address),
    /// Whatever this path leads to.
    Soft(Vec<u8>),
    /// Whatever a path in another file leads to.
    External {
        /// The other file's name.
        file: Vec<u8>,
        /// The path in that file.
        path: Vec<u8>,
    },
    /// A kind of link that an application defined.
    UserDefined {
        /// The application's number for it, above 64.
        class: u8,
        /// The link's value.
        data: Vec<u8>,
    },
}

const HARD: u8 = 0;
const SOFT: u8 = 1;
const EXTERNAL: u8 = 64;

const HAS_ORDER: u8 = 0x04;
const HAS_CLASS: u8 = 0x08;
const HAS_CHARSET: u8 = 0x10;

impl LinkTarget {
    /// The size of the stored value of any link but a hard one; the format allows 65,535 bytes.
    pub fn value_size(&self) -> usize {
        match self {
            Self::Hard(_) => 0,
            Self::Soft(data) | Self::UserDefined { data, .. } => data.len(),
            Self::External { file, path } => file.len() + path.len() + 3,
        }
    }

    fn class(&self) -> u8 {
        match self {
            Self::Hard(_) => HARD,
            Self::Soft(_) => SOFT,
            Self::External { .. } => EXTERNAL,
            Self::UserDefined { class, .. } => *class,
        }
    }

    fn decode(r: &mut Reader<'_>, class: u8) -> Result<Self> {
        if class == HARD {
            return r.defined_address().map(Self::Hard);
        }
        let size = r.u16()?.into();
        let mut value = r.nested(size, MessageKind::LINK.name())?;
        match class {
            SOFT => Ok(Self::Soft(value.padded_string(size)?.to_vec())),
            EXTERNAL => {
                value.version(0..=0)?;
                let file = value.c_string()?.to_vec();
                Ok(Self::External { file, path: value.c_string()?.to_vec() })
            }
            65.. => Ok(Self::UserDefined { class, data: value.rest().to_vec() }),
            _ => Err(r.unsupported(format!("link type {class} is unknown"))),
        }
    }

    fn encode(&self, w: &mut Writer<'_>) {
        match self {
            Self::Hard(address) => w.address(*address),
            Self::Soft(data) | Self::UserDefined { data, .. } => {
                w.u16(self.value_size() as u16);
                w.bytes(data);
            }
            Self::External { file, path } => {
                w.u16(self.value_size() as u16);
                w.u8(0);
                w.c_string(file);
                w.c_string(path);
            }
        }
    }
}

/// The fields of a link message that precede its target.
struct Head<'a> {
    class: u8,
    creation_order: Option<u64>,
    charset: Charset,
    name: &'a [u8],
}

impl<'a> Head<'a> {
    fn decode(r: &mut Reader<'a>) -> Result<Self> {
        r.version(1..=1)?;
        let flags = r.u8()?;
        r.require(flags < 0x20, "its flags are invalid")?;
        let class = if flags & HAS_CLASS != 0 { r.u8()? } else { HARD };
        let creation_order = (flags & HAS_ORDER != 0).then(|| r.u64()).transpose()?;
        let charset = if flags & HAS_CHARSET != 0 { r.u8()? } else { 0 };
        let size = r.uint(1 << (flags & 3))?;
        let name = r.padded_string(size.try_into().unwrap_or(usize::MAX))?;
        r.require(!name.is_empty(), "its name is empty")?;
        Ok(Self { class, creation_order, charset: Charset::decode(charset, r)?, name })
    }
}

impl Link {
    /// Decodes only the name of a link message.
    pub fn decode_name<'a>(r: &mut Reader<'a>) -> Result<&'a [u8]> {
        Ok(Head::decode(r)?.name)
    }
}

impl MessageBody for Link {
    const KIND: MessageKind = MessageKind::LINK;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let Head { class, creation_order, charset, name } = Head::decode(r)?;
        let target = LinkTarget::decode(r, class)?;
        Ok(Self { name: name.to_vec(), charset, creation_order, target })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        let class = self.target.class();
        let width = bytes_needed(self.name.len() as u64).next_power_of_two();
        let flags = width.ilog2() as u8
            + u8::from(self.creation_order.is_some()) * HAS_ORDER
            + u8::from(class != HARD) * HAS_CLASS
            + u8::from(self.charset != Charset::Ascii) * HAS_CHARSET;
        w.bytes(&[1, flags]);
        if flags & HAS_CLASS != 0 {
            w.u8(class);
        }
        if let Some(order) = self.creation_order {
            w.u64(order);
        }
        if flags & HAS_CHARSET != 0 {
            w.u8(self.charset as u8);
        }
        w.uint(self.name.len() as u64, width);
        w.bytes(&self.name);
        self.target.encode(w);
    }
}
