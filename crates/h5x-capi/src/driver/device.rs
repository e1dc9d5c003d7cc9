//! A file as its driver has it open: an `H5FD_t`, and the calls of the driver's functions.

use std::ffi::CStr;
use std::ptr::NonNull;

use super::{Config, Driver, H5FD_class_t, H5FD_mem_t, H5FD_t, built_in};
use crate::plist::{Class, file_access};
use crate::prelude::*;

/// Like the pointer that it wraps, it is good until [`Device::close`].
#[derive(Clone, Copy)]
pub(super) struct Device(NonNull<H5FD_t>);

/// Calls one of the driver's functions, with the file first. One that it lacks gives `$absent`.
macro_rules! call {
    ($device:ident.$function:ident($($argument:expr),*) or $absent:expr) => {
        // SAFETY: the file is open, and the other arguments are what the function's type asks for.
        $device.class().$function.map_or($absent, |function| unsafe { function($device.0.as_ptr(), $($argument),*) })
    };
}

fn succeeded(status: herr_t, request: &str) -> Result<()> {
    ensure!(status >= 0, VFL, CANTOPERATE, "driver {request} request failed");
    Ok(())
}

fn defined(address: haddr_t, request: &str) -> Result<haddr_t> {
    succeeded(if address == HADDR_UNDEF { -1 } else { 0 }, request).map(|()| address)
}

/// Lends `work` an id of `list`.
pub(super) fn with_id<T>(list: &List, work: impl FnOnce(hid_t) -> T) -> T {
    let id = id::register(list.clone());
    let result = work(id);
    let _closed_by_client = id::release(id);
    result
}

/// The transfer list that drivers get from the library.
pub(super) const TRANSFER: hid_t = Class::DatasetTransfer.default_list();

impl Device {
    /// Opens `name` through the driver of `access`. A `limit` of 0 is the driver's own.
    pub(super) fn open(name: &CStr, flags: c_uint, access: &List, limit: haddr_t) -> Result<Self> {
        let driver_id = Config::of(access).driver();
        let driver = id::get::<Driver>(driver_id)?;
        let maxaddr = if matches!(limit, 0 | HADDR_UNDEF) { driver.class.maxaddr } else { limit };
        let file = match driver.class.open {
            Some(open) => {
                // SAFETY: the arguments are what the function's type asks for.
                with_id(access, |access| unsafe { open(name.as_ptr(), flags, access, maxaddr) })
            }
            None => built_in::open(name, flags, access)?,
        };
        let failed = || error!(VFL, CANTOPENFILE, "the driver could not open the file");
        let device = Self(NonNull::new(file).ok_or_else(failed)?);
        // The id keeps the class where it is.
        id::acquire(driver_id)?;
        let head = H5FD_t {
            driver_id,
            cls: &raw const driver.class,
            fileno: crate::file::new_number(),
            access_flags: flags,
            maxaddr,
            threshold: access.get(&file_access::ALIGNMENT_THRESHOLD),
            alignment: access.get(&file_access::ALIGNMENT),
            ..H5FD_t::default()
        };
        // SAFETY: what a driver opens starts with this head, for the library to fill in.
        unsafe {
            file.write(head);
            (*file).feature_flags = driver.features(file).inspect_err(|_| _ = device.close())?;
        }
        Ok(device)
    }

    /// # Safety
    /// `file` is null, or came from [`Device::as_ptr`] and stays open while the result is used.
    pub(super) unsafe fn new(file: *const H5FD_t) -> Result<Self> {
        NonNull::new(file.cast_mut())
            .map(Self)
            .ok_or_else(|| error!(ARGS, BADVALUE, "file pointer cannot be NULL"))
    }

    pub(super) fn as_ptr(self) -> *mut H5FD_t {
        self.0.as_ptr()
    }

    pub(super) fn head(&self) -> &H5FD_t {
        // SAFETY: the file is open.
        unsafe { self.0.as_ref() }
    }

    pub(super) fn class(&self) -> &H5FD_class_t {
        // SAFETY: the file holds a reference to its driver's id.
        unsafe { &*self.head().cls }
    }

    /// # Safety
    /// No copy of this is used afterwards.
    pub(super) unsafe fn close(self) -> Result<()> {
        let driver = self.head().driver_id;
        succeeded(call!(self.close() or 0), "close").and(id::release(driver).map(drop))
    }

    /// Orders two files. It is 0 if they are the same.
    pub(super) fn compare(self, other: Self) -> c_int {
        let by_address = self.0.cmp(&other.0) as c_int;
        match self.head().cls.cmp(&other.head().cls) as c_int {
            0 => call!(self.cmp(other.as_ptr()) or by_address),
            by_class => by_class,
        }
    }

    /// The end of the addresses in use.
    pub(super) fn end(self, kind: H5FD_mem_t) -> Result<haddr_t> {
        defined(call!(self.get_eoa(kind) or HADDR_UNDEF), "get_eoa")
    }

    pub(super) fn set_end(self, kind: H5FD_mem_t, end: haddr_t) -> Result<()> {
        ensure!(
            end <= self.head().maxaddr,
            ARGS,
            BADVALUE,
            "the address is past the driver's limit"
        );
        succeeded(call!(self.set_eoa(kind, end) or -1), "set_eoa")
    }

    pub(super) fn size(self, kind: H5FD_mem_t) -> Result<haddr_t> {
        defined(call!(self.get_eof(kind) or HADDR_UNDEF), "get_eof")
    }

    pub(super) fn read(
        self,
        kind: H5FD_mem_t,
        transfer: hid_t,
        address: haddr_t,
        buffer: &mut [u8],
    ) -> Result<()> {
        let (size, buffer) = (buffer.len(), buffer.as_mut_ptr().cast());
        succeeded(call!(self.read(kind, transfer, address, size, buffer) or -1), "read")
    }

    pub(super) fn write(
        self,
        kind: H5FD_mem_t,
        transfer: hid_t,
        address: haddr_t,
        bytes: &[u8],
    ) -> Result<()> {
        let (size, bytes) = (bytes.len(), bytes.as_ptr().cast());
        succeeded(call!(self.write(kind, transfer, address, size, bytes) or -1), "write")
    }

    pub(super) fn allocate(
        self,
        kind: H5FD_mem_t,
        transfer: hid_t,
        size: hsize_t,
    ) -> Result<haddr_t> {
        if self.class().alloc.is_some() {
            return defined(call!(self.alloc(kind, transfer, size) or HADDR_UNDEF), "alloc");
        }
        let &H5FD_t { threshold, alignment, .. } = self.head();
        let multiple = if size >= threshold { alignment.max(1) } else { 1 };
        let start = self.end(kind)?.checked_next_multiple_of(multiple).unwrap_or(HADDR_UNDEF);
        self.set_end(kind, start.saturating_add(size)).map(|()| start)
    }

    pub(super) fn free(
        self,
        kind: H5FD_mem_t,
        transfer: hid_t,
        address: haddr_t,
        size: hsize_t,
    ) -> Result<()> {
        if self.class().free.is_none() && address.checked_add(size) == Some(self.end(kind)?) {
            return self.set_end(kind, address);
        }
        succeeded(call!(self.free(kind, transfer, address, size) or 0), "free")
    }

    pub(super) fn flush(self, transfer: hid_t, closing: bool) -> Result<()> {
        succeeded(call!(self.flush(transfer, closing) or 0), "flush")
    }

    /// Asks the driver to make the file end where the addresses in use do.
    pub(super) fn truncate(self, transfer: hid_t, closing: bool) -> Result<()> {
        succeeded(call!(self.truncate(transfer, closing) or 0), "truncate")
    }

    pub(super) fn lock(self, writes: bool) -> Result<()> {
        succeeded(call!(self.lock(writes) or 0), "lock")
    }

    pub(super) fn unlock(self) -> Result<()> {
        succeeded(call!(self.unlock() or 0), "unlock")
    }

    pub(super) fn handle(self, access: hid_t) -> Result<*mut c_void> {
        let mut handle = std::ptr::null_mut();
        succeeded(call!(self.get_handle(access, &raw mut handle) or -1), "get_handle")
            .map(|()| handle)
    }

    /// # Safety
    /// `input` and `output` are what the driver takes for this operation.
    pub(super) unsafe fn control(
        self,
        operation: u64,
        flags: u64,
        input: *const c_void,
        output: *mut *mut c_void,
    ) -> Result<()> {
        let unknown = if flags & super::H5FD_CTL_FAIL_IF_UNKNOWN_FLAG == 0 { 0 } else { -1 };
        succeeded(call!(self.ctl(operation, flags, input, output) or unknown), "ctl")
    }
}
