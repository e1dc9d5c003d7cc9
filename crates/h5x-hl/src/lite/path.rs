//! Asking whether a path leads anywhere, without an error if it does not.

use crate::prelude::*;

/// Whether a group has a link of this name.
#[api]
fn H5LTfind_dataset(group: hid_t, name: Str) -> Result<bool> {
    let is_name = !matches!(name.bytes()?, b"" | b".") && !name.bytes()?.contains(&b'/');
    Ok(is_name && H5Lexists(group, required(&name)?, DEFAULT)?)
}

/// Whether every link of a path exists and, if `to_object`, the last one leads to an object.
#[api]
fn H5LTpath_valid(location: hid_t, path: Str, to_object: bool) -> Result<bool> {
    let path = path.name()?;
    H5Iget_type(location)?;
    let mut names = path.split(|&byte| byte == b'/').filter(|name| !matches!(*name, b"" | b"."));
    let mut walked = Vec::from(if path.starts_with(b"/") { "" } else { "." });
    let mut next = names.next();
    while let Some(name) = next {
        next = names.next();
        walked.extend([b"/", name, b"\0"].concat());
        let link = h5x_ffi::c_name(&walked);
        let is_followed = to_object || next.is_some();
        if !H5Lexists(location, link, DEFAULT)?
            || (is_followed && !H5Oexists_by_name(location, link, DEFAULT)?)
        {
            return Ok(false);
        }
        walked.pop();
    }
    Ok(true)
}
