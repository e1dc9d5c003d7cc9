/* The ways in which simulations, and the usual tutorials, divide a file among ranks. */
#include "ranks.h"

static hid_t together;

/* Each rank writes numbers of its own to a hyperslab of a grid, and reads them back. */
static void write_grid(hid_t file, const char *name, hid_t list, hid_t transfer, const hsize_t *start,
                       const hsize_t *stride, const hsize_t *count, const hsize_t *block) {
    hid_t space = OK(H5Screate_simple(2, (hsize_t[]){4 * ranks, 6 * ranks}, NULL));
    hid_t dataset = new_dataset(file, name, H5T_NATIVE_INT, space, list);
    if (start) OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, stride, count, block));
    else OK(H5Sselect_none(space));
    int length = OK(H5Sget_select_npoints(space)), values[length + 1], found[length + 1];
    for (int n = 0; n < length; n++) values[n] = 1000 * (rank + 1) + n;
    hid_t memory = line(length);
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, memory, space, transfer, length ? values : NULL));
    OK(H5Dread(dataset, H5T_NATIVE_INT, memory, space, transfer, found));
    CHECK(memcmp(found, values, length * sizeof(int)) == 0);
    OK(H5Dclose(dataset) | H5Sclose(space) | H5Sclose(memory));
}

static void grids(hid_t file) {
    hsize_t r = rank, n = ranks, origin[] = {4 * r, 0}, rows[] = {4, 6 * n};
    write_grid(file, "rows", DEFAULT, together, origin, NULL, rows, NULL);
    write_grid(file, "rows alone", DEFAULT, DEFAULT, origin, NULL, rows, NULL);
    for (int alone = 0; alone < 2; alone++) {
        write_grid(file, alone ? "columns alone" : "columns", DEFAULT, alone ? DEFAULT : together,
                   (hsize_t[]){0, r}, (hsize_t[]){1, n}, (hsize_t[]){1, 6}, (hsize_t[]){4 * n, 1});
    }
    hsize_t across = n % 2 ? 1 : 2, down = n / across;
    write_grid(file, "lattice", DEFAULT, together, (hsize_t[]){r / across, r % across},
               (hsize_t[]){down, across}, (hsize_t[]){4 * n / down, 6 * n / across}, NULL);

    hid_t list = OK(H5Pcreate(H5P_DATASET_CREATE));
    hsize_t tile[] = {4 * n / down, 6 * n / across};
    hsize_t corner[] = {r / across * tile[0], r % across * tile[1]};
    OK(H5Pset_chunk(list, 2, tile));
    write_grid(file, "tiles", list, together, corner, NULL, tile, NULL);
    OK(H5Pset_shuffle(list));
    OK(H5Pset_deflate(list, 6));
    write_grid(file, "compressed tiles", list, together, corner, NULL, tile, NULL);
    write_grid(file, "shared tiles", list, together, origin, NULL, rows, NULL);
    write_grid(file, "first rank idle", list, together, rank ? origin : NULL, NULL, rows, NULL);
    write_grid(file, "all ranks idle", list, together, NULL, NULL, NULL, NULL);
}

/* A row is appended for each step of time, and committed. */
static void time_steps(hid_t file, const char *name, int is_filtered) {
    hsize_t shape[] = {0, 3 * ranks};
    hid_t list = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_chunk(list, 2, (hsize_t[]){2, 2}));
    if (is_filtered) OK(H5Pset_fletcher32(list));
    hid_t space = OK(H5Screate_simple(2, shape, (hsize_t[]){H5S_UNLIMITED, shape[1]}));
    hid_t dataset = new_dataset(file, name, H5T_NATIVE_DOUBLE, space, list);
    for (hsize_t step = 0; step < 5; step++) {
        shape[0]++;
        OK(H5Dset_extent(dataset, shape));
        space = OK(H5Dget_space(dataset));
        OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){step, 3 * rank}, NULL,
                               (hsize_t[]){1, 3}, NULL));
        OK(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_BLOCK, space, is_filtered ? together : DEFAULT,
                    (double[]){step, rank, 0.5}));
        if (step % 2) OK(H5Fflush(file, H5F_SCOPE_GLOBAL));
    }
    OK(H5Dclose(dataset));
}

/* All create a group and a dataset for each rank. Each then opens, fills and inspects only its own. */
static void group_for_each_rank(hid_t file) {
    char name[32];
    for (int owner = 0; owner < ranks; owner++) {
        sprintf(name, "rank %d", owner);
        hid_t group = OK(H5Gcreate2(file, name, DEFAULT, DEFAULT, DEFAULT));
        hid_t attribute = OK(H5Acreate2(group, "owner", H5T_NATIVE_INT, line(1), DEFAULT, DEFAULT));
        OK(H5Awrite(attribute, H5T_NATIVE_INT, &owner));
        OK(H5Aclose(attribute));
        OK(H5Dclose(new_dataset(group, "values", H5T_NATIVE_INT, line(2), DEFAULT)) | H5Gclose(group));
    }
    sprintf(name, "rank %d", rank);
    hid_t group = OK(H5Gopen2(file, name, DEFAULT)), dataset = OK(H5Dopen2(group, "values", DEFAULT));
    hid_t attribute = OK(H5Aopen(group, "owner", DEFAULT));
    int values[2] = {-1, 7};
    H5O_info2_t info;
    OK(H5Aread(attribute, H5T_NATIVE_INT, values));
    OK(H5Oget_info3(dataset, &info, H5O_INFO_ALL));
    OK(H5Oclose(OK(H5Oopen_by_token(file, info.token))));
    EQUAL(H5Dget_storage_size(dataset), sizeof values);
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, DEFAULT, values));
    OK(H5Aclose(attribute) | H5Dclose(dataset) | H5Gclose(group));
}

/* What one rank has written, the next reads after a barrier. */
static void relay(hid_t file) {
    hid_t dataset = new_dataset(file, "baton", H5T_NATIVE_INT, line(1), DEFAULT);
    OK(H5Fset_mpi_atomicity(file, true));
    for (int turn = 0; turn < 2 * ranks; turn++) {
        int value = 0;
        if (turn > 0) OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, DEFAULT, &value));
        EQUAL(value++, turn);
        MPI_Barrier(MPI_COMM_WORLD);
        if (turn % ranks == rank) OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, DEFAULT, &value));
        MPI_Barrier(MPI_COMM_WORLD);
    }
    OK(H5Fset_mpi_atomicity(file, false));
    OK(H5Dclose(dataset));
}

/* Several datasets in one call, records with a committed type, and a data transform. */
static void particles(hid_t file) {
    typedef struct { double mass; int id; } Particle;
    hid_t record = OK(H5Tcreate(H5T_COMPOUND, sizeof(Particle))), space = share_of_line(2);
    OK(H5Tinsert(record, "mass", offsetof(Particle, mass), H5T_NATIVE_DOUBLE));
    OK(H5Tinsert(record, "id", offsetof(Particle, id), H5T_NATIVE_INT));
    hid_t packed = OK(H5Tcopy(record));
    OK(H5Tpack(packed));
    OK(H5Tcommit2(file, "particle", packed, DEFAULT, DEFAULT, DEFAULT));
    hid_t datasets[] = {new_dataset(file, "particles", packed, space, DEFAULT),
                        new_dataset(file, "charges", H5T_STD_I16BE, space, line_layout(2, 0))};
    hid_t types[] = {record, H5T_NATIVE_INT}, memory[] = {line(2), line(2)}, spaces[] = {space, space};
    Particle own[2] = {{0.5, 2 * rank}, {1.5, 2 * rank + 1}}, found[2];
    int charges[2] = {-rank, rank}, found_charges[2];
    OK(H5Dwrite_multi(2, datasets, types, memory, spaces, together, (const void *[]){own, charges}));
    OK(H5Dread_multi(2, datasets, types, memory, spaces, together, (void *[]){found, found_charges}));
    CHECK(found[1].id == own[1].id && found[0].mass == 0.5 && found_charges[0] == -rank);

    hid_t doubling = OK(H5Pcopy(together)), ids = OK(H5Tcreate(H5T_COMPOUND, sizeof(int)));
    OK(H5Pset_data_transform(doubling, "2 * x") | H5Tinsert(ids, "id", 0, H5T_NATIVE_INT));
    OK(H5Dwrite(datasets[1], H5T_NATIVE_INT, H5S_BLOCK, space, doubling, charges));
    OK(H5Dwrite(datasets[0], ids, H5S_BLOCK, space, together, charges));
    OK(H5Dclose(datasets[0]) | H5Dclose(datasets[1]) | H5Tclose(packed));
}

static void structure(hid_t file) {
    hid_t text = OK(H5Tcopy(H5T_C_S1));
    OK(H5Tset_size(text, H5T_VARIABLE));
    hid_t attribute = OK(H5Acreate2(file, "title", text, OK(H5Screate(H5S_SCALAR)), DEFAULT, DEFAULT));
    OK(H5Awrite(attribute, text, &(const char *){"a run"}));
    OK(H5Aclose(attribute));
    OK(H5Lcreate_soft("rows", file, "latest", DEFAULT, DEFAULT));
    OK(H5Ocopy(file, "rows", file, "rows again", DEFAULT, DEFAULT));
    OK(H5Lmove(file, "lattice", file, "rank 0/lattice", DEFAULT, DEFAULT));
    OK(H5Dclose(new_dataset(file, "scratch", H5T_NATIVE_INT, line(100), line_layout(7, 0))));
    OK(H5Ldelete(file, "scratch", DEFAULT));
}

/* The odd and the even ranks have a file each. */
static void split_world(void) {
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    hid_t access = parallel_access(half);
    MPI_Comm_free(&half);
    hid_t file = OK(H5Fcreate(rank % 2 ? "odd.h5" : "even.h5", H5F_ACC_TRUNC, DEFAULT, access));
    write_grid(file, "rows", DEFAULT, together, (hsize_t[]){rank, 0}, NULL, (hsize_t[]){1, 5}, NULL);
    OK(H5Fclose(file) | H5Pclose(access));
}

/* One rank follows an external link while the others wait elsewhere, and then all do. */
static void linked(void) {
    hid_t file = create_together("index.h5");
    OK(H5Lcreate_external("patterns.h5", "baton", file, "baton", DEFAULT, DEFAULT));
    OK(H5Fclose(file));
    file = open_together("index.h5", H5F_ACC_RDONLY);
    hid_t serial = OK(H5Pcreate(H5P_DATASET_ACCESS));
    OK(H5Pset_elink_fapl(serial, OK(H5Pcreate(H5P_FILE_ACCESS))));
    if (rank == 0) OK(H5Dclose(OK(H5Dopen2(file, "baton", serial))));
    MPI_Barrier(MPI_COMM_WORLD);
    hid_t dataset = OK(H5Dopen2(file, "baton", DEFAULT));
    int value;
    OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, together, &value));
    EQUAL(value, 2 * ranks);
    OK(H5Dclose(dataset));
    OK(H5Fclose(file));
}

/* A file can be open twice, and any rank can open it alone as soon as it is closed. */
static void reopened(void) {
    hid_t first = create_together("twice.h5");
    OK(H5Gclose(OK(H5Gcreate2(first, "group", DEFAULT, DEFAULT, DEFAULT))));
    OK(H5Fflush(first, H5F_SCOPE_LOCAL));
    hid_t second = open_together("twice.h5", H5F_ACC_RDONLY);
    EQUAL(H5Lexists(second, "group", DEFAULT), 1);
    OK(H5Fclose(second));
    OK(H5Fclose(first));
    if (rank == ranks - 1) OK(H5Fclose(OK(H5Fopen("twice.h5", H5F_ACC_RDWR, DEFAULT))));
}

int main(void) {
    start_mpi();
    together = transfer_list(H5FD_MPIO_COLLECTIVE);
    hid_t file = create_together("patterns.h5");
    grids(file);
    time_steps(file, "steps", 0);
    time_steps(file, "checked steps", 1);
    group_for_each_rank(file);
    relay(file);
    particles(file);
    structure(file);
    OK(H5Fclose(file));
    split_world();
    linked();
    reopened();

    /* MPI_Finalize commits what is still open. */
    hid_t space = share_of_line(1);
    hid_t dataset = new_dataset(create_together("left open.h5"), "ranks", H5T_NATIVE_INT, space, DEFAULT);
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, together, &rank));
    MPI_Finalize();
}
