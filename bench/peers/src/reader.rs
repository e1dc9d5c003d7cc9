//! hdf5-reader, which maps the file and cannot write.

use std::path::Path;

use anyhow::{Context, Result};
use bench_runner::*;
use hdf5_reader::{Dataset, H5Type, Hdf5File, SliceInfo, SliceInfoElem};

use crate::packed;

pub(crate) struct Hdf5Reader {
    pub(crate) parallel: bool,
}

impl Hdf5Reader {
    fn read_all<T: H5Type>(&self, dataset: &Dataset) -> Result<Vec<T>> {
        let array = match self.parallel {
            true => dataset.read_array_uncached_parallel()?,
            false => dataset.read_array_uncached()?,
        };
        Ok(array.into_raw_vec_and_offset().0)
    }
}

fn data(path: &Path) -> Result<Dataset> {
    Ok(Hdf5File::open(path)?.dataset(DATA)?)
}

impl Library for Hdf5Reader {
    type Record = Record;

    fn read_f32(&self, path: &Path, name: &str) -> Result<Vec<f32>> {
        self.read_all(&Hdf5File::open(path)?.dataset(name)?)
    }

    fn read_small(&self, path: &Path, name: &str) -> Result<Vec<f32>> {
        // Reading a small file is cheaper than mapping it.
        let dataset = Hdf5File::from_vec(std::fs::read(path)?)?.dataset(name)?;
        Ok(dataset.read_array()?.into_raw_vec_and_offset().0)
    }

    fn read_f32_into(&self, path: &Path, out: &mut [f32]) -> Result<()> {
        Ok(data(path)?.read_into(out)?)
    }

    fn read_boxes<const RANK: usize>(
        &self,
        path: &Path,
        starts: &[[u64; RANK]],
        shape: [u64; RANK],
        out: &mut [f32],
    ) -> Result<()> {
        let dataset = data(path)?;
        let mut slice = SliceInfo::all(RANK);
        for (start, out) in starts.iter().zip(out.chunks_exact_mut(volume(&shape))) {
            for ((range, &start), length) in slice.selections.iter_mut().zip(start).zip(shape) {
                *range = SliceInfoElem::Slice { start, end: start + length, step: 1 };
            }
            let values = match self.parallel {
                true => dataset.read_slice_parallel(&slice)?,
                false => dataset.read_slice(&slice)?,
            };
            out.copy_from_slice(values.as_slice().context("the array has gaps")?);
        }
        Ok(())
    }

    fn read_f64(&self, path: &Path) -> Result<Vec<f64>> {
        // It refuses to read integers as floats.
        Ok(self.read_all::<i16>(&data(path)?)?.into_iter().map(f64::from).collect())
    }

    fn read_records(&self, path: &Path) -> Result<Vec<Record>> {
        Ok(packed::records(&data(path)?.read_raw_bytes()?))
    }

    fn read_times(&self, path: &Path) -> Result<Vec<f64>> {
        Ok(packed::times(&data(path)?.read_raw_bytes()?))
    }

    fn read_strings(&self, path: &Path) -> Result<Vec<String>> {
        Ok(data(path)?.read_strings()?)
    }

    fn visit_objects(&self, path: &Path) -> Result<Vec<Attributes>> {
        let mut found = Vec::new();
        for group in Hdf5File::open(path)?.root_group()?.groups()? {
            for dataset in group.datasets()? {
                found.push(Attributes {
                    index: dataset.attribute("index")?.read_scalar()?,
                    scale: dataset.attribute("scale")?.read_scalar()?,
                    label: dataset.attribute("label")?.raw_data[..].try_into()?,
                });
            }
        }
        Ok(found)
    }
}
