//! The drawn tree as a piece of a page, in which groups fold. It has no scripts.

use std::io;

use h5x_core::{Object, Order};

use super::drawing::{Drawing, Style};
use super::entry::{Content, Entry};
use super::{Listing, Options, list};
use crate::text::{Escaped, text};

const FRAME: &str = "<div style=\"font-family:monospace;white-space:pre;line-height:1.3;\
                     max-height:40em;overflow:auto\">";

/// The tree of `top`, headed by `name`. It ends after about `most_lines`, and then says so.
pub fn html(top: &Object, name: &[u8], most_lines: usize) -> String {
    let drawing = Drawing::new(Vec::new(), top.file(), paint);
    let mut page = Page { drawing, html: FRAME.into(), open_groups: 0, lines_left: most_lines };
    let options = Options { order: Order::Creation, ..Options::default() };
    if list(top, name, &options, &mut page).is_err() {
        page.close_groups(0);
        page.html.push_str("… and more, which a group further down or `h5x tree` shows");
    }
    page.html + "</div>"
}

fn paint(line: &mut String, style: Style, words: &str) {
    let escaped = text!(Escaped::Content(words.as_bytes()));
    line.extend(["<span style=\"", style.1, "\">", &String::from_utf8_lossy(&escaped), "</span>"]);
}

struct Page {
    drawing: Drawing<Vec<u8>>,
    html: String,
    open_groups: usize,
    lines_left: usize,
}

impl Page {
    fn close_groups(&mut self, depth: usize) {
        self.html.push_str(&"</details>".repeat(self.open_groups.saturating_sub(depth)));
        self.open_groups = self.open_groups.min(depth);
    }

    /// Moves what was drawn to the page, and fails once that is full.
    fn take_lines(&mut self, starts_group: bool) -> io::Result<()> {
        let drawn = std::mem::take(&mut self.drawing.out);
        for (number, line) in String::from_utf8_lossy(&drawn).lines().enumerate() {
            self.lines_left = self.lines_left.checked_sub(1).ok_or(io::ErrorKind::StorageFull)?;
            if starts_group && number == 0 {
                let start = "<details open><summary style=\"display:block;cursor:pointer\">";
                self.html.extend([start, line, "</summary>"]);
                self.open_groups += 1;
            } else {
                self.html.extend(["<div>", line, "</div>"]);
            }
        }
        Ok(())
    }
}

impl Listing for Page {
    fn add(&mut self, entry: &Entry, branches: &[bool]) -> io::Result<()> {
        self.close_groups(branches.len());
        self.drawing.add(entry, branches)?;
        self.take_lines(matches!(entry.content, Content::Group { .. }))
    }

    fn finish(&mut self) -> io::Result<()> {
        self.close_groups(0);
        self.lines_left = usize::MAX;
        self.drawing.finish()?;
        self.take_lines(false)
    }
}
