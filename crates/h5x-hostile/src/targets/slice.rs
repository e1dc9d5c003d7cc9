//! An input is what a user types to name a part of a dataset.

use std::sync::LazyLock;

use h5x_core::format::{FormatVersion, checked_product};
use h5x_core::{File, LayoutSpec, Result, Value};
use h5x_tools::{Subset, export};

use crate::build::{self, BYTE, dataset, spec};

static FILE: LazyLock<File> = LazyLock::new(|| {
    let bytes = build::file(FormatVersion::LATEST, |root| {
        let small = spec(BYTE, &[3, 4, 5], LayoutSpec::chunked(&[2, 3, 2]));
        for name in ["d", "d[2]"] {
            dataset(root, name, &small, Value::from);
        }
        root.create_dataset(b"long", &spec(BYTE, &[u64::MAX - 1], LayoutSpec::chunked(&[9])))
            .unwrap();
    });
    File::from_bytes(bytes).unwrap()
});

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let texts = ["d[1, …, ::-2]", "/d[2][(None:3, −1,)][1:]", "long[-1_0::-999999999999999999]"];
    texts.map(Vec::from).into()
}

pub(super) fn run(input: &[u8]) -> Result<()> {
    let subset = Subset::open(&FILE, input)?;
    if let Some(count @ ..=100) = checked_product(&subset.shape()) {
        let (options, mut text) =
            (export::Options { long: true, ..Default::default() }, Vec::new());
        export::export(&subset, export::Format::JsonLines, &options, &mut text).unwrap();
        assert_eq!(text.iter().filter(|&&byte| byte == b'\n').count() as u64, count);
    }
    Ok(())
}
