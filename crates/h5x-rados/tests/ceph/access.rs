//! Configuration, rights, time-outs and forks.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::time::Duration;

use h5x_rados::{Config, RadosFile};
use h5x_storage::{Access, Storage};

use crate::cluster::{self, CREATE, MIB, config, config_of, content, noise, open, url};

#[track_caller]
fn assert_refused(url: &str, access: Access, config: &Config, kind: ErrorKind, cause: &str) {
    let error = RadosFile::open(url, access, config).unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
}

#[test]
fn what_is_missing_is_named() {
    let _osd = cluster::steady();
    for access in [Access::Read, Access::Edit] {
        assert_refused(&url("absent"), access, &config(), ErrorKind::NotFound, "no such file");
    }
    assert_eq!(cluster::objects("absent"), [""; 0]);
    assert_refused("rados://other/a", CREATE, &config(), ErrorKind::NotFound, "no pool \"other\"");
    let unconfigured = Config { file: Some(cluster::path("absent.conf")), ..config() };
    assert_refused(&url("a"), CREATE, &unconfigured, ErrorKind::InvalidInput, "absent.conf");
    assert_refused(&url("a"), CREATE, &config_of("absent"), ErrorKind::PermissionDenied, "key is");

    cluster::rados(&["create", "plain.0000000000000000"]);
    assert_refused(&url("plain"), CREATE, &config(), ErrorKind::InvalidData, "striper attributes");
    cluster::rados(&["rm", "plain.0000000000000000"]);
}

#[test]
fn a_client_that_may_only_read_reads() {
    let _osd = cluster::steady();
    let (bytes, reader) = (noise(1, 5 * MIB), config_of("reader"));
    open("rights", CREATE).unwrap().write_at(0, &bytes).unwrap();
    assert!(content(&RadosFile::open(&url("rights"), Access::Read, &reader).unwrap()) == bytes);
    assert_refused(&url("rights"), CREATE, &reader, ErrorKind::PermissionDenied, "capabilities");
    cluster::delete("rights");
}

#[test]
fn a_silent_monitor_is_a_time_out() {
    let monitor = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = format!("v2:{}", monitor.local_addr().unwrap());
    let options = [("mon_host", &*host), ("client_mount_timeout", "1")];
    let config = Config { options: options.map(|(a, b)| (a.into(), b.into())).into(), ..config() };
    assert_refused(&url("a"), Access::Read, &config, ErrorKind::TimedOut, "no monitor answered");
}

#[test]
fn forked_children_read_and_leave_the_lease_alone() {
    let _osd = cluster::alone();
    // The thread that forks is to be the one that has connected.
    let own = Config { lease: Duration::from_secs(59), ..config() };
    let (file, bytes) = (RadosFile::open(&url("forked"), CREATE, &own).unwrap(), noise(2, 6 * MIB));
    file.write_at(0, &bytes).unwrap();
    file.sync().unwrap();
    file.write_at(0, &bytes).unwrap();
    let mut children = Vec::new();
    for name in ["child 1", "child 2", "child 3", "child 4"] {
        // SAFETY: the child uses only h5x and ends with `_exit`, or by the alarm if it hangs.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                libc::alarm(20);
                let is_right = content(&file) == bytes
                    && file.write_at(0, b"child").is_err()
                    && file.unlock().is_ok()
                    && RadosFile::open(&url(name), CREATE, &own).map(std::mem::forget).is_ok();
                drop(file);
                libc::_exit((!is_right).into());
            }
            children.push((child, name));
        }
    }
    let mut addresses = HashSet::new();
    for (child, name) in children {
        let mut status = -1;
        // SAFETY: the pointer is to a local.
        unsafe { libc::waitpid(child, &raw mut status, 0) };
        assert_eq!(status, 0);
        assert!(addresses.insert(cluster::holder(name, "addr")), "two children pass for one");
        cluster::break_lease(name);
        cluster::delete(name);
    }
    assert_eq!(open("forked", Access::Edit).unwrap_err().kind(), ErrorKind::WouldBlock);
    file.unlock().unwrap();
    assert!(cluster::download("forked") == bytes);
    cluster::delete("forked");
}

#[test]
fn a_reader_that_fetches_ahead_passes_the_suite_and_survives_a_fork() {
    let _osd = cluster::alone();
    let (file, mut bytes) = (open("ahead", CREATE).unwrap(), noise(3, 5 * MIB));
    file.write_at(0, &bytes).and_then(|()| file.set_size(14 * MIB)).unwrap();
    file.unlock().unwrap();
    bytes.resize(14 << 20, 0);
    let reader = || open("ahead", Access::Read).unwrap().into_storage();
    h5x_storage::suite::check_reading(&*reader(), &bytes);

    let (used, unused, outdated) = (reader(), reader(), reader());
    [&used, &unused].iter().for_each(|it| it.prefetch(&[0..MIB, 2 * MIB..14 * MIB]));
    // SAFETY: the child uses only h5x and ends with `_exit`, or by the alarm if it hangs.
    unsafe {
        let (child, mut status) = (libc::fork(), -1);
        if child == 0 {
            libc::alarm(20);
            drop(unused);
            libc::_exit((content(&*used) != bytes).into());
        }
        libc::waitpid(child, &raw mut status, 0);
        assert_eq!(status, 0);
    }
    cluster::delete("ahead");
    assert!(outdated.read_at(0, &mut [0]).unwrap_err().to_string().contains("has been deleted"));
}
