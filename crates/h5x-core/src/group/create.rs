//! Creates groups and links.

use std::borrow::Cow;
use std::sync::Arc;

use h5x_format::{
    Address, Charset, CreationOrder, FilterPipeline, FormatVersion, GroupInfo, LinkInfo,
    LinkTarget, StorageInfo, message_flags,
};

use super::storage::{self, Destination};
use super::{Group, path};
use crate::file::OpenFile;
use crate::object::{Node, check_phase_change, check_text};
use crate::{
    Dataset, DatasetSpec, Error, ErrorKind, File, Object, ObjectKind, ObjectOptions, Result,
    dataset, printable,
};

/// The settings of a new group.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GroupOptions {
    /// Whether links keep their creation order.
    pub link_order: CreationOrder,
    /// When links move to dense storage, and how many are expected.
    pub info: GroupInfo,
    /// The filters of the heap that holds dense links.
    pub filters: FilterPipeline,
    /// The settings that any object has.
    pub object: ObjectOptions,
}

impl GroupOptions {
    pub(crate) fn check(&self) -> Result<()> {
        check_phase_change(self.info.phase_change).and(self.object.check())
    }
}

/// A new group that `link_count` links are about to lead to.
pub(crate) fn new_node(
    file: &OpenFile,
    options: &GroupOptions,
    link_count: u32,
) -> Result<Arc<Node>> {
    options.check()?;
    let mut header = options.object.new_dataless_header(file, link_count)?;
    let filtered = !options.filters.filters.is_empty();
    if file.store.format() >= FormatVersion::V18 || options.link_order.is_tracked() || filtered {
        let info = LinkInfo(StorageInfo { order: options.link_order, ..StorageInfo::default() });
        file.set_message(&mut header, &info, 0)?;
        file.set_message(&mut header, &options.info, message_flags::CONSTANT)?;
    }
    if filtered {
        h5x_filters::Pipeline::new(&options.filters).check_encodable()?;
        file.set_message(&mut header, &options.filters, message_flags::CONSTANT)?;
    }
    let node = Node::new(ObjectKind::Group, header);
    file.adopt(&node, link_count)?;
    Ok(node)
}

impl File {
    /// Creates a group that no link leads to yet.
    pub fn new_group(&self, options: &GroupOptions) -> Result<Group> {
        let node = self.0.restructure(|| new_node(&self.0, options, 0));
        let node = node.map_err(|error| self.0.locate(error))?;
        Ok(Group(Object::new(self.clone(), node, Default::default())))
    }
}

impl Group {
    /// The options that would create a group like this one.
    pub fn group_options(&self) -> Result<GroupOptions> {
        let (file, object) = (&self.file().0, self.options());
        let state = self.node.state.read();
        self.located(|| {
            Ok(GroupOptions {
                link_order: file.message::<LinkInfo>(&state)?.unwrap_or_default().0.order,
                info: storage::group_info(file, &state)?,
                filters: file.message(&state)?.unwrap_or_default(),
                object,
            })
        })
    }

    /// Creates a group at `path`, and any that are missing on the way.
    pub fn create_group(&self, path: &[u8], options: &GroupOptions) -> Result<Self> {
        self.create_object(path, |file| new_node(file, options, 1)).map(Self)
    }

    /// Creates a dataset at `path`, and any groups that are missing on the way.
    pub fn create_dataset(&self, path: &[u8], spec: &DatasetSpec) -> Result<Dataset> {
        let (parent, name) = self.parent_for(path)?;
        parent.create_object(name, |_| dataset::new_node(parent.file(), spec, 1))?.into_dataset()
    }

    /// Makes `path` a hard link to `object`, which must be in the same file.
    pub fn link_object(&self, path: &[u8], object: &Object) -> Result<()> {
        let (parent, name) = self.parent_for(path)?;
        parent.add_hard_link(name, Charset::of(name), object)
    }

    /// Like [`Group::link_object`], for a `name` in this group whose encoding is declared.
    pub fn add_hard_link(&self, name: &[u8], charset: Charset, object: &Object) -> Result<()> {
        self.add(name, charset, |file| {
            if !std::ptr::eq(file, &*object.file().0) {
                return Err(Error::invalid("a hard link cannot lead to another file"));
            }
            file.count_links(&object.node, 1)?;
            Ok((Destination::Node(object.node.clone()), ()))
        })
    }

    /// Makes `path` a link of any kind.
    pub fn create_link(&self, path: &[u8], target: LinkTarget) -> Result<()> {
        let (parent, name) = self.parent_for(path)?;
        parent.add_link(name, Charset::of(name), target)
    }

    /// Like [`Group::create_link`], for a `name` in this group whose encoding is declared.
    pub fn add_link(&self, name: &[u8], charset: Charset, target: LinkTarget) -> Result<()> {
        if let LinkTarget::Hard(address) = target {
            return self.add_hard_link(name, charset, &self.file().object_at(address)?);
        }
        self.add(name, charset, |_| {
            check_target(&target).map(|()| (Destination::Stored(target), ()))
        })
    }

    /// Links `name` to the object at `address`, whose header counts this link already.
    pub(crate) fn add_counted_link(
        &self,
        name: &[u8],
        charset: Charset,
        address: Address,
    ) -> Result<()> {
        self.add(name, charset, |_| Ok((Destination::Stored(LinkTarget::Hard(address)), ())))
    }

    fn create_object(
        &self,
        path: &[u8],
        make: impl FnOnce(&OpenFile) -> Result<Arc<Node>>,
    ) -> Result<Object> {
        let (parent, name) = self.parent_for(path)?;
        let node = parent.add(name, Charset::of(name), |file| {
            make(file).map(|node| (Destination::Node(node.clone()), node))
        })?;
        Ok(Object::new(parent.file().clone(), node, parent.member_path(name)))
    }

    /// Links `name` to what `make` makes, if the name is valid and free.
    pub(super) fn add<T>(
        &self,
        name: &[u8],
        charset: Charset,
        make: impl FnOnce(&OpenFile) -> Result<(Destination, T)>,
    ) -> Result<T> {
        let file = &*self.file().0;
        let add = || {
            check_text(name, "a name")?;
            if path::names(name).next() != Some(name) {
                return Err(Error::invalid(format!("\"{}\" cannot name a link", printable(name))));
            }
            if storage::destination(file, &self.node, name)?.is_some() {
                return Err(Error::new(ErrorKind::AlreadyExists, "it exists already"));
            }
            let (destination, made) = make(file)?;
            storage::insert(file, &self.node, name, charset, destination)?;
            Ok(made)
        };
        file.restructure(add).map_err(|error| file.locate(error.in_object(&self.member_path(name))))
    }

    /// The group that is to hold the last name of `path`, created if need be, and that name.
    pub(crate) fn parent_for<'a>(&self, path: &'a [u8]) -> Result<(Cow<'_, Self>, &'a [u8])> {
        let (parents, name) = self.located(|| path::split_name(path))?;
        let mut parent = Cow::Borrowed(self);
        if parents.starts_with(b"/") {
            parent = Cow::Owned(self.file().root()?);
        }
        for name in path::names(parents) {
            parent = Cow::Owned(match parent.step(name, &mut 0)? {
                Some(existing) => existing.into_group()?,
                None => match parent.create_group(name, &GroupOptions::default()) {
                    // Another thread was first.
                    Err(error) if error.kind() == ErrorKind::AlreadyExists => parent.group(name)?,
                    created => created?,
                },
            });
        }
        Ok((parent, name))
    }
}

fn check_target(target: &LinkTarget) -> Result<()> {
    let texts = match target {
        LinkTarget::Soft(path) => vec![path],
        LinkTarget::External { file, path } => vec![file, path],
        LinkTarget::UserDefined { class: ..=64, .. } => {
            return Err(Error::invalid("the class of a user-defined link must be above 64"));
        }
        _ => Vec::new(),
    };
    texts.iter().try_for_each(|text| check_text(text, "a link's target"))?;
    if texts.iter().any(|text| text.is_empty()) || target.value_size() > 0xffff {
        return Err(Error::invalid("a link's target must have 1 to 65,535 bytes"));
    }
    Ok(())
}
