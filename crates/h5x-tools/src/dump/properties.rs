//! A dataset's layout, filters and fill value.

use std::io;

use h5x_core::Dataset;
use h5x_core::filters::id;
use h5x_core::format::{AllocationTime, Dataspace, Fill, FillTime, Filter, Layout, Selection};

use super::Dumper;
use crate::text::ddl::{self, Bound, SPAN_FIELDS};
use crate::text::native::{filter_name, logical_size};
use crate::text::{Holder, Joined, Outcome, Spaces, put, text};

/// Szip's options. Each line names the first of its choices whose bit is set.
const SZIP_OPTIONS: [&[(u32, &str)]; 4] = [
    &[(2, "MODE HARDWARE"), (1, "MODE K13")],
    &[(4, "CODING ENTROPY"), (32, "CODING NEAREST NEIGHBOUR")],
    &[(8, "BYTE_ORDER LSB"), (16, "BYTE_ORDER MSB")],
    &[(128, "HEADER RAW")],
];

impl Dumper<'_, '_> {
    pub(super) fn properties(&mut self, dataset: &Dataset, space: &Dataspace) -> io::Result<()> {
        let level = self.flow.level;
        self.open("STORAGE_LAYOUT {");
        let printed = self.layout(dataset, space);
        self.printer.console.recover(printed)?;
        self.flow.level = level;
        self.line("}");
        if let Layout::Virtual(_) = dataset.layout() {
            return self.fill(dataset);
        }
        self.open("FILTERS {");
        dataset.filters().filters.iter().for_each(|filter| self.filter(filter));
        if dataset.filters().filters.is_empty() {
            self.line("NONE");
        }
        self.close();
        self.fill(dataset)?;
        let time = match dataset.fill().allocation_time {
            AllocationTime::Early => "H5D_ALLOC_TIME_EARLY",
            AllocationTime::Late => "H5D_ALLOC_TIME_LATE",
            AllocationTime::Incremental => "H5D_ALLOC_TIME_INCR",
        };
        self.block("ALLOCATION_TIME {", [time]);
        Ok(())
    }

    fn layout(&mut self, dataset: &Dataset, space: &Dataspace) -> Outcome {
        let stored = self.printer.storage_size(dataset)?;
        let mut size = text!("SIZE ", stored);
        match dataset.layout() {
            Layout::Compact(_) => {
                self.line("COMPACT");
                self.line(size);
            }
            Layout::Chunked(layout) => {
                self.line(text!("CHUNKED ( ", Joined(&layout.shape[..], ", "), " )"));
                if !dataset.filters().filters.is_empty() {
                    let logical = logical_size(dataset.datatype(), space.element_count());
                    let ratio = if stored == 0 { 0.0 } else { logical as f64 / stored as f64 };
                    put!(&mut size, format_args!(" ({ratio:.3}:1 COMPRESSION)"));
                }
                self.line(size);
            }
            Layout::Contiguous { address, .. } => {
                self.line("CONTIGUOUS");
                let files = dataset.external_files();
                if !files.is_empty() {
                    let lines = files.iter().map(|file| {
                        text!(
                            "FILENAME ",
                            file.name,
                            " SIZE ",
                            file.size,
                            " OFFSET ",
                            file.offset.cast_signed()
                        )
                    });
                    self.block("EXTERNAL {", lines);
                    return Ok(());
                }
                self.line(size);
                self.line(match address {
                    Some(address) => {
                        text!("OFFSET ", address.plus(dataset.file().user_block_size()).0)
                    }
                    None => text!("OFFSET HADDR_UNDEF"),
                });
            }
            Layout::Virtual(_) => {
                for (index, mapping) in dataset.virtual_mappings().iter().enumerate() {
                    self.open(text!("MAPPING ", index, " { "));
                    self.open("VIRTUAL {");
                    self.selection(&mapping.target)?;
                    self.close();
                    self.open("SOURCE {");
                    self.line(text!("FILE \"", mapping.file, "\""));
                    self.line(text!("DATASET \"", mapping.dataset, "\""));
                    self.selection(&mapping.source)?;
                    self.close();
                    self.close();
                    self.printer.console.drain()?;
                }
            }
        }
        Ok(())
    }

    fn selection(&mut self, selection: &Selection) -> Outcome {
        match selection {
            Selection::All => self.line("SELECTION ALL"),
            Selection::None => self.line("SELECTION NONE"),
            Selection::Points(_) => {
                self.line(text!("SELECTION POINT { ", ddl::region(selection, &[], false)?, " }"));
            }
            Selection::Hyperslab(spans) => {
                self.line("SELECTION REGULAR_HYPERSLAB { ");
                // The four lines are one text, and so begin a line only if they are too long.
                let mut lines = Vec::new();
                for (name, field) in SPAN_FIELDS {
                    let start = if lines.is_empty() {
                        text!("   ")
                    } else {
                        text!("\n", Spaces::levels(self.flow.level))
                    };
                    put!(
                        &mut lines,
                        start,
                        name,
                        " (",
                        Joined(spans.iter().map(field).map(Bound), ","),
                        ")"
                    );
                }
                self.flow.append(self.printer.console.out(), lines);
                self.line("}");
            }
            Selection::Blocks(_) => {
                let blocks = ddl::region(selection, &[], false)?;
                self.open("SELECTION IRREGULAR_HYPERSLAB { ");
                self.flow.begin_line(self.printer.console.out());
                self.flow.level -= 1;
                self.flow.append(self.printer.console.out(), blocks);
                self.line("}");
            }
        }
        Ok(())
    }

    fn filter(&mut self, filter: &Filter) {
        let parameter = |index: usize| filter.parameters.get(index).copied().unwrap_or(0);
        let first = parameter(0).cast_signed();
        match filter.id {
            id::DEFLATE => self.line(text!("COMPRESSION DEFLATE { LEVEL ", first, " }")),
            id::SHUFFLE => self.line("PREPROCESSING SHUFFLE"),
            id::FLETCHER32 => self.line("CHECKSUM FLETCHER32"),
            id::NBIT => self.line("COMPRESSION NBIT"),
            id::SCALE_OFFSET => {
                self.line(text!("COMPRESSION SCALEOFFSET { MIN BITS ", first, " }"))
            }
            id::SZIP => {
                let chosen = SZIP_OPTIONS
                    .iter()
                    .filter_map(|choices| choices.iter().find(|(bit, _)| parameter(0) & bit != 0));
                let pixels = text!("PIXELS_PER_BLOCK ", parameter(1).cast_signed());
                self.block(
                    "COMPRESSION SZIP {",
                    [pixels].into_iter().chain(chosen.map(|(_, line)| text!(line))),
                );
            }
            number => {
                self.open("USER_DEFINED_FILTER {");
                self.line(text!("FILTER_ID ", number));
                if let Some(name) = filter_name(filter) {
                    self.line(text!("COMMENT ", name));
                }
                if !filter.parameters.is_empty() {
                    let parameters =
                        filter.parameters.iter().map(|parameter| parameter.cast_signed());
                    self.line(text!("PARAMS { ", Joined(parameters, " "), " }"));
                }
                self.close();
            }
        }
    }

    fn fill(&mut self, dataset: &Dataset) -> io::Result<()> {
        let time = match dataset.fill().fill_time {
            FillTime::OnAllocation => "FILL_TIME H5D_FILL_TIME_ALLOC",
            FillTime::Never => "FILL_TIME H5D_FILL_TIME_NEVER",
            FillTime::IfSet => "FILL_TIME H5D_FILL_TIME_IFSET",
        };
        let value = match dataset.fill().fill {
            Fill::Undefined => text!("H5D_FILL_VALUE_UNDEFINED"),
            Fill::Zero => text!("H5D_FILL_VALUE_DEFAULT"),
            Fill::Value(_) => {
                let value = self.printer.fill_value(Holder::Fill(dataset), self.flow.level);
                self.printer.console.recover(value)?.unwrap_or_else(|| text!("INVALID"))
            }
        };
        self.block("FILLVALUE {", [text!(time), text!("VALUE  ", value)]);
        Ok(())
    }
}
