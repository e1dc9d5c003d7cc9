//! What is done with an input. Any error is a fine outcome; a panic, abort or hang is a finding.

mod edit;
mod filters;
mod messages;
mod read;
mod redo;
mod slice;
mod tools;

use h5x_core::format::{FormatVersion, Reader, Widths, Writer};

use crate::samples;

/// One way to use an input.
#[derive(Debug, Clone, Copy)]
pub struct Target {
    /// Its name in `fuzz/`.
    pub name: &'static str,
    /// Sound inputs.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Uses an input, and says whether that got past its first parser.
    pub run: fn(&[u8]) -> bool,
}

macro_rules! targets {
    ($($(#[$doc:meta])* $constant:ident = $name:literal, $seeds:path, $run:path;)*) => {
        $(
            $(#[$doc])*
            pub const $constant: Target =
                Target { name: $name, seeds: $seeds, run: |input| $run(input).is_ok() };
        )*
        /// Every target.
        pub const ALL: &[Target] = &[$($constant),*];
    };
}

targets! {
    /// Opens a file and reads all that it holds.
    READ = "read", samples::files, read::run;
    /// Changes each object of a file, and then deletes it.
    EDIT = "edit", samples::files, edit::run;
    /// Shows, compares, checks, copies and recovers a file.
    TOOLS = "tools", samples::files, tools::run;
    /// Decodes a chunk through a pipeline, and encodes the same bytes.
    FILTERS = "filters", filters::seeds, filters::run;
    /// Decodes two datatypes, and converts elements between them.
    DATATYPE = "datatype", messages::datatype_seeds, messages::run_datatypes;
    /// Decodes two selections, and combines them.
    SELECTION = "selection", messages::selection_seeds, messages::run_selections;
    /// Opens a file that ends in a redo record.
    REDO = "redo", redo::seeds, redo::run;
    /// Exports the part of a dataset that a text names.
    SLICE = "slice", slice::seeds, slice::run;
}

fn reader(input: &[u8]) -> Reader<'_> {
    Reader::new(input, Widths::default(), "input")
}

fn encoded(format: FormatVersion, encode: impl FnOnce(&mut Writer<'_>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(&mut Writer::new(&mut bytes, Widths::default(), format));
    bytes
}
