//! Live readers come and go at any step of a history, and each must find its own commit, however
//! much later it reads.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use h5x_core::{File, Live, OpenOptions};

use super::commit::Commit;
use super::history::{History, Scale};
use super::{LIBRARIES, check, for_seeds, number};
use crate::backend::{Access, Backend, H5x, Library};
use crate::model::Step;

pub(super) fn open_live(path: &Path) -> Result<H5x> {
    H5x::new(File::open_with(path, &OpenOptions { live: Live::Always, ..Default::default() })?)
}

#[test]
fn live_readers_keep_to_their_commits() {
    for_seeds(number("H5X_LIVE_HISTORIES", 8), |seed| {
        let folder = tempfile::Builder::new().prefix("h5x-live-").tempdir()?;
        let outcome = follow(seed, folder.path());
        outcome.map(|()| 1).with_context(|| format!("in {}", folder.keep().display()))
    });
}

fn follow(seed: u64, folder: &Path) -> Result<()> {
    let scale = Scale { sessions: 3, edits: 40, crowd: if seed % 7 == 6 { 600 } else { 25 } };
    let History { spec, sessions } = History::new(seed, &[Library::H5x], scale)?;
    let (path, unread, mut rng) =
        (folder.join("test.h5"), folder.join("unread.h5"), Rng::with_seed(seed));
    let verify = |(reader, commit): (H5x, Commit), rng: &mut Rng| {
        commit.verify(&reader, rng).and_then(|()| check(&reader.file)).context("read live")
    };
    let mut readers: Vec<(H5x, Commit)> = Vec::new();
    for session in &sessions {
        let writer = H5x::open(&path, &spec, session.access)?;
        let (mut model, mut commits) = (session.commits[0].model.clone(), 0);
        for (object, step) in &session.steps {
            if readers.len() < 4 && rng.u32(..12) == 0 {
                readers.push((open_live(&path)?, session.commits[commits].clone()));
            }
            if !readers.is_empty() && rng.u32(..30) == 0 {
                verify(readers.swap_remove(rng.usize(..readers.len())), &mut rng)?;
            }
            if let Step::Write(_, transfer, elements) = step {
                let (node, dataset) = (model.find(object), model.dataset(object));
                readers.iter_mut().for_each(|it| it.1.overwrite(node, dataset, transfer, elements));
            }
            writer.apply(object, step)?;
            model.apply(object, step.clone());
            commits += usize::from(step.commits());
        }
        session.finish(&writer, |_| {})?;
        for library in LIBRARIES {
            let file = library.open(&path, &spec, Access::Read)?;
            session.end().verify(&*file, &mut rng).with_context(|| format!("by {library:?}"))?;
            file.close()?;
        }
        let alone = H5x::open(&unread, &spec, session.access)?;
        session.take_steps(&alone, |_| {}).and_then(|()| session.finish(&alone, |_| {}))?;
        let ends = [&path, &unread].map(|path| File::ends(path).map(|ends| ends.stated).ok());
        ensure!(ends[0] == ends[1], "readers have changed where blocks go: {ends:?}");
    }
    readers.into_iter().try_for_each(|reader| verify(reader, &mut rng))
}
