//! Adds and deletes objects and attributes in copies of files that anyone may have written.
//! libhdf5 must read the edits, and find all else as it was.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use h5x_core::format::{Dataspace, Datatype};

use super::history::{History, Scale};
use super::this_test_again;
use super::turns::take_turn;
use crate::backend::survey::{Survey, survey};
use crate::backend::{Access, Kind, Library, Order};
use crate::model::*;
use crate::trial::{Trial, integers};
use crate::{random, verify};

/// Makes this test deal with the one file that it names. libhdf5 crashes or hangs on some.
const ONE_FILE: &str = "H5X_FOREIGN_FILE";
const PATIENCE: Duration = Duration::from_secs(120);
const MODIFIABLE: &str = "libhdf5 can modify it";
/// The names of added links and attributes start with this.
const ADDED: &str = "h5x added ";
/// So many objects gain something in each round.
const MOST_GAINERS: usize = 12;

#[test]
fn edits_leave_all_else_unchanged() {
    if let Some(path) = std::env::var_os(ONE_FILE) {
        return edit_copies(path.as_ref()).map_err(|error| format!("{error:#}")).unwrap();
    }
    let generated = tempfile::tempdir().unwrap();
    let folder = std::env::var_os("H5X_FOLDER")
        .map_or_else(|| generate(generated.path()).unwrap(), PathBuf::from);
    let (mut survived, mut unmodifiable, mut failures) = (0, 0, Vec::new());
    for path in files_in(&folder).unwrap() {
        match in_own_process(&path).unwrap() {
            (true, _) => survived += 1,
            (false, report) if report.contains(MODIFIABLE) => {
                failures.push(format!("{}: {report}", path.display()))
            }
            (false, report) => {
                println!("libhdf5 cannot modify {}: {}", path.display(), verify::brief(&report));
                unmodifiable += 1;
            }
        }
    }
    println!("{survived} files survived, and libhdf5 cannot modify {unmodifiable} others");
    assert!(failures.is_empty(), "{} failed:\n\n{}", failures.len(), failures.join("\n"));
    assert!(survived > 0, "libhdf5 can modify no file in {}", folder.display());
}

/// Has libhdf5 write a file at each format bound.
fn generate(folder: &Path) -> Result<PathBuf> {
    for seed in 0..6 {
        let scale = Scale { sessions: 1, edits: 100, crowd: 25 };
        let History { spec, sessions } = History::new(seed, &[Library::Libhdf5], scale)?;
        take_turn(&folder.join(format!("{seed}.h5")), &spec, &sessions[0])?;
    }
    Ok(folder.into())
}

fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = Vec::new();
    for entry in path.read_dir()? {
        files.extend(files_in(&entry?.path())?);
    }
    files.sort();
    Ok(files)
}

/// Whether the process succeeded, and what it said.
fn in_own_process(path: &Path) -> Result<(bool, String)> {
    // A crash would leave the child's own folder behind.
    let folder = tempfile::tempdir()?;
    let mut child = this_test_again()?.env(ONE_FILE, path).env("TMPDIR", folder.path()).spawn()?;
    let (mut stderr, (ended, end)) = (child.stderr.take().unwrap(), mpsc::channel());
    let listener = std::thread::spawn(move || {
        let mut report = Vec::new();
        _ = ended.send(stderr.read_to_end(&mut report));
        report
    });
    if end.recv_timeout(PATIENCE).is_err() {
        child.kill()?;
    }
    let status = child.wait()?;
    Ok((
        status.success(),
        format!("{}{status}", String::from_utf8_lossy(&listener.join().unwrap())),
    ))
}

fn edit_copies(original: &Path) -> Result<()> {
    let (path, bytes) = (std::env::temp_dir().join("copy.h5"), std::fs::read(original)?);
    std::fs::write(&path, &bytes)?;
    let was_sound =
        h5x_core::File::from_bytes(bytes.clone()).is_ok_and(|file| file.check().is_sound());
    let mut plan =
        Plan { expected: survey(&path, ADDED)?, added: BTreeMap::new(), rng: Rng::with_seed(1) };
    ensure!(!plan.expected.is_empty(), "libhdf5 cannot list the root");
    // Later rounds add to space that earlier ones have freed, before a close and after it.
    let rounds = [plan.round(0)?, plan.round(1)?];
    let edit = |library: Library, steps: &[(String, Step)]| {
        let file = library.open(&path, &FileSpec::default(), Access::Modify)?;
        for (path, step) in steps {
            file.apply(path, step).with_context(|| verify::brief(&(path, step)))?;
        }
        file.close()
    };
    // Deleting is not asked of libhdf5, which fails at it where a writer has not counted all links.
    let is_deletion =
        |(_, step): &(String, Step)| matches!(step, Step::Unlink | Step::DeleteAttribute(_));
    edit(Library::Libhdf5, rounds[0].steps.split(is_deletion).next().unwrap())?;
    eprintln!("{MODIFIABLE}");

    std::fs::write(&path, &bytes)?;
    for (number, round) in rounds.iter().enumerate() {
        let outcome = edit(Library::H5x, &round.steps).and_then(|()| round.verify(&path));
        outcome.with_context(|| format!("round {number}"))?;
        let report = h5x_core::File::open(&path)?.check();
        ensure!(report.is_sound() || !was_sound, "round {number}: {report}");
    }
    Ok(())
}

/// What was added to each object, by address, as if that were the root of a file.
type Added = BTreeMap<u64, Model>;

struct Plan {
    expected: Survey,
    added: Added,
    rng: Rng,
}

/// The steps from an open to a close, and what the file must hold after them.
struct Round {
    steps: Vec<(String, Step)>,
    expected: Survey,
    added: Added,
}

impl Plan {
    fn round(&mut self, number: usize) -> Result<Round> {
        let mut steps = self.add(&format!("{number}a"))?;
        steps.extend(self.delete());
        steps.push(("/".into(), Step::Flush));
        steps.extend(self.add(&format!("{number}b"))?);
        Ok(Round { steps, expected: self.expected.clone(), added: self.added.clone() })
    }

    fn add(&mut self, mark: &str) -> Result<Vec<(String, Step)>> {
        let mut steps = Vec::new();
        for (address, (path, object)) in self.rng.choose_multiple(&self.expected, MOST_GAINERS) {
            let mut trial =
                Trial::new(PathBuf::new(), FileSpec::default(), Library::H5x, self.rng.fork());
            trial.model = self.added.remove(address).unwrap_or(trial.model);
            for number in 0..random::one_of(&mut self.rng, &[1, 3, 10]) {
                let text = Form::new(Datatype::var_string(Default::default()), Dataspace::scalar());
                let form = if number % 2 == 0 { integers(4, &[5]) } else { text };
                let name = format!("{ADDED}{mark}{number}");
                trial.attribute("/", &name, form.clone())?;
                if object.kind == Kind::Group {
                    trial.full_dataset(
                        &join("/", &name),
                        DatasetSpec::new(form, Storage::Contiguous),
                    )?;
                }
            }
            steps.extend(trial.script.into_iter().map(|(name, step)| (below(path, &name), step)));
            self.added.insert(*address, trial.model);
        }
        Ok(steps)
    }

    /// Deletes a third of the attributes, a quarter of the links, and half of what was added.
    fn delete(&mut self) -> Vec<(String, Step)> {
        let (mut steps, rng) = (Vec::new(), &mut self.rng);
        let root = self.expected.iter().find(|(_, (path, _))| path == "/").map(|(&root, _)| root);
        // The longest paths come first, while the links that they pass are still there.
        let mut objects: Vec<_> = self.expected.iter_mut().collect();
        objects.sort_by_key(|(_, (path, _))| std::cmp::Reverse(path.len()));
        for (address, (path, object)) in objects {
            let attributes =
                object.attributes.extract_if(.., |_, digest| digest.is_some() && rng.u32(..3) == 0);
            steps.extend(attributes.map(|(name, _)| (path.clone(), Step::DeleteAttribute(name))));
            let links = object.links.extract_if(.., |_, link| link.is_some() && rng.u32(..4) == 0);
            steps.extend(links.map(|(name, _)| (join(path, &name), Step::Unlink)));
            let Some(model) = self.added.get_mut(address) else { continue };
            for Attribute { name, .. } in model.nodes[0].attributes.clone().into_iter().step_by(2) {
                let link =
                    model.links(0).contains_key(&name).then(|| (join("/", &name), Step::Unlink));
                for (name, step) in
                    [("/".into(), Step::DeleteAttribute(name))].into_iter().chain(link)
                {
                    steps.push((below(path, &name), step.clone()));
                    model.apply(&name, step);
                }
            }
        }
        self.keep_reachable(root);
        steps
    }

    /// Forgets the objects that no link leads to any more, and finds the others' paths anew.
    fn keep_reachable(&mut self, root: Option<u64>) {
        let mut old = std::mem::take(&mut self.expected);
        let mut waiting: std::collections::VecDeque<_> =
            root.map(|root| ("/".to_owned(), root)).into_iter().collect();
        while let Some((path, address)) = waiting.pop_front() {
            let Some((_, object)) = old.remove(&address) else { continue };
            waiting.extend(object.members(&path));
            self.expected.insert(address, (path, object));
        }
        self.added.retain(|address, _| self.expected.contains_key(address));
    }
}

/// The path of `name`, which starts with a slash, from the object at `path`.
fn below(path: &str, name: &str) -> String {
    if name == "/" { path.into() } else { join(path, &name[1..]) }
}

impl Round {
    fn verify(&self, path: &Path) -> Result<()> {
        let found = survey(path, ADDED)?;
        for (address, (path, expected)) in &self.expected {
            let Some((_, found)) = found.get(address) else { bail!("{path} is lost") };
            let same = || {
                verify::same(
                    "the content",
                    &(found.kind, found.content),
                    &(expected.kind, expected.content),
                )?;
                verify::same("the links", &found.links, &expected.links)?;
                verify::same("the attributes", &found.attributes, &expected.attributes)
            };
            same().with_context(|| path.clone())?;
        }
        let (file, mut rng) =
            (Library::Libhdf5.open(path, &FileSpec::default(), Access::Read)?, Rng::with_seed(1));
        let added =
            |names: Vec<String>| names.iter().filter(|name| name.starts_with(ADDED)).count();
        for (address, model) in &self.added {
            let (path, Node { attributes, .. }) = (&self.expected[address].0, &model.nodes[0]);
            let mut same = || {
                let names = file.attribute_names(path, Order::Name)?;
                verify::same("the number of added attributes", &added(names), &attributes.len())?;
                attributes
                    .iter()
                    .try_for_each(|attribute| verify::attribute(&*file, path, attribute))?;
                if self.expected[address].1.kind == Kind::Group {
                    let names = file.link_names(path, Order::Name)?;
                    verify::same(
                        "the number of added links",
                        &added(names),
                        &model.links(0).len(),
                    )?;
                }
                model.objects().iter().try_for_each(|(name, node)| {
                    match &model.nodes[*node].content {
                        Content::Dataset(dataset) => {
                            verify::dataset(&*file, &below(path, name), dataset, &mut rng)
                        }
                        _ => Ok(()),
                    }
                })
            };
            same().with_context(|| format!("added to {path}"))?;
        }
        Ok(())
    }
}
