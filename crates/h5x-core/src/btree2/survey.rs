//! Walks a tree that may be damaged.

use h5x_format::btree2::{Header, Node, NodePointer};

use super::BTree;
use crate::Result;
use crate::survey::Survey;

/// Takes a record, or `None` in place of records that cannot be reached.
type Visitor<'a> = &'a mut dyn FnMut(&mut Survey, Option<&[u8]>);

impl BTree<'_> {
    /// Verifies checksums and counts, and hands on the records in the tree's order.
    pub(crate) fn survey(&self, survey: &mut Survey, visit: Visitor<'_>) {
        survey.claim(Header::STRUCTURE, self.address, Header::size(self.store.widths()) as u64);
        if let Some(root) = self.shape.header.root {
            self.descend(survey, Ok(root), self.depth(), visit);
        }
    }

    fn descend(
        &self,
        survey: &mut Survey,
        pointer: Result<NodePointer>,
        level: usize,
        visit: Visitor<'_>,
    ) {
        if let Err(error) = pointer.and_then(|at| self.survey_node(survey, at, level, visit)) {
            survey.lose(error);
            visit(survey, None);
        }
    }

    fn survey_node(
        &self,
        survey: &mut Survey,
        pointer: NodePointer,
        level: usize,
        visit: Visitor<'_>,
    ) -> Result<()> {
        let bytes = self.read_node(pointer, level)?;
        let node = self.view(&bytes, pointer, level)?;
        survey.enter(Node::STRUCTURE, pointer.address)?;
        survey.claim(Node::STRUCTURE, pointer.address, self.node_size());
        let mut total = node.count() as u64;
        for position in 0..=node.count() {
            if level > 0 {
                let child = node.child(position);
                total = total.saturating_add(child.as_ref().map_or(0, |child| child.total));
                self.descend(survey, child.map_err(Into::into), level - 1, visit);
            }
            if position < node.count() {
                visit(survey, Some(node.record(position)));
            }
        }
        if total != pointer.total {
            let detail = format!("it leads to {total} records, and not to {}", pointer.total);
            survey.damage(Node::STRUCTURE, pointer.address, detail);
        }
        Ok(())
    }

    /// The records that can be read, end to end, and whether those are all.
    pub(crate) fn surviving_records(&self, survey: &mut Survey) -> (Vec<u8>, bool) {
        let (mut records, mut is_whole) = (Vec::new(), true);
        self.survey(survey, &mut |_, record| match record {
            Some(record) => records.extend_from_slice(record),
            None => is_whole = false,
        });
        (records, is_whole)
    }
}
