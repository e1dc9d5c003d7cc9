/* H5S */
#include "harness.h"

#define SPACE() pick(H5I_DATASPACE)

enum { RANK = 3, LISTED = 40 };

typedef struct {
    hsize_t start[RANK], stride[RANK], count[RANK], block[RANK];
} Slab;

static void draw_shape(hsize_t *shape, hsize_t *max_shape) {
    for (int i = 0; i < RANK; i++) {
        shape[i] = RARELY(0, number(1, 8));
        max_shape[i] = RARELY(1, chance(40) ? H5S_UNLIMITED : shape[i] + below(4));
    }
}

hid_t new_space(void) {
    hsize_t shape[RANK], max_shape[RANK];
    if (chance(15)) return H5Screate(AMONG(H5S_SCALAR, H5S_SCALAR, H5S_NULL));
    draw_shape(shape, max_shape);
    return H5Screate_simple(AMONG(1, 1, 2, 2, 2, 3), shape, chance(50) ? max_shape : NULL);
}

static Slab draw_slab(void) {
    Slab slab;
    for (int i = 0; i < RANK; i++) {
        printf("/ ");
        slab.start[i] = number(0, 4);
        slab.block[i] = chance(1) ? noted(0) : number(1, 3);
        slab.stride[i] = chance(1) ? number(0, 1) : noted(slab.block[i] + below(3));
        slab.count[i] = chance(1) ? noted(0) : AMONG(1, 1, 2, 3);
    }
    return slab;
}

/* After combining or moving hyperslabs, libhdf5's shortcuts may describe the result in any of
 * several ways, or wrongly. Removing a block that is not there makes it look at the result. */
static hid_t settled(hid_t space) {
    const hsize_t far[RANK] = {99, 99, 99}, one[RANK] = {1, 1, 1};
    if (H5Sget_select_type(space) == H5S_SEL_HYPERSLABS)
        H5Sselect_hyperslab(space, H5S_SELECT_NOTB, far, NULL, one, NULL);
    return space;
}

/* Like H5Sselect_valid, for which libhdf5 lets a point lie just past the end. */
static bool fits(hid_t space) {
    hsize_t shape[RANK], low[RANK], high[RANK];
    int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    if (H5Sget_select_npoints(space) == 0) return true;
    if (H5Sget_select_bounds(space, low, high) < 0) return false;
    while (rank-- > 0)
        if (high[rank] >= shape[rank]) return false;
    return true;
}

/* libhdf5 crashes when it combines all of an array without elements with a hyperslab. */
static bool is_empty_array(hid_t space) {
    return H5Sget_simple_extent_ndims(space) > 0 && H5Sget_simple_extent_npoints(space) == 0;
}

/* Selects blocks or points that lie within the extent. */
void select_within(hid_t space) {
    hsize_t shape[RANK], start[RANK], stride[RANK], count[RANK];
    int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    if (rank <= 0 || H5Sget_simple_extent_npoints(space) == 0 || chance(15)) return;
    bool by_points = chance(25);
    H5Sselect_none(space);
    while (chance(H5Sget_select_npoints(space) == 0 ? 97 : 45)) {
        for (int i = 0; i < rank; i++) {
            start[i] = number(0, shape[i] - 1);
            stride[i] = number(1, 2);
            count[i] = number(1, (shape[i] - start[i] - 1) / stride[i] + 1);
        }
        if (by_points)
            STATUS(H5Sselect_elements(space, H5S_SELECT_APPEND, 1, start));
        else
            STATUS(H5Sselect_hyperslab(space, H5S_SELECT_OR, start, stride, count, NULL));
        settled(space);
    }
}

static void describe_hyperslab(hid_t space, int rank) {
    hsize_t corners[LISTED * 2 * RANK], first = below(2);
    Slab slab;
    if (VALUE(H5Sis_regular_hyperslab(space)) > 0) {
        STATUS(H5Sget_regular_hyperslab(space, slab.start, slab.stride, slab.count, slab.block));
        show_all("start", slab.start, rank);
        show_all("stride", slab.stride, rank);
        show_all("count", slab.count, rank);
        show_all("block", slab.block, rank);
    }
    hssize_t count = VALUE(H5Sget_select_hyper_nblocks(space)) - first;
    if (count > LISTED) count = LISTED;
    if (count > 0 && STATUS(H5Sget_select_hyper_blocklist(space, first, count, corners)))
        show_all("corners", corners, count * 2 * rank);
}

void describe_space(hid_t space) {
    hsize_t low[LISTED * RANK], high[RANK];
    int rank = VALUE(H5Sget_simple_extent_dims(space, low, high));
    if (rank < 0) return;
    show_all("shape", low, rank);
    show_all("maximum", high, rank);
    VALUE(H5Sget_simple_extent_type(space));
    VALUE(H5Sget_simple_extent_npoints(space));
    VALUE(H5Sis_simple(space));
    VALUE(H5Sget_select_type(space));
    VALUE(H5Sget_select_npoints(space));
    if (fits(space) || H5Sget_select_type(space) != H5S_SEL_POINTS) VALUE(H5Sselect_valid(space));
    if (STATUS(H5Sget_select_bounds(space, low, high))) {
        show_all("from", low, rank);
        show_all("to", high, rank);
    }
    describe_hyperslab(space, rank);
    hssize_t count = VALUE(H5Sget_select_elem_npoints(space));
    if (count > 0 && count <= LISTED && STATUS(H5Sget_select_elem_pointlist(space, 0, count, low)))
        show_all("points", low, count * rank);
}

static void describe_new(hid_t space) {
    describe_space(space);
    release(space);
}

static bool have_one_rank(hid_t first, hid_t second) {
    return H5Sget_simple_extent_ndims(first) == H5Sget_simple_extent_ndims(second);
}

/* libhdf5 keeps a selection when the rank changes, and then misreads it. */
static void change_extent(hid_t space) {
    hsize_t shape[RANK], max_shape[RANK];
    hid_t other = SPACE();
    int rank = number(-1, RANK);
    draw_shape(shape, max_shape);
    if (chance(50)) {
        if (rank != H5Sget_simple_extent_ndims(space)) H5Sselect_all(space);
        STATUS(H5Sset_extent_simple(space, rank, or_null(shape), chance(50) ? max_shape : NULL));
    } else if (other != space && have_one_rank(space, other)) {
        STATUS(H5Sextent_copy(space, other));
    }
}

static void select_hyperslab(hid_t space) {
    Slab slab = draw_slab();
    H5S_seloper_t operator = is_empty_array(space) ? 0 : AMONG(-1, 0, 0, 1, 1, 1, 2, 3, 4, 5, 6);
    if (operator == H5S_SELECT_SET && chance(10)) slab.count[below(2)] = noted(H5S_UNLIMITED);
    STATUS(H5Sselect_hyperslab(space, operator, or_null(slab.start), or_null(slab.stride),
                               or_null(slab.count), or_null(slab.block)));
    if (operator != H5S_SELECT_SET) settled(space);
}

static void change(hid_t space) {
    hsize_t points[3 * RANK];
    hssize_t distance[RANK];
    hid_t other;
    switch (below(16)) {
    case 0: STATUS(chance(50) ? H5Sselect_all(space) : H5Sselect_none(space)); break;
    case 1: change_extent(space); break;
    case 2:
        for (size_t i = 0; i < COUNT(points); i++) points[i] = number(0, 4);
        STATUS(H5Sselect_elements(space, AMONG(0, 1, 6, 6, 7), number(0, 3), or_null(points)));
        break;
    case 3:
        for (int i = 0; i < RANK; i++) distance[i] = number(-1, 1);
        if (H5Sget_select_npoints(space) >= 0) STATUS(H5Sselect_adjust(space, or_null(distance)));
        settled(space);
        break;
    case 4:
        for (int i = 0; i < RANK; i++) distance[i] = number(-1, 2);
        STATUS(H5Soffset_simple(space, distance));
        describe_space(space);
        STATUS(H5Soffset_simple(space, chance(50) ? NULL : (hssize_t[RANK]){0}));
        break;
    case 5:
        other = SPACE();
        if (other != space && have_one_rank(space, other)) STATUS(H5Sselect_copy(space, other));
        break;
    case 6:
        if ((other = SPACE()) != space) STATUS(H5Smodify_select(space, number(0, 6), other));
        settled(space);
        break;
    case 7: select_within(space); break;
    default: select_hyperslab(space);
    }
    describe_space(space);
}

static void encode(hid_t space) {
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_libver_bounds(access, number(0, H5F_LIBVER_LATEST), H5F_LIBVER_LATEST);
    size_t size = 0;
    STATUS(H5Sencode2(space, NULL, &size, access));
    void *bytes = calloc(1, size + 2);
    STATUS(H5Sencode2(space, bytes, &size, access));
    /* The version of the extent's message follows the dataspace's history in libhdf5. */
    size_t extent_end = size ? 7 + ((unsigned char *)bytes)[3] : 0;
    show_bytes((char *)bytes + extent_end, size - extent_end);
    describe_new(settled(OPEN(H5Sdecode(bytes))));
    release(access);
    free(bytes);
}

/* Where one run ends and the next begins is not compared, only the bytes that they cover. */
static void iterate(hid_t space) {
    hsize_t offsets[4];
    size_t lengths[4], runs, elements, size = number(0, 2);
    if (!fits(space)) return;
    hid_t iterator = OPEN(H5Ssel_iter_create(space, size, AMONG(0, 0, 1, 2, 4)));
    if (iterator < 0) return;
    size_t max_runs = number(1, 4), max_elements = number(1, 9);
    while (H5Ssel_iter_get_seq_list(iterator, max_runs, max_elements, &runs, &elements, offsets,
                                    lengths) >= 0 && runs > 0)
        for (size_t run = 0; run < runs; run++)
            for (size_t at = 0; at < lengths[run]; at += size) noted(offsets[run] + at);
    STATUS(H5Ssel_iter_close(iterator));
}

static void project(hid_t source) {
    hssize_t count = H5Sget_select_npoints(source);
    if (!fits(source) || H5Sget_simple_extent_ndims(source) == 0) return;
    hid_t target = H5Screate_simple(2, (hsize_t[]){count + 1, 3}, NULL), part = H5Scopy(source);
    H5Sselect_hyperslab(target, H5S_SELECT_SET, (hsize_t[]){1, 1}, NULL, (hsize_t[]){1, 1},
                        (hsize_t[]){count % 2 ? count : count / 2, count % 2 ? 1 : 2});
    select_within(part);
    /* libhdf5 takes the points of `part` to be sorted. */
    if (H5Sget_select_type(part) != H5S_SEL_POINTS)
        describe_new(settled(OPEN(H5Sselect_project_intersection(source, spoiled(target), part))));
    release(target);
    release(part);
}

/* libhdf5 takes a faulty shortcut for hyperslabs that do not meet in the first dimension. */
static void combine(hid_t space, Slab slab) {
    hsize_t low[RANK];
    if (H5Sget_simple_extent_ndims(space) == 0) return;
    if (H5Sget_select_bounds(space, low, (hsize_t[RANK]){0}) >= 0) slab.start[0] = low[0];
    for (int i = 0; i < RANK; i++)
        if (!slab.stride[i] || !slab.block[i] || !slab.count[i]) return;
    describe_new(settled(OPEN(H5Scombine_hyperslab(space, number(0, 6), slab.start, slab.stride,
                                                   slab.count, slab.block))));
}

static void inspect(hid_t space) {
    hid_t other;
    Slab slab = draw_slab();
    if (H5Sget_simple_extent_npoints(space) == 0) return;
    switch (below(8)) {
    case 0: VALUE(H5Sextent_equal(space, SPACE())); break;
    case 1:
        other = SPACE();
        if (H5Sget_select_npoints(space) > 0) VALUE(H5Sselect_shape_same(space, other));
        break;
    case 2:
        for (int i = 0; i < RANK; i++) slab.block[i] += slab.start[i] - 1;
        VALUE(H5Sselect_intersect_block(space, or_null(slab.start), slab.block));
        break;
    case 3: describe_new(settled(OPEN(H5Scombine_select(space, number(0, 6), SPACE())))); break;
    case 4: combine(space, slab); break;
    case 5: encode(space); break;
    case 6: iterate(space); break;
    default: project(space);
    }
}

void dataspace_step(void) {
    unsigned draw = below(100);
    if (draw < 10) KEEP(new_space());
    else if (draw < 13) KEEP(H5Scopy(SPACE()));
    else if (draw < 14) describe_new(OPEN(H5Screate(number(-1, 3))));
    else if (draw < 70) change(SPACE());
    else if (draw < 98) inspect(SPACE());
    else close_one(H5I_DATASPACE);
}
