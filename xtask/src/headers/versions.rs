//! The macros that turn a name without a version into the version that a program asks for.

/// The releases whose interface `H5_USE_<release>_API` selects, but for the current one.
const RELEASES: [u32; 5] = [16, 18, 110, 112, 114];

/// Names, and their versions in each of those releases and now.
const VERSIONS: &[(&str, [u8; 6])] = &[
    (
        "H5Acreate H5Aiterate H5Dcreate H5Dopen H5E_auto_t H5Eclear H5Eget_auto H5Eprint H5Epush \
         H5Eset_auto H5Ewalk H5Gcreate H5Gopen H5Pget_filter H5Pget_filter_by_id H5Pinsert \
         H5Pregister H5Rget_obj_type H5Tarray_create H5Tcommit H5Tget_array_dims H5Topen H5Z_class_t",
        [1, 2, 2, 2, 2, 2],
    ),
    ("H5Fget_info H5Rdereference", [1, 1, 2, 2, 2, 2]),
    (
        "H5Lget_info H5Lget_info_by_idx H5Literate H5Literate_by_name H5Lvisit H5Lvisit_by_name \
         H5O_info_t H5O_iterate_t H5Pencode H5Sencode",
        [1, 1, 1, 2, 2, 2],
    ),
    (
        "H5Oget_info H5Oget_info_by_idx H5Oget_info_by_name H5Ovisit H5Ovisit_by_name",
        [1, 1, 1, 3, 3, 3],
    ),
    ("H5Dread_chunk H5Iregister_type H5Tdecode", [1, 1, 1, 1, 1, 2]),
];

/// Types whose version is that of a call.
const FOLLOWERS: [(&str, &str); 6] = [
    ("H5A_operator_t", "H5Aiterate"),
    ("H5E_error_t", "H5Ewalk"),
    ("H5E_walk_t", "H5Ewalk"),
    ("H5F_info_t", "H5Fget_info"),
    ("H5L_info_t", "H5Lget_info"),
    ("H5L_iterate_t", "H5Literate"),
];

pub(super) fn has_macro(name: &str) -> bool {
    VERSIONS.iter().any(|(names, _)| names.split(' ').any(|known| known == name))
}

pub(super) fn macros() -> String {
    let mut text = String::new();
    for (names, versions @ [.., latest]) in VERSIONS {
        for name in names.split(' ') {
            text += &format!("\n#if defined({name}_vers)\n");
            for version in 1..*latest {
                let releases = RELEASES.iter().zip(versions).filter(|pair| *pair.1 == version);
                let last = releases.map(|pair| pair.0).max();
                text.extend(last.map(|last| {
                    format!("#elif H5_API_RELEASE_ <= {last}\n#define {name}_vers {version}\n")
                }));
            }
            text += &format!("#else\n#define {name}_vers {latest}\n#endif\n");
            let followers = FOLLOWERS.iter().filter(|pair| pair.1 == name).map(|pair| pair.0);
            let selected: Vec<_> = followers.chain([name]).collect();
            for version in 1..=*latest {
                let keyword = if version == 1 { "if" } else { "elif" };
                text += &format!("#{keyword} {name}_vers == {version}\n");
                for name in &selected {
                    let (stem, suffix) =
                        name.strip_suffix("_t").map_or((*name, ""), |stem| (stem, "_t"));
                    text += &format!("#define {name} {stem}{version}{suffix}\n");
                }
            }
            text += &format!("#else\n#error \"{name} has no such version\"\n#endif\n");
        }
    }
    text
}
