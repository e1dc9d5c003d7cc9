//! Writes shapes as SVG, in which text stays text.

use std::io::{Result, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::figure::Rgb;
use super::scene::{Anchor, Shape, Text};
use super::{Size, font, png};

pub(super) fn draw(shapes: &[Shape], Size { width, height }: Size) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"{}, Verdana, sans-serif\" stroke-linecap=\"round\" stroke-linejoin=\"round\">",
        font::FAMILY
    )?;
    writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    shapes.iter().try_for_each(|it| shape(&mut out, it))?;
    writeln!(out, "</svg>").map(|()| out)
}

fn hexadecimal([r, g, b]: Rgb) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

fn shape(out: &mut Vec<u8>, shape: &Shape) -> Result<()> {
    match shape {
        Shape::Line { points, width, color } => {
            let color = hexadecimal(*color);
            write!(
                out,
                r#"<polyline fill="none" stroke="{color}" stroke-width="{width:.2}" points=""#
            )?;
            points.iter().try_for_each(|[x, y]| write!(out, "{x:.2},{y:.2} "))?;
            writeln!(out, r#""/>"#)
        }
        Shape::Dot { center: [x, y], radius, color } => {
            let color = hexadecimal(*color);
            writeln!(out, r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}" fill="{color}"/>"#)
        }
        Shape::Text(Text { text, at: [x, y], anchor, size, is_turned, color }) => {
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            let (turn, color) = (if *is_turned { " rotate(-90)" } else { "" }, hexadecimal(*color));
            writeln!(
                out,
                "<text transform=\"translate({x:.1} {y:.1}){turn}\" text-anchor=\"{anchor}\" \
                 font-size=\"{size:.1}\" fill=\"{color}\">{}</text>",
                escaped(text)
            )
        }
        Shape::Image { corner: [x, y], width, pixels } => writeln!(
            out,
            "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{}\" \
             style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,{}\"/>",
            pixels.len() / width,
            BASE64_STANDARD.encode(png::encode(*width, pixels)?)
        ),
    }
}

/// Control characters are escaped already. XML forbids two more.
fn escaped(text: &str) -> String {
    let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
