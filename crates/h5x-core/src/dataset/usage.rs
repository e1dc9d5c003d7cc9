//! Measures what a dataset stores.

use h5x_format::{
    Class, Datatype, ExternalFiles, FormatVersion, Layout, MessageBody, MessageKind, Writer,
};

use super::Dataset;
use crate::file::nested;
use crate::heap::global;
use crate::heap::local::LocalHeap;
use crate::usage::total;
use crate::{DatasetUsage, IndexUsage, Result};

impl Dataset {
    /// The bytes that describe the datatype, in the versions that its writer chose.
    pub fn datatype_usage(&self) -> Result<u64> {
        const KIND: MessageKind = Datatype::KIND;
        self.located(|| {
            let (file, state) = (&*self.file().0, self.node.state.read());
            let Some(message) = state.header.first(KIND) else { return Ok(0) };
            let pointer = file.pointer(nested(message), state.address())?;
            let shared = pointer.map(|at| file.shared_body(at, KIND)).transpose()?;
            let body = shared.as_deref().unwrap_or(message.body);
            let mut r = file.store.reader(body, KIND.name(), state.address());
            let datatype = Datatype::decode(&mut r)?;
            // libhdf5 turns the array members of a version 1 compound into array types.
            if body[0] >> 4 == 1 && datatype.contains(&|class| matches!(class, Class::Array(_))) {
                let (mut bytes, widths) = (Vec::new(), file.store.widths());
                datatype.encode(&mut Writer::new(&mut bytes, widths, FormatVersion::Earliest));
                return Ok(bytes.len() as u64);
            }
            Ok(r.position() as u64)
        })
    }

    /// The bytes of the elements, and of the structures that lead to them.
    pub fn usage(&self) -> Result<DatasetUsage> {
        self.located(|| {
            self.encode_pending()?;
            let (file, state) = (&*self.file().0, self.data.state.read());
            if let Some(view) = state.chunk_view(file, &self.data) {
                let (index, elements) = view.index().usage()?;
                return Ok(DatasetUsage { elements, metadata: IndexUsage { index, heap: 0 } });
            }
            let external = file.message::<ExternalFiles>(&self.node.state.read())?;
            let heap = match (&state.layout, external) {
                (&Layout::Virtual(Some(id)), _) => global::read(&file.store, id)?.len() as u64,
                (_, Some(names)) => total(|sum| LocalHeap::blocks(&file.store, names.heap, sum))?,
                _ => 0,
            };
            drop(state);
            let metadata = IndexUsage { index: 0, heap };
            Ok(DatasetUsage { elements: self.storage_size()?, metadata })
        })
    }
}
