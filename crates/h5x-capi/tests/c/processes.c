/* Threads that read at once, forked children, locks, and SWMR. */
#include "check.h"
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 1 << 19, THREADS = 4 };
static const char *program;
static int is_forked;

/* Runs after the library's exit handler. Valgrind would take the memory of the threads that a
 * forked child lacks for leaks. */
static void leave(void) {
    if (is_forked) execlp("true", "true", NULL);
}

static hid_t add_data(hid_t file, const char *name) {
    int *values = malloc(COUNT * sizeof *values);
    for (int n = 0; n < COUNT; n++) values[n] = n / 64;
    hid_t space = OK(H5Screate_simple(1, (hsize_t[]){COUNT}, NULL));
    hid_t list = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_chunk(list, 1, (hsize_t[]){COUNT / 16}) | H5Pset_deflate(list, 1));
    hid_t data = OK(H5Dcreate2(file, name, H5T_NATIVE_INT, space, H5P_DEFAULT, list, H5P_DEFAULT));
    OK(H5Dwrite(data, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    OK(H5Pclose(list) | H5Sclose(space));
    free(values);
    return data;
}

static void verify(hid_t file, const char *name) {
    int *values = calloc(COUNT, sizeof *values);
    hid_t data = OK(H5Dopen2(file, name, H5P_DEFAULT));
    OK(H5Dread(data, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    for (int n = 0; n < COUNT; n += 61) EQUAL(values[n], n / 64);
    OK(H5Dclose(data));
    free(values);
}

static void *read_often(void *flags) {
    for (int round = 0; round < 200; round++) {
        hid_t file = OK(H5Fopen("a.h5", *(unsigned *)flags, H5P_DEFAULT));
        if (round % 100 == 0) verify(file, "data");
        OK(H5Fclose(file));
    }
    return NULL;
}

static void threads(unsigned flags) {
    pthread_t readers[THREADS];
    for (int n = 0; n < THREADS; n++) CHECK(pthread_create(readers + n, NULL, read_often, &flags) == 0);
    for (int n = 0; n < THREADS; n++) CHECK(pthread_join(readers[n], NULL) == 0);
}

static void await(pid_t child) {
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    EQUAL(status, 0);
}

/* Runs a role in a process that has no file open. */
static void elsewhere(const char *role) {
    pid_t child = fork();
    if (child == 0) _exit(execl(program, program, role, NULL));
    await(child);
}

static int play(const char *role) {
    if (strcmp(role, "locked out") == 0) {
        FAILS(H5Fopen("a.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    } else if (strcmp(role, "forgetful") == 0) {
        add_data(OK(H5Fopen("a.h5", H5F_ACC_RDWR, H5P_DEFAULT)), "left open");
    } else {
        hid_t file = OK(H5Fopen("a.h5", H5F_ACC_RDONLY | H5F_ACC_SWMR_READ, H5P_DEFAULT));
        hid_t type = OK(H5Tcopy(H5T_C_S1)), note = OK(H5Aopen(file, "note", H5P_DEFAULT));
        char *text;
        verify(file, "late");
        OK(H5Tset_size(type, H5T_VARIABLE));
        OK(H5Aread(note, type, &text));
        TEXT(text, "written live");
        OK(H5free_memory(text) | H5Aclose(note) | H5Tclose(type) | H5Fclose(file));
    }
    return 0;
}

static void forks(void) {
    hid_t file = OK(H5Fopen("a.h5", H5F_ACC_RDWR, H5P_DEFAULT));
    verify(file, "data");
    OK(H5Gclose(OK(H5Gcreate2(file, "pending", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT))));
    CHECK(system("cp a.h5 before.h5") == 0);
    pid_t child = fork();
    if (child == 0) {
        verify(file, "data");
        /* libhdf5 would write its parent's file as it exits. */
        if ((is_forked = on_h5x())) exit(0);
        _exit(0);
    }
    await(child);
    CHECK(system("cmp a.h5 before.h5") == 0);
    elsewhere("locked out");
    OK(H5Fclose(file));

    elsewhere("forgetful");
    file = OK(H5Fopen("a.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    EQUAL(H5Lexists(file, "pending", H5P_DEFAULT), 1);
    verify(file, "left open");
    OK(H5Fclose(file));
}

static void swmr(void) {
    hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
    OK(H5Pset_libver_bounds(access, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST));
    hid_t file = OK(H5Fcreate("a.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    OK(H5Fstart_swmr_write(file));
    FAILS(H5Fstart_swmr_write(file));
    unsigned intent;
    OK(H5Fget_intent(file, &intent));
    EQUAL(intent, H5F_ACC_RDWR | H5F_ACC_SWMR_WRITE);

    OK(H5Dclose(add_data(file, "late")));
    hid_t type = OK(H5Tcopy(H5T_C_S1)), space = OK(H5Screate(H5S_SCALAR));
    OK(H5Tset_size(type, H5T_VARIABLE));
    hid_t note = OK(H5Acreate2(file, "note", type, space, H5P_DEFAULT, H5P_DEFAULT));
    OK(H5Awrite(note, type, &(const char *){"written live"}));
    OK(H5Aclose(note));
    hid_t words = OK(H5Dcreate2(file, "words", type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    OK(H5Dwrite(words, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, &(const char *){"more"}));
    OK(H5Dclose(words));
    OK(H5Fflush(file, H5F_SCOPE_LOCAL));
    elsewhere("reader");
    OK(H5Tclose(type) | H5Sclose(space) | H5Fclose(file) | H5Pclose(access));
    OK(H5Fclose(OK(H5Fopen("a.h5", H5F_ACC_RDWR | H5F_ACC_SWMR_WRITE, H5P_DEFAULT))));
    play("reader");
}

int main(int count, char **arguments) {
    if (count > 1) return play(arguments[1]);
    program = arguments[0];
    atexit(leave);
    hid_t file = OK(H5Fcreate("a.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    OK(H5Dclose(add_data(file, "data")));
    OK(H5Fclose(file));
    threads(H5F_ACC_RDONLY);
    threads(H5F_ACC_RDWR);
    forks();
    swmr();
    return 0;
}
