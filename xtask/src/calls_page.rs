//! The page of the docs that says what each call does.

use std::collections::BTreeMap;

use crate::interface::{FAMILIES, Interface, Parallel, Support, family};

const INTRODUCTION: &str = "\
# C calls

Every public call of [the C library](c-library.md), by family. `cargo xtask headers` writes this page from the source.

- A **hint** is accepted, and a value that it sets can be read back, but it has no effect.
- A call that **fails** does so always, with an error that gives the reason.
- `[_async]` marks a call with an asynchronous twin, which finishes at once.
- Calls **with MPI** are only in [the parallel build](mpi.md).
- H5DO, H5DS, H5IM, H5LT, H5PT and H5TB are in `libhdf5_hl`.

| Family | Status | Calls |
|---|---|---|
";

pub(crate) fn generate(libraries: &[&Interface], parallel: &Parallel) -> String {
    let mut page = String::from(INTRODUCTION);
    for &own in FAMILIES {
        let mut rows = BTreeMap::<_, Vec<String>>::new();
        let serial = libraries.iter().flat_map(|library| &library.calls).map(|call| (call, false));
        let parallel = parallel.mpi.calls.iter().chain(&parallel.rados.calls);
        let calls = serial.chain(parallel.map(|call| (call, true)));
        for (call, needs_mpi) in calls.filter(|(call, _)| family(&call.name) == own) {
            let status = match &call.item.support {
                Support::Works if needs_mpi => (3, "works with MPI".into()),
                Support::Hint if needs_mpi => (4, "hint with MPI".into()),
                Support::Works => (0, "works".into()),
                Support::Hint => (1, "hint".into()),
                Support::Refused(None) => (2, "fails".into()),
                Support::Refused(Some(reason)) => (2, format!("fails: {reason}")),
            };
            let twin = if call.item.twin.is_some() { "[_async]" } else { "" };
            let row = rows.entry(status).or_default();
            row.extend(call.item.aliases.iter().cloned());
            row.push(format!("{}{twin}", call.name));
        }
        for ((_, status), names) in rows {
            page += &format!("| H5{own} | {status} | `{}` |\n", names.join("` `"));
        }
    }
    page
}
