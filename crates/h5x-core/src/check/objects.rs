//! Examines the superblock's structures, and each object that is reached.

use h5x_format::{
    Address, CacheImageInfo, Datatype, DriverInfo, HeaderDecoder, LinkTarget, MessageKind,
    NestedMessage, Shared, message_flags,
};

use super::{Checker, Severity};
use crate::file::nested;
use crate::object::{Node, State};
use crate::store::PAGE_SIZE;
use crate::{Error, ErrorKind, Object, ObjectKind, Result, group};

const HEADER: &str = "object header";

impl Checker<'_> {
    pub(super) fn survey_file(&mut self) {
        let (file, superblock) = (&self.file.0, self.file.superblock());
        self.survey.claim("superblock", Address(0), superblock.size() as u64);
        if file.was_interrupted {
            let message = "a commit was interrupted; other libraries need `h5x clear` to finish it";
            self.survey.remark(Severity::Note, message);
        }
        if superblock.is_unclosed() {
            let message = "it is marked as open for writing; if no writer is left, run `h5x clear`";
            self.survey.remark(Severity::Note, message);
        }
        let extras = self.survey_extras();
        self.survey.verify(extras);
    }

    fn survey_extras(&mut self) -> Result<()> {
        const DRIVER: &str = "driver information";
        let (file, superblock) = (&self.file.0, self.file.superblock());
        if let Some(address) = superblock.driver_info {
            let bytes = file.store.read_up_to(address, PAGE_SIZE, DRIVER)?;
            let driver = DriverInfo::decode_block(&mut file.store.reader(&bytes, DRIVER, address))?;
            self.survey.claim(
                DRIVER,
                address,
                (DriverInfo::BLOCK_PREFIX + driver.data.len()) as u64,
            );
        }
        let Some(address) = superblock.extension else { return Ok(()) };
        let extension = Node::load_header(&file.store, address)?;
        for block in &extension.blocks {
            self.survey.claim("superblock extension", block.address, block.size);
        }
        if let Some(CacheImageInfo { address: Some(address), size }) = file.message(&extension)? {
            self.survey.claim("cache image", address, size);
        }
        Ok(())
    }

    pub(super) fn examine_reached(&mut self) {
        while self.examined < self.objects.len() {
            self.examine_next();
        }
    }

    pub(super) fn examine_next(&mut self) {
        let address = self.objects[self.examined].address;
        self.survey.owner = self.examined;
        self.examined += 1;
        if !self.admits(address) {
            return;
        }
        match Node::load(self.file.store(), address) {
            Ok(node) => self.examine(Object::new(self.file.clone(), node, Default::default())),
            Err(error) if error.kind() == ErrorKind::Unsupported && self.is_header(address) => {
                self.survey.record(Severity::Unchecked, error, true);
            }
            Err(error) => self.survey.lose(error),
        }
    }

    /// Reaches what the links of `object` lead to, if it is a group.
    pub(super) fn reach_members(&mut self, object: &Object) {
        for link in group::survey(&self.file.0, &object.node.state.read(), &mut self.survey) {
            if let LinkTarget::Hard(address) = link.target {
                self.reach(address, Some(&link.name));
            }
        }
    }

    fn is_header(&self, address: Address) -> bool {
        let store = self.file.store();
        let prefix = store.read_up_to(address, HeaderDecoder::MAX_PREFIX_SIZE as u64, HEADER);
        prefix.is_ok_and(|prefix| HeaderDecoder::new(&prefix, store.widths(), address).is_ok())
    }

    fn examine(&mut self, object: Object) {
        let file = &self.file.0;
        self.examine_header(&object.node.state.read());
        if object.node.address() == Some(self.file.superblock().root)
            && object.kind() != ObjectKind::Group
        {
            self.survey.lose(Error::corrupt(HEADER, object.node.address(), "it is no group"));
        }
        self.examine_attributes(&object);
        match object.kind() {
            ObjectKind::Group => self.reach_members(&object),
            ObjectKind::Datatype => {
                let state = object.node.state.read();
                self.survey.read(file.required_message::<Datatype>(&state));
                if state.header.has(MessageKind::LAYOUT) {
                    let detail = "it has a layout but no dataspace message";
                    self.survey.lose(Error::corrupt(HEADER, state.address(), detail));
                }
            }
            ObjectKind::Dataset => {
                if let Some(dataset) =
                    self.survey.read(object.into_dataset().map_err(Error::without_place))
                {
                    dataset.survey(&mut self.survey, &mut |_, _| self.report.chunks += 1);
                }
            }
        }
    }

    fn examine_header(&mut self, state: &State) {
        self.objects[self.survey.owner].link_count = Some(state.header.link_count);
        state.blocks.iter().for_each(|block| self.survey.claim(HEADER, block.address, block.size));
        for message in state.header.messages() {
            if message.is_shared() && message.kind != MessageKind::ATTRIBUTE {
                self.count_use(message.kind, self.pointer(nested(message)));
            } else if message.flags & message_flags::SHAREABLE != 0 && !message.is_shared() {
                self.shared.count_copy(message.kind, message.body);
            }
        }
    }

    fn examine_attributes(&mut self, object: &Object) {
        let (file, mut uses) = (&self.file.0, Vec::new());
        object.survey_attributes(&mut self.survey, &mut |found| {
            // A shared attribute counts as one user of its type and shape, whoever has it.
            if found.shared.is_none_or(|id| self.shared.count_pointer(MessageKind::ATTRIBUTE, id)) {
                let parts = [
                    (MessageKind::DATATYPE, found.message.datatype),
                    (MessageKind::DATASPACE, found.message.dataspace),
                ];
                let pointer = |(kind, part)| Some((kind, file.pointer(part, None).ok()??));
                uses.extend(parts.into_iter().filter_map(pointer));
            }
        });
        uses.into_iter().for_each(|(kind, pointer)| self.count_use(kind, Some(pointer)));
    }

    /// A damaged pointer is reported where its message is decoded.
    fn pointer(&self, message: NestedMessage<'_>) -> Option<Shared> {
        self.file.0.pointer(message, None).ok().flatten()
    }

    fn count_use(&mut self, kind: MessageKind, pointer: Option<Shared>) {
        match pointer {
            Some(Shared::Committed(address)) => self.reach(address, None),
            Some(Shared::Heap(id)) => drop(self.shared.count_pointer(kind, id)),
            None => {}
        }
    }
}
