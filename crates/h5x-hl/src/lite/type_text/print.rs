//! From a datatype to its text, spaced as libhdf5 spaces it.

use super::{ENCODINGS, PADDINGS, convert, named_types, widest};
use crate::datatype;
use crate::prelude::*;

pub(super) fn print(datatype: hid_t) -> Result<Vec<u8>> {
    let mut printer = Printer { text: Vec::new(), depth: 1, named: named_types() };
    printer.datatype(datatype)?;
    Ok(printer.text)
}

struct Printer {
    text: Vec<u8>,
    depth: usize,
    named: Vec<(&'static str, hid_t)>,
}

impl Printer {
    fn put(&mut self, text: impl AsRef<[u8]>) {
        self.text.extend(text.as_ref());
    }

    fn line(&mut self, text: impl AsRef<[u8]>) {
        self.put(format!("\n{:1$}", "", 3 * self.depth));
        self.put(text);
    }

    fn datatype(&mut self, datatype: hid_t) -> Result<()> {
        match H5Tget_class(datatype)? {
            class::INTEGER | class::BITFIELD => self.name(datatype, "undefined integer"),
            class::FLOAT => self.name(datatype, "undefined float"),
            class::STRING => self.block("H5T_STRING", datatype, Self::string)?,
            class::OPAQUE => self.block("H5T_OPAQUE", datatype, Self::opaque)?,
            class::ENUM => self.block("H5T_ENUM", datatype, Self::enumeration)?,
            class::VLEN => self.block("H5T_VLEN", datatype, Self::base)?,
            class::COMPLEX => self.block("H5T_COMPLEX", datatype, Self::base)?,
            class::ARRAY => self.block("H5T_ARRAY", datatype, Self::array)?,
            class::COMPOUND => self.block("H5T_COMPOUND", datatype, Self::compound)?,
            class::TIME => self.put("H5T_TIME: not yet implemented"),
            class::REFERENCE => {
                let is_region = H5Tequal(datatype, global!(H5T_STD_REF_DSETREG))?;
                let kind = if is_region { "DSETREG" } else { "OBJECT" };
                self.put(format!(" H5T_REFERENCE {{ H5T_STD_REF_{kind} }}"));
            }
            _ => self.put("unknown data type"),
        }
        Ok(())
    }

    fn name(&mut self, datatype: hid_t, otherwise: &str) {
        let equal = self.named.iter().find(|(_, id)| matches!(H5Tequal(datatype, *id), Ok(true)));
        self.put(equal.map_or(otherwise, |&(name, _)| name));
    }

    fn block(
        &mut self,
        keyword: &str,
        datatype: hid_t,
        content: fn(&mut Self, hid_t) -> Result<()>,
    ) -> Result<()> {
        self.put(format!("{keyword} {{"));
        self.depth += 1;
        content(self, datatype)?;
        self.depth -= 1;
        self.line("}");
        Ok(())
    }

    fn base(&mut self, datatype: hid_t) -> Result<()> {
        self.line("");
        self.datatype(*H5Tget_super(datatype)?)
    }

    fn string(&mut self, datatype: hid_t) -> Result<()> {
        if H5Tis_variable_str(datatype)? {
            self.line("STRSIZE H5T_VARIABLE;");
        } else {
            self.line(format!("STRSIZE {};", H5Tget_size(datatype)?));
        }
        let padding = PADDINGS.get(H5Tget_strpad(datatype)? as usize);
        self.line(format!("STRPAD {};", padding.unwrap_or(&"H5T_STR_ERROR")));
        let encoding = ENCODINGS.get(H5Tget_cset(datatype)? as usize);
        self.line(format!("CSET {};", encoding.unwrap_or(&"unknown")));
        self.line("CTYPE H5T_C_S1;");
        Ok(())
    }

    fn opaque(&mut self, datatype: hid_t) -> Result<()> {
        self.line(format!("OPQ_SIZE {};", H5Tget_size(datatype)?));
        self.line([b"OPQ_TAG \"", H5Tget_tag(datatype)?.to_bytes(), b"\";"].concat());
        Ok(())
    }

    fn enumeration(&mut self, datatype: hid_t) -> Result<()> {
        self.base(datatype)?;
        self.put(";");
        let base = H5Tget_super(datatype)?;
        let (wide, is_signed) = widest(*base)?;
        let mut value = vec![0; H5Tget_size(datatype)?];
        for index in 0..H5Tget_nmembers(datatype)? {
            // SAFETY: the buffer has the type's size.
            unsafe { H5Tget_member_value(datatype, index, value.as_mut_ptr()) }?;
            let bits: u64 = bytemuck::pod_read_unaligned(&convert(*base, wide, &value)?[..8]);
            let number = if is_signed { bits.cast_signed().into() } else { i128::from(bits) };
            let name = [b"\"", H5Tget_member_name(datatype, index)?.to_bytes(), b"\""].concat();
            self.line(&name);
            self.put(format!("{:1$}   {number};", "", 16_usize.saturating_sub(name.len())));
        }
        Ok(())
    }

    fn array(&mut self, datatype: hid_t) -> Result<()> {
        let mut shape = [0; MAX_RANK];
        // SAFETY: there is room for any rank.
        let rank = unsafe { H5Tget_array_dims2(datatype, shape.as_mut_ptr()) }?;
        let sizes = shape.iter().take(rank as usize).map(|size| format!("[{size}]"));
        self.line(sizes.collect::<String>() + " ");
        self.datatype(*H5Tget_super(datatype)?)
    }

    fn compound(&mut self, datatype: hid_t) -> Result<()> {
        for member in datatype::members(datatype)? {
            self.line("");
            let extra = usize::from(H5Tget_class(*member.datatype)? == class::COMPOUND);
            self.depth += extra;
            self.datatype(*member.datatype)?;
            self.depth -= extra;
            self.put([b" \"", member.name.to_bytes()].concat());
            self.put(format!("\" : {};", member.offset));
        }
        Ok(())
    }
}
