use super::{Bits, ByteOrder, Class, Datatype, Float, Member};
use crate::MAX_RANK;

/// How deeply types may nest.
pub const MAX_TYPE_DEPTH: usize = 64;

type Verdict = Result<(), &'static str>;

fn require(condition: bool, complaint: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(complaint) }
}

impl Datatype {
    /// Checks that the type can be stored and that every field lies inside its element.
    ///
    /// Decoded types have passed this check. The error says what is wrong.
    pub fn validate(&self) -> Result<(), &'static str> {
        self.validate_below(0)
    }

    fn validate_below(&self, depth: usize) -> Verdict {
        require(depth < MAX_TYPE_DEPTH, "types are nested more than 64 deep")?;
        self.children().try_for_each(|child| child.validate_below(depth + 1))?;
        self.validate_shallow()
    }

    pub(super) fn validate_shallow(&self) -> Verdict {
        require(self.size > 0, "the size is zero")?;
        require(u32::try_from(self.size).is_ok(), "an element takes 4 GiB or more")?;
        match &self.class {
            Class::Integer(super::Integer { bits, .. })
            | Class::Bitfield(bits)
            | Class::Time(bits) => {
                require(bits.order != ByteOrder::Vax, "only floats have VAX order")?;
                self.validate_bits(bits)
            }
            Class::Float(float) => self.validate_float(float),
            Class::Opaque(tag) => require(tag.len() <= 248, "the tag is longer than 248 bytes"),
            Class::Compound(members) => self.validate_members(members),
            Class::Enum(enumeration) => {
                let (base, variants) = (&enumeration.base, &enumeration.variants);
                let is_integer = matches!(base.class, Class::Integer(_) | Class::Bitfield(_));
                require(is_integer, "an enumeration's base is not an integer")?;
                require(variants.len() <= 0xffff, "it has more than 65,535 values")?;
                let sized = variants.iter().all(|variant| variant.value.len() == base.size);
                require(sized && base.size == self.size, "its size is not that of its base")?;
                variants.iter().try_for_each(|variant| validate_name(&variant.name))
            }
            Class::Array(array) => {
                require((1..=MAX_RANK).contains(&array.shape.len()), "an array's rank is invalid")?;
                let size = array.element_count().checked_mul(array.base.size);
                require(size == Some(self.size), "an array's size does not match its shape")
            }
            Class::Complex(part) => {
                require(matches!(part.class, Class::Float(_)), "a complex part is not a float")?;
                require(part.size * 2 == self.size, "a complex size is not twice its part's")
            }
            Class::String(_) | Class::Reference(_) | Class::VarString(_) | Class::Sequence(_) => {
                Ok(())
            }
        }
    }

    fn validate_bits(&self, bits: &Bits) -> Verdict {
        require(bits.precision > 0, "the precision is zero")?;
        let end = u64::from(bits.offset) + u64::from(bits.precision);
        require(end <= self.size as u64 * 8, "the value's bits do not fit the element")
    }

    fn validate_float(&self, float: &Float) -> Verdict {
        self.validate_bits(&float.bits)?;
        let even = float.bits.order != ByteOrder::Vax || self.size.is_multiple_of(2);
        require(even, "a VAX float's size is odd")?;
        let fields = [
            (float.sign_position, 1),
            (float.exponent_position, float.exponent_bits),
            (float.mantissa_position, float.mantissa_bits),
        ];
        let fits = |&(position, width): &(u8, u8)| {
            width > 0 && u64::from(position) + u64::from(width) <= self.size as u64 * 8
        };
        require(fields.iter().all(fits), "a float's field does not fit the element")
    }

    fn validate_members(&self, members: &[Member]) -> Verdict {
        require((1..=0xffff).contains(&members.len()), "a compound needs 1 to 65,535 members")?;
        members.iter().try_for_each(|member| validate_name(&member.name))?;
        let mut sorted: Vec<&Member> = members.iter().collect();
        sorted.sort_unstable_by_key(|member| member.offset);
        let mut end = 0;
        for member in &sorted {
            require(member.offset >= end, "members overlap")?;
            end = member.offset.saturating_add(member.datatype.size);
        }
        require(end <= self.size, "a member lies outside the record")?;
        sorted.sort_unstable_by_key(|member| &member.name);
        require(sorted.windows(2).all(|pair| pair[0].name != pair[1].name), "members share a name")
    }
}

fn validate_name(name: &[u8]) -> Verdict {
    require(!name.contains(&0), "a name holds a NUL")
}
