//! libhdf5's calls. Those that take an array or a buffer are unsafe: it must be large enough.

use crate::prelude::*;

/// How a value is passed to C.
trait Argument {
    type C;
    fn into_c(self) -> Self::C;
}

macro_rules! arguments {
    ($($(<$generic:ident>)? for $type:ty => $c:ty;)*) => {$(
        impl $(<$generic>)? Argument for $type {
            type C = $c;
            fn into_c(self) -> $c {
                self
            }
        }
    )*};
}

arguments! {
    for bool => bool;
    for i32 => i32;
    for u32 => u32;
    for i64 => i64;
    for u64 => u64;
    for usize => usize;
    for FreeCallback => FreeCallback;
    <T> for &T => *const T;
    <T> for &mut T => *mut T;
    <T> for *const T => *const T;
    <T> for *mut T => *mut T;
}

impl Argument for &CStr {
    type C = *const c_char;
    fn into_c(self) -> Self::C {
        self.as_ptr()
    }
}

/// How a result comes from C. A failure gives `None`.
trait Returned: Sized {
    type C;
    fn from_c(result: Self::C) -> Option<Self>;
}

macro_rules! results {
    ($($type:ty: |$result:ident: $c:ty| $value:expr;)*) => {$(
        impl Returned for $type {
            type C = $c;
            fn from_c($result: $c) -> Option<Self> {
                $value
            }
        }
    )*};
}

results! {
    (): |status: herr_t| (status >= 0).then_some(());
    bool: |answer: c_int| (answer >= 0).then_some(answer > 0);
    c_int: |number: c_int| (number >= 0).then_some(number);
    c_uint: |count: c_int| count.try_into().ok();
    u64: |count: hssize_t| count.try_into().ok();
    isize: |length: isize| (length >= 0).then_some(length);
    usize: |size: usize| Some(size);
    Id: |id: hid_t| (id >= 0).then(|| super::Id(id));
    *mut c_void: |object: *mut c_void| (!object.is_null()).then_some(object);
    // SAFETY: libhdf5 has allocated the string for us.
    CString: |text: *mut c_char| (!text.is_null()).then(|| unsafe { take_string(text) });
}

/// # Safety
/// `text` is a string that libhdf5 has allocated, and nothing else frees.
unsafe fn take_string(text: *mut c_char) -> CString {
    // SAFETY: the caller's promise.
    unsafe {
        let copy = CStr::from_ptr(text).to_owned();
        let _cannot_fail = H5free_memory(text.cast());
        copy
    }
}

macro_rules! calls {
    ($([$($unsafe:ident)?] $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        pub(crate) $($unsafe)? fn $name($($argument: $type),*) -> Result<$result> {
            unsafe extern "C" {
                fn $name($($argument: <$type as Argument>::C),*) -> <$result as Returned>::C;
            }
            const FAILED: &CStr = h5x_ffi::c_name(concat!(stringify!($name), " failed\0").as_bytes());
            // SAFETY: references are valid, and a call with other pointers is itself unsafe.
            Returned::from_c(unsafe { $name($($argument.into_c()),*) }).ok_or(Error(FAILED))
        }
    )*};
}

calls! {
    [] H5open() -> ();
    [unsafe] H5free_memory(memory: *mut c_void) -> ();

    [] H5Acreate2(object: hid_t, name: &CStr, datatype: hid_t, space: hid_t, create: hid_t,
        access: hid_t) -> Id;
    [] H5Adelete(object: hid_t, name: &CStr) -> ();
    [] H5Aexists(object: hid_t, name: &CStr) -> bool;
    [unsafe] H5Aget_name(attribute: hid_t, size: usize, name: *mut u8) -> isize;
    [] H5Aget_space(attribute: hid_t) -> Id;
    [] H5Aget_type(attribute: hid_t) -> Id;
    [] H5Aopen(object: hid_t, name: &CStr, access: hid_t) -> Id;
    [] H5Aopen_by_idx(location: hid_t, path: &CStr, index: c_int, order: c_int, n: hsize_t,
        access: hid_t, link_access: hid_t) -> Id;
    [unsafe] H5Aread(attribute: hid_t, datatype: hid_t, buffer: *mut u8) -> ();
    [unsafe] H5Awrite(attribute: hid_t, datatype: hid_t, buffer: *const u8) -> ();

    [] H5Dcreate2(location: hid_t, path: &CStr, datatype: hid_t, space: hid_t, link_create: hid_t,
        create: hid_t, access: hid_t) -> Id;
    [] H5Dcreate_anon(location: hid_t, datatype: hid_t, space: hid_t, create: hid_t,
        access: hid_t) -> Id;
    [] H5Dflush(dataset: hid_t) -> ();
    [] H5Dget_access_plist(dataset: hid_t) -> Id;
    [] H5Dget_create_plist(dataset: hid_t) -> Id;
    [] H5Dget_space(dataset: hid_t) -> Id;
    [] H5Dget_type(dataset: hid_t) -> Id;
    [] H5Dopen2(location: hid_t, path: &CStr, access: hid_t) -> Id;
    [unsafe] H5Dread(dataset: hid_t, datatype: hid_t, memory: hid_t, file: hid_t, transfer: hid_t,
        buffer: *mut u8) -> ();
    [unsafe] H5Dread_chunk1(dataset: hid_t, transfer: hid_t, offset: *const hsize_t,
        mask: *mut u32, buffer: *mut u8) -> ();
    [unsafe] H5Dset_extent(dataset: hid_t, shape: *const hsize_t) -> ();
    [unsafe] H5Dwrite(dataset: hid_t, datatype: hid_t, memory: hid_t, file: hid_t, transfer: hid_t,
        buffer: *const u8) -> ();
    [unsafe] H5Dwrite_chunk(dataset: hid_t, transfer: hid_t, mask: u32, offset: *const hsize_t,
        size: usize, buffer: *const u8) -> ();

    [] H5Fopen(name: &CStr, flags: c_uint, access: hid_t) -> Id;

    [] H5Idec_ref(id: hid_t) -> c_int;
    [] H5Iget_type(id: hid_t) -> c_int;
    [] H5Iobject_verify(id: hid_t, kind: c_int) -> *mut c_void;
    [unsafe] H5Iregister(kind: c_int, object: *const c_void) -> Id;
    [] H5Iregister_type2(reserved: c_uint, free: FreeCallback) -> c_int;
    [] H5Itype_exists(kind: c_int) -> bool;

    [] H5Ldelete(location: hid_t, path: &CStr, access: hid_t) -> ();
    [] H5Lexists(location: hid_t, path: &CStr, access: hid_t) -> bool;

    [] H5Oexists_by_name(location: hid_t, path: &CStr, access: hid_t) -> bool;
    [] H5Oget_info3(object: hid_t, info: &mut ObjectInfo, fields: c_uint) -> ();
    [] H5Olink(object: hid_t, location: hid_t, path: &CStr, create: hid_t, access: hid_t) -> ();
    [] H5Oopen(location: hid_t, path: &CStr, access: hid_t) -> Id;

    [] H5Pcopy(list: hid_t) -> Id;
    [] H5Pcreate(class: hid_t) -> Id;
    [unsafe] H5Pget_append_flush(list: hid_t, rank: c_uint, boundary: *mut hsize_t,
        callback: &mut AppendCallback, data: &mut *mut c_void) -> ();
    [unsafe] H5Pget_chunk(list: hid_t, room: c_int, shape: *mut hsize_t) -> c_int;
    [] H5Pget_layout(list: hid_t) -> c_int;
    [unsafe] H5Pset_chunk(list: hid_t, rank: c_int, shape: *const hsize_t) -> ();
    [] H5Pset_deflate(list: hid_t, level: c_uint) -> ();
    [] H5Pset_fapl_core(list: hid_t, increment: usize, backing_store: bool) -> ();
    [unsafe] H5Pset_file_image(list: hid_t, image: *mut u8, size: usize) -> ();
    [unsafe] H5Pset_file_image_callbacks(list: hid_t, callbacks: &mut ImageCallbacks) -> ();
    [unsafe] H5Pset_fill_value(list: hid_t, datatype: hid_t, value: *const u8) -> ();

    [unsafe] H5Rcreate(reference: &mut u64, location: hid_t, path: &CStr, kind: c_int,
        space: hid_t) -> ();
    [unsafe] H5Rdereference2(location: hid_t, access: hid_t, kind: c_int, reference: &u64) -> Id;

    [] H5Screate(class: c_int) -> Id;
    [unsafe] H5Screate_simple(rank: c_int, shape: *const hsize_t, most: *const hsize_t) -> Id;
    [unsafe] H5Sget_simple_extent_dims(space: hid_t, shape: *mut hsize_t,
        most: *mut hsize_t) -> c_uint;
    [] H5Sget_simple_extent_npoints(space: hid_t) -> u64;
    [unsafe] H5Sselect_hyperslab(space: hid_t, operator: c_int, start: *const hsize_t,
        stride: *const hsize_t, count: *const hsize_t, block: *const hsize_t) -> ();

    [unsafe] H5Tarray_create2(base: hid_t, rank: c_uint, shape: *const hsize_t) -> Id;
    [] H5Tcomplex_create(base: hid_t) -> Id;
    [unsafe] H5Tconvert(from: hid_t, to: hid_t, count: usize, buffer: *mut u8, background: *mut u8,
        transfer: hid_t) -> ();
    [] H5Tcopy(datatype: hid_t) -> Id;
    [] H5Tcreate(class: H5T_class_t, size: usize) -> Id;
    [] H5Tenum_create(base: hid_t) -> Id;
    [unsafe] H5Tenum_insert(datatype: hid_t, name: &CStr, value: *const u8) -> ();
    [] H5Tequal(first: hid_t, second: hid_t) -> bool;
    [unsafe] H5Tget_array_dims2(datatype: hid_t, shape: *mut hsize_t) -> c_uint;
    [] H5Tget_class(datatype: hid_t) -> H5T_class_t;
    [] H5Tget_cset(datatype: hid_t) -> c_uint;
    [] H5Tget_member_name(datatype: hid_t, index: c_uint) -> CString;
    [] H5Tget_member_offset(datatype: hid_t, index: c_uint) -> usize;
    [] H5Tget_member_type(datatype: hid_t, index: c_uint) -> Id;
    [unsafe] H5Tget_member_value(datatype: hid_t, index: c_uint, value: *mut u8) -> ();
    [] H5Tget_native_type(datatype: hid_t, direction: c_int) -> Id;
    [] H5Tget_nmembers(datatype: hid_t) -> c_uint;
    [] H5Tget_sign(datatype: hid_t) -> bool;
    [] H5Tget_size(datatype: hid_t) -> usize;
    [] H5Tget_strpad(datatype: hid_t) -> c_uint;
    [] H5Tget_super(datatype: hid_t) -> Id;
    [] H5Tget_tag(datatype: hid_t) -> CString;
    [] H5Tinsert(datatype: hid_t, name: &CStr, offset: usize, member: hid_t) -> ();
    [] H5Tis_variable_str(datatype: hid_t) -> bool;
    [unsafe] H5Treclaim(datatype: hid_t, space: hid_t, transfer: hid_t, buffer: *mut u8) -> ();
    [] H5Tset_cset(datatype: hid_t, encoding: c_uint) -> ();
    [] H5Tset_size(datatype: hid_t, size: usize) -> ();
    [] H5Tset_strpad(datatype: hid_t, padding: c_uint) -> ();
    [] H5Tset_tag(datatype: hid_t, tag: &CStr) -> ();
    [] H5Tvlen_create(base: hid_t) -> Id;
}

unsafe extern "C" {
    pub(crate) fn H5Epush2(
        stack: hid_t,
        file: *const c_char,
        function: *const c_char,
        line: c_uint,
        class: hid_t,
        major: hid_t,
        minor: hid_t,
        format: *const c_char,
        ...
    ) -> herr_t;
}
