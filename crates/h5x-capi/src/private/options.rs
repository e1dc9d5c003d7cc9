//! The `getopt` of the tools.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicPtr, AtomicUsize};

use crate::prelude::*;

/// The value of the last option.
#[unsafe(no_mangle)]
static H5_optarg: AtomicPtr<c_char> = AtomicPtr::new(std::ptr::null_mut());
/// The index of the next argument.
#[unsafe(no_mangle)]
static H5_optind: AtomicI32 = AtomicI32::new(1);
/// How many letters of that argument have been returned, as in `-Hp`.
static LETTERS_DONE: AtomicUsize = AtomicUsize::new(0);

const NO_VALUE: c_int = 0;
const REQUIRED_VALUE: c_int = 1;
const END: c_int = -1;

#[derive(Clone, Copy)]
#[repr(C)]
struct LongOption {
    name: Str,
    value: c_int,
    letter: u8,
}

/// An option that was read.
struct Found<'a> {
    letter: u8,
    /// The end of an argument, so that a NUL follows.
    value: Option<&'a [u8]>,
    /// How many arguments are done with.
    used: usize,
}

fn mistake(text: &str, argument: &[u8]) -> u8 {
    eprintln!("{text} \"{}\"", h5x_core::printable(argument));
    b'?'
}

fn long_option<'a>(
    text: &'a [u8],
    next: Option<&'a [u8]>,
    mut options: impl Iterator<Item = LongOption>,
) -> Found<'a> {
    let mut parts = text.splitn(2, |&byte| byte == b'=');
    let (name, value) = (parts.next(), parts.next());
    let found = |letter| Found { letter, value, used: 1 };
    let Some(option) = options.find(|option| option.name.optional() == name) else {
        return found(mistake("unknown option", text));
    };
    match (option.value, value, next.filter(|next| !next.starts_with(b"-"))) {
        (NO_VALUE, Some(_), _) => found(mistake("no value is expected in", text)),
        (REQUIRED_VALUE, None, value @ Some(_)) => Found { letter: option.letter, value, used: 2 },
        _ => found(option.letter),
    }
}

/// In `options`, a colon follows a letter that needs a value, and a star one that may have one.
fn short_option<'a>(letter: u8, rest: &'a [u8], later: &'a [Str], options: &[u8]) -> Found<'a> {
    let plain = |letter| Found { letter, value: None, used: rest.is_empty().into() };
    let Some(place) = options.iter().position(|&known| known == letter && known != b':') else {
        return plain(mistake("unknown option", &[letter]));
    };
    let next = later.first().and_then(Str::optional);
    match (options.get(place + 1), next) {
        (Some(b':'), _) if !rest.is_empty() => Found { letter, value: Some(rest), used: 1 },
        (Some(b':'), Some(_)) => Found { letter, value: next, used: 2 },
        (Some(b':'), None) => plain(mistake("a value is expected after", &[letter])),
        // The last argument is the file.
        (Some(b'*'), Some(value)) if later.len() > 1 && !value.starts_with(b"-") => {
            Found { letter, value: next, used: 2 }
        }
        (Some(b'*'), _) => Found { letter, value: None, used: 1 },
        _ => plain(letter),
    }
}

#[api(private, keeps_errors)]
fn H5_get_option(count: c_int, all: In<Str>, short: Str, long: In<LongOption>) -> Result<c_int> {
    // SAFETY: these are the arguments of `main`.
    let all = unsafe { all.slice(count.try_into().unwrap_or(0)) }?;
    let Some([argument, later @ ..]) = all.get(H5_optind.load(Relaxed) as usize..) else {
        return Ok(END);
    };
    let found = match argument.bytes()? {
        b"--" => {
            H5_optind.fetch_add(1, Relaxed);
            return Ok(END);
        }
        [b'-', b'-', text @ ..] => {
            // SAFETY: the table goes on up to an entry without a name.
            let entry = |index| unsafe { In::new(long.as_ptr().wrapping_add(index)) }.read().ok();
            let options = (0..).map_while(entry).take_while(|entry| entry.name.c_str().is_some());
            long_option(text, later.first().and_then(Str::optional), options)
        }
        [b'-', letters @ ..] => match letters.get(LETTERS_DONE.load(Relaxed)..) {
            Some([letter, rest @ ..]) => short_option(*letter, rest, later, short.bytes()?),
            _ => return Ok(END),
        },
        _ => return Ok(END),
    };
    let value = found.value.map_or(std::ptr::null(), <[u8]>::as_ptr);
    H5_optarg.store(value.cast_mut().cast(), Relaxed);
    H5_optind.fetch_add(found.used as c_int, Relaxed);
    LETTERS_DONE.store(if found.used == 0 { LETTERS_DONE.load(Relaxed) + 1 } else { 0 }, Relaxed);
    Ok(found.letter.into())
}
