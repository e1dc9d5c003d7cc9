//! Rewrites a file with other filters, layouts or format, and without its unused space.

mod hooks;
mod options;
mod plan;
mod rules;
mod set;

use h5x_core::{CopyOptions, Error, File, Object, Result};

use self::hooks::Hooks;
pub use self::options::{Options, SpaceOptions, UserBlock};
pub use self::rules::Rules;
pub use self::set::SetOutput;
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
    let (folder, settings) = (output.folder().to_owned(), options.for_copy_of(input)?);
    let hooks = Hooks::new(input, options, &folder, observe)?;
    output.write(&settings, |file| fill(input, file, options, hooks))
}

/// Like [`repack`], into a family, split or multi set.
pub fn repack_to_set(
    input: &File,
    output: SetOutput,
    options: &Options,
    observe: &mut dyn FnMut(Event<'_>),
) -> Result<()> {
    let (folder, settings) = (output.temporary_path().to_owned(), options.for_copy_of(input)?);
    let hooks = Hooks::new(input, options, &folder, observe)?;
    output.write(&settings, |file| fill(input, file, options, hooks))
}

fn fill(input: &File, output: &File, options: &Options, mut hooks: Hooks<'_>) -> Result<()> {
    match &options.user_block {
        Some(new) => output.write_user_block(0, &new.content)?,
        None => copy_user_block(input, output)?,
    }
    let copying = CopyOptions {
        expand_soft_links: options.merge,
        expand_external_links: options.merge,
        expand_references: true,
        ..CopyOptions::default()
    };
    input.root()?.copy_contents_to(&output.root()?, copying, &mut hooks)
}
