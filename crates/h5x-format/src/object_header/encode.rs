//! A header is stored as a first block, whose place and size never change, and at most one
//! continuation block for the messages that do not fit there.

use super::*;
use crate::{Widths, Writer, bytes_needed, checksum};

impl ObjectHeader {
    /// The size of a first block that holds every message, and has at least `room` bytes to spare.
    pub fn preferred_size(&self, widths: Widths, room: usize) -> u64 {
        let needed = self.stored_size(0) + self.stored_room(room);
        // A later change must be able to leave a continuation message here.
        let content = needed.max(self.continuation_message_size(widths)) as u64;
        let fixed = self.fixed_overhead() as u64 + content;
        let is_enough = |width: &u64| size_field_width(fixed + width) as u64 <= *width;
        match self.version {
            1 => fixed,
            _ => fixed + [1, 2, 4].into_iter().find(is_enough).unwrap_or(8),
        }
    }

    /// The size of the continuation block needed beside a first block of `first_size` bytes.
    pub fn continuation_size(&self, widths: Widths, first_size: u64) -> Option<u64> {
        let split = self.split(widths, first_size)?;
        let overhead = if self.version == 1 { 0 } else { 4 + checksum::SIZE };
        Some((self.stored_size(split) + overhead) as u64)
    }

    /// Whether a first block of `first_size` bytes can hold the messages or lead on to them.
    pub fn fits(&self, widths: Widths, first_size: u64) -> bool {
        let capacity = self.capacity(first_size);
        self.stored_size(0).min(self.continuation_message_size(widths)) <= capacity
    }

    /// Encodes the first block. `continuation` is the block that
    /// [`ObjectHeader::continuation_size`] asked for.
    pub fn encode_first(&self, w: &mut Writer<'_>, size: u64, continuation: Option<HeaderBlock>) {
        let capacity = self.capacity(size);
        if self.version == 1 {
            w.u32(1);
            w.u32(self.link_count);
            w.u64(capacity as u64);
        } else {
            self.encode_v2_prefix(w, capacity, size_field_width(size));
        }
        let end = w.position() + capacity;
        let split = self.split(w.widths(), size).unwrap_or(usize::MAX);
        let mut count = self.encode_messages(w, 0..split);
        if let Some(block) = continuation {
            let size = w.widths().address() + w.widths().length();
            self.encode_message_prefix(w, &empty(MessageKind::CONTINUATION), size);
            w.address(block.address);
            w.length(block.size);
            w.zeros(self.padded(size) - size);
            count = self.entries.len() + 1;
        }
        while let Some(room) = end.checked_sub(w.position() + self.message_prefix_size()) {
            let size = room.min(MAX_MESSAGE_SIZE);
            self.encode_message_prefix(w, &empty(MessageKind::NIL), size);
            w.zeros(size);
            count += 1;
        }
        w.pad_to(end);
        if self.version == 1 { w.patch_u16(2, count as u16) } else { w.checksum() }
    }

    /// Encodes the continuation block that goes with a first block of `first_size` bytes.
    pub fn encode_continuation(&self, w: &mut Writer<'_>, first_size: u64) {
        let split = self.split(w.widths(), first_size).unwrap_or(usize::MAX);
        if self.version == 2 {
            w.bytes(b"OCHK");
        }
        self.encode_messages(w, split..usize::MAX);
        if self.version == 2 {
            w.checksum();
        }
    }

    fn encode_v2_prefix(&self, w: &mut Writer<'_>, capacity: usize, width: usize) {
        let flags = width.ilog2() as u8
            + ((self.attribute_order as u8) << 2)
            + u8::from(self.has_phase_change()) * HAS_PHASE_CHANGE
            + u8::from(self.times.is_some()) * HAS_TIMES;
        w.bytes(b"OHDR");
        w.bytes(&[2, flags]);
        if let Some(Times { access, modification, change, birth }) = self.times {
            [access, modification, change, birth].into_iter().for_each(|time| w.u32(time));
        }
        if self.has_phase_change() {
            self.attribute_phase_change.encode(w);
        }
        w.uint(capacity as u64, width);
    }

    /// Encodes the messages at `positions`, and counts them. The reference count comes after all.
    fn encode_messages(&self, w: &mut Writer<'_>, positions: std::ops::Range<usize>) -> usize {
        let mut count = 0;
        for message in self.messages().take(positions.end).skip(positions.start) {
            self.encode_message_prefix(w, &message, message.body.len());
            w.bytes(message.body);
            w.zeros(self.padded(message.body.len()) - message.body.len());
            count += 1;
        }
        if self.has_count_message() && positions.contains(&self.entries.len()) {
            let flags = message_flags::UNSHAREABLE;
            self.encode_message_prefix(
                w,
                &Message { flags, ..empty(MessageKind::REFERENCE_COUNT) },
                5,
            );
            w.u8(0);
            w.u32(self.link_count);
        }
        count
    }

    fn encode_message_prefix(&self, w: &mut Writer<'_>, message: &Message<'_>, size: usize) {
        let [low, high] = (self.padded(size) as u16).to_le_bytes();
        if self.version == 1 {
            w.u16(message.kind.0);
            w.bytes(&[low, high, message.flags, 0, 0, 0]);
        } else {
            w.bytes(&[message.kind.0 as u8, low, high, message.flags]);
            if self.attribute_order.is_tracked() {
                w.u16(message.creation_order);
            }
        }
    }

    /// How many messages stay in the first block, or `None` if all do.
    fn split(&self, widths: Widths, first_size: u64) -> Option<usize> {
        let capacity = self.capacity(first_size);
        if self.stored_size(0) <= capacity {
            return None;
        }
        let mut used = self.continuation_message_size(widths);
        let fitting = self.entries.iter().take_while(|entry| {
            used += self.stored_message_size(entry.size.into());
            used <= capacity
        });
        Some(fitting.count())
    }

    /// The bytes that the messages from `position` on take.
    fn stored_size(&self, position: usize) -> usize {
        let entries = self.entries.iter().skip(position);
        let size: usize = entries.map(|entry| self.stored_message_size(entry.size.into())).sum();
        size + if self.has_count_message() { self.stored_message_size(5) } else { 0 }
    }

    fn stored_room(&self, room: usize) -> usize {
        if room == 0 { 0 } else { self.stored_message_size(room) }
    }

    fn stored_message_size(&self, body: usize) -> usize {
        self.message_prefix_size() + self.padded(body)
    }

    fn continuation_message_size(&self, widths: Widths) -> usize {
        self.stored_message_size(widths.address() + widths.length())
    }

    fn padded(&self, size: usize) -> usize {
        if self.version == 1 { size.next_multiple_of(8) } else { size }
    }

    /// The room for messages in a first block of `size` bytes.
    fn capacity(&self, size: u64) -> usize {
        let width = if self.version == 1 { 0 } else { size_field_width(size) };
        (size as usize).saturating_sub(self.fixed_overhead() + width)
    }

    /// The first block's prefix and checksum, without version 2's size field.
    fn fixed_overhead(&self) -> usize {
        if self.version == 1 {
            return V1_PREFIX_SIZE;
        }
        let optional =
            16 * usize::from(self.times.is_some()) + 4 * usize::from(self.has_phase_change());
        6 + optional + checksum::SIZE
    }

    fn has_phase_change(&self) -> bool {
        self.attribute_phase_change != PhaseChange::default()
    }

    fn has_count_message(&self) -> bool {
        self.version == 2 && self.link_count > 1
    }
}

/// The width of the size field in a version 2 first block of `block_size` bytes.
///
/// The field does not count the prefix and checksum, which take at least 11 bytes.
fn size_field_width(block_size: u64) -> usize {
    if block_size <= 0xff + 11 { 1 } else { bytes_needed(block_size).next_power_of_two() }
}

fn empty(kind: MessageKind) -> Message<'static> {
    Message { kind, flags: 0, creation_order: 0, body: &[] }
}
