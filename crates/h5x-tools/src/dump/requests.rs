//! The parts of a file that the user named.

use std::io;

use h5x_core::format::{LinkTarget, Span};
use h5x_core::{Error, ErrorKind, NamedDatatype, Object, ObjectKind, Result};

use super::objects::{describe_link, opening};
use super::{Dumper, Request, Subset};
use crate::nearest;
use crate::text::walk::{Found, Walk, push_name};
use crate::text::{Outcome, Sorting, put, text};

/// The path of an attribute's object, with its final slash, and the attribute's name.
fn split_attribute(path: &[u8]) -> (&[u8], Vec<u8>) {
    let divides = |&end: &usize| path[..end].ends_with(b"/") && !path[..end].ends_with(b"\\/");
    let (object, escaped) = path.split_at((0..=path.len()).rfind(divides).unwrap_or(0));
    let kept = (0..escaped.len()).filter(|&at| !escaped[at..].starts_with(b"\\/"));
    (object, kept.map(|at| escaped[at]).collect())
}

impl Subset {
    pub(crate) fn spans(&self, rank: usize) -> Result<Vec<Span>> {
        let lists = [
            ("start", &self.start),
            ("stride", &self.stride),
            ("count", &self.count),
            ("block", &self.block),
        ];
        if let Some((name, list)) = lists.iter().find(|(_, list)| ![0, rank].contains(&list.len()))
        {
            let message = format!("it has rank {rank}, but the subset's {name} is {list:?}");
            return Err(Error::new(ErrorKind::Shape, message));
        }
        let span = |axis: usize| {
            let at = |list: &[u64], default| list.get(axis).copied().unwrap_or(default);
            let (count, block) = (at(&self.count, 1), at(&self.block, 1));
            let span =
                Span { start: at(&self.start, 0), stride: at(&self.stride, 1), count, block };
            if count > 1 && span.stride < block {
                return Err(Error::new(ErrorKind::Shape, "the subset's blocks overlap"));
            }
            Ok(span)
        };
        (0..rank).map(span).collect()
    }
}

impl Dumper<'_, '_> {
    pub(super) fn request(&mut self, request: &Request) -> io::Result<()> {
        let printed = match request {
            Request::Attribute(path) => self.requested_attribute(path),
            Request::Dataset(path, subset) => self.requested_dataset(path, subset.as_ref()),
            Request::Group(path) => self.requested_group(path),
            Request::Link(path) => self.requested_link(path),
            Request::Datatype(path) => self.requested_datatype(path),
            Request::Any(path) => self.search(path),
        };
        self.flow.level = 1;
        self.printer.console.recover(printed).map(drop)
    }

    fn requested_attribute(&mut self, path: &[u8]) -> Outcome {
        let (object_path, name) = split_attribute(path);
        let object = nearest::open(&self.root, object_path);
        let mut empty_block = |name| self.block(opening("ATTRIBUTE", name), None::<&str>);
        let object = object.inspect_err(|_| empty_block(path))?;
        let attribute = nearest::attribute(&object, &name).inspect_err(|_| empty_block(&name))?;
        Ok(self.attribute(&attribute)?)
    }

    fn requested_dataset(&mut self, path: &[u8], subset: Option<&Subset>) -> Outcome {
        let dataset = match nearest::open(&self.root, path).and_then(Object::into_dataset) {
            Ok(dataset) => dataset,
            // A link that leads to no dataset is printed as a link.
            Err(error) => return self.requested_link(path).map_err(|_| error.into()),
        };
        let rank = dataset.space()?.rank();
        let spans = subset.map(|subset| subset.spans(rank)).transpose();
        self.dataset(&dataset, path, spans.map_err(|error| dataset.locate(error))?.as_deref())
    }

    fn requested_group(&mut self, path: &[u8]) -> Outcome {
        let out = self.printer.console.out();
        let group = nearest::open(&self.root, path)
            .and_then(Object::into_group)
            .inspect_err(|_| put!(out, "\n", opening("GROUP", path), "\n   }"))?;
        self.tree(group.into_object(), path)
    }

    fn requested_link(&mut self, path: &[u8]) -> Outcome {
        let refuse = |kind, message| self.root.locate(Error::new(kind, message).in_object(path));
        let link = self
            .root
            .link(path)?
            .ok_or_else(|| refuse(ErrorKind::NotFound, "there is no such link"))
            .map_err(|error| nearest::suggest(&self.root, path, error))?;
        let described = describe_link(path, &link.target);
        let (opening, lines) =
            described.ok_or_else(|| refuse(ErrorKind::WrongKind, "it is a hard link"))?;
        let out = self.printer.console.out();
        put!(out, "\n", opening, "\n");
        lines.iter().for_each(|line| put!(out, "   ", line, "\n"));
        put!(out, "}");
        Ok(())
    }

    fn requested_datatype(&mut self, path: &[u8]) -> Outcome {
        let found = self.find_datatype(path);
        let out = self.printer.console.out();
        let named = found.inspect_err(|_| put!(out, "\nDATATYPE \"", path, "\" \n   "))?;
        self.named_datatype(&named, path)
    }

    fn find_datatype(&mut self, path: &[u8]) -> Result<NamedDatatype> {
        let file = self.root.file();
        let found = nearest::open(&self.root, path).or_else(|error| {
            let mut nameless = self.printer.catalogs.of(file).nameless_types.iter();
            file.object_at(*nameless.find(|address| text!("/#", address.0) == path).ok_or(error)?)
        });
        found?.into_datatype()
    }

    fn search(&mut self, wanted: &[u8]) -> Outcome {
        let root = self.root.clone().into_object();
        let absolute = text!(if wanted.starts_with(b"/") { "" } else { "/" }, wanted);
        self.search_object(&root, b"/", wanted)?;
        let mut walk = Walk::new(&root, b"/", self.options.sorting, true);
        while let Some(found) = walk.next() {
            match self.printer.console.recover(found)? {
                Some(Found::Object(object) | Found::Again(object, _)) => {
                    self.search_object(&object, walk.path(), wanted)?;
                }
                Some(Found::Link(_, link)) if walk.path() == absolute => {
                    if let LinkTarget::UserDefined { .. } = link.target {
                        let error = Error::new(ErrorKind::Unsupported, "it is a user-defined link");
                        self.printer.console.error(root.locate(error.in_object(&absolute)))?;
                    } else {
                        self.request(&Request::Link(wanted.to_vec()))?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn search_object(&mut self, object: &Object, path: &[u8], wanted: &[u8]) -> io::Result<()> {
        let names = self.printer.console.recover(Sorting::default().attribute_names(object))?;
        if names.unwrap_or_default().contains(&split_attribute(wanted).1) {
            let mut attribute = wanted.to_vec();
            if !wanted.starts_with(b"/") {
                attribute = path.to_vec();
                push_name(&mut attribute, wanted);
            }
            self.request(&Request::Attribute(attribute))?;
        }
        if path != wanted {
            return Ok(());
        }
        self.request(&match object.kind() {
            ObjectKind::Group => Request::Group(path.to_vec()),
            ObjectKind::Dataset => Request::Dataset(path.to_vec(), None),
            ObjectKind::Datatype => Request::Datatype(path.to_vec()),
        })
    }
}
