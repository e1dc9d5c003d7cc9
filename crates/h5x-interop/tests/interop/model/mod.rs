//! What a file must hold after some steps, worked out without any HDF5 library.

mod element;
mod pick;
mod spec;

use std::collections::BTreeMap;

use h5x_core::format::{AllocationTime, Dataspace, Datatype, FillTime};

pub(crate) use self::element::*;
pub(crate) use self::pick::*;
pub(crate) use self::spec::*;

/// An index into [`Model::nodes`]. The root is 0.
pub(crate) type NodeId = usize;

#[derive(Clone)]
pub(crate) struct Model {
    pub(crate) nodes: Vec<Node>,
    links_made: u64,
}

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) content: Content,
    pub(crate) link_count: u32,
    /// In order of creation.
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) attribute_listing: Listing,
}

#[derive(Clone)]
pub(crate) enum Content {
    /// Each link comes with a number that gives the order of creation.
    Group(Listing, BTreeMap<String, (u64, Link<NodeId>)>),
    Dataset(Box<Dataset>),
    Datatype(Datatype),
}

#[derive(Clone)]
pub(crate) struct Dataset {
    pub(crate) spec: DatasetSpec,
    /// `None` where the format leaves the value open.
    pub(crate) values: Vec<Option<Element>>,
}

impl Dataset {
    fn new(spec: DatasetSpec) -> Self {
        let mut dataset = Self { spec, values: Vec::new() };
        dataset.values = vec![dataset.unwritten(); dataset.space().element_count() as usize];
        dataset
    }

    pub(crate) fn space(&self) -> &Dataspace {
        &self.spec.form.space
    }

    pub(crate) fn datatype(&self) -> &Datatype {
        &self.spec.form.datatype
    }

    fn unwritten(&self) -> Option<Element> {
        let DatasetSpec { storage, fill, .. } = &self.spec;
        match (storage, fill, self.spec.stored_fill_time()) {
            (Storage::External(_), ..) | (_, Fill::Undefined, _) | (.., FillTime::Never) => None,
            // libhdf5 does not clear such a block, and may place it over freed ones.
            (Storage::Contiguous, Fill::Zero, FillTime::IfSet) => None,
            (_, Fill::Zero, _) => Some(Element::repeating(self.datatype(), 0)),
            (_, Fill::Value(value), _) => Some(value.clone()),
        }
    }

    pub(crate) fn resize(&mut self, shape: &[u64]) {
        let old = self.space().clone();
        // If the write that allocates covers the dataset, libhdf5 leaves edge chunks unfilled.
        let is_late = self.spec.allocation_time() == AllocationTime::Late;
        let mut values = vec![self.unwritten().filter(|_| !is_late); volume(shape)];
        for (at, value) in self.values.drain(..).enumerate() {
            let point = coordinates(at, old.shape());
            if point.iter().zip(shape).all(|(at, length)| at < length) {
                values[offset(&point, shape)] = value;
            }
        }
        self.values = values;
        self.spec.form.space = Dataspace::new(shape, old.max_shape()).unwrap();
    }
}

/// `shape` after `count` elements, which are whole rows, have been appended.
pub(crate) fn longer(shape: &[u64], count: usize) -> Vec<u64> {
    [&[shape[0] + (count / volume(&shape[1..])) as u64], &shape[1..]].concat()
}

pub(crate) fn join(group: &str, name: &str) -> String {
    format!("{}/{name}", group.trim_end_matches('/'))
}

pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').expect("paths are absolute")
}

impl Model {
    pub(crate) fn new() -> Self {
        let mut model = Self { nodes: Vec::new(), links_made: 0 };
        model.add(Content::Group(Listing::default(), BTreeMap::new()), Listing::default());
        model.nodes[0].link_count = 1;
        model
    }

    /// Follows hard links only.
    pub(crate) fn find(&self, path: &str) -> NodeId {
        let names = path.split('/').filter(|name| !name.is_empty());
        names.fold(0, |group, name| match self.links(group).get(name) {
            Some((_, Link::Hard(node))) => *node,
            _ => panic!("the model has no object {path}"),
        })
    }

    pub(crate) fn links(&self, group: NodeId) -> &BTreeMap<String, (u64, Link<NodeId>)> {
        let Content::Group(_, links) = &self.nodes[group].content else { panic!("no group") };
        links
    }

    pub(crate) fn dataset(&mut self, path: &str) -> &mut Dataset {
        let Content::Dataset(dataset) = &mut self.node(path).content else { panic!("no dataset") };
        dataset
    }

    pub(crate) fn node(&mut self, path: &str) -> &mut Node {
        let node = self.find(path);
        &mut self.nodes[node]
    }

    /// Every object that can be reached, once, with a path to it.
    pub(crate) fn objects(&self) -> Vec<(String, NodeId)> {
        self.objects_from(0)
    }

    /// Like [`Self::objects`], as if `root` were the root.
    pub(crate) fn objects_from(&self, root: NodeId) -> Vec<(String, NodeId)> {
        let (mut found, mut seen) = (vec![("/".to_owned(), root)], vec![false; self.nodes.len()]);
        seen[root] = true;
        let mut next = 0;
        while let Some((path, node)) = found.get(next).cloned() {
            next += 1;
            let Content::Group(_, links) = &self.nodes[node].content else { continue };
            for (name, (_, link)) in links {
                if let &Link::Hard(child) = link
                    && !std::mem::replace(&mut seen[child], true)
                {
                    found.push((join(&path, name), child));
                }
            }
        }
        found
    }

    pub(crate) fn apply(&mut self, path: &str, step: Step) {
        match step {
            Step::CreateGroup(spec) => {
                self.create(path, Content::Group(spec.links, BTreeMap::new()), spec.attributes);
            }
            Step::CreateDataset(spec) => {
                let listing = spec.attributes;
                self.create(path, Content::Dataset(Dataset::new(*spec).into()), listing);
            }
            Step::CommitType(datatype) => {
                self.create(path, Content::Datatype(datatype), Listing::default());
            }
            Step::Link(link) => self.link(path, link.map(|target| self.find(target))),
            Step::Unlink => {
                let (group, name) = split(path);
                let (_, link) = self.links_mut(group).remove(name).expect("the link exists");
                self.release(&link);
            }
            Step::Copy(from) => {
                let copy = self.copy(self.find(&from), &mut BTreeMap::new());
                self.link(path, Link::Hard(copy));
            }
            Step::Move(to) => {
                // The old link goes last, since the new path may lead through it.
                let (group, name) = split(path);
                let group = self.find(group);
                self.link(&to, self.links(group)[name].1.clone());
                let Content::Group(_, links) = &mut self.nodes[group].content else { return };
                let (_, link) = links.remove(name).expect("the link exists");
                self.release(&link);
            }
            Step::RewriteAttribute(new) => {
                let old = self.attribute(path, &new.name);
                *old = new;
            }
            Step::RenameAttribute(from, to) => self.attribute(path, &from).name = to,
            Step::CreateAttribute(attribute) => self.node(path).attributes.push(attribute),
            Step::DeleteAttribute(name) => {
                self.node(path).attributes.retain(|attribute| attribute.name != name);
            }
            Step::Write(datatype, transfer, elements) => {
                let dataset = self.dataset(path);
                // The model does not convert: such a test compares the libraries with each other.
                let is_same = datatype == *dataset.datatype();
                for (file, memory) in transfer.pairs(dataset.space()) {
                    dataset.values[file] = is_same.then(|| elements[memory].clone());
                }
            }
            Step::Resize(shape) => self.dataset(path).resize(&shape),
            Step::Append(_, elements) => {
                let dataset = self.dataset(path);
                dataset.resize(&longer(dataset.space().shape(), elements.len()));
                let start = dataset.values.len() - elements.len();
                dataset.values.splice(start.., elements.into_iter().map(Some));
            }
            Step::Flush | Step::Sync => {}
        }
    }

    fn attribute(&mut self, path: &str, name: &str) -> &mut Attribute {
        let mut attributes = self.node(path).attributes.iter_mut();
        attributes.find(|attribute| attribute.name == name).expect("the attribute exists")
    }

    fn links_mut(&mut self, path: &str) -> &mut BTreeMap<String, (u64, Link<NodeId>)> {
        let Content::Group(_, links) = &mut self.node(path).content else { panic!("no group") };
        links
    }

    fn add(&mut self, content: Content, attribute_listing: Listing) -> NodeId {
        self.nodes.push(Node { content, link_count: 0, attributes: Vec::new(), attribute_listing });
        self.nodes.len() - 1
    }

    fn copy(&mut self, original: NodeId, copies: &mut BTreeMap<NodeId, NodeId>) -> NodeId {
        let copy = *copies.entry(original).or_insert(self.nodes.len());
        if copy == self.nodes.len() {
            let mut node = self.nodes[original].clone();
            self.nodes.push(Node { link_count: 0, ..node.clone() });
            if let Content::Group(_, links) = &mut node.content {
                for (_, link) in links.values_mut() {
                    if let Link::Hard(member) = link {
                        *member = self.copy(*member, copies);
                        self.nodes[*member].link_count += 1;
                    }
                }
            }
            self.nodes[copy].content = node.content;
        }
        copy
    }

    fn create(&mut self, path: &str, content: Content, attribute_listing: Listing) {
        let node = self.add(content, attribute_listing);
        self.link(path, Link::Hard(node));
    }

    fn link(&mut self, path: &str, link: Link<NodeId>) {
        if let Link::Hard(node) = link {
            self.nodes[node].link_count += 1;
        }
        self.links_made += 1;
        let ((group, name), order) = (split(path), self.links_made);
        let replaced = self.links_mut(group).insert(name.into(), (order, link));
        assert!(replaced.is_none(), "{path} exists already");
    }

    fn release(&mut self, link: &Link<NodeId>) {
        let &Link::Hard(node) = link else { return };
        let node = &mut self.nodes[node];
        node.link_count -= 1;
        if let (0, Content::Group(_, links)) = (node.link_count, &mut node.content) {
            std::mem::take(links).values().for_each(|(_, link)| self.release(link));
        }
    }
}
