/* Reads and writes: selections, strings, sequences, compounds and the transfer list. */
#include "check.h"

static hid_t file;

static hid_t line(hsize_t length) { return OK(H5Screate_simple(1, &length, NULL)); }

static hid_t create(const char *name, hid_t type, hsize_t length, hid_t options) {
    hid_t space = line(length);
    hid_t dataset = OK(H5Dcreate2(file, name, type, space, H5P_DEFAULT, options, H5P_DEFAULT));
    OK(H5Sclose(space));
    return dataset;
}

static herr_t read_all(hid_t dataset, hid_t type, hid_t list, void *buffer) {
    return H5Dread(dataset, type, H5S_ALL, H5S_ALL, list, buffer);
}

static herr_t write_all(hid_t dataset, hid_t type, hid_t list, const void *buffer) {
    return H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, list, buffer);
}

static void selections(void) {
    int values[6] = {0, 1, 2, 300, 4, 5};
    hid_t dataset = create("numbers", H5T_STD_I16BE, 6, H5P_DEFAULT), odd = line(6), two = line(2);
    OK(write_all(dataset, H5T_NATIVE_INT, H5P_DEFAULT, values));
    hsize_t start = 1, stride = 2, count = 3;
    OK(H5Sselect_hyperslab(odd, H5S_SELECT_SET, &start, &stride, &count, NULL));

    signed char found[6] = {9, 9, 9, 9, 9, 9};
    OK(H5Dread(dataset, H5T_NATIVE_SCHAR, H5S_ALL, odd, H5P_DEFAULT, found));
    CHECK(memcmp(found, (char[]){9, 1, 9, 127, 9, 5}, 6) == 0);
    OK(H5Dread(dataset, H5T_NATIVE_SCHAR, H5S_BLOCK, odd, H5P_DEFAULT, found));
    CHECK(memcmp(found, (char[]){1, 127, 5, 127, 9, 5}, 6) == 0);

    hid_t list = OK(H5Pcreate(H5P_DATASET_XFER));
    if (on_h5x()) { /* libhdf5 crashes. */
        FAILS(H5Dread(dataset, H5T_NATIVE_SCHAR, H5S_BLOCK, H5S_PLIST, list, found));
    }
    hsize_t first = 0, fifth = 4, one = 1;
    OK(H5Pset_dataset_io_hyperslab_selection(list, 1, H5S_SELECT_SET, &fifth, NULL, &one, NULL));
    OK(H5Pset_dataset_io_hyperslab_selection(list, 1, H5S_SELECT_OR, &first, NULL, &one, NULL));
    OK(H5Dread(dataset, H5T_NATIVE_SCHAR, H5S_BLOCK, H5S_PLIST, list, found));
    CHECK(found[0] == 0 && found[1] == 4);

    FAILS(H5Dread(dataset, H5T_NATIVE_SCHAR, two, odd, H5P_DEFAULT, found));
    FAILS(H5Dread(dataset, H5T_NATIVE_SCHAR, H5S_ALL, H5S_BLOCK, H5P_DEFAULT, found));
    FAILS(read_all(dataset, H5T_NATIVE_SCHAR, H5P_DEFAULT, NULL));
    FAILS(read_all(dataset, H5T_C_S1, H5P_DEFAULT, found));
    FAILS(read_all(dataset, H5T_NATIVE_B8, H5P_DEFAULT, found));
    OK(H5Sselect_none(odd));
    OK(H5Dread(dataset, H5T_NATIVE_SCHAR, odd, odd, H5P_DEFAULT, NULL));

    hid_t other = create("other", H5T_IEEE_F32LE, 2, H5P_DEFAULT);
    hid_t datasets[] = {dataset, other}, types[] = {H5T_NATIVE_INT, H5T_NATIVE_DOUBLE};
    hid_t all[] = {H5S_ALL, H5S_ALL};
    int again[6];
    double halves[2];
    const void *sources[] = {values, (double[]){0.5, 1.5}};
    OK(H5Dwrite_multi(2, datasets, types, all, all, H5P_DEFAULT, sources));
    OK(H5Dread_multi(2, datasets, types, all, all, H5P_DEFAULT, (void *[]){again, halves}));
    CHECK(memcmp(again, values, sizeof values) == 0 && halves[1] == 1.5);
    OK(H5Dclose(dataset) | H5Dclose(other) | H5Sclose(odd) | H5Sclose(two) | H5Pclose(list));
}

typedef struct {
    int id;
    char *name;
    double weight;
} Row;

static void *count_allocation(size_t size, void *live) { return ++*(int *)live, malloc(size); }
static void count_free(void *memory, void *live) { *(int *)live -= !!memory, free(memory); }

static void compounds_and_content(void) {
    hid_t text = OK(H5Tcopy(H5T_C_S1)), space = line(3);
    OK(H5Tset_size(text, H5T_VARIABLE));
    hid_t whole = OK(H5Tcreate(H5T_COMPOUND, sizeof(Row)));
    OK(H5Tinsert(whole, "weight", HOFFSET(Row, weight), H5T_NATIVE_DOUBLE));
    hid_t part = OK(H5Tcopy(whole));
    OK(H5Tinsert(whole, "id", HOFFSET(Row, id), H5T_NATIVE_INT));
    OK(H5Tinsert(whole, "name", HOFFSET(Row, name), text));

    Row rows[3] = {{1, "one", 0.5}, {2, "", 1.5}, {3, NULL, 2.5}}, found[3] = {{7}, {8}, {9}};
    hid_t dataset = create("rows", whole, 3, H5P_DEFAULT);
    hid_t attribute = OK(H5Acreate2(dataset, "rows", whole, space, H5P_DEFAULT, H5P_DEFAULT));
    OK(write_all(dataset, whole, H5P_DEFAULT, rows));
    OK(H5Awrite(attribute, whole, rows));
    /* The bytes that a type does not describe stay as they are, on both sides. */
    OK(read_all(dataset, part, H5P_DEFAULT, found));
    CHECK(found[1].id == 8 && found[1].weight == 1.5);
    found[0].weight = -1;
    OK(write_all(dataset, part, H5P_DEFAULT, found));
    if (on_h5x()) { /* libhdf5 loses the other members of an attribute that has strings. */
        OK(H5Awrite(attribute, part, found));
    }
    OK(H5Aread(attribute, whole, found));
    CHECK(found[0].id == 1 && found[0].weight == (on_h5x() ? -1 : 0.5));
    TEXT(found[0].name, "one");
    OK(H5Dvlen_reclaim(whole, space, H5P_DEFAULT, found));

    int live = 0;
    hid_t list = OK(H5Pcreate(H5P_DATASET_XFER));
    OK(H5Pset_vlen_mem_manager(list, count_allocation, &live, count_free, &live));
    OK(read_all(dataset, whole, list, found));
    CHECK(live == 2 && found[0].id == 1 && found[0].weight == -1 && found[2].name == NULL);
    TEXT(found[0].name, "one");
    TEXT(found[1].name, "");
    OK(H5Treclaim(whole, space, list, found));
    EQUAL(live, 0);

    hid_t shorts = OK(H5Tvlen_create(H5T_NATIVE_SHORT));
    hid_t reals = OK(H5Tvlen_create(H5T_NATIVE_DOUBLE));
    hvl_t sequences[3] = {{2, (short[]){4, -5}}, {0, NULL}, {1, (short[]){6}}}, back[3];
    hid_t ragged = create("ragged", shorts, 3, H5P_DEFAULT);
    OK(write_all(ragged, shorts, H5P_DEFAULT, sequences));
    hsize_t size;
    OK(H5Dvlen_get_buf_size(ragged, reals, space, &size));
    EQUAL(size, 3 * sizeof(double));
    OK(read_all(ragged, reals, H5P_DEFAULT, back));
    CHECK(back[0].len == 2 && ((double *)back[0].p)[1] == -5 && back[1].len == 0 && !back[1].p);
    OK(H5Treclaim(reals, space, H5P_DEFAULT, back));
    OK(H5Aclose(attribute) | H5Dclose(dataset) | H5Dclose(ragged));
    OK(H5Pclose(list) | H5Sclose(space));
    OK(H5Tclose(text) | H5Tclose(whole) | H5Tclose(part) | H5Tclose(shorts) | H5Tclose(reals));
}

static void transforms(void) {
    hid_t dataset = create("transformed", H5T_NATIVE_DOUBLE, 2, H5P_DEFAULT);
    hid_t list = OK(H5Pcreate(H5P_DATASET_XFER));
    char text[8];
    FAILS(H5Pget_data_transform(list, text, sizeof text));
    FAILS(H5Pset_data_transform(list, "x +"));
    FAILS(H5Pset_data_transform(list, "(x"));
    OK(H5Pset_data_transform(list, "(f - 32) * 5 / 9.0"));
    EQUAL(H5Pget_data_transform(list, text, sizeof text), 18);
    TEXT(text, "(f - 32");
    int degrees[2] = {212, 40};
    OK(write_all(dataset, H5T_NATIVE_INT, list, degrees));
    EQUAL(degrees[0], 212);
    const struct {
        const char *text;
        float results[2];
    } cases[] = {{"x", {100, 4}},         {"x*x - x", {9900, 12}}, {"1/2 + x", {100, 4}},
                 {"-x + 1e1", {-90, 6}},  {"2.5", {2.5, 2.5}},     {"200 / x / 2", {1, 25}},
                 {"x * -2.5e-1", {-25, -1}}};
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        float found[2];
        OK(H5Pset_data_transform(list, cases[n].text));
        OK(read_all(dataset, H5T_NATIVE_FLOAT, list, found));
        CHECK(memcmp(found, cases[n].results, sizeof found) == 0);
    }
    FAILS(read_all(dataset, H5T_STD_I32BE, list, degrees));
    OK(H5Dclose(dataset) | H5Pclose(list));
}

static H5Z_cb_return_t answer(H5Z_filter_t filter, void *chunk, size_t size, void *reply) {
    CHECK(filter == H5Z_FILTER_FLETCHER32 && chunk && size == 8);
    return *(H5Z_cb_return_t *)reply;
}

static void damaged_chunks(void) {
    hid_t options = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_chunk(options, 1, (hsize_t[]){4}) | H5Pset_fletcher32(options));
    OK(H5Dclose(create("damaged", H5T_NATIVE_CHAR, 4, options)) | H5Pclose(options));
    for (int turn = 0; turn < 4; turn++) {
        hid_t dataset = OK(H5Dopen2(file, "damaged", H5P_DEFAULT));
        hid_t list = OK(H5Pcreate(H5P_DATASET_XFER));
        H5Z_cb_return_t reply = turn == 1 ? H5Z_CB_FAIL : H5Z_CB_CONT;
        OK(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, (hsize_t[]){0}, 8, "abc\0WRNG"));
        OK(turn == 3 ? H5Pset_edc_check(list, H5Z_DISABLE_EDC)
                     : H5Pset_filter_callback(list, turn ? answer : NULL, &reply));
        char found[4] = "";
        if (turn < 2) {
            FAILS(read_all(dataset, H5T_NATIVE_CHAR, list, found));
        } else if (turn == 3 || on_h5x()) { /* libhdf5 2.2 goes on, then rejects the size. */
            OK(read_all(dataset, H5T_NATIVE_CHAR, list, found));
            TEXT(found, "abc");
        }
        OK(H5Dclose(dataset) | H5Pclose(list));
    }
}

static void references(void) {
    hid_t target = create("target", H5T_NATIVE_INT, 4, H5P_DEFAULT), space = line(4), one = line(1);
    OK(H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[]){2}));
    hdset_reg_ref_t region, same;
    OK(H5Rcreate(&region, file, "target", H5R_DATASET_REGION, space));
    hid_t old = create("old", H5T_STD_REF_DSETREG, 1, H5P_DEFAULT);
    OK(write_all(old, H5T_STD_REF_DSETREG, H5P_DEFAULT, &region));
    OK(read_all(old, H5T_STD_REF_DSETREG, H5P_DEFAULT, &same));
    CHECK(memcmp(&region, &same, sizeof same) == 0);

    H5R_ref_t revised;
    hid_t new = create("new", H5T_STD_REF, 1, H5P_DEFAULT);
    OK(H5Rcreate_object(file, "target", H5P_DEFAULT, &revised));
    OK(write_all(new, H5T_STD_REF, H5P_DEFAULT, &revised) | H5Rdestroy(&revised));
    for (int n = 0; n < 2; n++) {
        char name[16];
        OK(read_all(n ? new : old, H5T_STD_REF, H5P_DEFAULT, &revised));
        OK(H5Rget_obj_name(&revised, H5P_DEFAULT, name, sizeof name));
        TEXT(name, "/target");
        OK(H5Treclaim(H5T_STD_REF, one, H5P_DEFAULT, &revised));
    }
    OK(H5Dclose(target) | H5Dclose(old) | H5Dclose(new) | H5Sclose(space) | H5Sclose(one));
}

int main(void) {
    file = OK(H5Fcreate("transfer.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    selections();
    compounds_and_content();
    transforms();
    damaged_chunks();
    references();
    OK(H5Fclose(file));

    file = OK(H5Fopen("transfer.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    hid_t dataset = OK(H5Dopen2(file, "other", H5P_DEFAULT));
    FAILS(write_all(dataset, H5T_NATIVE_INT, H5P_DEFAULT, (int[]){1, 2}));
    OK(H5Dclose(dataset) | H5Fclose(file));
    return 0;
}
