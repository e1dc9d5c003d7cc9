//! Files that the engine and the tools open by their URLs.

use std::path::Path;

use h5x_core::format::{Dataspace, FormatVersion, Selection, UNLIMITED};
use h5x_core::{
    CreateOptions, DatasetSpec, Error, ErrorKind, File, FileSet, OpenOptions, Result, Source,
    Target, Url,
};
use h5x_tools::Output;
use h5x_tools::edit::edit_or_create;
use h5x_tools::repack::repack;

use crate::cluster;
use crate::commits::{BYTE, add, commits, copy, judge, judge_local};

/// The URL of a file, which the environment resolves to the test cluster.
pub(crate) fn url(name: &str) -> String {
    assert_eq!(Some(cluster::path("ceph.conf").into()), std::env::var_os("CEPH_CONF"));
    cluster::url(name)
}

fn failure() -> Result<()> {
    Err(Error::new(ErrorKind::InvalidArgument, "as planned"))
}

#[test]
fn a_file_is_created_shared_edited_and_deleted() {
    let _osd = cluster::steady();
    let url = url("run 1/why?.h5");
    let file = File::create(&url, &CreateOptions::default()).unwrap();
    add(&file, 0).unwrap();
    let again = File::open(&url).unwrap();
    assert!(again.id() == file.id() && again.path() == Some(Path::new(&url)));
    again.close().unwrap();
    file.sync().and_then(|()| file.close()).unwrap();

    let file = File::edit(&url, &OpenOptions::default()).unwrap();
    add(&file, 1).unwrap();
    file.root().unwrap().unlink(b"0").unwrap();
    file.abandon().unwrap();
    assert_eq!(commits(&File::open(&url).unwrap()), 2);
    judge("run 1/why?.h5", 2);

    Url::of(url.as_ref()).unwrap().delete(&OpenOptions::default()).unwrap();
    assert_eq!(File::open(&url).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn a_live_reader_follows_its_writer() {
    let _osd = cluster::steady();
    // A writer without a name is not shared with the reader, as if it were another process.
    let storage = Box::new(cluster::open("swmr", cluster::CREATE).unwrap());
    let options = CreateOptions { format: FormatVersion::V110, ..CreateOptions::default() };
    let file = File::create_in(storage, &options).unwrap();
    let spec = DatasetSpec::new(BYTE, Dataspace::new(&[0], &[UNLIMITED]).unwrap());
    let written = file.root().unwrap().create_dataset(b"log", &spec).unwrap();
    assert_eq!(File::open(url("swmr")).unwrap_err().kind(), ErrorKind::Locked);
    file.start_swmr().unwrap();

    let read = File::open(url("swmr")).unwrap().root().unwrap().dataset(b"log").unwrap();
    let values = cluster::noise(5, 9_000_000);
    for (count, piece) in (1..).zip(values.chunks(3_000_000)) {
        written.append(&copy(), Source::bytes(piece)).unwrap();
        file.flush().unwrap();
        read.refresh().unwrap();
        let mut found = vec![0; count * piece.len()];
        read.read(&Selection::All, &copy(), Target::bytes(&mut found)).unwrap();
        assert!(values.starts_with(&found));
    }
    file.close().unwrap();
    cluster::delete("swmr");
}

#[test]
fn a_tool_that_fails_leaves_things_as_they_were() {
    let _osd = cluster::steady();
    let (input, output) = (url("input"), url("output"));
    assert!(edit_or_create(input.as_ref(), CreateOptions::default(), |_| failure()).is_err());
    assert_eq!(cluster::objects("input"), [""; 0]);

    let options = CreateOptions { user_block_size: 2 << 20, ..CreateOptions::default() };
    let file = File::create(&input, &options).unwrap();
    (0..3).for_each(|number| add(&file, number).unwrap());
    let in_place = || Output::new(input.as_ref(), &file).unwrap();
    let refusal = repack(&file, in_place(), &Default::default(), &mut |_| {}).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Locked);
    let prepare = || Output::new(output.as_ref(), &file).unwrap();
    repack(&file, prepare(), &Default::default(), &mut |_| {}).unwrap();
    assert!(prepare().write_bytes(|_| failure()).is_err());
    judge("output", 3);
    file.close().unwrap();
    ["input", "output"].into_iter().for_each(cluster::delete);
}

#[test]
fn sets_are_created_and_edited() {
    let _osd = cluster::steady();
    let family = FileSet::Family { member_size: 1 << 20 };
    for (name, set) in [("part%02d", family), ("halves", FileSet::split())] {
        let options = CreateOptions { set: set.clone(), ..CreateOptions::default() };
        let file = File::create(url(name), &options).unwrap();
        add(&file, 0).and_then(|()| file.close()).unwrap();
        let file = File::edit(url(name), &OpenOptions::default()).unwrap();
        add(&file, 1).and_then(|()| file.close()).unwrap();
        assert_eq!(commits(&File::open(url(name)).unwrap()), 2);

        let folder = tempfile::tempdir().unwrap();
        for member in set.existing_members(url(name).as_ref()).unwrap() {
            let member = member.file_name().unwrap().to_str().unwrap();
            std::fs::write(folder.path().join(member), cluster::download(member)).unwrap();
            cluster::delete(member);
        }
        judge_local(&folder.path().join(name), 2);
    }
}
