#define H5O_TOKEN_UNDEF (H5OPEN H5O_TOKEN_UNDEF_g)
#define H5O_IS_TOKEN_UNDEF(token) (memcmp(&(token), &H5O_TOKEN_UNDEF_g, sizeof(H5O_token_t)) == 0)
#define H5O_MAX_TOKEN_SIZE 16

/* The messages that a file can share, as bits by their numbers, and the limits of its indexes. */
#define H5O_SHMESG_NONE_FLAG 0u
#define H5O_SHMESG_SDSPACE_FLAG 0x2u
#define H5O_SHMESG_DTYPE_FLAG 0x8u
#define H5O_SHMESG_FILL_FLAG 0x20u
#define H5O_SHMESG_PLINE_FLAG 0x800u
#define H5O_SHMESG_ATTR_FLAG 0x1000u
#define H5O_SHMESG_ALL_FLAG 0x182Au
#define H5O_SHMESG_MAX_NINDEXES 8
#define H5O_SHMESG_MAX_LIST_SIZE 5000
