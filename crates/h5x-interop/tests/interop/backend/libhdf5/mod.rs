//! The back end on libhdf5's C API.
#![allow(unsafe_code, reason = "foreign calls")]

mod datatype;
mod heap;
mod properties;
mod space;
pub(crate) mod survey;

use std::ffi::{CStr, c_void};
use std::path::Path;
use std::ptr::null;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use h5x_core::format::{AllocationTime, Class, Datatype, FillTime, MAX_RANK, Span};
use h5x_interop::*;

use self::heap::CHeap;
use super::*;
use crate::model::{Attribute, Form, Pick, blank_byte, longer, pack, split, unpack, volume};

const DEFAULT: &Id = Id::DEFAULT;

pub(super) struct Libhdf5 {
    file: Id,
    dataset_access: Id,
}

static PLUGINS: LazyLock<h5x_interop::Result<()>> = LazyLock::new(|| {
    H5PLprepend(&reference_prefix()?.join("lib/python3.13/site-packages/hdf5plugin/plugins"))
});

fn info_of(object: &Id) -> Result<ObjectInfo> {
    const BASIC: u32 = 1;
    let mut info = ObjectInfo::default();
    H5Oget_info3(object, &mut info, BASIC)?;
    Ok(info)
}

fn address_of(object: &Id) -> Result<u64> {
    Ok(u128::from_le_bytes(info_of(object)?.token).try_into()?)
}

fn form_of(stored: &Id, space: &Id, datatype: &Datatype) -> Result<FormSeen> {
    Ok(FormSeen {
        has_type: is_type(stored, datatype)?,
        is_committed: H5Tcommitted(stored)?,
        space: space::describe(space)?,
    })
}

fn is_type(stored: &Id, datatype: &Datatype) -> Result<bool> {
    // libhdf5 finds such a type, once committed, unequal to the one that it was made from. Only
    // the elements can then show that it is right.
    let is_reference = |class: &Class| matches!(class, Class::Reference(_));
    let is_incomparable =
        |class: &Class| matches!(class, Class::Sequence(base) if base.contains(&is_reference));
    Ok(H5Tequal(stored, &datatype::build(datatype)?)?
        || H5Tcommitted(stored)? && datatype.contains(&is_incomparable))
}

fn index_of(order: Order) -> i32 {
    if order == Order::Name { BY_NAME } else { BY_CREATION }
}

impl Libhdf5 {
    pub(super) fn open(path: &Path, spec: &FileSpec, access: Access) -> Result<Self> {
        PLUGINS.clone()?;
        // SAFETY: null turns off the printing of errors, which are returned instead.
        unsafe { H5Eset_auto2(DEFAULT, null(), null())? };
        let list = properties::file_access(spec, access)?;
        let file = match access {
            Access::Create => H5Fcreate(path, TRUNCATE, &properties::file_creation(spec)?, &list),
            Access::Modify => H5Fopen(path, READ_WRITE, &list),
            Access::Read => H5Fopen(path, READ_ONLY, &list),
        }?;
        let dataset_access = properties::dataset_access(path.parent().context("no folder")?)?;
        Ok(Self { file, dataset_access })
    }

    fn open_object(&self, path: &str) -> Result<Id> {
        Ok(H5Oopen(&self.file, path, DEFAULT)?)
    }

    fn open_dataset(&self, path: &str) -> Result<Id> {
        Ok(H5Dopen2(&self.file, path, &self.dataset_access)?)
    }

    fn stored_type(&self, form: &Form) -> Result<Id> {
        match &form.committed {
            Some(path) => self.open_object(path),
            None => datatype::build(&form.datatype),
        }
    }

    /// The selections in memory and in the file.
    fn spaces(dataset: &Id, transfer: &Transfer) -> Result<(Id, Id)> {
        let memory = space::select(simple_space(&transfer.memory_shape, None)?, &transfer.memory)?;
        Ok((memory, space::select(H5Dget_space(dataset)?, &transfer.file)?))
    }

    /// Hands `write` a type, and a buffer that holds the elements as that type.
    fn give(
        &self,
        datatype: &Datatype,
        elements: &[Element],
        write: impl FnOnce(&Id, *const c_void) -> h5x_interop::Result<()>,
    ) -> Result<()> {
        let mut heap = CHeap::new(&self.file);
        let bytes = pack(&datatype::memory_type(datatype), elements, &mut heap)?;
        Ok(write(&datatype::build(datatype)?, bytes.as_ptr().cast())?)
    }

    /// Hands `read` a type, and a buffer with room for `count` elements of that type.
    fn take(
        &self,
        datatype: &Datatype,
        count: usize,
        read: impl FnOnce(&Id, *mut c_void) -> h5x_interop::Result<()>,
    ) -> Result<Vec<Element>> {
        let (id, memory_type) = (datatype::build(datatype)?, datatype::memory_type(datatype));
        let mut bytes = vec![blank_byte(datatype); count * memory_type.size];
        read(&id, bytes.as_mut_ptr().cast())?;
        let elements = unpack(&memory_type, &bytes, &CHeap::new(&self.file));
        if datatype.is_indirect() && count > 0 {
            let space = simple_space(&[count as u64], None)?;
            // SAFETY: each field is null or was filled in by libhdf5, and is not used again.
            unsafe { H5Treclaim(&id, &space, DEFAULT, bytes.as_mut_ptr().cast())? };
        }
        elements
    }
}

impl Backend for Libhdf5 {
    fn library(&self) -> Library {
        Library::Libhdf5
    }

    fn apply(&self, path: &str, step: &Step) -> Result<()> {
        let file = &self.file;
        let link = properties::name_creation("LINK_CREATE", path.rsplit('/').next().unwrap_or(""))?;
        match step {
            Step::CreateGroup(spec) => {
                H5Gcreate2(file, path, &link, &properties::group_creation(spec)?, DEFAULT)?
                    .close()?
            }
            Step::CreateDataset(spec) => {
                let (id, space) = (self.stored_type(&spec.form)?, space::build(&spec.form.space)?);
                let list = properties::dataset_creation(file, spec)?;
                H5Dcreate2(file, path, &id, &space, &link, &list, &self.dataset_access)?.close()?;
            }
            Step::CommitType(datatype) => {
                H5Tcommit2(file, path, &datatype::build(datatype)?, &link, DEFAULT, DEFAULT)?;
            }
            Step::Link(Link::Hard(target)) => {
                H5Lcreate_hard(file, target, file, path, &link, DEFAULT)?
            }
            Step::Link(Link::Soft(target)) => H5Lcreate_soft(target, file, path, &link, DEFAULT)?,
            Step::Link(Link::External { file: other, path: target }) => {
                H5Lcreate_external(other, target, file, path, &link, DEFAULT)?;
            }
            Step::Unlink => H5Ldelete(file, path, DEFAULT)?,
            Step::CreateAttribute(attribute) => {
                let (object, form) = (self.open_object(path)?, &attribute.form);
                let (id, space) = (self.stored_type(form)?, space::build(&form.space)?);
                let list = properties::name_creation("ATTRIBUTE_CREATE", &attribute.name)?;
                let created = H5Acreate2(&object, &attribute.name, &id, &space, &list, DEFAULT)?;
                ensure!(attribute.values.len() as u64 == form.space.element_count());
                // SAFETY: the buffer holds an element for each of the attribute's.
                let write = |id: &Id, buffer| unsafe { H5Awrite(&created, id, buffer) };
                self.give(&form.datatype, &attribute.values, write)?;
                created.close()?;
            }
            Step::DeleteAttribute(name) => H5Adelete(&self.open_object(path)?, name)?,
            Step::Write(datatype, transfer, elements) => {
                let dataset = self.open_dataset(path)?;
                let (memory, file) = Self::spaces(&dataset, transfer)?;
                ensure!(elements.len() == volume(&transfer.memory_shape));
                // SAFETY: the buffer covers the memory space.
                self.give(datatype, elements, |id, buffer| unsafe {
                    H5Dwrite(&dataset, id, &memory, &file, DEFAULT, buffer)
                })?;
                dataset.close()?;
            }
            Step::Resize(shape) => {
                let dataset = self.open_dataset(path)?;
                ensure!(
                    H5Sget_simple_extent_ndims(&H5Dget_space(&dataset)?)? == shape.len() as i32
                );
                // SAFETY: the shape has the dataset's rank.
                unsafe { H5Dset_extent(&dataset, shape)? };
                dataset.close()?;
            }
            Step::Move(to) => {
                let link = properties::name_creation("LINK_CREATE", split(to).1)?;
                H5Lmove(file, path, file, to, &link, DEFAULT)?;
            }
            Step::Copy(from) => H5Ocopy(file, from, file, path, DEFAULT, &link)?,
            Step::RewriteAttribute(Attribute { name, form, values }) => {
                let attribute = H5Aopen(&self.open_object(path)?, name, DEFAULT)?;
                let count = H5Sget_simple_extent_npoints(&H5Aget_space(&attribute)?)?;
                ensure!(values.len() as u64 == count);
                // SAFETY: the buffer holds an element for each of the attribute's.
                let write = |id: &Id, buffer| unsafe { H5Awrite(&attribute, id, buffer) };
                self.give(&form.datatype, values, write)?;
                attribute.close()?;
            }
            Step::RenameAttribute(from, to) => H5Arename(&self.open_object(path)?, from, to)?,
            Step::Append(datatype, elements) => {
                let old = space::describe(&H5Dget_space(&self.open_dataset(path)?)?)?;
                let shape = longer(old.shape(), elements.len());
                let mut rows: Vec<_> = shape.iter().map(|&length| Span::range(0, length)).collect();
                rows[0] = Span::range(old.shape()[0], shape[0] - old.shape()[0]);
                let (file, memory_shape) = (Pick::slab(rows), vec![elements.len() as u64]);
                let transfer = Transfer { file, memory_shape, memory: Pick::All };
                self.apply(path, &Step::Resize(shape))?;
                self.apply(path, &Step::Write(datatype.clone(), transfer, elements.clone()))?;
            }
            Step::Flush | Step::Sync => H5Fflush(file, 0)?,
        }
        Ok(())
    }

    fn close(self: Box<Self>) -> Result<()> {
        Ok(self.file.close()?)
    }

    fn object(&self, path: &str) -> Result<ObjectSeen> {
        let object = self.open_object(path)?;
        let ObjectInfo { kind, link_count, .. } = info_of(&object)?;
        let kind = [Kind::Group, Kind::Dataset, Kind::Datatype][kind as usize];
        Ok(ObjectSeen { kind, address: address_of(&object)?, link_count })
    }

    fn link_names(&self, group: &str, order: Order) -> Result<Vec<String>> {
        Ok(names(H5Literate2, &self.open_object(group)?, index_of(order))?)
    }

    fn link(&self, path: &str) -> Result<Link<u64>> {
        let mut info = LinkInfo::default();
        H5Lget_info2(&self.file, path, &mut info, DEFAULT)?;
        if info.kind == 0 {
            return Ok(Link::Hard(u64::from_le(info.target[0])));
        }
        let size = info.target[0] as usize;
        let mut value = vec![0; size];
        // SAFETY: the buffer comes with its size.
        unsafe { H5Lget_val(&self.file, path, &mut value, size, DEFAULT)? };
        let text = |bytes| anyhow::Ok(CStr::from_bytes_until_nul(bytes)?.to_str()?.to_owned());
        if info.kind == 1 {
            return Ok(Link::Soft(text(&value)?));
        }
        ensure!(info.kind == 64, "the link is of a kind that some user defined");
        // A byte of flags, then both names.
        let file = text(&value[1..])?;
        Ok(Link::External { path: text(&value[file.len() + 2..])?, file })
    }

    fn is_type(&self, path: &str, datatype: &Datatype) -> Result<bool> {
        is_type(&self.open_object(path)?, datatype)
    }

    fn attribute_names(&self, path: &str, order: Order) -> Result<Vec<String>> {
        Ok(names(H5Aiterate2, &self.open_object(path)?, index_of(order))?)
    }

    fn attribute(
        &self,
        path: &str,
        name: &str,
        datatype: &Datatype,
    ) -> Result<(FormSeen, Vec<Element>)> {
        let attribute = H5Aopen(&self.open_object(path)?, name, DEFAULT)?;
        let form = form_of(&H5Aget_type(&attribute)?, &H5Aget_space(&attribute)?, datatype)?;
        let count = form.space.element_count() as usize;
        // SAFETY: the buffer has room for all of the attribute.
        let values =
            self.take(datatype, count, |id, buffer| unsafe { H5Aread(&attribute, id, buffer) })?;
        Ok((form, values))
    }

    fn dataset(&self, path: &str, datatype: &Datatype) -> Result<(FormSeen, StorageSeen)> {
        let dataset = self.open_dataset(path)?;
        let form = form_of(&H5Dget_type(&dataset)?, &H5Dget_space(&dataset)?, datatype)?;
        let list = H5Dget_create_plist(&dataset)?;
        let layout = match H5Pget_layout(&list)? {
            0 => LayoutSeen::Compact,
            1 => LayoutSeen::Contiguous,
            2 => {
                let mut shape = [0; MAX_RANK];
                // SAFETY: the buffer comes with its length.
                let rank = unsafe { H5Pget_chunk(&list, MAX_RANK as i32, &mut shape)? };
                LayoutSeen::Chunked(shape[..rank as usize].into())
            }
            _ => LayoutSeen::Virtual,
        };
        let filters = (0..H5Pget_nfilters(&list)? as u32).map(|index| {
            // SAFETY: the empty buffers come with sizes of zero.
            let id = unsafe {
                H5Pget_filter2(&list, index, &mut 0, &mut 0, &mut [], 0, &mut [], &mut 0)?
            };
            Ok(id as u16)
        });
        let filters = filters.collect::<Result<_>>()?;
        let (mut allocation, mut fill) = (0, 0);
        H5Pget_alloc_time(&list, &mut allocation)?;
        H5Pget_fill_time(&list, &mut fill)?;
        let allocation_time =
            [AllocationTime::Early, AllocationTime::Late, AllocationTime::Incremental]
                [allocation as usize - 1];
        let fill_time = [FillTime::OnAllocation, FillTime::Never, FillTime::IfSet][fill as usize];
        Ok((form, StorageSeen { layout, filters, allocation_time, fill_time }))
    }

    fn stored_bytes(&self, path: &str) -> Result<u64> {
        Ok(H5Dget_storage_size(&self.open_dataset(path)?)?)
    }

    fn chunk_index(&self, path: &str) -> Result<Index> {
        use Index::*;
        let mut kind = 0;
        H5Dget_chunk_index_type(&self.open_dataset(path)?, &mut kind)?;
        Ok([BTree1, Single, Implicit, FixedArray, ExtensibleArray, BTree2][kind as usize])
    }

    fn read(&self, path: &str, datatype: &Datatype, transfer: &Transfer) -> Result<Vec<Element>> {
        let dataset = self.open_dataset(path)?;
        let (memory, file) = Self::spaces(&dataset, transfer)?;
        // SAFETY: the buffer covers the memory space.
        self.take(datatype, volume(&transfer.memory_shape), |id, buffer| unsafe {
            H5Dread(&dataset, id, &memory, &file, DEFAULT, buffer)
        })
    }
}
