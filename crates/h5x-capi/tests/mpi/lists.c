/* The properties of MPI in lists, and what files and transfers report. */
#include "ranks.h"

static int relation(MPI_Comm a, MPI_Comm b) {
    int result;
    MPI_Comm_compare(a, b, &result);
    return result;
}

static void has_hint(MPI_Info info, const char *key, const char *expected) {
    char value[64];
    int found;
    MPI_Info_get(info, key, sizeof value - 1, value, &found);
    CHECK(found);
    TEXT(value, expected);
}

static hid_t reencoded(hid_t list) {
    char bytes[4096];
    size_t size = sizeof bytes;
    OK(H5Pencode2(list, bytes, &size, DEFAULT));
    return OK(H5Pdecode(bytes));
}

static void communicators(void) {
    hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
    MPI_Comm given, found;
    MPI_Info hints, found_hints;
    FAILS(H5Pget_fapl_mpio(access, &found, &found_hints));
    OK(H5Pget_mpi_params(access, &found, &found_hints));
    CHECK(found == MPI_COMM_NULL && found_hints == MPI_INFO_NULL);
    FAILS(H5Pset_fapl_mpio(access, MPI_COMM_NULL, MPI_INFO_NULL));
    FAILS(H5Pset_mpi_params(access, MPI_COMM_NULL, MPI_INFO_NULL));
    FAILS(H5Pset_fapl_mpio(DEFAULT, MPI_COMM_WORLD, MPI_INFO_NULL));
    OK(H5Pset_mpi_params(access, MPI_COMM_WORLD, MPI_INFO_NULL));
    EQUAL(H5Pget_driver(access), H5FD_SEC2);

    /* The list has copies, which outlive the originals and the list that was copied. */
    MPI_Comm_dup(MPI_COMM_WORLD, &given);
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "cb_buffer_size", "1048576");
    OK(H5Pset_fapl_mpio(access, given, hints));
    MPI_Comm_free(&given);
    MPI_Info_set(hints, "cb_buffer_size", "2097152");
    hid_t copy = OK(H5Pcopy(access));
    EQUAL(H5Pequal(access, copy), 1);
    OK(H5Pset_fapl_mpio(access, MPI_COMM_WORLD, hints));
    EQUAL(H5Pequal(access, copy), 0);
    MPI_Info_set(hints, "cb_buffer_size", "1048576");
    OK(H5Pset_fapl_mpio(access, MPI_COMM_WORLD, hints));
    EQUAL(H5Pequal(access, copy), 1);
    OK(H5Pset_fapl_mpio(access, MPI_COMM_SELF, hints));
    EQUAL(H5Pequal(access, copy), ranks == 1);
    MPI_Info_free(&hints);
    OK(H5Pclose(access));

    hid_t file = OK(H5Fcreate("hints.h5", H5F_ACC_EXCL, DEFAULT, copy));
    hid_t lists[] = {copy, OK(H5Fget_access_plist(file))};
    for (int n = 0; n < 2; n++) {
        EQUAL(H5Pget_driver(lists[n]), H5FD_MPIO);
        OK(H5Pget_fapl_mpio(lists[n], NULL, NULL));
        OK(H5Pget_fapl_mpio(lists[n], &found, &found_hints));
        EQUAL(relation(found, MPI_COMM_WORLD), MPI_CONGRUENT);
        has_hint(found_hints, "cb_buffer_size", "1048576");
        if (n == 1) has_hint(found_hints, "romio_cb_write", "automatic");
        MPI_Comm_free(&found);
        MPI_Info_free(&found_hints);
    }
    OK(H5Fclose(file));
    OK(H5Fclose(OK(H5Fopen("hints.h5", H5F_ACC_RDWR, lists[1]))));
    OK(H5Pclose(lists[0]) | H5Pclose(lists[1]));

    /* MPICH has about 2,000 communicators. */
    for (int n = 0; n < 2100; n++) OK(H5Pclose(parallel_access(MPI_COMM_SELF)));
}

static void drivers(void) {
    hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
    unsigned long features;
    OK(H5FDdriver_query(H5FD_MPIO, &features));
    CHECK(features & H5FD_FEAT_HAS_MPI);
    OK(H5Pset_driver_by_name(access, "mpio", NULL));
    EQUAL(H5Pget_driver(access), H5FD_MPIO);
    FAILS(H5Pset_driver_by_name(access, "subfiling", NULL));
    OK(H5Pset_mpi_params(access, MPI_COMM_WORLD, MPI_INFO_NULL));
    OK(H5Fclose(OK(H5Fcreate("named.h5", H5F_ACC_TRUNC, DEFAULT, access))));
    EQUAL(H5Fis_accessible("named.h5", access), 1);
    FAILS(H5Fcreate("named.h5", H5F_ACC_EXCL, DEFAULT, access));
    FAILS(H5Fopen("named.h5", H5F_ACC_RDWR | H5F_ACC_SWMR_WRITE, access));
    OK(H5Fdelete("named.h5", access));
    FAILS(H5Fopen("named.h5", H5F_ACC_RDONLY, access));
    FAILS(H5Fcreate("no/such/folder.h5", H5F_ACC_TRUNC, DEFAULT, access));
    /* A prefix names the file system to ROMIO. */
    OK(H5Fclose(OK(H5Fcreate("ufs:prefixed.h5", H5F_ACC_TRUNC, DEFAULT, access))));
    OK(H5Fclose(OK(H5Fopen("prefixed.h5", H5F_ACC_RDONLY, access))));
    OK(H5Pclose(access));
}

static void metadata_modes(void) {
    hid_t classes[] = {H5P_FILE_ACCESS,   H5P_LINK_ACCESS,     H5P_GROUP_ACCESS,
                       H5P_DATASET_ACCESS, H5P_DATATYPE_ACCESS, H5P_ATTRIBUTE_ACCESS};
    bool is_collective;
    for (int n = 0; n < 6; n++) {
        hid_t list = OK(H5Pcreate(classes[n])), fresh = OK(H5Pcopy(list));
        OK(H5Pget_all_coll_metadata_ops(list, &is_collective));
        CHECK(!is_collective);
        OK(H5Pset_all_coll_metadata_ops(list, true));
        EQUAL(H5Pequal(list, fresh), 0);
        OK(H5Pget_all_coll_metadata_ops(reencoded(list), &is_collective));
        CHECK(is_collective);
        EQUAL(H5Pexist(list, "collective_metadata_read"), 1);
        OK(H5Pset_all_coll_metadata_ops(list, false));
        EQUAL(H5Pequal(list, fresh), 1);
    }
    FAILS(H5Pset_all_coll_metadata_ops(OK(H5Pcreate(H5P_DATASET_XFER)), true));
    FAILS(H5Pset_coll_metadata_write(OK(H5Pcreate(H5P_GROUP_ACCESS)), true));
    FAILS(H5Pget_all_coll_metadata_ops(DEFAULT, &is_collective));

    hid_t access = parallel_access(MPI_COMM_WORLD);
    OK(H5Pset_coll_metadata_write(access, true) | H5Pset_all_coll_metadata_ops(access, true));
    hid_t file = OK(H5Fcreate("modes.h5", H5F_ACC_TRUNC, DEFAULT, access));
    hid_t lists[] = {reencoded(access), OK(H5Fget_access_plist(file))};
    for (int n = 0; n < 2; n++) {
        OK(H5Pget_coll_metadata_write(lists[n], &is_collective));
        CHECK(is_collective);
        OK(H5Pget_all_coll_metadata_ops(lists[n], &is_collective));
        CHECK(is_collective);
    }
    OK(H5Fclose(file));
}

static void transfer_modes(void) {
    hid_t list = OK(H5Pcreate(H5P_DATASET_XFER));
    H5FD_mpio_xfer_t mode;
    OK(H5Pget_dxpl_mpio(list, &mode));
    EQUAL(mode, H5FD_MPIO_INDEPENDENT);
    FAILS(H5Pset_dxpl_mpio(list, (H5FD_mpio_xfer_t)5));
    OK(H5Pset_dxpl_mpio(list, H5FD_MPIO_COLLECTIVE));
    OK(H5Pset_dxpl_mpio_collective_opt(list, H5FD_MPIO_INDIVIDUAL_IO));
    OK(H5Pset_dxpl_mpio_chunk_opt(list, H5FD_MPIO_CHUNK_MULTI_IO));
    OK(H5Pset_dxpl_mpio_chunk_opt_num(list, 7) | H5Pset_dxpl_mpio_chunk_opt_ratio(list, 30));
    hid_t decoded = reencoded(list);
    EQUAL(H5Pequal(list, decoded), 1);
    OK(H5Pget_dxpl_mpio(decoded, &mode));
    EQUAL(mode, H5FD_MPIO_COLLECTIVE);
    unsigned ratio;
    OK(H5Pget(decoded, "mpio_chunk_opt_ratio", &ratio));
    EQUAL(ratio, 30);
}

static void reports(hid_t list, H5D_mpio_actual_io_mode_t mode, uint32_t cause) {
    H5D_mpio_actual_io_mode_t actual;
    H5D_mpio_actual_chunk_opt_mode_t chunk_mode;
    uint32_t local, global;
    OK(H5Pget_mpio_actual_io_mode(list, &actual));
    EQUAL(actual, mode);
    OK(H5Pget_mpio_actual_chunk_opt_mode(list, &chunk_mode));
    EQUAL(chunk_mode, mode ? H5D_MPIO_LINK_CHUNK : H5D_MPIO_NO_CHUNK_OPTIMIZATION);
    OK(H5Pget_mpio_no_collective_cause(list, &local, &global));
    EQUAL(local, cause);
    EQUAL(global, cause);
}

static void modes_used(void) {
    hid_t file = create_together("used.h5"), space = share_of_line(4);
    hid_t together = transfer_list(H5FD_MPIO_COLLECTIVE), alone = transfer_list(H5FD_MPIO_INDEPENDENT);
    int values[4] = {1, 2, 3, 4};
    reports(together, H5D_MPIO_NO_COLLECTIVE, 0);
    for (int layout = 0; layout < 3; layout++) {
        hid_t list = line_layout(layout ? 3 : 0, layout == 2);
        hid_t dataset = new_dataset(file, (char[]){'a' + layout, 0}, H5T_NATIVE_INT, space, list);
        int mode = layout ? H5D_MPIO_CHUNK_COLLECTIVE : H5D_MPIO_CONTIGUOUS_COLLECTIVE;
        OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, together, values));
        reports(together, mode, 0);
        OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, alone, values));
        reports(alone, H5D_MPIO_NO_COLLECTIVE, H5D_MPIO_SET_INDEPENDENT);
        OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, together, values));
        reports(together, mode, 0);
        OK(H5Dclose(dataset));
    }
    hid_t compact = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_layout(compact, H5D_COMPACT));
    hid_t dataset = new_dataset(file, "compact", H5T_NATIVE_INT, line(4), compact);
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, together, values));
    reports(together, H5D_MPIO_NO_COLLECTIVE, H5D_MPIO_NOT_CONTIGUOUS_OR_CHUNKED_DATASET);

    /* By default a parallel file cannot be closed before its objects. */
    FAILS(H5Fclose(file));
    OK(H5Dclose(dataset));
    OK(H5Fclose(file));

    bool is_atomic;
    file = OK(H5Fopen("used.h5", H5F_ACC_RDONLY, DEFAULT));
    dataset = OK(H5Dopen2(file, "a", DEFAULT));
    FAILS(H5Dread(dataset, H5T_NATIVE_INT, H5S_BLOCK, space, together, values));
    FAILS(H5Fget_mpi_atomicity(file, &is_atomic));
    FAILS(H5Fset_mpi_atomicity(file, true));
    OK(H5Dclose(dataset));
    OK(H5Fclose(file));
}

static void atomicity(void) {
    hid_t file = create_together("atomic.h5");
    MPI_File *handle;
    bool is_atomic;
    int mode;
    OK(H5Fget_mpi_atomicity(file, &is_atomic));
    CHECK(!is_atomic);
    OK(H5Fset_mpi_atomicity(file, true));
    OK(H5Fget_mpi_atomicity(file, &is_atomic));
    CHECK(is_atomic);
    OK(H5Fget_vfd_handle(file, DEFAULT, (void **)&handle));
    MPI_File_get_atomicity(*handle, &mode);
    CHECK(mode);
    OK(H5Fclose(file));
}

int main(void) {
    start_mpi();
    communicators();
    drivers();
    metadata_modes();
    transfer_modes();
    modes_used();
    atomicity();
    MPI_Finalize();
}
