//! Reads while another process makes random edits, and is now and then killed.
//!
//! Each commit describes itself: the root's `manifest` has every object's version and length, from
//! which its content follows. `H5X_LIVE_READS` asks for more reads, and `H5X_SEED` for others.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;
use h5x::{File, FormatVersion, Result, Severity};

/// Makes this test the writer of the file that it names.
const WRITER: &str = "H5X_LIVE_WRITER";
const OBJECTS: u64 = 24;

/// By each object's number, its version and length.
type Manifest = BTreeMap<u64, (u64, u64)>;

fn number(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().unwrap())
}

fn numbers(version: u64, range: std::ops::Range<u64>) -> Vec<u64> {
    range.map(|at| Rng::with_seed(version ^ at << 32).u64(..1 << 20)).collect()
}

fn texts(version: u64, range: std::ops::Range<u64>) -> Vec<String> {
    numbers(version, range).iter().map(|n| n.to_string().repeat(*n as usize % 9)).collect()
}

fn read_manifest(file: &File) -> Result<Manifest> {
    let listed = file.attr("manifest")?.read_raw::<u64>()?;
    Ok(listed.chunks(3).map(|entry| (entry[0], (entry[1], entry[2]))).collect())
}

fn write_manifest(file: &File, manifest: &Manifest) -> Result<()> {
    let entries = manifest.iter().flat_map(|(&object, &(version, len))| [object, version, len]);
    file.set_attr_array("manifest", entries.collect::<Vec<_>>())
}

/// Deletes, creates, extends or rewrites one object, whose number decides its kind.
fn edit(file: &File, manifest: &mut Manifest, rng: &mut Rng) -> Result<()> {
    let object = rng.u64(..OBJECTS);
    let name = object.to_string();
    let (mut version, mut old) = manifest.remove(&object).unwrap_or((rng.u64(1..), u64::MAX));
    if old == u64::MAX {
        old = 0;
        match object % 4 {
            0 => drop(file.new_dataset::<u64>().shape((0..,)).chunk(100).create(&name)?),
            1 => drop(file.new_dataset::<u64>().shape((0..,)).chunk(300).deflate(1).create(&name)?),
            2 => drop(file.new_dataset::<String>().shape((0..,)).chunk(16).create(&name)?),
            _ => drop(file.create_group(&name)?),
        }
    } else if rng.u32(..6) == 0 {
        return file.unlink(&name);
    }
    let mut len = old + rng.u64(1..[400, 1500, 30, 12][object as usize % 4]);
    // Unfiltered numbers are only appended, since overwriting them is outside the commit.
    if !object.is_multiple_of(4) && rng.u32(..3) == 0 {
        (version, len) = (rng.u64(1..), rng.u64(..len));
        match file.dataset(&name) {
            Ok(dataset) => dataset.resize(len as usize)?,
            Err(_) => (0..old).try_for_each(|at| file.unlink(format!("{name}/{at}")))?,
        }
        old = 0;
    } else if object % 4 < 3 {
        file.dataset(&name)?.resize(len as usize)?;
    }
    let added = old as usize..len as usize;
    match object % 4 {
        0 | 1 => file.dataset(&name)?.write_slice(numbers(version, old..len), added)?,
        2 => file.dataset(&name)?.write_slice(texts(version, old..len), added)?,
        _ => added.zip(texts(version, old..len)).try_for_each(|(at, text)| {
            file.create_group(format!("{name}/{at}"))?.set_attr("text", text.as_str())
        })?,
    }
    manifest.insert(object, (version, len));
    file.object(&name)?.set_attr("version", &version)
}

fn write(path: &Path, mut rng: Rng) -> Result<()> {
    // The parent's end of the pipe closes even if it panics.
    std::thread::spawn(|| std::process::exit(std::io::stdin().read(&mut [0]).is_err().into()));
    loop {
        let file = File::open_rw(path)?;
        let mut manifest = read_manifest(&file)?;
        for _ in 0..rng.u32(1..60) {
            file.flush()?;
            (0..rng.u32(1..5)).try_for_each(|_| edit(&file, &mut manifest, &mut rng))?;
            write_manifest(&file, &manifest)?;
        }
        if rng.u32(..5) == 0 { file.abandon() } else { file.close() }?;
    }
}

/// Compares the list of objects, and all of one of them, with the manifest.
fn verify(file: &File, rng: &mut Rng) -> Result<Manifest> {
    let manifest = read_manifest(file)?;
    let mut names: Vec<_> = manifest.keys().map(u64::to_string).collect();
    names.sort();
    assert_eq!(file.member_names()?, names);
    if let Some((object, &(version, len))) = rng.choice(&manifest) {
        let name = object.to_string();
        assert_eq!(file.object(&name)?.get_attr::<u64>("version")?, version);
        match object % 4 {
            0 | 1 => assert!(file.dataset(name)?.read_raw::<u64>()? == numbers(version, 0..len)),
            2 => assert!(file.dataset(name)?.read_raw::<String>()? == texts(version, 0..len)),
            _ => {
                let group = file.group(name)?;
                assert_eq!(group.member_names()?.len() as u64, len);
                for (at, text) in texts(version, 0..len).into_iter().enumerate() {
                    assert_eq!(group.group(at.to_string())?.get_attr::<String>("text")?, text);
                }
            }
        }
    }
    Ok(manifest)
}

fn spawn_writer(path: &Path, seed: u64) -> Child {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap(), "--nocapture"]);
    command.env(WRITER, path).env("H5X_SEED", seed.to_string());
    command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap()
}

/// Makes `reads` reads, and returns how many commits they saw.
fn race(format: FormatVersion, reads: u64, rng: &mut Rng) -> Result<u64> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("race.h5");
    let file = File::with_options().format(format).create(&path)?;
    write_manifest(&file, &Manifest::new())?;
    file.close()?;

    let (mut writer, start) = (spawn_writer(&path, rng.u64(..)), Instant::now());
    let (mut newest, mut last) = (File::open_live(&path)?, Manifest::new());
    // These have read nothing but their manifest yet, so no cache helps them later.
    let mut idle: Vec<(File, Manifest)> = Vec::new();
    let (mut done, mut commits) = (0, 0);
    while done < reads || commits < 20 {
        assert!(writer.try_wait()?.is_none(), "the writer has failed");
        assert!(commits > 0 || start.elapsed() < Duration::from_secs(300), "no commit is seen");
        if rng.u32(..400) == 0 {
            writer.kill().and_then(|()| writer.wait())?;
            writer = spawn_writer(&path, rng.u64(..));
        }
        match rng.u32(..20) {
            0 if idle.len() < 8 => {
                let file = File::open_live(&path)?;
                idle.push((file.clone(), read_manifest(&file)?));
            }
            1 if !idle.is_empty() => {
                let (file, manifest) = idle.swap_remove(rng.usize(..idle.len()));
                assert_eq!(verify(&file, rng)?, manifest);
                let report = if rng.u32(..10) == 0 { file.check() } else { Default::default() };
                assert!(
                    report.findings.iter().all(|it| it.severity > Severity::Warning),
                    "{report}"
                );
            }
            turn => {
                // Without any reader the writer drops its log, and the next one races with that.
                if turn == 2 && rng.u32(..8) == 0 {
                    (idle, newest) = (Vec::new(), File::create_in_memory()?);
                    std::thread::sleep(Duration::from_micros(rng.u64(..3000)));
                    newest = File::open_live(&path).inspect(|_| drop(newest))?;
                }
                newest.refresh()?;
                let manifest = verify(&newest, rng)?;
                commits += u64::from(manifest != last);
                last = manifest;
            }
        }
        done += 1;
    }
    writer.kill().and_then(|()| writer.wait())?;
    Ok(commits)
}

#[test]
fn no_read_sees_a_mixed_state() -> Result<()> {
    let mut rng = Rng::with_seed(number("H5X_SEED", 0));
    if let Some(path) = std::env::var_os(WRITER) {
        return write(path.as_ref(), rng);
    }
    let formats = [FormatVersion::Earliest, FormatVersion::V18, FormatVersion::LATEST];
    let reads = number("H5X_LIVE_READS", 1500).div_ceil(formats.len() as u64);
    for format in formats {
        println!("{format}: {reads} reads saw {} commits", race(format, reads, &mut rng)?);
    }
    Ok(())
}
