//! Random lives of a file, worked out on the model before any library is involved.

use std::path::PathBuf;

use anyhow::{Context, Result};
use fastrand::Rng;
use h5x_core::format::{
    BTreeRanks, Class, Dataspace, Datatype, FormatVersion, SpaceStrategy, UNLIMITED,
};

use super::commit::Commit;
use crate::backend::{Access, Backend, H5x, Library};
use crate::model::*;
use crate::random::{self, one_in, one_of, unused_name};
use crate::trial::{Trial, growing_integers, integers};
use crate::verify::brief;

pub(super) struct History {
    pub(super) spec: FileSpec,
    pub(super) sessions: Vec<Session>,
}

/// All from opening the file to closing it.
pub(super) struct Session {
    pub(super) library: Library,
    pub(super) access: Access,
    pub(super) steps: Vec<(String, Step)>,
    /// Whether the changes after the last flush are abandoned.
    pub(super) abandoned: bool,
    /// The content at opening, and after each flush, sync and close.
    pub(super) commits: Vec<Commit>,
}

/// How much happens in a history.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub(super) sessions: usize,
    /// The most edits in a session.
    pub(super) edits: usize,
    /// The most links, attributes or rows that one edit adds.
    pub(super) crowd: usize,
}

impl History {
    /// The `libraries` take turns.
    pub(super) fn new(seed: u64, libraries: &[Library], scale: Scale) -> Result<Self> {
        let mut rng = Rng::with_seed(seed);
        let spec = file_spec(&mut rng, seed);
        let first = rng.u32(..2) as usize;
        let mut trial = Trial::new(PathBuf::new(), spec.clone(), Library::H5x, rng);
        let (mut sessions, mut authors) = (Vec::new(), Vec::new());
        for number in 0..scale.sessions {
            let (start, library) =
                (trial.model.clone(), libraries[(first + number) % libraries.len()]);
            trial.author = library;
            if number == 0 {
                trial.referent()?;
                trial.step("/", Step::Flush)?;
            }
            for _ in 0..trial.rng.usize(scale.edits / 4..=scale.edits) {
                Editor { trial: &mut trial, library, authors: &authors, crowd: scale.crowd }
                    .edit()?;
            }
            let abandoned = one_in(&mut trial.rng, 5) && library == Library::H5x;
            let steps = std::mem::take(&mut trial.script);
            let commits = Commit::all(start, &steps, abandoned);
            trial.model = commits.last().unwrap().model.clone();
            authors.resize(trial.model.nodes.len(), library);
            let access = if number == 0 { Access::Create } else { Access::Modify };
            sessions.push(Session { library, access, steps, abandoned, commits });
        }
        Ok(Self { spec, sessions })
    }
}

/// Which side of a call that commits a session has reached.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    Before,
    After,
}

impl Session {
    pub(super) fn end(&self) -> &Commit {
        self.commits.last().unwrap()
    }

    /// Takes every step, and tells `commit` of those that commit.
    pub(super) fn take_steps(
        &self,
        file: &dyn Backend,
        mut commit: impl FnMut(Moment),
    ) -> Result<()> {
        self.steps.iter().enumerate().try_for_each(|(number, (path, step))| {
            let commits = step.commits();
            commits.then(|| commit(Moment::Before));
            file.apply(path, step).with_context(|| brief(&(number, path, step)))?;
            commits.then(|| commit(Moment::After));
            Ok(())
        })
    }

    /// Closes or abandons the file.
    pub(super) fn finish(&self, h5x: &H5x, mut commit: impl FnMut(Moment)) -> Result<()> {
        if self.abandoned {
            return Ok(h5x.file.abandon()?);
        }
        commit(Moment::Before);
        h5x.file.close()?;
        commit(Moment::After);
        Ok(())
    }
}

fn file_spec(rng: &mut Rng, seed: u64) -> FileSpec {
    let format = FormatVersion::ALL[seed as usize % FormatVersion::ALL.len()];
    let mut spec = FileSpec { format, ..FileSpec::default() };
    if rng.bool() {
        let mut rank = || rng.u16(1..4);
        spec.ranks = BTreeRanks { group: rank() + 1, symbol_node: rank(), chunk: rank() + 1 };
    }
    spec.shared_list_max = one_in(rng, 4).then(|| one_of(rng, &[0, 4, 50]));
    let paged = one_in(rng, 6);
    spec.space.strategy = if paged { SpaceStrategy::Paged } else { spec.space.strategy };
    spec.space.persist = if paged { rng.bool() } else { one_in(rng, 6) };
    spec.user_block = if one_in(rng, 5) { if paged { 4096 } else { 512 } } else { 0 };
    spec
}

struct Editor<'a> {
    trial: &'a mut Trial,
    library: Library,
    /// Who made each node of the earlier sessions.
    authors: &'a [Library],
    crowd: usize,
}

impl Editor<'_> {
    /// Makes one random edit, and takes it back if it must be avoided.
    fn edit(&mut self) -> Result<()> {
        let (before, steps) = (self.trial.model.clone(), self.trial.script.len());
        self.any_edit()?;
        let Trial { model, script, .. } = &*self.trial;
        let linked = model.nodes.iter().filter(|node| node.link_count > 0).count();
        // No library frees groups that are cut off, but link to each other.
        let leaves_cycle = model.objects().len() < linked;
        if leaves_cycle || script[steps..].iter().any(|(path, step)| self.trips_libhdf5(path, step))
        {
            self.trial.model = before;
            self.trial.script.truncate(steps);
        }
        Ok(())
    }

    /// Whether libhdf5 2.2.0 would get this step wrong.
    fn trips_libhdf5(&self, path: &str, step: &Step) -> bool {
        let Trial { model, spec, .. } = &*self.trial;
        let shares = spec.shared_list_max.is_some();
        let has_references = |(_, node): &(String, NodeId)| {
            let Node { content, attributes, .. } = &model.nodes[*node];
            let is_reference = |class: &Class| matches!(class, Class::Reference(_));
            attributes.iter().any(|it| it.form.datatype.contains(&is_reference))
                || matches!(content, Content::Dataset(it) if it.datatype().contains(&is_reference))
        };
        let is_wrong = || match step {
            // It writes the new shape over the pointer to a dataspace that it has shared.
            Step::Resize(_) | Step::Append(..) => {
                shares && self.authors.get(model.find(path)) != Some(&Library::H5x)
            }
            // It fails where messages are shared, and makes copied references share heap objects
            // that it frees with either.
            Step::Copy(_) => {
                shares || model.objects_from(model.find(path)).iter().any(has_references)
            }
            _ => false,
        };
        self.library == Library::Libhdf5 && is_wrong()
    }

    fn any_edit(&mut self) -> Result<()> {
        let Trial { model, rng, .. } = &mut *self.trial;
        let (mut objects, referent) = (model.objects(), model.find(REFERENT));
        objects.retain(|&(_, node)| node != referent);
        let (path, node) = &objects[rng.usize(..objects.len()).min(rng.usize(..objects.len()))];
        match (&model.nodes[*node].content, rng.u32(..100)) {
            (_, ..10) => self.trial.step("/", Step::Flush),
            (_, ..13) => self.trial.step("/", Step::Sync),
            (_, ..30) => self.edit_attributes(path),
            (Content::Group(..), ..55) => self.edit_links(path, &objects),
            (Content::Dataset(_), ..45) => self.append(path),
            _ => random::edit(self.trial, 1),
        }
    }

    /// Some of `names`: one, about half, or all but a few.
    fn some_of(&mut self, names: Vec<String>) -> Vec<String> {
        let rng = &mut self.trial.rng;
        let count = one_of(rng, &[1, 1, names.len() / 2, names.len().saturating_sub(2)]);
        rng.choose_multiple(names, count)
    }

    /// Names for a crowd, which are short or long, and neighbours or not.
    fn new_names(&mut self, taken: impl Fn(&Model, &str) -> bool) -> Vec<String> {
        let Trial { model, rng, .. } = &mut *self.trial;
        let stem = one_of(rng, &["", "a", "member of a crowd "]);
        let (first, stride) = (rng.usize(..500), one_of(rng, &[1, 37]));
        let names =
            (0..rng.usize(1..=self.crowd)).map(|at| format!("{stem}{}", first + at * stride));
        names.filter(|name| !taken(model, name)).collect()
    }

    fn edit_attributes(&mut self, path: &str) -> Result<()> {
        let node = self.trial.model.find(path);
        let old = self.trial.model.nodes[node].attributes.clone();
        let chosen = self.some_of(old.iter().map(|attribute| attribute.name.clone()).collect());
        let chosen = old.into_iter().filter(|attribute| chosen.contains(&attribute.name));
        match self.trial.rng.u32(..16) {
            ..5 => {
                let taken = |model: &Model, name: &str| {
                    model.nodes[node].attributes.iter().any(|attribute| attribute.name == name)
                };
                for name in self.new_names(taken) {
                    let form = self.small_form();
                    self.trial.attribute(path, &name, form)?;
                }
            }
            // libhdf5 refuses these in the earliest format's object headers.
            5 if self.library == Library::H5x || self.trial.format() > FormatVersion::Earliest => {
                let datatype = Datatype { size: 66_000, class: Class::Opaque((*b"large").into()) };
                let name = unused_name(&mut self.trial.rng);
                self.trial.attribute(path, &name, Form::new(datatype, Dataspace::scalar()))?;
            }
            5..9 => {
                for Attribute { name, .. } in chosen {
                    self.trial.step(path, Step::DeleteAttribute(name))?;
                }
            }
            9..11 => {
                for Attribute { name, .. } in chosen {
                    self.trial.step(path, Step::DeleteAttribute(name.clone()))?;
                    let form = self.small_form();
                    self.trial.attribute(path, &name, form)?;
                }
            }
            11..14 => {
                // The path of a committed type may be out of date.
                for mut new in chosen.filter(|attribute| attribute.form.committed.is_none()) {
                    let rng = &mut self.trial.rng;
                    new.values = random::elements(rng, &new.form.datatype, new.values.len());
                    self.trial.step(path, Step::RewriteAttribute(new))?;
                }
            }
            _ => {
                for Attribute { name, .. } in chosen {
                    let to = unused_name(&mut self.trial.rng);
                    self.trial.step(path, Step::RenameAttribute(name, to))?;
                }
            }
        }
        Ok(())
    }

    fn small_form(&mut self) -> Form {
        let rng = &mut self.trial.rng;
        let text = Form::new(Datatype::var_string(Default::default()), Dataspace::scalar());
        // Single bytes often repeat, and so share a message where the file shares any.
        if one_in(rng, 3) { text } else { integers(1, one_of::<&[u64]>(rng, &[&[], &[0], &[9]])) }
    }

    fn edit_links(&mut self, group: &str, objects: &[(String, NodeId)]) -> Result<()> {
        let node = self.trial.model.find(group);
        let names = self.trial.model.links(node).keys().filter(|name| **name != REFERENT[1..]);
        let chosen = self.some_of(names.cloned().collect());
        let chosen = chosen.iter().map(|name| join(group, name));
        match self.trial.rng.u32(..16) {
            ..5 => {
                for name in self.new_names(|model, name| model.links(node).contains_key(name)) {
                    self.add_link(&join(group, &name), objects)?;
                }
            }
            5 => {
                let path = join(group, &unused_name(&mut self.trial.rng));
                let most = one_of(&mut self.trial.rng, &[UNLIMITED, 3000]);
                let form = growing_integers(2, &[0], &[most]);
                self.trial.dataset(&path, DatasetSpec::new(form, Storage::chunked(&[1])))?;
                self.append(&path)?;
            }
            6 => {
                let Trial { model, rng, .. } = &mut *self.trial;
                let (from, original) = one_of(rng, objects);
                let (path, below) = (join(group, &unused_name(rng)), model.objects_from(original));
                // References would follow a copy of the root or the referent in one library only.
                if below.len() < 10 && below.iter().all(|&(_, node)| node > model.find(REFERENT)) {
                    self.trial.step(&path, Step::Copy(from))?;
                }
            }
            7..10 => {
                for path in chosen {
                    self.trial.step(&path, Step::Unlink)?;
                }
            }
            10..12 => {
                for path in chosen {
                    self.trial.step(&path, Step::Unlink)?;
                    self.add_link(&path, &objects[..1])?;
                }
            }
            _ => {
                for path in chosen {
                    self.move_link(&path)?;
                }
            }
        }
        Ok(())
    }

    fn add_link(&mut self, path: &str, objects: &[(String, NodeId)]) -> Result<()> {
        let (other, _) = one_of(&mut self.trial.rng, objects);
        match self.trial.rng.u32(..12) {
            0 => self.trial.group(path, GroupSpec::default()),
            1 => self
                .trial
                .full_dataset(path, DatasetSpec::new(integers(4, &[3]), Storage::Contiguous)),
            2 => self.trial.step(path, Step::Link(Link::Hard(other))),
            _ => self.trial.step(path, Step::Link(Link::Soft(other))),
        }
    }

    /// Renames a link, or moves it to a group that is not below it.
    fn move_link(&mut self, path: &str) -> Result<()> {
        let Trial { model, rng, .. } = &mut *self.trial;
        let (group, name) = split(path);
        let mut to = group.to_owned();
        if rng.bool() {
            let below = match model.links(model.find(group))[name].1 {
                Link::Hard(node) => model.objects_from(node),
                _ => Vec::new(),
            };
            let mut groups = model.objects();
            groups.retain(|(_, node)| {
                matches!(model.nodes[*node].content, Content::Group(..))
                    && below.iter().all(|(_, other)| other != node)
            });
            to = rng.choice(groups).map_or(to, |(path, _)| path);
        }
        let to = join(&to, &unused_name(rng));
        self.trial.step(path, Step::Move(to))
    }

    fn append(&mut self, path: &str) -> Result<()> {
        let Trial { model, rng, .. } = &mut *self.trial;
        let dataset = model.dataset(path);
        let (space, datatype) = (dataset.space(), dataset.datatype().clone());
        let Some((length, row)) = space.shape().split_first() else { return Ok(()) };
        let most = (self.crowd * 2 / volume(row).max(1)).max(1) as u64;
        let count = rng.u64(1..=most).min(space.max_shape()[0] - length) as usize * volume(row);
        let elements = random::elements(rng, &datatype, count);
        if count == 0 { Ok(()) } else { self.trial.step(path, Step::Append(datatype, elements)) }
    }
}
