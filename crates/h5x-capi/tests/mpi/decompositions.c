/* Seeded random transfers: `decompositions SEED PLAYERS FILE SESSION...`.
 *
 * A session is "create", "edit" or "read". With PLAYERS of "mpi" each rank plays its part; with a
 * number, this one process plays that many parts in turn, without MPI. The files must end up equal.
 * Reads are compared with a model. All ranks draw the same numbers. */
#include "ranks.h"

enum { DATASETS = 12, STEPS = 7, MAX_SIDE = 14, MAX_ELEMENTS = MAX_SIDE * MAX_SIDE * MAX_SIDE };

static int is_parallel;
static uint64_t state;

static int draw(int bound) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 33) % bound;
}

static void meet(void) {
    if (is_parallel) MPI_Barrier(MPI_COMM_WORLD);
}

/* The dataset that is being worked on. */
static struct {
    hid_t id, type;
    int dimensions, length, fill, is_filtered;
    hsize_t shape[3], max_shape[3];
    int model[MAX_ELEMENTS];
} data;

static hid_t whole_space(void) { return OK(H5Screate_simple(data.dimensions, data.shape, NULL)); }

static void inspect(void) {
    hid_t space = OK(H5Dget_space(data.id));
    data.dimensions = OK(H5Sget_simple_extent_dims(space, data.shape, data.max_shape));
    data.length = OK(H5Sget_simple_extent_npoints(space));
    OK(H5Sclose(space));
}

static void coordinates(int index, hsize_t *point) {
    for (int axis = data.dimensions; axis--; index /= data.shape[axis]) point[axis] = index % data.shape[axis];
}

static void select_box(hid_t space, H5S_seloper_t how, const hsize_t *start, const hsize_t *count) {
    OK(H5Sselect_hyperslab(space, how, start, NULL, count, NULL));
}

static void cut_slabs(hid_t *parts) {
    int axis = draw(data.dimensions);
    hsize_t start[3] = {0}, count[3];
    memcpy(count, data.shape, sizeof count);
    for (int player = 0; player < ranks; player++, start[axis] += count[axis]) {
        int left = data.shape[axis] - start[axis], drawn = draw(2 * left / (ranks - player) + 2);
        count[axis] = drawn < left && player < ranks - 1 ? drawn : left;
        select_box(parts[player], H5S_SELECT_SET, start, count);
    }
}

static void interleave(hid_t *parts) {
    int axis = draw(data.dimensions), width = 1 + draw(2);
    hsize_t start[3] = {0}, stride[3] = {1, 1, 1}, count[3], block[3] = {1, 1, 1};
    memcpy(count, data.shape, sizeof count);
    stride[axis] = width * ranks;
    block[axis] = width;
    for (int player = 0; player < ranks && (start[axis] = player * width) + width <= data.shape[axis]; player++) {
        count[axis] = (data.shape[axis] - start[axis] - width) / stride[axis] + 1;
        OK(H5Sselect_hyperslab(parts[player], H5S_SELECT_SET, start, stride, count, block));
    }
}

/* Each box is taken from those who had parts of it. */
static void scatter_boxes(hid_t *parts) {
    for (int boxes = 1 + draw(2 * ranks); boxes--;) {
        hsize_t start[3], count[3];
        for (int axis = 0; axis < data.dimensions; axis++) {
            start[axis] = draw(data.shape[axis]);
            count[axis] = 1 + draw(data.shape[axis] - start[axis]);
        }
        for (int owner = draw(ranks), player = 0; player < ranks; player++) {
            select_box(parts[player], player == owner ? H5S_SELECT_OR : H5S_SELECT_NOTB, start, count);
        }
    }
}

static void scatter_points(hid_t *parts) {
    char is_taken[MAX_ELEMENTS] = {0};
    for (int points = draw(60); points--;) {
        int index = draw(data.length), owner = draw(ranks);
        hsize_t point[3];
        coordinates(index, point);
        if (!is_taken[index]) OK(H5Sselect_elements(parts[owner], H5S_SELECT_APPEND, 1, point));
        is_taken[index] = 1;
    }
}

static void give_all_to_one(hid_t *parts) { OK(H5Sselect_all(parts[draw(ranks)])); }

static hid_t draw_transfer_list(int must_be_collective) {
    int is_collective = draw(3) || must_be_collective, chunk_mode = draw(3), is_individual = !draw(5);
    hid_t list = transfer_list(is_parallel && is_collective ? H5FD_MPIO_COLLECTIVE : H5FD_MPIO_INDEPENDENT);
    OK(H5Pset_dxpl_mpio_chunk_opt(list, chunk_mode));
    if (is_individual) OK(H5Pset_dxpl_mpio_collective_opt(list, H5FD_MPIO_INDIVIDUAL_IO));
    return list;
}

/* A space in memory for the elements of `part`: packed, with gaps, or shaped like the dataset. */
static hid_t memory_space(hid_t part, int kind) {
    if (kind == 2) return OK(H5Scopy(part));
    hsize_t count = OK(H5Sget_select_npoints(part)), stride = 1 + kind;
    hid_t space = line(stride * count + 1);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, &(hsize_t){1}, &stride, &count, NULL));
    return space;
}

/* Lists where the elements that `space` selects lie, and returns their number. */
static int list_places(hid_t space, int *places) {
    static int counting[2 * MAX_ELEMENTS + 1];
    for (int n = counting[1] ? 2 * MAX_ELEMENTS : 0; n <= 2 * MAX_ELEMENTS; n++) counting[n] = n;
    OK(H5Dgather(space, counting, H5T_NATIVE_INT, MAX_ELEMENTS * sizeof(int), places, NULL, NULL));
    return OK(H5Sget_select_npoints(space));
}

static void play(int player, hid_t part, int writes, hid_t type, hid_t list) {
    static int in_file[MAX_ELEMENTS], in_memory[MAX_ELEMENTS];
    static union { int numbers[2 * MAX_ELEMENTS + 1]; double room[2 * MAX_ELEMENTS + 1]; } buffer;
    hid_t memory = memory_space(part, draw(3));
    int count = list_places(part, in_file), room = OK(H5Sget_simple_extent_npoints(memory));
    list_places(memory, in_memory);
    memset(&buffer, 0, room * sizeof(double));
    for (int n = 0, base = draw(20000); writes && n < count; n++) {
        data.model[in_file[n]] = buffer.numbers[in_memory[n]] = base + n;
    }
    if (is_parallel && player != rank) {
        /* Another rank does it. */
    } else if (writes) {
        OK(H5Tconvert(H5T_NATIVE_INT, type, room, &buffer, NULL, DEFAULT));
        OK(H5Dwrite(data.id, type, memory, part, list, &buffer));
    } else {
        OK(H5Dread(data.id, type, memory, part, list, &buffer));
        OK(H5Tconvert(type, H5T_NATIVE_INT, room, &buffer, NULL, DEFAULT));
        for (int n = 0; n < count; n++) EQUAL(buffer.numbers[in_memory[n]], data.model[in_file[n]]);
    }
    OK(H5Sclose(memory) | H5Sclose(part));
}

static void transfer(int writes) {
    void (*const ways[])(hid_t *) = {cut_slabs, interleave, scatter_boxes, scatter_points, give_all_to_one};
    hid_t parts[ranks], list = draw_transfer_list(writes && data.is_filtered);
    hid_t type = (hid_t[]){H5T_NATIVE_INT, H5T_NATIVE_DOUBLE, data.type}[draw(3)];
    for (int player = 0; player < ranks; player++) OK(H5Sselect_none(parts[player] = whole_space()));
    ways[draw(5)](parts);
    for (int player = 0; player < ranks; player++) {
        if (!writes && !draw(4)) OK(H5Sselect_all(parts[player]));
        play(player, parts[player], writes, type, list);
    }
    OK(H5Pclose(list));
    meet();
}

static void resize(void) {
    hsize_t old_shape[3], shape[3], point[3];
    static int old[MAX_ELEMENTS];
    memcpy(old_shape, data.shape, sizeof old_shape);
    memcpy(old, data.model, sizeof old);
    int is_growable = 0;
    for (int axis = 0; axis < data.dimensions; axis++) {
        int is_free = data.max_shape[axis] == H5S_UNLIMITED, side = 1 + draw(MAX_SIDE);
        shape[axis] = is_free ? side : data.shape[axis];
        is_growable |= is_free;
    }
    if (!is_growable) return;
    OK(H5Dset_extent(data.id, shape));
    inspect();
    for (int index = 0; index < data.length; index++) {
        int old_index = 0, was_there = 1;
        coordinates(index, point);
        for (int axis = 0; axis < data.dimensions; axis++) {
            was_there &= point[axis] < old_shape[axis];
            old_index = old_index * old_shape[axis] + point[axis];
        }
        data.model[index] = was_there ? old[old_index] : data.fill;
    }
    meet();
}

static void annotate(void) {
    char name[] = {'a' + draw(3), 0};
    if (OK(H5Aexists(data.id, name))) OK(H5Adelete(data.id, name));
    hid_t space = line(1), attribute = OK(H5Acreate2(data.id, name, data.type, space, DEFAULT, DEFAULT));
    OK(H5Awrite(attribute, H5T_NATIVE_INT, &(int){draw(1000)}));
    OK(H5Aclose(attribute) | H5Sclose(space));
}

static hid_t create(hid_t file, const char *name) {
    int dimensions = 1 + draw(3), layout = draw(5);
    hsize_t shape[3], max_shape[3], chunk[3];
    for (int axis = 0; axis < dimensions; axis++) {
        shape[axis] = 1 + draw(MAX_SIDE);
        max_shape[axis] = layout > 0 && draw(2) ? H5S_UNLIMITED : shape[axis];
        chunk[axis] = 1 + (draw(shape[axis]) | (shape[axis] > 1 && shape[axis] % 2 == 0));
    }
    hid_t list = OK(H5Pcreate(H5P_DATASET_CREATE));
    if (layout > 0) OK(H5Pset_chunk(list, dimensions, chunk));
    if (layout > 3) OK(H5Pset_shuffle(list));
    if (layout > 2) OK(H5Pset_deflate(list, 1 + draw(6)));
    if (layout > 2 && draw(2)) OK(H5Pset_fletcher32(list));
    /* Unless it is told to, libhdf5 leaves what it finds in reused space. */
    if (draw(2)) OK(H5Pset_fill_value(list, H5T_NATIVE_INT, &(int){-1 - draw(9)}));
    else if (!on_h5x()) OK(H5Pset_fill_time(list, H5D_FILL_TIME_ALLOC));
    if (!draw(4)) OK(H5Pset_alloc_time(list, H5D_ALLOC_TIME_EARLY));
    hid_t type = (hid_t[]){H5T_NATIVE_INT, H5T_STD_I16BE, H5T_IEEE_F64LE, H5T_STD_I64BE}[draw(4)];
    hid_t space = OK(H5Screate_simple(dimensions, shape, max_shape));
    hid_t dataset = new_dataset(file, name, type, space, list);
    OK(H5Sclose(space) | H5Pclose(list));
    return dataset;
}

static void work_on(hid_t file, const char *name, int creates, int edits) {
    data.id = creates ? create(file, name) : OK(H5Dopen2(file, name, DEFAULT));
    data.type = OK(H5Dget_type(data.id));
    hid_t list = OK(H5Dget_create_plist(data.id));
    data.is_filtered = OK(H5Pget_nfilters(list)) > 0;
    OK(H5Pget_fill_value(list, H5T_NATIVE_INT, &data.fill) | H5Pclose(list));
    inspect();
    for (int index = 0; index < data.length; index++) data.model[index] = data.fill;
    if (!creates) OK(H5Dread(data.id, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, DEFAULT, data.model));
    meet();
    for (int steps = draw(STEPS + 1); steps--;) {
        switch (edits ? draw(10) : 0) {
        case 0: case 1: case 2: transfer(0); break;
        case 3: resize(); break;
        case 4: annotate(); break;
        case 5: OK(H5Fflush(file, H5F_SCOPE_LOCAL)); break;
        default: transfer(1);
        }
    }
    transfer(0);
    OK(H5Tclose(data.type) | H5Dclose(data.id));
}

static void session(int seed, const char *path, const char *kind) {
    int creates = !strcmp(kind, "create"), edits = strcmp(kind, "read") != 0;
    state = (1000u * seed + ranks) * 1000u + kind[0];
    draw(1);
    hid_t access = is_parallel ? parallel_access(MPI_COMM_WORLD) : OK(H5Pcreate(H5P_FILE_ACCESS));
    OK(H5Pset_all_coll_metadata_ops(access, draw(2)));
    OK(H5Pset_coll_metadata_write(access, draw(2)));
    if ((seed + ranks) % 2) OK(H5Pset_libver_bounds(access, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST));
    if (!draw(3)) OK(H5Pset_alignment(access, 64, 512));
    hid_t file = OK(creates ? H5Fcreate(path, H5F_ACC_TRUNC, DEFAULT, access)
                            : H5Fopen(path, edits ? H5F_ACC_RDWR : H5F_ACC_RDONLY, access));
    for (int n = 0; n < DATASETS; n++) {
        char name[32];
        sprintf(name, "%d-%d", seed, n);
        work_on(file, name, creates, edits);
    }
    OK(H5Fclose(file) | H5Pclose(access));
}

int main(int count, char **arguments) {
    CHECK(count > 4);
    is_parallel = !strcmp(arguments[2], "mpi");
    if (is_parallel) start_mpi();
    else ranks = atoi(arguments[2]);
    for (int n = 4; n < count; n++) session(atoi(arguments[1]), arguments[3], arguments[n]);
    if (is_parallel) MPI_Finalize();
}
