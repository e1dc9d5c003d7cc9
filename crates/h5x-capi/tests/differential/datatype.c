/* H5T */
#include "harness.h"

#define TYPE() pick(H5I_DATATYPE)

static hid_t predefined(void) {
    const hid_t types[] = {
        H5T_STD_I8LE,   H5T_STD_U16BE,    H5T_NATIVE_INT,     H5T_STD_I64BE,     H5T_STD_B16LE,
        H5T_IEEE_F16LE, H5T_IEEE_F32BE,   H5T_NATIVE_DOUBLE,  H5T_NATIVE_LDOUBLE, H5T_VAX_F32,
        H5T_C_S1,       H5T_FORTRAN_S1,   H5T_NATIVE_OPAQUE,  H5T_UNIX_D32BE,    H5T_STD_REF_OBJ,
        H5T_STD_REF,    H5T_FLOAT_F8E4M3, H5T_STD_REF_DSETREG, H5T_COMPLEX_IEEE_F32LE,
    };
    return types[number(0, COUNT(types) - 1)];
}

static hid_t any_type(void) { return chance(50) ? predefined() : TYPE(); }

static void describe_number(hid_t type) {
    H5T_pad_t low, high;
    size_t fields[5];
    VALUE(H5Tget_order(type));
    VALUE(H5Tget_precision(type));
    VALUE(H5Tget_offset(type));
    VALUE(H5Tget_sign(type));
    if (STATUS(H5Tget_pad(type, &low, &high))) show("pads", low * 10 + high);
    if (!STATUS(H5Tget_fields(type, fields, fields + 1, fields + 2, fields + 3, fields + 4)))
        return;
    for (int i = 0; i < 5; i++) show("field", fields[i]);
    VALUE(H5Tget_ebias(type));
    VALUE(H5Tget_norm(type));
    VALUE(H5Tget_inpad(type));
}

static void describe_part(hid_t part) {
    if (part < 0) return;
    describe_type(part);
    H5Tclose(part);
}

void describe_type(hid_t type) {
    hsize_t shape[H5S_MAX_RANK];
    char bytes[256];
    if (VALUE(H5Tget_class(type)) < 0) return;
    size_t size = VALUE(H5Tget_size(type));
    describe_number(type);
    VALUE(H5Tis_variable_str(type));
    VALUE(H5Tget_cset(type));
    VALUE(H5Tget_strpad(type));
    TEXT(H5Tget_tag(type));
    int rank = VALUE(H5Tget_array_dims2(type, shape));
    if (rank > 0) show_all("shape", shape, rank);
    for (int i = 0, count = VALUE(H5Tget_nmembers(type)); i < count; i++) {
        TEXT(H5Tget_member_name(type, i));
        VALUE(H5Tget_member_offset(type, i));
        if (size <= sizeof bytes && STATUS(H5Tget_member_value(type, i, bytes)))
            show_bytes(bytes, size);
        describe_part(OPEN(H5Tget_member_type(type, i)));
    }
    describe_part(OPEN(H5Tget_super(type)));
}

static void create(void) {
    hsize_t shape[] = {below(4), 1 + below(3)};
    switch (below(8)) {
    /* Numbers are left out, for which libhdf5 gives a string in disguise. */
    case 0: KEEP(H5Tcreate(RARELY(-1, number(H5T_STRING, 12)), AMONG(0, 1, 2, 3, 8, 40))); break;
    case 1: KEEP(H5Tcreate(H5T_COMPOUND, AMONG(16, 64))); break;
    case 2: KEEP(H5Tenum_create(any_type())); break;
    case 3: KEEP(H5Tvlen_create(any_type())); break;
    case 4: KEEP(H5Tarray_create2(any_type(), number(0, 2), or_null(shape))); break;
    case 5: KEEP(chance(30) ? H5Tcomplex_create(any_type()) : storable_type(0)); break;
    default: KEEP(H5Tcopy(any_type()));
    }
}

/* Whether the type is or holds text or a reference. libhdf5 keeps a byte order, offset and padding
 * for those, which mean nothing, and which h5x does not keep. */
static bool lacks_bits(hid_t type) {
    return H5Tdetect_class(type, H5T_STRING) > 0 || H5Tdetect_class(type, H5T_REFERENCE) > 0;
}

static void change_number(hid_t type) {
    /* libhdf5 protects the values of an enumeration only if that is the outermost type. */
    bool hides_enum = H5Tget_class(type) != H5T_ENUM && H5Tdetect_class(type, H5T_ENUM) > 0;
    if (lacks_bits(type) || hides_enum) return;
    switch (below(9)) {
    case 0: STATUS(H5Tset_order(type, AMONG(-1, 0, 0, 1, 1, 3, 4, 5))); break;
    case 1: STATUS(H5Tset_precision(type, AMONG(0, 3, 8, 12, 32, 40, 64))); break;
    /* libhdf5 damages a base that has no offset. */
    case 2:
        if (H5Tget_offset(type) >= 0) STATUS(H5Tset_offset(type, AMONG(0, 0, 1, 8)));
        break;
    /* H5T_PAD_BACKGROUND, which no file can hold, is left out. */
    case 3: STATUS(H5Tset_pad(type, AMONG(0, 1, 3), AMONG(-1, 0, 1))); break;
    case 4: STATUS(H5Tset_inpad(type, AMONG(0, 1, 3))); break;
    case 5: STATUS(H5Tset_sign(type, number(-1, 2))); break;
    case 6: STATUS(H5Tset_ebias(type, number(0, 200))); break;
    case 7: STATUS(H5Tset_norm(type, number(-1, 3))); break;
    default:
        STATUS(H5Tset_fields(type, AMONG(7, 15, 31), AMONG(4, 10), AMONG(3, 5), AMONG(0, 1, 8),
                             AMONG(3, 10)));
    }
}

/* libhdf5 resizes only the base of an enumeration or of a string of any length. */
static void resize(hid_t type) {
    if (H5Tis_variable_str(type) > 0 || H5Tget_class(type) == H5T_ENUM) return;
    STATUS(H5Tset_size(type, AMONG(0, 1, 2, 4, 7, 16, 70, H5T_VARIABLE, H5T_VARIABLE)));
}

/* libhdf5 crashes on a compound without members, which has no native form. */
static void pack(hid_t type) {
    hid_t native = H5Tget_native_type(type, H5T_DIR_DEFAULT);
    if (native >= 0 || H5Tdetect_class(type, H5T_COMPOUND) <= 0) STATUS(H5Tpack(type));
    release(native);
}

static void change(hid_t type) {
    long long bytes[32] = {below(4)};
    /* libhdf5 lets a committed type drift from its file, and does not lock its complex types. */
    if (H5Tcommitted(type) > 0 || type == H5T_COMPLEX_IEEE_F32LE) return;
    switch (below(12)) {
    case 0:
    case 1: resize(type); break;
    case 2: STATUS(H5Tset_cset(type, number(-1, 2))); break;
    case 3: STATUS(H5Tset_strpad(type, number(-1, 3))); break;
    case 4: STATUS(H5Tset_tag(type, name())); break;
    case 5: pack(type); break;
    case 6: STATUS(H5Tenum_insert(type, name(), or_null(bytes))); break;
    case 7:
    case 8: STATUS(H5Tinsert(type, name(), AMONG(0, 1, 4, 8, 16, 24, 40), any_type())); break;
    default: change_number(type);
    }
}

static void encode(hid_t type) {
    size_t size = 0;
    if (!STATUS(H5Tencode(type, NULL, &size))) return;
    void *bytes = malloc(size);
    STATUS(H5Tencode(type, bytes, &size));
    hid_t decoded = OPEN(H5Tdecode2(bytes, size));
    /* libhdf5 finds a decoded reference to differ from its original. */
    if (H5Tdetect_class(decoded, H5T_REFERENCE) == 0) VALUE(H5Tequal(type, decoded));
    describe_part(decoded);
    free(bytes);
}

static void inspect(hid_t type) {
    long long bytes[32] = {below(4)};
    const char *label;
    switch (below(10)) {
    case 0: VALUE(H5Tequal(type, any_type())); break;
    case 1: VALUE(H5Tdetect_class(type, number(-1, 12))); break;
    case 2: describe_part(OPEN(H5Tget_native_type(type, number(0, 3)))); break;
    case 3:
        if ((label = name())) VALUE(H5Tget_member_index(type, label));
        VALUE(H5Tget_member_class(type, number(0, 2)));
        break;
    case 4:
        NAMED(H5Tenum_nameof(type, or_null(bytes), name_buffer, name_room()));
        if (STATUS(H5Tenum_valueof(type, name(), bytes))) show("value", bytes[0]);
        break;
    case 5: encode(type); break;
    case 6: VALUE(H5Tcommitted(type)); break;
    default: describe_type(type);
    }
}

/* Sometimes a committed type. libhdf5 shares one only within the opening that it came from. */
hid_t committed_or(hid_t type, hid_t place) {
    if (chance(60)) return type;
    hid_t named = live(H5I_DATATYPE), files[] = {H5Iget_file_id(named), H5Iget_file_id(place)};
    release(files[0]);
    release(files[1]);
    return files[0] >= 0 && files[0] == files[1] ? named : type;
}

static void store(void) {
    hid_t type;
    switch (below(4)) {
    case 0: KEEP(H5Topen2(place(), path(), H5P_DEFAULT)); break;
    case 1: KEEP(H5Tcopy(pick(H5I_DATASET))); break;
    default:
        type = KEEP(storable_type(0));
        for (int tries = 1 + below(2); tries > 0; tries--)
            STATUS(H5Tcommit2(place(), path(), spoiled(type), list(H5P_LINK_CREATE),
                              list(H5P_DATATYPE_CREATE), H5P_DEFAULT));
    }
}

void datatype_step(void) {
    unsigned draw = below(100);
    hid_t type;
    if (draw < 20) create();
    else if (draw < 60) change(type = chance(5) ? predefined() : TYPE()), describe_type(type);
    else if (draw < 85) inspect(any_type());
    else if (draw < 97) store();
    else if (draw < 98 && H5Tcommitted(type = TYPE()) <= 0) STATUS(H5Tlock(type));
    else close_one(H5I_DATATYPE);
}
