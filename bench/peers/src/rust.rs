//! rust-hdf5, with its `parallel` and `mmap` features. It closes without syncing, as the others do.

use std::path::Path;

use anyhow::Result;
use bench_runner::*;
use rust_hdf5::{DatatypeMessage, H5Dataset, H5File};

use crate::packed;

pub(crate) struct RustHdf5 {
    /// It maps the files that it locks.
    pub(crate) mapped: bool,
}

impl RustHdf5 {
    fn open(&self, path: &Path) -> Result<H5File> {
        let options = H5File::options();
        Ok(if self.mapped { options } else { options.no_locking() }.open(path)?)
    }

    fn data(&self, path: &Path) -> Result<H5Dataset> {
        Ok(self.open(path)?.dataset(DATA)?)
    }

    fn write(&self, path: &Path, fill: impl FnOnce(&H5File) -> Result<()>) -> Result<()> {
        if self.mapped {
            return unsupported(); // Only reads are mapped.
        }
        let file = H5File::create(path)?;
        fill(&file)?;
        Ok(file.close_no_sync()?)
    }
}

impl Library for RustHdf5 {
    type Record = Record;

    fn read_f32(&self, path: &Path, name: &str) -> Result<Vec<f32>> {
        Ok(self.open(path)?.dataset(name)?.read_raw()?)
    }

    fn read_f32_into(&self, path: &Path, out: &mut [f32]) -> Result<()> {
        Ok(self.data(path)?.read_raw_into(out)?)
    }

    fn read_boxes<const RANK: usize>(
        &self,
        path: &Path,
        starts: &[[u64; RANK]],
        shape: [u64; RANK],
        out: &mut [f32],
    ) -> Result<()> {
        let dataset = self.data(path)?;
        for (start, out) in starts.iter().zip(out.chunks_exact_mut(volume(&shape))) {
            dataset.read_slice_into(out, start, &shape)?;
        }
        Ok(())
    }

    fn read_f64(&self, path: &Path) -> Result<Vec<f64>> {
        // It refuses to read integers as floats.
        Ok(self.data(path)?.read_numeric_as::<i16>()?.into_iter().map(f64::from).collect())
    }

    fn read_records(&self, path: &Path) -> Result<Vec<Record>> {
        Ok(packed::records(&self.data(path)?.read_raw_bytes()?))
    }

    fn read_times(&self, path: &Path) -> Result<Vec<f64>> {
        Ok(packed::times(&self.data(path)?.read_raw_bytes()?))
    }

    fn read_strings(&self, path: &Path) -> Result<Vec<String>> {
        Ok(self.data(path)?.read_vlen_strings()?)
    }

    fn visit_objects(&self, path: &Path) -> Result<Vec<Attributes>> {
        let file = self.open(path)?;
        let mut names = file.dataset_names()?;
        names.sort_unstable();
        let read = |name: &String| {
            let dataset = file.dataset(name)?;
            Ok(Attributes {
                index: dataset.attr("index")?.read_numeric()?,
                scale: dataset.attr("scale")?.read_numeric()?,
                label: dataset.attr("label")?.read_raw()?[..].try_into()?,
            })
        };
        names.iter().map(read).collect()
    }

    fn write_field(&self, path: &Path, values: &[f32]) -> Result<()> {
        self.write(path, |file| {
            let builder = file.new_dataset::<f32>().shape(FIELD_SHAPE).chunk(&FIELD_CHUNK);
            Ok(builder.shuffle_deflate(DEFLATE_LEVEL.into()).create(DATA)?.write_raw(values)?)
        })
    }

    fn write_strings(&self, path: &Path, strings: &[&str]) -> Result<()> {
        self.write(path, |file| Ok(file.write_vlen_strings(DATA, strings).map(drop)?))
    }

    fn create_objects(&self, path: &Path, groups: &[(String, Vec<Object>)]) -> Result<()> {
        self.write(path, |file| {
            for (name, objects) in groups {
                let group = file.create_group(name)?;
                for Object { name, values, attributes } in objects {
                    let dataset = group.new_dataset::<f32>().shape([4]).create(name)?;
                    dataset.write_raw(values)?;
                    let label = DatatypeMessage::fixed_string(8);
                    for (name, datatype, value) in [
                        ("index", DatatypeMessage::i64_type(), attributes.index.to_le_bytes()),
                        ("scale", DatatypeMessage::f64_type(), attributes.scale.to_le_bytes()),
                        ("label", label, attributes.label),
                    ] {
                        dataset.set_attr_typed(name, datatype, value.into())?;
                    }
                }
            }
            Ok(())
        })
    }

    fn append(&self, path: &Path, values: &[f64]) -> Result<()> {
        self.write(path, |file| {
            let builder = file.new_dataset::<f64>().shape([0]).max_shape(&[None]);
            let dataset = builder.chunk(&[APPEND_CHUNK]).create(DATA)?;
            Ok(values.iter().try_for_each(|&value| dataset.append(&[value]))?)
        })
    }
}
