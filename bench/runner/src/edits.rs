//! The operations that commit often or change an existing file.
//! `harness/edit_inputs.py` describes the same changes.

use anyhow::{Result, bail};

use crate::operations::load;
use crate::timing::Outcome;
use crate::{Library, Request, volume};

/// The group of a file with very many datasets.
pub const MANY: &str = "many";
/// How many rows are appended from one flush to the next.
pub const ROWS_PER_FLUSH: usize = 100;

/// How rows are appended between flushes.
#[derive(Clone, Copy)]
pub struct Flushing {
    /// The rows that one call appends.
    pub rows_per_call: usize,
    /// Whether each flush waits for the disk.
    pub durable: bool,
}

pub(crate) fn perform(library: &impl Library, request: &Request) -> Result<Outcome> {
    let (repeat, path) = (request.repeat, request.file.as_path());
    let append = |rows_per_call, durable| {
        let (values, flushing) = (load(request.input()?)?, Flushing { rows_per_call, durable });
        Outcome::of_write(repeat, path, || library.append_flushing(path, &values, flushing))
    };
    let overwrite = |starts: &[[u64; 3]], shape: [u64; 3]| {
        let noise = |index: u32| 280.0 + (index.wrapping_mul(2_654_435_761) >> 26) as f32 / 128.0;
        let values: Vec<_> = (0..(starts.len() * volume(&shape)) as u32).map(noise).collect();
        Outcome::of_edit(repeat, request.input()?, path, || {
            library.write_boxes(path, starts, shape, &values)
        })
    };
    let added = || (0..20).map(|step| format!("{MANY}/d{:06}+", step * 49_999));
    match request.operation.as_str() {
        "flush-rows" => append(1, false),
        "flush-blocks" => append(ROWS_PER_FLUSH, false),
        "flush-durable" => append(ROWS_PER_FLUSH, true),
        "overwrite-small" => {
            overwrite(&load(&request.input()?.with_file_name("slabs.u64"))?[..200], [4, 16, 16])
        }
        "overwrite-large" => {
            let starts: Vec<_> = (4..256).step_by(32).map(|time| [time, 0, 0]).collect();
            overwrite(&starts, [8, 512, 512])
        }
        "delete" => {
            let names: Vec<_> = (0..1_000_000).step_by(20).map(|n| format!("d{n:06}")).collect();
            Outcome::of_edit(repeat, request.input()?, path, || library.delete(path, &names))
        }
        "add" => Outcome::of_edit(repeat, request.input()?, path, || {
            (0..).zip(added()).try_for_each(|(step, name)| library.add(path, &name, step as f32))
        }),
        "read-added" => Outcome::of_read(repeat, || {
            added().map(|name| library.read_f32(path, &name)).collect::<Result<Vec<_>>>()
        }),
        other => bail!("there is no operation {other}"),
    }
}
