//! Decoding the compound rows by their known offsets.
//!
//! No peer converts between compound layouts by member name. Reading the raw bytes and picking
//! them apart with constant offsets is the fastest that a user of theirs can do.

use bench_runner::Record;
use bytemuck::pod_read_unaligned as read;

const ROW_SIZE: usize = 35;

pub(crate) fn records(bytes: &[u8]) -> Vec<Record> {
    let decode = |row: &[u8; ROW_SIZE]| Record {
        id: read(&row[..8]),
        time: time(row),
        energy: read(&row[16..20]),
        flag: row[20],
        count: read(&row[21..25]),
        weight: read(&row[25..33]),
        channel: read(&row[33..]),
    };
    bytes.as_chunks().0.iter().map(decode).collect()
}

pub(crate) fn times(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(time).collect()
}

fn time(row: &[u8; ROW_SIZE]) -> f64 {
    read(&row[8..16])
}
