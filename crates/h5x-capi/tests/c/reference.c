/* References that are stored, and followed after their files were closed. */
#include "check.h"

#define DEFAULTS H5P_DEFAULT, H5P_DEFAULT

static void write_dataset(hid_t file, const char *name, hid_t type, hsize_t count, void *elements) {
    hid_t space = OK(H5Screate_simple(1, &count, NULL));
    hid_t dataset = OK(H5Dcreate2(file, name, type, space, H5P_DEFAULT, DEFAULTS));
    OK(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, elements));
    OK(H5Dclose(dataset) | H5Sclose(space));
}

static void read_dataset(hid_t file, const char *name, hid_t type, void *elements) {
    hid_t dataset = OK(H5Dopen2(file, name, H5P_DEFAULT));
    OK(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, elements));
    OK(H5Dclose(dataset));
}

static void write_files(void) {
    hid_t data = OK(H5Fcreate("data.h5", H5F_ACC_EXCL, DEFAULTS));
    hid_t index = OK(H5Fcreate("index.h5", H5F_ACC_EXCL, DEFAULTS));
    hid_t space = OK(H5Screate_simple(1, (hsize_t[]){4}, NULL));
    write_dataset(data, "counts", H5T_NATIVE_INT, 4, (int[]){1, 2, 3, 4});
    OK(H5Aclose(OK(H5Acreate2(data, "units", H5T_NATIVE_INT, space, DEFAULTS))));
    OK(H5Sselect_elements(space, H5S_SELECT_SET, 2, (hsize_t[]){3, 1}));

    hdset_reg_ref_t region;
    OK(H5Rcreate(&region, data, "counts", H5R_DATASET_REGION, space));
    write_dataset(data, "region", H5T_STD_REF_DSETREG, 1, &region);

    H5R_ref_t references[4] = {0};
    OK(H5Rcreate_object(index, "/", H5P_DEFAULT, &references[0]));
    OK(H5Rcreate_region(data, "counts", space, H5P_DEFAULT, &references[1]));
    OK(H5Rcreate_attr(data, ".", "units", H5P_DEFAULT, &references[2]));
    write_dataset(index, "references", H5T_STD_REF, 4, references);
    for (int i = 0; i < 3; i++) OK(H5Rdestroy(&references[i]));
    OK(H5Sclose(space) | H5Fclose(index) | H5Fclose(data));
}

static void check_region(hid_t space) {
    hsize_t points[2];
    OK(H5Sget_select_elem_pointlist(space, 0, 2, points));
    CHECK(points[0] == 3 && points[1] == 1);
    OK(H5Sclose(space));
}

static void original_references_read_as_revised_ones_too(void) {
    hid_t file = OK(H5Fopen("data.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    hdset_reg_ref_t original;
    H5R_ref_t revised;
    read_dataset(file, "region", H5T_STD_REF_DSETREG, &original);
    check_region(OK(H5Rget_region(file, H5R_DATASET_REGION, &original)));
    read_dataset(file, "region", H5T_STD_REF, &revised);
    check_region(OK(H5Ropen_region(&revised, DEFAULTS)));
    FAILS(H5Rdereference2(file, H5P_DEFAULT, H5R_OBJECT, &(hobj_ref_t){HADDR_UNDEF}));
    OK(H5Rdestroy(&revised) | H5Fclose(file));
}

static void revised_references_lead_into_other_files(void) {
    hid_t file = OK(H5Fopen("index.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    H5R_ref_t references[4];
    char name[16];
    read_dataset(file, "references", H5T_STD_REF, references);
    OK(H5Fclose(file));

    OK(H5Gclose(OK(H5Ropen_object(&references[0], DEFAULTS))));
    OK(H5Rget_file_name(&references[1], name, sizeof name));
    TEXT(name, "data.h5");
    OK(H5Rget_obj_name(&references[1], H5P_DEFAULT, name, sizeof name));
    TEXT(name, "/counts");
    check_region(OK(H5Ropen_region(&references[1], DEFAULTS)));
    OK(H5Aclose(OK(H5Ropen_attr(&references[2], DEFAULTS))));
    FAILS(H5Ropen_object(&references[3], DEFAULTS));

    H5R_ref_t stale = references[0];
    for (int i = 0; i < 3; i++) OK(H5Rdestroy(&references[i]));
    if (on_h5x()) FAILS(H5Ropen_object(&stale, DEFAULTS));
    OK(H5Fclose(OK(H5Fcreate("index.h5", H5F_ACC_TRUNC, DEFAULTS))));
}

int main(void) {
    write_files();
    original_references_read_as_revised_ones_too();
    revised_references_lead_into_other_files();
    return 0;
}
