//! Takes in objects that no link leads to. A deleted object leaves its header behind, so one counts
//! only if none of its blocks has come to be used for something else.

use std::collections::HashSet;

use h5x_format::{Address, Link, LinkTarget, SymbolTable};

use super::{Checker, FILE, Severity};
use crate::object::scan;
use crate::store::Ranges;
use crate::survey::Fault;
use crate::{Error, ErrorKind, group, symbol_table};

/// What an object that no link leads to turns out to be.
enum Verdict {
    Sound,
    Damaged(Error),
    Gone,
}

impl Checker<'_> {
    /// Examines the object at `address` apart from all others.
    fn trial(&self, address: Address) -> Checker<'_> {
        let mut trial = Checker::new(self.file);
        trial.reach(address, None);
        trial.examine_next();
        trial
    }

    /// Judges an object, and notes its blocks as occupied unless it is gone.
    fn judge(&mut self, address: Address) -> Verdict {
        let Some(occupied) = &self.occupied else { return Verdict::Sound };
        let trial = self.trial(address);
        let is_linked = trial.objects.get(1).is_some_and(|object| object.link_count > Some(0));
        let (claims, faults) = (trial.survey.claims, trial.survey.faults);
        if !is_linked || claims.iter().any(|claim| occupied.overlaps(claim.address.0, claim.size)) {
            return Verdict::Gone;
        }
        if let Some(occupied) = &mut self.occupied {
            claims.iter().for_each(|claim| occupied.insert(claim.address.0, claim.size));
        }
        let damage = faults.into_iter().find(|fault| fault.severity == Severity::Damage);
        damage.map_or(Verdict::Sound, |Fault { error, .. }| Verdict::Damaged(error))
    }

    /// From now on, each object is judged before it is examined.
    fn distrust(&mut self) {
        if self.occupied.is_none() {
            self.claim_collections();
            let mut occupied = Ranges::default();
            self.survey
                .claims
                .iter()
                .for_each(|claim| occupied.insert(claim.address.0, claim.size));
            self.occupied = Some(occupied);
        }
    }

    /// Examines the objects that only references lead to, as some writers make them.
    pub(super) fn examine_referenced(&mut self) {
        loop {
            let mut addresses = self.survey.heap.take_referenced();
            addresses.retain(|address| !self.positions.contains_key(address));
            if addresses.is_empty() {
                return;
            }
            self.distrust();
            self.survey.owner = FILE;
            addresses.into_iter().for_each(|address| _ = self.position(address));
            self.examine_reached();
        }
    }

    /// Whether the object that is being examined is to be examined further.
    pub(super) fn admits(&mut self, address: Address) -> bool {
        match self.judge(address) {
            Verdict::Sound => return true,
            Verdict::Damaged(_) if self.takes_orphans => return true,
            Verdict::Damaged(error) => {
                let error = error.context("no link leads to it, and it is deleted or damaged");
                self.survey.record(Severity::Warning, error, true);
            }
            Verdict::Gone
                if self.objects[self.survey.owner].parent != FILE && self.takes_orphans =>
            {
                let message = "its header is gone, or its space has been used again";
                self.survey.lose(Error::new(ErrorKind::Corrupt, message));
            }
            Verdict::Gone => self.gone += 1,
        }
        false
    }

    /// The objects in unclaimed space: first those that no other of them leads to, and their number.
    pub(crate) fn find_orphans(&self) -> (Vec<Address>, usize) {
        let (store, mut found, mut members) = (self.file.store(), Vec::new(), HashSet::new());
        for gap in &self.unclaimed {
            scan::find_candidates(store, gap.clone(), &mut |start| {
                if let Ok(object) = self.file.object_at(Address(start)) {
                    found.push(Address(start));
                    let mut trial = Checker::new(self.file);
                    trial.reach_members(&object);
                    members.extend(trial.positions.into_keys().filter(|member| member.0 != start));
                }
                true
            });
        }
        found.sort_by_key(|address| members.contains(address));
        let tops = found.partition_point(|address| !members.contains(address));
        (found, tops)
    }

    /// Examines an object and all below it, unless a link is known to lead to it. Says whether
    /// it now has `path`.
    pub(crate) fn adopt(&mut self, address: Address, path: &[u8]) -> bool {
        let known = self.positions.get(&address).map(|&position| &self.objects[position]);
        if known.is_some_and(|object| object.name.is_some()) {
            return false;
        }
        self.distrust();
        (self.survey.owner, self.takes_orphans) = (FILE, true);
        self.reach(address, Some(path));
        self.examine_reached();
        self.examine_referenced();
        self.positions.get(&address).is_some_and(|&at| self.objects[at].link_count.is_some())
    }

    /// Examines the members of the root group's `table`, and returns its links.
    pub(crate) fn adopt_table(&mut self, table: SymbolTable) -> Vec<Link> {
        let links = symbol_table::survey(self.file.store(), table, &mut self.survey);
        let links =
            group::usable(self.survey.read(links).unwrap_or_default(), None, &mut self.survey);
        self.survey.owner = FILE;
        for link in &links {
            if let LinkTarget::Hard(address) = link.target {
                self.reach(address, Some(&[b"/", &link.name[..]].concat()));
            }
        }
        self.examine_reached();
        self.examine_referenced();
        links
    }

    /// The objects that only users or references lead to, although they count a link.
    pub(crate) fn unnamed(&self) -> Vec<Address> {
        let lacks_link = |it: &&super::Reached| it.name.is_none() && it.link_count > Some(it.uses);
        self.objects.iter().filter(lacks_link).map(|object| object.address).collect()
    }
}
