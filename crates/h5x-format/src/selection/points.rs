use std::sync::Arc;

use crate::MAX_RANK;

/// A list of elements, each given by its coordinates.
#[derive(Clone, Debug)]
pub struct Points {
    rank: usize,
    numbers: Arc<Vec<u64>>,
    /// How many of the numbers come before the coordinates, as room for [`Points::prepend`].
    spare: usize,
}

impl Points {
    /// The points whose coordinates follow one another, `rank` for each.
    ///
    /// # Errors
    /// The rank is not from 1 to 32, or the last point is incomplete.
    pub fn new(rank: usize, coordinates: Vec<u64>) -> Result<Self, String> {
        if !(1..=MAX_RANK).contains(&rank) {
            return Err(format!("points have 1 to 32 coordinates, not {rank}"));
        }
        if !coordinates.len().is_multiple_of(rank) {
            return Err(format!("each point must have {rank} coordinates"));
        }
        Ok(Self { rank, numbers: Arc::new(coordinates), spare: 0 })
    }

    /// Adds the points of `other`, which has the same rank, after these.
    pub fn append(&mut self, other: &Self) {
        debug_assert_eq!(self.rank, other.rank);
        Arc::make_mut(&mut self.numbers).extend_from_slice(other.coordinates());
    }

    /// Adds the points of `other`, which has the same rank, before these.
    pub fn prepend(&mut self, other: &Self) {
        debug_assert_eq!(self.rank, other.rank);
        let (numbers, new) = (Arc::make_mut(&mut self.numbers), other.coordinates());
        if self.spare < new.len() {
            let more = numbers.len().max(new.len());
            numbers.splice(..0, std::iter::repeat_n(0, more));
            self.spare += more;
        }
        self.spare -= new.len();
        numbers[self.spare..][..new.len()].copy_from_slice(new);
    }

    /// The number of coordinates that each point has.
    #[inline]
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The number of points.
    #[inline]
    pub fn len(&self) -> usize {
        self.coordinates().len() / self.rank
    }

    /// Whether there is no point.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.coordinates().is_empty()
    }

    /// All coordinates, point after point.
    #[inline]
    pub fn coordinates(&self) -> &[u64] {
        &self.numbers[self.spare..]
    }

    /// Each point's coordinates.
    #[inline]
    pub fn iter(&self) -> std::slice::ChunksExact<'_, u64> {
        self.coordinates().chunks_exact(self.rank)
    }
}

impl PartialEq for Points {
    fn eq(&self, other: &Self) -> bool {
        self.rank == other.rank && self.coordinates() == other.coordinates()
    }
}

impl Eq for Points {}
