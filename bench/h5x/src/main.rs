//! The workloads through h5x's typed API, with default settings.

mod matrix;
mod scale;

use std::path::Path;

use anyhow::Result;
use bench_runner::*;
use h5x::ndarray::SliceInfoElem;
use h5x::{Dataset, File, FixedString, H5Type, ObjectKind};

fn main() -> Result<()> {
    let request = Request::from_arguments()?;
    match matrix::perform(&request)?.or(scale::perform(&request)?) {
        Some(outcome) => println!("{outcome}"),
        None => run(&H5x, &request)?,
    }
    Ok(())
}

struct H5x;

#[derive(Clone, Copy, H5Type)]
#[repr(C)]
struct Row {
    id: i64,
    time: f64,
    weight: f64,
    energy: f32,
    count: i32,
    channel: i16,
    flag: u8,
}

impl From<Row> for Record {
    fn from(Row { id, time, weight, energy, count, channel, flag }: Row) -> Self {
        Self { id, time, weight, energy, count, channel, flag }
    }
}

#[derive(H5Type)]
struct Time {
    time: f64,
}

fn data(path: &Path) -> Result<Dataset> {
    Ok(File::open(path)?.dataset(DATA)?)
}

fn write(path: &Path, fill: impl FnOnce(&File) -> h5x::Result<()>) -> Result<()> {
    change(File::create(path)?, fill)
}

fn change(file: File, work: impl FnOnce(&File) -> h5x::Result<()>) -> Result<()> {
    work(&file)?;
    Ok(file.close()?)
}

fn growing(file: &File) -> h5x::Result<Dataset> {
    file.new_dataset::<f64>().shape(0..).chunk(APPEND_CHUNK as usize).create(DATA)
}

/// What `s![a..b, c..d]` makes, for any rank.
fn slice<const RANK: usize>(start: &[u64; RANK], shape: [u64; RANK]) -> [SliceInfoElem; RANK] {
    std::array::from_fn(|axis| (start[axis] as usize..(start[axis] + shape[axis]) as usize).into())
}

impl Library for H5x {
    type Record = Row;

    fn read_f32(&self, path: &Path, name: &str) -> Result<Vec<f32>> {
        Ok(File::open(path)?.dataset(name)?.read_raw()?)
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
        for (start, out) in starts.iter().zip(out.chunks_exact_mut(volume(&shape))) {
            dataset.read_slice_into(out, &slice(start, shape)[..])?;
        }
        Ok(())
    }

    fn read_f64(&self, path: &Path) -> Result<Vec<f64>> {
        Ok(data(path)?.read_raw()?)
    }

    fn read_records(&self, path: &Path) -> Result<Vec<Row>> {
        Ok(data(path)?.read_raw()?)
    }

    fn read_times(&self, path: &Path) -> Result<Vec<f64>> {
        Ok(data(path)?.read_raw::<Time>()?.into_iter().map(|row| row.time).collect())
    }

    fn read_strings(&self, path: &Path) -> Result<Vec<String>> {
        Ok(data(path)?.read_raw()?)
    }

    fn visit_objects(&self, path: &Path) -> Result<Vec<Attributes>> {
        let mut found = Vec::new();
        File::open(path)?.visit(|object| {
            if object.kind() == ObjectKind::Dataset {
                let label: FixedString<8> = object.get_attr("label")?;
                found.push(Attributes {
                    index: object.get_attr("index")?,
                    scale: object.get_attr("scale")?,
                    label: label.as_bytes().try_into().unwrap_or_default(),
                });
            }
            Ok(())
        })?;
        Ok(found)
    }

    fn write_field(&self, path: &Path, values: &[f32]) -> Result<()> {
        let [shape, chunk] = [FIELD_SHAPE, FIELD_CHUNK].map(|dims| dims.map(|dim| dim as usize));
        write(path, |file| {
            let builder = file.new_dataset::<f32>().shape(shape).chunk(chunk);
            builder.shuffle().deflate(DEFLATE_LEVEL).create(DATA)?.write_raw(values)
        })
    }

    fn write_strings(&self, path: &Path, strings: &[&str]) -> Result<()> {
        write(path, |file| file.new_dataset_builder().with_data(strings).create(DATA).map(drop))
    }

    fn create_objects(&self, path: &Path, groups: &[(String, Vec<Object>)]) -> Result<()> {
        write(path, |file| {
            for (name, objects) in groups {
                let group = file.create_group(name)?;
                for Object { name, values, attributes } in objects {
                    let dataset = group.new_dataset_builder().with_data(values).create(name)?;
                    dataset.set_attr("index", &attributes.index)?;
                    dataset.set_attr("scale", &attributes.scale)?;
                    dataset.set_attr("label", &FixedString::<8>::new(attributes.label)?)?;
                }
            }
            Ok(())
        })
    }

    fn append(&self, path: &Path, values: &[f64]) -> Result<()> {
        write(path, |file| {
            let dataset = growing(file)?;
            values.iter().try_for_each(|value| dataset.push(value))
        })
    }

    fn append_flushing(&self, path: &Path, values: &[f64], flushing: Flushing) -> Result<()> {
        write(path, |file| {
            let dataset = growing(file)?;
            if flushing.durable {
                file.sync()?;
            }
            values.chunks(ROWS_PER_FLUSH).try_for_each(|block| {
                block.chunks(flushing.rows_per_call).try_for_each(|rows| dataset.append(rows))?;
                file.flush()
            })
        })
    }

    fn write_boxes(
        &self,
        path: &Path,
        starts: &[[u64; 3]],
        shape: [u64; 3],
        values: &[f32],
    ) -> Result<()> {
        change(File::open_rw(path)?, |file| {
            let dataset = file.dataset(DATA)?;
            let mut boxes = starts.iter().zip(values.chunks_exact(volume(&shape)));
            boxes.try_for_each(|(start, values)| {
                dataset.write_slice(values, &slice(start, shape)[..])
            })
        })
    }

    fn delete(&self, path: &Path, names: &[String]) -> Result<()> {
        change(File::open_rw(path)?, |file| {
            let group = file.group(MANY)?;
            names.iter().try_for_each(|name| group.unlink(name))
        })
    }

    fn add(&self, path: &Path, name: &str, value: f32) -> Result<()> {
        change(File::open_rw(path)?, |file| {
            file.new_dataset_builder().with_data(&[value]).create(name).map(drop)
        })
    }
}
