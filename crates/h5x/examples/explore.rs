//! Lists any file, without knowing its types.
//!
//! `cargo run --example explore FILE`

use h5x::{File, Object, ObjectKind, Result, Value, types};

fn show(object: &Object) -> Result<()> {
    println!("{:?} is a {}", object.name(), object.kind());
    if object.kind() == ObjectKind::Dataset {
        let dataset = object.as_dataset()?;
        println!("    {:?} of {}", dataset.shape(), types::describe(dataset.datatype()));
    }
    for attribute in object.attrs()? {
        println!("    {:?} = {:?}", attribute.name(), attribute.read_raw::<Value>()?);
    }
    Ok(())
}

fn main() -> Result<()> {
    let file = File::open(std::env::args_os().nth(1).unwrap_or("quickstart.h5".into()))?;
    show(&file)?;
    file.visit(show)
}
