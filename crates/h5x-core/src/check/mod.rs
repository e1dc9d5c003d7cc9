//! Verifies a whole file, and goes on after damage.

mod counts;
mod objects;
mod report;
mod slab;
mod space;

use std::collections::HashMap;
use std::ops::Range;

use h5x_format::Address;

use self::counts::SharedUsers;
pub use self::report::{Finding, Report, Severity};
pub use self::slab::Slab;
use crate::File;
use crate::survey::Survey;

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
        checker.run();
        checker.into_report()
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
    /// Those that its header counts, if that can be read.
    link_count: Option<u32>,
}

pub(crate) struct Checker<'a> {
    file: &'a File,
    /// Its owners are positions in `objects`.
    pub survey: Survey,
    objects: Vec<Reached>,
    positions: HashMap<Address, usize>,
    /// The objects before this one have been examined.
    examined: usize,
    shared: SharedUsers,
    /// The ascending parts of the file that nothing uses or lists as free.
    pub unclaimed: Vec<Range<u64>>,
    report: Report,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(file: &'a File) -> Self {
        let whole =
            Reached { address: Address(0), parent: FILE, name: None, uses: 0, link_count: None };
        let (survey, positions, shared, unclaimed, report) = Default::default();
        let objects = vec![whole];
        Self { file, survey, objects, positions, examined: 1, shared, unclaimed, report }
    }

    pub(crate) fn run(&mut self) {
        self.survey_file();
        self.reach(self.file.superblock().root, Some(b""));
        self.examine_reached();
        self.survey.owner = FILE;
        // What could not be read may hold the missing users and own the leaked blocks.
        let saw_all = self.survey.faults.iter().all(|fault| fault.severity > Severity::Damage);
        self.check_link_counts(saw_all);
        self.check_shared_counts(saw_all);
        self.check_space();
    }

    /// Counts one more use of the object at `address` by the one that is being examined.
    fn reach(&mut self, address: Address, name: Option<&[u8]>) {
        let position = *self.positions.entry(address).or_insert(self.objects.len());
        let parent = self.survey.owner;
        if position == self.objects.len() {
            self.objects.push(Reached { address, parent, name: None, uses: 0, link_count: None });
        }
        let object = &mut self.objects[position];
        object.uses = object.uses.saturating_add(1);
        if object.name.is_none() && name.is_some() {
            (object.parent, object.name) = (parent, name.map(Box::from));
        }
    }

    /// The path by which the object at `position` was first reached.
    pub(crate) fn path(&self, mut position: usize) -> Vec<u8> {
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

    pub(crate) fn into_report(mut self) -> Report {
        let mut report = std::mem::take(&mut self.report);
        report.objects = self.objects.len() as u64 - 1;
        report.findings.extend(self.survey.faults.iter().map(|fault| Finding {
            severity: fault.severity,
            path: self.path(fault.owner),
            message: fault.error.to_string(),
        }));
        report.findings.sort_by(|a, b| (a.severity, &a.path).cmp(&(b.severity, &b.path)));
        report
    }
}
