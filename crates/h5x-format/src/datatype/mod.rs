//! Datatypes: what the bytes of one element mean.

mod atomic;
mod c_layout;
mod decode;
mod encode;
mod validate;

use std::sync::Arc;

pub use atomic::*;
pub use validate::MAX_TYPE_DEPTH;

use crate::{Dims, GlobalHeapId, Widths, checked_product};

/// The type of an element. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Datatype {
    /// The bytes that one element takes.
    pub size: usize,
    /// What those bytes mean.
    pub class: Class,
}

/// The class of a datatype, with its properties.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// A fixed-point number.
    Integer(Integer),
    /// A floating-point number.
    Float(Float),
    /// A date or time, to which the format gives no further meaning.
    Time(Bits),
    /// Text of a fixed number of bytes.
    String(Text),
    /// A field of bits.
    Bitfield(Bits),
    /// Uninterpreted bytes, with a tag that describes them.
    Opaque(Arc<[u8]>),
    /// A record of named members.
    Compound(Arc<Vec<Member>>),
    /// A pointer to an object, a region of a dataset or an attribute.
    Reference(ReferenceKind),
    /// Integers with names.
    Enum(Arc<Enumeration>),
    /// Text of any length, kept in a heap.
    VarString(Text),
    /// Any number of elements, kept in a heap.
    Sequence(Arc<Datatype>),
    /// A fixed number of elements.
    Array(Arc<Array>),
    /// Two floats of this type: the real part, then the imaginary part.
    Complex(Arc<Datatype>),
}

/// One member of a compound type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// The member's name.
    pub name: Vec<u8>,
    /// Where it starts in the record.
    pub offset: usize,
    /// Its type.
    pub datatype: Datatype,
}

/// The properties of an enumeration.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Enumeration {
    /// The integer type of the values.
    pub base: Datatype,
    /// The named values, in stored order.
    pub variants: Vec<Variant>,
}

/// One named value of an enumeration.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The value's name.
    pub name: Vec<u8>,
    /// The value, as an element of the base type.
    pub value: Vec<u8>,
}

/// The properties of an array type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// The array's dimensions.
    pub shape: Dims,
    /// The type of its elements.
    pub base: Datatype,
}

impl Array {
    /// The number of elements, saturating.
    pub fn element_count(&self) -> usize {
        checked_product(&self.shape).and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX)
    }
}

impl Datatype {
    /// An integer that fills `size` bytes.
    pub const fn integer(size: usize, signed: bool, order: ByteOrder) -> Self {
        Self { size, class: Class::Integer(Integer { bits: Bits::whole(size, order), signed }) }
    }

    /// A float of `size` bytes laid out as IEEE 754's are: sign, exponent, implied leading one.
    pub const fn float(
        size: usize,
        exponent_bits: u8,
        mantissa_bits: u8,
        order: ByteOrder,
    ) -> Self {
        Self { size, class: Class::Float(Float::ieee(exponent_bits, mantissa_bits, order)) }
    }

    /// IEEE 754 half precision.
    pub const fn f16(order: ByteOrder) -> Self {
        Self::float(2, 5, 10, order)
    }

    /// The bfloat16 format.
    pub const fn bf16(order: ByteOrder) -> Self {
        Self::float(2, 8, 7, order)
    }

    /// IEEE 754 single precision.
    pub const fn f32(order: ByteOrder) -> Self {
        Self::float(4, 8, 23, order)
    }

    /// IEEE 754 double precision.
    pub const fn f64(order: ByteOrder) -> Self {
        Self::float(8, 11, 52, order)
    }

    /// Text of `size` bytes.
    pub const fn string(size: usize, padding: StringPadding, charset: Charset) -> Self {
        Self { size, class: Class::String(Text { padding, charset }) }
    }

    /// Text of any length, sized for a file with 8-byte addresses.
    pub const fn var_string(charset: Charset) -> Self {
        let text = Text { padding: StringPadding::NullTerminated, charset };
        Self { size: 16, class: Class::VarString(text) }
    }

    /// Any number of `base` elements, sized for a file with 8-byte addresses.
    pub fn sequence(base: Self) -> Self {
        Self { size: 16, class: Class::Sequence(Arc::new(base)) }
    }

    /// A reference, sized for a file with 8-byte addresses.
    pub fn reference(kind: ReferenceKind) -> Self {
        Self { size: kind.size(Widths::default()), class: Class::Reference(kind) }
    }

    /// An array of `base` elements.
    pub fn array(base: Self, shape: &[u64]) -> Self {
        let array = Array { shape: shape.into(), base };
        let size = array.element_count().saturating_mul(array.base.size);
        Self { size, class: Class::Array(Arc::new(array)) }
    }

    /// A complex number whose parts are of type `part`.
    pub fn complex(part: Self) -> Self {
        Self { size: part.size.saturating_mul(2), class: Class::Complex(Arc::new(part)) }
    }

    /// A record of `size` bytes.
    pub fn compound(size: usize, members: impl Into<Vec<Member>>) -> Self {
        Self { size, class: Class::Compound(Arc::new(members.into())) }
    }

    /// A record of these members, in this order and without gaps.
    pub fn packed(members: impl IntoIterator<Item = (impl Into<Vec<u8>>, Self)>) -> Self {
        let mut size = 0usize;
        let members = members.into_iter().map(|(name, datatype)| {
            let offset = size;
            size = size.saturating_add(datatype.size);
            Member { name: name.into(), offset, datatype }
        });
        let members: Vec<Member> = members.collect();
        Self::compound(size, members)
    }

    /// An enumeration over the integer type `base`.
    pub fn enumeration(base: Self, variants: Vec<Variant>) -> Self {
        Self { size: base.size, class: Class::Enum(Arc::new(Enumeration { base, variants })) }
    }

    /// The type that an enumeration, sequence, array or complex type is built on.
    pub fn base(&self) -> Option<&Self> {
        match &self.class {
            Class::Enum(enumeration) => Some(&enumeration.base),
            Class::Array(array) => Some(&array.base),
            Class::Sequence(base) | Class::Complex(base) => Some(base),
            _ => None,
        }
    }

    /// The members of a compound type; none for any other.
    pub fn members(&self) -> &[Member] {
        match &self.class {
            Class::Compound(members) => members,
            _ => &[],
        }
    }

    /// The types directly nested in this one.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.base().into_iter().chain(self.members().iter().map(|member| &member.datatype))
    }

    /// Whether `test` holds for this type's class or that of any nested in it.
    pub fn contains(&self, test: &impl Fn(&Class) -> bool) -> bool {
        test(&self.class) || self.children().any(|child| child.contains(test))
    }

    /// Whether elements hold addresses, so that their bytes mean nothing outside their file.
    #[inline]
    pub fn is_indirect(&self) -> bool {
        match self.class {
            Class::VarString(_) | Class::Sequence(_) | Class::Reference(_) => true,
            Class::Compound(_) | Class::Array(_) => self.children().any(Self::is_indirect),
            _ => false,
        }
    }

    /// Whether the types differ at most in the order in which they list members and values, and in
    /// how they declare text of any length. libhdf5 calls such types equal.
    pub fn is_equivalent(&self, other: &Self) -> bool {
        self.size == other.size
            && match (&self.class, &other.class) {
                (Class::Compound(a), Class::Compound(b)) => {
                    let same = |a: &Member, b: &Member| {
                        a.offset == b.offset && a.datatype.is_equivalent(&b.datatype)
                    };
                    Arc::ptr_eq(a, b) || same_by_name(a, b, |member| &member.name, same)
                }
                (Class::Enum(a), Class::Enum(b)) => {
                    a.base == b.base
                        && same_by_name(&a.variants, &b.variants, |v| &v.name, Variant::eq)
                }
                (Class::Array(a), Class::Array(b)) => {
                    a.shape == b.shape && a.base.is_equivalent(&b.base)
                }
                (Class::Sequence(a), Class::Sequence(b)) => a.is_equivalent(b),
                (Class::VarString(_), Class::VarString(_)) => true,
                (a, b) => a == b,
            }
    }

    /// This type as a file with these widths stores it.
    #[must_use]
    pub fn for_file(&self, widths: Widths) -> Self {
        self.resize_indirect(&|class| match class {
            Class::Reference(kind) => kind.size(widths),
            _ => 4 + GlobalHeapId::size(widths),
        })
    }

    /// This type with each variable-length or reference field given the size that `size_of` names.
    ///
    /// As in libhdf5, members of a compound that holds such fields are sorted by offset, and the
    /// gaps between them are kept.
    #[must_use]
    pub fn resize_indirect(&self, size_of: &impl Fn(&Class) -> usize) -> Self {
        match &self.class {
            Class::VarString(_) | Class::Reference(_) => {
                Self { size: size_of(&self.class), class: self.class.clone() }
            }
            Class::Sequence(base) => {
                Self { size: size_of(&self.class), ..Self::sequence(base.resize_indirect(size_of)) }
            }
            Class::Array(array) if self.is_indirect() => {
                Self::array(array.base.resize_indirect(size_of), &array.shape)
            }
            Class::Compound(members) if self.is_indirect() => {
                let mut members = members.to_vec();
                members.sort_by_key(|member| member.offset);
                let (mut old_end, mut new_end) = (0usize, 0usize);
                for member in &mut members {
                    let gap = member.offset.saturating_sub(old_end);
                    old_end = member.offset.saturating_add(member.datatype.size);
                    member.datatype = member.datatype.resize_indirect(size_of);
                    member.offset = new_end.saturating_add(gap);
                    new_end = member.offset.saturating_add(member.datatype.size);
                }
                Self::compound(new_end.saturating_add(self.size.saturating_sub(old_end)), members)
            }
            _ => self.clone(),
        }
    }
}

/// Whether both lists have the same names, and `same` holds for the two items of each name.
fn same_by_name<T>(
    a: &[T],
    b: &[T],
    name: impl Fn(&T) -> &Vec<u8>,
    same: impl Fn(&T, &T) -> bool,
) -> bool {
    if a.len() != b.len() {
        return false;
    }
    if a.iter().map(&name).eq(b.iter().map(&name)) {
        return a.iter().zip(b).all(|(a, b)| same(a, b));
    }
    let [a, b] = [a, b].map(|items| {
        let mut sorted: Vec<&T> = items.iter().collect();
        sorted.sort_unstable_by_key(|item| name(item));
        sorted
    });
    a.into_iter().zip(b).all(|(a, b)| name(a) == name(b) && same(a, b))
}
