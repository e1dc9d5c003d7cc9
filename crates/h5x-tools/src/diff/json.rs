//! The report as JSON, written finding by finding.

use std::io::Write;

use h5x_core::{Error, Value};
use serde_json::{Value as Data, json};

use super::objects::Context;
use super::stock::DIGITS;
use super::{Comparison, Extreme, Failure, Mismatch, Operand, Options, Outcome, Verdict};

/// Compares the operands and writes one JSON object. `on_error` hears of what is unreadable.
pub fn write_json(
    operands: [&Operand; 2],
    options: &Options,
    out: &mut dyn Write,
    on_error: &mut dyn FnMut(&Error),
) -> Result<Verdict, Failure> {
    let context = Context::new(operands, options)?;
    write!(out, "{{\"files\":{},\"findings\":[", json!(operands.map(Operand::file_name)))?;
    let mut separator = "";
    let verdict = context.run(|comparisons| {
        for found in comparisons.iter().filter(|found| found.is_remarkable()) {
            if let Outcome::Unreadable(error) = &found.outcome {
                on_error(error);
            }
            write!(out, "{}\n{}", std::mem::replace(&mut separator, ","), finding(found))?;
        }
        Ok::<_, Failure>(())
    })?;
    let name = ["equal", "different", "unreadable"][verdict as usize];
    writeln!(out, "\n],\"verdict\":\"{name}\"}}")?;
    Ok(verdict)
}

fn finding(found: &Comparison) -> Data {
    let outcome = match found.outcome {
        Outcome::Equal => "equal",
        Outcome::OnlyIn(side) => ["only_in_first", "only_in_second"][side as usize - 1],
        Outcome::Values(_) => "values",
        Outcome::Kinds(_) | Outcome::NotComparable(_) => "not_comparable",
        Outcome::Definitions(_) => "definition",
        Outcome::Dangling(_) => "dangling",
        Outcome::Storage => "storage",
        Outcome::Unreadable(_) => "unreadable",
    };
    let mut fields = json!({
        "paths": found.paths.each_ref().map(|path| String::from_utf8_lossy(path)),
        "attribute": found.attribute.as_deref().map(String::from_utf8_lossy),
        "kind": found.kind.name(),
        "outcome": outcome,
        "message": found.outcome.to_string(),
        "notes": found.notes.iter().map(ToString::to_string).collect::<Vec<_>>(),
    });
    if let Outcome::Values(differences) = &found.outcome {
        let extreme = |e: &Extreme| json!({ "error": float(e.error), "position": e.position });
        fields["count"] = differences.count.into();
        fields["shape"] = json!(differences.shape);
        fields["largest_absolute"] = differences.largest_absolute.as_ref().map(extreme).into();
        fields["largest_relative"] = differences.largest_relative.as_ref().map(extreme).into();
        fields["examples"] = differences.examples.iter().map(example).collect();
    }
    fields
}

/// JSON has no numbers for infinities and NaN.
fn float(value: f64) -> Data {
    if value.is_finite() { value.into() } else { value.to_string().into() }
}

fn example(mismatch: &Mismatch) -> Data {
    let values =
        mismatch.values.iter().zip(mismatch.texts(DIGITS)).map(|(value, text)| match *value {
            Value::Integer(n) => serde_json::Number::from_i128(n).map_or(text.into(), Data::Number),
            Value::Float(value) => float(value),
            Value::Complex(real, imaginary) => json!([float(real), float(imaginary)]),
            _ => text.into(),
        });
    json!({ "position": mismatch.position, "values": values.collect::<Data>() })
}
