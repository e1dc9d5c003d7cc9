//! Types as libhdf5 lays them out in the memory of a 64-bit C program.

use super::*;

impl Datatype {
    /// The x87's extended precision, which is C's `long double` on x86-64.
    pub const fn f80(order: ByteOrder) -> Self {
        let float = Float { normalization: Normalization::None, ..Float::ieee(15, 64, order) };
        Self { size: 16, class: Class::Float(float) }
    }

    /// This type with C's pointers and references in place of a file's heap addresses.
    #[must_use]
    pub fn for_c(&self) -> Self {
        self.resize_indirect(&|class| match class {
            Class::VarString(_) | Class::Reference(ReferenceKind::Object) => 8,
            Class::Reference(ReferenceKind::Region) => 12,
            Class::Reference(ReferenceKind::Revised) => 64,
            _ => 16,
        })
    }

    /// The nearest type made of C's own numbers and structs, to one that is laid out
    /// [for C](Self::for_c). Floats of more than 8 bytes become `long_double`.
    #[must_use]
    pub fn native(&self, order: ByteOrder, long_double: &Self) -> Self {
        Machine { order, long_double }.aligned(self).0
    }
}

impl Enumeration {
    /// The number that `variant` stands for, if it is within 127 bits.
    pub fn number(&self, variant: &Variant) -> i128 {
        let Class::Integer(integer) = self.base.class else { return 0 };
        let mut bytes = variant.value.clone();
        if integer.bits.order == ByteOrder::Big {
            bytes.reverse();
        }
        bytes.resize(16, 0);
        let word = u128::from_le_bytes(bytes.first_chunk().copied().unwrap_or_default());
        let unused = 128u32.saturating_sub(integer.bits.precision.into());
        let top = word.unbounded_shr(integer.bits.offset.into()).unbounded_shl(unused);
        if integer.signed {
            top.cast_signed().unbounded_shr(unused)
        } else {
            top.unbounded_shr(unused).cast_signed()
        }
    }
}

struct Machine<'a> {
    order: ByteOrder,
    long_double: &'a Datatype,
}

impl Machine<'_> {
    /// A C type and its alignment.
    fn aligned(&self, datatype: &Datatype) -> (Datatype, usize) {
        let size_for =
            |bits: &Bits| usize::from(bits.precision).div_ceil(8).next_power_of_two().min(8);
        let number = |datatype: Datatype| (datatype.clone(), datatype.size);
        match &datatype.class {
            Class::Integer(integer) => {
                number(Datatype::integer(size_for(&integer.bits), integer.signed, self.order))
            }
            Class::Bitfield(bits) => {
                let size = size_for(bits);
                number(Datatype { size, class: Class::Bitfield(Bits::whole(size, self.order)) })
            }
            Class::Float(_) => number(match datatype.size {
                ..=4 => Datatype::f32(self.order),
                5..=8 => Datatype::f64(self.order),
                _ => self.long_double.clone(),
            }),
            Class::Complex(part) => {
                let (part, alignment) = self.aligned(part);
                (Datatype::complex(part), alignment)
            }
            Class::Enum(enumeration) => match self.aligned(&enumeration.base).0 {
                base if base == enumeration.base => number(datatype.clone()),
                base => number(self.enumeration(enumeration, base)),
            },
            Class::Array(array) => {
                let (base, alignment) = self.aligned(&array.base);
                (Datatype::array(base, &array.shape), alignment)
            }
            Class::Sequence(base) => {
                let class = Class::Sequence(Arc::new(self.aligned(base).0));
                (Datatype { class, ..*datatype }, 8)
            }
            Class::Compound(members) => self.record(members),
            Class::Reference(ReferenceKind::Region) => (datatype.clone(), 1),
            Class::VarString(_) | Class::Reference(_) => (datatype.clone(), 8),
            Class::String(_) | Class::Opaque(_) | Class::Time(_) => (datatype.clone(), 1),
        }
    }

    fn enumeration(&self, enumeration: &Enumeration, base: Datatype) -> Datatype {
        let variants = enumeration.variants.iter().map(|variant| {
            let mut value = enumeration.number(variant).to_le_bytes()[..base.size].to_vec();
            if self.order == ByteOrder::Big {
                value.reverse();
            }
            Variant { name: variant.name.clone(), value }
        });
        let variants = variants.collect();
        Datatype::enumeration(base, variants)
    }

    fn record(&self, members: &[Member]) -> (Datatype, usize) {
        let round_up = |end: usize, to| end.checked_next_multiple_of(to).unwrap_or(usize::MAX);
        let (mut end, mut widest) = (0, 1);
        let members = members.iter().map(|member| {
            let (datatype, alignment) = self.aligned(&member.datatype);
            let offset = round_up(end, alignment);
            end = offset.saturating_add(datatype.size);
            widest = widest.max(alignment);
            Member { name: member.name.clone(), offset, datatype }
        });
        let members: Vec<_> = members.collect();
        (Datatype::compound(round_up(end, widest).max(1), members), widest)
    }
}
