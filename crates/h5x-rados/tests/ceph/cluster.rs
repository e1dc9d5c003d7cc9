//! The test cluster, and Ceph's own programs.

use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::{Duration, Instant};

use h5x_rados::{Config, RadosFile};
use h5x_storage::{Access, Storage};

pub(crate) const MIB: u64 = 1 << 20;
pub(crate) const CREATE: Access = Access::Create { replace: true };

static OSD: RwLock<()> = RwLock::new(());

/// Keeps the OSD running.
pub(crate) fn steady() -> RwLockReadGuard<'static, ()> {
    OSD.read().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps other tests away from the OSD.
pub(crate) fn alone() -> RwLockWriteGuard<'static, ()> {
    OSD.write().unwrap_or_else(PoisonError::into_inner)
}

/// How often a test kills a writer.
pub(crate) fn kills() -> u64 {
    std::env::var("H5X_KILLS").map_or(6, |rounds| rounds.parse().unwrap())
}

/// One of the cluster's files. No other cluster is ever used.
pub(crate) fn path(name: &str) -> PathBuf {
    let file = PathBuf::from(std::env::var_os("CEPH_CONF").expect("run under scripts/with-ceph"));
    assert!(file.with_file_name("start-osd").exists(), "run under scripts/with-ceph");
    file.with_file_name(name)
}

pub(crate) fn config() -> Config {
    Config { file: Some(path("ceph.conf")), ..Config::default() }
}

/// The configuration of the client `writer` or `reader`.
pub(crate) fn config_of(id: &str) -> Config {
    let keyring = path(&format!("{id}.keyring")).display().to_string();
    Config {
        client: format!("client.{id}"),
        options: vec![("keyring".into(), keyring)],
        ..config()
    }
}

pub(crate) fn url(name: &str) -> String {
    format!("rados://h5x/{name}")
}

/// Opens a file with no more rights than users have.
pub(crate) fn open(name: &str, access: Access) -> io::Result<RadosFile> {
    RadosFile::open(&url(name), access, &config_of("writer"))
}

/// Deletes a file, and checks that nothing is left of it.
pub(crate) fn delete(name: &str) {
    RadosFile::delete(&url(name), &config_of("writer")).unwrap();
    assert_eq!(objects(name), [""; 0]);
}

pub(crate) fn content(storage: &dyn Storage) -> Vec<u8> {
    let mut bytes = vec![0xee; storage.size().unwrap() as usize];
    storage.read_at(0, &mut bytes).unwrap();
    bytes
}

pub(crate) fn noise(seed: u64, size: u64) -> Vec<u8> {
    h5x_storage::suite::noise(seed, size as usize)
}

pub(crate) fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

pub(crate) fn rados(arguments: &[&str]) -> Vec<u8> {
    run(Command::new("rados").arg("-c").arg(path("ceph.conf")).args(["-p", "h5x"]).args(arguments))
}

/// The file's bytes, as Ceph's own program reads them.
pub(crate) fn download(name: &str) -> Vec<u8> {
    rados(&["--striper", "get", name, "-"])
}

pub(crate) fn objects(name: &str) -> Vec<String> {
    let (all, prefix) = (String::from_utf8(rados(&["ls"])).unwrap(), format!("{name}."));
    all.lines().filter(|object| object.starts_with(&prefix)).map(String::from).collect()
}

/// Opens a file as soon as its last writer's lease has expired.
pub(crate) fn open_when_free(name: &str, access: Access) -> RadosFile {
    let start = Instant::now();
    loop {
        match open(name, access) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                assert!(start.elapsed() < Duration::from_secs(90), "the lease does not expire");
                std::thread::sleep(Duration::from_millis(100));
            }
            opened => return opened.unwrap(),
        }
    }
}

/// The `name`, `cookie` or `addr` of the holder of a file's lease.
pub(crate) fn holder(file: &str, field: &str) -> String {
    let info = rados(&["lock", "info", &format!("{file}.0000000000000000"), "striper.lock"]);
    let lockers = str::from_utf8(&info).unwrap().split_once("lockers").unwrap().1;
    lockers.split('"').skip_while(|word| *word != field).nth(2).unwrap().into()
}

/// Ends a lease behind its holder's back, which thus goes on sending requests.
pub(crate) fn break_lease(file: &str) {
    let (name, cookie) = (holder(file, "name"), holder(file, "cookie"));
    let head = format!("{file}.0000000000000000");
    rados(&["lock", "break", &head, "striper.lock", &name, "--lock-cookie", &cookie]);
}
