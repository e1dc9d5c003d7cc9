/* Clients' own classes and properties, and any property by its name. */
#include "check.h"

/* The property's value is a string that each list owns. */
static herr_t duplicate(const char *name, size_t size, void *value) {
    (void)name, (void)size;
    *(char **)value = strdup(*(char **)value);
    return 0;
}

static herr_t release(const char *name, size_t size, void *value) {
    (void)name, (void)size;
    free(*(char **)value);
    return 0;
}

static herr_t duplicate_in(hid_t list, const char *name, size_t size, void *value) {
    (void)list;
    return duplicate(name, size, value);
}

static herr_t release_in(hid_t list, const char *name, size_t size, void *value) {
    (void)list;
    return release(name, size, value);
}

static int compare(const void *a, const void *b, size_t size) {
    (void)size;
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static herr_t count(hid_t list, void *calls) {
    EQUAL(H5Pexist(list, "label"), 1);
    ++*(int *)calls;
    return 0;
}

static void own_class(void) {
    int created = 0, closed = 0;
    char *text = "none";
    hid_t class = OK(
        H5Pcreate_class(H5P_LINK_CREATE, "mine", count, &created, NULL, NULL, count, &closed));
    OK(H5Pregister2(class, "label", sizeof text, &text, duplicate, duplicate_in, NULL, release_in,
                    duplicate, compare, release));
    FAILS(H5Pregister2(class, "label", 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
    hid_t list = OK(H5Pcreate(class));
    EQUAL(H5Pisa_class(list, H5P_STRING_CREATE), 1);
    EQUAL(H5Pisa_class(list, H5P_FILE_ACCESS), 0);
    OK(H5Pset_create_intermediate_group(list, 1));

    hid_t copy = OK(H5Pcopy(list));
    EQUAL(H5Pequal(list, copy), 1);
    text = "other";
    OK(H5Pset(copy, "label", &text));
    EQUAL(H5Pequal(list, copy), 0);
    hid_t plain = OK(H5Pcreate(H5P_FILE_MOUNT));
    OK(H5Pcopy_prop(plain, copy, "label"));
    OK(H5Pclose(copy));
    OK(H5Pget(plain, "label", &text));
    TEXT(text, "other");
    OK(H5Pclose(plain));

    hid_t found = OK(H5Pget_class(list)), parent = OK(H5Pget_class_parent(found));
    EQUAL(H5Pequal(found, class), 1);
    EQUAL(H5Pequal(parent, H5P_LINK_CREATE), 1);
    text = H5Pget_class_name(found);
    TEXT(text, "mine");
    H5free_memory(text);
    OK(H5Pclose_class(parent));
    OK(H5Pclose_class(found));
    OK(H5Pclose(list));
    OK(H5Pclose_class(class));
    CHECK(created == 1 && closed == 2);
}

static herr_t is_extra(hid_t list, const char *name, void *data) {
    (void)list, (void)data;
    return strcmp(name, "extra") == 0 ? 7 : 0;
}

static void by_name(void) {
    unsigned flag = 1;
    size_t size, before, after;
    double extra = 1.5;
    hid_t list = OK(H5Pcreate(H5P_LINK_CREATE));
    OK(H5Pset(list, "intermediate_group", &flag));
    flag = 0;
    OK(H5Pget_create_intermediate_group(list, &flag));
    EQUAL(flag, 1);

    OK(H5Pget_nprops(list, &before));
    OK(H5Pinsert2(list, "extra", sizeof extra, &extra, NULL, NULL, NULL, NULL, NULL, NULL));
    OK(H5Pget_nprops(list, &after));
    EQUAL(after, before + 1);
    OK(H5Pget_size(list, "extra", &size));
    EQUAL(size, sizeof extra);
    EQUAL(H5Piterate(list, NULL, is_extra, NULL), 7);
    OK(H5Premove(list, "extra"));
    FAILS(H5Pget(list, "extra", &extra));
    OK(H5Premove(list, "intermediate_group"));
    EQUAL(H5Pexist(list, "intermediate_group"), 0);
    EQUAL(H5Pexist(H5P_LINK_CREATE, "character_encoding"), 1);
    OK(H5Pclose(list));
}

int main(void) {
    own_class();
    by_name();
    return 0;
}
