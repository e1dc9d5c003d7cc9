/* A call that has changed has a number after its name. The name alone stands for the latest, unless
 * a program defines NAME_vers, or H5_USE_110_API or the like for all names, before it includes this. */
#if defined(H5_USE_16_API)
#define H5_API_RELEASE_ 16
#elif defined(H5_USE_18_API)
#define H5_API_RELEASE_ 18
#elif defined(H5_USE_110_API)
#define H5_API_RELEASE_ 110
#elif defined(H5_USE_112_API)
#define H5_API_RELEASE_ 112
#elif defined(H5_USE_114_API)
#define H5_API_RELEASE_ 114
#else
#define H5_API_RELEASE_ 200
#endif
@DECLARATIONS@
