//! The attributes of a file's first object.

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::io;
use std::ops::Range;

use rustix::io::Errno;

use crate::layout::Layout;
use crate::librados::{Write, explain};
use crate::objects::{HEAD, Objects};

const UNIT: &CStr = c"striper.layout.stripe_unit";
const COUNT: &CStr = c"striper.layout.stripe_count";
const OBJECT_SIZE: &CStr = c"striper.layout.object_size";
pub(crate) const SIZE: &CStr = c"striper.size";
/// On any object, the last writer that claimed it. Later writers have greater ones.
pub(crate) const EPOCH: &CStr = c"h5x.epoch";
/// How many objects, from the first on, writers that did not close the file may have claimed.
pub(crate) const REACH: &CStr = c"h5x.reach";
/// While the content is being replaced: its start and end among the striped bytes, and their number.
pub(crate) const WINDOW: &CStr = c"h5x.window";
/// What the last writer was doing: one of the following.
pub(crate) const STATE: &CStr = c"h5x.state";
pub(crate) const WRITING: &str = "writing";
pub(crate) const SHARING: &str = "sharing";
pub(crate) const CLOSED: &str = "closed";

#[derive(Debug)]
pub(crate) struct Head {
    pub(crate) layout: Layout,
    pub(crate) size: u64,
    /// Empty if h5x has never written the file.
    pub(crate) epoch: String,
    pub(crate) reach: u64,
    pub(crate) state: String,
    /// Where the content is among the `size` bytes, unless it is all of them.
    pub(crate) window: Option<Range<u64>>,
}

impl Head {
    pub(crate) fn fetch(objects: &Objects) -> io::Result<Self> {
        let name = objects.name(HEAD);
        match objects.pool.attributes(&name) {
            Ok(attributes) => Self::decode(&attributes).ok_or_else(|| {
                let message = format!("the object {name:?} has no valid striper attributes");
                io::Error::new(io::ErrorKind::InvalidData, message)
            }),
            Err(Errno::NOENT) => {
                let message = "the pool has no such file, as `rados --striper put` would store it";
                Err(io::Error::new(io::ErrorKind::NotFound, message))
            }
            Err(errno) => Err(explain(errno)),
        }
    }

    fn decode(attributes: &HashMap<CString, Vec<u8>>) -> Option<Self> {
        let text = |name| str::from_utf8(attributes.get(name)?).ok();
        let number = |name| u64::try_from(text(name)?.parse::<i64>().ok()?).ok();
        let size = number(SIZE)?;
        Some(Self {
            layout: Layout::new(number(UNIT)?, number(COUNT)?, number(OBJECT_SIZE)?)?,
            size,
            window: text(WINDOW).and_then(|text| decode_window(text, size)),
            epoch: text(EPOCH).unwrap_or_default().into(),
            reach: number(REACH).unwrap_or(0),
            state: text(STATE).unwrap_or(CLOSED).into(),
        })
    }

    /// Where the content is among the striped bytes.
    pub(crate) fn content(&self) -> Range<u64> {
        self.window.clone().unwrap_or(0..self.size)
    }

    /// A request that creates an empty file.
    pub(crate) fn creation(objects: &Objects) -> Write {
        let Layout { unit, count, object_size } = Layout::DEFAULT;
        let request = objects.request().create(true).set(SIZE, 0);
        request.set(UNIT, unit).set(COUNT, count).set(OBJECT_SIZE, object_size)
    }
}

/// Adds the steps that record the number of striped bytes, and which of them count.
pub(crate) fn set_extent(request: Write, size: u64, window: Option<Range<u64>>) -> Write {
    let window = window.map(|Range { start, end }| format!("{start} {end} {size}"));
    request.set(SIZE, size).set(WINDOW, window.unwrap_or_default())
}

/// A window is void once the size has changed, since libradosstriper has then written the file.
fn decode_window(text: &str, size: u64) -> Option<Range<u64>> {
    let numbers: Option<Vec<u64>> = text.split(' ').map(|number| number.parse().ok()).collect();
    let [start, end, recorded_size] = numbers?[..] else { return None };
    (start <= end && end <= size && recorded_size == size).then_some(start..end)
}
