/* The selections that the differential test leaves out: unlimited, large and moved ones. */
#include "check.h"

#define DIMS(...) ((hsize_t[]){__VA_ARGS__})

static void unlimited_selections_can_be_cut(void) {
    hid_t space = OK(H5Screate_simple(1, DIMS(10), DIMS(H5S_UNLIMITED)));
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(1), DIMS(4), DIMS(H5S_UNLIMITED), DIMS(2)));
    EQUAL(H5Sget_select_npoints(space), (hssize_t)H5S_UNLIMITED);
    FAILS(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(0), NULL, DIMS(1), NULL));
    OK(H5Sselect_hyperslab(space, H5S_SELECT_AND, DIMS(2), NULL, DIMS(8), NULL));
    EQUAL(H5Sget_select_npoints(space), 4);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_NOTB, DIMS(6), NULL, DIMS(1), DIMS(H5S_UNLIMITED)));
    EQUAL(H5Sget_select_npoints(space), 2);
    OK(H5Sclose(space));
}

static void many_blocks_and_points_add_up(void) {
    enum { COUNT = 3000 };
    hid_t blocks = OK(H5Screate_simple(1, DIMS(4 * COUNT), NULL)), points = OK(H5Scopy(blocks));
    for (hsize_t i = 0; i < COUNT; i++) {
        hsize_t start = 4 * (i * 7 % COUNT);
        OK(H5Sselect_hyperslab(blocks, i ? H5S_SELECT_OR : H5S_SELECT_SET, &start, NULL, DIMS(1),
                               DIMS(2)));
        OK(H5Sselect_elements(points, H5S_SELECT_APPEND, 1, &start));
    }
    EQUAL(H5Sget_select_npoints(blocks), 2 * COUNT);
    EQUAL(H5Sis_regular_hyperslab(blocks), 1);
    hsize_t found[2];
    OK(H5Sget_select_hyper_blocklist(blocks, 100, 1, found));
    CHECK(found[0] == 400 && found[1] == 401);
    OK(H5Sget_select_elem_pointlist(points, 2, 2, found));
    CHECK(found[0] == 56 && found[1] == 84);
    OK(H5Sclose(blocks) | H5Sclose(points));
}

static void an_offset_moves_the_selection(void) {
    hid_t space = OK(H5Screate_simple(2, DIMS(4, 5), NULL)), copy;
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(1, 1), NULL, DIMS(1, 2), NULL));
    OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(2, 0), NULL, DIMS(1, 1), NULL));
    OK(H5Soffset_simple(space, (hssize_t[]){-1, 2}));
    int cells[20] = {0};
    OK(H5Dfill(&(int){7}, H5T_NATIVE_INT, cells, H5T_NATIVE_INT, space));
    CHECK(cells[3] == 7 && cells[4] == 7 && cells[7] == 7 && cells[6] == 0);

    copy = OK(H5Scopy(space));
    OK(H5Soffset_simple(copy, (hssize_t[]){0, -1}));
    EQUAL(H5Sselect_valid(copy), 0);
    EQUAL(H5Sselect_valid(space), 1);
    OK(H5Sclose(copy) | H5Sclose(space));
}

/* libhdf5 gives other answers here, which are wrong. */
static void edges_are_exact(void) {
    hid_t space = OK(H5Screate_simple(1, DIMS(8), NULL));
    OK(H5Sselect_elements(space, H5S_SELECT_SET, 1, DIMS(8)));
    EQUAL(H5Sselect_valid(space), 0);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(0), NULL, DIMS(2), NULL));
    hid_t rest = OK(H5Scombine_hyperslab(space, H5S_SELECT_NOTB, DIMS(5), NULL, DIMS(1), NULL));
    EQUAL(H5Sget_select_npoints(rest), 2);
    OK(H5Sclose(rest) | H5Sclose(space));
}

int main(void) {
    unlimited_selections_can_be_cut();
    many_blocks_and_points_add_up();
    an_offset_moves_the_selection();
    if (on_h5x()) edges_are_exact();
    return 0;
}
