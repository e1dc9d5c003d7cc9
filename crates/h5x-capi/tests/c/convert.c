/* Conversions in memory, clients' conversion functions, and the calls on selected elements. */
#include <math.h>

#include "check.h"

static int live, conversions;

/* Between a number and a tagged opaque type that holds its negative. */
static herr_t negate(hid_t from, hid_t to, H5T_cdata_t *state, size_t count, size_t stride,
                     size_t background_stride, void *buffer, void *background, hid_t list) {
    (void)background_stride, (void)background;
    if (state->command == H5T_CONV_INIT) {
        if (H5Tget_size(from) != sizeof(int) || H5Tget_size(to) != sizeof(int)) {
            return -1;
        }
        state->priv = &live;
        live++;
    } else if (state->command == H5T_CONV_FREE) {
        --*(int *)state->priv;
    } else {
        OK(H5Tconvert(H5T_NATIVE_INT, H5T_NATIVE_SHORT, 1, &(int){0}, NULL, list));
        conversions++;
        for (size_t n = 0; n < count; n++) {
            int *value = (int *)((char *)buffer + n * (stride ? stride : sizeof(int)));
            *value = -*value;
        }
    }
    return 0;
}

static hid_t pair_of(hid_t first) {
    hid_t pair = OK(H5Tcreate(H5T_COMPOUND, 2 * sizeof(int)));
    OK(H5Tinsert(pair, "first", 0, first) | H5Tinsert(pair, "second", sizeof(int), H5T_NATIVE_INT));
    return pair;
}

/* Writes all of a large dataset through `negate`, then a block of it. */
static void large_writes(hid_t file, hid_t opaque) {
    enum { ROWS = 700, COLUMNS = 500 };
    int *values = malloc(ROWS * COLUMNS * sizeof(int));
    for (int n = 0; n < ROWS * COLUMNS; n++) {
        values[n] = n;
    }
    hid_t space = OK(H5Screate_simple(2, (hsize_t[]){ROWS, COLUMNS}, NULL));
    hid_t dataset = OK(H5Dcreate_anon(file, opaque, space, H5P_DEFAULT, H5P_DEFAULT));
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){50, 100}, NULL,
                           (hsize_t[]){ROWS - 50, COLUMNS - 100}, NULL));
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, H5P_DEFAULT, values));
    EQUAL(values[1], 1);
    OK(H5Dread(dataset, opaque, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    for (int n = 0, in_block = 0; n < ROWS * COLUMNS; n++) {
        int wanted = n / COLUMNS >= 50 && n % COLUMNS >= 100 ? in_block++ : n;
        EQUAL(values[n], -wanted);
    }
    OK(H5Dclose(dataset) | H5Sclose(space));
    free(values);
}

static void clients(void) {
    hid_t opaque = OK(H5Tcreate(H5T_OPAQUE, sizeof(int))), other = OK(H5Tcopy(opaque));
    OK(H5Tset_tag(opaque, "negative") | H5Tset_tag(other, "other"));
    int values[4] = {1, 2, 3, 4}, old[4] = {0};
    FAILS(H5Tconvert(H5T_NATIVE_INT, opaque, 4, values, NULL, H5P_DEFAULT));
    FAILS(H5Tregister(H5T_PERS_HARD, "wide", H5T_NATIVE_DOUBLE, opaque, negate));
    FAILS(H5Tregister(H5T_PERS_DONTCARE, "negate", H5T_NATIVE_INT, opaque, negate));
    OK(H5Tregister(H5T_PERS_HARD, "back", opaque, H5T_NATIVE_INT, negate));
    OK(H5Tregister(H5T_PERS_SOFT, "there", H5T_NATIVE_CHAR, other, negate));
    FAILS(H5Tconvert(other, H5T_NATIVE_INT, 4, values, NULL, H5P_DEFAULT));
    FAILS(H5Tconvert(H5T_NATIVE_SHORT, opaque, 4, values, NULL, H5P_DEFAULT));
    OK(H5Tconvert(H5T_NATIVE_INT, opaque, 4, values, NULL, H5P_DEFAULT));
    CHECK(values[3] == -4 && conversions == 1 && live == 2);
    H5T_cdata_t *state;
    CHECK(H5Tfind(H5T_NATIVE_INT, opaque, &state) == negate && state->priv == &live);
    EQUAL(H5Tcompiler_conv(opaque, H5T_NATIVE_INT), 1);
    EQUAL(H5Tcompiler_conv(H5T_NATIVE_INT, opaque), 0);

    hid_t plain = pair_of(H5T_NATIVE_INT), mixed = pair_of(opaque);
    OK(H5Tconvert(mixed, plain, 2, values, old, H5P_DEFAULT));
    CHECK(memcmp(values, (int[]){1, -2, 3, -4}, sizeof values) == 0);

    hid_t file = OK(H5Fcreate("convert.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    hid_t space = OK(H5Screate_simple(1, (hsize_t[]){2}, NULL));
    hid_t dataset = OK(H5Dcreate2(file, "d", mixed, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    OK(H5Dwrite(dataset, plain, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    OK(H5Dread(dataset, mixed, H5S_ALL, H5S_ALL, H5P_DEFAULT, old));
    CHECK(memcmp(old, (int[]){-1, -2, -3, -4}, sizeof old) == 0);
    OK(H5Sselect_elements(space, H5S_SELECT_SET, 1, (hsize_t[]){1}));
    OK(H5Dread(dataset, plain, space, space, H5P_DEFAULT, old));
    CHECK(memcmp(old, (int[]){-1, -2, 3, -4}, sizeof old) == 0);
    large_writes(file, opaque);
    OK(H5Dclose(dataset) | H5Sclose(space) | H5Fclose(file));

    OK(H5Tunregister(H5T_PERS_SOFT, "back", -1, -1, NULL));
    EQUAL(live, 2);
    OK(H5Tunregister(H5T_PERS_DONTCARE, "", -1, -1, negate));
    EQUAL(live, 0);
    FAILS(H5Tconvert(H5T_NATIVE_INT, opaque, 4, values, NULL, H5P_DEFAULT));
    OK(H5Tclose(opaque) | H5Tclose(other) | H5Tclose(plain) | H5Tclose(mixed));
}

static void in_place(void) {
    enum { COUNT = 100000 };
    double *wide = malloc(COUNT * sizeof(double));
    for (int n = 0; n < COUNT; n++) {
        ((int *)wide)[n] = n;
    }
    OK(H5Tconvert(H5T_NATIVE_INT, H5T_NATIVE_DOUBLE, COUNT, wide, NULL, H5P_DEFAULT));
    CHECK(wide[1] == 1 && wide[COUNT / 2] == COUNT / 2 && wide[COUNT - 1] == COUNT - 1);
    OK(H5Tconvert(H5T_NATIVE_DOUBLE, H5T_NATIVE_SHORT, COUNT, wide, NULL, H5P_DEFAULT));
    for (int n = 0; n < COUNT; n++) {
        EQUAL(((short *)wide)[n], n < 32767 ? n : 32767);
    }
    free(wide);
}

static H5T_conv_ret_t name_exception(H5T_conv_except_t exception, hid_t from, hid_t to,
                                     void *source, void *target, void *reply) {
    (void)from, (void)source;
    memset(target, 100 + exception, *(int *)reply == H5T_CONV_HANDLED ? H5Tget_size(to) : 0);
    return *(int *)reply;
}

static void exceptions(void) {
    int reply = H5T_CONV_HANDLED;
    hid_t list = OK(H5Pcreate(H5P_DATASET_XFER));
    OK(H5Pset_type_conv_cb(list, name_exception, &reply));
    const double values[6] = {7, 1e9, -1e9, 1.5, INFINITY, NAN};
    double buffer[6];
    memcpy(buffer, values, sizeof values);
    OK(H5Tconvert(H5T_NATIVE_DOUBLE, H5T_NATIVE_SCHAR, 6, buffer, NULL, list));
    CHECK(memcmp(buffer, (char[]){7, 100, 101, 103, 100, 103}, 6) == 0);
    memcpy(buffer, values, sizeof values);
    OK(H5Tconvert(H5T_NATIVE_DOUBLE, H5T_STD_I16BE, 6, buffer, NULL, list));
    CHECK(memcmp((char *)buffer + 2, "ddeegghhjj", 10) == 0);
    int integers[2] = {1 << 30, (1 << 30) + 1};
    OK(H5Tconvert(H5T_NATIVE_INT, H5T_NATIVE_FLOAT, 2, integers, NULL, list));
    EQUAL(integers[0], 0x4e800000);
    EQUAL(integers[1], 0x66666666);
    reply = H5T_CONV_UNHANDLED;
    memcpy(buffer, values, sizeof values);
    OK(H5Tconvert(H5T_NATIVE_DOUBLE, H5T_NATIVE_SCHAR, 5, buffer, NULL, list));
    CHECK(memcmp(buffer, (signed char[]){7, 127, -128, 1, 127}, 5) == 0);
    reply = H5T_CONV_ABORT;
    memcpy(buffer, values, sizeof values);
    FAILS(H5Tconvert(H5T_NATIVE_DOUBLE, H5T_NATIVE_SCHAR, 2, buffer, NULL, list));
    OK(H5Pclose(list));
}

static void enumerations(void) {
    hid_t wide = OK(H5Tenum_create(H5T_NATIVE_INT)), narrow = OK(H5Tenum_create(H5T_NATIVE_SCHAR));
    OK(H5Tenum_insert(wide, "a", &(int){1}) | H5Tenum_insert(wide, "b", &(int){2}));
    OK(H5Tenum_insert(narrow, "b", "\5") | H5Tenum_insert(narrow, "c", "\6"));
    int values[3] = {2, 1, 9};
    FAILS(H5Tconvert(H5T_NATIVE_INT, wide, 3, values, NULL, H5P_DEFAULT));
    if (on_h5x()) { /* libhdf5 2.2 pairs the names by their alphabetical positions. */
        FAILS(H5Tconvert(wide, narrow, 3, values, NULL, H5P_DEFAULT));
    }
    OK(H5Tenum_insert(narrow, "a", "\7"));
    OK(H5Tconvert(wide, narrow, 3, values, NULL, H5P_DEFAULT));
    CHECK(memcmp(values, "\5\7\377", 3) == 0);
    OK(H5Tclose(wide) | H5Tclose(narrow));
}

static void complex_numbers(void) {
    hid_t pair = OK(H5Tcreate(H5T_COMPOUND, 16));
    OK(H5Tinsert(pair, "r", 0, H5T_IEEE_F64BE) | H5Tinsert(pair, "i", 8, H5T_IEEE_F64BE));
    double number[2] = {1, 2}, old[2];
    FAILS(H5Tconvert(H5T_COMPLEX_IEEE_F64LE, pair, 1, number, old, H5P_DEFAULT));
    OK(H5Tconvert(H5T_COMPLEX_IEEE_F64BE, pair, 1, number, old, H5P_DEFAULT));
    CHECK(number[0] == 1 && number[1] == 2);
    OK(H5Tclose(pair));
}

static herr_t visit(void *element, hid_t type, unsigned rank, const hsize_t *point, void *last) {
    CHECK(H5Tget_size(type) == 1 && rank == 2);
    *(char *)element = (char)('a' + point[0] * 4 + point[1]);
    return *(char *)element == *(char *)last ? 5 : 0;
}

static herr_t take(const void *elements, size_t size, void *text) {
    strcat(strncat(text, elements, size), "|");
    return 0;
}

static herr_t give(const void **elements, size_t *size, void *text) {
    *elements = text, *size = strlen(text);
    return 0;
}

static void elements(void) {
    char grid[13] = "............", packed[4], taken[16] = "";
    hid_t space = OK(H5Screate_simple(2, (hsize_t[]){3, 4}, NULL)), type = H5T_NATIVE_CHAR;
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){1, 1}, NULL, (hsize_t[]){2, 3},
                           NULL));
    OK(H5Dfill(&(double){'#'}, H5T_NATIVE_DOUBLE, grid, type, space));
    TEXT(grid, ".....###.###");
    EQUAL(H5Diterate(grid, type, space, visit, "k"), 5);
    TEXT(grid, ".....fgh.jk#");
    OK(H5Dgather(space, grid, type, sizeof packed, packed, take, taken));
    TEXT(taken, "fghj|k#|");
    FAILS(H5Dgather(space, grid, type, sizeof packed, packed, NULL, NULL));
    OK(H5Dscatter(give, "xy", type, space, grid));
    TEXT(grid, ".....xyx.yxy");
    FAILS(H5Dscatter(give, "wxyz", type, space, grid));
    OK(H5Dfill(NULL, type, grid, type, space));
    TEXT(grid, ".....");
    OK(H5Sclose(space));
}

int main(void) {
    clients();
    in_place();
    exceptions();
    enumerations();
    complex_numbers();
    elements();
    return 0;
}
