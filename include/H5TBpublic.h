/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5TBpublic_H
#define H5TBpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The room that a caller gives for a field's name. */
#define HLTB_MAX_FIELD_LEN 255

/* Reads the fill values of an open table into a record, and says whether it has any. */
htri_t H5TBAget_fill(hid_t location, const char *path, hid_t table, unsigned char *record);

/* Copies the title of an open table. */
herr_t H5TBAget_title(hid_t table, char *title);

/* Copies records of one table to before the record target_start of another. */
herr_t H5TBadd_records_from(hid_t location, const char *source, hsize_t start, hsize_t count,
        const char *target, hsize_t target_start);

/* Adds records at a table's end. */
herr_t H5TBappend_records(hid_t location, const char *path, hsize_t count, size_t record_size,
        const size_t *offsets, const size_t *sizes, const void *records);

/* Makes a table at first_location with the records of two others. */
herr_t H5TBcombine_tables(hid_t first_location, const char *first, hid_t second_location,
        const char *second, const char *path);

/* Removes a field. */
herr_t H5TBdelete_field(hid_t location, const char *path, const char *name);

/* Removes records, and closes the gap. */
herr_t H5TBdelete_record(hid_t location, const char *path, hsize_t start, hsize_t count);

/* Describes a table's fields as C lays them out. Any of the results may be null. */
herr_t H5TBget_field_info(hid_t location, const char *path, char **names, size_t *sizes,
        size_t *offsets, size_t *record_size);

/* Counts a table's fields and records. */
herr_t H5TBget_table_info(hid_t location, const char *path, hsize_t *field_count, hsize_t *count);

/* Adds a field at position. fill is one value or null; values has one per record, or is null. */
herr_t H5TBinsert_field(hid_t location, const char *path, const char *name, hid_t datatype,
        hsize_t position, const void *fill, const void *values);

/* Adds records before the record start. */
herr_t H5TBinsert_record(hid_t location, const char *path, hsize_t start, hsize_t count,
        size_t record_size, const size_t *offsets, const size_t *sizes, void *records);

/* Creates a table. fill is one record or null, and records may be null. */
herr_t H5TBmake_table(const char *title, hid_t location, const char *path, hsize_t field_count,
        hsize_t count, size_t record_size, const char **names, const size_t *offsets,
        const hid_t *datatypes, hsize_t chunk, void *fill, int compress, const void *records);

/* Reads the fields with these numbers. */
herr_t H5TBread_fields_index(hid_t location, const char *path, hsize_t field_count,
        const int *fields, hsize_t start, hsize_t count, size_t record_size, const size_t *offsets,
        const size_t *sizes, void *records);

/* Reads the fields whose names stand between commas, in the table's order. */
herr_t H5TBread_fields_name(hid_t location, const char *path, const char *names, hsize_t start,
        hsize_t count, size_t record_size, const size_t *offsets, const size_t *sizes,
        void *records);

/* Reads some records. */
herr_t H5TBread_records(hid_t location, const char *path, hsize_t start, hsize_t count,
        size_t record_size, const size_t *offsets, const size_t *sizes, void *records);

/* Reads every record of a table. */
herr_t H5TBread_table(hid_t location, const char *path, size_t record_size, const size_t *offsets,
        const size_t *sizes, void *records);

/* Overwrites the fields with these numbers. */
herr_t H5TBwrite_fields_index(hid_t location, const char *path, hsize_t field_count,
        const int *fields, hsize_t start, hsize_t count, size_t record_size, const size_t *offsets,
        const size_t *sizes, const void *records);

/* Overwrites the fields whose names stand between commas, in the table's order. */
herr_t H5TBwrite_fields_name(hid_t location, const char *path, const char *names, hsize_t start,
        hsize_t count, size_t record_size, const size_t *offsets, const size_t *sizes,
        const void *records);

/* Overwrites some records. */
herr_t H5TBwrite_records(hid_t location, const char *path, hsize_t start, hsize_t count,
        size_t record_size, const size_t *offsets, const size_t *sizes, const void *records);

#ifdef __cplusplus
}
#endif

#endif
