//! Writes frames as they arrive, then sums them without holding them all in memory.

use h5x::ndarray::Array2;
use h5x::{File, Result};

fn main() -> Result<()> {
    let file = File::create("stream.h5")?;
    let frames =
        file.new_dataset::<u16>().shape((0.., 256, 256)).shuffle().deflate(4).create("frames")?;
    for time in 0..200 {
        frames.append(Array2::from_shape_fn((256, 256), |(y, x)| (time + x * y / 64) as u16))?;
    }
    file.close()?;

    let mut total = 0;
    for block in File::open("stream.h5")?.dataset("frames")?.blocks::<u64>()? {
        total += block?.data.sum();
    }
    println!("the frames sum to {total}");
    Ok(())
}
