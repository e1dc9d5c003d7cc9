//! Changes a file in place. Each run adds a row and keeps the previous run's result.

use h5x::{File, Result};

fn main() -> Result<()> {
    let file = File::append("edit.h5")?;
    if !file.link_exists("runs") {
        file.new_dataset::<u32>().shape(0..).create("runs")?;
    }
    let runs = file.dataset("runs")?;
    let run = runs.size();
    runs.push(&run)?;

    if file.link_exists("previous") {
        file.unlink("previous")?;
    }
    if file.link_exists("latest") {
        file.relink("latest", "previous")?;
    }
    file.new_dataset_builder().with_data([run, run * run]).create("latest")?;
    println!("after run {run}: {:?}", file.member_names()?);
    // Until this commit, the file is as the previous run left it.
    file.close()
}
