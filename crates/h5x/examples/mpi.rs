//! Each rank writes its row of a compressed dataset, and reads a column.
//!
//! `cargo build --release --features mpi --example mpi`, and start it with `mpiexec`.

use h5x::mpi::traits::Communicator;
use h5x::{File, s};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let universe = h5x::mpi::initialize().ok_or("MPI is running already")?;
    let world = universe.world();
    let (rank, size) = (world.rank() as usize, world.size() as usize);

    let file = File::with_options().mpi(&world).create("field.h5")?;
    let field = file.new_dataset::<f64>().shape((size, 1000)).deflate(4).create("field")?;
    field.collective().write_slice(vec![rank as f64; 1000], s![rank, ..])?;

    let column: Vec<f64> = field.collective().read_slice_raw(s![.., rank % 1000])?;
    println!("rank {rank} sees {column:?}");
    Ok(file.close()?)
}
