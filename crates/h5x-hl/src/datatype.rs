//! Building and taking apart datatypes.

use crate::prelude::*;

/// A C string of `size` bytes, or of any length.
pub(crate) fn string(size: usize) -> Result<Id> {
    let string = H5Tcopy(global!(H5T_C_S1))?;
    H5Tset_size(*string, size)?;
    Ok(string)
}

pub(crate) fn native(datatype: hid_t) -> Result<Id> {
    H5Tget_native_type(datatype, 0)
}

/// A member of a compound type.
pub(crate) struct Member {
    pub name: CString,
    pub offset: usize,
    pub datatype: Id,
}

impl Member {
    pub(crate) fn new(name: &CStr, offset: usize, datatype: hid_t) -> Result<Self> {
        Ok(Self { name: name.into(), offset, datatype: H5Tcopy(datatype)? })
    }
}

pub(crate) fn members(compound: hid_t) -> Result<Vec<Member>> {
    let member = |index| {
        Ok(Member {
            datatype: H5Tget_member_type(compound, index)?,
            name: H5Tget_member_name(compound, index)?,
            offset: H5Tget_member_offset(compound, index)?,
        })
    };
    (0..H5Tget_nmembers(compound)?).map(member).collect()
}

pub(crate) fn compound(size: usize, members: &[Member]) -> Result<Id> {
    let compound = H5Tcreate(class::COMPOUND, size)?;
    for member in members {
        H5Tinsert(*compound, &member.name, member.offset, *member.datatype)?;
    }
    Ok(compound)
}
