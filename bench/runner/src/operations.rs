//! Each operation: what is prepared beforehand, and what is timed.

use std::io::Read;
use std::path::Path;

use anyhow::{Result, anyhow};
use bytemuck::Pod;

use crate::timing::Outcome;
use crate::values::{Rows, objects};
use crate::{DATA, FIELD_SHAPE, Library, Request, edits, volume};

pub(crate) fn perform(library: &impl Library, request: &Request) -> Result<Outcome> {
    let (repeat, path) = (request.repeat, request.file.as_path());
    let input = || request.input();
    match request.operation.as_str() {
        "read" => Outcome::of_read(repeat, || library.read_f32(path, DATA)),
        "read-into" => Outcome::of_read_into(repeat, volume(&FIELD_SHAPE), |out| {
            library.read_f32_into(path, out)
        }),
        "read-slabs" => read_boxes(library, request, &load(input()?)?, [4, 16, 16]),
        "read-series" => read_boxes(library, request, &[[0, 200, 300]], [FIELD_SHAPE[0], 1, 1]),
        "read-rows" => {
            let starts: Vec<_> = (0..200_000).map(|row| [row, 0]).collect();
            read_boxes(library, request, &starts, [1, 16])
        }
        "read-f64" => Outcome::of_read(repeat, || library.read_f64(path)),
        "read-records" => Outcome::of_read(repeat, || library.read_records(path).map(Rows)),
        "read-times" => Outcome::of_read(repeat, || library.read_times(path)),
        "read-strings" => Outcome::of_read(repeat, || library.read_strings(path)),
        "visit-objects" => Outcome::of_read(repeat, || library.visit_objects(path)),
        "read-object-values" => Outcome::of_read(repeat, || library.read_object_values(path)),
        "open-small" => {
            let names: Vec<_> = (0..10).map(|index| format!("d{index}")).collect();
            Outcome::of_read(repeat, || {
                let names = names.iter().cycle().take(5000);
                names.map(|name| library.read_small(path, name)).collect::<Result<Vec<_>>>()
            })
        }
        "read-two" => Outcome::of_read(repeat, || {
            std::thread::scope(|scope| {
                let threads = ["a", "b"].map(|name| scope.spawn(|| library.read_f32(path, name)));
                let results =
                    threads.map(|thread| thread.join().map_err(|_| anyhow!("a panic"))?);
                results.into_iter().collect::<Result<Vec<_>>>()
            })
        }),
        "write-field" => {
            let values = load(input()?)?;
            Outcome::of_write(repeat, path, || library.write_field(path, &values))
        }
        "write-strings" => {
            let text = std::fs::read_to_string(input()?)?;
            let strings: Vec<_> = text.lines().collect();
            Outcome::of_write(repeat, path, || library.write_strings(path, &strings))
        }
        "create-objects" => {
            let groups = objects();
            Outcome::of_write(repeat, path, || library.create_objects(path, &groups))
        }
        "append" => {
            let values = load(input()?)?;
            Outcome::of_write(repeat, path, || library.append(path, &values))
        }
        _ => edits::perform(library, request),
    }
}

fn read_boxes<const RANK: usize>(
    library: &impl Library,
    request: &Request,
    starts: &[[u64; RANK]],
    shape: [u64; RANK],
) -> Result<Outcome> {
    Outcome::of_read_into(request.repeat, starts.len() * volume(&shape), |out| {
        library.read_boxes(&request.file, starts, shape, out)
    })
}

/// Reads a file of native numbers, without a second copy that would count as peak memory.
pub(crate) fn load<T: Pod>(path: &Path) -> Result<Vec<T>> {
    let mut file = std::fs::File::open(path)?;
    let mut values = bytemuck::zeroed_vec(file.metadata()?.len() as usize / size_of::<T>());
    file.read_exact(bytemuck::cast_slice_mut(&mut values))?;
    Ok(values)
}
