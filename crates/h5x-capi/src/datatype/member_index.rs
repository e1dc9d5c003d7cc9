//! What keeps building a large compound or enumeration from taking quadratic time.

use std::collections::{BTreeMap, HashSet};

use h5x_core::format::{Class, Member, Variant};

use super::Type;
use crate::prelude::*;

/// Up to this many members are searched one by one.
const FEW: usize = 32;

/// The names, values and places that are taken.
#[derive(Clone, Default)]
pub(super) struct MemberIndex {
    names: HashSet<Vec<u8>>,
    values: HashSet<Vec<u8>>,
    /// The end of each member, by its start.
    places: BTreeMap<usize, usize>,
}

fn end(member: &Member) -> usize {
    member.offset.saturating_add(member.datatype.size)
}

/// The index of `count` members, if they are many. It may lack the latest of them.
fn index_for(index: &mut Option<Arc<MemberIndex>>, count: usize) -> Option<&mut MemberIndex> {
    (count > FEW).then(|| Arc::make_mut(index.get_or_insert_default()))
}

impl Type {
    /// Adds a member to a compound.
    pub(super) fn push_member(&mut self, new: Member) -> Result<()> {
        let Class::Compound(members) = &mut self.datatype.class else {
            bail!(ARGS, BADTYPE, "not a compound datatype")
        };
        let (is_repeated, overlaps) = match index_for(&mut self.index, members.len()) {
            Some(index) => {
                for member in members.iter().skip(index.places.len()) {
                    index.names.insert(member.name.clone());
                    index.places.insert(member.offset, end(member));
                }
                let before = index.places.range(..end(&new)).next_back();
                (index.names.contains(&new.name), before.is_some_and(|(_, &end)| end > new.offset))
            }
            None => (
                members.iter().any(|member| member.name == new.name),
                members.iter().any(|member| member.offset < end(&new) && new.offset < end(member)),
            ),
        };
        ensure!(!is_repeated, DATATYPE, CANTINSERT, "member name is not unique");
        ensure!(!overlaps, DATATYPE, CANTINSERT, "member overlaps with another member");
        let fits = end(&new) <= self.datatype.size;
        ensure!(fits, DATATYPE, CANTINSERT, "member extends past end of compound type");
        Arc::make_mut(members).push(new);
        Ok(())
    }

    /// Adds a named value to an enumeration.
    pub(super) fn push_variant(&mut self, new: Variant) -> Result<()> {
        let Class::Enum(enumeration) = &mut self.datatype.class else {
            bail!(ARGS, BADTYPE, "not an enumeration data type")
        };
        let variants = &enumeration.variants;
        let (has_name, has_value) = match index_for(&mut self.index, variants.len()) {
            Some(index) => {
                for variant in variants.iter().skip(index.names.len()) {
                    index.names.insert(variant.name.clone());
                    index.values.insert(variant.value.clone());
                }
                (index.names.contains(&new.name), index.values.contains(&new.value))
            }
            None => (
                variants.iter().any(|variant| variant.name == new.name),
                variants.iter().any(|variant| variant.value == new.value),
            ),
        };
        ensure!(!has_name, DATATYPE, CANTINIT, "name redefinition");
        ensure!(!has_value, DATATYPE, CANTINIT, "value redefinition");
        Arc::make_mut(enumeration).variants.push(new);
        Ok(())
    }
}
