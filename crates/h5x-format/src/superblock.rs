use crate::{
    Address, BTreeRanks, FormatVersion, MessageBody, Reader, Result, SymbolTable, Widths, Writer,
};

/// The bytes that open a superblock, at offset 0, 512, 1024, 2048 and so on.
pub const SIGNATURE: [u8; 8] = *b"\x89HDF\r\n\x1a\n";

/// The structure from which everything else in a file is found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Superblock {
    /// The version, 0 to 3.
    pub version: u8,
    /// The widths of addresses and lengths.
    pub widths: Widths,
    /// The K values. Versions 2 and 3 keep them in the extension, and have the defaults here.
    pub ranks: BTreeRanks,
    /// Whether a writer had the file open: bit 0 for any, bit 2 for a SWMR writer.
    pub status_flags: u8,
    /// Where the writer put this superblock. Where it is found overrides this.
    pub base: u64,
    /// The size that the file must have, the user block included.
    pub end_of_file: u64,
    /// The object header that holds the file's further settings.
    pub extension: Option<Address>,
    /// The driver information block, in versions 0 and 1.
    pub driver_info: Option<Address>,
    /// The root group's object header.
    pub root: Address,
    /// A copy of the root group's symbol table message, in versions 0 and 1.
    pub root_table: Option<SymbolTable>,
}

impl Superblock {
    /// The size of the largest superblock.
    pub const MAX_SIZE: usize = 28 + 6 * 32 + 24;

    /// The status flags of a file that a SWMR writer has open.
    pub const SWMR_STATUS: u8 = 0b101;

    /// Decodes the superblock that starts `bytes`, which were found at `offset` in the file.
    pub fn decode(bytes: &[u8], offset: u64) -> Result<Self> {
        let reader = |widths| Reader::new(bytes, widths, "superblock").at(Address(offset));
        let mut r = reader(Widths::default());
        r.skip(SIGNATURE.len())?;
        let version = r.version(0..=3)?;
        r.skip(if version < 2 { 4 } else { 0 })?;
        let widths = Widths::new(r.u8()?, r.u8()?);
        let widths = widths.ok_or_else(|| r.corrupt("its address or length width is invalid"))?;
        let position = r.position();
        let mut r = reader(widths);
        r.skip(position)?;

        let mut ranks = BTreeRanks::default();
        if version < 2 {
            r.skip(1)?;
            (ranks.symbol_node, ranks.group) = (r.u16()?, r.u16()?);
        }
        let status_flags = r.uint(if version < 2 { 4 } else { 1 })? as u8;
        if version == 1 {
            ranks.chunk = r.u32()? as u16;
        }
        r.require(ranks.is_valid(), "a B-tree K value is out of range")?;
        let base = r.address()?.map_or(0, |base| base.0);
        let extension = r.address()?.filter(|_| version >= 2);
        let end_of_file = r.defined_address()?.0;
        let mut driver_info = None;
        if version < 2 {
            driver_info = r.address()?;
            r.skip(widths.length())?;
        }
        let root = r.defined_address()?;
        let mut root_table = None;
        if version >= 2 {
            r.checksum()?;
        } else if r.u64()? as u32 == 1 {
            root_table = SymbolTable::decode(&mut r).ok();
        }
        Ok(Self {
            version,
            widths,
            ranks,
            status_flags,
            base,
            end_of_file,
            extension,
            driver_info,
            root,
            root_table,
        })
    }

    /// Whether a writer has the file open, or died with it open. Older versions do not tell.
    pub fn is_unclosed(&self) -> bool {
        self.version >= 3 && self.status_flags != 0
    }

    /// The oldest format that has this version of the superblock.
    pub fn format(&self) -> FormatVersion {
        match self.version {
            0 | 1 => FormatVersion::Earliest,
            2 => FormatVersion::V18,
            _ => FormatVersion::V110,
        }
    }

    /// The encoded size.
    pub fn size(&self) -> usize {
        let (address, length) = (self.widths.address(), self.widths.length());
        match self.version {
            0 | 1 => 24 + 4 * usize::from(self.version) + 5 * address + length + 24,
            _ => 12 + 4 * address + 4,
        }
    }

    /// Encodes the superblock.
    pub fn encode(&self, w: &mut Writer<'_>) {
        let widths = [self.widths.address() as u8, self.widths.length() as u8];
        w.bytes(&SIGNATURE);
        if self.version < 2 {
            w.bytes(&[self.version, 0, 0, 0, 0, widths[0], widths[1], 0]);
            w.u16(self.ranks.symbol_node);
            w.u16(self.ranks.group);
            w.u32(self.status_flags.into());
            if self.version == 1 {
                w.u32(self.ranks.chunk.into());
            }
        } else {
            w.bytes(&[self.version, widths[0], widths[1], self.status_flags]);
        }
        w.address(Address(self.base));
        w.address(self.extension);
        w.address(Address(self.end_of_file));
        if self.version >= 2 {
            w.address(self.root);
            return w.checksum();
        }
        w.address(self.driver_info);
        w.length(0);
        w.address(self.root);
        // The scratch pad has room for two addresses only if they are at most 8 bytes wide.
        let cached = self.root_table.filter(|_| self.widths.address() <= 8);
        w.u64(cached.is_some().into());
        if let Some(table) = cached {
            table.encode(w);
        }
        w.pad_to(self.size());
    }
}
