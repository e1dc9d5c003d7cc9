//! Verifies files, and prints what is wrong with them.

use std::io::{self, Write};
use std::path::Path;

use h5x_core::{ErrorKind, File, Finding, Remains, Report, Result, Severity, Url, printable};

/// Further findings of one object and severity are only counted.
const SHOWN_PER_OBJECT: usize = 20;

/// Checks the file at `path`, and what is left of it if damage keeps it from being opened.
pub fn check(path: &Path) -> Result<Report> {
    let is_damage =
        |kind| matches!(kind, ErrorKind::Truncated | ErrorKind::Corrupt | ErrorKind::Unsupported);
    match File::open_beside_writer(path) {
        Ok(file) => Ok(file.check()),
        Err(error) if is_damage(error.kind()) => {
            let report = Remains::open(path).map(|remains| remains.check());
            report.ok().filter(|report| !report.is_sound()).ok_or(error)
        }
        Err(error) => Err(error),
    }
}

/// Prints a line for each finding, and then a verdict.
pub fn print(path: &Path, report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let verdict = match report.of(Severity::Damage).count() {
        0 if report.of(Severity::Unchecked).next().is_some() => {
            "no damage in what was checked".into()
        }
        0 => "no damage".into(),
        faults => format!("DAMAGED, with {}", counted(faults as u64, "fault")),
    };
    let name = printable(Url::shown(path).as_os_str().as_encoded_bytes());
    let (objects, chunks) =
        (counted(report.objects, "object"), counted(report.chunks, "sound chunk"));
    print_findings(&report.findings, None, out)?;
    writeln!(out, "{name}: {verdict} ({objects}, {chunks})")
}

/// Each line starts with `label`, or else with the finding's severity.
pub(crate) fn print_findings(
    findings: &[Finding],
    label: Option<&str>,
    out: &mut dyn Write,
) -> io::Result<()> {
    for alike in findings.chunk_by(|a, b| (a.severity, &a.path) == (b.severity, &b.path)) {
        let mut start = label.map_or_else(|| alike[0].severity.to_string(), str::to_owned);
        if !alike[0].path.is_empty() {
            start = format!("{start}: {}", printable(&alike[0].path));
        }
        let (shown, rest) = alike.split_at(alike.len().min(SHOWN_PER_OBJECT));
        shown.iter().try_for_each(|finding| writeln!(out, "{start}: {}", finding.message))?;
        if !rest.is_empty() {
            writeln!(out, "{start}: and {} more", rest.len())?;
        }
    }
    Ok(())
}

pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
