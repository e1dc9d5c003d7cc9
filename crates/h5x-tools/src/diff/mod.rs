//! Compares files or objects by what they hold, however it is stored.
//!
//! ```no_run
//! use h5x_core::File;
//! use h5x_tools::diff::{Operand, Options, Verdict, compare};
//!
//! let (expected, actual) = (File::open("expected.h5")?, File::open("actual.h5")?);
//! let options = Options { relative: Some(1e-9), ..Options::default() };
//! let report = compare([&Operand::file(&expected), &Operand::file(&actual)], &options)?;
//! assert_eq!(report.verdict(), Verdict::Equal, "{report:#?}");
//! # Ok::<(), h5x_core::Error>(())
//! ```

mod html;
mod json;
mod number;
mod objects;
mod options;
mod pairs;
mod plan;
mod references;
mod report;
mod stock;
mod tally;
mod tiles;
mod values;

use std::io;
use std::ops::ControlFlow;

use h5x_core::{Error, Result, parallel};

pub use self::html::write_html;
pub use self::json::write_json;
use self::objects::{Context, Size};
pub use self::options::{Glob, Operand, Options};
use self::pairs::Pairs;
pub use self::report::{
    Comparison, Differences, Extreme, Gap, Kind, Map, Mismatch, Note, Outcome, Report, Side,
    Verdict,
};
pub use self::stock::{Style, write_text};

/// How many objects are open at once.
const BATCH: usize = 256;
/// Fewer objects than this are not worth waking threads for.
const PARALLEL_BATCH: usize = 32;

/// Why a report could not be written. What cannot be read further down is part of the report.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// An operand cannot be found, or an option makes no sense.
    #[error(transparent)]
    Input(#[from] Error),
    /// The output failed.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

/// Compares two files or objects, and keeps all that differs, is unreadable or has a note.
pub fn compare(operands: [&Operand; 2], options: &Options) -> Result<Report> {
    let mut findings = Vec::new();
    Context::new(operands, options)?.run(|comparisons| {
        for mut comparison in comparisons.into_iter().filter(Comparison::is_remarkable) {
            // The report must not keep the files open.
            comparison.values = None;
            findings.push(comparison);
        }
        Ok::<_, Error>(())
    })?;
    Ok(Report { findings })
}

impl Context<'_> {
    /// Hands `visit` each object's comparison followed by those of its attributes, in order.
    fn run<E: From<Error>>(
        &self,
        mut visit: impl FnMut(Vec<Comparison>) -> Result<(), E>,
    ) -> Result<Verdict, E> {
        let mut verdict = Verdict::Equal;
        let mut next = Some(self.pairs()?);
        while let Some(pairs) = next {
            if self.run_pairs(pairs, &mut verdict, &mut visit)?.is_break() {
                break;
            }
            next = self.targets.next_pending().map(|pair| Pairs::new(pair, self.options));
        }
        Ok(verdict)
    }

    fn run_pairs<E: From<Error>>(
        &self,
        mut pairs: Pairs<'_>,
        verdict: &mut Verdict,
        visit: &mut impl FnMut(Vec<Comparison>) -> Result<(), E>,
    ) -> Result<ControlFlow<()>, E> {
        loop {
            let batch: Vec<_> = pairs.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return Ok(ControlFlow::Continue(()));
            }
            // Small objects share the threads; a large dataset then gets them all.
            let small = |(): &mut (), index: usize| Ok(self.compare(&batch[index], Size::Small));
            let done = parallel::map(batch.len(), batch.len() >= PARALLEL_BATCH, || (), small)?;
            for (pair, done) in batch.iter().zip(done) {
                let comparisons =
                    done.or_else(|| self.compare(pair, Size::Any)).unwrap_or_default();
                *verdict = comparisons.iter().map(Comparison::verdict).fold(*verdict, Verdict::max);
                visit(comparisons)?;
                if self.options.stop_early && *verdict != Verdict::Equal {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
    }
}

/// Applies `make` to both sides.
fn both<T, U>([first, second]: [T; 2], mut make: impl FnMut(T) -> Result<U>) -> Result<[U; 2]> {
    Ok([make(first)?, make(second)?])
}
