//! The data of the workloads. `harness/inputs.py` generates the files that hold the same.

use crc32fast::Hasher;

/// The name of a file's only dataset.
pub const DATA: &str = "data";
/// The shape of the field.
pub const FIELD_SHAPE: [u64; 3] = [256, 512, 512];
/// The shape of its chunks.
pub const FIELD_CHUNK: [u64; 3] = [16, 128, 128];
/// Its level of compression.
pub const DEFLATE_LEVEL: u8 = 4;
/// The length of a chunk of the dataset that grows.
pub const APPEND_CHUNK: u64 = 1024;

/// The number of elements in a box.
pub fn volume(shape: &[u64]) -> usize {
    shape.iter().product::<u64>() as usize
}

/// A compound row in memory: aligned, and in another order than in the file.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Record {
    pub id: i64,
    pub time: f64,
    pub weight: f64,
    pub energy: f32,
    pub count: i32,
    pub channel: i16,
    pub flag: u8,
}

/// The attributes `index`, `scale` and `label` of a small dataset.
pub struct Attributes {
    pub index: i64,
    pub scale: f64,
    /// A string of fixed length.
    pub label: [u8; 8],
}

/// A small dataset.
pub struct Object {
    pub name: String,
    pub values: [f32; 4],
    pub attributes: Attributes,
}

/// 500 groups of 99 datasets.
pub(crate) fn objects() -> Vec<(String, Vec<Object>)> {
    let object = |group: i64, member: i64| {
        let index = group * 99 + member;
        let mut label = [0; 8];
        label.copy_from_slice(format!("n{index:07}").as_bytes());
        Object {
            name: format!("d{member:02}"),
            values: [0, 1, 2, 3].map(|step| (index + step) as f32),
            attributes: Attributes { index, scale: index as f64 / 2.0, label },
        }
    };
    let members = |group| (0..99).map(|member| object(group, member)).collect();
    (0..500).map(|group| (format!("g{group:03}"), members(group))).collect()
}

/// An element of a result.
pub trait Value {
    /// Feeds the packed, little-endian form of the value to a checksum.
    fn digest(&self, hasher: &mut Hasher);

    /// Does so for many values.
    fn digest_all(values: &[Self], hasher: &mut Hasher)
    where
        Self: Sized,
    {
        values.iter().for_each(|value| value.digest(hasher));
    }

    /// The memory that the value owns outside itself.
    fn heap_bytes(&self) -> usize {
        0
    }
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Value for $float {
            fn digest(&self, hasher: &mut Hasher) {
                hasher.update(&self.to_le_bytes());
            }

            #[cfg(target_endian = "little")]
            fn digest_all(values: &[Self], hasher: &mut Hasher) {
                hasher.update(bytemuck::cast_slice(values));
            }
        }
    )*};
}

floats!(f32, f64);

impl<T: Value> Value for Vec<T> {
    fn digest(&self, hasher: &mut Hasher) {
        T::digest_all(self, hasher);
    }

    fn heap_bytes(&self) -> usize {
        size_of_val(&self[..]) + self.iter().map(T::heap_bytes).sum::<usize>()
    }
}

impl Value for String {
    fn digest(&self, hasher: &mut Hasher) {
        hasher.update(self.as_bytes());
        hasher.update(b"\n");
    }

    fn heap_bytes(&self) -> usize {
        self.len()
    }
}

impl Value for Attributes {
    fn digest(&self, hasher: &mut Hasher) {
        hasher.update(&self.index.to_le_bytes());
        hasher.update(&self.scale.to_le_bytes());
        hasher.update(&self.label);
    }
}

/// Values of which only the number is checked.
pub struct Counted<T>(pub Vec<T>);

impl<T> Value for Counted<T> {
    fn digest(&self, hasher: &mut Hasher) {
        hasher.update(&(self.0.len() as u64).to_le_bytes());
    }
}

/// Rows in a library's own struct.
pub(crate) struct Rows<R>(pub(crate) Vec<R>);

impl<R: Copy + Into<Record>> Value for Rows<R> {
    fn digest(&self, hasher: &mut Hasher) {
        let mut packed = Vec::new();
        for rows in self.0.chunks(1024) {
            packed.clear();
            for row in rows.iter().map(|&row| row.into()) {
                packed.extend(row.id.to_le_bytes());
                packed.extend(row.time.to_le_bytes());
                packed.extend(row.energy.to_le_bytes());
                packed.extend(row.flag.to_le_bytes());
                packed.extend(row.count.to_le_bytes());
                packed.extend(row.weight.to_le_bytes());
                packed.extend(row.channel.to_le_bytes());
            }
            hasher.update(&packed);
        }
    }

    fn heap_bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
