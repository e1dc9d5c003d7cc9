/* The RADOS connector's calls, and the habits of the programs that were written for it. */
#include "ranks.h"

static hid_t create_empty(const char *name, hsize_t chunk) {
    hid_t file = create_together(name);
    OK(H5Dclose(new_dataset(file, "d", H5T_NATIVE_INT, line(6 * ranks), line_layout(chunk, 0))));
    return file;
}

/* A dataset is created in one session, and filled in another by ranks that each write alone. */
static void fill_later(const char *name, hsize_t chunk) {
    OK(H5Fclose(create_empty(name, chunk)));
    hid_t file = open_together(name, H5F_ACC_RDWR), dataset = OK(H5Dopen2(file, "d", DEFAULT));
    hid_t space = OK(H5Dget_space(dataset));
    int values[6 * ranks];
    for (int n = 0; n < 6; n++) values[n] = 1 + rank + n * ranks;
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, &(hsize_t){rank}, &(hsize_t){ranks},
                           &(hsize_t){6}, NULL));
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, DEFAULT, values));
    /* The file outlives its id. */
    OK(H5Fclose(file));
    OK(H5Dclose(dataset));

    file = open_together(name, H5F_ACC_RDONLY);
    dataset = OK(H5Dopen2(file, "d", DEFAULT));
    OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, DEFAULT, values));
    for (int n = 0; n < 6 * ranks; n++) EQUAL(values[n], n + 1);
    EQUAL(H5Pequal(OK(H5Dget_create_plist(dataset)), line_layout(chunk, 0)), 1);
    EQUAL(H5Pequal(OK(H5Dget_access_plist(dataset)), OK(H5Pcreate(H5P_DATASET_ACCESS))), 1);
    OK(H5Dclose(dataset));

    hid_t cached = OK(H5Pcreate(H5P_DATASET_ACCESS));
    OK(H5Pset_chunk_cache(cached, 11, 1 << 10, 0.5));
    dataset = OK(H5Dopen2(file, "d", cached));
    EQUAL(H5Pequal(OK(H5Dget_access_plist(dataset)), cached), 1);
    OK(H5Dclose(dataset));
    OK(H5Fclose(file));
}

static void names(void) {
    hid_t access = parallel_access(MPI_COMM_WORLD), file = create_empty("a run/100%.h5", 0);
    char name[32];
    OK(H5Fget_name(file, name, sizeof name));
    TEXT(name, "a run/100%.h5");
    OK(H5Lcreate_external("100%.h5", "d", file, "again", DEFAULT, DEFAULT));
    OK(H5Dclose(OK(H5Dopen2(file, "again", DEFAULT))));
    OK(H5Fclose(file));
    FAILS(H5Fcreate(name, H5F_ACC_EXCL, DEFAULT, access));
    EQUAL(H5Fis_accessible(name, access), 1);
    OK(H5Fclose(OK(H5Fopen("rados://" POOL "/a run/100%.h5", H5F_ACC_RDONLY, DEFAULT))));
    MPI_Barrier(MPI_COMM_WORLD);
    OK(H5Fdelete(name, access));
    FAILS(H5Fopen(name, H5F_ACC_RDONLY, access));
}

static void lifetime(void) {
    create_empty("left open.h5", 2);
    OK(H5VLrados_term());
    OK(H5VLrados_term());
    FAILS(H5Pset_fapl_rados(OK(H5Pcreate(H5P_FILE_ACCESS)), MPI_COMM_WORLD, MPI_INFO_NULL));
    FAILS(H5VLrados_init(NULL, POOL));
    FAILS(H5VLrados_init(cluster, "no such pool"));
    /* The handle is still the program's, and connected. */
    OK(H5VLrados_init(cluster, POOL));
    hid_t file = open_together("left open.h5", H5F_ACC_RDONLY);
    EQUAL(H5Lexists(file, "d", DEFAULT), 1);
    OK(H5Fclose(file));
}

int main(void) {
    start_mpi();
    fill_later("contiguous.h5", 0);
    fill_later("chunked.h5", 5);
    names();
    lifetime();
    MPI_Finalize();
}
