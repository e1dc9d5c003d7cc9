/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5IMpublic_H
#define H5IMpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Describes an image. interlace needs 16 bytes, and is set only if the image has that mode. */
herr_t H5IMget_image_info(hid_t location, const char *path, hsize_t *width, hsize_t *height,
        hsize_t *planes, char *interlace, hssize_t *palette_count);

/* Counts an image's palettes. */
herr_t H5IMget_npalettes(hid_t location, const char *image, hssize_t *count);

/* Reads one of an image's palettes. */
herr_t H5IMget_palette(hid_t location, const char *image, int number, unsigned char *colours);

/* Gives the two sizes of one of an image's palettes. */
herr_t H5IMget_palette_info(hid_t location, const char *image, int number, hsize_t *shape);

/* Whether a dataset is an image. It fails for a dataset without a class. */
htri_t H5IMis_image(hid_t location, const char *path);

/* Whether a dataset is a palette. It fails for a dataset without a class. */
htri_t H5IMis_palette(hid_t location, const char *path);

/* Gives an image one more palette. */
herr_t H5IMlink_palette(hid_t location, const char *image, const char *palette);

/* Creates an image of three colours, laid out by INTERLACE_PIXEL or INTERLACE_PLANE. */
herr_t H5IMmake_image_24bit(hid_t location, const char *path, hsize_t width, hsize_t height,
        const char *interlace, const unsigned char *pixels);

/* Creates an image whose pixels are numbers in a palette. */
herr_t H5IMmake_image_8bit(hid_t location, const char *path, hsize_t width, hsize_t height,
        const unsigned char *pixels);

/* Creates a palette of two dimensions, unless that name is taken. */
herr_t H5IMmake_palette(hid_t location, const char *path, const hsize_t *shape,
        const unsigned char *colours);

/* Reads an image's pixels. */
herr_t H5IMread_image(hid_t location, const char *path, unsigned char *pixels);

/* Takes a palette from an image. */
herr_t H5IMunlink_palette(hid_t location, const char *image, const char *palette);

#ifdef __cplusplus
}
#endif

#endif
