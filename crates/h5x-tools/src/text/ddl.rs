//! Datatypes, dataspaces and selections in the data description language.

use h5x_core::format::{
    Bits, ByteOrder, Charset, Class, Dataspace, Datatype, ReferenceKind, Selection, Span,
    StringPadding, Text, UNLIMITED,
};
use h5x_core::{Error, ErrorKind, Result};

use super::native::{KnownFloat, is_standard, known_float, size_and_order, variant_text};
use super::{Flow, Joined, Piece, SOFT_BREAK, Spaces, put, text};

/// The most blocks or points of one selection that are listed; the list is held whole.
const MAX_REGION_PARTS: u64 = 1 << 22;

type SpanField = fn(&Span) -> u64;

/// The numbers that describe a regular hyperslab, with their names.
pub(crate) const SPAN_FIELDS: [(&str, SpanField); 4] = [
    ("START", |span| span.start),
    ("STRIDE", |span| span.stride),
    ("COUNT", |span| span.count),
    ("BLOCK", |span| span.block),
];

/// A dimension or count that may have no bound.
pub(crate) struct Bound(pub(crate) u64);

impl Piece for Bound {
    fn append_to(&self, out: &mut Vec<u8>) {
        if self.0 == UNLIMITED { put!(out, "H5S_UNLIMITED") } else { put!(out, self.0) }
    }
}

pub(crate) fn dataspace(space: &Dataspace) -> Vec<u8> {
    if space.rank() == 0 {
        return text!("DATASPACE  ", if space.is_null() { "NULL" } else { "SCALAR" });
    }
    let shape = Joined(space.shape(), ", ");
    let limits = Joined(space.max_shape().iter().copied().map(Bound), ", ");
    text!("DATASPACE  SIMPLE { ( ", shape, " ) / ( ", limits, " ) }")
}

/// Lists a selection's points, or the corners of its blocks; nothing if it has no end.
pub(crate) fn region(selection: &Selection, shape: &[u64], numbered: bool) -> Result<Vec<u8>> {
    if selection.unlimited_dimension().is_some() {
        return Ok(Vec::new());
    }
    if selection.block_count(shape) > MAX_REGION_PARTS {
        let message = format!("a selection of more than {MAX_REGION_PARTS} parts is not listed");
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    let is_points = matches!(selection, Selection::Points(_));
    let out = &mut Vec::new();
    for (index, (start, extent)) in selection.blocks(shape).enumerate() {
        if index > 0 {
            put!(out, ",", SOFT_BREAK, " ");
        }
        if numbered {
            put!(out, if is_points { "Pt" } else { "Blk" }, index, ": ");
        }
        put!(out, "(", Joined(&start[..], ","), ")");
        if !is_points {
            let end = start
                .iter()
                .zip(&extent)
                .map(|(start, length)| start.wrapping_add(*length).wrapping_sub(1));
            put!(out, "-(", Joined(end, ","), ")");
        }
    }
    Ok(std::mem::take(out))
}

/// Prints the description of an opened type after the `line` begun, and leaves its last line
/// there, for the caller to complete.
pub(crate) fn datatype(
    flow: &mut Flow,
    out: &mut Vec<u8>,
    line: &mut Vec<u8>,
    datatype: &Datatype,
) {
    Describer { flow, out, line }.datatype(datatype);
}

struct Describer<'a> {
    flow: &'a mut Flow,
    out: &'a mut Vec<u8>,
    line: &'a mut Vec<u8>,
}

impl Describer<'_> {
    fn datatype(&mut self, datatype: &Datatype) {
        let size = datatype.size;
        match &datatype.class {
            Class::Integer(integer) if is_standard(size, &integer.bits) => {
                let letter = if integer.signed { "I" } else { "U" };
                put!(self.line, "H5T_STD_", letter, 8 * size, order(&integer.bits));
            }
            Class::Integer(integer) => {
                let kind = if integer.signed { "integer" } else { "unsigned integer" };
                self.unusual_number(size, &integer.bits, kind);
            }
            Class::Float(float) => match known_float(datatype) {
                Some(KnownFloat::Ieee) => {
                    put!(self.line, "H5T_IEEE_F", 8 * size, order(&float.bits))
                }
                Some(KnownFloat::BFloat) => {
                    put!(self.line, "H5T_FLOAT_BFLOAT16", order(&float.bits))
                }
                Some(KnownFloat::Tiny(exponent, mantissa)) => {
                    put!(
                        self.line,
                        "H5T_FLOAT_F",
                        float.bits.precision,
                        "E",
                        exponent,
                        "M",
                        mantissa
                    );
                }
                Some(KnownFloat::Vax) => put!(self.line, "H5T_VAX_F", 8 * size),
                None => self.unusual_number(size, &float.bits, "floating-point"),
            },
            Class::Complex(part) => match (&part.class, known_float(part)) {
                (Class::Float(float), Some(KnownFloat::Ieee)) => {
                    put!(self.line, "H5T_COMPLEX_IEEE_F", 8 * part.size, order(&float.bits));
                }
                _ if **part == Datatype::f80(ByteOrder::Little) => {
                    put!(self.line, "H5T_NATIVE_LDOUBLE_COMPLEX");
                }
                _ => self.wrapper("H5T_COMPLEX { ", part),
            },
            Class::Bitfield(bits) if is_standard(size, bits) => {
                put!(self.line, "H5T_STD_B", 8 * size, order(bits));
            }
            Class::Bitfield(_) => put!(self.line, "undefined bitfield"),
            Class::Time(_) => put!(self.line, "H5T_TIME: not yet implemented"),
            Class::String(properties) => self.string(size, properties),
            Class::VarString(properties) => self.string("H5T_VARIABLE", properties),
            Class::Opaque(tag) => self.block("H5T_OPAQUE {", |this| {
                this.complete(text!("OPAQUE_TAG \"", tag[..], "\";"));
            }),
            Class::Reference(kind) => {
                let name = match kind {
                    ReferenceKind::Object => "H5T_STD_REF_OBJECT",
                    ReferenceKind::Region => "H5T_STD_REF_DSETREG",
                    ReferenceKind::Revised => "H5T_STD_REF",
                };
                put!(self.line, "H5T_REFERENCE { ", name, " }");
            }
            Class::Compound(members) => self.block("H5T_COMPOUND {", |this| {
                for member in members.iter() {
                    this.datatype(&member.datatype);
                    this.complete(text!(" \"", member.name, "\";"));
                }
            }),
            Class::Enum(enumeration) => self.block("H5T_ENUM {", |this| {
                this.datatype(&enumeration.base);
                this.complete(";");
                for variant in &enumeration.variants {
                    let padding = Spaces(16usize.saturating_sub(variant.name.len()) + 1);
                    let value = variant_text(enumeration, variant);
                    this.flow.begin_line(this.out);
                    this.complete(text!("\"", variant.name, "\"", padding, value, ";"));
                }
            }),
            Class::Sequence(base) => self.wrapper("H5T_VLEN { ", base),
            Class::Array(array) => {
                let opening = text!("H5T_ARRAY { [", Joined(&array.shape[..], "]["), "] ");
                self.wrapper(opening, &array.base);
            }
        }
    }

    fn unusual_number(&mut self, size: usize, bits: &Bits, kind: &str) {
        put!(
            self.line,
            size_and_order(size, bits),
            " ",
            kind,
            " ",
            bits.precision,
            "-bit precision"
        );
    }

    fn string(&mut self, size: impl Piece, properties: &Text) {
        let padding = match properties.padding {
            StringPadding::NullTerminated => "STRPAD H5T_STR_NULLTERM;",
            StringPadding::NullPadded => "STRPAD H5T_STR_NULLPAD;",
            StringPadding::SpacePadded => "STRPAD H5T_STR_SPACEPAD;",
        };
        let charset = match properties.charset {
            Charset::Ascii => "CSET H5T_CSET_ASCII;",
            Charset::Utf8 => "CSET H5T_CSET_UTF8;",
        };
        self.block("H5T_STRING {", |this| {
            this.complete(text!("STRSIZE ", size, ";"));
            [padding, charset, "CTYPE H5T_C_S1;"].into_iter().for_each(|line| this.complete(line));
        });
    }

    fn wrapper(&mut self, opening: impl Piece, base: &Datatype) {
        put!(self.line, opening);
        self.datatype(base);
        put!(self.line, " }");
    }

    fn block(&mut self, opening: &str, body: impl FnOnce(&mut Self)) {
        self.complete(opening);
        self.flow.level += 1;
        body(self);
        self.flow.level -= 1;
        put!(self.line, "}");
    }

    /// Prints the line that is begun, with this ending.
    fn complete(&mut self, ending: impl Piece) {
        put!(self.line, ending);
        self.flow.append(self.out, &self.line);
        self.flow.end_line();
        self.line.clear();
    }
}

fn order(bits: &Bits) -> &'static str {
    if bits.order == ByteOrder::Big { "BE" } else { "LE" }
}
