//! Kills real writer processes. libhdf5 must then open the file as it is, and read all that was
//! flushed.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::commit::Commit;
use super::history::{History, Moment, Scale};
use super::live::open_live;
use super::turns::take_turn;
use super::{check, for_seeds, number, part_way, this_test_again};
use crate::backend::{Access, H5x, Library};

/// Makes this test the writer of the file that it names.
const WRITER: &str = "H5X_KILLED_FILE";
const OPENED: &str = "opened";
const BEGUN: &str = "begun";
const DONE: &str = "done";

/// A history whose last session is h5x's, on a new file or on one from either library.
fn history(seed: u64) -> Result<History> {
    let sessions = if (seed / 6).is_multiple_of(2) { 1 } else { 3 };
    let libraries: &[_] = if sessions == 1 { &[Library::H5x] } else { &Library::BOTH };
    let mut history = History::new(seed, libraries, Scale { sessions, edits: 60, crowd: 25 })?;
    history.sessions.pop_if(|session| session.library == Library::Libhdf5);
    Ok(history)
}

#[test]
fn libhdf5_reads_all_that_a_killed_writer_flushed() {
    if let Some(path) = std::env::var_os(WRITER) {
        return write(path.as_ref(), number("H5X_FIRST_SEED", 0)).unwrap();
    }
    let (mut kills, mut in_commits) = (0, 0);
    for_seeds(number("H5X_KILLS", 12), |seed| {
        let Some(in_commit) = kill(seed)? else { return Ok(0) };
        (kills, in_commits) = (kills + 1, in_commits + u64::from(in_commit));
        Ok(1)
    });
    println!("{kills} kills, {in_commits} of them during a commit");
}

/// Takes the last session's steps, reports its progress, and waits to be killed.
fn write(path: &Path, seed: u64) -> Result<()> {
    let History { spec, sessions } = history(seed)?;
    let session = sessions.last().unwrap();
    let report = |word| std::io::stderr().write_all(format!("{word}\n").as_bytes()).unwrap();
    let note = |moment| report(if moment == Moment::Before { BEGUN } else { DONE });
    let file = H5x::open(path, &spec, session.access)?;
    report(OPENED);
    session.take_steps(&file, note)?;
    session.finish(&file, note)?;
    Ok(std::io::stdin().read(&mut [0]).map(drop)?)
}

/// Says whether the kill fell in a commit, unless it came after the last.
fn kill(seed: u64) -> Result<Option<bool>> {
    let (History { spec, sessions }, mut rng) = (history(seed)?, Rng::with_seed(seed));
    let (session, earlier) = sessions.split_last().unwrap();
    let folder = tempfile::Builder::new().prefix("h5x-kills-").tempdir()?;
    let path = folder.path().join("test.h5");
    earlier.iter().try_for_each(|session| take_turn(&path, &spec, session))?;

    let last = session.commits.len() - 1;
    let mut writer =
        this_test_again()?.env(WRITER, &path).env("H5X_FIRST_SEED", seed.to_string()).spawn()?;
    let mut lines = BufReader::new(writer.stderr.take().unwrap()).lines().map_while(Result::ok);
    // Most kills follow closely on the start of a commit.
    let awaited = (2 * rng.usize(1..=last.max(1))).min(2 * last + 1)
        - usize::from(last > 0 && rng.u32(..4) == 0);
    let mut reports: Vec<_> = lines.by_ref().take(1).collect();
    // With a live reader, the kill leaves an undo log in the file.
    let _reader = rng.bool().then(|| open_live(&path)).transpose()?;
    reports.extend(lines.by_ref().take(awaited - 1));
    let longest = 1 << rng.u32(1..11);
    std::thread::sleep(Duration::from_micros(rng.u64(..longest)));
    writer.kill()?;
    writer.wait()?;
    reports.extend(lines);
    let count = |word| reports.iter().filter(|report| *report == word).count();
    let (begun, done) = (count(BEGUN), count(DONE));
    ensure!(count(OPENED) == 1 && reports.len() == 1 + begun + done, "the writer said {reports:?}");

    let candidates = &session.commits[done..=begun];
    let mut verify = || {
        let file = Library::Libhdf5.open(&path, &spec, Access::Read);
        file.and_then(|file| part_way::verify(&*file, candidates)).context("read by libhdf5")?;
        let file = H5x::open(&path, &spec, Access::Read)?;
        Commit::find(candidates, &file, &mut rng)?;
        check(&file.file)
    };
    verify().with_context(|| format!("{spec:?} in {}", folder.keep().display()))?;
    Ok((done < last).then_some(begun > done))
}
