//! N-bit: the significant bits of each number, most significant first, with no gaps.
//!
//! The parameters are their own count, whether every bit is significant (the chunk is then left
//! alone), the number of elements, and the datatype as a [`Layout`].

use h5x_format::{ByteOrder, Class, Datatype, Float, Integer, MAX_TYPE_DEPTH};

use super::{Coder, Step, parameter, size_field};
use crate::bits::{BitReader, BitWriter, load, low_bits, store};
use crate::configure::ChunkInfo;
use crate::error::{FilterError, Result};
use crate::scratch::{Buffer, Output, Workspace};

/// Followed by the size, the byte order, the precision and the bit offset.
const NUMBER: u32 = 1;
/// Followed by the size and the base type.
const ARRAY: u32 = 2;
/// Followed by the size, the number of members, and each one's offset and type.
const COMPOUND: u32 = 3;
/// Followed by the size.
const BYTES: u32 = 4;
/// libhdf5's limit.
const MAX_PARAMETERS: usize = 4096;

pub(crate) fn parameters(chunk: &ChunkInfo<'_>) -> Result<Vec<u32>> {
    let mut parameters = vec![0, 1, size_field(chunk.element_count())?];
    describe(chunk.datatype, &mut parameters)?;
    if parameters[3] == BYTES {
        parameters.truncate(3);
    }
    if parameters.len() > MAX_PARAMETERS {
        return Err(FilterError::parameters("the datatype has too many members"));
    }
    parameters[0] = parameters.len() as u32;
    Ok(parameters)
}

/// Whether every bit is significant.
pub(crate) fn keeps_all(parameters: &[u32]) -> bool {
    parameter(parameters, 1, 0) != 0
}

fn describe(datatype: &Datatype, parameters: &mut Vec<u32>) -> Result<()> {
    let size = size_field(datatype.size)?;
    match &datatype.class {
        Class::Integer(Integer { bits, .. }) | Class::Float(Float { bits, .. }) => {
            if bits.order == ByteOrder::Vax {
                return Err(FilterError::parameters("it does not support the VAX byte order"));
            }
            if u64::from(bits.precision) != 8 * u64::from(size) {
                parameters[1] = 0;
            }
            let order = u32::from(bits.order == ByteOrder::Big);
            parameters.extend([NUMBER, size, order, bits.precision.into(), bits.offset.into()]);
        }
        Class::Array(array) => {
            parameters.extend([ARRAY, size]);
            describe(&array.base, parameters)?;
        }
        Class::Compound(members) => {
            parameters.extend([COMPOUND, size, size_field(members.len())?]);
            for member in members.iter() {
                parameters.push(size_field(member.offset)?);
                describe(&member.datatype, parameters)?;
            }
        }
        _ => parameters.extend([BYTES, size]),
    }
    Ok(())
}

/// Where a type's significant bits are.
struct Layout {
    size: usize,
    /// How many there are: at least one, and no more than the size holds.
    bits: u64,
    parts: Parts,
}

enum Parts {
    /// Bytes that are kept whole are a big-endian number.
    Number {
        big_endian: bool,
        offset: u64,
    },
    Array(Box<Layout>),
    Compound(Vec<(usize, Layout)>),
}

/// Significant bits within at most eight bytes.
#[derive(Clone, Copy)]
struct Field {
    start: usize,
    size: usize,
    big_endian: bool,
    shift: u32,
    width: u32,
}

impl Layout {
    fn parse(values: &mut impl Iterator<Item = usize>, depth: usize) -> Option<Self> {
        let (class, size) = (values.next()? as u32, values.next()?);
        let (inner_depth, all_bits) = (depth.checked_sub(1)?, 8 * size as u64);
        let (bits, parts) = match class {
            NUMBER => {
                let big_endian = values.next()? != 0;
                let (bits, offset) = (values.next()? as u64, values.next()? as u64);
                (bits + offset <= all_bits)
                    .then_some((bits, Parts::Number { big_endian, offset }))?
            }
            BYTES => (all_bits, Parts::Number { big_endian: true, offset: 0 }),
            ARRAY => {
                let base = Self::parse(values, inner_depth)?;
                ((size / base.size) as u64 * base.bits, Parts::Array(base.into()))
            }
            COMPOUND => {
                let count = values.next()?;
                let member = |_| {
                    let (offset, member) = (values.next()?, Self::parse(values, inner_depth)?);
                    (offset.checked_add(member.size)? <= size).then_some((offset, member))
                };
                let members: Vec<_> = (0..count).map(member).collect::<Option<_>>()?;
                (members.iter().map(|(_, member)| member.bits).sum(), Parts::Compound(members))
            }
            _ => return None,
        };
        (1..=all_bits).contains(&bits).then_some(Self { size, bits, parts })
    }

    /// Visits the fields of `count` elements, in stored order.
    fn for_each_field(&self, count: usize, mut visit: impl FnMut(Field)) {
        self.visit_fields(0, count, &mut visit);
    }

    fn visit_fields(&self, start: usize, count: usize, visit: &mut impl FnMut(Field)) {
        let (size, starts) = (self.size, (0..count).map(|index| start + index * self.size));
        match self.parts {
            Parts::Number { big_endian, offset } if size <= 8 => {
                let (shift, width) = (offset as u32, self.bits as u32);
                let field = |size| move |start| Field { start, size, big_endian, shift, width };
                // A constant size turns each copy into one instruction.
                match size {
                    2 => visit_all(starts.map(field(2)), visit),
                    4 => visit_all(starts.map(field(4)), visit),
                    8 => visit_all(starts.map(field(8)), visit),
                    _ => visit_all(starts.map(field(size)), visit),
                }
            }
            Parts::Number { big_endian, offset } => starts.for_each(|start| {
                let end = offset + self.bits;
                for byte in (offset / 8..end.div_ceil(8)).rev() {
                    let (low, high) = (offset.max(8 * byte), end.min(8 * byte + 8));
                    let (shift, width) = ((low % 8) as u32, (high - low) as u32);
                    let at = if big_endian { size - 1 - byte as usize } else { byte as usize };
                    visit(Field { start: start + at, size: 1, big_endian, shift, width });
                }
            }),
            Parts::Array(ref base) => {
                starts.for_each(|start| base.visit_fields(start, size / base.size, visit));
            }
            Parts::Compound(ref members) => starts.for_each(|start| {
                for (offset, member) in members {
                    member.visit_fields(start + offset, 1, visit);
                }
            }),
        }
    }
}

/// Unlike `for_each`, this is sure to be inlined.
#[inline(always)]
fn visit_all(fields: impl Iterator<Item = Field>, visit: &mut impl FnMut(Field)) {
    for field in fields {
        visit(field);
    }
}

pub(crate) struct NBit {
    count: usize,
    /// `None` if every bit is significant.
    layout: Option<Layout>,
}

impl NBit {
    pub(crate) fn new(parameters: &[u32]) -> Result<Self> {
        let count = parameter(parameters, 2, 0) as usize;
        if keeps_all(parameters) {
            return Ok(Self { count, layout: None });
        }
        let mut values = parameters.iter().skip(3).map(|&value| value as usize);
        match Layout::parse(&mut values, MAX_TYPE_DEPTH + 1) {
            None => Err(FilterError::parameters("the parameters do not describe a datatype")),
            layout => Ok(Self { count, layout }),
        }
    }
}

impl Coder for NBit {
    fn encode(&self, input: &[u8], out: &mut Buffer, _: &mut Workspace) -> Result<Step> {
        let Some(layout) = &self.layout else { return Ok(Step::Kept(input.len())) };
        super::expect_elements(input, self.count, layout.size)?;
        let mut writer = BitWriter::new(out.room(input.len() + 1 + BitWriter::SLACK)?);
        layout.for_each_field(
            self.count,
            #[inline(always)]
            |field| {
                let value = load(&input[field.start..][..field.size], field.big_endian);
                writer.write(value >> field.shift & low_bits(field.width), field.width);
            },
        );
        Ok(Step::Written(writer.finish_with_spare_bit()))
    }

    fn decode(&self, input: &[u8], out: &mut Output<'_>, _: &mut Workspace) -> Result<Step> {
        let Some(layout) = &self.layout else { return Ok(Step::Kept(input.len())) };
        let mut reader = BitReader::new(input);
        reader.require(layout.bits.saturating_mul(self.count as u64))?;
        let out = out.room(self.count as u64 * layout.size as u64)?;
        out.fill(0);
        layout.for_each_field(
            self.count,
            #[inline(always)]
            |field| {
                let value = reader.read(field.width) << field.shift;
                store(value, &mut out[field.start..][..field.size], field.big_endian);
            },
        );
        Ok(Step::Written(out.len()))
    }
}
