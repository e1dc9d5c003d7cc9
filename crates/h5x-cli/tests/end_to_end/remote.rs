//! URLs in place of paths.

#[allow(dead_code)]
#[path = "../../../h5x-remote/tests/remote/mock.rs"]
mod mock;

use std::path::Path;

use tempfile::tempdir;

use self::mock::{Fault, Server};
use crate::command;
use crate::sample::write_samples;

/// The exit code, and both outputs.
fn run(server: &Server, folder: &Path, line: &str) -> (i32, String) {
    let mut command = command(folder, line);
    command.env_clear().env("HOME", folder).env("AWS_ENDPOINT_URL", &server.origin);
    command.env("AWS_ACCESS_KEY_ID", "id").env("AWS_SECRET_ACCESS_KEY", "key");
    let output = command.env("H5X_REMOTE_TIMEOUT", "3").output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn serve_sample(folder: &Path) -> Server {
    let server = Server::start();
    write_samples(folder);
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let content = std::fs::read(entry.path()).unwrap();
        server.put(&format!("/bucket/{}", entry.file_name().display()), &content);
    }
    server
}

#[test]
fn each_reading_command_says_the_same_of_a_url_and_shows_no_secret() {
    let folder = tempdir().unwrap();
    let server = serve_sample(folder.path());
    let web = format!("{}/bucket/", server.origin);
    for name in ["dump", "ls -r", "tree", "stat", "check"] {
        let (expected_code, expected) = run(&server, folder.path(), &format!("{name} sample.h5"));
        for (start, end) in [("s3://bucket/", ""), (&web, "?signature=hush")] {
            let (code, text) =
                run(&server, folder.path(), &format!("{name} {start}sample.h5{end}"));
            // A longer name moves the breaks of lines.
            let words = |text: &str| text.replace(start, "").replace([' ', '\n'], "");
            assert_eq!((code, words(&text)), (expected_code, words(&expected)), "{name} {start}");
        }
        let (code, text) =
            run(&server, folder.path(), &format!("{name} {web}no.h5?signature=hush"));
        assert!(code != 0 && text.contains("404") && !text.contains("hush"), "{name}: {text}");
    }
}

#[test]
fn writing_commands_create_objects_and_edit_none() {
    let folder = tempdir().unwrap();
    let server = serve_sample(folder.path());
    server.state().faults = [Fault::Stall].into();
    for (line, code, text) in [
        ("repack s3://bucket/sample.h5 s3://bucket/packed.h5", 0, ""),
        ("diff sample.h5 s3://bucket/packed.h5", 0, ""),
        ("recover s3://bucket/sample.h5 s3://bucket/saved.h5", 0, "all was saved"),
        ("recover s3://bucket/sample.h5 s3://bucket/sample.h5", 1, "the damaged file"),
        ("mkgrp -p s3://bucket/new.h5 a/b/c", 0, ""),
        ("copy -i s3://bucket/new.h5 -o s3://bucket/copy.h5 -s a -d x", 0, ""),
        ("ls s3://bucket/copy.h5/x/b", 0, "Group"),
        ("rm -r s3://bucket/new.h5 a", 1, "cannot be edited"),
    ] {
        let (actual, said) = run(&server, folder.path(), line);
        assert!(actual == code && said.contains(text), "{line}: {actual}, {said}");
    }
    assert!(server.state().uploads.is_empty());
}

#[test]
fn flags_take_the_place_of_the_environment() {
    let folder = tempdir().unwrap();
    let (server, other) = (serve_sample(folder.path()), Server::start());
    let flags = format!("--endpoint-url={} --s3-cred=(north,me,hush,pass)", server.origin);
    for name in ["dump -H -f ros3", "ls --vfd=ros3", "stat"] {
        let line = format!("{name} {flags} s3://bucket/sample.h5");
        let (code, text) = run(&other, folder.path(), &line);
        assert!(code == 0 && !text.contains("hush"), "{name}: {text}");
        let headers = server.state().log.drain(..).next().unwrap().headers;
        let signature = &headers["authorization"];
        assert!(signature.contains("Credential=me/") && signature.contains("/north/"));
        assert_eq!(headers["x-amz-security-token"], "pass");
    }
    assert!(other.state().log.is_empty());
}

#[test]
fn dump_writes_to_a_url_that_is_no_hdf5_file() {
    let folder = tempdir().unwrap();
    let server = serve_sample(folder.path());
    let dump = |output: &str| run(&server, folder.path(), &format!("dump -o {output} sample.h5"));
    assert_eq!(dump("s3://bucket/values"), dump("values"));
    let values = std::fs::read(folder.path().join("values")).unwrap();
    assert!(!values.is_empty() && server.state().objects["/bucket/values"].0 == values);
    let (code, text) = dump("s3://bucket/sample.h5");
    assert!(code == 1 && text.contains("would destroy"), "{text}");
}

#[test]
fn sets_are_written_and_read_by_url() {
    let folder = tempdir().unwrap();
    let server = serve_sample(folder.path());
    let run = |line: String| run(&server, folder.path(), &line);
    for (driver, name) in
        [("family --dst-vfd-info=2048", "f%03d.h5"), ("split", "s"), ("multi", "m")]
    {
        let repack = format!("repack --dst-vfd-name={driver} sample.h5 s3://bucket/{name}");
        assert_eq!(run(repack.clone()), (0, String::new()));
        for start in ["s3:/", &server.origin] {
            assert_eq!(run(format!("diff sample.h5 {start}/bucket/{name}")), (0, String::new()));
        }
        assert!(run(repack).1.contains("delete it first"));
    }
    assert!(server.state().objects.contains_key("/bucket/f002.h5"));
}
