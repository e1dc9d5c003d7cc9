//! Lets the filters of a new dataset check it, and work out their parameters.

use h5x_core::DatasetSpec;
use h5x_core::filters::plugin::{self, SetupFn, Supplied};
use h5x_core::filters::{ChunkInfo, Codec, adapt};
use h5x_core::format::{Dataspace, Filter, FilterPipeline};

use crate::dataspace::Space;
use crate::datatype::Type;
use crate::plist::filters::PIPELINE;
use crate::prelude::*;

/// The ids that a client's callbacks get: a copy of the list, the type, and a chunk's shape.
struct Arguments([hid_t; 3]);

impl Arguments {
    fn new(list: &List, spec: &DatasetSpec, chunk: &[hsize_t]) -> Result<Self> {
        let chunk = Dataspace::fixed(chunk).map_err(|why| error!(DATASPACE, BADVALUE, "{why}"))?;
        // Filters see elements as the file stores them.
        let datatype = Type::new(spec.datatype.clone());
        Ok(Self([
            id::register(list.clone()),
            id::register(datatype),
            id::register(Space::new(chunk)),
        ]))
    }

    fn call(&self, callback: SetupFn) -> c_int {
        let [list, datatype, chunk] = self.0;
        // SAFETY: whoever registered the filter vouches for its callbacks.
        plugin::exclusively(|| unsafe { callback(list, datatype, chunk) })
    }
}

impl Drop for Arguments {
    fn drop(&mut self) {
        let _closed_by_client = self.0.map(id::release);
    }
}

/// The filters in `list`, as a dataset like `spec` with these chunks is to store them.
pub(crate) fn prepare(list: &List, spec: &DatasetSpec, chunk: &[hsize_t]) -> Result<Vec<Codec>> {
    let mut filters = list.get(&PIPELINE).filters;
    let mut clients = Vec::new();
    for filter in &filters {
        clients.extend(supplier(filter)?.map(|supplied| (supplied, filter.optional)));
    }
    if clients.iter().any(|(client, _)| client.can_apply.or(client.set_local).is_some()) {
        let arguments = Arguments::new(list, spec, chunk)?;
        ask_clients(&clients, &arguments)?;
        filters = plist::read(arguments.0[0], &PIPELINE)?.filters;
    }
    let info = ChunkInfo { datatype: &spec.datatype, shape: chunk, fill_value: spec.fill.value() };
    let finish = |(position, mut filter): (usize, Filter)| {
        let is_set =
            clients.iter().any(|(client, _)| client.id == filter.id && client.set_local.is_some());
        if !is_set && plugin::is_built_in(filter.id) {
            filter.parameters = adapt(&filter, position, &info).map_err(h5x_core::Error::from)?;
        }
        give_name(&mut filter);
        Ok(Codec::Stored(filter))
    };
    filters.into_iter().enumerate().map(finish).collect()
}

/// The filters in `list`, as a group is to store them for its links.
pub(crate) fn for_links(list: &List) -> FilterPipeline {
    let mut pipeline = list.get(&PIPELINE);
    pipeline.filters.iter_mut().for_each(give_name);
    pipeline
}

fn give_name(filter: &mut Filter) {
    filter.name = filter.name.take().or_else(|| super::name(filter.id));
}

/// The client or plugin behind `filter`, unless it is h5x's alone, or optional and missing.
fn supplier(filter: &Filter) -> Result<Option<Arc<Supplied>>> {
    if plugin::is_built_in(filter.id) {
        return Ok(plugin::registered(filter.id));
    }
    match plugin::find(filter.id) {
        Ok(found) if found.can_encode => Ok(Some(found)),
        Ok(_) => bail!(PLINE, NOENCODER, "Filter present but encoding is disabled."),
        Err(_) if filter.optional => Ok(None),
        Err(why) => {
            bail!(PLINE, NOTFOUND, "required filter {} is not registered: {why}", filter.id)
        }
    }
}

fn ask_clients(clients: &[(Arc<Supplied>, bool)], arguments: &Arguments) -> Result<()> {
    for (client, optional) in clients {
        let suits = client.can_apply.map_or(1, |callback| arguments.call(callback));
        ensure!(suits >= 0, PLINE, CANAPPLY, "error during user callback");
        ensure!(suits > 0 || *optional, PLINE, CANAPPLY, "filter parameters not appropriate");
    }
    for callback in clients.iter().filter_map(|(client, _)| client.set_local) {
        ensure!(arguments.call(callback) >= 0, PLINE, SETLOCAL, "error during user callback");
    }
    Ok(())
}
