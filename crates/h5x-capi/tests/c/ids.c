/* Reference counts, clients' own ids, event sets, and closing the library. */
#include "check.h"

static void counts(void) {
    hid_t list = OK(H5Pcreate(H5P_FILE_ACCESS));
    EQUAL(H5Iget_type(list), H5I_GENPROP_LST);
    EQUAL(H5Iinc_ref(list), 2);
    OK(H5Pclose(list));
    EQUAL(H5Iget_ref(list), 1);
    FAILS(H5Sclose(list));
    EQUAL(H5Idec_ref(list), 0);
    EQUAL(H5Iis_valid(list), 0);
    EQUAL(H5Iget_type(list), H5I_BADID);
    FAILS(H5Idec_ref(list));
    FAILS(H5Iinc_ref(0));
    EQUAL(H5Iget_type(H5T_NATIVE_INT), H5I_DATATYPE);
    EQUAL(H5Iis_valid(H5T_NATIVE_INT), 0);
}

static herr_t mark_freed(void *object, void **request) {
    (void)request;
    *(int *)object = 0;
    return 0;
}

static int has_value(void *object, hid_t id, void *value) {
    (void)id;
    return *(int *)object == *(int *)value;
}

static void own_kind(void) {
    int objects[] = {1, 2, 3};
    hid_t ids[3];
    hsize_t count;
    H5I_type_t kind = OK(H5Iregister_type2(0, mark_freed));
    for (int i = 0; i < 3; i++)
        ids[i] = OK(H5Iregister(kind, &objects[i]));
    FAILS(H5Iregister(H5I_FILE, objects));
    CHECK(H5Iobject_verify(ids[1], kind) == &objects[1]);
    CHECK(H5Isearch(kind, has_value, &(int){1}) == &objects[0]);
    /* libhdf5 2.2 finds only the first object. */
    if (on_h5x())
        CHECK(H5Isearch(kind, has_value, &(int){3}) == &objects[2]);
    CHECK(H5Iremove_verify(ids[0], kind) == &objects[0]);
    OK(H5Iinc_ref(ids[2]));
    OK(H5Iclear_type(kind, 0));
    OK(H5Inmembers(kind, &count));
    EQUAL(count, 1);
    CHECK(objects[0] == 1 && objects[1] == 0 && objects[2] == 3);
    EQUAL(H5Idec_type_ref(kind), 0);
    EQUAL(objects[2], 0);
    EQUAL(H5Itype_exists(kind), 0);
}

static void event_sets(void) {
    size_t running = 1;
    bool failed = true;
    hid_t events = OK(H5EScreate());
    hid_t file = OK(H5Fcreate_async("events.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT, events));
    OK(H5Fclose_async(file, events));
    OK(H5ESwait(events, H5ES_WAIT_FOREVER, &running, &failed));
    CHECK(running == 0 && !failed);
    OK(H5ESclose(events));
}

static void note_close(void *is_terminating) { OK(H5is_library_terminating(is_terminating)); }

static void closing(void) {
    bool was_terminating = false;
    hid_t file = OK(H5Fcreate("left.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    OK(H5Gcreate2(file, "open", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    OK(H5atclose(note_close, &was_terminating));
    OK(H5close());
    CHECK(was_terminating);
    EQUAL(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
    file = OK(H5Fopen("left.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    EQUAL(H5Lexists(file, "open", H5P_DEFAULT), 1);
    OK(H5Fclose(file));
}

int main(void) {
    counts();
    own_kind();
    event_sets();
    closing();
    return 0;
}
