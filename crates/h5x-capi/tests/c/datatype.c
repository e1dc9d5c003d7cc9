/* Building, comparing, encoding and committing datatypes. */
#include "check.h"

static void predefined_types_are_fixed(void) {
    EQUAL(H5Tget_size(H5T_NATIVE_LDOUBLE), sizeof(long double));
    EQUAL(H5Tget_size(H5T_STD_REF), sizeof(H5R_ref_t));
    EQUAL(H5Tget_ebias(H5T_VAX_F64), 1025);
    EQUAL(H5Tget_precision(H5T_FLOAT_F6E2M3), 6);
    EQUAL(H5Tequal(H5T_NATIVE_INT32, H5T_NATIVE_INT), 1);
    FAILS(H5Tset_size(H5T_C_S1, 4));
    FAILS(H5Tclose(H5T_NATIVE_INT));
}

static void an_array_follows_its_base(void) {
    hid_t array = OK(H5Tarray_create2(H5T_STD_I16LE, 2, (hsize_t[]){2, 3}));
    OK(H5Tset_precision(array, 24));
    EQUAL(H5Tget_size(array), 18);
    OK(H5Tset_offset(array, 1));
    EQUAL(H5Tget_size(array), 24);
    FAILS(H5Tset_size(array, 48));
    OK(H5Tclose(array));
}

static void native_types_are_laid_out_as_structs(void) {
    typedef struct { char flag; double weight; char *label; short codes[3]; } Row;
    hid_t text = OK(H5Tcreate(H5T_STRING, H5T_VARIABLE));
    hid_t codes = OK(H5Tarray_create2(H5T_STD_I16BE, 1, (hsize_t[]){3}));
    hid_t stored = OK(H5Tcreate(H5T_COMPOUND, 40));
    OK(H5Tinsert(stored, "flag", 0, H5T_STD_I8BE));
    OK(H5Tinsert(stored, "weight", 3, H5T_IEEE_F64BE));
    OK(H5Tinsert(stored, "label", 12, text));
    OK(H5Tinsert(stored, "codes", 21, codes));
    OK(H5Tpack(stored));
    EQUAL(H5Tget_size(stored), 23);

    hid_t native = OK(H5Tget_native_type(stored, H5T_DIR_DEFAULT));
    EQUAL(H5Tget_size(native), sizeof(Row));
    EQUAL(H5Tget_member_offset(native, 3), HOFFSET(Row, codes));
    EQUAL(H5Tget_order(stored), H5T_ORDER_MIXED);
    OK(H5Tclose(native) | H5Tclose(stored) | H5Tclose(codes) | H5Tclose(text));
}

static void large_types_refuse_clashes(void) {
    hid_t record = OK(H5Tcreate(H5T_COMPOUND, 1000)), colours = OK(H5Tenum_create(H5T_NATIVE_INT));
    char name[16];
    for (int i = 0; i < 100; i++) {
        sprintf(name, "m%d", i);
        OK(H5Tinsert(record, name, 8 * (99 - i), H5T_NATIVE_INT));
        OK(H5Tenum_insert(colours, name, &i));
    }
    FAILS(H5Tinsert(record, "m7", 4, H5T_NATIVE_INT));
    FAILS(H5Tinsert(record, "early", 3, H5T_NATIVE_INT));
    FAILS(H5Tinsert(record, "late", 405, H5T_NATIVE_INT));
    FAILS(H5Tinsert(record, "outside", 997, H5T_NATIVE_INT));
    OK(H5Tinsert(record, "between", 404, H5T_NATIVE_INT));
    EQUAL(H5Tget_member_index(record, "between"), 100);
    FAILS(H5Tenum_insert(colours, "m99", &(int){100}));
    FAILS(H5Tenum_insert(colours, "new", &(int){99}));
    EQUAL(H5Tget_nmembers(colours), 100);
    OK(H5Tclose(record) | H5Tclose(colours));
}

static void encodings_are_libhdf5s(void) {
    const unsigned char expected[] = {3, 0, 0x10, 9, 0, 0, 4, 0, 0, 0, 0, 0, 32, 0};
    unsigned char bytes[sizeof expected];
    size_t size = 0;
    OK(H5Tencode(H5T_STD_I32BE, NULL, &size));
    EQUAL(size, sizeof expected);
    OK(H5Tencode(H5T_STD_I32BE, bytes, &size));
    CHECK(memcmp(bytes, expected, size) == 0);
    hid_t decoded = OK(H5Tdecode1(expected));
    EQUAL(H5Tequal(decoded, H5T_STD_I32BE), 1);
    if (on_h5x()) FAILS(H5Tdecode2(expected, size - 1));
    OK(H5Tclose(decoded));
}

static void committed_types_are_shared(void) {
    hid_t file = OK(H5Fcreate("types.h5", H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
    hid_t type = OK(H5Tvlen_create(H5T_STD_U8LE)), scalar = OK(H5Screate(H5S_SCALAR));
    OK(H5Tcommit2(file, "bytes", type, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    FAILS(H5Tcommit2(file, "again", type, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    FAILS(H5Tset_precision(type, 4));
    OK(H5Dclose(OK(H5Dcreate2(file, "d", type, scalar, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT))));
    OK(H5Tclose(type) | H5Sclose(scalar) | H5Fclose(file));

    file = OK(H5Fopen("types.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    hid_t dataset = OK(H5Dopen2(file, "d", H5P_DEFAULT)), used = OK(H5Dget_type(dataset));
    type = OK(H5Topen2(file, "bytes", H5P_DEFAULT));
    EQUAL(H5Tcommitted(used), 1);
    EQUAL(H5Tequal(used, type), 1);
    EQUAL(H5Tget_size(type), sizeof(hvl_t));
    FAILS(H5Topen2(file, "d", H5P_DEFAULT));
    OK(H5Tclose(type) | H5Tclose(used) | H5Dclose(dataset) | H5Fclose(file));
}

int main(void) {
    predefined_types_are_fixed();
    an_array_follows_its_base();
    native_types_are_laid_out_as_structs();
    large_types_refuse_clashes();
    encodings_are_libhdf5s();
    committed_types_are_shared();
    return 0;
}
