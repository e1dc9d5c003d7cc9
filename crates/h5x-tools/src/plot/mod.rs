//! Draws a part of a dataset: one dimension as a line, two as a heat map.

mod figure;
mod font;
mod grid;
mod meaning;
mod png;
mod ruler;
mod samples;
mod scale;
mod scene;
mod svg;
mod terminal;

use std::ops::RangeInclusive;

use h5x_core::Result;

use self::figure::Figure;
use crate::invalid;
use crate::subset::Subset;

/// The pixels that a side of a picture may have.
const PIXELS: RangeInclusive<u32> = 200..=4096;
/// The characters that a side of a plot in text may have.
const CHARACTERS: RangeInclusive<u32> = 1..=1000;
/// No label has room for more characters.
const LONGEST_LABEL: usize = 300;

/// What a plot is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Pixels.
    Png,
    /// Lines and text, around the pixels of a heat map.
    Svg,
    /// Characters, for a terminal.
    Text,
}

impl Format {
    /// Each format's names, which are also the extensions of its files.
    pub const NAMES: [(&str, Self); 4] =
        [("png", Self::Png), ("svg", Self::Svg), ("text", Self::Text), ("txt", Self::Text)];
}

/// The colours that a terminal can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colors {
    /// None, so a heat map is drawn in shades of characters.
    #[default]
    None,
    /// The 256 of xterm.
    Palette,
    /// Any.
    All,
}

/// A size in pixels, or for text in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
}

/// How a plot looks.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// By default 1200 by 750 pixels, or 80 by 24 characters.
    pub size: Option<Size>,
    /// By default the names of the file and the subset.
    pub title: Option<String>,
    /// The low end of the scale of values, if it is not to be the least value.
    pub least: Option<f64>,
    /// Its high end, if it is not to be the greatest value.
    pub greatest: Option<f64>,
    /// Whether that scale is logarithmic.
    pub logarithmic: bool,
    /// Whether attributes and dimension scales are ignored.
    pub raw: bool,
    /// The colours that text may use.
    pub colors: Colors,
}

/// The bytes of a plot of `subset`, which is read once and in bounded memory.
pub fn plot(subset: &Subset, format: Format, options: &Options) -> Result<Vec<u8>> {
    let (usual, sides) = match format {
        Format::Text => (Size { width: 80, height: 24 }, CHARACTERS),
        _ => (Size { width: 1200, height: 750 }, PIXELS),
    };
    let size = options.size.unwrap_or(usual);
    if !sides.contains(&size.width) || !sides.contains(&size.height) {
        return Err(invalid(format!("a side must be from {} to {}", sides.start(), sides.end())));
    }
    let floor = if options.logarithmic { 0.0 } else { f64::NEG_INFINITY };
    let bounds = [floor].into_iter().chain(options.least).chain(options.greatest);
    if !bounds.chain([f64::INFINITY]).is_sorted_by(|a, b| a < b) {
        return Err(invalid(
            "the ends of the scale must be finite and in order, and positive if it is logarithmic",
        ));
    }
    let figure = Figure::read(subset, options)?;
    Ok(match format {
        Format::Png => png::draw(&scene::lay_out(&figure, size), size)?,
        Format::Svg => svg::draw(&scene::lay_out(&figure, size), size)?,
        Format::Text => terminal::draw(&figure, size, options.colors).into_bytes(),
    })
}

/// As much of `text` as `fits`. Its middle goes first, since units and slices come last.
fn abridged(text: &str, fits: impl Fn(&str) -> bool) -> String {
    let characters: Vec<_> = text.chars().collect();
    if characters.len() <= LONGEST_LABEL && fits(text) {
        return text.to_owned();
    }
    let cut = |kept: usize| {
        let (start, end) =
            (&characters[..kept / 2], &characters[characters.len() - kept.div_ceil(2)..]);
        start.iter().chain(&['…']).chain(end).collect::<String>()
    };
    (0..characters.len().min(LONGEST_LABEL))
        .rev()
        .map(cut)
        .find(|text| fits(text))
        .unwrap_or_default()
}
