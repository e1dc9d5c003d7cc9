//! What `export` and `plot` share: a part of a dataset, and the file of another format that it becomes.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use h5x_core::{File, Live, OpenOptions, Result};
use h5x_tools::{Output, Subset};

use crate::report;
use crate::signals::Cleanup;
use crate::stock::{self, Stop, shown};

#[derive(Default)]
pub(crate) struct Extract {
    file: OsString,
    dataset: OsString,
    members: Vec<Vec<u8>>,
    access: OpenOptions,
    output: Option<PathBuf>,
    format: Option<OsString>,
}

impl Extract {
    /// Takes one of the flags that both commands have.
    pub(crate) fn take(&mut self, flag: &str, value: OsString) -> Result<(), Stop> {
        match flag {
            "output" => self.output = Some(value.into()),
            "format" => self.format = Some(value),
            "field" => self.members.push(value.as_bytes().into()),
            "allow-folder" => self.access.allowed_folders.push(value.into()),
            _ => return Err(Stop::Help),
        }
        Ok(())
    }

    /// Takes the arguments that are no flags.
    pub(crate) fn take_operands(&mut self, operands: Vec<OsString>) -> Result<(), String> {
        let is_cut =
            |text: &OsStr| text.as_bytes().contains(&b'[') && !text.as_bytes().contains(&b']');
        match (&operands[..], &self.output) {
            ([_, dataset, _, ..], _) if is_cut(dataset) => {
                return Err("a slice with spaces needs quotes around it and its dataset".to_owned());
            }
            ([file, dataset], _) => (self.file, self.dataset) = (file.clone(), dataset.clone()),
            ([file, dataset, output], None) => {
                (self.file, self.dataset) = (file.clone(), dataset.clone());
                self.output = Some(output.into());
            }
            _ => return Err("give FILE, DATASET and at most one output".to_owned()),
        }
        self.output.take_if(|output| *output == Path::new("-"));
        Ok(())
    }

    pub(crate) fn goes_to_terminal(&self) -> bool {
        self.output.is_none() && io::stdout().is_terminal()
    }

    /// The format that the flag or else the output's extension names, if there is either.
    pub(crate) fn format<T: Copy>(&self, names: &[(&str, T)]) -> Result<Option<T>, String> {
        let named = |name: &OsStr| stock::choice("format", &name.to_ascii_lowercase(), names);
        match (&self.format, &self.output) {
            (Some(name), _) => named(name).map(Some),
            (None, Some(path)) => {
                named(path.extension().unwrap_or_default()).map(Some).map_err(|_| {
                    let names: Vec<_> = names.iter().map(|(name, _)| *name).collect();
                    let (path, names) = (shown(path.as_os_str()), names.join(", "));
                    format!("the extension of \"{path}\" is none of {names}, so --format is needed")
                })
            }
            (None, None) => Ok(None),
        }
    }

    /// Has `write` turn the subset into the output.
    pub(crate) fn run(
        &self,
        write: impl FnOnce(&Subset, &mut (dyn Write + Send)) -> Result<()>,
    ) -> ExitCode {
        let access = OpenOptions { live: Live::IfLocked, ..self.access.clone() };
        let carry_out = || {
            let file = File::open_with(&self.file, &access)?;
            let subset =
                Subset::open(&file, self.dataset.as_bytes())?.with_members(&self.members)?;
            let Some(name) = &self.output else { return write(&subset, &mut io::stdout()) };
            let cleanup = Cleanup::prepare()?;
            let output = Output::of_other_format(name, &file)?;
            cleanup.remove_on_signal(output.temporary_path())?;
            output.write_bytes(|out| write(&subset, out))
        };
        report::finish_job(carry_out())
    }
}
