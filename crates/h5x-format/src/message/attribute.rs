use crate::{Charset, FormatVersion, Reader, Result, Writer};

/// A message nested in an attribute message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NestedMessage<'a> {
    /// Whether the bytes are a [`Shared`](super::Shared) pointer to the real message.
    pub shared: bool,
    /// The encoded message.
    pub bytes: &'a [u8],
}

/// A view of an attribute message, which leaves its type and shape undecoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttributeMessage<'a> {
    /// The attribute's name.
    pub name: &'a [u8],
    /// The name's declared encoding.
    pub charset: Charset,
    /// The type of its elements.
    pub datatype: NestedMessage<'a>,
    /// Its shape.
    pub dataspace: NestedMessage<'a>,
    /// Its elements, perhaps followed by padding.
    pub data: &'a [u8],
}

impl<'a> AttributeMessage<'a> {
    /// Whether a glance at the message `body` shows that its name is not `name`.
    #[inline]
    pub fn has_other_name(body: &[u8], name: &[u8]) -> bool {
        let stored = match body {
            [1 | 2, ..] => body.get(8..),
            [3, ..] => body.get(9..),
            _ => None,
        };
        stored.is_some_and(|stored| stored.iter().zip(name).any(|(a, b)| a != b))
    }

    /// Decodes the rest of `r` as an attribute message.
    #[inline]
    pub fn decode(r: &mut Reader<'a>) -> Result<Self> {
        let version = r.version(1..=3)?;
        let flags = r.u8()? & if version == 1 { 0 } else { 0xff };
        r.require(flags <= 3, "its flags are invalid")?;
        let sizes = [r.u16()?, r.u16()?, r.u16()?].map(usize::from);
        let charset = if version == 3 { r.u8()? } else { 0 };
        let padded = |size: usize| if version == 1 { size.next_multiple_of(8) } else { size };
        let [name_size, type_size, space_size] = sizes.map(padded);
        let name = r.padded_string(sizes[0])?;
        r.skip(name_size - sizes[0])?;
        Ok(Self {
            name,
            charset: Charset::decode(charset, r)?,
            datatype: NestedMessage { shared: flags & 1 != 0, bytes: r.bytes(type_size)? },
            dataspace: NestedMessage { shared: flags & 2 != 0, bytes: r.bytes(space_size)? },
            data: r.rest(),
        })
    }

    /// Whether the name, type and shape each fit their 16-bit size field.
    pub fn is_encodable(&self) -> bool {
        self.sizes().iter().all(|&size| size <= 0xffff)
    }

    fn sizes(&self) -> [usize; 3] {
        [self.name.len() + 1, self.datatype.bytes.len(), self.dataspace.bytes.len()]
    }

    /// Encodes the message.
    pub fn encode(&self, w: &mut Writer<'_>) {
        let flags = u8::from(self.datatype.shared) | u8::from(self.dataspace.shared) << 1;
        let modern = w.format() >= FormatVersion::V18 || self.charset != Charset::Ascii;
        let version = if modern { 3 } else { 1 + flags.min(1) };
        let mut w = w.nested();
        w.bytes(&[version, flags]);
        self.sizes().iter().for_each(|&size| w.u16(size as u16));
        if version == 3 {
            w.u8(self.charset as u8);
        }
        w.c_string(self.name);
        for field in [self.datatype.bytes, self.dataspace.bytes, self.data] {
            if version == 1 {
                w.align();
            }
            w.bytes(field);
        }
    }
}
