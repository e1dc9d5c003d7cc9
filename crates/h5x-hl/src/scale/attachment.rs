//! Attaching scales to dimensions, and finding them again.

use super::lists::{self, User};
use super::{DIMENSION_LIST, H5DSis_scale, H5DSset_scale, rank_with};
use crate::attribute;
use crate::prelude::*;

/// Visits one scale. A result other than 0 ends the iteration, and is its result.
pub(crate) type H5DS_iterate_t = Option<
    unsafe extern "C" fn(
        dataset: hid_t,
        dimension: c_uint,
        scale: hid_t,
        data: *mut c_void,
    ) -> herr_t,
>;

/// A dimension and a scale, with what each says of such ties.
struct Pair {
    scales: Vec<Vec<u64>>,
    users: Vec<User>,
    dimension: usize,
    scale: u64,
    user: User,
}

impl Pair {
    fn load(dataset: hid_t, scale: hid_t, dimension: c_uint) -> Result<Self> {
        ensure(!H5DSis_scale(dataset)?, c"a scale cannot have scales")?;
        check_dataset(scale)?;
        let in_one_file = object_info(dataset)?.file_number == object_info(scale)?.file_number;
        ensure(in_one_file, c"a scale must be in the file of its dataset")?;
        let (to_dataset, to_scale) = (reference_to(dataset, c".")?, reference_to(scale, c".")?);
        ensure(to_dataset != to_scale, c"a dataset cannot be its own scale")?;
        Ok(Self {
            scales: lists::scales(dataset, rank_with(dataset, dimension)?)?,
            users: lists::users(scale)?,
            dimension: dimension as usize,
            scale: to_scale,
            user: User::new(to_dataset, dimension),
        })
    }

    fn has_scale(&self) -> bool {
        self.scales[self.dimension].contains(&self.scale)
    }

    fn has_user(&self) -> bool {
        self.users.contains(&self.user)
    }
}

/// Attaches a scale to a dimension of a dataset.
#[api]
fn H5DSattach_scale(dataset: hid_t, scale: hid_t, dimension: c_uint) -> Result<()> {
    let mut pair = Pair::load(dataset, scale, dimension)?;
    ensure(!H5Aexists(scale, DIMENSION_LIST)?, c"a scale cannot have scales")?;
    let class = attribute::text(dataset, c"CLASS")?.unwrap_or_default();
    let is_reserved = matches!(class.to_bytes(), b"IMAGE" | b"PALETTE" | b"TABLE");
    ensure(!is_reserved, c"an image, palette or table cannot have scales")?;
    // This list comes first, since it is the one that can outgrow an attribute.
    if !pair.has_user() {
        pair.users.push(pair.user);
        lists::set_users(scale, &pair.users)?;
    }
    if !pair.has_scale() {
        pair.scales[pair.dimension].push(pair.scale);
        lists::set_scales(dataset, &pair.scales)?;
    }
    if H5DSis_scale(scale)? { Ok(()) } else { H5DSset_scale(scale, Str::NULL) }
}

/// Takes a scale from a dimension of a dataset.
#[api]
fn H5DSdetach_scale(dataset: hid_t, scale: hid_t, dimension: c_uint) -> Result<()> {
    let mut pair = Pair::load(dataset, scale, dimension)?;
    ensure(pair.has_scale(), c"the scale is not attached to that dimension")?;
    pair.scales[pair.dimension].retain(|&scale| scale != pair.scale);
    lists::set_scales(dataset, &pair.scales)?;
    if pair.has_user() {
        pair.users.retain(|&user| user != pair.user);
        lists::set_users(scale, &pair.users)?;
    }
    Ok(())
}

/// Whether a scale is attached to a dimension of a dataset.
#[api]
fn H5DSis_attached(dataset: hid_t, scale: hid_t, dimension: c_uint) -> Result<bool> {
    let pair = Pair::load(dataset, scale, dimension)?;
    Ok(pair.has_scale() && pair.has_user())
}

fn scales_of(dataset: hid_t, dimension: c_uint) -> Result<Vec<u64>> {
    Ok(lists::scales(dataset, rank_with(dataset, dimension)?)?.swap_remove(dimension as usize))
}

/// Counts the scales of a dimension.
#[api]
fn H5DSget_num_scales(dataset: hid_t, dimension: c_uint) -> Result<c_int> {
    Ok(scales_of(dataset, dimension)?.len().try_into()?)
}

/// Visits the scales of a dimension from `*index` on, and leaves the last one's number there.
#[api]
fn H5DSiterate_scales(
    dataset: hid_t,
    dimension: c_uint,
    index: Out<c_int>,
    visit: H5DS_iterate_t,
    data: *mut c_void,
) -> Result<herr_t> {
    let visit = visit.ok_or(Error(c"the callback is null"))?;
    let scales = scales_of(dataset, dimension)?;
    let first = usize::try_from(index.as_input().read().unwrap_or(0))?;
    ensure(index.is_null() || first < scales.len(), c"the dimension has no such scale")?;
    for (number, &scale) in scales.iter().enumerate().skip(first) {
        let scale = dereference(dataset, scale)?;
        index.offer(number.try_into()?);
        // SAFETY: the caller passes this callback for this data.
        let status = unsafe { visit(dataset, dimension, *scale, data) };
        if status != 0 {
            return Ok(status);
        }
    }
    Ok(0)
}
