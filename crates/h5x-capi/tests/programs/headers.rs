//! The generated headers, alone and beside the stock ones.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use xtask::interface::{Definition, Interface, Support, is_public};

use crate::{Installation, TESTS, run, trial};

type Names = BTreeSet<String>;

/// In turn: the stock macro names something that does not exist, ours takes a pointer to `const`,
/// and ours has only the one request that h5x answers.
const UNLIKE: [&str; 3] = ["H5FD_MIRROR", "H5Pset_mdc_config", "H5VL_file_get_args_t"];
pub(crate) const STRICT: [&str; 5] = ["-fsyntax-only", "-pedantic", "-Wall", "-Wextra", "-Werror"];
const NEED_MPI: [&str; 2] = ["H5parallel.h", "H5VLrados_public.h"];

/// Each header can be the only one that a C99 program includes.
pub(crate) fn compile(ours: &Installation) -> Result<()> {
    for header in fs::read_dir(ours.prefix.join("include"))? {
        let header = header?.path();
        if NEED_MPI.iter().any(|name| header.ends_with(name)) {
            continue;
        }
        let mut compiler = ours.compiler("cc");
        compiler.args(STRICT).args(["-std=c99", "-include"]).arg(header);
        compiler.args(["-include", "stddef.h"]);
        run(compiler.args(["-xc", "/dev/null"]))?;
    }
    run(both_headers(ours, "cc").args(STRICT).args(["-std=c99", "-xc", "/dev/null"])).map(drop)
}

pub(crate) fn comparisons(ours: &Installation, stock: &Installation) -> Vec<Trial> {
    type Comparison = fn(&Installation, &Installation) -> Result<()>;
    let all: [(_, Comparison); 3] =
        [("complete", complete), ("agree", agree), ("versions", versions)];
    let make = |(name, compare): (_, Comparison)| {
        let (ours, stock) = (ours.clone(), stock.clone());
        trial(format!("headers::{name}"), move || compare(&ours, &stock))
    };
    all.map(make).into()
}

fn both_headers(installation: &Installation, compiler: &str) -> Command {
    let mut compiler = installation.compiler(compiler);
    compiler.args(["-include", "hdf5.h", "-include", "hdf5_hl.h"]);
    compiler
}

fn preprocess(installation: &Installation, options: &[&str]) -> Result<String> {
    run(both_headers(installation, "cc")
        .args(["-E", "-P"])
        .args(options)
        .args(["-xc", "/dev/null"]))
}

/// What HDF5's macros stand for. One with parameters has them in its name.
fn macros(installation: &Installation, option: &str) -> Result<BTreeMap<String, String>> {
    let text = preprocess(installation, &["-dM", option])?;
    let pairs = text.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
    let own = pairs.filter(|(name, _)| is_public(name));
    Ok(own.map(|(name, body)| (name.into(), body.into())).collect())
}

/// HDF5's names of macros, functions, variables, types and constants.
fn names(installation: &Installation) -> Result<Names> {
    let macros: Vec<_> = macros(installation, "-w")?.into_keys().collect();
    let text = preprocess(installation, &[])? + &macros.join(" ");
    let words = text.split(|mark: char| !mark.is_ascii_alphanumeric() && mark != '_');
    Ok(words.filter(|word| is_public(word)).map(String::from).collect())
}

/// Whether `name` fits a pattern, in which a `*` stands for anything.
fn fits(name: &str, pattern: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == pattern,
    }
}

/// We offer every name that the stock headers do, but for those that are left out on purpose.
pub(crate) fn complete(ours: &Installation, stock: &Installation) -> Result<()> {
    let lines = include_str!("left_out.txt").lines().filter(|line| !line.starts_with('#'));
    let patterns: Vec<_> = lines.flat_map(str::split_whitespace).collect();
    let mut missing = &names(stock)? - &names(ours)?;
    for call in Interface::of("h5x-capi")?.calls {
        if matches!(call.item.support, Support::Refused(Some(_))) {
            missing.remove(&call.name);
        }
    }
    missing.retain(|name| !patterns.iter().any(|pattern| fits(name, pattern)));
    ensure!(missing.is_empty(), "our headers lack: {}", Vec::from_iter(missing).join(" "));
    Ok(())
}

/// Statements that print the fields of `record`, and of inner records without a `common` name.
fn probe_fields(
    interface: &Interface,
    common: &Names,
    name: &str,
    path: &str,
    record: &Definition,
) -> String {
    let Definition::Record(_, fields) = record else { return String::new() };
    let mut statements = String::new();
    // Programs do not look into a reference.
    if name == "H5R_ref_t" {
        return statements;
    }
    for field in fields {
        let path = format!("{path}{}", field.name);
        statements +=
            &match interface.record(&field.item).filter(|inner| !common.contains(&inner.name)) {
                Some(inner) => {
                    let inner =
                        probe_fields(interface, common, name, &format!("{path}."), &inner.item);
                    format!("FIELD({name}, {path})\n{inner}")
                }
                None => format!("TYPED_FIELD({name}, {path})\n"),
            };
    }
    statements
}

/// A statement for each name, which prints its prototype, layout or value.
fn probes(ours: &Installation, common: &Names) -> Result<BTreeMap<String, String>> {
    let mut probes = BTreeMap::new();
    let mut add = |kind: &str, name: &str, more: &str| {
        probes.entry(name.to_owned()).or_insert(format!("{kind}({name})\n{more}"));
    };
    for interface in [Interface::of("h5x-capi")?, Interface::of("h5x-hl")?] {
        for call in &interface.calls {
            let names = call.item.twin.iter().chain(&call.item.aliases).chain([&call.name]);
            names.for_each(|name| add("DECLARED", name, ""));
        }
        interface.variables.iter().for_each(|variable| add("DECLARED", &variable.name, ""));
        for known in &interface.types {
            add(
                "TYPE",
                &known.name,
                &probe_fields(&interface, common, &known.name, "", &known.item),
            );
            if let Definition::Enum(constants) = &known.item {
                constants.iter().for_each(|(name, _)| add("VALUE", name, ""));
            }
        }
    }
    let no_values = ["H5OPEN", "H5_DLLVAR", "H5E_*_TRY", "H5FD_FLMAP_*", "*_wrap"];
    for (name, body) in macros(ours, "-w")? {
        let is_version = body.strip_prefix(&name).is_some_and(|number| number.len() == 1);
        if name.ends_with("_t") {
            add("TYPE", &name, "");
        } else if !body.is_empty() && !is_version && !no_values.iter().any(|no| fits(&name, no)) {
            add("VALUE", &name, "");
        }
    }
    for scalar in "hid_t herr_t htri_t hbool_t hsize_t hssize_t haddr_t".split(' ') {
        add("TYPE", scalar, "");
    }
    Ok(probes)
}

/// What both offer has the same prototype, layout or value.
fn agree(ours: &Installation, stock: &Installation) -> Result<()> {
    run(both_headers(ours, "c++").args(STRICT).args(["-std=c++11", "-xc++", "/dev/null"]))?;
    let common = &names(ours)? & &names(stock)?;
    let mut probes = probes(ours, &common)?;
    probes.retain(|name, _| common.contains(name) && !UNLIKE.contains(&name.as_str()));
    let folder = tempfile::tempdir()?;
    let (source, program) = (folder.path().join("probe.cpp"), folder.path().join("probe"));
    let statements: String = probes.into_values().collect();
    fs::write(
        &source,
        format!("#include \"{TESTS}/programs/probe.h\"\nint main() {{\n{statements}}}"),
    )?;
    // Both run on one library, so that a macro for an id is equal if it names the same variable.
    let output = |headers: &Installation| {
        run(stock
            .link(headers.compiler("c++").arg("-std=c++17").arg(&source).arg("-o").arg(&program)))?;
        run(stock.serve(&mut Command::new(&program)))
    };
    let (found, expected) = (output(ours)?, output(stock)?);
    ensure!(expected.lines().count() > 2000, "too little was compared:{expected}");
    let pairs = found.lines().zip(expected.lines()).filter(|(found, expected)| found != expected);
    let differences: String = pairs.map(|(a, b)| format!("\n ours {a}\nstock {b}")).collect();
    ensure!(found == expected, "the headers differ:{differences}");
    Ok(())
}

/// Each release's interface selects the same versions.
fn versions(ours: &Installation, stock: &Installation) -> Result<()> {
    let releases = ["16", "18", "110", "112", "114", "200"].map(|it| format!("-DH5_USE_{it}_API"));
    for option in releases.iter().map(String::as_str).chain(["-w", "-DH5Oget_info_vers=2"]) {
        let found = macros(ours, option)?;
        for (name, body) in macros(stock, option)? {
            let is_constant = name == name.to_uppercase();
            if name.ends_with("_vers")
                || (!is_constant && body.replace(['1', '2', '3'], "") == name)
            {
                ensure!(found.get(&name) == Some(&body), "with {option}, {name} is not {body}");
            }
        }
    }
    Ok(())
}
