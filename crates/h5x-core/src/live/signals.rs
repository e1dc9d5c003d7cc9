//! What writers and live readers tell each other through locks on offsets that no file reaches.
//!
//! Nobody waits for these locks, and they die with their process.

use std::io;
use std::ops::Range;
use std::time::Duration;

use h5x_storage::{ByteLock, LocalFile, Mode};

const BASE: u64 = 1 << 62;
/// Held by a writer that keeps commits, from before it locks the file until after it unlocks it.
const WRITER: Range<u64> = BASE..BASE + 1;
/// Held by a writer once any redo record at the file's end is its own.
const COMMITTER: Range<u64> = BASE + 1..BASE + 2;
/// Held by a reader while it locks the file for a moment, to see whether it can.
const PROBE: Range<u64> = BASE + 2..BASE + 3;
/// One offset for each number of a commit.
const PINS: Range<u64> = BASE + 4..BASE + (1 << 61);

/// Who has a file open for writing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Writer {
    Nobody,
    Keeper,
    /// One that does nothing for live readers, such as libhdf5.
    Foreign,
}

fn is_held(file: &LocalFile, range: Range<u64>) -> io::Result<bool> {
    Ok(file.find_byte_lock(range)?.is_some_and(|start| start >= BASE))
}

fn is_refusal(result: &io::Result<()>) -> bool {
    result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
}

/// Repeats `attempt`, for up to about a second, while it is refused and `is_brief` says so.
fn outwait(
    mut attempt: impl FnMut() -> io::Result<()>,
    mut is_brief: impl FnMut() -> bool,
) -> io::Result<()> {
    let mut result = attempt();
    for pause in (0..1000).map(|turn| Duration::from_micros(2 * turn)) {
        if !is_refusal(&result) || !is_brief() {
            break;
        }
        std::thread::sleep(pause);
        result = attempt();
    }
    result
}

fn pin_of(number: u64) -> Range<u64> {
    let start = PINS.start + number % (PINS.end - PINS.start);
    start..start + 1
}

/// Says that this is a writer, and perhaps a `committer`. It is false if readers cannot hear that.
pub(super) fn announce_writer(file: &LocalFile, committer: bool) -> bool {
    let range = WRITER.start..if committer { COMMITTER.end } else { WRITER.end };
    file.set_byte_lock(range, ByteLock::Shared).is_ok()
}

pub(super) fn withdraw_writer(file: &LocalFile) -> io::Result<()> {
    file.set_byte_lock(WRITER.start..COMMITTER.end, ByteLock::None)
}

/// Locks the whole file for a writer, which a reader's probe must not turn away.
pub(super) fn lock_past_probes(file: &LocalFile, mode: Mode) -> io::Result<()> {
    // A probe may end between the refusal and the question.
    let mut doubts = 0..2;
    let is_brief = || is_held(file, PROBE).unwrap_or(false) || doubts.next().is_some();
    outwait(|| file.lock(mode), is_brief)
}

pub(super) fn has_keeper(file: &LocalFile) -> io::Result<bool> {
    is_held(file, WRITER)
}

pub(super) fn has_committer(file: &LocalFile) -> io::Result<bool> {
    is_held(file, COMMITTER)
}

pub(super) fn find_writer(file: &LocalFile) -> io::Result<Writer> {
    // A keeper may come and go between two questions, but hardly so often.
    for _ in 0..8 {
        if has_keeper(file)? {
            return Ok(Writer::Keeper);
        }
        file.set_byte_lock(PROBE, ByteLock::Shared)?;
        let is_locked = file.is_locked_by_writer();
        file.set_byte_lock(PROBE, ByteLock::None)?;
        if !is_locked? {
            return Ok(Writer::Nobody);
        }
    }
    Ok(Writer::Foreign)
}

/// Pins every commit, which is what a reader does until it knows the number of its own.
pub(super) fn pin_all(file: &LocalFile) -> io::Result<()> {
    // Another program's lock on all bytes would hide the pin from the writer.
    if file.find_byte_lock(BASE - 1..BASE)?.is_some() {
        return Err(io::ErrorKind::WouldBlock.into());
    }
    outwait(|| file.set_byte_lock(PINS, ByteLock::Shared), || true)
}

pub(super) fn pin_only(file: &LocalFile, number: u64) -> io::Result<()> {
    let pin = pin_of(number);
    file.set_byte_lock(PINS.start..pin.start, ByteLock::None)?;
    file.set_byte_lock(pin.end..PINS.end, ByteLock::None)
}

pub(super) fn is_pinned(file: &LocalFile, number: u64) -> io::Result<bool> {
    is_held(file, pin_of(number))
}

pub(super) fn has_readers(file: &LocalFile) -> io::Result<bool> {
    is_held(file, PINS)
}

/// Does `work` if there is no reader, and lets none in meanwhile. It says whether it did.
pub(super) fn without_readers(
    file: &LocalFile,
    work: impl FnOnce() -> io::Result<()>,
) -> io::Result<bool> {
    if file.set_byte_lock(PINS, ByteLock::Exclusive).is_err() {
        return Ok(false);
    }
    work().and(file.set_byte_lock(PINS, ByteLock::None)).map(|()| true)
}
