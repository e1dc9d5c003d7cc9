//! What a library that knows nothing of redo records must find in a commit that is partly made.
//!
//! Each link, attribute, shape and element is as in the old commit or as in the new one, all that
//! is listed can be read, and nothing that both commits have is missing.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, ensure};

use super::commit::Commit;
use crate::backend::{Backend, Kind, Order};
use crate::model::*;
use crate::verify;

/// `commits` are the last whole one and, if that has begun, the next.
pub(super) fn verify(file: &dyn Backend, commits: &[Commit]) -> Result<()> {
    let models = [&commits[0].model, &commits[commits.len() - 1].model];
    let mut walk = Walk { file, models, seen: BTreeSet::new() };
    walk.object("/", 0)?;
    let kept: BTreeSet<_> = models[1].objects().into_iter().map(|(_, node)| node).collect();
    let mut old = models[0].objects().into_iter();
    match old.find(|(_, node)| kept.contains(node) && !walk.seen.contains(node)) {
        // Groups that trade links cannot change at once, and neither can go first.
        Some((path, _)) if walk.trading_groups() < 2 => Err(anyhow!("no link leads to {path}")),
        _ => Ok(()),
    }
}

struct Walk<'a> {
    file: &'a dyn Backend,
    models: [&'a Model; 2],
    seen: BTreeSet<NodeId>,
}

/// Succeeds if `test` does for any of `versions`.
fn any<T>(
    versions: impl IntoIterator<Item = T>,
    mut test: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let mut outcome = Err(anyhow!("neither commit has it"));
    for version in versions {
        outcome = outcome.or_else(|other| test(version).with_context(|| format!("{other:#}; or")));
    }
    outcome
}

/// Fails unless `found` has the names that all `versions` have.
fn has_lasting(found: &[String], versions: &[BTreeSet<&String>]) -> Result<()> {
    let mut lasting = versions[0].intersection(&versions[versions.len() - 1]);
    let missing = lasting.find(|name| found.binary_search(name).is_err());
    missing.map_or(Ok(()), |name| Err(anyhow!("{name:?} is missing")))
}

impl<'a> Walk<'a> {
    /// The number of groups that both gain and lose hard links.
    fn trading_groups(&self) -> usize {
        let [old, new] = self.models;
        let trades = |(old, new): &(&Node, &Node)| {
            let (Content::Group(_, old), Content::Group(_, new)) = (&old.content, &new.content)
            else {
                return false;
            };
            [(old, new), (new, old)].iter().all(|(one, other)| {
                let is_own = |name, link| other.get(name) != Some(link);
                one.iter().any(|(name, link)| matches!(link.1, Link::Hard(_)) && is_own(name, link))
            })
        };
        old.nodes.iter().zip(&new.nodes).filter(trades).count()
    }

    fn object(&mut self, path: &str, id: NodeId) -> Result<()> {
        let versions: Vec<&'a Node> =
            self.models.iter().filter_map(|model| model.nodes.get(id)).collect();
        let kind = match versions[0].content {
            Content::Group(..) => Kind::Group,
            Content::Dataset(_) => Kind::Dataset,
            Content::Datatype(_) => Kind::Datatype,
        };
        verify::same("the kind", &self.file.object(path)?.kind, &kind)?;
        if !self.seen.insert(id) {
            return Ok(());
        }
        self.attributes(path, &versions)?;
        match &versions[0].content {
            Content::Group(..) => self.links(path, &versions),
            Content::Dataset(_) => self.elements(path, &versions),
            Content::Datatype(datatype) => {
                ensure!(self.file.is_type(path, datatype)?, "not {datatype:?}");
                Ok(())
            }
        }
    }

    fn attributes(&self, path: &str, versions: &[&'a Node]) -> Result<()> {
        let found = self.file.attribute_names(path, Order::Name)?;
        let names =
            |node: &&'a Node| node.attributes.iter().map(|attribute| &attribute.name).collect();
        has_lasting(&found, &versions.iter().map(names).collect::<Vec<_>>())?;
        found.iter().try_for_each(|name| {
            let all = versions.iter().flat_map(|node| &node.attributes);
            any(all.filter(|attribute| attribute.name == *name), |expected| {
                verify::attribute(self.file, path, expected)
            })
            .with_context(|| format!("attribute {name:?}"))
        })
    }

    fn links(&mut self, group: &str, versions: &[&'a Node]) -> Result<()> {
        let versions = versions.iter().filter_map(|node| match &node.content {
            Content::Group(_, links) => Some(links),
            _ => None,
        });
        let found = self.file.link_names(group, Order::Name)?;
        has_lasting(
            &found,
            &versions.clone().map(|links| links.keys().collect()).collect::<Vec<_>>(),
        )?;
        for name in found {
            let path = join(group, &name);
            let target = self.file.link(&path).context(path.clone())?.map(|_| ());
            let mut links: Vec<_> =
                versions.clone().filter_map(|links| Some(&links.get(&name)?.1)).collect();
            links.dedup();
            any(links, |link| {
                verify::same("the link", &target, &link.map(|_| ()))?;
                let &Link::Hard(node) = link else { return Ok(()) };
                let seen = self.seen.clone();
                self.object(&path, node).inspect_err(|_| self.seen = seen)
            })
            .context(path)?;
        }
        Ok(())
    }

    fn elements(&self, path: &str, versions: &[&Node]) -> Result<()> {
        let versions = versions.iter().filter_map(|node| match &node.content {
            Content::Dataset(dataset) => Some(dataset),
            _ => None,
        });
        let versions: Vec<_> = versions.collect();
        let datatype = versions[0].datatype();
        let space = self.file.dataset(path, datatype)?.0.space;
        ensure!(versions.iter().any(|version| *version.space() == space), "it has {space:?}");
        let found = self.file.read(path, datatype, &Transfer::whole(&space))?;
        for (at, element) in found.iter().enumerate() {
            let point = coordinates(at, space.shape());
            let in_version = |dataset: &Dataset| {
                let shape = dataset.space().shape();
                let inside = point.iter().zip(shape).all(|(at, length)| at < length);
                inside.then(|| {
                    dataset.values[offset(&point, shape)].as_ref().is_none_or(|v| v == element)
                })
            };
            // What the new commit cuts off may be gone already.
            let is_right = in_version(versions[versions.len() - 1]) != Some(false)
                || in_version(versions[0]) == Some(true);
            ensure!(is_right, "element {point:?} is {element:?}, which is neither old nor new");
        }
        Ok(())
    }
}
