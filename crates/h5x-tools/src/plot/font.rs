//! The built-in font, which makes a picture the same on every machine.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};

pub(super) const FAMILY: &str = "DejaVu Sans";

static FACE: LazyLock<Option<Face<'static>>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).ok());

/// A glyph, and how far it moves the pen, in sizes of the font.
pub(super) struct Glyph {
    id: GlyphId,
    pub advance: f32,
}

/// The glyphs of `text`. A character that the font lacks is spelled by its number.
pub(super) fn glyphs(text: &str) -> Vec<Glyph> {
    let Some(face) = &*FACE else { return Vec::new() };
    let spelled = |character: char| match face.glyph_index(character) {
        Some(id) => vec![id],
        None => character.escape_unicode().filter_map(|it| face.glyph_index(it)).collect(),
    };
    let advance =
        |id| f32::from(face.glyph_hor_advance(id).unwrap_or(0)) / f32::from(face.units_per_em());
    text.chars().flat_map(spelled).map(|id| Glyph { id, advance: advance(id) }).collect()
}

/// The width of `text` in a font of `size`.
pub(super) fn width(text: &str, size: f32) -> f32 {
    glyphs(text).iter().map(|glyph| glyph.advance).sum::<f32>() * size
}

impl Glyph {
    /// The outline in a font of size 1, whose baseline is at 0, with y growing downwards.
    pub(super) fn outline(&self) -> Option<tiny_skia::Path> {
        let (face, mut pen) = (FACE.as_ref()?, Pen::default());
        face.outline_glyph(self.id, &mut pen)?;
        let unit = 1.0 / f32::from(face.units_per_em());
        pen.0.finish()?.transform(tiny_skia::Transform::from_scale(unit, -unit))
    }
}

#[derive(Default)]
struct Pen(tiny_skia::PathBuilder);

impl ttf_parser::OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
