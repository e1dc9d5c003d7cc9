/* Adds an error to a stack, with a description made as by printf. */
herr_t H5Epush2(hid_t stack, const char *file, const char *function, unsigned line,
        hid_t error_class, hid_t major_code, hid_t minor_code, const char *format, ...);

/* Between these two, the errors of this thread are not printed. Do not jump out from between them. */
#define H5E_BEGIN_TRY \
    { \
        H5E_auto1_t H5E_old_report_ = NULL; \
        H5E_auto2_t H5E_report_ = NULL; \
        void *H5E_data_ = NULL; \
        unsigned H5E_is_new_ = 1; \
        (void)H5Eauto_is_v2(H5E_DEFAULT, &H5E_is_new_); \
        (void)(H5E_is_new_ ? H5Eget_auto2(H5E_DEFAULT, &H5E_report_, &H5E_data_) \
                           : H5Eget_auto1(&H5E_old_report_, &H5E_data_)); \
        (void)(H5E_is_new_ ? H5Eset_auto2(H5E_DEFAULT, NULL, NULL) : H5Eset_auto1(NULL, NULL));
#define H5E_END_TRY \
        (void)(H5E_is_new_ ? H5Eset_auto2(H5E_DEFAULT, H5E_report_, H5E_data_) \
                           : H5Eset_auto1(H5E_old_report_, H5E_data_)); \
    }

/* These push an error that names the current line, and then go on, return or jump. */
#define H5Epush_sim(function, error_class, major_code, minor_code, text) \
    H5Epush2(H5E_DEFAULT, __FILE__, function, __LINE__, error_class, major_code, minor_code, text)
#define H5Epush_ret(function, error_class, major_code, minor_code, text, result) \
    do { \
        H5Epush_sim(function, error_class, major_code, minor_code, text); \
        return (result); \
    } while (0)
#define H5Epush_goto(function, error_class, major_code, minor_code, text, label) \
    do { \
        H5Epush_sim(function, error_class, major_code, minor_code, text); \
        goto label; \
    } while (0)
