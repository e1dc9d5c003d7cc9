//! HDF5 files, which libhdf5 judges, through kills and restarts.

use std::io::{BufRead, BufReader, ErrorKind};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use h5x_core::format::{ByteOrder, Dataspace, Datatype, Selection};
use h5x_core::{
    Conversion, CreateOptions, DatasetSpec, File, LayoutSpec, Order, Policy, Result, Source, Target,
};
use h5x_rados::{Config, RadosFile};
use h5x_storage::{Access, Storage};

use crate::cluster::{self, CREATE, config, noise, open, open_when_free, run, url};

pub(crate) const BYTE: Datatype = Datatype::integer(1, false, ByteOrder::Little);
pub(crate) const SIZE: u64 = 1_500_000;

pub(crate) fn copy() -> Conversion {
    Conversion::new(&BYTE, &BYTE, Policy::Strict).unwrap()
}

fn create(storage: RadosFile) -> File {
    File::create_in(Box::new(storage), &CreateOptions::default()).unwrap()
}

/// Adds a dataset, and a link to it in the group of the one before, so that a commit has patches
/// in several objects.
pub(crate) fn add(file: &File, number: u64) -> Result<()> {
    let mut spec = DatasetSpec::new(BYTE, Dataspace::new(&[SIZE], &[SIZE]).unwrap());
    if number % 2 == 1 {
        spec.layout = LayoutSpec::chunked(&[100_000]);
    }
    let root = file.root()?;
    let dataset = root.create_dataset(format!("{number}/data").as_bytes(), &spec)?;
    dataset.write(&Selection::All, &copy(), Source::bytes(&noise(number, SIZE)))?;
    if let Some(previous) = number.checked_sub(1) {
        root.create_dataset(format!("{previous}/followed").as_bytes(), &spec)?;
    }
    file.flush()
}

/// How many commits the file has, each of which must be whole.
pub(crate) fn commits(file: &File) -> u64 {
    let root = file.root().unwrap();
    let count = root.links(Order::Name).unwrap().len() as u64;
    for number in 0..count {
        let mut values = vec![0; SIZE as usize];
        let dataset = root.dataset(format!("{number}/data").as_bytes()).unwrap();
        dataset.read(&Selection::All, &copy(), Target::bytes(&mut values)).unwrap();
        assert!(values == noise(number, SIZE), "{number}");
        let is_followed = root.dataset(format!("{number}/followed").as_bytes()).is_ok();
        assert_eq!(is_followed, number + 1 < count, "{number} of {count}");
    }
    count
}

fn stock(tool: &str) -> Command {
    Command::new(h5x_interop::reference_prefix().unwrap().join("bin").join(tool))
}

/// Checks that libhdf5 reads the first `count` datasets from what `rados --striper get` gives.
pub(crate) fn judge(name: &str, count: u64) {
    let copy = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&copy, cluster::download(name)).unwrap();
    judge_local(copy.path(), count);
}

pub(crate) fn judge_local(file: &Path, count: u64) {
    let values = tempfile::NamedTempFile::new().unwrap();
    let datasets = (0..count).map(|number| format!("--dataset=/{number}/data"));
    run(stock("h5dump").args(datasets).args(["-b", "LE", "-o"]).arg(values.path()).arg(file));
    let expected: Vec<_> = (0..count).map(|number| noise(number, SIZE)).collect();
    assert!(std::fs::read(&values).unwrap() == expected.concat());
}

#[test]
fn files_pass_through_the_rados_program_and_libhdf5() {
    let _osd = cluster::steady();
    let file = create(open("ours", CREATE).unwrap());
    (0..4).for_each(|number| add(&file, number).unwrap());
    file.close().unwrap();
    judge("ours", 4);

    let folder = tempfile::tempdir().unwrap();
    let [ours, theirs] = ["ours", "theirs"].map(|name| folder.path().join(name));
    std::fs::write(&ours, cluster::download("ours")).unwrap();
    run(stock("h5repack").arg(&ours).arg(&theirs));
    cluster::rados(&["--striper", "put", "theirs", theirs.to_str().unwrap()]);
    let file = File::edit_storage(Box::new(open("theirs", Access::Edit).unwrap())).unwrap();
    assert_eq!(commits(&file), 4);
    add(&file, 4).unwrap();
    file.close().unwrap();
    judge("theirs", 5);

    cluster::delete("theirs");
    cluster::rados(&["--striper", "rm", "ours"]);
    assert_eq!(cluster::objects("ours"), [""; 0]);
}

#[test]
#[ignore = "another test runs it, and kills it"]
fn doomed_writer() {
    let brief = Config { lease: Duration::from_secs(2), ..config() };
    let file = create(RadosFile::open(&std::env::var("DOOMED").unwrap(), CREATE, &brief).unwrap());
    for number in 0..100 {
        add(&file, number).unwrap();
        println!("committed");
    }
}

#[test]
fn a_killed_writer_leaves_its_last_commit() {
    let _osd = cluster::alone();
    for round in 0..cluster::kills() {
        let mut random = fastrand::Rng::with_seed(round);
        let mut writer = Command::new(std::env::current_exe().unwrap())
            .args(["--ignored", "--nocapture", "doomed_writer"])
            .env("DOOMED", url("killed"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(writer.stdout.take().unwrap()).lines();
        let mut reports = lines.filter(|line| line.as_ref().unwrap().ends_with("committed"));
        let awaited = random.usize(1..8);
        assert_eq!(reports.by_ref().take(awaited).count(), awaited);
        assert_eq!(open("killed", Access::Edit).unwrap_err().kind(), ErrorKind::WouldBlock);
        std::thread::sleep(Duration::from_micros(random.u64(..40_000)));
        writer.kill().unwrap();
        writer.wait().unwrap();
        let promised = (awaited + reports.count()) as u64;

        let reader = File::from_storage(Box::new(open_when_free("killed", Access::Read))).unwrap();
        let found = commits(&reader);
        assert!((promised..=promised + 1).contains(&found), "{found} of {promised}");
        judge("killed", promised);
        let file = File::edit_storage(Box::new(open("killed", Access::Edit).unwrap())).unwrap();
        assert_eq!(commits(&file), found);
        add(&file, found).unwrap();
        file.close().unwrap();
        judge("killed", found + 1);
    }
    cluster::delete("killed");
}

fn kill_osd() {
    let process = std::fs::read_to_string(cluster::path("osd.pid")).unwrap();
    // SAFETY: the call has no pointers.
    assert_eq!(unsafe { libc::kill(process.trim().parse().unwrap(), libc::SIGKILL) }, 0);
}

fn start_osd() {
    let mut start = Command::new(cluster::path("start-osd"));
    assert!(start.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success());
}

#[test]
fn writers_outlast_a_restart_of_the_osd_or_time_out() {
    let _osd = cluster::alone();
    let options = vec![("rados_osd_op_timeout".into(), "2".into())];
    let hasty = Config { options, lease: Duration::from_secs(4), ..config() };
    let impatient = create(RadosFile::open(&url("impatient"), CREATE, &hasty).unwrap());
    let patient = create(open("patient", CREATE).unwrap());
    for file in [&patient, &impatient] {
        (0..3).for_each(|number| add(file, number).unwrap());
    }
    let reader = RadosFile::open(&url("other"), CREATE, &hasty).unwrap();
    reader.set_size(1).and_then(|()| reader.unlock()).unwrap();

    std::thread::scope(|scope| {
        let writing = scope.spawn(|| (3..8).try_for_each(|number| add(&patient, number)));
        kill_osd();
        let (written, read) = (add(&impatient, 3), reader.read_at(0, &mut [0]));
        start_osd();
        assert!(written.unwrap_err().to_string().contains("did not answer in time"));
        assert_eq!(read.unwrap_err().kind(), ErrorKind::TimedOut);
        writing.join().unwrap().unwrap();
    });
    patient.close().unwrap();
    assert!(impatient.close().is_err());
    for (name, count) in [("patient", 8), ("impatient", 3)] {
        let file = File::from_storage(Box::new(open_when_free(name, Access::Read))).unwrap();
        assert_eq!(commits(&file), count);
        judge(name, count);
    }
    ["patient", "impatient", "other"].into_iter().for_each(cluster::delete);
}
