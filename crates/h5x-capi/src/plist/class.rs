//! The predefined classes of property lists.

use super::AnyProperty;
use crate::prelude::*;

macro_rules! classes {
    ($($class:ident $symbol:ident $name:literal $(: $parent:ident)? $(, $list:ident)?;)*) => {
        /// A predefined class.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Class { $($class,)* }

        impl Class {
            pub(super) const ALL: &[Self] = &[$(Self::$class,)*];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$class => $name,)* }
            }

            pub(crate) fn parent(self) -> Option<Self> {
                match self { $(Self::$class => None$(.or(Some(Self::$parent)))?,)* }
            }
        }

        $(
            #[unsafe(no_mangle)]
            static $symbol: hid_t = Class::$class.id();
            $(
                #[unsafe(no_mangle)]
                static $list: hid_t = Class::$class.default_list();
            )?
        )*
    };
}

classes! {
    Root H5P_CLS_ROOT_ID_g "root";
    ObjectCreate H5P_CLS_OBJECT_CREATE_ID_g "object create": Root;
    StringCreate H5P_CLS_STRING_CREATE_ID_g "string create": Root;
    GroupCreate H5P_CLS_GROUP_CREATE_ID_g "group create": ObjectCreate, H5P_LST_GROUP_CREATE_ID_g;
    FileCreate H5P_CLS_FILE_CREATE_ID_g "file create": GroupCreate, H5P_LST_FILE_CREATE_ID_g;
    DatasetCreate H5P_CLS_DATASET_CREATE_ID_g "dataset create": ObjectCreate,
        H5P_LST_DATASET_CREATE_ID_g;
    DatatypeCreate H5P_CLS_DATATYPE_CREATE_ID_g "datatype create": ObjectCreate,
        H5P_LST_DATATYPE_CREATE_ID_g;
    MapCreate H5P_CLS_MAP_CREATE_ID_g "map create": ObjectCreate, H5P_LST_MAP_CREATE_ID_g;
    AttributeCreate H5P_CLS_ATTRIBUTE_CREATE_ID_g "attribute create": StringCreate,
        H5P_LST_ATTRIBUTE_CREATE_ID_g;
    LinkCreate H5P_CLS_LINK_CREATE_ID_g "link create": StringCreate, H5P_LST_LINK_CREATE_ID_g;
    LinkAccess H5P_CLS_LINK_ACCESS_ID_g "link access": Root, H5P_LST_LINK_ACCESS_ID_g;
    GroupAccess H5P_CLS_GROUP_ACCESS_ID_g "group access": LinkAccess, H5P_LST_GROUP_ACCESS_ID_g;
    DatasetAccess H5P_CLS_DATASET_ACCESS_ID_g "dataset access": LinkAccess,
        H5P_LST_DATASET_ACCESS_ID_g;
    DatatypeAccess H5P_CLS_DATATYPE_ACCESS_ID_g "datatype access": LinkAccess,
        H5P_LST_DATATYPE_ACCESS_ID_g;
    MapAccess H5P_CLS_MAP_ACCESS_ID_g "map access": LinkAccess, H5P_LST_MAP_ACCESS_ID_g;
    AttributeAccess H5P_CLS_ATTRIBUTE_ACCESS_ID_g "attribute access": LinkAccess,
        H5P_LST_ATTRIBUTE_ACCESS_ID_g;
    FileAccess H5P_CLS_FILE_ACCESS_ID_g "file access": Root, H5P_LST_FILE_ACCESS_ID_g;
    ReferenceAccess H5P_CLS_REFERENCE_ACCESS_ID_g "reference access": FileAccess,
        H5P_LST_REFERENCE_ACCESS_ID_g;
    FileMount H5P_CLS_FILE_MOUNT_ID_g "file mount": Root, H5P_LST_FILE_MOUNT_ID_g;
    DatasetTransfer H5P_CLS_DATASET_XFER_ID_g "data transfer": Root, H5P_LST_DATASET_XFER_ID_g;
    ObjectCopy H5P_CLS_OBJECT_COPY_ID_g "object copy": Root, H5P_LST_OBJECT_COPY_ID_g;
    VolInitialize H5P_CLS_VOL_INITIALIZE_ID_g "VOL initialization": Root,
        H5P_LST_VOL_INITIALIZE_ID_g;
}

impl Class {
    pub(crate) const fn id(self) -> hid_t {
        id::predefined(id::H5I_GENPROP_CLS, self as usize)
    }

    /// The id of the list that holds this class's defaults.
    pub(crate) const fn default_list(self) -> hid_t {
        id::predefined(id::H5I_GENPROP_LST, self as usize)
    }

    /// The properties that this class adds to its parent's.
    pub(super) fn own_properties(self) -> &'static [&'static dyn AnyProperty] {
        match self {
            Self::DatasetAccess => plist::dataset_access::PROPERTIES,
            Self::DatasetCreate => plist::dataset_create::PROPERTIES,
            Self::DatasetTransfer => plist::dataset_transfer::PROPERTIES,
            Self::FileAccess => plist::file_access::PROPERTIES,
            Self::FileCreate => plist::file_create::PROPERTIES,
            Self::FileMount => plist::file_mount::PROPERTIES,
            Self::GroupCreate => plist::group_create::PROPERTIES,
            Self::LinkAccess => plist::link_access::PROPERTIES,
            Self::LinkCreate => plist::link_create::PROPERTIES,
            Self::ObjectCopy => plist::object_copy::PROPERTIES,
            Self::ObjectCreate => plist::object_create::PROPERTIES,
            Self::StringCreate => plist::string_create::PROPERTIES,
            _ => &[],
        }
    }

    /// Every property, the inherited ones last.
    pub(super) fn properties(self) -> impl Iterator<Item = &'static dyn AnyProperty> {
        let lineage = std::iter::successors(Some(self), |class| class.parent());
        lineage.flat_map(Self::own_properties).copied()
    }

    /// Whether this is `other`, or derives from it.
    pub(crate) fn is_a(self, other: Self) -> bool {
        self == other || self.parent().is_some_and(|parent| parent.is_a(other))
    }
}
