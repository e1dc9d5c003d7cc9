//! What the family and multi drivers keep in a [`DriverInfo`].

use crate::{DriverInfo, FormatVersion, Reader, Result, Widths, Writer};

const FAMILY: [u8; 8] = *b"NCSAfami";
const MULTI: [u8; 8] = *b"NCSAmult";

/// How a file is spread over several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SetInfo {
    /// Numbered members of one size.
    Family {
        /// The bytes in each member but the last.
        member_size: u64,
    },
    /// Members that hold different kinds of blocks.
    Multi {
        /// Which member holds what.
        layout: MultiLayout,
        /// The bytes in use in each of the layout's members.
        sizes: Vec<u64>,
    },
}

/// The members of a split or multi set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MultiLayout {
    /// The position in `members` of the one that holds, in turn, the superblock, B-trees, raw data,
    /// global heaps, local heaps and object headers.
    pub member_of: [u8; 6],
    /// The members, in the order in which `member_of` first names them.
    pub members: Vec<SetMember>,
}

/// One file of a split or multi set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetMember {
    /// The file's name, with `%s` for the name of the set.
    pub name: Vec<u8>,
    /// The address of its first byte.
    pub start: u64,
}

impl MultiLayout {
    /// Checks that the layout is consistent. The error says what is wrong.
    pub fn check(&self) -> Result<(), &'static str> {
        let Self { member_of, members } = self;
        let count = member_of
            .iter()
            .try_fold(0, |count, &member| (member <= count).then(|| count.max(member + 1)));
        if count.map(usize::from) != Some(members.len()) {
            return Err("a set's members must be listed in the order of their first use");
        }
        let clashes = |(position, a): (usize, &SetMember)| {
            members[..position].iter().any(|b| a.start == b.start || a.name == b.name)
        };
        if members.iter().enumerate().any(clashes) {
            return Err("two members of the set have the same name or start");
        }
        if members[0].start != 0 {
            return Err("the member that holds the superblock must start at address 0");
        }
        Ok(())
    }
}

impl SetInfo {
    /// Decodes the settings of the family or multi driver; `None` for any other driver's.
    pub fn decode(driver: &DriverInfo) -> Result<Option<Self>> {
        let mut r = Reader::new(&driver.data, Widths::default(), "driver information");
        match driver.name {
            FAMILY => {
                let member_size = r.u64()?;
                r.require(member_size > 0, "the family's member size is zero")?;
                Ok(Some(Self::Family { member_size }))
            }
            MULTI => decode_multi(&mut r).map(Some),
            _ => Ok(None),
        }
    }

    /// Encodes the settings.
    pub fn encode(&self) -> DriverInfo {
        let mut data = Vec::new();
        let mut w = Writer::new(&mut data, Widths::default(), FormatVersion::Earliest);
        let name = match self {
            Self::Family { member_size } => {
                w.u64(*member_size);
                FAMILY
            }
            Self::Multi { layout: MultiLayout { member_of, members }, sizes } => {
                // A member is known by the first kind that it holds, counted from 1.
                for member in member_of {
                    w.u8(1 + member_of.iter().take_while(|&other| other != member).count() as u8);
                }
                w.align();
                for (member, &size) in members.iter().zip(sizes) {
                    w.u64(member.start);
                    w.u64(size);
                }
                members.iter().for_each(|member| w.aligned_string(&member.name));
                MULTI
            }
        };
        DriverInfo { name, data }
    }
}

fn decode_multi(r: &mut Reader<'_>) -> Result<SetInfo> {
    let (mut member_of, mut seen) = (r.array::<6>()?, Vec::new());
    r.skip(2)?;
    for (own_kind, entry) in (1..).zip(&mut member_of) {
        r.require(*entry <= 6, "a kind of block is unknown")?;
        let kind = if *entry == 0 { own_kind } else { *entry };
        if !seen.contains(&kind) {
            seen.push(kind);
        }
        *entry = seen.iter().take_while(|&&other| other != kind).count() as u8;
    }
    let extents = seen.iter().map(|_| Ok((r.u64()?, r.u64()?)));
    let (starts, sizes): (Vec<u64>, Vec<u64>) = extents.collect::<Result<_>>()?;
    let members = starts.into_iter().map(|start| {
        r.skip(r.position().next_multiple_of(8) - r.position())?;
        Ok(SetMember { name: r.c_string()?.to_vec(), start })
    });
    let layout = MultiLayout { member_of, members: members.collect::<Result<_>>()? };
    layout.check().map_err(|complaint| r.corrupt(complaint))?;
    Ok(SetInfo::Multi { layout, sizes })
}
