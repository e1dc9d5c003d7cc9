use super::*;
use crate::{Reader, Result, bytes_needed};

impl Datatype {
    /// Decodes a datatype message, with the sizes that it states.
    #[inline]
    pub fn decode(r: &mut Reader<'_>) -> Result<Self> {
        decode_type(r, 0)
    }
}

/// The eight bytes that open every datatype.
struct Head {
    version: u8,
    flags: u32,
    size: usize,
    depth: usize,
}

impl Head {
    fn flag(&self, bit: u32) -> bool {
        self.flags >> bit & 1 != 0
    }

    fn nibble(&self, index: u32) -> u8 {
        (self.flags >> (4 * index) & 0xf) as u8
    }

    fn order(&self) -> ByteOrder {
        if self.flag(0) { ByteOrder::Big } else { ByteOrder::Little }
    }

    fn member_count(&self) -> usize {
        (self.flags & 0xffff) as usize
    }

    fn child(&self, r: &mut Reader<'_>) -> Result<Datatype> {
        decode_type(r, self.depth + 1)
    }

    fn name(&self, r: &mut Reader<'_>) -> Result<Vec<u8>> {
        let name = r.c_string()?;
        if self.version < 3 {
            r.skip(7 - name.len() % 8)?;
        }
        Ok(name.to_vec())
    }
}

/// Numbers and strings are decoded in line, since nearly every attribute has one.
#[inline(always)]
fn decode_type(r: &mut Reader<'_>, depth: usize) -> Result<Datatype> {
    if depth >= MAX_TYPE_DEPTH {
        return Err(r.unsupported(format!("types are nested more than {MAX_TYPE_DEPTH} deep")));
    }
    let word = r.u32()?;
    let version = (word >> 4 & 0xf) as u8;
    if !(1..=5).contains(&version) {
        return Err(r.unsupported(format!("version {version} is unknown")));
    }
    let head = Head { version, flags: word >> 8, size: r.u32()? as usize, depth };
    let class = match word & 0xf {
        0 => Class::Integer(Integer { bits: bits(r, &head)?, signed: head.flag(3) }),
        1 => Class::Float(float(r, &head)?),
        3 => Class::String(text(r, head.nibble(0), head.nibble(1))?),
        class => return decode_other(r, class, head),
    };
    checked(Datatype { size: head.size, class }, r)
}

#[inline(never)]
fn decode_other(r: &mut Reader<'_>, class: u32, head: Head) -> Result<Datatype> {
    let class = match class {
        2 => Class::Time(Bits { precision: r.u16()?, ..Bits::whole(0, head.order()) }),
        4 => Class::Bitfield(bits(r, &head)?),
        5 => Class::Opaque(r.padded_string((head.flags & 0xff) as usize)?.into()),
        6 => {
            let members = (0..head.member_count()).map(|_| member(r, &head));
            Class::Compound(Arc::new(members.collect::<Result<_>>()?))
        }
        7 => Class::Reference(reference(r, &head)?),
        8 => Class::Enum(Arc::new(enumeration(r, &head)?)),
        9 => variable_length(r, &head)?,
        10 => Class::Array(Arc::new(array(r, &head)?)),
        11 if head.flags & 7 == 1 => Class::Complex(Arc::new(head.child(r)?)),
        11 => return Err(r.unsupported("complex numbers must be homogeneous and rectangular")),
        class => return Err(r.unsupported(format!("class {class} is unknown"))),
    };
    let mut datatype = Datatype { size: head.size, class };
    if let Class::Array(array) = &datatype.class {
        // Old libraries left the size of an array of heap fields as it was in memory.
        if array.base.is_indirect() {
            datatype.size = array.element_count().saturating_mul(array.base.size);
        }
    }
    checked(datatype, r)
}

#[inline(always)]
fn checked(datatype: Datatype, r: &Reader<'_>) -> Result<Datatype> {
    datatype.validate_shallow().map_err(|complaint| r.corrupt(complaint))?;
    Ok(datatype)
}

#[inline]
fn bits(r: &mut Reader<'_>, head: &Head) -> Result<Bits> {
    Ok(Bits {
        order: head.order(),
        offset: r.u16()?,
        precision: r.u16()?,
        low_padding: head.flag(1),
        high_padding: head.flag(2),
    })
}

#[inline]
fn float(r: &mut Reader<'_>, head: &Head) -> Result<Float> {
    let mut bits = bits(r, head)?;
    if head.version >= 3 && head.flag(6) {
        r.require(head.flag(0), "the byte order is invalid")?;
        bits.order = ByteOrder::Vax;
    }
    let normalization = match head.nibble(1) & 3 {
        0 => Normalization::None,
        1 => Normalization::MsbSet,
        2 => Normalization::Implied,
        _ => return Err(r.corrupt("the mantissa's normalisation is invalid")),
    };
    Ok(Float {
        bits,
        inner_padding: head.flag(3),
        normalization,
        sign_position: (head.flags >> 8) as u8,
        exponent_position: r.u8()?,
        exponent_bits: r.u8()?,
        mantissa_position: r.u8()?,
        mantissa_bits: r.u8()?,
        exponent_bias: r.u32()?,
    })
}

#[inline]
fn text(r: &Reader<'_>, padding: u8, charset: u8) -> Result<Text> {
    let padding = match padding {
        0 => StringPadding::NullTerminated,
        1 => StringPadding::NullPadded,
        2 => StringPadding::SpacePadded,
        _ => return Err(r.unsupported(format!("string padding {padding} is unknown"))),
    };
    Ok(Text { padding, charset: Charset::decode(charset, r)? })
}

fn member(r: &mut Reader<'_>, head: &Head) -> Result<Member> {
    let name = head.name(r)?;
    let width = if head.version < 3 { 4 } else { bytes_needed(head.size as u64) };
    let offset = r.uint(width)? as usize;
    let mut shape = Dims::new();
    if head.version == 1 {
        // Before array types existed, a member carried up to four dimensions of its own.
        let rank = r.u8()?.into();
        r.require(rank <= 4, "a member has more than four dimensions")?;
        r.skip(11)?;
        shape = dimensions(r, 4)?;
        shape.truncate(rank);
    }
    let mut datatype = head.child(r)?;
    if !shape.is_empty() {
        datatype = Datatype::array(datatype, &shape);
        datatype.validate_shallow().map_err(|complaint| r.corrupt(complaint))?;
    }
    Ok(Member { name, offset, datatype })
}

fn dimensions(r: &mut Reader<'_>, rank: usize) -> Result<Dims> {
    (0..rank).map(|_| r.uint(4)).collect()
}

fn reference(r: &Reader<'_>, head: &Head) -> Result<ReferenceKind> {
    match (head.nibble(0), head.nibble(1)) {
        (0, _) => Ok(ReferenceKind::Object),
        (1, _) => Ok(ReferenceKind::Region),
        (2..=4, 1) => Ok(ReferenceKind::Revised),
        (kind, version) => {
            Err(r.unsupported(format!("reference type {kind}, version {version}, is unknown")))
        }
    }
}

fn enumeration(r: &mut Reader<'_>, head: &Head) -> Result<Enumeration> {
    let base = head.child(r)?;
    let names = (0..head.member_count()).map(|_| head.name(r)).collect::<Result<Vec<_>>>()?;
    let variants = names
        .into_iter()
        .map(|name| Ok(Variant { name, value: r.bytes(base.size)?.to_vec() }))
        .collect::<Result<_>>()?;
    Ok(Enumeration { base, variants })
}

fn variable_length(r: &mut Reader<'_>, head: &Head) -> Result<Class> {
    let base = head.child(r)?;
    match head.nibble(0) {
        0 => Ok(Class::Sequence(Arc::new(base))),
        1 => Ok(Class::VarString(text(r, head.nibble(1), head.nibble(2))?)),
        kind => Err(r.unsupported(format!("variable-length kind {kind} is unknown"))),
    }
}

fn array(r: &mut Reader<'_>, head: &Head) -> Result<Array> {
    let rank = r.u8()?.into();
    let padded = head.version < 3;
    r.skip(if padded { 3 } else { 0 })?;
    let shape = dimensions(r, rank)?;
    // The permutation was never implemented.
    r.skip(if padded { 4 * rank } else { 0 })?;
    Ok(Array { shape, base: head.child(r)? })
}
