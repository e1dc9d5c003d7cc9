//! Values and types as `h5dump` and `h5ls` print them, which `dump` and `ls` share.

mod catalog;
mod console;
mod data;
pub(crate) mod ddl;
mod decimal;
mod escape;
mod flow;
mod markup;
pub(crate) mod native;
mod piece;
mod printf;
mod read;
mod reference;
mod style;
mod value;
pub mod walk;

pub(crate) use self::catalog::{Catalogs, ObjectKey, key};
pub(crate) use self::console::{Console, Outcome, Stream};
pub use self::console::{Defused, Diagnostic};
pub use self::data::BinaryForm;
pub(crate) use self::data::{Printer, is_byte};
pub(crate) use self::escape::{Bare, Escaping, Quotable};
pub(crate) use self::flow::{Flow, Label, LineStyle, SOFT_BREAK};
pub(crate) use self::markup::Escaped;
pub(crate) use self::piece::{Joined, Piece, Spaces, put, text};
pub use self::printf::{BadFloatFormat, FloatFormat};
pub(crate) use self::read::{BoundedHeap, HEAP_BUDGET, Holder};
pub use self::style::BitRange;
pub(crate) use self::style::ValueStyle;
pub use self::walk::Sorting;
