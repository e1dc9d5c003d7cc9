#define H5O_TOKEN_UNDEF (H5OPEN H5O_TOKEN_UNDEF_g)
#define H5O_IS_TOKEN_UNDEF(token) (memcmp(&(token), &H5O_TOKEN_UNDEF_g, sizeof(H5O_token_t)) == 0)
