//! Symbol table nodes, which hold the links of a group of the earliest format.

use crate::{Address, BTreeRanks, Reader, Result, Widths, Writer};

/// A link in a symbol table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The offset of its name in the group's local heap.
    pub name: u64,
    /// What it leads to.
    pub target: SymbolTarget,
}

/// What a [`Symbol`] leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolTarget {
    /// The object whose header is at this address. A cached copy of its symbol table is dropped.
    Hard(Address),
    /// The path at this offset in the group's local heap.
    Soft(u32),
}

const CACHES_NOTHING: u32 = 0;
const CACHES_TABLE: u32 = 1;
const CACHES_PATH: u32 = 2;
const SCRATCH_PAD_SIZE: usize = 16;

impl Symbol {
    /// Decodes a symbol table entry.
    #[inline]
    pub fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let (name, header, cache_type) = (r.length()?, r.address()?, r.u32()?);
        r.skip(4)?;
        let path = r.u32()?;
        r.skip(SCRATCH_PAD_SIZE - 4)?;
        let target = match (cache_type, header) {
            (CACHES_PATH, _) => SymbolTarget::Soft(path),
            (CACHES_NOTHING | CACHES_TABLE, Some(header)) => SymbolTarget::Hard(header),
            _ => return Err(r.corrupt("an entry leads nowhere")),
        };
        Ok(Self { name, target })
    }

    /// Encodes the entry.
    pub fn encode(&self, w: &mut Writer<'_>) {
        let (header, cache_type, path) = match self.target {
            SymbolTarget::Hard(header) => (Some(header), CACHES_NOTHING, 0),
            SymbolTarget::Soft(path) => (None, CACHES_PATH, path),
        };
        w.length(self.name);
        w.address(header);
        w.u32(cache_type);
        w.zeros(4);
        w.uint(path.into(), SCRATCH_PAD_SIZE);
    }

    /// The encoded size.
    #[inline]
    pub fn size(widths: Widths) -> usize {
        widths.length() + widths.address() + 8 + SCRATCH_PAD_SIZE
    }
}

/// A view of a node, whose symbols are sorted by name.
#[derive(Clone, Debug)]
pub struct SymbolNode<'a> {
    /// The number of symbols.
    pub count: usize,
    symbols: Reader<'a>,
}

impl<'a> SymbolNode<'a> {
    /// The structure's name in errors.
    pub const NAME: &'static str = "symbol table node";

    /// Decodes a node.
    #[inline]
    pub fn decode(r: &mut Reader<'a>) -> Result<Self> {
        r.signature(b"SNOD")?;
        r.version(1..=1)?;
        r.skip(1)?;
        let count = r.u16()?.into();
        Ok(Self { count, symbols: r.nested(count * Symbol::size(r.widths()), Self::NAME)? })
    }

    /// Symbol number `index`.
    #[inline]
    pub fn symbol(&self, index: usize) -> Result<Symbol> {
        let mut r = self.symbols.clone();
        r.skip(index * Symbol::size(r.widths()))?;
        Symbol::decode(&mut r)
    }

    /// Encodes the used part of a node.
    pub fn encode(w: &mut Writer<'_>, symbols: &[Symbol]) {
        w.bytes(b"SNOD\x01\0");
        w.u16(symbols.len() as u16);
        symbols.iter().for_each(|symbol| symbol.encode(w));
    }

    /// The most symbols in a node.
    pub fn capacity(ranks: BTreeRanks) -> usize {
        2 * usize::from(ranks.symbol_node)
    }

    /// The size of a node, however full it is.
    pub fn size(widths: Widths, ranks: BTreeRanks) -> usize {
        8 + Self::capacity(ranks) * Symbol::size(widths)
    }
}
