//! `h5x completions`.

use std::process::Command;

use tempfile::tempdir;

use crate::run;
use crate::sample::{build, subgroup, write_samples};

#[test]
fn commands_flags_and_objects_are_offered() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    build(&folder.path().join("odd.h5"), |root| {
        ["a\nb", "a\x1b", "a温"].into_iter().for_each(|name| drop(subgroup(root, name)));
    });
    for (typed, expected) in [
        ("re", "repack\nrecover\n"),
        ("help pl", "plot\n"),
        ("plot --m", "--max\n--min\n"),
        ("export sample.h5 n", "numbers/\n"),
        ("export sample.h5 /numbers/g", "/numbers/grid\n"),
        ("export sample.h5 /numbers/grid ", ""),
        ("rm -r sample.h5 links mixed/fr", "mixed/free text\n"),
        ("tree sample.h5/m", "sample.h5/mixed/\n"),
        ("tree odd.h5/", "odd.h5/a温/\n"),
        ("tree sam", ""),
    ] {
        let offered = run(folder.path(), &format!("completions --for {typed}"));
        assert_eq!(offered, (0, expected.to_owned(), String::new()), "{typed}");
    }
}

#[test]
fn the_script_for_bash_asks_the_command() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let script = r#"eval "$("$0" completions bash)"
        COMP_WORDS=(h5x plot sample.h5 'mixed/free\ t') COMP_CWORD=3
        _h5x "$0" 'mixed/free\ t'
        printf '<%s>' "${COMPREPLY[@]}""#;
    let mut bash = Command::new("bash");
    bash.args(["-c", script, env!("CARGO_BIN_EXE_h5x")]).current_dir(&folder);
    assert_eq!(bash.output().unwrap().stdout, b"<mixed/free text>");
    assert_eq!(run(folder.path(), "completions csh").0, 1);
}
