//! The back ends and the engine against servers on loopback.
#![allow(clippy::unwrap_used)]

mod faults;
mod files;
#[cfg(feature = "minio")]
mod minio;
mod mock;

use std::io;

use h5x_storage::suite::{self, noise};
use h5x_storage::{Access, S3Keys, S3Settings, Storage};

use self::mock::Server;

/// Every secret of these tests has this in it.
const SECRET: &str = "hush";

impl Server {
    fn settings(&self) -> S3Settings {
        let token = Some(format!("{SECRET}-token"));
        let keys = S3Keys { id: format!("{SECRET}-id"), secret: format!("{SECRET}-key"), token };
        let (endpoint, region) = (Some(self.origin.clone()), Some("us-east-1".into()));
        S3Settings { endpoint, region, keys: Some(keys) }
    }

    fn s3(&self, name: &str, access: Access) -> io::Result<Box<dyn Storage>> {
        h5x_remote::open(&format!("s3://bucket/{name}"), access, Some(&self.settings()))
    }

    fn web(&self, name: &str, access: Access) -> io::Result<Box<dyn Storage>> {
        let host = self.origin.strip_prefix("http://").unwrap();
        let url = format!("http://user:{SECRET}@{host}/bucket/{name}?signature={SECRET}");
        h5x_remote::open(&url, access, None)
    }
}

#[test]
fn s3_passes_the_suite() {
    let server = Server::start();
    suite::check_creating(&|name, access| server.s3(name, access));
    assert!(server.state().uploads.is_empty());
    assert_eq!(server.s3("small", Access::Edit).unwrap_err().kind(), io::ErrorKind::Unsupported);

    let delete = || h5x_remote::delete("s3://bucket/small", Some(&server.settings()));
    delete().unwrap();
    assert_eq!(delete().unwrap_err().kind(), io::ErrorKind::NotFound);
}

#[test]
fn web_servers_pass_the_suite_with_and_without_ranges_and_versions() {
    for (ignores_ranges, hides_versions) in [(false, false), (true, false), (false, true)] {
        let server = Server::start();
        server.state().ignores_ranges = ignores_ranges;
        server.state().hides_versions = hides_versions;
        for content in [0, 1000, 5 << 20].map(|size| noise(1, size)) {
            server.put("/bucket/a", &content);
            suite::check_reading(&*server.web("a", Access::Read).unwrap(), &content);
        }
        assert_eq!(server.web("b", Access::Read).unwrap_err().kind(), io::ErrorKind::NotFound);
        assert_eq!(server.web("a", Access::Edit).unwrap_err().kind(), io::ErrorKind::Unsupported);
    }
}

#[test]
fn an_object_larger_than_all_budgets_is_fetched_once() {
    const STEP: usize = 1 << 20;
    let (server, step) = (Server::start(), noise(1, STEP));
    server.put("/bucket/a", &step.repeat(200));
    let (storage, mut buffer) = (server.s3("a", Access::Read).unwrap(), vec![0; STEP]);
    let steps: Vec<_> = (0..200).rev().map(|at| at * STEP as u64..(at + 1) * STEP as u64).collect();
    storage.prefetch(&steps);
    for range in steps {
        assert!(storage.has_requested(range.clone()));
        storage.read_at(range.start, &mut buffer).unwrap();
        assert!(buffer == step);
    }
    assert_eq!(server.state().bytes_sent, 200 * STEP);
}

#[test]
fn reads_that_move_forward_need_ever_fewer_requests() {
    let server = Server::start();
    server.put("/bucket/a", &noise(1, 8 << 20));
    let storage = server.web("a", Access::Read).unwrap();
    (0..8 << 20).step_by(4096).for_each(|at| storage.read_at(at, &mut [0; 4096]).unwrap());
    assert!(server.state().log.len() < 16);
}

#[test]
fn finished_parts_go_early_and_again_if_they_change() {
    let (server, part) = (Server::start(), noise(1, 8 << 20));
    let storage = server.s3("a", Access::Create { replace: true }).unwrap();
    (0..4).for_each(|number| storage.write_at(number << 23, &part).unwrap());
    for _ in 0..6000 {
        if server.state().uploads.values().all(|parts| parts.len() < 2) {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }
    let sent = || {
        let state = server.state();
        let numbers = state.log.iter().filter_map(|request| request.parameter("partNumber"));
        let mut numbers: Vec<u8> = numbers.map(|number| number.parse().unwrap()).collect();
        numbers.sort_unstable();
        numbers
    };
    assert_eq!(sent(), [2, 3]);
    storage.write_at(8 << 20, b"patch").unwrap();
    assert!(server.state().objects.is_empty());
    storage.publish().unwrap();
    assert_eq!(sent(), [1, 2, 2, 3, 4]);
    assert_eq!(&server.state().objects["/bucket/a"].0[8 << 20..][..5], b"patch");
}

#[test]
fn calls_may_block_inside_a_runtime() {
    let (server, content) = (Server::start(), noise(1, 1 << 20));
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let storage = server.s3("a", Access::Create { replace: true }).unwrap();
        storage.write_at(0, &content).and_then(|()| storage.publish()).unwrap();
        suite::check_reading(&*server.s3("a", Access::Read).unwrap(), &content);
    });
}
