//! The C headers.
//!
//! A header is its template, if it has one, and what the source declares in its family. That takes
//! the place of the template's line `@DECLARATIONS@`, or else follows the template.

mod declare;
mod types;
mod value;
mod versions;

use anyhow::{Context, Result};

use self::declare::{Declarer, name_of};
use crate::Files;
use crate::interface::{FAMILIES, Interface, Named, Parallel, Support, family, is_public};

const WIDTH: usize = 100;

/// Headers that programs include by name, and whose content the others have.
const FORWARDED: &str = "H5api_adpt H5Epubgen H5ESdevelop H5FDcore H5FDdevelop H5FDdirect \
    H5FDfamily H5FDlog H5FDmpi H5FDmpio H5FDmulti H5FDros3 H5FDsec2 H5FDstdio H5Idevelop \
    H5Ldevelop H5Tdevelop H5TSdevelop H5VLnative H5Zdevelop";

pub(crate) fn generate(
    library: &Interface,
    high_level: &Interface,
    parallel: &Parallel,
) -> Result<Files> {
    let mut bodies = Files::new();
    bodies.insert("H5types.h".into(), types::define(library, |_| true)?);
    bodies.insert("H5version.h".into(), versions::macros());
    let (mut all, mut all_high_level) = (String::new(), String::new());
    for &own in FAMILIES {
        let name = format!("H5{own}public.h");
        let is_high_level = high_level.calls.iter().any(|call| family(&call.name) == own);
        let body = if is_high_level {
            all_high_level += &format!("#include \"{name}\"\n");
            let types = types::define(high_level, |name| family(name) == own)?;
            format!("#include \"hdf5.h\"\n{types}{}", declarations(high_level, own)?)
        } else {
            all += &format!("#include \"{name}\"\n");
            // Programs that include one family's header expect those that it builds on.
            let start = if own.is_empty() { "" } else { "#include \"hdf5.h\"\n" };
            format!("{start}{}", declarations(library, own)?)
        };
        bodies.insert(name, body);
    }
    bodies.extend([("hdf5.h".into(), all), ("hdf5_hl.h".into(), all_high_level)]);
    for (name, part) in [("H5parallel.h", &parallel.mpi), ("H5VLrados_public.h", &parallel.rados)] {
        let families = FAMILIES.iter().map(|own| declarations(part, own));
        let families = families.collect::<Result<Vec<_>>>()?;
        let filled = families.iter().map(|text| text.trim()).filter(|text| !text.is_empty());
        bodies.insert(name.into(), filled.map(|text| format!("\n{text}\n")).collect());
    }
    for name in FORWARDED.split(' ') {
        bodies.insert(format!("{name}.h"), "#include \"hdf5.h\"\n".into());
    }
    for (name, template) in crate::templates("include")? {
        let body = bodies.entry(name).or_default();
        *body = match template.split_once("@DECLARATIONS@\n") {
            Some((before, after)) => format!("{before}{body}{after}"),
            None => format!("{body}\n{template}"),
        };
    }
    Ok(bodies.iter().map(|(name, body)| (name.clone(), frame(name, body))).collect())
}

/// Adds the guard, and C's linkage for all that follows the last `#include`.
fn frame(name: &str, body: &str) -> String {
    let guard = name.replace(".h", "_H").replace("hdf5_hl", "HDF5_HL").replace("hdf5", "HDF5");
    let last_include = body.rfind("#include").and_then(|at| Some(at + body[at..].find('\n')?));
    let has_code = body.contains(";\n");
    let (includes, rest) = body.split_at(last_include.filter(|_| has_code).unwrap_or(0));
    let in_cpp = |line| format!("#ifdef __cplusplus\n{line}\n#endif");
    let (open, close) = (in_cpp("extern \"C\" {"), in_cpp("}"));
    let parts =
        [includes, if has_code { &open } else { "" }, rest, if has_code { &close } else { "" }];
    let parts: Vec<_> =
        parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()).collect();
    format!(
        "/* Part of h5x. Written by `cargo xtask headers`: do not edit. */\n\
         #ifndef {guard}\n#define {guard}\n\n{}\n\n#endif\n",
        parts.join("\n\n")
    )
}

/// The constants, variables and calls of the family `own`.
fn declarations(interface: &Interface, own: &str) -> Result<String> {
    let is_own = |name: &str| is_public(name) && family(name) == own;
    let (declarer, mut text) = (Declarer(interface), String::from("\n"));
    for Named { name, doc, item } in interface.constants.iter().filter(|it| is_own(&it.name)) {
        let value = value::constant(interface, &item.0, &item.1).context(name.clone())?;
        text += &format!("{}#define {name} {value}\n", comment(doc));
    }
    text += "\n";
    for Named { name, item, .. } in interface.variables.iter().filter(|it| is_own(&it.name)) {
        text += &format!("extern {};\n", declarer.declare(item, name).context(name.clone())?);
        if name_of(item).is_some_and(|(name, _)| name == "hid_t") {
            text += &format!("#define {} (H5OPEN {name})\n", id_macro(name));
        }
    }
    for Named { name, doc, item } in interface.calls.iter().filter(|it| is_own(&it.name)) {
        let Some(signature) = &item.signature else { continue };
        let declare = |name: &str, is_twin| {
            let prototype = declarer.prototype(name, signature, is_twin).context(name.to_owned());
            prototype.map(|prototype| fold(&(prototype + ";")) + "\n")
        };
        let note = match item.support {
            Support::Works => "",
            Support::Hint => " (No effect.)",
            Support::Refused(_) => " (Always fails.)",
        };
        text += &format!("\n{}{}", comment(&format!("{doc}{note}")), declare(name, false)?);
        for alias in item.aliases.iter().filter(|alias| !versions::has_macro(alias)) {
            text += &declare(alias, false)?;
        }
        if let Some(twin) = &item.twin {
            text += &declare(twin, true)?;
        }
        if let Some(twin) = item.twin.iter().chain([name]).find(|name| name.ends_with("_async")) {
            text += &format!("#define {twin}(...) {twin}(H5_CALL_SITE_, __VA_ARGS__)\n");
            text += &format!("#define {twin}_wrap H5_NO_EXPAND({twin})\n");
        }
    }
    Ok(text.replace("\n\n\n", "\n\n").replace("\n\n\n", "\n\n"))
}

/// The name by which programs use the id in `variable`.
fn id_macro(variable: &str) -> String {
    let stem = variable.trim_end_matches("_g").trim_end_matches("_id");
    match stem.trim_end_matches("_ID").split_at_checked("H5P_CLS_".len()) {
        Some(("H5P_CLS_", class)) => format!("H5P_{class}"),
        Some(("H5P_LST_", class)) => format!("H5P_{class}_DEFAULT"),
        _ => stem.into(),
    }
}

/// Breaks `line` after some `separator`s, so that it fits the width if it can.
fn wrap(line: &str, separator: &str, indent: &str) -> String {
    let (mut text, mut column) = (String::new(), 0);
    for part in line.split_inclusive(separator) {
        if column > 0 && column + part.trim_end().len() > WIDTH {
            text = format!("{}\n{indent}", text.trim_end());
            column = indent.len();
        }
        text += part;
        column += part.len();
    }
    text
}

/// Breaks long declarations between their parameters.
fn fold(code: &str) -> String {
    code.lines().map(|line| wrap(line, ", ", "        ")).collect::<Vec<_>>().join("\n")
}

/// A comment with its line's end, or nothing.
fn comment(doc: &str) -> String {
    let doc = doc.trim().replace("*/", "* /").replace("/*", "/ *");
    if doc.is_empty() { doc } else { wrap(&format!("/* {doc} */"), " ", " * ") + "\n" }
}
