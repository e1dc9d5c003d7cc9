/* The operations of the matrix, which work on any type, layout and selection. */
#include <limits.h>

#include "bench.h"

/* The element and the selection that `harness/matrix/features.py` describes beside a file. */
typedef struct {
    char element[16], kind[16];
    hsize_t *numbers;
    size_t count;
} Description;

static Description describe(const char *file) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s.txt", (int)(strlen(file) - strlen(".h5")), file);
    size_t size;
    char *text = load(path, &size), *end;
    Description description = {.numbers = allocate(size * sizeof(hsize_t))};
    int used = 0;
    sscanf(text, "%15s %15s%n", description.element, description.kind, &used);
    for (char *at = text + used; *at; at = end) {
        description.numbers[description.count++] = strtoull(at, &end, 10);
    }
    free(text);
    return description;
}

static bool is(const char *word, const char *other) { return strcmp(word, other) == 0; }

static hid_t selection(hid_t dataset, const Description *description) {
    hid_t space = OK(H5Dget_space(dataset));
    const hsize_t *numbers = description->numbers;
    if (is(description->kind, "points")) {
        OK(H5Sselect_elements(space, H5S_SELECT_SET, description->count / 2, numbers));
        return space;
    }
    for (size_t at = 0; at < description->count; at += 6) {
        OK(H5Sselect_hyperslab(space, at ? H5S_SELECT_OR : H5S_SELECT_SET, numbers + at,
                               numbers + at + 2, numbers + at + 4, NULL));
    }
    return space;
}

/* Elements in memory. */
typedef struct {
    hid_t type, space;
    hsize_t count;
    void *bytes;
} Values;

/* Room for the selected elements, in the machine's type unless `as_double`. It closes `stored`. */
static Values room_for(hid_t stored, hid_t space, bool as_double) {
    Values values = {.count = (hsize_t)OK(H5Sget_select_npoints(space))};
    values.type =
        OK(as_double ? H5Tcopy(H5T_NATIVE_DOUBLE) : H5Tget_native_type(stored, H5T_DIR_ASCEND));
    values.space = OK(H5Screate_simple(1, &values.count, NULL));
    values.bytes = allocate(values.count * H5Tget_size(values.type) + 1);
    OK(H5Tclose(stored));
    return values;
}

static void release(Values values) {
    if (H5Tdetect_class(values.type, H5T_VLEN) > 0 || H5Tdetect_class(values.type, H5T_STRING) > 0) {
        OK(H5Treclaim(values.type, values.space, DEFAULT, values.bytes));
    }
    OK(H5Tclose(values.type) | H5Sclose(values.space));
    free(values.bytes);
}

static Values read_dataset(hid_t dataset, const Description *description) {
    hid_t space = selection(dataset, description);
    Values values = room_for(OK(H5Dget_type(dataset)), space, is(description->element, "f64"));
    /* libhdf5 is fastest where memory has the shape of the dataset. */
    hid_t memory = description->count ? values.space : H5S_ALL;
    OK(H5Dread(dataset, values.type, memory, space, DEFAULT, values.bytes));
    OK(H5Sclose(space));
    return values;
}

static void read_data(const Request *request) {
    Description description = describe(request->file);
    start_clock();
    hid_t file = OK(H5Fopen(request->file, H5F_ACC_RDONLY, DEFAULT));
    hid_t dataset = OK(H5Dopen2(file, DATA, DEFAULT));
    Values values = read_dataset(dataset, &description);
    OK(H5Dclose(dataset) | H5Fclose(file));
    stop_clock();
    if (is(description.element, "f32") || is(description.element, "f64")) {
        digest(values.bytes, values.count * H5Tget_size(values.type));
    } else {
        digest(&values.count, sizeof values.count);
    }
    release(values);
    free(description.numbers);
}

static void write_data(const Request *request) {
    Description description = describe(request->input);
    hid_t source = OK(H5Fopen(request->input, H5F_ACC_RDONLY, DEFAULT));
    hid_t original = OK(H5Dopen2(source, DATA, DEFAULT));
    Values values = read_dataset(original, &description);
    hid_t type = OK(H5Dget_type(original)), shape = OK(H5Dget_space(original));
    hid_t creation = OK(H5Dget_create_plist(original));
    remove(request->file);

    start_clock();
    hid_t file = OK(H5Fcreate(request->file, H5F_ACC_TRUNC, DEFAULT, DEFAULT));
    hid_t dataset = OK(H5Dcreate2(file, DATA, type, shape, DEFAULT, creation, DEFAULT));
    hid_t space = selection(dataset, &description);
    hid_t memory = description.count ? values.space : H5S_ALL;
    OK(H5Dwrite(dataset, values.type, memory, space, DEFAULT, values.bytes));
    OK(H5Sclose(space) | H5Dclose(dataset) | H5Fclose(file));
    stop_clock();

    OK(H5Pclose(creation) | H5Sclose(shape) | H5Tclose(type));
    OK(H5Dclose(original) | H5Fclose(source));
    release(values);
    free(description.numbers);
}

static herr_t read_attribute(hid_t object, const char *name, const H5A_info_t *info, void *count) {
    (void)info;
    hid_t attribute = OK(H5Aopen(object, name, DEFAULT)), space = OK(H5Aget_space(attribute));
    Values values = room_for(OK(H5Aget_type(attribute)), space, false);
    OK(H5Aread(attribute, values.type, values.bytes));
    *(hsize_t *)count += values.count;
    release(values);
    return H5Sclose(space) | H5Aclose(attribute);
}

static herr_t read_object(hid_t file, const char *name, const H5O_info2_t *info, void *count) {
    hid_t object = OK(H5Oopen(file, name, DEFAULT));
    OK(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, read_attribute, count));
    if (info->type == H5O_TYPE_DATASET) {
        Values values = read_dataset(object, &(Description){.kind = "all"});
        *(hsize_t *)count += values.count;
        release(values);
    }
    return H5Oclose(object);
}

static void read_file(const Request *request) {
    hsize_t count = 0;
    start_clock();
    hid_t file = OK(H5Fopen(request->file, H5F_ACC_RDONLY, DEFAULT));
    OK(H5Ovisit3(file, H5_INDEX_NAME, H5_ITER_NATIVE, read_object, &count, H5O_INFO_BASIC));
    OK(H5Fclose(file));
    stop_clock();
    digest(&count, sizeof count);
}

const Operation MATRIX[] = {
    {"read-data", read_data}, {"write-data", write_data}, {"read-file", read_file}, {0}};
