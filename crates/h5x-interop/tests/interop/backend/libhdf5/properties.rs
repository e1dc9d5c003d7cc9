//! Property lists for the model's specifications.

use std::path::Path;
use std::ptr::null;

use anyhow::{Result, bail};
use h5x_core::FileSet;
use h5x_core::filters::{BitshuffleCompressor, Codec, ScaleOffset, SzipCoding};
use h5x_core::format::{FormatVersion, PhaseChange};
use h5x_interop::*;

use super::heap::CHeap;
use super::{Access, DEFAULT, datatype, space};
use crate::model::{ALL_MESSAGES, DatasetSpec, FileSpec, Fill, GroupSpec, Listing, Storage, pack};

fn list(class: &str) -> Result<Id> {
    Ok(H5Pcreate(&Id::predefined(&format!("H5P_CLS_{class}_ID"))?)?)
}

pub(super) fn file_creation(spec: &FileSpec) -> Result<Id> {
    let list = list("FILE_CREATE")?;
    H5Pset_userblock(&list, spec.user_block)?;
    H5Pset_sizes(&list, spec.widths.address(), spec.widths.length())?;
    H5Pset_sym_k(&list, spec.ranks.group.into(), spec.ranks.symbol_node.into())?;
    H5Pset_istore_k(&list, spec.ranks.chunk.into())?;
    if let Some(list_max) = spec.shared_list_max {
        H5Pset_shared_mesg_nindexes(&list, 1)?;
        H5Pset_shared_mesg_index(&list, 0, ALL_MESSAGES.into(), 0)?;
        H5Pset_shared_mesg_phase_change(&list, list_max.into(), (list_max / 2).into())?;
    }
    let space = &spec.space;
    H5Pset_file_space_strategy(&list, space.strategy as i32, space.persist, space.threshold)?;
    Ok(list)
}

pub(super) fn file_access(spec: &FileSpec, access: Access) -> Result<Id> {
    let list = list("FILE_ACCESS")?;
    H5Pset_libver_bounds(&list, spec.format as i32, FormatVersion::LATEST as i32)?;
    // A child process of another test would inherit the descriptor, and keep its lock alive.
    H5Pset_file_locking(&list, false, true)?;
    if spec.cache_image && access != Access::Read {
        let mut config = CacheImageConfig {
            version: 1,
            generate_image: true,
            save_resize_status: false,
            entry_ageout: -1,
        };
        H5Pset_mdc_image_config(&list, &mut config)?;
    }
    match &spec.set {
        FileSet::Single => {}
        FileSet::Family { member_size } => H5Pset_fapl_family(&list, *member_size, DEFAULT)?,
        FileSet::Split { meta_suffix, raw_suffix } => {
            H5Pset_fapl_split(&list, meta_suffix, DEFAULT, raw_suffix, DEFAULT)?;
        }
        // SAFETY: null stands for the default of each table.
        FileSet::Multi { .. } => unsafe {
            H5Pset_fapl_multi(&list, null(), null(), null(), null(), true)?;
        },
    }
    Ok(list)
}

/// Declares the encoding of a link's or attribute's name, as h5x does.
pub(super) fn name_creation(class: &str, name: &str) -> Result<Id> {
    let list = list(class)?;
    H5Pset_char_encoding(&list, (!name.is_ascii()).into())?;
    Ok(list)
}

fn object_creation(class: &str, Listing { order, phase }: Listing) -> Result<Id> {
    let list = list(class)?;
    H5Pset_attr_creation_order(&list, order as u32)?;
    H5Pset_attr_phase_change(&list, phase.max_compact.into(), phase.min_dense.into())?;
    Ok(list)
}

pub(super) fn group_creation(spec: &GroupSpec) -> Result<Id> {
    let list = object_creation("GROUP_CREATE", spec.attributes)?;
    let PhaseChange { max_compact, min_dense } = spec.links.phase;
    H5Pset_link_creation_order(&list, spec.links.order as u32)?;
    H5Pset_link_phase_change(&list, max_compact.into(), min_dense.into())?;
    if spec.filtered {
        H5Pset_deflate(&list, 1)?;
    }
    Ok(list)
}

/// Looks for external storage beside the file, as h5x does.
pub(super) fn dataset_access(folder: &Path) -> Result<Id> {
    let list = list("DATASET_ACCESS")?;
    H5Pset_efile_prefix(&list, folder)?;
    Ok(list)
}

pub(super) fn dataset_creation(file: &Id, spec: &DatasetSpec) -> Result<Id> {
    let list = object_creation("DATASET_CREATE", spec.attributes)?;
    set_storage(&list, spec)?;
    spec.filters.iter().try_for_each(|codec| add_filter(&list, codec))?;
    H5Pset_fill_time(&list, spec.fill_time as i32)?;
    if let Some(time) = spec.allocation {
        H5Pset_alloc_time(&list, time as i32)?;
    }
    let (id, mut heap) = (datatype::build(&spec.form.datatype)?, CHeap::new(file));
    let value = match &spec.fill {
        Fill::Zero => return Ok(list),
        Fill::Undefined => None,
        Fill::Value(value) => {
            let memory_type = datatype::memory_type(&spec.form.datatype);
            Some(pack(&memory_type, std::slice::from_ref(value), &mut heap)?)
        }
    };
    // SAFETY: the value is null or one element of the type.
    unsafe { H5Pset_fill_value(&list, &id, value.as_ref().map_or(null(), |v| v.as_ptr().cast()))? };
    Ok(list)
}

fn set_storage(list: &Id, spec: &DatasetSpec) -> Result<()> {
    const COMPACT: i32 = 0;
    const VIRTUAL: i32 = 3;
    const UNFILTERED_EDGES: u32 = 2;
    match &spec.storage {
        Storage::Compact => H5Pset_layout(list, COMPACT)?,
        Storage::Contiguous => {}
        Storage::Chunked { shape, unfiltered_edges } => {
            // SAFETY: the rank is the slice's length.
            unsafe { H5Pset_chunk(list, shape.len() as i32, shape)? };
            if *unfiltered_edges {
                H5Pset_chunk_opts(list, UNFILTERED_EDGES)?;
            }
        }
        Storage::External(pieces) => {
            for (name, offset, size) in pieces {
                H5Pset_external(list, name, *offset as i64, *size)?;
            }
        }
        Storage::Virtual(mappings) => {
            H5Pset_layout(list, VIRTUAL)?;
            for mapping in mappings {
                let target = space::select(space::build(&spec.form.space)?, &mapping.target)?;
                let source = space::select(space::build(&mapping.source_space)?, &mapping.source)?;
                H5Pset_virtual(list, &target, &mapping.file, &mapping.dataset, &source)?;
            }
        }
    }
    Ok(())
}

fn add_filter(list: &Id, codec: &Codec) -> Result<()> {
    const OPTIONAL: u32 = 1;
    let plugin = |parameters: &[u32]| {
        // SAFETY: the count is the slice's length.
        unsafe { H5Pset_filter(list, codec.id().into(), OPTIONAL, parameters.len(), parameters) }
    };
    Ok(match *codec {
        Codec::Deflate { level } => H5Pset_deflate(list, level),
        Codec::Shuffle => H5Pset_shuffle(list),
        Codec::Fletcher32 => H5Pset_fletcher32(list),
        Codec::NBit => H5Pset_nbit(list),
        Codec::Szip { coding, pixels_per_block } => {
            H5Pset_szip(list, if coding == SzipCoding::Entropy { 4 } else { 32 }, pixels_per_block)
        }
        Codec::ScaleOffset(ScaleOffset::Integer { min_bits }) => {
            H5Pset_scaleoffset(list, 2, min_bits as i32)
        }
        Codec::ScaleOffset(ScaleOffset::Float { decimal_digits }) => {
            H5Pset_scaleoffset(list, 0, decimal_digits)
        }
        Codec::Lz4 { block_size } => plugin(&[block_size]),
        Codec::Zstd { level } => plugin(&[level as u32]),
        Codec::Bzip2 { level } => plugin(&[level]),
        Codec::Bitshuffle { block_size, compressor } => match compressor {
            BitshuffleCompressor::None => plugin(&[block_size, 0]),
            BitshuffleCompressor::Lz4 => plugin(&[block_size, 2]),
            BitshuffleCompressor::Zstd { level } => plugin(&[block_size, 3, level as u32]),
        },
        Codec::Blosc { compressor, level, shuffle } => {
            plugin(&[0, 0, 0, 0, level, shuffle as u32, compressor as u32])
        }
        _ => bail!("the reference has no plugin for {codec:?}"),
    }?)
}
