//! Jobs of extreme size. Each writes a file of `n` of something, and reads it back and checks it.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bench_runner::{Counted, DATA, FIELD_CHUNK, Outcome, Request};
use h5x::{Dataset, DatasetBuilder, File, H5Type, Selection, Span, Writable, s};

use crate::{Row, data, growing, write};

/// The elements that a streaming job holds at once.
const STEP: usize = 1 << 22;
const PLANE: usize = 512 * 512;
const SPARSE_ROW: usize = 1_000_000;

fn steps(count: usize, step: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(step).map(move |start| start..count.min(start + step))
}

fn number(index: usize) -> f32 {
    (index % 1009) as f32
}

/// Fills a new dataset of `count` values, a step at a time.
fn write_stream<T: H5Type + Writable>(
    builder: DatasetBuilder<'_>,
    (count, step): (usize, usize),
    value: impl Fn(usize) -> T,
) -> h5x::Result<()> {
    let dataset = builder.empty::<T>().shape(count).create(DATA)?;
    steps(count, step).try_for_each(|range| {
        dataset.write_slice(range.clone().map(&value).collect::<Vec<_>>(), range)
    })
}

fn check_stream<T: H5Type>(
    dataset: &Dataset,
    count: usize,
    is_right: impl Fn(usize, &T) -> bool,
) -> Result<()> {
    let mut index = 0;
    for block in dataset.blocks::<T>()? {
        for value in block?.data.as_slice().context("a block has gaps")? {
            ensure!(is_right(index, value), "element {index} is wrong");
            index += 1;
        }
    }
    ensure!(index == count, "there are {index} elements");
    Ok(())
}

fn row(index: usize) -> Row {
    let time = index as f64;
    Row { id: index as i64, time, weight: 1.0, energy: 2.0, count: 3, channel: 4, flag: 5 }
}

/// The positions of the thousand elements that a sparse dataset of `n` has.
fn sparse_points(n: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..1000).map(move |step| [step * (n / SPARSE_ROW / 1000), step * 997])
}

fn part(path: &Path, index: usize) -> std::path::PathBuf {
    path.with_extension(format!("{index}.h5"))
}

fn write_parts(path: &Path, n: usize) -> h5x::Result<()> {
    (0..n).try_for_each(|index| {
        let file = File::create(part(path, index))?;
        let values: Vec<f32> = (index * 100..(index + 1) * 100).map(number).collect();
        file.new_dataset_builder().with_data(&values).create(DATA)?;
        file.close()
    })
}

fn create(case: &str, n: usize, path: &Path, file: &File) -> h5x::Result<()> {
    let builder = file.new_dataset_builder();
    match case {
        "contiguous" => write_stream(builder, (n, STEP), number),
        "chunks" => write_stream(builder.chunk(4), (n * 4, STEP), number),
        "chunk" => write_stream(builder.chunk(n), (n, STEP), number),
        "compounds" => write_stream(builder, (n, STEP / 8), row),
        "strings" => write_stream(builder, (n, STEP / 8), |index| index.to_string()),
        "field" => {
            let (shape, chunk) = ([n / PLANE, 512, 512], FIELD_CHUNK.map(|dim| dim as usize));
            let builder = builder.empty::<f32>().shape(shape).chunk(chunk).shuffle().deflate(4);
            let dataset = builder.create(DATA)?;
            steps(n, STEP).try_for_each(|range| {
                let planes = range.start / PLANE..range.end / PLANE;
                dataset.write_slice(range.map(number).collect::<Vec<_>>(), planes)
            })
        }
        "rows" => {
            let dataset = growing(file)?;
            (0..n).try_for_each(|index| dataset.push(&f64::from(number(index))))
        }
        "objects" => (0..n).try_for_each(|index| {
            let builder = file.new_dataset_builder().with_data([number(index)]);
            builder.create(format!("d{index}"))?.set_attr("index", &(index as u64))
        }),
        "attributes" => {
            (0..n).try_for_each(|index| file.set_attr(format!("a{index}"), &number(index)))
        }
        "sparse" => {
            let shape = [n / SPARSE_ROW, SPARSE_ROW];
            let dataset = builder.empty::<f32>().shape(shape).chunk([10, 100]).create(DATA)?;
            sparse_points(n).try_for_each(|[row, column]| dataset.write_at(&1f32, (row, column)))
        }
        "sources" => {
            write_parts(path, n)?;
            let slab = |start: usize| Selection::hyperslab([Span::range(start as u64, 100)]);
            let mapped = (0..n).fold(builder.empty::<f32>().shape(n * 100), |builder, index| {
                builder.virtual_map(part(path, index), DATA, 100, slab(0), slab(index * 100))
            });
            mapped.create(DATA).map(drop)
        }
        _ => write_parts(path, n),
    }
}

fn check(case: &str, n: usize, path: &Path) -> Result<()> {
    let numbers = |count| check_stream(&data(path)?, count, |at, &value: &f32| value == number(at));
    match case {
        "contiguous" | "field" => numbers(n)?,
        // A block would be the whole chunk.
        "chunk" => {
            let dataset = data(path)?;
            for range in steps(n, STEP) {
                let values = dataset.read_slice_raw::<f32>(range.clone())?;
                ensure!(values.into_iter().eq(range.clone().map(number)), "{range:?} is wrong");
            }
        }
        "chunks" => numbers(n * 4)?,
        "sources" => numbers(n * 100)?,
        "compounds" => check_stream(&data(path)?, n, |at, row: &Row| row.id == at as i64)?,
        "strings" => check_stream(&data(path)?, n, |at, text: &String| text.parse() == Ok(at))?,
        "rows" => {
            let dataset = data(path)?;
            for index in 0..n {
                ensure!(dataset.read_at::<f32>(index)? == number(index), "row {index} is wrong");
            }
        }
        "objects" => {
            let mut sum = 0;
            File::open(path)?.visit(|object| object.get_attr("index").map(|at: u64| sum += at))?;
            ensure!(sum == (0..n as u64).sum::<u64>(), "the attributes add up to {sum}");
        }
        "attributes" => {
            let file = File::open(path)?;
            ensure!(file.attr_names()?.len() == n, "attributes are missing");
            for index in 0..n {
                ensure!(file.get_attr::<f32>(format!("a{index}"))? == number(index));
            }
        }
        "sparse" => {
            let dataset = data(path)?;
            for [row, column] in sparse_points(n) {
                let near = dataset.read_slice_raw::<f32>(s![row, column..column + 900])?;
                ensure!(near[0] == 1.0 && near.iter().sum::<f32>() == 1.0, "row {row} is wrong");
            }
        }
        "files" => {
            let open = (0..n).map(|index| data(&part(path, index))).collect::<Result<Vec<_>>>()?;
            for (index, dataset) in open.iter().enumerate() {
                ensure!(dataset.read_at::<f32>(0)? == number(index * 100), "file {index} is wrong");
            }
        }
        _ => bail!("there is no case {case}"),
    }
    Ok(())
}

/// `None` unless the operation is `grow` or `verify`, whose mode is a case and its size.
pub fn perform(request: &Request) -> Result<Option<Outcome>> {
    let Some((case, n)) = request.mode.split_once('=') else { return Ok(None) };
    let (n, path) = (n.parse()?, &request.file);
    let fill = |file: &File| create(case, n, path, file);
    let outcome = match request.operation.as_str() {
        "grow" => Outcome::of_write(1, path, || write(path, fill)),
        _ => Outcome::of_read(1, || check(case, n, path).map(|()| Counted(vec![(); n]))),
    };
    outcome.map(Some)
}
