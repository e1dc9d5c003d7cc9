/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5types_H
#define H5types_H

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Identifies something that the library holds for its caller. */
typedef int64_t hid_t;
/* Negative after a failure. */
typedef int herr_t;
/* Positive for true, zero for false, negative after a failure. */
typedef int htri_t;
typedef bool hbool_t;
/* A size or a position in a dataspace. */
typedef uint64_t hsize_t;
typedef int64_t hssize_t;
/* An address in a file. */
typedef uint64_t haddr_t;

typedef struct H5AC_cache_config_t H5AC_cache_config_t;
typedef struct H5AC_cache_image_config_t H5AC_cache_image_config_t;
typedef struct H5A_info_t H5A_info_t;
typedef struct H5ES_err_info_t H5ES_err_info_t;
typedef struct H5ES_op_info_t H5ES_op_info_t;
typedef struct H5E_error1_t H5E_error1_t;
typedef struct H5E_error2_t H5E_error2_t;
typedef struct H5FD_class_t H5FD_class_t;
typedef struct H5FD_file_image_callbacks_t H5FD_file_image_callbacks_t;
typedef struct H5FD_ros3_fapl_t H5FD_ros3_fapl_t;
typedef struct H5FD_t H5FD_t;
typedef struct H5F_free_info_t H5F_free_info_t;
typedef struct H5F_info1_t H5F_info1_t;
typedef struct H5F_info2_t H5F_info2_t;
typedef struct H5F_retry_info_t H5F_retry_info_t;
typedef struct H5F_sect_info_t H5F_sect_info_t;
typedef struct H5F_sohm_info1_t H5F_sohm_info1_t;
typedef struct H5F_sohm_info2_t H5F_sohm_info2_t;
typedef struct H5F_super_info_t H5F_super_info_t;
typedef struct H5G_info_t H5G_info_t;
typedef struct H5G_stat_t H5G_stat_t;
typedef struct H5L_class_0_t H5L_class_0_t;
typedef struct H5L_class_t H5L_class_t;
typedef struct H5L_info1_t H5L_info1_t;
typedef union H5L_info1_target_t H5L_info1_target_t;
typedef struct H5L_info2_t H5L_info2_t;
typedef union H5L_info2_target_t H5L_info2_target_t;
typedef struct H5O_hdr_info_t H5O_hdr_info_t;
typedef struct H5O_hdr_mesg_t H5O_hdr_mesg_t;
typedef struct H5O_hdr_space_t H5O_hdr_space_t;
typedef struct H5O_info1_t H5O_info1_t;
typedef struct H5O_info2_t H5O_info2_t;
typedef struct H5O_meta_size_t H5O_meta_size_t;
typedef struct H5O_native_info_t H5O_native_info_t;
typedef struct H5O_stat_t H5O_stat_t;
typedef struct H5O_token_t H5O_token_t;
typedef struct H5R_ref_t H5R_ref_t;
typedef struct H5T_cdata_t H5T_cdata_t;
typedef struct H5VL_file_cont_info_t H5VL_file_cont_info_t;
typedef struct H5VL_file_get_args_t H5VL_file_get_args_t;
typedef struct H5Z_cb_t H5Z_cb_t;
typedef struct H5Z_class1_t H5Z_class1_t;
typedef struct H5Z_class2_t H5Z_class2_t;
typedef struct H5_ih_info_t H5_ih_info_t;
typedef struct hdset_reg_ref_t hdset_reg_ref_t;
typedef struct hvl_t hvl_t;

/* When libhdf5's metadata cache grows. */
typedef enum H5C_cache_incr_mode {
    H5C_incr__off = 0,
    H5C_incr__threshold = 1
} H5C_cache_incr_mode;

/* Whether libhdf5's metadata cache grows at once for a large entry. */
typedef enum H5C_cache_flash_incr_mode {
    H5C_flash_incr__off = 0,
    H5C_flash_incr__add_space = 1
} H5C_cache_flash_incr_mode;

/* When libhdf5's metadata cache shrinks. */
typedef enum H5C_cache_decr_mode {
    H5C_decr__off = 0,
    H5C_decr__threshold = 1,
    H5C_decr__age_out = 2,
    H5C_decr__age_out_with_threshold = 3
} H5C_cache_decr_mode;

/* Tunes libhdf5's metadata cache. */
struct H5AC_cache_config_t {
    int version;
    bool rpt_fcn_enabled;
    bool open_trace_file;
    bool close_trace_file;
    char trace_file_name[1025];
    bool evictions_enabled;
    bool set_initial_size;
    size_t initial_size;
    double min_clean_fraction;
    size_t max_size;
    size_t min_size;
    long epoch_length;
    H5C_cache_incr_mode incr_mode;
    double lower_hr_threshold;
    double increment;
    bool apply_max_increment;
    size_t max_increment;
    H5C_cache_flash_incr_mode flash_incr_mode;
    double flash_multiple;
    double flash_threshold;
    H5C_cache_decr_mode decr_mode;
    double upper_hr_threshold;
    double decrement;
    bool apply_max_decrement;
    size_t max_decrement;
    int epochs_before_eviction;
    bool apply_empty_reserve;
    double empty_reserve;
    size_t dirty_bytes_threshold;
    int metadata_write_strategy;
};

/* Whether closing a file stores an image of its metadata. */
struct H5AC_cache_image_config_t {
    int version;
    bool generate_image;
    bool save_resize_status;
    int entry_ageout;
};

/* A place in the order of creation. */
typedef uint32_t H5O_msg_crt_idx_t;

/* The encoding of a name or string. */
typedef enum H5T_cset_t {
    H5T_CSET_ERROR = -1,
    H5T_CSET_ASCII = 0,
    H5T_CSET_UTF8 = 1
} H5T_cset_t;

/* Describes an attribute. */
struct H5A_info_t {
    bool corder_valid;
    H5O_msg_crt_idx_t corder;
    H5T_cset_t cset;
    hsize_t data_size;
};

/* Like H5A_operator2_t, without the description. */
typedef herr_t (*H5A_operator1_t)(hid_t object, const char *name, void *data);

/* Hears of one attribute. Anything but 0 stops the iteration, and becomes its result. */
typedef herr_t (*H5A_operator2_t)(hid_t object, const char *name, const H5A_info_t *info,
        void *data);

/* When a dataset's storage is allocated. */
typedef enum H5D_alloc_time_t {
    H5D_ALLOC_TIME_ERROR = -1,
    H5D_ALLOC_TIME_DEFAULT = 0,
    H5D_ALLOC_TIME_EARLY = 1,
    H5D_ALLOC_TIME_LATE = 2,
    H5D_ALLOC_TIME_INCR = 3
} H5D_alloc_time_t;

/* Is told the dataset's shape when an append reaches a boundary. */
typedef herr_t (*H5D_append_cb_t)(hid_t dataset, hsize_t *shape, void *data);

/* The structure that finds a dataset's chunks. */
typedef enum H5D_chunk_index_t {
    H5D_CHUNK_IDX_BTREE = 0,
    H5D_CHUNK_IDX_SINGLE = 1,
    H5D_CHUNK_IDX_NONE = 2,
    H5D_CHUNK_IDX_FARRAY = 3,
    H5D_CHUNK_IDX_EARRAY = 4,
    H5D_CHUNK_IDX_BT2 = 5,
    H5D_CHUNK_IDX_NTYPES = 6
} H5D_chunk_index_t;

/* Is told of one stored chunk. A result other than 0 ends the walk. */
typedef int (*H5D_chunk_iter_op_t)(const hsize_t *offset, unsigned filter_mask, haddr_t address,
        hsize_t size, void *data);

/* When new storage gets the fill value. */
typedef enum H5D_fill_time_t {
    H5D_FILL_TIME_ERROR = -1,
    H5D_FILL_TIME_ALLOC = 0,
    H5D_FILL_TIME_NEVER = 1,
    H5D_FILL_TIME_IFSET = 2
} H5D_fill_time_t;

/* What kind of fill value there is. */
typedef enum H5D_fill_value_t {
    H5D_FILL_VALUE_ERROR = -1,
    H5D_FILL_VALUE_UNDEFINED = 0,
    H5D_FILL_VALUE_DEFAULT = 1,
    H5D_FILL_VALUE_USER_DEFINED = 2
} H5D_fill_value_t;

/* Takes the elements that were gathered. */
typedef herr_t (*H5D_gather_func_t)(const void *elements, size_t size, void *data);

/* Where a dataset's elements are. */
typedef enum H5D_layout_t {
    H5D_LAYOUT_ERROR = -1,
    H5D_COMPACT = 0,
    H5D_CONTIGUOUS = 1,
    H5D_CHUNKED = 2,
    H5D_VIRTUAL = 3,
    H5D_NLAYOUTS = 4
} H5D_layout_t;

/* How the ranks of a parallel transfer shared its chunks. */
typedef enum H5D_mpio_actual_chunk_opt_mode_t {
    H5D_MPIO_NO_CHUNK_OPTIMIZATION = 0,
    H5D_MPIO_LINK_CHUNK = 1,
    H5D_MPIO_MULTI_CHUNK = 2
} H5D_mpio_actual_chunk_opt_mode_t;

/* Which parts of a parallel transfer were collective. */
typedef enum H5D_mpio_actual_io_mode_t {
    H5D_MPIO_NO_COLLECTIVE = 0,
    H5D_MPIO_CHUNK_INDEPENDENT = 1,
    H5D_MPIO_CHUNK_COLLECTIVE = 2,
    H5D_MPIO_CHUNK_MIXED = 3,
    H5D_MPIO_CONTIGUOUS_COLLECTIVE = 4
} H5D_mpio_actual_io_mode_t;

/* Why a parallel transfer was not collective. */
typedef enum H5D_mpio_no_collective_cause_t {
    H5D_MPIO_COLLECTIVE = 0,
    H5D_MPIO_SET_INDEPENDENT = 1,
    H5D_MPIO_DATATYPE_CONVERSION = 2,
    H5D_MPIO_DATA_TRANSFORMS = 4,
    H5D_MPIO_MPI_OPT_TYPES_ENV_VAR_DISABLED = 8,
    H5D_MPIO_NOT_SIMPLE_OR_SCALAR_DATASPACES = 16,
    H5D_MPIO_NOT_CONTIGUOUS_OR_CHUNKED_DATASET = 32,
    H5D_MPIO_PARALLEL_FILTERED_WRITES_DISABLED = 64,
    H5D_MPIO_ERROR_WHILE_CHECKING_COLLECTIVE_POSSIBLE = 128,
    H5D_MPIO_NO_SELECTION_IO = 256,
    H5D_MPIO_NO_COLLECTIVE_MAX_CAUSE = 512
} H5D_mpio_no_collective_cause_t;

/* Visits one element. A result other than 0 ends the iteration. */
typedef herr_t (*H5D_operator_t)(void *element, hid_t datatype, unsigned rank, const hsize_t *point,
        void *data);

/* Gives the next elements to scatter. */
typedef herr_t (*H5D_scatter_func_t)(const void **elements, size_t *size, void *data);

/* Whether drivers are to be given whole selections. */
typedef enum H5D_selection_io_mode_t {
    H5D_SELECTION_IO_MODE_DEFAULT = 0,
    H5D_SELECTION_IO_MODE_OFF = 1,
    H5D_SELECTION_IO_MODE_ON = 2
} H5D_selection_io_mode_t;

/* How much of a dataset's storage is allocated. */
typedef enum H5D_space_status_t {
    H5D_SPACE_STATUS_ERROR = -1,
    H5D_SPACE_STATUS_NOT_ALLOCATED = 0,
    H5D_SPACE_STATUS_PART_ALLOCATED = 1,
    H5D_SPACE_STATUS_ALLOCATED = 2
} H5D_space_status_t;

/* How far a virtual dataset with unlimited mappings reaches. */
typedef enum H5D_vds_view_t {
    H5D_VDS_ERROR = -1,
    H5D_VDS_FIRST_MISSING = 0,
    H5D_VDS_LAST_AVAILABLE = 1
} H5D_vds_view_t;

/* An operation that failed in an event set. */
struct H5ES_err_info_t {
    char *api_name;
    char *api_args;
    char *app_file_name;
    char *app_func_name;
    unsigned app_line_num;
    uint64_t op_ins_count;
    uint64_t op_ins_ts;
    uint64_t op_exec_ts;
    uint64_t op_exec_time;
    hid_t err_stack_id;
};

/* How far an operation has come. */
typedef enum H5ES_status_t {
    H5ES_STATUS_IN_PROGRESS = 0,
    H5ES_STATUS_SUCCEED = 1,
    H5ES_STATUS_CANCELED = 2,
    H5ES_STATUS_FAIL = 3
} H5ES_status_t;

/* Hears of an operation that ends. */
typedef int (*H5ES_event_complete_func_t)(const H5ES_op_info_t *operation, H5ES_status_t status,
        hid_t errors, void *data);

/* Hears of an operation that enters an event set. */
typedef int (*H5ES_event_insert_func_t)(const H5ES_op_info_t *operation, void *data);

/* An operation in an event set. */
struct H5ES_op_info_t {
    const char *api_name;
    char *api_args;
    const char *app_file_name;
    const char *app_func_name;
    unsigned app_line_num;
    uint64_t op_ins_count;
    uint64_t op_ins_ts;
    uint64_t op_exec_ts;
    uint64_t op_exec_time;
};

/* Runs when a call fails. Deprecated. */
typedef herr_t (*H5E_auto1_t)(void *data);

/* Runs when a call fails. */
typedef herr_t (*H5E_auto2_t)(hid_t stack, void *data);

/* Upward begins with the innermost error. */
typedef enum H5E_direction_t {
    H5E_WALK_UPWARD = 0,
    H5E_WALK_DOWNWARD = 1
} H5E_direction_t;

/* The id of a major code. */
typedef hid_t H5E_major_t;

/* The id of a minor code. */
typedef hid_t H5E_minor_t;

/* One error. Deprecated. */
struct H5E_error1_t {
    H5E_major_t maj_num;
    H5E_minor_t min_num;
    const char *func_name;
    const char *file_name;
    unsigned line;
    const char *desc;
};

/* One error. Its strings last until it leaves the stack. */
struct H5E_error2_t {
    hid_t cls_id;
    hid_t maj_num;
    hid_t min_num;
    unsigned line;
    const char *func_name;
    const char *file_name;
    const char *desc;
};

/* Whether a message names the part that failed, or how it did. */
typedef enum H5E_type_t {
    H5E_MAJOR = 0,
    H5E_MINOR = 1
} H5E_type_t;

/* Receives one error. Deprecated. */
typedef herr_t (*H5E_walk1_t)(int number, H5E_error1_t *error, void *data);

/* Receives one error; a result other than 0 ends the walk. */
typedef herr_t (*H5E_walk2_t)(unsigned number, const H5E_error2_t *error, void *data);

/* The number of a driver. */
typedef int H5FD_class_value_t;

/* What closing a file with open objects does: wait for them, fail, or close them. */
typedef enum H5F_close_degree_t {
    H5F_CLOSE_DEFAULT = 0,
    H5F_CLOSE_WEAK = 1,
    H5F_CLOSE_SEMI = 2,
    H5F_CLOSE_STRONG = 3
} H5F_close_degree_t;

/* A kind of block. */
typedef enum H5F_mem_t {
    H5FD_MEM_NOLIST = -1,
    H5FD_MEM_DEFAULT = 0,
    H5FD_MEM_SUPER = 1,
    H5FD_MEM_BTREE = 2,
    H5FD_MEM_DRAW = 3,
    H5FD_MEM_GHEAP = 4,
    H5FD_MEM_LHEAP = 5,
    H5FD_MEM_OHDR = 6,
    H5FD_MEM_NTYPES = 7
} H5F_mem_t;

/* A kind of block. */
typedef H5F_mem_t H5FD_mem_t;

/* A driver. h5x allocates space itself, and transfers only through read and write. */
struct H5FD_class_t {
    unsigned version;
    H5FD_class_value_t value;
    const char *name;
    haddr_t maxaddr;
    H5F_close_degree_t fc_degree;
    herr_t (*terminate)(void);
    hsize_t (*sb_size)(H5FD_t *file);
    herr_t (*sb_encode)(H5FD_t *file, char *name, unsigned char *bytes);
    herr_t (*sb_decode)(H5FD_t *file, const char *name, const unsigned char *bytes);
    size_t fapl_size;
    void *(*fapl_get)(H5FD_t *file);
    void *(*fapl_copy)(const void *settings);
    herr_t (*fapl_free)(void *settings);
    size_t dxpl_size;
    void *(*dxpl_copy)(const void *settings);
    herr_t (*dxpl_free)(void *settings);
    H5FD_t *(*open)(const char *name, unsigned flags, hid_t access, haddr_t limit);
    herr_t (*close)(H5FD_t *file);
    int (*cmp)(const H5FD_t *first, const H5FD_t *second);
    herr_t (*query)(const H5FD_t *file, unsigned long *features);
    herr_t (*get_type_map)(const H5FD_t *file, H5FD_mem_t *map);
    haddr_t (*alloc)(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, hsize_t size);
    herr_t (*free)(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t address, hsize_t size);
    haddr_t (*get_eoa)(const H5FD_t *file, H5FD_mem_t kind);
    herr_t (*set_eoa)(H5FD_t *file, H5FD_mem_t kind, haddr_t end);
    haddr_t (*get_eof)(const H5FD_t *file, H5FD_mem_t kind);
    herr_t (*get_handle)(H5FD_t *file, hid_t access, void **handle);
    herr_t (*read)(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t address, size_t size,
        void *buffer);
    herr_t (*write)(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t address, size_t size,
        const void *buffer);
    herr_t (*read_vector)(H5FD_t *file, hid_t transfer, uint32_t count, H5FD_mem_t *kinds,
        haddr_t *addresses, size_t *sizes, void **buffers);
    herr_t (*write_vector)(H5FD_t *file, hid_t transfer, uint32_t count, H5FD_mem_t *kinds,
        haddr_t *addresses, size_t *sizes, const void **buffers);
    herr_t (*read_selection)(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, size_t count,
        hid_t *memory_spaces, hid_t *file_spaces, haddr_t *offsets, size_t *element_sizes,
        void **buffers);
    herr_t (*write_selection)(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, size_t count,
        hid_t *memory_spaces, hid_t *file_spaces, haddr_t *offsets, size_t *element_sizes,
        const void **buffers);
    herr_t (*flush)(H5FD_t *file, hid_t transfer, bool closing);
    herr_t (*truncate)(H5FD_t *file, hid_t transfer, bool closing);
    herr_t (*lock)(H5FD_t *file, bool writes);
    herr_t (*unlock)(H5FD_t *file);
    herr_t (*del)(const char *name, hid_t access);
    herr_t (*ctl)(H5FD_t *file, uint64_t operation, uint64_t flags, const void *input,
        void **output);
    H5FD_mem_t fl_map[7];
};

/* Why an image callback is called. */
typedef enum H5FD_file_image_op_t {
    H5FD_FILE_IMAGE_OP_NO_OP = 0,
    H5FD_FILE_IMAGE_OP_PROPERTY_LIST_SET = 1,
    H5FD_FILE_IMAGE_OP_PROPERTY_LIST_COPY = 2,
    H5FD_FILE_IMAGE_OP_PROPERTY_LIST_GET = 3,
    H5FD_FILE_IMAGE_OP_PROPERTY_LIST_CLOSE = 4,
    H5FD_FILE_IMAGE_OP_FILE_OPEN = 5,
    H5FD_FILE_IMAGE_OP_FILE_RESIZE = 6,
    H5FD_FILE_IMAGE_OP_FILE_CLOSE = 7
} H5FD_file_image_op_t;

/* A client's functions for the memory of a file. libc's stand in for those that are null. */
struct H5FD_file_image_callbacks_t {
    void *(*image_malloc)(size_t size, H5FD_file_image_op_t operation, void *data);
    void *(*image_memcpy)(void *to, const void *from, size_t size, H5FD_file_image_op_t operation,
        void *data);
    void *(*image_realloc)(void *memory, size_t size, H5FD_file_image_op_t operation, void *data);
    herr_t (*image_free)(void *memory, H5FD_file_image_op_t operation, void *data);
    void *(*udata_copy)(void *data);
    herr_t (*udata_free)(void *data);
    void *udata;
};

/* Whether a collective transfer is to take its chunks together or in turn. */
typedef enum H5FD_mpio_chunk_opt_t {
    H5FD_MPIO_CHUNK_DEFAULT = 0,
    H5FD_MPIO_CHUNK_ONE_IO = 1,
    H5FD_MPIO_CHUNK_MULTI_IO = 2
} H5FD_mpio_chunk_opt_t;

/* Which of MPI-IO's calls a collective transfer is to make. */
typedef enum H5FD_mpio_collective_opt_t {
    H5FD_MPIO_COLLECTIVE_IO = 0,
    H5FD_MPIO_INDIVIDUAL_IO = 1
} H5FD_mpio_collective_opt_t;

/* Whether the ranks of a file transfer elements together. */
typedef enum H5FD_mpio_xfer_t {
    H5FD_MPIO_INDEPENDENT = 0,
    H5FD_MPIO_COLLECTIVE = 1
} H5FD_mpio_xfer_t;

/* The region and keys for reading from S3. */
struct H5FD_ros3_fapl_t {
    int32_t version;
    bool authenticate;
    char aws_region[33];
    char secret_id[129];
    char secret_key[129];
};

/* How a file that a driver has opened begins. The library fills it in. */
struct H5FD_t {
    hid_t driver_id;
    const H5FD_class_t *cls;
    unsigned long fileno;
    unsigned access_flags;
    unsigned long feature_flags;
    haddr_t maxaddr;
    haddr_t base_addr;
    hsize_t threshold;
    hsize_t alignment;
    bool paged_aggr;
};

/* The old form of H5F_fspace_strategy_t. */
typedef enum H5F_file_space_type_t {
    H5F_FILE_SPACE_DEFAULT = 0,
    H5F_FILE_SPACE_ALL_PERSIST = 1,
    H5F_FILE_SPACE_ALL = 2,
    H5F_FILE_SPACE_AGGR_VFD = 3,
    H5F_FILE_SPACE_VFD = 4,
    H5F_FILE_SPACE_NTYPES = 5
} H5F_file_space_type_t;

/* Is called after object has been flushed. */
typedef herr_t (*H5F_flush_cb_t)(hid_t object, void *data);

/* A file's free space. */
struct H5F_free_info_t {
    unsigned version;
    hsize_t meta_size;
    hsize_t tot_space;
};

/* How a file finds room. */
typedef enum H5F_fspace_strategy_t {
    H5F_FSPACE_STRATEGY_FSM_AGGR = 0,
    H5F_FSPACE_STRATEGY_PAGE = 1,
    H5F_FSPACE_STRATEGY_AGGR = 2,
    H5F_FSPACE_STRATEGY_NONE = 3,
    H5F_FSPACE_STRATEGY_NTYPES = 4
} H5F_fspace_strategy_t;

/* The bytes that an index and its heap take. */
struct H5_ih_info_t {
    hsize_t index_size;
    hsize_t heap_size;
};

/* The old form of H5F_sohm_info2_t. */
struct H5F_sohm_info1_t {
    hsize_t hdr_size;
    H5_ih_info_t msgs_info;
};

/* The old form of H5F_info2_t. */
struct H5F_info1_t {
    hsize_t super_ext_size;
    H5F_sohm_info1_t sohm;
};

/* A file's superblock. */
struct H5F_super_info_t {
    unsigned version;
    hsize_t super_size;
    hsize_t super_ext_size;
};

/* A file's shared messages. */
struct H5F_sohm_info2_t {
    unsigned version;
    hsize_t hdr_size;
    H5_ih_info_t msgs_info;
};

/* The sizes of the structures that belong to no object. */
struct H5F_info2_t {
    /* C calls this super. */
    H5F_super_info_t super;
    H5F_free_info_t free;
    H5F_sohm_info2_t sohm;
};

/* A version of the format, by the release that brought it. */
typedef enum H5F_libver_t {
    H5F_LIBVER_ERROR = -1,
    H5F_LIBVER_EARLIEST = 0,
    H5F_LIBVER_V18 = 1,
    H5F_LIBVER_V110 = 2,
    H5F_LIBVER_V112 = 3,
    H5F_LIBVER_V114 = 4,
    H5F_LIBVER_V200 = 5,
    H5F_LIBVER_LATEST = 5,
    H5F_LIBVER_NBOUNDS = 6
} H5F_libver_t;

/* How often each kind of metadata had to be read again. */
struct H5F_retry_info_t {
    unsigned nbins;
    uint32_t *retries[21];
};

/* Whether a flush covers one file, or all that mounts join it to. */
typedef enum H5F_scope_t {
    H5F_SCOPE_LOCAL = 0,
    H5F_SCOPE_GLOBAL = 1
} H5F_scope_t;

/* A free range of a file. */
struct H5F_sect_info_t {
    haddr_t addr;
    hsize_t size;
};

/* Where a group keeps its links. */
typedef enum H5G_storage_type_t {
    H5G_STORAGE_TYPE_UNKNOWN = -1,
    H5G_STORAGE_TYPE_SYMBOL_TABLE = 0,
    H5G_STORAGE_TYPE_COMPACT = 1,
    H5G_STORAGE_TYPE_DENSE = 2
} H5G_storage_type_t;

/* Describes a group. */
struct H5G_info_t {
    H5G_storage_type_t storage_type;
    hsize_t nlinks;
    int64_t max_corder;
    bool mounted;
};

/* Hears of one member. Anything but 0 stops the iteration, and becomes its result. */
typedef herr_t (*H5G_iterate_t)(hid_t group, const char *name, void *data);

/* The class of a link. */
typedef enum H5L_type_t {
    H5L_TYPE_ERROR = -1,
    H5L_TYPE_HARD = 0,
    H5L_TYPE_SOFT = 1,
    H5L_TYPE_EXTERNAL = 64,
    H5L_TYPE_MAX = 255
} H5L_type_t;

/* The older name of H5L_type_t. */
typedef H5L_type_t H5G_link_t;

/* What a member of a group is. */
typedef enum H5G_obj_t {
    H5G_UNKNOWN = -1,
    H5G_GROUP = 0,
    H5G_DATASET = 1,
    H5G_TYPE = 2,
    H5G_LINK = 3,
    H5G_UDLINK = 4,
    H5G_RESERVED_5 = 5,
    H5G_RESERVED_6 = 6,
    H5G_RESERVED_7 = 7
} H5G_obj_t;

/* Describes an object's header in brief. */
struct H5O_stat_t {
    hsize_t size;
    hsize_t free;
    unsigned nmesgs;
    unsigned nchunks;
};

/* Describes a member of a group. */
struct H5G_stat_t {
    unsigned long fileno[2];
    unsigned long objno[2];
    unsigned nlink;
    H5G_obj_t type;
    time_t mtime;
    size_t linklen;
    H5O_stat_t ohdr;
};

/* Frees the object of an id that is closed. */
typedef herr_t (*H5I_free_t)(void *object, void **request);

/* Frees a future. */
typedef herr_t (*H5I_future_discard_func_t)(void *future);

/* Makes the object that a future id stands for. */
typedef herr_t (*H5I_future_realize_func_t)(void *future, hid_t *actual);

/* Receives one id; a result other than 0 ends the iteration. */
typedef herr_t (*H5I_iterate_func_t)(hid_t id, void *data);

/* Returns a positive number for the object that is sought. */
typedef int (*H5I_search_func_t)(void *object, hid_t id, void *key);

/* What an id names. */
typedef enum H5I_type_t {
    H5I_UNINIT = -2,
    H5I_BADID = -1,
    H5I_FILE = 1,
    H5I_GROUP = 2,
    H5I_DATATYPE = 3,
    H5I_DATASPACE = 4,
    H5I_DATASET = 5,
    H5I_MAP = 6,
    H5I_ATTR = 7,
    H5I_VFL = 8,
    H5I_VOL = 9,
    H5I_GENPROP_CLS = 10,
    H5I_GENPROP_LST = 11,
    H5I_ERROR_CLASS = 12,
    H5I_ERROR_MSG = 13,
    H5I_ERROR_STACK = 14,
    H5I_SPACE_SEL_ITER = 15,
    H5I_EVENTSET = 16,
    H5I_NTYPES = 17
} H5I_type_t;

/* Hears that a link of its class was created. */
typedef herr_t (*H5L_create_func_t)(const char *name, hid_t group, const void *value, size_t size,
        hid_t link_create);

/* Hears that a link of its class was moved. */
typedef herr_t (*H5L_move_func_t)(const char *name, hid_t group, const void *value, size_t size);

/* Hears that a link of its class was copied. */
typedef H5L_move_func_t H5L_copy_func_t;

/* Like H5L_traverse_func_t, without a transfer list. */
typedef hid_t (*H5L_traverse_0_func_t)(const char *name, hid_t group, const void *value,
        size_t size, hid_t link_access);

/* Hears that a link of its class is being deleted, and gets the id of the file. */
typedef H5L_move_func_t H5L_delete_func_t;

/* Gives what H5Lget_val shows of a link of its class, and returns the size of that. */
typedef ssize_t (*H5L_query_func_t)(const char *name, const void *value, size_t size, void *buffer,
        size_t buffer_size);

/* The first version of H5L_class_t. */
struct H5L_class_0_t {
    int version;
    H5L_type_t id;
    const char *comment;
    H5L_create_func_t create_func;
    H5L_move_func_t move_func;
    H5L_copy_func_t copy_func;
    H5L_traverse_0_func_t trav_func;
    H5L_delete_func_t del_func;
    H5L_query_func_t query_func;
};

/* Opens the object that a link of its class leads to. */
typedef hid_t (*H5L_traverse_func_t)(const char *name, hid_t group, const void *value, size_t size,
        hid_t link_access, hid_t transfer);

/* A class of links that a client defines. */
struct H5L_class_t {
    int version;
    H5L_type_t id;
    const char *comment;
    H5L_create_func_t create_func;
    H5L_move_func_t move_func;
    H5L_copy_func_t copy_func;
    H5L_traverse_func_t trav_func;
    H5L_delete_func_t del_func;
    H5L_query_func_t query_func;
};

/* May change how the file of an external link is about to be opened. */
typedef herr_t (*H5L_elink_traverse_t)(const char *parent_file, const char *parent_group,
        const char *file, const char *path, unsigned *flags, hid_t access, void *data);

/* The address of a hard link's object, or the size of another link's value. */
union H5L_info1_target_t {
    haddr_t address;
    size_t val_size;
};

/* Describes a link, with an address in place of a token. */
struct H5L_info1_t {
    H5L_type_t type;
    bool corder_valid;
    int64_t corder;
    H5T_cset_t cset;
    H5L_info1_target_t u;
};

/* Identifies an object within its file. */
struct H5O_token_t {
    uint8_t __data[16];
};

/* The object of a hard link, or the size of another link's value. */
union H5L_info2_target_t {
    H5O_token_t token;
    size_t val_size;
};

/* Describes a link. */
struct H5L_info2_t {
    H5L_type_t type;
    bool corder_valid;
    int64_t corder;
    H5T_cset_t cset;
    H5L_info2_target_t u;
};

/* Like H5L_iterate2_t, with the older description. */
typedef herr_t (*H5L_iterate1_t)(hid_t group, const char *name, const H5L_info1_t *info,
        void *data);

/* Hears of one link. Anything but 0 stops the iteration, and becomes its result. */
typedef herr_t (*H5L_iterate2_t)(hid_t group, const char *name, const H5L_info2_t *info,
        void *data);

/* Allocates the memory of a string or sequence. */
typedef void *(*H5MM_allocate_t)(size_t size, void *data);

/* Frees the memory of a string or sequence. */
typedef void (*H5MM_free_t)(void *memory, void *data);

/* How the bytes of a header are spent. */
struct H5O_hdr_space_t {
    hsize_t total;
    hsize_t meta;
    hsize_t mesg;
    hsize_t free;
};

/* A bit for each kind of message that a header has, and for each that it shares. */
struct H5O_hdr_mesg_t {
    uint64_t present;
    uint64_t shared;
};

/* Describes an object's header. */
struct H5O_hdr_info_t {
    unsigned version;
    unsigned nmesgs;
    unsigned nchunks;
    unsigned flags;
    H5O_hdr_space_t space;
    H5O_hdr_mesg_t mesg;
};

/* What an object is. */
typedef enum H5O_type_t {
    H5O_TYPE_UNKNOWN = -1,
    H5O_TYPE_GROUP = 0,
    H5O_TYPE_DATASET = 1,
    H5O_TYPE_NAMED_DATATYPE = 2,
    H5O_TYPE_MAP = 3,
    H5O_TYPE_NTYPES = 4
} H5O_type_t;

/* The bytes of the indexes and heaps of an object, and of its attributes. */
struct H5O_meta_size_t {
    H5_ih_info_t obj;
    H5_ih_info_t attr;
};

/* Describes an object and how it is stored. */
struct H5O_info1_t {
    unsigned long fileno;
    haddr_t addr;
    H5O_type_t type;
    unsigned rc;
    time_t atime;
    time_t mtime;
    time_t ctime;
    time_t btime;
    hsize_t num_attrs;
    H5O_hdr_info_t hdr;
    H5O_meta_size_t meta_size;
};

/* Describes an object. */
struct H5O_info2_t {
    unsigned long fileno;
    H5O_token_t token;
    H5O_type_t type;
    unsigned rc;
    time_t atime;
    time_t mtime;
    time_t ctime;
    time_t btime;
    hsize_t num_attrs;
};

/* Like H5O_iterate2_t, with the older description. */
typedef herr_t (*H5O_iterate1_t)(hid_t start, const char *path, const H5O_info1_t *info,
        void *data);

/* Hears of one object. Anything but 0 stops the visit, and becomes its result. */
typedef herr_t (*H5O_iterate2_t)(hid_t start, const char *path, const H5O_info2_t *info,
        void *data);

/* Whether a copy looks through its whole file for a committed type to share. */
typedef enum H5O_mcdt_search_ret_t {
    H5O_MCDT_SEARCH_ERROR = -1,
    H5O_MCDT_SEARCH_CONT = 0,
    H5O_MCDT_SEARCH_STOP = 1
} H5O_mcdt_search_ret_t;

/* Decides whether a copy looks through its whole file for a committed type to share. */
typedef H5O_mcdt_search_ret_t (*H5O_mcdt_search_cb_t)(void *data);

/* Describes how an object is stored. */
struct H5O_native_info_t {
    H5O_hdr_info_t hdr;
    H5O_meta_size_t meta_size;
};

/* What a plugin supplies. */
typedef enum H5PL_type_t {
    H5PL_TYPE_ERROR = -1,
    H5PL_TYPE_FILTER = 0,
    H5PL_TYPE_VOL = 1,
    H5PL_TYPE_VFD = 2,
    H5PL_TYPE_NONE = 3
} H5PL_type_t;

/* Hears of a list that is closed. */
typedef herr_t (*H5P_cls_close_func_t)(hid_t list, void *data);

/* Hears of a list's copy. */
typedef herr_t (*H5P_cls_copy_func_t)(hid_t copy, hid_t original, void *data);

/* Hears of a new list. */
typedef herr_t (*H5P_cls_create_func_t)(hid_t list, void *data);

/* Receives a property's name; a result other than 0 ends the iteration. */
typedef herr_t (*H5P_iterate_t)(hid_t id, const char *name, void *data);

/* Acts on a value that belongs to no list yet, or no longer. */
typedef herr_t (*H5P_prp_cb1_t)(const char *name, size_t size, void *value);

/* Acts on a value of a list. */
typedef herr_t (*H5P_prp_cb2_t)(hid_t list, const char *name, size_t size, void *value);

/* Releases the value of a list that is closed. */
typedef H5P_prp_cb1_t H5P_prp_close_func_t;

/* Returns 0 for equal values. */
typedef int (*H5P_prp_compare_func_t)(const void *first, const void *second, size_t size);

/* Makes a copied value independent. */
typedef H5P_prp_cb1_t H5P_prp_copy_func_t;

/* Prepares the value of a new list. */
typedef H5P_prp_cb1_t H5P_prp_create_func_t;

/* Decodes a value. No call takes one. */
typedef herr_t (*H5P_prp_decode_func_t)(const void **buffer, void *value);

/* Releases a value that is replaced or removed. */
typedef H5P_prp_cb2_t H5P_prp_delete_func_t;

/* Encodes a value. No call takes one. */
typedef herr_t (*H5P_prp_encode_func_t)(const void *value, void **buffer, size_t *size);

/* Prepares a value that is asked for. */
typedef H5P_prp_cb2_t H5P_prp_get_func_t;

/* Prepares a value that is set. */
typedef H5P_prp_cb2_t H5P_prp_set_func_t;

/* A reference to an object, region or attribute. All zeros refer to nothing. */
struct H5R_ref_t {
    uint64_t __data[8];
};

/* What a reference points to, and whether it is an original (1) or a revised one. */
typedef enum H5R_type_t {
    H5R_BADTYPE = -1,
    H5R_OBJECT1 = 0,
    H5R_DATASET_REGION1 = 1,
    H5R_OBJECT2 = 2,
    H5R_DATASET_REGION2 = 3,
    H5R_ATTR = 4,
    H5R_MAXTYPE = 5
} H5R_type_t;

/* Whether a dataspace has one element, an array of them, or none. */
typedef enum H5S_class_t {
    H5S_NO_CLASS = -1,
    H5S_SCALAR = 0,
    H5S_SIMPLE = 1,
    H5S_NULL = 2
} H5S_class_t;

/* The form of a selection. */
typedef enum H5S_sel_type {
    H5S_SEL_ERROR = -1,
    H5S_SEL_NONE = 0,
    H5S_SEL_POINTS = 1,
    H5S_SEL_HYPERSLABS = 2,
    H5S_SEL_ALL = 3,
    H5S_SEL_N = 4
} H5S_sel_type;

/* How new elements (B) combine with those already selected (A). */
typedef enum H5S_seloper_t {
    H5S_SELECT_NOOP = -1,
    H5S_SELECT_SET = 0,
    H5S_SELECT_OR = 1,
    H5S_SELECT_AND = 2,
    H5S_SELECT_XOR = 3,
    H5S_SELECT_NOTB = 4,
    H5S_SELECT_NOTA = 5,
    H5S_SELECT_APPEND = 6,
    H5S_SELECT_PREPEND = 7,
    H5S_SELECT_INVALID = 8
} H5S_seloper_t;

/* Whether a conversion needs a second buffer, and whether that must hold the target's values. */
typedef enum H5T_bkg_t {
    H5T_BKG_NO = 0,
    H5T_BKG_TEMP = 1,
    H5T_BKG_YES = 2
} H5T_bkg_t;

/* What a conversion function is asked to do. */
typedef enum H5T_cmd_t {
    H5T_CONV_INIT = 0,
    H5T_CONV_CONV = 1,
    H5T_CONV_FREE = 2
} H5T_cmd_t;

/* What a conversion function keeps for one pair of types. */
struct H5T_cdata_t {
    H5T_cmd_t command;
    H5T_bkg_t need_bkg;
    bool recalc;
    void *priv;
};

/* The class of a datatype. */
typedef enum H5T_class_t {
    H5T_NO_CLASS = -1,
    H5T_INTEGER = 0,
    H5T_FLOAT = 1,
    H5T_TIME = 2,
    H5T_STRING = 3,
    H5T_BITFIELD = 4,
    H5T_OPAQUE = 5,
    H5T_COMPOUND = 6,
    H5T_REFERENCE = 7,
    H5T_ENUM = 8,
    H5T_VLEN = 9,
    H5T_ARRAY = 10,
    H5T_COMPLEX = 11,
    H5T_NCLASSES = 12
} H5T_class_t;

/* What an exception callback did with a value. */
typedef enum H5T_conv_ret_t {
    H5T_CONV_ABORT = -1,
    H5T_CONV_UNHANDLED = 0,
    H5T_CONV_HANDLED = 1
} H5T_conv_ret_t;

/* Why a value cannot be converted exactly. */
typedef enum H5T_conv_except_t {
    H5T_CONV_EXCEPT_RANGE_HI = 0,
    H5T_CONV_EXCEPT_RANGE_LOW = 1,
    H5T_CONV_EXCEPT_PRECISION = 2,
    H5T_CONV_EXCEPT_TRUNCATE = 3,
    H5T_CONV_EXCEPT_PINF = 4,
    H5T_CONV_EXCEPT_NINF = 5,
    H5T_CONV_EXCEPT_NAN = 6
} H5T_conv_except_t;

/* Decides about a value that cannot be converted exactly. */
typedef H5T_conv_ret_t (*H5T_conv_except_func_t)(H5T_conv_except_t exception, hid_t from, hid_t to,
        void *source, void *target, void *data);

/* Converts elements in place. A stride of 0 means that they follow each other without gaps. */
typedef herr_t (*H5T_conv_t)(hid_t from, hid_t to, H5T_cdata_t *state, size_t count, size_t stride,
        size_t background_stride, void *buffer, void *background, hid_t transfer);

/* The order in which C's types are tried for a match. Each gives the same result. */
typedef enum H5T_direction_t {
    H5T_DIR_DEFAULT = 0,
    H5T_DIR_ASCEND = 1,
    H5T_DIR_DESCEND = 2
} H5T_direction_t;

/* How the leading bit of a mantissa is stored. */
typedef enum H5T_norm_t {
    H5T_NORM_ERROR = -1,
    H5T_NORM_IMPLIED = 0,
    H5T_NORM_MSBSET = 1,
    H5T_NORM_NONE = 2
} H5T_norm_t;

/* The order of a number's bytes. */
typedef enum H5T_order_t {
    H5T_ORDER_ERROR = -1,
    H5T_ORDER_LE = 0,
    H5T_ORDER_BE = 1,
    H5T_ORDER_VAX = 2,
    H5T_ORDER_MIXED = 3,
    H5T_ORDER_NONE = 4
} H5T_order_t;

/* What a number's unused bits hold. */
typedef enum H5T_pad_t {
    H5T_PAD_ERROR = -1,
    H5T_PAD_ZERO = 0,
    H5T_PAD_ONE = 1,
    H5T_PAD_BACKGROUND = 2,
    H5T_NPAD = 3
} H5T_pad_t;

/* Whether a conversion function serves one pair of types (hard) or of classes (soft). */
typedef enum H5T_pers_t {
    H5T_PERS_DONTCARE = -1,
    H5T_PERS_HARD = 0,
    H5T_PERS_SOFT = 1
} H5T_pers_t;

/* Whether an integer is unsigned or in two's complement. */
typedef enum H5T_sign_t {
    H5T_SGN_ERROR = -1,
    H5T_SGN_NONE = 0,
    H5T_SGN_2 = 1,
    H5T_NSGN = 2
} H5T_sign_t;

/* What follows the text in a string's field. */
typedef enum H5T_str_t {
    H5T_STR_ERROR = -1,
    H5T_STR_NULLTERM = 0,
    H5T_STR_NULLPAD = 1,
    H5T_STR_SPACEPAD = 2,
    H5T_STR_RESERVED_3 = 3,
    H5T_STR_RESERVED_4 = 4,
    H5T_STR_RESERVED_5 = 5,
    H5T_STR_RESERVED_6 = 6,
    H5T_STR_RESERVED_7 = 7,
    H5T_STR_RESERVED_8 = 8,
    H5T_STR_RESERVED_9 = 9,
    H5T_STR_RESERVED_10 = 10,
    H5T_STR_RESERVED_11 = 11,
    H5T_STR_RESERVED_12 = 12,
    H5T_STR_RESERVED_13 = 13,
    H5T_STR_RESERVED_14 = 14,
    H5T_STR_RESERVED_15 = 15,
    H5T_NSTR = 3
} H5T_str_t;

/* The number of a connector. */
typedef int H5VL_class_value_t;

/* The sizes of a file's tokens and heap IDs. */
struct H5VL_file_cont_info_t {
    unsigned version;
    uint64_t feature_flags;
    size_t token_size;
    size_t blob_id_size;
};

/* A question about a file. */
typedef enum H5VL_file_get_t {
    H5VL_FILE_GET_CONT_INFO = 0
} H5VL_file_get_t;

/* A question about a file, and the place for its answer. */
struct H5VL_file_get_args_t {
    H5VL_file_get_t op_type;
    H5VL_file_cont_info_t *info;
};

/* A family of operations. */
typedef enum H5VL_subclass_t {
    H5VL_SUBCLS_NONE = 0,
    H5VL_SUBCLS_INFO = 1,
    H5VL_SUBCLS_WRAP = 2,
    H5VL_SUBCLS_ATTR = 3,
    H5VL_SUBCLS_DATASET = 4,
    H5VL_SUBCLS_DATATYPE = 5,
    H5VL_SUBCLS_FILE = 6,
    H5VL_SUBCLS_GROUP = 7,
    H5VL_SUBCLS_LINK = 8,
    H5VL_SUBCLS_OBJECT = 9,
    H5VL_SUBCLS_REQUEST = 10,
    H5VL_SUBCLS_BLOB = 11,
    H5VL_SUBCLS_TOKEN = 12
} H5VL_subclass_t;

/* Whether reads verify the checksums of chunks. */
typedef enum H5Z_EDC_t {
    H5Z_ERROR_EDC = -1,
    H5Z_DISABLE_EDC = 0,
    H5Z_ENABLE_EDC = 1,
    H5Z_NO_EDC = 2
} H5Z_EDC_t;

/* How scale-offset treats numbers. */
typedef enum H5Z_SO_scale_type_t {
    H5Z_SO_FLOAT_DSCALE = 0,
    H5Z_SO_FLOAT_ESCALE = 1,
    H5Z_SO_INT = 2
} H5Z_SO_scale_type_t;

/* Tells whether a filter suits a new dataset. */
typedef htri_t (*H5Z_can_apply_func_t)(hid_t create, hid_t datatype, hid_t chunk);

/* Whether a read goes on after a filter has failed. */
typedef enum H5Z_cb_return_t {
    H5Z_CB_ERROR = -1,
    H5Z_CB_FAIL = 0,
    H5Z_CB_CONT = 1,
    H5Z_CB_NO = 2
} H5Z_cb_return_t;

/* Decides about a chunk on which a filter has failed. */
typedef H5Z_cb_return_t (*H5Z_filter_func_t)(int filter, void *chunk, size_t size, void *data);

/* A callback for filters that fail, and its data. */
struct H5Z_cb_t {
    H5Z_filter_func_t func;
    void *op_data;
};

/* The number by which files name a filter. */
typedef int H5Z_filter_t;

/* Sets a filter's parameters for a new dataset. */
typedef herr_t (*H5Z_set_local_func_t)(hid_t create, hid_t datatype, hid_t chunk);

/* Encodes or decodes a buffer from malloc, which it may replace. Gives the new length, or 0. */
typedef size_t (*H5Z_func_t)(unsigned flags, size_t count, const unsigned *parameters,
        size_t length, size_t *capacity, void **buffer);

/* A filter as HDF5 1.6 described it. */
struct H5Z_class1_t {
    H5Z_filter_t id;
    const char *name;
    H5Z_can_apply_func_t can_apply;
    H5Z_set_local_func_t set_local;
    H5Z_func_t filter;
};

/* A filter for H5Zregister. */
struct H5Z_class2_t {
    int version;
    H5Z_filter_t id;
    unsigned encoder_present;
    unsigned decoder_present;
    const char *name;
    H5Z_can_apply_func_t can_apply;
    H5Z_set_local_func_t set_local;
    H5Z_func_t filter;
};

/* Runs before the library closes what is open. */
typedef void (*H5_atclose_func_t)(void *data);

/* What links or attributes are sorted by. */
typedef enum H5_index_t {
    H5_INDEX_UNKNOWN = -1,
    H5_INDEX_NAME = 0,
    H5_INDEX_CRT_ORDER = 1,
    H5_INDEX_N = 2
} H5_index_t;

/* The direction in which an index is walked. */
typedef enum H5_iter_order_t {
    H5_ITER_UNKNOWN = -1,
    H5_ITER_INC = 0,
    H5_ITER_DEC = 1,
    H5_ITER_NATIVE = 2,
    H5_ITER_N = 3
} H5_iter_order_t;

/* An offset in an external file. */
typedef int64_t HDoff_t;

/* An original reference to a region. */
struct hdset_reg_ref_t {
    uint8_t __data[12];
};

/* An original reference to an object. */
typedef haddr_t hobj_ref_t;

/* A sequence in memory. */
struct hvl_t {
    size_t len;
    void *p;
};

#ifdef __cplusplus
}
#endif

#endif
