/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5VLpublic_H
#define H5VLpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The number of the native connector. */
#define H5VL_NATIVE_VALUE 0
/* The name of the native connector. */
#define H5VL_NATIVE_NAME "native"
#define H5VL_CAP_FLAG_NONE 0
#define H5VL_CAP_FLAG_THREADSAFE 1
#define H5VL_CAP_FLAG_ASYNC 2
#define H5VL_CAP_FLAG_NATIVE_FILES 4
#define H5VL_CAP_FLAG_ATTR_BASIC 8
#define H5VL_CAP_FLAG_ATTR_MORE 16
#define H5VL_CAP_FLAG_DATASET_BASIC 32
#define H5VL_CAP_FLAG_DATASET_MORE 64
#define H5VL_CAP_FLAG_FILE_BASIC 128
#define H5VL_CAP_FLAG_FILE_MORE 256
#define H5VL_CAP_FLAG_GROUP_BASIC 512
#define H5VL_CAP_FLAG_GROUP_MORE 1024
#define H5VL_CAP_FLAG_LINK_BASIC 2048
#define H5VL_CAP_FLAG_LINK_MORE 4096
#define H5VL_CAP_FLAG_MAP_BASIC 8192
#define H5VL_CAP_FLAG_MAP_MORE 16384
#define H5VL_CAP_FLAG_OBJECT_BASIC 32768
#define H5VL_CAP_FLAG_OBJECT_MORE 65536
#define H5VL_CAP_FLAG_REF_BASIC 131072
#define H5VL_CAP_FLAG_REF_MORE 262144
#define H5VL_CAP_FLAG_OBJ_REF 524288
#define H5VL_CAP_FLAG_REG_REF 1048576
#define H5VL_CAP_FLAG_ATTR_REF 2097152
#define H5VL_CAP_FLAG_STORED_DATATYPES 4194304
#define H5VL_CAP_FLAG_CREATION_ORDER 8388608
#define H5VL_CAP_FLAG_ITERATE 16777216
#define H5VL_CAP_FLAG_STORAGE_SIZE 33554432
#define H5VL_CAP_FLAG_BY_IDX 67108864
#define H5VL_CAP_FLAG_GET_PLIST 134217728
#define H5VL_CAP_FLAG_FLUSH_REFRESH 268435456
#define H5VL_CAP_FLAG_EXTERNAL_LINKS 536870912
#define H5VL_CAP_FLAG_HARD_LINKS 1073741824
#define H5VL_CAP_FLAG_SOFT_LINKS UINT64_C(0x80000000)
#define H5VL_CAP_FLAG_UD_LINKS UINT64_C(0x100000000)
#define H5VL_CAP_FLAG_TRACK_TIMES UINT64_C(0x200000000)
#define H5VL_CAP_FLAG_MOUNT UINT64_C(0x400000000)
#define H5VL_CAP_FLAG_FILTERS UINT64_C(0x800000000)
#define H5VL_CAP_FLAG_FILL_VALUES UINT64_C(0x1000000000)
#define H5VL_OPT_QUERY_SUPPORTED 1
#define H5VL_OPT_QUERY_READ_DATA 2
#define H5VL_OPT_QUERY_WRITE_DATA 4
#define H5VL_OPT_QUERY_QUERY_METADATA 8
#define H5VL_OPT_QUERY_MODIFY_METADATA 16
#define H5VL_OPT_QUERY_COLLECTIVE 32
#define H5VL_OPT_QUERY_NO_ASYNC 64
#define H5VL_OPT_QUERY_MULTI_OBJ 128

extern hid_t H5VL_NATIVE_g;
#define H5VL_NATIVE (H5OPEN H5VL_NATIVE_g)
extern hid_t H5VL_PASSTHRU_g;
#define H5VL_PASSTHRU (H5OPEN H5VL_PASSTHRU_g)

/* Closes a connector's id. */
herr_t H5VLclose(hid_t connector);

/* Gives 0, since any two connectors are the same. */
herr_t H5VLcmp_connector_cls(int *order, hid_t first, hid_t second);

/* Gives null, since the native connector has no settings. */
herr_t H5VLconnector_str_to_info(const char *text, hid_t connector, void **settings);

/* Answers H5VL_FILE_GET_CONT_INFO, and no other question, for what H5VLobject gave. */
herr_t H5VLfile_get(void *object, hid_t connector, H5VL_file_get_args_t *question, hid_t transfer,
        void **request);

/* Does nothing, since the native connector has no settings. */
herr_t H5VLfree_connector_info(hid_t connector, void *settings);

/* Gives a connector's H5VL_CAP_FLAG_ flags. */
herr_t H5VLget_cap_flags(hid_t connector, uint64_t *flags);

/* A new id of the connector of a file or object. */
hid_t H5VLget_connector_id(hid_t object);

/* A new id of the connector with this name. */
hid_t H5VLget_connector_id_by_name(const char *name);

/* A new id of the connector with this number. */
hid_t H5VLget_connector_id_by_value(H5VL_class_value_t value);

/* Copies the name of the connector of a file or object, and returns its length. */
ssize_t H5VLget_connector_name(hid_t object, char *name, size_t size);

/* Gives a connector's number. */
herr_t H5VLget_value(hid_t connector, H5VL_class_value_t *value);

/* Whether this is the native connector's name. */
htri_t H5VLis_connector_registered_by_name(const char *name);

/* Whether this is the native connector's number. */
htri_t H5VLis_connector_registered_by_value(H5VL_class_value_t value);

/* Gives the token of the object at an address. */
herr_t H5VLnative_addr_to_token(hid_t place, haddr_t address, H5O_token_t *token);

/* Gives the address of the object that has a token. */
herr_t H5VLnative_token_to_addr(hid_t place, H5O_token_t token, haddr_t *address);

/* What stands for a file or object in H5VLfile_get. */
void *H5VLobject(hid_t object);

/* Gives true for any file or object. */
herr_t H5VLobject_is_native(hid_t object, bool *is_native);

/* Gives the H5VL_OPT_QUERY_ flags of one of the native connector's own operations. */
herr_t H5VLquery_optional(hid_t object, H5VL_subclass_t class_, int operation, uint64_t *flags);

/* A new id of the connector with this name, which must be the native one. */
hid_t H5VLregister_connector_by_name(const char *name, hid_t setup);

/* A new id of the connector with this number, which must be the native one. */
hid_t H5VLregister_connector_by_value(H5VL_class_value_t value, hid_t setup);

/* Fails, since the native connector stays. */
herr_t H5VLunregister_connector(hid_t connector);

#ifdef __cplusplus
}
#endif

#endif
