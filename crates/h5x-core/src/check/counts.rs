//! Compares the stored counts of links and of shared messages' users with those that were found.

use std::collections::{BTreeMap, HashMap, HashSet};

use h5x_format::MessageKind;
use h5x_format::shared_table::{Location, Record, SharedIndexOptions};

use super::{Checker, FILE, Severity};
use crate::shared_messages::Listed;

const INDEX: &str = "shared message index";

/// The users of shared messages.
#[derive(Default)]
pub(super) struct SharedUsers {
    /// By the kind's bit and the ID.
    pointers: BTreeMap<(u16, [u8; 8]), u32>,
    /// Users that keep a copy in their header, by its hash and size.
    copies: HashMap<(u32, usize), u32>,
}

impl SharedUsers {
    /// Says whether this is the first pointer to the message.
    pub(super) fn count_pointer(&mut self, kind: MessageKind, id: [u8; 8]) -> bool {
        let count = self.pointers.entry((SharedIndexOptions::bit(kind), id)).or_default();
        *count = count.saturating_add(1);
        *count == 1
    }

    pub(super) fn count_copy(&mut self, kind: MessageKind, body: &[u8]) {
        let count = self.copies.entry((Record::hash_of(kind, body), body.len())).or_default();
        *count = count.saturating_add(1);
    }

    /// The users that `listed` counts, and those that were found.
    fn users(&self, listed: &Listed) -> Option<(u32, u32)> {
        let Location::Heap { users, id } = listed.location else { return None };
        let pointers = self.pointers.get(&(SharedIndexOptions::bit(listed.kind), id));
        let copies = self.copies.get(&(listed.hash, listed.body.len()));
        Some((users, pointers.unwrap_or(&0).saturating_add(*copies.unwrap_or(&0))))
    }
}

fn miscounted(listed: &Listed, (users, found): (u32, u32)) -> String {
    format!("a shared {} counts {users} users, and has {found}", listed.kind.name())
}

impl Checker<'_> {
    /// Verifies the indexes of shared messages, and returns what they list.
    pub(super) fn survey_shared(&mut self) -> Vec<Listed> {
        let (file, faults) = (&self.file.0, self.survey.faults.len());
        // The users of a message that cannot be read have reported their own loss.
        let listed = self.survey.aside(|survey| file.shared().survey(&file.store, survey));
        let key = |listed: &Listed| match listed.location {
            Location::Heap { id, .. } => Some((SharedIndexOptions::bit(listed.kind), id)),
            Location::Header { .. } => None,
        };
        let keys: HashSet<_> = listed.iter().filter_map(key).collect();
        let lacks = self.shared.pointers.keys().any(|key| !keys.contains(key));
        if lacks && self.survey.faults.len() == faults {
            self.survey.damage(INDEX, None, "it lacks a message that an object shares");
        }
        listed
    }

    /// A count that is too low lets the next deletion free what is still in use.
    pub(super) fn find_low_counts(&mut self, shared: &[Listed]) {
        for (position, object) in self.objects.iter().enumerate() {
            let Some(count) = object.link_count.filter(|&count| count < object.uses) else {
                continue;
            };
            self.survey.owner = position;
            let detail = format!("its link count is {count}, and should be {}", object.uses);
            // Some writers never count the users of a datatype.
            if count >= object.links {
                self.survey.remark(Severity::Warning, format!("{detail} with its users"));
            } else {
                self.survey.damage("object header", object.address, detail);
            }
        }
        self.survey.owner = FILE;
        for listed in shared {
            if let Some(users) = self.shared.users(listed).filter(|(users, found)| users < found) {
                self.survey.damage(INDEX, listed.index, miscounted(listed, users));
            }
        }
    }

    pub(super) fn find_high_counts(&mut self, shared: &[Listed]) {
        for (position, object) in self.objects.iter().enumerate() {
            // An object that only references lead to counts one link, so that it stays.
            if let Some(count) = object.link_count.filter(|&count| count > object.uses.max(1)) {
                self.survey.owner = position;
                let message = format!("its link count is {count}, and should be {}", object.uses);
                self.survey.remark(Severity::Waste, message);
            }
        }
        self.survey.owner = FILE;
        for listed in shared {
            if let Some(users) = self.shared.users(listed).filter(|(users, found)| users > found) {
                self.survey.remark(Severity::Waste, miscounted(listed, users));
            }
        }
    }
}
