//! The arguments of `h5x plot`.

use std::ffi::{OsStr, OsString};
use std::process::ExitCode;
use std::{env, io};

use h5x_tools::plot::{Colors, Format, Options, Size, plot};

use crate::extract::Extract;
use crate::stock::Takes::{Nothing, Value};
use crate::stock::{self, Flag, Scanner, Stop, shown};
use crate::tree::{color_choice, wants_color};

const HELP: &str = "\
Draws a dataset, or a NumPy-style slice of it: one dimension as a line, two as a heat map.
It heeds units, dimension scales, fill values and packing. Without an output, it draws in text.

Usage: h5x plot [FLAGS] FILE DATASET[SLICE] [OUTPUT]

  -o, --output=FILE       Write to FILE, in the format of its extension
  -f, --format=FORMAT     png, svg or text
  -c, --field=NAME        Draw this member of a compound
  -s, --size=WxH          In pixels, by default 1200x750; for text in characters
  -t, --title=TEXT        In place of the names of the file and the dataset
      --min=VALUE         Start the scale of values here
      --max=VALUE         End it here
      --log               Make it logarithmic
      --raw               Draw the stored numbers over their indices, whatever attributes say
      --color=WHEN        always, never or auto: on a terminal, unless NO_COLOR is set
      --allow-folder=DIR  Read external raw data from DIR too
  -h, --help              Print this

Examples:
  h5x plot run.h5 /monitor/current
  h5x plot run.h5 '/frames[-1]' --log -o last.png
  h5x plot ocean.nc 'sst[0]' --min=-2 --max=32 -o sst.svg
";

const FLAGS: &[Flag] = &[
    ("o", "output", Value),
    ("f", "format", Value),
    ("c", "field", Value),
    ("s", "size", Value),
    ("t", "title", Value),
    ("", "min", Value),
    ("", "max", Value),
    ("", "log", Nothing),
    ("", "raw", Nothing),
    ("", "color", Value),
    ("", "allow-folder", Value),
    ("h", "help", Nothing),
];

pub(crate) fn run(args: Vec<OsString>) -> ExitCode {
    match parse(args) {
        Ok((job, format, options)) => job.run(|subset, out| {
            out.write_all(&plot(subset, format, &options)?)?;
            Ok(out.flush()?)
        }),
        Err(stop) => stock::stop(("plot", HELP), stop),
    }
}

fn parse(args: Vec<OsString>) -> Result<(Extract, Format, Options), Stop> {
    let mut scanner = Scanner::new(FLAGS, args).among_files();
    let (mut job, mut options, mut color) = (Extract::default(), Options::default(), None);
    while let Some((flag, value)) = scanner.next()? {
        let value = value.unwrap_or_default();
        match flag {
            "size" => options.size = Some(size(&value)?),
            "title" => options.title = Some(value.to_string_lossy().into()),
            "min" => options.least = Some(real(flag, &value)?),
            "max" => options.greatest = Some(real(flag, &value)?),
            "log" => options.logarithmic = true,
            "raw" => options.raw = true,
            "color" => color = color_choice(&value)?,
            _ => job.take(flag, value)?,
        }
    }
    job.take_operands(scanner.files()?)?;
    let format = job.format(&Format::NAMES)?.unwrap_or(Format::Text);
    match format {
        Format::Png if job.goes_to_terminal() => {
            return Err("PNG is not for a terminal; name an output".to_owned().into());
        }
        Format::Text if job.goes_to_terminal() => options.size = options.size.or_else(window),
        _ => {}
    }
    if color.unwrap_or_else(|| job.goes_to_terminal() && wants_color()) {
        let has_all = env::var_os("COLORTERM").is_some_and(|it| it == "truecolor" || it == "24bit");
        options.colors = if has_all { Colors::All } else { Colors::Palette };
    }
    Ok((job, format, options))
}

/// The terminal's size, up to that which still reads as one picture.
fn window() -> Option<Size> {
    let window = rustix::termios::tcgetwinsize(io::stdout()).ok()?;
    let (width, height) = (window.ws_col.min(200).into(), window.ws_row.min(50).into());
    (width > 0 && height > 0).then_some(Size { width, height })
}

fn size(value: &OsStr) -> Result<Size, String> {
    let parsed = value.to_str().and_then(|text| {
        let (width, height) = text.split_once(['x', 'X', '×', ','])?;
        Some(Size { width: width.trim().parse().ok()?, height: height.trim().parse().ok()? })
    });
    parsed.ok_or_else(|| format!("--size needs a form like 800x600, not \"{}\"", shown(value)))
}

fn real(flag: &str, value: &OsStr) -> Result<f64, String> {
    let parsed = value.to_str().and_then(|text| text.trim().replace('−', "-").parse().ok());
    parsed.ok_or_else(|| format!("--{flag} needs a number, not \"{}\"", shown(value)))
}
