//! Requests to one object. An OSD carries out all the steps of a request, or none.

use std::ffi::{CStr, c_int};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use bytes::BufMut;

use super::api::Handle;
use super::{Pool, Reply, check};

/// Makes a full pool refuse a write, which would otherwise wait for room.
const FULL_TRY: c_int = 64;

/// How a given string must compare with an attribute. A missing attribute is an empty string.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Comparison {
    Equal = 1,
    AtLeast = 4,
}

/// A request under way. Dropping it waits for its end.
#[derive(Debug)]
pub(crate) struct Pending {
    pool: Arc<Pool>,
    completion: Handle,
}

// SAFETY: a completion has its own lock.
unsafe impl Send for Pending {}

impl Pending {
    fn start(pool: &Arc<Pool>, submit: impl FnOnce(Handle) -> c_int) -> Reply<Self> {
        let (api, mut completion) = (pool.api, null_mut());
        // SAFETY: callbacks are optional.
        check(unsafe {
            (api.aio_create_completion)(null_mut(), null(), null(), &raw mut completion)
        })?;
        // SAFETY: a completion whose request was refused has no other user.
        check(submit(completion)).inspect_err(|_| unsafe { (api.aio_release)(completion) })?;
        Ok(Self { pool: pool.clone(), completion })
    }

    /// Waits until a write is durable on every replica, or has failed or timed out.
    pub(crate) fn wait(&self) -> Reply {
        // SAFETY: the completion belongs to a request, and is not released yet.
        check(unsafe {
            (self.pool.api.aio_wait_for_complete)(self.completion);
            (self.pool.api.aio_get_return_value)(self.completion)
        })
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        let _ = self.wait();
        // SAFETY: this is the completion's last use.
        unsafe { (self.pool.api.aio_release)(self.completion) }
    }
}

/// A request that changes an object. Each step copies its arguments.
#[derive(Debug)]
pub(crate) struct Write {
    pool: Arc<Pool>,
    steps: Handle,
}

// SAFETY: the steps are plain data, which only their owner reaches.
unsafe impl Send for Write {}

impl Write {
    pub(crate) fn new(pool: &Arc<Pool>) -> Self {
        // SAFETY: the call only allocates.
        Self { pool: pool.clone(), steps: unsafe { (pool.api.create_write_op)() } }
    }

    /// Fails with `ENOENT` unless the object exists.
    pub(crate) fn existing(self) -> Self {
        // SAFETY: the steps are alive.
        unsafe { (self.pool.api.write_op_assert_exists)(self.steps) };
        self
    }

    /// Creates the object if it is missing. If it `must_be_new`, fails with `EEXIST` otherwise.
    pub(crate) fn create(self, must_be_new: bool) -> Self {
        // SAFETY: the category is unused.
        unsafe { (self.pool.api.write_op_create)(self.steps, must_be_new.into(), null()) };
        self
    }

    /// Fails with `ECANCELED` unless `value` compares so with the attribute.
    pub(crate) fn require(self, value: &str, comparison: Comparison, name: &CStr) -> Self {
        let (compare, bytes) = (self.pool.api.write_op_cmpxattr, value.as_ptr().cast());
        // SAFETY: the name is terminated, and the value comes with its size.
        unsafe { compare(self.steps, name.as_ptr(), comparison as u8, bytes, value.len()) };
        self
    }

    pub(crate) fn set(self, name: &CStr, value: impl ToString) -> Self {
        let (set, value) = (self.pool.api.write_op_setxattr, value.to_string());
        // SAFETY: the name is terminated, and the value comes with its size.
        unsafe { set(self.steps, name.as_ptr(), value.as_ptr().cast(), value.len()) };
        self
    }

    pub(crate) fn write(&mut self, offset: u64, bytes: &[u8]) {
        let write = self.pool.api.write_op_write;
        // SAFETY: the bytes come with their size.
        unsafe { write(self.steps, bytes.as_ptr().cast(), bytes.len(), offset) };
    }

    pub(crate) fn truncate(self, size: u64) -> Self {
        // SAFETY: the steps are alive.
        unsafe { (self.pool.api.write_op_truncate)(self.steps, size) };
        self
    }

    pub(crate) fn remove(self) -> Self {
        // SAFETY: the steps are alive.
        unsafe { (self.pool.api.write_op_remove)(self.steps) };
        self
    }

    /// Calls a method of one of the OSD's object classes.
    pub(crate) fn call(self, class: &CStr, method: &CStr, input: &[u8]) -> Self {
        let (call, bytes) = (self.pool.api.write_op_exec, input.as_ptr().cast());
        // SAFETY: the names are terminated, the input has its size, and the result is optional.
        unsafe {
            call(self.steps, class.as_ptr(), method.as_ptr(), bytes, input.len(), null_mut())
        };
        self
    }

    pub(crate) fn send(self, object: &CStr) -> Reply<Pending> {
        let (send, pool) = (self.pool.api.aio_write_op_operate, self.pool.handle);
        // SAFETY: librados moves the steps into its own request. A null time means now.
        Pending::start(&self.pool, |completion| unsafe {
            send(self.steps, pool, completion, object.as_ptr(), null_mut(), FULL_TRY)
        })
    }

    pub(crate) fn run(self, object: &CStr) -> Reply {
        self.send(object)?.wait()
    }
}

impl Drop for Write {
    fn drop(&mut self) {
        // SAFETY: this is the steps' last use.
        unsafe { (self.pool.api.release_write_op)(self.steps) }
    }
}

/// A read under way. It must not be leaked, since librados writes to its buffers until it ends.
pub(crate) struct Read<B> {
    // The first field is dropped first, and so waits while the others are alive.
    pending: Pending,
    parts: Vec<Part<B>>,
}

struct Part<B> {
    offset: u64,
    buffer: B,
    filled: usize,
    status: c_int,
}

impl<B: BufMut> Read<B> {
    /// Starts to fill each buffer, whose room must be in one piece, from its offset. The condition is
    /// like that of [`Write::require`].
    pub(crate) fn send(
        pool: &Arc<Pool>,
        object: &CStr,
        condition: Option<(&str, Comparison, &CStr)>,
        ranges: impl IntoIterator<Item = (u64, B)>,
    ) -> Reply<Self> {
        // To an OSD, a size of 0 means the whole object.
        let ranges = ranges.into_iter().filter(|(_, buffer)| buffer.has_remaining_mut());
        let mut parts: Vec<_> =
            ranges.map(|(offset, buffer)| Part { offset, buffer, filled: 0, status: 0 }).collect();
        let api = pool.api;
        // SAFETY: librados moves the steps into its own request. What they point to is on the heap
        // or borrowed, and is left alone until the request has ended.
        let pending = Pending::start(pool, |completion| unsafe {
            let steps = (api.create_read_op)();
            if let Some((value, comparison, name)) = condition {
                let bytes = value.as_ptr().cast();
                (api.read_op_cmpxattr)(steps, name.as_ptr(), comparison as u8, bytes, value.len());
            }
            for Part { offset, buffer, filled, status } in &mut parts {
                let buffer = buffer.chunk_mut();
                let size = buffer.len();
                (api.read_op_read)(
                    steps,
                    *offset,
                    size,
                    buffer.as_mut_ptr().cast(),
                    filled,
                    status,
                );
            }
            let status =
                (api.aio_read_op_operate)(steps, pool.handle, completion, object.as_ptr(), 0);
            (api.release_read_op)(steps);
            status
        })?;
        Ok(Self { pending, parts })
    }

    /// Waits for the bytes. Those that the object lacks are zeros, also if that fails the read.
    pub(crate) fn finish(mut self) -> (Reply, impl Iterator<Item = B>) {
        let mut reply = self.pending.wait();
        for part in &mut self.parts {
            reply = reply.and(check(part.status));
            // SAFETY: librados has written this many bytes, and no more than it was given room for.
            unsafe { part.buffer.advance_mut(part.filled) };
            part.buffer.put_bytes(0, part.buffer.remaining_mut());
        }
        (reply, self.parts.into_iter().map(|part| part.buffer))
    }
}
