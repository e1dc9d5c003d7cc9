//! Files that are spread over several: families, and split and multi sets.

use std::io;
use std::path::{Path, PathBuf};

use h5x_format::{Address, DriverInfo, MultiLayout, SetInfo, SetMember, Widths};
use h5x_storage::{Access, Family, MemberNames, Multi, MultiMember, Storage};

use crate::file_name::{NamePattern, as_path, confine, own_folders, shown};
use crate::store::{BlockKind, Region, Regions};
use crate::url::{beside, is_absence, last_part};
use crate::{Error, ErrorKind, OpenOptions, Result, Url, printable};

/// The largest address, of which libhdf5 gives each member an equal share.
const ADDRESS_SPACE: u64 = u64::MAX - 1;
const SUPERBLOCK_MEMBER: &str = "%s-s.h5";
const HEADER_MEMBER: &str = "%s-o.h5";
const SPLIT_MEMBER_OF: [u8; 6] = [0, 0, 1, 1, 0, 0];

/// How a file is spread over several.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum FileSet {
    /// It is one file.
    #[default]
    Single,
    /// Numbered members of one size. The file's name is a pattern such as `data%05d.h5`.
    Family {
        /// The bytes in each member but the last.
        member_size: u64,
    },
    /// One member for metadata and one for raw data, each named by the file's name and a suffix.
    Split {
        /// Ends the name of the member that holds the metadata.
        meta_suffix: String,
        /// Ends the name of the member that holds the raw data.
        raw_suffix: String,
    },
    /// A member for each kind of block, or for each group of kinds.
    Multi {
        /// The members, and what each holds.
        layout: MultiLayout,
    },
}

impl FileSet {
    /// The split set that libhdf5's tools find: `NAME-m.h5` and `NAME-r.h5`.
    pub fn split() -> Self {
        Self::Split { meta_suffix: "-m.h5".into(), raw_suffix: "-r.h5".into() }
    }

    /// The multi set that libhdf5's tools find: `NAME-s.h5` and five more members.
    pub fn multi() -> Self {
        let members = (0..).zip("sbrglo".chars()).map(|(position, letter)| SetMember {
            name: format!("%s-{letter}.h5").into(),
            start: position * (ADDRESS_SPACE / 6),
        });
        let layout = MultiLayout { member_of: [0, 1, 2, 3, 4, 5], members: members.collect() };
        Self::Multi { layout }
    }

    /// The first of the files that make up the set called `name`: the one with the superblock.
    pub fn first_member(&self, name: &Path) -> Result<PathBuf> {
        match (self, self.layout()) {
            (_, Some(layout)) => {
                layout.check().map_err(Error::invalid)?;
                member_path(name, &layout.members[0])
            }
            (Self::Family { .. }, _) => Ok(family_names(name)?(0)),
            _ => Ok(name.into()),
        }
    }

    /// The files that exist of the set called `path`, from the one with the superblock on.
    pub fn existing_members(&self, path: &Path) -> Result<Vec<PathBuf>> {
        let (options, mut found) = (&OpenOptions::default(), Vec::new());
        let members: Box<dyn Iterator<Item = PathBuf>> = match (self, family_pattern(path)) {
            (Self::Family { .. }, Some(names)) => Box::new((0..).map(names)),
            (Self::Family { .. }, None) => {
                Box::new(family_from_first(path, options)?.into_iter().flat_map(|it| (0..).map(it)))
            }
            _ => {
                let members = self.layout().into_iter().flat_map(|layout| layout.members);
                Box::new(members.filter_map(|member| member_path(path, &member).ok()))
            }
        };
        for member in members {
            match options.is_file(&member)? {
                true => found.push(member),
                false if matches!(self, Self::Family { .. }) => break,
                false => {}
            }
        }
        Ok(found)
    }

    /// Fails if the set called `name` exists. On a server it could not be replaced in one step.
    pub fn require_absence(&self, name: &Path, options: &OpenOptions) -> Result<()> {
        if options.is_file(&self.first_member(name)?)? {
            let message = "a set on a server cannot be replaced in one step; delete it first";
            return Err(Error::new(ErrorKind::AlreadyExists, message));
        }
        Ok(())
    }

    /// The members of a split or multi set.
    pub fn layout(&self) -> Option<MultiLayout> {
        match self {
            Self::Single | Self::Family { .. } => None,
            Self::Split { meta_suffix, raw_suffix } => {
                let members = [(meta_suffix, 0), (raw_suffix, ADDRESS_SPACE / 2)];
                let members = members.map(|(suffix, start)| SetMember {
                    name: format!("%s{}", suffix.replace('%', "%%")).into(),
                    start,
                });
                Some(MultiLayout { member_of: SPLIT_MEMBER_OF, members: members.into() })
            }
            Self::Multi { layout } => Some(layout.clone()),
        }
    }

    /// The set with these members: a split one, if they are like its two.
    pub fn of_layout(layout: MultiLayout) -> Self {
        let suffix = |position: usize| {
            let name = layout.members.get(position)?.name.strip_prefix(b"%s")?;
            String::from_utf8(name.into()).ok()
        };
        let split = suffix(0).zip(suffix(1));
        let split = split.map(|(meta_suffix, raw_suffix)| Self::Split { meta_suffix, raw_suffix });
        let same = split.filter(|split| split.layout().as_ref() == Some(&layout));
        same.unwrap_or(Self::Multi { layout })
    }
}

/// Opens what holds the superblock of the set that `path` names, if it names one.
pub(crate) fn open(
    path: &Path,
    access: Access,
    options: &OpenOptions,
) -> Result<Option<Box<dyn Storage>>> {
    if let Some(names) = family_pattern(path)
        && options.is_file(&names(0))?
    {
        let family = Family::open(options.members(names), None, options.mode(access))?;
        return Ok(Some(Box::new(family)));
    }
    for suffix in [b"-m.h5", b"-s.h5"] {
        let first = beside(path, &[&last_part(path)[..], suffix].concat());
        if options.is_file(&first)? {
            return Ok(Some(options.storage(&first, access)?));
        }
    }
    Ok(None)
}

/// Opens the whole set that `driver` describes. `path` names the set or its first member.
pub(crate) fn complete(
    path: &Path,
    driver: &DriverInfo,
    access: Access,
    options: &OpenOptions,
) -> Result<(Box<dyn Storage>, Option<Regions>, FileSet)> {
    match SetInfo::decode(driver)? {
        Some(SetInfo::Family { member_size }) => {
            let family = open_family(path, member_size, access, options)?;
            Ok((family, None, FileSet::Family { member_size }))
        }
        Some(SetInfo::Multi { layout, sizes }) => {
            let (storage, regions) = open_multi(path, &layout, &sizes, Some(access), options)?;
            Ok((storage, Some(regions), FileSet::of_layout(layout)))
        }
        None => {
            let message = format!("the file needs the driver \"{}\"", printable(&driver.name));
            Err(Error::new(ErrorKind::Unsupported, message))
        }
    }
}

/// Opens enough of a multi set to read its driver information, if that lies in another member.
///
/// libhdf5 puts the superblock extension first in the member that holds object headers.
pub(crate) fn reach_extension(
    path: &Path,
    extension: Address,
    options: &OpenOptions,
) -> Result<(Box<dyn Storage>, Regions)> {
    let members = [(SUPERBLOCK_MEMBER, 0), (HEADER_MEMBER, extension.0)];
    let members = members.map(|(name, start)| SetMember { name: name.into(), start }).into();
    let layout = MultiLayout { member_of: [0, 0, 0, 0, 0, 1], members };
    let unreachable = || {
        let detail =
            "it is past the end of the file; a multi set needs its members NAME-s.h5 and NAME-o.h5";
        Error::corrupt("superblock extension", extension, detail)
    };
    layout.check().map_err(|_| unreachable())?;
    open_multi(path, &layout, &[u64::MAX; 2], None, options).map_err(|_| unreachable())
}

/// Where a new file's superblock extension goes: among the object headers, where libhdf5 needs it,
/// unless [`reach_extension`] would not find it there.
pub(crate) fn extension_kind(set: &FileSet) -> BlockKind {
    let findable = set.layout().is_some_and(|MultiLayout { member_of, members }| {
        let headers = &members[usize::from(member_of[BlockKind::ObjectHeader as usize])];
        members[0].name == SUPERBLOCK_MEMBER.as_bytes() && headers.name == HEADER_MEMBER.as_bytes()
    });
    if findable { BlockKind::ObjectHeader } else { BlockKind::Superblock }
}

/// Whether `path` seems to be the first member of a family that does not say so, as old ones do not.
pub(crate) fn may_start_family(path: &Path, options: &OpenOptions) -> bool {
    matches!(family_from_first(path, options), Ok(Some(_)))
}

/// Creates the empty members of a set.
pub(crate) fn create(
    path: &Path,
    set: &FileSet,
    widths: Widths,
    replace: bool,
    options: &OpenOptions,
) -> Result<(Box<dyn Storage>, Regions)> {
    if Url::of(path).is_some_and(|url| !url.is_editable()) {
        set.require_absence(path, options)?;
    }
    let one_region = Regions::single(0, widths.max_address().min(i64::MAX as u64));
    match (set, set.layout()) {
        (_, Some(layout)) => create_multi(path, &layout, widths, replace, options),
        (&FileSet::Family { member_size }, _) => {
            let members = options.members(family_names(path)?);
            if member_size == 0 {
                return Err(Error::invalid("a family's member size must not be zero"));
            }
            Ok((
                Box::new(Family::create(members, member_size, replace, options.locking)?),
                one_region,
            ))
        }
        _ => Ok((options.storage(path, Access::Create { replace })?, one_region)),
    }
}

/// What the superblock must say of `set`, as far as its `regions` now reach.
pub(crate) fn driver_info(set: &FileSet, regions: &Regions) -> Option<DriverInfo> {
    if let &FileSet::Family { member_size } = set {
        return Some(SetInfo::Family { member_size }.encode());
    }
    let layout = set.layout()?;
    let sizes = layout.members.iter().map(|member| {
        let region = regions.list.iter().find(|region| region.start == member.start);
        region.map_or(0, |region| region.end() - region.start)
    });
    Some(SetInfo::Multi { sizes: sizes.collect(), layout }.encode())
}

fn member_names(path: &Path, pattern: NamePattern) -> MemberNames {
    // Members open late, when the working directory may have changed.
    let absolute = std::path::absolute(path).ok().filter(|_| Url::of(path).is_none());
    let path = absolute.unwrap_or_else(|| path.into());
    Box::new(move |number| beside(&path, &pattern.with_number(number)))
}

fn family_pattern(path: &Path) -> Option<MemberNames> {
    let pattern = NamePattern::parse(&last_part(path), b"diu")?;
    (pattern.field_count() == 1).then(|| member_names(path, pattern))
}

fn family_names(path: &Path) -> Result<MemberNames> {
    family_pattern(path).ok_or_else(|| {
        Error::invalid("a family's name needs one field for the number, as in data%05d.h5")
    })
}

/// The names of the family whose first member is `path`, if a second one is found. Any run of zeros
/// could be the number, so the last that leads to a second member is taken.
fn family_from_first(path: &Path, options: &OpenOptions) -> Result<Option<MemberNames>> {
    let name = &*last_part(path);
    let ends = (1..=name.len()).rev().filter(|&end| !name.get(end).is_some_and(u8::is_ascii_digit));
    let candidates = ends.filter_map(|end| {
        let width = name[..end].iter().rev().take_while(|&&byte| byte == b'0').count();
        (width > 0)
            .then(|| member_names(path, NamePattern::with_number_at(name, end - width, width)))
    });
    for names in candidates {
        if starts_no_file(&names(1), options)? {
            return Ok(Some(names));
        }
    }
    Ok(None)
}

/// Whether `path` exists and is not the start of an HDF5 file, as `run1-0.h5` is beside `run0-0.h5`.
fn starts_no_file(path: &Path, options: &OpenOptions) -> io::Result<bool> {
    match options.peek(path).and_then(|file| file.head(h5x_format::SIGNATURE.len())) {
        Err(error) if is_absence(&error) => Ok(false),
        head => Ok(!head?.starts_with(&h5x_format::SIGNATURE)),
    }
}

fn open_family(
    path: &Path,
    member_size: u64,
    access: Access,
    options: &OpenOptions,
) -> Result<Box<dyn Storage>> {
    let names = match options.peek(path) {
        // h5repart can join a family into one file, which then still calls itself a family.
        Ok(whole) if whole.size()? > member_size => None,
        Ok(_) => family_from_first(path, options)?,
        Err(error) if is_absence(&error) => family_pattern(path),
        Err(error) => return Err(error.into()),
    };
    let Some(names) = names else { return Ok(options.storage(path, access)?) };
    Ok(Box::new(Family::open(options.members(names), Some(member_size), options.mode(access))?))
}

/// The name of a member, which may use subfolders but not leave the set's folder.
fn member_pattern(member: &SetMember) -> Result<NamePattern> {
    let name = printable(&member.name);
    let plain =
        |part| matches!(part, std::path::Component::Normal(_) | std::path::Component::CurDir);
    if !as_path(&member.name).components().all(plain) {
        let message = format!("the member \"{name}\" is outside the set's folder");
        return Err(Error::new(ErrorKind::Forbidden, message));
    }
    NamePattern::parse(&member.name, b"s").ok_or_else(|| {
        Error::new(
            ErrorKind::Unsupported,
            format!("the member name \"{name}\" is no valid pattern"),
        )
    })
}

fn member_path(set: &Path, member: &SetMember) -> Result<PathBuf> {
    Ok(beside(set, &member_pattern(member)?.with_text(&last_part(set))))
}

/// Without an `access`, the members are only looked at, and not locked.
fn open_multi(
    path: &Path,
    layout: &MultiLayout,
    sizes: &[u64],
    access: Option<Access>,
    options: &OpenOptions,
) -> Result<(Box<dyn Storage>, Regions)> {
    let patterns = layout.members.iter().map(member_pattern).collect::<Result<Vec<_>>>()?;
    let name = &*last_part(path);
    let stem = if options.is_file(path)? { patterns[0].value_in(name) } else { Some(name) };
    let member_path = |pattern: &NamePattern| Some(beside(path, &pattern.with_text(stem?)));
    let first = match member_path(&patterns[0]) {
        Some(first) if first == path || options.is_file(&first)? => first,
        _ => {
            let name = printable(&layout.members[0].name).replace("%s", "NAME");
            let message = format!("the file is part of a set, and must be named \"{name}\"");
            return Err(Error::invalid(message));
        }
    };
    let (mut members, mut present_sizes) = (Vec::new(), Vec::new());
    let paths = patterns.iter().filter_map(member_path);
    for ((member, path), &size) in layout.members.iter().zip(paths).zip(sizes) {
        let open = || {
            let path = match Url::of(&path) {
                Some(_) => path.clone(),
                None => confine(&path, own_folders(&first))?,
            };
            Ok(access.map_or_else(|| options.peek(&path), |it| options.storage(&path, it))?)
        };
        // As in libhdf5, a set opens without members that a reader may never need.
        let (size, storage): (_, Result<Box<dyn Storage>, _>) = match open() {
            Ok(file) => (size.min(file.size()?), Ok(file)),
            Err::<_, Error>(error) if error.kind() == ErrorKind::NotFound => {
                (size, Err(shown(&path)))
            }
            Err(error) => return Err(error),
        };
        members.push(MultiMember { start: member.start, storage });
        present_sizes.push(size);
    }
    Ok((Box::new(Multi::new(members)), regions_of(layout, &present_sizes)))
}

fn create_multi(
    path: &Path,
    layout: &MultiLayout,
    widths: Widths,
    replace: bool,
    options: &OpenOptions,
) -> Result<(Box<dyn Storage>, Regions)> {
    layout.check().map_err(Error::invalid)?;
    if widths.address() < 8 {
        return Err(Error::invalid("a split or multi set needs addresses of at least 8 bytes"));
    }
    let paths = layout.members.iter().map(|member| member_path(path, member));
    let paths = paths.collect::<Result<Vec<_>>>()?;
    if let Some(taken) =
        paths.iter().find(|path| !replace && options.is_file(path).is_ok_and(|it| it))
    {
        let message = format!("the member \"{}\" exists", shown(taken));
        return Err(Error::new(ErrorKind::AlreadyExists, message));
    }
    let members = layout.members.iter().zip(paths).map(|(member, path)| {
        let storage = options.storage(&path, Access::Create { replace })?;
        Ok(MultiMember { start: member.start, storage: Ok(storage) })
    });
    Ok((Box::new(Multi::new(members.collect::<Result<_>>()?)), regions_of(layout, &[0; 6])))
}

fn regions_of(layout: &MultiLayout, sizes: &[u64]) -> Regions {
    let starts = || layout.members.iter().map(|member| member.start);
    let regions = starts().zip(sizes).map(|(start, &size)| {
        let limit = starts().filter(|&next| next > start).min().unwrap_or(ADDRESS_SPACE.max(start));
        Region::new(start, start.saturating_add(size).min(limit), limit)
    });
    let mut of_kind = layout.member_of.map(|member| {
        starts().filter(|&start| start < layout.members[usize::from(member)].start).count() as u8
    });
    // libhdf5 treats global heaps as raw data, whatever the layout says.
    of_kind[BlockKind::GlobalHeap as usize] = of_kind[BlockKind::RawData as usize];
    let mut regions = Regions { list: regions.collect(), of_kind };
    regions.list.sort_by_key(|region| region.start);
    regions
}
