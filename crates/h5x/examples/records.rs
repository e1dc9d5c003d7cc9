//! Appends structs to a table, then reads two of its columns.

use h5x::{File, H5Type, Result};

#[derive(H5Type, Debug)]
#[repr(u8)]
enum Quality {
    Good,
    Doubtful,
}

#[derive(H5Type)]
struct Observation {
    #[h5(rename = "Station name")]
    station: String,
    position: [f64; 2],
    samples: Vec<f32>,
    quality: Quality,
}

/// Members are matched by name, so a struct may have fewer than the file.
#[derive(H5Type)]
struct Summary {
    quality: Quality,
    #[h5(rename = "Station name")]
    station: String,
}

fn main() -> Result<()> {
    let file = File::create("records.h5")?;
    let table = file.new_dataset::<Observation>().shape(0..).create("observations")?;
    for (station, samples) in [("Tromsø", vec![1.5, 2.0, 1.0]), ("Bergen", vec![7.5])] {
        let quality = if samples.len() > 1 { Quality::Good } else { Quality::Doubtful };
        let station = station.into();
        table.push(&Observation { station, position: [60.0, 10.0], samples, quality })?;
    }
    file.close()?;

    for row in File::open("records.h5")?.dataset("observations")?.read_raw::<Summary>()? {
        println!("{}: {:?}", row.station, row.quality);
    }
    Ok(())
}
