#define H5G_USERTYPE(number) (H5G_NLIBTYPES + (number))
