//! Converting elements from one datatype to another.

mod cast;
mod column;
mod compile;
mod describe;
mod enumeration;
mod extended;
mod heap;
mod loss;
mod magnitude;
pub(crate) mod number;
mod options;
mod packing;
mod plan;
mod short_float;
#[cfg(test)]
mod tests;
pub mod text;

use std::fmt;

use h5x_format::{Class, Datatype, StringPadding};

use self::column::Columns;
use self::compile::Compiler;
pub use self::describe::describe;
pub use self::heap::{HeapSink, HeapSource};
pub use self::loss::Loss;
pub use self::options::{Choice, ConversionOptions, Rules, Step};
pub use self::plan::in_member;
use self::plan::{Heaps, Plan};
use crate::{Error, ErrorKind, Result};

/// What happens to a value that the target type cannot hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Policy {
    /// Any change beyond float rounding is an error that names the element.
    #[default]
    Strict,
    /// As in libhdf5: numbers are clamped, fractions dropped, strings cut, and members that one
    /// side lacks passed over.
    ///
    /// Where libhdf5's result depends on the processor or the byte order, this one does not: NaN
    /// becomes the integer zero, and floats round to nearest, with ties to even.
    Lenient,
}

/// A compiled way from elements of one type to elements of another.
#[derive(Clone)]
pub struct Conversion {
    from: Datatype,
    to: Datatype,
    options: ConversionOptions,
    plan: Plan,
    uses_heap: bool,
    keeps_background: bool,
}

/// Whether converting changes no byte.
#[inline]
fn is_copy(from: &Datatype, to: &Datatype, policy: Policy) -> bool {
    let is_padded = |datatype: &Datatype| matches!(datatype.class, Class::String(text) if text.padding == StringPadding::NullPadded);
    // Character sets play no part, and the strict policy keeps what follows a NUL.
    let is_same_text =
        || policy == Policy::Strict && from.size == to.size && is_padded(from) && is_padded(to);
    (from == to && !from.is_indirect()) || is_same_text()
}

impl Conversion {
    /// The conversion of stored elements of type `from`.
    ///
    /// `to` may leave out members of a compound. Under [`Policy::Strict`] it may not add any.
    #[inline]
    pub fn new(from: &Datatype, to: &Datatype, policy: Policy) -> Result<Self> {
        Self::with_options(from, to, ConversionOptions { policy, ..Default::default() })
    }

    /// The conversion into stored elements of type `to`.
    ///
    /// `from` may leave out members of a compound, which then keep their values. Under
    /// [`Policy::Strict`] it may not add any, since they would be lost.
    #[inline]
    pub fn for_writing(from: &Datatype, to: &Datatype, policy: Policy) -> Result<Self> {
        let options = ConversionOptions { policy, writing: true, ..Default::default() };
        Self::with_options(from, to, options)
    }

    /// The conversion from `from` to `to` that `options` describe.
    #[inline(always)]
    pub fn with_options(
        from: &Datatype,
        to: &Datatype,
        options: ConversionOptions,
    ) -> Result<Self> {
        let (plan, uses_heap, keeps_background) = if is_copy(from, to, options.policy) {
            (Plan::Copy(to.size), false, false)
        } else {
            let plan = Compiler { options: &options }.validate_and_compile(from, to)?;
            let (uses_heap, keeps_background) = (plan.uses_heap(), plan.keeps_background());
            (plan, uses_heap, keeps_background)
        };
        Ok(Self { from: from.clone(), to: to.clone(), options, plan, uses_heap, keeps_background })
    }

    /// The type of the source.
    #[inline]
    pub fn from(&self) -> &Datatype {
        &self.from
    }

    /// The type of the target.
    #[inline]
    pub fn to(&self) -> &Datatype {
        &self.to
    }

    /// What happens to values that do not fit.
    #[inline]
    pub fn policy(&self) -> Policy {
        self.options.policy
    }

    /// How it was compiled.
    pub fn options(&self) -> &ConversionOptions {
        &self.options
    }

    /// Whether converting is the same as copying the bytes.
    #[inline]
    pub fn is_identity(&self) -> bool {
        matches!(self.plan, Plan::Copy(_))
    }

    /// Whether [`Conversion::run`] calls on its heaps.
    #[inline]
    pub fn uses_heap(&self) -> bool {
        self.uses_heap
    }

    /// Whether the target has members that stay as they are. Otherwise every byte is written.
    #[inline]
    pub fn keeps_background(&self) -> bool {
        self.keeps_background
    }

    /// Converts the elements in `source` into as many in `target`. Neither need be aligned.
    ///
    /// An error names the element by its position here, and leaves `target` partly written.
    pub fn run(
        &self,
        source: &[u8],
        target: &mut [u8],
        from: &mut dyn HeapSource,
        to: &mut dyn HeapSink,
    ) -> Result<()> {
        let count = source.len().checked_div(self.from.size);
        let fits = |size: usize, bytes| count.and_then(|n| n.checked_mul(size)) == Some(bytes);
        if !fits(self.from.size, source.len()) || !fits(self.to.size, target.len()) {
            let message = "the source and target hold different numbers of elements";
            return Err(Error::new(ErrorKind::Shape, message));
        }
        let columns = Columns::packed(source, self.from.size, target, self.to.size);
        self.plan.run(columns, &mut Heaps { from, to })
    }
}

impl fmt::Debug for Conversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {} ({:?})", describe(&self.from), describe(&self.to), self.policy())
    }
}

/// The error for a pair of types, or a value, that cannot be converted.
#[cold]
pub(crate) fn refusal(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Conversion, message)
}
