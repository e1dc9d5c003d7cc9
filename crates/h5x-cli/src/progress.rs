//! What a user sees of a repack while it runs.

use std::io::{self, Write};

use h5x_core::printable;
use h5x_tools::repack::Event;
use h5x_tools::tree;
use indicatif::{ProgressBar, ProgressStyle};

use crate::report;

/// A rule that suits few of a file's datasets must not bury the terminal.
const MOST_WARNINGS: u64 = 20;
const TEMPLATE: &str = "{wide_bar} {percent:>3}% of {total_bytes}, {bytes_per_sec}, {eta} left";

/// A bar on standard error if that is a terminal, with warnings and listed objects above it.
pub(crate) struct Progress {
    bar: ProgressBar,
    verbose: bool,
    warnings: u64,
}

impl Progress {
    pub(crate) fn new(total: u64, verbose: bool) -> Self {
        let style =
            ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
        Self { bar: ProgressBar::new(total).with_style(style), verbose, warnings: 0 }
    }

    pub(crate) fn show(&mut self, event: Event<'_>) {
        match event {
            Event::Advanced(bytes) => self.bar.inc(bytes),
            Event::Copied { source, copy } if self.verbose => {
                let name = match source.address() {
                    Ok(address) if source.path().is_empty() => format!("#{address}"),
                    _ => printable(source.path()),
                };
                self.print(
                    format!("{:9}{name}  {}", source.kind().to_string(), tree::summary(copy))
                        .trim_end(),
                );
            }
            Event::Copied { .. } => {}
            Event::Pruned(path) => self.print(&format!("Pruned {}.", printable(path))),
            Event::Warning(warning) => {
                self.warnings += 1;
                if self.verbose || self.warnings <= MOST_WARNINGS {
                    self.bar.suspend(|| report::warning(warning));
                }
            }
        }
    }

    /// The output file is the job, so it goes on when nobody reads these lines any more.
    fn print(&self, line: &str) {
        let _ = self.bar.suspend(|| writeln!(io::stdout(), "{line}"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        if !self.verbose && self.warnings > MOST_WARNINGS {
            report::warning(format_args!(
                "{} more warnings; -v shows all",
                self.warnings - MOST_WARNINGS
            ));
        }
    }
}
