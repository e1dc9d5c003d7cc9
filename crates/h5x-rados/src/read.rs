//! Reads many ranges from many objects at once.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::ops::Range;

use bytes::{BufMut, BytesMut};
use h5x_storage::{Arrival, ReadRange};
use rustix::io::Errno;

use crate::head::EPOCH;
use crate::layout::{Layout, REQUEST_SIZE};
use crate::librados::{Comparison, Read, explain};
use crate::objects::{HEAD, Objects};

/// librados also limits the bytes under way, to 100 MiB by default.
const REQUESTS_UNDER_WAY: usize = 64;
/// An OSD reads the ranges of one request one after the other.
const RANGES_PER_REQUEST: usize = 128;

/// The content of a file, as a reader has found it.
#[derive(Clone, Debug)]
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
        let (mut under_way, mut has_holes) = (VecDeque::new(), false);
        for (object, Request { ranges, .. }) in requests(self, ranges) {
            if under_way.len() == REQUESTS_UNDER_WAY {
                has_holes |= finish(under_way.pop_front(), drop)?;
            }
            under_way.push_back(self.send(objects, object, Comparison::AtLeast, ranges)?);
        }
        has_holes |= finish(under_way, drop)?;
        if has_holes { self.confirm(objects) } else { Ok(()) }
    }

    /// Like [`Version::read`], in the background and into memory of its own.
    pub(crate) fn request(&self, objects: &Objects, range: Range<u64>) -> io::Result<Arrival> {
        let size = (range.end - range.start) as usize;
        let mut rest = BytesMut::with_capacity(size);
        let reads = self.layout.extents(self.start + range.start, size).map(|extent| {
            let after = rest.split_off(extent.part.len());
            let part =
                (extent.offset, std::mem::replace(&mut rest, after).limit(extent.part.len()));
            self.send(objects, extent.object, Comparison::AtLeast, [part])
        });
        let (reads, version, objects) =
            (reads.collect::<io::Result<Vec<_>>>()?, self.clone(), objects.clone());
        Ok(Box::new(move || {
            let mut bytes = BytesMut::new();
            if finish(reads, |part| bytes.unsplit(part.into_inner()))? {
                version.confirm(&objects)?;
            }
            Ok(bytes.freeze())
        }))
    }

    fn send<B: BufMut>(
        &self,
        objects: &Objects,
        object: u64,
        comparison: Comparison,
        ranges: impl IntoIterator<Item = (u64, B)>,
    ) -> io::Result<Read<B>> {
        let condition = self.epoch.as_deref().map(|epoch| (epoch, comparison, EPOCH));
        Read::send(&objects.pool, &objects.name(object), condition, ranges).map_err(explain_refusal)
    }

    /// A missing object is a hole, unless someone has removed it since the file was opened.
    fn confirm(&self, objects: &Objects) -> io::Result<()> {
        let mut byte = [0];
        let read = self.send(objects, HEAD, Comparison::Equal, [(0, &mut byte[..])])?;
        read.finish().0.map_err(explain_refusal)
    }
}

/// Hands the buffers of `reads` to `take` once they are filled. Says whether an object was missing.
fn finish<B: BufMut>(
    reads: impl IntoIterator<Item = Read<B>>,
    mut take: impl FnMut(B),
) -> io::Result<bool> {
    reads.into_iter().try_fold(false, |has_holes, read| {
        let (reply, buffers) = read.finish();
        buffers.for_each(&mut take);
        match reply {
            Err(Errno::NOENT) => Ok(true),
            reply => reply.map(|()| has_holes).map_err(explain_refusal),
        }
    })
}

fn explain_refusal(errno: Errno) -> io::Error {
    match errno {
        Errno::CANCELED => io::Error::other("another writer has had the file since it was opened"),
        Errno::NOENT => io::Error::other("the file has been deleted since it was opened"),
        _ => explain(errno),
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
