//! Programs on real MPI ranks, whose files the libhdf5 beside `MPICC` judges.
#![allow(clippy::unwrap_used, clippy::expect_used)]

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use h5x::mpi::topology::SimpleCommunicator as World;
use h5x::mpi::traits::{Communicator, CommunicatorCollectives};
use h5x::ndarray::Array2;
use h5x::{ErrorKind, File, Result, s};

fn tool(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MPICC").expect("MPICC must be set")).with_file_name(name)
}

/// Runs the ignored test `program` on `size` ranks, in `folder`.
fn launch(program: &str, size: usize, folder: &Path, argument: u64) -> Output {
    let mut command = Command::new("timeout");
    // This launcher opens no port, and the ranks use only shared memory.
    command.arg("120").arg(tool("mpiexec.gforker")).args(["-n", &size.to_string()]);
    command.arg(std::env::current_exe().unwrap());
    command.args(["--ignored", "--nocapture", "--exact", program]).current_dir(folder);
    command.env("LD_LIBRARY_PATH", tool("../lib"));
    command.env("UCX_TLS", "self,sm").env("ARGUMENT", argument.to_string());
    // Otherwise a rank that waits inside MPI keeps its processor from the others.
    command.env("MPIR_CVAR_CH4_PROGRESS_THROTTLE", "1");
    command.env("MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT", "16").output().unwrap()
}

fn run(program: &str, size: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let Output { status, stdout, stderr } = launch(program, size, folder.path(), 0);
    let [stdout, stderr] = [&stdout, &stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let finished = stdout.matches("rank finished").count();
    assert!(status.success() && finished == size, "{size} ranks: {status}\n{stdout}\n{stderr}");
    folder
}

fn on_rank(work: impl FnOnce(&World, usize, usize) -> Result<()>) {
    let universe = h5x::mpi::initialize().unwrap();
    let world = universe.world();
    let work = || work(&world, world.rank() as usize, world.size() as usize).unwrap();
    if std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).is_err() {
        world.abort(1);
    }
    println!("rank finished");
}

fn assert_same(left: &Path, right: &Path) {
    let output = Command::new(tool("h5diff")).arg("-c").args([left, right]).output().unwrap();
    let differences = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && differences.is_empty(), "{differences}");
}

fn field() -> Array2<i32> {
    Array2::from_shape_fn((210, 330), |(row, column)| (row * 1000 + column) as i32)
}

/// Each rank writes its turns. One that is alone writes everything.
fn fill(file: &File, rank: usize, size: usize) -> Result<()> {
    let (field, step) = (field(), size as isize);
    let new = || file.new_dataset::<f64>().shape(field.dim());
    let rows = s![rank * 210 / size..(rank + 1) * 210 / size, ..];
    new().create("alone")?.write_slice(field.slice(rows), rows)?;
    let (plain, chunked) = (new().create("plain")?, new().chunk((64, 100)).create("chunked")?);
    let packed = new().chunk((64, 100)).shuffle().deflate(1).create("packed")?;
    for dataset in [plain, chunked, packed].map(|dataset| dataset.collective()) {
        let columns = s![.., rank..;step];
        dataset.write_slice(field.slice(columns), columns)?;
        assert_eq!(dataset.read_slice_2d::<i32>(rows)?, field.slice(rows));
        assert_eq!(dataset.read_slice_2d::<i32>(columns)?, field.slice(columns));
    }
    let names: Vec<_> = (rank..20).step_by(size).map(|it| format!("name {it}")).collect();
    let dataset = file.new_dataset::<String>().shape(20).create("names")?;
    dataset.collective().write_slice(&names, s![rank..;step])?;
    dataset.set_attr("units", "none")?;
    file.new_dataset_builder().with_data(&["a", "b"]).create("whole").map(drop)
}

#[test]
#[ignore = "another test launches it"]
fn writer() {
    on_rank(|world, rank, size| {
        let options = File::with_options().mpi(world).hint("cb_buffer_size", "123456");
        assert_eq!(options.open("parallel.h5").unwrap_err().kind(), ErrorKind::NotFound);
        let file = options.create("ufs:parallel.h5")?;
        assert!(file.mpi_hints().contains(&("cb_buffer_size".into(), "123456".into())));
        fill(&file, rank, size)?;
        file.set_atomic(true).and(file.sync()).and(file.close())?;
        assert_eq!(
            options.create_excl("parallel.h5").unwrap_err().kind(),
            ErrorKind::AlreadyExists
        );

        let file = options.open("parallel.h5")?;
        let names = file.read_collective(|| file.dataset("names"))?.collective();
        assert_eq!(names.read_at::<String>(rank)?, format!("name {rank}"));
        // The slice of one rank is outside, and all hear of it.
        let error = names.read_at::<String>(if rank == size - 1 { 20 } else { 0 }).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Shape);
        file.close()
    });
}

#[test]
fn ranks_write_what_one_process_would() {
    let serial = tempfile::NamedTempFile::new().unwrap();
    let file = File::create(serial.path()).unwrap();
    fill(&file, 0, 1).and(file.close()).unwrap();
    for size in [1, 2, 3, 8] {
        assert_same(serial.path(), &run("writer", size).path().join("parallel.h5"));
    }
}

#[test]
#[ignore = "another test launches it"]
fn quarreller() {
    on_rank(|world, rank, _| {
        let (options, odd) = (File::with_options().mpi(world), usize::from(rank == 1));
        let mut outcomes = vec![options.create(["a.h5", "b.h5"][odd]).map(drop)];
        let file = options.create("a.h5")?;
        file.create_group(["one", "two"][odd])?;
        outcomes.push(file.close());

        let file = options.create("a.h5")?;
        let data = file.new_dataset::<u8>().shape(9).deflate(1).create("data")?.collective();
        outcomes.push(if odd == 1 { file.flush() } else { data.write_at(&1u8, rank) });
        outcomes.push(file.close());

        let files = [options.create("a.h5")?, options.create("b.h5")?];
        outcomes.push(files[odd].flush());
        outcomes.extend(files.map(File::close));
        for (number, outcome) in outcomes.into_iter().enumerate() {
            assert_eq!(outcome.map_err(|it| it.kind()), Err(ErrorKind::Disagreement), "{number}");
        }
        options.open_rw("a.h5")?.close()
    });
}

#[test]
fn ranks_that_disagree_all_get_an_error() {
    run("quarreller", 3);
}

/// Each commit adds a dataset and a row of strings, and rewrites all shared, compressed chunks.
fn commit(file: &File, number: usize, rank: usize, size: usize) -> Result<()> {
    if number == 0 {
        file.new_dataset::<u32>().shape((90, 90)).chunk((20, 20)).deflate(1).create("latest")?;
        file.new_dataset::<String>().shape((0.., 6)).create("log")?;
    }
    let (step, values) = (size as isize, vec![number as u32; 90 * 90 / size]);
    let new = file.new_dataset::<u32>().shape((90, 90)).create(number.to_string())?;
    new.write_slice(&values, s![rank * 90 / size..(rank + 1) * 90 / size, ..])?;
    file.dataset("latest")?.collective().write_slice(&values, s![.., rank..;step])?;
    let log = file.dataset("log")?.collective();
    log.resize((number + 1, 6))?;
    log.write_slice(vec![number.to_string(); 6 / size], s![number, rank..;step])?;
    file.flush()
}

#[test]
#[ignore = "another test launches it"]
fn doomed_writer() {
    on_rank(|world, rank, size| {
        let round: u64 = std::env::var("ARGUMENT").unwrap().parse().unwrap();
        let file = File::with_options().mpi(world).create("killed.h5")?;
        commit(&file, 0, rank, size)?;
        world.barrier();
        if rank == round as usize % size {
            std::thread::spawn(move || {
                std::thread::sleep(Duration::from_micros(round * 7919 % 100_000));
                Command::new("sh").args(["-c", "kill -9 $PPID"]).status()
            });
        }
        (1..).try_for_each(|number| {
            commit(&file, number, rank, size).map(|()| println!("<{number}>"))
        })
    });
}

#[test]
fn a_killed_rank_leaves_the_last_commit() {
    for round in 0..std::env::var("H5X_KILLS").map_or(6, |rounds| rounds.parse().unwrap()) {
        let folder = tempfile::tempdir().unwrap();
        let Output { status, stdout, .. } = launch("doomed_writer", 3, folder.path(), round);
        assert_ne!(status.code(), Some(124), "the other ranks outlived the killed one");
        let stdout = String::from_utf8(stdout).unwrap();
        let returned = (1..).take_while(|it| stdout.contains(&format!("<{it}>"))).count();

        // Opening it for writing finishes a commit that was cut short.
        let [killed, model] = ["killed.h5", "model.h5"].map(|name| folder.path().join(name));
        let file = File::open_rw(&killed).unwrap();
        let last = file.dataset("log").unwrap().shape()[0] - 1;
        assert!(last >= returned && file.check().is_sound(), "round {round}");
        file.close().unwrap();
        let file = File::create(&model).unwrap();
        (0..=last).try_for_each(|number| commit(&file, number, 0, 1)).and(file.close()).unwrap();
        assert_same(&model, &killed);
    }
}

#[test]
#[ignore = "another test launches it"]
fn large_writer() {
    const LENGTH: usize = (1 << 31) + 4096;
    on_rank(|world, rank, _| {
        let file = File::with_options().mpi(world).create("large.h5")?;
        let data = file.new_dataset::<u8>().shape(LENGTH + 1).create("data")?.collective();
        let own = if rank == 1 { 1..LENGTH + 1 } else { 0..1 };
        // Pages that are never touched take no memory.
        let mut values = vec![0u8; own.len()];
        let marks = || (0..own.len()).step_by((1 << 27) + 1).chain([own.len() - 1]).zip(1..);
        marks().skip(usize::from(rank == 0)).for_each(|(at, mark)| values[at] = mark);
        data.write_slice(&values, s![own.clone()])?;
        assert!(data.read_slice_raw::<u8>(s![own.clone()])? == values);
        assert_eq!(data.read_at::<u8>(LENGTH)?, 18);
        file.close()
    });
}

#[test]
fn one_rank_moves_over_2_gib_at_once() {
    run("large_writer", 2);
}
