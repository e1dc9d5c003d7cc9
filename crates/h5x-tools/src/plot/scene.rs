//! Lays a figure out as shapes, for PNG and SVG alike. Units are pixels, from the top left.

use super::figure::{Figure, INFINITE, Rgb, color, pixel_color};
use super::ruler::Ruler;
use super::scale::Tick;
use super::{Size, abridged, font};

const INK: Rgb = [0x26, 0x2b, 0x33];
const GRID: Rgb = [0xe6, 0xe8, 0xec];
const LINE: Rgb = [0x1f, 0x66, 0xb5];
/// A line with at most this many points also marks each.
const FEW_POINTS: usize = 60;
/// The middle of digits and capitals is so far above the baseline, in sizes of the font.
const HALF_HEIGHT: f32 = 0.36;

pub(super) type Point = [f32; 2];

pub(super) enum Shape {
    Line {
        points: Vec<Point>,
        width: f32,
        color: Rgb,
    },
    Dot {
        center: Point,
        radius: f32,
        color: Rgb,
    },
    Text(Text),
    /// Pixels, row by row.
    Image {
        corner: Point,
        width: usize,
        pixels: Vec<Rgb>,
    },
}

pub(super) struct Text {
    pub text: String,
    /// A point on the baseline.
    pub at: Point,
    pub anchor: Anchor,
    pub size: f32,
    /// Whether it reads upwards.
    pub is_turned: bool,
    pub color: Rgb,
}

/// Which part of a text lies at its point.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// The area within the axes. Its sides are whole numbers.
#[derive(Clone, Copy, Default)]
struct Frame {
    left: f32,
    top: f32,
    width: f32,
    height: f32,
}

impl Frame {
    /// The point at these places, which grow to the right and upwards.
    fn point(&self, [x, y]: [f64; 2]) -> Point {
        [self.left + x as f32 * self.width, self.top + (1.0 - y as f32) * self.height]
    }
}

struct Layout<'a> {
    figure: &'a Figure,
    /// The size of the labels' font, by which all else is measured.
    em: f32,
    frame: Frame,
    shapes: Vec<Shape>,
}

pub(super) fn lay_out(figure: &Figure, size: Size) -> Vec<Shape> {
    let (width, height) = (size.width as f32, size.height as f32);
    let em = (width / 70.0).min(height / 44.0).max(9.0).round();
    let notes = figure.notes();
    let (top, below) = (3.0 * em, if notes.is_empty() { 4.0 * em } else { 5.5 * em });
    let upright_ticks = ((height - top - below) / (4.0 * em)) as usize;

    let (side, points_down, side_label) = figure.side();
    let mut side_ticks = side.ticks(upright_ticks);
    side_ticks.iter_mut().filter(|_| points_down).for_each(|tick| tick.place = 1.0 - tick.place);
    let bar_ticks = figure.values.ticks(upright_ticks);
    let left = (widest(&side_ticks, em) + 3.4 * em).round();
    let right = if figure.down.is_some() { widest(&bar_ticks, em) + 6.0 * em } else { 3.0 * em };
    let (room, tall) = ((width - left - right).round().max(em), (height - top - below).round());
    let frame = squared(figure, Frame { left, top, width: room, height: tall });

    let mut layout = Layout { figure, em, frame, shapes: Vec::new() };
    let bottom_ticks = layout.bottom_ticks();
    match &figure.down {
        Some(down) => layout.heat_map(down, &bar_ticks),
        None => layout.line_plot(&bottom_ticks, &side_ticks),
    }
    layout.axes(&bottom_ticks, &side_ticks, side_label);
    let middle = frame.left + frame.width / 2.0;
    let room = 2.0 * middle.min(width - middle) - em;
    layout.caption(&figure.title, [middle, frame.top - 1.1 * em], 1.15, room);
    layout.caption(&figure.across.label, [middle, frame.top + frame.height + 3.1 * em], 1.0, room);
    layout.notes(notes);
    layout.shapes
}

fn widest(ticks: &[Tick], em: f32) -> f32 {
    ticks.iter().map(|tick| font::width(&tick.label, em)).fold(0.0, f32::max)
}

/// Gives the elements of an image equal sides, unless that would leave little of the frame.
fn squared(figure: &Figure, frame: Frame) -> Frame {
    let Some(down) = figure.down.as_ref().filter(|it| it.is_index && figure.across.is_index) else {
        return frame;
    };
    let aspect = (figure.across.over_cells().span() / down.over_cells().span()) as f32;
    let width = frame.width.min(frame.height * aspect).round();
    let height = frame.height.min(frame.width / aspect).round();
    if width * height < 0.4 * frame.width * frame.height {
        return frame;
    }
    let left = frame.left + ((frame.width - width) / 2.0).round();
    Frame { left, top: frame.top + ((frame.height - height) / 2.0).round(), width, height }
}

impl Layout<'_> {
    /// As many ticks as leave room between their labels.
    fn bottom_ticks(&self) -> Vec<Tick> {
        let fits = |ticks: &Vec<Tick>| {
            let room = f64::from((widest(ticks, self.em) + 2.0 * self.em) / self.frame.width);
            ticks.is_sorted_by(|a, b| a.place + room < b.place)
        };
        let bottom = self.figure.bottom();
        (3..=10).rev().map(|most| bottom.ticks(most)).find(fits).unwrap_or_else(|| bottom.ticks(0))
    }

    /// A thin line between whole pixels, which keeps it sharp.
    fn rule(&mut self, points: &[Point], color: Rgb) {
        let width = (self.em / 16.0).round().max(1.0);
        let points = points.iter().map(|point| point.map(|it| it.round() - width / 2.0)).collect();
        self.shapes.push(Shape::Line { points, width, color });
    }

    fn outline(&mut self, frame: Frame) {
        let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
        self.rule(&corners.map(|corner| frame.point(corner)), INK);
    }

    fn text(&self, text: String, at: Point, anchor: Anchor) -> Text {
        Text { text, at, anchor, size: self.em, is_turned: false, color: INK }
    }

    fn caption(&mut self, text: &str, at: Point, size: f32, room: f32) {
        let size = size * self.em;
        let text = abridged(text, |text| font::width(text, size) <= room);
        self.shapes.push(Shape::Text(Text { size, ..self.text(text, at, Anchor::Middle) }));
    }

    /// Ticks and their label beside the upright edge at `x`, on the side that `way` leads to.
    fn upright_axis(&mut self, ticks: &[Tick], label: &str, x: f32, way: f32) {
        let (em, anchor) = (self.em, if way < 0.0 { Anchor::End } else { Anchor::Start });
        for tick in ticks {
            let y = self.frame.point([0.0, tick.place])[1];
            self.rule(&[[x, y], [x + way * 0.35 * em, y]], INK);
            let at = [x + way * 0.65 * em, y + HALF_HEIGHT * em];
            self.shapes.push(Shape::Text(self.text(tick.label.clone(), at, anchor)));
        }
        let x = x + way * (widest(ticks, em) + 1.9 * em) + HALF_HEIGHT * em;
        let label = abridged(label, |text| font::width(text, em) <= self.frame.height + 5.0 * em);
        let text = self.text(label, [x, self.frame.point([0.0, 0.5])[1]], Anchor::Middle);
        self.shapes.push(Shape::Text(Text { is_turned: true, ..text }));
    }

    fn axes(&mut self, bottom: &[Tick], side: &[Tick], side_label: &str) {
        self.outline(self.frame);
        for tick in bottom {
            let [x, y] = self.frame.point([tick.place, 0.0]);
            self.rule(&[[x, y], [x, y + 0.35 * self.em]], INK);
            let text = self.text(tick.label.clone(), [x, y + 1.45 * self.em], Anchor::Middle);
            self.shapes.push(Shape::Text(text));
        }
        self.upright_axis(side, side_label, self.frame.left, -1.0);
    }

    fn line_plot(&mut self, bottom: &[Tick], side: &[Tick]) {
        let (frame, em, trace) = (self.frame, self.em, self.figure.trace());
        let upright = bottom.iter().map(|tick| [[tick.place, 0.0], [tick.place, 1.0]]);
        for ends in upright.chain(side.iter().map(|tick| [[0.0, tick.place], [1.0, tick.place]])) {
            self.rule(&ends.map(|end| frame.point(end)), GRID);
        }
        let count = self.figure.across.len();
        let width = em * if count as f32 > frame.width / 2.0 { 0.07 } else { 0.11 };
        for line in trace.lines {
            let points: Vec<_> = line.into_iter().map(|place| frame.point(place)).collect();
            if count <= FEW_POINTS || points.len() == 1 {
                let radius = em * if count <= FEW_POINTS { 0.2 } else { 0.12 };
                self.shapes.extend(points.iter().map(|&center| Shape::Dot {
                    center,
                    radius,
                    color: LINE,
                }));
            }
            self.shapes.push(Shape::Line { points, width, color: LINE });
        }
        for ((places, color), y) in trace.infinities.into_iter().zip(INFINITE).zip([0.0, 1.0]) {
            let dot = |x| Shape::Dot { center: frame.point([x, y]), radius: 0.28 * em, color };
            self.shapes.extend(places.into_iter().map(dot));
        }
    }

    fn heat_map(&mut self, down: &Ruler, bar_ticks: &[Tick]) {
        let frame = self.frame;
        let [width, height] = [frame.width, frame.height].map(|side| side as usize);
        let pixels = self.figure.pixels(down, [width, height]).into_iter().map(pixel_color);
        self.shapes.push(Shape::Image {
            corner: [frame.left, frame.top],
            width,
            pixels: pixels.collect(),
        });

        let left = frame.left + frame.width + (1.2 * self.em).round();
        let bar = Frame { left, width: (1.3 * self.em).round(), ..frame };
        let row = |y| vec![color(1.0 - (y as f64 + 0.5) / height as f64); bar.width as usize];
        let pixels = (0..height).flat_map(row).collect();
        self.shapes.push(Shape::Image {
            corner: [left, bar.top],
            width: bar.width as usize,
            pixels,
        });
        self.outline(bar);
        self.upright_axis(bar_ticks, &self.figure.label, left + bar.width, 1.0);
    }

    fn notes(&mut self, notes: Vec<(f32, String)>) {
        let (em, size) = (self.em, 0.9 * self.em);
        let (mut x, y) = (self.frame.left, self.frame.top + self.frame.height + 4.7 * em);
        for (stand_in, note) in notes {
            // What is missing from a line is only a gap.
            if self.figure.down.is_some() || !stand_in.is_nan() {
                let (center, color) =
                    ([x + 0.35 * em, y - HALF_HEIGHT * size], pixel_color(stand_in));
                self.shapes.push(Shape::Dot { center, radius: 0.35 * em, color });
                x += em;
            }
            let width = font::width(&note, size);
            self.shapes.push(Shape::Text(Text { size, ..self.text(note, [x, y], Anchor::Start) }));
            x += width + 1.5 * em;
        }
    }
}
