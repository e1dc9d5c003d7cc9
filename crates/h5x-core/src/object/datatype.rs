use std::ops::Deref;

use h5x_format::{Datatype, Shared, message_flags};

use super::{Node, Object, ObjectKind, ObjectOptions};
use crate::{File, Result};

/// A committed datatype: one that is an object of its own, which datasets and attributes can share.
#[derive(Clone, Debug)]
pub struct NamedDatatype {
    object: Object,
    datatype: Datatype,
}

impl NamedDatatype {
    /// The type.
    pub fn datatype(&self) -> &Datatype {
        &self.datatype
    }

    /// The body of a datatype message that points here.
    pub(crate) fn pointer(&self) -> Result<Vec<u8>> {
        let address = self.address()?;
        Ok(self.file().store().encode(|w| Shared::Committed(address).encode(w)))
    }
}

impl Deref for NamedDatatype {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.object
    }
}

impl Object {
    /// This object as a committed datatype.
    pub fn into_datatype(self) -> Result<NamedDatatype> {
        self.expect_kind(ObjectKind::Datatype)?;
        let datatype = self.located(|| self.file.0.required_message(&self.node.state.read()))?;
        Ok(NamedDatatype { object: self, datatype })
    }
}

impl File {
    /// Commits a datatype that no link leads to yet.
    pub fn new_datatype(
        &self,
        datatype: &Datatype,
        options: &ObjectOptions,
    ) -> Result<NamedDatatype> {
        let file = &self.0;
        let create = || {
            let datatype = file.storable_type(datatype, None)?.into_owned();
            let mut header = options.new_dataless_header(file, 0)?;
            if datatype.needs_checksum() {
                header.version = 2;
            }
            file.set_message(
                &mut header,
                &datatype,
                message_flags::CONSTANT | message_flags::UNSHAREABLE,
            )?;
            let node = Node::new(ObjectKind::Datatype, header);
            file.adopt(&node, 0)?;
            Ok(NamedDatatype {
                object: Object::new(self.clone(), node, Default::default()),
                datatype,
            })
        };
        file.restructure(create).map_err(|error| file.locate(error))
    }
}
