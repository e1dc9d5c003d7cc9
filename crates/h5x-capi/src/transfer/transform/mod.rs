//! Data transforms: arithmetic on each element that is read or written.
//!
//! As in libhdf5, each intermediate result has the type of the elements in memory.

mod parse;

use bytemuck::Pod;
use h5x_core::format::{ByteOrder, Class, Datatype};
use h5x_core::{Arena, Conversion, Policy};

use super::rules::is_native_pair;
use crate::prelude::*;

/// Elements are transformed this many at a time.
const BLOCK: usize = 4096;

/// An expression such as `(x - 32) * 5 / 9.0`, in which any name stands for the element.
#[derive(Clone, PartialEq)]
pub(crate) struct Transform {
    text: Vec<u8>,
    terms: Vec<Term>,
}

#[derive(Clone, Copy, PartialEq)]
enum Term {
    Value,
    Integer(i64),
    Float(f64),
    Operator(Operator),
}

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

trait Number: Pod {
    fn to_f64(self) -> f64;
    fn from_f64(value: f64) -> Self;
    fn combine(self, operator: Operator, other: Self) -> Self;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Number for $integer {
            fn to_f64(self) -> f64 {
                self as f64
            }

            fn from_f64(value: f64) -> Self {
                value as i128 as Self
            }

            fn combine(self, operator: Operator, other: Self) -> Self {
                match operator {
                    Operator::Add => self.wrapping_add(other),
                    Operator::Subtract => self.wrapping_sub(other),
                    Operator::Multiply => self.wrapping_mul(other),
                    Operator::Divide => self.checked_div(other).unwrap_or(0),
                }
            }
        }
    )*};
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Number for $float {
            fn to_f64(self) -> f64 {
                self.into()
            }

            fn from_f64(value: f64) -> Self {
                value as Self
            }

            fn combine(self, operator: Operator, other: Self) -> Self {
                match operator {
                    Operator::Add => self + other,
                    Operator::Subtract => self - other,
                    Operator::Multiply => self * other,
                    Operator::Divide => self / other,
                }
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64);
floats!(f32, f64);

enum Operand<T> {
    Integer(i64),
    Float(f64),
    Elements(Vec<T>),
}

impl<T: Number> Operand<T> {
    /// Its value for the element at `position`.
    fn at(&self, position: usize) -> f64 {
        match self {
            Self::Integer(value) => value.to_f64(),
            Self::Float(value) => *value,
            Self::Elements(elements) => elements[position].to_f64(),
        }
    }

    fn combine(&self, operator: Operator, other: &Self) -> Self {
        let in_f64 = |position| self.at(position).combine(operator, other.at(position));
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Self::Integer(a.combine(operator, *b)),
            (Self::Elements(a), Self::Elements(b)) => {
                Self::Elements(a.iter().zip(b).map(|(a, b)| a.combine(operator, *b)).collect())
            }
            (Self::Elements(elements), _) | (_, Self::Elements(elements)) => {
                Self::Elements((0..elements.len()).map(in_f64).map(T::from_f64).collect())
            }
            _ => Self::Float(in_f64(0)),
        }
    }
}

impl Transform {
    pub(crate) fn new(text: &[u8]) -> Result<Self> {
        Ok(Self { text: text.to_vec(), terms: parse::parse(text)? })
    }

    pub(crate) fn text(&self) -> &[u8] {
        &self.text
    }

    /// Transforms `elements`, which must be numbers of C.
    pub(super) fn apply(&self, datatype: &Datatype, elements: &mut [u8]) -> Result<()> {
        if self.terms == [Term::Value] {
            return Ok(());
        }
        let signed = match &datatype.class {
            Class::Integer(integer) if is_native_pair(datatype, datatype) => Some(integer.signed),
            Class::Float(_) if is_native_pair(datatype, datatype) => None,
            _ => bail!(ARGS, BADVALUE, "cannot perform data transform on this type"),
        };
        match (signed, datatype.size) {
            (Some(true), 1) => self.apply_to::<i8>(elements),
            (Some(true), 2) => self.apply_to::<i16>(elements),
            (Some(true), 4) => self.apply_to::<i32>(elements),
            (Some(true), _) => self.apply_to::<i64>(elements),
            (Some(false), 1) => self.apply_to::<u8>(elements),
            (Some(false), 2) => self.apply_to::<u16>(elements),
            (Some(false), 4) => self.apply_to::<u32>(elements),
            (Some(false), _) => self.apply_to::<u64>(elements),
            (None, 4) => self.apply_to::<f32>(elements),
            (None, 8) => self.apply_to::<f64>(elements),
            (None, _) => self.apply_through_f64(datatype, elements)?,
        }
        Ok(())
    }

    fn apply_to<T: Number>(&self, elements: &mut [u8]) {
        for block in elements.chunks_mut(BLOCK * size_of::<T>()) {
            let values = block.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned::<T>);
            let mut stack: Vec<Operand<T>> = Vec::new();
            for &term in &self.terms {
                let operand = match term {
                    Term::Value => Operand::Elements(values.clone().collect()),
                    Term::Integer(value) => Operand::Integer(value),
                    Term::Float(value) => Operand::Float(value),
                    Term::Operator(operator) => {
                        let operands = stack.split_off(stack.len() - 2);
                        operands[0].combine(operator, &operands[1])
                    }
                };
                stack.push(operand);
            }
            let results = match stack.swap_remove(0) {
                Operand::Elements(results) => results,
                constant => vec![T::from_f64(constant.at(0)); values.len()],
            };
            block.copy_from_slice(bytemuck::cast_slice(&results));
        }
    }

    /// For the floats that Rust lacks.
    fn apply_through_f64(&self, datatype: &Datatype, elements: &mut [u8]) -> Result<()> {
        let convert = |from, source: &[u8], to, target: &mut [u8]| {
            let conversion = Conversion::new(from, to, Policy::Lenient)?;
            conversion.run(source, target, &mut &Arena::new(), &mut Arena::new())
        };
        let double = Datatype::f64(ByteOrder::NATIVE);
        for block in elements.chunks_mut(BLOCK * datatype.size) {
            let mut doubles = vec![0; block.len() / datatype.size * double.size];
            convert(datatype, block, &double, &mut doubles)?;
            self.apply_to::<f64>(&mut doubles);
            convert(&double, &doubles, datatype, block)?;
        }
        Ok(())
    }
}
