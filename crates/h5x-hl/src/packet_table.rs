//! H5PT: packet tables, which are appended to and read in order through an id of their own.

use parking_lot::Mutex;

use crate::prelude::*;
use crate::rows::{self, Rows};

struct Table {
    rows: Rows,
    /// The type of the caller's packets.
    packet: Id,
    next: hsize_t,
}

/// The kind of the ids. It is registered again after the library has been closed.
fn kind() -> Result<c_int> {
    unsafe extern "C" fn free(table: *mut c_void, _request: *mut *mut c_void) -> herr_t {
        // SAFETY: this is the box that `register` gave up.
        let table = unsafe { Box::from_raw(table.cast::<Mutex<Table>>()) };
        table.into_inner().rows.close().map_or(-1, |()| 0)
    }

    static KIND: Mutex<Option<c_int>> = Mutex::new(None);
    let mut known = KIND.lock();
    match *known {
        Some(kind) if matches!(H5Itype_exists(kind), Ok(true)) => Ok(kind),
        _ => Ok(*known.insert(H5Iregister_type2(0, free)?)),
    }
}

fn register(rows: Rows, packet: hid_t) -> Result<hid_t> {
    let (kind, table) = (kind()?, Table { rows, packet: H5Tcopy(packet)?, next: 0 });
    // SAFETY: the kind's callback frees such a box.
    Ok(unsafe { H5Iregister(kind, Box::into_raw(Box::new(Mutex::new(table))).cast()) }?.release())
}

fn with<T>(id: hid_t, work: impl FnOnce(&mut Table) -> Result<T>) -> Result<T> {
    let table = H5Iobject_verify(id, kind()?)?.cast::<Mutex<Table>>();
    // SAFETY: the table lives until the caller closes its id.
    work(&mut unsafe { &*table }.lock())
}

/// Creates a packet table, with chunks of `chunk` packets and these creation properties.
#[api]
fn H5PTcreate(
    location: hid_t,
    path: Str,
    datatype: hid_t,
    chunk: hsize_t,
    create: hid_t,
) -> Result<hid_t> {
    let list = if chunk == 0 { H5Pcopy(create) } else { rows::chunked(create, chunk, None) }?;
    register(Rows::create(location, required(&path)?, datatype, 0, *list)?, datatype)
}

/// Creates a packet table, with deflate at `level` if that is from 0 to 9.
#[api]
fn H5PTcreate_fl(
    location: hid_t,
    path: Str,
    datatype: hid_t,
    chunk: hsize_t,
    level: c_int,
) -> Result<hid_t> {
    let list = rows::chunked(DEFAULT, chunk, level.try_into().ok().filter(|&level| level <= 9))?;
    H5PTcreate(location, path, datatype, chunk, *list)
}

/// Opens a packet table, whose packets then have the native form of its type.
#[api]
fn H5PTopen(location: hid_t, path: Str) -> Result<hid_t> {
    let rows = Rows::open(location, &path)?;
    let packet = crate::datatype::native(*rows.datatype)?;
    register(rows, *packet)
}

/// Closes a packet table.
#[api]
fn H5PTclose(table: hid_t) -> Result<()> {
    H5PTis_valid(table)?;
    H5Idec_ref(table).map(drop)
}

/// Adds packets at the end.
#[api]
fn H5PTappend(table: hid_t, count: usize, packets: In<u8>) -> Result<()> {
    with(table, |Table { rows, packet, .. }| {
        // SAFETY: the caller passes that many packets.
        unsafe { rows.insert(rows.length, count as hsize_t, **packet, packets.as_ptr()) }
    })
}

/// Reads packets from the table's index on, and moves that past them.
#[api]
fn H5PTget_next(table: hid_t, count: usize, packets: Out<u8>) -> Result<()> {
    with(table, |Table { rows, packet, next }| {
        // SAFETY: the caller gives room for that many packets.
        unsafe { rows.read(*next, count as hsize_t, **packet, packets.as_ptr()) }?;
        *next += count as hsize_t;
        Ok(())
    })
}

/// Reads packets from `start` on.
#[api]
fn H5PTread_packets(table: hid_t, start: hsize_t, count: usize, packets: Out<u8>) -> Result<()> {
    with(table, |Table { rows, packet, .. }| {
        // SAFETY: the caller gives room for that many packets.
        unsafe { rows.read(start, count as hsize_t, **packet, packets.as_ptr()) }
    })
}

/// Counts the packets.
#[api]
fn H5PTget_num_packets(table: hid_t, count: Out<hsize_t>) -> Result<()> {
    with(table, |table| Ok(table.rows.length)).map(|length| count.offer(length))
}

/// Fails unless the id names a packet table.
#[api]
fn H5PTis_valid(table: hid_t) -> Result<()> {
    with(table, |_| Ok(()))
}

/// Whether the packets are sequences of any length.
#[api]
fn H5PTis_varlen(table: hid_t) -> Result<bool> {
    with(table, |table| Ok(H5Tget_class(*table.packet)? == class::VLEN))
}

/// The table's dataset, whose id stays the table's.
#[api]
fn H5PTget_dataset(table: hid_t) -> Result<hid_t> {
    with(table, |table| Ok(*table.rows.dataset))
}

/// The type of the packets, whose id stays the table's.
#[api]
fn H5PTget_type(table: hid_t) -> Result<hid_t> {
    with(table, |table| Ok(*table.packet))
}

/// Moves the table's index to its first packet.
#[api]
fn H5PTcreate_index(table: hid_t) -> Result<()> {
    with(table, |table| Ok(std::mem::take(&mut table.next))).map(drop)
}

/// Moves the table's index to a packet.
#[api]
fn H5PTset_index(table: hid_t, index: hsize_t) -> Result<()> {
    with(table, |table| table.rows.range(index, 1).map(|range| table.next = range.start))
}

/// Gives the table's index.
#[api]
fn H5PTget_index(table: hid_t, index: Out<hsize_t>) -> Result<()> {
    with(table, |table| Ok(table.next)).map(|next| index.offer(next))
}

/// Frees the variable-length data of packets that were read.
#[api]
fn H5PTfree_vlen_buff(table: hid_t, count: usize, packets: Out<u8>) -> Result<()> {
    let space = crate::space::simple(&[count as hsize_t])?;
    // SAFETY: the caller passes that many packets.
    with(table, |table| unsafe { H5Treclaim(*table.packet, *space, DEFAULT, packets.as_ptr()) })
}
