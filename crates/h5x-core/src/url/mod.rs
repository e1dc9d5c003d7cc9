//! Names of files that are URLs.

mod either;
mod schemes;

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use h5x_storage::{Access, Storage};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub(crate) use self::either::{beside, is_absence, last_part};
use crate::{OpenOptions, Result};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A file's name that is a URL. It is shown without the user, password and query, which may be secret.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Url<'a> {
    text: &'a str,
    scheme: &'static str,
}

impl<'a> Url<'a> {
    /// `name` as a URL, unless it is a path.
    #[inline]
    pub fn of(name: &'a Path) -> Option<Self> {
        let bytes = name.as_os_str().as_encoded_bytes();
        let colon = bytes.iter().take(8).position(|&byte| byte == b':')?;
        let (start, rest) = bytes.split_at(colon);
        let scheme = schemes::SCHEMES.iter().find(|scheme| scheme.as_bytes() == start)?;
        Some(Self { text: name.to_str().filter(|_| rest.starts_with(b"://"))?, scheme })
    }

    /// `name`, without any secrets if it is a URL.
    pub fn shown(name: &Path) -> PathBuf {
        Url::of(name).map_or_else(|| name.into(), |url| url.to_string().into())
    }

    /// Opens the bytes that the URL names.
    pub fn open(self, access: Access, options: &OpenOptions) -> Result<Box<dyn Storage>> {
        Ok(schemes::open(self.scheme, self.text, access, options)?)
    }

    /// Opens the bytes that the URL names, to write them on behalf of the process that has them open.
    pub(crate) fn open_as_guest(self, invitation: &[u8]) -> Result<Box<dyn Storage>> {
        Ok(schemes::open_as_guest(self.scheme, self.text, invitation)?)
    }

    /// Gives what the URL names the bytes of `source`. If that is cut short, it keeps its own.
    pub fn replace(self, source: &dyn Storage, options: &OpenOptions) -> Result<()> {
        Ok(schemes::replace(self.scheme, self.text, source, options)?)
    }

    /// Deletes what the URL names.
    pub fn delete(self, options: &OpenOptions) -> Result<()> {
        Ok(schemes::delete(self.scheme, self.text, options)?)
    }

    /// Whether requests for both go to one server, so that keys for one may serve the other.
    pub(crate) fn shares_server_with(self, other: Self) -> bool {
        self.scheme == other.scheme && (!self.is_web() || self.parts().0 == other.parts().0)
    }

    /// Whether both are on one web server, or in one bucket or pool.
    pub(crate) fn shares_root_with(self, other: Url<'_>) -> bool {
        self.scheme == other.scheme && self.parts().0 == other.parts().0
    }

    /// Whether the URL names a bucket or a server, and nothing in it.
    pub fn is_root(self) -> bool {
        self.parts().1.is_empty()
    }

    /// Whether the file is changed where it lies, in commits, and not replaced as a whole.
    pub fn is_editable(self) -> bool {
        self.scheme == "rados"
    }

    pub(crate) fn as_path(self) -> &'a Path {
        Path::new(self.text)
    }

    pub(crate) fn is_web(self) -> bool {
        matches!(self.scheme, "http" | "https")
    }

    /// The server or bucket with any user, and the path after it without any query.
    fn parts(self) -> (&'a str, &'a str) {
        let rest = &self.text[self.scheme.len() + "://".len()..];
        let rest = rest.split(['?', '#']).next().filter(|_| self.is_web()).unwrap_or(rest);
        rest.split_once('/').unwrap_or((rest, ""))
    }

    fn last_part(self) -> Cow<'a, [u8]> {
        let name = self.parts().1.rsplit('/').next().unwrap_or_default();
        if !self.is_web() {
            return name.as_bytes().into();
        }
        // `%05d` is the field of a family's name, and not the escape of a control character.
        percent_decode_str(&name.replace("%0", "%250")).collect()
    }

    /// Whether `other`, which [`Url::join`] has made or which is not on a web server, lies below
    /// this URL's folder.
    pub(crate) fn holds(self, other: &Path) -> bool {
        self.join(Path::new(".")).is_some_and(|folder| other.starts_with(folder))
    }

    /// The URL of the file that the one at this URL calls `name`, on the same server or in the same
    /// bucket. Of an absolute path only the last part counts, since the file has been moved.
    pub(crate) fn join(self, name: &Path) -> Option<PathBuf> {
        let name = if name.is_absolute() { name.file_name()?.to_str()? } else { name.to_str()? };
        let (authority, path) = self.parts();
        let mut steps: Vec<String> = path.split('/').map(String::from).collect();
        steps.pop();
        for step in name.split('/') {
            match step {
                "" | "." => {}
                ".." => drop(steps.pop()?),
                _ if self.is_web() => steps.push(utf8_percent_encode(step, ESCAPED).to_string()),
                _ => steps.push(step.into()),
            }
        }
        Some(format!("{}://{authority}/{}", self.scheme, steps.join("/")).into())
    }
}

impl fmt::Display for Url<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Its name is literal, and its key is elsewhere.
        if self.scheme == "rados" {
            return f.write_str(self.text);
        }
        let (authority, path) = self.parts();
        let server = authority.rsplit('@').next().unwrap_or_default();
        write!(f, "{}://{server}/{}", self.scheme, path.split('?').next().unwrap_or_default())
    }
}

impl fmt::Debug for Url<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url<'_> {
        Url::of(text.as_ref()).unwrap()
    }

    #[test]
    fn only_known_schemes_make_urls() {
        for path in ["s3", "s3:a.h5", "./s3://a/b", "run://a/b", "12:30.h5"] {
            assert_eq!(Url::of(path.as_ref()), None);
        }
    }

    #[test]
    fn secrets_are_not_shown() {
        assert_eq!(url("https://me:pw@host:1/a.h5?sig=x/y").to_string(), "https://host:1/a.h5");
        assert_eq!(url("az://box/a.h5?sig=x").to_string(), "az://box/a.h5");
        assert_eq!(url("rados://pool/why?.h5").to_string(), "rados://pool/why?.h5");
    }

    #[test]
    fn names_resolve_on_the_same_server() {
        let join = |base, name: &str| url(base).join(name.as_ref()).map(PathBuf::into_os_string);
        assert_eq!(join("s3://b/x/y/a.h5", "../c d.h5").unwrap(), "s3://b/x/c d.h5");
        assert_eq!(join("s3://b/x/a.h5", "/home/me/c.h5").unwrap(), "s3://b/x/c.h5");
        assert_eq!(join("s3://b/a.h5", "../other/c.h5"), None);
        assert_eq!(join("http://h/x/a.h5?s=/", "./c #?.h5").unwrap(), "http://h/x/c%20%23%3F.h5");
        assert_eq!(join("http://h/a.h5", "//other/c.h5").unwrap(), "http://h/c.h5");
    }
}
