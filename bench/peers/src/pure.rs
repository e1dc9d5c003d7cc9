//! hdf5-pure, which reads a file either whole or as needed.

use std::path::Path;

use anyhow::{Context, Result};
use bench_runner::*;
use hdf5_pure::{
    AttrValue, Dataset, File, FileAccessProperties, FileBuilder, MaxExtent, SyncPolicy,
};

use crate::packed;

pub(crate) struct Hdf5Pure {
    pub(crate) streaming: bool,
}

impl Hdf5Pure {
    fn open(&self, path: &Path) -> Result<File> {
        Ok(if self.streaming { File::open_streaming(path) } else { File::open(path) }?)
    }

    fn data(&self, path: &Path) -> Result<Dataset> {
        Ok(self.open(path)?.dataset(DATA)?)
    }

    fn write(&self, path: &Path, fill: impl FnOnce(&mut FileBuilder) -> Result<()>) -> Result<()> {
        if self.streaming {
            return unsupported(); // The modes differ only in reading.
        }
        let mut file = FileBuilder::new();
        fill(&mut file)?;
        Ok(file.write(path)?)
    }
}

impl Library for Hdf5Pure {
    type Record = Record;

    fn read_f32(&self, path: &Path, name: &str) -> Result<Vec<f32>> {
        Ok(self.open(path)?.dataset(name)?.read_f32()?)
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
            out.copy_from_slice(&dataset.read_f32_region(start, &shape)?);
        }
        Ok(())
    }

    fn read_f64(&self, path: &Path) -> Result<Vec<f64>> {
        Ok(self.data(path)?.read_f64()?)
    }

    fn read_records(&self, path: &Path) -> Result<Vec<Record>> {
        Ok(packed::records(&self.data(path)?.read_raw()?))
    }

    fn read_times(&self, path: &Path) -> Result<Vec<f64>> {
        Ok(packed::times(&self.data(path)?.read_raw()?))
    }

    fn read_strings(&self, path: &Path) -> Result<Vec<String>> {
        Ok(self.data(path)?.read_string()?)
    }

    fn visit_objects(&self, path: &Path) -> Result<Vec<Attributes>> {
        let mut found = Vec::new();
        for (_, group) in self.open(path)?.root().iter_groups()? {
            for (_, dataset) in group.iter_datasets()? {
                let attributes = dataset.attrs()?;
                let get = |name| attributes.get(name).context("an attribute is missing");
                found.push(Attributes {
                    index: get("index")?.as_i64().context("no integer")?,
                    scale: get("scale")?.as_f64().context("no float")?,
                    label: get("label")?.as_str().context("no string")?.as_bytes().try_into()?,
                });
            }
        }
        Ok(found)
    }

    fn write_field(&self, path: &Path, values: &[f32]) -> Result<()> {
        self.write(path, |file| {
            let dataset = file.create_dataset(DATA).with_f32_data(values).with_shape(&FIELD_SHAPE);
            dataset
                .with_chunks(&FIELD_CHUNK)
                .with_shuffle()
                .with_deflate(DEFLATE_LEVEL.try_into()?);
            Ok(())
        })
    }

    fn write_strings(&self, path: &Path, strings: &[&str]) -> Result<()> {
        self.write(path, |file| {
            file.create_dataset(DATA).with_vlen_strings(strings);
            Ok(())
        })
    }

    fn create_objects(&self, path: &Path, groups: &[(String, Vec<Object>)]) -> Result<()> {
        self.write(path, |file| {
            for (name, objects) in groups {
                let mut group = file.create_group(name);
                for Object { name, values, attributes } in objects {
                    let label = str::from_utf8(&attributes.label)?;
                    let dataset = group.create_dataset(name).with_f32_data(values);
                    dataset.set_attr("index", AttrValue::I64(attributes.index));
                    dataset.set_attr("scale", AttrValue::F64(attributes.scale));
                    dataset.set_attr("label", AttrValue::AsciiString(label.into()));
                }
                file.add_group(group.finish());
            }
            Ok(())
        })
    }

    fn append(&self, path: &Path, values: &[f64]) -> Result<()> {
        self.write(path, |file| {
            let dataset = file.create_dataset(DATA).with_f64_data(&[]).with_shape(&[0]);
            dataset.with_maxshape(&[MaxExtent::Unlimited]).with_chunks(&[APPEND_CHUNK]);
            Ok(())
        })?;
        // It cannot be told not to sync at all.
        let access = FileAccessProperties::new().with_sync_policy(SyncPolicy::OnClose);
        let file = File::open_rw_with_options(path, access)?;
        let mut appender = file.dataset(DATA)?.into_buffered_appender()?;
        values.iter().try_for_each(|&value| appender.append(&[value]))?;
        appender.finish()?;
        Ok(file.close()?)
    }
}
