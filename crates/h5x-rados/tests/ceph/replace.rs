//! Replacing a file's content in one step.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use h5x_rados::{Config, RadosFile};
use h5x_storage::{Access, Memory, ReadRange, Storage};

use crate::cluster::{self, MIB, config, content, download, noise, open, open_when_free, url};

fn source(bytes: &[u8]) -> Memory {
    let source = Memory::default();
    source.write_at(0, bytes).unwrap();
    source
}

/// Claims to have more bytes than it can give.
#[derive(Debug)]
struct CutShort(Memory);

impl Storage for CutShort {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        self.0.read_ranges(ranges)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.0.size()? + 1)
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.0.write_at(offset, bytes)
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.0.set_size(size)
    }

    fn sync(&self) -> io::Result<()> {
        self.0.sync()
    }
}

#[test]
fn a_file_gets_all_of_the_new_bytes_or_keeps_its_own() {
    let _osd = cluster::steady();
    let replace = |source: &dyn Storage| RadosFile::replace(&url("replaced"), source, &config());
    for (seed, size) in (0..).zip([5 * MIB, 100, 13 * MIB + 1, 4 * MIB, 0, 7]) {
        let bytes = noise(seed, size);
        replace(&source(&bytes)).unwrap();
        assert!(replace(&CutShort(source(&noise(9, 17 * MIB)))).is_err());
        assert!(content(&open("replaced", Access::Read).unwrap()) == bytes, "{size}");
        assert!(download("replaced") == bytes, "{size}");
        assert_eq!(cluster::objects("replaced").len() as u64, size.div_ceil(4 * MIB).max(1));
    }
    cluster::delete("replaced");
}

fn versions() -> [Vec<u8>; 2] {
    [noise(1, 9 * MIB), noise(2, 5 * MIB + 1)]
}

#[test]
#[ignore = "another test runs it, and kills it"]
fn doomed_replacer() {
    let brief = Config { lease: Duration::from_secs(2), ..config() };
    for source in versions().map(|bytes| source(&bytes)).iter().cycle().take(100) {
        RadosFile::replace(&url("swapped"), source, &brief).unwrap();
        println!("replaced");
    }
}

#[test]
fn a_killed_replacement_leaves_one_whole_version() {
    let (_osd, versions) = (cluster::alone(), versions());
    for round in 0..cluster::kills() {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--ignored", "--nocapture", "doomed_replacer"]).stdout(Stdio::piped());
        let mut child = child.spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut reports = lines.filter(|line| line.as_ref().unwrap().ends_with("replaced"));
        reports.next().unwrap().unwrap();
        let start = std::time::Instant::now();
        reports.next().unwrap().unwrap();
        std::thread::sleep(start.elapsed().mul_f64(2.0 * fastrand::Rng::with_seed(round).f64()));
        child.kill().unwrap();
        child.wait().unwrap();

        let found = content(&open_when_free("swapped", Access::Read));
        assert!(versions.contains(&found), "{round}");
        open("swapped", Access::Edit).unwrap().unlock().unwrap();
        assert!(download("swapped") == found, "{round}");
    }
    cluster::delete("swapped");
}
