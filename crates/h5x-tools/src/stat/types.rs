//! Counts the datasets of each type.

use std::collections::HashMap;

use h5x_core::format::{Charset, Class, Datatype, Member};
use h5x_core::{Dataset, Result};

/// What `H5Tencode` puts before a datatype's message.
const ENCODING_PREFIX: u64 = 2;

/// One type, and the datasets that have it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TypeUse {
    /// The type of the first of them, with the sizes that it has in a C program.
    pub datatype: Datatype,
    /// The bytes of its description.
    pub description_size: u64,
    /// The number of datasets.
    pub count: u64,
    /// How many of those share a committed type.
    pub committed: u64,
}

#[derive(Default)]
pub(super) struct Types {
    uses: Vec<TypeUse>,
    by_stored: HashMap<Datatype, usize>,
    by_canonical: HashMap<Datatype, usize>,
}

impl Types {
    pub(super) fn add(&mut self, dataset: &Dataset) -> Result<()> {
        let known = self.by_stored.get(dataset.datatype()).copied();
        let position = known.map_or_else(|| self.place(dataset), Ok)?;
        self.uses[position].count += 1;
        self.uses[position].committed += u64::from(dataset.committed_type().is_some());
        Ok(())
    }

    fn place(&mut self, dataset: &Dataset) -> Result<usize> {
        let datatype = dataset.datatype().for_c();
        let position = *self.by_canonical.entry(canonical(&datatype)).or_insert(self.uses.len());
        if position == self.uses.len() {
            let description_size = ENCODING_PREFIX + dataset.datatype_usage()?;
            self.uses.push(TypeUse { datatype, description_size, count: 0, committed: 0 });
        }
        self.by_stored.insert(dataset.datatype().clone(), position);
        Ok(position)
    }

    pub(super) fn into_uses(self) -> Vec<TypeUse> {
        self.uses
    }
}

/// One type for all that `H5Tequal` calls equal. It heeds neither the order of members and named
/// values, nor the character set and padding of a variable-length string.
fn canonical(datatype: &Datatype) -> Datatype {
    let class = match &datatype.class {
        Class::Compound(members) => {
            let member = |m: &Member| Member { datatype: canonical(&m.datatype), ..m.clone() };
            let mut members: Vec<_> = members.iter().map(member).collect();
            members.sort_by(|a, b| a.name.cmp(&b.name));
            Class::Compound(members.into())
        }
        Class::Enum(enumeration) => {
            let mut variants = enumeration.variants.clone();
            variants.sort_by(|a, b| a.name.cmp(&b.name));
            Datatype::enumeration(enumeration.base.clone(), variants).class
        }
        Class::Array(array) => Datatype::array(canonical(&array.base), &array.shape).class,
        Class::Sequence(base) => Datatype::sequence(canonical(base)).class,
        Class::VarString(_) => Datatype::var_string(Charset::Ascii).class,
        class => class.clone(),
    };
    Datatype { size: datatype.size, class }
}
