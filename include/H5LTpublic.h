/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5LTpublic_H
#define H5LTpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The language of a datatype's text. Only DDL exists. */
typedef enum H5LT_lang_t {
    H5LT_LANG_ERR = -1,
    H5LT_DDL = 0,
    H5LT_C = 1,
    H5LT_FORTRAN = 2,
    H5LT_NO_LANG = 3
} H5LT_lang_t;

/* The file may be changed. */
#define H5LT_FILE_IMAGE_OPEN_RW 1u
/* The library uses the caller's buffer itself, and frees it in the end. */
#define H5LT_FILE_IMAGE_DONT_COPY 2u
/* The buffer that is not copied stays the caller's, and so cannot grow. */
#define H5LT_FILE_IMAGE_DONT_RELEASE 4u
/* Every flag. */
#define H5LT_FILE_IMAGE_ALL 7u

/* Describes a datatype in *size bytes of text or, if that is null, gives the size needed. */
herr_t H5LTdtype_to_text(hid_t datatype, char *text, H5LT_lang_t language, size_t *size);

/* Whether an object has an attribute of this name. */
htri_t H5LTfind_attribute(hid_t object, const char *name);

/* Whether a group has a link of this name. */
htri_t H5LTfind_dataset(hid_t group, const char *name);

/* Reads an attribute as datatype. */
herr_t H5LTget_attribute(hid_t location, const char *path, const char *name, hid_t datatype,
        void *values);

/* Reads an attribute as this C type. */
herr_t H5LTget_attribute_char(hid_t location, const char *path, const char *name, char *values);

/* Reads an attribute as this C type. */
herr_t H5LTget_attribute_double(hid_t location, const char *path, const char *name, double *values);

/* Reads an attribute as this C type. */
herr_t H5LTget_attribute_float(hid_t location, const char *path, const char *name, float *values);

/* Gives an attribute's shape, and the class and size of its type. */
herr_t H5LTget_attribute_info(hid_t location, const char *path, const char *name, hsize_t *shape,
        H5T_class_t *type_class, size_t *type_size);

/* Reads an attribute as this C type. */
herr_t H5LTget_attribute_int(hid_t location, const char *path, const char *name, int *values);

/* Reads an attribute as this C type. */
herr_t H5LTget_attribute_long(hid_t location, const char *path, const char *name, long *values);

/* Reads an attribute as this C type. */
herr_t H5LTget_attribute_long_long(hid_t location, const char *path, const char *name,
        long long *values);

/* Gives an attribute's rank. */
herr_t H5LTget_attribute_ndims(hid_t location, const char *path, const char *name, int *rank);

/* Reads an attribute as this C type. */
herr_t H5LTget_attribute_short(hid_t location, const char *path, const char *name, short *values);

/* Reads an attribute of strings in its own type. */
herr_t H5LTget_attribute_string(hid_t location, const char *path, const char *name, char *text);

/* Reads an attribute as this C type. */
herr_t H5LTget_attribute_uchar(hid_t location, const char *path, const char *name,
        unsigned char *values);

/* Reads an attribute as this C type. */
herr_t H5LTget_attribute_uint(hid_t location, const char *path, const char *name, unsigned *values);

/* Reads an attribute as this C type. */
herr_t H5LTget_attribute_ullong(hid_t location, const char *path, const char *name,
        unsigned long long *values);

/* Reads an attribute as this C type. */
herr_t H5LTget_attribute_ulong(hid_t location, const char *path, const char *name,
        unsigned long *values);

/* Reads an attribute as this C type. */
herr_t H5LTget_attribute_ushort(hid_t location, const char *path, const char *name,
        unsigned short *values);

/* Gives a dataset's shape, and the class and size of its type. */
herr_t H5LTget_dataset_info(hid_t location, const char *path, hsize_t *shape,
        H5T_class_t *type_class, size_t *type_size);

/* Gives a dataset's rank. */
herr_t H5LTget_dataset_ndims(hid_t location, const char *path, int *rank);

/* Creates a dataset and, unless values is null, writes it. */
herr_t H5LTmake_dataset(hid_t location, const char *path, int rank, const hsize_t *shape,
        hid_t datatype, const void *values);

/* Creates a dataset of this C type and, unless values is null, writes it. */
herr_t H5LTmake_dataset_char(hid_t location, const char *path, int rank, const hsize_t *shape,
        const char *values);

/* Creates a dataset of this C type and, unless values is null, writes it. */
herr_t H5LTmake_dataset_double(hid_t location, const char *path, int rank, const hsize_t *shape,
        const double *values);

/* Creates a dataset of this C type and, unless values is null, writes it. */
herr_t H5LTmake_dataset_float(hid_t location, const char *path, int rank, const hsize_t *shape,
        const float *values);

/* Creates a dataset of this C type and, unless values is null, writes it. */
herr_t H5LTmake_dataset_int(hid_t location, const char *path, int rank, const hsize_t *shape,
        const int *values);

/* Creates a dataset of this C type and, unless values is null, writes it. */
herr_t H5LTmake_dataset_long(hid_t location, const char *path, int rank, const hsize_t *shape,
        const long *values);

/* Creates a dataset of this C type and, unless values is null, writes it. */
herr_t H5LTmake_dataset_short(hid_t location, const char *path, int rank, const hsize_t *shape,
        const short *values);

/* Creates a dataset that holds one string. */
herr_t H5LTmake_dataset_string(hid_t location, const char *path, const char *text);

/* Opens the bytes of a file. */
hid_t H5LTopen_file_image(void *image, size_t size, unsigned flags);

/* Whether every link of a path exists and, if to_object, the last one leads to an object. */
htri_t H5LTpath_valid(hid_t location, const char *path, bool to_object);

/* Reads all of a dataset as datatype. */
herr_t H5LTread_dataset(hid_t location, const char *path, hid_t datatype, void *values);

/* Reads all of a dataset as this C type. */
herr_t H5LTread_dataset_char(hid_t location, const char *path, char *values);

/* Reads all of a dataset as this C type. */
herr_t H5LTread_dataset_double(hid_t location, const char *path, double *values);

/* Reads all of a dataset as this C type. */
herr_t H5LTread_dataset_float(hid_t location, const char *path, float *values);

/* Reads all of a dataset as this C type. */
herr_t H5LTread_dataset_int(hid_t location, const char *path, int *values);

/* Reads all of a dataset as this C type. */
herr_t H5LTread_dataset_long(hid_t location, const char *path, long *values);

/* Reads all of a dataset as this C type. */
herr_t H5LTread_dataset_short(hid_t location, const char *path, short *values);

/* Reads a dataset of strings in its own type. */
herr_t H5LTread_dataset_string(hid_t location, const char *path, char *text);

/* Sets an attribute to count values of this C type. */
herr_t H5LTset_attribute_char(hid_t location, const char *path, const char *name,
        const char *values, size_t count);

/* Sets an attribute to count values of this C type. */
herr_t H5LTset_attribute_double(hid_t location, const char *path, const char *name,
        const double *values, size_t count);

/* Sets an attribute to count values of this C type. */
herr_t H5LTset_attribute_float(hid_t location, const char *path, const char *name,
        const float *values, size_t count);

/* Sets an attribute to count values of this C type. */
herr_t H5LTset_attribute_int(hid_t location, const char *path, const char *name, const int *values,
        size_t count);

/* Sets an attribute to count values of this C type. */
herr_t H5LTset_attribute_long(hid_t location, const char *path, const char *name,
        const long *values, size_t count);

/* Sets an attribute to count values of this C type. */
herr_t H5LTset_attribute_long_long(hid_t location, const char *path, const char *name,
        const long long *values, size_t count);

/* Sets an attribute to count values of this C type. */
herr_t H5LTset_attribute_short(hid_t location, const char *path, const char *name,
        const short *values, size_t count);

/* Sets an attribute to one string. */
herr_t H5LTset_attribute_string(hid_t location, const char *path, const char *name,
        const char *text);

/* Sets an attribute to count values of this C type. */
herr_t H5LTset_attribute_uchar(hid_t location, const char *path, const char *name,
        const unsigned char *values, size_t count);

/* Sets an attribute to count values of this C type. */
herr_t H5LTset_attribute_uint(hid_t location, const char *path, const char *name,
        const unsigned *values, size_t count);

/* Sets an attribute to count values of this C type. */
herr_t H5LTset_attribute_ullong(hid_t location, const char *path, const char *name,
        const unsigned long long *values, size_t count);

/* Sets an attribute to count values of this C type. */
herr_t H5LTset_attribute_ulong(hid_t location, const char *path, const char *name,
        const unsigned long *values, size_t count);

/* Sets an attribute to count values of this C type. */
herr_t H5LTset_attribute_ushort(hid_t location, const char *path, const char *name,
        const unsigned short *values, size_t count);

/* Builds the datatype that text describes. */
hid_t H5LTtext_to_dtype(const char *text, H5LT_lang_t language);

#ifdef __cplusplus
}
#endif

#endif
