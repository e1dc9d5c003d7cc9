//! Compares references by the paths of their targets.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use h5x_core::format::{Reference, ReferenceTarget, Selection};
use h5x_core::{Error, File, FileId, Object, ObjectKind, Result, printable};

use super::both;
use super::pairs::{Node, Pair};
use crate::text::walk::{Paths, Walk};
use crate::text::{ObjectKey, Sorting, ddl, key, text};

/// Names targets, and remembers those that the comparison would not reach by itself.
pub(super) struct Targets {
    /// The file and path of each operand.
    roots: [(FileId, Vec<u8>); 2],
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    paths: HashMap<FileId, Paths>,
    /// The targets met so far, and whether their attributes count.
    met: HashSet<([ObjectKey; 2], bool)>,
    pending: BTreeMap<([ObjectKey; 2], bool), Pair>,
}

struct Target<'a> {
    object: Object,
    path: Option<Vec<u8>>,
    reference: &'a Reference,
}

impl Targets {
    pub(super) fn new(roots: [(FileId, Vec<u8>); 2]) -> Self {
        Self { roots, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Two targets whose content is still to be compared.
    pub(super) fn next_pending(&self) -> Option<Pair> {
        self.state().pending.pop_first().map(|(_, pair)| pair)
    }

    /// Words for each of the references, if they differ.
    pub(super) fn compare(
        &self,
        files: [&File; 2],
        references: [Option<&Reference>; 2],
    ) -> Result<Option<[String; 2]>> {
        // Some writers store the undefined address for a null reference.
        let references = references.map(|reference| reference.filter(|r| r.address.0 != u64::MAX));
        let targets = both([0, 1], |side| {
            references[side].map(|r| self.resolve(files[side], r)).transpose()
        })?;
        let is_same = match &targets {
            [None, None] => true,
            [Some(a), Some(b)] => same_part([a, b])? && self.same_object([a, b])?,
            _ => false,
        };
        Ok((!is_same).then(|| targets.map(|t| t.map_or_else(|| "NULL".into(), |t| t.words()))))
    }

    fn resolve<'a>(&self, file: &File, reference: &'a Reference) -> Result<Target<'a>> {
        // A new error, so that it names what holds the reference.
        let lost =
            |e: Error| Error::new(e.kind(), format!("a reference's target: {}", e.message()));
        let object = file.dereference(reference).map_err(lost)?;
        let root = object.file().root()?;
        let survey = || Walk::survey(&root, Sorting::default(), true, drop);
        let mut state = self.state();
        let path =
            state.paths.entry(root.file().id()).or_insert_with(survey).get(reference.address);
        Ok(Target { object, path, reference })
    }

    /// The rest of the target's path, if it is the operand or below it.
    fn inside<'a>(&self, side: usize, target: &'a Target<'_>) -> Option<&'a [u8]> {
        let (file, root) = &self.roots[side];
        let root = root.strip_suffix(b"/").unwrap_or(root);
        let rest = target.path.as_ref()?.strip_prefix(root)?;
        let is_below = matches!(rest, [] | [b'/', ..]) && target.object.file().id() == *file;
        is_below.then(|| rest.strip_prefix(b"/").unwrap_or(rest))
    }

    fn same_object(&self, targets: [&Target<'_>; 2]) -> Result<bool> {
        let [a, b] = targets;
        if self.inside(0, a).is_some_and(|rest| Some(rest) == self.inside(1, b)) {
            return Ok(true);
        }
        if (&a.reference.file, &a.path) != (&b.reference.file, &b.path)
            || a.object.kind() != b.object.kind()
        {
            return Ok(false);
        }
        // The attributes and members of a named target could draw in the whole file.
        let is_nameless = a.path.is_none();
        let with_attributes =
            is_nameless || matches!(a.reference.target, ReferenceTarget::Attribute(_));
        let identity = (both(targets, |target| key(&target.object))?, with_attributes);
        let mut state = self.state();
        if (with_attributes || a.object.kind() != ObjectKind::Group) && state.met.insert(identity) {
            let nodes = targets.map(|target| Node::Object(target.object.clone()));
            let pair = Pair {
                with_attributes,
                with_members: is_nameless,
                ..Pair::root(targets.map(Target::name), nodes)
            };
            state.pending.insert(identity, pair);
        }
        Ok(true)
    }
}

/// Whether the references mean the same region or attribute of their objects.
fn same_part(targets: [&Target<'_>; 2]) -> Result<bool> {
    let [a, b] = targets.map(|target| &target.reference.target);
    let (ReferenceTarget::Region(first), ReferenceTarget::Region(second), false) = (a, b, a == b)
    else {
        return Ok(a == b);
    };
    let [space, other] = both(targets, |target| target.object.clone().into_dataset()?.space())?;
    let shape = space.shape();
    let fits = |region: &Selection| region.check(shape).is_ok();
    Ok(shape == other.shape()
        && fits(first)
        && fits(second)
        && first.runs(shape).eq(second.runs(shape)))
}

impl Target<'_> {
    fn name(&self) -> Vec<u8> {
        self.path.clone().unwrap_or_else(|| text!("/#", self.reference.address.0))
    }

    fn words(&self) -> String {
        let part = match &self.reference.target {
            ReferenceTarget::Object => Vec::new(),
            ReferenceTarget::Attribute(name) => text!(" attribute ", name),
            ReferenceTarget::Region(region) => {
                let space = self.object.clone().into_dataset().and_then(|dataset| dataset.space());
                let parts = space.and_then(|space| ddl::region(region, space.shape(), false));
                let mut parts = parts.unwrap_or_default();
                parts.retain(|byte| !byte.is_ascii_control());
                text!(" {", parts, "}")
            }
        };
        let file = self.reference.file.as_deref().unwrap_or_default();
        printable(&text!(file, self.name(), part))
    }
}
