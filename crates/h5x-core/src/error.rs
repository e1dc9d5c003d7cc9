use std::{fmt, io};

use h5x_format::{Address, Problem};

/// The result of an operation on an HDF5 file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for a program to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No file, link or attribute has that name.
    NotFound,
    /// A file, link or attribute already has that name.
    AlreadyExists,
    /// The file is of another format.
    NotHdf5,
    /// The file is shorter than its superblock says.
    Truncated,
    /// A structure or chunk is damaged.
    Corrupt,
    /// The file uses something that h5x does not know, or the chosen format cannot hold the request.
    Unsupported,
    /// A filter is neither built in nor found as a plugin.
    MissingFilter,
    /// The object is not the kind asked for, such as a group where a dataset was expected.
    WrongKind,
    /// The types cannot be converted, or a value would change.
    Conversion,
    /// A selection or buffer does not match the shape.
    Shape,
    /// An argument makes no sense.
    InvalidArgument,
    /// The file was opened for reading, or is closed.
    ReadOnly,
    /// Another program or handle has the file locked.
    Locked,
    /// The commit that a live reader was reading is gone. A refresh moves on to the newest.
    Outdated,
    /// The file points to a place that it may not reach.
    Forbidden,
    /// A limit of size, depth or memory was passed.
    LimitExceeded,
    /// The operating system or the storage failed.
    Io,
    /// The ranks that share a file have made different calls.
    Disagreement,
}

/// An error, with its [kind](Error::kind) and the file and object that it concerns.
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<String>,
    object: Option<String>,
    attribute: Option<String>,
    element: Option<u64>,
    os_error: Option<i32>,
}

/// A name from a file as text for a message. Bytes that are not UTF-8 are escaped, as are the
/// characters that command a terminal or reverse the text that follows.
pub fn printable(name: &[u8]) -> String {
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        for character in chunk.valid().chars() {
            let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if character.is_control() || reorders {
                text.extend(character.escape_default());
            } else {
                text.push(character);
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

impl Error {
    /// An error whose `message` says what is wrong, in lower case and without a full stop.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        let (file, object, attribute, element, os_error) = Default::default();
        Self(Box::new(Details { kind, message, file, object, attribute, element, os_error }))
    }

    /// `structure`, at `address`, is damaged.
    #[cold]
    pub(crate) fn corrupt(
        structure: &'static str,
        address: impl Into<Option<Address>>,
        detail: impl Into<std::borrow::Cow<'static, str>>,
    ) -> Self {
        h5x_format::Error::corrupt(structure, detail).at(address).into()
    }

    #[cold]
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The description, without the names of the file and object.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The name of the file concerned.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The path of the object concerned.
    pub fn object(&self) -> Option<&str> {
        self.0.object.as_deref()
    }

    /// The name of the attribute concerned.
    pub fn attribute(&self) -> Option<&str> {
        self.0.attribute.as_deref()
    }

    /// The position, within the transfer, of the element that could not be converted.
    pub fn element(&self) -> Option<u64> {
        self.0.element
    }

    /// The operating system's code for the error, if it came from there.
    pub fn raw_os_error(&self) -> Option<i32> {
        self.0.os_error
    }

    /// Names the file, unless one is named already.
    #[must_use]
    #[cold]
    pub fn in_file(mut self, name: &std::path::Path) -> Self {
        self.0.file.get_or_insert_with(|| crate::file_name::shown(name));
        self
    }

    /// Names the object, unless one is named already.
    #[must_use]
    #[cold]
    pub fn in_object(mut self, path: &[u8]) -> Self {
        if self.0.file.is_none() && !path.is_empty() {
            self.0.object.get_or_insert_with(|| printable(path));
        }
        self
    }

    /// Names the attribute, unless one is named already.
    #[must_use]
    #[cold]
    pub fn in_attribute(mut self, name: &[u8]) -> Self {
        self.0.attribute.get_or_insert_with(|| printable(name));
        self
    }

    /// Names the element, in place of any named before.
    #[must_use]
    #[cold]
    pub fn at_element(mut self, position: u64) -> Self {
        self.0.element = Some(position);
        self
    }

    /// Counts the named element from `first` elements earlier.
    #[must_use]
    #[cold]
    pub fn after_elements(mut self, first: u64) -> Self {
        self.0.element = self.0.element.map(|position| position.saturating_add(first));
        self
    }

    /// Forgets the names of the file and object.
    #[cold]
    pub(crate) fn without_place(mut self) -> Self {
        (self.0.file, self.0.object) = (None, None);
        self
    }

    /// Puts `context` before the description.
    #[must_use]
    #[cold]
    pub fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, object, attribute, element, message, .. } = &*self.0;
        for name in [file, object].into_iter().flatten() {
            write!(f, "{name}: ")?;
        }
        if let Some(attribute) = attribute {
            write!(f, "attribute \"{attribute}\": ")?;
        }
        if let Some(element) = element {
            write!(f, "element {element}: ")?;
        }
        f.write_str(message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)
    }
}

impl std::error::Error for Error {}

impl From<h5x_format::Error> for Error {
    #[cold]
    fn from(error: h5x_format::Error) -> Self {
        let kind = match error.problem() {
            Problem::Corrupt => ErrorKind::Corrupt,
            Problem::Unsupported => ErrorKind::Unsupported,
        };
        Self::new(kind, error.to_string())
    }
}

impl From<h5x_filters::FilterError> for Error {
    #[cold]
    fn from(error: h5x_filters::FilterError) -> Self {
        use h5x_filters::FilterErrorKind;
        let kind = match error.kind() {
            FilterErrorKind::MissingFilter => ErrorKind::MissingFilter,
            FilterErrorKind::BadParameters | FilterErrorKind::Declined => {
                ErrorKind::InvalidArgument
            }
            FilterErrorKind::OutOfMemory => ErrorKind::LimitExceeded,
            _ => ErrorKind::Corrupt,
        };
        Self::new(kind, error.to_string())
    }
}

impl From<io::Error> for Error {
    #[cold]
    fn from(error: io::Error) -> Self {
        let mut converted = match error.kind() {
            io::ErrorKind::NotFound => Self::new(ErrorKind::NotFound, error.to_string()),
            io::ErrorKind::AlreadyExists => Self::new(ErrorKind::AlreadyExists, error.to_string()),
            io::ErrorKind::Unsupported if error.raw_os_error().is_none() => {
                Self::new(ErrorKind::Unsupported, error.to_string())
            }
            io::ErrorKind::StaleNetworkFileHandle if error.raw_os_error().is_none() => {
                Self::new(ErrorKind::Outdated, error.to_string())
            }
            io::ErrorKind::UnexpectedEof => {
                Self::new(ErrorKind::Truncated, "the file ends too soon")
            }
            io::ErrorKind::WouldBlock if error.get_ref().is_some() => {
                Self::new(ErrorKind::Locked, error.to_string())
            }
            io::ErrorKind::WouldBlock => {
                Self::new(ErrorKind::Locked, "the file is locked by another program or handle")
            }
            _ => Self::new(ErrorKind::Io, error.to_string()),
        };
        converted.0.os_error = error.raw_os_error();
        converted
    }
}
