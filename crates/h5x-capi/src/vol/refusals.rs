//! The calls for the authors of connectors.

use crate::prelude::*;

/// Exports calls that ignore their arguments and fail for a reason: with -1, or with null if their
/// list ends in `-> null`.
macro_rules! refused {
    ($reason:literal: $($name:ident),+ $(,)?) => { $($crate::vol::refused!(@one $reason $name -1);)+ };
    ($reason:literal: $($name:ident),+ $(,)? -> null) => { $($crate::vol::refused!(@one $reason $name 0);)+ };
    (@one $reason:literal $name:ident $failure:expr) => {
        // The caller clears up the arguments, and reads as much of the result as its type has.
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> i64 {
            const NAME: &std::ffi::CStr = h5x_ffi::c_name(concat!(stringify!($name), "\0").as_bytes());
            $crate::entry::call(NAME, false, || Err(error!(VOL, UNSUPPORTED, $reason))).unwrap_or($failure)
        }
    };
}
pub(crate) use refused;

refused! {
    "h5x has only the native VOL connector, and no calls to build others with":
    H5VLattr_close, H5VLattr_get, H5VLattr_optional, H5VLattr_optional_op, H5VLattr_read,
    H5VLattr_specific, H5VLattr_write, H5VLblob_get, H5VLblob_optional, H5VLblob_put,
    H5VLblob_specific, H5VLclose_lib_context, H5VLcmp_connector_info, H5VLconnector_info_to_str,
    H5VLcopy_connector_info, H5VLdataset_close, H5VLdataset_get, H5VLdataset_optional,
    H5VLdataset_optional_op, H5VLdataset_read, H5VLdataset_specific, H5VLdataset_write,
    H5VLdatatype_close, H5VLdatatype_get, H5VLdatatype_optional, H5VLdatatype_optional_op,
    H5VLdatatype_specific, H5VLfile_close, H5VLfile_optional, H5VLfile_optional_op,
    H5VLfile_specific, H5VLfind_opt_operation, H5VLfree_lib_state, H5VLfree_wrap_ctx,
    H5VLget_file_type, H5VLget_wrap_ctx, H5VLgroup_close, H5VLgroup_get, H5VLgroup_optional,
    H5VLgroup_optional_op, H5VLgroup_specific, H5VLinitialize, H5VLintrospect_get_cap_flags,
    H5VLintrospect_get_conn_cls, H5VLintrospect_opt_query, H5VLlink_copy, H5VLlink_create,
    H5VLlink_get, H5VLlink_move, H5VLlink_optional, H5VLlink_optional_op, H5VLlink_specific,
    H5VLobject_copy, H5VLobject_get, H5VLobject_optional, H5VLobject_optional_op,
    H5VLobject_specific, H5VLopen_lib_context, H5VLoptional, H5VLregister_connector,
    H5VLregister_opt_operation, H5VLrequest_cancel, H5VLrequest_free, H5VLrequest_notify,
    H5VLrequest_optional, H5VLrequest_optional_op, H5VLrequest_specific, H5VLrequest_wait,
    H5VLrestore_lib_state, H5VLretrieve_lib_state, H5VLterminate, H5VLtoken_cmp, H5VLtoken_from_str,
    H5VLtoken_to_str, H5VLunregister_opt_operation, H5VLwrap_register,
}

refused! {
    "h5x has only the native VOL connector, and no calls to build others with":
    H5VLattr_create, H5VLattr_open, H5VLdataset_create, H5VLdataset_open, H5VLdatatype_commit,
    H5VLdatatype_open, H5VLfile_create, H5VLfile_open, H5VLgroup_create, H5VLgroup_open,
    H5VLobject_open, H5VLget_object, H5VLwrap_object, H5VLunwrap_object, -> null
}
