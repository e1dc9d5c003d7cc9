//! From text to a datatype.

use super::{ENCODINGS, PADDINGS, convert, named_types, widest};
use crate::datatype::{self, Member};
use crate::prelude::*;

const MAX_NESTING: usize = 64;
const SYNTAX: Error = Error(c"syntax error in the text of a datatype");

pub(super) fn parse(text: &[u8]) -> Result<Id> {
    let mut parser = Parser { rest: text, depth: 0, named: named_types() };
    let datatype = parser.datatype()?;
    parser.accept(";");
    if parser.rest.trim_ascii().is_empty() { Ok(datatype) } else { Err(SYNTAX) }
}

struct Parser<'a> {
    rest: &'a [u8],
    depth: usize,
    named: Vec<(&'static str, hid_t)>,
}

impl<'a> Parser<'a> {
    fn accept(&mut self, token: &str) -> bool {
        let rest = self.rest.trim_ascii_start().strip_prefix(token.as_bytes());
        rest.inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.accept(token) { Ok(()) } else { Err(SYNTAX) }
    }

    /// A keyword or a number.
    fn word(&mut self) -> Result<&'a str> {
        let rest = self.rest.trim_ascii_start();
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
        let word;
        (word, self.rest) = rest.split_at(rest.iter().take_while(is_part).count());
        str::from_utf8(word).map_err(|_| SYNTAX)
    }

    fn number<T: std::str::FromStr>(&mut self) -> Result<T> {
        self.word()?.parse().map_err(|_| SYNTAX)
    }

    fn quoted(&mut self) -> Result<CString> {
        self.expect("\"")?;
        let end = self.rest.iter().position(|&byte| byte == b'"').ok_or(SYNTAX)?;
        let text = CString::new(&self.rest[..end]).map_err(|_| SYNTAX);
        self.rest = &self.rest[end + 1..];
        text
    }

    /// `KEYWORD value;`
    fn setting<T>(&mut self, keyword: &str, value: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(keyword)?;
        let value = value(self)?;
        self.expect(";")?;
        Ok(value)
    }

    /// A setting whose value is one of `choices`, by its number.
    fn choice(&mut self, keyword: &str, choices: &[&str]) -> Result<c_uint> {
        let word = self.setting(keyword, Self::word)?;
        Ok(choices.iter().position(|choice| *choice == word).ok_or(SYNTAX)?.try_into()?)
    }

    fn datatype(&mut self) -> Result<Id> {
        let word = self.word()?;
        if let Some((_, id)) = self.named.iter().find(|(name, _)| *name == word) {
            return H5Tcopy(*id);
        }
        self.expect("{")?;
        self.depth += 1;
        ensure(self.depth <= MAX_NESTING, c"datatypes nest more than 64 deep")?;
        let datatype = match word {
            "H5T_STRING" => self.string(),
            "H5T_OPAQUE" => self.opaque(),
            "H5T_ENUM" => self.enumeration(),
            "H5T_VLEN" => H5Tvlen_create(*self.datatype()?),
            "H5T_COMPLEX" => H5Tcomplex_create(*self.datatype()?),
            "H5T_ARRAY" => self.array(),
            "H5T_COMPOUND" => self.compound(),
            "H5T_REFERENCE" => self.reference(),
            _ => Err(SYNTAX),
        }?;
        self.depth -= 1;
        self.expect("}")?;
        Ok(datatype)
    }

    fn is_at_end_of_block(&self) -> bool {
        self.rest.trim_ascii_start().starts_with(b"}")
    }

    fn string(&mut self) -> Result<Id> {
        let size = |this: &mut Self| {
            if this.accept("H5T_VARIABLE") { Ok(VARIABLE) } else { this.number() }
        };
        let string = datatype::string(self.setting("STRSIZE", size)?)?;
        H5Tset_strpad(*string, self.choice("STRPAD", &PADDINGS)?)?;
        H5Tset_cset(*string, self.choice("CSET", &ENCODINGS)?)?;
        // The two differ only in their padding.
        self.choice("CTYPE", &["H5T_C_S1", "H5T_FORTRAN_S1"])?;
        Ok(string)
    }

    fn opaque(&mut self) -> Result<Id> {
        let opaque = H5Tcreate(class::OPAQUE, self.setting("OPQ_SIZE", Self::number)?)?;
        H5Tset_tag(*opaque, &self.setting("OPQ_TAG", Self::quoted)?)?;
        Ok(opaque)
    }

    fn reference(&mut self) -> Result<Id> {
        H5Tcopy(match self.word()? {
            "H5T_STD_REF_OBJECT" => global!(H5T_STD_REF_OBJ),
            "H5T_STD_REF_DSETREG" => global!(H5T_STD_REF_DSETREG),
            "H5T_STD_REF" => global!(H5T_STD_REF),
            _ => return Err(SYNTAX),
        })
    }

    fn enumeration(&mut self) -> Result<Id> {
        let base = self.setting("", Self::datatype)?;
        let enumeration = H5Tenum_create(*base)?;
        let (wide, is_signed) = widest(*base)?;
        while !self.is_at_end_of_block() {
            let name = self.quoted()?;
            let bits = match is_signed {
                true => self.setting("", Self::number::<i64>)?.to_ne_bytes(),
                false => self.setting("", Self::number::<u64>)?.to_ne_bytes(),
            };
            let value = convert(wide, *base, &bits)?;
            let fits = convert(*base, wide, &value)?.starts_with(&bits);
            ensure(fits, c"a value is too large for its enumeration")?;
            // SAFETY: the value is of the base type.
            unsafe { H5Tenum_insert(*enumeration, &name, value.as_ptr()) }?;
        }
        Ok(enumeration)
    }

    fn array(&mut self) -> Result<Id> {
        let mut shape = Vec::new();
        while self.accept("[") {
            shape.push(self.number()?);
            self.expect("]")?;
        }
        // SAFETY: the rank is the array's length.
        unsafe { H5Tarray_create2(*self.datatype()?, shape.len().try_into()?, shape.as_ptr()) }
    }

    fn compound(&mut self) -> Result<Id> {
        let (mut members, mut first, mut end) = (Vec::new(), usize::MAX, 0);
        while !self.is_at_end_of_block() {
            let (datatype, name) = (self.datatype()?, self.quoted()?);
            let size = H5Tget_size(*datatype)?;
            let offset = match self.accept(":").then(|| self.number()).transpose()? {
                // To libhdf5 an offset of 0 means "next", and texts rely on that.
                Some(0) if size > first => end,
                offset => offset.unwrap_or(end),
            };
            self.expect(";")?;
            (first, end) = (first.min(offset), end.max(offset.saturating_add(size)));
            members.push(Member { name, offset, datatype });
        }
        datatype::compound(end.max(1), &members)
    }
}
