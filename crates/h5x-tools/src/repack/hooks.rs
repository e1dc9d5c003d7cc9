//! Steers the engine's object copy.

use std::collections::HashMap;
use std::path::Path;

use h5x_core::format::{ByteOrder, Datatype, Link, LinkTarget};
use h5x_core::storage::LocalFile;
use h5x_core::{
    CopyHooks, CreateOptions, Dataset, DatasetSpec, Error, ErrorKind, File, Group, GroupOptions,
    Links, Object, Order, Result,
};

use super::plan::Plan;
use super::rules::{Choice, Storage};
use super::{Event, Options, invalid};
use crate::text::native::native;
use crate::text::walk::push_name;
use crate::text::{ObjectKey, key};

pub(super) struct Hooks<'a> {
    input: &'a File,
    options: &'a Options,
    named: HashMap<ObjectKey, Choice>,
    scratch_folder: &'a Path,
    observe: &'a mut dyn FnMut(Event<'_>),
}

impl<'a> Hooks<'a> {
    pub(super) fn new(
        input: &'a File,
        options: &'a Options,
        scratch_folder: &'a Path,
        observe: &'a mut dyn FnMut(Event<'_>),
    ) -> Result<Self> {
        Ok(Self { input, options, named: options.rules.resolve(input)?, scratch_folder, observe })
    }

    /// The general rules that concern a dataset, beside those that name it.
    fn general_choice(&self, plan: &Plan<'_>, named: &Choice) -> Choice {
        let Choice { mut filters, mut layout } = self.options.rules.general.clone();
        let needs_chunks = named.filters.as_ref().is_some_and(|filters| !filters.is_empty());
        layout = layout.filter(|layout| match layout {
            _ if named.layout.is_some() => false,
            Storage::Chunked(_) => plan.can_have_chunks(),
            _ => !needs_chunks,
        });
        // Elements that are elsewhere come into the file only when a rule is about their place.
        let stays_away = plan.is_elsewhere() && layout.is_none() && named.layout.is_none();
        filters =
            filters.filter(|_| named.filters.is_none() && plan.can_have_chunks() && !stays_away);
        Choice { filters, layout }
    }

    /// Applies all that was asked for by name, and as much of the rest as suits the dataset.
    fn apply(&mut self, plan: &mut Plan<'_>, named: &Choice) -> Result<()> {
        let general = self.general_choice(plan, named);
        let mut problem = None;
        for (with_filters, with_layout) in
            [(true, true), (true, false), (false, true), (false, false)]
        {
            let choice = Choice {
                filters: named.filters.clone().or(general.filters.clone().filter(|_| with_filters)),
                layout: named.layout.clone().or(general.layout.clone().filter(|_| with_layout)),
            };
            if let Err(error) = plan.apply(&choice) {
                problem.get_or_insert(error);
                continue;
            }
            let kept = match (
                with_filters || general.filters.is_none(),
                with_layout || general.layout.is_none(),
            ) {
                (true, _) => "layout",
                (false, true) => "filters",
                (false, false) => "filters and layout",
            };
            if let Some(problem) = problem {
                let warning = Error::new(
                    problem.kind(),
                    format!("{}; it keeps its {kept}", problem.message()),
                );
                self.warn(plan.source.locate(warning));
            }
            if plan.rounds_again(&choice) {
                self.warn(
                    plan.source
                        .locate(invalid("scale-offset rounds its values anew in the new chunks")),
                );
            }
            return Ok(());
        }
        problem.map_or(Ok(()), Err)
    }
}

impl CopyHooks for Hooks<'_> {
    fn datatype(&mut self, stored: &Datatype) -> Option<Datatype> {
        let order = if cfg!(target_endian = "big") { ByteOrder::Big } else { ByteOrder::Little };
        self.options.native_types.then(|| native(stored, order))
    }

    fn group(&mut self, options: &mut GroupOptions) {
        self.options.adjust_group(options);
    }

    fn dataset(&mut self, source: &Dataset, spec: &mut DatasetSpec) -> Result<()> {
        spec.index_format = spec.index_format.filter(|_| self.options.format.is_none());
        let mut plan = Plan { source, spec };
        let is_retyped = self.options.native_types && plan.spec.datatype != *source.datatype();
        // Names of other files mean nothing in a merged one, and raw files cannot be converted.
        if plan.is_elsewhere() && (is_retyped || source.file().id() != self.input.id()) {
            plan.make_own()?;
        }
        let general = &self.options.rules.general;
        let named =
            if self.named.is_empty() { None } else { self.named.get(&key(source)?).cloned() };
        if named.is_none() && general.filters.is_none() && general.layout.is_none() && !is_retyped {
            return Ok(());
        }
        let named = named.unwrap_or_default();
        let is_compact =
            named.layout.as_ref().or(general.layout.as_ref()) == Some(&Storage::Compact);
        if self.options.minimum_size > 0 && plan.size()? < self.options.minimum_size && !is_compact
        {
            return plan.apply(&Choice::default());
        }
        self.apply(&mut plan, &named)
    }

    fn links(&mut self, source: &Group) -> Result<Links> {
        let order = if self.options.links_by_name { Order::Name } else { Order::Creation };
        let mut links = source.iter_links(order)?;
        if self.options.links_descending {
            links.reverse();
        }
        Ok(links)
    }

    fn keeps_link(&mut self, parent: &Group, link: &Link) -> bool {
        let prune = self.options.prune && !matches!(link.target, LinkTarget::UserDefined { .. });
        if prune || self.options.merge {
            let mut path = parent.path().to_vec();
            push_name(&mut path, &link.name);
            if prune {
                (self.observe)(Event::Pruned(&path));
            } else {
                let warning =
                    Error::new(ErrorKind::NotFound, "the link leads nowhere, and stays a link");
                self.warn(parent.locate(warning.in_object(&path)));
            }
        }
        !prune
    }

    fn scratch_file(&mut self) -> Result<Option<File>> {
        let storage = LocalFile::from(tempfile::tempfile_in(self.scratch_folder)?);
        File::create_in(Box::new(storage), &CreateOptions::default()).map(Some)
    }

    fn advanced(&mut self, bytes: u64) {
        (self.observe)(Event::Advanced(bytes));
    }

    fn copied(&mut self, source: &Object, copy: &Object) {
        (self.observe)(Event::Copied { source, copy });
    }

    fn warn(&mut self, warning: Error) {
        (self.observe)(Event::Warning(warning));
    }
}
