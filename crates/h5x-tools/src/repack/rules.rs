//! Filters and layouts in the words of `h5repack`.

use std::collections::HashMap;
use std::str::FromStr;

use h5x_core::filters::{
    self, BitshuffleCompressor, BloscCompressor, BloscShuffle, ChunkInfo, Codec, ScaleOffset,
    SzipCoding, id,
};
use h5x_core::format::{ByteOrder, Datatype, Dims, Filter, MAX_RANK};
use h5x_core::{File, Result, printable};

use super::invalid;
use crate::nearest;
use crate::text::{ObjectKey, key};

/// Each filter's name, and how it is written with its parameters.
const FILTER_FORMS: [(&str, &str); 14] = [
    ("GZIP", "GZIP=<level>"),
    ("SZIP", "SZIP=<pixels per block>,<EC|NN>"),
    ("SHUF", "SHUF"),
    ("FLET", "FLET"),
    ("NBIT", "NBIT"),
    ("SOFF", "SOFF=<factor>,<IN|DS>"),
    ("UD", "UD=<number>,<0|1>,<count>[,<as many values>]"),
    ("NONE", "NONE"),
    ("LZF", "LZF"),
    ("LZ4", "LZ4[=<block size>]"),
    ("ZSTD", "ZSTD[=<level>]"),
    ("BZIP2", "BZIP2[=<level>]"),
    ("BITSHUFFLE", "BITSHUFFLE[=<LZ4|NONE|ZSTD[,<level>]>]"),
    ("BLOSC", "BLOSC[=<BLOSCLZ|LZ4|LZ4HC|SNAPPY|ZLIB|ZSTD>[,<level>[,<SHUF|BITSHUF|NOSHUF>]]]"),
];

/// Which filters and layouts datasets get.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub(super) general: Choice,
    /// Lists of paths, and what holds for those datasets.
    named: Vec<(Vec<u8>, Rule)>,
}

#[derive(Clone, Debug)]
enum Rule {
    /// `None` removes all filters.
    Filter(Option<Stage>),
    Layout(Storage),
}

/// What some rules say together.
#[derive(Clone, Debug, Default)]
pub(super) struct Choice {
    pub filters: Option<Vec<Stage>>,
    pub layout: Option<Storage>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stage {
    pub codec: Codec,
    /// Whether a chunk may skip the filter, if not as is usual for it.
    pub optional: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Compact,
    Contiguous,
    /// `None` asks for an automatic shape.
    Chunked(Option<Dims>),
}

impl Choice {
    fn add(&mut self, rule: Rule) -> Result<(), String> {
        match rule {
            Rule::Filter(None) => self.filters = Some(Vec::new()),
            Rule::Filter(Some(stage)) => self.filters.get_or_insert_default().push(stage),
            Rule::Layout(layout) if *self.layout.get_or_insert(layout.clone()) != layout => {
                return Err("it is given two layouts".into());
            }
            Rule::Layout(_) => {}
        }
        Ok(())
    }
}

impl Rules {
    /// Adds a filter such as `GZIP=6` or `a,b/c:SZIP=8,NN` after those already there.
    pub fn add_filter(&mut self, text: &[u8]) -> Result<(), String> {
        self.add(text, "filter", |name, values| {
            let form = FILTER_FORMS.iter().find(|form| form.0 == name).ok_or_else(|| {
                format!("the filters are {}", FILTER_FORMS.map(|form| form.0).join(", "))
            })?;
            if name == "NONE" && values.is_empty() {
                return Ok(Rule::Filter(None));
            }
            let stage = parse_stage(name, values).ok_or_else(|| format!("write {}", form.1))?;
            check(&stage.codec).map(|()| Rule::Filter(Some(stage)))
        })
    }

    /// Adds a layout such as `CONTI` or `a,b/c:CHUNK=20x10`.
    pub fn add_layout(&mut self, text: &[u8]) -> Result<(), String> {
        self.add(text, "layout", |name, values| {
            Ok(Rule::Layout(match (name, values) {
                ("COMPA", []) => Storage::Compact,
                ("CONTI", []) | ("CHUNK", ["NONE"]) => Storage::Contiguous,
                ("CHUNK", []) => Storage::Chunked(None),
                ("CHUNK", [shape]) => {
                    let shape: Option<Dims> =
                        shape.split('X').map(|dim| number(dim).filter(|&dim| dim > 0)).collect();
                    let shape = shape.filter(|shape| shape.len() <= MAX_RANK);
                    Storage::Chunked(Some(
                        shape.ok_or("a chunk has 1 to 32 dimensions above zero, as in 20x10")?,
                    ))
                }
                _ => return Err("write CHUNK[=<size>x<size>...], CONTI or COMPA".into()),
            }))
        })
    }

    /// Adds the `-f` and `-l` flags in `text`, which has white space between its words.
    pub fn add_all(&mut self, text: &[u8]) -> Result<(), String> {
        let mut words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        while let Some(flag) = words.next() {
            match (flag, words.next()) {
                (b"-f", Some(filter)) => self.add_filter(filter)?,
                (b"-l", Some(layout)) => self.add_layout(layout)?,
                _ => return Err(format!("\"{}\" is not -f or -l with a value", printable(flag))),
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        text: &[u8],
        what: &str,
        parse: fn(&str, &[&str]) -> Result<Rule, String>,
    ) -> Result<(), String> {
        let mut parts = text.rsplitn(2, |&byte| byte == b':');
        let rule = String::from_utf8_lossy(parts.next().unwrap_or_default()).to_ascii_uppercase();
        let (name, values) = match rule.split_once('=') {
            Some((name, values)) => (name, values.split(',').map(str::trim).collect()),
            None => (rule.as_str(), Vec::new()),
        };
        let added = parse(name.trim(), &values).and_then(|rule| match parts.next() {
            None | Some([]) => self.general.add(rule),
            Some(paths) => {
                self.named.push((paths.into(), rule));
                Ok(())
            }
        });
        added.map_err(|problem| format!("{what} \"{}\": {problem}", printable(text)))
    }

    /// What holds for the datasets of `file` that rules name.
    pub(super) fn resolve(&self, file: &File) -> Result<HashMap<ObjectKey, Choice>> {
        let (root, mut choices) = (file.root()?, HashMap::<_, Choice>::new());
        for (paths, rule) in &self.named {
            // A name may itself hold commas.
            let datasets = match root.dataset(paths) {
                Ok(dataset) => vec![dataset],
                Err(_) => paths
                    .split(|&byte| byte == b',')
                    .map(|path| nearest::open(&root, path)?.into_dataset())
                    .collect::<Result<_>>()?,
            };
            for dataset in datasets {
                let added = choices.entry(key(&dataset)?).or_default().add(rule.clone());
                added.map_err(|problem| dataset.locate(invalid(problem)))?;
            }
        }
        Ok(choices)
    }
}

fn number<T: FromStr>(text: &str) -> Option<T> {
    text.trim().parse().ok()
}

fn number_or<T: FromStr>(values: &[&str], default: T) -> Option<T> {
    match values {
        [] => Some(default),
        [value] => number(value),
        _ => None,
    }
}

fn parse_stage(name: &str, values: &[&str]) -> Option<Stage> {
    let szip = |coding, pixels| Some(Codec::Szip { coding, pixels_per_block: number(pixels)? });
    let bitshuffle = |compressor| Codec::Bitshuffle { block_size: 0, compressor };
    let codec = match (name, values) {
        ("UD", _) => return parse_numbered(values),
        ("GZIP", [level]) => Codec::Deflate { level: number(level)? },
        ("SZIP", [pixels, "EC"]) => szip(SzipCoding::Entropy, pixels)?,
        ("SZIP", [pixels, "NN"]) => szip(SzipCoding::NearestNeighbor, pixels)?,
        ("SHUF", []) => Codec::Shuffle,
        ("FLET", []) => Codec::Fletcher32,
        ("NBIT", []) => Codec::NBit,
        ("SOFF", [bits, "IN"]) => {
            Codec::ScaleOffset(ScaleOffset::Integer { min_bits: number(bits)? })
        }
        ("SOFF", [digits, "DS"]) => {
            Codec::ScaleOffset(ScaleOffset::Float { decimal_digits: number(digits)? })
        }
        ("LZF", []) => Codec::Lzf,
        ("LZ4", _) => Codec::Lz4 { block_size: number_or(values, 0)? },
        ("ZSTD", _) => Codec::Zstd { level: number_or(values, 3)? },
        ("BZIP2", _) => Codec::Bzip2 { level: number_or(values, 9)? },
        ("BITSHUFFLE", [] | ["LZ4"]) => bitshuffle(BitshuffleCompressor::Lz4),
        ("BITSHUFFLE", ["NONE"]) => bitshuffle(BitshuffleCompressor::None),
        ("BITSHUFFLE", ["ZSTD", level @ ..]) => {
            bitshuffle(BitshuffleCompressor::Zstd { level: number_or(level, 3)? })
        }
        ("BLOSC", _) if values.len() <= 3 => parse_blosc(values)?,
        _ => return None,
    };
    Some(Stage { codec, optional: None })
}

fn parse_blosc(values: &[&str]) -> Option<Codec> {
    let compressor = match *values.first().unwrap_or(&"LZ4") {
        "BLOSCLZ" => BloscCompressor::BloscLz,
        "LZ4" => BloscCompressor::Lz4,
        "LZ4HC" => BloscCompressor::Lz4Hc,
        "SNAPPY" => BloscCompressor::Snappy,
        "ZLIB" => BloscCompressor::Zlib,
        "ZSTD" => BloscCompressor::Zstd,
        _ => return None,
    };
    let shuffle = match *values.get(2).unwrap_or(&"SHUF") {
        "NOSHUF" => BloscShuffle::None,
        "SHUF" => BloscShuffle::Byte,
        "BITSHUF" => BloscShuffle::Bit,
        _ => return None,
    };
    Some(Codec::Blosc { compressor, level: number(values.get(1).unwrap_or(&"5"))?, shuffle })
}

/// A filter by its number, with the values that `H5Pset_filter` would get.
fn parse_numbered(values: &[&str]) -> Option<Stage> {
    let value = |text: &&str| number(text).or_else(|| number(text).map(i32::cast_unsigned));
    let values: Vec<u32> = values.iter().map(value).collect::<Option<_>>()?;
    let &[id @ 1..=0xffff, flag @ 0..=1, count, ref given @ ..] = &values[..] else { return None };
    // `h5repack` asks for a first value even where there are none.
    let mut parameters =
        given.get(..count as usize).filter(|_| given.len() <= count.max(1) as usize)?.to_vec();
    let (id, optional) = (id as u16, flag == 1);
    if id == id::BITSHUFFLE && parameters.len() <= 3 {
        // Its plugin puts its version and the element size before the user's values.
        parameters.splice(..0, [0; 3]);
    }
    let codec = Codec::from_filter(&Filter { id, name: None, optional, parameters });
    Some(Stage { codec, optional: Some(optional) })
}

/// Finds the mistakes that do not depend on a dataset.
fn check(codec: &Codec) -> Result<(), String> {
    if let Codec::Stored(filter) = codec {
        return filters::check_parameters_portable(filter).map_err(|error| error.to_string());
    }
    let datatype = match codec {
        Codec::ScaleOffset(ScaleOffset::Float { .. }) => Datatype::f64(ByteOrder::Little),
        _ => Datatype::integer(8, true, ByteOrder::Little),
    };
    let chunk = ChunkInfo { datatype: &datatype, shape: &[1024], fill_value: None };
    filters::configure(std::slice::from_ref(codec), &chunk)
        .map(drop)
        .map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codec(text: &str) -> Result<String, String> {
        let mut rules = Rules::default();
        rules.add_filter(text.as_bytes())?;
        Ok(rules.general.filters.unwrap()[0].codec.to_string())
    }

    #[test]
    fn filters_are_read_as_people_write_them() {
        for (text, meaning) in [
            ("GZIP=1", "deflate(1)"),
            ("szip=8, nn", "szip(nn, 8)"),
            ("SOFF=-1,DS", "scaleoffset(-1 digits)"),
            ("ZSTD", "zstd(3)"),
            ("BITSHUFFLE=ZSTD,7", "bitshuffle(zstd, 7)"),
            ("BLOSC=ZSTD,9,BITSHUF", "blosc(zstd, 9, bit shuffle)"),
            ("UD=307,0,1,4", "bzip2(4)"),
            ("UD=32015,0,1,-5", "zstd(-5)"),
            ("UD=32000,1,0,0", "lzf"),
            ("UD=32008,0,2,0,2", "bitshuffle(lz4)"),
            ("UD=32008,0,5,0,0,0,0,2", "bitshuffle(lz4)"),
            ("UD=32001,0,7,0,0,0,0,4,1,5", "blosc(zstd, 4, byte shuffle)"),
        ] {
            assert_eq!(codec(text).as_deref(), Ok(meaning));
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (text, hint) in [
            ("GZIP", "GZIP=<level>"),
            ("GZIP=10", "9"),
            ("SZIP=7,NN", "even"),
            ("ZIP=1", "GZIP, SZIP"),
            ("UD=307,0,2,9", "<count>"),
            ("UD=65000,0,0", "HDF5_PLUGIN_PATH"),
        ] {
            let message = codec(text).unwrap_err();
            assert!(message.contains(text) && message.contains(hint), "{message}");
        }
        let mut rules = Rules::default();
        assert!(rules.add_layout(b"CHUNK=0x4").is_err());
        assert!(rules.add_all(b"-l CONTI\r\n-l COMPA").unwrap_err().contains("two layouts"));
    }
}
