//! What `ls` prints below an object's line: attributes, storage, types and values.

use std::io;

use h5x_core::format::{Address, Class, Dataspace, Datatype, Layout, UNLIMITED};
use h5x_core::{Attribute, Dataset, File, Object, ObjectKind};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Lister;
use super::datatype::{Counted, Description};
use crate::text::native::{filter_name, logical_size};
use crate::text::{
    Bare, Flow, Holder, Joined, Label, LineStyle, Outcome, Piece, Quotable, Sorting, Spaces,
    is_byte, put, text,
};

/// The name of a line of details, in its column.
struct Heading<'a>(&'a str);

impl Piece for Heading<'_> {
    fn append_to(&self, out: &mut Vec<u8>) {
        put!(out, "    ", self.0, ":", Spaces(9usize.saturating_sub(self.0.len()) + 1));
    }
}

impl Lister<'_, '_> {
    /// The details that every kind of object has, and a committed type's type.
    pub(super) fn details(&mut self, object: &Object) -> io::Result<()> {
        if !self.options.verbose {
            return Ok(());
        }
        for attribute in Sorting::default().attributes(object) {
            if let Some(attribute) = self.printer.console.recover(attribute)? {
                self.attribute(&attribute)?;
            }
        }
        let Some(address) = self.printer.console.recover(object.address())? else { return Ok(()) };
        let (info, out) = (object.info(), self.printer.console.out());
        put!(
            out,
            Heading("Location"),
            self.printer.catalogs.number(object.file()),
            ":",
            address.0,
            "\n"
        );
        put!(out, Heading("Links"), info.link_count, "\n");
        let seconds = info.times.map(|times| times.modification).filter(|&seconds| seconds > 0);
        if let Some(Ok(time)) = seconds.map(|seconds| Timestamp::from_second(seconds.into())) {
            let (zone, format) = match self.options.simple {
                true => (TimeZone::UTC, "%F %T GMT"),
                false => (TimeZone::system(), "%F %T %Z"),
            };
            put!(
                out,
                Heading("Modified"),
                format_args!("{}\n", time.to_zoned(zone).strftime(format))
            );
        }
        if let Some(comment) = object.comment().filter(|comment| !comment.is_empty()) {
            put!(out, Heading("Comment"), "\"", Quotable(&comment), "\"\n");
        }
        if object.kind() == ObjectKind::Datatype
            && let Some(named) = self.printer.console.recover(object.clone().into_datatype())?
        {
            self.datatype(object.file(), named.datatype(), Some(address));
        }
        Ok(())
    }

    fn datatype(&mut self, file: &File, stored: &Datatype, committed: Option<Address>) {
        let out = self.printer.console.out();
        put!(out, Heading("Type"));
        if let Some(address) = committed {
            put!(out, "shared-", self.printer.catalogs.number(file), ":", address.0);
        }
        put!(
            out,
            Description { datatype: &stored.for_c(), indent: 15, c_names: !self.options.simple },
            "\n"
        );
    }

    fn attribute(&mut self, attribute: &Attribute) -> io::Result<()> {
        let shape = match attribute.space() {
            space if space.is_null() => text!("null"),
            space if space.is_scalar() => text!("scalar"),
            space => text!("{", Joined(space.shape(), ", "), "}"),
        };
        put!(
            self.printer.console.out(),
            Heading("Attribute"),
            Bare(attribute.name()),
            " ",
            shape,
            "\n    "
        );
        self.datatype(attribute.owner().file(), attribute.datatype(), attribute.committed_type());
        self.values(Holder::Attribute(attribute))?;
        self.printer.console.drain()
    }

    pub(super) fn dataset_details(
        &mut self,
        dataset: &Dataset,
        space: &Dataspace,
    ) -> io::Result<()> {
        if self.options.verbose {
            self.storage(dataset, space)?;
            self.datatype(dataset.file(), dataset.datatype(), dataset.committed_type());
            if self.options.addresses {
                let printed = self.addresses(dataset);
                self.printer.console.recover(printed)?;
            }
        }
        self.values(Holder::Dataset(dataset))
    }

    fn storage(&mut self, dataset: &Dataset, space: &Dataspace) -> io::Result<()> {
        let stored = self.printer.storage_size(dataset)?;
        let (out, datatype) = (self.printer.console.out(), dataset.datatype());
        if let Layout::Chunked(layout) = dataset.layout() {
            let size = logical_size(
                datatype,
                layout.shape.iter().fold(1, |count, &dim| dim.wrapping_mul(count)),
            );
            put!(
                out,
                Heading("Chunks"),
                "{",
                Joined(&layout.shape[..], ", "),
                "} ",
                size,
                " bytes\n"
            );
        }
        external_files(out, dataset);
        if let mappings @ [_, ..] = dataset.virtual_mappings() {
            put!(out, Heading("Maps"), "{", mappings.len(), "} Source {\n");
            for mapping in mappings {
                put!(out, Spaces(22), Bare(&mapping.file), "   ", Bare(&mapping.dataset), "\n");
            }
            put!(out, Spaces(15), "}\n");
        }
        put!(out, Heading("Storage"));
        match datatype.class {
            Class::Sequence(_) => put!(out, "information not available"),
            Class::Reference(_) => put!(out, "reference information not available"),
            _ => {
                let logical = logical_size(datatype, space.element_count());
                put!(
                    out,
                    Counted(logical, "logical byte"),
                    ", ",
                    Counted(stored, "allocated byte")
                );
                if stored > 0 {
                    put!(
                        out,
                        format_args!(
                            ", {:.2}% utilization",
                            logical as f64 * 100.0 / stored as f64
                        )
                    );
                }
            }
        }
        put!(out, "\n");
        for (index, filter) in dataset.filters().filters.iter().enumerate() {
            put!(
                out,
                Heading(&format!("Filter-{index}")),
                filter_name(filter).unwrap_or(b"method"),
                "-",
                filter.id
            );
            put!(
                out,
                if filter.optional { " OPT {" } else { "  {" },
                Joined(&filter.parameters, ", "),
                "}\n"
            );
        }
        Ok(())
    }

    fn addresses(&mut self, dataset: &Dataset) -> Outcome {
        let number = |address: Option<Address>| address.map_or(u64::MAX, |address| address.0);
        let console = &mut self.printer.console;
        let layout = match dataset.layout() {
            Layout::Chunked(layout) => layout,
            Layout::Contiguous { address, .. } => {
                put!(console.out(), Heading("Address"), number(address), "\n");
                return Ok(());
            }
            Layout::Compact(_) | Layout::Virtual(_) => return Ok(()),
        };
        put!(console.out(), "    Address: ", number(layout.address), "\n");
        let mut heading = Some(concat!(
            "           Flags    Bytes     Address          Logical Offset\n",
            "        ========== ======== ========== ==============================\n",
        ));

        let mut written = Ok(());
        let visited = dataset.visit_chunks(|offset, chunk| {
            let (mask, size, address) = (chunk.filter_mask, chunk.size, chunk.address.0);
            put!(console.out(), heading.take().unwrap_or_default());
            put!(console.out(), format_args!("        {mask:#010x} {size:8} {address:10} ["));
            put!(console.out(), Joined(offset, ", "), ", 0]\n");
            written = console.drain();
            written
                .as_ref()
                .map_or_else(|error| Err(io::Error::from(error.kind()).into()), |()| Ok(()))
        });
        written?;
        Ok(visited?)
    }

    fn values(&mut self, holder: Holder<'_>) -> io::Result<()> {
        if !self.options.values {
            return Ok(());
        }
        let is_attribute = matches!(holder, Holder::Attribute(_));
        let as_text =
            self.options.bytes_as_text && !self.options.hexdump && is_byte(holder.datatype());
        let style = self.line_style(is_attribute, as_text);
        let (heading, level, deeper) =
            if is_attribute { ("        Data:\n", 2, 1) } else { ("    Data:\n", 1, 0) };
        Flow::at_line_start(style, level).append(self.printer.console.out(), heading);
        let mut flow = Flow::at_line_start(style, level + deeper);
        flow.end_line();
        let is_reference = matches!(holder.datatype().class, Class::Reference(_));
        let printed = if is_reference {
            let printed = self.printer.references(&mut flow, holder, None);
            printed.map(|()| put!(self.printer.console.out(), "\n"))
        } else {
            self.printer.style.characters = as_text;
            self.printer.values(&mut flow, holder, None)
        };
        self.printer.style.characters = false;
        let is_null = matches!(holder, Holder::Attribute(attribute) if attribute.space().is_null());
        if self.printer.console.recover(printed)?.is_none() || (is_null && !is_reference) {
            flow.append(self.printer.console.out(), "        Unable to print data.");
        }
        put!(self.printer.console.out(), "\n");
        Ok(())
    }

    fn line_style(&self, is_attribute: bool, as_text: bool) -> LineStyle {
        let (simple, width) =
            (self.options.simple, self.options.width.filter(|_| !self.options.simple));
        let style = LineStyle {
            width: width.unwrap_or(LineStyle::UNLIMITED),
            one_per_line: width.is_none(),
            break_rows: false,
            keep_together: !simple,
            margin: if simple { "        " } else { "         " },
            continuation: if is_attribute { "          " } else { "         " },
            terminator: if simple { " " } else { "," },
            ..LineStyle::DDL
        };
        if as_text { LineStyle { label: Label::Quote, ..style.quoted() } } else { style }
    }
}

fn external_files(out: &mut Vec<u8>, dataset: &Dataset) {
    let files = dataset.external_files();
    let Some(widest) = files.iter().map(|file| text!(Bare(&file.name)).len()).max() else { return };
    let rule = format!("        ---- ---------- ---------- ---------- {}\n", "-".repeat(widest));
    put!(out, Heading("Extern"), Counted(files.len() as u64, "external file"), "\n");
    put!(out, "          ID  DSet-Addr  File-Addr      Bytes File\n", rule);
    let mut start = 0u64;
    for (index, file) in files.iter().enumerate() {
        let size = if file.size == UNLIMITED { "INF".to_owned() } else { file.size.to_string() };
        put!(out, format_args!("        #{index:03} {start:10} {:10} {size:>10} ", file.offset));
        put!(out, Bare(&file.name), "\n");
        start = start.wrapping_add(file.size);
    }
    put!(out, rule);
}
