//! Follows elements into a global heap that may be damaged.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use h5x_format::{
    Address, Class, Datatype, GlobalHeapId, Reference, ReferenceKind, RevisedReference,
};
use parking_lot::Mutex;

use super::{FileHeap, FileSource, REFERENCE};
use crate::store::Store;
use crate::{Error, HeapSource, Result};

/// What elements point to.
#[derive(Default)]
pub(crate) struct HeapUse {
    /// For each collection, a bit for each object.
    collections: Mutex<BTreeMap<Address, Vec<u64>>>,
    /// The targets of references into this file.
    referenced: Mutex<BTreeSet<Address>>,
}

impl HeapUse {
    /// Marks objects that exist.
    pub(crate) fn mark(&self, ids: &[GlobalHeapId]) {
        let mut collections = self.collections.lock();
        for ids in ids.chunk_by(|a, b| a.collection == b.collection) {
            let bits = collections.entry(ids[0].collection).or_default();
            for index in ids.iter().map(|id| id.index as usize) {
                bits.resize(bits.len().max(index / 64 + 1), 0);
                bits[index / 64] |= 1 << (index % 64);
            }
        }
    }

    /// Each collection, with a test of whether an object of it is marked.
    pub(crate) fn collections(
        &mut self,
    ) -> impl Iterator<Item = (Address, impl Fn(usize) -> bool)> {
        self.collections.get_mut().iter().map(|(&address, bits)| {
            (address, move |at: usize| bits.get(at / 64).is_some_and(|w| w >> (at % 64) & 1 != 0))
        })
    }

    /// The targets of the references that were met since the last call.
    pub(crate) fn take_referenced(&mut self) -> BTreeSet<Address> {
        std::mem::take(self.referenced.get_mut())
    }
}

/// Elements that cannot be read.
pub(crate) struct LostElements {
    /// Their ascending positions.
    pub runs: Vec<Range<u64>>,
    /// What is wrong with the first.
    pub cause: Error,
}

pub(crate) struct HeapSurveyor<'a> {
    source: FileSource<'a>,
    heap: &'a HeapUse,
    found: Vec<GlobalHeapId>,
    /// Sound sequences that point further, which could otherwise be walked exponentially often.
    walked: HashSet<(GlobalHeapId, usize, usize)>,
}

impl<'a> HeapSurveyor<'a> {
    pub(crate) fn new(store: &'a Store, heap: &'a HeapUse) -> Self {
        Self { source: FileHeap::reader(store), heap, found: Vec::new(), walked: HashSet::new() }
    }

    /// Marks what `elements` point to, and returns those that point to nothing, if they `matter`.
    pub(crate) fn survey(
        &mut self,
        datatype: &Datatype,
        elements: &[u8],
        matter: impl Fn(u64) -> bool,
    ) -> Option<LostElements> {
        if !datatype.is_indirect() {
            return None;
        }
        let mut lost: Option<LostElements> = None;
        for (position, element) in (0..).zip(elements.chunks_exact(datatype.size)) {
            if let Err(cause) = self.element(datatype, element)
                && matter(position)
            {
                let runs = &mut lost.get_or_insert(LostElements { runs: Vec::new(), cause }).runs;
                match runs.last_mut().filter(|run| run.end == position) {
                    Some(run) => run.end += 1,
                    None => runs.push(position..position + 1),
                }
            }
        }
        self.heap.mark(&self.found);
        self.found.clear();
        self.walked.clear();
        lost
    }

    fn elements(&mut self, datatype: &Datatype, bytes: &[u8]) -> Result<()> {
        bytes.chunks_exact(datatype.size).try_for_each(|element| self.element(datatype, element))
    }

    fn element(&mut self, datatype: &Datatype, field: &[u8]) -> Result<()> {
        match &datatype.class {
            Class::Compound(members) => members.iter().try_for_each(|member| {
                let bytes = field.get(member.offset..member.offset + member.datatype.size);
                self.element(&member.datatype, bytes.unwrap_or(&[]))
            }),
            Class::Array(array) if array.base.is_indirect() => self.elements(&array.base, field),
            Class::VarString(_) => self.sequence(None, field),
            Class::Sequence(_) => self.sequence(datatype.base(), field),
            Class::Reference(kind) => self.reference(*kind, field),
            _ => Ok(()),
        }
    }

    fn sequence(&mut self, base: Option<&Datatype>, field: &[u8]) -> Result<()> {
        let Some((length, id)) = self.source.locate(field)? else { return Ok(()) };
        let content = self.source.sequence(field, base.map_or(1, |base| base.size))?;
        let nested = base.filter(|base| base.is_indirect());
        let key = (id, length, nested.map_or(0, |base| std::ptr::from_ref(base).addr()));
        if let Some(base) = nested.filter(|_| !self.walked.contains(&key)) {
            let content = content.unwrap_or(&[]).to_vec();
            self.elements(base, &content)?;
            self.walked.insert(key);
        }
        // An empty value is read without its object, and so may lack one.
        if length > 0 || self.source.objects.object(id).is_ok() {
            self.found.push(id);
        }
        Ok(())
    }

    /// What a reference points to may have been deleted, which is no damage.
    fn reference(&mut self, kind: ReferenceKind, field: &[u8]) -> Result<()> {
        if let Some(Reference { address, file: None, .. }) = self.source.reference(field, kind)? {
            self.heap.referenced.lock().insert(address);
        }
        let mut r = self.source.store.reader(field, REFERENCE, None);
        self.found.extend(match kind {
            ReferenceKind::Object => None,
            ReferenceKind::Region => GlobalHeapId::decode(&mut r)?,
            ReferenceKind::Revised => match RevisedReference::decode(&mut r)? {
                RevisedReference::InHeap { id, .. } => Some(id),
                _ => None,
            },
        });
        Ok(())
    }
}
