//! Groups, datasets, committed types, links and attributes.

use std::io;

use h5x_core::format::{ByteOrder, Class, Link, LinkTarget, Span};
use h5x_core::{Attribute, Dataset, ErrorKind, Group, Links, NamedDatatype, Object, ObjectKind};

use super::Dumper;
use crate::text::native::native;
use crate::text::{BitRange, Holder, Outcome, ddl, key, put, text};

/// A part of the output that is still to come.
pub(super) enum Step {
    /// These links of a group, at this level.
    Links(Group, Links, usize),
    /// The brace that closes a block opened at this level.
    Close(usize),
}

/// The next identifier of each kind. libhdf5 counts every opening, the stock tool's own included.
pub(super) struct Identifiers {
    group: u64,
    dataset: u64,
    attribute: u64,
}

impl Default for Identifiers {
    fn default() -> Self {
        Self { group: 2 << 56, dataset: 5 << 56, attribute: 7 << 56 }
    }
}

impl Identifiers {
    /// The stock tool first walks the file, and opens each dataset.
    pub(super) fn begin_file(&mut self, dataset_count: u64) {
        self.group += 1;
        self.dataset += dataset_count;
    }
}

/// Takes an identifier, and skips those that the `further` openings of its object take.
fn take(next: &mut u64, further: u64) -> u64 {
    std::mem::replace(next, *next + 1 + further)
}

/// The keyword of a link that is not a hard one, and the lines that describe it.
pub(super) fn describe_link(name: &[u8], target: &LinkTarget) -> Option<(Vec<u8>, Vec<Vec<u8>>)> {
    let (keyword, lines) = match target {
        LinkTarget::Hard(_) => return None,
        LinkTarget::Soft(path) => ("SOFTLINK", vec![text!("LINKTARGET \"", path, "\"")]),
        LinkTarget::External { file, path } => (
            "EXTERNAL_LINK",
            vec![text!("TARGETFILE \"", file, "\""), text!("TARGETPATH \"", path, "\"")],
        ),
        LinkTarget::UserDefined { class, .. } => {
            ("USERDEFINED_LINK", vec![text!("LINKCLASS ", class)])
        }
    };
    Some((opening(keyword, name), lines))
}

pub(super) fn opening(keyword: &str, name: &[u8]) -> Vec<u8> {
    text!(keyword, " \"", name, "\" {")
}

impl Dumper<'_, '_> {
    /// Prints an object and everything below it.
    pub(super) fn tree(&mut self, object: Object, name: &[u8]) -> Outcome {
        let level = self.flow.level;
        self.object(object, name)?;
        while let Some(step) = self.steps.pop() {
            match step {
                Step::Close(level) => {
                    self.flow.level = level;
                    self.line("}");
                }
                Step::Links(group, mut links, level) => {
                    let Some(link) = links.next() else { continue };
                    self.steps.push(Step::Links(group.clone(), links, level));
                    self.flow.level = level;
                    let printed = self.member(&group, &link);
                    self.printer.console.recover(printed)?;
                }
            }
            self.printer.console.drain()?;
        }
        self.flow.level = level;
        Ok(())
    }

    fn member(&mut self, group: &Group, link: &Link) -> Outcome {
        let Some((opening, lines)) = describe_link(&link.name, &link.target) else {
            return self.object(group.follow(link)?, &link.name);
        };
        self.steps.push(Step::Close(self.flow.level));
        self.open(opening);
        lines.into_iter().for_each(|line| self.line(line));
        let LinkTarget::External { path, .. } = &link.target else { return Ok(()) };
        self.identifiers.group += 1;
        self.flow.level += 1;
        match group.follow(link) {
            Ok(target) if self.is_external(&target) => self.object(target, path),
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Ok(self.printer.console.warn(error)?)
            }
            _ => Ok(()),
        }
    }

    fn is_external(&self, object: &Object) -> bool {
        object.file().id() != self.root.file().id()
    }

    /// Prints an object, and leaves a group's links to later steps.
    fn object(&mut self, object: Object, name: &[u8]) -> Outcome {
        match object.kind() {
            ObjectKind::Group => self.group(object.into_group()?, name),
            ObjectKind::Dataset => self.dataset(&object.into_dataset()?, name, None),
            ObjectKind::Datatype => self.named_datatype(&object.into_datatype()?, name),
        }
    }

    /// The line that stands for an object that was printed before.
    fn hard_link(&mut self, object: &Object) -> Outcome<Option<Vec<u8>>> {
        let repeats = object.kind() == ObjectKind::Group
            || object.info().link_count > 1
            || self.is_external(object);
        if !repeats || self.shown.insert(key(object)?) {
            return Ok(None);
        }
        let path = self.printer.catalogs.first_path(object, object.address()?);
        Ok(Some(text!("HARDLINK \"", path, "\"")))
    }

    fn group(&mut self, group: Group, name: &[u8]) -> Outcome {
        let hard_link = self.hard_link(&group)?;
        self.steps.push(Step::Close(self.flow.level));
        self.open(opening("GROUP", name));
        if name == b"/" && !self.is_external(&group) {
            for address in self.printer.catalogs.of(group.file()).nameless_types.clone() {
                let datatype = group.file().object_at(address).and_then(Object::into_datatype);
                if let Some(datatype) = self.printer.console.recover(datatype)? {
                    self.identifiers.dataset += 1;
                    let printed = self.named_datatype(&datatype, &text!("#", address.0));
                    self.printer.console.recover(printed)?;
                }
            }
        }
        let further = if hard_link.is_some() { 0 } else { 1 + u64::from(self.options.attributes) };
        let identifier = take(&mut self.identifiers.group, further);
        self.identifier(identifier);
        self.comment(&group);
        if let Some(line) = hard_link {
            self.line(line);
            return Ok(());
        }
        self.attributes(&group)?;
        let (group, links) = self.options.sorting.enter(group)?;
        self.steps.push(Step::Links(group, links, self.flow.level));
        Ok(())
    }

    fn identifier(&mut self, identifier: u64) {
        if self.options.object_ids {
            self.line(text!("OBJECTID { ", identifier, " }"));
        }
    }

    fn comment(&mut self, object: &Object) {
        if let Some(comment) = object.comment().filter(|comment| !comment.is_empty()) {
            self.line(text!("COMMENT \"", comment, "\""));
        }
    }

    pub(super) fn named_datatype(&mut self, named: &NamedDatatype, name: &[u8]) -> Outcome {
        let hard_link = self.hard_link(named)?;
        self.line(text!("DATATYPE \"", name, "\" "));
        let out = self.printer.console.out();
        if let Some(line) = hard_link {
            self.flow.append(out, line);
            return Ok(());
        }
        let mut line = Vec::new();
        ddl::datatype(&mut self.flow, out, &mut line, &named.datatype().for_c());
        if !matches!(named.datatype().class, Class::Compound(_)) {
            put!(&mut line, ";");
        }
        self.flow.append(out, line);
        self.flow.level += 1;
        self.attributes(named)?;
        self.flow.level -= 1;
        Ok(())
    }

    pub(super) fn dataset(
        &mut self,
        dataset: &Dataset,
        name: &[u8],
        subset: Option<&[Span]>,
    ) -> Outcome {
        let space = dataset.space()?;
        if let Some(line) = self.hard_link(dataset)? {
            self.identifiers.dataset += 1;
            self.block(opening("DATASET", name), [line]);
            return Ok(());
        }
        self.flow.heading(self.printer.console.out(), opening("DATASET", name));
        self.comment(dataset);
        self.flow.level += 1;
        self.printer.datatype(&mut self.flow, Holder::Dataset(dataset), 0);
        self.line(ddl::dataspace(&space));
        let with_attributes = self.options.attributes && self.options.binary.is_none();
        let identifier = take(&mut self.identifiers.dataset, with_attributes.into());
        self.identifier(identifier);
        if self.options.properties {
            self.properties(dataset, &space)?;
        }
        if self.options.dataset_values {
            self.dataset_values(dataset, subset)?;
        }
        if with_attributes {
            self.attributes(dataset)?;
        }
        self.flow.level -= 1;
        self.flow.heading(self.printer.console.out(), "}");
        Ok(())
    }

    fn dataset_values(&mut self, dataset: &Dataset, subset: Option<&[Span]>) -> io::Result<()> {
        let holder = Holder::Dataset(dataset);
        let ranges = self.options.packed_bits.iter().copied().map(Some);
        for range in ranges.chain(self.options.packed_bits.is_empty().then_some(None)) {
            self.printer.style.bits =
                range.map(|range| self.packed_bits(holder, range)).transpose()?;
            if let Class::Time(_) = dataset.datatype().class {
                self.flow.level += 1;
                self.flow.heading(self.printer.console.out(), "DATA{ not yet implemented.}");
                self.flow.level -= 1;
            } else if let Some(subset) = subset {
                self.printer.subset_block(&mut self.flow, holder, subset)?;
            } else {
                self.printer.data_block(&mut self.flow, holder, None)?;
            }
        }
        self.printer.style.bits = None;
        Ok(())
    }

    /// Announces a range of bits, and returns the bits to show: none, if the type lacks some.
    fn packed_bits(&mut self, holder: Holder<'_>, range: BitRange) -> io::Result<BitRange> {
        let heading = text!("PACKED_BITS OFFSET=", range.offset, " LENGTH=", range.length);
        self.flow.heading(self.printer.console.out(), heading);
        let shown = native(holder.datatype(), ByteOrder::Little);
        let end = range.offset.saturating_add(range.length) as usize;
        if matches!(shown.class, Class::Integer(_)) && end > 8 * shown.size {
            let message =
                format!("its integers have {} bits, not {end}; zeros are shown", 8 * shown.size);
            self.printer.console.warn(holder.error(ErrorKind::InvalidArgument, message))?;
            return Ok(BitRange { length: 0, ..range });
        }
        Ok(range)
    }

    fn attributes(&mut self, object: &Object) -> io::Result<()> {
        if !self.options.attributes {
            return Ok(());
        }
        for attribute in self.options.sorting.attributes(object) {
            if let Some(attribute) = self.printer.console.recover(attribute)? {
                self.attribute(&attribute)?;
            }
        }
        Ok(())
    }

    pub(super) fn attribute(&mut self, attribute: &Attribute) -> io::Result<()> {
        let holder = Holder::Attribute(attribute);
        self.open(opening("ATTRIBUTE", attribute.name()));
        self.printer.datatype(&mut self.flow, holder, 0);
        self.line(ddl::dataspace(attribute.space()));
        let identifier = take(&mut self.identifiers.attribute, 0);
        self.identifier(identifier);
        if self.options.attribute_values {
            self.printer.data_block(&mut self.flow, holder, None)?;
        }
        self.close();
        self.printer.console.drain()
    }
}
