//! Each fault of a server ends in the right data or a clear error.

use std::io;

use h5x_storage::suite::noise;
use h5x_storage::{Access, Storage};

use crate::SECRET;
use crate::mock::{Fault, Server};

type Open = fn(&Server, &str, Access) -> io::Result<Box<dyn Storage>>;

const BOTH: [Open; 2] = [Server::s3, Server::web];
const SIZE: usize = 300_000;
const PASSING: [Fault; 3] = [Fault::Drop, Fault::Status(503), Fault::CutShort];

fn serving() -> Server {
    let server = Server::start();
    server.put("/bucket/a", &noise(1, SIZE));
    server
}

fn content(storage: &dyn Storage) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; SIZE];
    storage.read_at(0, &mut bytes).map(|()| bytes)
}

#[test]
fn passing_faults_are_retried() {
    for (open, ignores_ranges) in [(BOTH[0], false), (BOTH[1], false), (BOTH[1], true)] {
        let server = serving();
        server.state().ignores_ranges = ignores_ranges;
        server.state().faults = PASSING.into();
        let storage = open(&server, "a", Access::Read).unwrap();
        server.state().faults = PASSING.into();
        assert!(content(&*storage).unwrap() == noise(1, SIZE));
    }
}

#[test]
fn lasting_faults_are_reported_without_secrets_and_forgotten() {
    let check = |open: Open, fault, text| {
        let server = serving();
        let storage = open(&server, "a", Access::Read).unwrap();
        server.state().faults = [fault; 20].into();
        let error = format!("{:?}", content(&*storage).unwrap_err());
        assert!(error.contains(text) && !error.contains(SECRET), "{fault:?}: {error}");
        server.state().faults.clear();
        assert!(content(&*storage).unwrap() == noise(1, SIZE));
    };
    let faults = [
        (Fault::Status(503), "503"),
        (Fault::Status(403), "403"),
        (Fault::Drop, "connection"),
        (Fault::CutShort, "end of file"),
    ];
    std::thread::scope(|scope| {
        for (open, (fault, text)) in BOTH.into_iter().flat_map(|open| faults.map(|it| (open, it))) {
            scope.spawn(move || check(open, fault, text));
        }
    });
}

#[test]
fn a_changed_or_deleted_object_fails_the_read() {
    let changes: [fn(&Server); 3] = [
        |server| server.put("/bucket/a", &noise(2, SIZE)),
        |server| server.put("/bucket/a", b"shorter"),
        |server| server.state().objects.clear(),
    ];
    for (open, change) in BOTH.into_iter().flat_map(|open| changes.map(|change| (open, change))) {
        let server = serving();
        let storage = open(&server, "a", Access::Read).unwrap();
        change(&server);
        assert!(content(&*storage).unwrap_err().to_string().contains("has changed"));
    }
}

#[test]
fn no_secret_follows_a_redirect() {
    let (first, second) = (Server::start(), serving());
    first.state().redirect = Some(second.origin.clone());
    assert!(first.s3("a", Access::Read).unwrap_err().to_string().contains("307"));
    assert!(second.state().log.is_empty());

    assert!(content(&*first.web("a", Access::Read).unwrap()).unwrap() == noise(1, SIZE));
    assert_eq!(first.state().log[1].headers["authorization"], "Basic dXNlcjpodXNo");
    let seen = format!("{:?}", second.state().log);
    assert!(!seen.contains(SECRET) && !seen.contains("authorization"), "{seen}");

    second.state().redirect = Some(first.origin.clone());
    assert!(first.web("a", Access::Read).unwrap_err().to_string().contains("too often"));
}

#[test]
fn a_bucket_is_found_in_another_region() {
    let server = serving();
    server.state().faults = [Fault::Moved].into();
    content(&*server.s3("a", Access::Read).unwrap()).unwrap();
    assert!(server.state().log[2].headers["authorization"].contains("/eu-west-3/s3/"));
}

#[test]
fn an_upload_appears_whole_or_leaves_the_old_object() {
    let server = serving();
    let upload = |faults: &[Fault]| {
        let storage = server.s3("a", Access::Create { replace: true }).unwrap();
        storage.write_at(0, b"new").unwrap();
        server.state().faults = faults.iter().copied().collect();
        storage.publish()
    };
    let error = upload(&[Fault::Status(403)]).unwrap_err().to_string();
    assert!(
        error.contains("403") && error.contains("Staged") && !error.contains(SECRET),
        "{error}"
    );
    assert_eq!(server.state().objects["/bucket/a"].0.len(), SIZE);
    assert!(server.state().uploads.is_empty());

    upload(&[Fault::Drop, Fault::Status(503)]).unwrap();
    assert_eq!(server.state().objects["/bucket/a"].0, b"new");
}

#[test]
fn a_new_object_does_not_replace_one_that_came_meanwhile() {
    let server = Server::start();
    let storage = server.s3("a", Access::Create { replace: false }).unwrap();
    server.put("/bucket/a", b"theirs");
    assert_eq!(storage.publish().unwrap_err().kind(), io::ErrorKind::AlreadyExists);
    assert_eq!(server.state().objects["/bucket/a"].0, b"theirs");
}

#[test]
#[allow(unsafe_code)]
fn a_forked_child_reads_on_and_leaves_an_upload_alone() {
    let server = serving();
    let upload = server.s3("b", Access::Create { replace: true }).unwrap();
    let storage = server.s3("a", Access::Read).unwrap();
    // Its reply never comes, so the child must not wait for it.
    server.state().faults = [Fault::Stall].into();
    storage.prefetch(&[100_000..110_000, 0..1]);
    while !server.state().faults.is_empty() {
        std::thread::yield_now();
    }
    let mut status = -1;
    // SAFETY: the child only uses the storages, and then exits without running any handler.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(60);
            drop(upload);
            libc::_exit(content(&*storage).map_or(2, |bytes| (bytes != noise(1, SIZE)).into()));
        }
        libc::waitpid(child, &mut status, 0);
    }
    assert_eq!(status, 0);
    upload.publish().unwrap();
}
