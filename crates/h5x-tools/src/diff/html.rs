//! The report as one page, without scripts or anything to fetch.

use std::io::{self, Write};

use h5x_core::{Error, printable};

use super::objects::Context;
use super::report::dimensions;
use super::stock::{DIGITS, position};
use super::{Comparison, Differences, Failure, Operand, Options, Outcome, Verdict};

/// Further findings are only counted, so that a browser can still open the page.
const MAX_FINDINGS: usize = 2000;
const MAX_MAPS: usize = 200;

/// Compares the operands and writes a page. `on_error` hears of what is unreadable.
pub fn write_html(
    operands: [&Operand; 2],
    options: &Options,
    out: &mut dyn Write,
    on_error: &mut dyn FnMut(&Error),
) -> Result<Verdict, Failure> {
    let (mut body, mut counts, mut findings, mut maps) = (Vec::new(), [0u64; 3], 0, 0);
    let verdict = Context::new(operands, options)?.run(|comparisons| {
        for found in &comparisons {
            counts[found.verdict() as usize] += 1;
            if let Outcome::Unreadable(error) = &found.outcome {
                on_error(error);
            }
            findings += usize::from(found.is_remarkable());
            if found.is_remarkable() && findings <= MAX_FINDINGS {
                maps += usize::from(matches!(found.outcome, Outcome::Values(_)));
                section(&mut body, found, maps <= MAX_MAPS)?;
            }
        }
        Ok::<_, Failure>(())
    })?;
    let title = ["No differences", "Differences found", "Not all could be read"][verdict as usize];
    write!(out, "{}<title>h5x diff: {title}</title>", include_str!("head.html"))?;
    write!(out, "<h1 class={}>{title}</h1><ol>", class(verdict))?;
    for operand in operands {
        let (file, path) = (escaped(&operand.file_name()), escaped(&printable(&operand.path)));
        write!(out, "<li><code>{file}</code> at <code>{path}</code>")?;
    }
    let [equal, different, unreadable] = counts;
    write!(
        out,
        "</ol><p>Objects and attributes: {different} different, {equal} equal, {unreadable} unreadable."
    )?;
    for (name, tolerance) in [("Absolute", options.absolute), ("Relative", options.relative)] {
        if let Some(tolerance) = tolerance {
            write!(out, " {name} tolerance: {tolerance:?}.")?;
        }
    }
    out.write_all(&body)?;
    if findings > MAX_FINDINGS {
        write!(out, "<p>{} more findings are not shown.", findings - MAX_FINDINGS)?;
    }
    writeln!(out, "</html>")?;
    Ok(verdict)
}

fn class(verdict: Verdict) -> &'static str {
    ["equal", "different", "unreadable"][verdict as usize]
}

/// Text for an element's content. No name is ever put into an attribute.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn section(out: &mut Vec<u8>, found: &Comparison, with_map: bool) -> io::Result<()> {
    let code = |name: &[u8]| format!("<code>{}</code>", escaped(&printable(name)));
    write!(
        out,
        "\n<section class={}><h2><small>{}</small> ",
        class(found.verdict()),
        found.kind.name()
    )?;
    if let Some(name) = &found.attribute {
        write!(out, "{} <small>of</small> ", code(name))?;
    }
    write!(out, "{}", code(&found.paths[0]))?;
    if found.paths[0] != found.paths[1] {
        write!(out, " <small>and</small> {}", code(&found.paths[1]))?;
    }
    write!(out, "</h2><p>{}", escaped(&found.outcome.to_string()))?;
    for note in &found.notes {
        write!(out, "; {}", escaped(&note.to_string()))?;
    }
    if let Outcome::Values(differences) = &found.outcome {
        differences.extremes().try_for_each(|line| write!(out, "; {line}"))?;
        write!(out, "<div>")?;
        if with_map && differences.map.counts.len() > 1 {
            map(out, differences)?;
        }
        write!(out, "<table><tr><th>Position<th>File 1<th>File 2<th>Difference")?;
        for example in &differences.examples {
            let (at, [a, b]) =
                (position(&example.position), example.texts(DIGITS).map(|t| escaped(&t)));
            write!(
                out,
                "<tr><td>{at}<td>{a}<td>{b}<td>{}",
                example.distance(DIGITS).unwrap_or_default()
            )?;
        }
        write!(out, "</table></div>")?;
    }
    write!(out, "</section>")
}

fn map(out: &mut Vec<u8>, Differences { map, shape, .. }: &Differences) -> io::Result<()> {
    let (columns, rows) = (map.columns, map.counts.len() / map.columns);
    let most = map.counts.iter().copied().max().unwrap_or(1);
    write!(
        out,
        "<figure><svg role=img aria-label='Where the values differ' viewBox='0 0 {columns} {rows}' \
         width={} height={} preserveAspectRatio=none>",
        (columns * 32).min(512),
        (rows * 32).min(256)
    )?;
    for (index, &count) in map.counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        let (x, y, shade) =
            (index % columns, index / columns, 0.3 + 0.7 * count as f64 / most as f64);
        write!(
            out,
            "<rect x={x} y={y} width=1 height=1 opacity={shade:.2}><title>{count}</title></rect>"
        )?;
    }
    let down = if shape.len() > 1 { ", the rest down" } else { "" };
    let [height, width] = map.cell;
    write!(
        out,
        "</svg><figcaption>Shape {}: the last dimension runs across{down}. A cell is \
         {height}&times;{width} elements; the highest count in one is {most}.</figcaption></figure>",
        dimensions(shape)
    )
}
