//! Datatypes and dataspaces in XML.

use h5x_core::format::{
    Bits, ByteOrder, Charset, Class, Dataspace, Datatype, Enumeration, StringPadding, Text,
    UNLIMITED,
};

use super::{Document, Named, Xid};
use crate::text::native::variant_text;
use crate::text::{Escaped, Holder, Piece, text};

/// ` KEY="NUMBER"`.
pub(super) fn number(key: &str, value: impl Piece) -> Vec<u8> {
    text!(" ", key, "=\"", value, "\"")
}

fn order(bits: &Bits) -> Named<'static> {
    let name: &[u8] = match bits.order {
        ByteOrder::Little => b"LE",
        ByteOrder::Big => b"BE",
        ByteOrder::Vax => b"VAX",
    };
    Named("ByteOrder", name)
}

fn string(size: impl Piece, properties: &Text) -> Vec<u8> {
    let charset: &[u8] = match properties.charset {
        Charset::Ascii => b"H5T_CSET_ASCII",
        Charset::Utf8 => b"unknown_cset",
    };
    let padding: &[u8] = match properties.padding {
        StringPadding::NullTerminated => b"H5T_STR_NULLTERM",
        StringPadding::NullPadded => b"H5T_STR_NULLPAD",
        StringPadding::SpacePadded => b"H5T_STR_SPACEPAD",
    };
    let (charset, padding) = (Named("Cset", charset), Named("StrPad", padding));
    text!("StringType", charset, number("StrSize", size), padding, "/")
}

impl Document<'_, '_> {
    pub(super) fn dataspace(&mut self, level: usize, space: &Dataspace) {
        self.element(level, "Dataspace", "", |this| match space.rank() {
            0 if space.is_null() => this.line(level + 1, "<!-- unknown dataspace -->"),
            0 => this.tag(level + 1, "ScalarDataspace /"),
            rank => this.element(level + 1, "SimpleDataspace", number("Ndims", rank), |this| {
                for (&dim, &limit) in space.shape().iter().zip(space.max_shape()) {
                    let limit = if limit == UNLIMITED { text!("UNLIMITED") } else { text!(limit) };
                    let (dim, limit) = (number("DimSize", dim), number("MaxDimSize", limit));
                    this.tag(level + 2, text!("Dimension ", dim, limit, "/"));
                }
            }),
        });
    }

    /// Prints the type of a dataset or attribute, or points to the committed one that it shares.
    pub(super) fn element_type(&mut self, level: usize, holder: Holder<'_>) {
        let pointer = holder.committed_type().and_then(|address| {
            let catalog = self.printer.catalogs.of(holder.file());
            match catalog.path(address) {
                Some(path) => Some(text!(Xid(address), Named("H5Path", &path), " ")),
                None => catalog.first_user(address).map(|dataset| text!(Xid(dataset))),
            }
        });
        match pointer {
            Some(pointer) => self.tag(level, text!("NamedDataTypePtr", pointer, "/")),
            None => self.datatype(level, holder.datatype()),
        }
    }

    pub(super) fn datatype(&mut self, level: usize, datatype: &Datatype) {
        self.element(level, "DataType", "", |this| this.definition(level + 1, datatype));
    }

    fn definition(&mut self, level: usize, datatype: &Datatype) {
        let (size, inner) = (number("Size", datatype.size), level + 1);
        let atom = match &datatype.class {
            Class::Integer(integer) => {
                let sign = number("Sign", if integer.signed { "true" } else { "false" });
                text!("IntegerType", order(&integer.bits), sign, size, " /")
            }
            Class::Float(float) => text!(
                "FloatType",
                order(&float.bits),
                size,
                number("SignBitLocation", float.sign_position),
                number("ExponentBits", float.exponent_bits),
                number("ExponentLocation", float.exponent_position),
                number("MantissaBits", float.mantissa_bits),
                number("MantissaLocation", float.mantissa_position),
                " /"
            ),
            Class::Time(_) => text!("TimeType /"),
            Class::String(properties) => string(datatype.size, properties),
            Class::VarString(properties) => string("H5T_VARIABLE", properties),
            Class::Bitfield(bits) => text!("BitfieldType", order(bits), size, "/"),
            Class::Opaque(tag) => text!("OpaqueType", Named("Tag", tag), size, "/"),
            Class::Reference(_) => {
                return self.element(level, "AtomicType", "", |this| {
                    this.element(inner, "ReferenceType", "", |this| {
                        this.tag(inner + 1, "ObjectReferenceType /");
                    });
                });
            }
            Class::Enum(enumeration) => {
                return self.element(level, "AtomicType", "", |this| {
                    this.enumeration(inner, enumeration);
                });
            }
            Class::Compound(members) => {
                return self.element(level, "CompoundType", "", |this| {
                    for member in members.iter() {
                        this.element(inner, "Field", Named("FieldName", &member.name), |this| {
                            this.datatype(inner + 1, &member.datatype);
                        });
                    }
                });
            }
            Class::Array(array) => {
                let rank = number("Ndims", array.shape.len());
                return self.element(level, "ArrayType", rank, |this| {
                    for dim in &array.shape {
                        this.tag(inner, text!("ArrayDimension", number("DimSize", dim), "/"));
                    }
                    this.datatype(inner, &array.base);
                });
            }
            Class::Sequence(base) => {
                return self.element(level, "VLType", "", |this| this.datatype(inner, base));
            }
            Class::Complex(part) => {
                return self.element(level, "ComplexNumberType", "", |this| {
                    this.datatype(inner, part);
                });
            }
        };
        self.element(level, "AtomicType", "", |this| this.tag(inner, atom));
    }

    fn enumeration(&mut self, level: usize, enumeration: &Enumeration) {
        self.element(level, "EnumType", number("Nelems", enumeration.variants.len()), |this| {
            this.element(level, "DataType", "", |this| this.definition(level, &enumeration.base));
            for variant in &enumeration.variants {
                let name = text!(Escaped::Content(&variant.name));
                let value = text!(variant_text(enumeration, variant));
                for (element, content) in [("EnumElement", name), ("EnumValue", value)] {
                    this.element(level + 1, element, "", |this| {
                        this.flow.level = level + 2;
                        this.flow.heading(this.printer.console.out(), content);
                    });
                }
            }
        });
    }
}
