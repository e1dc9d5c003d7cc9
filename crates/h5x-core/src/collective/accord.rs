//! Finds out, at each collective step, whether the ranks have done the same and all are well.
//!
//! Every step starts with one all-reduce of a fixed size. Whatever two ranks are doing, their steps
//! therefore meet, and any further messages are sent only once all are known to expect them.

use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use foldhash::quality::FixedState;

use super::Communicator;
use crate::{Error, ErrorKind, Result};

/// How many numbers a step can carry.
const VALUES: usize = 3;
/// The bytes in which a failure is told to the other ranks.
const REPORT_SIZE: usize = 512;

/// What the ranks meet for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Open,
    Lookup,
    Read,
    Write,
    Store,
    Shrink,
    Atomicity,
    Commit,
    Abandon,
    Close,
}

/// By [`Step`].
const ACTIVITIES: [&str; 10] = [
    "opening a file",
    "reading metadata collectively",
    "reading collectively",
    "writing collectively",
    "preparing a dataset's storage",
    "resizing a dataset",
    "setting atomicity",
    "flushing",
    "abandoning the file",
    "closing the file",
];

/// The kinds of error that travel, by position. Any other arrives as the first.
const KINDS: [ErrorKind; 16] = {
    use ErrorKind::*;
    [
        Io,
        NotFound,
        AlreadyExists,
        NotHdf5,
        Truncated,
        Corrupt,
        Unsupported,
        MissingFilter,
        WrongKind,
        Conversion,
        Shape,
        InvalidArgument,
        ReadOnly,
        Locked,
        Forbidden,
        LimitExceeded,
    ]
};

/// An error that can be given out many times.
struct Failure(ErrorKind, String);

impl Failure {
    fn of(error: &Error) -> Self {
        Self(error.kind(), error.message().into())
    }

    fn error(&self) -> Error {
        Error::new(self.0, self.1.clone())
    }
}

/// What one rank knows of the ranks' agreement about one file.
pub(crate) struct Accord {
    pub link: Box<dyn Communicator>,
    /// A hash of the file's name.
    file: u64,
    /// A hash of all that the ranks must do alike.
    digest: AtomicU64,
    /// What the next step is about.
    subject: AtomicU64,
    steps: AtomicU64,
    time: AtomicU32,
    /// The channel's count of mix-ups when the file was opened.
    mix_ups: u64,
    /// Why this rank cannot go on, which the others learn at the next step.
    fault: OnceLock<Failure>,
    /// Why no rank can go on. They all know, so none sends any more messages.
    ruin: OnceLock<Failure>,
}

impl Accord {
    pub(crate) fn new(link: Box<dyn Communicator>, file: impl Hash) -> Self {
        let mix_ups = link.mix_ups().map_or(0, |count| count.load(Relaxed));
        let (digest, subject, steps, time, fault, ruin) = Default::default();
        let file = FixedState::default().hash_one(file);
        Self { link, file, digest, subject, steps, time, mix_ups, fault, ruin }
    }

    /// Notes something that every rank must note, in the same order.
    pub(crate) fn note(&self, event: impl Hash) {
        let digest = FixedState::default().hash_one((self.digest.load(Relaxed), event));
        self.digest.store(digest, Relaxed);
    }

    /// Says what the next step is about. Saying it again changes nothing.
    pub(crate) fn turn_to(&self, subject: impl Hash) {
        self.subject.store(FixedState::default().hash_one(subject), Relaxed);
    }

    /// Rank 0's clock at the last step, in seconds since 1970.
    pub(crate) fn time(&self) -> u32 {
        self.time.load(Relaxed)
    }

    /// Has the next step end the work of all ranks with `error`.
    pub(crate) fn give_up(&self, error: &Error) {
        self.fault.get_or_init(|| Failure::of(error));
    }

    /// Fails if an earlier step has ended the work of all ranks.
    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        if self.link.mix_ups().is_some_and(|count| count.load(Relaxed) != self.mix_ups) {
            self.ruin.get_or_init(|| disagreement("they were working on different files"));
        }
        self.ruin.get().map_or(Ok(()), |ruin| Err(ruin.error()))
    }

    /// Waits for all ranks, and fails on all if any has failed or they disagree.
    pub(crate) fn meet<T>(&self, step: Step, outcome: Result<T>) -> Result<T> {
        self.meet_with(step, outcome, []).map(|(value, [])| value)
    }

    /// Like [`Accord::meet`], and also finds the greatest of each of `values` on any rank.
    pub(crate) fn meet_with<T, const N: usize>(
        &self,
        step: Step,
        outcome: Result<T>,
        values: [u64; N],
    ) -> Result<(T, [u64; N])> {
        const { assert!(N <= VALUES) };
        self.check()?;
        self.steps.fetch_add(1, Relaxed);
        let outcome = match self.fault.get() {
            Some(fault) if outcome.is_ok() => Err(fault.error()),
            _ => outcome,
        };
        let (rank, size) = (self.link.rank(), self.link.size());
        let now = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs());
        let mut words = [0; 9 + VALUES];
        // The greatest complement gives the least value.
        let digest = self.digest.load(Relaxed) ^ self.subject.swap(0, Relaxed);
        let same = [self.file, step as u64, digest].map(|it| [it, !it]);
        words[..6].copy_from_slice(same.as_flattened());
        words[6] = if outcome.is_err() { (size - rank) as u64 } else { 0 };
        words[7] = self.fault.get().is_some().into();
        words[8] = if rank == 0 { now() } else { 0 };
        words[9..][..N].copy_from_slice(&values);
        self.sent(self.link.max(&mut words))?;

        let [file, not_file, step, not_step, digest, not_digest, failed, is_fatal, time, ..] =
            words;
        self.time.store(time as u32, Relaxed);
        let activity = |step: u64| ACTIVITIES.get(step as usize).copied().unwrap_or_default();
        let difference = if file != !not_file {
            self.link.mix_ups().inspect(|count| _ = count.fetch_add(1, Relaxed));
            Some("they are working on different files".into())
        } else if step != !not_step {
            Some(format!("some are {}, and others {}", activity(!not_step), activity(step)))
        } else {
            let calls = "they have made different calls, or given them different arguments";
            (digest != !not_digest).then(|| calls.into())
        };
        let outcome = match failed {
            0 => outcome,
            _ => self.report(size - failed as usize, outcome),
        };
        let ruin = match (&outcome, difference) {
            (Err(error), _) if is_fatal != 0 && file == !not_file => Failure::of(error),
            (_, Some(difference)) => disagreement(&difference),
            _ => return outcome.map(|value| (value, std::array::from_fn(|at| words[9 + at]))),
        };
        Err(self.ruin.get_or_init(|| ruin).error())
    }

    /// Tells all ranks the error of the rank `first`. A rank keeps its own, if that is of the same kind.
    fn report<T>(&self, first: usize, outcome: Result<T>) -> Result<T> {
        let mut report = vec![];
        if let Err(error) = &outcome {
            report.push(KINDS.iter().position(|&kind| kind == error.kind()).unwrap_or(0) as u8);
            report.extend(error.message().bytes());
        }
        report.resize(REPORT_SIZE, 0);
        self.sent(self.link.broadcast(first, &mut report))?;
        let kind = KINDS.get(usize::from(report[0])).copied().unwrap_or(ErrorKind::Io);
        let message = String::from_utf8_lossy(&report[1..]);
        let message = format!("rank {first} failed: {}", message.trim_end_matches('\0'));
        Err(outcome.err().filter(|own| own.kind() == kind).unwrap_or(Error::new(kind, message)))
    }

    /// Runs `work`, whose first step is `step`. If it fails where the other ranks would not hear of
    /// it and go on waiting, they are told.
    pub(crate) fn see_through<T>(&self, step: Step, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.check()?;
        let before = self.steps.load(Relaxed);
        work().or_else(|error| {
            let is_news = self.steps.load(Relaxed) == before || self.fault.get().is_some();
            if is_news && self.ruin.get().is_none() {
                self.meet(step, Err(error))
            } else {
                Err(error)
            }
        })
    }

    /// Every rank's `words`, by rank. The ranks have just met.
    pub(crate) fn gather_all(&self, words: &[u64]) -> Result<Vec<Vec<u64>>> {
        let parts = self.sent(self.link.gather_all(bytemuck::cast_slice(words)))?;
        Ok(parts.iter().map(|part| bytemuck::pod_collect_to_vec(part)).collect())
    }

    /// Gives all ranks rank 0's `bytes`, in one step.
    pub(crate) fn spread(&self, step: Step, bytes: Result<Vec<u8>>) -> Result<Vec<u8>> {
        let size = bytes.as_ref().map_or(0, Vec::len);
        let (mut bytes, [size]) = self.meet_with(step, bytes, [size as u64])?;
        if size > 0 {
            bytes.resize(size as usize, 0);
            self.sent(self.link.broadcast(0, &mut bytes))?;
        }
        Ok(bytes)
    }

    /// After a message has failed, nothing more can be sent.
    pub(crate) fn sent<T>(&self, result: std::io::Result<T>) -> Result<T> {
        result.map_err(|error| self.ruin.get_or_init(|| Failure::of(&error.into())).error())
    }
}

fn disagreement(difference: &str) -> Failure {
    Failure(ErrorKind::Disagreement, format!("the ranks disagree: {difference}"))
}
