//! Compares the stored counts of links and of shared messages' users with those that were found.

use std::collections::{BTreeMap, HashMap};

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
}

impl Checker<'_> {
    pub(super) fn check_link_counts(&mut self, saw_all: bool) {
        for (position, object) in self.objects.iter().enumerate() {
            let Some(count) = object.link_count.filter(|&count| count != object.uses) else {
                continue;
            };
            self.survey.owner = position;
            let detail = format!("its link count is {count}, and should be {}", object.uses);
            if count < object.uses {
                self.survey.damage("object header", object.address, detail);
            } else if saw_all {
                self.survey.remark(Severity::Waste, detail);
            }
        }
        self.survey.owner = FILE;
    }

    pub(super) fn check_shared_counts(&mut self, saw_all: bool) {
        let (file, faults) = (&self.file.0, self.survey.faults.len());
        // The users of a message that cannot be read have reported their own loss.
        let listed = self.survey.aside(|survey| file.shared().survey(&file.store, survey));
        let listed_all = self.survey.faults.len() == faults;
        for Listed { kind, hash, body, location, index } in listed {
            let Location::Heap { users, id } = location else { continue };
            let pointers = self.shared.pointers.remove(&(SharedIndexOptions::bit(kind), id));
            let copies = self.shared.copies.get(&(hash, body.len())).copied();
            let found = pointers.unwrap_or(0).saturating_add(copies.unwrap_or(0));
            let detail = format!("a shared {} counts {users} users, and has {found}", kind.name());
            if users < found {
                self.survey.damage(INDEX, index, detail);
            } else if users > found && saw_all {
                self.survey.remark(Severity::Waste, detail);
            }
        }
        if listed_all && !self.shared.pointers.is_empty() {
            let detail =
                format!("it lacks {} messages that are in use", self.shared.pointers.len());
            self.survey.damage(INDEX, None, detail);
        }
    }
}
