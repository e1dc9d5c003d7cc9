//! Builds and runs each program in `tests/c`, with freshly generated headers.
//!
//! With the feature `libhdf5`, each is also built with the stock headers. That program runs on the
//! stock library, which so judges what the tests expect, on ours, and on ours under valgrind. The
//! two sets of headers are compared too.
//!
//! With the feature `mpi`, the parallel programs run instead.

mod differential;
mod headers;
mod parallel;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use libtest_mimic::{Arguments, Trial};

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

/// A live hash table is reached through a pointer into its middle, so "possibly lost" is no leak.
const VALGRIND: &[&str] = &[
    "valgrind",
    "--quiet",
    "--error-exitcode=9",
    "--leak-check=full",
    "--show-leak-kinds=definite,indirect",
    "--errors-for-leak-kinds=definite,indirect",
];

/// A prefix with `include` and `lib`.
#[derive(Clone)]
struct Installation {
    prefix: PathBuf,
    is_ours: bool,
    /// The prefix of MPI, if this is a parallel library.
    mpi: Option<PathBuf>,
}

impl Installation {
    fn compiler(&self, name: &str) -> Command {
        let mut compiler = Command::new(name);
        compiler.arg("-I").arg(self.prefix.join("include"));
        if let Some(mpi) = &self.mpi {
            compiler.args(["-DH5_HAVE_PARALLEL=1", "-isystem"]).arg(mpi.join("include"));
        }
        compiler
    }

    fn library_folders(&self) -> impl Iterator<Item = PathBuf> {
        [&self.prefix].into_iter().chain(&self.mpi).map(|prefix| prefix.join("lib"))
    }

    fn link<'a>(&self, compiler: &'a mut Command) -> &'a mut Command {
        for folder in self.library_folders() {
            compiler.arg("-L").arg(&folder).arg(format!("-Wl,-rpath-link,{}", folder.display()));
        }
        compiler.args(self.mpi.is_some().then_some("-lmpi"));
        compiler.args(["-Wl,--as-needed", "-lhdf5_hl", "-lhdf5", "-lm", "-ldl", "-pthread"])
    }

    /// Makes `command` run on these libraries.
    fn serve<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let path = env::join_paths(self.library_folders()).unwrap_or_default();
        command.env("LD_LIBRARY_PATH", path).env("H5X_EXPECTED", self.prefix.join("lib"));
        command.env_remove("H5X_UNDER_TEST").envs(self.is_ours.then_some(("H5X_UNDER_TEST", "1")))
    }
}

/// The output of a command, which must succeed.
fn run(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?}: {}\n{errors}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn test(
    source: &Path,
    built_with: &Installation,
    on: &Installation,
    runner: &[&str],
) -> Result<()> {
    let (output, scratch) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let program = output.path().join("test");
    let mut compiler = built_with.compiler("cc");
    compiler.args([
        "-g",
        "-Werror=implicit-function-declaration",
        "-Werror=incompatible-pointer-types",
    ]);
    compiler.arg(source).arg(format!("{TESTS}/programs/loaded.c")).arg("-o").arg(&program);
    run(built_with.link(&mut compiler))?;
    let mut command = Command::new("timeout");
    run(on.serve(command.arg("600").args(runner).arg(&program).current_dir(&scratch))).map(drop)
}

fn trial(name: String, body: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || body().map_err(|error| format!("{error:#}").into()))
}

fn main() -> Result<ExitCode> {
    let folder = tempfile::tempdir()?;
    let ours = Installation { prefix: folder.path().canonicalize()?, is_ours: true, mpi: None };
    // Cargo has put the libraries beside this program.
    xtask::install::libraries(&env::current_exe()?.with_file_name(""), &ours.prefix)?;
    let mut trials = if cfg!(feature = "mpi") { parallel::trials(&ours) } else { trials(&ours) }?;
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn trials(ours: &Installation) -> Result<Vec<Trial>> {
    let this = ours.clone();
    let mut trials = vec![trial("headers::compile".into(), move || headers::compile(&this))];
    let mut modes = vec![("h5x", ours.clone(), ours.clone(), &[][..])];
    if cfg!(feature = "libhdf5") {
        let prefix = h5x_interop::reference_prefix()?.canonicalize()?;
        let stock = Installation { prefix, is_ours: false, mpi: None };
        modes.push(("libhdf5", stock.clone(), stock.clone(), &[]));
        modes.push(("drop_in", stock.clone(), ours.clone(), &[]));
        modes.push(("valgrind", stock.clone(), ours.clone(), VALGRIND));
        trials.extend(headers::comparisons(ours, &stock));
        trials.extend(differential::trials(ours, &stock));
    }
    for entry in fs::read_dir(format!("{TESTS}/c"))? {
        let (source, file) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        let Some(name) = file.to_str().and_then(|file| file.strip_suffix(".c")) else { continue };
        for (mode, built_with, on, runner) in modes.clone() {
            let source = source.clone();
            let body = move || test(&source, &built_with, &on, runner);
            trials.push(trial(format!("{mode}::{name}"), body));
        }
    }
    Ok(trials)
}
