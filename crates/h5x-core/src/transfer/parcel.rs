//! The pieces of a block that ranks send to its owner or ask it for, and how they fit together.
//!
//! A parcel is a sequence of pieces. Each starts with the number of its block, of its axes and of its
//! listed runs. The axes or runs follow and, in a write, the elements in the order of the runs.

use std::collections::BTreeMap;
use std::ops::Range;

use smallvec::SmallVec;

use super::Run;
use super::chunk_plan::{Axis, Piece};
use super::memory::copy_run;
use super::scratch::Buffer;
use super::source::Fetcher;
use crate::{Error, ErrorKind, Result};

/// Says in `parcel` which elements `piece` has, of the block with this `number`.
pub(super) fn describe(parcel: &mut Vec<u8>, number: u64, piece: &Piece<'_>) {
    let (axes, runs) = match piece {
        Piece::Regular(axes) => (&axes[..], &[][..]),
        Piece::Listed(runs) => (&[][..], *runs),
    };
    let mut put = |words: &[u64]| parcel.extend_from_slice(bytemuck::cast_slice(words));
    put(&[number, axes.len() as u64, runs.len() as u64]);
    axes.iter().for_each(|axis| put(&axis.to_words()));
    runs.iter().for_each(|run| put(&[run.offset, run.length]));
}

/// Adds the elements of `piece` to `parcel`.
pub(super) fn enclose(
    parcel: &mut Vec<u8>,
    piece: &Piece<'_>,
    element_size: u64,
    fetcher: &mut Fetcher<'_>,
) -> Result<()> {
    let no_memory = |_| Error::new(ErrorKind::LimitExceeded, "a message does not fit in memory");
    parcel.try_reserve((piece.count() * element_size) as usize).map_err(no_memory)?;
    piece.for_each_stretch(|index, length| {
        fetcher.append(index, (length * element_size) as usize, parcel)
    })
}

pub(super) fn take_words<const N: usize>(parcel: &mut &[u8]) -> Option<[u64; N]> {
    let mut words = [0; N];
    bytemuck::cast_slice_mut(&mut words).copy_from_slice(parcel.split_off(..8 * N)?);
    Some(words)
}

/// A piece that has arrived.
pub(super) struct Delivery<'a> {
    pub sender: usize,
    /// Its position in the sender's parcel.
    pub ticket: u64,
    axes: SmallVec<[Axis; 4]>,
    runs: Vec<Run>,
    elements: &'a [u8],
}

impl Delivery<'_> {
    pub(super) fn piece(&self) -> Piece<'_> {
        match self.axes.is_empty() {
            true => Piece::Listed(&self.runs),
            false => Piece::Regular(self.axes.clone()),
        }
    }
}

/// The pieces of one block, by rank.
#[derive(Default)]
pub(super) struct Deliveries<'a>(Vec<Delivery<'a>>);

/// The pieces in the `parcels` of several senders, by the number of their block. `element_size` is
/// zero if no elements are enclosed.
pub(super) fn unpack<'a>(
    parcels: &[(usize, &'a [u8])],
    element_size: u64,
) -> BTreeMap<u64, Deliveries<'a>> {
    let mut blocks = BTreeMap::<u64, Deliveries<'_>>::new();
    for &(sender, mut parcel) in parcels {
        let take = |ticket| {
            let [number, axes, runs] = take_words(&mut parcel)?;
            let axes = (0..axes).map(|_| take_words(&mut parcel).map(Axis::from_words));
            let axes = axes.collect::<Option<_>>()?;
            let run = |[offset, length]: [u64; 2]| Run { offset, index: 0, length };
            let runs =
                (0..runs).map(|_| take_words(&mut parcel).map(run)).collect::<Option<_>>()?;
            let delivery = Delivery { sender, ticket, axes, runs, elements: &[] };
            let elements =
                parcel.split_off(..(delivery.piece().count() * element_size) as usize)?;
            Some((number, Delivery { elements, ..delivery }))
        };
        (0..).map_while(take).for_each(|(number, it)| blocks.entry(number).or_default().0.push(it));
    }
    blocks
}

impl Deliveries<'_> {
    pub(super) fn iter(&self) -> impl Iterator<Item = &Delivery<'_>> {
        self.0.iter()
    }

    pub(super) fn has_several_senders(&self) -> bool {
        self.0.first().map(|it| it.sender) != self.0.last().map(|it| it.sender)
    }

    /// The number of elements, with any repetitions.
    pub(super) fn count(&self) -> u64 {
        self.iter().map(|delivery| delivery.piece().count()).sum()
    }

    /// The offsets from the first element to past the last.
    pub(super) fn span(&self) -> Range<u64> {
        let spans = self.iter().map(|delivery| delivery.piece().span());
        spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
    }

    /// Whether they hold `count` different elements.
    pub(super) fn cover(&self, count: u64) -> Result<bool> {
        if self.count() < count {
            return Ok(false);
        }
        let is_apart = |(at, one): (usize, &Delivery<'_>)| {
            let misses = |other: &Delivery<'_>| {
                one.axes.len() == other.axes.len()
                    && one.axes.iter().zip(&other.axes).any(|(a, b)| a.misses(b))
            };
            !one.axes.is_empty() && self.0[..at].iter().all(misses)
        };
        // Comparing all pairs must not take longer than marking all elements.
        if (self.0.len() as u64).pow(2) <= count && self.0.iter().enumerate().all(is_apart) {
            return Ok(true);
        }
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
        self.iter().try_for_each(|delivery| {
            let mut elements = delivery.elements;
            delivery.piece().for_each_run(|run| {
                let run = Run { offset: run.offset - first, ..run };
                let place = &mut block[run.bytes(element_size)];
                copy_run(elements, place);
                elements = &elements[place.len()..];
                Ok(())
            })
        })
    }
}
