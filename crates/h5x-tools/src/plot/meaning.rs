//! What attributes say about a dataset, by the conventions of netCDF, CF and NeXus.
//!
//! They only adorn a plot, so one of an unexpected type or shape is passed over.

use h5x_core::format::{ByteOrder, Class, Datatype, LinkTarget};
use h5x_core::{
    Arena, Conversion, Dataset, ErrorKind, Object, Policy, Result, Target, Value, buffer, printable,
};

use crate::text::BoundedHeap;

/// No label or list of scales is larger.
const LARGEST_ATTRIBUTE: usize = 64 << 10;
/// Nor is what its strings and references hold.
const LARGEST_CONTENT: usize = 1 << 20;
/// What netCDF fills floats with, unless `_FillValue` names another value.
const NETCDF_FILL: f64 = 9.969_209_968_386_869e36;

/// The elements of an attribute; none if it is missing.
fn values(object: &Object, name: &str) -> Result<Vec<Value>> {
    let attribute = match object.attribute(name.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        attribute => attribute?,
    };
    if attribute.stored_bytes().len() > LARGEST_ATTRIBUTE {
        return Ok(Vec::new());
    }
    let (memory, mut heap) = (Arena::memory_type(attribute.datatype()), BoundedHeap::default());
    let mut bytes = buffer::zeroed(attribute.space().element_count() * memory.size as u64)?;
    let conversion = Conversion::new(attribute.datatype(), &memory, Policy::Strict)?;
    heap.reset(LARGEST_CONTENT, object.file());
    let read = attribute.read(&conversion, Target::bytes(&mut bytes).with_heap(&mut heap));
    if heap.is_full() {
        return Ok(Vec::new());
    }
    read?;
    let value = |element| Value::from_element(&memory, element, &heap.arena);
    bytes.chunks_exact(memory.size).map(value).collect()
}

fn text(value: &Value) -> Option<String> {
    value.as_bytes().map(|bytes| printable(bytes.trim_ascii())).filter(|text| !text.is_empty())
}

/// The first of these attributes that has text.
fn first_text(object: &Object, names: &[&str]) -> Result<Option<String>> {
    for name in names {
        if let Some(text) = values(object, name)?.first().and_then(text) {
            return Ok(Some(text));
        }
    }
    Ok(None)
}

/// What the values of `dataset` are, which is `name` unless it says more, and their unit.
pub(super) fn label(dataset: &Dataset, name: &str) -> Result<String> {
    let name = first_text(dataset, &["long_name", "standard_name"])?.unwrap_or_else(|| name.into());
    // CF gives the unit 1 to pure numbers.
    let unit = first_text(dataset, &["units", "unit", "Units"])?.filter(|unit| unit != "1");
    let is_named =
        |unit: &str| name.contains(&format!("[{unit}]")) || name.contains(&format!("({unit})"));
    let unit = unit.filter(|unit| !is_named(unit));
    Ok(unit.map_or_else(|| name.clone(), |unit| format!("{name} [{unit}]")))
}

/// Whether greater values of a scale lie lower, as depths and pressures do.
pub(super) fn points_down(scale: &Dataset) -> Result<bool> {
    Ok(first_text(scale, &["positive"])?.is_some_and(|way| way.eq_ignore_ascii_case("down")))
}

/// What a dataset says about one of its dimensions.
#[derive(Default)]
pub(super) struct Dimension {
    pub name: Option<String>,
    /// The coordinates along it.
    pub scale: Option<Dataset>,
}

impl Dimension {
    pub(super) fn of(dataset: &Dataset, dimension: usize) -> Result<Self> {
        let name = values(dataset, "DIMENSION_LABELS")?.get(dimension).and_then(text);
        let lists = values(dataset, "DIMENSION_LIST")?;
        let attached = lists.get(dimension).and_then(Value::as_list).and_then(<[_]>::first);
        // A scale that was deleted leaves its reference behind.
        let scale = match attached {
            Some(Value::Reference(reference)) => dataset.file().dereference(reference).ok(),
            _ => None,
        };
        let scale = scale.and_then(|scale| scale.into_dataset().ok());
        let Some(scale) = scale.or_else(|| nexus_axis(dataset, dimension)) else {
            return Ok(Self { name, scale: None });
        };
        let stated = first_text(&scale, &["NAME"])?;
        let is_placeholder = |name: &String| name.starts_with("This is a netCDF dimension");
        let has_values = !stated.as_ref().is_some_and(is_placeholder)
            && matches!(scale.datatype().class, Class::Integer(_) | Class::Float(_))
            && scale.space()?.shape() == &dataset.space()?.shape()[dimension..=dimension];
        let name = name.or(stated.filter(|_| has_values)).or_else(|| link_name(dataset, &scale));
        Ok(Self { name, scale: has_values.then_some(scale) })
    }
}

/// The dataset beside `signal` that its `axes` attribute, or that of its NXdata group, names.
fn nexus_axis(signal: &Dataset, dimension: usize) -> Option<Dataset> {
    let (folder, name) =
        signal.path().split_at(signal.path().iter().rposition(|&it| it == b'/')? + 1);
    let group = signal.file().root().ok()?.group(folder).ok()?;
    let is_signal = first_text(&group, &["signal"]).ok()?.is_some_and(|it| it.as_bytes() == name);
    let listed = values(if is_signal { &group } else { signal }, "axes").ok()?;
    let lists = listed.iter().filter_map(Value::as_bytes);
    let axis = lists.flat_map(|list| list.split(|it| b":,".contains(it))).nth(dimension)?;
    group.dataset(axis.trim_ascii()).ok()
}

/// The name of a scale in the group of its `user` or in one above, where netCDF keeps it.
fn link_name(user: &Dataset, scale: &Dataset) -> Option<String> {
    let (path, root) = (user.path(), user.file().root().ok()?);
    let target = LinkTarget::Hard(scale.address().ok()?);
    (0..path.len()).rev().filter(|&at| path[at] == b'/').find_map(|at| {
        let mut links = root.group(&path[..=at]).ok()?.iter_links_natively().ok()?;
        links.find(|link| link.target == target).map(|link| printable(&link.name))
    })
}

/// How stored numbers become the quantities that they stand for.
#[derive(Clone, Debug)]
pub(super) struct Packing {
    missing: Vec<f64>,
    factor: f64,
    offset: f64,
    /// What is added to a negative number that is really unsigned.
    wrap: f64,
}

impl Default for Packing {
    fn default() -> Self {
        Self { missing: Vec::new(), factor: 1.0, offset: 0.0, wrap: 0.0 }
    }
}

impl Packing {
    pub(super) fn of(dataset: &Dataset) -> Result<Self> {
        let numbers = |name| -> Result<Vec<f64>> {
            Ok(values(dataset, name)?.iter().filter_map(Value::as_f64).collect())
        };
        let datatype = dataset.datatype();
        let mut missing = [numbers("_FillValue")?, numbers("missing_value")?].concat();
        if let Some(fill) = dataset.fill().fill.value().filter(|_| !datatype.is_indirect()) {
            let fill = Value::from_element(datatype, fill, &Arena::new())?.as_f64();
            missing.extend(fill.filter(|&fill| fill == NETCDF_FILL));
        }
        // An attribute is often more precise than the elements that it is to match.
        if [ByteOrder::Little, ByteOrder::Big].map(Datatype::f32).contains(datatype) {
            missing.iter_mut().for_each(|value| *value = f64::from(*value as f32));
        }
        missing.retain(|value| !value.is_nan());
        missing.dedup();
        let is_unsigned = matches!(datatype.class, Class::Integer(_))
            && first_text(dataset, &["_Unsigned"])?
                .is_some_and(|it| it.eq_ignore_ascii_case("true"));
        Ok(Self {
            missing,
            factor: numbers("scale_factor")?.first().copied().unwrap_or(1.0),
            offset: numbers("add_offset")?.first().copied().unwrap_or(0.0),
            wrap: if is_unsigned { 256f64.powi(datatype.size as i32) } else { 0.0 },
        })
    }

    /// Unpacks `numbers`, of which the missing ones become NaN.
    pub(super) fn apply(&self, numbers: &mut [f64]) {
        for &missing in &self.missing {
            numbers.iter_mut().for_each(|it| *it = if *it == missing { f64::NAN } else { *it });
        }
        if (self.factor, self.offset, self.wrap) != (1.0, 0.0, 0.0) {
            for number in numbers {
                let wrap = if *number < 0.0 { self.wrap } else { 0.0 };
                *number = (*number + wrap) * self.factor + self.offset;
            }
        }
    }
}
