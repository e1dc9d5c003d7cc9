/* The built-in drivers, file images, and a driver that builds on another. */
#include "check.h"
#include <pthread.h>
#include <unistd.h>

enum { COUNT = 1 << 19 };
static int values[COUNT], copy[COUNT];

static int exists(const char *name) { return access(name, F_OK) == 0; }

/* Large enough for h5x to want its threads. */
static void fill(hid_t file) {
    hid_t space = OK(H5Screate_simple(1, (hsize_t[]){COUNT}, NULL));
    hid_t list = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_chunk(list, 1, (hsize_t[]){COUNT / 16}) | H5Pset_deflate(list, 1));
    hid_t data = OK(H5Dcreate2(file, "data", H5T_NATIVE_INT, space, H5P_DEFAULT, list, H5P_DEFAULT));
    OK(H5Dwrite(data, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    OK(H5Dclose(data) | H5Pclose(list) | H5Sclose(space));
}

static void verify(const char *name, hid_t access) {
    hid_t file = OK(H5Fopen(name, H5F_ACC_RDONLY, access));
    hid_t data = OK(H5Dopen2(file, "data", H5P_DEFAULT));
    memset(copy, 0, sizeof copy);
    OK(H5Dread(data, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, copy));
    CHECK(memcmp(values, copy, sizeof copy) == 0);
    OK(H5Dclose(data) | H5Fclose(file));
}

static void round_trip(const char *name, hid_t access, hid_t driver, const char *member) {
    OK(H5Fclose(OK(H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access))));
    hid_t file = OK(H5Fopen(name, H5F_ACC_RDWR, access)), used = OK(H5Fget_access_plist(file));
    FAILS(H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    EQUAL(H5Pget_driver(used), driver);
    fill(file);
    OK(H5Fclose(file));
    verify(name, used);
    CHECK(exists(member));
    OK(H5Fdelete(name, used) | H5Pclose(used));
    CHECK(!exists(member));
}

static void built_in(void) {
    hid_t list = OK(H5Pcreate(H5P_FILE_ACCESS));
    round_trip("a.h5", list, H5FD_SEC2, "a.h5");
    OK(H5Pset_fapl_stdio(list));
    round_trip("a.h5", list, H5FD_STDIO, "a.h5");
    FAILS(H5Pget_fapl_core(list, NULL, NULL));
    OK(H5Pset_fapl_core(list, 4096, true));
    round_trip("a.h5", list, H5FD_CORE, "a.h5");
    OK(H5Pset_fapl_family(list, 4096, H5P_DEFAULT));
    round_trip("a%02d.h5", list, H5FD_FAMILY, "a01.h5");
    OK(H5Pset_fapl_split(list, ".head", H5P_DEFAULT, NULL, H5P_DEFAULT));
    round_trip("a", list, H5FD_MULTI, "a.raw");
    OK(H5Pset_fapl_multi(list, NULL, NULL, NULL, NULL, true));
    round_trip("a", list, H5FD_MULTI, "a-r.h5");
    OK(H5Pset_driver_by_name(list, "sec2", "text"));
    EQUAL(H5Pget_driver_config_str(list, NULL, 0), 4);
    OK(H5Pclose(list));
}

static int blocks, data_copies;

static void *image_malloc(size_t size, H5FD_file_image_op_t why, void *data) {
    (void)why, (void)data, blocks++;
    return malloc(size);
}

static void *image_realloc(void *memory, size_t size, H5FD_file_image_op_t why, void *data) {
    CHECK(why == H5FD_FILE_IMAGE_OP_FILE_RESIZE && data == &blocks);
    blocks += memory == NULL;
    return realloc(memory, size);
}

static herr_t image_free(void *memory, H5FD_file_image_op_t why, void *data) {
    (void)why, (void)data, blocks--;
    free(memory);
    return 0;
}

static void *data_copy(void *data) { return data_copies++, data; }

static herr_t data_free(void *data) { return (void)data, data_copies--, 0; }

static void images(void) {
    hid_t list = OK(H5Pcreate(H5P_FILE_ACCESS));
    H5FD_file_image_callbacks_t callbacks = {image_malloc, NULL,      image_realloc, image_free,
                                             data_copy,    data_free, &blocks};
    OK(H5Pset_fapl_core(list, 1024, false) | H5Pset_file_image_callbacks(list, &callbacks));
    hid_t file = OK(H5Fcreate("memory", H5F_ACC_TRUNC, H5P_DEFAULT, list));
    fill(file);
    OK(H5Fflush(file, H5F_SCOPE_LOCAL));
    size_t size = (size_t)OK(H5Fget_file_image(file, NULL, 0));
    char *bytes = malloc(size);
    FAILS(H5Fget_file_image(file, bytes, size - 1));
    EQUAL(H5Fget_file_image(file, bytes, size), size);
    void *handle;
    OK(H5Fget_vfd_handle(file, H5P_DEFAULT, &handle));
    CHECK(memcmp(*(char **)handle, "\211HDF", 4) == 0);
    OK(H5Fclose(file));
    CHECK(!exists("memory") && blocks == 0);

    OK(H5Pset_file_image(list, bytes, size));
    free(bytes);
    FAILS(H5Pset_file_image_callbacks(list, &callbacks));
    verify("memory", list);
    OK(H5Pclose(list));
    CHECK(blocks == 0 && data_copies == 0);
}

/* A driver that passes everything to the default one, and checks which thread calls it. */
typedef struct {
    H5FD_t head;
    H5FD_t *inner;
} relay_t;

static pthread_t caller;
static int open_relays;

static H5FD_t *inner(const H5FD_t *file) {
    CHECK(pthread_equal(pthread_self(), caller));
    return ((const relay_t *)file)->inner;
}

static H5FD_t *relay_open(const char *name, unsigned flags, hid_t list, haddr_t limit) {
    EQUAL(*(const int *)H5Pget_driver_info(list), 42);
    H5FD_t *opened;
    H5E_BEGIN_TRY { opened = H5FDopen(name, flags, H5P_DEFAULT, limit); }
    H5E_END_TRY
    if (!opened) return NULL;
    relay_t *file = calloc(1, sizeof *file);
    file->inner = opened, open_relays++;
    return &file->head;
}

static herr_t relay_close(H5FD_t *file) {
    herr_t status = H5FDclose(inner(file));
    free(file), open_relays--;
    return status;
}

static void *relay_settings(H5FD_t *file) {
    (void)file;
    return memcpy(malloc(sizeof(int)), &(int){42}, sizeof(int));
}

static int relay_cmp(const H5FD_t *a, const H5FD_t *b) { return H5FDcmp(inner(a), inner(b)); }
static haddr_t relay_get_eoa(const H5FD_t *f, H5FD_mem_t k) { return H5FDget_eoa(inner(f), k); }
static haddr_t relay_get_eof(const H5FD_t *f, H5FD_mem_t k) { return H5FDget_eof(inner(f), k); }
static herr_t relay_truncate(H5FD_t *f, hid_t t, bool c) { return H5FDtruncate(inner(f), t, c); }
static herr_t relay_delete(const char *name, hid_t list) { return (void)list, unlink(name); }

static herr_t relay_set_eoa(H5FD_t *file, H5FD_mem_t kind, haddr_t end) {
    return H5FDset_eoa(inner(file), kind, end);
}

static herr_t relay_read(H5FD_t *file, H5FD_mem_t kind, hid_t list, haddr_t at, size_t size,
                         void *buffer) {
    return H5FDread(inner(file), kind, list, at, size, buffer);
}

static herr_t relay_write(H5FD_t *file, H5FD_mem_t kind, hid_t list, haddr_t at, size_t size,
                          const void *bytes) {
    return H5FDwrite_vector(inner(file), list, 1, &kind, &at, &size, &bytes);
}

static void client(void) {
    H5FD_class_t class = {
        .version = H5FD_CLASS_VERSION, .value = 300, .name = "relay", .maxaddr = 1ull << 40,
        .fc_degree = H5F_CLOSE_WEAK, .fapl_size = sizeof(int), .fapl_get = relay_settings,
        .open = relay_open, .close = relay_close, .cmp = relay_cmp, .get_eoa = relay_get_eoa,
        .set_eoa = relay_set_eoa, .get_eof = relay_get_eof, .read = relay_read,
        .truncate = relay_truncate, .del = relay_delete};
    FAILS(H5FDregister(&class));
    class.write = relay_write, caller = pthread_self();
    hid_t driver = OK(H5FDregister(&class)), list = OK(H5Pcreate(H5P_FILE_ACCESS));
    EQUAL(H5FDis_driver_registered_by_name("relay"), 1);
    OK(H5Pset_driver(list, driver, &(int){42}));
    round_trip("a.h5", list, driver, "a.h5");
    OK(H5Pclose(list) | H5FDunregister(driver));
    EQUAL(H5FDis_driver_registered_by_value(300), 0);
    EQUAL(open_relays, 0);
}

static void plain_bytes(void) {
    H5FD_t *file = H5FDopen("bytes", H5F_ACC_RDWR | H5F_ACC_CREAT, H5P_DEFAULT, HADDR_UNDEF);
    FAILS(H5FDwrite(file, H5FD_MEM_DRAW, H5P_DEFAULT, 0, 6, "abcdef"));
    EQUAL(H5FDalloc(file, H5FD_MEM_DRAW, H5P_DEFAULT, 10), 0);
    OK(H5FDwrite(file, H5FD_MEM_DRAW, H5P_DEFAULT, 0, 6, "abcdef"));
    hid_t memory = OK(H5Screate_simple(1, (hsize_t[]){4}, NULL));
    hid_t stored = OK(H5Screate_simple(1, (hsize_t[]){8}, NULL));
    OK(H5Sselect_hyperslab(stored, H5S_SELECT_SET, (hsize_t[]){0}, (hsize_t[]){2}, (hsize_t[]){4}, NULL));
    char text[] = "????";
    OK(H5FDread_selection(file, H5FD_MEM_DRAW, H5P_DEFAULT, 1, &memory, &stored, (haddr_t[]){1},
                          (size_t[]){1}, (void *[]){text}));
    TEXT(text, "bdf");
    OK(H5FDtruncate(file, H5P_DEFAULT, false));
    EQUAL(H5FDget_eof(file, H5FD_MEM_DRAW), 10);
    OK(H5FDclose(file) | H5Sclose(memory) | H5Sclose(stored));
}

int main(void) {
    for (int n = 0; n < COUNT; n++) values[n] = n / 64;
    built_in();
    images();
    client();
    plain_bytes();
    return 0;
}
