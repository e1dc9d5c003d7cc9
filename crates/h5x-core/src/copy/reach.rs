//! What a copy leads to, and which committed types a file has.

use std::collections::{HashMap, HashSet};

use h5x_format::{Address, Dataspace, Datatype, Link, LinkTarget};

use super::CopyOptions;
use crate::{Attribute, ErrorKind, File, FileId, Group, Object, ObjectKind, Order, Result};

/// Tells an object from all others, in any file.
pub(super) type Identity = (FileId, Address);

pub(super) fn identity(object: &Object) -> Result<Identity> {
    Ok((object.file().id(), object.address()?))
}

/// The object to copy for `link`, or `None` if the link itself is copied.
pub(super) fn destination(
    parent: &Group,
    link: &Link,
    options: CopyOptions,
) -> Result<Option<Object>> {
    let expand = match link.target {
        LinkTarget::Hard(_) => return parent.follow(link).map(Some),
        LinkTarget::Soft(_) => options.expand_soft_links,
        LinkTarget::External { .. } => options.expand_external_links,
        LinkTarget::UserDefined { .. } => false,
    };
    let dangles = |kind| {
        matches!(kind, ErrorKind::NotFound | ErrorKind::WrongKind | ErrorKind::LimitExceeded)
    };
    match expand.then(|| parent.follow(link)) {
        Some(Err(error)) if dangles(error.kind()) => Ok(None),
        followed => followed.transpose(),
    }
}

/// Visits and returns the objects that a copy of `top` includes through links and shared types.
pub(super) fn reachable(
    top: &Object,
    options: CopyOptions,
    visit: &mut dyn FnMut(&Object) -> Result<()>,
) -> Result<HashSet<Identity>> {
    let mut seen = HashSet::from([identity(top)?]);
    let (mut waiting, mut is_top) = (vec![(top.file().clone(), top.address()?)], true);
    while let Some((file, address)) = waiting.pop() {
        let object = file.object_at(address)?;
        visit(&object)?;
        let mut reach = |file: &File, address| {
            if seen.insert((file.id(), address)) {
                waiting.push((file.clone(), address));
            }
        };
        if !options.without_attributes {
            let attributes = object.attributes(Order::Stored)?;
            attributes.iter().filter_map(Attribute::committed_type).for_each(|at| reach(&file, at));
        }
        match object.kind() {
            ObjectKind::Group if is_top || !options.shallow => {
                let group = object.into_group()?;
                for link in group.iter_links(Order::Stored)? {
                    if let Some(member) = destination(&group, &link, options)? {
                        reach(member.file(), member.address()?);
                    }
                }
            }
            ObjectKind::Dataset => {
                object.into_dataset()?.committed_type().into_iter().for_each(|at| reach(&file, at));
            }
            _ => {}
        }
        is_top = false;
    }
    Ok(seen)
}

/// The name, type, shape and stored elements of each attribute.
type Annotations = Vec<(Vec<u8>, Datatype, Dataspace, Vec<u8>)>;

/// The committed types of a file, by their content.
pub(super) struct TypeCatalog(HashMap<(Datatype, Annotations), Address>);

impl TypeCatalog {
    pub(super) fn of(file: &File) -> Result<Self> {
        let mut catalog = Self(HashMap::new());
        reachable(&file.root()?.into_object(), CopyOptions::default(), &mut |object| {
            if object.kind() != ObjectKind::Datatype {
                return Ok(());
            }
            catalog.add(object.clone().into_datatype()?.datatype(), object, object.address()?)
        })?;
        Ok(catalog)
    }

    /// Notes that `datatype`, with the attributes of `like`, is at `address`.
    pub(super) fn add(
        &mut self,
        datatype: &Datatype,
        like: &Object,
        address: Address,
    ) -> Result<()> {
        if let Some(annotations) = annotations(like)? {
            self.0.entry((datatype.clone(), annotations)).or_insert(address);
        }
        Ok(())
    }

    pub(super) fn find(&self, datatype: &Datatype, like: &Object) -> Result<Option<Address>> {
        Ok(annotations(like)?.and_then(|found| self.0.get(&(datatype.clone(), found)).copied()))
    }
}

/// `None` if attributes hold addresses, whose equality means nothing between files.
fn annotations(object: &Object) -> Result<Option<Annotations>> {
    let content = |attribute: &Attribute| {
        let (name, elements) = (attribute.name().to_vec(), attribute.stored_bytes().to_vec());
        let content = (name, attribute.datatype().clone(), attribute.space().clone(), elements);
        (!attribute.datatype().is_indirect()).then_some(content)
    };
    Ok(object.attributes(Order::Name)?.iter().map(content).collect())
}
