/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Tpublic_H
#define H5Tpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The size of a string type whose strings have any length. */
#define H5T_VARIABLE SIZE_MAX
/* The room for an opaque type's tag, with its NUL. */
#define H5T_OPAQUE_TAG_MAX 256

extern hid_t H5T_STD_I8BE_g;
#define H5T_STD_I8BE (H5OPEN H5T_STD_I8BE_g)
extern hid_t H5T_STD_I8LE_g;
#define H5T_STD_I8LE (H5OPEN H5T_STD_I8LE_g)
extern hid_t H5T_STD_I16BE_g;
#define H5T_STD_I16BE (H5OPEN H5T_STD_I16BE_g)
extern hid_t H5T_STD_I16LE_g;
#define H5T_STD_I16LE (H5OPEN H5T_STD_I16LE_g)
extern hid_t H5T_STD_I32BE_g;
#define H5T_STD_I32BE (H5OPEN H5T_STD_I32BE_g)
extern hid_t H5T_STD_I32LE_g;
#define H5T_STD_I32LE (H5OPEN H5T_STD_I32LE_g)
extern hid_t H5T_STD_I64BE_g;
#define H5T_STD_I64BE (H5OPEN H5T_STD_I64BE_g)
extern hid_t H5T_STD_I64LE_g;
#define H5T_STD_I64LE (H5OPEN H5T_STD_I64LE_g)
extern hid_t H5T_STD_U8BE_g;
#define H5T_STD_U8BE (H5OPEN H5T_STD_U8BE_g)
extern hid_t H5T_STD_U8LE_g;
#define H5T_STD_U8LE (H5OPEN H5T_STD_U8LE_g)
extern hid_t H5T_STD_U16BE_g;
#define H5T_STD_U16BE (H5OPEN H5T_STD_U16BE_g)
extern hid_t H5T_STD_U16LE_g;
#define H5T_STD_U16LE (H5OPEN H5T_STD_U16LE_g)
extern hid_t H5T_STD_U32BE_g;
#define H5T_STD_U32BE (H5OPEN H5T_STD_U32BE_g)
extern hid_t H5T_STD_U32LE_g;
#define H5T_STD_U32LE (H5OPEN H5T_STD_U32LE_g)
extern hid_t H5T_STD_U64BE_g;
#define H5T_STD_U64BE (H5OPEN H5T_STD_U64BE_g)
extern hid_t H5T_STD_U64LE_g;
#define H5T_STD_U64LE (H5OPEN H5T_STD_U64LE_g)
extern hid_t H5T_STD_B8BE_g;
#define H5T_STD_B8BE (H5OPEN H5T_STD_B8BE_g)
extern hid_t H5T_STD_B8LE_g;
#define H5T_STD_B8LE (H5OPEN H5T_STD_B8LE_g)
extern hid_t H5T_STD_B16BE_g;
#define H5T_STD_B16BE (H5OPEN H5T_STD_B16BE_g)
extern hid_t H5T_STD_B16LE_g;
#define H5T_STD_B16LE (H5OPEN H5T_STD_B16LE_g)
extern hid_t H5T_STD_B32BE_g;
#define H5T_STD_B32BE (H5OPEN H5T_STD_B32BE_g)
extern hid_t H5T_STD_B32LE_g;
#define H5T_STD_B32LE (H5OPEN H5T_STD_B32LE_g)
extern hid_t H5T_STD_B64BE_g;
#define H5T_STD_B64BE (H5OPEN H5T_STD_B64BE_g)
extern hid_t H5T_STD_B64LE_g;
#define H5T_STD_B64LE (H5OPEN H5T_STD_B64LE_g)
extern hid_t H5T_IEEE_F16BE_g;
#define H5T_IEEE_F16BE (H5OPEN H5T_IEEE_F16BE_g)
extern hid_t H5T_IEEE_F16LE_g;
#define H5T_IEEE_F16LE (H5OPEN H5T_IEEE_F16LE_g)
extern hid_t H5T_IEEE_F32BE_g;
#define H5T_IEEE_F32BE (H5OPEN H5T_IEEE_F32BE_g)
extern hid_t H5T_IEEE_F32LE_g;
#define H5T_IEEE_F32LE (H5OPEN H5T_IEEE_F32LE_g)
extern hid_t H5T_IEEE_F64BE_g;
#define H5T_IEEE_F64BE (H5OPEN H5T_IEEE_F64BE_g)
extern hid_t H5T_IEEE_F64LE_g;
#define H5T_IEEE_F64LE (H5OPEN H5T_IEEE_F64LE_g)
extern hid_t H5T_COMPLEX_IEEE_F16BE_g;
#define H5T_COMPLEX_IEEE_F16BE (H5OPEN H5T_COMPLEX_IEEE_F16BE_g)
extern hid_t H5T_COMPLEX_IEEE_F16LE_g;
#define H5T_COMPLEX_IEEE_F16LE (H5OPEN H5T_COMPLEX_IEEE_F16LE_g)
extern hid_t H5T_COMPLEX_IEEE_F32BE_g;
#define H5T_COMPLEX_IEEE_F32BE (H5OPEN H5T_COMPLEX_IEEE_F32BE_g)
extern hid_t H5T_COMPLEX_IEEE_F32LE_g;
#define H5T_COMPLEX_IEEE_F32LE (H5OPEN H5T_COMPLEX_IEEE_F32LE_g)
extern hid_t H5T_COMPLEX_IEEE_F64BE_g;
#define H5T_COMPLEX_IEEE_F64BE (H5OPEN H5T_COMPLEX_IEEE_F64BE_g)
extern hid_t H5T_COMPLEX_IEEE_F64LE_g;
#define H5T_COMPLEX_IEEE_F64LE (H5OPEN H5T_COMPLEX_IEEE_F64LE_g)
extern hid_t H5T_FLOAT_BFLOAT16BE_g;
#define H5T_FLOAT_BFLOAT16BE (H5OPEN H5T_FLOAT_BFLOAT16BE_g)
extern hid_t H5T_FLOAT_BFLOAT16LE_g;
#define H5T_FLOAT_BFLOAT16LE (H5OPEN H5T_FLOAT_BFLOAT16LE_g)
extern hid_t H5T_FLOAT_F8E4M3_g;
#define H5T_FLOAT_F8E4M3 (H5OPEN H5T_FLOAT_F8E4M3_g)
extern hid_t H5T_FLOAT_F8E5M2_g;
#define H5T_FLOAT_F8E5M2 (H5OPEN H5T_FLOAT_F8E5M2_g)
extern hid_t H5T_FLOAT_F6E2M3_g;
#define H5T_FLOAT_F6E2M3 (H5OPEN H5T_FLOAT_F6E2M3_g)
extern hid_t H5T_FLOAT_F6E3M2_g;
#define H5T_FLOAT_F6E3M2 (H5OPEN H5T_FLOAT_F6E3M2_g)
extern hid_t H5T_FLOAT_F4E2M1_g;
#define H5T_FLOAT_F4E2M1 (H5OPEN H5T_FLOAT_F4E2M1_g)
extern hid_t H5T_VAX_F32_g;
#define H5T_VAX_F32 (H5OPEN H5T_VAX_F32_g)
extern hid_t H5T_VAX_F64_g;
#define H5T_VAX_F64 (H5OPEN H5T_VAX_F64_g)
extern hid_t H5T_UNIX_D32BE_g;
#define H5T_UNIX_D32BE (H5OPEN H5T_UNIX_D32BE_g)
extern hid_t H5T_UNIX_D32LE_g;
#define H5T_UNIX_D32LE (H5OPEN H5T_UNIX_D32LE_g)
extern hid_t H5T_UNIX_D64BE_g;
#define H5T_UNIX_D64BE (H5OPEN H5T_UNIX_D64BE_g)
extern hid_t H5T_UNIX_D64LE_g;
#define H5T_UNIX_D64LE (H5OPEN H5T_UNIX_D64LE_g)
extern hid_t H5T_C_S1_g;
#define H5T_C_S1 (H5OPEN H5T_C_S1_g)
extern hid_t H5T_FORTRAN_S1_g;
#define H5T_FORTRAN_S1 (H5OPEN H5T_FORTRAN_S1_g)
extern hid_t H5T_STD_REF_OBJ_g;
#define H5T_STD_REF_OBJ (H5OPEN H5T_STD_REF_OBJ_g)
extern hid_t H5T_STD_REF_DSETREG_g;
#define H5T_STD_REF_DSETREG (H5OPEN H5T_STD_REF_DSETREG_g)
extern hid_t H5T_STD_REF_g;
#define H5T_STD_REF (H5OPEN H5T_STD_REF_g)
extern hid_t H5T_NATIVE_SHORT_g;
#define H5T_NATIVE_SHORT (H5OPEN H5T_NATIVE_SHORT_g)
extern hid_t H5T_NATIVE_USHORT_g;
#define H5T_NATIVE_USHORT (H5OPEN H5T_NATIVE_USHORT_g)
extern hid_t H5T_NATIVE_INT_g;
#define H5T_NATIVE_INT (H5OPEN H5T_NATIVE_INT_g)
extern hid_t H5T_NATIVE_UINT_g;
#define H5T_NATIVE_UINT (H5OPEN H5T_NATIVE_UINT_g)
extern hid_t H5T_NATIVE_LONG_g;
#define H5T_NATIVE_LONG (H5OPEN H5T_NATIVE_LONG_g)
extern hid_t H5T_NATIVE_ULONG_g;
#define H5T_NATIVE_ULONG (H5OPEN H5T_NATIVE_ULONG_g)
extern hid_t H5T_NATIVE_LLONG_g;
#define H5T_NATIVE_LLONG (H5OPEN H5T_NATIVE_LLONG_g)
extern hid_t H5T_NATIVE_ULLONG_g;
#define H5T_NATIVE_ULLONG (H5OPEN H5T_NATIVE_ULLONG_g)
extern hid_t H5T_NATIVE_SCHAR_g;
#define H5T_NATIVE_SCHAR (H5OPEN H5T_NATIVE_SCHAR_g)
extern hid_t H5T_NATIVE_UCHAR_g;
#define H5T_NATIVE_UCHAR (H5OPEN H5T_NATIVE_UCHAR_g)
extern hid_t H5T_NATIVE_INT8_g;
#define H5T_NATIVE_INT8 (H5OPEN H5T_NATIVE_INT8_g)
extern hid_t H5T_NATIVE_UINT8_g;
#define H5T_NATIVE_UINT8 (H5OPEN H5T_NATIVE_UINT8_g)
extern hid_t H5T_NATIVE_INT16_g;
#define H5T_NATIVE_INT16 (H5OPEN H5T_NATIVE_INT16_g)
extern hid_t H5T_NATIVE_UINT16_g;
#define H5T_NATIVE_UINT16 (H5OPEN H5T_NATIVE_UINT16_g)
extern hid_t H5T_NATIVE_INT32_g;
#define H5T_NATIVE_INT32 (H5OPEN H5T_NATIVE_INT32_g)
extern hid_t H5T_NATIVE_UINT32_g;
#define H5T_NATIVE_UINT32 (H5OPEN H5T_NATIVE_UINT32_g)
extern hid_t H5T_NATIVE_INT64_g;
#define H5T_NATIVE_INT64 (H5OPEN H5T_NATIVE_INT64_g)
extern hid_t H5T_NATIVE_UINT64_g;
#define H5T_NATIVE_UINT64 (H5OPEN H5T_NATIVE_UINT64_g)
extern hid_t H5T_NATIVE_INT_LEAST8_g;
#define H5T_NATIVE_INT_LEAST8 (H5OPEN H5T_NATIVE_INT_LEAST8_g)
extern hid_t H5T_NATIVE_UINT_LEAST8_g;
#define H5T_NATIVE_UINT_LEAST8 (H5OPEN H5T_NATIVE_UINT_LEAST8_g)
extern hid_t H5T_NATIVE_INT_LEAST16_g;
#define H5T_NATIVE_INT_LEAST16 (H5OPEN H5T_NATIVE_INT_LEAST16_g)
extern hid_t H5T_NATIVE_UINT_LEAST16_g;
#define H5T_NATIVE_UINT_LEAST16 (H5OPEN H5T_NATIVE_UINT_LEAST16_g)
extern hid_t H5T_NATIVE_INT_LEAST32_g;
#define H5T_NATIVE_INT_LEAST32 (H5OPEN H5T_NATIVE_INT_LEAST32_g)
extern hid_t H5T_NATIVE_UINT_LEAST32_g;
#define H5T_NATIVE_UINT_LEAST32 (H5OPEN H5T_NATIVE_UINT_LEAST32_g)
extern hid_t H5T_NATIVE_INT_LEAST64_g;
#define H5T_NATIVE_INT_LEAST64 (H5OPEN H5T_NATIVE_INT_LEAST64_g)
extern hid_t H5T_NATIVE_UINT_LEAST64_g;
#define H5T_NATIVE_UINT_LEAST64 (H5OPEN H5T_NATIVE_UINT_LEAST64_g)
extern hid_t H5T_NATIVE_INT_FAST8_g;
#define H5T_NATIVE_INT_FAST8 (H5OPEN H5T_NATIVE_INT_FAST8_g)
extern hid_t H5T_NATIVE_UINT_FAST8_g;
#define H5T_NATIVE_UINT_FAST8 (H5OPEN H5T_NATIVE_UINT_FAST8_g)
extern hid_t H5T_NATIVE_INT_FAST16_g;
#define H5T_NATIVE_INT_FAST16 (H5OPEN H5T_NATIVE_INT_FAST16_g)
extern hid_t H5T_NATIVE_UINT_FAST16_g;
#define H5T_NATIVE_UINT_FAST16 (H5OPEN H5T_NATIVE_UINT_FAST16_g)
extern hid_t H5T_NATIVE_INT_FAST32_g;
#define H5T_NATIVE_INT_FAST32 (H5OPEN H5T_NATIVE_INT_FAST32_g)
extern hid_t H5T_NATIVE_UINT_FAST32_g;
#define H5T_NATIVE_UINT_FAST32 (H5OPEN H5T_NATIVE_UINT_FAST32_g)
extern hid_t H5T_NATIVE_INT_FAST64_g;
#define H5T_NATIVE_INT_FAST64 (H5OPEN H5T_NATIVE_INT_FAST64_g)
extern hid_t H5T_NATIVE_UINT_FAST64_g;
#define H5T_NATIVE_UINT_FAST64 (H5OPEN H5T_NATIVE_UINT_FAST64_g)
extern hid_t H5T_NATIVE_B8_g;
#define H5T_NATIVE_B8 (H5OPEN H5T_NATIVE_B8_g)
extern hid_t H5T_NATIVE_B16_g;
#define H5T_NATIVE_B16 (H5OPEN H5T_NATIVE_B16_g)
extern hid_t H5T_NATIVE_B32_g;
#define H5T_NATIVE_B32 (H5OPEN H5T_NATIVE_B32_g)
extern hid_t H5T_NATIVE_B64_g;
#define H5T_NATIVE_B64 (H5OPEN H5T_NATIVE_B64_g)
extern hid_t H5T_NATIVE_FLOAT16_g;
#define H5T_NATIVE_FLOAT16 (H5OPEN H5T_NATIVE_FLOAT16_g)
extern hid_t H5T_NATIVE_FLOAT_g;
#define H5T_NATIVE_FLOAT (H5OPEN H5T_NATIVE_FLOAT_g)
extern hid_t H5T_NATIVE_FLOAT_COMPLEX_g;
#define H5T_NATIVE_FLOAT_COMPLEX (H5OPEN H5T_NATIVE_FLOAT_COMPLEX_g)
extern hid_t H5T_NATIVE_DOUBLE_g;
#define H5T_NATIVE_DOUBLE (H5OPEN H5T_NATIVE_DOUBLE_g)
extern hid_t H5T_NATIVE_DOUBLE_COMPLEX_g;
#define H5T_NATIVE_DOUBLE_COMPLEX (H5OPEN H5T_NATIVE_DOUBLE_COMPLEX_g)
extern hid_t H5T_NATIVE_LDOUBLE_g;
#define H5T_NATIVE_LDOUBLE (H5OPEN H5T_NATIVE_LDOUBLE_g)
extern hid_t H5T_NATIVE_LDOUBLE_COMPLEX_g;
#define H5T_NATIVE_LDOUBLE_COMPLEX (H5OPEN H5T_NATIVE_LDOUBLE_COMPLEX_g)
extern hid_t H5T_NATIVE_OPAQUE_g;
#define H5T_NATIVE_OPAQUE (H5OPEN H5T_NATIVE_OPAQUE_g)
extern hid_t H5T_NATIVE_HADDR_g;
#define H5T_NATIVE_HADDR (H5OPEN H5T_NATIVE_HADDR_g)
extern hid_t H5T_NATIVE_HSIZE_g;
#define H5T_NATIVE_HSIZE (H5OPEN H5T_NATIVE_HSIZE_g)
extern hid_t H5T_NATIVE_HSSIZE_g;
#define H5T_NATIVE_HSSIZE (H5OPEN H5T_NATIVE_HSSIZE_g)
extern hid_t H5T_NATIVE_HERR_g;
#define H5T_NATIVE_HERR (H5OPEN H5T_NATIVE_HERR_g)
extern hid_t H5T_NATIVE_HBOOL_g;
#define H5T_NATIVE_HBOOL (H5OPEN H5T_NATIVE_HBOOL_g)

/* Like H5Tarray_create2. The permutation is ignored. */
hid_t H5Tarray_create1(hid_t base, int rank, const hsize_t *shape, const int *permutation);

/* Creates the type of arrays of base elements. */
hid_t H5Tarray_create2(hid_t base, unsigned rank, const hsize_t *shape);

/* Closes a type, which must be neither predefined nor locked. */
herr_t H5Tclose(hid_t datatype);
herr_t H5Tclose_async(const char *app_file, const char *app_func, unsigned app_line, hid_t datatype,
        hid_t event_set);
#define H5Tclose_async(...) H5Tclose_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Tclose_async_wrap H5_NO_EXPAND(H5Tclose_async)

/* Like H5Tcommit2, with default lists. */
herr_t H5Tcommit1(hid_t location, const char *name, hid_t datatype);

/* Stores a type in a file under name, so that datasets and attributes can share it. */
herr_t H5Tcommit2(hid_t location, const char *name, hid_t datatype, hid_t link_create, hid_t create,
        hid_t access);
herr_t H5Tcommit_async(const char *app_file, const char *app_func, unsigned app_line,
        hid_t location, const char *name, hid_t datatype, hid_t link_create, hid_t create,
        hid_t access, hid_t event_set);
#define H5Tcommit_async(...) H5Tcommit_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Tcommit_async_wrap H5_NO_EXPAND(H5Tcommit_async)

/* Stores a type in the file of location, where it stays only if something links to or uses it. */
herr_t H5Tcommit_anon(hid_t location, hid_t datatype, hid_t create, hid_t access);

/* Whether a type is an object in a file. */
htri_t H5Tcommitted(hid_t datatype);

/* Whether a function for just these two types converts between them, as one does for C's numbers.
 * */
htri_t H5Tcompiler_conv(hid_t from, hid_t to);

/* Creates the type of complex numbers whose parts are floats of type part. */
hid_t H5Tcomplex_create(hid_t part);

/* Converts elements in a buffer that has room for them in either type. What the source type lacks
 * comes from background. */
herr_t H5Tconvert(hid_t from, hid_t to, size_t count, void *buffer, void *background,
        hid_t transfer);

/* Makes a changeable copy of a type, or of a dataset's type. */
hid_t H5Tcopy(hid_t source);

/* Creates a compound, opaque, enumeration or string type of size bytes. */
hid_t H5Tcreate(H5T_class_t class_, size_t size);

/* Like H5Tdecode2, trusting that the buffer is whole. */
hid_t H5Tdecode1(const void *buffer);

/* The type that H5Tencode stored in the size bytes of buffer. */
hid_t H5Tdecode2(const void *buffer, size_t size);

/* Whether a type, or one inside it, is of class. */
htri_t H5Tdetect_class(hid_t datatype, H5T_class_t class_);

/* Stores a type as bytes. If buffer is null or too small, size is set to what it takes. */
herr_t H5Tencode(hid_t datatype, void *buffer, size_t *size);

/* Creates an enumeration without members over the integer type base. */
hid_t H5Tenum_create(hid_t base);

/* Gives a name to value, which is an element of the enumeration's base type. */
herr_t H5Tenum_insert(hid_t datatype, const char *name, const void *value);

/* Stores the name of value. It fails if there is none, or if it had to be cut to size. */
herr_t H5Tenum_nameof(hid_t datatype, const void *value, char *name, size_t size);

/* Stores the value that is called name. */
herr_t H5Tenum_valueof(hid_t datatype, const char *name, void *value);

/* Whether two types describe the same elements. */
htri_t H5Tequal(hid_t first, hid_t second);

/* Gives the function that converts between two types, and the state to call it with. */
H5T_conv_t H5Tfind(hid_t from, hid_t to, H5T_cdata_t **state);

/* Commits the changes to the file that holds a committed type. */
herr_t H5Tflush(hid_t datatype);

/* Like H5Tget_array_dims2. The permutation is left as it is. */
int H5Tget_array_dims1(hid_t datatype, hsize_t *shape, int *permutation);

/* Stores the dimensions of an array type, and returns their number. */
int H5Tget_array_dims2(hid_t datatype, hsize_t *shape);

/* The number of dimensions of an array type. */
int H5Tget_array_ndims(hid_t datatype);

/* The class of a type. A string of any length is a string. */
H5T_class_t H5Tget_class(hid_t datatype);

/* A list with the properties that a type was committed with, or with the defaults. */
hid_t H5Tget_create_plist(hid_t datatype);

/* The declared encoding of a string type. */
H5T_cset_t H5Tget_cset(hid_t datatype);

/* What is subtracted from a float's stored exponent. */
size_t H5Tget_ebias(hid_t datatype);

/* Where a float's sign, exponent and mantissa lie, in bits. */
herr_t H5Tget_fields(hid_t datatype, size_t *sign, size_t *exponent, size_t *exponent_bits,
        size_t *mantissa, size_t *mantissa_bits);

/* What the unused bits between a float's fields hold. */
H5T_pad_t H5Tget_inpad(hid_t datatype);

/* The class of a member of a compound. */
H5T_class_t H5Tget_member_class(hid_t compound, unsigned index);

/* The position of the member called name in a compound or an enumeration. */
int H5Tget_member_index(hid_t datatype, const char *name);

/* The name of a member of a compound or an enumeration, to be freed with H5free_memory. */
char *H5Tget_member_name(hid_t datatype, unsigned index);

/* Where a member starts in its compound. */
size_t H5Tget_member_offset(hid_t compound, unsigned index);

/* A copy of the type of a member of a compound. */
hid_t H5Tget_member_type(hid_t compound, unsigned index);

/* Stores the value of a member of an enumeration. */
herr_t H5Tget_member_value(hid_t datatype, unsigned index, void *value);

/* The nearest type that is made of C's own numbers and structs. */
hid_t H5Tget_native_type(hid_t datatype, H5T_direction_t direction);

/* The number of members of a compound or an enumeration. */
int H5Tget_nmembers(hid_t datatype);

/* How the leading bit of a float's mantissa is stored. */
H5T_norm_t H5Tget_norm(hid_t datatype);

/* The number of unused bits below the value. */
int H5Tget_offset(hid_t datatype);

/* The order of a type's bytes; for a compound, that of its members, or H5T_ORDER_MIXED. */
H5T_order_t H5Tget_order(hid_t datatype);

/* What the unused bits below and above the value hold. */
herr_t H5Tget_pad(hid_t datatype, H5T_pad_t *low, H5T_pad_t *high);

/* The number of bits that carry the value. */
size_t H5Tget_precision(hid_t datatype);

/* Whether an integer type is signed. */
H5T_sign_t H5Tget_sign(hid_t datatype);

/* The bytes that one element takes in memory. */
size_t H5Tget_size(hid_t datatype);

/* What follows the text in a string's field. */
H5T_str_t H5Tget_strpad(hid_t datatype);

/* A copy of the type that an enumeration, sequence, array or complex type is built on. */
hid_t H5Tget_super(hid_t datatype);

/* The tag of an opaque type, to be freed with H5free_memory. */
char *H5Tget_tag(hid_t datatype);

/* Adds a copy of the type member to a compound, at offset bytes from its start. */
herr_t H5Tinsert(hid_t compound, const char *name, size_t offset, hid_t member);

/* Whether a type is that of strings of any length. */
htri_t H5Tis_variable_str(hid_t datatype);

/* Keeps a type from being changed or closed. */
herr_t H5Tlock(hid_t datatype);

/* Like H5Topen2, with the default list. */
hid_t H5Topen1(hid_t location, const char *name);

/* Opens the committed type called name. */
hid_t H5Topen2(hid_t location, const char *name, hid_t access);
hid_t H5Topen_async(const char *app_file, const char *app_func, unsigned app_line, hid_t location,
        const char *name, hid_t access, hid_t event_set);
#define H5Topen_async(...) H5Topen_async(H5_CALL_SITE_, __VA_ARGS__)
#define H5Topen_async_wrap H5_NO_EXPAND(H5Topen_async)

/* Removes the gaps from every compound in a type. */
herr_t H5Tpack(hid_t datatype);

/* Frees the strings, sequences and references of the selected elements. */
herr_t H5Treclaim(hid_t datatype, hid_t space, hid_t transfer, void *buffer);

/* A committed type never changes, so there is nothing to read again. (No effect.) */
herr_t H5Trefresh(hid_t datatype);

/* Registers a function that converts one pair of types, or the pairs of their classes it accepts.
 * */
herr_t H5Tregister(H5T_pers_t persistence, const char *name, hid_t from, hid_t to,
        H5T_conv_t function);

/* Declares the encoding of a string type. */
herr_t H5Tset_cset(hid_t datatype, H5T_cset_t charset);

/* Sets what is subtracted from a float's stored exponent. */
herr_t H5Tset_ebias(hid_t datatype, size_t bias);

/* Places a float's sign, exponent and mantissa, which must fit its precision and not overlap. */
herr_t H5Tset_fields(hid_t datatype, size_t sign, size_t exponent, size_t exponent_bits,
        size_t mantissa, size_t mantissa_bits);

/* Sets whether the unused bits between a float's fields are zeros or ones. */
herr_t H5Tset_inpad(hid_t datatype, H5T_pad_t pad);

/* Sets how the leading bit of a float's mantissa is stored. */
herr_t H5Tset_norm(hid_t datatype, H5T_norm_t norm);

/* Sets the number of unused bits below the value. The size grows if it must. */
herr_t H5Tset_offset(hid_t datatype, size_t offset);

/* Sets the order of a type's bytes; for a compound, that of each member. */
herr_t H5Tset_order(hid_t datatype, H5T_order_t order);

/* Sets whether the unused bits below and above the value are zeros or ones. */
herr_t H5Tset_pad(hid_t datatype, H5T_pad_t low, H5T_pad_t high);

/* Sets the number of bits that carry the value. The size grows if it must. */
herr_t H5Tset_precision(hid_t datatype, size_t precision);

/* Sets whether an integer type is signed. */
herr_t H5Tset_sign(hid_t datatype, H5T_sign_t sign);

/* Sets the bytes that one element takes; for a string, H5T_VARIABLE allows any length. */
herr_t H5Tset_size(hid_t datatype, size_t size);

/* Sets what follows the text in a string's field. */
herr_t H5Tset_strpad(hid_t datatype, H5T_str_t padding);

/* Sets the tag that says what an opaque type holds. */
herr_t H5Tset_tag(hid_t datatype, const char *tag);

/* Removes the clients' conversion functions that match every argument that is given. */
herr_t H5Tunregister(H5T_pers_t persistence, const char *name, hid_t from, hid_t to,
        H5T_conv_t function);

/* Creates the type of any number of base elements, which are an hvl_t in memory. */
hid_t H5Tvlen_create(hid_t base);

#define HOFFSET(record, field) (offsetof(record, field))
#define H5T_NCSET 2
#define H5T_NATIVE_CHAR (CHAR_MIN < 0 ? H5T_NATIVE_SCHAR : H5T_NATIVE_UCHAR)

/* The standard types, by the processors that use them. */
#define H5T_INTEL_I8 H5T_STD_I8LE
#define H5T_INTEL_I16 H5T_STD_I16LE
#define H5T_INTEL_I32 H5T_STD_I32LE
#define H5T_INTEL_I64 H5T_STD_I64LE
#define H5T_INTEL_U8 H5T_STD_U8LE
#define H5T_INTEL_U16 H5T_STD_U16LE
#define H5T_INTEL_U32 H5T_STD_U32LE
#define H5T_INTEL_U64 H5T_STD_U64LE
#define H5T_INTEL_B8 H5T_STD_B8LE
#define H5T_INTEL_B16 H5T_STD_B16LE
#define H5T_INTEL_B32 H5T_STD_B32LE
#define H5T_INTEL_B64 H5T_STD_B64LE
#define H5T_INTEL_F32 H5T_IEEE_F32LE
#define H5T_INTEL_F64 H5T_IEEE_F64LE
#define H5T_ALPHA_I8 H5T_STD_I8LE
#define H5T_ALPHA_I16 H5T_STD_I16LE
#define H5T_ALPHA_I32 H5T_STD_I32LE
#define H5T_ALPHA_I64 H5T_STD_I64LE
#define H5T_ALPHA_U8 H5T_STD_U8LE
#define H5T_ALPHA_U16 H5T_STD_U16LE
#define H5T_ALPHA_U32 H5T_STD_U32LE
#define H5T_ALPHA_U64 H5T_STD_U64LE
#define H5T_ALPHA_B8 H5T_STD_B8LE
#define H5T_ALPHA_B16 H5T_STD_B16LE
#define H5T_ALPHA_B32 H5T_STD_B32LE
#define H5T_ALPHA_B64 H5T_STD_B64LE
#define H5T_ALPHA_F32 H5T_IEEE_F32LE
#define H5T_ALPHA_F64 H5T_IEEE_F64LE
#define H5T_MIPS_I8 H5T_STD_I8BE
#define H5T_MIPS_I16 H5T_STD_I16BE
#define H5T_MIPS_I32 H5T_STD_I32BE
#define H5T_MIPS_I64 H5T_STD_I64BE
#define H5T_MIPS_U8 H5T_STD_U8BE
#define H5T_MIPS_U16 H5T_STD_U16BE
#define H5T_MIPS_U32 H5T_STD_U32BE
#define H5T_MIPS_U64 H5T_STD_U64BE
#define H5T_MIPS_B8 H5T_STD_B8BE
#define H5T_MIPS_B16 H5T_STD_B16BE
#define H5T_MIPS_B32 H5T_STD_B32BE
#define H5T_MIPS_B64 H5T_STD_B64BE
#define H5T_MIPS_F32 H5T_IEEE_F32BE
#define H5T_MIPS_F64 H5T_IEEE_F64BE

#ifdef __cplusplus
}
#endif

#endif
