//! Opens or creates a file, or joins it if it is open already.

use h5x_core::format::{FormatVersion, SpaceStrategy};
use h5x_core::{ClearOptions, CreateOptions, File, OpenOptions};

use super::request::{Request, decline};
use super::shared::{self, Shared};
use super::*;
use crate::driver::{Config, Image};
use crate::plist::{Class, file_access, file_create};
use crate::prelude::*;

const SWMR: c_uint = H5F_ACC_SWMR_READ | H5F_ACC_SWMR_WRITE;

impl Request<'_> {
    /// A new opening. A file that is created gets the settings of `creation`.
    pub(super) fn fulfil(&self, creation: Option<&List>) -> Result<Arc<Opening>> {
        let mut kept = self.access.clone();
        if kept.peek(&file_access::IMAGE).is_some() {
            kept.set(&file_access::IMAGE, Image::default());
        }
        let entered = match self.find_open()? {
            Some(shared) => Err(shared),
            None => self.start(creation, &kept)?,
        };
        let shared = entered.or_else(|shared| self.check_agreement(&shared).map(|()| shared))?;
        Ok(Opening::new(shared, self.name.to_bytes(), kept))
    }

    fn degree(&self) -> H5F_close_degree_t {
        match self.access.get(&file_access::CLOSE_DEGREE) {
            H5F_CLOSE_DEFAULT => Config::of(self.access).close_degree(),
            degree => degree,
        }
    }

    /// What comes before the driver is asked.
    fn prepare(&self, creation: Option<&List>, options: &OpenOptions) -> Result<()> {
        let Self { flags, access, .. } = *self;
        let is_local = matches!(Config::of(access), Config::Sec2 | Config::Log);
        ensure!(
            flags & SWMR == 0 || is_local,
            FILE,
            BADVALUE,
            "the file's driver does not support SWMR"
        );
        if creation.is_some() {
            // A driver may empty a file as it opens it, which bad settings must not lead to.
            self.creation_options(creation, options)?.check()?;
        } else if flags & H5F_ACC_RDWR != 0 {
            let status = access.get(&file_access::CLEARS_STATUS);
            let increment = access.get(&file_access::TAKES_END_AS_FOUND).then_some(0);
            if status || increment.is_some() {
                File::clear(self.path(), ClearOptions { status, increment, image: false })?;
            }
        }
        Ok(())
    }

    fn start(
        &self,
        creation: Option<&List>,
        kept: &List,
    ) -> Result<Result<Arc<Shared>, Arc<Shared>>> {
        let Self { name, flags, access, .. } = *self;
        let options = file_access::options(access, flags);
        self.prepare(creation, &options).inspect_err(|error| decline(name, access, error))?;
        let settings = || self.creation_options(creation, &options);
        let (file, backend, identity) = match self.open(&options, &settings) {
            Err(error) if error.first_cause() == Some(Minor::CANTLOCKFILE) => {
                // The lock may be that of a virtual dataset's source, kept for its next use.
                shared::all().iter().for_each(|open| open.file.forget_linked());
                self.open(&options, &settings)?
            }
            opened => opened?,
        };
        if flags & H5F_ACC_RDWR != 0 {
            self.begin_writing(&file).inspect_err(|_| _ = file.close())?;
        }
        let intent = flags & SWMR | if file.is_writable() { H5F_ACC_RDWR } else { H5F_ACC_RDONLY };
        Ok(Shared::enter(file, backend, identity, intent, self.degree(), kept.clone()))
    }

    fn bounds(&self) -> (FormatVersion, FormatVersion) {
        let (low, high) = file_access::format_bounds(self.access);
        let is_swmr = self.flags & H5F_ACC_SWMR_WRITE != 0;
        (if is_swmr { low.max(FormatVersion::V110) } else { low }, high)
    }

    fn begin_writing(&self, file: &File) -> Result<()> {
        let (low, high) = self.bounds();
        if file.format_bounds() != (low, high) {
            file.set_format_bounds(low, high)?;
        }
        if self.flags & H5F_ACC_SWMR_WRITE != 0 {
            file.start_swmr_unrestricted()?;
        }
        Ok(())
    }

    fn creation_options(&self, list: Option<&List>, access: &OpenOptions) -> Result<CreateOptions> {
        let options = file_create::options(list.unwrap_or(&List::new(Class::FileCreate)))?;
        if let buffer @ 1.. = file_access::page_buffer_size(self.access) {
            let paged = options.space.as_ref().filter(|it| it.strategy == SpaceStrategy::Paged);
            let Some(paged) = paged else {
                bail!(FILE, CANTINIT, "page buffering requires the paged file space strategy");
            };
            ensure!(
                buffer as u64 >= paged.page_size,
                FILE,
                CANTINIT,
                "the page buffer is smaller than a page"
            );
        }
        let (format, max_format) = self.bounds();
        let is_set = matches!(Config::of(self.access), Config::Family(..) | Config::Multi(_));
        let wants_image = self.access.get(&file_access::CACHE_IMAGE).generate_image;
        Ok(CreateOptions {
            format,
            max_format,
            alignment: access.alignment,
            cache_image: wants_image && format >= FormatVersion::V110,
            metadata_block_size: if is_set {
                0
            } else {
                self.access.peek(&file_access::METADATA_BLOCK_SIZE).copied().unwrap_or(0)
            },
            access: access.clone(),
            ..options
        })
    }

    fn check_agreement(&self, open: &Shared) -> Result<()> {
        let (intent, first) =
            (open.intent.load(std::sync::atomic::Ordering::Relaxed), open.access.lock().clone());
        let asks = |flag| self.flags & flag != 0;
        let adds = |flag| asks(flag) && intent & flag == 0;
        let evicts = |list: &List| list.get(&file_access::EVICTS_ON_CLOSE);
        let obstacle = if asks(H5F_ACC_TRUNC) {
            "unable to truncate a file which is already open"
        } else if asks(H5F_ACC_EXCL) {
            "file exists"
        } else if adds(H5F_ACC_RDWR) {
            "file is already open for read-only"
        } else if adds(H5F_ACC_SWMR_WRITE) || (asks(H5F_ACC_SWMR_READ) && intent == H5F_ACC_RDONLY)
        {
            "SWMR access flag not the same for file that is already open"
        } else if file_access::locking(self.access) != file_access::locking(&first) {
            "file locking flag values don't match"
        } else if self.degree() != open.degree {
            "file close degree doesn't match"
        } else if evicts(self.access) != evicts(&first) {
            "file evict-on-close value doesn't match"
        } else {
            return Ok(());
        };
        bail!(FILE, CANTOPENFILE, "{obstacle}")
    }
}
