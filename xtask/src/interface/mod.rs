//! What one of the C libraries offers, read from its Rust source.

mod collect;
mod expand;

use anyhow::{Context, Result};
use syn::{Expr, Type};

/// The families of names, by what follows `H5`.
pub const FAMILIES: &[&str] = &[
    "", "A", "AC", "C", "D", "E", "ES", "F", "FD", "G", "I", "L", "M", "MM", "O", "P", "PL", "R",
    "S", "T", "TS", "VL", "Z", "DO", "DS", "IM", "LT", "PT", "TB",
];

/// The family of a call, constant or type.
pub fn family(name: &str) -> &'static str {
    match name {
        "HLTB_MAX_FIELD_LEN" => "TB",
        _ if name.starts_with("DIMENSION_") || name == "REFERENCE_LIST" => "DS",
        _ => {
            let rest = name.strip_prefix("H5").unwrap_or_default();
            FAMILIES.iter().rfind(|family| rest.starts_with(**family)).unwrap_or(&"")
        }
    }
}

/// Whether C programs know something by this name.
pub fn is_public(name: &str) -> bool {
    ["H5", "HDF5_", "HADDR_", "HSIZE_"].iter().any(|prefix| name.starts_with(prefix))
        || !family(name).is_empty()
        || (name.starts_with(['h', 'H']) && name.ends_with("_t"))
}

/// Something with a name and a comment.
pub struct Named<T> {
    /// As in C.
    pub name: String,
    /// The first paragraph of its documentation.
    pub doc: String,
    /// What it is.
    pub item: T,
}

/// What a call does.
#[derive(Clone, PartialEq, Eq)]
pub enum Support {
    /// Its job.
    Works,
    /// Nothing, successfully.
    Hint,
    /// It fails, perhaps for a reason that it shares with others.
    Refused(Option<String>),
}

/// An exported function.
pub struct Call {
    /// Calls that are out of scope have none.
    pub signature: Option<syn::Signature>,
    /// The name of its asynchronous twin.
    pub twin: Option<String>,
    /// Its other names.
    pub aliases: Vec<String>,
    /// What it does.
    pub support: Support,
}

/// A type.
pub enum Definition {
    /// Another name for a type.
    Alias(Box<Type>),
    /// Its constants.
    Enum(Vec<(String, Expr)>),
    /// `struct` or `union`, and the fields.
    Record(&'static str, Vec<Named<Type>>),
}

/// Everything that a library declares, whether C knows its name or not.
#[derive(Default)]
pub struct Interface {
    /// Its public functions.
    pub calls: Vec<Named<Call>>,
    /// Constants, with their types.
    pub constants: Vec<Named<(Type, Expr)>>,
    /// Aliases, enumerations and `#[repr(C)]` types.
    pub types: Vec<Named<Definition>>,
    /// Its exported variables.
    pub variables: Vec<Named<Type>>,
}

/// What a build with MPI adds to the C library.
pub struct Parallel {
    /// As in parallel libhdf5.
    pub mpi: Interface,
    /// As in the RADOS connector.
    pub rados: Interface,
}

impl Parallel {
    /// Reads it from the source.
    pub fn read() -> Result<Self> {
        const RADOS: &str = "parallel/rados.rs";
        let is_mpi = |path: &str| path.starts_with("parallel") && path != RADOS;
        Ok(Self {
            mpi: Interface::of_files("h5x-capi", is_mpi)?,
            rados: Interface::of_files("h5x-capi", |path| path == RADOS)?,
        })
    }
}

impl Interface {
    /// Reads the crate of this name, without its private symbols, its imports and what needs MPI.
    pub fn of(name: &str) -> Result<Self> {
        let others = ["private", "imports", "parallel"];
        Self::of_files(name, |path| !others.iter().any(|other| path.starts_with(other)))
    }

    /// Reads those files of a crate whose paths below `src` are `wanted`.
    fn of_files(name: &str, wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let sources = crate::read_folder(&crate::root().join("crates").join(name).join("src"))?;
        let mut files = Vec::new();
        for (path, text) in sources {
            if path.ends_with(".rs") && wanted(&path) {
                let file = syn::parse_file(&text).with_context(|| format!("in {name}: {path}"))?;
                files.push((path, file.items));
            }
        }
        let mut interface = collect::collect(&files).with_context(|| format!("in {name}"))?;
        interface.calls.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(interface)
    }

    /// The type of this name.
    pub fn definition(&self, name: &str) -> Option<&Named<Definition>> {
        self.types.iter().find(|known| known.name == name)
    }

    /// What `rust` is, if it is a struct or union.
    pub fn record(&self, rust: &Type) -> Option<&Named<Definition>> {
        let Type::Path(path) = rust else { return None };
        let known = self.definition(&path.path.segments.last()?.ident.to_string());
        known.filter(|known| matches!(known.item, Definition::Record(..)))
    }
}
