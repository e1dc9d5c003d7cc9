/* The operations that read. */
#include <pthread.h>

#include "bench.h"

typedef struct {
    void *values;
    size_t size;
} Array;

/* Opens a dataset, which keeps its file open for as long as it is open itself. */
static hid_t open_dataset(const char *path, const char *name) {
    hid_t file = OK(H5Fopen(path, H5F_ACC_RDONLY, DEFAULT));
    hid_t dataset = OK(H5Dopen2(file, name, DEFAULT));
    OK(H5Fclose(file));
    return dataset;
}

/* Reads a dataset into a new array, and closes it. */
static Array take(hid_t dataset, hid_t type) {
    hid_t space = OK(H5Dget_space(dataset));
    size_t size = (size_t)OK(H5Sget_simple_extent_npoints(space)) * H5Tget_size(type);
    Array array = {allocate(size), size};
    OK(H5Dread(dataset, type, H5S_ALL, H5S_ALL, DEFAULT, array.values));
    OK(H5Sclose(space) | H5Dclose(dataset));
    return array;
}

static Array timed_read(const Request *request, hid_t type) {
    start_clock();
    Array array = take(open_dataset(request->file, DATA), type);
    stop_clock();
    return array;
}

static void consume(Array array) {
    digest(array.values, array.size);
    free(array.values);
}

static void read_f32(const Request *request) { consume(timed_read(request, H5T_NATIVE_FLOAT)); }

static void read_f64(const Request *request) { consume(timed_read(request, H5T_NATIVE_DOUBLE)); }

/* A buffer whose pages are already in memory. */
static Array warm_floats(size_t count) {
    return (Array){memset(allocate(count * sizeof(float)), 0xff, count * sizeof(float)),
                   count * sizeof(float)};
}

static void read_into(const Request *request) {
    Array out = warm_floats(FIELD_LENGTH);
    start_clock();
    hid_t dataset = open_dataset(request->file, DATA);
    hid_t memory = OK(H5Screate_simple(3, FIELD_SHAPE, NULL));
    OK(H5Dread(dataset, H5T_NATIVE_FLOAT, memory, H5S_ALL, DEFAULT, out.values));
    OK(H5Sclose(memory) | H5Dclose(dataset));
    stop_clock();
    consume(out);
}

/* Reads a box of `shape` at each of `count` starts, one call a box. */
static void read_boxes(const Request *request, int rank, const hsize_t *shape,
                       const hsize_t *starts, size_t count) {
    size_t volume = 1;
    for (int dim = 0; dim < rank; dim++) {
        volume *= shape[dim];
    }
    Array out = warm_floats(count * volume);
    start_clock();
    hid_t dataset = open_dataset(request->file, DATA);
    hid_t memory = OK(H5Screate_simple(rank, shape, NULL)), file = OK(H5Dget_space(dataset));
    for (size_t n = 0; n < count; n++) {
        float *box = (float *)out.values + n * volume;
        OK(H5Sselect_hyperslab(file, H5S_SELECT_SET, starts + n * (size_t)rank, NULL, shape, NULL));
        OK(H5Dread(dataset, H5T_NATIVE_FLOAT, memory, file, DEFAULT, box));
    }
    OK(H5Sclose(memory) | H5Sclose(file) | H5Dclose(dataset));
    stop_clock();
    consume(out);
}

static void read_slabs(const Request *request) {
    size_t size;
    hsize_t *starts = load(request->input, &size);
    read_boxes(request, 3, (hsize_t[]){4, 16, 16}, starts, size / (3 * sizeof *starts));
    free(starts);
}

static void read_series(const Request *request) {
    read_boxes(request, 3, (hsize_t[]){FIELD_SHAPE[0], 1, 1}, (hsize_t[]){0, 200, 300}, 1);
}

static void read_rows(const Request *request) {
    enum { ROWS = 200000 };
    static hsize_t starts[2 * ROWS];
    for (hsize_t row = 0; row < ROWS; row++) {
        starts[2 * row] = row;
    }
    read_boxes(request, 2, (hsize_t[]){1, 16}, starts, ROWS);
}

/* A compound row in memory: aligned, and in another order than in the file. */
typedef struct {
    int64_t id;
    double time, weight;
    float energy;
    int32_t count;
    int16_t channel;
    uint8_t flag;
} Record;

static void read_records(const Request *request) {
#define MEMBER(name, type) \
    {#name, offsetof(Record, name), sizeof((Record){0}.name), H5T_NATIVE_##type}
    const struct {
        const char *name;
        size_t offset, size;
        hid_t type;
    } members[] = {MEMBER(id, INT64),    MEMBER(time, DOUBLE), MEMBER(energy, FLOAT),
                   MEMBER(flag, UINT8),  MEMBER(count, INT32), MEMBER(weight, DOUBLE),
                   MEMBER(channel, INT16)};
    const size_t count = sizeof members / sizeof *members;
    hid_t type = OK(H5Tcreate(H5T_COMPOUND, sizeof(Record)));
    for (size_t n = 0; n < count; n++) {
        OK(H5Tinsert(type, members[n].name, members[n].offset, members[n].type));
    }
    Array rows = timed_read(request, type);
    for (size_t row = 0; row < rows.size; row += sizeof(Record)) {
        for (size_t n = 0; n < count; n++) {
            digest((char *)rows.values + row + members[n].offset, members[n].size);
        }
    }
    free(rows.values);
    OK(H5Tclose(type));
}

static void read_times(const Request *request) {
    hid_t type = OK(H5Tcreate(H5T_COMPOUND, sizeof(double)));
    OK(H5Tinsert(type, "time", 0, H5T_NATIVE_DOUBLE));
    consume(timed_read(request, type));
    OK(H5Tclose(type));
}

static void read_strings(const Request *request) {
    hid_t type = text_type();
    Array array = timed_read(request, type);
    char **strings = array.values;
    hsize_t count = array.size / sizeof *strings;
    for (hsize_t n = 0; n < count; n++) {
        digest(strings[n], strlen(strings[n]));
        digest("\n", 1);
    }
    hid_t space = OK(H5Screate_simple(1, &count, NULL));
    OK(H5Treclaim(type, space, DEFAULT, strings));
    OK(H5Sclose(space) | H5Tclose(type));
    free(strings);
}

/* What is done with each dataset of each group. `visit` closes it. */
typedef struct {
    void (*visit)(hid_t dataset, void *state);
    void *state;
} Visitor;

static herr_t visit_member(hid_t group, const char *name, const H5L_info2_t *link, void *data) {
    (void)link;
    const Visitor *visitor = data;
    visitor->visit(OK(H5Dopen2(group, name, DEFAULT)), visitor->state);
    return 0;
}

static herr_t visit_group(hid_t file, const char *name, const H5L_info2_t *link, void *visitor) {
    (void)link;
    hid_t group = OK(H5Gopen2(file, name, DEFAULT));
    OK(H5Literate2(group, H5_INDEX_NAME, H5_ITER_INC, NULL, visit_member, visitor));
    return H5Gclose(group);
}

static void timed_visit(const Request *request, Visitor visitor) {
    start_clock();
    hid_t file = OK(H5Fopen(request->file, H5F_ACC_RDONLY, DEFAULT));
    OK(H5Literate2(file, H5_INDEX_NAME, H5_ITER_INC, NULL, visit_group, &visitor));
    OK(H5Fclose(file));
    stop_clock();
}

typedef struct {
    Attributes found[GROUPS * MEMBERS];
    size_t count;
    hid_t label_type;
} Survey;

static void read_attribute(hid_t dataset, const char *name, hid_t type, void *value) {
    hid_t attribute = OK(H5Aopen(dataset, name, DEFAULT));
    OK(H5Aread(attribute, type, value));
    OK(H5Aclose(attribute));
}

static void read_attributes(hid_t dataset, void *state) {
    Survey *survey = state;
    if (survey->count == 0) {
        /* Writers differ in the label's character set, and libhdf5 converts none to another. */
        hid_t label = OK(H5Aopen(dataset, "label", DEFAULT));
        survey->label_type = OK(H5Aget_type(label));
        OK(H5Aclose(label));
    }
    if (survey->count == GROUPS * MEMBERS || H5Tget_size(survey->label_type) != 8) {
        fail("the file has other objects");
    }
    Attributes *found = &survey->found[survey->count++];
    read_attribute(dataset, "index", H5T_NATIVE_INT64, &found->index);
    read_attribute(dataset, "scale", H5T_NATIVE_DOUBLE, &found->scale);
    read_attribute(dataset, "label", survey->label_type, found->label);
    OK(H5Dclose(dataset));
}

static void visit_objects(const Request *request) {
    static Survey survey;
    survey.count = 0;
    timed_visit(request, (Visitor){read_attributes, &survey});
    digest(survey.found, survey.count * sizeof(Attributes));
    OK(H5Tclose(survey.label_type));
}

static void digest_values(hid_t dataset, void *state) {
    (void)state;
    consume(take(dataset, H5T_NATIVE_FLOAT));
}

/* This only serves to check written files. */
static void read_object_values(const Request *request) {
    timed_visit(request, (Visitor){digest_values, NULL});
}

/* So does this. */
static void read_added(const Request *request) {
    for (int step = 0; step < ADDED; step++) {
        digest_values(open_dataset(request->file, added_name(step).text), NULL);
    }
}

static void open_small(const Request *request) {
    enum { TIMES = 5000 };
    static Array arrays[TIMES];
    start_clock();
    for (int n = 0; n < TIMES; n++) {
        const char name[] = {'d', (char)('0' + n % 10), 0};
        arrays[n] = take(open_dataset(request->file, name), H5T_NATIVE_FLOAT);
    }
    stop_clock();
    for (int n = 0; n < TIMES; n++) {
        consume(arrays[n]);
    }
}

typedef struct {
    const char *path, *name;
    Array array;
} Job;

static void *read_on_thread(void *data) {
    Job *job = data;
    job->array = take(open_dataset(job->path, job->name), H5T_NATIVE_FLOAT);
    return NULL;
}

static void read_two(const Request *request) {
    Job jobs[] = {{.path = request->file, .name = "a"}, {.path = request->file, .name = "b"}};
    pthread_t threads[2];
    start_clock();
    for (int n = 0; n < 2; n++) {
        OK(-pthread_create(&threads[n], NULL, read_on_thread, &jobs[n]));
    }
    OK(-pthread_join(threads[0], NULL) | -pthread_join(threads[1], NULL));
    stop_clock();
    consume(jobs[0].array);
    consume(jobs[1].array);
}

const Operation READS[] = {
    {"read", read_f32},
    {"read-into", read_into},
    {"read-slabs", read_slabs},
    {"read-series", read_series},
    {"read-rows", read_rows},
    {"read-f64", read_f64},
    {"read-records", read_records},
    {"read-times", read_times},
    {"read-strings", read_strings},
    {"visit-objects", visit_objects},
    {"read-object-values", read_object_values},
    {"read-added", read_added},
    {"open-small", open_small},
    {"read-two", read_two},
    {NULL, NULL},
};
