/* Usage: differential SEED STEPS [FAMILIES], in an empty folder. FAMILIES is letters, as in TSP.
 * With SHOW_ERRORS set, the library says why each call failed. */
#include "harness.h"

static const struct {
    char letter;
    void (*step)(void);
} families[] = {
    {'A', attribute_step}, {'D', dataset_step},   {'F', file_step},     {'G', group_step},
    {'I', id_step},        {'L', link_step},      {'O', object_step},   {'P', list_step},
    {'R', reference_step}, {'S', dataspace_step}, {'T', datatype_step}, {'E', encoded_list_step},
};

int main(int count, char **arguments) {
    if (count < 3) {
        fprintf(stderr, "usage: %s SEED STEPS [FAMILIES]\n", arguments[0]);
        return 2;
    }
    const char *letters = count > 3 ? arguments[3] : "AADDDFGILLOPPRST";
    seed_draws(strtoull(arguments[1], NULL, 10));
    if (!getenv("SHOW_ERRORS")) H5Eset_auto2(H5E_DEFAULT, NULL, NULL);

    for (long left = atol(arguments[2]); left > 0; left--) {
        char letter = letters[below(strlen(letters))];
        if (!strchr("EPST", letter)) open_some_file();
        for (size_t i = 0; i < COUNT(families); i++)
            if (families[i].letter == letter) families[i].step();
    }
    close_all();
    close_lists();
    VALUE(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE | H5F_OBJ_GROUP | H5F_OBJ_DATASET));
    return 0;
}
