//! `h5x repack`.

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Stdio;

use h5x_core::format::CreationOrder;
use h5x_core::{DatasetSpec, File, GroupOptions, LayoutSpec, Order};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use crate::sample::{BYTE, build, spec, subgroup, write_samples};
use crate::{command, run};

fn entries(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn content_stays_the_same_whatever_the_flags() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    // A reference shows whichever of an object's names is stored first.
    let content = || run(folder.path(), "dump sample.h5").1.replace("/numbers/grid", "/links/hard");
    let expected = content();
    assert!(expected.contains("REGION_TYPE BLOCK"));
    for flags in [
        "-v",
        "-f SHUF -f GZIP=1 -f FLET --low=2",
        "-l CHUNK=2 -f BLOSC=ZSTD -m 8",
        "-L -c 2 -s 8 -f numbers/grid,mixed/bytes:BITSHUFFLE -l numbers/grid:CHUNK=3x5",
        "-S PAGE -G 512 -f NONE",
        "-S FSM_AGGR -G 4096 -j 0 -a 64 -t 32 -M 2048",
    ] {
        let (code, _, err) = run(folder.path(), &format!("repack {flags} sample.h5 sample.h5"));
        assert_eq!(code, 0, "{flags}: {err}");
        assert_eq!(content(), expected, "{flags}");
    }
    assert_eq!(entries(folder.path()), ["other.h5", "sample.h5"]);
}

#[test]
fn rules_reach_the_datasets_that_they_suit() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let after = |flags: &str, path: &str| {
        let (code, _, err) = run(folder.path(), &format!("repack {flags} sample.h5 out.h5"));
        assert_eq!(code, 0, "{flags}: {err}");
        run(folder.path(), &format!("tree -A out.h5/{path}")).1 + &err
    };
    fs::write(folder.path().join("rules"), "-l numbers/grid:CHUNK=9x99\n-f LZF\n").unwrap();
    for (flags, path, sign) in [
        ("-f ZSTD=5", "numbers/grid", "chunks [2, 8]  zstd(5) "),
        ("-f GZIP=1 -f /links/hard:NONE", "numbers/grid", "chunks [2, 8]  96 B\n"),
        ("-e rules", "numbers/grid", "chunks [9, 16]  lzf "),
        ("-f GZIP=1 -m 73", "numbers/floats", "[9]  72 B\n"),
        ("-l CONTI -n", "numbers/grid", "i16 [3, 16]  96 B\n"),
        ("-l COMPA -f numbers/floats:LZ4", "numbers/floats", "chunks [9]  lz4 "),
        ("-l CHUNK=2 -f GZIP=3", "numbers/grid", "chunks [2, 8]  deflate(3) "),
        ("-f SOFF=0,IN", "numbers/floats", "it keeps its filters"),
        ("--merge", "links", "external  u8 = 7"),
        ("--merge --prune", "links", "cycle/  same as /links\n├── external"),
        ("--prune", "links", "└── hard"),
    ] {
        let shown = after(flags, path);
        assert!(shown.contains(sign), "{flags}: {shown}");
    }
}

#[test]
fn a_chunked_dataset_that_can_hold_nothing_suits_any_general_rule() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("empty.h5"), |root| {
        let spec = DatasetSpec { layout: LayoutSpec::chunked(&[8]), ..spec(BYTE, &[0]) };
        root.create_dataset(b"none", &spec).unwrap();
    });
    let (code, _, err) = run(folder.path(), "repack -f GZIP=1 -l CHUNK=4 empty.h5 out.h5");
    assert_eq!((code, &*err), (0, ""));
}

#[test]
fn the_user_block_is_kept_or_replaced() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    fs::write(folder.path().join("note"), "read me").unwrap();
    assert_eq!(run(folder.path(), "repack -u note -b 2048 sample.h5 first.h5").0, 0);
    assert_eq!(run(folder.path(), "repack -v 2 -i first.h5 -o second.h5").0, 0);
    let block = File::open(folder.path().join("second.h5")).unwrap().user_block().unwrap();
    assert!(block.len() == 2048 && block.starts_with(b"read me\0"));
}

#[test]
fn links_are_created_in_the_order_asked_for() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("a.h5"), |root| {
        let options = GroupOptions { link_order: CreationOrder::Tracked, ..Default::default() };
        let group = root.create_group(b"g", &options).unwrap();
        ["b", "c", "a"].into_iter().for_each(|name| drop(subgroup(&group, name)));
    });
    for (flags, expected) in [
        ("-q creation_order", "bca"),
        ("-q name", "abc"),
        ("-z descending", "acb"),
        ("-q name -z descending", "cba"),
    ] {
        assert_eq!(run(folder.path(), &format!("repack {flags} a.h5 b.h5")).0, 0);
        let group = File::open(folder.path().join("b.h5")).unwrap().root().unwrap().group(b"g");
        let links = group.unwrap().iter_links(Order::Creation).unwrap();
        assert_eq!(links.flat_map(|link| link.name).collect::<Vec<_>>(), expected.as_bytes());
    }
}

#[test]
fn sets_are_written_and_replaced_whole() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let succeeds = |line: &str| {
        let (code, out, err) = run(folder.path(), line);
        assert_eq!(code, 0, "{line}: {out}{err}");
    };
    let members = |start| entries(folder.path()).iter().filter(|n| n.starts_with(start)).count();
    for (flags, name, start, count) in [
        ("--dst-vfd-name=split", "two", "two-", 2..=2),
        ("--dst-vfd-value=4 --dst-vol-name=native", "six", "six-", 6..=6),
        ("--dst-vfd-name=family --dst-vfd-info=1024", "part%02d.h5", "part", 4..=99),
        ("--dst-vfd-name=family", "part%02d.h5", "part", 1..=1),
    ] {
        succeeds(&format!("repack {flags} sample.h5 {name}"));
        succeeds(&format!("diff sample.h5 {name}"));
        assert!(count.contains(&members(start)), "{:?}", entries(folder.path()));
    }
    let before = entries(folder.path());
    for (line, cause) in [
        ("--dst-vfd-name=family sample.h5 plain.h5", "as in data%05d.h5"),
        ("--dst-vfd-name=family --dst-vfd-info=9 sample.h5 x%d", "at least 1024"),
        ("--dst-vfd-name=split two two", "its own input"),
        ("--dst-vfd-name=multi two two", "its own input"),
        ("--dst-vfd-name=multi two-m.h5 two", "lock"),
        ("--dst-vfd-name=split -f mixed/rows:SZIP=8,NN sample.h5 two", "/mixed/rows"),
    ] {
        let (code, _, err) = run(folder.path(), &format!("repack {line}"));
        assert!(code == 1 && err.contains(cause) && !err.contains(".h5x-"), "{line}: {err}");
        assert_eq!(entries(folder.path()), before);
    }
    succeeds("diff sample.h5 two");

    // A driver decides between a set and a file of its name.
    succeeds("repack --dst-vfd-name=split sample.h5 other.h5");
    assert_eq!(run(folder.path(), "diff -q sample.h5 other.h5").0, 1);
    succeeds("diff --vfd-name-2=split sample.h5 other.h5");
    succeeds("ls --vfd=split other.h5/numbers/grid");
    succeeds("dump -f split -d /numbers/grid other.h5");
    succeeds("repack --src-vfd-name=split other.h5 joined.h5");
    succeeds("diff sample.h5 joined.h5");
}

#[test]
fn a_failure_leaves_the_old_output_and_a_success_its_permissions() {
    let folder = tempdir().unwrap();
    write_samples(folder.path());
    let out = folder.path().join("out.h5");
    fs::write(&out, "old").unwrap();
    fs::set_permissions(&out, Permissions::from_mode(0o640)).unwrap();
    for (flags, cause) in [
        ("-f nowhere:SHUF", "there is no \"nowhere\""),
        ("-f mixed/rows:SZIP=8,NN", "/mixed/rows"),
        ("--high=1", "needs format"),
        ("-u sample.h5 -b 512", "cannot hold"),
    ] {
        let (code, _, err) = run(folder.path(), &format!("repack {flags} sample.h5 out.h5"));
        assert!(code == 1 && err.contains(cause) && !err.contains(".h5x-"), "{flags}: {err}");
        assert_eq!(fs::read(&out).unwrap(), b"old");
    }
    assert_eq!(entries(folder.path()), ["other.h5", "out.h5", "sample.h5"]);
    assert_eq!(run(folder.path(), "repack sample.h5 out.h5").0, 0);
    assert_eq!(out.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_signal_leaves_nothing_behind() {
    let folder = tempdir().unwrap();
    build(&folder.path().join("wide.h5"), |root| {
        (0..600).for_each(|number| drop(subgroup(root, &format!("{number:04000}"))));
    });
    // The listing is more than a pipe holds, so the repack waits in the middle.
    for flags in ["-v", "-v --dst-vfd-name=split"] {
        let mut command = command(folder.path(), &format!("repack {flags} wide.h5 out.h5"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        assert_eq!(entries(folder.path()).len(), 2);
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
        assert_eq!(entries(folder.path()), ["wide.h5"]);
    }
}
