//! Local heaps: the names of a symbol table or of a list of external files.

mod edit;
mod survey;

use std::cell::RefCell;

use h5x_format::{Address, LocalFreeBlock, LocalHeapHeader};

pub(crate) use self::edit::HeapEdit;
pub(crate) use self::survey::SurveyedHeap;
use crate::fetch::{Access, Block, Fetcher};
use crate::store::{BlockKind, Store};
use crate::{Error, ErrorKind, Result};

const NAME: &str = LocalHeapHeader::NAME;
/// Single strings are read, and kept, in windows of this size.
const WINDOW_SIZE: u64 = 16 << 10;
/// The largest heap of a group whose blocks still lie close together.
const CLUSTERED_SIZE: u64 = 4 << 10;

/// A local heap, read whole.
pub(crate) struct LocalHeap {
    address: Address,
    data: bytes::Bytes,
}

impl LocalHeap {
    pub(crate) fn load(store: &Store, address: Address) -> Result<Self> {
        HeapView::open(store, address)?.whole()
    }

    /// The string at `offset`.
    #[inline]
    pub(crate) fn string(&self, offset: u64) -> Result<&[u8]> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.data.get(offset..));
        rest.and_then(until_nul).ok_or_else(|| no_string(self.address, offset))
    }

    /// Writes a heap of the empty string, at offset 0, and `names`. Returns their offsets too.
    pub(crate) fn create(store: &Store, names: &[&[u8]]) -> Result<(Address, Vec<u64>)> {
        Self::create_with_room(store, names, 0)
    }

    /// Like [`LocalHeap::create`], with `room` bytes to spare: none, or enough for a free block.
    pub(crate) fn create_with_room(
        store: &Store,
        names: &[&[u8]],
        room: usize,
    ) -> Result<(Address, Vec<u64>)> {
        let mut offsets = Vec::with_capacity(names.len());
        let mut first_free = None;
        let data = store.encode(|w| {
            w.aligned_string(b"");
            for name in names {
                offsets.push(w.position() as u64);
                w.aligned_string(name);
            }
            if room > 0 {
                let used = w.position();
                first_free = Some(used as u64);
                LocalFreeBlock { next: None, size: room as u64 }.encode(w);
                w.pad_to(used + room);
            }
        });
        let (header_size, data_size) = (LocalHeapHeader::size(store.widths()), data.len() as u64);
        check_size(store, data_size)?;
        let address = store.allocate(BlockKind::LocalHeap, header_size as u64 + data_size)?;
        let header =
            LocalHeapHeader { data_size, first_free, data: address.plus(header_size as u64) };
        let block = store.encode(|w| {
            header.encode(w);
            w.pad_to(header_size);
            w.bytes(&data);
        });
        forget_windows(store, header.data, 0..data_size);
        store.write(address, &block)?;
        Ok((address, offsets))
    }

    /// Hands the address and size of each block of the heap at `address` to `block`.
    pub(crate) fn blocks(
        store: &Store,
        address: Address,
        block: &mut dyn FnMut(Address, u64),
    ) -> Result<()> {
        let header = HeapView::open(store, address)?.header;
        // Some writers put the data where the header's padding belongs.
        let distance = header.data.0.checked_sub(address.0).unwrap_or(u64::MAX);
        block(address, distance.min(LocalHeapHeader::size(store.widths()) as u64));
        block(header.data, header.data_size);
        Ok(())
    }
}

/// A local heap of which only the parts that are asked for are read.
pub(crate) struct HeapView<'a> {
    store: &'a Store,
    address: Address,
    header: LocalHeapHeader,
    /// The window last read, and its offset.
    window: RefCell<(u64, Block<'a>)>,
}

impl<'a> HeapView<'a> {
    #[inline]
    pub(crate) fn open(store: &'a Store, address: Address) -> Result<Self> {
        let size = store.available(address).min(LocalHeapHeader::size(store.widths()) as u64);
        let bytes =
            Fetcher { store, structure: NAME, access: Access::Clustered }.one(address, size)?;
        let header = LocalHeapHeader::decode(&mut store.reader(&bytes, NAME, address))?;
        store.check(header.data, header.data_size, NAME)?;
        let at_hand = store.at_hand(header.data, header.data_size).unwrap_or_default();
        Ok(Self { store, address, header, window: RefCell::new((0, Block::AtHand(at_hand))) })
    }

    /// How the blocks of the group with this heap are best read.
    pub(crate) fn access(&self) -> Access {
        if self.header.data_size <= CLUSTERED_SIZE { Access::Clustered } else { Access::Scattered }
    }

    /// The address and size of the heap's content.
    pub(crate) fn data(&self) -> (Address, u64) {
        (self.header.data, self.header.data_size)
    }

    pub(crate) fn whole(&self) -> Result<LocalHeap> {
        let data = self.store.read(self.header.data, self.header.data_size, NAME)?;
        Ok(LocalHeap { address: self.address, data })
    }

    /// Calls `with` on the bytes from `offset` to the end of its window, at least one.
    #[inline]
    fn bytes_from<T>(&self, offset: u64, with: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let (start, window) = &mut *self.window.borrow_mut();
        if offset.wrapping_sub(*start) >= window.len() as u64 {
            (*start, *window) = self.read_window(offset)?;
        }
        Ok(with(&window[(offset - *start) as usize..]))
    }

    fn read_window(&self, offset: u64) -> Result<(u64, Block<'a>)> {
        if offset >= self.header.data_size {
            return Err(no_string(self.address, offset));
        }
        let start = offset - offset % WINDOW_SIZE;
        let size = WINDOW_SIZE.min(self.header.data_size - start);
        let windows = Fetcher { store: self.store, structure: NAME, access: self.access() };
        Ok((start, windows.one(self.header.data.plus(start), size)?))
    }

    /// The string at `offset`.
    pub(crate) fn string(&self, offset: u64) -> Result<Vec<u8>> {
        let mut string = Vec::new();
        loop {
            let ended = self.bytes_from(offset + string.len() as u64, |bytes| {
                let last_part = until_nul(bytes);
                string.extend_from_slice(last_part.unwrap_or(bytes));
                last_part.is_some()
            })?;
            if ended {
                return Ok(string);
            }
        }
    }

    /// How `name` sorts against the string at `offset`.
    #[inline]
    pub(crate) fn compare(&self, name: &[u8], offset: u64) -> Result<std::cmp::Ordering> {
        let order = self.bytes_from(offset, |bytes| {
            let same = name.iter().zip(bytes).take_while(|&(a, b)| a == b && *b != 0).count();
            let stored = Some(bytes.get(same)?).filter(|&&byte| byte != 0);
            Some(name.get(same).cmp(&stored))
        })?;
        order.map_or_else(|| Ok(name.cmp(&self.string(offset)?)), Ok)
    }
}

#[inline]
fn until_nul(bytes: &[u8]) -> Option<&[u8]> {
    std::ffi::CStr::from_bytes_until_nul(bytes).ok().map(|string| string.to_bytes())
}

#[cold]
fn no_string(heap: Address, offset: u64) -> Error {
    Error::corrupt(NAME, heap, format!("the name at offset {offset} does not end within it"))
}

fn check_size(store: &Store, data_size: u64) -> Result<()> {
    if data_size <= store.widths().max_length() {
        return Ok(());
    }
    let message = format!("{data_size} bytes of names do not fit the file's width of lengths");
    Err(Error::new(ErrorKind::LimitExceeded, message))
}

/// Drops the kept windows that overlap `offsets` of the data segment at `data`.
fn forget_windows(store: &Store, data: Address, offsets: std::ops::Range<u64>) {
    for window in offsets.start / WINDOW_SIZE..offsets.end.div_ceil(WINDOW_SIZE) {
        store.forget(data.plus(window * WINDOW_SIZE));
    }
}
