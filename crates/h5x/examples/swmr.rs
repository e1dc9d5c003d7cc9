//! Follows a dataset while it is written. The reader could as well be another program, or h5py.

use std::thread;
use std::time::Duration;

use h5x::{File, FormatVersion, Result, s};

const SAMPLES: usize = 1000;

fn main() -> Result<()> {
    let file = File::with_options().format(FormatVersion::V110).create("live.h5")?;
    let samples = file.new_dataset::<f64>().shape(0..).create("samples")?;
    file.start_swmr()?;

    let reader = thread::spawn(follow);
    for time in 1..=SAMPLES {
        samples.push(&(time as f64).sqrt())?;
        if time % 100 == 0 {
            file.flush()?;
            thread::sleep(Duration::from_millis(20));
        }
    }
    file.close()?;
    reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn follow() -> Result<()> {
    let samples = File::open_swmr("live.h5")?.dataset("samples")?;
    let mut seen = 0;
    while seen < SAMPLES {
        thread::sleep(Duration::from_millis(50));
        samples.refresh()?;
        let new = samples.read_slice_1d::<f64>(s![seen..])?;
        println!("{} new samples, which sum to {:.1}", new.len(), new.sum());
        seen += new.len();
    }
    Ok(())
}
