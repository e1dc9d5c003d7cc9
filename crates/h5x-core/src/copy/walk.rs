//! The order in which objects are copied.

use h5x_format::{Address, Link, LinkTarget};

use super::Copier;
use super::reach::destination;
use super::salvage::surviving_links;
use crate::{Error, ErrorKind, Group, Object, ObjectKind, Result};

/// Paths only name objects in messages, and whole ones would take memory with the square of depth.
const LONGEST_PATH: usize = 1024;

/// A group whose links are being copied.
struct Frame {
    source: Group,
    copy: Group,
    links: Box<dyn Iterator<Item = Link>>,
    /// The link of the group above, which is copied once this one is whole.
    link: Option<Link>,
}

impl Copier<'_> {
    /// Fills `copy` with all that is in and below `source`, and returns its address.
    pub(super) fn fill_tree(&mut self, source: Object, copy: Object) -> Result<Address> {
        self.fill(&source, &copy)?;
        if source.kind() != ObjectKind::Group {
            return self.finish(&source, &copy);
        }
        let (mut frame, mut above) = (self.frame(source, copy, None)?, Vec::new());
        loop {
            self.finish_types()?;
            if let Some(link) = frame.links.next() {
                if let Some(member) = self.copy_link(&frame, link)? {
                    above.push(std::mem::replace(&mut frame, member));
                }
                continue;
            }
            let address = self.finish(&frame.source, &frame.copy)?;
            let (Some(link), Some(parent)) = (frame.link, above.pop()) else { return Ok(address) };
            parent.copy.add_counted_link(&link.name, link.charset, address)?;
            frame = parent;
        }
    }

    /// Copies a link and its object, unless that is a new group, whose frame it returns.
    fn copy_link(&mut self, parent: &Frame, link: Link) -> Result<Option<Frame>> {
        if matches!(link.target, LinkTarget::Hard(address) if self.is_lost(address)) {
            return Ok(None);
        }
        let Some(source) = destination(&parent.source, &link, self.options)? else {
            if self.hooks.keeps_link(&parent.source, &link) {
                let added = parent.copy.add_link(&link.name, link.charset, link.target);
                self.forgive(&parent.source, added)?;
            }
            return Ok(None);
        };
        if let Some(copy) = self.copies.object(&source)? {
            return parent.copy.add_hard_link(&link.name, link.charset, &copy).map(|()| None);
        }
        if let Some(address) = self.copy_verbatim(&source)? {
            return parent.copy.add_counted_link(&link.name, link.charset, address).map(|()| None);
        }
        let created = self.create(&source, 1);
        let Some(copy) = self.forgive(&source, created)? else { return Ok(None) };
        self.fill(&source, &copy)?;
        if source.kind() == ObjectKind::Group && !self.options.shallow {
            return self.frame(source, copy, Some(link)).map(Some);
        }
        let address = self.finish(&source, &copy)?;
        parent.copy.add_counted_link(&link.name, link.charset, address).map(|()| None)
    }

    fn finish_types(&mut self) -> Result<()> {
        while let Some((source, copy)) = self.unfinished_types.pop() {
            self.fill(&source, &copy)?;
            self.finish(&source, &copy)?;
        }
        Ok(())
    }

    /// Copies the objects that only references lead to. Each counts one link, so that it stays.
    pub(super) fn copy_referenced(&mut self) -> Result<()> {
        loop {
            self.finish_types()?;
            let Some((file, address)) = self.copies.next_reserved() else { break };
            let source = file.object_at(address)?;
            if self.salvage.is_some() {
                self.save_referenced(source)?;
                continue;
            }
            let copied = self.create(&source, 1).and_then(|copy| self.fill_tree(source, copy));
            let context = || format!("the object at address {address}, which only references name");
            match copied.map_err(|error| error.context(context())) {
                // A deleted object can leave its header behind, with what that led to overwritten.
                Err(error)
                    if error.kind() == ErrorKind::Corrupt && self.copies.covers(&file)? =>
                {
                    self.copies.abandon(&file, address);
                    self.hooks.warn(error);
                }
                copied => drop(copied?),
            }
        }
        if let Some(file) = self.copies.file_with_dangling_references() {
            let message = "some references lead to no object, and do the same in the copy";
            self.hooks.warn(file.0.locate(Error::new(ErrorKind::NotFound, message)));
        }
        Ok(())
    }

    fn frame(&mut self, mut source: Object, copy: Object, link: Option<Link>) -> Result<Frame> {
        if source.path().len() > LONGEST_PATH {
            let end = &source.path()[source.path().len() - LONGEST_PATH / 2..];
            let path = [b"...", end].concat().into();
            source = Object::new(source.file().clone(), source.node.clone(), path);
        }
        let source = source.into_group()?;
        let links: Box<dyn Iterator<Item = Link>> = if self.is_damaged(&source) {
            Box::new(surviving_links(&source).into_iter())
        } else {
            Box::new(self.hooks.links(&source)?)
        };
        Ok(Frame { links, source, copy: copy.into_group()?, link })
    }
}
