//! The filters in the creation list of a dataset, or of a group's links.

use h5x_core::filters::id as filter_id;
use h5x_core::format::{Filter, MAX_FILTERS};

use super::Class;
pub(crate) use super::object_create::PIPELINE;
use crate::filter;
use crate::filter::types::*;
use crate::prelude::*;

/// Szip's chunks have no header of their own.
const SZIP_RAW: c_uint = 128;
/// Szip's byte order follows from the dataset's type.
const SZIP_ORDERS: c_uint = 8 | 16;
/// A larger count of parameters is taken for a variable that was never set.
const PLAUSIBLE_COUNT: usize = 256;

fn edit(
    list: hid_t,
    class: Class,
    change: impl FnOnce(&mut Vec<Filter>) -> Result<()>,
) -> Result<()> {
    plist::update(list, class, |list| {
        let mut pipeline = list.get(&PIPELINE);
        change(&mut pipeline.filters)?;
        list.set(&PIPELINE, pipeline);
        Ok(())
    })
}

fn append(list: hid_t, class: Class, filter: Filter) -> Result<()> {
    edit(list, class, |filters| {
        ensure!(filters.len() < MAX_FILTERS, PLINE, CANTINIT, "too many filters in pipeline");
        filters.push(filter);
        Ok(())
    })
}

fn optional(id: u16, parameters: &[c_uint]) -> Filter {
    Filter { id, name: None, optional: true, parameters: parameters.into() }
}

fn given(id: H5Z_filter_t, flags: c_uint, count: usize, parameters: In<c_uint>) -> Result<Filter> {
    ensure!(flags & !H5Z_FLAG_DEFMASK == 0, ARGS, BADVALUE, "invalid flags");
    // SAFETY: the caller passes that many.
    let filter = optional(filter::checked_id(id)?, unsafe { parameters.slice(count) }?);
    Ok(Filter { optional: flags & H5Z_FLAG_OPTIONAL != 0, ..filter })
}

fn position(filters: &[Filter], id: H5Z_filter_t) -> Result<usize> {
    let position = filters.iter().position(|filter| id == c_int::from(filter.id));
    position.ok_or_else(|| error!(PLINE, NOTFOUND, "filter not in pipeline"))
}

/// Adds a filter at the end of the pipeline.
#[api]
fn H5Pset_filter(
    list: hid_t,
    filter: H5Z_filter_t,
    flags: c_uint,
    count: usize,
    parameters: In<c_uint>,
) -> Result<()> {
    append(list, Class::ObjectCreate, given(filter, flags, count, parameters)?)
}

/// Changes the flags and parameters of a filter in the pipeline.
#[api]
fn H5Pmodify_filter(
    list: hid_t,
    filter: H5Z_filter_t,
    flags: c_uint,
    count: usize,
    parameters: In<c_uint>,
) -> Result<()> {
    let new = given(filter, flags, count, parameters)?;
    edit(list, Class::ObjectCreate, |filters| {
        let place = position(filters, filter)?;
        filters[place] = Filter { name: filters[place].name.take(), ..new };
        Ok(())
    })
}

/// Removes a filter from the pipeline, or all of them.
#[api(wrap(PLIST, CANTGET, "can't delete filter"))]
fn H5Premove_filter(list: hid_t, filter: H5Z_filter_t) -> Result<()> {
    edit(list, Class::ObjectCreate, |filters| {
        if filter == H5Z_FILTER_ALL || filters.is_empty() {
            filters.clear();
        } else {
            filters.remove(position(filters, filter)?);
        }
        Ok(())
    })
}

/// Adds deflate, at a level from 0 to 9.
#[api]
fn H5Pset_deflate(list: hid_t, level: c_uint) -> Result<()> {
    ensure!(level <= 9, ARGS, BADVALUE, "invalid deflate level");
    append(list, Class::ObjectCreate, optional(filter_id::DEFLATE, &[level]))
}

/// Adds a checksum.
#[api]
fn H5Pset_fletcher32(list: hid_t) -> Result<()> {
    let filter = Filter { optional: false, ..optional(filter_id::FLETCHER32, &[]) };
    append(list, Class::ObjectCreate, filter)
}

/// Adds the filter that groups the elements' bytes by position.
#[api]
fn H5Pset_shuffle(list: hid_t) -> Result<()> {
    append(list, Class::DatasetCreate, optional(filter_id::SHUFFLE, &[]))
}

/// Adds the filter that keeps only significant bits.
#[api]
fn H5Pset_nbit(list: hid_t) -> Result<()> {
    append(list, Class::DatasetCreate, optional(filter_id::NBIT, &[]))
}

/// Adds scale-offset. `factor` is the decimal digits of floats, or the bits of integers.
#[api]
fn H5Pset_scaleoffset(list: hid_t, method: H5Z_SO_scale_type_t, factor: c_int) -> Result<()> {
    ensure!(factor >= 0, ARGS, BADVALUE, "scale factor must be >= 0");
    let is_known = (H5Z_SO_FLOAT_DSCALE..=H5Z_SO_INT).contains(&method);
    ensure!(is_known, ARGS, BADTYPE, "invalid scale type");
    let parameters = [method, factor].map(c_int::cast_unsigned);
    append(list, Class::DatasetCreate, optional(filter_id::SCALE_OFFSET, &parameters))
}

/// Adds szip.
#[api]
fn H5Pset_szip(list: hid_t, options: c_uint, pixels_per_block: c_uint) -> Result<()> {
    ensure!(pixels_per_block.is_multiple_of(2), ARGS, BADVALUE, "pixels_per_block is not even");
    let fits = pixels_per_block <= H5_SZIP_MAX_PIXELS_PER_BLOCK;
    ensure!(fits, ARGS, BADVALUE, "pixels_per_block is too large");
    let options = options & !(H5_SZIP_CHIP_OPTION_MASK | SZIP_ORDERS);
    let options = options | H5_SZIP_ALLOW_K13_OPTION_MASK | SZIP_RAW;
    append(list, Class::DatasetCreate, optional(filter_id::SZIP, &[options, pixels_per_block]))
}

/// The number of filters in the pipeline.
#[api]
fn H5Pget_nfilters(list: hid_t) -> Result<c_int> {
    Ok(plist::read(list, &PIPELINE)?.filters.len() as c_int)
}

/// Tells whether every filter in the pipeline is available.
#[api]
fn H5Pall_filters_avail(list: hid_t) -> Result<bool> {
    Ok(plist::read(list, &PIPELINE)?.filters.iter().all(|filter| filter::is_available(filter.id)))
}

/// Where a client wants the description of a filter.
struct Description {
    flags: Out<c_uint>,
    /// On entry, the room in `parameters`.
    count: Out<usize>,
    parameters: Out<c_uint>,
    name_size: usize,
    name: Out<c_char>,
    abilities: Out<c_uint>,
}

impl Description {
    fn give(self, filter: &Filter) -> Result<()> {
        let room = self.count.as_input().read().unwrap_or(0);
        ensure!(room <= PLAUSIBLE_COUNT, ARGS, BADVALUE, "probable uninitialized count argument");
        let has_room = room == 0 || !self.parameters.is_null();
        ensure!(has_room, ARGS, BADVALUE, "client data values not supplied");
        self.flags.offer(if filter.optional { H5Z_FLAG_OPTIONAL } else { H5Z_FLAG_MANDATORY });
        self.count.offer(filter.parameters.len());
        if !self.abilities.is_null() {
            filter::abilities(filter.id).inspect(|&flags| self.abilities.offer(flags));
        }
        let is_reserved = filter.id < filter_id::FIRST_UNRESERVED;
        let unknown = || if is_reserved { "Unknown library filter" } else { "" }.into();
        let name = filter.name.clone().or_else(|| filter::name(filter.id)).unwrap_or_else(unknown);
        // SAFETY: the caller said how much room each has.
        unsafe {
            self.parameters.offer_all(&filter.parameters[..room.min(filter.parameters.len())]);
            copy_name(&name, self.name, self.name_size);
        }
        Ok(())
    }
}

/// Describes the filter at `index`, and returns its number. On entry `count` is the room in
/// `parameters`.
#[api]
fn H5Pget_filter2(
    list: hid_t,
    index: c_uint,
    flags: Out<c_uint>,
    count: Out<usize>,
    parameters: Out<c_uint>,
    name_size: usize,
    name: Out<c_char>,
    abilities: Out<c_uint>,
) -> Result<H5Z_filter_t> {
    let pipeline = plist::read(list, &PIPELINE)?;
    let Some(filter) = pipeline.filters.get(index as usize) else {
        bail!(ARGS, BADVALUE, "filter number is invalid");
    };
    Description { flags, count, parameters, name_size, name, abilities }.give(filter)?;
    Ok(filter.id.into())
}

/// Like `H5Pget_filter2`, without the filter's abilities.
#[api]
fn H5Pget_filter1(
    list: hid_t,
    index: c_uint,
    flags: Out<c_uint>,
    count: Out<usize>,
    parameters: Out<c_uint>,
    name_size: usize,
    name: Out<c_char>,
) -> Result<H5Z_filter_t> {
    H5Pget_filter2(list, index, flags, count, parameters, name_size, name, Out::NULL)
}

/// Like `H5Pget_filter2`, for the filter with a number.
#[api]
fn H5Pget_filter_by_id2(
    list: hid_t,
    filter: H5Z_filter_t,
    flags: Out<c_uint>,
    count: Out<usize>,
    parameters: Out<c_uint>,
    name_size: usize,
    name: Out<c_char>,
    abilities: Out<c_uint>,
) -> Result<()> {
    filter::checked_id(filter)?;
    let filters = plist::read(list, &PIPELINE)?.filters;
    let place = position(&filters, filter).context(
        Major::PLIST,
        Minor::CANTGET,
        "can't get filter info",
    )?;
    Description { flags, count, parameters, name_size, name, abilities }.give(&filters[place])
}

/// Like `H5Pget_filter_by_id2`, without the filter's abilities.
#[api]
fn H5Pget_filter_by_id1(
    list: hid_t,
    filter: H5Z_filter_t,
    flags: Out<c_uint>,
    count: Out<usize>,
    parameters: Out<c_uint>,
    name_size: usize,
    name: Out<c_char>,
) -> Result<()> {
    H5Pget_filter_by_id2(list, filter, flags, count, parameters, name_size, name, Out::NULL)
}
