//! What concerns a file as a whole: its superblock and its list of contents.

use std::io;

use h5x_core::format::{LinkTarget, SpaceStrategy};
use h5x_core::{Object, Order};

use super::{Contents, Dumper};
use crate::text::walk::{Found, Walk, push_name};
use crate::text::{put, text};

fn entry(out: &mut Vec<u8>, kind: impl std::fmt::Display, path: &[u8], target: Option<&[u8]>) {
    put!(out, format_args!(" {:<10} ", kind.to_string()), path);
    if let Some(target) = target {
        put!(out, " -> ", target);
    }
    put!(out, "\n");
}

impl Dumper<'_, '_> {
    pub(super) fn superblock(&mut self) -> io::Result<()> {
        let file = self.root.file();
        let Some(settings) = self.printer.console.recover(file.creation_options())? else {
            return Ok(());
        };
        let space = settings.space.unwrap_or_default();
        let strategy = match space.strategy {
            SpaceStrategy::ManagersAndAggregators => "FSM_AGGR",
            SpaceStrategy::Paged => "PAGE",
            SpaceStrategy::Aggregators => "AGGR",
            SpaceStrategy::None => "NONE",
        };
        let lines = [
            text!("SUPERBLOCK_VERSION ", file.superblock().version),
            text!("FREELIST_VERSION 0"),
            text!("SYMBOLTABLE_VERSION 0"),
            text!("OBJECTHEADER_VERSION 0"),
            text!("OFFSET_SIZE ", settings.widths.address()),
            text!("LENGTH_SIZE ", settings.widths.length()),
            text!("BTREE_RANK ", settings.ranks.group),
            text!("BTREE_LEAF ", settings.ranks.symbol_node),
            text!("ISTORE_K ", settings.ranks.chunk),
            text!("FILE_SPACE_STRATEGY H5F_FSPACE_STRATEGY_", strategy),
            text!("FREE_SPACE_PERSIST ", if space.persist { "TRUE" } else { "FALSE" }),
            text!("FREE_SPACE_SECTION_THRESHOLD ", space.threshold),
            text!("FILE_SPACE_PAGE_SIZE ", space.page_size),
        ];
        self.open("SUPER_BLOCK {");
        lines.iter().for_each(|line| self.line(line));
        self.block("USER_BLOCK {", [text!("USERBLOCK_SIZE ", settings.user_block_size)]);
        self.close();
        Ok(())
    }

    pub(super) fn contents(&mut self, contents: Contents) -> io::Result<()> {
        let root = self.root.clone().into_object();
        let out = self.printer.console.out();
        put!(out, "\nFILE_CONTENTS {\n");
        for address in &self.printer.catalogs.of(root.file()).nameless_types {
            entry(out, "datatype", &text!("/#", address.0), None);
        }
        self.object_entry(&root, b"/", contents)?;
        let mut walk = Walk::new(&root, b"/", self.options.sorting, true);
        while let Some(found) = walk.next() {
            let Some(found) = self.printer.console.recover(found)? else { continue };
            let (out, path) = (self.printer.console.out(), walk.path());
            match found {
                Found::Object(object) => self.object_entry(&object, path, contents)?,
                Found::Again(object, first) => entry(out, object.kind(), path, Some(&first)),
                Found::Link(_, link) => match &link.target {
                    LinkTarget::Soft(target) => entry(out, "link", path, Some(target)),
                    LinkTarget::External { file, path: target } => {
                        entry(out, "ext link", path, Some(&text!(file, " ", target)));
                    }
                    _ => entry(out, "unknown type of UD link", path, Some(b"???")),
                },
            }
            self.printer.console.drain()?;
        }
        put!(self.printer.console.out(), " }");
        Ok(())
    }

    fn object_entry(&mut self, object: &Object, path: &[u8], contents: Contents) -> io::Result<()> {
        let console = &mut self.printer.console;
        entry(console.out(), object.kind(), path, None);
        if contents == Contents::WithAttributes {
            // Only here does stored order stand in for a creation order that is not tracked.
            let mut sorting = self.options.sorting;
            if sorting.order == Order::Creation && !object.options().attribute_order.is_tracked() {
                sorting.order = Order::Stored;
            }
            for name in console.recover(sorting.attribute_names(object))?.unwrap_or_default() {
                let mut path = path.to_vec();
                push_name(&mut path, &name);
                entry(console.out(), "attribute", &path, None);
            }
        }
        Ok(())
    }
}
