//! A client's conversion function, once it has accepted a pair of types.

use std::cell::{Cell, UnsafeCell};
use std::ptr;

use h5x_core::format::Datatype;
use h5x_core::{ErrorKind, Step, buffer};

use super::settings::Settings;
use super::types::*;
use crate::datatype::{State, Type};
use crate::error::stack;
use crate::prelude::*;

thread_local! {
    /// The transfer list of the conversion that this thread is running.
    static TRANSFER_LIST: Cell<hid_t> = const { Cell::new(H5P_DEFAULT) };
}

/// Runs `work`, in which conversion functions are given the list of `settings`.
pub(super) fn with_settings<T>(settings: &Settings, work: impl FnOnce() -> T) -> T {
    let outer = TRANSFER_LIST.replace(settings.id);
    let result = work();
    TRANSFER_LIST.set(outer);
    result
}

/// Ids for two types, for the length of a callback.
pub(super) struct TypeIds {
    pub from: hid_t,
    pub to: hid_t,
}

impl TypeIds {
    pub(super) fn new(from: &Datatype, to: &Datatype) -> Self {
        let register = |of: &Datatype| id::register(Type::with_state(of.clone(), State::ReadOnly));
        Self { from: register(from), to: register(to) }
    }
}

impl Drop for TypeIds {
    fn drop(&mut self) {
        // The callback may have closed them.
        let _ = (id::release(self.from), id::release(self.to));
    }
}

/// A function as `H5Tregister` got it.
#[derive(Clone)]
pub(super) struct Function {
    pub persistence: H5T_pers_t,
    pub name: Arc<[u8]>,
    pub address: H5T_conv_t,
}

/// The state of a conversion function, which clients may keep a pointer to.
pub(super) struct SharedState(pub UnsafeCell<H5T_cdata_t>);

// SAFETY: the library changes it only before it is shared and after its last use. What a client's
// function does to it is the client's to order.
unsafe impl Sync for SharedState {}
// SAFETY: as above.
unsafe impl Send for SharedState {}

impl SharedState {
    pub(super) const fn new(command: H5T_cmd_t, need_bkg: H5T_bkg_t) -> Self {
        let r#priv = ptr::null_mut();
        Self(UnsafeCell::new(H5T_cdata_t { command, need_bkg, recalc: false, r#priv }))
    }
}

pub(super) struct Converter {
    pub function: Function,
    pub from: Datatype,
    pub to: Datatype,
    pub state: SharedState,
}

impl Converter {
    /// Asks `function` whether it converts this pair.
    pub(super) fn offer(function: &Function, from: &Datatype, to: &Datatype) -> Option<Arc<Self>> {
        let (function, from, to) = (function.clone(), from.clone(), to.clone());
        let state = SharedState::new(H5T_CONV_INIT, H5T_BKG_NO);
        let converter = Arc::new(Self { function, from, to, state });
        // SAFETY: this command uses no buffer.
        if !unsafe {
            converter.call(&converter.from, &converter.to, 0, ptr::null_mut(), ptr::null_mut())
        } {
            stack::clear();
            return None;
        }
        // SAFETY: nothing else has the state yet.
        unsafe { (*converter.state.0.get()).command = H5T_CONV_CONV };
        Some(converter)
    }

    pub(super) fn background(&self) -> H5T_bkg_t {
        // SAFETY: see `SharedState`.
        unsafe { (*self.state.0.get()).need_bkg }
    }

    /// Has the function carry out the state's command, and says whether it did.
    unsafe fn call(
        &self,
        from: &Datatype,
        to: &Datatype,
        count: usize,
        buffer: *mut u8,
        background: *mut u8,
    ) -> bool {
        let (ids, state) = (TypeIds::new(from, to), self.state.0.get());
        let list = Some(TRANSFER_LIST.get()).filter(|&list| list != H5P_DEFAULT);
        let list = list.unwrap_or(Settings::standard().id);
        let (buffer, background) = (buffer.cast(), background.cast());
        // SAFETY: the client gave this function, and the caller vouches for the buffers.
        self.function.address.is_some_and(|function| unsafe {
            function(ids.from, ids.to, state, count, 0, 0, buffer, background, list) >= 0
        })
    }
}

impl Drop for Converter {
    fn drop(&mut self) {
        let command = &mut self.state.0.get_mut().command;
        if std::mem::replace(command, H5T_CONV_FREE) != H5T_CONV_INIT {
            // SAFETY: this command uses no buffer.
            unsafe { self.call(&self.from, &self.to, 0, ptr::null_mut(), ptr::null_mut()) };
        }
    }
}

/// A converter with the very types of a call, which may differ from its own where `H5Tequal` does
/// not look. h5py takes a string's character set from them.
pub(super) struct Applied {
    pub converter: Arc<Converter>,
    from: Datatype,
    to: Datatype,
}

impl Applied {
    pub(super) fn new(converter: Arc<Converter>, from: &Datatype, to: &Datatype) -> Self {
        Self { converter, from: from.clone(), to: to.clone() }
    }

    /// Converts `count` elements in `buffer`, which has room for them in either type.
    pub(super) fn convert(
        &self,
        count: usize,
        buffer: &mut [u8],
        background: Option<&mut [u8]>,
    ) -> h5x_core::Result<()> {
        let mut zeros: Vec<u8>;
        let background = match background {
            Some(background) => background[..count * self.to.size].as_mut_ptr(),
            None if self.converter.background() == H5T_BKG_NO => ptr::null_mut(),
            None => {
                zeros = buffer::zeroed((count * self.to.size) as u64)?;
                zeros.as_mut_ptr()
            }
        };
        let buffer = buffer[..count * self.from.size.max(self.to.size)].as_mut_ptr();
        // SAFETY: both lengths were just checked.
        if unsafe { self.converter.call(&self.from, &self.to, count, buffer, background) } {
            return Ok(());
        }
        Err(h5x_core::Error::new(ErrorKind::Conversion, "datatype conversion failed"))
    }
}

impl Step for Applied {
    fn keeps_background(&self) -> bool {
        self.converter.background() == H5T_BKG_YES
    }

    fn run(&self, source: &[u8], target: &mut [u8]) -> h5x_core::Result<()> {
        let mut buffer = buffer::zeroed(source.len().max(target.len()) as u64)?;
        buffer[..source.len()].copy_from_slice(source);
        let background = self.keeps_background().then_some(&mut *target);
        self.convert(source.len() / self.from.size, &mut buffer, background)?;
        target.copy_from_slice(&buffer[..target.len()]);
        Ok(())
    }
}
