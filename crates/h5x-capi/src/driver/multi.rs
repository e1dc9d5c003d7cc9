//! The settings of the multi driver, of which the split driver is a case.

use std::array;

use h5x_core::FileSet;
use h5x_core::format::{MultiLayout, SetMember};

use super::{H5FD_mem_t, Members};
use crate::file::{
    H5FD_MEM_DEFAULT, H5FD_MEM_DRAW, H5FD_MEM_GHEAP, H5FD_MEM_NTYPES, H5FD_MEM_SUPER,
};
use crate::prelude::*;

const KINDS: usize = H5FD_MEM_NTYPES as usize;
const LAST_ADDRESS: haddr_t = HADDR_UNDEF - 1;

/// Each array is indexed by `H5FD_mem_t`. A member goes by the kind that the map names for it.
#[derive(PartialEq)]
pub(crate) struct MultiConfig {
    pub map: [H5FD_mem_t; KINDS],
    pub access: [Members; KINDS],
    pub names: [Option<Vec<u8>>; KINDS],
    pub starts: [haddr_t; KINDS],
    pub relaxed: bool,
}

impl Default for MultiConfig {
    fn default() -> Self {
        Self {
            map: [H5FD_MEM_DEFAULT; _],
            access: Default::default(),
            names: b"Xsbrglo".map(|letter| Some(format!("%s-{}.h5", char::from(letter)).into())),
            starts: array::from_fn(|kind| kind.saturating_sub(1) as u64 * (LAST_ADDRESS / 6)),
            relaxed: true,
        }
    }
}

impl MultiConfig {
    pub(crate) const KINDS: usize = KINDS;

    /// Each of the two members has a suffix or pattern, and an access list.
    pub(crate) fn split(meta: (&[u8], Members), raw: (&[u8], Members)) -> Self {
        let is_raw = |kind| matches!(kind as H5FD_mem_t, H5FD_MEM_DRAW | H5FD_MEM_GHEAP);
        let mut config = Self {
            map: array::from_fn(|kind| if is_raw(kind) { H5FD_MEM_DRAW } else { H5FD_MEM_SUPER }),
            names: Default::default(),
            starts: [HADDR_UNDEF; _],
            ..Self::default()
        };
        for (kind, start, (name, access)) in
            [(H5FD_MEM_SUPER, 0, meta), (H5FD_MEM_DRAW, LAST_ADDRESS / 2, raw)]
        {
            let (kind, is_pattern) = (kind as usize, name.windows(2).any(|pair| pair == b"%s"));
            config.names[kind] =
                Some(if is_pattern { name.into() } else { [b"%s", name].concat() });
            (config.starts[kind], config.access[kind]) = (start, access);
        }
        config
    }

    /// The member that holds blocks of `kind`.
    pub(crate) fn member_of(&self, kind: H5FD_mem_t) -> Result<usize> {
        let member =
            self.map.get(kind as usize).map(|&to| if to == H5FD_MEM_DEFAULT { kind } else { to });
        let member = member.map(|member| member as usize).filter(|&member| member < KINDS);
        member.ok_or_else(|| error!(ARGS, BADRANGE, "file resource type out of range"))
    }

    /// The members in use, in the order in which the kinds name them.
    pub(crate) fn members(&self) -> Result<Vec<usize>> {
        let mut members = Vec::new();
        for kind in H5FD_MEM_SUPER..H5FD_MEM_NTYPES {
            let member = self.member_of(kind)?;
            if !members.contains(&member) {
                members.push(member);
            }
        }
        Ok(members)
    }

    pub(super) fn set(&self) -> Result<FileSet> {
        let (members, mut member_of) = (self.members()?, [0; KINDS - 1]);
        for (kind, position) in (H5FD_MEM_SUPER..).zip(&mut member_of) {
            let member = self.member_of(kind)?;
            *position = members.iter().take_while(|&&other| other != member).count() as u8;
        }
        let members = members.iter().map(|&member| {
            self.access[member].check_local()?;
            Ok(SetMember {
                name: self.names[member].clone().unwrap_or_default(),
                start: self.starts[member],
            })
        });
        Ok(FileSet::of_layout(MultiLayout { member_of, members: members.collect::<Result<_>>()? }))
    }
}
