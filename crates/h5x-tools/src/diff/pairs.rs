//! Walks two hierarchies in step, and pairs what has the same path.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::iter::Peekable;

use h5x_core::format::{Link, LinkTarget};
use h5x_core::{Error, ErrorKind, Group, Links, Object, ObjectKind, Result, printable};

use super::{Kind, Operand, Options};
use crate::text::walk::push_name;
use crate::text::{ObjectKey, Sorting, key, text};
use crate::{names, nearest};

/// How often two groups are entered because something in them was left out by another path.
const MAX_ENTRIES: u32 = 1000;

/// What one side has at a path.
pub(super) enum Node {
    Absent,
    Object(Object),
    /// A link that is not followed.
    Link(LinkTarget),
    Dangling,
    Unreadable(Error),
}

impl Node {
    /// The path of an operand, in its plain form, and what is there.
    pub(super) fn of(operand: &Operand, options: &Options) -> Result<(Vec<u8>, Self)> {
        let (root, mut path) = (operand.file.root()?, b"/".to_vec());
        let mut parent = 0;
        for name in names(&operand.path) {
            parent = path.len();
            push_name(&mut path, name);
        }
        let node = match root.link(&path)? {
            Some(link) => Self::linked(&root.group(&path[..parent])?, link, options),
            None => Self::Object(nearest::open(&root, &path)?),
        };
        Ok((path, node))
    }

    fn linked(group: &Group, link: Link, options: &Options) -> Self {
        let may_dangle = match link.target {
            LinkTarget::Hard(_) => false,
            LinkTarget::Soft(_) | LinkTarget::External { .. } if options.follow_links => true,
            _ => return Self::Link(link.target),
        };
        match group.follow(&link) {
            Ok(object) => Self::Object(object),
            Err(error) if !may_dangle || error.kind() != ErrorKind::NotFound => {
                Self::Unreadable(error)
            }
            Err(error) if options.refuse_dangling_links => Self::Unreadable(
                error.context(format_args!("the link \"{}\" is dangling", printable(&link.name))),
            ),
            Err(_) => Self::Dangling,
        }
    }

    pub(super) fn kind(&self) -> Option<Kind> {
        Some(match self {
            Self::Absent => return None,
            Self::Object(object) => match object.kind() {
                ObjectKind::Group => Kind::Group,
                ObjectKind::Dataset => Kind::Dataset,
                ObjectKind::Datatype => Kind::Datatype,
            },
            Self::Link(LinkTarget::External { .. }) => Kind::ExternalLink,
            Self::Link(LinkTarget::UserDefined { .. }) => Kind::UserLink,
            Self::Link(_) => Kind::SoftLink,
            Self::Dangling => Kind::DanglingLink,
            Self::Unreadable(_) => Kind::Unknown,
        })
    }

    fn group(&self) -> Option<&Object> {
        match self {
            Self::Object(object) if object.kind() == ObjectKind::Group => Some(object),
            _ => None,
        }
    }
}

/// What the two sides have at one path.
pub(super) struct Pair {
    pub(super) paths: [Vec<u8>; 2],
    pub(super) nodes: [Node; 2],
    pub(super) with_attributes: bool,
    pub(super) with_members: bool,
    /// Whether these are the operands, to which subsets apply.
    pub(super) is_operand: bool,
}

impl Pair {
    pub(super) fn root(paths: [Vec<u8>; 2], nodes: [Node; 2]) -> Self {
        Self { paths, nodes, with_attributes: true, with_members: true, is_operand: false }
    }
}

/// Two groups, and the number of the followed link below which they were met.
type Visit = ([Option<ObjectKey>; 2], Option<usize>);

struct Level {
    sides: [Option<(Group, Peekable<Links>)>; 2],
    path_length: usize,
    visit: Visit,
    followed_link: usize,
    /// Whether something below was left out, which another path to these groups may not exclude.
    is_partial: bool,
}

/// A depth-first walk that enters each *pair* of groups once, so that it ends in any graph and
/// still meets every path's two objects.
pub(super) struct Pairs<'a> {
    options: &'a Options,
    roots: [Vec<u8>; 2],
    first: Option<Pair>,
    /// The path from the roots on.
    path: Vec<u8>,
    levels: Vec<Level>,
    /// How often each was entered, and whether that covers it.
    visits: HashMap<Visit, (u32, bool)>,
}

impl<'a> Pairs<'a> {
    pub(super) fn new(root: Pair, options: &'a Options) -> Self {
        let roots = root.paths.each_ref().map(|p| p.strip_suffix(b"/").unwrap_or(p).to_vec());
        let (path, levels, visits) = Default::default();
        Self { options, roots, first: Some(root), path, levels, visits }
    }

    /// The path of the last pair, from the roots on.
    pub(super) fn path(&self) -> &[u8] {
        &self.path
    }

    fn leave_out(&mut self) {
        if let Some(level) = self.levels.last_mut() {
            level.is_partial = true;
        }
    }

    fn enter(&mut self, nodes: &[Node; 2], by_link: bool) -> Result<()> {
        let groups = nodes.each_ref().map(Node::group);
        let outer = self.levels.last().map_or(0, |level| level.followed_link);
        let keys = super::both(groups, |group| group.map(key).transpose())?;
        let visit = (keys, (!by_link).then_some(outer));
        let followed_link = if by_link { self.visits.len() } else { outer };
        let (entries, is_covered) = self.visits.entry(visit).or_default();
        if std::mem::replace(is_covered, true) {
            return Ok(());
        }
        *entries += 1;
        if *entries > MAX_ENTRIES {
            let message = format!("over {MAX_ENTRIES} paths lead to a group with exclusions");
            return Err(Error::new(ErrorKind::LimitExceeded, message).in_object(&self.path));
        }
        let open = |object: &Object| {
            let (group, links) = Sorting::default().enter(object.clone().into_group()?)?;
            Ok((group, links.peekable()))
        };
        let sides = super::both(groups, |group| group.map(open).transpose())?;
        let path_length = self.path.len();
        self.levels.push(Level { sides, path_length, visit, followed_link, is_partial: false });
        Ok(())
    }

    /// The next pair of members, and whether a symbolic link leads to either.
    fn advance(&mut self) -> Option<(Pair, bool)> {
        loop {
            let level = self.levels.last_mut()?;
            let heads = level.sides.each_mut().map(|side| Some(&side.as_mut()?.1.peek()?.name));
            let Some((name, present)) = earlier(heads) else {
                if let Some(level) = self.levels.pop().filter(|level| level.is_partial) {
                    self.visits.entry(level.visit).or_default().1 = false;
                    self.leave_out();
                }
                continue;
            };
            self.path.truncate(level.path_length);
            self.path.push(b'/');
            self.path.extend_from_slice(name);
            let links = [0, 1].map(|side| level.sides[side].as_mut()?.1.next_if(|_| present[side]));
            if self.options.excludes(&self.path) {
                level.is_partial = true;
                continue;
            }
            let by_link = links.iter().flatten().any(|l| !matches!(l.target, LinkTarget::Hard(_)));
            let mut sides = level.sides.iter();
            let nodes = links.map(|link| match (sides.next(), link) {
                (Some(Some((group, _))), Some(link)) => Node::linked(group, link, self.options),
                _ => Node::Absent,
            });
            let paths = self.roots.each_ref().map(|root| text!(root, self.path));
            return Some((Pair::root(paths, nodes), by_link));
        }
    }
}

/// The earlier of the next names of two sorted lists, and which lists have it.
pub(super) fn earlier<T: Ord>(heads: [Option<T>; 2]) -> Option<(T, [bool; 2])> {
    match heads {
        [Some(a), Some(b)] => Some(match a.cmp(&b) {
            Ordering::Less => (a, [true, false]),
            Ordering::Equal => (a, [true, true]),
            Ordering::Greater => (b, [false, true]),
        }),
        [Some(a), None] => Some((a, [true, false])),
        [None, b] => Some((b?, [false, true])),
    }
}

impl Iterator for Pairs<'_> {
    type Item = Pair;

    fn next(&mut self) -> Option<Pair> {
        let is_root = self.first.is_some();
        let (mut pair, by_link) =
            self.first.take().map(|p| (p, false)).or_else(|| self.advance())?;
        let excluded = |path: &[u8]| self.options.excludes_attributes_of(path);
        if excluded(&pair.paths[0]) || (!is_root && excluded(&self.path)) {
            pair.with_attributes = false;
            self.leave_out();
        }
        let groups = pair.nodes.iter().filter_map(Node::group).count();
        if pair.with_members
            && groups > usize::from(is_root)
            && let Err(error) = self.enter(&pair.nodes, by_link)
        {
            pair.nodes[0] = Node::Unreadable(error);
        }
        Some(pair)
    }
}
