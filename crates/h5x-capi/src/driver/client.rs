//! A file behind a client's driver, as a storage for the engine.
//!
//! Programs rely on when libhdf5 calls a driver: it writes nothing to create a file, does not read
//! back the metadata that it has just written, and passes each transfer of elements on at once.

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::{fmt, io};

use h5x_core::storage::{Locking, ReadRange, Storage, Traits};
use parking_lot::ReentrantMutex;

use super::device::{Device, TRANSFER, with_id};
use super::kept::{Kept, WHOLE};
use super::{Config, Driver};
use crate::file::{H5F_ACC_RDWR, H5FD_MEM_DEFAULT as ANY};
use crate::plist::file_access;
use crate::prelude::*;

/// Clones share the file. Drivers are not thread-safe, so calls take turns.
#[derive(Clone)]
pub(crate) struct ClientFile(Arc<ReentrantMutex<State>>);

struct State {
    /// `None` once the file is closed.
    device: Cell<Option<Device>>,
    /// A driver that cannot truncate has zeros past this.
    size: Cell<u64>,
    /// The driver's end of addresses, which no transfer may pass.
    end: Cell<u64>,
    is_locked: Cell<bool>,
    /// `None` unless the file was empty.
    kept: RefCell<Option<Kept>>,
    /// Whether `kept` is the whole file, and the driver has none of it yet.
    is_held_back: Cell<bool>,
    /// Keeps the driver's class and settings.
    _config: (Arc<Driver>, Config),
}

// SAFETY: the device is used under the lock, and libhdf5 too calls drivers on any thread.
unsafe impl Send for State {}

impl State {
    fn close(&self) -> Result<()> {
        let Some(device) = self.device.take() else { return Ok(()) };
        let unlocked = if self.is_locked.get() { device.unlock() } else { Ok(()) };
        // SAFETY: the only lasting copy was just taken.
        unlocked.and(unsafe { device.close() })
    }

    fn reach(&self, device: Device, end: u64) -> Result<()> {
        if end > self.end.get() {
            device.set_end(ANY, end)?;
            self.end.set(end);
        }
        Ok(())
    }

    /// Notes the file's size.
    fn resize(&self, size: u64) {
        let old = self.size.replace(size);
        if size == 0 {
            self.kept.replace(Some(Kept::default()));
            self.is_held_back.set(true);
        } else if let Some(kept) = &mut *self.kept.borrow_mut() {
            kept.resize(old, size);
        }
    }

    /// Gives the driver what was held back. After a failure, it still is.
    fn hand_over(&self, device: Device) -> Result<()> {
        if self.is_held_back.get() && self.size.get() > 0 {
            let mut bytes = vec![0; self.size.get() as usize];
            self.read(device, 0, &mut bytes)?;
            self.reach(device, self.size.get())?;
            device.write(ANY, TRANSFER, 0, &bytes)?;
        }
        self.is_held_back.set(false);
        Ok(())
    }

    fn read(&self, device: Device, offset: u64, buffer: &mut [u8]) -> Result<()> {
        if self.kept.borrow().as_ref().and_then(|kept| kept.read(offset, buffer)).is_some() {
            return Ok(());
        }
        self.reach(device, self.size.get())?;
        device.read(ANY, TRANSFER, offset, buffer)
    }

    fn write(&self, device: Device, offset: u64, bytes: &[u8]) -> Result<()> {
        let end = offset.saturating_add(bytes.len() as u64);
        if !self.is_held_back.get() || end > WHOLE {
            self.hand_over(device)?;
            self.reach(device, end)?;
            device.write(ANY, TRANSFER, offset, bytes)?;
        }
        if end > self.size.get() {
            self.resize(end);
        }
        if let Some(kept) = &mut *self.kept.borrow_mut() {
            kept.write(offset, bytes);
        }
        Ok(())
    }

    fn set_size(&self, device: Device, size: u64) -> Result<()> {
        static ZEROS: [u8; 1 << 16] = [0; _];
        if size > self.size.get() {
            // Truncating does not make every file longer.
            return self.write(device, size - 1, &[0]);
        }
        if self.is_held_back.get() {
            self.resize(size);
            return Ok(());
        }
        if device.class().truncate.is_none() {
            for offset in (size..self.size.get()).step_by(ZEROS.len()) {
                let count = (self.size.get() - offset).min(ZEROS.len() as u64);
                self.write(device, offset, &ZEROS[..count as usize])?;
            }
        }
        device.set_end(ANY, size)?;
        self.end.set(size);
        device.truncate(TRANSFER, false).map(|()| self.resize(size))
    }
}

impl Drop for State {
    fn drop(&mut self) {
        let _nobody_to_tell = self.close();
    }
}

impl ClientFile {
    /// Opens `name` through the driver of `access`, without locking it.
    pub(crate) fn open(name: &CStr, flags: c_uint, access: &List) -> Result<Self> {
        let config = Config::of(access).clone();
        let config = (id::get(config.driver())?, config);
        let device = Device::open(name, flags, access, 0)?;
        let (size, end, is_locked, kept, is_held_back) = Default::default();
        let state = State {
            device: Some(device).into(),
            size,
            end,
            is_locked,
            kept,
            is_held_back,
            _config: config,
        };
        // SAFETY: the file is open.
        let stores_own =
            device.class().sb_size.is_some_and(|size| unsafe { size(device.as_ptr()) } > 0);
        ensure!(
            !stores_own,
            VFL,
            UNSUPPORTED,
            "h5x takes no drivers that store data in the superblock"
        );
        state.resize(device.size(ANY)?);
        Ok(Self(Arc::new(state.into())))
    }

    /// Whether the driver of `access` can tell that two opens are of one file.
    pub(crate) fn compares(access: &List) -> bool {
        id::find::<Driver>(Config::of(access).driver()).is_some_and(|it| it.class.cmp.is_some())
    }

    /// Has the driver of `access` delete `name`.
    pub(crate) fn delete(name: &CStr, access: &List) -> Result<()> {
        let delete = id::get::<Driver>(Config::of(access).driver())?.class.del;
        let delete =
            delete.ok_or_else(|| error!(VFL, UNSUPPORTED, "the driver cannot delete files"))?;
        // SAFETY: the arguments are what the function's type asks for.
        let status = with_id(access, |access| unsafe { delete(name.as_ptr(), access) });
        ensure!(status >= 0, VFL, CANTDELETEFILE, "driver delete request failed");
        Ok(())
    }

    fn with<T>(&self, work: impl FnOnce(&State, Device) -> Result<T>) -> Result<T> {
        let state = self.0.lock();
        work(&state, state.device.get().ok_or_else(|| error!(VFL, BADFILE, "the file is closed"))?)
    }

    fn request(
        &self,
        name: &str,
        work: impl FnOnce(&State, Device) -> Result<()>,
    ) -> io::Result<()> {
        self.with(work).map_err(|_| io::Error::other(format!("driver {name} request failed")))
    }

    /// Whether the driver says that this is the file that `fresh`, which no other thread has, is.
    pub(crate) fn is(&self, fresh: &Self) -> bool {
        self.with(|_, own| fresh.with(|_, other| Ok(own.compare(other) == 0))).unwrap_or(false)
    }

    /// Has the driver lock the file, if `access` asks for that.
    pub(crate) fn lock(&self, flags: c_uint, access: &List) -> Result<()> {
        if file_access::locking(access) == Locking::Off {
            return Ok(());
        }
        self.with(|state, device| {
            device.lock(flags & H5F_ACC_RDWR != 0).map(|()| state.is_locked.set(true))
        })
    }

    pub(crate) fn handle(&self, access: hid_t) -> Result<*mut c_void> {
        self.with(|_, device| device.handle(access))
    }

    pub(crate) fn flush(&self, closing: bool) -> Result<()> {
        self.with(|state, device| {
            state.hand_over(device).and_then(|()| device.flush(TRANSFER, closing))
        })
    }

    /// Fails if the driver cannot be written or, with `reads`, read. The engine's buffers would
    /// otherwise leave that for a later call to report.
    pub(crate) fn check(&self, reads: bool) -> Result<()> {
        self.with(|state, device| {
            state.hand_over(device)?;
            state.reach(device, state.size.get())?;
            if reads { device.read(ANY, TRANSFER, 0, &mut [0]) } else { Ok(()) }
        })
    }

    pub(crate) fn close(&self) -> Result<()> {
        self.0.lock().close()
    }
}

impl Storage for ClientFile {
    fn read_ranges(&self, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        let size = self.size()?;
        ranges.iter_mut().filter(|range| !range.buffer.is_empty()).try_for_each(|range| {
            if range.offset.saturating_add(range.buffer.len() as u64) > size {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            self.request("read", |state, device| state.read(device, range.offset, range.buffer))
        })
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.0.lock().size.get())
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.request("write", |state, device| state.write(device, offset, bytes))
    }

    fn set_size(&self, size: u64) -> io::Result<()> {
        self.request("truncate", |state, device| state.set_size(device, size))
    }

    fn sync(&self) -> io::Result<()> {
        self.request("flush", |_, _| self.flush(false))
    }

    fn traits(&self) -> Traits {
        Traits { needs_caller: true, ..Traits::default() }
    }
}

impl fmt::Debug for ClientFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientFile").finish_non_exhaustive()
    }
}
