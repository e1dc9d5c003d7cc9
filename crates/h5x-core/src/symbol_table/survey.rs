//! Reads a symbol table that may be damaged.

use std::cmp::Ordering;

use h5x_format::{Address, BTree1Node, Link, SymbolNode, SymbolTable};

use super::{Table, link, text_size};
use crate::btree1::Surveyor;
use crate::fetch::Budget;
use crate::heap::local::{LocalHeap, SurveyedHeap};
use crate::store::Store;
use crate::survey::Survey;
use crate::{Error, Result};

const NAME: &str = SymbolNode::NAME;

/// Verifies the table, and returns the links that can be read.
pub(crate) fn survey(store: &Store, table: SymbolTable, survey: &mut Survey) -> Result<Vec<Link>> {
    let names = LocalHeap::survey(store, table.heap, survey)?;
    let table = Table::open(store, table)?;
    let mut symbols = Symbols { table: &table, names, budget: Budget::new(store), links: vec![] };
    table.tree.survey(survey, &mut symbols);
    Ok(symbols.links)
}

struct Symbols<'a> {
    table: &'a Table<'a>,
    names: SurveyedHeap,
    budget: Budget,
    links: Vec<Link>,
}

impl Symbols<'_> {
    fn name(&self, key: &[u8]) -> Result<&[u8]> {
        self.names.heap.string(self.table.tree.store.reader(key, NAME, None).length()?)
    }

    fn node(&mut self, survey: &mut Survey, address: Address, keys: [&[u8]; 2]) -> Result<()> {
        let (store, size) = (self.table.tree.store, self.table.node_size(address));
        let bytes = store.read(address, size.max(1), NAME)?;
        let node = SymbolNode::decode(&mut store.reader(&bytes, NAME, address))?;
        survey.enter(NAME, address)?;
        survey.claim(NAME, address, size);
        if node.count == 0 {
            return Err(Error::corrupt(NAME, address, "it is empty"));
        }
        let first = self.links.len();
        for index in 0..node.count {
            let read = node.symbol(index).map_err(Error::from).and_then(|symbol| {
                let name = self.names.string(symbol.name, survey)?;
                let link =
                    link(name, symbol, |offset| Ok(self.names.string(offset, survey)?.to_vec()))?;
                self.budget.spend(text_size(&link), NAME, address).map(|()| link)
            });
            self.links.extend(survey.read(read));
        }
        let links = &self.links[first..];
        let [low, high] = keys.map(|key| self.name(key).ok());
        let is_between = |link: &Link| {
            low.is_none_or(|low| *low < *link.name) && high.is_none_or(|high| *link.name <= *high)
        };
        if !(links.iter().all(is_between) && links.is_sorted_by(|a, b| a.name < b.name)) {
            survey.damage(NAME, address, "its names are out of order");
        }
        Ok(())
    }
}

impl Surveyor for Symbols<'_> {
    fn compare(&self, a: &[u8], b: &[u8]) -> Result<Ordering> {
        Ok(self.name(a)?.cmp(self.name(b)?))
    }

    fn leaf(&mut self, survey: &mut Survey, address: Address, leaf: &BTree1Node<'_>) {
        for index in 0..leaf.count {
            let child = leaf.child(index).map_err(|error| Error::from(error.at(address)));
            let keys = [leaf.key(index), leaf.key(index + 1)];
            let read = child.and_then(|child| self.node(survey, child, keys));
            survey.read(read);
        }
    }
}
