//! Rewrites a file with other filters, layouts or format, and without its unused space.

mod hooks;
mod options;
mod output;
mod plan;
mod rules;

use h5x_core::{CopyOptions, Error, ErrorKind, File, Object, Result};

use self::hooks::Hooks;
pub use self::options::{Options, SpaceOptions, UserBlock};
pub use self::output::Output;
pub use self::rules::Rules;

/// A user block is copied this many bytes at a time.
const USER_BLOCK_STEP: u64 = 1 << 20;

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
    let mut hooks = Hooks::new(input, options, output.folder(), observe)?;
    let settings = options.for_copy_of(input)?;
    let file =
        File::create(output.temporary_path(), &settings).map_err(|error| output.locate(error))?;
    let copying = CopyOptions {
        expand_soft_links: options.merge,
        expand_external_links: options.merge,
        expand_references: true,
        ..CopyOptions::default()
    };
    let mut fill = || {
        copy_user_block(input, &file, options.user_block.as_ref())?;
        input.root()?.copy_contents_to(&file.root()?, copying, &mut hooks)?;
        file.close()
    };
    if let Err(error) = fill() {
        // Otherwise dropping the file would finish writing it, only for it to be removed.
        let _ = file.abandon();
        return Err(output.locate(error));
    }
    output.persist()
}

fn copy_user_block(input: &File, output: &File, new: Option<&UserBlock>) -> Result<()> {
    if let Some(new) = new {
        return output.write_user_block(0, &new.content);
    }
    for offset in (0..input.user_block_size()).step_by(USER_BLOCK_STEP as usize) {
        let mut bytes = vec![0; USER_BLOCK_STEP.min(input.user_block_size() - offset) as usize];
        input.read_user_block(offset, &mut bytes)?;
        output.write_user_block(offset, &bytes)?;
    }
    Ok(())
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}
