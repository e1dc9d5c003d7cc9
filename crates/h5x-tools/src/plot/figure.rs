//! All that a plot shows, whatever it is drawn on.

use h5x_core::{ErrorKind, Result, printable};

use super::grid::{Bins, Cell, Grid, Oddities};
use super::ruler::Ruler;
use super::samples::Samples;
use super::scale::Scale;
use super::{Options, meaning};
use crate::subset::{Subset, Traversal};

/// The most cells of a heat map along each side.
const MOST_CELLS: usize = 1400;
/// The most cells of a line.
const MOST_POINTS: usize = 4096;

pub(super) type Rgb = [u8; 3];

pub(super) const MISSING: Rgb = [0xe4, 0xe4, 0xe4];
/// For negative infinity and for positive infinity. Neither is among the colours of values.
pub(super) const INFINITE: [Rgb; 2] = [[0, 0, 0], [0xe8, 0x28, 0x3c]];

pub(super) struct Figure {
    pub title: String,
    /// What the values are.
    pub label: String,
    pub across: Ruler,
    /// Only a heat map has one.
    pub down: Option<Ruler>,
    pub values: Scale,
    grid: Grid,
}

/// A line plot, in places from 0 to 1 that grow to the right and upwards.
#[derive(Default)]
pub(super) struct Trace {
    /// The stretches between gaps.
    pub lines: Vec<Vec<[f64; 2]>>,
    /// Where there are negative infinities, and positive ones.
    pub infinities: [Vec<f64>; 2],
}

/// The colour of a place on the scale of values.
pub(super) fn color(place: f64) -> Rgb {
    colorous::VIRIDIS.eval_continuous(place.clamp(0.0, 1.0)).as_array()
}

impl Figure {
    pub(super) fn read(subset: &Subset, options: &Options) -> Result<Self> {
        let (dataset, samples) = (subset.dataset(), Samples::new(subset, options.raw)?);
        if subset.shape().contains(&0) {
            return Err(subset.error(ErrorKind::Shape, "there is no element to plot"));
        }
        let axes: Vec<_> = subset.axes().filter(|axis| axis.count > 1).collect();
        let ruler = |at: usize, most| -> Result<_> {
            let bins = Bins::new(axes[at].count, most);
            Ok((bins, Ruler::new(dataset, *axes[at], bins, options.raw)?))
        };
        let one = Bins::new(1, 1);
        let ((columns, across), down) = match axes.len() {
            0 => ((one, Ruler::point()), None),
            1 => (ruler(0, MOST_POINTS)?, None),
            2 => (ruler(1, MOST_CELLS)?, Some(ruler(0, MOST_CELLS)?)),
            _ => {
                let (shape, picks) = (subset.shape(), "0, ".repeat(subset.shape().len() - 2));
                let message = format!(
                    "a plot has one or two dimensions, not {shape:?}; add a slice such as [{picks}:, :]"
                );
                return Err(subset.error(ErrorKind::Shape, message));
            }
        };
        let rows = down.as_ref().map_or(one, |(bins, _)| *bins);
        let mut grid = Grid::new(rows, columns, options.logarithmic);
        samples.read(Traversal::Chunks, |start, values| grid.add(start, values))?;
        let values = value_scale(&grid, options);
        let padding = [options.least, options.greatest].map(|end| end.is_none() && down.is_none());
        let file = dataset.file().path().and_then(|path| path.file_name());
        let file = file.map(|name| printable(name.as_encoded_bytes()) + ": ").unwrap_or_default();
        let name = samples.name();
        Ok(Self {
            title: options
                .title
                .as_ref()
                .map_or_else(|| file + &printable(subset.text()), |it| printable(it.as_bytes())),
            label: if options.raw || samples.is_member() {
                name
            } else {
                meaning::label(dataset, &name)?
            },
            across,
            down: down.map(|(_, ruler)| ruler),
            values: values.padded(padding),
            grid,
        })
    }

    /// The scale along the bottom.
    pub(super) fn bottom(&self) -> Scale {
        match self.down {
            Some(_) => self.across.over_cells(),
            None => self.across.over_points().padded([true; 2]),
        }
    }

    /// The scale along the left side, whether it grows downwards, and its label.
    pub(super) fn side(&self) -> (Scale, bool, &str) {
        match &self.down {
            Some(ruler) => (ruler.over_cells(), ruler.points_down, &ruler.label),
            None => (self.values, false, &self.label),
        }
    }

    /// The line, which runs through the extremes of every cell, and stays within the frame.
    pub(super) fn trace(&self) -> Trace {
        let (bottom, mut trace, mut line) =
            (self.bottom(), Trace::default(), Vec::<[f64; 2]>::new());
        for (bin, cell) in self.grid.cells.iter().enumerate() {
            let x = bottom.place(self.across.middle(bin));
            for (places, is_there) in trace.infinities.iter_mut().zip(cell.infinite) {
                places.extend(is_there.then_some(x));
            }
            if cell.count == 0 {
                trace.lines.push(std::mem::take(&mut line));
                continue;
            }
            let [low, high] = [cell.low, cell.high].map(|it| self.values.place(it).clamp(0.0, 1.0));
            let from_above = line.last().is_some_and(|last| last[1] > low.midpoint(high));
            line.extend(if from_above { [high, low] } else { [low, high] }.map(|y| [x, y]));
        }
        trace.lines.push(line);
        trace.lines.retain(|line| !line.is_empty());
        trace.lines.iter_mut().for_each(Vec::dedup);
        trace
    }

    /// The place on the scale of values for each pixel of a heat map, row by row from the top.
    /// It is NaN or infinite where the value is.
    pub(super) fn pixels(&self, down: &Ruler, [width, height]: [usize; 2]) -> Vec<f32> {
        let (columns, mut rows) = (self.across.pixels(width), down.pixels(height));
        if !down.points_down {
            rows.reverse();
        }
        let pixel = |rows, columns| match self.grid.merged(rows, columns).outstanding() {
            value if value.is_finite() => self.values.place(value).clamp(0.0, 1.0) as f32,
            value => value as f32,
        };
        rows.iter()
            .flat_map(|row| columns.iter().map(|it| pixel(row.clone(), it.clone())))
            .collect()
    }

    /// What is said of each kind of value that has no place on the scale, with a stand-in for it.
    pub(super) fn notes(&self) -> Vec<(f32, String)> {
        let Oddities { missing, infinite, below_logarithm } = self.grid.oddities;
        [
            (f32::NAN, missing, "missing"),
            (f32::NAN, below_logarithm, "not positive"),
            (f32::INFINITY, infinite[1], "at +∞"),
            (f32::NEG_INFINITY, infinite[0], "at −∞"),
        ]
        .into_iter()
        .filter(|&(_, count, _)| count > 0)
        .map(|(stand_in, count, what)| (stand_in, format!("{count} {what}")))
        .collect()
    }
}

/// The colour of one of [`Figure::pixels`].
pub(super) fn pixel_color(place: f32) -> Rgb {
    match place {
        _ if place.is_nan() => MISSING,
        _ if place.is_infinite() => INFINITE[usize::from(place > 0.0)],
        _ => color(place.into()),
    }
}

fn value_scale(grid: &Grid, options: &Options) -> Scale {
    let all = grid.cells.iter().fold(Cell::EMPTY, Cell::merged);
    let (low, high) = if all.count > 0 { (all.low, all.high) } else { (1.0, 1.0) };
    let low = options.least.unwrap_or(options.greatest.map_or(low, |greatest| low.min(greatest)));
    Scale::new(low, options.greatest.unwrap_or(high.max(low)), options.logarithmic)
}
