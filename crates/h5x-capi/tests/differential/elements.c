/* Types that files commonly hold, and random elements of them. */
#include "harness.h"

static hid_t number_type(void) {
    const hid_t types[] = {H5T_STD_I8LE,  H5T_STD_U8LE,   H5T_STD_I16BE,  H5T_STD_U16LE,
                           H5T_STD_I32LE, H5T_STD_U32BE,  H5T_STD_I64LE,  H5T_STD_U64BE,
                           H5T_IEEE_F32LE, H5T_IEEE_F32BE, H5T_IEEE_F64LE, H5T_IEEE_F64BE};
    return H5Tcopy(types[number(0, COUNT(types) - 1)]);
}

static hid_t string_type(void) {
    hid_t type = H5Tcreate(H5T_STRING, chance(50) ? H5T_VARIABLE : (size_t)number(1, 6));
    H5Tset_strpad(type, below(3));
    return type;
}

static hid_t record_type(unsigned depth) {
    hid_t record = H5Tcreate(H5T_COMPOUND, 1);
    size_t end = 0;
    for (char label[] = "x"; *label <= 'z' && (end == 0 || chance(70)); ++*label) {
        hid_t member = storable_type(depth + 1);
        size_t offset = end + below(3);
        end = offset + H5Tget_size(member);
        H5Tset_size(record, end);
        H5Tinsert(record, label, offset, member);
        H5Tclose(member);
    }
    return record;
}

hid_t storable_type(unsigned depth) {
    hid_t base, type;
    switch (number(0, depth < 2 ? 9 : 6)) {
    case 4:
    case 5: return string_type();
    case 6:
        type = H5Tenum_create(H5T_NATIVE_SHORT);
        for (short i = 0; i < 3; i++) H5Tenum_insert(type, &"rgb"[i], &i);
        return type;
    case 7: return record_type(depth);
    case 8:
    case 9:
        base = storable_type(depth + 1);
        /* libhdf5 can crash when it overwrites a sequence that holds others. */
        if (H5Tdetect_class(base, H5T_VLEN) || H5Tdetect_class(base, H5T_STRING) || chance(40))
            type = H5Tarray_create2(base, 1, (hsize_t[]){2});
        else
            type = H5Tvlen_create(base);
        H5Tclose(base);
        return type;
    default: return number_type();
    }
}

/* A type to transfer elements of `stored` in: mostly its native form. */
hid_t memory_type(hid_t stored) {
    const hid_t numbers[] =
        {H5T_NATIVE_SCHAR, H5T_NATIVE_USHORT, H5T_NATIVE_INT, H5T_NATIVE_DOUBLE};
    hid_t other = numbers[number(0, COUNT(numbers) - 1)];
    H5T_class_t class = H5Tget_class(stored);
    /* Between integers of one size and two byte orders, libhdf5 overlooks the sign. */
    bool is_swapped =
        H5Tget_size(other) == H5Tget_size(stored) && H5Tget_order(stored) == H5T_ORDER_BE;
    if (class <= H5T_FLOAT && !is_swapped && (class < 0 || chance(50))) return H5Tcopy(other);
    hid_t native = H5Tget_native_type(stored, H5T_DIR_DEFAULT);
    return native >= 0 ? native : H5Tcopy(other);
}

typedef void Visitor(hid_t type, char *elements, size_t count);

/* Calls `visit` for each member of a record, or for the elements of an array. */
static void visit_parts(hid_t type, char *element, Visitor *visit) {
    bool is_array = H5Tget_class(type) == H5T_ARRAY;
    for (int i = 0; i < (is_array ? 1 : H5Tget_nmembers(type)); i++) {
        hid_t part = is_array ? H5Tget_super(type) : H5Tget_member_type(type, i);
        if (is_array)
            visit(part, element, H5Tget_size(type) / H5Tget_size(part));
        else
            visit(part, element + H5Tget_member_offset(type, i), 1);
        H5Tclose(part);
    }
}

static void fill_string(hid_t type, char *element) {
    const char *word = &"hello"[below(6)];
    if (H5Tis_variable_str(type))
        *(char **)element = chance(10) ? NULL : strdup(word);
    else
        strncpy(element, word, H5Tget_size(type));
}

static void fill(hid_t type, char *element, size_t count) {
    size_t size = H5Tget_size(type);
    for (; count > 0; count--, element += size) {
        hvl_t *sequence = (hvl_t *)element;
        /* Between -1 and 0, libhdf5 can convert a float to the least integer. */
        double real = chance(70) ? below(1200) / 4.0 : -1 - below(800) / 4.0;
        hid_t base;
        switch (H5Tget_class(type)) {
        case H5T_INTEGER:
            for (size_t i = 0, n = 1 + below(size); i < n; i++) element[i] = below(256);
            break;
        case H5T_FLOAT:
            if (size == sizeof(float)) *(float *)element = real;
            if (size == sizeof(double)) *(double *)element = real;
            break;
        case H5T_ENUM: H5Tget_member_value(type, below(H5Tget_nmembers(type)), element); break;
        case H5T_STRING: fill_string(type, element); break;
        case H5T_VLEN:
            base = H5Tget_super(type);
            sequence->len = below(3);
            sequence->p = sequence->len ? new_elements(base, sequence->len) : NULL;
            H5Tclose(base);
            break;
        case H5T_ARRAY:
        case H5T_COMPOUND: visit_parts(type, element, fill); break;
        default: break;
        }
    }
}

void *new_elements(hid_t type, size_t count) {
    char *elements = calloc(count + 1, H5Tget_size(type));
    fill(type, elements, count);
    return elements;
}

static void print(hid_t type, char *element, size_t count) {
    size_t size = H5Tget_size(type);
    for (; count > 0; count--, element += size) {
        hid_t base;
        switch (H5Tget_class(type)) {
        case H5T_VLEN:
            base = H5Tget_super(type);
            printf("[ ");
            print(base, ((hvl_t *)element)->p, ((hvl_t *)element)->len);
            printf("] ");
            H5Tclose(base);
            break;
        case H5T_ARRAY:
        case H5T_COMPOUND: visit_parts(type, element, print); break;
        default:
            if (H5Tis_variable_str(type))
                printf("'%s' ", *(char **)element ? *(char **)element : "NULL");
            else
                show_bytes(element, size);
        }
    }
}

void show_elements(hid_t type, const void *elements, size_t count) {
    printf("  elements: ");
    print(type, (char *)elements, count);
    puts("");
}

void free_elements(hid_t type, void *elements, size_t count) {
    hid_t space = H5Screate_simple(1, (hsize_t[]){count}, NULL);
    if (count > 0) H5Treclaim(type, space, H5P_DEFAULT, elements);
    H5Sclose(space);
    free(elements);
}
