//! Several writers and readers of one file.

use std::io::{self, ErrorKind};
use std::time::Duration;

use h5x_rados::{Config, RadosFile};
use h5x_storage::{Access, Storage};

use crate::cluster::{self, CREATE, MIB, break_lease, config, content, download, noise, open, url};

#[test]
fn a_lease_is_renewed_and_keeps_others_out() {
    let _osd = cluster::steady();
    let brief = Config { lease: Duration::from_secs(3), ..config() };
    let file = RadosFile::open(&url("held"), CREATE, &brief).unwrap();
    file.write_at(0, b"kept").unwrap();
    std::thread::sleep(brief.lease * 2);
    for access in [Access::Read, Access::Edit, CREATE] {
        assert_eq!(open("held", access).unwrap_err().kind(), ErrorKind::WouldBlock);
    }
    let refusal = RadosFile::delete(&url("held"), &config()).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::WouldBlock);
    file.unlock().unwrap();
    assert_eq!(content(&open("held", Access::Edit).unwrap()), b"kept");
    cluster::delete("held");
}

#[test]
fn a_writer_without_its_lease_cannot_commit() {
    let _osd = cluster::steady();
    let file = open("broken", CREATE).unwrap();
    break_lease("broken");
    file.write_at(0, b"late").unwrap();
    assert!(file.sync().unwrap_err().to_string().contains("lost its lease"));
    assert_eq!(download("broken"), b"");
    cluster::delete("broken");
}

#[test]
fn a_succeeded_writer_changes_no_object() {
    let _osd = cluster::steady();
    let attempts: [fn(&RadosFile) -> io::Result<()>; 8] = [
        |file| file.write_at(5, b"the first object"),
        |file| file.write_at(5 * MIB, b"an object that it has not claimed"),
        |file| file.write_at(9 * MIB, b"one that it has claimed"),
        |file| file.write_at(17 * MIB, b"one that the successor has removed"),
        |file| file.write_at(25 * MIB, b"a hole"),
        |file| file.write_at(60 * MIB, b"past the end"),
        |file| file.set_size(6 * MIB),
        |file| file.set_size(80 * MIB),
    ];
    let mut expected = noise(3, 13 * MIB);
    for (number, attempt) in attempts.iter().enumerate() {
        expected.truncate(13 << 20);
        open("fenced", CREATE).unwrap().write_at(0, &expected).unwrap();
        let stale = open("fenced", Access::Edit).unwrap();
        stale.write_at(8 * MIB, &expected[8 << 20..][..10]).unwrap();
        stale.write_at(16 * MIB, b"cut off").unwrap();
        stale.sync().unwrap();
        break_lease("fenced");

        let successor = open("fenced", Access::Edit).unwrap();
        successor.set_size(13 * MIB).unwrap();
        successor.sync().unwrap();
        let error = attempt(&stale).and_then(|()| stale.sync()).unwrap_err();
        assert!(error.to_string().contains("lost its lease"), "{number}: {error}");
        drop(stale);
        successor.set_size(64 * MIB).unwrap();
        expected.resize(64 << 20, 0);
        assert!(content(&successor) == expected, "{number}");
        successor.unlock().unwrap();
    }
    cluster::delete("fenced");
}

#[test]
fn a_reader_never_mixes_versions() {
    let _osd = cluster::steady();
    open("pinned", CREATE).unwrap().write_at(0, &noise(4, 10 * MIB)).unwrap();
    let reader = open("pinned", Access::Read).unwrap();
    let refusal = |offset| reader.read_at(offset, &mut [0; 9]).unwrap_err().to_string();
    let writer = open("pinned", Access::Edit).unwrap();
    writer.write_at(5 * MIB, b"changed").unwrap();
    writer.set_size(7 * MIB).unwrap();
    drop(writer);
    for offset in [0, 5 * MIB, 9 * MIB] {
        assert!(refusal(offset).contains("another writer"));
    }
    cluster::delete("pinned");
    assert!(refusal(5 * MIB).contains("deleted"));
}

#[test]
fn an_admitted_reader_sees_the_file_grow() {
    let _osd = cluster::steady();
    let writer = open("live", CREATE).unwrap();
    writer.admit_readers().unwrap();
    let reader = open("live", Access::Read).unwrap();
    writer.write_at(5 * MIB, b"news").unwrap();
    writer.sync().unwrap();
    let mut news = [0; 4];
    reader.read_at(5 * MIB, &mut news).unwrap();
    assert_eq!(&news, b"news");
    assert_eq!(open("live", Access::Edit).unwrap_err().kind(), ErrorKind::WouldBlock);
    drop(writer);
    cluster::delete("live");
}
