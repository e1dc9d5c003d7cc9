/* H5IM: images and palettes. */
#include "check.h"
#include <hdf5_hl.h>

int main(void) {
    unsigned char pixels[6] = {1, 2, 3, 4, 5, 6}, back[6];
    hsize_t width, height, planes, shape[2] = {2, 3}, found[2];
    hssize_t count;
    char interlace[16];
    hid_t file = OK(H5Fcreate("images.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));

    OK(H5IMmake_image_24bit(file, "colour", 2, 1, "INTERLACE_PLANE", pixels));
    FAILS(H5IMmake_image_24bit(file, "bad", 2, 1, "other", pixels));
    OK(H5IMget_image_info(file, "colour", &width, &height, &planes, interlace, &count));
    CHECK(width == 2 && height == 1 && planes == 3 && count == 0);
    TEXT(interlace, "INTERLACE_PLANE");

    OK(H5IMmake_image_8bit(file, "indexed", 3, 2, pixels));
    OK(H5IMmake_palette(file, "first", shape, pixels));
    shape[0] = 1;
    OK(H5IMmake_palette(file, "second", shape, pixels + 3));
    OK(H5IMlink_palette(file, "indexed", "first"));
    OK(H5IMlink_palette(file, "indexed", "second"));
    OK(H5IMget_image_info(file, "indexed", &width, &height, &planes, interlace, &count));
    CHECK(width == 3 && height == 2 && planes == 1 && count == 2);
    OK(H5IMread_image(file, "indexed", back));
    CHECK(memcmp(back, pixels, 6) == 0);
    OK(H5IMget_palette_info(file, "indexed", 1, found));
    CHECK(found[0] == 1 && found[1] == 3);
    OK(H5IMget_palette(file, "indexed", 1, back));
    EQUAL(back[0], 4);
    EQUAL(H5IMis_image(file, "indexed"), 1);
    EQUAL(H5IMis_image(file, "first"), 0);
    EQUAL(H5IMis_palette(file, "first"), 1);

    OK(H5IMunlink_palette(file, "indexed", "first"));
    if (on_h5x()) { /* libhdf5 takes every palette away. */
        OK(H5IMget_npalettes(file, "indexed", &count));
        EQUAL(count, 1);
    }
    EQUAL(H5Fget_obj_count(file, H5F_OBJ_ALL), 1);
    OK(H5Fclose(file));
    return 0;
}
