//! Reading a file while h5x writes it.
#![allow(clippy::unwrap_used)]

mod race;

use std::fs;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use h5x::{Dataset, ErrorKind, File, FormatVersion, Result};
use h5x_core::format::Writer;
use h5x_core::format::redo::{Patch, RedoRecord};
use h5x_core::format::undo::Trailer;
use tempfile::TempDir;

fn place() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.h5");
    (folder, path)
}

/// A file that is being written, with one committed row.
fn start(path: &Path) -> Result<(File, Dataset)> {
    let file = File::create(path)?;
    let rows = file.new_dataset::<String>().shape((0..,)).chunk(4).create("rows")?;
    rows.push("first")?;
    file.flush().map(|()| (file, rows))
}

fn noise(seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; 1 << 20];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

#[test]
fn refresh_moves_on_to_new_objects_and_strings() -> Result<()> {
    let (_folder, path) = place();
    let (writer, rows) = start(&path)?;
    let mut file = File::open_live(&path)?;
    let (old, followed) = (file.dataset("rows")?, file.dataset("rows")?);
    let clone = followed.clone();
    rows.push("second")?;
    rows.set_attr("units", "words")?;
    writer.create_group("later")?;
    file.refresh()?;
    assert_eq!(file.member_names()?, ["rows"], "nothing has been committed");

    writer.flush()?;
    assert_eq!(file.member_names()?, ["rows"]);
    file.refresh()?;
    followed.refresh()?;
    assert_eq!(file.member_names()?, ["later", "rows"]);
    assert_eq!(clone.read_raw::<String>()?, ["first", "second"]);
    assert_eq!(clone.get_attr::<String>("units")?, "words");
    assert_eq!((old.read_raw::<String>()?, old.has_attr("units")?), (vec!["first".into()], false));

    writer.unlink("rows")?;
    writer.new_dataset::<u8>().create("rows")?;
    writer.close()?;
    assert_eq!(followed.refresh().unwrap_err().kind(), ErrorKind::Outdated);
    assert_eq!(followed.shape(), [2]);
    Ok(())
}

#[test]
fn an_idle_reader_costs_no_more_than_its_commit_and_a_gone_one_nothing() -> Result<()> {
    let (_folder, path) = place();
    let writer = File::create(&path)?;
    let data = writer.new_dataset_builder().with_data(&noise(0)).fletcher32().create("data")?;
    writer.flush()?;
    let idle = File::open_live(&path)?;
    for turn in 1..40 {
        let passing = File::open_live(&path)?;
        data.write(noise(turn))?;
        writer.flush()?;
        assert!(passing.dataset("data")?.read_raw::<u8>()? == noise(turn - 1));
        assert!(path.metadata()?.blocks() * 512 < 12 << 20, "turn {turn}");
    }
    assert!(idle.dataset("data")?.read_raw::<u8>()? == noise(0));
    drop(idle);
    let size = writer.close().and_then(|()| Ok(File::open(&path)?.size()))?;
    assert_eq!(path.metadata()?.len(), size);
    Ok(())
}

#[test]
fn overwritten_elements_are_not_copied() -> Result<()> {
    let (_folder, path) = place();
    let writer = File::create(&path)?;
    let data = writer.new_dataset_builder().with_data(&noise(0)).create("data")?;
    writer.flush()?;
    let mut reader = File::open_live(&path)?;
    writer.set_attr("turn", &1)?;
    writer.flush()?;
    data.write(noise(1))?;
    writer.flush()?;
    assert!(path.metadata()?.len() < 3 << 19);
    reader.refresh()?;
    assert!(reader.dataset("data")?.read_raw::<u8>()? == noise(1));
    Ok(())
}

#[test]
fn a_reader_outlasts_writers_that_come_later() -> Result<()> {
    let (_folder, path) = place();
    let file = File::create(&path)?;
    file.new_dataset_builder().with_data(&noise(0)).create("data")?;
    file.close()?;
    let reader = File::open_live(&path)?;
    for turn in 1..4 {
        let writer = File::open_rw(&path)?;
        writer.unlink("data")?;
        writer.flush()?;
        writer.new_dataset_builder().with_data(&noise(turn)).create("data")?;
        writer.close()?;
        assert!(File::open(&path)?.check().is_sound());
    }
    assert!(reader.dataset("data")?.read_raw::<u8>()? == noise(0));
    Ok(())
}

#[test]
fn a_commit_that_is_gone_is_an_error_until_the_refresh() -> Result<()> {
    let replace: fn(&Path) -> Result<()> = |path| {
        let file = File::create(path)?;
        file.new_dataset_builder().with_data(&noise(1)).create("data")?;
        file.close()
    };
    let change_unasked: fn(&Path) -> Result<()> = |path| {
        let file = fs::OpenOptions::new().write(true).open(path)?;
        let old = noise(0);
        let at = fs::read(path)?.windows(64).position(|it| it == &old[..64]).unwrap();
        file.write_all_at(&noise(1), at as u64)?;
        // The clock may not have moved yet.
        Ok(file.set_modified(std::time::SystemTime::UNIX_EPOCH)?)
    };
    for spoil in [replace, change_unasked] {
        let (_folder, path) = place();
        let file = File::create(&path)?;
        file.new_dataset_builder().with_data(&noise(0)).create("data")?;
        file.close()?;
        let mut reader = File::open_live(&path)?;
        let data = reader.dataset("data")?;
        spoil(&path)?;
        assert_eq!(data.read_raw::<u8>().unwrap_err().kind(), ErrorKind::Outdated);
        reader.refresh()?;
        assert!(reader.dataset("data")?.read_raw::<u8>()? == noise(1));
    }
    Ok(())
}

#[test]
fn a_writer_that_keeps_no_commits_is_named() -> Result<()> {
    let (_folder, path) = place();
    start(&path)?.0.close()?;
    let other = fs::File::open(&path)?;
    other.lock()?;
    assert_eq!(File::open_live(&path).unwrap_err().kind(), ErrorKind::Locked);
    Ok(())
}

#[test]
fn linked_files_and_swmr_writers_are_followed_too() -> Result<()> {
    let (folder, path) = place();
    let writer = File::with_options().format(FormatVersion::V110).create(&path)?;
    let rows = writer.new_dataset::<u8>().shape((0..,)).create("rows")?;
    writer.start_swmr()?;
    let index = File::create(folder.path().join("index.h5"))?;
    index.link_external("run.h5", "/rows", "rows")?;
    index.close()?;
    let mut reader = File::open_live(folder.path().join("index.h5"))?;
    assert_eq!(reader.dataset("rows")?.size(), 0);
    rows.push(&7u8)?;
    writer.flush()?;
    assert_eq!(reader.dataset("rows")?.size(), 0);
    reader.refresh()?;
    assert_eq!(reader.dataset("rows")?.read_raw::<u8>()?, [7]);
    Ok(())
}

#[test]
fn a_half_made_commit_is_found_behind_the_log() -> Result<()> {
    let (folder, path) = place();
    let writer = File::create(&path)?;
    let groups = [writer.create_group("a")?, writer.create_group("b")?];
    let commit = |turn: u8| -> Result<Vec<u8>> {
        groups.iter().try_for_each(|group| group.set_attr("turn", &turn))?;
        Ok(writer.flush().map(|()| fs::read(&path))??)
    };
    commit(0)?;
    let _reader = File::open_live(&path)?;
    let (old, new) = (commit(1)?, commit(2)?);
    let trailer = Trailer::decode(new.last_chunk().unwrap(), new.len() as u64)?.unwrap();

    // What a kill after the first patched byte would have left.
    let changed: Vec<_> = (0..writer.size() as usize).filter(|&at| old[at] != new[at]).collect();
    let patch = |&at: &usize| Patch { offset: at as u64, old: &old[at..=at], new: &new[at..=at] };
    let (mut killed, mut record) = (new.clone(), Vec::new());
    let mut encoder = Writer::new(&mut record, Default::default(), Default::default());
    RedoRecord(changed.iter().map(patch).collect()).encode(&mut encoder);
    changed[1..].iter().for_each(|&at| killed[at] = old[at]);
    let size = trailer.size + record.len() as u64;
    killed[trailer.size as usize..size as usize].copy_from_slice(&record);
    killed[new.len() - Trailer::SIZE..].copy_from_slice(&Trailer { size, ..trailer }.encode());
    let copy = folder.path().join("killed.h5");
    fs::write(&copy, killed)?;

    let verify = |file: File| {
        assert_eq!(file.group("a")?.get_attr::<u8>("turn")?, 2);
        assert_eq!(file.group("b")?.get_attr::<u8>("turn")?, 2);
        file.close()
    };
    let live = File::open_live(&copy)?;
    verify(File::open(&copy)?)?;
    verify(File::open_live(&copy)?)?;
    verify(File::open_rw(&copy)?)?;
    let editor = File::open_rw(&copy)?;
    editor.unlink("a").and_then(|()| editor.close())?;
    verify(live)
}
