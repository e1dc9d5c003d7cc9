use super::*;
use crate::{FormatVersion, Writer, bytes_needed};

impl Datatype {
    /// The oldest format that can describe this type.
    pub fn required_format(&self) -> FormatVersion {
        match self.version(FormatVersion::Earliest) {
            ..=2 => FormatVersion::Earliest,
            3 => FormatVersion::V18,
            4 => FormatVersion::V112,
            _ => FormatVersion::V200,
        }
    }

    /// Whether this type has a number that lies wholly in the lower half of its bytes.
    ///
    /// libhdf5 takes that for damage, and refuses it, in a header that has no checksum.
    pub fn needs_checksum(&self) -> bool {
        let is_sparse = match &self.class {
            Class::Integer(Integer { bits, .. })
            | Class::Float(Float { bits, .. })
            | Class::Bitfield(bits) => {
                let end = usize::from(bits.offset) + usize::from(bits.precision);
                self.size > 1 && end < self.size.saturating_mul(4)
            }
            _ => false,
        };
        is_sparse || self.children().any(Self::needs_checksum)
    }

    /// The message version. A type's is at least that of every type inside it.
    fn version(&self, format: FormatVersion) -> u8 {
        // Versions 4 and 5 add classes and change nothing in the older ones.
        let packed = if format >= FormatVersion::V18 { 3 } else { 1 };
        let own = match &self.class {
            Class::Float(float) if float.bits.order == ByteOrder::Vax => 3,
            Class::Reference(ReferenceKind::Revised) => 4,
            Class::Complex(_) => 5,
            Class::Array(_) => packed.max(2),
            Class::Compound(_) | Class::Enum(_) => packed,
            _ => 1,
        };
        match self.class {
            Class::Integer(_) | Class::Float(_) | Class::String(_) => own,
            _ => self.children().map(|child| child.version(format)).fold(own, u8::max),
        }
    }

    /// Encodes a datatype message. The type must have passed [`Datatype::validate`].
    pub fn encode(&self, w: &mut Writer<'_>) {
        let version = self.version(w.format());
        let (class, flags) = self.class_and_flags();
        w.u32(class | u32::from(version) << 4 | flags << 8);
        w.u32(self.size as u32);
        match &self.class {
            Class::Integer(Integer { bits, .. }) | Class::Bitfield(bits) => encode_bits(bits, w),
            Class::Float(float) => {
                encode_bits(&float.bits, w);
                w.bytes(&[float.exponent_position, float.exponent_bits]);
                w.bytes(&[float.mantissa_position, float.mantissa_bits]);
                w.u32(float.exponent_bias);
            }
            Class::Time(bits) => w.u16(bits.precision),
            Class::String(_) | Class::Reference(_) => {}
            Class::Opaque(tag) => {
                let mut field = w.nested();
                field.bytes(tag);
                field.align();
            }
            Class::Compound(members) => {
                let width = if version < 3 { 4 } else { bytes_needed(self.size as u64) };
                for member in members.iter() {
                    encode_name(&member.name, version, w);
                    w.uint(member.offset as u64, width);
                    w.zeros(if version == 1 { 28 } else { 0 });
                    member.datatype.encode(w);
                }
            }
            Class::Enum(enumeration) => {
                enumeration.base.encode(w);
                let variants = &enumeration.variants;
                variants.iter().for_each(|variant| encode_name(&variant.name, version, w));
                variants.iter().for_each(|variant| w.bytes(&variant.value));
            }
            Class::VarString(_) => Self::integer(1, false, ByteOrder::Little).encode(w),
            Class::Sequence(base) | Class::Complex(base) => base.encode(w),
            Class::Array(array) => {
                let rank = array.shape.len() as u32;
                w.uint(rank.into(), if version < 3 { 4 } else { 1 });
                array.shape.iter().for_each(|&dim| w.u32(dim as u32));
                if version < 3 {
                    (0..rank).for_each(|axis| w.u32(axis));
                }
                array.base.encode(w);
            }
        }
    }

    fn class_and_flags(&self) -> (u32, u32) {
        match &self.class {
            Class::Integer(integer) => {
                (0, bits_flags(&integer.bits) | u32::from(integer.signed) << 3)
            }
            Class::Float(float) => {
                let layout = u32::from(float.inner_padding) << 3
                    | (float.normalization as u32) << 4
                    | u32::from(float.sign_position) << 8;
                (1, bits_flags(&float.bits) | layout)
            }
            Class::Time(bits) => (2, bits_flags(bits) & 1),
            Class::String(text) => (3, text_flags(*text)),
            Class::Bitfield(bits) => (4, bits_flags(bits)),
            Class::Opaque(tag) => (5, tag.len().next_multiple_of(8) as u32),
            Class::Compound(members) => (6, members.len() as u32),
            Class::Reference(ReferenceKind::Object) => (7, 0),
            Class::Reference(ReferenceKind::Region) => (7, 1),
            Class::Reference(ReferenceKind::Revised) => (7, 0x12),
            Class::Enum(enumeration) => (8, enumeration.variants.len() as u32),
            Class::Sequence(_) => (9, 0),
            Class::VarString(text) => (9, 1 | text_flags(*text) << 4),
            Class::Array(_) => (10, 0),
            Class::Complex(_) => (11, 1),
        }
    }
}

fn bits_flags(bits: &Bits) -> u32 {
    let order = match bits.order {
        ByteOrder::Little => 0,
        ByteOrder::Big => 1,
        ByteOrder::Vax => 0x41,
    };
    order | u32::from(bits.low_padding) << 1 | u32::from(bits.high_padding) << 2
}

fn text_flags(text: Text) -> u32 {
    text.padding as u32 | (text.charset as u32) << 4
}

fn encode_bits(bits: &Bits, w: &mut Writer<'_>) {
    w.u16(bits.offset);
    w.u16(bits.precision);
}

fn encode_name(name: &[u8], version: u8, w: &mut Writer<'_>) {
    if version < 3 { w.aligned_string(name) } else { w.c_string(name) }
}
