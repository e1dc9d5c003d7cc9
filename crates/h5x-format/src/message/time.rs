use super::{MessageBody, MessageKind};
use crate::{Reader, Result, Writer};

/// When an object with a version 1 header last changed, in seconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModificationTime(pub u32);

impl ModificationTime {
    /// The kind of the obsolete message, which spells the date out.
    pub const OLD_KIND: MessageKind = MessageKind::OLD_MODIFICATION_TIME;

    /// Decodes the obsolete message: `YYYYMMDDhhmmss`, in UTC.
    pub fn decode_old(r: &mut Reader<'_>) -> Result<Self> {
        let mut fields = [0i64; 6];
        for (field, width) in fields.iter_mut().zip([4, 2, 2, 2, 2, 2]) {
            let number =
                str::from_utf8(r.bytes(width)?).ok().and_then(|digits| digits.parse().ok());
            *field = number.ok_or_else(|| r.corrupt("it is not a date"))?;
        }
        let [year, month, day, hour, minute, second] = fields;
        // With March as the first month, the leap day ends the year.
        let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
        let leap_days = year / 4 - year / 100 + year / 400;
        let days = 365 * year + leap_days + (153 * month + 2) / 5 + day - 719_469;
        let seconds = ((days * 24 + hour) * 60 + minute) * 60 + second;
        seconds.try_into().map(Self).map_err(|_| r.corrupt("the date is out of range"))
    }
}

impl MessageBody for ModificationTime {
    const KIND: MessageKind = MessageKind::MODIFICATION_TIME;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        r.version(1..=1)?;
        r.skip(3)?;
        r.u32().map(Self)
    }

    fn encode(&self, w: &mut Writer<'_>) {
        w.u32(1);
        w.u32(self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_form_is_read_as_utc() {
        let mut r = Reader::new(b"20000229123456\0\0", Default::default(), "time");
        assert_eq!(ModificationTime::decode_old(&mut r), Ok(ModificationTime(951_827_696)));
    }
}
