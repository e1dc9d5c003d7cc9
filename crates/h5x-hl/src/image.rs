//! H5IM: images and their palettes.

use std::ffi::c_uchar;

use crate::lite::dataset;
use crate::prelude::*;
use crate::{attribute, space};

/// The `CLASS` of a palette, and the attribute that lists an image's palettes.
const PALETTE: &CStr = c"PALETTE";
const INTERLACE_MODE: &CStr = c"INTERLACE_MODE";
const BY_PIXEL: &CStr = c"INTERLACE_PIXEL";
const BY_PLANE: &CStr = c"INTERLACE_PLANE";

fn open(location: hid_t, path: Str) -> Result<Id> {
    H5Dopen2(location, required(&path)?, DEFAULT)
}

/// Creates a dataset of bytes with attributes of text.
fn make(
    location: hid_t,
    path: Str,
    shape: &[hsize_t],
    bytes: In<c_uchar>,
    texts: &[(&CStr, &CStr)],
) -> Result<()> {
    let (byte, space) = (global!(H5T_NATIVE_UCHAR), space::simple(shape)?);
    // SAFETY: the C caller passes as many bytes as the shape makes.
    let dataset = unsafe { dataset::make(location, path, byte, *space, bytes.as_ptr()) }?;
    texts.iter().try_for_each(|(name, text)| attribute::set_text(*dataset, name, text))?;
    dataset.close()
}

fn image_texts(subclass: &CStr) -> Vec<(&CStr, &CStr)> {
    vec![(c"CLASS", c"IMAGE"), (c"IMAGE_VERSION", c"1.2"), (c"IMAGE_SUBCLASS", subclass)]
}

/// Creates an image whose pixels are numbers in a palette.
#[api]
fn H5IMmake_image_8bit(
    location: hid_t,
    path: Str,
    width: hsize_t,
    height: hsize_t,
    pixels: In<c_uchar>,
) -> Result<()> {
    make(location, path, &[height, width], pixels, &image_texts(c"IMAGE_INDEXED"))
}

/// Creates an image of three colours, laid out by `INTERLACE_PIXEL` or `INTERLACE_PLANE`.
#[api]
fn H5IMmake_image_24bit(
    location: hid_t,
    path: Str,
    width: hsize_t,
    height: hsize_t,
    interlace: Str,
    pixels: In<c_uchar>,
) -> Result<()> {
    let interlace = required(&interlace)?;
    ensure([BY_PIXEL, BY_PLANE].contains(&interlace), c"unknown interlace mode")?;
    let shape = if interlace == BY_PIXEL { [height, width, 3] } else { [3, height, width] };
    let mut texts = image_texts(c"IMAGE_TRUECOLOR");
    texts.push((INTERLACE_MODE, interlace));
    make(location, path, &shape, pixels, &texts)
}

/// Describes an image. `interlace` needs 16 bytes, and is set only if the image has that mode.
#[api]
fn H5IMget_image_info(
    location: hid_t,
    path: Str,
    width: Out<hsize_t>,
    height: Out<hsize_t>,
    planes: Out<hsize_t>,
    interlace: Out<c_char>,
    palette_count: Out<hssize_t>,
) -> Result<()> {
    let image = open(location, path)?;
    let mode = attribute::text(*image, INTERLACE_MODE)?;
    let sizes = match (&space::shape(*H5Dget_space(*image)?)?[..], mode.as_deref()) {
        (&[planes, rows, columns], Some(mode)) if mode == BY_PLANE => [rows, columns, planes],
        (&[rows, columns, planes], _) => [rows, columns, planes],
        (&[rows, columns], _) => [rows, columns, 1],
        _ => return Err(Error(c"an image has two or three dimensions")),
    };
    [height, width, planes].into_iter().zip(sizes).for_each(|(place, size)| place.offer(size));
    if let Some(mode) = mode {
        // SAFETY: the caller gives room for either mode.
        unsafe { copy_name(mode.to_bytes(), interlace, BY_PIXEL.count_bytes() + 1) };
    }
    palette_count.offer(palettes(*image)?.len().try_into()?);
    Ok(())
}

/// Reads an image's pixels.
#[api]
fn H5IMread_image(location: hid_t, path: Str, pixels: Out<c_uchar>) -> Result<()> {
    // SAFETY: the caller gives room for them.
    unsafe { dataset::read(*open(location, path)?, global!(H5T_NATIVE_UCHAR), pixels) }
}

/// Creates a palette of two dimensions, unless that name is taken.
#[api]
fn H5IMmake_palette(
    location: hid_t,
    path: Str,
    shape: In<hsize_t>,
    colours: In<c_uchar>,
) -> Result<()> {
    if H5Lexists(location, required(&path)?, DEFAULT)? {
        return Ok(());
    }
    // SAFETY: the caller passes two sizes.
    let shape = unsafe { shape.slice(2) }?;
    make(location, path, shape, colours, &[(c"CLASS", PALETTE), (c"PAL_VERSION", c"1.2")])
}

/// References to an image's palettes.
fn palettes(image: hid_t) -> Result<Vec<u64>> {
    match attribute::find(image, PALETTE)? {
        Some(list) if H5Tget_class(*H5Aget_type(*list)?)? == class::REFERENCE => {
            let references = attribute::read(*list, global!(H5T_STD_REF_OBJ))?;
            Ok(bytemuck::pod_collect_to_vec(references.bytes()))
        }
        _ => Ok(Vec::new()),
    }
}

fn set_palettes(image: hid_t, palettes: &[u64]) -> Result<()> {
    let space = match palettes.len() {
        0 => return H5Adelete(image, PALETTE),
        1 => space::scalar()?,
        count => space::simple(&[count as hsize_t])?,
    };
    let reference = global!(H5T_STD_REF_OBJ);
    // SAFETY: there are that many references.
    unsafe { attribute::set(image, PALETTE, reference, *space, palettes.as_ptr().cast()) }
}

/// Gives an image one more palette.
#[api]
fn H5IMlink_palette(location: hid_t, image: Str, palette: Str) -> Result<()> {
    let image = open(location, image)?;
    let mut palettes = palettes(*image)?;
    palettes.push(reference_to(location, required(&palette)?)?);
    set_palettes(*image, &palettes)
}

/// Takes a palette from an image.
#[api]
fn H5IMunlink_palette(location: hid_t, image: Str, palette: Str) -> Result<()> {
    let (image, palette) = (open(location, image)?, reference_to(location, required(&palette)?)?);
    let mut palettes = palettes(*image)?;
    let removed = palettes.extract_if(.., |linked| *linked == palette).count();
    ensure(removed > 0, c"the image does not have that palette")?;
    set_palettes(*image, &palettes)
}

/// Counts an image's palettes.
#[api]
fn H5IMget_npalettes(location: hid_t, image: Str, count: Out<hssize_t>) -> Result<()> {
    Ok(count.write(palettes(*open(location, image)?)?.len().try_into()?)?)
}

fn open_palette(location: hid_t, image: Str, number: c_int) -> Result<Id> {
    let image = open(location, image)?;
    let palette = palettes(*image)?.get(usize::try_from(number)?).copied();
    dereference(*image, palette.ok_or(Error(c"the image has no such palette"))?)
}

/// Gives the two sizes of one of an image's palettes.
#[api]
fn H5IMget_palette_info(
    location: hid_t,
    image: Str,
    number: c_int,
    shape: Out<hsize_t>,
) -> Result<()> {
    let sizes = space::shape(*H5Dget_space(*open_palette(location, image, number)?)?)?;
    ensure(sizes.len() <= 2, c"a palette has two dimensions")?;
    // SAFETY: the caller gives room for two sizes.
    unsafe { shape.offer_all(&sizes) };
    Ok(())
}

/// Reads one of an image's palettes.
#[api]
fn H5IMget_palette(
    location: hid_t,
    image: Str,
    number: c_int,
    colours: Out<c_uchar>,
) -> Result<()> {
    let palette = open_palette(location, image, number)?;
    // SAFETY: the caller gives room for it.
    unsafe { dataset::read(*palette, global!(H5T_NATIVE_UCHAR), colours) }
}

fn has_class(location: hid_t, path: Str, class: &CStr) -> Result<bool> {
    let stored = attribute::text(*open(location, path)?, c"CLASS")?;
    Ok(*stored.ok_or(Error(c"the dataset has no CLASS attribute"))? == *class)
}

/// Whether a dataset is an image. It fails for a dataset without a class.
#[api]
fn H5IMis_image(location: hid_t, path: Str) -> Result<bool> {
    has_class(location, path, c"IMAGE")
}

/// Whether a dataset is a palette. It fails for a dataset without a class.
#[api]
fn H5IMis_palette(location: hid_t, path: Str) -> Result<bool> {
    has_class(location, path, PALETTE)
}

/// Whether an image has palettes. The Fortran library imports this.
#[api(private)]
fn H5IM_find_palette(image: hid_t) -> Result<bool> {
    H5Aexists(image, PALETTE)
}
