//! Names of other files: patterns that stand for many, and limits on where they may lead.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind, Result, Url, printable};

/// Wider fields than this cannot be part of a file's name.
const MAX_FIELD_WIDTH: usize = 255;

/// A name in the style of `printf`, in which every field stands for the same value.
#[derive(Clone, Debug)]
pub(crate) struct NamePattern {
    text: Vec<u8>,
    fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug)]
struct Field {
    /// Where in the text the value goes.
    position: usize,
    width: usize,
    padding: u8,
}

impl NamePattern {
    /// `None` if a `%` starts neither `%%` nor a field that ends in one of `letters`.
    pub(crate) fn parse(mut name: &[u8], letters: &[u8]) -> Option<Self> {
        let (mut text, mut fields) = (Vec::with_capacity(name.len()), Vec::new());
        while let Some(&byte) = name.split_off_first() {
            if byte != b'%' {
                text.push(byte);
                continue;
            }
            let digits = name.split_off(..name.iter().position(|byte| !byte.is_ascii_digit())?)?;
            let width = digits.iter().try_fold(0, |width, digit| {
                Some(10 * width + usize::from(digit - b'0')).filter(|&w| w <= MAX_FIELD_WIDTH)
            })?;
            let padding = if digits.starts_with(b"0") { b'0' } else { b' ' };
            match name.split_off_first()? {
                b'%' if digits.is_empty() => text.push(b'%'),
                letter if letters.contains(letter) => {
                    fields.push(Field { position: text.len(), width, padding });
                }
                _ => return None,
            }
        }
        Some(Self { text, fields })
    }

    /// The pattern of `name` with a number in place of the `width` zeros at `position`.
    pub(crate) fn with_number_at(name: &[u8], position: usize, width: usize) -> Self {
        let text = [&name[..position], &name[position + width..]].concat();
        Self { text, fields: vec![Field { position, width, padding: b'0' }] }
    }

    pub(crate) fn field_count(&self) -> usize {
        self.fields.len()
    }

    pub(crate) fn has_widths(&self) -> bool {
        self.fields.iter().any(|field| field.width > 0 || field.padding == b'0')
    }

    pub(crate) fn with_text(&self, value: &[u8]) -> Vec<u8> {
        let (mut name, mut done) = (Vec::new(), 0);
        for field in &self.fields {
            name.extend(&self.text[done..field.position]);
            name.resize(name.len() + field.width.saturating_sub(value.len()), field.padding);
            name.extend(value);
            done = field.position;
        }
        name.extend(&self.text[done..]);
        name
    }

    pub(crate) fn with_number(&self, number: u64) -> Vec<u8> {
        self.with_text(number.to_string().as_bytes())
    }

    /// The value for which a pattern of one field gives `name`.
    pub(crate) fn value_in<'a>(&self, name: &'a [u8]) -> Option<&'a [u8]> {
        let [field] = self.fields[..] else { return None };
        let (before, after) = self.text.split_at(field.position);
        name.strip_prefix(before)?.strip_suffix(after)
    }
}

pub(crate) fn as_path(name: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(name))
}

pub(crate) fn shown(path: &Path) -> String {
    printable(Url::shown(path).as_os_str().as_bytes())
}

/// `prefix` with the folder of `file` in place of a leading `${ORIGIN}`, as libhdf5 reads it.
pub(crate) fn with_origin(prefix: PathBuf, file: &Path) -> PathBuf {
    match (prefix.strip_prefix("${ORIGIN}"), file.parent()) {
        (Ok(rest), Some(folder)) => folder.join(rest),
        _ => prefix,
    }
}

/// The folder that `file` was named in and, if a symbolic link leads to another, that one too.
pub(crate) fn own_folders(file: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = [std::path::absolute(file), file.canonicalize()];
    paths.into_iter().filter_map(|path| Some(path.ok()?.parent()?.to_owned()))
}

/// Resolves `path`, which must then lie below one of `folders`. Only its last part may be missing.
pub(crate) fn confine(path: &Path, folders: impl IntoIterator<Item = PathBuf>) -> Result<PathBuf> {
    let real = match path.canonicalize() {
        // A link that leads nowhere is not resolved, and so is never created through.
        Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => {
            let path = std::path::absolute(path)?;
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
            folder.canonicalize()?.join(name)
        }
        real => real?,
    };
    let mut folders = folders.into_iter().filter_map(|folder| folder.canonicalize().ok());
    if !folders.any(|folder| real.starts_with(folder)) {
        let message = format!("\"{}\" is outside the file's folder", shown(&real));
        return Err(Error::new(ErrorKind::Forbidden, message));
    }
    // Opening a pipe or a device could hang.
    if real.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        let message = format!("\"{}\" is not a regular file", shown(&real));
        return Err(Error::new(ErrorKind::Forbidden, message));
    }
    Ok(real)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_fill_as_printf_does() {
        let filled = |name: &str| {
            let pattern = NamePattern::parse(name.as_bytes(), b"d")?;
            String::from_utf8(pattern.with_number(12)).ok()
        };
        assert_eq!(filled("a%05d-%d%%%3d.h5").as_deref(), Some("a00012-12% 12.h5"));
        assert!(
            ["a%", "%s", "%5%", "%999999999999999999999d"].map(filled).iter().all(Option::is_none)
        );
    }
}
