//! A whole file as the XML document that `h5dump --xml` prints.

mod dataset;
mod datatype;

use std::io;

use h5x_core::format::{Address, Link, LinkTarget};
use h5x_core::{Group, NamedDatatype, Object, ObjectKind};

use super::{Options, Xml};
use crate::text::walk::{Found, Walk};
use crate::text::{Escaped, Flow, LineStyle, Outcome, Piece, Printer, put, text};

/// Where the stock schema and DTD are published, and the namespace that is paired with the first.
const PUBLISHED: &str = "https://raw.githubusercontent.com/HDFGroup/hdf5/develop/tools/test/h5dump/testfiles/xml/HDF5-File";
const NAMESPACE: &str =
    "https://github.com/HDFGroup/hdf5/blob/develop/tools/test/h5dump/testfiles/xml";
const SCHEMA_INSTANCE: &str = "xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\"";

/// The identifiers that are no addresses. They count on from one file to the next.
#[derive(Default)]
pub(super) struct Counters {
    invented: u64,
    repeats: u64,
}

impl Counters {
    /// An identifier for what has no address, from the top of the address space down.
    fn invent(&mut self) -> Address {
        self.invented += 1;
        Address(u64::MAX - self.invented)
    }

    /// The identifier of a further hard link to an object.
    fn repeat(&mut self, address: Address) -> Vec<u8> {
        self.repeats += 1;
        text!(" OBJ-XID=\"xid_", address.0, "-", self.repeats, "\"")
    }
}

/// ` KEY="VALUE"`.
struct Named<'a>(&'static str, &'a [u8]);

impl Piece for Named<'_> {
    fn append_to(&self, out: &mut Vec<u8>) {
        put!(out, " ", self.0, "=\"", Escaped::Name(self.1), "\"");
    }
}

/// The attribute that identifies an element, or what it points to.
struct Xid(Address);

impl Piece for Xid {
    fn append_to(&self, out: &mut Vec<u8>) {
        put!(out, " OBJ-XID=\"xid_", self.0.0, "\"");
    }
}

/// Where a link is.
struct Place<'a> {
    name: &'a [u8],
    path: &'a [u8],
    parent: Address,
}

impl Place<'_> {
    fn parents(&self) -> Vec<u8> {
        let path = &self.path[..(self.path.len() - self.name.len() - 1).max(1)];
        text!(" Parents=\"xid_", self.parent.0, "\"", Named("H5ParentPaths", path))
    }
}

/// The printing of one file. The stock tool's spaces and indentation are irregular, and kept.
pub(super) struct Document<'a, 'out> {
    options: &'a Options,
    printer: &'a mut Printer<'out>,
    counters: &'a mut Counters,
    flow: Flow,
    /// What begins each element's name.
    prefix: String,
}

impl<'a, 'out> Document<'a, 'out> {
    pub(super) fn new(
        options: &'a Options,
        lines: LineStyle,
        printer: &'a mut Printer<'out>,
        counters: &'a mut Counters,
    ) -> Self {
        let lines = LineStyle { hanging: false, break_rows: false, terminator: "", ..lines };
        Self { options, printer, counters, flow: Flow::new(lines, 0), prefix: String::new() }
    }

    pub(super) fn print(mut self, form: &Xml, root: &Group) -> io::Result<()> {
        self.prologue(form);
        let printed = self.hierarchy(root);
        self.printer.console.recover(printed)?;
        put!(self.printer.console.out(), "\n</", self.prefix, "HDF5-File>\n");
        Ok(())
    }

    fn prologue(&mut self, form: &Xml) {
        let (out, schema) = (self.printer.console.out(), format!("{PUBLISHED}.xsd"));
        put!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        match form {
            Xml::Qualified { prefix } => {
                self.prefix = format!("{prefix}:");
                put!(out, "<", prefix, ":HDF5-File xmlns:", prefix, "=\"", schema, "\" ");
                put!(out, SCHEMA_INSTANCE, " xsi:schemaLocation=\"", NAMESPACE, " ", schema, "\">");
            }
            Xml::Unqualified { schema: given } => {
                let location = given.as_ref().unwrap_or(&schema).as_bytes();
                let location = Named("xsi:noNamespaceSchemaLocation", location);
                put!(out, "<HDF5-File ", SCHEMA_INSTANCE, location, ">");
            }
            Xml::Dtd { dtd } => {
                let given = dtd.as_ref().map(|location| location.replace('"', "%22"));
                let location = given.unwrap_or_else(|| format!("{PUBLISHED}.dtd"));
                put!(out, "<!DOCTYPE HDF5-File PUBLIC \"HDF5-File.dtd\" \"", location, "\">\n");
                put!(out, "<HDF5-File>");
            }
        }
    }

    fn line(&mut self, level: usize, text: impl AsRef<[u8]>) {
        self.flow.level = level;
        self.flow.line(self.printer.console.out(), text);
    }

    /// Prints a tag, given from its name up to its last `>`.
    fn tag(&mut self, level: usize, tag: impl Piece) {
        self.line(level, text!("<", self.prefix, tag, ">"));
    }

    fn end(&mut self, level: usize, name: &str) {
        self.line(level, text!("</", self.prefix, name, ">"));
    }

    /// Prints an element around what `content` prints.
    fn element<T>(
        &mut self,
        level: usize,
        name: &str,
        attributes: impl Piece,
        content: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.tag(level, text!(name, attributes));
        let outcome = content(self);
        self.end(level, name);
        outcome
    }

    fn hierarchy(&mut self, root: &Group) -> Outcome {
        let mut groups = vec![root.address()?];
        self.tag(0, text!("RootGroup", Xid(groups[0]), " H5Path=\"/\""));
        self.attributes(1, root)?;
        for address in self.printer.catalogs.of(root.file()).nameless_types.clone() {
            let named = root.file().object_at(address).and_then(Object::into_datatype);
            if let Some(named) = self.printer.console.recover(named)? {
                let (path, xid) = (text!("/#", address.0), self.counters.invent());
                let place = Place { name: &path[1..], path: &path, parent: groups[0] };
                self.named_datatype(1, &place, xid, &named);
            }
        }
        let mut walk = Walk::new(root, b"/", self.options.sorting, true);
        loop {
            let found = walk.next();
            let level = walk.open_branches().len().max(1);
            while groups.len() > level {
                groups.pop();
                self.end(groups.len(), "Group");
            }
            let (Some(found), Some(&parent)) = (found, groups.last()) else { break };
            let place = Place { name: walk.name(), path: walk.path(), parent };
            let printed = found.map_err(Into::into).and_then(|it| self.member(level, &place, it));
            groups.extend(self.printer.console.recover(printed)?.flatten());
            self.printer.console.drain()?;
        }
        self.end(0, "RootGroup");
        Ok(())
    }

    /// Prints a link and its object. A new group stays open, and its address is returned.
    fn member(&mut self, level: usize, place: &Place, found: Found) -> Outcome<Option<Address>> {
        match found {
            Found::Link(group, link) => self.link(level, place, &group, &link),
            Found::Again(object, first) => self.again(level, place, &object, &first)?,
            Found::Object(object) => {
                let address = object.address()?;
                match object.kind() {
                    ObjectKind::Dataset => self.dataset(level, place, &object.into_dataset()?)?,
                    ObjectKind::Datatype => {
                        self.named_datatype(level, place, address, &object.into_datatype()?);
                    }
                    ObjectKind::Group => {
                        let (name, path) = (Named("Name", place.name), Named("H5Path", place.path));
                        self.tag(
                            level,
                            text!("Group", name, Xid(address), path, place.parents(), " "),
                        );
                        self.attributes(level + 1, &object)?;
                        return Ok(Some(address));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Prints a further hard link to the object at the path `first`.
    fn again(&mut self, level: usize, place: &Place, object: &Object, first: &[u8]) -> Outcome {
        let address = object.address()?;
        let (name, target) = (Named("Name", place.name), Named("H5Path", first));
        let (element, attributes, pointer) = match object.kind() {
            ObjectKind::Group => (
                "Group",
                text!(name, self.counters.repeat(address), target, place.parents()),
                text!("GroupPtr", Xid(address), target, place.parents(), " /"),
            ),
            ObjectKind::Dataset => (
                "Dataset",
                text!(
                    name,
                    self.counters.repeat(address),
                    Named("H5Path", place.path),
                    place.parents()
                ),
                text!("DatasetPtr", Xid(address), target, "/"),
            ),
            ObjectKind::Datatype => (
                "NamedDataType",
                type_attributes(place, address),
                text!("NamedDatatypePtr", Xid(address), target, "/"),
            ),
        };
        self.element(level, element, attributes, |this| this.tag(level + 1, pointer));
        Ok(())
    }

    fn named_datatype(&mut self, level: usize, place: &Place, xid: Address, named: &NamedDatatype) {
        self.element(level, "NamedDataType", type_attributes(place, xid), |this| {
            this.datatype(level + 1, named.datatype());
        });
    }

    fn link(&mut self, level: usize, place: &Place, group: &Group, link: &Link) {
        // The stock tool looks for the link under its escaped path.
        let is_found = text!(Escaped::Name(place.path)) == place.path;
        let own = resolve(group, place.name).filter(|_| is_found);
        let own = own.unwrap_or_else(|| self.counters.invent());
        let (element, target) = match &link.target {
            LinkTarget::Soft(path) => {
                let object = resolve(group, path).map(|at| text!("TargetObj=\"xid_", at.0, "\""));
                ("SoftLink", text!(Named("TargetPath", path), " ", object.unwrap_or_default()))
            }
            LinkTarget::External { file, path } => (
                "ExternalLink",
                text!(Named("TargetFilename", file), " ", Named("TargetPath", path), " "),
            ),
            LinkTarget::UserDefined { class, .. } => {
                ("UserDefined", text!(" LinkClass=\"", class, "\" "))
            }
            LinkTarget::Hard(_) => return,
        };
        let (name, path) = (Named("LinkName", place.name), Named("H5SourcePath", place.path));
        self.tag(level, text!(element, name, Xid(own), path, target, place.parents(), " /"));
    }
}

/// The stock tool takes any type whose name begins with `#` for one that has no path.
fn type_attributes(place: &Place, xid: Address) -> Vec<u8> {
    let path = (!place.name.starts_with(b"#")).then(|| text!(Named("H5Path", place.path)));
    text!(Named("Name", place.name), Xid(xid), path.unwrap_or_default(), place.parents())
}

/// The address of the object at `path`, unless the path ends in an external link.
fn resolve(group: &Group, path: &[u8]) -> Option<Address> {
    match group.link(path).ok()?.map(|link| link.target) {
        Some(LinkTarget::External { .. }) => None,
        _ => group.open(path).and_then(|object| object.address()).ok(),
    }
}
