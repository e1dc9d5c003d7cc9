/* Mistakes of the last rank, for which libhdf5 would leave the others waiting. */
#include "ranks.h"

static int errs;
static hid_t together, file, dataset, space;
static int values[2] = {1, 2};

static void begin(int is_filtered) {
    file = create_together("failures.h5");
    space = share_of_line(2);
    dataset = new_dataset(file, "d", H5T_NATIVE_INT, space, line_layout(3, is_filtered));
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, together, values));
    OK(H5Fflush(file, H5F_SCOPE_LOCAL));
}

static void check_first_commit(void) {
    int found[2];
    file = open_together("failures.h5", H5F_ACC_RDONLY);
    dataset = OK(H5Dopen2(file, "d", DEFAULT));
    OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, together, found));
    CHECK(memcmp(found, values, sizeof found) == 0);
    OK(H5Dclose(dataset));
    OK(H5Fclose(file));
}

static H5T_conv_ret_t refuse(H5T_conv_except_t kind, hid_t from, hid_t to, void *source,
                             void *target, void *data) {
    return H5T_CONV_ABORT;
}

/* Such a call changes nothing, and the file goes on working. */
static void bad_arguments(int is_filtered) {
    begin(is_filtered);
    int other[2] = {7, 8};
    hid_t type = errs ? H5I_INVALID_HID : H5T_NATIVE_INT, memory = line(2 + errs);
    FAILS(H5Dwrite(dataset, type, H5S_BLOCK, space, together, other));
    FAILS(H5Dwrite(dataset, H5T_NATIVE_INT, memory, space, together, other));
    FAILS(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, together, errs ? NULL : other));
    FAILS(H5Dwrite_multi(1, &dataset, &type, &memory, &space, together, (const void *[]){other}));

    hid_t outside = OK(H5Scopy(space)), strict = OK(H5Pcopy(together));
    OK(H5Soffset_simple(outside, &(hssize_t){errs}));
    FAILS(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, outside, together, other));
    OK(H5Pset_type_conv_cb(strict, refuse, NULL));
    FAILS(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_BLOCK, space, strict, (double[]){7, 1e30 * errs}));
    if (is_filtered) FAILS(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, DEFAULT, other));

    FAILS(H5Dread(dataset, type, H5S_BLOCK, space, together, other));
    FAILS(H5Dread_multi(1, &dataset, &type, &memory, &space, together, (void *[]){other}));
    OK(H5Dclose(dataset));
    OK(H5Fclose(file));
    check_first_commit();
}

static void other_name(void) {
    H5Gclose(H5Gcreate2(file, errs ? "a" : "b", DEFAULT, DEFAULT, DEFAULT));
}

static void other_shape(void) {
    H5Dclose(H5Dcreate2(file, "e", H5T_NATIVE_INT, line(1 + errs), DEFAULT, DEFAULT, DEFAULT));
}

static void call_left_out(void) {
    if (!errs) H5Ldelete(file, "d", DEFAULT);
}

static void call_refused(void) {
    H5Aclose(H5Acreate2(file, "a", errs ? -1 : H5T_NATIVE_INT, space, DEFAULT, DEFAULT));
}

static void write_left_out(void) {
    if (!errs) FAILS(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, together, values));
}

static void disagree(void (*mistake)(void)) {
    begin(0);
    H5E_BEGIN_TRY {
        mistake();
        H5Dclose(dataset);
    }
    H5E_END_TRY
    FAILS(H5Fclose(file));
    check_first_commit();
}

static void disagree_at_opening(void) {
    hid_t access = parallel_access(MPI_COMM_WORLD);
    FAILS(H5Fopen("failures.h5", errs ? H5F_ACC_RDWR : H5F_ACC_RDONLY, access));
    FAILS(errs ? H5Fcreate("failures.h5", H5F_ACC_EXCL, DEFAULT, access)
               : H5Fopen("failures.h5", H5F_ACC_RDWR, access));
    FAILS(H5Fopen(errs ? "" : "failures.h5", H5F_ACC_RDONLY, access));
    FAILS(H5Fopen("failures.h5", errs ? H5F_ACC_TRUNC : H5F_ACC_RDONLY, access));
    FAILS(H5Fopen("failures.h5", errs ? H5F_ACC_SWMR_READ : H5F_ACC_RDONLY, access));
    FAILS(H5Fcreate(errs ? NULL : "failures.h5", H5F_ACC_TRUNC, DEFAULT, access));
    FAILS(H5Fcreate("failures.h5", H5F_ACC_TRUNC | (errs ? H5F_ACC_EXCL : 0), DEFAULT, access));
    FAILS(H5Fcreate("failures.h5", H5F_ACC_TRUNC, errs ? access : DEFAULT, access));
    check_first_commit();
}

/* With "exit", the last rank gives up while the others wait. With "check", the file is read. */
int main(int count, char **arguments) {
    start_mpi();
    errs = rank == ranks - 1;
    together = transfer_list(H5FD_MPIO_COLLECTIVE);
    if (count == 1) {
        bad_arguments(0);
        bad_arguments(1);
        void (*mistakes[])(void) = {other_name, other_shape, call_left_out, call_refused, write_left_out};
        for (int n = 0; n < 5; n++) disagree(mistakes[n]);
        disagree_at_opening();
    } else if (!strcmp(arguments[1], "exit")) {
        begin(1);
        OK(H5Ldelete(file, "d", DEFAULT));
        if (errs) exit(3);
        MPI_Barrier(MPI_COMM_WORLD);
    } else {
        space = share_of_line(2);
        check_first_commit();
    }
    MPI_Finalize();
}
