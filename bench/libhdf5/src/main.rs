//! The workloads through libhdf5's C API, with default property lists.

use std::ffi::{CStr, c_char};
use std::mem::offset_of;
use std::path::Path;
use std::ptr;

use anyhow::Result;
use bench_runner::*;
use h5x_interop::*;

const DEFAULT: &Id = Id::DEFAULT;

fn main() -> Result<()> {
    run(&Libhdf5::new()?, &Request::from_arguments()?)
}

/// The types in memory, each of which describes the Rust type of its name.
struct Libhdf5 {
    f32: Id,
    f64: Id,
    i64: Id,
    record: Id,
    time: Id,
    c_string: Id,
    label: Id,
}

impl Libhdf5 {
    fn new() -> Result<Self> {
        let native = |name| Id::predefined(&format!("H5T_NATIVE_{name}"));
        let record = H5Tcreate(COMPOUND, size_of::<Record>())?;
        for (name, offset, datatype) in [
            ("id", offset_of!(Record, id), "INT64"),
            ("time", offset_of!(Record, time), "DOUBLE"),
            ("weight", offset_of!(Record, weight), "DOUBLE"),
            ("energy", offset_of!(Record, energy), "FLOAT"),
            ("count", offset_of!(Record, count), "INT32"),
            ("channel", offset_of!(Record, channel), "INT16"),
            ("flag", offset_of!(Record, flag), "UINT8"),
        ] {
            H5Tinsert(&record, name, offset, &native(datatype)?)?;
        }
        let (f32, f64, i64) = (native("FLOAT")?, native("DOUBLE")?, native("INT64")?);
        let time = H5Tcreate(COMPOUND, size_of::<f64>())?;
        H5Tinsert(&time, "time", 0, &f64)?;

        let character = Id::predefined("H5T_C_S1")?;
        let (c_string, label) = (H5Tcopy(&character)?, H5Tcopy(&character)?);
        H5Tset_size(&c_string, VARIABLE)?;
        H5Tset_cset(&c_string, UTF8)?;
        H5Tset_size(&label, 8)?;
        H5Tset_strpad(&label, NULL_PADDED)?;
        Ok(Self { f32, f64, i64, record, time, c_string, label })
    }
}

/// Opens a dataset, which keeps its file open for as long as it lives.
fn open(path: &Path, name: &str) -> Result<Id> {
    Ok(H5Dopen2(&H5Fopen(path, READ_ONLY, DEFAULT)?, name, DEFAULT)?)
}

fn create(path: &Path) -> Result<Id> {
    Ok(H5Fcreate(path, TRUNCATE, DEFAULT, DEFAULT)?)
}

fn chunked(shape: &[u64]) -> Result<Id> {
    let list = H5Pcreate(&Id::predefined("H5P_CLS_DATASET_CREATE_ID")?)?;
    // SAFETY: the rank is the slice's length.
    unsafe { H5Pset_chunk(&list, shape.len() as i32, shape)? };
    Ok(list)
}

/// # Safety
/// `datatype` must describe `T`.
unsafe fn read_all<T>(dataset: &Id, datatype: &Id) -> Result<Vec<T>> {
    let count = H5Sget_simple_extent_npoints(&H5Dget_space(dataset)?)? as usize;
    let mut values = Vec::<T>::with_capacity(count);
    // SAFETY: there is room for every element, and the read initialises them all.
    unsafe {
        H5Dread(dataset, datatype, DEFAULT, DEFAULT, DEFAULT, values.as_mut_ptr().cast())?;
        values.set_len(count);
    }
    Ok(values)
}

/// # Safety
/// `datatype` must describe `T`, and `space` must hold as many elements as `values`.
unsafe fn write_new<T>(
    (group, name): (&Id, &str),
    datatype: &Id,
    space: &Id,
    options: &Id,
    values: &[T],
) -> Result<Id> {
    let dataset = H5Dcreate2(group, name, datatype, space, DEFAULT, options, DEFAULT)?;
    // SAFETY: the caller vouches for the buffer.
    unsafe { H5Dwrite(&dataset, datatype, DEFAULT, DEFAULT, DEFAULT, values.as_ptr().cast())? };
    Ok(dataset)
}

fn map_objects<T>(path: &Path, mut read: impl FnMut(&Id) -> Result<T>) -> Result<Vec<T>> {
    let file = H5Fopen(path, READ_ONLY, DEFAULT)?;
    let mut results = Vec::new();
    for name in names(H5Literate2, &file, BY_NAME)? {
        let group = H5Oopen(&file, &name, DEFAULT)?;
        for name in names(H5Literate2, &group, BY_NAME)? {
            results.push(read(&H5Dopen2(&group, &name, DEFAULT)?)?);
        }
    }
    Ok(results)
}

impl Library for Libhdf5 {
    type Record = Record;

    fn read_f32(&self, path: &Path, name: &str) -> Result<Vec<f32>> {
        // SAFETY: the type describes `f32`.
        unsafe { read_all(&open(path, name)?, &self.f32) }
    }

    fn read_f32_into(&self, path: &Path, out: &mut [f32]) -> Result<()> {
        let (dataset, memory) = (open(path, DATA)?, simple_space(&FIELD_SHAPE, None)?);
        anyhow::ensure!(out.len() == volume(&FIELD_SHAPE), "the buffer has another size");
        // SAFETY: the memory space has the buffer's size.
        unsafe {
            H5Dread(&dataset, &self.f32, &memory, DEFAULT, DEFAULT, out.as_mut_ptr().cast())?
        };
        Ok(())
    }

    fn read_boxes<const RANK: usize>(
        &self,
        path: &Path,
        starts: &[[u64; RANK]],
        shape: [u64; RANK],
        out: &mut [f32],
    ) -> Result<()> {
        let dataset = open(path, DATA)?;
        let (memory, file) = (simple_space(&shape, None)?, H5Dget_space(&dataset)?);
        for (start, out) in starts.iter().zip(out.chunks_exact_mut(volume(&shape))) {
            // SAFETY: the generated dataset has this rank, and `out` has the memory space's size.
            unsafe {
                H5Sselect_hyperslab(&file, SELECT_SET, start, None, &shape, None)?;
                H5Dread(&dataset, &self.f32, &memory, &file, DEFAULT, out.as_mut_ptr().cast())?;
            }
        }
        Ok(())
    }

    fn read_f64(&self, path: &Path) -> Result<Vec<f64>> {
        // SAFETY: the type describes `f64`.
        unsafe { read_all(&open(path, DATA)?, &self.f64) }
    }

    fn read_records(&self, path: &Path) -> Result<Vec<Record>> {
        // SAFETY: the type describes `Record`, and the generated rows have all of its members.
        unsafe { read_all(&open(path, DATA)?, &self.record) }
    }

    fn read_times(&self, path: &Path) -> Result<Vec<f64>> {
        // SAFETY: the type holds nothing but an `f64`, which the generated rows have.
        unsafe { read_all(&open(path, DATA)?, &self.time) }
    }

    fn read_strings(&self, path: &Path) -> Result<Vec<String>> {
        let dataset = open(path, DATA)?;
        // SAFETY: the type describes pointers to C strings, which are copied before being freed.
        unsafe {
            let mut pointers = read_all::<*const c_char>(&dataset, &self.c_string)?;
            let copy = |&pointer: &*const c_char| {
                anyhow::ensure!(!pointer.is_null(), "a string is missing");
                Ok(CStr::from_ptr(pointer).to_str()?.to_owned())
            };
            let strings = pointers.iter().map(copy).collect();
            let space = H5Dget_space(&dataset)?;
            H5Treclaim(&self.c_string, &space, DEFAULT, pointers.as_mut_ptr().cast())?;
            strings
        }
    }

    fn visit_objects(&self, path: &Path) -> Result<Vec<Attributes>> {
        // Writers differ in the label's character set, and libhdf5 converts none to another.
        let mut label_type = None;
        map_objects(path, |dataset| {
            let label_type = match &mut label_type {
                Some(known) => known,
                unknown => {
                    let label = H5Aopen(dataset, "label", DEFAULT)?;
                    anyhow::ensure!(H5Aget_storage_size(&label)? == 8, "a label has another size");
                    unknown.insert(H5Aget_type(&label)?)
                }
            };
            let mut found = Attributes { index: 0, scale: 0.0, label: [0; 8] };
            for (name, datatype, value) in [
                ("index", &self.i64, (&raw mut found.index).cast()),
                ("scale", &self.f64, (&raw mut found.scale).cast()),
                ("label", &*label_type, (&raw mut found.label).cast()),
            ] {
                // SAFETY: the attributes are scalars, and each type describes its field.
                unsafe { H5Aread(&H5Aopen(dataset, name, DEFAULT)?, datatype, value)? };
            }
            Ok(found)
        })
    }

    fn read_object_values(&self, path: &Path) -> Result<Vec<f32>> {
        // SAFETY: the type describes `f32`.
        Ok(map_objects(path, |dataset| unsafe { read_all::<f32>(dataset, &self.f32) })?.concat())
    }

    fn write_field(&self, path: &Path, values: &[f32]) -> Result<()> {
        anyhow::ensure!(values.len() == volume(&FIELD_SHAPE), "the field has another size");
        let (file, options) = (create(path)?, chunked(&FIELD_CHUNK)?);
        H5Pset_shuffle(&options)?;
        H5Pset_deflate(&options, DEFLATE_LEVEL.into())?;
        let space = simple_space(&FIELD_SHAPE, None)?;
        // SAFETY: the type describes `f32`, and the size was checked.
        unsafe { write_new((&file, DATA), &self.f32, &space, &options, values)?.close()? };
        Ok(file.close()?)
    }

    fn write_strings(&self, path: &Path, strings: &[&str]) -> Result<()> {
        // One buffer of terminated strings is the cheapest way from Rust's strings to C's.
        let mut text = Vec::with_capacity(strings.iter().map(|string| string.len() + 1).sum());
        let mut offsets = Vec::with_capacity(strings.len());
        for string in strings {
            offsets.push(text.len());
            text.extend_from_slice(string.as_bytes());
            text.push(0);
        }
        let pointers: Vec<_> = offsets.into_iter().map(|at| text[at..].as_ptr()).collect();
        let (file, space) = (create(path)?, simple_space(&[strings.len() as u64], None)?);
        // SAFETY: the type describes pointers to C strings, one for each element of the space.
        unsafe { write_new((&file, DATA), &self.c_string, &space, DEFAULT, &pointers)?.close()? };
        Ok(file.close()?)
    }

    fn create_objects(&self, path: &Path, groups: &[(String, Vec<Object>)]) -> Result<()> {
        let (file, space, scalar) = (create(path)?, simple_space(&[4], None)?, H5Screate(SCALAR)?);
        for (name, objects) in groups {
            let group = H5Gcreate2(&file, name, DEFAULT, DEFAULT, DEFAULT)?;
            for Object { name, values, attributes } in objects {
                // SAFETY: there are four values of the type.
                let dataset =
                    unsafe { write_new((&group, name), &self.f32, &space, DEFAULT, values)? };
                for (name, datatype, value) in [
                    ("index", &self.i64, ptr::from_ref(&attributes.index).cast()),
                    ("scale", &self.f64, ptr::from_ref(&attributes.scale).cast()),
                    ("label", &self.label, ptr::from_ref(&attributes.label).cast()),
                ] {
                    let attribute =
                        H5Acreate2(&dataset, name, datatype, &scalar, DEFAULT, DEFAULT)?;
                    // SAFETY: the attribute is a scalar, and each type describes its field.
                    unsafe { H5Awrite(&attribute, datatype, value)? };
                }
            }
        }
        Ok(file.close()?)
    }

    fn append(&self, path: &Path, values: &[f64]) -> Result<()> {
        self.grow(path, values, 1, |_, _| Ok(()))
    }

    fn append_flushing(&self, path: &Path, values: &[f64], flushing: Flushing) -> Result<()> {
        // libhdf5 has no call that waits for the disk, so its users add one of their own.
        let on_disk = flushing.durable.then(|| std::fs::File::create(path)).transpose()?;
        self.grow(path, values, flushing.rows_per_call, |file, rows| {
            if rows.is_multiple_of(ROWS_PER_FLUSH as u64) {
                H5Fflush(file, 0)?;
                on_disk.iter().try_for_each(std::fs::File::sync_data)?;
            }
            Ok(())
        })
    }

    fn write_boxes(
        &self,
        path: &Path,
        starts: &[[u64; 3]],
        shape: [u64; 3],
        values: &[f32],
    ) -> Result<()> {
        let file = H5Fopen(path, READ_WRITE, DEFAULT)?;
        let dataset = H5Dopen2(&file, DATA, DEFAULT)?;
        let (memory, space) = (simple_space(&shape, None)?, H5Dget_space(&dataset)?);
        for (start, values) in starts.iter().zip(values.chunks_exact(volume(&shape))) {
            // SAFETY: the generated dataset has this rank, and `values` the memory space's size.
            unsafe {
                H5Sselect_hyperslab(&space, SELECT_SET, start, None, &shape, None)?;
                H5Dwrite(&dataset, &self.f32, &memory, &space, DEFAULT, values.as_ptr().cast())?;
            }
        }
        dataset.close()?;
        Ok(file.close()?)
    }

    fn delete(&self, path: &Path, names: &[String]) -> Result<()> {
        let file = H5Fopen(path, READ_WRITE, DEFAULT)?;
        let group = H5Oopen(&file, MANY, DEFAULT)?;
        names.iter().try_for_each(|name| H5Ldelete(&group, name, DEFAULT))?;
        group.close()?;
        Ok(file.close()?)
    }

    fn add(&self, path: &Path, name: &str, value: f32) -> Result<()> {
        let (file, space) = (H5Fopen(path, READ_WRITE, DEFAULT)?, simple_space(&[1], None)?);
        // SAFETY: there is one value of the type.
        unsafe { write_new((&file, name), &self.f32, &space, DEFAULT, &[value])?.close()? };
        Ok(file.close()?)
    }
}

impl Libhdf5 {
    /// Appends `step` values a call to a new dataset. `after` gets the file and the rows so far.
    fn grow(
        &self,
        path: &Path,
        values: &[f64],
        step: usize,
        after: impl Fn(&Id, u64) -> Result<()>,
    ) -> Result<()> {
        let (file, options, count) = (create(path)?, chunked(&[APPEND_CHUNK])?, step as u64);
        let (empty, memory) =
            (simple_space(&[0], Some(&[UNLIMITED]))?, simple_space(&[count], None)?);
        let dataset = H5Dcreate2(&file, DATA, &self.f64, &empty, DEFAULT, &options, DEFAULT)?;
        for (row, values) in (0..).step_by(step).zip(values.chunks_exact(step)) {
            // SAFETY: the dataset has one dimension, and the memory space the size of `values`.
            unsafe {
                H5Dset_extent(&dataset, &[row + count])?;
                let space = H5Dget_space(&dataset)?;
                H5Sselect_hyperslab(&space, SELECT_SET, &[row], None, &[count], None)?;
                H5Dwrite(&dataset, &self.f64, &memory, &space, DEFAULT, values.as_ptr().cast())?;
            }
            after(&file, row + count)?;
        }
        dataset.close()?;
        Ok(file.close()?)
    }
}
