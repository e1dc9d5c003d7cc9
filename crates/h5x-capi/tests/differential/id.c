/* H5I */
#include "harness.h"

void id_step(void) {
    hid_t id = pick(AMONG(H5I_FILE, H5I_GROUP, H5I_GROUP, H5I_DATATYPE, H5I_DATASPACE, H5I_DATASET,
                          H5I_DATASET, H5I_ATTR));
    VALUE(H5Iis_valid(id));
    VALUE(H5Iget_type(id));
    NAMED(H5Iget_name(id, name_buffer, name_room()));
    if (id == H5P_ROOT) return;
    VALUE(H5Iget_ref(id));
    if (VALUE(H5Iinc_ref(id)) > 0) VALUE(H5Idec_ref(id));
    hid_t file = OPEN(H5Iget_file_id(id));
    if (file < 0) return;
    FILE_NAMED(H5Fget_name(file, name_buffer, sizeof name_buffer));
    STATUS(H5Fclose(file));
}
