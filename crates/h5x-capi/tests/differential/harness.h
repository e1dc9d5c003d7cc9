/* Random calls, and a transcript of their results that must be the same on h5x and on libhdf5.
 *
 * Each line holds a call's name, the arguments drawn for it, and its result. Ids and addresses are
 * never shown. Arguments are drawn in the compiler's order, so one compiler builds both sides.
 * Where a comment says that something is left out, libhdf5 crashes or h5x differs on purpose. */
#ifndef HARNESS_H
#define HARNESS_H

#include <hdf5.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* draw.c. All but `below` and `chance` note what they drew. */
void seed_draws(unsigned long long seed);
unsigned below(unsigned limit);
bool chance(unsigned percent);
long long noted(long long value);
long long number(long long least, long long greatest);
const char *name(void);
const char *path(void);
void *or_null(void *pointer);
#define AMONG(...)                                                                                 \
    noted(((long long[]){__VA_ARGS__})[below(COUNT(((long long[]){__VA_ARGS__})))])
/* Nearly always `usual`. */
#define RARELY(wrong, usual) (chance(3) ? noted(wrong) : (usual))
#define INDEX() RARELY(H5_INDEX_N, AMONG(H5_INDEX_NAME, H5_INDEX_NAME, H5_INDEX_CRT_ORDER))
#define ORDER() RARELY(H5_ITER_N, AMONG(H5_ITER_INC, H5_ITER_DEC))

/* transcript.c */
void begin(const char *call);
bool status(long long result);
long long value(long long result);
void text(char *owned);
void show(const char *label, long long number);
void show_all(const char *label, const hsize_t *numbers, size_t count);
void show_bytes(const void *bytes, size_t count);
extern char name_buffer[256];
size_t name_room(void);
void named(long long length);
void file_named(long long length);
#define STATUS(call) (begin(#call), status(call))
#define VALUE(call) (begin(#call), value(call))
/* For a call that allocates a string. */
#define TEXT(call) (begin(#call), text(call))
/* For a call that fills `name_buffer`, whose size is `name_room()`. */
#define NAMED(call) (begin(#call), named(call))

/* For a call that fills `name_buffer` with the name of a file, which may be in any folder. */
#define FILE_NAMED(call) (begin(#call), file_named(call))

/* pool.c: the open ids. */
hid_t keep(hid_t id);
hid_t opened(hid_t id);
hid_t live(H5I_type_t kind);
hid_t spoiled(hid_t id);
hid_t pick(H5I_type_t kind);
hid_t place(void);
void close_one(H5I_type_t kind);
void close_kind(H5I_type_t kind);
void close_all(void);
/* For a call that gives an id, which later steps use. */
#define KEEP(call) (begin(#call), keep(call))
/* For a call that gives an id, which the step itself releases. */
#define OPEN(call) (begin(#call), opened(call))
void release(hid_t id);

/* elements.c */
hid_t storable_type(unsigned depth);
hid_t memory_type(hid_t stored);
void *new_elements(hid_t type, size_t count);
void show_elements(hid_t type, const void *elements, size_t count);
void free_elements(hid_t type, void *elements, size_t count);

/* What the families share. */
void describe_type(hid_t type);
void describe_space(hid_t space);
void describe_file_list(hid_t list);
void describe_list(hid_t list);
bool is_unlinked(hid_t object);
hid_t committed_or(hid_t type, hid_t place);
hid_t new_space(void);
void select_within(hid_t space);
hid_t list(hid_t class);
void close_lists(void);
void open_some_file(void);

/* Each makes one or a few calls of its family. */
void attribute_step(void);
void dataset_step(void);
void dataspace_step(void);
void datatype_step(void);
void encoded_list_step(void);
void file_step(void);
void group_step(void);
void id_step(void);
void link_step(void);
void list_step(void);
void object_step(void);
void reference_step(void);

#endif
