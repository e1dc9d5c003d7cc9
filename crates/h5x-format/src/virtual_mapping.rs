//! The global heap object that lists a virtual dataset's mappings.

use std::collections::HashMap;

use crate::{FormatVersion, Reader, Result, Selection, Writer};

const FILE_SHARED: u8 = 1;
const DATASET_SHARED: u8 = 2;
const SAME_FILE: u8 = 4;

/// Shared names are copied for each mapping. All the copies may take this many times the list.
const MAX_NAME_GROWTH: usize = 128;

/// Says that some elements of a virtual dataset are those of another dataset, in selection order.
///
/// In both names `%%` stands for `%`. If only `target` is unlimited, each of its blocks comes from
/// a dataset of its own, and `%b` stands for the block's number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VirtualMapping {
    /// The file that holds the source dataset, or [`SAME_FILE`](Self::SAME_FILE).
    pub file: Vec<u8>,
    /// The source dataset's path in that file.
    pub dataset: Vec<u8>,
    /// The elements of the source dataset.
    pub source: Selection,
    /// The elements of the virtual dataset.
    pub target: Selection,
}

impl VirtualMapping {
    /// The name that stands for the virtual dataset's own file.
    pub const SAME_FILE: &'static [u8] = b".";

    /// Decodes a heap object.
    pub fn decode_all(r: &mut Reader<'_>) -> Result<Vec<Self>> {
        let version = r.version(0..=1)?;
        let (mut mappings, mut name_bytes) = (Vec::<Self>::new(), 0);
        for _ in 0..r.length()? {
            let flags = if version == 0 { 0 } else { r.u8()? };
            let known = flags < 2 * SAME_FILE && flags & !DATASET_SHARED != SAME_FILE | FILE_SHARED;
            r.require(known, "a mapping has unknown flags")?;
            let mut name = |shared: u8, of: fn(&Self) -> &[u8]| {
                if flags & shared == 0 {
                    return r.c_string().map(<[u8]>::to_vec);
                }
                let earlier = usize::try_from(r.length()?).ok().and_then(|n| mappings.get(n));
                let name = earlier.map(|mapping| of(mapping).to_vec());
                name.ok_or_else(|| r.corrupt("a mapping takes its name from a later one"))
            };
            let file = match flags & SAME_FILE {
                0 => name(FILE_SHARED, |mapping| &mapping.file)?,
                _ => Self::SAME_FILE.to_vec(),
            };
            let dataset = name(DATASET_SHARED, |mapping| &mapping.dataset)?;
            name_bytes += file.len() + dataset.len();
            if name_bytes / MAX_NAME_GROWTH > r.position() + r.rest().len() {
                return Err(r.unsupported("it repeats names that are far longer than a path"));
            }
            let (source, target) = (Selection::decode(r)?, Selection::decode(r)?);
            mappings.push(Self { file, dataset, source, target });
        }
        r.checksum()?;
        Ok(mappings)
    }

    /// Encodes a heap object. The names must hold no NUL.
    pub fn encode_all<'a>(mappings: &'a [Self], w: &mut Writer<'_>) {
        let mut w = w.nested();
        let shares_names = w.format() >= FormatVersion::V200;
        // No library older than 1.10 reads a virtual dataset.
        let format = w.format().max(FormatVersion::V110);
        let index_width = w.widths().length();
        let (mut files, mut datasets) = (HashMap::new(), HashMap::new());
        w.u8(shares_names.into());
        w.length(mappings.len() as u64);
        for (index, mapping) in (0..).zip(mappings) {
            let earlier = |seen: &mut HashMap<&'a [u8], u64>, name: &'a [u8]| {
                (shares_names && name.len() >= index_width)
                    .then(|| *seen.entry(name).or_insert(index))
                    .filter(|&first| first < index)
            };
            let same_file = shares_names && mapping.file == Self::SAME_FILE;
            let file = earlier(&mut files, &mapping.file);
            let dataset = earlier(&mut datasets, &mapping.dataset);
            if shares_names {
                let file_flag = if same_file { SAME_FILE } else { file.map_or(0, |_| FILE_SHARED) };
                w.u8(file_flag | dataset.map_or(0, |_| DATASET_SHARED));
            }
            let names = [(file, &mapping.file), (dataset, &mapping.dataset)];
            for (earlier, name) in names.into_iter().skip(same_file.into()) {
                match earlier {
                    Some(index) => w.length(index),
                    None => w.c_string(name),
                }
            }
            mapping.source.encode_for(format, &mut w);
            mapping.target.encode_for(format, &mut w);
        }
        w.checksum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Widths;

    /// Each checksum is that of the heap object that libhdf5 2.2.0 writes for these mappings.
    #[test]
    fn encodes_as_libhdf5_does() {
        let (near, far) = ((".", "d"), ("abcdefghijkl.h5", "dataset_long"));
        let mappings: Vec<_> = (0..)
            .zip([near, far, far, near])
            .map(|(n, (file, dataset))| VirtualMapping {
                file: file.into(),
                dataset: dataset.into(),
                source: Selection::All,
                target: Selection::slab(&[2 * n, 0], &[2, 4]),
            })
            .collect();
        for (format, checksum) in [
            (FormatVersion::Earliest, [0x09, 0x49, 0x52, 0x61]),
            (FormatVersion::V110, [0x09, 0x49, 0x52, 0x61]),
            (FormatVersion::V112, [0x6c, 0xfa, 0xb4, 0xe2]),
            (FormatVersion::V200, [0x23, 0x57, 0x87, 0xcd]),
        ] {
            let (mut bytes, widths) = (Vec::new(), Widths::default());
            VirtualMapping::encode_all(&mappings, &mut Writer::new(&mut bytes, widths, format));
            assert!(bytes.ends_with(&checksum), "{format}");
            let decode =
                |bytes| VirtualMapping::decode_all(&mut Reader::new(bytes, widths, "list"));
            assert_eq!(decode(&bytes).unwrap(), mappings);
            assert!((0..bytes.len()).all(|length| decode(&bytes[..length]).is_err()));
        }
    }
}
