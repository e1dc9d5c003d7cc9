//! Reads many ranges from many objects at once.

use std::collections::{BTreeMap, VecDeque};
use std::io;

use h5x_storage::ReadRange;
use rustix::io::Errno;

use crate::head::EPOCH;
use crate::layout::{Layout, REQUEST_SIZE};
use crate::librados::{Comparison, Read, Reply, explain};
use crate::objects::{HEAD, Objects};

/// librados also limits the bytes under way, to 100 MiB by default.
const REQUESTS_UNDER_WAY: usize = 64;
/// An OSD reads the ranges of one request one after the other.
const RANGES_PER_REQUEST: usize = 128;

/// The content of a file, as a reader has found it.
#[derive(Debug)]
pub(crate) struct Version {
    pub(crate) layout: Layout,
    /// Where it starts among the striped bytes.
    pub(crate) start: u64,
    /// The last writer whose changes may be read, unless anyone's may.
    pub(crate) epoch: Option<String>,
}

impl Version {
    /// Fills `ranges`. With an epoch, fails if a later writer may have changed any of them.
    pub(crate) fn read(&self, objects: &Objects, ranges: &mut [ReadRange<'_>]) -> io::Result<()> {
        fetch(objects, self.epoch.as_deref(), requests(self, ranges)).map_err(|errno| match errno {
            Errno::CANCELED => {
                io::Error::other("another writer has had the file since it was opened")
            }
            Errno::NOENT => io::Error::other("the file has been deleted since it was opened"),
            _ => explain(errno),
        })
    }
}

#[derive(Default)]
struct Request<'a> {
    size: usize,
    ranges: Vec<(u64, &'a mut [u8])>,
}

fn requests<'a>(version: &Version, ranges: &'a mut [ReadRange<'_>]) -> Vec<(u64, Request<'a>)> {
    let (mut full, mut open) = (Vec::new(), BTreeMap::<u64, Request<'_>>::new());
    for ReadRange { offset, buffer } in ranges {
        let mut rest = &mut **buffer;
        for extent in version.layout.extents(version.start + *offset, rest.len()) {
            let (request, size) = (open.entry(extent.object).or_default(), extent.part.len());
            if request.size + size > REQUEST_SIZE || request.ranges.len() == RANGES_PER_REQUEST {
                full.push((extent.object, std::mem::take(request)));
            }
            request.size += size;
            request.ranges.push((extent.offset, rest.split_off_mut(..size).unwrap_or_default()));
        }
    }
    full.extend(open);
    full
}

fn fetch(objects: &Objects, epoch: Option<&str>, requests: Vec<(u64, Request<'_>)>) -> Reply {
    let condition = |comparison| epoch.map(|epoch| (epoch, comparison, EPOCH));
    let (mut under_way, mut has_holes) = (VecDeque::new(), false);
    let mut finish = |read: Read<'_>| match read.finish() {
        Err(Errno::NOENT) => {
            has_holes = true;
            Ok(())
        }
        reply => reply,
    };
    for (object, Request { ranges, .. }) in requests {
        if under_way.len() == REQUESTS_UNDER_WAY {
            under_way.pop_front().map_or(Ok(()), &mut finish)?;
        }
        let (name, condition) = (objects.name(object), condition(Comparison::AtLeast));
        under_way.push_back(Read::send(&objects.pool, &name, condition, ranges)?);
    }
    under_way.into_iter().try_for_each(finish)?;
    if !has_holes {
        return Ok(());
    }
    // A missing object is a hole, unless someone has removed it since the file was opened.
    let (name, mut byte) = (objects.name(HEAD), [0]);
    Read::send(&objects.pool, &name, condition(Comparison::Equal), [(0, &mut byte[..])])?.finish()
}
