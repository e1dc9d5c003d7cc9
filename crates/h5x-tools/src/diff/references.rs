//! Compares references by the paths of their targets.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use h5x_core::format::{Address, Reference, ReferenceTarget, Selection};
use h5x_core::{Error, ErrorKind, File, FileId, Object, ObjectKind, Result, printable};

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
    /// Each file's paths, and whether all its links could be followed.
    paths: HashMap<FileId, (Paths, bool)>,
    /// The targets met so far, and whether their attributes count.
    met: HashSet<([ObjectKey; 2], bool)>,
    pending: BTreeMap<([ObjectKey; 2], bool), Pair>,
}

/// Where a reference leads.
enum End<'a> {
    Null,
    /// To no object: its target was deleted, or it never had one.
    Nowhere,
    Object(Target<'a>),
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
        let ends = both([0, 1], |side| self.resolve(files[side], references[side]))?;
        let is_same = match &ends {
            [End::Null, End::Null] | [End::Nowhere, End::Nowhere] => true,
            [End::Object(a), End::Object(b)] => same_part([a, b])? && self.same_object([a, b])?,
            _ => false,
        };
        Ok((!is_same).then(|| {
            ends.map(|end| match end {
                End::Null => "NULL".into(),
                End::Nowhere => "leads nowhere".into(),
                End::Object(target) => target.words(),
            })
        }))
    }

    fn resolve<'a>(&self, file: &File, reference: Option<&'a Reference>) -> Result<End<'a>> {
        let Some(reference) = reference else { return Ok(End::Null) };
        if reference.address == Address::NOWHERE {
            // A lenient read gives a lost region this address, and some writers a null reference.
            let is_lost = reference.target == ReferenceTarget::from(Selection::None);
            return Ok(if is_lost { End::Nowhere } else { End::Null });
        }
        // A new error, so that it names what holds the reference.
        let lost =
            |e: Error| Error::new(e.kind(), format!("a reference's target: {}", e.message()));
        let object = match file.dereference(reference) {
            Ok(object) => object,
            // If a link could lead there, it may be a damaged object, whose content is unknown.
            Err(error)
                if error.kind() == ErrorKind::Corrupt
                    && reference.file.is_none()
                    && self.look_up(file, reference.address)?.1 =>
            {
                return Ok(End::Nowhere);
            }
            Err(error) => return Err(lost(error)),
        };
        Ok(match self.look_up(object.file(), reference.address)?.0 {
            None if object.info().link_count == 0 => End::Nowhere,
            path => End::Object(Target { object, path, reference }),
        })
    }

    /// The path of what is at `address`, and whether all the file's links could be followed.
    fn look_up(&self, file: &File, address: Address) -> Result<(Option<Vec<u8>>, bool)> {
        let root = file.root()?;
        let survey = || {
            let mut is_whole = true;
            let paths = Walk::survey(&root, Sorting::default(), true, |it| is_whole &= it.is_ok());
            (paths, is_whole)
        };
        let mut state = self.state();
        let (paths, is_whole) = state.paths.entry(file.id()).or_insert_with(survey);
        Ok((paths.get(address), *is_whole))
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
