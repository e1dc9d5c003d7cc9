//! What a file must hold while one commit is its last.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use crate::backend::Backend;
use crate::model::*;
use crate::verify;

#[derive(Clone)]
pub(super) struct Commit {
    /// It leaves open the elements that are overwritten in place before the next commit.
    pub(super) model: Model,
    /// For each of those, by dataset and offset, all the values that it is given.
    overwritten: BTreeMap<NodeId, BTreeMap<usize, Vec<Vec<u8>>>>,
}

fn bytes_of(element: &Element) -> Vec<u8> {
    match element {
        Element::Bytes(bytes) => bytes.clone(),
        Element::Parts(parts) => parts.iter().flat_map(bytes_of).collect(),
        _ => panic!("{element:?} is never overwritten in place"),
    }
}

impl Commit {
    fn new(model: &Model) -> Self {
        Self { model: model.clone(), overwritten: BTreeMap::new() }
    }

    /// The commits of a session, from the one that it opens.
    pub(super) fn all(mut model: Model, steps: &[(String, Step)], abandoned: bool) -> Vec<Self> {
        let mut commits = vec![Self::new(&model)];
        for (path, step) in steps {
            match step {
                Step::Flush | Step::Sync => commits.push(Self::new(&model)),
                Step::Write(_, transfer, elements) => {
                    let (node, last) = (model.find(path), commits.last_mut().unwrap());
                    last.overwrite(node, model.dataset(path), transfer, elements);
                }
                _ => {}
            }
            model.apply(path, step.clone());
        }
        commits.extend((!abandoned).then(|| Self::new(&model)));
        commits
    }

    /// The one exception to all-or-nothing: unfiltered elements of fixed size change at once.
    pub(super) fn overwrite(
        &mut self,
        node: NodeId,
        now: &Dataset,
        transfer: &Transfer,
        elements: &[Element],
    ) {
        let Some(Node { content: Content::Dataset(committed), .. }) =
            self.model.nodes.get_mut(node)
        else {
            return;
        };
        let DatasetSpec { filters, storage, .. } = &now.spec;
        if !filters.is_empty()
            || now.datatype().is_indirect()
            || matches!(storage, Storage::Compact)
        {
            return;
        }
        let (shape, overwritten) =
            (committed.space().shape().to_vec(), self.overwritten.entry(node).or_default());
        for (in_file, in_memory) in transfer.pairs(now.space()) {
            let point = coordinates(in_file, now.space().shape());
            if point.iter().zip(&shape).all(|(at, length)| at < length) {
                let at = offset(&point, &shape);
                overwritten
                    .extend(committed.values[at].take().map(|old| (at, vec![bytes_of(&old)])));
                overwritten.entry(at).and_modify(|all| all.push(bytes_of(&elements[in_memory])));
            }
        }
    }

    /// Fails unless `file` holds all of this commit, and nothing of the next.
    pub(super) fn verify(&self, file: &dyn Backend, rng: &mut Rng) -> Result<()> {
        verify::file(file, &self.model, rng)?;
        for (path, node) in self.model.objects() {
            let (Some(overwritten), Content::Dataset(dataset)) =
                (self.overwritten.get(&node), &self.model.nodes[node].content)
            else {
                continue;
            };
            let whole = Transfer::whole(dataset.space());
            let found = file.read(&path, dataset.datatype(), &whole).context(path.clone())?;
            for (&offset, values) in overwritten {
                let found = bytes_of(&found[offset]);
                let was_written = |at: usize| values.iter().any(|value| value[at] == found[at]);
                let is_mix = (0..found.len()).all(was_written);
                ensure!(is_mix, "{path}: element {offset} is {found:?}, and no mix of {values:?}");
            }
        }
        Ok(())
    }

    /// The one of `candidates` that `file` holds.
    pub(super) fn find<'a>(
        candidates: &'a [Self],
        file: &dyn Backend,
        rng: &mut Rng,
    ) -> Result<&'a Self> {
        let mut faults = Vec::new();
        for commit in candidates {
            match commit.verify(file, rng) {
                Ok(()) => return Ok(commit),
                Err(fault) => faults.push(format!("{fault:#}")),
            }
        }
        anyhow::bail!("it is no whole commit: {}", faults.join("\n  nor the next: "))
    }
}
