//! The attributes in which a dataset and its scales point to each other.

use super::{DIMENSION_LIST, REFERENCE_LIST};
use crate::datatype::{self, Member};
use crate::prelude::*;
use crate::{attribute, space};

/// Makes the attribute `name` hold `values`. If its type and shape fit, it keeps its place among
/// the others.
///
/// # Safety
/// `T` is `datatype` in memory.
pub(super) unsafe fn update<T>(
    object: hid_t,
    name: &CStr,
    datatype: hid_t,
    values: &[T],
) -> Result<()> {
    let (shape, values) = ([values.len() as hsize_t], values.as_ptr().cast());
    if let Some(old) = attribute::find(object, name)?
        && space::shape(*H5Aget_space(*old)?)? == shape
        && H5Tequal(*H5Aget_type(*old)?, datatype)?
    {
        // SAFETY: the caller's promise.
        return unsafe { H5Awrite(*old, datatype, values) };
    }
    // SAFETY: the caller's promise.
    unsafe { attribute::set(object, name, datatype, *space::simple(&shape)?, values) }
}

/// `hvl_t` of references.
#[repr(C)]
struct Sequence(usize, *const u64);

/// References to the scales of each of `rank` dimensions.
pub(super) fn scales(dataset: hid_t, rank: usize) -> Result<Vec<Vec<u64>>> {
    let mut scales = vec![Vec::new(); rank];
    if let Some(list) = attribute::find(dataset, DIMENSION_LIST)? {
        let list = attribute::read(*list, *H5Tvlen_create(global!(H5T_STD_REF_OBJ))?)?;
        let sequences = bytemuck::cast_slice::<u8, [usize; 2]>(list.bytes());
        for (scales, &[length, start]) in scales.iter_mut().zip(sequences) {
            // SAFETY: the sequence lives until `list` is dropped.
            unsafe { scales.extend(In::new(start as *const u64).slice(length)?) };
        }
    }
    Ok(scales)
}

pub(super) fn set_scales(dataset: hid_t, scales: &[Vec<u64>]) -> Result<()> {
    if scales.iter().all(Vec::is_empty) {
        return H5Adelete(dataset, DIMENSION_LIST);
    }
    let sequences: Vec<_> = scales.iter().map(|list| Sequence(list.len(), list.as_ptr())).collect();
    let datatype = H5Tvlen_create(global!(H5T_STD_REF_OBJ))?;
    // SAFETY: that is the type of `Sequence`.
    unsafe { update(dataset, DIMENSION_LIST, *datatype, &sequences) }
}

/// A dimension that uses a scale.
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct User {
    dataset: u64,
    dimension: c_uint,
    padding: c_uint,
}

impl User {
    pub(super) fn new(dataset: u64, dimension: c_uint) -> Self {
        Self { dataset, dimension, padding: 0 }
    }

    fn datatype([dataset, dimension]: [&CStr; 2]) -> Result<Id> {
        let dataset = Member::new(dataset, 0, global!(H5T_STD_REF_OBJ))?;
        let dimension = Member::new(dimension, size_of::<u64>(), global!(H5T_NATIVE_UINT))?;
        datatype::compound(size_of::<Self>(), &[dataset, dimension])
    }
}

pub(super) fn users(scale: hid_t) -> Result<Vec<User>> {
    let Some(list) = attribute::find(scale, REFERENCE_LIST)? else { return Ok(Vec::new()) };
    // Writers differ in the names of the members, and agree on their order.
    let stored = H5Aget_type(*list)?;
    let names = [H5Tget_member_name(*stored, 0)?, H5Tget_member_name(*stored, 1)?];
    let list = attribute::read(*list, *User::datatype([&names[0], &names[1]])?)?;
    let users = bytemuck::cast_slice::<u8, User>(list.bytes()).iter();
    Ok(users.map(|user| User::new(user.dataset, user.dimension)).collect())
}

pub(super) fn set_users(scale: hid_t, users: &[User]) -> Result<()> {
    if users.is_empty() {
        return H5Adelete(scale, REFERENCE_LIST);
    }
    // SAFETY: that is the type of `User`.
    unsafe { update(scale, REFERENCE_LIST, *User::datatype([c"dataset", c"dimension"])?, users) }
}
