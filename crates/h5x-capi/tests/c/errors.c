/* Error stacks, classes and handlers. */
#include "check.h"
#include <pthread.h>

static herr_t count_calls(hid_t stack, void *calls) {
    CHECK(H5Eget_num(stack) > 0);
    ++*(int *)calls;
    return 0;
}

static herr_t count_calls_v1(void *calls) { return count_calls(H5E_DEFAULT, calls); }

static herr_t take_first(unsigned number, const H5E_error2_t *error, void *taken) {
    if (number == 0)
        *(H5E_error2_t *)taken = *error;
    return 0;
}

static H5E_error2_t first(hid_t stack, H5E_direction_t direction) {
    H5E_error2_t error = {0};
    OK(H5Ewalk2(stack, direction, take_first, &error));
    return error;
}

static void *count_errors(void *count) {
    *(ssize_t *)count = H5Eget_num(H5E_DEFAULT);
    FAILS(H5Sclose(-1));
    return NULL;
}

static void failed_call(void) {
    FAILS(H5Fopen("missing.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    H5E_error2_t outer = first(H5E_DEFAULT, H5E_WALK_DOWNWARD);
    EQUAL(outer.cls_id, H5E_ERR_CLS);
    EQUAL(outer.maj_num, H5E_FILE);
    EQUAL(outer.min_num, H5E_CANTOPENFILE);
    TEXT(outer.func_name, "H5Fopen");
    CHECK(strstr(first(H5E_DEFAULT, H5E_WALK_UPWARD).desc, "errno = 2"));

    pthread_t thread;
    ssize_t elsewhere = -1;
    EQUAL(pthread_create(&thread, NULL, count_errors, &elsewhere), 0);
    EQUAL(pthread_join(thread, NULL), 0);
    EQUAL(elsewhere, 0);

    ssize_t count = H5Eget_num(H5E_DEFAULT);
    hid_t saved = OK(H5Eget_current_stack());
    EQUAL(H5Eget_num(H5E_DEFAULT), 0);
    OK(H5Eset_current_stack(saved));
    EQUAL(H5Eget_num(H5E_DEFAULT), count);
    EQUAL(H5Iis_valid(saved), 0);
    EQUAL(H5Eget_num(H5E_DEFAULT), 0);
}

static void handlers(void) {
    H5E_auto2_t usual;
    void *usual_data;
    int calls = 0;
    unsigned is_v2;
    OK(H5Eget_auto2(H5E_DEFAULT, &usual, &usual_data));
    CHECK(usual);
    OK(H5Eset_auto2(H5E_DEFAULT, count_calls, &calls));
    CHECK(H5Sclose(-1) < 0);
    FAILS(H5Sclose(-1));
    EQUAL(calls, 1);
    OK(H5Eset_auto1(count_calls_v1, &calls));
    OK(H5Eauto_is_v2(H5E_DEFAULT, &is_v2));
    EQUAL(is_v2, 0);
    CHECK(H5Sclose(-1) < 0);
    EQUAL(calls, 2);
    OK(H5Eset_auto2(H5E_DEFAULT, usual, usual_data));
}

static void own_errors(void) {
    hid_t class = OK(H5Eregister_class("Sky", "survey", "1.2"));
    hid_t major = OK(H5Ecreate_msg(class, H5E_MAJOR, "Camera"));
    hid_t minor = OK(H5Ecreate_msg(class, H5E_MINOR, "Too warm"));
    hid_t stack = OK(H5Ecreate_stack());
    char text[400];
    EQUAL(H5Eget_class_name(class, text, 3), 3);
    TEXT(text, "Sk");
    H5E_type_t type;
    EQUAL(H5Eget_msg(H5E_NOTFOUND, &type, text, sizeof text), 16);
    EQUAL(type, H5E_MINOR);

    OK(H5Epush2(stack, "a.c", "cool", 7, class, major, minor, "%s at %.1f, %d %d", "chip", 2.5, 3, 4));
    OK(H5Epause_stack(stack));
    OK(H5Epush2(stack, "a.c", "lost", 8, class, major, minor, "ignored"));
    OK(H5Eresume_stack(stack));
    OK(H5Epush2(stack, "b.c", "expose", 9, class, major, minor, "no frame"));
    EQUAL(H5Eget_num(stack), 2);
    TEXT(first(stack, H5E_WALK_UPWARD).desc, "chip at 2.5, 3 4");

    FILE *log = tmpfile();
    OK(H5Eprint2(stack, log));
    rewind(log);
    text[fread(text, 1, sizeof text - 1, log)] = 0;
    fclose(log);
    CHECK(strstr(text, "Sky-DIAG: Error detected in survey (1.2)") == text);
    CHECK(strstr(text, "  #000: b.c line 9 in expose(): no frame\n    major: Camera\n"));

    OK(H5Epop(stack, 1));
    EQUAL(first(stack, H5E_WALK_DOWNWARD).line, 7);
    OK(H5Eclose_stack(stack));
    OK(H5Eunregister_class(class));
    EQUAL(H5Iis_valid(major), 0);
}

int main(void) {
    failed_call();
    handlers();
    own_errors();
    return 0;
}
