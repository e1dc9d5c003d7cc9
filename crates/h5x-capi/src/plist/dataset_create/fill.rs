//! What a new dataset's unwritten elements hold, and when its storage is allocated and filled.

use h5x_core::DatasetSpec;
use h5x_core::format::{AllocationTime, Datatype, Fill, FillTime};

use super::{ALLOCATION_FOLLOWS, FILL, LAYOUT};
use crate::dataset::OpenDataset;
use crate::dataset::types::*;
use crate::datatype::{self, Type};
use crate::object::Location;
use crate::plist::Class;
use crate::plist::Wire;
use crate::prelude::*;
use crate::transfer;
use h5x_core::format::{Reader, Writer};

/// An element in a client's memory form, which owns its strings, sequences and references.
struct Element {
    datatype: Datatype,
    bytes: Vec<u8>,
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        datatype::same(&self.datatype, &other.datatype) && self.bytes == other.bytes
    }
}

impl Drop for Element {
    fn drop(&mut self) {
        let _nobody_to_tell = transfer::reclaim(&self.datatype, &mut self.bytes);
    }
}

#[derive(Clone, PartialEq)]
enum FillValue {
    Undefined,
    Zero,
    Element(Arc<Element>),
}

/// All that a list says about filling.
#[derive(Clone, PartialEq)]
pub(crate) struct FillSettings {
    value: FillValue,
    pub allocation_time: H5D_alloc_time_t,
    time: FillTime,
}

impl Default for FillSettings {
    fn default() -> Self {
        Self { value: FillValue::Zero, allocation_time: H5D_ALLOC_TIME_LATE, time: FillTime::IfSet }
    }
}

fn fill_time(time: H5D_fill_time_t) -> Result<FillTime> {
    Ok(match time {
        H5D_FILL_TIME_ALLOC => FillTime::OnAllocation,
        H5D_FILL_TIME_NEVER => FillTime::Never,
        H5D_FILL_TIME_IFSET => FillTime::IfSet,
        _ => bail!(ARGS, BADVALUE, "invalid fill time setting"),
    })
}

impl Wire for FillSettings {
    fn encode(&self, w: &mut Writer<'_>) {
        self.allocation_time.encode(w);
        (self.time as H5D_fill_time_t).encode(w);
        match &self.value {
            FillValue::Undefined => w.u64(u64::MAX),
            FillValue::Element(element) if !element.datatype.is_indirect() => {
                w.u64(element.bytes.len() as u64);
                w.bytes(&element.bytes);
                let datatype = datatype::encode(&element.datatype);
                datatype.len().encode(w);
                w.bytes(&datatype);
            }
            // Pointers would mean nothing to the reader.
            FillValue::Zero | FillValue::Element(_) => w.u64(0),
        }
    }

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let (allocation_time, time) = (c_int::decode(r)?, fill_time(c_int::decode(r)?)?);
        let value = match r.u64()? {
            u64::MAX => FillValue::Undefined,
            0 => FillValue::Zero,
            size => {
                let (bytes, type_size) = (r.bytes(size as usize)?.to_vec(), usize::decode(r)?);
                let datatype = datatype::decode(r.bytes(type_size)?)?;
                let fits = datatype.size == bytes.len() && !datatype.is_indirect();
                r.require(fits, "its fill value is not an element of a type of fixed size")?;
                FillValue::Element(Element { datatype, bytes }.into())
            }
        };
        Ok(Self { value, allocation_time, time })
    }
}

impl FillSettings {
    pub(super) fn of(open: &OpenDataset) -> Result<Self> {
        let (fill, stored) = (open.dataset().fill(), open.dataset().datatype());
        let value = match &fill.fill {
            Fill::Undefined => FillValue::Undefined,
            Fill::Zero => FillValue::Zero,
            Fill::Value(element) => {
                let (opening, datatype) = (open.location().opening(), datatype::to_memory(stored));
                let bytes = transfer::load_element(opening, stored, &datatype, element)?;
                FillValue::Element(Element { datatype, bytes }.into())
            }
        };
        Ok(Self { value, allocation_time: fill.allocation_time as c_int, time: fill.fill_time })
    }

    /// Gives these settings to a dataset that is about to be created in the file of `place`.
    pub(crate) fn apply(&self, spec: &mut DatasetSpec, place: &Location) -> Result<()> {
        spec.fill_time = self.time;
        spec.allocation_time = Some(match self.allocation_time {
            H5D_ALLOC_TIME_EARLY => AllocationTime::Early,
            H5D_ALLOC_TIME_INCR => AllocationTime::Incremental,
            _ => AllocationTime::Late,
        });
        spec.fill = match &self.value {
            FillValue::Undefined => Fill::Undefined,
            FillValue::Zero => Fill::Zero,
            FillValue::Element(element) => Fill::Value(transfer::store_element(
                place.opening(),
                &element.datatype,
                &spec.datatype,
                &element.bytes,
            )?),
        };
        Ok(())
    }
}

pub(super) fn set_allocation_time(list: &mut List, allocation_time: H5D_alloc_time_t) {
    list.set(&FILL, FillSettings { allocation_time, ..list.get(&FILL) });
}

/// Sets the fill value to a copy of one element, or with a null pointer leaves it undefined.
#[api]
fn H5Pset_fill_value(list: hid_t, datatype: hid_t, element: In<u8>) -> Result<()> {
    let (settings, mut value) = (plist::read(list, &FILL)?, FillValue::Undefined);
    if !element.is_null() {
        let datatype = id::get::<Type>(datatype)?.datatype.clone();
        // SAFETY: the caller passes one element of that type.
        let bytes =
            transfer::convert(&datatype, &datatype, unsafe { element.slice(datatype.size) }?)?;
        value = FillValue::Element(Element { datatype, bytes }.into());
    }
    plist::write(list, &FILL, FillSettings { value, ..settings })
}

/// Gives the fill value, converted to `datatype`.
#[api]
fn H5Pget_fill_value(list: hid_t, datatype: hid_t, mut element: Out<u8>) -> Result<()> {
    let wanted = &id::get::<Type>(datatype)?.datatype;
    // SAFETY: the caller has room for one element of that type.
    let place = unsafe { element.slice(wanted.size) }?;
    match plist::read(list, &FILL)?.value {
        FillValue::Undefined => bail!(PLIST, CANTGET, "fill value is undefined"),
        FillValue::Zero => place.fill(0),
        FillValue::Element(element) => {
            let bytes = transfer::convert(&element.datatype, wanted, &element.bytes);
            place.copy_from_slice(&bytes.context(
                Major::PLIST,
                Minor::CANTGET,
                "can't get fill value",
            )?);
        }
    }
    Ok(())
}

/// Tells what kind of fill value there is.
#[api]
fn H5Pfill_value_defined(list: hid_t, status: Out<H5D_fill_value_t>) -> Result<()> {
    Ok(status.write(match plist::read(list, &FILL)?.value {
        FillValue::Undefined => H5D_FILL_VALUE_UNDEFINED,
        FillValue::Zero => H5D_FILL_VALUE_DEFAULT,
        FillValue::Element(_) => H5D_FILL_VALUE_USER_DEFINED,
    })?)
}

/// Sets when new storage gets the fill value.
#[api]
fn H5Pset_fill_time(list: hid_t, time: H5D_fill_time_t) -> Result<()> {
    let time = fill_time(time)?;
    plist::write(list, &FILL, FillSettings { time, ..plist::read(list, &FILL)? })
}

/// Gives what `H5Pset_fill_time` set.
#[api]
fn H5Pget_fill_time(list: hid_t, time: Out<H5D_fill_time_t>) -> Result<()> {
    plist::read(list, &FILL).map(|settings| time.offer(settings.time as c_int))
}

/// Sets when storage is allocated. By default that follows the layout.
#[api]
fn H5Pset_alloc_time(list: hid_t, time: H5D_alloc_time_t) -> Result<()> {
    let is_known = (H5D_ALLOC_TIME_DEFAULT..=H5D_ALLOC_TIME_INCR).contains(&time);
    ensure!(is_known, ARGS, BADVALUE, "invalid allocation time setting");
    plist::update(list, Class::DatasetCreate, |list| {
        let follows = time == H5D_ALLOC_TIME_DEFAULT;
        list.set(&ALLOCATION_FOLLOWS, follows.into());
        set_allocation_time(list, if follows { list.get(&LAYOUT).allocation_time() } else { time });
        Ok(())
    })
}

/// Gives when storage is allocated.
#[api]
fn H5Pget_alloc_time(list: hid_t, time: Out<H5D_alloc_time_t>) -> Result<()> {
    plist::read(list, &FILL).map(|settings| time.offer(settings.allocation_time))
}
