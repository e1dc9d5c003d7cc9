//! The major and minor error codes, with the descriptions that clients know them by.

use std::ffi::CStr;

use crate::prelude::*;

macro_rules! codes {
    ($(#[$doc:meta])* $name:ident from $first:literal { $($code:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(clippy::upper_case_acronyms, reason = "these are C's names")]
        pub(crate) enum $name { $($code,)* }

        impl $name {
            pub(super) const ALL: &[(Self, &CStr)] = &[$((Self::$code, $text),)*];

            pub(crate) const fn id(self) -> hid_t {
                id::predefined(id::H5I_ERROR_MSG, $first + self as usize)
            }
        }

        $(const _: () = {
            #[unsafe(export_name = concat!("H5E_", stringify!($code), "_g"))]
            static ID: hid_t = $name::$code.id();
        };)*
    };
}

codes! {
    /// The part of the library that failed.
    Major from 0 {
        ARGS c"Invalid arguments to routine",
        ATTR c"Attribute",
        BTREE c"B-Tree node",
        CACHE c"Object cache",
        CONTEXT c"API Context",
        DATASET c"Dataset",
        DATASPACE c"Dataspace",
        DATATYPE c"Datatype",
        EARRAY c"Extensible Array",
        EFL c"External file list",
        ERROR c"Error API",
        EVENTSET c"Event Set",
        FARRAY c"Fixed Array",
        FILE c"File accessibility",
        FSPACE c"Free Space Manager",
        FUNC c"Function entry/exit",
        HEAP c"Heap",
        ID c"Object ID",
        INTERNAL c"Internal error (too specific to document in detail)",
        IO c"Low-level I/O",
        LIB c"General library infrastructure",
        LINK c"Links",
        MAP c"Map",
        NONE_MAJOR c"No error",
        OHDR c"Object header",
        PAGEBUF c"Page Buffering",
        PLINE c"Data filters",
        PLIST c"Property lists",
        PLUGIN c"Plugin for dynamically loaded library",
        REFERENCE c"References",
        RESOURCE c"Resource unavailable",
        RS c"Reference Counted Strings",
        RTREE c"R-Tree spatial index",
        SLIST c"Skip Lists",
        SOHM c"Shared Object Header Messages",
        STORAGE c"Data storage",
        SYM c"Symbol table",
        THREADSAFE c"Threadsafety",
        TST c"Ternary Search Trees",
        VFL c"Virtual File Layer",
        VOL c"Virtual Object Layer",
    }
}

codes! {
    /// How it failed.
    Minor from 64 {
        ALIGNMENT c"Alignment error",
        ALREADYEXISTS c"Object already exists",
        ALREADYINIT c"Object already initialized",
        BADFILE c"Bad file ID accessed",
        BADGROUP c"Unable to find ID group information",
        BADID c"Unable to find ID information (already closed?)",
        BADITER c"Iteration failed",
        BADMESG c"Unrecognized message",
        BADRANGE c"Out of range",
        BADSELECT c"Invalid selection",
        BADSIZE c"Bad size for object",
        BADTYPE c"Inappropriate type",
        BADVALUE c"Bad value",
        CALLBACK c"Callback failed",
        CANAPPLY c"Error from filter 'can apply' callback",
        CANTALLOC c"Can't allocate space",
        CANTAPPEND c"Can't append object",
        CANTATTACH c"Can't attach object",
        CANTCANCEL c"Can't cancel operation",
        CANTCLEAN c"Unable to mark metadata as clean",
        CANTCLIP c"Can't clip hyperslab region",
        CANTCLOSEFILE c"Unable to close file",
        CANTCLOSEOBJ c"Can't close object",
        CANTCOMPARE c"Can't compare objects",
        CANTCOMPUTE c"Can't compute value",
        CANTCONVERT c"Can't convert datatypes",
        CANTCOPY c"Unable to copy object",
        CANTCORK c"Unable to cork an object",
        CANTCOUNT c"Can't count elements",
        CANTCREATE c"Unable to create file",
        CANTDEC c"Unable to decrement reference count",
        CANTDECODE c"Unable to decode value",
        CANTDELETE c"Can't delete message",
        CANTDELETEFILE c"Unable to delete file",
        CANTDEPEND c"Unable to create a flush dependency",
        CANTDIRTY c"Unable to mark metadata as dirty",
        CANTENCODE c"Unable to encode value",
        CANTEXPUNGE c"Unable to expunge a metadata cache entry",
        CANTEXTEND c"Can't extend heap's space",
        CANTFILTER c"Filter operation failed",
        CANTFIND c"Unable to check for record",
        CANTFLUSH c"Unable to flush data from cache",
        CANTFREE c"Unable to free object",
        CANTGATHER c"Can't gather data",
        CANTGC c"Unable to garbage collect",
        CANTGET c"Can't get value",
        CANTGETSIZE c"Unable to compute size",
        CANTINC c"Unable to increment reference count",
        CANTINIT c"Unable to initialize object",
        CANTINS c"Unable to insert metadata into cache",
        CANTINSERT c"Unable to insert object",
        CANTLIST c"Unable to list node",
        CANTLOAD c"Unable to load metadata into cache",
        CANTLOCK c"Unable to lock object",
        CANTLOCKFILE c"Unable to lock file",
        CANTMARKCLEAN c"Unable to mark a pinned entry as clean",
        CANTMARKDIRTY c"Unable to mark a pinned entry as dirty",
        CANTMARKSERIALIZED c"Unable to mark an entry as serialized",
        CANTMARKUNSERIALIZED c"Unable to mark an entry as unserialized",
        CANTMERGE c"Can't merge objects",
        CANTMODIFY c"Unable to modify record",
        CANTMOVE c"Can't move object",
        CANTNEXT c"Can't move to next iterator location",
        CANTNOTIFY c"Unable to notify object about action",
        CANTOPENFILE c"Unable to open file",
        CANTOPENOBJ c"Can't open object",
        CANTOPERATE c"Can't operate on object",
        CANTPACK c"Can't pack messages",
        CANTPIN c"Unable to pin cache entry",
        CANTPROTECT c"Unable to protect metadata",
        CANTPUT c"Can't put value",
        CANTRECV c"Can't receive data",
        CANTREDISTRIBUTE c"Unable to redistribute records",
        CANTREGISTER c"Unable to register new ID",
        CANTRELEASE c"Unable to release object",
        CANTREMOVE c"Unable to remove object",
        CANTRENAME c"Unable to rename object",
        CANTRESET c"Can't reset object",
        CANTRESIZE c"Unable to resize a metadata cache entry",
        CANTRESTORE c"Can't restore condition",
        CANTREVIVE c"Can't revive object",
        CANTSELECT c"Can't select hyperslab",
        CANTSERIALIZE c"Unable to serialize data from cache",
        CANTSET c"Can't set value",
        CANTSHRINK c"Can't shrink container",
        CANTSORT c"Can't sort objects",
        CANTSPLIT c"Unable to split node",
        CANTSWAP c"Unable to swap records",
        CANTTAG c"Unable to tag metadata in the cache",
        CANTUNCORK c"Unable to uncork an object",
        CANTUNDEPEND c"Unable to destroy a flush dependency",
        CANTUNLOCK c"Unable to unlock object",
        CANTUNLOCKFILE c"Unable to unlock file",
        CANTUNPIN c"Unable to un-pin cache entry",
        CANTUNPROTECT c"Unable to unprotect metadata",
        CANTUNSERIALIZE c"Unable to mark metadata as unserialized",
        CANTUPDATE c"Can't update object",
        CANTWAIT c"Can't wait on operation",
        CLOSEERROR c"Close failed",
        COMPLEN c"Name component is too long",
        DUPCLASS c"Duplicate class name in parent class",
        EXISTS c"Object already exists",
        FCNTL c"File control (fcntl) failed",
        FILEEXISTS c"File already exists",
        FILEOPEN c"File already open",
        INCONSISTENTSTATE c"Internal states are inconsistent",
        LINKCOUNT c"Bad object header link count",
        LOGGING c"Failure in the cache logging framework",
        MOUNT c"File mount error",
        MPI c"Some MPI function failed",
        MPIERRSTR c"MPI Error String",
        NLINKS c"Too many soft links in path",
        NOENCODER c"Filter present but encoding disabled",
        NOFILTER c"Requested filter is not available",
        NOIDS c"Out of IDs for group",
        NONE_MINOR c"No error",
        NOSPACE c"No space available for allocation",
        NOTCACHED c"Metadata not currently cached",
        NOTFOUND c"Object not found",
        NOTHDF5 c"Not an HDF5 file",
        NOTREGISTERED c"Link class not registered",
        NO_INDEPENDENT c"Can't perform independent IO",
        OBJOPEN c"Object is already open",
        OPENERROR c"Can't open directory or file",
        OVERFLOW c"Address overflowed",
        PATH c"Problem with path to object",
        PROTECT c"Protected metadata error",
        READERROR c"Read failed",
        SEEKERROR c"Seek failed",
        SETDISALLOWED c"Disallowed operation",
        SETLOCAL c"Error from filter 'set local' callback",
        SYSERRSTR c"System error message",
        SYSTEM c"Internal error detected",
        TRAVERSE c"Link traversal failure",
        TRUNCATED c"File has been truncated",
        UNINITIALIZED c"Information is uinitialized",
        UNMOUNT c"File unmount error",
        UNSUPPORTED c"Feature is unsupported",
        VERSION c"Wrong version number",
        WRITEERROR c"Write failed",
    }
}

/// Other names for minor codes.
#[unsafe(no_mangle)]
static H5E_BADATOM_g: hid_t = Minor::BADID.id();
#[unsafe(no_mangle)]
static H5E_LOGFAIL_g: hid_t = Minor::LOGGING.id();
/// Another name for a major code.
#[unsafe(no_mangle)]
static H5E_ATOM_g: hid_t = Major::ID.id();
