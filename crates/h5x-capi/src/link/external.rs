//! Links to other files.

use super::Walk;
use crate::object::Location;
use crate::plist::link_access::{FILE_ACCESS, FLAGS, INHERITED_FLAGS, PREFIX, TRAVERSAL};
use crate::prelude::*;

/// The value of an external link: its version and flags, and two strings.
pub(super) fn pack(file: &[u8], path: &[u8]) -> Vec<u8> {
    [&[0], file, &[0], path, &[0]].concat()
}

/// The file's name and the path in the value of an external link.
pub(super) fn unpack(value: &[u8]) -> Result<(&[u8], &[u8])> {
    let [0, texts @ ..] = value else {
        bail!(LINK, CANTDECODE, "bad version number or flags for external link");
    };
    ensure!(value.len() > 2, ARGS, BADVALUE, "not a valid external link buffer");
    let texts = texts.strip_suffix(&[0]);
    let texts =
        texts.ok_or_else(|| error!(ARGS, BADVALUE, "linkval buffer is not NULL-terminated"))?;
    let mut texts = texts.split(|&byte| byte == 0);
    let both = texts.next().zip(texts.next());
    both.ok_or_else(|| error!(ARGS, BADVALUE, "linkval buffer doesn't contain an object path"))
}

/// The object at `path` in the file that a link of `group` calls `file`.
pub(super) fn follow(
    walk: &mut Walk<'_>,
    group: &Location,
    file: &[u8],
    path: &[u8],
) -> Result<Location> {
    let (list, parent) = (walk.access(), group.opening());
    let mut access = list.get(&FILE_ACCESS).map(|nested| List::clone(&nested.0));
    let mut flags = list.get(&FLAGS);
    let traversal = list.get(&TRAVERSAL);
    if let Some(function) = traversal.function {
        if flags == INHERITED_FLAGS {
            flags = parent.intent();
        }
        let texts = [parent.name(), &group.name()?, file, path].map(|text| [text, &[0]].concat());
        let [parent_file, parent_group, file, path] =
            texts.each_ref().map(|text| text.as_ptr().cast());
        let lent = id::register(access.unwrap_or_else(|| parent.access().clone()));
        let data = std::ptr::with_exposed_provenance_mut(traversal.data);
        // SAFETY: the client gave this function for these arguments.
        let result =
            unsafe { function(parent_file, parent_group, file, path, &mut flags, lent, data) };
        access = Some(List::clone(&*id::get(lent)?));
        id::release(lent)?;
        ensure!(result >= 0, LINK, CALLBACK, "traversal operator failed");
        // A link must never truncate or create its file.
        ensure!(flags & 0x06 == 0, ARGS, BADVALUE, "invalid file open flags");
    }
    let prefix = list.get(&PREFIX);
    let prefix = prefix.as_ref().map(|prefix| prefix.as_bytes());
    walk.open(&parent.open_linked(file, prefix, access.as_ref(), flags)?.root()?, path)
}

/// Points into the value of an external link, at its file's name and its path.
#[api]
fn H5Lunpack_elink_val(
    value: In<u8>,
    size: usize,
    flags: Out<c_uint>,
    file: Out<*const c_char>,
    path: Out<*const c_char>,
) -> Result<()> {
    // SAFETY: the caller gives the value's size.
    let parts = unpack(unsafe { value.slice(size) }?)?;
    flags.offer(0);
    file.offer(parts.0.as_ptr().cast());
    path.offer(parts.1.as_ptr().cast());
    Ok(())
}
