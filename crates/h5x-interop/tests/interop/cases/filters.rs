//! Every built-in filter, against libhdf5's own and the plugins of hdf5plugin and h5py.

use std::process::Command;

use anyhow::{Result, ensure};
use h5x_core::filters::*;
use h5x_core::format::{Bits, ByteOrder, Class, Dataspace, Datatype, Float, Integer, UNLIMITED};

use crate::backend::{Access, Library};
use crate::model::*;
use crate::random::{self, one_of, types};
use crate::trial::{Trial, each_way, each_way_with};
use crate::verify;

const DATA: &str = "/data";

fn spec(datatype: &Datatype, filters: &[Codec]) -> DatasetSpec {
    let space = Dataspace::new(&[70, 90], &[UNLIMITED, 90]).unwrap();
    let spec = DatasetSpec::new(Form::new(datatype.clone(), space), Storage::chunked(&[37, 50]));
    DatasetSpec { filters: filters.into(), ..spec }
}

/// Runs of small whole numbers, which every filter can shrink and none has to round.
fn plateaus(trial: &mut Trial, datatype: &Datatype) -> Vec<Element> {
    let mut level = 0u8;
    let mut next = |_| {
        if trial.rng.u32(..30) == 0 {
            level = trial.rng.u8(..8);
        }
        let (value, bits) = match datatype.class {
            Class::Float(Float { bits, .. }) if datatype.size == 4 => {
                (f32::from(level).to_bits().into(), bits)
            }
            Class::Float(Float { bits, .. }) => (f64::from(level).to_bits().into(), bits),
            Class::Integer(Integer { bits, .. }) => (level.into(), bits),
            _ => unreachable!(),
        };
        Element::Bytes(random::from_bits(value, bits, datatype.size))
    };
    (0..70 * 90).map(&mut next).collect()
}

fn write_plateaus(trial: &mut Trial, datatype: &Datatype) -> Result<()> {
    let elements = plateaus(trial, datatype);
    trial.write_all(DATA, datatype, elements)
}

/// An optional filter that fails is skipped in silence, so check that it has had its effect.
fn create_compressed(trial: &mut Trial, datatype: &Datatype, filters: &[Codec]) -> Result<()> {
    trial.create(|trial| {
        trial.dataset(DATA, spec(datatype, filters))?;
        write_plateaus(trial, datatype)
    })?;
    let stored = trial.open(Library::Libhdf5)?.stored_bytes(DATA)?;
    ensure!(stored < 4 * 37 * 50 * datatype.size as u64 * 3 / 4, "the chunks take {stored} bytes");
    Ok(())
}

fn number(trial: &mut Trial) -> Datatype {
    one_of(&mut trial.rng, &[types::plain_integer, types::plain_float])(&mut trial.rng)
}

#[test]
fn lossless_filters() {
    use BloscCompressor as Blosc;
    let blosc = |compressor, shuffle| vec![Codec::Blosc { compressor, level: 5, shuffle }];
    let bitshuffle = |block_size, compressor| Codec::Bitshuffle { block_size, compressor };
    let deflate = |level| Codec::Deflate { level };
    let pipelines = [
        vec![deflate(1)],
        vec![Codec::Shuffle, deflate(9), Codec::Fletcher32],
        vec![Codec::Fletcher32, Codec::Shuffle, deflate(4)],
        vec![Codec::Szip { coding: SzipCoding::NearestNeighbor, pixels_per_block: 16 }],
        vec![
            Codec::Shuffle,
            Codec::Szip { coding: SzipCoding::NearestNeighbor, pixels_per_block: 10 },
        ],
        vec![Codec::Lz4 { block_size: 0 }],
        vec![Codec::Shuffle, Codec::Lz4 { block_size: 1000 }],
        vec![Codec::Zstd { level: 3 }],
        vec![Codec::Bzip2 { level: 2 }],
        vec![bitshuffle(0, BitshuffleCompressor::None), deflate(1)],
        vec![bitshuffle(0, BitshuffleCompressor::Lz4)],
        vec![bitshuffle(512, BitshuffleCompressor::Zstd { level: 2 })],
        blosc(Blosc::BloscLz, BloscShuffle::Byte),
        blosc(Blosc::Lz4, BloscShuffle::Bit),
        blosc(Blosc::Lz4Hc, BloscShuffle::None),
        blosc(Blosc::Snappy, BloscShuffle::Byte),
        blosc(Blosc::Zlib, BloscShuffle::Byte),
        blosc(Blosc::Zstd, BloscShuffle::Bit),
    ];
    each_way_with(&pipelines, |trial, filters| {
        // Blosc's Snappy gives up on single bytes.
        let datatype = std::iter::repeat_with(|| number(trial)).find(|t| t.size > 1).unwrap();
        create_compressed(trial, &datatype, filters)?;
        // Noise makes some filters give up on a chunk.
        trial.modify(|trial| random::reshape(trial, DATA))
    });
}

#[test]
fn szip_entropy_coding() {
    each_way(|trial| {
        let datatype = Datatype::integer(
            one_of(&mut trial.rng, &[1, 2, 4]),
            false,
            types::order(&mut trial.rng),
        );
        create_compressed(
            trial,
            &datatype,
            &[Codec::Szip { coding: SzipCoding::Entropy, pixels_per_block: 8 }],
        )?;
        trial.modify(|trial| random::reshape(trial, DATA))
    });
}

#[test]
fn scale_offset() {
    let modes = [
        ScaleOffset::Integer { min_bits: 0 },
        ScaleOffset::Integer { min_bits: 5 },
        ScaleOffset::Float { decimal_digits: 0 },
        ScaleOffset::Float { decimal_digits: 2 },
    ];
    each_way_with(&modes, |trial, &mode| {
        let datatype = match mode {
            ScaleOffset::Integer { .. } => types::plain_integer(&mut trial.rng),
            ScaleOffset::Float { .. } => types::plain_float(&mut trial.rng),
        };
        create_compressed(trial, &datatype, &[Codec::ScaleOffset(mode)])?;
        trial.modify(|trial| match mode {
            ScaleOffset::Integer { min_bits: 0 } => random::reshape(trial, DATA),
            _ => write_plateaus(trial, &datatype),
        })
    });
}

/// An integer of few bits, padded with zeros as the n-bit filter restores it.
fn narrow_integer(trial: &mut Trial) -> Datatype {
    let (rng, size) = (&mut trial.rng.fork(), one_of(&mut trial.rng, &[2, 3, 4, 8]));
    let bits = Bits {
        precision: rng.u16(4..9),
        offset: size as u16 * 4 - rng.u16(..5),
        ..Bits::whole(size, types::order(rng))
    };
    Datatype { size, class: Class::Integer(Integer { bits, signed: rng.bool() }) }
}

#[test]
fn n_bit_numbers() {
    each_way(|trial| {
        let datatype = narrow_integer(trial);
        create_compressed(trial, &datatype, &[Codec::NBit])?;
        trial.modify(|trial| random::reshape(trial, DATA))
    });
}

#[test]
fn n_bit_compounds() {
    each_way(|trial| {
        let members = [
            ("integer", narrow_integer(trial)),
            ("float", types::odd_float(&mut trial.rng)),
            ("array", Datatype::array(narrow_integer(trial), &[2, 2])),
            ("text", types::string(&mut trial.rng)),
        ];
        let datatype =
            types::compound(&mut trial.rng, members.map(|(name, part)| (name.into(), part)).into());
        trial.create(|trial| {
            trial.dataset(DATA, spec(&datatype, &[Codec::NBit]))?;
            trial.write_some(DATA)
        })?;
        trial.modify(|trial| trial.write_some(DATA))
    });
}

/// LZF comes with h5py rather than as a plugin, so h5py stands in for libhdf5.
#[test]
fn lzf() -> Result<()> {
    const SCRIPT: &str = "
import sys, h5py
with h5py.File(sys.argv[1], 'r+') as file:
    data = file['data']
    assert data.compression == 'lzf' and data.id.get_storage_size() < data.nbytes / 2
    file.create_dataset('copy', data=data[()], chunks=(37, 50), compression='lzf')
    file.create_dataset('plain', data=data[()])
";
    let (folder, datatype) = (tempfile::tempdir()?, Datatype::f32(ByteOrder::Little));
    let mut trial = Trial::new(
        folder.path().join("lzf.h5"),
        FileSpec::default(),
        Library::H5x,
        fastrand::Rng::with_seed(1),
    );
    let (elements, spec) = (plateaus(&mut trial, &datatype), spec(&datatype, &[Codec::Lzf]));
    let transfer = Transfer::whole(&spec.form.space);
    let file = Library::H5x.open(&trial.path, &trial.spec, Access::Create)?;
    file.apply(DATA, &Step::CreateDataset(spec.into()))?;
    file.apply(DATA, &Step::Write(datatype.clone(), transfer.clone(), elements.clone()))?;
    file.close()?;

    let python = h5x_interop::reference_prefix()?.join("bin/python");
    ensure!(Command::new(python).args(["-c", SCRIPT]).arg(&trial.path).status()?.success());
    for (library, path) in [(Library::Libhdf5, "/plain"), (Library::H5x, "/copy")] {
        let found = trial.open(library)?.read(path, &datatype, &transfer)?;
        verify::same_list(path, &found, elements.iter().map(Some))?;
    }
    Ok(())
}
