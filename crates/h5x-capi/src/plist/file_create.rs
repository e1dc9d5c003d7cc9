//! The properties of file creation lists.

use h5x_core::format::{BTreeRanks, FileSpaceInfo, SpaceStrategy, Widths};
use h5x_core::{CreateOptions, File, SharedIndexOptions};

use super::{Class, group_create, properties};
use crate::file::*;
use crate::prelude::*;

const MAX_INDEXES: usize = 8;
const MAX_LIST_SIZE: c_uint = 5000;
const RANK_LIMIT: c_uint = 1 << 15;
/// In the order of `H5F_fspace_strategy_t`.
const STRATEGIES: [SpaceStrategy; 4] = [
    SpaceStrategy::ManagersAndAggregators,
    SpaceStrategy::Paged,
    SpaceStrategy::Aggregators,
    SpaceStrategy::None,
];

properties! { FileCreate {
    USER_BLOCK "block_size": hsize_t = 0;
    ADDRESS_WIDTH "addr_byte_num": u8 = 8;
    LENGTH_WIDTH "obj_byte_num": u8 = 8;
    SYMBOL_NODE_RANK "symbol_leaf": c_uint = 4;
    /// Those of group trees and of chunk trees.
    TREE_RANKS "btree_rank": [c_uint; 2] = [16, 32];
    SUPERBLOCK_VERSION "super_version": c_uint = 0;
    INDEX_COUNT "num_shmsg_indexes": c_uint = 0;
    INDEX_KINDS "shmsg_message_types": [c_uint; MAX_INDEXES] = [0; _];
    INDEX_MIN_SIZES "shmsg_message_minsize": [c_uint; MAX_INDEXES] = [250, 250, 250, 250, 250, 250, 0, 0];
    LIST_MAX "shmsg_list_max": c_uint = 50;
    BTREE_MIN "shmsg_btree_min": c_uint = 40;
    STRATEGY "file_space_strategy": H5F_fspace_strategy_t = H5F_FSPACE_STRATEGY_FSM_AGGR;
    PERSIST "free_space_persist": bool = false;
    THRESHOLD "free_space_threshold": hsize_t = 1;
    PAGE_SIZE "file_space_page_size": hsize_t = 4096;
} }

/// The settings of a new file, apart from those that its access list has.
pub(crate) fn options(list: &List) -> Result<CreateOptions> {
    let ([group, chunk], symbol_node) = (list.get(&TREE_RANKS), list.get(&SYMBOL_NODE_RANK));
    let narrow = |value: c_uint| u16::try_from(value).unwrap_or(u16::MAX);
    let (list_max, btree_min) = (narrow(list.get(&LIST_MAX)), narrow(list.get(&BTREE_MIN)));
    let indexes = list.get(&INDEX_KINDS).into_iter().zip(list.get(&INDEX_MIN_SIZES));
    let indexes = indexes.take(list.get(&INDEX_COUNT) as usize).map(|(kinds, min_size)| {
        SharedIndexOptions { kinds: narrow(kinds), min_size, list_max, btree_min }
    });
    let widths = Widths::new(list.get(&ADDRESS_WIDTH), list.get(&LENGTH_WIDTH));
    Ok(CreateOptions {
        widths: widths.ok_or_else(|| error!(ARGS, BADVALUE, "invalid address or length size"))?,
        user_block_size: list.get(&USER_BLOCK),
        ranks: BTreeRanks {
            chunk: narrow(chunk),
            group: narrow(group),
            symbol_node: narrow(symbol_node),
        },
        shared_indexes: indexes.collect(),
        space: Some(FileSpaceInfo {
            strategy: strategy(list.get(&STRATEGY))?,
            persist: list.get(&PERSIST),
            threshold: list.get(&THRESHOLD),
            page_size: list.get(&PAGE_SIZE),
            ..FileSpaceInfo::default()
        }),
        root: group_create::options(list, super::object_create::now()),
        ..CreateOptions::default()
    })
}

/// The list that would create a file like `file`.
pub(crate) fn describe(file: &File) -> Result<List> {
    let (options, space) = (file.creation_options()?, file.space_settings());
    let mut list = List::new(Class::FileCreate);
    group_create::describe(&mut list, &options.root);
    list.set(&USER_BLOCK, options.user_block_size);
    list.set(&ADDRESS_WIDTH, options.widths.address() as u8);
    list.set(&LENGTH_WIDTH, options.widths.length() as u8);
    list.set(&SYMBOL_NODE_RANK, options.ranks.symbol_node.into());
    list.set(&TREE_RANKS, [options.ranks.group.into(), options.ranks.chunk.into()]);
    list.set(&SUPERBLOCK_VERSION, file.superblock().version.into());
    if let Some(first) = options.shared_indexes.first() {
        let (mut kinds, mut sizes) = ([0; MAX_INDEXES], [0; MAX_INDEXES]);
        for ((kinds, size), index) in kinds.iter_mut().zip(&mut sizes).zip(&options.shared_indexes)
        {
            (*kinds, *size) = (index.kinds.into(), index.min_size);
        }
        list.set(&INDEX_COUNT, options.shared_indexes.len().min(MAX_INDEXES) as c_uint);
        list.set(&INDEX_KINDS, kinds);
        list.set(&INDEX_MIN_SIZES, sizes);
        list.set(&LIST_MAX, first.list_max.into());
        list.set(&BTREE_MIN, first.btree_min.into());
    }
    list.set(&STRATEGY, space.strategy as c_int);
    list.set(&PERSIST, space.persist);
    list.set(&THRESHOLD, space.threshold);
    list.set(&PAGE_SIZE, space.page_size);
    Ok(list)
}

fn strategy(number: H5F_fspace_strategy_t) -> Result<SpaceStrategy> {
    let strategy = STRATEGIES.get(number as usize);
    strategy.copied().ok_or_else(|| error!(ARGS, BADVALUE, "invalid strategy"))
}

fn inspect(list: hid_t) -> Result<List> {
    plist::inspect(list, Class::FileCreate)
}

fn change(list: hid_t, change: impl FnOnce(&mut List)) -> Result<()> {
    plist::update(list, Class::FileCreate, |list| {
        change(list);
        Ok(())
    })
}

/// Sets the bytes left free before the superblock: 0, or a power of two from 512 on.
#[api]
fn H5Pset_userblock(list: hid_t, size: hsize_t) -> Result<()> {
    let is_valid = size == 0 || (size >= 512 && size.is_power_of_two());
    ensure!(is_valid, ARGS, BADVALUE, "userblock size is not a power of two from 512 on");
    plist::write(list, &USER_BLOCK, size)
}

/// Gives the size of the user block.
#[api]
fn H5Pget_userblock(list: hid_t, size: Out<hsize_t>) -> Result<()> {
    plist::read(list, &USER_BLOCK).map(|value| size.offer(value))
}

/// Sets the bytes in an address and in a length: 2, 4, 8 or 16, or 0 for no change.
#[api]
fn H5Pset_sizes(list: hid_t, address: usize, length: usize) -> Result<()> {
    let widths = [(&ADDRESS_WIDTH, address), (&LENGTH_WIDTH, length)];
    let are_valid = widths.iter().all(|(_, width)| matches!(width, 0 | 2 | 4 | 8 | 16));
    ensure!(are_valid, ARGS, BADVALUE, "file address or length size is not valid");
    change(list, |list| {
        for (property, width) in widths.into_iter().filter(|(_, width)| *width > 0) {
            list.set(property, width as u8);
        }
    })
}

/// Gives the bytes in an address and in a length.
#[api]
fn H5Pget_sizes(list: hid_t, address: Out<usize>, length: Out<usize>) -> Result<()> {
    let list = inspect(list)?;
    address.offer(list.get(&ADDRESS_WIDTH).into());
    length.offer(list.get(&LENGTH_WIDTH).into());
    Ok(())
}

/// Sets half the entries in the tree nodes and in the leaves of old-style groups; 0 is no change.
#[api]
fn H5Pset_sym_k(list: hid_t, tree: c_uint, leaf: c_uint) -> Result<()> {
    ensure!(tree < RANK_LIMIT, ARGS, BADVALUE, "IK value exceeds maximum B-tree entries");
    change(list, |list| {
        if tree > 0 {
            list.set(&TREE_RANKS, [tree, list.get(&TREE_RANKS)[1]]);
        }
        if leaf > 0 {
            list.set(&SYMBOL_NODE_RANK, leaf);
        }
    })
}

/// Gives what `H5Pset_sym_k` sets.
#[api]
fn H5Pget_sym_k(list: hid_t, tree: Out<c_uint>, leaf: Out<c_uint>) -> Result<()> {
    let list = inspect(list)?;
    tree.offer(list.get(&TREE_RANKS)[0]);
    leaf.offer(list.get(&SYMBOL_NODE_RANK));
    Ok(())
}

/// Sets half the entries in the nodes of version 1 chunk trees.
#[api]
fn H5Pset_istore_k(list: hid_t, rank: c_uint) -> Result<()> {
    ensure!((1..RANK_LIMIT).contains(&rank), ARGS, BADVALUE, "IK value must be from 1 to 32767");
    change(list, |list| list.set(&TREE_RANKS, [list.get(&TREE_RANKS)[0], rank]))
}

/// Gives what `H5Pset_istore_k` sets.
#[api]
fn H5Pget_istore_k(list: hid_t, rank: Out<c_uint>) -> Result<()> {
    plist::read(list, &TREE_RANKS).map(|[_, chunk]| rank.offer(chunk))
}

/// Sets the number of indexes through which objects share equal messages.
#[api]
fn H5Pset_shared_mesg_nindexes(list: hid_t, count: c_uint) -> Result<()> {
    ensure!(count as usize <= MAX_INDEXES, ARGS, BADRANGE, "number of indexes is more than 8");
    plist::write(list, &INDEX_COUNT, count)
}

/// Gives the number of shared message indexes.
#[api]
fn H5Pget_shared_mesg_nindexes(list: hid_t, count: Out<c_uint>) -> Result<()> {
    Ok(count.write(plist::read(list, &INDEX_COUNT)?)?)
}

fn index_position(list: &List, index: c_uint) -> Result<usize> {
    let count = list.get(&INDEX_COUNT).min(MAX_INDEXES as c_uint);
    ensure!(index < count, ARGS, BADRANGE, "there is no shared message index {index}");
    Ok(index as usize)
}

/// Sets the kinds of message that an index shares, and the size from which it does.
#[api]
fn H5Pset_shared_mesg_index(
    list: hid_t,
    index: c_uint,
    kinds: c_uint,
    min_size: c_uint,
) -> Result<()> {
    ensure!(kinds <= SharedIndexOptions::ALL_KINDS.into(), ARGS, BADRANGE, "unrecognized flags");
    plist::update(list, Class::FileCreate, |list| {
        let position = index_position(list, index)?;
        for (property, value) in [(&INDEX_KINDS, kinds), (&INDEX_MIN_SIZES, min_size)] {
            let mut values = list.get(property);
            values[position] = value;
            list.set(property, values);
        }
        Ok(())
    })
}

/// Gives what `H5Pset_shared_mesg_index` sets.
#[api]
fn H5Pget_shared_mesg_index(
    list: hid_t,
    index: c_uint,
    kinds: Out<c_uint>,
    min_size: Out<c_uint>,
) -> Result<()> {
    let list = inspect(list)?;
    let position = index_position(&list, index)?;
    kinds.offer(list.get(&INDEX_KINDS)[position]);
    min_size.offer(list.get(&INDEX_MIN_SIZES)[position]);
    Ok(())
}

/// Sets when a shared message index changes between a list and a tree.
#[api]
fn H5Pset_shared_mesg_phase_change(list: hid_t, list_max: c_uint, tree_min: c_uint) -> Result<()> {
    ensure!(list_max.max(tree_min) <= MAX_LIST_SIZE, ARGS, BADRANGE, "a value is more than 5000");
    ensure!(
        tree_min <= list_max + 1,
        ARGS,
        BADVALUE,
        "the tree's minimum is above the list's maximum"
    );
    change(list, |list| {
        list.set(&LIST_MAX, list_max);
        list.set(&BTREE_MIN, if list_max == 0 { 0 } else { tree_min });
    })
}

/// Gives what `H5Pset_shared_mesg_phase_change` sets.
#[api]
fn H5Pget_shared_mesg_phase_change(
    list: hid_t,
    list_max: Out<c_uint>,
    tree_min: Out<c_uint>,
) -> Result<()> {
    let list = inspect(list)?;
    list_max.offer(list.get(&LIST_MAX));
    tree_min.offer(list.get(&BTREE_MIN));
    Ok(())
}

/// Sets how the file finds room, whether it stores its free ranges, and the smallest that counts.
#[api]
fn H5Pset_file_space_strategy(
    list: hid_t,
    way: H5F_fspace_strategy_t,
    persist: bool,
    threshold: hsize_t,
) -> Result<()> {
    strategy(way)?;
    change(list, |list| {
        list.set(&STRATEGY, way);
        if matches!(way, H5F_FSPACE_STRATEGY_FSM_AGGR | H5F_FSPACE_STRATEGY_PAGE) {
            list.set(&PERSIST, persist);
            list.set(&THRESHOLD, threshold);
        }
    })
}

/// Gives what `H5Pset_file_space_strategy` sets.
#[api]
fn H5Pget_file_space_strategy(
    list: hid_t,
    way: Out<H5F_fspace_strategy_t>,
    persist: Out<bool>,
    threshold: Out<hsize_t>,
) -> Result<()> {
    let list = inspect(list)?;
    way.offer(list.get(&STRATEGY));
    persist.offer(list.get(&PERSIST));
    threshold.offer(list.get(&THRESHOLD));
    Ok(())
}

/// Sets the size of a paged file's pages.
#[api]
fn H5Pset_file_space_page_size(list: hid_t, size: hsize_t) -> Result<()> {
    ensure!((512..=1 << 30).contains(&size), ARGS, BADVALUE, "a page must have 512 bytes to 1 GiB");
    plist::write(list, &PAGE_SIZE, size)
}

/// Gives the size of a paged file's pages.
#[api]
fn H5Pget_file_space_page_size(list: hid_t, size: Out<hsize_t>) -> Result<()> {
    plist::read(list, &PAGE_SIZE).map(|value| size.offer(value))
}

/// The old form of `H5Pset_file_space_strategy`, in which 0 means no change.
#[api]
fn H5Pset_file_space(list: hid_t, way: H5F_file_space_type_t, threshold: hsize_t) -> Result<()> {
    let old = inspect(list)?;
    let (way, persist) = match way {
        H5F_FILE_SPACE_DEFAULT => (old.get(&STRATEGY), old.get(&PERSIST)),
        H5F_FILE_SPACE_ALL_PERSIST => (H5F_FSPACE_STRATEGY_FSM_AGGR, true),
        H5F_FILE_SPACE_ALL => (H5F_FSPACE_STRATEGY_FSM_AGGR, false),
        H5F_FILE_SPACE_AGGR_VFD => (H5F_FSPACE_STRATEGY_AGGR, false),
        H5F_FILE_SPACE_VFD => (H5F_FSPACE_STRATEGY_NONE, false),
        _ => bail!(ARGS, BADVALUE, "invalid strategy"),
    };
    let threshold = if threshold == 0 { old.get(&THRESHOLD) } else { threshold };
    H5Pset_file_space_strategy(list, way, persist, threshold)
}

/// The old form of `H5Pget_file_space_strategy`.
#[api]
fn H5Pget_file_space(
    list: hid_t,
    way: Out<H5F_file_space_type_t>,
    threshold: Out<hsize_t>,
) -> Result<()> {
    let list = inspect(list)?;
    way.offer(match list.get(&STRATEGY) {
        H5F_FSPACE_STRATEGY_FSM_AGGR if list.get(&PERSIST) => H5F_FILE_SPACE_ALL_PERSIST,
        H5F_FSPACE_STRATEGY_FSM_AGGR => H5F_FILE_SPACE_ALL,
        H5F_FSPACE_STRATEGY_AGGR => H5F_FILE_SPACE_AGGR_VFD,
        H5F_FSPACE_STRATEGY_NONE => H5F_FILE_SPACE_VFD,
        _ => bail!(ARGS, BADVALUE, "the file space strategy has no old form"),
    });
    threshold.offer(list.get(&THRESHOLD));
    Ok(())
}

/// Gives the version of the superblock. The other three are always 0.
#[api]
fn H5Pget_version(
    list: hid_t,
    superblock: Out<c_uint>,
    free_list: Out<c_uint>,
    symbol_table: Out<c_uint>,
    shared_header: Out<c_uint>,
) -> Result<()> {
    superblock.offer(plist::read(list, &SUPERBLOCK_VERSION)?);
    [free_list, symbol_table, shared_header].into_iter().for_each(|version| version.offer(0));
    Ok(())
}
