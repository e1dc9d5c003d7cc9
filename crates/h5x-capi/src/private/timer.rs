//! The stopwatch with which h5repack times its reads and writes.

use std::time::{SystemTime, UNIX_EPOCH};

use crate::prelude::*;

/// Seconds in user mode, in the kernel, and on the wall.
type Times = [f64; 3];

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Timer {
    started: Times,
    last: Times,
    total: Times,
    is_running: bool,
}

fn now() -> Times {
    // SAFETY: zeros are a valid `rusage`.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: it is given a place of the right type.
    unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut usage) };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let wall = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    [seconds(usage.ru_utime), seconds(usage.ru_stime), wall.as_secs_f64()]
}

impl Timer {
    fn interval(&self) -> Times {
        let now = now();
        if self.is_running { std::array::from_fn(|i| now[i] - self.started[i]) } else { self.last }
    }
}

#[api(private, keeps_errors)]
fn H5_timer_init(timer: Out<Timer>) -> Result<()> {
    Ok(timer.write(Timer::default())?)
}

#[api(private, keeps_errors)]
fn H5_timer_start(timer: Out<Timer>) -> Result<()> {
    Ok(timer.write(Timer { started: now(), is_running: true, ..timer.as_input().read()? })?)
}

#[api(private, keeps_errors)]
fn H5_timer_stop(timer: Out<Timer>) -> Result<()> {
    let old = timer.as_input().read()?;
    let last = old.interval();
    let total = std::array::from_fn(|i| old.total[i] + last[i]);
    Ok(timer.write(Timer { last, total, is_running: false, ..old })?)
}

#[api(private, keeps_errors)]
fn H5_timer_get_times(timer: Timer, times: Out<Times>) -> Result<()> {
    times.offer(timer.interval());
    Ok(())
}
