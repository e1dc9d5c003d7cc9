//! A file, and its model, that the libraries work on in turn.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fastrand::Rng;
use h5x_core::format::{Dataspace, Datatype, FormatVersion};

use crate::backend::{Access, Backend, Library};
use crate::model::*;
use crate::{random, verify};

/// Runs `test` at every format bound, with each library as the author.
pub(crate) fn each_way(test: impl Fn(&mut Trial) -> Result<()>) {
    each_way_with(&[()], |trial, ()| test(trial));
}

/// Like [`each_way`], for each of some variants.
pub(crate) fn each_way_with<V: std::fmt::Debug>(
    variants: &[V],
    test: impl Fn(&mut Trial, &V) -> Result<()>,
) {
    let mut failures = Vec::new();
    for variant in variants {
        for format in FormatVersion::ALL {
            for author in Library::BOTH {
                let title = format!("{variant:?} by {author:?} at bound {format}");
                if std::env::var("H5X_TRIAL").is_ok_and(|wanted| !title.contains(&wanted)) {
                    continue;
                }
                // libhdf5 may crash, and then this is the only trace.
                println!("{title}");
                let folder = tempfile::Builder::new().prefix("h5x-interop-").tempdir().unwrap();
                let spec = FileSpec { format, ..FileSpec::default() };
                let mut trial =
                    Trial::new(folder.path().join("test.h5"), spec, author, seed(&title));
                if let Err(error) = test(&mut trial, variant) {
                    failures.push(format!("{title}, in {}: {error:#}", folder.keep().display()));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{} failed:\n\n{}", failures.len(), failures.join("\n\n"));
}

fn seed(title: &str) -> Rng {
    let mut hasher = DefaultHasher::new();
    (std::env::var_os("H5X_SEED"), std::thread::current().name(), title).hash(&mut hasher);
    Rng::with_seed(hasher.finish())
}

pub(crate) struct Trial {
    pub(crate) path: PathBuf,
    pub(crate) spec: FileSpec,
    pub(crate) author: Library,
    pub(crate) model: Model,
    pub(crate) rng: Rng,
    /// The steps that were taken while no file was open, and so changed only the model.
    pub(crate) script: Vec<(String, Step)>,
    file: Option<Box<dyn Backend>>,
}

impl Trial {
    pub(crate) fn new(path: PathBuf, spec: FileSpec, author: Library, rng: Rng) -> Self {
        Self { path, spec, author, model: Model::new(), rng, script: Vec::new(), file: None }
    }

    /// The other library creates another file in the same folder. Returns what it holds.
    pub(crate) fn neighbour(
        &mut self,
        name: &str,
        steps: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Model> {
        let (path, author) = (self.folder().join(name), self.author.other());
        let mut other = Self::new(path, self.spec.clone(), author, self.rng.fork());
        other.create(steps)?;
        Ok(other.model)
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap()
    }

    pub(crate) fn format(&self) -> FormatVersion {
        self.spec.format
    }

    /// The author creates the file.
    pub(crate) fn create(&mut self, steps: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.session(self.author, Access::Create, steps)
    }

    /// The other library changes the file, and then the author does.
    pub(crate) fn modify(&mut self, mut steps: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.modify_by(self.author.other(), &mut steps)?;
        self.modify_by(self.author, steps)
    }

    pub(crate) fn modify_by(
        &mut self,
        library: Library,
        steps: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.session(library, Access::Modify, steps)
    }

    /// One library opens the file, takes steps and closes it. Then both check it.
    fn session(
        &mut self,
        library: Library,
        access: Access,
        steps: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let run = || {
            self.file = Some(library.open(&self.path, &self.spec, access)?);
            steps(self)?;
            let file = self.file.take().unwrap();
            if library == Library::H5x {
                verify::file(&*file, &self.model, &mut self.rng).context("read before closing")?;
            }
            file.close()?;
            self.verify()
        };
        run().with_context(|| format!("{access:?} by {library:?}"))
    }

    pub(crate) fn verify(&mut self) -> Result<()> {
        // libhdf5 goes first: if it agrees with the model, a failure is in h5x's reading.
        [Library::Libhdf5, Library::H5x].into_iter().try_for_each(|library| {
            self.open(library)
                .and_then(|file| {
                    verify::file(&*file, &self.model, &mut self.rng)?;
                    verify::link_counts(&*file, &self.model)
                })
                .with_context(|| format!("read by {library:?}"))
        })
    }

    pub(crate) fn open(&self, library: Library) -> Result<Box<dyn Backend>> {
        library.open(&self.path, &self.spec, Access::Read)
    }

    /// The library that has the file open for changes. The script is the author's.
    pub(crate) fn editor(&self) -> Library {
        self.file.as_ref().map_or(self.author, |file| file.library())
    }

    pub(crate) fn step(&mut self, path: &str, step: Step) -> Result<()> {
        match &self.file {
            Some(file) => file.apply(path, &step).with_context(|| verify::brief(&(path, &step)))?,
            None => self.script.push((path.into(), step.clone())),
        }
        self.model.apply(path, step);
        Ok(())
    }

    pub(crate) fn group(&mut self, path: &str, spec: GroupSpec) -> Result<()> {
        self.step(path, Step::CreateGroup(spec))
    }

    /// Creates a dataset, and writes nothing to it.
    pub(crate) fn dataset(&mut self, path: &str, spec: DatasetSpec) -> Result<()> {
        self.step(path, Step::CreateDataset(spec.into()))
    }

    /// Creates a dataset, and fills it with random elements.
    pub(crate) fn full_dataset(&mut self, path: &str, spec: DatasetSpec) -> Result<()> {
        self.dataset(path, spec)?;
        self.write(path, Pick::All)
    }

    /// Writes random elements to a selection.
    pub(crate) fn write(&mut self, path: &str, pick: Pick) -> Result<()> {
        let dataset = self.model.dataset(path);
        let datatype = dataset.datatype().clone();
        let transfer = random::transfer(&mut self.rng, pick, dataset.space());
        let elements = random::elements(&mut self.rng, &datatype, volume(&transfer.memory_shape));
        self.step(path, Step::Write(datatype, transfer, elements))
    }

    /// Writes random elements to a random selection.
    pub(crate) fn write_some(&mut self, path: &str) -> Result<()> {
        let pick = random::pick(&mut self.rng, self.model.dataset(path).space().shape());
        self.write(path, pick)
    }

    /// Writes a whole dataset from elements of `datatype`.
    pub(crate) fn write_all(
        &mut self,
        path: &str,
        datatype: &Datatype,
        elements: Vec<Element>,
    ) -> Result<()> {
        let transfer = Transfer::whole(self.model.dataset(path).space());
        self.step(path, Step::Write(datatype.clone(), transfer, elements))
    }

    /// Creates an attribute of random elements.
    pub(crate) fn attribute(&mut self, path: &str, name: &str, form: Form) -> Result<()> {
        let count = form.space.element_count() as usize;
        let values = random::elements(&mut self.rng, &form.datatype, count);
        self.step(path, Step::CreateAttribute(Attribute { name: name.into(), form, values }))
    }

    /// Creates what references point to.
    pub(crate) fn referent(&mut self) -> Result<()> {
        self.full_dataset(
            REFERENT,
            DatasetSpec::new(integers(2, &REFERENT_SHAPE), Storage::Contiguous),
        )?;
        self.attribute(REFERENT, REFERENT_ATTRIBUTE, integers(1, &[]))
    }
}

/// Little-endian signed integers of `size` bytes, in a shape that cannot grow.
pub(crate) fn integers(size: usize, shape: &[u64]) -> Form {
    growing_integers(size, shape, shape)
}

pub(crate) fn growing_integers(size: usize, shape: &[u64], max_shape: &[u64]) -> Form {
    let datatype = Datatype::integer(size, true, h5x_core::format::ByteOrder::Little);
    Form::new(datatype, Dataspace::new(shape, max_shape).unwrap())
}
