//! The programs in `tests/mpi`, on MPICH from `scripts/mpi-env`.
//!
//! They are built with the stock parallel libhdf5, whose `h5dump` judges the files. Those that need
//! Ceph run under `scripts/with-ceph`, with `--include-ignored`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use tempfile::TempDir;

use crate::{Installation, TESTS, headers, run, trial};

const RANKS: [usize; 5] = [1, 2, 3, 4, 8];
const POOL: &str = "h5x";
const ENVIRONMENT: [(&str, &str); 3] = [
    ("UCX_TLS", "self,sm"),
    // Ranks that wait would otherwise spin, and starve the others of a small machine's cores.
    ("MPIR_CVAR_CH4_PROGRESS_THROTTLE", "1"),
    ("MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT", "16"),
];

struct Lab {
    ours: Installation,
    stock: Installation,
}

/// A program, and the folder that holds it.
struct Program(TempDir);

impl Program {
    fn path(&self) -> PathBuf {
        self.0.path().join("test")
    }
}

impl Lab {
    fn build(&self, source: &Path, with: &Installation, flags: &[&str]) -> Result<Program> {
        let program = Program(tempfile::tempdir()?);
        let mut compiler = with.compiler("cc");
        compiler.args(["-g", "-Werror"]).arg(source).arg(format!("{TESTS}/programs/loaded.c"));
        run(with.link(compiler.arg("-o").arg(program.path())).args(flags))?;
        Ok(program)
    }

    fn build_with_stock(&self, name: &str) -> Result<Program> {
        self.build(format!("{TESTS}/mpi/{name}.c").as_ref(), &self.stock, &[])
    }

    fn build_for_ceph(&self, source: &Path) -> Result<Program> {
        self.build(source, &self.ours, &[&format!("-DPOOL={POOL:?}"), "-lrados"])
    }

    fn launcher(&self, program: &Program, ranks: usize, on: &Installation, at: &Path) -> Command {
        let mut command = Command::new("timeout");
        command.arg("300").arg(self.stock.prefix.join("bin/mpiexec.gforker"));
        command.arg("-n").arg(ranks.to_string()).arg(program.path());
        on.serve(&mut command).envs(ENVIRONMENT).current_dir(at);
        command
    }

    fn dump(&self, folder: &Path, file: &OsStr) -> Result<String> {
        run(Command::new(self.stock.prefix.join("bin/h5dump")).arg(file).current_dir(folder))
    }

    /// Each file in `expected` has its like in `found`.
    fn compare(&self, found: &Path, expected: &Path) -> Result<()> {
        let names = fs::read_dir(expected)?.map(|entry| Ok(entry?.file_name()));
        let names = names.collect::<Result<Vec<_>>>()?;
        ensure!(!names.is_empty(), "no file was written");
        for name in names {
            let (found, expected) = (self.dump(found, &name)?, self.dump(expected, &name)?);
            let mut lines = found.lines().zip(expected.lines()).enumerate();
            let first = lines.find(|(_, (found, expected))| found != expected);
            ensure!(found == expected, "the dumps of {name:?} differ: {first:?}");
        }
        Ok(())
    }

    /// The program passes on both libraries, and writes the same.
    fn like_stock(&self, name: &str, ranks: usize) -> Result<()> {
        let program = self.build_with_stock(name)?;
        let (found, expected) = (tempfile::tempdir()?, tempfile::tempdir()?);
        run(&mut self.launcher(&program, ranks, &self.stock, expected.path())).context("stock")?;
        run(&mut self.launcher(&program, ranks, &self.ours, found.path()))?;
        self.compare(found.path(), expected.path())
    }

    /// One process plays all ranks' parts of `decompositions` on libhdf5.
    fn play_serially(&self, program: &Program, at: &Path, arguments: [&str; 4]) -> Result<String> {
        run(self.stock.serve(Command::new(program.path()).args(arguments).current_dir(at)))
    }

    fn decompositions(&self, ranks: usize) -> Result<()> {
        let (program, players) = (self.build_with_stock("decompositions")?, ranks.to_string());
        let seeds = env::var("H5X_SEEDS").map_or(Ok(3), |seeds| seeds.parse())?;
        for seed in (1..=seeds).map(|seed: u32| seed.to_string()) {
            let [expected, new, edited] = [(); 3].map(|()| tempfile::tempdir());
            let (expected, new, edited) = (expected?, new?, edited?);
            self.play_serially(&program, expected.path(), [&seed, &players, "a.h5", "create"])?;
            fs::copy(expected.path().join("a.h5"), edited.path().join("a.h5"))?;
            self.play_serially(&program, expected.path(), [&seed, &players, "a.h5", "edit"])?;
            let sessions = ["create", "edit", "read"];
            for (found, sessions) in [(new, &sessions[..]), (edited, &sessions[1..])] {
                let mut command = self.launcher(&program, ranks, &self.ours, found.path());
                run(command.args([&seed, "mpi", "a.h5"]).args(sessions))?;
                self.compare(found.path(), expected.path())
                    .with_context(|| format!("seed {seed}, {sessions:?}"))?;
            }
        }
        Ok(())
    }

    fn beyond(&self, what: &str, ranks: usize) -> Result<()> {
        let (program, folder) = (self.build_with_stock("beyond")?, tempfile::tempdir()?);
        run(self.launcher(&program, ranks, &self.ours, folder.path()).args([what, "write"]))?;
        run(self.launcher(&program, ranks, &self.stock, folder.path()).args([what, "read"]))?;
        Ok(())
    }

    fn failures(&self, ranks: usize) -> Result<()> {
        let (program, folder) = (self.build_with_stock("failures")?, tempfile::tempdir()?);
        let launcher = |on| self.launcher(&program, ranks, on, folder.path());
        run(&mut launcher(&self.ours))?;
        let status = launcher(&self.ours).arg("exit").output()?.status;
        const TIMED_OUT: i32 = 124;
        ensure!(!matches!(status.code(), Some(0 | TIMED_OUT)), "a rank's exit gave {status}");
        run(launcher(&self.stock).arg("check")).map(drop)
    }

    /// Ours declare the stock names with the stock types, and serve to build a program.
    fn headers(&self, ranks: usize) -> Result<()> {
        headers::complete(&self.ours, &self.stock)?;
        let own = self.ours.prefix.join("include/H5parallel.h");
        let mut compiler = self.stock.compiler("cc");
        compiler.args(headers::STRICT).args(["-include", "hdf5.h", "-include"]).arg(own);
        run(compiler.args(["-xc", "/dev/null"]))?;
        let program = self.build(format!("{TESTS}/mpi/lists.c").as_ref(), &self.ours, &[])?;
        run(&mut self.launcher(&program, ranks, &self.ours, tempfile::tempdir()?.path())).map(drop)
    }

    fn on_ceph(&self, source: &Path, ranks: usize, arguments: &[&str]) -> Result<()> {
        let (program, folder) = (self.build_for_ceph(source)?, tempfile::tempdir()?);
        run(self.launcher(&program, ranks, &self.ours, folder.path()).args(arguments))?;
        ensure!(fs::read_dir(&folder)?.next().is_none(), "a local file was written");
        Ok(())
    }

    fn ceph_example(&self, ranks: usize) -> Result<()> {
        let (folder, file) = (xtask::root().join("examples/mpi"), format!("example-{ranks}.h5"));
        self.on_ceph(&folder.join("rados_write.c"), ranks, &[POOL, &file, "grid"])?;
        self.on_ceph(&folder.join("rados_read.c"), ranks, &[POOL, &file, "grid"])?;
        let dump = self.dump(fetch(&file)?.path(), file.as_ref())?;
        let rows = ["(0,0): 1, 2, 3, 4, 5, 6,", "(3,0): 31, 32, 33, 34, 35, 36"];
        ensure!(rows.iter().all(|row| dump.contains(row)), "libhdf5 reads {dump}");
        Ok(())
    }

    fn ceph_decompositions(&self, ranks: usize) -> Result<()> {
        let (file, expected) = (format!("random-{ranks}.h5"), tempfile::tempdir()?);
        let source = PathBuf::from(format!("{TESTS}/mpi/decompositions.c"));
        self.on_ceph(&source, ranks, &["1", "mpi", &file, "create", "edit", "read"])?;
        let (program, players) = (self.build_with_stock("decompositions")?, ranks.to_string());
        for session in ["create", "edit"] {
            self.play_serially(&program, expected.path(), ["1", &players, &file, session])?;
        }
        self.compare(fetch(&file)?.path(), expected.path())
    }

    fn ceph_connector(&self, ranks: usize) -> Result<()> {
        self.on_ceph(format!("{TESTS}/mpi/rados.c").as_ref(), ranks, &[])
    }
}

/// A folder with a copy of `file`, which Ceph's own tool has taken from the pool.
fn fetch(file: &str) -> Result<TempDir> {
    let (folder, mut rados) = (tempfile::tempdir()?, Command::new("rados"));
    run(rados.args(["--pool", POOL, "--striper", "get", file, file]).current_dir(&folder))?;
    Ok(folder)
}

pub(crate) fn trials(ours: &Installation) -> Result<Vec<Trial>> {
    let prefix = run(&mut Command::new(xtask::root().join("scripts/mpi-env")))?;
    let prefix = Path::new(prefix.trim_end()).canonicalize()?;
    let mpi = Some(prefix.clone());
    let stock = Installation { prefix, is_ours: false, mpi: mpi.clone() };
    let lab = Arc::new(Lab { ours: Installation { mpi, ..ours.clone() }, stock });

    type Test = fn(&Lab, usize) -> Result<()>;
    let tests: [(_, &[usize], Test); 10] = [
        ("headers", &[2], Lab::headers),
        ("lists", &RANKS, |lab, ranks| lab.like_stock("lists", ranks)),
        ("patterns", &RANKS, |lab, ranks| lab.like_stock("patterns", ranks)),
        ("decompositions", &RANKS, Lab::decompositions),
        ("variable_length", &RANKS, |lab, ranks| lab.beyond("variable", ranks)),
        ("over_2_gib", &[2], |lab, ranks| lab.beyond("large", ranks)),
        ("failures", &[2, 3], Lab::failures),
        ("ceph::example", &RANKS, Lab::ceph_example),
        ("ceph::decompositions", &[3], Lab::ceph_decompositions),
        ("ceph::connector", &[3], Lab::ceph_connector),
    ];
    let mut trials = Vec::new();
    for (name, counts, test) in tests {
        for &ranks in counts {
            let lab = lab.clone();
            let trial = trial(format!("mpi::{name}::{ranks}"), move || test(&lab, ranks));
            trials.push(trial.with_ignored_flag(name.starts_with("ceph")));
        }
    }
    Ok(trials)
}
