use h5x_format::{
    CreationOrder, FormatVersion, MessageBody, ModificationTime, ObjectHeader, PhaseChange, Times,
};

use super::{Object, State};
use crate::file::OpenFile;
use crate::{Error, Result};

/// The settings that every kind of new object has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ObjectOptions {
    /// Whether attributes keep their creation order.
    pub attribute_order: CreationOrder,
    /// When attributes move to dense storage.
    pub attribute_phase_change: PhaseChange,
    /// The times to record. By default there are none, so that equal calls give equal files.
    pub times: Option<Times>,
}

impl ObjectOptions {
    pub(crate) fn check(&self) -> Result<()> {
        check_phase_change(self.attribute_phase_change)
    }

    /// An empty header, of the oldest version that holds these settings.
    pub(crate) fn new_header(&self, file: &OpenFile, link_count: u32) -> Result<ObjectHeader> {
        self.check()?;
        // libhdf5 needs creation orders to find shared attributes again.
        let plain = Self { times: None, ..*self } == Self::default() && !file.shared().has_table();
        let earliest = file.store.format() == FormatVersion::Earliest && plain;
        let mut header = ObjectHeader::new(if earliest { 1 } else { 2 });
        header.link_count = link_count;
        header.attribute_order = self.attribute_order;
        header.attribute_phase_change = self.attribute_phase_change;
        match self.times {
            Some(times) if earliest => {
                file.set_message(&mut header, &ModificationTime(times.change), 0)?
            }
            times => header.times = times,
        }
        Ok(header)
    }

    /// The same for a group or datatype. libhdf5 gives their version 1 headers no time, so only a
    /// copy of one that has it does.
    pub(crate) fn new_dataless_header(
        &self,
        file: &OpenFile,
        link_count: u32,
    ) -> Result<ObjectHeader> {
        let mut header = self.new_header(file, link_count)?;
        if self.times.is_some_and(|times| times.birth != 0) {
            header.remove_all(ModificationTime::KIND);
        }
        Ok(header)
    }
}

pub(crate) fn check_phase_change(phase_change: PhaseChange) -> Result<()> {
    if u32::from(phase_change.min_dense) > u32::from(phase_change.max_compact) + 1 {
        return Err(Error::invalid("the fewest dense entries exceed the most compact ones"));
    }
    Ok(())
}

/// The times of an object, from wherever its header's version keeps them.
pub(super) fn times(file: &OpenFile, state: &State) -> Option<Times> {
    let from_message = || {
        let (kind, old_kind) = (ModificationTime::KIND, ModificationTime::OLD_KIND);
        let message = state.header.first(kind).or(state.header.first(old_kind))?;
        let mut r = file.store.reader(message.body, message.kind.name(), state.address());
        let decode = if message.kind == kind {
            ModificationTime::decode
        } else {
            ModificationTime::decode_old
        };
        Some(Times { change: decode(&mut r).ok()?.0, ..Times::default() })
    };
    state.header.times.or_else(from_message)
}

impl Object {
    /// Records that the object changed at `time`, in seconds since 1970, if it keeps times.
    pub fn touch(&self, time: u32) -> Result<()> {
        let file = &self.file().0;
        if times(file, &self.node.state.read()).is_none_or(|times| times.change == time) {
            return Ok(());
        }
        let touch = || {
            let header = &mut self.node.state.write().header;
            match &mut header.times {
                Some(times) => (times.access, times.change) = (time, time),
                None => file.set_message(header, &ModificationTime(time), 0)?,
            }
            file.mark_changed(&self.node)
        };
        self.located(|| file.restructure(touch))
    }

    /// The options that would create an object like this one.
    pub fn options(&self) -> ObjectOptions {
        let state = self.node.state.read();
        ObjectOptions {
            attribute_order: state.header.attribute_order,
            attribute_phase_change: state.header.attribute_phase_change,
            times: times(&self.file().0, &state),
        }
    }
}
