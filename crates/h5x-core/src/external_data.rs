//! Contiguous datasets whose bytes lie in plain files outside the HDF5 file.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use h5x_format::{Dataspace, ExternalFiles, ExternalSlot, UNLIMITED, Widths, checked_product};
use h5x_storage::{Access, LocalFile, Storage};
use parking_lot::Mutex;
use quick_cache::sync::Cache;

use crate::file::OpenFile;
use crate::file_name::{as_path, confine, shown, with_origin};
use crate::heap::local::LocalHeap;
use crate::store::Store;
use crate::transfer::Purpose;
use crate::transfer::contiguous::Extent;
use crate::{Error, ErrorKind, File, FileId, Result, Url, printable};

/// How many external files stay open for their next use.
const FILES_KEPT: usize = 16;
/// No file reaches past this offset.
const MAX_OFFSET: u64 = i64::MAX as u64;
/// Slots can share a name, which is copied for each. No path is longer than this.
const MAX_NAME_LENGTH: usize = 4096;

/// One part of a dataset's bytes, in a plain file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExternalFile {
    /// The file's name. A relative one counts from the HDF5 file's folder.
    pub name: Vec<u8>,
    /// Where the part starts in that file.
    pub offset: u64,
    /// The bytes in the part. For the last part it may be [`UNLIMITED`].
    pub size: u64,
}

/// The parts of one external dataset.
#[derive(Debug)]
pub(crate) struct ExternalData {
    files: Vec<ExternalFile>,
    /// Where each part ends among the dataset's bytes.
    ends: Vec<u64>,
    /// If the files may lie anywhere, what their names count from.
    trusted_prefix: Mutex<Option<PathBuf>>,
}

impl ExternalData {
    pub(crate) fn load(store: &Store, list: &ExternalFiles) -> Result<Self> {
        let heap = LocalHeap::load(store, list.heap)?;
        let files = list.slots.iter().map(|&ExternalSlot { name_offset, offset, size }| {
            let name = heap.string(name_offset)?;
            if name.len() > MAX_NAME_LENGTH {
                return Err(Error::corrupt("external file list", list.heap, "a name is too long"));
            }
            Ok(ExternalFile { name: name.to_vec(), offset, size })
        });
        files.collect::<Result<_>>().map(Self::new)
    }

    fn new(files: Vec<ExternalFile>) -> Self {
        let ends = files.iter().scan(0, |end: &mut u64, part| {
            *end = end.saturating_add(part.size);
            Some(*end)
        });
        Self { ends: ends.collect(), files, trusted_prefix: Mutex::default() }
    }

    /// Checks the parts of a new dataset, and stores their names.
    pub(crate) fn create(
        store: &Store,
        files: &[ExternalFile],
        space: &Dataspace,
        element_size: usize,
    ) -> Result<(Self, ExternalFiles)> {
        check_parts(files, store.widths())
            .and(check_room(files, space, element_size))
            .map_err(Error::invalid)?;
        let names: Vec<&[u8]> = files.iter().map(|part| &part.name[..]).collect();
        let (heap, name_offsets) = LocalHeap::create(store, &names)?;
        let slots = files.iter().zip(name_offsets).map(|(part, name_offset)| ExternalSlot {
            name_offset,
            offset: part.offset,
            size: part.size,
        });
        Ok((Self::new(files.into()), ExternalFiles { heap, slots: slots.collect() }))
    }

    pub(crate) fn files(&self) -> &[ExternalFile] {
        &self.files
    }

    pub(crate) fn trust(&self, prefix: &Path) {
        *self.trusted_prefix.lock() = Some(prefix.into());
    }

    /// The dataset's bytes. Past a file's end they are zeros. Writing creates files as needed.
    pub(crate) fn extent<'a>(&'a self, file: &'a OpenFile, purpose: Purpose) -> impl Extent + 'a {
        let trusted_prefix = self.trusted_prefix.lock().clone();
        ExternalExtent { data: self, file, purpose, trusted_prefix, last: Mutex::default() }
    }

    /// Cuts `size` bytes at `offset` into a file's name, an offset there, and a range of the bytes.
    fn for_parts<'a>(
        &'a self,
        offset: u64,
        size: usize,
        mut visit: impl FnMut(&'a [u8], u64, Range<usize>) -> Result<()>,
    ) -> Result<()> {
        let damaged = |detail| Error::corrupt("external file list", None, detail);
        let mut done = 0;
        while done < size {
            let position = offset.saturating_add(done as u64);
            let number = self.ends.partition_point(|&end| end <= position);
            let part =
                self.files.get(number).ok_or_else(|| damaged("it ends before the dataset"))?;
            let within = position - self.ends[..number].last().unwrap_or(&0);
            let length = (self.ends[number] - position).min((size - done) as u64) as usize;
            let start = part.offset.saturating_add(within);
            if start.saturating_add(length as u64) > MAX_OFFSET {
                return Err(damaged("an offset is out of range"));
            }
            visit(&part.name, start, done..done + length).map_err(|e| {
                e.context(format_args!("external file \"{}\"", shown(as_path(&part.name))))
            })?;
            done += length;
        }
        Ok(())
    }
}

struct ExternalExtent<'a> {
    data: &'a ExternalData,
    file: &'a OpenFile,
    purpose: Purpose,
    trusted_prefix: Option<PathBuf>,
    /// Trusted names follow the working directory, so only this transfer keeps their last file.
    last: Mutex<Option<(&'a [u8], RawFile)>>,
}

impl<'a> ExternalExtent<'a> {
    fn open(&self, name: &'a [u8]) -> Result<RawFile> {
        let (file, writes) = (self.file, self.purpose == Purpose::Write);
        if self.is_distant(name) {
            return file.raw_files.open_distant(file, locate_distant(file, as_path(name))?, writes);
        }
        let Some(prefix) = &self.trusted_prefix else {
            let open = || file.raw_files.open(file, &locate(file, name)?, writes);
            return file.raw_files.kept().get_or_insert_with(&(self.purpose, name.to_vec()), open);
        };
        match &mut *self.last.lock() {
            Some((last_name, raw)) if *last_name == name => Ok(raw.clone()),
            last => {
                let raw = file.raw_files.open(file, &prefix.join(as_path(name)), writes)?;
                Ok(last.insert((name, raw)).1.clone())
            }
        }
    }

    fn is_distant(&self, name: &[u8]) -> bool {
        self.file.url().is_some() || Url::of(as_path(name)).is_some()
    }
}

impl Extent for ExternalExtent<'_> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.data.for_parts(offset, buffer.len(), |name, offset, range| {
            Ok(read_or_zeros(&*self.open(name)?, offset, &mut buffer[range])?)
        })
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.data.for_parts(offset, bytes.len(), |name, offset, range| {
            Ok(self.open(name)?.write_at(offset, &bytes[range])?)
        })
    }

    fn announce(&self, spans: &mut dyn Iterator<Item = Range<u64>>) {
        if !self.file.store.is_remote() {
            return;
        }
        let mut parts = Vec::new();
        for span in spans {
            // The reads themselves will report a failure.
            let _ = self.data.for_parts(span.start, span.clone().count(), |name, offset, range| {
                parts.push((name, offset..offset + range.len() as u64));
                Ok(())
            });
        }
        for of_one in parts.chunk_by(|a, b| a.0 == b.0).take(FILES_KEPT / 2) {
            let Ok(raw) = self.open(of_one[0].0) else { return };
            raw.prefetch(&of_one.iter().map(|part| part.1.clone()).collect::<Vec<_>>());
        }
    }
}

fn check_parts(files: &[ExternalFile], widths: Widths) -> Result<(), String> {
    let most = (usize::from(u16::MAX) - 16 - widths.address()) / (3 * widths.length());
    if !(1..=most).contains(&files.len()) {
        return Err(format!("an external dataset has from 1 to {most} files"));
    }
    let largest = widths.max_length().min(MAX_OFFSET);
    for (position, ExternalFile { name, offset, size }) in files.iter().enumerate() {
        if name.is_empty() || name.len() > MAX_NAME_LENGTH || name.contains(&0) {
            return Err(format!("\"{}\" is not a file's name", printable(name)));
        }
        if *size == UNLIMITED && position + 1 < files.len() {
            return Err("only the last external file can be unlimited".into());
        }
        if *offset > largest || (*size > largest && *size != UNLIMITED) {
            return Err(format!("an external file's offset and size must not pass {largest}"));
        }
    }
    Ok(())
}

fn check_room(
    files: &[ExternalFile],
    space: &Dataspace,
    element_size: usize,
) -> Result<(), String> {
    if space.shape().get(1..) != space.max_shape().get(1..) {
        return Err("only the first dimension of an external dataset can grow".into());
    }
    let most = if space.is_growable() {
        checked_product(space.max_shape())
    } else {
        Some(space.element_count())
    };
    let needed = most
        .and_then(|count| count.checked_mul(element_size as u64))
        .filter(|&size| size < UNLIMITED);
    let total = files.iter().map(|part| part.size).fold(0, u64::saturating_add);
    match needed {
        None if total < UNLIMITED => {
            Err("an unlimited dataset needs an unlimited external file".into())
        }
        Some(needed) if total < needed => {
            Err(format!("the external files hold {total} bytes, but the dataset needs {needed}"))
        }
        _ => Ok(()),
    }
}

fn read_or_zeros(raw: &dyn Storage, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    match raw.read_at(offset, buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            let stored = raw.size()?.saturating_sub(offset).min(buffer.len() as u64);
            let (stored, rest) = buffer.split_at_mut(stored as usize);
            rest.fill(0);
            if stored.is_empty() { Ok(()) } else { raw.read_at(offset, stored) }
        }
        read => read,
    }
}

impl File {
    /// The folder that `${ORIGIN}` stands for in a prefix: the file's, or if it is not a local
    /// file the working directory.
    pub fn folder(&self) -> &Path {
        self.0.absolute_path().and_then(Path::parent).unwrap_or(Path::new("."))
    }
}

type RawFile = Arc<dyn Storage>;
type FilesByName = Cache<(Purpose, Vec<u8>), RawFile>;

/// The external files that one HDF5 file has used.
#[derive(Default)]
pub(crate) struct RawFiles {
    open: OnceLock<Box<FilesByName>>,
    written: Mutex<HashSet<PathBuf>>,
    /// Those that were written on a server, by URL. They stay open until the HDF5 file is closed.
    distant: Mutex<BTreeMap<Vec<u8>, RawFile>>,
}

impl RawFiles {
    fn kept(&self) -> &FilesByName {
        self.open.get_or_init(|| Box::new(crate::lru::of_count(FILES_KEPT)))
    }

    fn open(&self, file: &OpenFile, path: &Path, writes: bool) -> Result<RawFile> {
        let is_this =
            |own: &Path| FileId::of(own).is_ok_and(|own| FileId::of(path).ok() == Some(own));
        if writes && file.absolute_path().is_some_and(is_this) {
            return Err(own_file());
        }
        let raw = fs::OpenOptions::new().read(true).write(writes).create(writes).open(path)?;
        if writes {
            self.written.lock().insert(std::path::absolute(path)?);
        }
        Ok(Arc::new(LocalFile::from(raw)))
    }

    fn open_distant(&self, file: &OpenFile, url: PathBuf, writes: bool) -> Result<RawFile> {
        let open = |access| file.options_for(&url).storage(&url, access).map(RawFile::from);
        let (name, mut distant) = (url.as_os_str().as_encoded_bytes(), self.distant.lock());
        if let Some(raw) = distant.get(name) {
            return Ok(raw.clone());
        }
        if !writes {
            drop(distant);
            let key = (Purpose::Read, name.to_vec());
            return Ok(self.kept().get_or_insert_with(&key, || open(Access::Read))?);
        }
        if file.url() == Url::of(&url) {
            return Err(own_file());
        }
        let raw = match open(Access::Edit) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                open(Access::Create { replace: false })?
            }
            raw => raw?,
        };
        Ok(distant.entry(name.into()).or_insert(raw).clone())
    }

    /// Takes `step` with each file that was written on a server, also after a failure.
    pub(crate) fn each_distant(&self, step: fn(&dyn Storage) -> io::Result<()>) -> Result<()> {
        Ok(self.distant.lock().values().map(|raw| step(&**raw)).fold(Ok(()), io::Result::and)?)
    }

    /// Waits until all that was written would survive a power cut.
    pub(crate) fn sync(&self) -> Result<()> {
        Ok(self.written.lock().iter().try_for_each(|path| fs::File::open(path)?.sync_data())?)
    }
}

fn own_file() -> Error {
    Error::new(ErrorKind::Forbidden, "it is the HDF5 file itself")
}

/// The URL that `name` means, which must lie below the file's own or in an allowed place.
fn locate_distant(file: &OpenFile, name: &Path) -> Result<PathBuf> {
    let (own, spelled) = (file.url(), Url::of(name));
    let url = if spelled.is_some() { Some(name.into()) } else { own.and_then(|it| it.join(name)) };
    // On a web server, a URL that the file spells out may hide steps upwards.
    let is_below =
        |url: &Path| own.is_some_and(|own| own.holds(url)) && !spelled.is_some_and(Url::is_web);
    url.filter(|url| is_below(url) || Url::of(url).is_some_and(|url| file.was_allowed(url)))
        .ok_or_else(|| Error::new(ErrorKind::Forbidden, "it is outside the file's folder"))
}

/// The file that `name` means: the first that exists and is allowed, or else where it would be made.
fn locate(file: &OpenFile, name: &[u8]) -> Result<PathBuf> {
    let Some(own) = file.absolute_path() else {
        return Err(Error::new(ErrorKind::Forbidden, "a file that is not local cannot reach it"));
    };
    let prefix = std::env::var_os("HDF5_EXTFILE_PREFIX").filter(|prefix| !prefix.is_empty());
    let prefix = prefix.map(|prefix| with_origin(prefix.into(), own));

    let folders: Vec<_> = prefix.into_iter().chain(file.allowed_folders()).collect();
    // libhdf5 counts from the working directory, so names that it wrote may need that.
    let candidates =
        folders.iter().map(|folder| folder.join(as_path(name))).chain([as_path(name).into()]);
    let confined = candidates.map(|path| confine(&path, folders.iter().cloned()));
    let mut fallback = None;
    for path in confined {
        if path.as_ref().is_ok_and(|path| path.exists()) {
            return path;
        }
        fallback.get_or_insert(path);
    }
    fallback.unwrap_or_else(|| Err(io::Error::from(io::ErrorKind::NotFound).into()))
}
