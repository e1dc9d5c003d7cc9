//! Saves what can still be read of a damaged file into a new one.

use h5x_format::{Address, Charset, Link, LinkTarget};

use crate::check::Checker;
use crate::copy::Salvage;
use crate::survey::Survey;
use crate::{
    CreateOptions, File, FileSet, Finding, GroupOptions, ObjectKind, Remains, Result, Severity,
    Slab, group,
};

/// The outcome of [`Remains::recover`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Recovery {
    /// What could not be saved, or was saved and may be wrong.
    pub losses: Vec<Finding>,
    /// The path of each dataset that lacks elements, and those elements.
    pub lost_elements: Vec<(Vec<u8>, Vec<Slab>)>,
    /// The new paths of the objects that no readable link led to.
    pub found: Vec<Vec<u8>>,
    /// Damage that has cost nothing, and what else is worth knowing.
    pub remarks: Vec<Finding>,
    /// The number of objects that could be read.
    pub objects: u64,
}

impl Recovery {
    /// Whether nothing is known to be lost.
    pub fn is_complete(&self) -> bool {
        self.losses.is_empty() && self.lost_elements.is_empty()
    }

    fn describe(&mut self, checker: &Checker<'_>, salvage: Salvage) {
        for (finding, loses) in checker.findings() {
            if loses {
                self.losses.push(finding);
            } else if finding.severity <= Severity::Unchecked {
                self.remarks.push(finding);
            }
        }
        for (address, error) in salvage.failures {
            let (path, message) = (checker.path_at(address), error.without_place().to_string());
            self.losses.push(Finding { severity: Severity::Damage, path, message });
        }
        self.losses.sort_by(|a, b| a.path.cmp(&b.path));
        self.losses.dedup();
        let named = |(address, slabs)| (checker.path_at(address), slabs);
        self.lost_elements = salvage.lost_elements.into_iter().map(named).collect();
    }
}

impl Remains {
    /// The options for a new file like this one.
    pub fn creation_options(&self) -> CreateOptions {
        let root = self.file.root().and_then(|root| root.group_options());
        let root = root.ok().filter(|options| options.check().is_ok()).unwrap_or_default();
        CreateOptions { space: None, set: FileSet::Single, ..self.file.creation_options_with(root) }
    }

    /// Copies all that can be read into `target`, which is new. An error means that it failed.
    ///
    /// A dataset that lacks elements lists them in its attribute [`LOST_ELEMENTS`](crate::LOST_ELEMENTS).
    pub fn recover(&self, target: &File) -> Result<Recovery> {
        let file = &self.file;
        let (mut checker, root) = self.check_from_root();
        let root = file.object_at(root).ok().filter(|root| root.kind() == ObjectKind::Group);
        let members = match (&root, file.superblock().root_table) {
            (Some(root), _) => {
                group::survey(&file.0, &root.node.state.read(), &mut Survey::default())
            }
            // An older superblock has a copy of what a lost root group's header said.
            (None, Some(table)) => checker.adopt_table(table),
            (None, None) => Vec::new(),
        };
        let folder = free_name(&members);
        let mut recovery = Recovery::default();
        let orphans = self.orphans(&mut checker, &mut recovery, &folder);

        let (top, orphans) = (target.root()?, orphans.into_iter().map(link_to).collect::<Vec<_>>());
        let found = (!orphans.is_empty())
            .then(|| top.create_group(folder.as_bytes(), &GroupOptions::default()));
        let found = found.transpose()?;
        let mut further = Vec::from_iter(root.is_none().then_some((&top, &members[..])));
        further.extend(found.iter().map(|found| (found, &orphans[..])));
        let salvage = Salvage { survivors: checker.survivors(), ..Salvage::default() };
        let salvage = salvage.copy((file, root), target, &further)?;
        recovery.objects = salvage.survivors.len() as u64;
        recovery.describe(&checker, salvage);
        Ok(recovery)
    }

    fn check_from_root(&self) -> (Checker<'_>, Address) {
        let from = |root| (self.checker(root), root);
        let (checker, root) = from(self.file.superblock().root);
        let is_group = |at| self.file.object_at(at).is_ok_and(|it| it.kind() == ObjectKind::Group);
        if self.is_guessed
            && !is_group(root)
            && let (orphans, 1) = checker.find_orphans()
            && is_group(orphans[0])
        {
            return from(orphans[0]);
        }
        (checker, root)
    }

    /// Adopts the objects that no readable link leads to, and returns the topmost.
    fn orphans(
        &self,
        checker: &mut Checker<'_>,
        recovery: &mut Recovery,
        folder: &str,
    ) -> Vec<Address> {
        let is_marked = self.file.superblock().is_unclosed();
        let may_have_any = is_marked || checker.has_losses() || self.stale_end.is_some();
        let mut orphans = if may_have_any { checker.find_orphans().0 } else { Vec::new() };
        let end = self.stale_end.unwrap_or(Address(u64::MAX));
        if is_marked || orphans.iter().any(|&orphan| orphan >= end) || checker.reaches_past(end) {
            let message = "its writer did not close it, so what that wrote after its last flush may be missing or incomplete";
            let note =
                Finding { severity: Severity::Note, path: Vec::new(), message: message.into() };
            recovery.remarks.push(note);
        } else if !checker.has_losses() {
            // A sound file has only deleted objects to find.
            return Vec::new();
        }
        let path = |address| format!("/{folder}/{address}").into_bytes();
        orphans.retain(|&address| checker.adopt(address, &path(address)));
        orphans.extend(checker.unnamed().into_iter().filter(|&at| checker.adopt(at, &path(at))));
        recovery.found = orphans.iter().copied().map(path).collect();
        orphans
    }
}

/// The name of the group for orphans, which none of `members` has.
fn free_name(members: &[Link]) -> String {
    let (mut name, mut number) = ("lost+found".to_owned(), 1);
    while members.iter().any(|link| link.name == name.as_bytes()) {
        number += 1;
        name = format!("lost+found.{number}");
    }
    name
}

fn link_to(address: Address) -> Link {
    let (name, target) = (address.to_string().into_bytes(), LinkTarget::Hard(address));
    Link { name, charset: Charset::Ascii, creation_order: None, target }
}
