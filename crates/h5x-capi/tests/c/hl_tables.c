/* H5TB and H5PT: tables and packet tables. */
#include "check.h"
#include <hdf5_hl.h>

typedef struct { int id; char name[4]; double mass; } Row;

static const size_t offsets[] = {HOFFSET(Row, id), HOFFSET(Row, name), HOFFSET(Row, mass)};
static const size_t sizes[] = {sizeof(int), 4, sizeof(double)};
#define LAYOUT sizeof(Row), offsets, sizes

/* The table's ids are these digits. */
static void holds(hid_t file, const char *table, const char *digits) {
    hsize_t fields, count;
    int ids[16];
    OK(H5TBget_table_info(file, table, &fields, &count));
    EQUAL(count, strlen(digits));
    OK(H5TBread_fields_name(file, table, "id", 0, count, sizeof(int), offsets, sizes, ids));
    for (hsize_t i = 0; i < count; i++) EQUAL(ids[i], digits[i] - '0');
}

static void records(hid_t file) {
    Row rows[] = {{1, "a", 1.5}, {2, "b", 2.5}, {3, "c", 3.5}}, fill = {9, "-", -1}, back[8];
    const char *names[] = {"id", "name", "mass"};
    hid_t string = OK(H5Tcopy(H5T_C_S1));
    OK(H5Tset_size(string, 4));
    hid_t types[] = {H5T_NATIVE_INT, string, H5T_NATIVE_DOUBLE};
    OK(H5TBmake_table("Title", file, "t", 3, 3, sizeof(Row), names, offsets, types, 2, &fill, 1, rows));
    OK(H5TBmake_table("", file, "u", 3, 2, sizeof(Row), names, offsets, types, 2, &fill, 0, NULL));
    OK(H5Tclose(string));
    holds(file, "u", "99");

    OK(H5TBappend_records(file, "t", 2, LAYOUT, rows));
    holds(file, "t", "12312");
    OK(H5TBinsert_record(file, "t", 1, 1, LAYOUT, rows + 2));
    holds(file, "t", "132312");
    OK(H5TBdelete_record(file, "t", 2, 2));
    holds(file, "t", "1312");
    OK(H5TBwrite_records(file, "t", 2, 1, LAYOUT, &fill));
    FAILS(H5TBwrite_records(file, "t", 3, 2, LAYOUT, rows));
    FAILS(H5TBread_records(file, "t", 4, 1, LAYOUT, back));
    OK(H5TBadd_records_from(file, "t", 0, 2, "u", 1));
    holds(file, "u", "9139");
    OK(H5TBcombine_tables(file, "t", file, "u", "both"));
    holds(file, "both", "13929139");

    double masses[] = {7, 8};
    int mass = 2, id_and_mass[] = {0, 2};
    size_t two_offsets[] = {offsets[0], offsets[2]}, two_sizes[] = {sizes[0], sizes[2]};
    OK(H5TBwrite_fields_index(file, "t", 1, &mass, 0, 2, sizeof(double), offsets, sizes + 2, masses));
    OK(H5TBwrite_fields_name(file, "t", "id,mass", 3, 1, sizeof(Row), two_offsets, two_sizes, rows));
    OK(H5TBread_table(file, "t", LAYOUT, back));
    CHECK(back[1].id == 3 && back[1].mass == 8 && back[3].id == 1 && back[3].mass == 1.5);
    TEXT(back[3].name, "b");
    OK(H5TBread_fields_index(file, "t", 2, id_and_mass, 0, 1, sizeof(Row), two_offsets, two_sizes, back + 3));
    CHECK(back[3].mass == 7 && back[3].name[0] == 'b');
    FAILS(H5TBread_fields_name(file, "t", "absent", 0, 1, LAYOUT, back));

    char title[8];
    hid_t table = OK(H5Dopen2(file, "t", H5P_DEFAULT));
    OK(H5TBAget_title(table, title));
    TEXT(title, "Title");
    EQUAL(H5TBAget_fill(file, "t", table, (unsigned char *)back), 1);
    CHECK(back[0].id == 9 && back[0].mass == -1);
    OK(H5Dclose(table));
}

static void fields(hid_t file) {
    short levels[] = {10, 20, 30, 40}, fill = -1, back[4];
    char names[4][HLTB_MAX_FIELD_LEN], *pointers[] = {names[0], names[1], names[2], names[3]};
    size_t found_sizes[4], found_offsets[4], size, short_size = sizeof(short);
    OK(H5LTset_attribute_string(file, "t", "note", "kept"));
    OK(H5TBinsert_field(file, "t", "level", H5T_NATIVE_SHORT, 1, &fill, levels));
    OK(H5TBdelete_field(file, "t", "name"));
    FAILS(H5TBdelete_field(file, "t", "name"));
    holds(file, "t", "1391");
    OK(H5TBget_field_info(file, "t", pointers, found_sizes, found_offsets, &size));
    TEXT(names[1], "level");
    TEXT(names[2], "mass");
    CHECK(found_sizes[1] == sizeof(short) && found_offsets[2] == 8 && size == 16);
    OK(H5TBread_fields_name(file, "t", "level", 0, 4, short_size, offsets, &short_size, back));
    CHECK(memcmp(back, levels, sizeof back) == 0);
    OK(H5LTget_attribute_string(file, "t", "FIELD_1_NAME", names[0]));
    TEXT(names[0], "level");
    if (on_h5x()) { /* libhdf5 drops other attributes, and gives fill values to the wrong fields. */
        OK(H5LTget_attribute_string(file, "t", "note", names[0]));
        OK(H5LTget_attribute_short(file, "t", "FIELD_1_FILL", back));
        EQUAL(back[0], -1);
        FAILS(H5TBappend_records(file, "u", 1, LAYOUT, NULL));
        holds(file, "u", "9139");
    }
}

static void packets(hid_t file) {
    int values[] = {1, 2, 3}, back[3];
    hsize_t count;
    hid_t table = OK(H5PTcreate_fl(file, "packets", H5T_NATIVE_INT, 2, 5));
    OK(H5PTappend(table, 3, values));
    OK(H5PTappend(table, 1, values));
    OK(H5PTclose(table));
    FAILS(H5PTis_valid(table));
    table = OK(H5PTopen(file, "packets"));
    OK(H5PTget_num_packets(table, &count));
    EQUAL(count, 4);
    OK(H5PTset_index(table, 2));
    OK(H5PTget_next(table, 2, back));
    CHECK(back[0] == 3 && back[1] == 1);
    FAILS(H5PTget_next(table, 1, back));
    OK(H5PTcreate_index(table));
    OK(H5PTget_index(table, &count));
    EQUAL(count, 0);
    EQUAL(H5PTis_varlen(table), 0);
    EQUAL(H5Iget_type(H5PTget_dataset(table)), H5I_DATASET);
    OK(H5PTclose(table));

    hid_t sequence = OK(H5Tvlen_create(H5T_NATIVE_INT));
    hvl_t packet = {3, values}, found;
    table = OK(H5PTcreate(file, "sequences", sequence, 4, H5P_DEFAULT));
    OK(H5PTappend(table, 1, &packet));
    OK(H5PTread_packets(table, 0, 1, &found));
    CHECK(found.len == 3 && ((int *)found.p)[2] == 3);
    OK(H5PTfree_vlen_buff(table, 1, &found));
    OK(H5PTclose(table));
    OK(H5Tclose(sequence));
}

int main(void) {
    hid_t file = OK(H5Fcreate("tables.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    records(file);
    fields(file);
    packets(file);
    EQUAL(H5Fget_obj_count(file, H5F_OBJ_ALL), 1);
    OK(H5Fclose(file));
    return 0;
}
