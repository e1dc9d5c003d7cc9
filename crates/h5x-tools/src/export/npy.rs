//! NumPy's format: a header in Python's notation, then the elements as they are in memory.
//!
//! <https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html>

use h5x_core::Result;
use h5x_core::format::{Class, Dims};

use super::element::{Element, Field, Kind, Needs};
use super::{Format, Sink};
use crate::subset::{Subset, Traversal};

/// The elements start at a multiple of this.
const ALIGNMENT: usize = 64;

pub(super) fn write(subset: &Subset, out: Sink<'_>) -> Result<()> {
    let element = |text_size| {
        let element = Element::new(subset.datatype(), Needs { format: Format::Npy, text_size });
        element.map_err(|error| subset.dataset().locate(error))
    };
    let mut text_size = None;
    if subset.datatype().contains(&|class| matches!(class, Class::VarString(_))) {
        text_size = Some(longest_text(subset, &element(None)?)?);
    }
    let element = element(text_size)?;
    out.write_all(&header(&element, subset.shape()))?;
    subset.read(&element.datatype, Traversal::Elements, |block| Ok(out.write_all(block.bytes)?))
}

fn longest_text(subset: &Subset, element: &Element) -> Result<usize> {
    let mut longest = 1;
    subset.read(&element.datatype, Traversal::Chunks, |block| {
        element.leaves(block.bytes, &mut |leaf, handle| {
            if let Kind::VarText = leaf.kind {
                longest = longest.max(block.arena.bytes(handle).map_or(0, <[u8]>::len));
            }
        });
        Ok(())
    })?;
    Ok(longest)
}

fn header(element: &Element, shape: Dims) -> Vec<u8> {
    let (description, shape) = describe(element, shape);
    let text = format!("{{'descr': {description}, 'fortran_order': False, 'shape': {shape}}}");
    // The versions differ in the width of the length.
    let (version, width) = if text.len() + ALIGNMENT < u16::MAX.into() { (1, 2) } else { (2, 4) };
    let mut header = [&b"\x93NUMPY"[..], &[version, 0]].concat();
    let start = header.len() + width;
    let end = (start + text.len() + 1).next_multiple_of(ALIGNMENT);
    header.extend_from_slice(&(end - start).to_le_bytes()[..width]);
    header.extend_from_slice(text.as_bytes());
    header.resize(end - 1, b' ');
    header.push(b'\n');
    header
}

/// The type and the shape of an array of `shape` elements, whose own dimensions join that.
fn describe(element: &Element, mut shape: Dims) -> (String, String) {
    let size = element.size();
    let description = match &element.kind {
        Kind::Array(base) => {
            shape.push((size / base.size()) as u64);
            return describe(base, shape);
        }
        Kind::Bool => "'|b1'".to_owned(),
        Kind::Integer { signed: true } => format!("'<i{size}'"),
        Kind::Integer { signed: false } => format!("'<u{size}'"),
        Kind::Float => format!("'<f{size}'"),
        // NumPy has no complex numbers of half precision.
        Kind::Record { is_complex: true, .. } if size > 4 => format!("'<c{size}'"),
        Kind::Record { fields, .. } => {
            format!("[{}]", fields.iter().map(field).collect::<String>())
        }
        Kind::Text => format!("'|S{size}'"),
        _ => format!("'|V{size}'"),
    };
    (description, format!("({})", shape.iter().map(|dim| format!("{dim},")).collect::<String>()))
}

fn field(field: &Field) -> String {
    let escaped = |character: char| match character {
        ' '..='~' if !matches!(character, '\'' | '\\') => character.to_string(),
        _ => format!("\\U{:08x}", u32::from(character)),
    };
    let name: String = field.name.chars().map(escaped).collect();
    match describe(&field.element, Dims::new()) {
        (description, shape) if shape == "()" => format!("('{name}', {description}),"),
        (description, shape) => format!("('{name}', {description}, {shape}),"),
    }
}
