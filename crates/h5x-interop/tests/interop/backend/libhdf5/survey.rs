//! All that libhdf5 finds in any file, in a form that can be compared.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::{CStr, c_char, c_void};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Result, ensure};
use h5x_interop::*;

use super::{DEFAULT, Libhdf5, space};
use crate::backend::{Access, Backend, Kind, Order};
use crate::model::{FileSpec, Link, join};

/// Larger datasets are compared by type and shape alone.
const MOST_BYTES: u64 = 64 << 20;

/// A digest of a type, a shape and elements, unless libhdf5 cannot read them.
type Digest = Option<u64>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Object {
    pub(crate) kind: Kind,
    pub(crate) content: Digest,
    pub(crate) attributes: BTreeMap<String, Digest>,
    /// `None` for a link that libhdf5 lists but cannot look up.
    pub(crate) links: BTreeMap<String, Option<Link<u64>>>,
}

impl Object {
    /// The path and address of each object that a hard link of this one, at `path`, leads to.
    pub(crate) fn members(&self, path: &str) -> impl Iterator<Item = (String, u64)> {
        self.links.iter().filter_map(move |(name, link)| match link {
            Some(Link::Hard(member)) => Some((join(path, name), *member)),
            _ => None,
        })
    }
}

/// A path to each object that libhdf5 can open and list, and the object, by address.
pub(crate) type Survey = BTreeMap<u64, (String, Object)>;

/// Surveys the file, without the links and attributes whose names start with `ignored`.
pub(crate) fn survey(path: &Path, ignored: &str) -> Result<Survey> {
    let file = Libhdf5::open(path, &FileSpec::default(), Access::Read)?;
    let mut waiting = VecDeque::from([("/".to_owned(), file.object("/")?.address)]);
    let mut survey = Survey::new();
    while let Some((path, address)) = waiting.pop_front() {
        if !survey.contains_key(&address)
            && let Ok(object) = object(&file, &path, ignored)
        {
            waiting.extend(object.members(&path));
            survey.insert(address, (path, object));
        }
    }
    Ok(survey)
}

fn object(file: &Libhdf5, path: &str, ignored: &str) -> Result<Object> {
    let (kind, id) = (file.object(path)?.kind, file.open_object(path)?);
    let wanted = |names: Vec<String>| names.into_iter().filter(|name| !name.starts_with(ignored));
    let attributes = wanted(file.attribute_names(path, Order::Name)?);
    let attributes = attributes.map(|name| (name.clone(), attribute(&id, &name).ok())).collect();
    let (mut links, mut content) = (BTreeMap::new(), None);
    match kind {
        Kind::Group => {
            let names = wanted(file.link_names(path, Order::Name)?);
            links.extend(names.map(|name| (name.clone(), file.link(&join(path, &name)).ok())));
        }
        Kind::Dataset => content = dataset(&id).ok(),
        Kind::Datatype => content = type_digest(&id).ok().map(|hasher| hasher.finish()),
    }
    Ok(Object { kind, content, attributes, links })
}

fn attribute(object: &Id, name: &str) -> Result<u64> {
    let attribute = H5Aopen(object, name, DEFAULT)?;
    // SAFETY: `digest` gives room for all elements.
    digest(&H5Aget_type(&attribute)?, &H5Aget_space(&attribute)?, |datatype, buffer| unsafe {
        H5Aread(&attribute, datatype, buffer)
    })
}

fn dataset(dataset: &Id) -> Result<u64> {
    const VIRTUAL: i32 = 3;
    let stored = H5Dget_type(dataset)?;
    // The shape and elements of a virtual dataset change with its sources.
    if H5Pget_layout(&H5Dget_create_plist(dataset)?)? == VIRTUAL {
        return Ok(type_digest(&stored)?.finish());
    }
    // SAFETY: `digest` gives room for all elements.
    digest(&stored, &H5Dget_space(dataset)?, |datatype, buffer| unsafe {
        H5Dread(dataset, datatype, DEFAULT, DEFAULT, DEFAULT, buffer)
    })
}

fn type_digest(datatype: &Id) -> Result<DefaultHasher> {
    let (mut encoded, mut hasher) = (vec![0; 1 << 17], DefaultHasher::new());
    let mut size = 0;
    // SAFETY: a buffer that is too small only receives its size, and the second is large enough.
    unsafe {
        H5Tencode(datatype, &mut encoded, &mut size)?;
        encoded.resize(size, 0);
        H5Tencode(datatype, &mut encoded, &mut size)?;
    }
    encoded.hash(&mut hasher);
    Ok(hasher)
}

fn digest(
    stored: &Id,
    space: &Id,
    read: impl FnOnce(&Id, *mut c_void) -> h5x_interop::Result<()>,
) -> Result<u64> {
    let (mut hasher, datatype) = (type_digest(stored)?, H5Tcopy(stored)?);
    format!("{:?}", space::describe(space)?).hash(&mut hasher);
    let size = H5Sget_simple_extent_npoints(space)?.saturating_mul(H5Tget_size(&datatype)?);
    if (1..=MOST_BYTES).contains(&size) {
        let (shape, mut bytes) = (Shape::of(&datatype)?, vec![0u8; size as usize]);
        read(&datatype, bytes.as_mut_ptr().cast())?;
        // SAFETY: libhdf5 has filled in the elements, which are not used once they are reclaimed.
        unsafe {
            shape.hash_all(&bytes, &mut hasher);
            H5Treclaim(&datatype, space, DEFAULT, bytes.as_mut_ptr().cast())?;
        }
    }
    Ok(hasher.finish())
}

/// Where the bytes of an element in memory are.
struct Shape {
    size: usize,
    parts: Parts,
}

enum Parts {
    Plain,
    Text,
    /// A revised reference, which is a handle in memory.
    Opaque,
    Sequence(Box<Shape>),
    Array(Box<Shape>),
    Members(Vec<(usize, Shape)>),
}

impl Shape {
    fn of(datatype: &Id) -> Result<Self> {
        const REFERENCE: i32 = 7;
        const SEQUENCE: i32 = 9;
        const ARRAY: i32 = 10;
        let size = H5Tget_size(datatype)? as usize;
        ensure!(size > 0, "the type has no size");
        let base = || anyhow::Ok(Box::new(Self::of(&H5Tget_super(datatype)?)?));
        let member = |index| {
            let offset = H5Tget_member_offset(datatype, index)? as usize;
            anyhow::Ok((offset, Self::of(&H5Tget_member_type(datatype, index)?)?))
        };
        let parts = match H5Tget_class(datatype)? {
            _ if H5Tis_variable_str(datatype)? => Parts::Text,
            REFERENCE if size == size_of::<RevisedReference>() => Parts::Opaque,
            SEQUENCE => Parts::Sequence(base()?),
            ARRAY => Parts::Array(base()?),
            COMPOUND => Parts::Members(
                (0..H5Tget_nmembers(datatype)? as u32).map(member).collect::<Result<_>>()?,
            ),
            _ => Parts::Plain,
        };
        Ok(Self { size, parts })
    }

    /// # Safety
    /// `elements` must be as libhdf5 has read them, with valid pointers.
    unsafe fn hash_all(&self, elements: &[u8], hasher: &mut DefaultHasher) {
        if let Parts::Plain = self.parts {
            return elements.hash(hasher);
        }
        for element in elements.chunks(self.size) {
            // SAFETY: a string is a pointer, and a sequence a length and a pointer.
            unsafe {
                match &self.parts {
                    Parts::Plain | Parts::Opaque => {}
                    Parts::Text => {
                        let text = element.as_ptr().cast::<*const c_char>().read_unaligned();
                        (!text.is_null()).then(|| CStr::from_ptr(text)).hash(hasher);
                    }
                    Parts::Sequence(base) => {
                        let [count, start] =
                            element.as_ptr().cast::<[*const u8; 2]>().read_unaligned();
                        count.addr().hash(hasher);
                        if !count.is_null() {
                            base.hash_all(
                                std::slice::from_raw_parts(start, count.addr() * base.size),
                                hasher,
                            );
                        }
                    }
                    Parts::Array(base) => base.hash_all(element, hasher),
                    Parts::Members(members) => {
                        for (offset, member) in members {
                            member.hash_all(&element[*offset..][..member.size], hasher);
                        }
                    }
                }
            }
        }
    }
}
