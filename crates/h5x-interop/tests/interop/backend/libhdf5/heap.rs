//! Strings, sequences and references as a C program has them.

use std::ffi::{CStr, c_char};
use std::ptr::with_exposed_provenance;

use anyhow::{Context, Result};
use h5x_core::format::{Class, Datatype, ReferenceKind};
use h5x_interop::*;

use super::{DEFAULT, address_of, space};
use crate::model::{Element, Heap, Pick, Pointer, REFERENT, REFERENT_SHAPE, Region};

// `H5R_type_t`.
const OBJECT: i32 = 0;
const REGION: i32 = 1;
const REVISED_OBJECT: i32 = 2;
const REVISED_REGION: i32 = 3;

/// Owns what packed elements point to. It unpacks only fields that libhdf5 has filled in.
pub(super) struct CHeap<'a> {
    file: &'a Id,
    blocks: Vec<Vec<u8>>,
    references: Vec<RevisedReference>,
}

impl<'a> CHeap<'a> {
    pub(super) fn new(file: &'a Id) -> Self {
        Self { file, blocks: Vec::new(), references: Vec::new() }
    }

    fn keep(&mut self, block: Vec<u8>, field: &mut [u8]) {
        field.copy_from_slice(&block.as_ptr().expose_provenance().to_ne_bytes());
        self.blocks.push(block);
    }

    fn put_reference(
        &mut self,
        kind: ReferenceKind,
        pointer: &Pointer,
        field: &mut [u8],
    ) -> Result<()> {
        let file = self.file;
        let region = |pick| space::select(simple_space(&REFERENT_SHAPE, None)?, pick);
        let mut revised = RevisedReference([0; 64]);
        match (kind, pointer) {
            (ReferenceKind::Object, Pointer::Object(path)) => {
                // SAFETY: the field has the size of this kind of reference.
                unsafe { H5Rcreate(field, file, path, OBJECT, Id::INVALID)? };
                return Ok(());
            }
            (ReferenceKind::Region, Pointer::Region(Region(pick))) => {
                // SAFETY: the field has the size of this kind of reference.
                unsafe { H5Rcreate(field, file, REFERENT, REGION, &region(pick)?)? };
                return Ok(());
            }
            (_, Pointer::Object(path)) => H5Rcreate_object(file, path, DEFAULT, &mut revised)?,
            (_, Pointer::Region(Region(pick))) => {
                H5Rcreate_region(file, REFERENT, &region(pick)?, DEFAULT, &mut revised)?;
            }
            (_, Pointer::Attribute(name)) => {
                H5Rcreate_attr(file, REFERENT, name, DEFAULT, &mut revised)?;
            }
        }
        field.copy_from_slice(&revised.0);
        self.references.push(revised);
        Ok(())
    }

    /// # Safety
    /// libhdf5 must have put a reference of this kind in `field`.
    unsafe fn reference(&self, kind: ReferenceKind, field: &[u8]) -> Result<Pointer> {
        let region = |space: Id| -> Result<_> {
            Ok(Pointer::Region(Region(Pick::points(space::offsets(&space)?, &REFERENT_SHAPE))))
        };
        // SAFETY: the caller vouches for the field, and the name's buffer comes with its size.
        let (object, part) = unsafe {
            match kind {
                ReferenceKind::Object => {
                    (H5Rdereference2(self.file, DEFAULT, OBJECT, field)?, None)
                }
                ReferenceKind::Region => (
                    H5Rdereference2(self.file, DEFAULT, REGION, field)?,
                    Some(region(H5Rget_region(self.file, REGION, field)?)?),
                ),
                ReferenceKind::Revised => {
                    let reference = &mut RevisedReference(field.try_into()?);
                    let part = match H5Rget_type(reference)? {
                        REVISED_OBJECT => None,
                        REVISED_REGION => {
                            Some(region(H5Ropen_region(reference, DEFAULT, DEFAULT)?)?)
                        }
                        _ => {
                            let mut name = [0; 256];
                            H5Rget_attr_name(reference, &mut name, 256)?;
                            let name = CStr::from_bytes_until_nul(&name)?.to_str()?;
                            Some(Pointer::Attribute(name.into()))
                        }
                    };
                    (H5Ropen_object(reference, DEFAULT, DEFAULT)?, part)
                }
            }
        };
        Pointer::new(
            address_of(&object)?,
            |path| address_of(&H5Oopen(self.file, path, DEFAULT)?),
            part,
        )
    }
}

fn word(field: &[u8]) -> Option<usize> {
    Some(usize::from_ne_bytes(*field.first_chunk()?))
}

impl Heap for CHeap<'_> {
    fn put(&mut self, datatype: &Datatype, element: &Element, field: &mut [u8]) -> Result<()> {
        match (&datatype.class, element) {
            (_, Element::Text(Some(text))) => self.keep([text, &[0][..]].concat(), field),
            (&Class::Reference(kind), Element::Reference(Some(pointer))) => {
                self.put_reference(kind, pointer, field)?;
            }
            _ => field.fill(0),
        }
        Ok(())
    }

    fn get(&self, datatype: &Datatype, field: &[u8]) -> Result<Element> {
        let is_null = field.iter().all(|&byte| byte == 0);
        Ok(match datatype.class {
            Class::Reference(_) if is_null => Element::Reference(None),
            Class::Reference(kind) => {
                // SAFETY: libhdf5 has filled in the field.
                Element::Reference(Some(unsafe { self.reference(kind, field)? }))
            }
            _ if is_null => Element::Text(None),
            _ => {
                let text = with_exposed_provenance::<c_char>(word(field).context("no pointer")?);
                // SAFETY: libhdf5 has filled in the field with a pointer to a C string.
                Element::Text(Some(unsafe { CStr::from_ptr(text) }.to_bytes().into()))
            }
        })
    }

    fn put_sequence(&mut self, base: &Datatype, elements: Vec<u8>, field: &mut [u8]) {
        if !elements.is_empty() {
            let (length, pointer) = field.split_at_mut(size_of::<usize>());
            length.copy_from_slice(&(elements.len() / base.size).to_ne_bytes());
            self.keep(elements, pointer);
        }
    }

    fn sequence(&self, base: &Datatype, field: &[u8]) -> &[u8] {
        let (length, pointer) = field.split_at(size_of::<usize>());
        match (word(length), word(pointer)) {
            // SAFETY: libhdf5 has filled in the field with a count of elements and their address.
            (Some(length @ 1..), Some(pointer)) => unsafe {
                std::slice::from_raw_parts(with_exposed_provenance(pointer), length * base.size)
            },
            _ => &[],
        }
    }
}

impl Drop for CHeap<'_> {
    fn drop(&mut self) {
        // Each of them holds the file open.
        for reference in &mut self.references {
            // SAFETY: libhdf5 made the reference, and it is destroyed once.
            unsafe { H5Rdestroy(reference).unwrap() };
        }
    }
}
