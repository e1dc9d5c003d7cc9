//! The pieces of a block that ranks send to its owner, and how the owner puts them together.
//!
//! A parcel is a sequence of pieces. Each has four numbers: its block, its axes, its listed runs
//! and its bytes. The axes or runs follow, then the elements in the order of the runs.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::Run;
use super::chunk_plan::{Axis, Piece};
use super::memory::copy_run;
use super::scratch::Buffer;
use super::source::Fetcher;
use crate::{Error, ErrorKind, Result};

/// Adds `piece` of the block with this `number` to `parcel`.
pub(super) fn pack(
    parcel: &mut Vec<u8>,
    number: u64,
    piece: &Piece<'_>,
    element_size: u64,
    fetcher: &mut Fetcher<'_>,
) -> Result<()> {
    let size = piece.count() * element_size;
    let (axes, runs) = match piece {
        Piece::Regular(axes) => (&axes[..], &[][..]),
        Piece::Listed(runs) => (&[][..], *runs),
    };
    let mut put = |words: &[u64]| parcel.extend_from_slice(bytemuck::cast_slice(words));
    put(&[number, axes.len() as u64, runs.len() as u64, size]);
    axes.iter().for_each(|axis| put(&axis.to_words()));
    runs.iter().for_each(|run| put(&[run.offset, run.length]));
    let start = parcel.len();
    let no_memory = |_| Error::new(ErrorKind::LimitExceeded, "a message does not fit in memory");
    parcel.try_reserve(size as usize).map_err(no_memory)?;
    parcel.resize(start + size as usize, 0);
    let mut rest = &mut parcel[start..];
    piece.for_each_stretch(|index, length| {
        let place = rest.split_off_mut(..(length * element_size) as usize);
        fetcher.fetch(index, place.unwrap_or_default())
    })
}

/// A piece that has arrived.
pub(super) struct Delivery<'a> {
    axes: SmallVec<[Axis; 4]>,
    runs: Vec<Run>,
    elements: &'a [u8],
}

impl<'a> Delivery<'a> {
    fn take(parcel: &mut &'a [u8]) -> Option<(u64, Self)> {
        fn words<const N: usize>(parcel: &mut &[u8]) -> Option<[u64; N]> {
            let mut words = [0; N];
            bytemuck::cast_slice_mut(&mut words).copy_from_slice(parcel.split_off(..8 * N)?);
            Some(words)
        }
        let [number, axes, runs, size] = words(parcel)?;
        let axes = (0..axes).map(|_| words(parcel).map(Axis::from_words)).collect::<Option<_>>()?;
        let run = |[offset, length]: [u64; 2]| Run { offset, index: 0, length };
        let runs = (0..runs).map(|_| words(parcel).map(run)).collect::<Option<_>>()?;
        Some((number, Self { axes, runs, elements: parcel.split_off(..size as usize)? }))
    }

    fn piece(&self) -> Piece<'_> {
        if self.axes.is_empty() {
            Piece::Listed(&self.runs)
        } else {
            Piece::Regular(self.axes.clone())
        }
    }
}

/// The pieces of one block, by rank.
#[derive(Default)]
pub(super) struct Deliveries<'a>(Vec<Delivery<'a>>);

/// The pieces in `parcels`, by the number of their block.
pub(super) fn unpack<'a>(parcels: impl Iterator<Item = &'a [u8]>) -> BTreeMap<u64, Deliveries<'a>> {
    let mut blocks = BTreeMap::<u64, Deliveries<'_>>::new();
    for mut parcel in parcels {
        while let Some((number, delivery)) = Delivery::take(&mut parcel) {
            blocks.entry(number).or_default().0.push(delivery);
        }
    }
    blocks
}

impl Deliveries<'_> {
    /// The offsets from the first element to past the last.
    pub(super) fn span(&self) -> std::ops::Range<u64> {
        let spans = self.0.iter().map(|delivery| delivery.piece().span());
        spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
    }

    /// Whether they hold `count` different elements.
    pub(super) fn cover(&self, count: u64) -> Result<bool> {
        if self.0.iter().map(|delivery| delivery.piece().count()).sum::<u64>() < count {
            return Ok(false);
        }
        // Two ranks may have selected the same element.
        let (span, mut buffer) = (self.span(), Buffer::default());
        let seen = buffer.get(span.end - span.start)?;
        seen.fill(0);
        for delivery in &self.0 {
            delivery.piece().for_each_run(|run| {
                match &mut seen[(run.offset - span.start) as usize..][..run.length as usize] {
                    [one] => *one = 1,
                    many => many.fill(1),
                }
                Ok(())
            })?;
        }
        Ok(memchr::memchr_iter(1, seen).count() as u64 == count)
    }

    /// Puts the elements into `block`, which holds those from the offset `first` on.
    pub(super) fn scatter(&self, block: &mut [u8], first: u64, element_size: u64) -> Result<()> {
        self.0.iter().try_for_each(|delivery| {
            let mut elements = delivery.elements;
            delivery.piece().for_each_run(|run| {
                let place =
                    &mut block[Run { offset: run.offset - first, ..run }.bytes(element_size)];
                copy_run(elements, place);
                elements = &elements[place.len()..];
                Ok(())
            })
        })
    }
}
