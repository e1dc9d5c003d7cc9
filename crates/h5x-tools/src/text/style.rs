//! The punctuation and number formats in which each tool prints values.

use std::rc::Rc;

use super::{Escaping, FloatFormat};

/// Some neighbouring bits of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitRange {
    /// The position of the lowest bit.
    pub offset: u32,
    /// The number of bits.
    pub length: u32,
}

/// What opens, separates and closes the parts of a value.
#[derive(Clone, Copy)]
pub(crate) struct Brackets {
    pub(crate) open: &'static str,
    pub(crate) separator: &'static str,
    pub(crate) close: &'static str,
}

const fn brackets(open: &'static str, separator: &'static str, close: &'static str) -> Brackets {
    Brackets { open, separator, close }
}

/// How one element is written.
#[derive(Clone)]
pub(crate) struct ValueStyle {
    pub(crate) escaping: Escaping,
    /// A long run of one character in a string is counted.
    pub(crate) count_repeats: bool,
    /// For C's `float`, `double` and `long double`.
    pub(crate) floats: Rc<[FloatFormat; 3]>,
    /// For the parts of complex numbers of those three types.
    pub(crate) complex: Rc<[FloatFormat; 3]>,
    pub(crate) array: Brackets,
    pub(crate) record: Brackets,
    pub(crate) sequence: Brackets,
    /// Each member of a record and each row of an array has a line of its own.
    pub(crate) multiline: bool,
    /// The separators hold [`super::SOFT_BREAK`]s.
    pub(crate) soft_breaks: bool,
    pub(crate) member_names: bool,
    /// One-byte integers are characters.
    pub(crate) characters: bool,
    /// Only the colons of a hexadecimal dump, which is all that `h5ls --hexdump` prints.
    pub(crate) colons: bool,
    /// Only these bits of each integer are shown.
    pub(crate) bits: Option<BitRange>,
    /// Objects are numbered with their file, and the parts of a region with their place.
    pub(crate) numbered: bool,
    /// The text is escaped for XML.
    pub(crate) markup: bool,
}

impl ValueStyle {
    pub(crate) fn dump() -> Self {
        Self {
            escaping: Escaping::Light,
            count_repeats: false,
            floats: Default::default(),
            complex: Default::default(),
            array: brackets("[ ", ",", " ]"),
            record: brackets("{", ",", "}"),
            sequence: brackets("(", ", ", ")"),
            multiline: true,
            soft_breaks: false,
            member_names: false,
            characters: false,
            colons: false,
            bits: None,
            numbered: false,
            markup: false,
        }
    }

    pub(crate) fn xml() -> Self {
        Self {
            array: brackets("", "", ""),
            record: brackets("", " ", ""),
            sequence: brackets(" ", " ", ""),
            multiline: false,
            markup: true,
            ..Self::dump()
        }
    }

    pub(crate) fn ls(member_names: bool) -> Self {
        let floats = Rc::new([6, 15, 18].map(FloatFormat::general));
        Self {
            escaping: Escaping::Backslash,
            count_repeats: true,
            complex: floats.clone(),
            floats,
            array: brackets("[", ",\x01", "]"),
            record: brackets("{", ", \x01", "}"),
            sequence: brackets("(", ",\x01", ")"),
            multiline: false,
            soft_breaks: true,
            member_names,
            numbered: true,
            ..Self::dump()
        }
    }

    pub(crate) fn ls_simple(member_names: bool) -> Self {
        Self {
            escaping: Escaping::Percent,
            count_repeats: false,
            array: brackets("", " ", ""),
            record: if member_names { brackets("{", " ", "}") } else { brackets("", " ", "") },
            sequence: brackets("(", ",", ")"),
            soft_breaks: false,
            ..Self::ls(member_names)
        }
    }
}
