/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5FDpublic_H
#define H5FDpublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Stands for the default driver. */
#define H5FD_VFD_DEFAULT 0
/* The version of H5FD_class_t. */
#define H5FD_CLASS_VERSION 1u
/* Metadata may be allocated in blocks. */
#define H5FD_FEAT_AGGREGATE_METADATA 1
/* Writes of metadata may be joined. */
#define H5FD_FEAT_ACCUMULATE_METADATA_WRITE 2
/* Reads of metadata may be joined. */
#define H5FD_FEAT_ACCUMULATE_METADATA_READ 4
/* Reads and writes of metadata may be joined. */
#define H5FD_FEAT_ACCUMULATE_METADATA 6
/* Small transfers may be joined. */
#define H5FD_FEAT_DATA_SIEVE 8
/* Small datasets may be allocated in blocks. */
#define H5FD_FEAT_AGGREGATE_SMALLDATA 16
/* Stored driver information is ignored. */
#define H5FD_FEAT_IGNORE_DRVRINFO 32
/* Driver information is rewritten once read. */
#define H5FD_FEAT_DIRTY_DRVRINFO_LOAD 64
/* The handle is a descriptor. */
#define H5FD_FEAT_POSIX_COMPAT_HANDLE 128
/* The driver uses MPI. */
#define H5FD_FEAT_HAS_MPI 256
/* Datasets get their room at creation. */
#define H5FD_FEAT_ALLOCATE_EARLY 512
/* The driver opens file images. */
#define H5FD_FEAT_ALLOW_FILE_IMAGE 1024
/* The driver calls the image callbacks. */
#define H5FD_FEAT_CAN_USE_FILE_IMAGE_CALLBACKS 2048
/* The driver suits SWMR. */
#define H5FD_FEAT_SUPPORTS_SWMR_IO 4096
/* The driver aligns blocks itself. */
#define H5FD_FEAT_USE_ALLOC_SIZE 8192
/* The driver maps pages to its members. */
#define H5FD_FEAT_PAGED_AGGR 16384
/* The default driver reads its files. */
#define H5FD_FEAT_DEFAULT_VFD_COMPATIBLE 32768
/* The driver manages memory. */
#define H5FD_FEAT_MEMMANAGE 65536
/* Clients' operations have numbers from this on. */
#define H5FD_CTL_OPC_RESERVED 512
/* The first number for experiments. */
#define H5FD_CTL_OPC_EXPER_MIN 512
/* The last number for experiments. */
#define H5FD_CTL_OPC_EXPER_MAX 1023
/* No operation. */
#define H5FD_CTL_INVALID_OPCODE 0
/* An operation for tests. */
#define H5FD_CTL_TEST_OPCODE 1
/* Allocates memory. */
#define H5FD_CTL_MEM_ALLOC 5
/* Frees memory. */
#define H5FD_CTL_MEM_FREE 6
/* Copies memory. */
#define H5FD_CTL_MEM_COPY 7
/* An unknown operation is an error. */
#define H5FD_CTL_FAIL_IF_UNKNOWN_FLAG 1
/* The operation is for the innermost driver. */
#define H5FD_CTL_ROUTE_TO_TERMINAL_VFD_FLAG 2
#define H5FD_LOG_TRUNCATE 1u
#define H5FD_LOG_META_IO 1u
#define H5FD_LOG_LOC_READ 2u
#define H5FD_LOG_LOC_WRITE 4u
#define H5FD_LOG_LOC_SEEK 8u
#define H5FD_LOG_LOC_IO 14u
#define H5FD_LOG_FILE_READ 16u
#define H5FD_LOG_FILE_WRITE 32u
#define H5FD_LOG_FILE_IO 48u
#define H5FD_LOG_FLAVOR 64u
#define H5FD_LOG_NUM_READ 128u
#define H5FD_LOG_NUM_WRITE 256u
#define H5FD_LOG_NUM_SEEK 512u
#define H5FD_LOG_NUM_TRUNCATE 1024u
#define H5FD_LOG_NUM_IO 1920u
#define H5FD_LOG_TIME_OPEN 2048u
#define H5FD_LOG_TIME_STAT 4096u
#define H5FD_LOG_TIME_READ 8192u
#define H5FD_LOG_TIME_WRITE 16384u
#define H5FD_LOG_TIME_SEEK 32768u
#define H5FD_LOG_TIME_TRUNCATE 65536u
#define H5FD_LOG_TIME_CLOSE 131072u
#define H5FD_LOG_TIME_IO 260096u
#define H5FD_LOG_ALLOC 262144u
#define H5FD_LOG_FREE 524288u
#define H5FD_LOG_ALL 1048575u
/* The version of H5FD_ros3_fapl_t. */
#define H5FD_CURR_ROS3_FAPL_T_VERSION 1
/* The longest region. */
#define H5FD_ROS3_MAX_REGION_LEN 32
/* The longest key id. */
#define H5FD_ROS3_MAX_SECRET_ID_LEN 128
/* The longest secret key. */
#define H5FD_ROS3_MAX_SECRET_KEY_LEN 128
/* The longest session token. */
#define H5FD_ROS3_MAX_SECRET_TOK_LEN 4096

extern hid_t H5FD_SEC2_id_g;
#define H5FD_SEC2 (H5OPEN H5FD_SEC2_id_g)
extern hid_t H5FD_CORE_id_g;
#define H5FD_CORE (H5OPEN H5FD_CORE_id_g)
extern hid_t H5FD_LOG_id_g;
#define H5FD_LOG (H5OPEN H5FD_LOG_id_g)
extern hid_t H5FD_FAMILY_id_g;
#define H5FD_FAMILY (H5OPEN H5FD_FAMILY_id_g)
extern hid_t H5FD_MULTI_id_g;
#define H5FD_MULTI (H5OPEN H5FD_MULTI_id_g)
extern hid_t H5FD_STDIO_id_g;
#define H5FD_STDIO (H5OPEN H5FD_STDIO_id_g)
extern hid_t H5FD_SPLITTER_id_g;
#define H5FD_SPLITTER (H5OPEN H5FD_SPLITTER_id_g)
extern hid_t H5FD_DIRECT_id_g;
#define H5FD_DIRECT (H5OPEN H5FD_DIRECT_id_g)
extern hid_t H5FD_ROS3_id_g;
#define H5FD_ROS3 (H5OPEN H5FD_ROS3_id_g)
extern hid_t H5FD_ONION_id_g;
#define H5FD_ONION (H5OPEN H5FD_ONION_id_g)

/* Takes size more addresses into use, and returns the first. */
haddr_t H5FDalloc(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, hsize_t size);

/* Closes what H5FDopen gave. */
herr_t H5FDclose(H5FD_t *file);

/* Orders two files, and gives 0 if they are the same. */
int H5FDcmp(const H5FD_t *first, const H5FD_t *second);

/* Runs one of the driver's own operations. */
herr_t H5FDctl(H5FD_t *file, uint64_t operation, uint64_t flags, const void *input, void **output);

/* Has the driver of access delete a file, whatever that holds. */
herr_t H5FDdelete(const char *name, hid_t access);

/* Gives a driver's H5FD_FEAT_ flags. */
herr_t H5FDdriver_query(hid_t driver, unsigned long *features);

/* Has the driver write out what it has kept back. */
herr_t H5FDflush(H5FD_t *file, hid_t transfer, bool closing);

/* Gives addresses back. */
herr_t H5FDfree(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t address, hsize_t size);

/* The end of the addresses in use. */
haddr_t H5FDget_eoa(H5FD_t *file, H5FD_mem_t kind);

/* The size of the file. */
haddr_t H5FDget_eof(H5FD_t *file, H5FD_mem_t kind);

/* Gives the driver's own handle of the file. */
herr_t H5FDget_vfd_handle(H5FD_t *file, hid_t access, void **handle);

/* Whether a driver of this name is registered. */
htri_t H5FDis_driver_registered_by_name(const char *name);

/* Whether a driver of this number is registered. */
htri_t H5FDis_driver_registered_by_value(H5FD_class_value_t value);

/* Locks the file for writing or for reading. */
herr_t H5FDlock(H5FD_t *file, bool writes);

/* Opens a file as plain bytes, through the driver of access. */
H5FD_t *H5FDopen(const char *name, unsigned flags, hid_t access, haddr_t limit);

/* Gives a file's H5FD_FEAT_ flags. */
herr_t H5FDquery(const H5FD_t *file, unsigned long *features);

/* Reads bytes at addresses that are in use. */
herr_t H5FDread(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t address, size_t size,
        void *buffer);

/* Reads the selected elements of count arrays that start at offsets. */
herr_t H5FDread_selection(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, uint32_t count,
        hid_t *memory_spaces, hid_t *file_spaces, haddr_t *offsets, size_t *element_sizes,
        void **buffers);
herr_t H5FDread_from_selection(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, uint32_t count,
        hid_t *memory_spaces, hid_t *file_spaces, haddr_t *offsets, size_t *element_sizes,
        void **buffers);
herr_t H5FDread_vector_from_selection(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, uint32_t count,
        hid_t *memory_spaces, hid_t *file_spaces, haddr_t *offsets, size_t *element_sizes,
        void **buffers);

/* Reads count ranges. */
herr_t H5FDread_vector(H5FD_t *file, hid_t transfer, uint32_t count, H5FD_mem_t *kinds,
        haddr_t *addresses, size_t *sizes, void **buffers);

/* Registers a copy of a client's driver. Its functions run on the thread that calls the library. */
hid_t H5FDregister(const H5FD_class_t *class_);

/* Sets the end of the addresses in use. */
herr_t H5FDset_eoa(H5FD_t *file, H5FD_mem_t kind, haddr_t end);

/* Makes the file end where the addresses in use do. */
herr_t H5FDtruncate(H5FD_t *file, hid_t transfer, bool closing);

/* Unlocks the file. */
herr_t H5FDunlock(H5FD_t *file);

/* Gives up a driver's id. Lists and files that use the driver go on working. */
herr_t H5FDunregister(hid_t driver);

/* Writes bytes at addresses that are in use. */
herr_t H5FDwrite(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t address, size_t size,
        const void *bytes);

/* Writes the selected elements of count arrays that start at offsets. */
herr_t H5FDwrite_selection(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, uint32_t count,
        hid_t *memory_spaces, hid_t *file_spaces, haddr_t *offsets, size_t *element_sizes,
        const void **buffers);
herr_t H5FDwrite_from_selection(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, uint32_t count,
        hid_t *memory_spaces, hid_t *file_spaces, haddr_t *offsets, size_t *element_sizes,
        const void **buffers);
herr_t H5FDwrite_vector_from_selection(H5FD_t *file, H5FD_mem_t kind, hid_t transfer,
        uint32_t count, hid_t *memory_spaces, hid_t *file_spaces, haddr_t *offsets,
        size_t *element_sizes, const void **buffers);

/* Writes count ranges. */
herr_t H5FDwrite_vector(H5FD_t *file, hid_t transfer, uint32_t count, H5FD_mem_t *kinds,
        haddr_t *addresses, size_t *sizes, const void **buffers);

/* Values for a driver's fl_map: one free list, one more for raw data, or one for each kind. */
#define H5FD_FLMAP_SINGLE \
    {H5FD_MEM_SUPER, H5FD_MEM_SUPER, H5FD_MEM_SUPER, H5FD_MEM_SUPER, \
     H5FD_MEM_SUPER, H5FD_MEM_SUPER, H5FD_MEM_SUPER}
#define H5FD_FLMAP_DICHOTOMY \
    {H5FD_MEM_SUPER, H5FD_MEM_SUPER, H5FD_MEM_SUPER, H5FD_MEM_DRAW, \
     H5FD_MEM_DRAW, H5FD_MEM_SUPER, H5FD_MEM_SUPER}
#define H5FD_FLMAP_DEFAULT \
    {H5FD_MEM_DEFAULT, H5FD_MEM_DEFAULT, H5FD_MEM_DEFAULT, H5FD_MEM_DEFAULT, \
     H5FD_MEM_DEFAULT, H5FD_MEM_DEFAULT, H5FD_MEM_DEFAULT}

/* Drivers that this library does not have. */
#define H5FD_HDFS H5I_INVALID_HID
#define H5FD_IOC H5I_INVALID_HID
#define H5FD_MIRROR H5I_INVALID_HID
#ifndef H5FD_MPIO
#define H5FD_MPIO H5I_INVALID_HID
#endif
#define H5FD_SUBFILING H5I_INVALID_HID
#define H5FD_HDFS_VALUE H5_VFD_INVALID

#define H5FD_CORE_VALUE H5_VFD_CORE
#define H5FD_DIRECT_VALUE H5_VFD_DIRECT
#define H5FD_FAMILY_VALUE H5_VFD_FAMILY
#define H5FD_LOG_VALUE H5_VFD_LOG
#define H5FD_ONION_VALUE H5_VFD_ONION
#define H5FD_ROS3_VALUE H5_VFD_ROS3
#define H5FD_SEC2_VALUE H5_VFD_SEC2
#define H5FD_SPLITTER_VALUE H5_VFD_SPLITTER

/* The kinds of space in which the newer structures lie. */
#define H5FD_MEM_EARRAY_HDR H5FD_MEM_OHDR
#define H5FD_MEM_EARRAY_IBLOCK H5FD_MEM_OHDR
#define H5FD_MEM_FARRAY_HDR H5FD_MEM_OHDR
#define H5FD_MEM_FHEAP_HDR H5FD_MEM_OHDR
#define H5FD_MEM_FHEAP_IBLOCK H5FD_MEM_OHDR
#define H5FD_MEM_FSPACE_HDR H5FD_MEM_OHDR
#define H5FD_MEM_SOHM_TABLE H5FD_MEM_OHDR
#define H5FD_MEM_EARRAY_SBLOCK H5FD_MEM_BTREE
#define H5FD_MEM_SOHM_INDEX H5FD_MEM_BTREE
#define H5FD_MEM_EARRAY_DBLOCK H5FD_MEM_LHEAP
#define H5FD_MEM_EARRAY_DBLK_PAGE H5FD_MEM_LHEAP
#define H5FD_MEM_FARRAY_DBLOCK H5FD_MEM_LHEAP
#define H5FD_MEM_FARRAY_DBLK_PAGE H5FD_MEM_LHEAP
#define H5FD_MEM_FHEAP_DBLOCK H5FD_MEM_LHEAP
#define H5FD_MEM_FSPACE_SINFO H5FD_MEM_LHEAP
#define H5FD_MEM_FHEAP_HUGE_OBJ H5FD_MEM_DRAW

#ifdef __cplusplus
}
#endif

#endif
