//! Rewrites a file with other filters, layouts or format, and without its unused space.

mod hooks;
mod options;
mod plan;
mod rules;

use h5x_core::{CopyOptions, Error, File, Object, Result};

use self::hooks::Hooks;
pub use self::options::{Options, SpaceOptions, UserBlock};
pub use self::rules::Rules;
use crate::invalid;
use crate::output::{Output, copy_user_block};

/// What happens in the course of [`repack`].
pub enum Event<'a> {
    /// About this many more bytes of the input are done.
    Advanced(u64),
    /// An object of the input has been copied.
    Copied {
        /// The object. It has no path if only references lead to it.
        source: &'a Object,
        /// Its copy.
        copy: &'a Object,
    },
    /// The link at this path has been left out.
    Pruned(&'a [u8]),
    /// The output differs from what was asked for, or from the input.
    Warning(Error),
}

/// Writes all that `input` holds to `output`, which gets its name only if there is no error.
pub fn repack(
    input: &File,
    output: Output,
    options: &Options,
    observe: &mut dyn FnMut(Event<'_>),
) -> Result<()> {
    let folder = output.folder().to_owned();
    let mut hooks = Hooks::new(input, options, &folder, observe)?;
    let settings = options.for_copy_of(input)?;
    let copying = CopyOptions {
        expand_soft_links: options.merge,
        expand_external_links: options.merge,
        expand_references: true,
        ..CopyOptions::default()
    };
    output.write(&settings, |file| {
        match &options.user_block {
            Some(new) => file.write_user_block(0, &new.content)?,
            None => copy_user_block(input, file)?,
        }
        input.root()?.copy_contents_to(&file.root()?, copying, &mut hooks)
    })
}
