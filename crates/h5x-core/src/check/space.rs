//! Finds blocks that overlap or pass the end of the file, and space that nothing accounts for.

use h5x_format::CollectionLayout;

use super::{Checker, FILE, Severity};
use crate::dataset::{CHUNK, ELEMENTS};
use crate::heap::global;
use crate::survey::Claim;
use crate::{Error, printable};

const FREE: &str = "free space";
const FREE_LIST: &str = "list of free space";

impl Checker<'_> {
    pub(super) fn check_space(&mut self) {
        let leaked_heap_bytes = self.claim_collections();
        let mut claims = std::mem::take(&mut self.survey.claims);
        claims.sort_unstable_by_key(|claim| (claim.address, claim.size, claim.owner));
        let store = self.file.store();
        for claim in &claims {
            self.survey.owner = claim.owner;
            self.survey.verify(store.check(claim.address, claim.size, claim.structure));
        }
        let mut furthest: Option<&Claim> = None;
        for claim in claims.iter().filter(|claim| claim.size <= store.available(claim.address)) {
            if let Some(other) = furthest.filter(|other| other.end() > claim.address.0) {
                self.report_overlap(other, claim);
                self.report_overlap(claim, other);
            }
            furthest = furthest.filter(|other| other.end() > claim.end()).or(Some(claim));
        }
        self.survey.owner = FILE;
        self.find_unclaimed(&claims);
        self.survey.claims = claims;
        self.report_leaks(leaked_heap_bytes);
    }

    /// Claims the collections that are not claimed yet, and returns the bytes of all collections'
    /// objects that nothing points to.
    pub(super) fn claim_collections(&mut self) -> u64 {
        let (store, mut leaked) = (self.file.store(), 0);
        let measure = |(address, is_used)| (address, global::measure(store, address, is_used));
        let measured: Vec<_> = self.survey.heap.collections().map(measure).collect();
        self.survey.owner = FILE;
        for (address, measured) in measured {
            let (size, unused) = self.survey.verify(measured).unwrap_or_default();
            if self.collections.insert(address) {
                self.survey.claim(CollectionLayout::NAME, address, size);
            }
            leaked += unused;
        }
        leaked
    }

    pub(super) fn claim_free_space(&mut self) {
        let (file, survey) = (&self.file.0, &mut self.survey);
        survey.owner = FILE;
        let listed =
            file.free_space(&mut |address, size| survey.claim(FREE, address, size)).and_then(
                |()| file.free_space_blocks(&mut |at, size| survey.claim(FREE_LIST, at, size)),
            );
        survey.verify(listed);
    }

    fn report_overlap(&mut self, claim: &Claim, other: &Claim) {
        if claim.structure == FREE && other.structure != FREE {
            return;
        }
        let detail = match (other.structure, other.owner) {
            (FREE, _) => format!(
                "the list of free space has address {} too",
                other.address.max(claim.address)
            ),
            (structure, FILE) => {
                format!("it overlaps the {structure} at address {}", other.address)
            }
            (structure, owner) => {
                let path = printable(&self.path(owner));
                format!("it overlaps the {structure} at address {} of {path}", other.address)
            }
        };
        // Elements have no signature that could tell whose the bytes are.
        let loses = [CHUNK, ELEMENTS].contains(&claim.structure) && other.structure != FREE;
        self.survey.owner = claim.owner;
        let error = Error::corrupt(claim.structure, claim.address, detail);
        self.survey.record(Severity::Damage, error, loses);
    }

    fn find_unclaimed(&mut self, claims: &[Claim]) {
        let mut claims = claims.iter().peekable();
        for region in &self.file.store().regions().list {
            let (mut start, end) = (region.start, region.end());
            while let Some(claim) = claims.next_if(|claim| claim.address.0 < end) {
                self.unclaimed.extend((start < claim.address.0).then_some(start..claim.address.0));
                start = start.max(claim.end());
            }
            self.unclaimed.extend((start < end).then_some(start..end));
        }
    }

    /// Bytes past the stated end are common, and matter only if they may be what is missing.
    pub(super) fn note_excess(&mut self) {
        let excess =
            self.file.store().storage().size().unwrap_or(0).saturating_sub(self.file.size());
        if excess > 0 && self.has_losses() && self.file.store().regions().list.len() == 1 {
            let message = format!(
                "it goes on for {excess} bytes past its stated end, which `h5x recover` reads"
            );
            self.survey.remark(Severity::Note, message);
        }
    }

    fn report_leaks(&mut self, leaked_heap_bytes: u64) {
        let worst = self.survey.faults.iter().map(|fault| fault.severity).min();
        if worst == Some(Severity::Damage) {
            return;
        }
        let is_certain = worst != Some(Severity::Unchecked);
        if let Some(largest) = self.unclaimed.iter().max_by_key(|gap| gap.end - gap.start) {
            self.report.leaked_bytes = self.unclaimed.iter().map(|gap| gap.end - gap.start).sum();
            let message = format!(
                "{}{} bytes are leaked, in {} places; the most are {} at address {}",
                if is_certain { "" } else { "up to " },
                self.report.leaked_bytes,
                self.unclaimed.len(),
                largest.end - largest.start,
                largest.start,
            );
            self.survey.remark(Severity::Waste, message);
        }
        if leaked_heap_bytes > 0 && is_certain {
            self.report.leaked_heap_bytes = leaked_heap_bytes;
            let message = format!("nothing points to {leaked_heap_bytes} bytes of the global heap");
            self.survey.remark(Severity::Waste, message);
        }
    }
}
