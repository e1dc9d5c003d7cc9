//! Repeating an operation and recording what it took.

use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::values::Value;

/// A slow library stops repeating once it has used this much time.
const TIME_BUDGET: Duration = Duration::from_secs(3);

/// The measurements of one process.
#[derive(Default)]
pub struct Outcome {
    times: Vec<Duration>,
    /// The CRC-32 of what each run read.
    digests: Vec<u32>,
    output_bytes: usize,
    peak_bytes: usize,
}

impl Outcome {
    /// Times an operation that returns what it read.
    pub fn of_read<T: Value>(repeat: usize, read: impl Fn() -> Result<T>) -> Result<Self> {
        Self::repeat(repeat, |outcome| {
            let values = outcome.time(&read)?;
            outcome.record(&values);
            Ok(())
        })
    }

    /// Times an operation that fills a buffer, whose pages are already in memory.
    pub(crate) fn of_read_into(
        repeat: usize,
        length: usize,
        read: impl Fn(&mut [f32]) -> Result<()>,
    ) -> Result<Self> {
        let mut buffer = vec![0.0; length];
        Self::repeat(repeat, |outcome| {
            buffer.fill(f32::NAN);
            outcome.time(|| read(&mut buffer))?;
            outcome.record(&buffer);
            Ok(())
        })
    }

    /// Times an operation that creates the file `path`.
    pub fn of_write(repeat: usize, path: &Path, write: impl Fn() -> Result<()>) -> Result<Self> {
        Self::repeat(repeat, |outcome| {
            if path.exists() {
                std::fs::remove_file(path)?;
            }
            outcome.time(&write)
        })
    }

    /// Times an operation that changes `path`, a new copy of `original` that is already on the disk.
    pub(crate) fn of_edit(
        repeat: usize,
        original: &Path,
        path: &Path,
        edit: impl Fn() -> Result<()>,
    ) -> Result<Self> {
        Self::repeat(repeat, |outcome| {
            std::fs::copy(original, path)?;
            std::fs::File::open(path)?.sync_all()?;
            outcome.time(&edit)
        })
    }

    fn repeat(repeat: usize, mut run: impl FnMut(&mut Self) -> Result<()>) -> Result<Self> {
        let mut outcome = Self::default();
        while outcome.times.len() < repeat && outcome.times.iter().sum::<Duration>() < TIME_BUDGET {
            run(&mut outcome)?;
        }
        outcome.peak_bytes = peak_resident_bytes()?;
        Ok(outcome)
    }

    fn time<T>(&mut self, operation: impl FnOnce() -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let result = operation();
        self.times.push(start.elapsed());
        result
    }

    fn record(&mut self, values: &impl Value) {
        let mut hasher = crc32fast::Hasher::new();
        values.digest(&mut hasher);
        self.digests.push(hasher.finalize());
        self.output_bytes = values.heap_bytes();
    }
}

/// `getrusage` would include the memory of the harness, from before this program started.
fn peak_resident_bytes() -> Result<usize> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes = line.context("the kernel reports no peak memory")?.trim_end_matches("kB");
    Ok(kibibytes.trim().parse::<usize>()? * 1024)
}

/// Prints JSON.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { times, digests, output_bytes, peak_bytes } = self;
        let seconds: Vec<f64> = times.iter().map(Duration::as_secs_f64).collect();
        write!(f, r#"{{"seconds": {seconds:?}, "digests": {digests:?}, "#)?;
        write!(f, r#""output_bytes": {output_bytes}, "peak_bytes": {peak_bytes}}}"#)
    }
}
