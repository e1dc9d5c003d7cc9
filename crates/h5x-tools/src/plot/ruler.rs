//! The coordinates along one dimension of a plot.

use std::ops::Range;

use h5x_core::{Dataset, Result};

use super::grid::Bins;
use super::meaning::{self, Dimension};
use super::samples::Samples;
use super::scale::Scale;
use crate::subset::{Axis, Subset, Traversal};

pub(super) struct Ruler {
    pub label: String,
    /// The coordinates of the first and the last element of each bin. They only rise or only fall.
    bounds: Vec<[f64; 2]>,
    pub is_index: bool,
    /// Whether coordinates grow downwards where the ruler is upright, as the rows of an image do.
    pub points_down: bool,
}

impl Ruler {
    /// The ruler for a single value.
    pub(super) fn point() -> Self {
        Self { label: String::new(), bounds: vec![[0.0; 2]], is_index: true, points_down: true }
    }

    /// The dimension's scale, if it has one that is in order; otherwise its indices.
    pub(super) fn new(dataset: &Dataset, axis: Axis, bins: Bins, raw: bool) -> Result<Self> {
        let Dimension { name, scale } =
            if raw { Dimension::default() } else { Dimension::of(dataset, axis.dimension)? };
        let generic = format!("dimension {}", axis.dimension);
        if let Some(scale) = scale
            && let Some(bounds) = coordinates(&Subset::along(scale.clone(), axis), bins)?
        {
            let label = meaning::label(&scale, &name.unwrap_or(generic))?;
            let points_down = meaning::points_down(&scale)?;
            return Ok(Self { label, bounds, is_index: false, points_down });
        }
        let bounds =
            |bin| [bins.start(bin), bins.start(bin + 1) - 1].map(|at| axis.index(at) as f64);
        Ok(Self {
            label: format!("{} (index)", name.unwrap_or(generic)),
            bounds: (0..bins.count).map(bounds).collect(),
            is_index: true,
            points_down: true,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.bounds.len()
    }

    pub(super) fn middle(&self, bin: usize) -> f64 {
        self.bounds[bin][0].midpoint(self.bounds[bin][1])
    }

    /// Where `bin` meets the one before it. The outermost reach as far outwards as inwards.
    fn edge(&self, bin: usize) -> f64 {
        let between = |bin: usize| self.bounds[bin - 1][1].midpoint(self.bounds[bin][0]);
        let last = self.len() - 1;
        let edge = match bin {
            0 => self.bounds[0][0] - (between(1) - self.bounds[0][1]),
            _ if bin > last => self.bounds[last][1] + (self.bounds[last][0] - between(last)),
            _ => between(bin),
        };
        edge.clamp(f64::MIN, f64::MAX)
    }

    fn between(&self, a: f64, b: f64) -> Scale {
        let scale = Scale::new(a.min(b), a.max(b), false);
        if self.is_index { scale.of_indices() } else { scale }
    }

    /// The scale from the first element to the last.
    pub(super) fn over_points(&self) -> Scale {
        self.between(self.bounds[0][0], self.bounds[self.len() - 1][1])
    }

    /// The scale over the whole of every bin, of which there are at least two.
    pub(super) fn over_cells(&self) -> Scale {
        self.between(self.edge(0), self.edge(self.len()))
    }

    /// The bins that each of `count` pixels shows, from the low end on. No bin is left out.
    pub(super) fn pixels(&self, count: usize) -> Vec<Range<usize>> {
        let scale = self.over_cells();
        let place = |value| scale.place(value) * count as f64;
        let mut pixels = vec![0..0; count];
        for bin in 0..self.len() {
            let (a, b) = (place(self.edge(bin)), place(self.edge(bin + 1)));
            let mut covered = a.min(b).round() as usize..(a.max(b).round() as usize).min(count);
            if covered.is_empty() {
                let nearest = (a.midpoint(b) as usize).min(count - 1);
                covered = nearest..nearest + 1;
            }
            for pixel in &mut pixels[covered] {
                *pixel = if pixel.end == 0 { bin } else { pixel.start }..bin + 1;
            }
        }
        pixels
    }
}

/// The bounds of each bin, if all of `scale` is finite and strictly in order.
fn coordinates(scale: &Subset, bins: Bins) -> Result<Option<Vec<[f64; 2]>>> {
    let mut bounds = Vec::<[f64; 2]>::with_capacity(bins.count);
    let (mut rises, mut falls, mut next_start) = (true, true, 0);
    Samples::new(scale, false)?.read(Traversal::Elements, |[_, first], values| {
        for (position, &value) in (first..).zip(values) {
            let before = bounds.last().map(|bound| bound[1]);
            rises &= value.is_finite() && before.is_none_or(|before| before < value);
            falls &= value.is_finite() && before.is_none_or(|before| before > value);
            match bounds.last_mut().filter(|_| position < next_start) {
                Some(bound) => bound[1] = value,
                None => {
                    bounds.push([value; 2]);
                    next_start = bins.start(bounds.len());
                }
            }
        }
    })?;
    Ok((rises || falls).then_some(bounds))
}
