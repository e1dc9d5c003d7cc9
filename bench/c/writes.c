/* The operations that create or change a file. */
#include <fcntl.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "bench.h"

enum { ROWS_PER_FLUSH = 100 };

/* Starts the clock, and creates the file. */
static hid_t start_new(const Request *request) {
    remove(request->file);
    start_clock();
    return OK(H5Fcreate(request->file, H5F_ACC_TRUNC, DEFAULT, DEFAULT));
}

/* Makes the file a new copy of the input that is already on the disk, and starts the clock. */
static void start_edit(const Request *request) {
    int from = (int)OK(open(request->input ? request->input : "", O_RDONLY));
    int to = (int)OK(creat(request->file, 0666));
    while (OK(sendfile(to, from, NULL, INT_MAX)) > 0) {
    }
    OK(fsync(to));
    OK(close(from) | close(to));
    start_clock();
}

static void finish(hid_t file) {
    OK(H5Fclose(file));
    stop_clock();
}

static hid_t chunked(int rank, const hsize_t *shape) {
    hid_t options = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_chunk(options, rank, shape));
    return options;
}

static hid_t write_new(hid_t group, const char *name, hid_t type, hid_t space, hid_t options,
                       const void *values) {
    hid_t dataset = OK(H5Dcreate2(group, name, type, space, DEFAULT, options, DEFAULT));
    OK(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, DEFAULT, values));
    return dataset;
}

static void write_field(const Request *request) {
    size_t size;
    float *values = load(request->input, &size);
    if (size != FIELD_LENGTH * sizeof *values) {
        fail("the field has another size");
    }
    hid_t file = start_new(request), options = chunked(3, (hsize_t[]){16, 128, 128});
    OK(H5Pset_shuffle(options));
    OK(H5Pset_deflate(options, 4));
    hid_t space = OK(H5Screate_simple(3, FIELD_SHAPE, NULL));
    OK(H5Dclose(write_new(file, DATA, H5T_NATIVE_FLOAT, space, options, values)));
    OK(H5Sclose(space) | H5Pclose(options));
    finish(file);
    free(values);
}

static void write_strings(const Request *request) {
    size_t size;
    char *text = load(request->input, &size);
    char **strings = allocate(size * sizeof *strings);
    hsize_t count = 0;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        strings[count++] = line;
    }
    hid_t type = text_type(), file = start_new(request);
    hid_t space = OK(H5Screate_simple(1, &count, NULL));
    OK(H5Dclose(write_new(file, DATA, type, space, DEFAULT, strings)));
    OK(H5Sclose(space) | H5Tclose(type));
    finish(file);
    free(strings);
    free(text);
}

static void write_attribute(hid_t dataset, const char *name, hid_t type, hid_t space,
                            const void *value) {
    hid_t attribute = OK(H5Acreate2(dataset, name, type, space, DEFAULT, DEFAULT));
    OK(H5Awrite(attribute, type, value));
    OK(H5Aclose(attribute));
}

static void create_objects(const Request *request) {
    static Attributes all[GROUPS * MEMBERS];
    static Name groups[GROUPS], members[MEMBERS];
    for (int index = 0; index < GROUPS * MEMBERS; index++) {
        Name label;
        snprintf(label.text, sizeof label, "n%07d", index);
        all[index] = (Attributes){.index = index, .scale = index / 2.0};
        memcpy(all[index].label, label.text, sizeof all->label);
        snprintf(groups[index / MEMBERS].text, sizeof(Name), "g%03d", index / MEMBERS);
        snprintf(members[index % MEMBERS].text, sizeof(Name), "d%02d", index % MEMBERS);
    }
    hid_t label = OK(H5Tcopy(H5T_C_S1));
    OK(H5Tset_size(label, sizeof all->label) | H5Tset_strpad(label, H5T_STR_NULLPAD));

    hid_t file = start_new(request);
    hid_t space = OK(H5Screate_simple(1, (hsize_t[]){4}, NULL)), scalar = OK(H5Screate(H5S_SCALAR));
    const Attributes *next = all;
    for (int number = 0; number < GROUPS; number++) {
        hid_t group = OK(H5Gcreate2(file, groups[number].text, DEFAULT, DEFAULT, DEFAULT));
        for (const Name *name = members; name < members + MEMBERS; name++, next++) {
            const float first = (float)next->index;
            const float values[] = {first, first + 1, first + 2, first + 3};
            hid_t dataset = write_new(group, name->text, H5T_NATIVE_FLOAT, space, DEFAULT, values);
            write_attribute(dataset, "index", H5T_NATIVE_INT64, scalar, &next->index);
            write_attribute(dataset, "scale", H5T_NATIVE_DOUBLE, scalar, &next->scale);
            write_attribute(dataset, "label", label, scalar, next->label);
            OK(H5Dclose(dataset));
        }
        OK(H5Gclose(group));
    }
    OK(H5Sclose(space) | H5Sclose(scalar) | H5Tclose(label));
    finish(file);
}

typedef enum { NEVER, FLUSHING, DURABLE } Flushing;

/* Appends `step` values a call to a new dataset. */
static void grow(const Request *request, hsize_t step, Flushing flushing) {
    size_t size;
    double *values = load(request->input, &size);
    hid_t file = start_new(request), options = chunked(1, (hsize_t[]){1024});
    /* libhdf5 has no call that waits for the disk, so its users add one of their own. */
    int on_disk = (int)OK(open(request->file, O_RDONLY));
    hid_t empty = OK(H5Screate_simple(1, (hsize_t[]){0}, (hsize_t[]){H5S_UNLIMITED}));
    hid_t memory = OK(H5Screate_simple(1, &step, NULL));
    hid_t dataset = OK(H5Dcreate2(file, DATA, H5T_NATIVE_DOUBLE, empty, DEFAULT, options, DEFAULT));
    for (hsize_t row = 0, end = step; end <= size / sizeof *values; row = end, end += step) {
        OK(H5Dset_extent(dataset, &end));
        hid_t space = OK(H5Dget_space(dataset));
        OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, &row, NULL, &step, NULL));
        OK(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, memory, space, DEFAULT, values + row));
        OK(H5Sclose(space));
        if (flushing != NEVER && end % ROWS_PER_FLUSH == 0) {
            OK(H5Fflush(file, H5F_SCOPE_LOCAL));
            OK(flushing == DURABLE ? fdatasync(on_disk) : 0);
        }
    }
    OK(H5Dclose(dataset) | H5Sclose(empty) | H5Sclose(memory) | H5Pclose(options));
    finish(file);
    close(on_disk);
    free(values);
}

static void append(const Request *request) { grow(request, 1, NEVER); }

static void flush_rows(const Request *request) { grow(request, 1, FLUSHING); }

static void flush_blocks(const Request *request) { grow(request, ROWS_PER_FLUSH, FLUSHING); }

static void flush_durable(const Request *request) { grow(request, ROWS_PER_FLUSH, DURABLE); }

/* Overwrites a box of `shape` at each of `count` starts, one call a box. */
static void overwrite(const Request *request, const hsize_t shape[3], const hsize_t *starts,
                      size_t count) {
    const size_t volume = shape[0] * shape[1] * shape[2];
    float *values = allocate(count * volume * sizeof *values);
    for (uint32_t index = 0; index < count * volume; index++) {
        values[index] = 280 + (float)(index * 2654435761u >> 26) / 128;
    }
    start_edit(request);
    hid_t file = OK(H5Fopen(request->file, H5F_ACC_RDWR, DEFAULT));
    hid_t dataset = OK(H5Dopen2(file, DATA, DEFAULT));
    hid_t memory = OK(H5Screate_simple(3, shape, NULL)), space = OK(H5Dget_space(dataset));
    for (size_t n = 0; n < count; n++) {
        OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, starts + 3 * n, NULL, shape, NULL));
        OK(H5Dwrite(dataset, H5T_NATIVE_FLOAT, memory, space, DEFAULT, values + n * volume));
    }
    OK(H5Dclose(dataset) | H5Sclose(memory) | H5Sclose(space));
    finish(file);
    free(values);
}

static void overwrite_small(const Request *request) {
    enum { COUNT = 200 };
    const char *input = request->input ? request->input : "", *slash = strrchr(input, '/');
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*sslabs.u64", slash ? (int)(slash + 1 - input) : 0, input);
    size_t size;
    hsize_t *starts = load(path, &size);
    if (size < COUNT * 3 * sizeof *starts) {
        fail(path);
    }
    overwrite(request, (hsize_t[]){4, 16, 16}, starts, COUNT);
    free(starts);
}

static void overwrite_large(const Request *request) {
    hsize_t starts[8 * 3] = {0};
    for (hsize_t n = 0; n < 8; n++) {
        starts[3 * n] = 4 + 32 * n;
    }
    overwrite(request, (hsize_t[]){8, 512, 512}, starts, 8);
}

static void delete_members(const Request *request) {
    enum { COUNT = 50000 };
    static Name names[COUNT];
    for (int n = 0; n < COUNT; n++) {
        snprintf(names[n].text, sizeof(Name), "d%06d", 20 * n);
    }
    start_edit(request);
    hid_t file = OK(H5Fopen(request->file, H5F_ACC_RDWR, DEFAULT));
    hid_t group = OK(H5Gopen2(file, MANY, DEFAULT));
    for (int n = 0; n < COUNT; n++) {
        OK(H5Ldelete(group, names[n].text, DEFAULT));
    }
    OK(H5Gclose(group));
    finish(file);
}

static void add(const Request *request) {
    start_edit(request);
    for (int step = 0; step < ADDED; step++) {
        hid_t file = OK(H5Fopen(request->file, H5F_ACC_RDWR, DEFAULT));
        hid_t space = OK(H5Screate_simple(1, (hsize_t[]){1}, NULL));
        const float value = (float)step;
        const Name name = added_name(step);
        OK(H5Dclose(write_new(file, name.text, H5T_NATIVE_FLOAT, space, DEFAULT, &value)));
        OK(H5Sclose(space) | H5Fclose(file));
    }
    stop_clock();
}

const Operation WRITES[] = {
    {"write-field", write_field},
    {"write-strings", write_strings},
    {"create-objects", create_objects},
    {"append", append},
    {"flush-rows", flush_rows},
    {"flush-blocks", flush_blocks},
    {"flush-durable", flush_durable},
    {"overwrite-small", overwrite_small},
    {"overwrite-large", overwrite_large},
    {"delete", delete_members},
    {"add", add},
    {NULL, NULL},
};
