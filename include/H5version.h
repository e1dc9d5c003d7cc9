/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5version_H
#define H5version_H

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

#if defined(H5Acreate_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Acreate_vers 1
#else
#define H5Acreate_vers 2
#endif
#if H5Acreate_vers == 1
#define H5Acreate H5Acreate1
#elif H5Acreate_vers == 2
#define H5Acreate H5Acreate2
#else
#error "H5Acreate has no such version"
#endif

#if defined(H5Aiterate_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Aiterate_vers 1
#else
#define H5Aiterate_vers 2
#endif
#if H5Aiterate_vers == 1
#define H5A_operator_t H5A_operator1_t
#define H5Aiterate H5Aiterate1
#elif H5Aiterate_vers == 2
#define H5A_operator_t H5A_operator2_t
#define H5Aiterate H5Aiterate2
#else
#error "H5Aiterate has no such version"
#endif

#if defined(H5Dcreate_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Dcreate_vers 1
#else
#define H5Dcreate_vers 2
#endif
#if H5Dcreate_vers == 1
#define H5Dcreate H5Dcreate1
#elif H5Dcreate_vers == 2
#define H5Dcreate H5Dcreate2
#else
#error "H5Dcreate has no such version"
#endif

#if defined(H5Dopen_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Dopen_vers 1
#else
#define H5Dopen_vers 2
#endif
#if H5Dopen_vers == 1
#define H5Dopen H5Dopen1
#elif H5Dopen_vers == 2
#define H5Dopen H5Dopen2
#else
#error "H5Dopen has no such version"
#endif

#if defined(H5E_auto_t_vers)
#elif H5_API_RELEASE_ <= 16
#define H5E_auto_t_vers 1
#else
#define H5E_auto_t_vers 2
#endif
#if H5E_auto_t_vers == 1
#define H5E_auto_t H5E_auto1_t
#elif H5E_auto_t_vers == 2
#define H5E_auto_t H5E_auto2_t
#else
#error "H5E_auto_t has no such version"
#endif

#if defined(H5Eclear_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Eclear_vers 1
#else
#define H5Eclear_vers 2
#endif
#if H5Eclear_vers == 1
#define H5Eclear H5Eclear1
#elif H5Eclear_vers == 2
#define H5Eclear H5Eclear2
#else
#error "H5Eclear has no such version"
#endif

#if defined(H5Eget_auto_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Eget_auto_vers 1
#else
#define H5Eget_auto_vers 2
#endif
#if H5Eget_auto_vers == 1
#define H5Eget_auto H5Eget_auto1
#elif H5Eget_auto_vers == 2
#define H5Eget_auto H5Eget_auto2
#else
#error "H5Eget_auto has no such version"
#endif

#if defined(H5Eprint_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Eprint_vers 1
#else
#define H5Eprint_vers 2
#endif
#if H5Eprint_vers == 1
#define H5Eprint H5Eprint1
#elif H5Eprint_vers == 2
#define H5Eprint H5Eprint2
#else
#error "H5Eprint has no such version"
#endif

#if defined(H5Epush_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Epush_vers 1
#else
#define H5Epush_vers 2
#endif
#if H5Epush_vers == 1
#define H5Epush H5Epush1
#elif H5Epush_vers == 2
#define H5Epush H5Epush2
#else
#error "H5Epush has no such version"
#endif

#if defined(H5Eset_auto_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Eset_auto_vers 1
#else
#define H5Eset_auto_vers 2
#endif
#if H5Eset_auto_vers == 1
#define H5Eset_auto H5Eset_auto1
#elif H5Eset_auto_vers == 2
#define H5Eset_auto H5Eset_auto2
#else
#error "H5Eset_auto has no such version"
#endif

#if defined(H5Ewalk_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Ewalk_vers 1
#else
#define H5Ewalk_vers 2
#endif
#if H5Ewalk_vers == 1
#define H5E_error_t H5E_error1_t
#define H5E_walk_t H5E_walk1_t
#define H5Ewalk H5Ewalk1
#elif H5Ewalk_vers == 2
#define H5E_error_t H5E_error2_t
#define H5E_walk_t H5E_walk2_t
#define H5Ewalk H5Ewalk2
#else
#error "H5Ewalk has no such version"
#endif

#if defined(H5Gcreate_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Gcreate_vers 1
#else
#define H5Gcreate_vers 2
#endif
#if H5Gcreate_vers == 1
#define H5Gcreate H5Gcreate1
#elif H5Gcreate_vers == 2
#define H5Gcreate H5Gcreate2
#else
#error "H5Gcreate has no such version"
#endif

#if defined(H5Gopen_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Gopen_vers 1
#else
#define H5Gopen_vers 2
#endif
#if H5Gopen_vers == 1
#define H5Gopen H5Gopen1
#elif H5Gopen_vers == 2
#define H5Gopen H5Gopen2
#else
#error "H5Gopen has no such version"
#endif

#if defined(H5Pget_filter_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Pget_filter_vers 1
#else
#define H5Pget_filter_vers 2
#endif
#if H5Pget_filter_vers == 1
#define H5Pget_filter H5Pget_filter1
#elif H5Pget_filter_vers == 2
#define H5Pget_filter H5Pget_filter2
#else
#error "H5Pget_filter has no such version"
#endif

#if defined(H5Pget_filter_by_id_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Pget_filter_by_id_vers 1
#else
#define H5Pget_filter_by_id_vers 2
#endif
#if H5Pget_filter_by_id_vers == 1
#define H5Pget_filter_by_id H5Pget_filter_by_id1
#elif H5Pget_filter_by_id_vers == 2
#define H5Pget_filter_by_id H5Pget_filter_by_id2
#else
#error "H5Pget_filter_by_id has no such version"
#endif

#if defined(H5Pinsert_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Pinsert_vers 1
#else
#define H5Pinsert_vers 2
#endif
#if H5Pinsert_vers == 1
#define H5Pinsert H5Pinsert1
#elif H5Pinsert_vers == 2
#define H5Pinsert H5Pinsert2
#else
#error "H5Pinsert has no such version"
#endif

#if defined(H5Pregister_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Pregister_vers 1
#else
#define H5Pregister_vers 2
#endif
#if H5Pregister_vers == 1
#define H5Pregister H5Pregister1
#elif H5Pregister_vers == 2
#define H5Pregister H5Pregister2
#else
#error "H5Pregister has no such version"
#endif

#if defined(H5Rget_obj_type_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Rget_obj_type_vers 1
#else
#define H5Rget_obj_type_vers 2
#endif
#if H5Rget_obj_type_vers == 1
#define H5Rget_obj_type H5Rget_obj_type1
#elif H5Rget_obj_type_vers == 2
#define H5Rget_obj_type H5Rget_obj_type2
#else
#error "H5Rget_obj_type has no such version"
#endif

#if defined(H5Tarray_create_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Tarray_create_vers 1
#else
#define H5Tarray_create_vers 2
#endif
#if H5Tarray_create_vers == 1
#define H5Tarray_create H5Tarray_create1
#elif H5Tarray_create_vers == 2
#define H5Tarray_create H5Tarray_create2
#else
#error "H5Tarray_create has no such version"
#endif

#if defined(H5Tcommit_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Tcommit_vers 1
#else
#define H5Tcommit_vers 2
#endif
#if H5Tcommit_vers == 1
#define H5Tcommit H5Tcommit1
#elif H5Tcommit_vers == 2
#define H5Tcommit H5Tcommit2
#else
#error "H5Tcommit has no such version"
#endif

#if defined(H5Tget_array_dims_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Tget_array_dims_vers 1
#else
#define H5Tget_array_dims_vers 2
#endif
#if H5Tget_array_dims_vers == 1
#define H5Tget_array_dims H5Tget_array_dims1
#elif H5Tget_array_dims_vers == 2
#define H5Tget_array_dims H5Tget_array_dims2
#else
#error "H5Tget_array_dims has no such version"
#endif

#if defined(H5Topen_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Topen_vers 1
#else
#define H5Topen_vers 2
#endif
#if H5Topen_vers == 1
#define H5Topen H5Topen1
#elif H5Topen_vers == 2
#define H5Topen H5Topen2
#else
#error "H5Topen has no such version"
#endif

#if defined(H5Z_class_t_vers)
#elif H5_API_RELEASE_ <= 16
#define H5Z_class_t_vers 1
#else
#define H5Z_class_t_vers 2
#endif
#if H5Z_class_t_vers == 1
#define H5Z_class_t H5Z_class1_t
#elif H5Z_class_t_vers == 2
#define H5Z_class_t H5Z_class2_t
#else
#error "H5Z_class_t has no such version"
#endif

#if defined(H5Fget_info_vers)
#elif H5_API_RELEASE_ <= 18
#define H5Fget_info_vers 1
#else
#define H5Fget_info_vers 2
#endif
#if H5Fget_info_vers == 1
#define H5F_info_t H5F_info1_t
#define H5Fget_info H5Fget_info1
#elif H5Fget_info_vers == 2
#define H5F_info_t H5F_info2_t
#define H5Fget_info H5Fget_info2
#else
#error "H5Fget_info has no such version"
#endif

#if defined(H5Rdereference_vers)
#elif H5_API_RELEASE_ <= 18
#define H5Rdereference_vers 1
#else
#define H5Rdereference_vers 2
#endif
#if H5Rdereference_vers == 1
#define H5Rdereference H5Rdereference1
#elif H5Rdereference_vers == 2
#define H5Rdereference H5Rdereference2
#else
#error "H5Rdereference has no such version"
#endif

#if defined(H5Lget_info_vers)
#elif H5_API_RELEASE_ <= 110
#define H5Lget_info_vers 1
#else
#define H5Lget_info_vers 2
#endif
#if H5Lget_info_vers == 1
#define H5L_info_t H5L_info1_t
#define H5Lget_info H5Lget_info1
#elif H5Lget_info_vers == 2
#define H5L_info_t H5L_info2_t
#define H5Lget_info H5Lget_info2
#else
#error "H5Lget_info has no such version"
#endif

#if defined(H5Lget_info_by_idx_vers)
#elif H5_API_RELEASE_ <= 110
#define H5Lget_info_by_idx_vers 1
#else
#define H5Lget_info_by_idx_vers 2
#endif
#if H5Lget_info_by_idx_vers == 1
#define H5Lget_info_by_idx H5Lget_info_by_idx1
#elif H5Lget_info_by_idx_vers == 2
#define H5Lget_info_by_idx H5Lget_info_by_idx2
#else
#error "H5Lget_info_by_idx has no such version"
#endif

#if defined(H5Literate_vers)
#elif H5_API_RELEASE_ <= 110
#define H5Literate_vers 1
#else
#define H5Literate_vers 2
#endif
#if H5Literate_vers == 1
#define H5L_iterate_t H5L_iterate1_t
#define H5Literate H5Literate1
#elif H5Literate_vers == 2
#define H5L_iterate_t H5L_iterate2_t
#define H5Literate H5Literate2
#else
#error "H5Literate has no such version"
#endif

#if defined(H5Literate_by_name_vers)
#elif H5_API_RELEASE_ <= 110
#define H5Literate_by_name_vers 1
#else
#define H5Literate_by_name_vers 2
#endif
#if H5Literate_by_name_vers == 1
#define H5Literate_by_name H5Literate_by_name1
#elif H5Literate_by_name_vers == 2
#define H5Literate_by_name H5Literate_by_name2
#else
#error "H5Literate_by_name has no such version"
#endif

#if defined(H5Lvisit_vers)
#elif H5_API_RELEASE_ <= 110
#define H5Lvisit_vers 1
#else
#define H5Lvisit_vers 2
#endif
#if H5Lvisit_vers == 1
#define H5Lvisit H5Lvisit1
#elif H5Lvisit_vers == 2
#define H5Lvisit H5Lvisit2
#else
#error "H5Lvisit has no such version"
#endif

#if defined(H5Lvisit_by_name_vers)
#elif H5_API_RELEASE_ <= 110
#define H5Lvisit_by_name_vers 1
#else
#define H5Lvisit_by_name_vers 2
#endif
#if H5Lvisit_by_name_vers == 1
#define H5Lvisit_by_name H5Lvisit_by_name1
#elif H5Lvisit_by_name_vers == 2
#define H5Lvisit_by_name H5Lvisit_by_name2
#else
#error "H5Lvisit_by_name has no such version"
#endif

#if defined(H5O_info_t_vers)
#elif H5_API_RELEASE_ <= 110
#define H5O_info_t_vers 1
#else
#define H5O_info_t_vers 2
#endif
#if H5O_info_t_vers == 1
#define H5O_info_t H5O_info1_t
#elif H5O_info_t_vers == 2
#define H5O_info_t H5O_info2_t
#else
#error "H5O_info_t has no such version"
#endif

#if defined(H5O_iterate_t_vers)
#elif H5_API_RELEASE_ <= 110
#define H5O_iterate_t_vers 1
#else
#define H5O_iterate_t_vers 2
#endif
#if H5O_iterate_t_vers == 1
#define H5O_iterate_t H5O_iterate1_t
#elif H5O_iterate_t_vers == 2
#define H5O_iterate_t H5O_iterate2_t
#else
#error "H5O_iterate_t has no such version"
#endif

#if defined(H5Pencode_vers)
#elif H5_API_RELEASE_ <= 110
#define H5Pencode_vers 1
#else
#define H5Pencode_vers 2
#endif
#if H5Pencode_vers == 1
#define H5Pencode H5Pencode1
#elif H5Pencode_vers == 2
#define H5Pencode H5Pencode2
#else
#error "H5Pencode has no such version"
#endif

#if defined(H5Sencode_vers)
#elif H5_API_RELEASE_ <= 110
#define H5Sencode_vers 1
#else
#define H5Sencode_vers 2
#endif
#if H5Sencode_vers == 1
#define H5Sencode H5Sencode1
#elif H5Sencode_vers == 2
#define H5Sencode H5Sencode2
#else
#error "H5Sencode has no such version"
#endif

#if defined(H5Oget_info_vers)
#elif H5_API_RELEASE_ <= 110
#define H5Oget_info_vers 1
#else
#define H5Oget_info_vers 3
#endif
#if H5Oget_info_vers == 1
#define H5Oget_info H5Oget_info1
#elif H5Oget_info_vers == 2
#define H5Oget_info H5Oget_info2
#elif H5Oget_info_vers == 3
#define H5Oget_info H5Oget_info3
#else
#error "H5Oget_info has no such version"
#endif

#if defined(H5Oget_info_by_idx_vers)
#elif H5_API_RELEASE_ <= 110
#define H5Oget_info_by_idx_vers 1
#else
#define H5Oget_info_by_idx_vers 3
#endif
#if H5Oget_info_by_idx_vers == 1
#define H5Oget_info_by_idx H5Oget_info_by_idx1
#elif H5Oget_info_by_idx_vers == 2
#define H5Oget_info_by_idx H5Oget_info_by_idx2
#elif H5Oget_info_by_idx_vers == 3
#define H5Oget_info_by_idx H5Oget_info_by_idx3
#else
#error "H5Oget_info_by_idx has no such version"
#endif

#if defined(H5Oget_info_by_name_vers)
#elif H5_API_RELEASE_ <= 110
#define H5Oget_info_by_name_vers 1
#else
#define H5Oget_info_by_name_vers 3
#endif
#if H5Oget_info_by_name_vers == 1
#define H5Oget_info_by_name H5Oget_info_by_name1
#elif H5Oget_info_by_name_vers == 2
#define H5Oget_info_by_name H5Oget_info_by_name2
#elif H5Oget_info_by_name_vers == 3
#define H5Oget_info_by_name H5Oget_info_by_name3
#else
#error "H5Oget_info_by_name has no such version"
#endif

#if defined(H5Ovisit_vers)
#elif H5_API_RELEASE_ <= 110
#define H5Ovisit_vers 1
#else
#define H5Ovisit_vers 3
#endif
#if H5Ovisit_vers == 1
#define H5Ovisit H5Ovisit1
#elif H5Ovisit_vers == 2
#define H5Ovisit H5Ovisit2
#elif H5Ovisit_vers == 3
#define H5Ovisit H5Ovisit3
#else
#error "H5Ovisit has no such version"
#endif

#if defined(H5Ovisit_by_name_vers)
#elif H5_API_RELEASE_ <= 110
#define H5Ovisit_by_name_vers 1
#else
#define H5Ovisit_by_name_vers 3
#endif
#if H5Ovisit_by_name_vers == 1
#define H5Ovisit_by_name H5Ovisit_by_name1
#elif H5Ovisit_by_name_vers == 2
#define H5Ovisit_by_name H5Ovisit_by_name2
#elif H5Ovisit_by_name_vers == 3
#define H5Ovisit_by_name H5Ovisit_by_name3
#else
#error "H5Ovisit_by_name has no such version"
#endif

#if defined(H5Dread_chunk_vers)
#elif H5_API_RELEASE_ <= 114
#define H5Dread_chunk_vers 1
#else
#define H5Dread_chunk_vers 2
#endif
#if H5Dread_chunk_vers == 1
#define H5Dread_chunk H5Dread_chunk1
#elif H5Dread_chunk_vers == 2
#define H5Dread_chunk H5Dread_chunk2
#else
#error "H5Dread_chunk has no such version"
#endif

#if defined(H5Iregister_type_vers)
#elif H5_API_RELEASE_ <= 114
#define H5Iregister_type_vers 1
#else
#define H5Iregister_type_vers 2
#endif
#if H5Iregister_type_vers == 1
#define H5Iregister_type H5Iregister_type1
#elif H5Iregister_type_vers == 2
#define H5Iregister_type H5Iregister_type2
#else
#error "H5Iregister_type has no such version"
#endif

#if defined(H5Tdecode_vers)
#elif H5_API_RELEASE_ <= 114
#define H5Tdecode_vers 1
#else
#define H5Tdecode_vers 2
#endif
#if H5Tdecode_vers == 1
#define H5Tdecode H5Tdecode1
#elif H5Tdecode_vers == 2
#define H5Tdecode H5Tdecode2
#else
#error "H5Tdecode has no such version"
#endif

#endif
