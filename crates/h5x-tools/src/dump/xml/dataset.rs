//! Datasets and attributes in XML.

use std::io;

use h5x_core::filters::id;
use h5x_core::format::{AllocationTime, Class, Fill, FillTime, Filter, Layout, ReferenceKind};
use h5x_core::{Dataset, Object};

use super::datatype::number;
use super::{Document, Named, Place, Xid};
use crate::text::{Escaped, Holder, Outcome, text};

/// The tag of one of the filters that the schema knows.
fn filter_tag(filter: &Filter) -> Option<Vec<u8>> {
    let parameter = |index: usize| filter.parameters.get(index).map(|value| value.cast_signed());
    let option = |choices: &[(i32, &'static str)]| {
        let chosen = choices.iter().find(|(bit, _)| parameter(0).unwrap_or(0) & bit != 0);
        chosen.map_or("", |&(_, words)| words)
    };
    Some(match filter.id {
        id::DEFLATE => text!("Deflate", number("Level", parameter(0).unwrap_or(6)), "/"),
        id::SHUFFLE => text!("Shuffle /"),
        id::FLETCHER32 => text!("Fletcher32 /"),
        id::SZIP => text!(
            "SZIP",
            number("Pixels_per_block", parameter(1).unwrap_or(-1)),
            option(&[(2, " Mode =\"Hardware\""), (1, " Mode =\"K13\"")]),
            number("Coding", option(&[(4, "Entropy"), (32, "NN")])),
            number("ByteOrder", option(&[(8, "LSB"), (16, "MSB")])),
            " ",
            option(&[(128, "Header=\"Raw\"")]),
            "/"
        ),
        _ => return None,
    })
}

impl Document<'_, '_> {
    pub(super) fn dataset(&mut self, level: usize, place: &Place, dataset: &Dataset) -> Outcome {
        let (space, holder) = (dataset.space()?, Holder::Dataset(dataset));
        let path = text!(" H5Path= \"", Escaped::Name(place.path), "\"");
        let identity = text!(Named("Name", place.name), Xid(dataset.address()?), path);
        self.element(level, "Dataset", text!(identity, place.parents()), |this| {
            this.layout(level + 1, dataset);
            this.fill(level + 1, dataset)?;
            this.dataspace(level + 1, &space);
            this.element_type(level + 1, holder);
            this.attributes(level + 1, dataset)?;
            // A damaged chunk index must not pass for a dataset without values.
            let is_stored = || !matches!(dataset.storage_size(), Ok(0));
            Ok(this.data(level + 1, holder, this.options.dataset_values && is_stored())?)
        })
    }

    pub(super) fn attributes(&mut self, level: usize, object: &Object) -> io::Result<()> {
        for attribute in self.options.sorting.attributes(object) {
            let Some(attribute) = self.printer.console.recover(attribute)? else { continue };
            let (holder, space) = (Holder::Attribute(&attribute), attribute.space());
            self.element(level, "Attribute", Named("Name", attribute.name()), |this| {
                this.dataspace(level + 1, space);
                this.element_type(level + 1, holder);
                this.data(level + 1, holder, this.options.attribute_values && !space.is_null())
            })?;
            self.printer.console.drain()?;
        }
        Ok(())
    }

    fn layout(&mut self, level: usize, dataset: &Dataset) {
        let layout = dataset.layout();
        if let Layout::Virtual(_) = layout {
            return;
        }
        self.element(level, "StorageLayout", "", |this| match layout {
            Layout::Chunked(chunked) => {
                let rank = number("Ndims", chunked.shape.len());
                this.element(level + 1, "ChunkedLayout", rank, |this| {
                    for dim in &chunked.shape {
                        this.tag(level + 2, text!("ChunkDimension", number("DimSize", dim), " /"));
                    }
                    this.element(level + 2, "RequiredFilter", "", |this| {
                        let tags = dataset.filters().filters.iter().filter_map(filter_tag);
                        tags.for_each(|tag| this.tag(level + 4, tag));
                    });
                });
            }
            Layout::Compact(_) => this.tag(level + 1, "CompactLayout/"),
            _ => this.tag(level + 1, "ContiguousLayout/"),
        });
    }

    fn fill(&mut self, level: usize, dataset: &Dataset) -> io::Result<()> {
        let settings = dataset.fill();
        let fill_time = match settings.fill_time {
            FillTime::OnAllocation => "FillOnAlloc",
            FillTime::Never => "FillNever",
            FillTime::IfSet => "FillIfSet",
        };
        let allocation_time = match settings.allocation_time {
            AllocationTime::Early => "Early",
            AllocationTime::Late => "Late",
            AllocationTime::Incremental => "Incremental",
        };
        let times = text!(number("FillTime", fill_time), number("AllocationTime", allocation_time));
        self.element(level, "FillValueInfo", times, |this| {
            this.element(level + 1, "FillValue", "", |this| {
                match (&settings.fill, settings.fill_time) {
                    (Fill::Undefined, _) | (Fill::Zero, FillTime::IfSet) => {
                        this.tag(level + 2, "NoFill/");
                        Ok(())
                    }
                    _ => this
                        .element(level + 2, "Data", "", |this| this.fill_value(level + 3, dataset)),
                }
            })
        })
    }

    fn fill_value(&mut self, level: usize, dataset: &Dataset) -> io::Result<()> {
        let missing = match dataset.datatype().class {
            Class::String(_) | Class::VarString(_) => "String fill values",
            Class::Array(_) => "Array fill values",
            Class::Time(_) => "Time fill",
            Class::Compound(_) => "Compound fill",
            Class::Sequence(_) => "VL fill",
            _ => {
                return self.element(level, "DataFromFile", "", |this| {
                    let printed = this.printer.xml_fill_value(&mut this.flow, dataset);
                    this.printer.console.recover(printed).map(drop)
                });
            }
        };
        self.excuse(level, text!(missing, " not yet implemented."), "NoData /");
        Ok(())
    }

    /// Prints a comment, and the tag that stands for missing values.
    fn excuse(&mut self, level: usize, comment: Vec<u8>, tag: &str) {
        self.line(level, text!("<!-- ", comment, " -->"));
        self.tag(level, tag);
    }

    fn data(&mut self, level: usize, holder: Holder<'_>, has_values: bool) -> io::Result<()> {
        // The stock tool indents some of these lines less in a dataset than in an attribute.
        let is_dataset = matches!(holder, Holder::Dataset(_));
        let step = usize::from(is_dataset);
        let mut note = |level, what| {
            self.line(level, text!("<!-- Note: format of ", what, " data not specified -->"));
        };
        match holder.datatype().class {
            _ if !has_values => {
                self.element(level, "Data", "", |this| this.tag(level + 1, "NoData/"));
                return Ok(());
            }
            Class::Time(_) => {
                let (level, tag) =
                    if is_dataset { (level, "NoData /") } else { (level + 1, "NoData/") };
                let comment = text!("Time data not yet implemented.");
                self.element(level, "Data", "", |this| this.excuse(level, comment, tag));
                return Ok(());
            }
            Class::Reference(kind) => {
                let level = level - step;
                return self.element(level, "Data", "", |this| {
                    if kind == ReferenceKind::Object {
                        return this.values(level, level + 1, holder);
                    }
                    this.excuse(level, text!("Note: Region references not supported"), "NoData /");
                    Ok(())
                });
            }
            Class::Compound(_) => note(level - step, "compound"),
            Class::Sequence(_) => note(level - 2 * step, "VL"),
            _ => {}
        }
        self.element(level, "Data", "", |this| this.values(level + 1, level + 1, holder))
    }

    fn values(&mut self, level: usize, value_level: usize, holder: Holder<'_>) -> io::Result<()> {
        self.element(level, "DataFromFile", "", |this| {
            let mut lines = this.flow.restyled(this.flow.style);
            lines.level = value_level;
            let printed = this.printer.xml_values(&mut lines, holder);
            if this.printer.console.recover(printed)?.is_none() {
                this.line(level + 1, "Unable to print data.");
            }
            Ok(())
        })
    }
}
