//! The jobs behind `cargo xtask`.

mod calls_page;
mod headers;
pub mod install;
pub mod interface;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use self::interface::{Interface, Parallel};

/// The texts of files, by their paths below some folder.
pub type Files = BTreeMap<String, String>;

/// The top folder of the repository.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("")
}

/// The headers and the table of calls, as the source now gives them.
pub fn generate() -> Result<Files> {
    let (library, high_level) = (Interface::of("h5x-capi")?, Interface::of("h5x-hl")?);
    let parallel = Parallel::read()?;
    let headers = headers::generate(&library, &high_level, &parallel)?.into_iter();
    let mut files: Files = headers.map(|(name, text)| (format!("include/{name}"), text)).collect();
    let page = calls_page::generate(&[&library, &high_level], &parallel);
    files.insert("docs/c-calls.md".into(), page);
    Ok(files)
}

/// Writes `files` below `folder`.
pub fn write(files: &Files, folder: &Path) -> Result<()> {
    for (name, text) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, text))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// The files in `folder` and below it, in order.
pub fn read_folder(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
    {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_dir() {
            let inner = read_folder(&entry.path())?.into_iter();
            files.extend(inner.map(|(path, text)| (format!("{name}/{path}"), text)));
        } else {
            files.insert(name, fs::read_to_string(entry.path())?);
        }
    }
    Ok(files)
}

fn templates(folder: &str) -> Result<Files> {
    read_folder(&root().join("xtask/templates").join(folder))
}
