/* The ids that are open, a few of each kind. The transcript calls them by their slots. */
#include "harness.h"

enum { KINDS = H5I_ATTR + 1, SLOTS = 4 };

static const char *const nouns[KINDS] =
    {"", "file", "group", "type", "space", "dataset", "", "attr"};
static herr_t (*const closers[KINDS])(hid_t) = {NULL,     H5Fclose, H5Gclose, H5Tclose,
                                                H5Sclose, H5Dclose, NULL,     H5Aclose};
static hid_t slots[KINDS][SLOTS], stale[KINDS];

static void close_slot(H5I_type_t kind, unsigned slot) {
    hid_t id = slots[kind][slot];
    if (id <= 0) return;
    printf("close( %s%u ", nouns[kind], slot);
    if (status(closers[kind](id))) stale[kind] = id;
    slots[kind][slot] = 0;
}

hid_t opened(hid_t id) {
    status(id);
    return id;
}

void release(hid_t id) {
    if (id > 0) H5Idec_ref(id);
}

hid_t keep(hid_t id) {
    if (id < 0) return opened(id);
    H5I_type_t kind = H5Iget_type(id);
    unsigned slot = below(SLOTS);
    printf(") = %s%u\n", nouns[kind], slot);
    close_slot(kind, slot);
    return slots[kind][slot] = id;
}

/* An open id of this kind, or an invalid one if there is none. */
hid_t live(H5I_type_t kind) {
    for (unsigned first = below(SLOTS), i = 0; i < SLOTS; i++) {
        unsigned slot = (first + i) % SLOTS;
        if (slots[kind][slot] > 0) {
            printf("%s%u ", nouns[kind], slot);
            return slots[kind][slot];
        }
    }
    return noted(H5I_INVALID_HID);
}

/* Nearly always `id`, and otherwise one that is invalid, closed or of another kind. */
hid_t spoiled(hid_t id) {
    if (!chance(4)) return id;
    int kind = H5Iget_type(id);
    printf("replaced by ");
    if (chance(30)) return noted(H5I_INVALID_HID);
    if (chance(50) && kind > 0 && kind < KINDS && stale[kind] > 0) {
        printf("stale ");
        return stale[kind];
    }
    if (kind != H5I_DATASPACE && chance(50)) return live(H5I_DATASPACE);
    printf("a class ");
    return H5P_ROOT;
}

hid_t pick(H5I_type_t kind) { return spoiled(live(kind)); }

/* Where a path starts. */
hid_t place(void) {
    hid_t id = chance(60) ? -1 : live(chance(80) ? H5I_GROUP : H5I_DATASET);
    return spoiled(id < 0 ? live(H5I_FILE) : id);
}

void close_one(H5I_type_t kind) {
    if (chance(90)) {
        close_slot(kind, below(SLOTS));
    } else {
        printf("close( stale %s ", nouns[kind]);
        status(closers[kind](stale[kind] > 0 ? stale[kind] : H5I_INVALID_HID));
    }
}

void close_kind(H5I_type_t kind) {
    for (unsigned slot = 0; slot < SLOTS; slot++) close_slot(kind, slot);
}

void close_all(void) {
    for (int kind = KINDS - 1; kind > 0; kind--) close_kind(kind);
}

/* Makes sure that the other families have a file to work in. */
void open_some_file(void) {
    for (unsigned slot = 0; slot < SLOTS; slot++)
        if (slots[H5I_FILE][slot] > 0) return;
    if (KEEP(H5Fopen("one.h5", H5F_ACC_RDWR, H5P_DEFAULT)) < 0)
        KEEP(H5Fcreate("one.h5", H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
}
