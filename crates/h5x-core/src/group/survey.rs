//! Reads the links of a group that may be damaged.

use h5x_format::{Address, Link, MessageBody};

use super::storage::{Storage, group_info, storage};
use crate::check::Severity;
use crate::file::{OpenFile, nested};
use crate::object::State;
use crate::survey::Survey;
use crate::{Error, Result, dense, printable, symbol_table};

/// Verifies the group's storage, and returns the links that can be read, by name.
pub(crate) fn survey(file: &OpenFile, state: &State, survey: &mut Survey) -> Vec<Link> {
    survey.verify(group_info(file, state));
    let links = stored(file, state, survey);
    usable(survey.read(links).unwrap_or_default(), state.address(), survey)
}

/// Those of the links of the group at `address` that have a valid name of their own, by name.
pub(crate) fn usable(
    mut links: Vec<Link>,
    address: Option<Address>,
    survey: &mut Survey,
) -> Vec<Link> {
    links.sort_by(|a, b| a.name.cmp(&b.name));
    let mut complain = |link: &Link, what: &str| {
        let detail = format!("its link \"{}\" {what}", printable(&link.name));
        survey.lose(Error::corrupt("group", address, detail));
    };
    links.dedup_by(|link, before| {
        (link.name == before.name).then(|| complain(link, "is there twice")).is_some()
    });
    links.retain(|link| {
        let is_invalid = matches!(&link.name[..], b"" | b".")
            || link.name.contains(&b'/')
            || link.name.contains(&0);
        is_invalid.then(|| complain(link, "has an invalid name")).is_none()
    });
    links
}

fn stored(file: &OpenFile, state: &State, survey: &mut Survey) -> Result<Vec<Link>> {
    let (info, links) = match storage(file, state)? {
        Storage::Table(None) => return Ok(Vec::new()),
        Storage::Table(Some(table)) => return symbol_table::survey(&file.store, table, survey),
        Storage::Dense(info, dense) => (info, dense::links::survey(&file.store, dense, survey)?),
        Storage::Compact(info) => {
            let decode = |(_, message)| survey.read(file.decode(nested(message), state.address()));
            (info, state.header.all(Link::KIND).filter_map(decode).collect())
        }
    };
    let last = links.iter().filter_map(|link: &Link| link.creation_order).max();
    if info.order.is_tracked() && last >= Some(info.next_order) {
        survey
            .remark(Severity::Warning, "its next link would repeat a place in the creation order");
    }
    Ok(links)
}
