//! Verifies a whole file, and goes on after damage.

mod counts;
mod objects;
mod report;
mod slab;
mod space;
mod strays;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use h5x_format::Address;

use self::counts::SharedUsers;
pub use self::report::{Finding, Report, Severity};
pub use self::slab::Slab;
use crate::store::Ranges;
use crate::survey::Survey;
use crate::{Error, File, Remains};

/// The owner of the superblock and of all else that belongs to no object.
const FILE: usize = 0;

impl File {
    /// Verifies every structure, count and chunk, and looks for overlapping and leaked space.
    ///
    /// A file that is open for writing is committed first, and takes no change meanwhile.
    pub fn check(&self) -> Report {
        let mut checker = Checker::new(self);
        if self.store().check_writable().is_ok() {
            checker.survey.verify(self.flush());
        }
        let _alone = self.0.changes().ok().map(|changes| changes.hold_still());
        checker.run(self.superblock().root);
        checker.into_report()
    }
}

impl Remains {
    /// Like [`File::check`], and reports what kept the file from being opened.
    pub fn check(&self) -> Report {
        self.checker(self.file.superblock().root).into_report()
    }

    pub(crate) fn checker(&self, root: Address) -> Checker<'_> {
        let mut checker = Checker::new(&self.file);
        for fault in &self.faults {
            checker.survey.record(Severity::Damage, Error::invalid(fault.message()), false);
        }
        checker.run(root);
        checker
    }
}

/// An object that something points to.
struct Reached {
    address: Address,
    /// The object by which it was first reached, and the link's name if that was by a link.
    parent: usize,
    name: Option<Box<[u8]>>,
    /// The links and users that were found.
    uses: u32,
    /// How many of those are links.
    links: u32,
    /// Those that its header counts, if that can be read.
    link_count: Option<u32>,
}

pub(crate) struct Checker<'a> {
    file: &'a File,
    /// Its owners are positions in `objects`.
    survey: Survey,
    objects: Vec<Reached>,
    positions: HashMap<Address, usize>,
    /// The objects before this one have been examined.
    examined: usize,
    shared: SharedUsers,
    /// The global heap collections that are claimed.
    collections: HashSet<Address>,
    /// The ascending parts of the file that nothing uses or lists as free.
    unclaimed: Vec<Range<u64>>,
    /// The parts that are claimed, once objects without a link are being examined.
    occupied: Option<Ranges>,
    /// Whether links are lost, so that those may be in use even if they are damaged.
    takes_orphans: bool,
    /// How many of them turned out to be gone.
    gone: u64,
    report: Report,
}

impl Reached {
    fn new(address: Address, parent: usize) -> Self {
        Self { address, parent, name: None, uses: 0, links: 0, link_count: None }
    }
}

impl<'a> Checker<'a> {
    fn new(file: &'a File) -> Self {
        let (survey, positions, shared, collections, unclaimed, report) = Default::default();
        Self {
            file,
            survey,
            objects: vec![Reached::new(Address(0), FILE)],
            positions,
            examined: 1,
            shared,
            collections,
            unclaimed,
            occupied: None,
            takes_orphans: false,
            gone: 0,
            report,
        }
    }

    /// Checks all that `root` leads to.
    fn run(&mut self, root: Address) {
        self.survey_file();
        self.claim_free_space();
        match root {
            // The superblock is there, so this stands for a root that was not found.
            Address(0) => self.survey.lose(Error::corrupt("root group", None, "it is lost")),
            root => self.reach(root, Some(b"")),
        }
        self.examine_reached();
        self.survey.owner = FILE;
        let listed = self.survey_shared();
        // An object that only references lead to may be a deleted one, which no longer counts.
        self.find_low_counts(&listed);
        self.takes_orphans = self.has_losses();
        self.examine_referenced();
        // What could not be read may hold the missing users.
        if self.survey.faults.iter().all(|fault| fault.severity > Severity::Unchecked) {
            self.find_high_counts(&listed);
        }
        if self.gone > 0 {
            self.survey.owner = FILE;
            self.survey.remark(Severity::Note, "some references lead to no object");
        }
        self.check_space();
        self.note_excess();
    }

    /// The position of the object at `address`, which waits to be examined if it is new.
    fn position(&mut self, address: Address) -> usize {
        *self.positions.entry(address).or_insert_with(|| {
            self.objects.push(Reached::new(address, self.survey.owner));
            self.objects.len() - 1
        })
    }

    /// Counts one more use of the object at `address` by the one that is being examined.
    fn reach(&mut self, address: Address, name: Option<&[u8]>) {
        let (position, parent) = (self.position(address), self.survey.owner);
        let object = &mut self.objects[position];
        object.uses = object.uses.saturating_add(1);
        object.links = object.links.saturating_add(name.is_some().into());
        if object.name.is_none() && name.is_some() {
            (object.parent, object.name) = (parent, name.map(Box::from));
        }
    }

    /// The objects whose headers could be read, and whether that is so for all they hold too.
    pub(crate) fn survivors(&self) -> HashMap<Address, bool> {
        let faults = self.survey.faults.iter().filter(|fault| fault.severity <= Severity::Warning);
        let faulty: HashSet<_> = faults.map(|fault| fault.owner).collect();
        let read = self.objects.iter().enumerate().filter(|(_, it)| it.link_count.is_some());
        read.map(|(position, it)| (it.address, !faulty.contains(&position))).collect()
    }

    /// Whether something that cannot be read may have led to objects.
    pub(crate) fn has_losses(&self) -> bool {
        self.survey.faults.iter().any(|fault| fault.loses)
    }

    /// Whether a block that is in use ends after `end`.
    pub(crate) fn reaches_past(&self, end: Address) -> bool {
        self.survey.claims.iter().any(|claim| claim.end() > end.0)
    }

    /// The path of the object at `address`, if it was reached.
    pub(crate) fn path_at(&self, address: Address) -> Vec<u8> {
        self.path(self.positions.get(&address).copied().unwrap_or(FILE))
    }

    /// Each finding, and whether it means that something cannot be read.
    pub(crate) fn findings(&self) -> impl Iterator<Item = (Finding, bool)> {
        self.survey.faults.iter().map(|fault| {
            let (path, message) = (self.path(fault.owner), fault.error.to_string());
            (Finding { severity: fault.severity, path, message }, fault.loses)
        })
    }

    /// The path by which the object at `position` was first reached.
    fn path(&self, mut position: usize) -> Vec<u8> {
        let mut names = Vec::new();
        // Damage can make a group first be reached as a datatype, and so be its own ancestor.
        while position != FILE && names.len() < self.objects.len() {
            let Reached { address, parent, name, .. } = &self.objects[position];
            let Some(name) = name else {
                names.push(format!("/#{address}").into_bytes());
                break;
            };
            names.push(name.to_vec());
            position = *parent;
        }
        names.reverse();
        if names == [b""] { b"/".to_vec() } else { names.join(&b'/') }
    }

    fn into_report(mut self) -> Report {
        let mut report = std::mem::take(&mut self.report);
        report.objects = self.objects.len() as u64 - 1 - self.gone;
        report.findings.extend(self.findings().map(|(finding, _)| finding));
        report.findings.sort_by(|a, b| (a.severity, &a.path).cmp(&(b.severity, &b.path)));
        report
    }
}
