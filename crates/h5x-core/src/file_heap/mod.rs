//! Strings, sequences and references as a file stores them.

mod survey;

use h5x_format::{
    Address, Class, CollectionLayout, Datatype, GlobalHeapId, Reference, ReferenceKind,
    ReferenceTarget, RevisedReference, Writer,
};
use parking_lot::MutexGuard;

pub(crate) use self::survey::{HeapSurveyor, HeapUse, LostElements};
use crate::convert::refusal;
use crate::fetch::{Budget, MOST_REPEATS};
use crate::heap::global::{Changes, GlobalHeap, HeapReader};
use crate::store::Store;
use crate::{Error, ErrorKind, HeapSink, HeapSource, Result};

const SEQUENCE: &str = "variable-length element";
const REFERENCE: &str = "reference";

/// A file's global heap, as the elements that point into it see it.
pub(crate) struct FileHeap;

impl FileHeap {
    /// A source for one worker. It costs nothing to make.
    #[inline]
    pub(crate) fn reader(store: &Store) -> FileSource<'_> {
        FileSource { store, objects: HeapReader::new(store) }
    }

    /// A sink whose objects can be read after [`GlobalHeap::flush`].
    #[inline]
    pub(crate) fn writer<'a>(store: &'a Store, heap: &'a GlobalHeap) -> FileSink<'a> {
        FileSink { store, heap, locked: None }
    }

    /// Removes the heap objects of the stored elements `old`, which must be their only users.
    ///
    /// `new` holds the elements that replace them, if any do; fields that are the same in both
    /// keep their objects. References keep theirs too, since programs and libhdf5 copy them as bytes.
    pub(crate) fn release(
        store: &Store,
        heap: &GlobalHeap,
        datatype: &Datatype,
        old: &[u8],
        new: Option<&[u8]>,
    ) -> Result<()> {
        if !datatype.is_indirect() {
            return Ok(());
        }
        heap.flush(store)?;
        let visit = &mut |id| heap.remove(store, id);
        OwnedObjects::new(store, visit).elements(datatype, old, new.unwrap_or(&[]))
    }

    /// Lets new objects go where those of the first of the stored elements `old` are.
    pub(crate) fn offer(store: &Store, heap: &GlobalHeap, datatype: &Datatype, old: &[u8]) {
        let visit = &mut |id: GlobalHeapId| {
            heap.offer(id.collection);
            Ok(())
        };
        let first = old.get(..datatype.size).unwrap_or_default();
        let _only_a_hint = OwnedObjects::new(store, visit).elements(datatype, first, &[]);
    }
}

pub(crate) struct FileSource<'a> {
    store: &'a Store,
    objects: HeapReader<'a>,
}

impl FileSource<'_> {
    /// The length and heap object of a string or sequence.
    #[inline]
    fn locate(&self, field: &[u8]) -> Result<Option<(usize, GlobalHeapId)>> {
        let mut r = self.store.reader(field, SEQUENCE, None);
        let length = r.u32()? as usize;
        Ok(GlobalHeapId::decode(&mut r)?.map(|id| (length, id)))
    }
}

impl HeapSource for FileSource<'_> {
    #[inline(always)]
    fn sequence(&mut self, field: &[u8], element_size: usize) -> Result<Option<&[u8]>> {
        let Some((length, id)) = self.locate(field)? else { return Ok(None) };
        if length == 0 {
            return Ok(Some(&[]));
        }
        let elements = self.objects.object(id)?.get(..length.saturating_mul(element_size));
        elements.map(Some).ok_or_else(|| {
            let detail = format!("object {} is shorter than its element says", id.index);
            Error::corrupt(CollectionLayout::NAME, id.collection, detail)
        })
    }

    fn nested_limit(&self) -> Option<u64> {
        Some(self.store.size().saturating_mul(MOST_REPEATS))
    }

    fn reference(&mut self, field: &[u8], kind: ReferenceKind) -> Result<Option<Reference>> {
        let store = self.store;
        let mut r = store.reader(field, REFERENCE, None);
        Ok(match kind {
            // As in libhdf5, only zero is null: the undefined address dangles.
            ReferenceKind::Object => match r.address()? {
                Some(Address(0)) => None,
                address => Some(Reference::object(address.unwrap_or(Address::NOWHERE))),
            },
            ReferenceKind::Region => match GlobalHeapId::decode(&mut r)? {
                Some(id) => {
                    let mut r = store.reader(self.objects.object(id)?, REFERENCE, id.collection);
                    Some(Reference::decode_region(&mut r)?)
                }
                None => None,
            },
            ReferenceKind::Revised => match RevisedReference::decode(&mut r)? {
                RevisedReference::Null => None,
                RevisedReference::Object(address) => Some(Reference::object(address)),
                RevisedReference::InHeap { header, id, .. } => {
                    let mut r = store.reader(self.objects.object(id)?, REFERENCE, id.collection);
                    Some(Reference::decode_block(header, &mut r)?)
                }
            },
        })
    }
}

pub(crate) struct FileSink<'a> {
    store: &'a Store,
    heap: &'a GlobalHeap,
    /// Held during a batch.
    locked: Option<MutexGuard<'a, Changes>>,
}

impl FileSink<'_> {
    #[inline(always)]
    fn insert(&mut self, content: &[u8]) -> Result<GlobalHeapId> {
        match &mut self.locked {
            Some(changes) => changes.insert(self.store, content),
            None => self.heap.insert(self.store, content),
        }
    }

    fn fill(&self, field: &mut [u8], encode: impl FnOnce(&mut Writer<'_>)) -> Result<()> {
        let bytes = self.store.encode(encode);
        let (filled, rest) = field.split_at_mut_checked(bytes.len()).ok_or_else(small_field)?;
        filled.copy_from_slice(&bytes);
        rest.fill(0);
        Ok(())
    }

    fn revised(&mut self, reference: &Reference) -> Result<RevisedReference> {
        if reference.is_local_object() {
            return Ok(RevisedReference::Object(reference.address));
        }
        let mut block = Vec::new();
        reference.encode_block(&mut self.store.writer(&mut block)).map_err(refusal)?;
        let size = block.len().try_into().map_err(|_| too_long())?;
        let id = self.insert(&block)?;
        Ok(RevisedReference::InHeap { header: reference.header(), size, id })
    }
}

impl HeapSink for FileSink<'_> {
    fn batch(
        &mut self,
        work: &mut dyn FnMut(&mut dyn HeapSink) -> Result<()>,
    ) -> Option<Result<()>> {
        self.locked.is_none().then(|| work(&mut Self { locked: Some(self.heap.lock()), ..*self }))
    }

    #[inline(always)]
    fn put_sequence(
        &mut self,
        elements: Option<&[u8]>,
        element_size: usize,
        field: &mut [u8],
    ) -> Result<()> {
        let Some(elements) = elements else {
            field.fill(0);
            return Ok(());
        };
        let length = u32::try_from(elements.len() / element_size).map_err(|_| too_long())?;
        let id = self.insert(elements)?;
        if field.len() == 16 && self.store.widths().address() == 8 {
            field[..4].copy_from_slice(&length.to_le_bytes());
            field[4..12].copy_from_slice(&id.collection.0.to_le_bytes());
            field[12..].copy_from_slice(&id.index.to_le_bytes());
            return Ok(());
        }
        self.fill(field, |w| {
            w.u32(length);
            id.encode(w);
        })
    }

    fn put_reference(
        &mut self,
        reference: Option<Reference>,
        kind: ReferenceKind,
        field: &mut [u8],
    ) -> Result<()> {
        let Some(reference) = reference else { return self.fill(field, |_| ()) };
        match (kind, &reference.target) {
            (ReferenceKind::Object, _) => self.fill(field, |w| w.address(reference.address)),
            (ReferenceKind::Region, ReferenceTarget::Region(region)) => {
                let block =
                    self.store.encode(|w| Reference::encode_region(reference.address, region, w));
                let id = self.insert(&block)?;
                self.fill(field, |w| id.encode(w))
            }
            (ReferenceKind::Region, _) => Err(refusal("the reference names no region")),
            (ReferenceKind::Revised, _) => {
                let element = self.revised(&reference)?;
                self.fill(field, |w| element.encode(w))
            }
        }
    }
}

#[cold]
fn small_field() -> Error {
    Error::corrupt("datatype", None, "a field is too small for this file's addresses")
}

#[cold]
fn too_long() -> Error {
    Error::new(ErrorKind::LimitExceeded, "a variable-length value has over 4,294,967,295 elements")
}

/// Finds the heap objects that belong to stored elements.
struct OwnedObjects<'a> {
    source: FileSource<'a>,
    visit: &'a mut dyn FnMut(GlobalHeapId) -> Result<()>,
    budget: Budget,
}

impl<'a> OwnedObjects<'a> {
    fn new(store: &'a Store, visit: &'a mut dyn FnMut(GlobalHeapId) -> Result<()>) -> Self {
        Self { source: FileHeap::reader(store), visit, budget: Budget::new(store) }
    }

    /// `new` is empty if nothing replaces `old`.
    fn elements(&mut self, datatype: &Datatype, old: &[u8], new: &[u8]) -> Result<()> {
        let mut replacements = new.chunks_exact(datatype.size);
        old.chunks_exact(datatype.size)
            .try_for_each(|old| self.element(datatype, old, replacements.next().unwrap_or(&[])))
    }

    fn element(&mut self, datatype: &Datatype, old: &[u8], new: &[u8]) -> Result<()> {
        match &datatype.class {
            _ if old == new => Ok(()),
            Class::Compound(members) => members.iter().try_for_each(|member| {
                let field = member.offset..member.offset + member.datatype.size;
                let new = new.get(field.clone()).unwrap_or(&[]);
                self.element(&member.datatype, old.get(field).unwrap_or(&[]), new)
            }),
            Class::Array(array) if array.base.is_indirect() => self.elements(&array.base, old, new),
            Class::VarString(_) | Class::Sequence(_) => {
                let Some((_, id)) = self.source.locate(old)? else { return Ok(()) };
                if let Some(base) = datatype.base().filter(|base| base.is_indirect()) {
                    let nested = self.source.sequence(old, base.size)?.unwrap_or(&[]).to_vec();
                    self.budget.spend(nested.len() as u64, SEQUENCE, id.collection)?;
                    self.elements(base, &nested, &[])?;
                }
                (self.visit)(id)
            }
            _ => Ok(()),
        }
    }
}
