//! Copies a small dataset that points at nothing but its elements, by taking over its header.

use h5x_format::{
    Address, AttributeInfo, AttributeMessage, Dataspace, Datatype, FormatVersion, Layout, Message,
    MessageKind, ObjectHeader,
};

use super::Copier;
use crate::file::OpenFile;
use crate::object::{Node, State};
use crate::store::BlockKind;
use crate::{Object, ObjectKind, Result};

/// Beside more bytes than this, making the header anew costs little.
const LARGEST: u64 = 64 << 10;

fn is_plain(datatype: &Datatype) -> bool {
    !datatype.is_indirect() && !datatype.needs_checksum()
}

/// Whether a message means the same in any file with these widths. The layout is seen to apart.
fn is_portable(file: &OpenFile, state: &State, message: Message<'_>) -> Result<bool> {
    let reader = || file.store.reader(message.body, message.kind.name(), state.address());
    Ok(match message.kind {
        _ if message.is_shared() => false,
        MessageKind::ATTRIBUTE => {
            let AttributeMessage { datatype, dataspace, .. } =
                AttributeMessage::decode(&mut reader())?;
            !datatype.shared
                && !dataspace.shared
                && is_plain(&file.decode(datatype, state.address())?)
        }
        MessageKind::ATTRIBUTE_INFO => {
            file.required_message::<AttributeInfo>(state)?.0.dense.is_none()
        }
        MessageKind::DATASPACE
        | MessageKind::DATATYPE
        | MessageKind::FILL_VALUE
        | MessageKind::LAYOUT
        | MessageKind::MODIFICATION_TIME
        | MessageKind::OLD_FILL_VALUE => true,
        _ => false,
    })
}

/// The header and elements of `source`, if they can be taken as they are.
fn portable_parts(source: &Object) -> Result<Option<(ObjectHeader, bytes::Bytes)>> {
    let (file, state) = (&*source.file().0, source.node.state.read());
    for message in state.header.messages() {
        if !is_portable(file, &state, message)? {
            return Ok(None);
        }
    }
    let datatype: Datatype = file.required_message(&state)?;
    let count = file.required_message::<Dataspace>(&state)?.element_count();
    match file.required_message(&state)? {
        Layout::Contiguous { address: Some(address), size: Some(size @ 1..=LARGEST) }
            if is_plain(&datatype) && count.checked_mul(datatype.size as u64) == Some(size) =>
        {
            Ok(Some((state.header.clone(), file.store.read(address, size, "block of elements")?)))
        }
        _ => Ok(None),
    }
}

impl Copier<'_> {
    /// Whether nothing about this copy calls for other messages than the source's.
    fn takes_headers_of(&self, source: &Object) -> bool {
        let (from, to) = (source.file(), self.target);
        source.kind() == ObjectKind::Dataset
            && self.hooks.keeps_settings()
            && !self.options.without_attributes
            && self.salvage.is_none()
            && !from.is_writable()
            && from.store().widths() == to.store().widths()
            && to.format_bounds().1 == FormatVersion::LATEST
            && !to.0.shared().has_table()
            && !to.store().is_swmr_writer()
            && to.team().is_none()
    }

    /// Makes the whole copy of `source` for one link and returns its address, if it suits.
    pub(super) fn copy_verbatim(&mut self, source: &Object) -> Result<Option<Address>> {
        // The ordinary way reports any damage.
        let parts = self.takes_headers_of(source).then(|| portable_parts(source).ok()?).flatten();
        let Some((mut header, elements)) = parts else { return Ok(None) };
        let (file, size) = (&self.target.0, elements.len() as u64);
        let node = file.restructure(|| {
            let address = file.store.allocate(BlockKind::RawData, size)?;
            file.store.write(address, &elements)?;
            let layout = Layout::Contiguous { address: Some(address), size: Some(size) };
            file.set_message(&mut header, &layout, 0)?;
            header.link_count = 1;
            let node = Node::new(ObjectKind::Dataset, header);
            file.adopt(&node, 1).map(|()| node)
        });
        let node = node.map_err(|error| file.locate(error))?;
        let copy = Object::new(self.target.clone(), node, Default::default());
        self.copies.begin(source, &copy)?;
        self.hooks.advanced(source.info().header_size + size);
        self.hooks.copied(source, &copy);
        self.finish(source, &copy).map(Some)
    }
}
