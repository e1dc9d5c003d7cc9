//! The report in the layout of `h5diff`.

use std::io::{self, Write};

use h5x_core::format::{Class, Datatype};
use h5x_core::{Error, Value, printable};

use super::objects::Context;
use super::pairs::Node;
use super::report::dimensions;
use super::{
    Comparison, Differences, Failure, Kind, Mismatch, Note, Operand, Options, Outcome, Verdict,
};
use crate::text::{FloatFormat, Flow, LineStyle, ddl};

/// Up to this many differences are listed without reading the data again.
const KEPT_EXAMPLES: usize = 100;
/// The significant digits of floats, and of those in rows with a relative error.
pub(super) const DIGITS: usize = 6;
const DIGITS_WITH_RATIO: usize = 10;

/// How much a text report says. The default names what differs, and counts the differences.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Whether differing values are listed.
    pub values: bool,
    /// The level, from 0 to 3, at which all objects, notes and differing values are listed.
    pub verbose: Option<u8>,
    /// The most differences to list and count for one dataset or attribute.
    pub limit: Option<u64>,
    /// Whether each count is followed by the largest errors.
    pub statistics: bool,
    /// Whether to leave out the closing notice about objects that are not comparable.
    pub omit_notice: bool,
}

/// Compares the operands and writes the report as it goes. `on_error` hears of what is unreadable.
pub fn write_text(
    operands: [&Operand; 2],
    options: &Options,
    style: Style,
    out: &mut dyn Write,
    on_error: &mut dyn FnMut(&Error),
) -> Result<Verdict, Failure> {
    let style = Style { values: style.values || style.verbose.is_some(), ..style };
    let examples = if style.values { KEPT_EXAMPLES } else { 0 };
    let options = Options { examples, ..options.clone() };
    let context = &Context::new(operands, &options)?;
    let mut printer =
        Printer { context, style, out, is_first: true, has_strays: false, has_clashes: false };
    if style.verbose.is_some() {
        printer.object_table()?;
    }
    let verdict = context.run(|comparisons| {
        for comparison in &comparisons {
            if let Outcome::Unreadable(error) = &comparison.outcome {
                printer.out.flush()?;
                on_error(error);
            }
        }
        printer.object(&comparisons)
    })?;
    printer.closing()?;
    Ok(verdict)
}

struct Printer<'a> {
    context: &'a Context<'a>,
    style: Style,
    out: &'a mut dyn Write,
    /// Whether the operands themselves are being reported.
    is_first: bool,
    /// Whether something is in only one file.
    has_strays: bool,
    /// Whether something is not comparable.
    has_clashes: bool,
}

fn mark(is_present: bool) -> char {
    if is_present { 'x' } else { ' ' }
}

impl Printer<'_> {
    fn object_table(&mut self) -> Result<(), Failure> {
        let mut pairs = self.context.pairs()?;
        let is_group = |node: &Node| node.kind() == Some(Kind::Group);
        let Some(root) = pairs.next().filter(|root| root.nodes.iter().all(is_group)) else {
            return Ok(());
        };
        if self.style.verbose >= Some(3) {
            let [a, b] = self.context.operands.map(Operand::file_name);
            writeln!(self.out, "file1: {a}\nfile2: {b}")?;
        }
        let are_files = root.paths.iter().all(|path| path == b"/");
        let (title, name) =
            if are_files { ("file1     file2", "/") } else { ("group1   group2", "") };
        writeln!(self.out, "\n{title}\n{:-<39}\n    x      x    {name:15}", "")?;
        while let Some(pair) = pairs.next() {
            let [a, b] = pair.nodes.each_ref().map(|node| mark(node.kind().is_some()));
            writeln!(self.out, "{a:>5} {b:>6}    {:15}", printable(pairs.path()))?;
        }
        Ok(writeln!(self.out)?)
    }

    fn object(&mut self, comparisons: &[Comparison]) -> Result<(), Failure> {
        let Some((own, attributes)) = comparisons.split_first() else { return Ok(()) };
        self.comparison(own)?;
        self.is_first = false;
        let has_attributes = matches!(own.kind, Kind::Group | Kind::Dataset | Kind::Datatype)
            && !matches!(
                own.outcome,
                Outcome::OnlyIn(_) | Outcome::Kinds(_) | Outcome::Dangling(_)
            );
        if has_attributes && self.style.verbose >= Some(1) {
            self.attribute_table(attributes)?;
        }
        attributes.iter().try_for_each(|attribute| self.comparison(attribute))
    }

    fn attribute_table(&mut self, attributes: &[Comparison]) -> io::Result<()> {
        let is_listed = self.style.verbose == Some(2);
        if is_listed {
            writeln!(self.out, "   obj1   obj2\n {:-<38}", "")?;
        }
        let mut counts = [0; 3];
        for attribute in attributes.iter().filter(|found| found.kind == Kind::Attribute) {
            let only =
                if let Outcome::OnlyIn(side) = attribute.outcome { side as usize } else { 0 };
            counts[only] += 1;
            if is_listed {
                let ([name, _], a, b) = (attribute.labels(), mark(only != 2), mark(only != 1));
                writeln!(self.out, "{a:>5} {b:>6}    {name:15}")?;
            }
        }
        let [common, a, b] = counts;
        writeln!(
            self.out,
            "Attributes status:  {common} common, {a} only in obj1, {b} only in obj2"
        )
    }

    fn comparison(&mut self, found: &Comparison) -> Result<(), Failure> {
        let (verbose, is_attribute) = (self.style.verbose, found.kind == Kind::Attribute);
        let is_always_shown = match found.kind {
            Kind::Attribute | Kind::Dataset => self.style.values,
            _ => verbose.is_some(),
        };
        let has_notes = !found.notes.is_empty()
            && (verbose.is_some() || (self.context.options.strict && found.is_remarkable()));
        if found.verdict() == Verdict::Equal && !is_always_shown && !has_notes {
            return Ok(());
        }
        let names = found.paths.each_ref().map(|path| match &found.attribute {
            Some(name) => format!("{} of <{}>", printable(name), printable(path)),
            None => printable(path),
        });
        let [a, b] = &names;
        match &found.outcome {
            Outcome::Unreadable(_) => return Ok(()),
            &Outcome::OnlyIn(side) => {
                self.has_strays = true;
                let is_in_table = if is_attribute { verbose == Some(2) } else { verbose.is_some() };
                if !is_in_table {
                    let (kind, name) = (found.kind.name(), &names[side as usize - 1]);
                    writeln!(self.out, "only in file{}: {kind} <{name}>", side as u8)?;
                }
                return Ok(());
            }
            &Outcome::Dangling(side) => {
                let name = &names[side as usize - 1];
                writeln!(self.out, "obj{} <{name}> is a dangling link.", side as u8)?;
                return Ok(writeln!(self.out, "1 differences found")?);
            }
            Outcome::Equal if found.kind == Kind::DanglingLink && self.is_first => {
                writeln!(
                    self.out,
                    "obj1 <{a}> is a dangling link.\nobj2 <{b}> is a dangling link."
                )?;
            }
            Outcome::Kinds(kinds) => {
                let [x, y] = kinds.map(stock_kind);
                return Ok(self.clash(&format!("<{a}> is of type {x} and <{b}> is of type {y}"))?);
            }
            Outcome::NotComparable(reason) if is_attribute => {
                let owner = printable(&found.paths[0]);
                return Ok(self.clash(&format!("{reason} (attributes of <{owner}>)"))?);
            }
            Outcome::NotComparable(reason) if !is_always_shown => return Ok(self.clash(reason)?),
            _ => {}
        }
        if is_attribute && has_notes {
            self.notes(found)?;
        }
        if !is_attribute && verbose >= Some(1) {
            writeln!(self.out)?;
        }
        writeln!(self.out, "{:7}: <{a}> and <{b}>", found.kind.name())?;
        if found.has_virtual && verbose.is_some() {
            writeln!(self.out, "Warning: <{a}> or <{b}> is a virtual dataset")?;
        }
        if !is_attribute && has_notes {
            self.notes(found)?;
        }
        match &found.outcome {
            Outcome::Values(differences) => return self.differences(found, differences, names),
            Outcome::Definitions(_) if verbose.is_none() => return Ok(()),
            Outcome::NotComparable(reason) => self.clash(reason)?,
            _ => {}
        }
        Ok(writeln!(self.out, "{} differences found", found.verdict() as u8)?)
    }

    fn clash(&mut self, reason: &str) -> io::Result<()> {
        self.has_clashes = true;
        writeln!(self.out, "Not comparable: {}", reason.replace("] and <", "]\nand <"))
    }

    fn notes(&mut self, found: &Comparison) -> io::Result<()> {
        for note in &found.notes {
            let (title, property, values) = match note {
                Note::Datatype(types) => {
                    ("storage datatype", "file datatype", types.each_ref().map(number_type))
                }
                Note::MaxShape(shapes) => {
                    let shapes = shapes.each_ref().map(|shape| Some(dimensions(shape)));
                    ("maximum dimensions", "max dimensions", shapes)
                }
            };
            writeln!(self.out, "Warning: different {title}")?;
            if let ([a, b], [Some(x), Some(y)]) = (found.labels(), values) {
                writeln!(self.out, "<{a}> has {property} {x}\n<{b}> has {property} {y}")?;
            }
        }
        Ok(())
    }

    fn differences(
        &mut self,
        found: &Comparison,
        differences: &Differences,
        names: [String; 2],
    ) -> Result<(), Failure> {
        let count = differences.count.min(self.style.limit.unwrap_or(u64::MAX));
        if let Some(values) = found.values.as_ref().filter(|_| self.style.values) {
            let [x, y] = values.sides.each_ref().map(|side| match side.space.shape() {
                [] => "H5S_SCALAR".to_owned(),
                shape => dimensions(shape),
            });
            let [a, b] = names.each_ref().map(|name| match found.attribute {
                Some(_) => name,
                None => name.rsplit('/').next().unwrap_or(name),
            });
            let with_ratio = self.context.options.relative.is_some();
            let starts_with_number =
                differences.examples.first().is_some_and(|first| first.distance(DIGITS).is_some());
            let (last, rule) = if with_ratio && starts_with_number {
                ("difference      relative       ", 72)
            } else {
                ("difference          ", 60)
            };
            writeln!(self.out, "size:           {x}           {y}")?;
            writeln!(self.out, "position        {a:15} {b:15} {last}\n{:-<rule$}", "")?;
            let mut print = |mismatch: &Mismatch| row(self.out, mismatch, with_ratio);
            match differences.examples.get(..count.try_into().unwrap_or(usize::MAX)) {
                Some(kept) => kept.iter().try_for_each(print)?,
                None => values.list(self.context, differences, count, &mut print)?,
            }
        }
        writeln!(self.out, "{count} differences found")?;
        for line in differences.extremes().filter(|_| self.style.statistics) {
            writeln!(self.out, "{line}")?;
        }
        Ok(())
    }

    fn closing(&mut self) -> io::Result<()> {
        if self.has_strays && self.style.verbose.is_none() {
            writeln!(self.out, "Files do not have the same set of objects.")?;
            writeln!(self.out, "Use -v for a list of objects.")?;
        }
        if self.has_clashes && !self.style.omit_notice {
            writeln!(self.out, "{0:-<32}\nSome objects are not comparable\n{0:-<32}", "")?;
        }
        Ok(())
    }
}

impl Differences {
    /// A line for each of the largest errors.
    pub(super) fn extremes(&self) -> impl Iterator<Item = String> {
        let both = [("absolute", &self.largest_absolute), ("relative", &self.largest_relative)];
        both.into_iter().filter_map(|(name, extreme)| {
            let (error, at) =
                extreme.as_ref().map(|e| (general(e.error), position(&e.position)))?;
            Some(format!("largest {name} error {error} at {at}"))
        })
    }
}

fn stock_kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Group => "H5G_GROUP",
        Kind::Dataset => "H5G_DATASET",
        Kind::Datatype => "H5G_TYPE",
        Kind::SoftLink => "H5G_LINK",
        _ => "H5G_UDLINK",
    }
}

fn number_type(datatype: &Datatype) -> Option<String> {
    matches!(datatype.class, Class::Integer(_) | Class::Float(_) | Class::Bitfield(_)).then(|| {
        let mut line = Vec::new();
        ddl::datatype(&mut Flow::new(LineStyle::DDL, 0), &mut Vec::new(), &mut line, datatype);
        printable(&line)
    })
}

/// A number as C's `%g` prints it.
fn general(value: f64) -> String {
    with_digits(value, DIGITS)
}

fn with_digits(value: f64, digits: usize) -> String {
    let mut text = Vec::new();
    FloatFormat::general(digits).push(&mut text, value.into());
    String::from_utf8_lossy(&text).into_owned()
}

fn complex(real: f64, imaginary: f64) -> String {
    let sign = if imaginary.is_sign_negative() { "" } else { "+" };
    format!("{}{sign}{}i", general(real), general(imaginary))
}

pub(super) fn position(coordinates: &[u64]) -> String {
    coordinates
        .iter()
        .fold("[ ".to_owned(), |text, at| text + itoa::Buffer::new().format(*at) + " ")
        + "]"
}

impl Mismatch {
    /// The two values as text. Floats that would look alike get all their digits.
    pub(super) fn texts(&self, digits: usize) -> [String; 2] {
        let texts = self.values.each_ref().map(|value| match value {
            Value::Integer(integer) => integer.to_string(),
            Value::Float(float) => with_digits(*float, digits),
            Value::Complex(real, imaginary) => complex(*real, *imaginary),
            Value::Bytes(bytes) => match bytes[..] {
                [byte @ (b'"' | b'\\' | b'\n' | b'\r' | b'\t')] => byte.escape_ascii().to_string(),
                [byte @ b' '..=b'~'] => char::from(byte).into(),
                _ => bytes.iter().map(|byte| format!("\\{byte:03o}")).collect(),
            },
            other => other.as_str().unwrap_or_default().to_owned(),
        });
        match self.values {
            [Value::Float(a), Value::Float(b)] if texts[0] == texts[1] => {
                [a, b].map(|x| format!("{x:?}"))
            }
            _ => texts,
        }
    }

    /// How far apart the values are, if they are numbers.
    pub(super) fn distance(&self, digits: usize) -> Option<String> {
        match self.values {
            [Value::Integer(a), Value::Integer(b)] => Some(a.abs_diff(b).to_string()),
            [Value::Complex(a, b), Value::Complex(c, d)] => {
                Some(complex((a - c).abs(), (b - d).abs()))
            }
            _ => self.gap.map(|gap| with_digits(gap.absolute, digits)),
        }
    }
}

fn row(out: &mut dyn Write, mismatch: &Mismatch, with_ratio: bool) -> io::Result<()> {
    let digits = if with_ratio { DIGITS_WITH_RATIO } else { DIGITS };
    let at =
        if mismatch.position.is_empty() { " ".repeat(6) } else { position(&mismatch.position) };
    let [a, b] = mismatch.texts(digits);
    let Some(distance) = mismatch.distance(digits) else {
        return match mismatch.values[0] {
            Value::Bytes(_) => writeln!(out, "{at}            {a}            {b}"),
            _ => writeln!(out, "{at}          {a:16} {b:17}"),
        };
    };
    write!(out, "{at}          {a:15} {b:15} {distance:15}")?;
    let ratio = |a: f64, b: f64| if a == b { 0.0 } else { ((a - b) / a).abs() };
    match (mismatch.gap, &mismatch.values) {
        _ if !with_ratio => writeln!(out),
        (_, [first, _]) if first.as_f64() == Some(0.0) => writeln!(out, " not comparable"),
        (_, &[Value::Complex(a, b), Value::Complex(c, d)]) => {
            let [real, imaginary] = [ratio(a, c), ratio(b, d)].map(|x| with_digits(x, digits));
            writeln!(out, " ({real:14},{imaginary:>14})")
        }
        (gap, &[Value::Integer(a), Value::Integer(b)]) => {
            writeln!(out, " {:<14.6}", gap.map_or(ratio(a as f64, b as f64), |gap| gap.relative))
        }
        (Some(gap), [Value::Integer(_), _]) => writeln!(out, " {:<14.6}", gap.relative),
        (Some(gap), _) => writeln!(out, " {:14}", with_digits(gap.relative, digits)),
        (None, _) => writeln!(out),
    }
}
