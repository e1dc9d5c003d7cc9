//! The tree as people see it.

use std::io::{self, Write};

use h5x_core::format::{Class, LinkTarget};
use h5x_core::{File, ObjectKind, printable};

use super::Listing;
use super::entry::{Array, Content, Entry};
use super::words::{self, byte_size, counted};

/// About how many characters a value or the members of a type get.
const ROOM: usize = 64;

/// A look that suits light and dark backgrounds: the numbers in a terminal's code, and CSS.
#[derive(Clone, Copy)]
pub(super) struct Style(&'static str, pub &'static str);

const PLAIN: Style = Style("", "");
const FAINT: Style = Style("2", "opacity:.65");
const GROUP: Style = Style("1;34", "font-weight:bold;color:#3b78d8");
const DATASET: Style = Style("1", "font-weight:bold");
const LINK: Style = Style("36", "color:#1794a6");
const TYPE: Style = Style("32", "color:#2e9448");
const FILTERS: Style = Style("35", "color:#b04fc0");
const ATTRIBUTE: Style = Style("33", "color:#b07d10");
const PROBLEM: Style = Style("31", "color:#e0443e");

/// Adds text to a line.
type Paint = fn(&mut String, Style, &str);

pub(super) fn plain(line: &mut String, _: Style, text: &str) {
    line.push_str(text);
}

pub(super) fn for_terminal(line: &mut String, style: Style, text: &str) {
    match style.0 {
        "" => line.push_str(text),
        code => line.extend(["\x1b[", code, "m", text, "\x1b[0m"]),
    }
}

pub(super) struct Drawing<W> {
    pub out: W,
    paint: Paint,
    file_size: u64,
    line: String,
    /// How many groups below the top, and datasets, have been drawn.
    counts: [u64; 2],
    top_is_group: bool,
}

impl<W: Write> Drawing<W> {
    pub(super) fn new(out: W, file: &File, paint: Paint) -> Self {
        Self {
            out,
            paint,
            file_size: file.size(),
            line: String::new(),
            counts: [0; 2],
            top_is_group: false,
        }
    }

    /// Adds `text` after `gap`, unless it is empty.
    fn put(&mut self, gap: &str, style: Style, text: &str) {
        if !text.is_empty() {
            self.line.push_str(gap);
            (self.paint)(&mut self.line, style, text);
        }
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.line.push('\n');
        let written = self.out.write_all(self.line.as_bytes());
        self.line.clear();
        written
    }

    fn put_heading(&mut self, entry: &Entry, is_top: bool) {
        let name = printable(&entry.name);
        match &entry.content {
            Content::Group { member_count, is_open } => {
                self.put("", GROUP, &if is_top { name } else { name + "/" });
                if !is_open && *member_count > 0 {
                    self.put(
                        "  ",
                        FAINT,
                        &format!("… {}", counted(*member_count as u64, "member")),
                    );
                }
                self.counts[0] += u64::from(!is_top);
                self.top_is_group |= is_top;
            }
            Content::Dataset(array, storage) => {
                self.put("", DATASET, &name);
                self.put_type(array, TYPE, PLAIN);
                let is_shown = !self.put_values(array).is_empty();
                if let Some([layout, filters, size]) =
                    storage.as_ref().map(|storage| storage.phrases()).filter(|_| !is_shown)
                {
                    self.put("  ", FAINT, &layout);
                    self.put("  ", FILTERS, &filters);
                    self.put("  ", FAINT, &size);
                }
                self.counts[1] += 1;
            }
            Content::Datatype(datatype) => {
                self.put("", TYPE, &name);
                self.put("  ", FAINT, "type");
                self.put(" ", TYPE, &words::type_name(datatype, 2 * ROOM));
            }
            Content::Again(kind, first) => {
                self.put("", LINK, &if *kind == ObjectKind::Group { name + "/" } else { name });
                self.put("  ", FAINT, "same as");
                self.put(" ", LINK, &printable(first));
            }
            Content::Link { target, dangles } => {
                self.put("", LINK, &name);
                self.put(" ", FAINT, "→");
                self.put(" ", LINK, &link_text(target));
                self.put("  ", PROBLEM, if *dangles { "(leads nowhere)" } else { "" });
            }
            Content::Unreadable => self.put("", PROBLEM, &name),
        }
    }

    fn put_type(&mut self, array: &Array, of_type: Style, of_shape: Style) {
        self.put("  ", of_type, &words::type_name(&array.datatype, ROOM));
        if let Some(path) = &array.type_path {
            self.put(" ", FAINT, &format!("({})", printable(path)));
        }
        self.put(" ", of_shape, &words::shape(&array.space));
    }

    /// Returns their text, which is empty if none are known.
    fn put_values(&mut self, array: &Array) -> String {
        let unseen = (array.values.len() as u64) < array.space.element_count();
        let text = match &array.values[..] {
            [] => return String::new(),
            [value] if !unseen && (array.space.is_scalar() || value.as_list().is_none()) => {
                words::value(value, &array.datatype, ROOM)
            }
            values => words::list(values, unseen, &array.datatype, ROOM),
        };
        self.put(" ", FAINT, "=");
        self.put(" ", PLAIN, &text);
        text
    }

    fn put_attribute(&mut self, name: &[u8], array: &Array) {
        self.put("", ATTRIBUTE, &format!("@{}", printable(name)));
        let text = self.put_values(array);
        // Most values show their type well enough, and a short list its length.
        let is_number = matches!(array.datatype.class, Class::Integer(_) | Class::Float(_));
        if text.is_empty()
            || array.space.rank() > 1 && array.space.element_count() > 1
            || text.ends_with("…]")
        {
            self.put_type(array, FAINT, FAINT);
        } else if is_number {
            self.put("  ", FAINT, &words::type_name(&array.datatype, ROOM));
        }
    }
}

fn link_text(target: &LinkTarget) -> String {
    match target {
        LinkTarget::Hard(address) => format!("#{address}"),
        LinkTarget::Soft(path) => printable(path),
        LinkTarget::External { file, path } => format!("{}:{}", printable(file), printable(path)),
        LinkTarget::UserDefined { class, .. } => format!("(a link of class {class})"),
    }
}

impl<W: Write> Listing for Drawing<W> {
    fn add(&mut self, entry: &Entry, branches: &[bool]) -> io::Result<()> {
        let trunk = |branches: &[bool]| -> String {
            branches.iter().map(|&goes_on| if goes_on { "│   " } else { "    " }).collect()
        };
        if let Some((&goes_on, above)) = branches.split_last() {
            self.put("", FAINT, &(trunk(above) + if goes_on { "├── " } else { "└── " }));
        }
        self.put_heading(entry, branches.is_empty());
        self.end_line()?;

        let has_members =
            matches!(entry.content, Content::Group { member_count: 1.., is_open: true });
        let margin = trunk(branches) + if has_members { "│ " } else { "  " };
        for error in &entry.errors {
            self.put("", FAINT, &margin);
            self.put("", PROBLEM, &format!("! {}", printable(error.as_bytes())));
            self.end_line()?;
        }
        if let Some(comment) = &entry.comment {
            self.put("", FAINT, &format!("{margin}# {}", words::quoted(comment, ROOM)));
            self.end_line()?;
        }
        for (name, array) in &entry.attributes {
            self.put("", FAINT, &margin);
            self.put_attribute(name, array);
            self.end_line()?;
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        if !self.top_is_group {
            return Ok(());
        }
        let (groups, datasets) =
            (counted(self.counts[0], "group"), counted(self.counts[1], "dataset"));
        self.put(
            "\n",
            FAINT,
            &format!("{groups} and {datasets}, in a file of {}", byte_size(self.file_size)),
        );
        self.end_line()
    }
}
