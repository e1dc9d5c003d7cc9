/* H5LT: datatypes to text and back. */
#include "check.h"
#include <hdf5_hl.h>

/* `text` describes a type of this size, which is printed as `printed` and read back the same. */
static void describes(const char *text, size_t size, const char *printed) {
    hid_t type = OK(H5LTtext_to_dtype(text, H5LT_DDL));
    EQUAL(H5Tget_size(type), size);
    size_t length = 0;
    OK(H5LTdtype_to_text(type, NULL, H5LT_DDL, &length));
    EQUAL(length, strlen(printed) + 1);
    char *buffer = malloc(length);
    OK(H5LTdtype_to_text(type, buffer, H5LT_DDL, &length));
    TEXT(buffer, printed);
    hid_t again = OK(H5LTtext_to_dtype(buffer, H5LT_DDL));
    EQUAL(H5Tequal(type, again), 1);
    free(buffer);
    OK(H5Tclose(again));
    OK(H5Tclose(type));
}

int main(void) {
    describes(" H5T_STD_U16BE\n", 2, "H5T_STD_U16BE");
    describes("H5T_FLOAT_BFLOAT16LE", 2, "H5T_FLOAT_BFLOAT16LE");
    describes("H5T_COMPLEX_IEEE_F32BE", 8, "H5T_COMPLEX {\n      H5T_IEEE_F32BE\n   }");
    describes("H5T_STRING{STRSIZE 4;STRPAD H5T_STR_SPACEPAD;CSET H5T_CSET_UTF8;CTYPE H5T_C_S1;}", 4,
              "H5T_STRING {\n      STRSIZE 4;\n      STRPAD H5T_STR_SPACEPAD;\n"
              "      CSET H5T_CSET_UTF8;\n      CTYPE H5T_C_S1;\n   }");
    describes("H5T_OPAQUE{OPQ_SIZE 19;OPQ_TAG \"a tag\";}", 19,
              "H5T_OPAQUE {\n      OPQ_SIZE 19;\n      OPQ_TAG \"a tag\";\n   }");
    describes("H5T_ENUM{H5T_STD_I16BE;\"RED\" 5;\"a rather long name\" 300;}", 2,
              "H5T_ENUM {\n      H5T_STD_I16BE;\n      \"RED\"              5;\n"
              "      \"a rather long name\"   300;\n   }");
    describes("H5T_ARRAY{[5][7]H5T_VLEN{H5T_STD_I8LE}}", 35 * sizeof(hvl_t),
              "H5T_ARRAY {\n      [5][7] H5T_VLEN {\n         H5T_STD_I8LE\n      }\n   }");
    describes("H5T_COMPOUND{H5T_STD_I16BE \"a\":2;H5T_COMPOUND{H5T_IEEE_F64LE \"x\";}\"b\":0;}", 12,
              "H5T_COMPOUND {\n      H5T_STD_I16BE \"a\" : 2;\n      H5T_COMPOUND {\n"
              "            H5T_IEEE_F64LE \"x\" : 0;\n         } \"b\" : 4;\n   }");

    char cut[5];
    size_t size = sizeof cut;
    OK(H5LTdtype_to_text(H5T_STD_I8LE, cut, H5LT_DDL, &size));
    TEXT(cut, "H5T_");
    FAILS(H5LTdtype_to_text(-1, NULL, H5LT_DDL, &size));
    FAILS(H5LTtext_to_dtype("H5T_STD_I8LE", H5LT_C));

    if (on_h5x()) { /* libhdf5 drops the sign, and its parser does not recover from an error. */
        describes("H5T_ENUM{H5T_STD_I8LE;\"A\" -6;}", 1,
                  "H5T_ENUM {\n      H5T_STD_I8LE;\n      \"A\"                -6;\n   }");
        FAILS(H5LTtext_to_dtype("H5T_ENUM{H5T_STD_I8LE;\"A\" 300;}", H5LT_DDL));
        FAILS(H5LTtext_to_dtype("H5T_COMPOUND{H5T_STD_I8LE \"a", H5LT_DDL));
        FAILS(H5LTtext_to_dtype("H5T_STD_I8LE and more", H5LT_DDL));
        FAILS(H5LTtext_to_dtype("", H5LT_DDL));
    }
    return 0;
}
