//! References as a client's memory holds them.
//!
//! An original reference is the bytes that its file stores, padded with zeros.

use h5x_core::format::{Address, Datatype, Reference, ReferenceKind};
use h5x_core::{Arena, Conversion, Policy, Source, Target};

use super::held::{H5R_REF_BUF_SIZE, H5R_ref_t, Held};
use crate::file::Opening;
use crate::prelude::*;

/// The bytes of an original object reference.
pub(crate) const H5R_OBJ_REF_BUF_SIZE: usize = 8;
/// The bytes of an original region reference.
pub(crate) const H5R_DSET_REG_REF_BUF_SIZE: usize = 12;

/// An original reference to an object.
pub(crate) type hobj_ref_t = haddr_t;

/// An original reference to a region.
#[allow(dead_code, reason = "the headers declare it")]
#[repr(C)]
pub(crate) struct hdset_reg_ref_t {
    pub __data: [u8; 12],
}

pub(crate) fn size_in_memory(kind: ReferenceKind) -> usize {
    match kind {
        ReferenceKind::Object => H5R_OBJ_REF_BUF_SIZE,
        ReferenceKind::Region => H5R_DSET_REG_REF_BUF_SIZE,
        ReferenceKind::Revised => H5R_REF_BUF_SIZE,
    }
}

/// The reference that starts `field`, as the file of `opening` would store it.
///
/// An original reference is taken to belong to that file.
pub(crate) fn load(
    field: &[u8],
    kind: ReferenceKind,
    opening: &Arc<Opening>,
) -> Result<Option<Reference>> {
    match kind {
        ReferenceKind::Object => {
            let address = hobj_ref_t::from_ne_bytes(*first(field)?);
            Ok((address != 0).then(|| Reference::object(Address(address))))
        }
        ReferenceKind::Region => load_region(first(field)?, opening),
        ReferenceKind::Revised => Ok(revised(field)?.find()?.map(|held| held.seen_from(opening))),
    }
}

/// Fills `field` with a reference that was read from, or is made in, the file of `opening`.
///
/// An original region reference is a new object in that file's heap, so this writes to the file.
pub(crate) fn store(
    reference: Option<Reference>,
    kind: ReferenceKind,
    opening: &Arc<Opening>,
    field: &mut [u8],
) -> Result<()> {
    let field = field.get_mut(..size_in_memory(kind)).ok_or_else(too_short)?;
    field.fill(0);
    let Some(reference) = reference else { return Ok(()) };
    match kind {
        ReferenceKind::Object => field.copy_from_slice(&reference.address.0.to_ne_bytes()),
        ReferenceKind::Region => {
            let (stored, in_arena) = region_types(opening)?;
            let mut arena = Arena::new();
            let handle = arena.push_reference(reference);
            let conversion = Conversion::new(&in_arena, &stored, Policy::Lenient)?;
            let mut heap = &arena;
            let source = Source::bytes(&handle).with_heap(&mut heap);
            let element = opening.file().store_elements(&conversion, source)?;
            field[..element.len()].copy_from_slice(&element);
        }
        ReferenceKind::Revised => {
            let new = H5R_ref_t::new(Held { reference, opening: opening.clone() });
            field.copy_from_slice(bytemuck::bytes_of(&new.__data));
        }
    }
    Ok(())
}

/// Frees what the reference that starts `field` holds. Original references hold nothing.
pub(crate) fn destroy(field: &mut [u8], kind: ReferenceKind) -> Result<()> {
    if kind == ReferenceKind::Revised {
        revised(field)?.release()?;
        field[..H5R_REF_BUF_SIZE].fill(0);
    }
    Ok(())
}

impl Held {
    /// The name of the file that holds the object.
    pub(super) fn file_name(&self) -> Vec<u8> {
        self.reference.file.as_deref().unwrap_or(self.opening.name()).to_vec()
    }

    fn seen_from(self, opening: &Opening) -> Reference {
        if self.opening.number() == opening.number() {
            return self.reference;
        }
        Reference { file: Some(self.file_name()), ..self.reference }
    }
}

fn load_region(
    field: &[u8; H5R_DSET_REG_REF_BUF_SIZE],
    opening: &Opening,
) -> Result<Option<Reference>> {
    let (stored, in_arena) = region_types(opening)?;
    let (mut arena, mut handle) = (Arena::new(), [0; Arena::HANDLE_SIZE]);
    let conversion = Conversion::new(&stored, &in_arena, Policy::Strict)?;
    let target = Target::bytes(&mut handle).with_heap(&mut arena);
    opening.file().load_elements(&field[..stored.size], &conversion, target)?;
    Ok(arena.reference(&handle).map(std::borrow::Cow::into_owned))
}

/// The type of an original region reference in a file, and in an [`Arena`].
fn region_types(opening: &Opening) -> Result<(Datatype, Datatype)> {
    let region = Datatype::reference(ReferenceKind::Region);
    let stored = region.for_file(opening.file().superblock().widths);
    let fits = stored.size <= H5R_DSET_REG_REF_BUF_SIZE;
    ensure!(fits, REFERENCE, UNSUPPORTED, "the file's addresses are too wide for this reference");
    Ok((stored, Arena::memory_type(&region)))
}

fn revised(field: &[u8]) -> Result<H5R_ref_t> {
    Ok(H5R_ref_t { __data: bytemuck::cast(*first::<H5R_REF_BUF_SIZE>(field)?) })
}

fn first<const N: usize>(field: &[u8]) -> Result<&[u8; N]> {
    field.first_chunk().ok_or_else(too_short)
}

fn too_short() -> Error {
    error!(ARGS, BADSIZE, "the field is too small for a reference")
}
