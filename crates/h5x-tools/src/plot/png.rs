//! Draws shapes as pixels.

use std::io;

use tiny_skia::{
    Color, FillRule, IntSize, LineCap, LineJoin, Paint, PathBuilder, Pixmap, PixmapPaint, Stroke,
    Transform,
};

use super::figure::Rgb;
use super::scene::{Anchor, Point, Shape, Text};
use super::{Size, font};

pub(super) fn draw(shapes: &[Shape], size: Size) -> io::Result<Vec<u8>> {
    let mut canvas = Pixmap::new(size.width, size.height).ok_or_else(no_pixels)?;
    canvas.fill(Color::WHITE);
    for shape in shapes {
        match shape {
            Shape::Line { points, width, color } => line(&mut canvas, points, *width, *color),
            &Shape::Dot { center: [x, y], radius, color } => {
                fill(
                    &mut canvas,
                    PathBuilder::from_circle(x, y, radius),
                    color,
                    Transform::identity(),
                );
            }
            Shape::Text(it) => text(&mut canvas, it),
            Shape::Image { corner: [x, y], width, pixels } => {
                let (image, paint) = (pixmap(*width, pixels)?, PixmapPaint::default());
                canvas.draw_pixmap(
                    *x as i32,
                    *y as i32,
                    image.as_ref(),
                    &paint,
                    Transform::identity(),
                    None,
                );
            }
        }
    }
    canvas.encode_png().map_err(io::Error::other)
}

/// These pixels as a file of their own.
pub(super) fn encode(width: usize, pixels: &[Rgb]) -> io::Result<Vec<u8>> {
    pixmap(width, pixels)?.encode_png().map_err(io::Error::other)
}

fn no_pixels() -> io::Error {
    io::Error::other("the picture has no pixels")
}

fn pixmap(width: usize, pixels: &[Rgb]) -> io::Result<Pixmap> {
    let bytes = pixels.iter().flat_map(|&[r, g, b]| [r, g, b, u8::MAX]).collect();
    let size = IntSize::from_wh(width as u32, (pixels.len() / width.max(1)) as u32);
    size.and_then(|size| Pixmap::from_vec(bytes, size)).ok_or_else(no_pixels)
}

fn paint([r, g, b]: Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(r, g, b, u8::MAX);
    paint
}

fn fill(canvas: &mut Pixmap, path: Option<tiny_skia::Path>, color: Rgb, transform: Transform) {
    if let Some(path) = path.and_then(|path| path.transform(transform)) {
        canvas.fill_path(&path, &paint(color), FillRule::Winding, Transform::identity(), None);
    }
}

fn line(canvas: &mut Pixmap, points: &[Point], width: f32, color: Rgb) {
    /// Filling a path takes time by the square of the edges that cross a row of pixels.
    const SEGMENTS: usize = 64;
    let stroke =
        Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
    for first in (0..points.len()).step_by(SEGMENTS) {
        let mut path = PathBuilder::new();
        path.move_to(points[first][0], points[first][1]);
        points[first + 1..].iter().take(SEGMENTS).for_each(|&[x, y]| path.line_to(x, y));
        if let Some(path) = path.finish() {
            canvas.stroke_path(&path, &paint(color), &stroke, Transform::identity(), None);
        }
    }
}

fn text(canvas: &mut Pixmap, text: &Text) {
    let mut pen = -font::width(&text.text, 1.0)
        * match text.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => 0.5,
            Anchor::End => 1.0,
        };
    let [x, y] = text.at.map(f32::round);
    let turn = if text.is_turned { -90.0 } else { 0.0 };
    let origin = Transform::from_translate(x, y).pre_rotate(turn).pre_scale(text.size, text.size);
    for glyph in font::glyphs(&text.text) {
        fill(canvas, glyph.outline(), text.color, origin.pre_translate(pen, 0.0));
        pen += glyph.advance;
    }
}
