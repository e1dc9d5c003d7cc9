//! The tools, on a whole file.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use h5x_core::filters::Codec;
use h5x_core::storage::Memory;
use h5x_core::{
    CopyHooks, CopyOptions, CreateOptions, Dataset, DatasetSpec, File, LayoutSpec, Object,
    OpenOptions, Remains, Result,
};
use h5x_tools::{Subset, diff, dump, export, ls, plot, stat, tree};

use super::read::{MOST_BYTES, objects};
use crate::small_disk::SmallDisk;

pub(super) fn run(input: &[u8]) -> Result<()> {
    if let Ok(remains) = Remains::from_storage(Box::new(Memory::from(input.to_vec()))) {
        let _ = remains.check();
        let _ = into_new_file(&remains.creation_options(), |new| remains.recover(new).map(drop));
    }
    let file = File::from_bytes(input.to_vec())?;
    let datasets: Vec<_> = objects(&file)?.into_iter().flat_map(Object::into_dataset).collect();
    // Going through every element takes as long as the file says.
    let is_small = datasets.iter().all(|dataset| {
        let count = dataset.space().map_or(0, |space| space.element_count());
        count.saturating_mul(dataset.datatype().size as u64) <= MOST_BYTES
    });

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("input.h5");
    std::fs::write(&path, input)?;
    show(&path, is_small);
    let _ = stat::gather(&file, b"/")
        .map(|statistics| stat::print(&statistics, &Default::default(), &mut Vec::new()));
    let _ = copy(&file, &mut (), is_small);
    if is_small {
        let _ = copy(&file, &mut Rechunk, true);
        datasets.iter().for_each(|dataset| drop(convert(&file, dataset.path())));
    }
    Ok(())
}

/// Output that ends as it does when a pipe is closed.
fn short_output() -> std::io::Cursor<Box<[u8]>> {
    std::io::Cursor::new(vec![0; 64 << 10].into())
}

fn show(path: &Path, values: bool) {
    let access = OpenOptions { confine_links: true, ..OpenOptions::default() };
    let all = dump::Options {
        properties: true,
        regions: values,
        dataset_values: values,
        access: access.clone(),
        ..Default::default()
    };
    let xml = dump::Options { xml: Some(dump::Xml::Dtd { dtd: None }), ..all.clone() };
    for options in [all, xml] {
        let _ = dump::dump(&[path], &options, &mut short_output(), &mut drop);
    }
    let (recursive, verbose, follow_soft_links) = (true, true, true);
    let options =
        ls::Options { recursive, verbose, follow_soft_links, values, access, ..Default::default() };
    let _ = ls::ls(&[path], &options, &mut short_output(), &mut drop);
    for form in [tree::Form::Plain, tree::Form::Json] {
        let options = tree::Options { form, ..Default::default() };
        let _ = tree::tree(path.as_os_str().as_bytes(), &options, &mut short_output());
    }
}

fn into_new_file(options: &CreateOptions, fill: impl FnOnce(&File) -> Result<()>) -> Result<()> {
    let file = File::create_in(Box::new(SmallDisk::default()), options)?;
    fill(&file).inspect_err(|_| drop(file.abandon()))?;
    file.close()
}

fn copy(file: &File, hooks: &mut dyn CopyHooks, compares: bool) -> Result<()> {
    into_new_file(&file.creation_options()?, |copy| {
        let options = CopyOptions { expand_references: true, ..CopyOptions::default() };
        file.root()?.copy_contents_to(&copy.root()?, options, hooks)?;
        if compares {
            let operands = [file, copy].map(diff::Operand::file);
            diff::compare(operands.each_ref(), &diff::Options::default())?;
        }
        Ok(())
    })
}

/// Makes a copy decode and encode every element.
struct Rechunk;

impl CopyHooks for Rechunk {
    fn dataset(&mut self, source: &Dataset, spec: &mut DatasetSpec) -> Result<()> {
        spec.space = source.space()?;
        if spec.space.rank() > 0 {
            (spec.layout, spec.codecs) = (LayoutSpec::Automatic, vec![Codec::Shuffle]);
        }
        Ok(())
    }
}

fn convert(file: &File, path: &[u8]) -> Result<()> {
    use export::Format::{Csv, JsonLines, Npy, Parquet};
    let subset = Subset::open(file, path)?;
    for format in [Csv, JsonLines, Npy, Parquet] {
        let _ = export::export(&subset, format, &Default::default(), &mut short_output());
    }
    let size = Some(plot::Size { width: 20, height: 6 });
    plot::plot(&subset, plot::Format::Text, &plot::Options { size, ..Default::default() }).map(drop)
}
