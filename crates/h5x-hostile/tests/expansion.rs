//! Small files whose values need more memory than the cap on it.

use h5x::{ErrorKind, File, Result, Value};
use h5x_hostile as _;

#[test]
fn strings_that_share_their_text_are_refused_without_an_abort() -> Result<()> {
    let file = File::create_in_memory()?;
    let builder = file.new_dataset::<String>().fill_value("x".repeat(50_000));
    let dataset = builder.shape(20_000).create("shared")?;
    assert_eq!(dataset.read_at::<String>(19_999)?.len(), 50_000);
    let kinds = [dataset.read_raw::<String>().map(drop), dataset.read_raw::<Value>().map(drop)];
    assert_eq!(
        kinds.map(|read| read.map_err(|error| error.kind())),
        [Err(ErrorKind::LimitExceeded); 2]
    );
    Ok(())
}
