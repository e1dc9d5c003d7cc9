//! Lists as bytes that libhdf5 reads and writes too: a version, a class, and each property that
//! means something in another process, after its name.

mod caches;
mod wire;

use h5x_core::format::{FormatVersion, GroupInfo, PhaseChange, Reader, Widths, Writer};

pub(crate) use self::wire::Wire;
use super::link_access::Nested;
use super::*;
use crate::library::encoded;

/// The classes in the order of their numbers, which begin with 1.
const CLASSES: [Class; 22] = {
    use Class::*;
    [
        Root,
        ObjectCreate,
        FileCreate,
        FileAccess,
        DatasetCreate,
        DatasetAccess,
        DatasetTransfer,
        FileMount,
        GroupCreate,
        GroupAccess,
        DatatypeCreate,
        DatatypeAccess,
        StringCreate,
        AttributeCreate,
        ObjectCopy,
        LinkCreate,
        LinkAccess,
        AttributeAccess,
        VolInitialize,
        MapCreate,
        MapAccess,
        ReferenceAccess,
    ]
};

/// How one property is encoded.
trait Codec: Sync {
    fn property(&self) -> (&'static str, Class);
    fn encode(&self, list: &List, w: &mut Writer<'_>);
    fn decode(&self, list: &mut List, r: &mut Reader<'_>) -> Result<()>;
}

impl<T: Wire + Value + Clone> Codec for Property<T> {
    fn property(&self) -> (&'static str, Class) {
        (self.name, self.class)
    }

    fn encode(&self, list: &List, w: &mut Writer<'_>) {
        list.get(self).encode(w);
    }

    fn decode(&self, list: &mut List, r: &mut Reader<'_>) -> Result<()> {
        T::decode(r).map(|value| list.set(self, value))
    }
}

/// A number that libhdf5 takes only at its full width.
struct Wide(&'static Property<u64>);

impl Codec for Wide {
    fn property(&self) -> (&'static str, Class) {
        self.0.property()
    }

    fn encode(&self, list: &List, w: &mut Writer<'_>) {
        w.u8(8);
        w.u64(list.get(self.0));
    }

    fn decode(&self, list: &mut List, r: &mut Reader<'_>) -> Result<()> {
        self.0.decode(list, r)
    }
}

/// libhdf5 keeps two of our properties in one.
struct GroupSettings;

impl Codec for GroupSettings {
    fn property(&self) -> (&'static str, Class) {
        (group_create::GROUP_INFO.name, Class::GroupCreate)
    }

    fn encode(&self, list: &List, w: &mut Writer<'_>) {
        let GroupInfo { phase_change, estimates } = list.get(&group_create::GROUP_INFO);
        let (count, length) = estimates.unwrap_or(group_create::USUAL_ESTIMATES);
        w.u32(list.get(&group_create::HEAP_SIZE_HINT) as u32);
        for number in [phase_change.max_compact, phase_change.min_dense, count, length] {
            w.u16(number);
        }
    }

    fn decode(&self, list: &mut List, r: &mut Reader<'_>) -> Result<()> {
        list.set(&group_create::HEAP_SIZE_HINT, r.u32()? as usize);
        let phase_change = PhaseChange { max_compact: r.u16()?, min_dense: r.u16()? };
        let estimates = Some((r.u16()?, r.u16()?)).filter(|&e| e != group_create::USUAL_ESTIMATES);
        list.set(&group_create::GROUP_INFO, GroupInfo { phase_change, estimates });
        Ok(())
    }
}

macro_rules! codecs {
    ($($module:ident { $($property:ident)* })* + $($other:expr),*) => {
        &[$($(&$module::$property,)*)* $(&$other),*]
    };
}

static CODECS: &[&dyn Codec] = codecs! {
    dataset_access {
        CACHE_SLOTS CACHE_BYTES CACHE_POLICY VIEW GAP VIRTUAL_PREFIX EXTERNAL_PREFIX SPATIAL_TREE
    }
    dataset_create { LAYOUT FILL ALLOCATION_FOLLOWS EXTERNAL_FILES SMALL_HEADER }
    dataset_transfer {
        BUFFER_SIZE BACKGROUND SPLIT_RATIOS VECTOR_SIZE CHECKSUMS TRANSFORM SELECTION_IO
        MODIFY_WRITE_BUFFER MPI_MODE MPI_COLLECTIVE MPI_CHUNK_MODE MPI_CHUNK_COUNT MPI_CHUNK_RATIO
    }
    file_access {
        FAMILY_OFFSET MULTI_TYPE CLOSE_DEGREE LOW_BOUND HIGH_BOUND ALIGNMENT_THRESHOLD ALIGNMENT
        USES_LOCKS ACCEPTS_NO_LOCKS METADATA_BLOCK_SIZE SMALL_DATA_BLOCK_SIZE SIEVE_SIZE
        CACHE_SLOTS CACHE_BYTES CACHE_PREEMPTION METADATA_CACHE CACHE_IMAGE LOGS_CACHE CACHE_LOG
        LOGS_CACHE_AT_ONCE PAGE_BUFFER_SIZE PAGE_BUFFER_METADATA PAGE_BUFFER_RAW EVICTS_ON_CLOSE
        LINKED_FILES_KEPT READ_ATTEMPTS COLLECTS_REFERENCES
    }
    file_create {
        USER_BLOCK ADDRESS_WIDTH LENGTH_WIDTH SYMBOL_NODE_RANK TREE_RANKS INDEX_COUNT INDEX_KINDS
        INDEX_MIN_SIZES LIST_MAX BTREE_MIN STRATEGY PERSIST THRESHOLD PAGE_SIZE
    }
    group_create { LINK_ORDER }
    link_access { MAX_LINKS PREFIX FILE_ACCESS FLAGS }
    link_create { INTERMEDIATE_GROUPS }
    object_copy { FLAGS TYPE_PATHS }
    object_create { MAX_COMPACT MIN_DENSE HEADER_FLAGS PIPELINE }
    string_create { ENCODING }
    + Wide(&file_access::RELAXED_CHECKS), GroupSettings
};

#[cfg(feature = "mpi")]
static MPI_CODECS: &[&dyn Codec] = codecs! {
    file_access { COLLECTIVE_READS COLLECTIVE_WRITES } link_access { COLLECTIVE_READS } +
};
#[cfg(not(feature = "mpi"))]
static MPI_CODECS: &[&dyn Codec] = &[];

/// libhdf5 copies the bytes of an enumeration here.
#[cfg(feature = "mpi")]
impl Wire for link_access::Collective {
    fn encode(&self, w: &mut Writer<'_>) {
        w.u32(self.0.into());
    }

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        Ok(Self(r.u32()? == 1))
    }
}

fn codecs(class: Class) -> impl Iterator<Item = &'static dyn Codec> {
    let all = CODECS.iter().chain(MPI_CODECS).copied();
    all.filter(move |codec| class.is_a(codec.property().1))
}

fn encode(list: &List, format: FormatVersion) -> Vec<u8> {
    let number = CLASSES.iter().position(|&class| class == list.class()).map_or(0, |n| n + 1);
    let mut bytes = vec![0, number as u8];
    let mut w = Writer::new(&mut bytes, Widths::default(), format);
    for codec in codecs(list.class()) {
        w.c_string(codec.property().0.as_bytes());
        codec.encode(list, &mut w);
    }
    w.u8(0);
    bytes
}

fn decode(r: &mut Reader<'_>, base: Class) -> Result<List> {
    r.version(0..=0)?;
    let class = CLASSES.get(usize::from(r.u8()?).wrapping_sub(1)).filter(|class| class.is_a(base));
    let mut list = List::new(*class.ok_or_else(|| error!(ARGS, BADRANGE, "bad type of list"))?);
    while let name @ [_, ..] = r.c_string()? {
        let codec = codecs(list.class()).find(|codec| codec.property().0.as_bytes() == name);
        let unknown = || error!(PLIST, NOTFOUND, "no property '{}'", h5x_core::printable(name));
        codec.ok_or_else(unknown)?.decode(&mut list, r)?;
    }
    Ok(list)
}

impl Wire for Option<Nested> {
    fn encode(&self, w: &mut Writer<'_>) {
        self.is_some().encode(w);
        if let Some(Nested(list)) = self {
            let bytes = encode(list, w.format());
            bytes.len().encode(w);
            w.bytes(&bytes);
        }
    }

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        if !bool::decode(r)? {
            return Ok(None);
        }
        let size = usize::decode(r)?;
        Ok(Some(Nested(decode(&mut r.nested(size, "access list")?, Class::FileAccess)?.into())))
    }
}

/// Stores a list as bytes, without its callbacks, its driver and clients' properties. If `buffer`
/// is null or too small, `size` is set to what it takes.
#[api(wrap(PLIST, CANTENCODE, "unable to encode property list"))]
fn H5Pencode2(list: hid_t, buffer: Out<u8>, size: Out<usize>, access: hid_t) -> Result<()> {
    let (oldest, _) = file_access::format_bounds(&plist::get(access, Class::FileAccess)?);
    let bytes = encode(&*id::get(list)?, oldest);
    // SAFETY: the caller's `size` is that of the buffer.
    unsafe { encoded::deliver(&bytes, buffer, size) }?;
    Ok(size.write(bytes.len())?)
}

/// Like `H5Pencode2`, with the default access list. Deprecated.
#[api]
fn H5Pencode1(list: hid_t, buffer: Out<u8>, size: Out<usize>) -> Result<()> {
    H5Pencode2(list, buffer, size, H5P_DEFAULT)
}

/// The list that `H5Pencode2` stored in `buffer`.
#[api(wrap(PLIST, CANTDECODE, "unable to decode property list"))]
fn H5Pdecode(buffer: In<u8>) -> Result<hid_t> {
    // SAFETY: the caller passes a whole encoding, and decoding stops at its end.
    let bytes = unsafe { encoded::of_unknown_size(&buffer) }?;
    let mut reader = Reader::new(bytes, Widths::default(), "encoded property list");
    Ok(id::register(decode(&mut reader, Class::Root)?))
}
