//! How a conversion is compiled, and the steps that a caller can put into it.

use std::sync::Arc;

use h5x_format::Datatype;

use super::Policy;
use super::column::{Columns, Lane};
use super::plan::Sizes;
use crate::{Result, buffer};

/// How a [`Conversion`](super::Conversion) is compiled.
#[derive(Clone, Default)]
pub struct ConversionOptions {
    /// What happens to values that do not fit.
    pub policy: Policy,
    /// Whether the target is the stored side.
    pub writing: bool,
    /// Whether the bytes between the members of a target compound stay as they are. Otherwise they
    /// become zeros.
    pub keeps_gaps: bool,
    /// What decides first about each pair of types, from the outermost to the innermost.
    pub rules: Option<Arc<dyn Rules>>,
}

/// A caller's say in how types are converted.
pub trait Rules: Send + Sync {
    /// How `from` becomes `to`. An error refuses the pair.
    ///
    /// It is not asked about equal types that hold no addresses.
    fn choose(&self, from: &Datatype, to: &Datatype) -> Result<Choice>;
}

/// How one type becomes another.
pub enum Choice {
    /// As it would without rules.
    Usual,
    /// Its bytes are copied, and cut or padded with zeros.
    Copy,
    /// By a step of the caller's.
    Custom(Arc<dyn Step>),
}

/// A caller's way from one type to another. It runs on the thread that runs the conversion.
pub trait Step: Send + Sync {
    /// Whether it needs the target's old bytes.
    fn keeps_background(&self) -> bool;

    /// Converts the elements in `source` into as many in `target`.
    fn run(&self, source: &[u8], target: &mut [u8]) -> Result<()>;
}

/// Runs `step` on fields that may lie apart.
pub(super) fn run_step(step: &dyn Step, sizes: Sizes, columns: Columns<'_>) -> Result<()> {
    if columns.are_packed(sizes.from, sizes.to) {
        return step.run(columns.source, columns.target);
    }
    let Columns { source, target, from, to } = columns;
    let gather = |source: &[u8], from: Lane, size: usize| -> Result<Vec<u8>> {
        let mut packed = buffer::zeroed((source.len() / from.stride * size) as u64)?;
        Columns { source, target: &mut packed, from, to: Lane::packed(size) }.copy(size);
        Ok(packed)
    };
    let mut converted = gather(target, to, sizes.to)?;
    step.run(&gather(source, from, sizes.from)?, &mut converted)?;
    Columns { source: &converted, target, from: Lane::packed(sizes.to), to }.copy(sizes.to);
    Ok(())
}
