//! The conversion functions that clients register.

use std::mem::{Discriminant, discriminant};

use h5x_core::format::{Charset, Class, Datatype};
use parking_lot::Mutex;

use super::converter::{Applied, Converter, Function};
use super::route;
use super::rules::{is_native_pair, is_no_op};
use super::types::*;
use crate::datatype::{Type, same};
use crate::prelude::*;

/// What a soft function is matched by.
type Classes = [Discriminant<Class>; 2];

struct Registry {
    /// The oldest first.
    soft: Vec<(Classes, Function)>,
    /// The hard functions, and the pairs that soft ones have accepted.
    converters: Vec<Arc<Converter>>,
}

static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { soft: Vec::new(), converters: Vec::new() });

/// Strings of variable length count as sequences.
fn class_of(datatype: &Datatype) -> Discriminant<Class> {
    match &datatype.class {
        Class::Sequence(_) => discriminant(&Datatype::var_string(Charset::Ascii).class),
        class => discriminant(class),
    }
}

impl Converter {
    fn serves(&self, from: &Datatype, to: &Datatype) -> bool {
        same(&self.from, from) && same(&self.to, to)
    }
}

/// The client's function for this pair, if there is one.
pub(super) fn find(from: &Datatype, to: &Datatype) -> Option<Applied> {
    let registry = REGISTRY.lock();
    if let Some(known) = registry.converters.iter().find(|known| known.serves(from, to)) {
        return Some(Applied::new(known.clone(), from, to));
    }
    // libhdf5's own functions for C's numbers are hard ones.
    let classes = [class_of(from), class_of(to)];
    let soft = registry.soft.iter().rev().filter(|(served, _)| *served == classes);
    let soft = soft.filter(|_| !is_native_pair(from, to));
    let candidates: Vec<Function> = soft.map(|(_, function)| function.clone()).collect();
    drop(registry);
    let converter = candidates.iter().find_map(|function| Converter::offer(function, from, to))?;
    REGISTRY.lock().converters.push(converter.clone());
    Some(Applied::new(converter, from, to))
}

/// Makes a change, and retires the converters for which `is_retired` holds.
fn change(is_retired: impl Fn(&Converter) -> bool, edit: impl FnOnce(&mut Registry)) {
    let mut registry = REGISTRY.lock();
    let retired: Vec<_> = registry.converters.extract_if(.., |old| is_retired(old)).collect();
    edit(&mut registry);
    drop(registry);
    route::forget_all();
    // This calls their functions, so no lock may be held.
    drop(retired);
}

/// Unregisters every function.
pub(crate) fn forget_converters() {
    change(|_| true, |registry| registry.soft.clear());
}

/// Registers a function that converts one pair of types, or the pairs of their classes it accepts.
#[api]
fn H5Tregister(
    persistence: H5T_pers_t,
    name: Str,
    from: hid_t,
    to: hid_t,
    function: H5T_conv_t,
) -> Result<()> {
    let is_known = matches!(persistence, H5T_PERS_HARD | H5T_PERS_SOFT);
    ensure!(is_known, ARGS, BADVALUE, "invalid function persistence");
    let function = Function { persistence, name: name.name()?.into(), address: function };
    let (from, to) = (&id::get::<Type>(from)?.datatype, &id::get::<Type>(to)?.datatype);
    ensure!(function.address.is_some(), ARGS, BADVALUE, "no conversion function specified");
    if persistence == H5T_PERS_SOFT {
        // The pairs that older functions serve are offered to this one when they are next used.
        let classes = [class_of(from), class_of(to)];
        let is_rival = |old: &Converter| {
            old.function.persistence == H5T_PERS_SOFT
                && [class_of(&old.from), class_of(&old.to)] == classes
        };
        change(is_rival, |registry| registry.soft.push((classes, function)));
    } else if !is_no_op(from, to) {
        let Some(converter) = Converter::offer(&function, from, to) else {
            bail!(DATATYPE, CANTINIT, "unable to initialize conversion function");
        };
        change(|old| old.serves(from, to), |registry| registry.converters.push(converter));
    }
    Ok(())
}

/// Removes the clients' conversion functions that match every argument that is given.
#[api]
fn H5Tunregister(
    persistence: H5T_pers_t,
    name: Str,
    from: hid_t,
    to: hid_t,
    function: H5T_conv_t,
) -> Result<()> {
    let given = |id: hid_t| (id > 0).then(|| id::get::<Type>(id)).transpose();
    let (from, to) = (given(from)?, given(to)?);
    let types = [&from, &to].map(|given| given.as_ref().map(|given| &given.datatype));
    let matches = |known: &Function| {
        let address = |function: H5T_conv_t| function.map(|function| function as usize);
        (persistence == H5T_PERS_DONTCARE || persistence == known.persistence)
            && name.name().ok().is_none_or(|name| *name == *known.name)
            && (function.is_none() || address(function) == address(known.address))
    };
    // A soft function that stays registered accepts its pairs again.
    let is_retired = |old: &Converter| {
        let mut pairs = types.iter().zip([&old.from, &old.to]);
        matches(&old.function)
            && (old.function.persistence == H5T_PERS_SOFT
                || pairs.all(|(given, known)| given.is_none_or(|given| same(given, known))))
    };
    change(is_retired, |registry| {
        registry.soft.retain(|(classes, known)| {
            let mut pairs = types.iter().zip(classes);
            !(matches(known) && pairs.all(|(given, &of)| given.is_none_or(|t| class_of(t) == of)))
        });
    });
    Ok(())
}
