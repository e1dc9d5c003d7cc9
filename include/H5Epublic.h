/* Part of h5x. Written by `cargo xtask headers`: do not edit. */
#ifndef H5Epublic_H
#define H5Epublic_H

#include "hdf5.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Stands for the calling thread's stack. */
#define H5E_DEFAULT 0

extern hid_t H5E_ARGS_g;
#define H5E_ARGS (H5OPEN H5E_ARGS_g)
extern hid_t H5E_ATTR_g;
#define H5E_ATTR (H5OPEN H5E_ATTR_g)
extern hid_t H5E_BTREE_g;
#define H5E_BTREE (H5OPEN H5E_BTREE_g)
extern hid_t H5E_CACHE_g;
#define H5E_CACHE (H5OPEN H5E_CACHE_g)
extern hid_t H5E_CONTEXT_g;
#define H5E_CONTEXT (H5OPEN H5E_CONTEXT_g)
extern hid_t H5E_DATASET_g;
#define H5E_DATASET (H5OPEN H5E_DATASET_g)
extern hid_t H5E_DATASPACE_g;
#define H5E_DATASPACE (H5OPEN H5E_DATASPACE_g)
extern hid_t H5E_DATATYPE_g;
#define H5E_DATATYPE (H5OPEN H5E_DATATYPE_g)
extern hid_t H5E_EARRAY_g;
#define H5E_EARRAY (H5OPEN H5E_EARRAY_g)
extern hid_t H5E_EFL_g;
#define H5E_EFL (H5OPEN H5E_EFL_g)
extern hid_t H5E_ERROR_g;
#define H5E_ERROR (H5OPEN H5E_ERROR_g)
extern hid_t H5E_EVENTSET_g;
#define H5E_EVENTSET (H5OPEN H5E_EVENTSET_g)
extern hid_t H5E_FARRAY_g;
#define H5E_FARRAY (H5OPEN H5E_FARRAY_g)
extern hid_t H5E_FILE_g;
#define H5E_FILE (H5OPEN H5E_FILE_g)
extern hid_t H5E_FSPACE_g;
#define H5E_FSPACE (H5OPEN H5E_FSPACE_g)
extern hid_t H5E_FUNC_g;
#define H5E_FUNC (H5OPEN H5E_FUNC_g)
extern hid_t H5E_HEAP_g;
#define H5E_HEAP (H5OPEN H5E_HEAP_g)
extern hid_t H5E_ID_g;
#define H5E_ID (H5OPEN H5E_ID_g)
extern hid_t H5E_INTERNAL_g;
#define H5E_INTERNAL (H5OPEN H5E_INTERNAL_g)
extern hid_t H5E_IO_g;
#define H5E_IO (H5OPEN H5E_IO_g)
extern hid_t H5E_LIB_g;
#define H5E_LIB (H5OPEN H5E_LIB_g)
extern hid_t H5E_LINK_g;
#define H5E_LINK (H5OPEN H5E_LINK_g)
extern hid_t H5E_MAP_g;
#define H5E_MAP (H5OPEN H5E_MAP_g)
extern hid_t H5E_NONE_MAJOR_g;
#define H5E_NONE_MAJOR (H5OPEN H5E_NONE_MAJOR_g)
extern hid_t H5E_OHDR_g;
#define H5E_OHDR (H5OPEN H5E_OHDR_g)
extern hid_t H5E_PAGEBUF_g;
#define H5E_PAGEBUF (H5OPEN H5E_PAGEBUF_g)
extern hid_t H5E_PLINE_g;
#define H5E_PLINE (H5OPEN H5E_PLINE_g)
extern hid_t H5E_PLIST_g;
#define H5E_PLIST (H5OPEN H5E_PLIST_g)
extern hid_t H5E_PLUGIN_g;
#define H5E_PLUGIN (H5OPEN H5E_PLUGIN_g)
extern hid_t H5E_REFERENCE_g;
#define H5E_REFERENCE (H5OPEN H5E_REFERENCE_g)
extern hid_t H5E_RESOURCE_g;
#define H5E_RESOURCE (H5OPEN H5E_RESOURCE_g)
extern hid_t H5E_RS_g;
#define H5E_RS (H5OPEN H5E_RS_g)
extern hid_t H5E_RTREE_g;
#define H5E_RTREE (H5OPEN H5E_RTREE_g)
extern hid_t H5E_SLIST_g;
#define H5E_SLIST (H5OPEN H5E_SLIST_g)
extern hid_t H5E_SOHM_g;
#define H5E_SOHM (H5OPEN H5E_SOHM_g)
extern hid_t H5E_STORAGE_g;
#define H5E_STORAGE (H5OPEN H5E_STORAGE_g)
extern hid_t H5E_SYM_g;
#define H5E_SYM (H5OPEN H5E_SYM_g)
extern hid_t H5E_THREADSAFE_g;
#define H5E_THREADSAFE (H5OPEN H5E_THREADSAFE_g)
extern hid_t H5E_TST_g;
#define H5E_TST (H5OPEN H5E_TST_g)
extern hid_t H5E_VFL_g;
#define H5E_VFL (H5OPEN H5E_VFL_g)
extern hid_t H5E_VOL_g;
#define H5E_VOL (H5OPEN H5E_VOL_g)
extern hid_t H5E_ALIGNMENT_g;
#define H5E_ALIGNMENT (H5OPEN H5E_ALIGNMENT_g)
extern hid_t H5E_ALREADYEXISTS_g;
#define H5E_ALREADYEXISTS (H5OPEN H5E_ALREADYEXISTS_g)
extern hid_t H5E_ALREADYINIT_g;
#define H5E_ALREADYINIT (H5OPEN H5E_ALREADYINIT_g)
extern hid_t H5E_BADFILE_g;
#define H5E_BADFILE (H5OPEN H5E_BADFILE_g)
extern hid_t H5E_BADGROUP_g;
#define H5E_BADGROUP (H5OPEN H5E_BADGROUP_g)
extern hid_t H5E_BADID_g;
#define H5E_BADID (H5OPEN H5E_BADID_g)
extern hid_t H5E_BADITER_g;
#define H5E_BADITER (H5OPEN H5E_BADITER_g)
extern hid_t H5E_BADMESG_g;
#define H5E_BADMESG (H5OPEN H5E_BADMESG_g)
extern hid_t H5E_BADRANGE_g;
#define H5E_BADRANGE (H5OPEN H5E_BADRANGE_g)
extern hid_t H5E_BADSELECT_g;
#define H5E_BADSELECT (H5OPEN H5E_BADSELECT_g)
extern hid_t H5E_BADSIZE_g;
#define H5E_BADSIZE (H5OPEN H5E_BADSIZE_g)
extern hid_t H5E_BADTYPE_g;
#define H5E_BADTYPE (H5OPEN H5E_BADTYPE_g)
extern hid_t H5E_BADVALUE_g;
#define H5E_BADVALUE (H5OPEN H5E_BADVALUE_g)
extern hid_t H5E_CALLBACK_g;
#define H5E_CALLBACK (H5OPEN H5E_CALLBACK_g)
extern hid_t H5E_CANAPPLY_g;
#define H5E_CANAPPLY (H5OPEN H5E_CANAPPLY_g)
extern hid_t H5E_CANTALLOC_g;
#define H5E_CANTALLOC (H5OPEN H5E_CANTALLOC_g)
extern hid_t H5E_CANTAPPEND_g;
#define H5E_CANTAPPEND (H5OPEN H5E_CANTAPPEND_g)
extern hid_t H5E_CANTATTACH_g;
#define H5E_CANTATTACH (H5OPEN H5E_CANTATTACH_g)
extern hid_t H5E_CANTCANCEL_g;
#define H5E_CANTCANCEL (H5OPEN H5E_CANTCANCEL_g)
extern hid_t H5E_CANTCLEAN_g;
#define H5E_CANTCLEAN (H5OPEN H5E_CANTCLEAN_g)
extern hid_t H5E_CANTCLIP_g;
#define H5E_CANTCLIP (H5OPEN H5E_CANTCLIP_g)
extern hid_t H5E_CANTCLOSEFILE_g;
#define H5E_CANTCLOSEFILE (H5OPEN H5E_CANTCLOSEFILE_g)
extern hid_t H5E_CANTCLOSEOBJ_g;
#define H5E_CANTCLOSEOBJ (H5OPEN H5E_CANTCLOSEOBJ_g)
extern hid_t H5E_CANTCOMPARE_g;
#define H5E_CANTCOMPARE (H5OPEN H5E_CANTCOMPARE_g)
extern hid_t H5E_CANTCOMPUTE_g;
#define H5E_CANTCOMPUTE (H5OPEN H5E_CANTCOMPUTE_g)
extern hid_t H5E_CANTCONVERT_g;
#define H5E_CANTCONVERT (H5OPEN H5E_CANTCONVERT_g)
extern hid_t H5E_CANTCOPY_g;
#define H5E_CANTCOPY (H5OPEN H5E_CANTCOPY_g)
extern hid_t H5E_CANTCORK_g;
#define H5E_CANTCORK (H5OPEN H5E_CANTCORK_g)
extern hid_t H5E_CANTCOUNT_g;
#define H5E_CANTCOUNT (H5OPEN H5E_CANTCOUNT_g)
extern hid_t H5E_CANTCREATE_g;
#define H5E_CANTCREATE (H5OPEN H5E_CANTCREATE_g)
extern hid_t H5E_CANTDEC_g;
#define H5E_CANTDEC (H5OPEN H5E_CANTDEC_g)
extern hid_t H5E_CANTDECODE_g;
#define H5E_CANTDECODE (H5OPEN H5E_CANTDECODE_g)
extern hid_t H5E_CANTDELETE_g;
#define H5E_CANTDELETE (H5OPEN H5E_CANTDELETE_g)
extern hid_t H5E_CANTDELETEFILE_g;
#define H5E_CANTDELETEFILE (H5OPEN H5E_CANTDELETEFILE_g)
extern hid_t H5E_CANTDEPEND_g;
#define H5E_CANTDEPEND (H5OPEN H5E_CANTDEPEND_g)
extern hid_t H5E_CANTDIRTY_g;
#define H5E_CANTDIRTY (H5OPEN H5E_CANTDIRTY_g)
extern hid_t H5E_CANTENCODE_g;
#define H5E_CANTENCODE (H5OPEN H5E_CANTENCODE_g)
extern hid_t H5E_CANTEXPUNGE_g;
#define H5E_CANTEXPUNGE (H5OPEN H5E_CANTEXPUNGE_g)
extern hid_t H5E_CANTEXTEND_g;
#define H5E_CANTEXTEND (H5OPEN H5E_CANTEXTEND_g)
extern hid_t H5E_CANTFILTER_g;
#define H5E_CANTFILTER (H5OPEN H5E_CANTFILTER_g)
extern hid_t H5E_CANTFIND_g;
#define H5E_CANTFIND (H5OPEN H5E_CANTFIND_g)
extern hid_t H5E_CANTFLUSH_g;
#define H5E_CANTFLUSH (H5OPEN H5E_CANTFLUSH_g)
extern hid_t H5E_CANTFREE_g;
#define H5E_CANTFREE (H5OPEN H5E_CANTFREE_g)
extern hid_t H5E_CANTGATHER_g;
#define H5E_CANTGATHER (H5OPEN H5E_CANTGATHER_g)
extern hid_t H5E_CANTGC_g;
#define H5E_CANTGC (H5OPEN H5E_CANTGC_g)
extern hid_t H5E_CANTGET_g;
#define H5E_CANTGET (H5OPEN H5E_CANTGET_g)
extern hid_t H5E_CANTGETSIZE_g;
#define H5E_CANTGETSIZE (H5OPEN H5E_CANTGETSIZE_g)
extern hid_t H5E_CANTINC_g;
#define H5E_CANTINC (H5OPEN H5E_CANTINC_g)
extern hid_t H5E_CANTINIT_g;
#define H5E_CANTINIT (H5OPEN H5E_CANTINIT_g)
extern hid_t H5E_CANTINS_g;
#define H5E_CANTINS (H5OPEN H5E_CANTINS_g)
extern hid_t H5E_CANTINSERT_g;
#define H5E_CANTINSERT (H5OPEN H5E_CANTINSERT_g)
extern hid_t H5E_CANTLIST_g;
#define H5E_CANTLIST (H5OPEN H5E_CANTLIST_g)
extern hid_t H5E_CANTLOAD_g;
#define H5E_CANTLOAD (H5OPEN H5E_CANTLOAD_g)
extern hid_t H5E_CANTLOCK_g;
#define H5E_CANTLOCK (H5OPEN H5E_CANTLOCK_g)
extern hid_t H5E_CANTLOCKFILE_g;
#define H5E_CANTLOCKFILE (H5OPEN H5E_CANTLOCKFILE_g)
extern hid_t H5E_CANTMARKCLEAN_g;
#define H5E_CANTMARKCLEAN (H5OPEN H5E_CANTMARKCLEAN_g)
extern hid_t H5E_CANTMARKDIRTY_g;
#define H5E_CANTMARKDIRTY (H5OPEN H5E_CANTMARKDIRTY_g)
extern hid_t H5E_CANTMARKSERIALIZED_g;
#define H5E_CANTMARKSERIALIZED (H5OPEN H5E_CANTMARKSERIALIZED_g)
extern hid_t H5E_CANTMARKUNSERIALIZED_g;
#define H5E_CANTMARKUNSERIALIZED (H5OPEN H5E_CANTMARKUNSERIALIZED_g)
extern hid_t H5E_CANTMERGE_g;
#define H5E_CANTMERGE (H5OPEN H5E_CANTMERGE_g)
extern hid_t H5E_CANTMODIFY_g;
#define H5E_CANTMODIFY (H5OPEN H5E_CANTMODIFY_g)
extern hid_t H5E_CANTMOVE_g;
#define H5E_CANTMOVE (H5OPEN H5E_CANTMOVE_g)
extern hid_t H5E_CANTNEXT_g;
#define H5E_CANTNEXT (H5OPEN H5E_CANTNEXT_g)
extern hid_t H5E_CANTNOTIFY_g;
#define H5E_CANTNOTIFY (H5OPEN H5E_CANTNOTIFY_g)
extern hid_t H5E_CANTOPENFILE_g;
#define H5E_CANTOPENFILE (H5OPEN H5E_CANTOPENFILE_g)
extern hid_t H5E_CANTOPENOBJ_g;
#define H5E_CANTOPENOBJ (H5OPEN H5E_CANTOPENOBJ_g)
extern hid_t H5E_CANTOPERATE_g;
#define H5E_CANTOPERATE (H5OPEN H5E_CANTOPERATE_g)
extern hid_t H5E_CANTPACK_g;
#define H5E_CANTPACK (H5OPEN H5E_CANTPACK_g)
extern hid_t H5E_CANTPIN_g;
#define H5E_CANTPIN (H5OPEN H5E_CANTPIN_g)
extern hid_t H5E_CANTPROTECT_g;
#define H5E_CANTPROTECT (H5OPEN H5E_CANTPROTECT_g)
extern hid_t H5E_CANTPUT_g;
#define H5E_CANTPUT (H5OPEN H5E_CANTPUT_g)
extern hid_t H5E_CANTRECV_g;
#define H5E_CANTRECV (H5OPEN H5E_CANTRECV_g)
extern hid_t H5E_CANTREDISTRIBUTE_g;
#define H5E_CANTREDISTRIBUTE (H5OPEN H5E_CANTREDISTRIBUTE_g)
extern hid_t H5E_CANTREGISTER_g;
#define H5E_CANTREGISTER (H5OPEN H5E_CANTREGISTER_g)
extern hid_t H5E_CANTRELEASE_g;
#define H5E_CANTRELEASE (H5OPEN H5E_CANTRELEASE_g)
extern hid_t H5E_CANTREMOVE_g;
#define H5E_CANTREMOVE (H5OPEN H5E_CANTREMOVE_g)
extern hid_t H5E_CANTRENAME_g;
#define H5E_CANTRENAME (H5OPEN H5E_CANTRENAME_g)
extern hid_t H5E_CANTRESET_g;
#define H5E_CANTRESET (H5OPEN H5E_CANTRESET_g)
extern hid_t H5E_CANTRESIZE_g;
#define H5E_CANTRESIZE (H5OPEN H5E_CANTRESIZE_g)
extern hid_t H5E_CANTRESTORE_g;
#define H5E_CANTRESTORE (H5OPEN H5E_CANTRESTORE_g)
extern hid_t H5E_CANTREVIVE_g;
#define H5E_CANTREVIVE (H5OPEN H5E_CANTREVIVE_g)
extern hid_t H5E_CANTSELECT_g;
#define H5E_CANTSELECT (H5OPEN H5E_CANTSELECT_g)
extern hid_t H5E_CANTSERIALIZE_g;
#define H5E_CANTSERIALIZE (H5OPEN H5E_CANTSERIALIZE_g)
extern hid_t H5E_CANTSET_g;
#define H5E_CANTSET (H5OPEN H5E_CANTSET_g)
extern hid_t H5E_CANTSHRINK_g;
#define H5E_CANTSHRINK (H5OPEN H5E_CANTSHRINK_g)
extern hid_t H5E_CANTSORT_g;
#define H5E_CANTSORT (H5OPEN H5E_CANTSORT_g)
extern hid_t H5E_CANTSPLIT_g;
#define H5E_CANTSPLIT (H5OPEN H5E_CANTSPLIT_g)
extern hid_t H5E_CANTSWAP_g;
#define H5E_CANTSWAP (H5OPEN H5E_CANTSWAP_g)
extern hid_t H5E_CANTTAG_g;
#define H5E_CANTTAG (H5OPEN H5E_CANTTAG_g)
extern hid_t H5E_CANTUNCORK_g;
#define H5E_CANTUNCORK (H5OPEN H5E_CANTUNCORK_g)
extern hid_t H5E_CANTUNDEPEND_g;
#define H5E_CANTUNDEPEND (H5OPEN H5E_CANTUNDEPEND_g)
extern hid_t H5E_CANTUNLOCK_g;
#define H5E_CANTUNLOCK (H5OPEN H5E_CANTUNLOCK_g)
extern hid_t H5E_CANTUNLOCKFILE_g;
#define H5E_CANTUNLOCKFILE (H5OPEN H5E_CANTUNLOCKFILE_g)
extern hid_t H5E_CANTUNPIN_g;
#define H5E_CANTUNPIN (H5OPEN H5E_CANTUNPIN_g)
extern hid_t H5E_CANTUNPROTECT_g;
#define H5E_CANTUNPROTECT (H5OPEN H5E_CANTUNPROTECT_g)
extern hid_t H5E_CANTUNSERIALIZE_g;
#define H5E_CANTUNSERIALIZE (H5OPEN H5E_CANTUNSERIALIZE_g)
extern hid_t H5E_CANTUPDATE_g;
#define H5E_CANTUPDATE (H5OPEN H5E_CANTUPDATE_g)
extern hid_t H5E_CANTWAIT_g;
#define H5E_CANTWAIT (H5OPEN H5E_CANTWAIT_g)
extern hid_t H5E_CLOSEERROR_g;
#define H5E_CLOSEERROR (H5OPEN H5E_CLOSEERROR_g)
extern hid_t H5E_COMPLEN_g;
#define H5E_COMPLEN (H5OPEN H5E_COMPLEN_g)
extern hid_t H5E_DUPCLASS_g;
#define H5E_DUPCLASS (H5OPEN H5E_DUPCLASS_g)
extern hid_t H5E_EXISTS_g;
#define H5E_EXISTS (H5OPEN H5E_EXISTS_g)
extern hid_t H5E_FCNTL_g;
#define H5E_FCNTL (H5OPEN H5E_FCNTL_g)
extern hid_t H5E_FILEEXISTS_g;
#define H5E_FILEEXISTS (H5OPEN H5E_FILEEXISTS_g)
extern hid_t H5E_FILEOPEN_g;
#define H5E_FILEOPEN (H5OPEN H5E_FILEOPEN_g)
extern hid_t H5E_INCONSISTENTSTATE_g;
#define H5E_INCONSISTENTSTATE (H5OPEN H5E_INCONSISTENTSTATE_g)
extern hid_t H5E_LINKCOUNT_g;
#define H5E_LINKCOUNT (H5OPEN H5E_LINKCOUNT_g)
extern hid_t H5E_LOGGING_g;
#define H5E_LOGGING (H5OPEN H5E_LOGGING_g)
extern hid_t H5E_MOUNT_g;
#define H5E_MOUNT (H5OPEN H5E_MOUNT_g)
extern hid_t H5E_MPI_g;
#define H5E_MPI (H5OPEN H5E_MPI_g)
extern hid_t H5E_MPIERRSTR_g;
#define H5E_MPIERRSTR (H5OPEN H5E_MPIERRSTR_g)
extern hid_t H5E_NLINKS_g;
#define H5E_NLINKS (H5OPEN H5E_NLINKS_g)
extern hid_t H5E_NOENCODER_g;
#define H5E_NOENCODER (H5OPEN H5E_NOENCODER_g)
extern hid_t H5E_NOFILTER_g;
#define H5E_NOFILTER (H5OPEN H5E_NOFILTER_g)
extern hid_t H5E_NOIDS_g;
#define H5E_NOIDS (H5OPEN H5E_NOIDS_g)
extern hid_t H5E_NONE_MINOR_g;
#define H5E_NONE_MINOR (H5OPEN H5E_NONE_MINOR_g)
extern hid_t H5E_NOSPACE_g;
#define H5E_NOSPACE (H5OPEN H5E_NOSPACE_g)
extern hid_t H5E_NOTCACHED_g;
#define H5E_NOTCACHED (H5OPEN H5E_NOTCACHED_g)
extern hid_t H5E_NOTFOUND_g;
#define H5E_NOTFOUND (H5OPEN H5E_NOTFOUND_g)
extern hid_t H5E_NOTHDF5_g;
#define H5E_NOTHDF5 (H5OPEN H5E_NOTHDF5_g)
extern hid_t H5E_NOTREGISTERED_g;
#define H5E_NOTREGISTERED (H5OPEN H5E_NOTREGISTERED_g)
extern hid_t H5E_NO_INDEPENDENT_g;
#define H5E_NO_INDEPENDENT (H5OPEN H5E_NO_INDEPENDENT_g)
extern hid_t H5E_OBJOPEN_g;
#define H5E_OBJOPEN (H5OPEN H5E_OBJOPEN_g)
extern hid_t H5E_OPENERROR_g;
#define H5E_OPENERROR (H5OPEN H5E_OPENERROR_g)
extern hid_t H5E_OVERFLOW_g;
#define H5E_OVERFLOW (H5OPEN H5E_OVERFLOW_g)
extern hid_t H5E_PATH_g;
#define H5E_PATH (H5OPEN H5E_PATH_g)
extern hid_t H5E_PROTECT_g;
#define H5E_PROTECT (H5OPEN H5E_PROTECT_g)
extern hid_t H5E_READERROR_g;
#define H5E_READERROR (H5OPEN H5E_READERROR_g)
extern hid_t H5E_SEEKERROR_g;
#define H5E_SEEKERROR (H5OPEN H5E_SEEKERROR_g)
extern hid_t H5E_SETDISALLOWED_g;
#define H5E_SETDISALLOWED (H5OPEN H5E_SETDISALLOWED_g)
extern hid_t H5E_SETLOCAL_g;
#define H5E_SETLOCAL (H5OPEN H5E_SETLOCAL_g)
extern hid_t H5E_SYSERRSTR_g;
#define H5E_SYSERRSTR (H5OPEN H5E_SYSERRSTR_g)
extern hid_t H5E_SYSTEM_g;
#define H5E_SYSTEM (H5OPEN H5E_SYSTEM_g)
extern hid_t H5E_TRAVERSE_g;
#define H5E_TRAVERSE (H5OPEN H5E_TRAVERSE_g)
extern hid_t H5E_TRUNCATED_g;
#define H5E_TRUNCATED (H5OPEN H5E_TRUNCATED_g)
extern hid_t H5E_UNINITIALIZED_g;
#define H5E_UNINITIALIZED (H5OPEN H5E_UNINITIALIZED_g)
extern hid_t H5E_UNMOUNT_g;
#define H5E_UNMOUNT (H5OPEN H5E_UNMOUNT_g)
extern hid_t H5E_UNSUPPORTED_g;
#define H5E_UNSUPPORTED (H5OPEN H5E_UNSUPPORTED_g)
extern hid_t H5E_VERSION_g;
#define H5E_VERSION (H5OPEN H5E_VERSION_g)
extern hid_t H5E_WRITEERROR_g;
#define H5E_WRITEERROR (H5OPEN H5E_WRITEERROR_g)
extern hid_t H5E_BADATOM_g;
#define H5E_BADATOM (H5OPEN H5E_BADATOM_g)
extern hid_t H5E_LOGFAIL_g;
#define H5E_LOGFAIL (H5OPEN H5E_LOGFAIL_g)
extern hid_t H5E_ATOM_g;
#define H5E_ATOM (H5OPEN H5E_ATOM_g)
extern hid_t H5E_ERR_CLS_g;
#define H5E_ERR_CLS (H5OPEN H5E_ERR_CLS_g)

/* Adds one stack's errors to another's. */
herr_t H5Eappend_stack(hid_t target, hid_t source, bool close_source);

/* Tells whether H5Eget_auto2 can give the handler. */
herr_t H5Eauto_is_v2(hid_t stack, unsigned *is_version_2);

/* Removes the thread's errors. Deprecated. */
herr_t H5Eclear1(void);

/* Removes all errors. */
herr_t H5Eclear2(hid_t stack);

/* Closes a code. */
herr_t H5Eclose_msg(hid_t code);

/* Closes a stack. */
herr_t H5Eclose_stack(hid_t stack);

/* Creates a major or minor code of a class. */
hid_t H5Ecreate_msg(hid_t class_, H5E_type_t kind, const char *text);

/* Creates an empty stack. */
hid_t H5Ecreate_stack(void);

/* Tells what H5Eset_auto1 set. Deprecated. */
herr_t H5Eget_auto1(H5E_auto1_t *function, void **data);

/* Tells what H5Eset_auto2 set. */
herr_t H5Eget_auto2(hid_t stack, H5E_auto2_t *function, void **data);

/* Copies a class's name, and returns its length. */
ssize_t H5Eget_class_name(hid_t class_, char *name, size_t size);

/* Moves the thread's errors to a new stack. */
hid_t H5Eget_current_stack(void);

/* A major code's description, for the caller to free. Deprecated. */
char *H5Eget_major(H5E_major_t code);

/* A minor code's description, for the caller to free. Deprecated. */
char *H5Eget_minor(H5E_minor_t code);

/* Copies a code's description, and returns its length. */
ssize_t H5Eget_msg(hid_t code, H5E_type_t *kind, char *text, size_t size);

/* The number of errors on a stack. */
ssize_t H5Eget_num(hid_t stack);

/* Tells whether a stack ignores new errors. */
herr_t H5Eis_paused(hid_t stack, bool *is_paused);

/* Makes a stack ignore new errors, until as many calls have resumed it. */
herr_t H5Epause_stack(hid_t stack);

/* Removes the outermost errors. */
herr_t H5Epop(hid_t stack, size_t count);

/* Prints the thread's errors. Deprecated. */
herr_t H5Eprint1(FILE *stream);

/* Prints a stack's errors, by default to standard error. */
herr_t H5Eprint2(hid_t stack, FILE *stream);

/* Adds an error to the thread's stack. Deprecated. */
herr_t H5Epush1(const char *file, const char *function, unsigned line, H5E_major_t major,
        H5E_minor_t minor, const char *text);

/* Creates the class of another library's errors. */
hid_t H5Eregister_class(const char *name, const char *library, const char *version);

/* Undoes one pause. */
herr_t H5Eresume_stack(hid_t stack);

/* Like H5Eset_auto2. Deprecated. */
herr_t H5Eset_auto1(H5E_auto1_t function, void *data);

/* Sets what runs when one of this thread's calls fails; a null function turns printing off. */
herr_t H5Eset_auto2(hid_t stack, H5E_auto2_t function, void *data);

/* Makes a stack's errors the thread's, and closes it. */
herr_t H5Eset_current_stack(hid_t stack);

/* Closes a class and its messages. */
herr_t H5Eunregister_class(hid_t class_);

/* Like H5Ewalk2, for the thread's stack. Deprecated. */
herr_t H5Ewalk1(H5E_direction_t direction, H5E_walk1_t visit, void *data);

/* Calls a function with each of a stack's errors. */
herr_t H5Ewalk2(hid_t stack, H5E_direction_t direction, H5E_walk2_t visit, void *data);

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

#ifdef __cplusplus
}
#endif

#endif
