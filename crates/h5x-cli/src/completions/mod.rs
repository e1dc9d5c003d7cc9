//! `h5x completions`: a small script for each shell, which asks this command what may come next.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitCode};

use h5x_core::format::LinkTarget;
use h5x_core::{File, ObjectKind, Order, printable};

use crate::stock::{self, Stop};
use crate::{COMMANDS, report};

const HELP: &str = "\
Prints a script that completes commands, flags, and the paths of objects within files.

Usage: h5x completions bash|zsh|fish

  -h, --help  Print this

Examples:
  h5x completions bash > ~/.local/share/bash-completion/completions/h5x
  h5x completions fish > ~/.config/fish/completions/h5x.fish
  echo 'source <(h5x completions zsh)' >> ~/.zshrc
";

const SCRIPTS: [(&str, &str); 3] = [
    ("bash", include_str!("h5x.bash")),
    ("zsh", include_str!("h5x.zsh")),
    ("fish", include_str!("h5x.fish")),
];

/// Nobody reads a longer list, and each of its objects is opened.
const MOST_OBJECTS: usize = 10_000;

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    let print = |text: &str| report::finish(io::stdout().write_all(text.as_bytes()).map(|()| true));
    let words: Vec<_> = args.iter().map(|arg| arg.to_string_lossy()).collect();
    let words: Vec<_> = words.iter().map(|word| &**word).collect();
    match (&words[..], SCRIPTS.iter().find(|(shell, _)| words == [*shell])) {
        (_, Some((_, script))) => print(script),
        (["--for", before @ .., current], _) => {
            let mut found = candidates(before, current).unwrap_or_default();
            found.retain(|word| word.starts_with(current));
            print(&found.iter().flat_map(|word| [word, "\n"]).collect::<String>())
        }
        (["-h" | "--help"], _) => stock::stop(("completions", HELP), Stop::Help),
        _ => stock::stop(("completions", HELP), "name bash, zsh or fish".to_owned().into()),
    }
}

/// What may stand where `current` is being typed. Without any, the shell offers files.
fn candidates(before: &[&str], current: &str) -> Option<Vec<String>> {
    let is_file = |word: &&str| Path::new(word).is_file();
    match before {
        [] | ["help"] => Some(COMMANDS.iter().map(|command| command.name.to_owned()).collect()),
        [command, ..] if current.starts_with('-') => flags(command),
        ["completions"] => Some(SCRIPTS.iter().map(|(name, _)| (*name).to_owned()).collect()),
        ["export" | "plot" | "watch", .., file] if is_file(file) => objects(file, "", current),
        ["rm" | "mv" | "mkgrp", rest @ ..] => {
            objects(rest.iter().copied().find(is_file)?, "", current)
        }
        ["tree" | "ls", ..] => {
            let file = current.match_indices('/').map(|(at, _)| &current[..at]).find(is_file)?;
            objects(file, file, &current[file.len()..])
        }
        _ => None,
    }
}

/// The long flags that a command's help names, which are those that it supports.
fn flags(command: &str) -> Option<Vec<String>> {
    let program = std::env::current_exe().ok()?;
    let help = Command::new(program).args(["help", command]).output().ok()?.stdout;
    let words = help.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'-');
    let flags = words.filter(|word| matches!(word, [b'-', b'-', b'a'..=b'z', ..]));
    let mut flags: Vec<_> = flags.map(printable).collect();
    flags.sort();
    flags.dedup();
    Some(flags)
}

/// The members of `file` whose paths start with `typed`, each after `prefix`.
fn objects(file: &str, prefix: &str, typed: &str) -> Option<Vec<String>> {
    let (parent, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let group = File::open_beside_writer(file)
        .ok()?
        .root()
        .ok()?
        .group(format!("/{parent}").as_bytes())
        .ok()?;
    let links = group.iter_links(Order::Name).ok()?;
    let found = links.filter(|link| link.name.starts_with(start.as_bytes())).filter_map(|link| {
        // A name with control characters must not reach the command line.
        let name = Some(printable(&link.name)).filter(|name| name.as_bytes() == link.name)?;
        let is_group = matches!(link.target, LinkTarget::Hard(_))
            && group.follow(&link).is_ok_and(|object| object.kind() == ObjectKind::Group);
        Some(format!("{prefix}{parent}{name}{}", if is_group { "/" } else { "" }))
    });
    Some(found.take(MOST_OBJECTS).collect())
}
