//! The libraries take turns at editing one file, and both must agree with the model after each.

use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;

use super::history::{History, Scale, Session};
use super::{LIBRARIES, check, for_seeds, number, part_way};
use crate::backend::{Access, H5x, Library};
use crate::model::{FileSpec, Step};

#[test]
fn histories_agree_with_the_model() {
    for_seeds(number("H5X_HISTORIES", 12), |seed| {
        let crowd = if seed % 7 == 6 { 600 } else { 25 };
        let History { spec, sessions } =
            History::new(seed, LIBRARIES, Scale { sessions: 5, edits: 40, crowd })?;
        let folder = tempfile::Builder::new().prefix("h5x-turns-").tempdir()?;
        let (path, mut rng) = (folder.path().join("test.h5"), Rng::with_seed(seed));
        let turn = |(number, session): (usize, &Session)| {
            take_turn(&path, &spec, session)
                .and_then(|()| verify(&path, &spec, session, &mut rng))
                .with_context(|| format!("session {number}, by {:?}", session.library))
        };
        let outcome = sessions.iter().enumerate().try_for_each(turn);
        if outcome.as_ref().is_err_and(|error| error.is::<SelfInflicted>()) {
            return Err(SelfInflicted.into());
        }
        outcome.map(|()| 1).with_context(|| {
            let alone = by_libhdf5_alone(&folder.path().join("alone.h5"), &spec, &sessions);
            format!("{spec:?} in {}, which libhdf5 alone gets {alone}", folder.keep().display())
        })
    });
}

/// Where messages are shared, libhdf5 2.2.0 now and then marks a null message as shared, and cannot
/// read that header again. It does so in files that h5x has never touched.
#[derive(Debug, thiserror::Error)]
#[error("libhdf5 has damaged a header in its own turn")]
pub(super) struct SelfInflicted;

pub(super) fn take_turn(path: &Path, spec: &FileSpec, session: &Session) -> Result<()> {
    if session.library == Library::Libhdf5 {
        let turn = || {
            let file = Library::Libhdf5.open(path, spec, session.access)?;
            session.take_steps(&*file, |_| {})?;
            file.close()?;
            let file = Library::Libhdf5.open(path, spec, Access::Read)?;
            session.end().verify(&*file, &mut Rng::with_seed(0)).context("read by libhdf5")
        };
        return turn().map_err(|error| {
            let is_known = format!("{error:#}").contains("unshareable class flagged as shareable");
            if is_known && spec.shared_list_max.is_some() { SelfInflicted.into() } else { error }
        });
    }
    let file = H5x::open(path, spec, session.access)?;
    session.take_steps(&file, |_| {})?;
    // Link counts fall only when a commit deletes the groups that have lost their links.
    if !session.abandoned {
        part_way::verify(&file, &session.commits[session.commits.len() - 1..])
            .context("read before closing")?;
    }
    session.finish(&file, |_| {})
}

fn verify(path: &Path, spec: &FileSpec, session: &Session, rng: &mut Rng) -> Result<()> {
    for library in LIBRARIES.iter().rev() {
        let file = library.open(path, spec, Access::Read)?;
        session.end().verify(&*file, rng).with_context(|| format!("read by {library:?}"))?;
        file.close()?;
    }
    check(&h5x_core::File::from_bytes(std::fs::read(path)?)?)
}

/// Whether libhdf5 agrees with the model when it takes every turn. If not, the fault is its own.
fn by_libhdf5_alone(path: &Path, spec: &FileSpec, sessions: &[Session]) -> &'static str {
    let turn = |session: &Session| {
        let file = Library::Libhdf5.open(path, spec, session.access)?;
        let commits = |(_, step): &(String, Step)| step.commits();
        let kept = session.steps.iter().rposition(commits).unwrap_or(0);
        let steps = if session.abandoned { &session.steps[..kept] } else { &session.steps };
        steps.iter().try_for_each(|(path, step)| file.apply(path, step))?;
        file.close()?;
        session
            .end()
            .verify(&*Library::Libhdf5.open(path, spec, Access::Read)?, &mut Rng::with_seed(0))
    };
    match LIBRARIES.contains(&Library::Libhdf5).then(|| sessions.iter().try_for_each(turn)) {
        Some(Ok(())) => "right",
        Some(Err(_)) => "wrong",
        None => "no turn at",
    }
}
