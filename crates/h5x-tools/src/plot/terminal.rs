//! Draws a figure in characters: a line in Braille dots, a heat map in blocks.

use super::figure::{Figure, Rgb, pixel_color};
use super::ruler::Ruler;
use super::scale::Scale;
use super::{Colors, Size, abridged};

const RESET: &str = "\x1b[0m";
/// From the least value to the greatest, where there are no colours.
const SHADES: [char; 9] = ['.', ':', '-', '=', '+', '*', '#', '%', '@'];
/// For negative infinity and for positive infinity.
const INFINITE: [char; 2] = ['▼', '▲'];
/// The bit of each dot of a Braille character, by row and column.
const DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

fn length(text: &str) -> usize {
    text.chars().count()
}

/// The cell, of `count`, that has this place.
fn cell(place: f64, count: usize) -> usize {
    ((place * count as f64) as usize).min(count - 1)
}

pub(super) fn draw(figure: &Figure, size: Size, colors: Colors) -> String {
    let (columns, notes) = (size.width as usize, figure.notes());
    // The title, two labels, the axis, the prompt, and perhaps a colour bar and notes.
    let others = 6 + if figure.down.is_some() { 4 } else { 0 } + usize::from(!notes.is_empty());
    let height = (size.height as usize).saturating_sub(others).max(4);
    let (side, points_down, side_label) = figure.side();
    let mut labels = vec![String::new(); height];
    for tick in side.ticks(height / 2) {
        labels[cell(if points_down { tick.place } else { 1.0 - tick.place }, height)] = tick.label;
    }
    let margin = labels.iter().map(|label| length(label)).max().unwrap_or(0) + 1;
    let width = columns.saturating_sub(margin + 2).max(8);
    let rows = match &figure.down {
        Some(down) => heat_map(figure, down, [width, height], colors),
        None => line_plot(figure, [width, height]),
    };
    let fitted = |text: &str, room| abridged(text, |text| length(text) <= room);
    let centered = |text| format!("{:margin$} {:^width$}", "", fitted(text, width));
    let mut lines = vec![centered(&figure.title), fitted(side_label, columns)];
    for (label, row) in labels.iter().zip(rows) {
        let edge = if label.is_empty() { '│' } else { '┤' };
        lines.push(format!("{label:>0$} {edge}{row}", margin - 1));
    }
    lines.extend(axis(figure.bottom(), '└', margin, width));
    lines.push(centered(&figure.across.label));
    if figure.down.is_some() {
        let places = (0..width).map(|at| (at as f32 + 0.5) / width as f32);
        let bar: String = places.map(|place| block([place; 2], colors)).collect();
        lines.push(format!("{:margin$} {bar}", ""));
        lines.extend(axis(figure.values, ' ', margin, width));
        lines.push(centered(&figure.label));
    }
    let note = |(stand_in, note): (f32, String)| match figure.down {
        Some(_) => format!("{} {note}", block([stand_in; 2], colors)),
        None => format!("{} {note}", block([stand_in; 2], Colors::None)),
    };
    let notes: Vec<_> = notes.into_iter().map(note).collect();
    lines.extend((!notes.is_empty()).then(|| format!("{:margin$} {}", "", notes.join("   "))));
    lines.iter().flat_map(|line| [line.trim_end_matches(' '), "\n"]).collect()
}

/// A level axis, and the line of its labels.
fn axis(scale: Scale, corner: char, margin: usize, width: usize) -> [String; 2] {
    let (mut rule, mut labels) = (vec!['─'; width], String::new());
    for tick in scale.ticks(width / 9) {
        let (at, size) = (cell(tick.place, width), length(&tick.label));
        let start = (margin + 1 + at)
            .saturating_sub(size / 2)
            .min((margin + 1 + width).saturating_sub(size));
        if let Some(gap) = start.checked_sub(length(&labels)).filter(|&gap| gap > 0) {
            labels += &format!("{:gap$}{}", "", tick.label);
            rule[at] = '┬';
        }
    }
    [format!("{:margin$}{corner}{}", "", String::from_iter(rule)), labels]
}

fn line_plot(figure: &Figure, [width, height]: [usize; 2]) -> Vec<String> {
    let (trace, mut dots) = (figure.trace(), vec![vec![0u8; width]; height]);
    let (across, down) = (2 * width, 4 * height);
    for line in &trace.lines {
        for (a, b) in line.iter().zip(line.iter().skip(1).chain(line.last())) {
            let steps =
                ((b[0] - a[0]).abs() * across as f64).max((b[1] - a[1]).abs() * down as f64);
            let steps = steps.ceil().clamp(1.0, (across + down) as f64);
            for part in (0..=steps as usize).map(|step| step as f64 / steps) {
                let x = cell(a[0] + part * (b[0] - a[0]), across);
                let y = cell(1.0 - a[1] - part * (b[1] - a[1]), down);
                dots[y / 4][x / 2] |= DOTS[y % 4][x % 2];
            }
        }
    }
    let braille = |&bits: &u8| char::from_u32(0x2800 + u32::from(bits)).filter(|_| bits > 0);
    let mut rows: Vec<Vec<_>> = dots
        .iter()
        .map(|row| row.iter().map(|bits| braille(bits).unwrap_or(' ')).collect())
        .collect();
    for ((places, sign), row) in trace.infinities.iter().zip(INFINITE).zip([height - 1, 0]) {
        places.iter().for_each(|&place| rows[row][cell(place, width)] = sign);
    }
    rows.into_iter().map(String::from_iter).collect()
}

fn heat_map(
    figure: &Figure,
    down: &Ruler,
    [width, height]: [usize; 2],
    colors: Colors,
) -> Vec<String> {
    // With colours, a character shows two pixels.
    let stacked = if colors == Colors::None { 1 } else { 2 };
    let pixels = figure.pixels(down, [width, stacked * height]);
    let row = |pixels: &[f32]| {
        let pairs = pixels[..width].iter().zip(&pixels[pixels.len() - width..]);
        pairs.map(|(&upper, &lower)| block([upper, lower], colors)).collect()
    };
    pixels.chunks_exact(stacked * width).map(row).collect()
}

fn block([upper, lower]: [f32; 2], colors: Colors) -> String {
    let code: fn(Rgb) -> String = match colors {
        Colors::None if upper.is_nan() => return " ".to_owned(),
        Colors::None if upper.is_infinite() => return INFINITE[usize::from(upper > 0.0)].into(),
        Colors::None => return SHADES[cell(upper.into(), SHADES.len())].into(),
        Colors::Palette => |color| format!("5;{}", in_palette(color)),
        Colors::All => |[r, g, b]| format!("2;{r};{g};{b}"),
    };
    format!("\x1b[38;{};48;{}m▀{RESET}", code(pixel_color(upper)), code(pixel_color(lower)))
}

/// The nearest colour in xterm's cube, whose six levels are 0, 95, 135 and so on.
fn in_palette(color: Rgb) -> u8 {
    let [r, g, b] = color.map(|it| if it < 48 { 0 } else { (it.max(75) - 35) / 40 });
    16 + 36 * r + 6 * g + b
}
