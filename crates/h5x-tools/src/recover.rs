//! Saves what can still be read of a damaged file, and prints what could not be.

use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use h5x_core::{Error, ErrorKind, LOST_ELEMENTS, Recovery, Remains, Result, Url, printable};

use crate::check::{counted, print_findings};
use crate::output::{Output, copy_user_block};

/// Prepares the output called `name`, unless that would replace any of `input`.
pub fn output_for(input: &Remains, name: &Path) -> Result<Output> {
    const DAMAGED: &str = "it is the damaged file, which must stay as it is";
    let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
    let shown = |name| Url::of(name).map(|url| url.to_string());
    let refusal = match identity(name) {
        _ if shown(name).is_some() && shown(name) == input.file().path().and_then(shown) => DAMAGED,
        Some(_) if input.is_set() => "it exists, and might be a member of the damaged set",
        Some(it) if Some(it) == input.file().path().and_then(identity) => DAMAGED,
        _ => return Output::new(name, input.file()),
    };
    Err(Error::new(ErrorKind::InvalidArgument, refusal).in_file(name))
}

/// Writes all that can be read of `input` to `output`.
pub fn recover(input: &Remains, output: Output) -> Result<Recovery> {
    output.write(&input.creation_options(), |file| {
        copy_user_block(input.file(), file)?;
        input.recover(file)
    })
}

/// Prints what was lost and found, and then a verdict.
pub fn print(output: &Path, recovery: &Recovery, out: &mut dyn Write) -> io::Result<()> {
    print_findings(&recovery.remarks, Some("note"), out)?;
    print_findings(&recovery.losses, Some("lost"), out)?;
    for (path, slabs) in &recovery.lost_elements {
        let path = printable(path);
        slabs.iter().try_for_each(|slab| writeln!(out, "lost elements: {path}{slab}"))?;
    }
    recovery.found.iter().try_for_each(|path| writeln!(out, "found: {}", printable(path)))?;
    if !recovery.lost_elements.is_empty() {
        writeln!(out, "Each dataset lists its lost elements in the attribute {LOST_ELEMENTS}.")?;
    }
    let verdict = if recovery.is_complete() { "all was saved" } else { "NOT ALL was saved" };
    let name = printable(Url::shown(output).as_os_str().as_encoded_bytes());
    writeln!(out, "{name}: {verdict} ({})", counted(recovery.objects, "object"))
}
