//! Datasets and attributes of references, which are printed with what they point to.

use std::collections::HashSet;

use h5x_core::format::{Class, Reference, ReferenceTarget, Selection, Span};
use h5x_core::{Arena, Dataset, ErrorKind, Object, ObjectKind};

use super::data::{Run, subset_runs};
use super::read::Reader;
use super::{Flow, Holder, LineStyle, ObjectKey, Outcome, Printer, ddl, key, text};

/// The longest chain of datasets of references to datasets of references.
const MAX_DEPTH: usize = 64;
/// Datasets of references that point to each other are reached in exponentially many ways. This
/// many may be printed a second time below one reference, in a whole run.
const MAX_REPEATS: usize = 1000;

/// An object, and the name of one of its attributes if that is meant.
type Identity = (ObjectKey, Option<Vec<u8>>);

/// The targets of references whose values are printed.
#[derive(Default)]
pub(super) struct Expansions {
    /// Those that are being printed, outermost first.
    open: Vec<Identity>,
    /// Those that hold references, since the outermost was opened.
    met: HashSet<Identity>,
    repeats: usize,
}

impl Printer<'_> {
    pub(crate) fn references(
        &mut self,
        flow: &mut Flow,
        holder: Holder<'_>,
        subset: Option<&[Span]>,
    ) -> Outcome {
        let mut reader = Reader::new(holder, &Arena::memory_type(holder.datatype()))?;
        let selections: Box<dyn Iterator<Item = Selection>> = match subset {
            Some(subset @ [_, ..]) => {
                let inside = self.clip(holder, reader.space.shape(), subset)?;
                Box::new(
                    subset_runs(reader.space.shape(), subset, &inside).map(|run| run.selection),
                )
            }
            _ => Box::new(std::iter::once(Selection::All)),
        };
        let (mut is_first, mut name_width) = (true, LineStyle::DDL.width);
        for selection in selections {
            reader.select(&selection)?;
            while let Some(block) = reader.next(&mut self.console)? {
                for handle in block.bytes.chunks_exact(Arena::HANDLE_SIZE) {
                    let mut lines = flow.restyled(flow.style);
                    let printed = self.reference(
                        &mut lines,
                        holder,
                        block.arena.reference(handle).as_deref(),
                        is_first,
                        &mut name_width,
                    );
                    self.console.recover(printed)?;
                    *flow = Flow::new(flow.style, flow.level);
                    is_first = false;
                    self.console.drain()?;
                }
            }
        }
        Ok(())
    }

    /// `name_width` is the stock tools' default width until they have met a region.
    fn reference(
        &mut self,
        flow: &mut Flow,
        holder: Holder<'_>,
        reference: Option<&Reference>,
        is_first: bool,
        name_width: &mut usize,
    ) -> Outcome {
        let mut name = Vec::new();
        let target = reference.and_then(|r| self.catalogs.push_target(&mut name, holder.file(), r));
        flow.line(
            self.console.out(),
            match reference {
                _ if self.style.colons => &[b':'; 63],
                Some(_) => &name[..],
                None => b"NULL",
            },
        );
        let Some(reference) = reference else { return Ok(()) };
        match &reference.target {
            ReferenceTarget::Object => {}
            ReferenceTarget::Region(_) => *name_width = flow.style.width,
            ReferenceTarget::Attribute(name) => {
                self.open_after_name(flow, " {", false, *name_width);
                return self.attribute_target(flow, target, name);
            }
        }
        let Some(target) = target.filter(|target| target.kind() == ObjectKind::Dataset) else {
            return Ok(());
        };
        let dataset = target.into_dataset()?;
        if let ReferenceTarget::Region(region) = &reference.target {
            return self.region_target(flow, &dataset, region, is_first);
        }
        flow.level += 1;
        self.expand(flow, &dataset, Holder::Dataset(&dataset))
    }

    /// Opens a block after a target's name, or on a line without a margin.
    fn open_after_name(&mut self, flow: &mut Flow, brace: &str, apart: bool, width: usize) {
        let (style, out) = (flow.style, self.console.out());
        flow.style = LineStyle { width, margin: "", ..style };
        if apart {
            flow.append_apart(out, brace)
        } else {
            flow.append(out, brace)
        }
        flow.style = style;
        flow.level += 1;
    }

    /// Prints a target's values, unless it is among those whose references led to it.
    fn expand(&mut self, flow: &mut Flow, target: &Object, holder: Holder<'_>) -> Outcome {
        let attribute =
            if let Holder::Attribute(a) = holder { Some(a.name().to_vec()) } else { None };
        let identity = (key(target)?, attribute);
        let Expansions { open, met, repeats } = &mut self.expansions;
        if open.contains(&identity) {
            return Ok(());
        }
        if open.is_empty() {
            met.clear();
        } else if matches!(holder.datatype().class, Class::Reference(_)) {
            *repeats += usize::from(*repeats >= MAX_REPEATS || !met.insert(identity.clone()));
            if *repeats == MAX_REPEATS {
                let message = "references lead to each other in too many ways; from here on, \
                               the references in their targets are left out";
                return Err(holder.error(ErrorKind::LimitExceeded, message).into());
            } else if *repeats > MAX_REPEATS {
                return Ok(());
            }
        }
        if open.len() >= MAX_DEPTH {
            let message = format!("references lead through more than {MAX_DEPTH} datasets");
            return Err(holder.error(ErrorKind::LimitExceeded, message).into());
        }
        open.push(identity);
        let printed = self.data_block(flow, holder, None);
        self.expansions.open.pop();
        Ok(printed?)
    }

    fn attribute_target(&mut self, flow: &mut Flow, owner: Option<Object>, name: &[u8]) -> Outcome {
        match owner.and_then(|owner| owner.attribute(name).ok()) {
            Some(attribute) => {
                let holder = Holder::Attribute(&attribute);
                self.datatype(flow, holder, 1);
                flow.line(self.console.out(), ddl::dataspace(attribute.space()));
                if self.regions {
                    self.expand(flow, attribute.owner(), holder)?;
                }
            }
            None => flow.line(self.console.out(), "NULL"),
        }
        flow.close(self.console.out());
        Ok(())
    }

    fn region_target(
        &mut self,
        flow: &mut Flow,
        dataset: &Dataset,
        region: &Selection,
        is_first: bool,
    ) -> Outcome {
        let (holder, space) = (Holder::Dataset(dataset), dataset.space()?);
        let (opening, kind) = match region {
            Selection::All | Selection::None => return Ok(()),
            Selection::Points(_) => ("{", "POINT"),
            Selection::Hyperslab(_) | Selection::Blocks(_) => (" {", "BLOCK"),
        };
        let parts = ddl::region(region, space.shape(), self.style.numbered)
            .map_err(|e| dataset.locate(e))?;
        if parts.is_empty() {
            return Ok(());
        }
        self.open_after_name(flow, opening, !is_first, flow.style.width);
        flow.line(self.console.out(), text!("REGION_TYPE ", kind, "  ", parts));
        self.datatype(flow, holder, 1);
        flow.line(self.console.out(), ddl::dataspace(&space));
        if self.regions {
            flow.line(self.console.out(), "DATA {");
            flow.level += 1;
            let count = region.block_count(space.shape());
            for ((start, shape), number) in region.blocks(space.shape()).zip(1..) {
                let mut lines = flow.restyled(flow.style);
                lines.set_shape(&shape);
                let run = Run {
                    selection: Selection::slab(&start, &shape),
                    position: 0,
                    is_last: number == count,
                };
                let printed = self.runs(&mut lines, holder, [run]);
                if self.console.recover(printed)?.is_none() {
                    break;
                }
            }
            flow.close(self.console.out());
        }
        flow.close(self.console.out());
        Ok(())
    }
}
