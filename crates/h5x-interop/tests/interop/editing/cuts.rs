//! Cuts h5x's sessions short at every operation on the storage: by a kill, a power cut or a full
//! disk. What is left must be a whole commit, and none older than was promised.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use h5x_core::File;
use h5x_core::format::AllocationTime;
use h5x_core::storage::{Faulty, Memory, Operation};

use super::commit::Commit;
use super::history::{History, Moment, Scale, Session};
use super::turns::take_turn;
use super::{LIBRARIES, check, for_seeds, number, part_way};
use crate::backend::{Access, Backend, H5x, Library, create_options};
use crate::model::*;
use crate::random::one_in;
use crate::trial::integers;
use crate::verify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cut {
    Kill,
    TornWrite,
    LostPower,
    FullDisk,
    DuringRecovery,
}

#[test]
fn every_cut_leaves_a_whole_commit() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut counts) = (folder.path().join("test.h5"), BTreeMap::<Cut, u64>::new());
    for_seeds(number("H5X_CUTS", 600), |seed| {
        let History { spec, sessions } =
            History::new(seed, LIBRARIES, Scale { sessions: 3, edits: 20, crowd: 14 })?;
        let (before, mut start) = (counts.values().sum::<u64>(), Vec::new());
        for (number, session) in sessions.iter().enumerate() {
            let (rng, counts, seen) = (Rng::with_seed(seed), &mut counts, Default::default());
            let mut cutter =
                Cutter { spec: &spec, session, start: &start, path: &path, rng, counts, seen };
            start = cutter.run().with_context(|| format!("{spec:?}, session {number}"))?;
        }
        Ok(counts.values().sum::<u64>() - before)
    });
    println!("{counts:?}");
}

/// A session's operations, and after how many each commit began and was done.
#[derive(Default)]
struct Recording {
    operations: Vec<Operation>,
    opened: usize,
    begun: Vec<usize>,
    done: Vec<usize>,
    /// Whether the file took another change after a call had failed.
    stays_open: bool,
}

struct Cutter<'a> {
    spec: &'a FileSpec,
    session: &'a Session,
    /// The file before the session.
    start: &'a [u8],
    /// Where libhdf5 gets its copy.
    path: &'a Path,
    rng: Rng,
    counts: &'a mut BTreeMap<Cut, u64>,
    /// A cut that leaves the same bytes under the same promise as another does not count.
    seen: (RandomState, HashSet<u64>),
}

/// What `operations` make of `start`.
fn replay<'a>(
    start: &[u8],
    operations: impl IntoIterator<Item = &'a Operation>,
) -> Result<Vec<u8>> {
    let memory = Memory::from(start.to_vec());
    operations.into_iter().try_for_each(|operation| operation.apply(&memory))?;
    Ok(memory.to_vec())
}

/// What a power cut keeps of `unsynced`: whole operations, or sectors, at random.
fn survivors(unsynced: &[Operation], rng: &mut Rng) -> Vec<Operation> {
    let (tears, chance) = (rng.bool(), rng.f32());
    let parts = |operation: &Operation| {
        if tears { operation.torn(Operation::SECTOR) } else { vec![operation.clone()] }
    };
    unsynced.iter().flat_map(parts).filter(|_| rng.f32() < chance.sqrt()).collect()
}

fn open_to_edit(image: &[u8]) -> Result<(H5x, Faulty<Memory>, Memory)> {
    let memory = Memory::from(image.to_vec());
    let storage = Faulty::new(memory.clone());
    Ok((H5x::new(File::edit_storage(Box::new(storage.clone()))?)?, storage, memory))
}

impl<'a> Cutter<'a> {
    /// Tries every cut, and returns the file as the whole session leaves it.
    fn run(&mut self) -> Result<Vec<u8>> {
        if self.session.library == Library::Libhdf5 {
            std::fs::write(self.path, self.start)?;
            take_turn(self.path, self.spec, self.session)?;
            return Ok(std::fs::read(self.path)?);
        }
        let (recording, outcome) = self.record(Faulty::new(Memory::from(self.start.to_vec())));
        outcome?;
        let Recording { operations, opened, .. } = &recording;
        let durable = self.durable_from(&recording);
        let (mut image, mut synced) = (self.start.to_vec(), (0, self.start.to_vec()));
        for count in 0..=operations.len() {
            let next = operations.get(count);
            if count >= *opened {
                let powered =
                    (count >= durable).then_some((&synced.1[..], &operations[synced.0..count]));
                self.cut_at(&recording, count, &image, powered).with_context(|| {
                    format!("after {count} operations, with commits done at {:?}", recording.done)
                })?;
            }
            image = replay(&image, next)?;
            if next == Some(&Operation::Sync) {
                synced = (count + 1, image.clone());
            }
        }
        Ok(image)
    }

    /// Runs the session until it ends or fails.
    fn record(&self, storage: Faulty<Memory>) -> (Recording, Result<()>) {
        let mut recording = Recording::default();
        let mut run = || {
            let file = H5x::new(match self.session.access {
                Access::Create => {
                    File::create_in(Box::new(storage.clone()), &create_options(self.spec))?
                }
                _ => File::edit_storage(Box::new(storage.clone()))?,
            })?;
            recording.opened = storage.count();
            let mut note = |moment| match moment {
                Moment::Before => recording.begun.push(storage.count()),
                Moment::After => recording.done.push(storage.count()),
            };
            let outcome = self.session.take_steps(&file, &mut note);
            outcome.and_then(|()| self.session.finish(&file, &mut note)).inspect_err(|_| {
                let change = file.apply("/later", &Step::CreateGroup(GroupSpec::default()));
                recording.stays_open = change.is_ok();
            })
        };
        let outcome = run();
        (Recording { operations: storage.operations(), ..recording }, outcome)
    }

    /// After how many operations a power cut can no longer harm the file.
    fn durable_from(&self, recording: &Recording) -> usize {
        let steps = self.session.steps.iter().map(|(_, step)| step);
        let mut commits = steps.filter(|step| step.commits());
        match (self.session.access, commits.position(|step| matches!(step, Step::Sync))) {
            (Access::Create, Some(first_sync)) => recording.done[first_sync],
            (Access::Create, None) => usize::MAX,
            _ => 0,
        }
    }

    /// The commits that the file may hold after `count` operations.
    fn candidates(&self, recording: &Recording, count: usize) -> &'a [Commit] {
        let promised = recording.done.partition_point(|&done| done <= count);
        let begun = recording.begun.partition_point(|&begun| begun < count);
        &self.session.commits[promised..=begun.max(promised)]
    }

    /// `powered` is the file at the last sync, and the operations since.
    fn cut_at(
        &mut self,
        recording: &Recording,
        count: usize,
        image: &[u8],
        powered: Option<(&[u8], &[Operation])>,
    ) -> Result<()> {
        let candidates = self.candidates(recording, count);
        if self.judge(Cut::Kill, image, candidates)? && LIBRARIES.contains(&Library::Libhdf5) {
            std::fs::write(self.path, image)?;
            let file = Library::Libhdf5.open(self.path, self.spec, Access::Read);
            file.and_then(|file| part_way::verify(&*file, candidates))
                .context("read by libhdf5")?;
        }
        if let Some((synced, unsynced)) = powered {
            self.judge(Cut::LostPower, synced, candidates)?;
            for _ in 0..2 {
                let kept = survivors(unsynced, &mut self.rng);
                self.judge(Cut::LostPower, &replay(synced, &kept)?, candidates)?;
            }
        }
        let Some(next) = recording.operations.get(count) else { return Ok(()) };
        // The call that makes this operation has not returned, so its commit is not promised yet.
        let promised = recording.done.partition_point(|&done| done <= count);
        let begun = recording.begun.partition_point(|&begun| begun <= count);
        let candidates = &self.session.commits[promised..=begun];
        let pages = next.torn(Operation::PAGE);
        if pages.len() > 1 {
            let kept = &pages[..self.rng.usize(1..pages.len())];
            self.judge(Cut::TornWrite, &replay(image, kept)?, candidates)?;
        }
        if one_in(&mut self.rng, 3) {
            let memory = Memory::from(self.start.to_vec());
            let (failed, outcome) = self.record(Faulty::new(memory.clone()).failing_at(count));
            let error = format!("{:#}", outcome.err().context("a full disk went unreported")?);
            ensure!(!failed.stays_open, "the file took a change after: {error}");
            ensure!(failed.done.len() == promised, "a commit succeeded on a full disk");
            ensure!(error.contains("no storage space"), "the error hides the full disk: {error}");
            self.judge(Cut::FullDisk, &memory.to_vec(), candidates)?;
        }
        Ok(())
    }

    /// Tests what a cut has left, unless another has left the same. Says whether it did.
    fn judge(&mut self, cut: Cut, image: &[u8], candidates: &[Commit]) -> Result<bool> {
        let key = self.seen.0.hash_one((image, candidates.as_ptr(), cut == Cut::Kill));
        if !self.seen.1.insert(key) {
            return Ok(false);
        }
        *self.counts.entry(cut).or_default() += 1;
        let mut judge = || {
            let file = H5x::new(File::from_bytes(image.to_vec())?)?;
            let commit = Commit::find(candidates, &file, &mut self.rng)?;
            check(&file.file)?;
            self.go_on(cut, image, commit).context("opened for editing")
        };
        judge().map(|()| true).with_context(|| format!("{cut:?}"))
    }

    /// Opens the file for editing, which finishes a commit that was under way, and grows it.
    fn go_on(&mut self, cut: Cut, image: &[u8], commit: &Commit) -> Result<()> {
        let (file, storage, memory) = open_to_edit(image)?;
        let (recovery, mut model) = (storage.count(), commit.model.clone());
        for (path, step) in growth(&model) {
            file.apply(&path, &step).with_context(|| verify::brief(&(&path, &step)))?;
            model.apply(&path, step);
        }
        file.file.close()?;
        let grown = H5x::new(File::from_bytes(memory.to_vec())?)?;
        verify::file(&grown, &model, &mut self.rng).context("after growing")?;
        check(&grown.file).context("after growing")?;

        // What follows recovery must not undo it either.
        let operations = storage.operations();
        let mut later = operations.iter().skip(recovery);
        let end = recovery + later.position(|operation| *operation == Operation::Sync).unwrap_or(0);
        if cut == Cut::DuringRecovery || (recovery == 0 && !one_in(&mut self.rng, 8)) {
            return Ok(());
        }
        let end = if self.rng.bool() { recovery } else { end };
        let made = &operations[..self.rng.usize(..=end)];
        let synced = made.iter().rposition(|operation| *operation == Operation::Sync).unwrap_or(0);
        let kept = if self.rng.bool() {
            made[synced..].to_vec()
        } else {
            survivors(&made[synced..], &mut self.rng)
        };
        let image = replay(image, made[..synced].iter().chain(&kept))?;
        self.judge(Cut::DuringRecovery, &image, std::slice::from_ref(commit)).map(drop)
    }
}

/// Steps that bring to light any bytes that a crash has left past a shape, or past the file's end.
fn growth(model: &Model) -> Vec<(String, Step)> {
    let mut spec = DatasetSpec::new(integers(8, &[256]), Storage::chunked(&[256]));
    spec.allocation = Some(AllocationTime::Early);
    let mut steps = vec![("/zeros".to_owned(), Step::CreateDataset(spec.into()))];
    for (path, node) in model.objects() {
        if let Content::Dataset(dataset) = &model.nodes[node].content
            && let Storage::Chunked { shape: chunk, .. } = &dataset.spec.storage
        {
            let limits = dataset.space().shape().iter().zip(dataset.space().max_shape());
            let shape = limits
                .zip(chunk)
                .map(|((now, &most), &chunk)| (now + 1).next_multiple_of(chunk).min(most));
            steps.push((path, Step::Resize(shape.collect())));
        }
    }
    steps
}
