//! Conversions that ask a client about each value that does not fit.

use h5x_core::format::{Class, Datatype};
use h5x_core::{Arena, Conversion, ErrorKind, Loss, Policy, Step};

use super::converter::TypeIds;
use super::rules::is_native_pair;
use super::types::*;

pub(super) struct Watched {
    conversion: Conversion,
    handler: Callback<H5T_conv_except_func_t>,
    is_native: bool,
}

impl Watched {
    /// Whether these types have exceptions of their own.
    pub(super) fn applies(from: &Datatype, to: &Datatype) -> bool {
        let is_number = |datatype: &Datatype| {
            matches!(datatype.class, Class::Integer(_) | Class::Float(_) | Class::Bitfield(_))
        };
        // Nothing is lost where only the byte order differs.
        let swaps = from.size == to.size
            && matches!((&from.class, &to.class), (Class::Float(a), Class::Float(b))
                if (a.exponent_bits, a.mantissa_bits) == (b.exponent_bits, b.mantissa_bits));
        (is_number(from) && is_number(to) && !swaps)
            || matches!((&from.class, &to.class), (Class::Enum(_), Class::Enum(_)))
    }

    pub(super) fn new(
        from: &Datatype,
        to: &Datatype,
        handler: Callback<H5T_conv_except_func_t>,
    ) -> h5x_core::Result<Self> {
        let conversion = Conversion::new(from, to, Policy::Lenient)?;
        Ok(Self { conversion, handler, is_native: is_native_pair(from, to) })
    }

    fn exception(&self, element: &[u8]) -> Option<H5T_conv_except_t> {
        let (from, to) = (self.conversion.from(), self.conversion.to());
        if let Class::Enum(names) = &from.class {
            let is_named = names.variants.iter().any(|variant| variant.value == element);
            return (!is_named).then_some(H5T_CONV_EXCEPT_RANGE_HI);
        }
        // Between C's numbers libhdf5 only compares, so it does not tell the special values apart.
        Some(match (Loss::of(element, from, to)?, self.is_native) {
            (Loss::Above, _) | (Loss::Infinite { negative: false }, true) => {
                H5T_CONV_EXCEPT_RANGE_HI
            }
            (Loss::Below, _) | (Loss::Infinite { negative: true }, true) => {
                H5T_CONV_EXCEPT_RANGE_LOW
            }
            (Loss::NotANumber, true) if matches!(to.class, Class::Float(_)) => return None,
            (Loss::Fraction, _) | (Loss::NotANumber, true) => H5T_CONV_EXCEPT_TRUNCATE,
            (Loss::Precision, _) => H5T_CONV_EXCEPT_PRECISION,
            (Loss::Infinite { negative: false }, false) => H5T_CONV_EXCEPT_PINF,
            (Loss::Infinite { negative: true }, false) => H5T_CONV_EXCEPT_NINF,
            (Loss::NotANumber, false) => H5T_CONV_EXCEPT_NAN,
        })
    }
}

impl Step for Watched {
    fn keeps_background(&self) -> bool {
        false
    }

    fn run(&self, source: &[u8], target: &mut [u8]) -> h5x_core::Result<()> {
        let (from, to) = (self.conversion.from(), self.conversion.to());
        self.conversion.run(source, target, &mut &Arena::new(), &mut Arena::new())?;
        let Some(handle) = self.handler.function else { return Ok(()) };
        let ids = TypeIds::new(from, to);
        for (source, target) in source.chunks(from.size).zip(target.chunks_mut(to.size)) {
            let Some(exception) = self.exception(source) else { continue };
            // The callback gets copies, which are aligned and which it may change.
            let (mut value, mut result) = (source.to_vec(), target.to_vec());
            let (value, place) = (value.as_mut_ptr().cast(), result.as_mut_ptr().cast());
            // SAFETY: the client gave this function, and each pointer is to one element.
            match unsafe { handle(exception, ids.from, ids.to, value, place, self.handler.data()) }
            {
                H5T_CONV_HANDLED => target.copy_from_slice(&result),
                H5T_CONV_ABORT => {
                    let message = "can't handle conversion exception";
                    return Err(h5x_core::Error::new(ErrorKind::Conversion, message));
                }
                _ => {}
            }
        }
        Ok(())
    }
}
