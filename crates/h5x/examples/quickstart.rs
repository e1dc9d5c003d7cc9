//! Writes a compressed file and reads it back.
//!
//! `cargo run --release --example quickstart [FILE]`

use h5x::ndarray::Array3;
use h5x::{File, Result, s};

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).unwrap_or("quickstart.h5".into());
    let temperature = Array3::from_shape_fn((24, 180, 360), |(hour, latitude, longitude)| {
        let sun = (longitude as f32 + 15.0 * hour as f32).to_radians().sin();
        let kelvin = 250.0 + (50.0 + 5.0 * sun) * (latitude as f32).to_radians().sin();
        (kelvin * 16.0).round() / 16.0
    });

    let file = File::create(&path)?;
    let builder = file.new_dataset_builder().with_data(&temperature).shuffle().deflate(4);
    builder.create("weather/temperature")?.set_attr("units", "K")?;
    file.close()?;

    let dataset = File::open(&path)?.dataset("weather/temperature")?;
    let units: String = dataset.get_attr("units")?;
    let day = dataset.read_slice_1d::<f32>(s![..;6, 90, 0])?;
    assert_eq!(dataset.read_dyn::<f32>()?, temperature.into_dyn());

    let (plain, stored) = (dataset.size() * size_of::<f32>(), dataset.storage_size()?);
    println!("{}: {} {:?}", path.display(), dataset.name(), dataset.shape());
    println!("{plain} bytes are stored in {stored}");
    println!("on the equator, every six hours: {day} {units}");
    Ok(())
}
