//! Datatypes in the words of `ls --verbose`.

use h5x_core::format::{
    Bits, ByteOrder, Charset, Class, Datatype, Float, Integer, Normalization, ReferenceKind,
    StringPadding, Text,
};

use crate::text::native::{KnownFloat, is_standard, known_float, size_and_order, variant_text};
use crate::text::{Bare, Joined, Piece, Quotable, Spaces, put, text};

/// A number and its unit, which is made plural as needed.
pub(super) struct Counted<'a>(pub(super) u64, pub(super) &'a str);

impl Piece for Counted<'_> {
    fn append_to(&self, out: &mut Vec<u8>) {
        put!(out, self.0, " ", self.1, if self.0 == 1 { "" } else { "s" });
    }
}

/// The description of an opened type.
#[derive(Clone, Copy)]
pub(super) struct Description<'a> {
    pub(super) datatype: &'a Datatype,
    /// The indentation of every line but the first.
    pub(super) indent: usize,
    /// Whether types are named as C names them, where it has them.
    pub(super) c_names: bool,
}

impl Piece for Description<'_> {
    fn append_to(&self, out: &mut Vec<u8>) {
        if let Some(name) = c_name(self.datatype).filter(|_| self.c_names) {
            return put!(out, "native ", name);
        }
        let size = self.datatype.size;
        let (outer, inner) = (Spaces(self.indent), Spaces(self.indent + 4));
        let nested = |datatype| Description { datatype, indent: self.indent + 4, ..*self };
        match &self.datatype.class {
            Class::Integer(Integer { bits, signed }) => {
                self.number(out, bits, if *signed { "integer" } else { "unsigned integer" });
            }
            Class::Bitfield(bits) => self.number(out, bits, "bitfield"),
            Class::Float(float) => self.float(out, float),
            Class::Complex(part) => put!(out, "complex number of\n", inner, nested(part)),
            Class::Time(_) => put!(out, size, "-byte class-2 unknown"),
            Class::String(properties) => put!(out, size, "-byte ", string(properties)),
            Class::VarString(properties) => put!(out, "variable-length ", string(properties)),
            Class::Opaque(tag) => {
                put!(out, size, "-byte opaque type\n", outer, "(tag = \"", Quotable(tag), "\")");
            }
            Class::Reference(ReferenceKind::Object) => put!(out, "object reference"),
            Class::Reference(ReferenceKind::Region) => put!(out, "dataset region reference"),
            Class::Reference(ReferenceKind::Revised) => put!(out, "standard reference"),
            Class::Sequence(base) => put!(out, "variable length of\n", inner, nested(base)),
            Class::Array(array) => {
                put!(out, "[", Joined(&array.shape[..], ","), "] ", nested(&array.base));
            }
            Class::Compound(members) => {
                put!(out, "struct {");
                for member in members.iter() {
                    let name = text!(Quotable(&member.name));
                    put!(out, "\n", inner, "\"", name, "\"", padding_after(&name));
                    put!(out, format_args!(" +{:<4} ", member.offset), nested(&member.datatype));
                }
                put!(out, "\n", outer, "} ", Counted(size as u64, "byte"));
            }
            Class::Enum(enumeration) => {
                put!(out, "enum ", nested(&enumeration.base), " {");
                for variant in &enumeration.variants {
                    let (name, value) =
                        (text!(Bare(&variant.name)), variant_text(enumeration, variant));
                    put!(out, "\n", inner, name, padding_after(&name), " = ", value);
                }
                if enumeration.variants.is_empty() {
                    put!(out, "\n", inner, " <empty>");
                }
                put!(out, "\n", outer, "}");
            }
        }
    }
}

fn padding_after(name: &[u8]) -> Spaces {
    Spaces(16usize.saturating_sub(name.len()))
}

impl Description<'_> {
    fn remark(&self, out: &mut Vec<u8>, remark: Vec<u8>) {
        put!(out, "\n", Spaces(self.indent), "(", remark, ")");
    }

    fn number(&self, out: &mut Vec<u8>, bits: &Bits, kind: &str) {
        put!(out, size_and_order(self.datatype.size, bits), " ", kind);
        let (offset, precision) = (u64::from(bits.offset), u64::from(bits.precision));
        let total = (self.datatype.size as u64).saturating_mul(8);
        if precision == total {
            return;
        }
        self.remark(
            out,
            text!(Counted(precision, "bit"), " of precision beginning at bit ", offset),
        );
        let end = offset + precision;
        let gaps =
            [(0, offset, bits.low_padding), (end, total.saturating_sub(end), bits.high_padding)];
        let gaps = gaps.iter().filter(|&&(_, count, _)| count > 0).map(|&(at, count, ones)| {
            text!(Counted(count, if ones { "one bit" } else { "zero bit" }), " at bit ", at)
        });
        self.remark(out, text!(Joined(gaps, ", ")));
    }

    fn float(&self, out: &mut Vec<u8>, float: &Float) {
        let Float { bits, exponent_bits, mantissa_bits, exponent_bias, .. } = *float;
        let size = size_and_order(self.datatype.size, &bits);
        match known_float(self.datatype) {
            Some(KnownFloat::Ieee) => return put!(out, "IEEE ", size, " float"),
            Some(KnownFloat::BFloat) => return put!(out, "bfloat16 ", size, " float"),
            Some(KnownFloat::Tiny(exponent, mantissa)) => {
                let width = bits.precision;
                return put!(
                    out,
                    "FP",
                    width,
                    " E",
                    exponent,
                    "M",
                    mantissa,
                    " ",
                    width,
                    "-bit float"
                );
            }
            Some(KnownFloat::Vax) | None => self.number(out, &bits, "floating-point"),
        }
        let field = |width: u8, at| text!(" for ", Counted(width.into(), "bit"), " at bit ", at);
        let normalization = match float.normalization {
            Normalization::Implied => ", msb implied",
            Normalization::MsbSet => ", msb always set",
            Normalization::None => ", no normalization",
        };
        let bias = format!(", bias is {exponent_bias:#x}");
        self.remark(
            out,
            text!("significant", field(mantissa_bits, float.mantissa_position), normalization),
        );
        self.remark(out, text!("exponent", field(exponent_bits, float.exponent_position), bias));
        self.remark(out, text!("sign bit at ", float.sign_position));
        if 1 + u16::from(exponent_bits) + u16::from(mantissa_bits) < bits.precision {
            let padding = if float.inner_padding { "one" } else { "zero" };
            self.remark(out, text!("internal padding bits are ", padding));
        }
    }
}

fn string(properties: &Text) -> Vec<u8> {
    let padding = match properties.padding {
        StringPadding::NullTerminated => "null-terminated",
        StringPadding::NullPadded => "null-padded",
        StringPadding::SpacePadded => "space-padded",
    };
    text!(padding, if properties.charset == Charset::Utf8 { " UTF-8" } else { " ASCII" }, " string")
}

fn c_name(datatype: &Datatype) -> Option<String> {
    let size = datatype.size;
    let fits = |bits: &Bits| is_standard(size, bits) && bits.order == ByteOrder::Little;
    Some(match &datatype.class {
        Class::Integer(Integer { bits, signed }) if fits(bits) => {
            let sign = match (signed, size) {
                (false, _) => "unsigned ",
                (true, 1) => "signed ",
                (true, _) => "",
            };
            sign.to_owned() + ["char", "short", "int", "long"][size.ilog2() as usize]
        }
        Class::Bitfield(bits) if fits(bits) => format!("{}-bit field", 8 * size),
        Class::Complex(part) if **part == Datatype::f80(ByteOrder::Little) => {
            "long double _Complex".to_owned()
        }
        Class::Complex(part) => c_name(part)? + " _Complex",
        _ if *datatype == Datatype::f32(ByteOrder::Little) => "float".to_owned(),
        _ if *datatype == Datatype::f64(ByteOrder::Little) => "double".to_owned(),
        _ => return None,
    })
}
