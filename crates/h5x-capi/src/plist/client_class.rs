//! Classes as clients see them: the predefined ones, and their own below those.

use std::ptr::with_exposed_provenance_mut as pointer;

use super::Class;
use super::client_property::*;
use crate::library::memory::allocate_string;
use crate::prelude::*;

/// Hears of a new list.
pub(crate) type H5P_cls_create_func_t =
    Option<unsafe extern "C" fn(list: hid_t, data: *mut c_void) -> herr_t>;
/// Hears of a list's copy.
pub(crate) type H5P_cls_copy_func_t =
    Option<unsafe extern "C" fn(copy: hid_t, original: hid_t, data: *mut c_void) -> herr_t>;
/// Hears of a list that is closed.
pub(crate) type H5P_cls_close_func_t =
    Option<unsafe extern "C" fn(list: hid_t, data: *mut c_void) -> herr_t>;

/// What the id of a class names.
#[derive(Clone)]
pub(super) struct ListClass {
    /// The nearest predefined class.
    pub base: Class,
    own: Option<Subclass>,
    pub registered: Vec<ClientProperty>,
}

/// A client's class. Each function comes with the address of its data.
#[derive(Clone)]
struct Subclass {
    name: Vec<u8>,
    parent: Arc<ListClass>,
    create: (H5P_cls_create_func_t, usize),
    copy: (H5P_cls_copy_func_t, usize),
    close: (H5P_cls_close_func_t, usize),
}

impl Handle for ListClass {
    const KIND: id::H5I_type_t = id::H5I_GENPROP_CLS;
    const NOUN: &str = "a property list class";
}

impl PartialEq for ListClass {
    fn eq(&self, other: &Self) -> bool {
        self.is_same(other) && self.registered == other.registered
    }
}

impl ListClass {
    pub(super) fn predefined(base: Class) -> Self {
        Self { base, own: None, registered: Vec::new() }
    }

    pub(super) fn of(list: &List) -> Result<Arc<Self>> {
        list.client_class().map_or_else(|| id::get(list.class().id()), |class| Ok(class.clone()))
    }

    pub(super) fn is_predefined(&self) -> bool {
        self.own.is_none()
    }

    fn name(&self) -> &[u8] {
        self.own.as_ref().map_or(self.base.name().as_bytes(), |own| &own.name)
    }

    fn is_same(&self, other: &Self) -> bool {
        self.base == other.base && self.name() == other.name()
    }

    fn parent(&self) -> Option<Arc<Self>> {
        let predefined = || id::find(self.base.parent()?.id());
        self.own.as_ref().map_or_else(predefined, |own| Some(own.parent.clone()))
    }

    /// This class, and then its ancestors.
    pub(super) fn lineage(self: &Arc<Self>) -> impl Iterator<Item = Arc<Self>> + use<> {
        std::iter::successors(Some(self.clone()), |class| class.parent())
    }

    /// The client's properties, inherited ones included.
    pub(super) fn client_properties(self: &Arc<Self>) -> Vec<ClientProperty> {
        let mut all: Vec<ClientProperty> = Vec::new();
        for class in self.lineage() {
            for property in &class.registered {
                if all.iter().all(|known| known.name != property.name) {
                    all.push(property.clone());
                }
            }
        }
        all
    }

    /// Calls each subclass's function, and tells whether all succeeded.
    fn notify(self: &Arc<Self>, call: impl Fn(&Subclass) -> Option<herr_t>) -> bool {
        self.lineage().all(|class| class.own.as_ref().and_then(&call).unwrap_or(0) >= 0)
    }

    pub(super) fn accepts_new(self: &Arc<Self>, list: hid_t) -> bool {
        // SAFETY: the client gave this function for this data.
        self.notify(|own| Some(unsafe { own.create.0?(list, pointer(own.create.1)) }))
    }

    pub(super) fn accepts_copy(self: &Arc<Self>, copy: hid_t, original: hid_t) -> bool {
        // SAFETY: the client gave this function for this data.
        self.notify(|own| Some(unsafe { own.copy.0?(copy, original, pointer(own.copy.1)) }))
    }

    pub(super) fn list_closes(self: &Arc<Self>, list: hid_t) {
        // SAFETY: the client gave this function for this data. It cannot keep the list open.
        self.notify(|own| Some(unsafe { own.close.0?(list, pointer(own.close.1)) }.max(0)));
    }
}

/// Creates a class below another.
#[api]
fn H5Pcreate_class(
    parent: hid_t,
    name: Str,
    create: H5P_cls_create_func_t,
    create_data: *mut c_void,
    copy: H5P_cls_copy_func_t,
    copy_data: *mut c_void,
    close: H5P_cls_close_func_t,
    close_data: *mut c_void,
) -> Result<hid_t> {
    let parent =
        id::get::<ListClass>(if parent == H5P_DEFAULT { Class::Root.id() } else { parent })?;
    let is_unused = |has_function: bool, data: *mut c_void| !has_function && !data.is_null();
    let has_unused_data = is_unused(create.is_some(), create_data)
        || is_unused(copy.is_some(), copy_data)
        || is_unused(close.is_some(), close_data);
    ensure!(!has_unused_data, ARGS, BADVALUE, "there is data for a callback that is not given");
    let base = parent.base;
    let own = Subclass {
        name: name.name()?.into(),
        parent,
        create: (create, create_data.expose_provenance()),
        copy: (copy, copy_data.expose_provenance()),
        close: (close, close_data.expose_provenance()),
    };
    Ok(id::register(ListClass { base, own: Some(own), registered: Vec::new() }))
}

/// Closes a class.
#[api]
fn H5Pclose_class(class: hid_t) -> Result<()> {
    id::close::<ListClass>(class)
}

/// A new id for a list's class.
#[api]
fn H5Pget_class(list: hid_t) -> Result<hid_t> {
    Ok(id::register::<ListClass>(ListClass::of(&*id::get(list)?)?))
}

/// A class's name, for the caller to free.
#[api]
fn H5Pget_class_name(class: hid_t) -> Result<*mut c_char> {
    allocate_string(id::get::<ListClass>(class)?.name())
}

/// A new id for a class's parent.
#[api]
fn H5Pget_class_parent(class: hid_t) -> Result<hid_t> {
    let parent = id::get::<ListClass>(class)?.parent();
    parent
        .map(id::register::<ListClass>)
        .ok_or_else(|| error!(PLIST, NOTFOUND, "the root class has no parent"))
}

/// Whether a list is of a class, or of one below it.
#[api]
fn H5Pisa_class(list: hid_t, class: hid_t) -> Result<bool> {
    let (own, wanted) = (ListClass::of(&*id::get(list)?)?, id::get::<ListClass>(class)?);
    Ok(own.lineage().any(|class| class.is_same(&wanted)))
}

/// Adds a property to the lists that are created from a class from now on.
#[api]
fn H5Pregister2(
    class: hid_t,
    name: Str,
    size: usize,
    default_value: Out<u8>,
    create: H5P_prp_create_func_t,
    set: H5P_prp_set_func_t,
    get: H5P_prp_get_func_t,
    delete: H5P_prp_delete_func_t,
    copy: H5P_prp_copy_func_t,
    compare: H5P_prp_compare_func_t,
    close: H5P_prp_close_func_t,
) -> Result<()> {
    let callbacks = Callbacks { create, set, get, delete, copy, compare, close };
    // SAFETY: `size` is the size of the value.
    let property = unsafe { ClientProperty::new(name, size, default_value.as_input(), callbacks) }?;
    id::update(class, |class: &mut ListClass| {
        let is_taken = class.registered.iter().any(|known| known.name == property.name)
            || class
                .base
                .properties()
                .any(|known| Some(known.name().as_bytes()) == name.optional());
        ensure!(!is_taken, PLIST, EXISTS, "property already exists");
        class.registered.push(property);
        Ok(())
    })
}

/// Like `H5Pregister2`. Deprecated.
#[api]
fn H5Pregister1(
    class: hid_t,
    name: Str,
    size: usize,
    default_value: Out<u8>,
    create: H5P_prp_create_func_t,
    set: H5P_prp_set_func_t,
    get: H5P_prp_get_func_t,
    delete: H5P_prp_delete_func_t,
    copy: H5P_prp_copy_func_t,
    close: H5P_prp_close_func_t,
) -> Result<()> {
    H5Pregister2(class, name, size, default_value, create, set, get, delete, copy, None, close)
}

/// Removes a client's property from a class. Its lists keep theirs.
#[api]
fn H5Punregister(class: hid_t, name: Str) -> Result<()> {
    let name = name.name()?;
    id::update(class, |class: &mut ListClass| {
        let place = class.registered.iter().position(|known| known.name.as_bytes() == name);
        let place = place.ok_or_else(|| error!(PLIST, NOTFOUND, "can't find property"))?;
        class.registered.remove(place);
        Ok(())
    })
}
