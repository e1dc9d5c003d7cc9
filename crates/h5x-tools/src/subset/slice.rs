//! Slices as NumPy writes them.

use h5x_core::format::Span;

/// One of the comma-separated parts of a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Item {
    Index(i128),
    Range { start: Option<i128>, stop: Option<i128>, step: i128 },
    Ellipsis,
}

/// The indices that are taken along one dimension of a dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Axis {
    /// Which of the dataset's dimensions this is.
    pub dimension: usize,
    start: i128,
    step: i128,
    pub count: u64,
    /// Whether the dimension remains, as it does unless one index picks from it.
    pub is_kept: bool,
}

/// Parses what stands between the brackets.
pub(super) fn parse(text: &str) -> Result<Vec<Item>, String> {
    // Word processors and web pages put these in place of what was typed.
    let text = text.replace('…', "...").replace(['−', '–'], "-");
    let text = text.trim();
    let text = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    match text.trim() {
        "" => Ok(Vec::new()),
        text => text.strip_suffix(',').unwrap_or(text).split(',').map(item).collect(),
    }
}

fn item(text: &str) -> Result<Item, String> {
    let number = |text: &str| match text.trim() {
        "" | "None" => Ok(None),
        digits if digits.starts_with(['"', '\'']) => {
            Err("a slice takes no member's name; --field does".to_owned())
        }
        digits => {
            let number = digits.replace('_', "").parse::<i128>().ok();
            let number = number.filter(|number| number.unsigned_abs() <= u64::MAX.into());
            number.map(Some).ok_or_else(|| format!("{digits:?} is no whole number within 64 bits"))
        }
    };
    let range = |start, stop, step| match number(step)?.unwrap_or(1) {
        0 => Err("a step cannot be zero".to_owned()),
        step => Ok(Item::Range { start: number(start)?, stop: number(stop)?, step }),
    };
    match text.trim().split(':').collect::<Vec<_>>()[..] {
        ["..."] => Ok(Item::Ellipsis),
        [index] => number(index)?.map(Item::Index).ok_or_else(|| "an index is missing".to_owned()),
        [start, stop] => range(start, stop, ""),
        [start, stop, step] => range(start, stop, step),
        _ => Err(format!("{:?} has more parts than start:stop:step", text.trim())),
    }
}

/// Narrows the kept ones of `axes`.
pub(super) fn apply(axes: &mut [Axis], items: &[Item]) -> Result<(), String> {
    let mut kept: Vec<_> = axes.iter_mut().filter(|axis| axis.is_kept).collect();
    let mut sides = items.split(|item| *item == Item::Ellipsis);
    let (leading, trailing) = (sides.next().unwrap_or(&[]), sides.next().unwrap_or(&[]));
    let (given, rank) = (leading.len() + trailing.len(), kept.len());
    if sides.next().is_some() {
        return Err("a slice can have only one \"...\"".to_owned());
    } else if given > rank {
        return Err(format!(
            "the slice has more parts ({given}) than there are dimensions ({rank})"
        ));
    }
    let positions = (0..leading.len()).chain(rank - trailing.len()..rank);
    positions.zip(leading.iter().chain(trailing)).try_for_each(|(at, &item)| kept[at].narrow(item))
}

impl Axis {
    pub(super) fn whole(dimension: usize, count: u64) -> Self {
        Self { dimension, start: 0, step: 1, count, is_kept: true }
    }

    fn narrow(&mut self, item: Item) -> Result<(), String> {
        let length = i128::from(self.count);
        let from_end = |index: i128| if index < 0 { index + length } else { index };
        let (start, count, step) = match item {
            Item::Ellipsis => return Ok(()),
            Item::Index(index) if (0..length).contains(&from_end(index)) => {
                self.is_kept = false;
                (from_end(index), 1, 1)
            }
            Item::Index(index) => {
                let dimension = self.dimension;
                return Err(format!(
                    "index {index} is outside dimension {dimension}, of length {length}"
                ));
            }
            Item::Range { start, stop, step } => {
                let (low, high) = if step > 0 { (0, length) } else { (-1, length - 1) };
                let (first, end) = if step > 0 { (low, high) } else { (high, low) };
                let clamped = |bound| from_end(bound).clamp(low, high);
                let (start, stop) = (start.map_or(first, clamped), stop.map_or(end, clamped));
                let distance = ((stop - start) * step.signum()).max(0);
                (start, (distance + step.abs() - 1) / step.abs(), step)
            }
        };
        // Without these bounds, a chain of slices could overflow.
        self.start += if count > 0 { start * self.step } else { 0 };
        self.step = if count > 1 { self.step * step } else { 1 };
        self.count = count as u64;
        Ok(())
    }

    /// The dataset's index for this position in the slice.
    #[inline]
    pub(crate) fn index(&self, position: u64) -> u64 {
        (self.start + i128::from(position) * self.step) as u64
    }

    /// The part whose indices are below `bound`, and the rest.
    pub(super) fn split_at_index(self, bound: u64) -> (Self, Self) {
        let (bound, stride) = (i128::from(bound), self.step.abs());
        let distance = if self.is_reversed() { self.start + 1 - bound } else { bound - self.start };
        let leading = ((distance + stride - 1) / stride).clamp(0, self.count.into());
        let (start, count) = (self.start + leading * self.step, self.count - leading as u64);
        let (first, second) =
            (Self { count: leading as u64, ..self }, Self { start, count, ..self });
        if self.is_reversed() { (second, first) } else { (first, second) }
    }

    pub(crate) fn stride(&self) -> u64 {
        self.step.unsigned_abs() as u64
    }

    pub(super) fn is_reversed(&self) -> bool {
        self.step < 0
    }

    /// The indices for `count` positions from `first` on, in ascending order.
    pub(super) fn span(&self, first: u64, count: u64) -> Span {
        let start = self.index(first).min(self.index(first + count - 1));
        match self.stride() {
            1 => Span::range(start, count),
            stride => Span { start, stride, count, block: 1 },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn indices(slices: &[&str]) -> Result<Vec<Vec<u64>>, String> {
        let mut axes = [Axis::whole(0, 6), Axis::whole(1, 2)];
        slices.iter().try_for_each(|slice| apply(&mut axes, &parse(slice)?))?;
        Ok(axes.iter().map(|axis| (0..axis.count).map(|at| axis.index(at)).collect()).collect())
    }

    #[test]
    fn slices_take_what_numpy_takes() {
        for (slices, rows, columns) in [
            (&["()"][..], &[0, 1, 2, 3, 4, 5][..], &[0, 1][..]),
            (&["-1"], &[5], &[0, 1]),
            (&[" 1 : 100 : 2 , "], &[1, 3, 5], &[0, 1]),
            (&["…, −1"], &[0, 1, 2, 3, 4, 5], &[1]),
            (&["-2:, ..., ::-1"], &[4, 5], &[1, 0]),
            (&["100:-100:-4"], &[5, 1], &[0, 1]),
            (&["4:1"], &[], &[0, 1]),
            (&["None:1_0:+5"], &[0, 5], &[0, 1]),
            (&["::-1", "1::2", "1", "0"], &[2], &[0]),
        ] {
            assert_eq!(indices(slices).unwrap(), [rows, columns], "{slices:?}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (slice, complaint) in [
            ("6", "index 6 is outside dimension 0, of length 6"),
            (":,-3", "index -3 is outside dimension 1"),
            ("0,0,0", "more parts (3)"),
            ("...,...", "only one"),
            ("::0", "zero"),
            ("1.5", "no whole number"),
            (",1", "missing"),
            ("1:2:3:4", "start:stop:step"),
            ("'x'", "--field"),
        ] {
            assert!(indices(&[slice]).unwrap_err().contains(complaint), "{slice}");
        }
    }
}
