use super::{MessageBody, MessageKind};
use crate::{FormatVersion, Reader, Result, Writer};

/// The most filters in a pipeline: a chunk's mask has one bit for each.
pub const MAX_FILTERS: usize = 32;

/// Filters below this number belong to the format, and version 2 stores no name for them.
const FIRST_NAMED_ID: u16 = 256;

/// The filters that data passes through, in the order in which writing applies them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FilterPipeline {
    /// The filters.
    pub filters: Vec<Filter>,
}

/// One stage of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    /// The filter's registered number.
    pub id: u16,
    /// The name that the writer stored, if any.
    pub name: Option<Vec<u8>>,
    /// Whether a chunk that the filter declines is stored without it.
    pub optional: bool,
    /// The filter's settings.
    pub parameters: Vec<u32>,
}

impl MessageBody for FilterPipeline {
    const KIND: MessageKind = MessageKind::FILTER_PIPELINE;

    fn decode(r: &mut Reader<'_>) -> Result<Self> {
        let padded = r.version(1..=2)? == 1;
        let count = usize::from(r.u8()?);
        r.require(count <= MAX_FILTERS, "it has more than 32 filters")?;
        r.skip(if padded { 6 } else { 0 })?;
        let filters = (0..count).map(|_| Filter::decode(r, padded)).collect::<Result<_>>()?;
        Ok(Self { filters })
    }

    fn encode(&self, w: &mut Writer<'_>) {
        let padded = w.format() < FormatVersion::V18;
        w.bytes(&[if padded { 1 } else { 2 }, self.filters.len() as u8]);
        w.zeros(if padded { 6 } else { 0 });
        self.filters.iter().for_each(|filter| filter.encode(w, padded));
    }
}

impl Filter {
    fn decode(r: &mut Reader<'_>, padded: bool) -> Result<Self> {
        let id = r.u16()?;
        let name_size = if padded || id >= FIRST_NAMED_ID { r.u16()?.into() } else { 0 };
        let optional = r.u16()? & 1 != 0;
        let count = r.u16()?;
        let name = r.padded_string(name_size)?;
        let parameters = (0..count).map(|_| r.u32()).collect::<Result<_>>()?;
        r.skip(if padded && count % 2 == 1 { 4 } else { 0 })?;
        Ok(Self { id, name: (name_size > 0).then(|| name.to_vec()), optional, parameters })
    }

    fn encode(&self, w: &mut Writer<'_>, padded: bool) {
        let named = padded || self.id >= FIRST_NAMED_ID;
        let name = self.name.as_deref().filter(|_| named);
        let alignment = if padded { 8 } else { 1 };
        let name_size = name.map_or(0, |name| (name.len() + 1).next_multiple_of(alignment));
        w.u16(self.id);
        if named {
            w.u16(name_size as u16);
        }
        w.u16(self.optional.into());
        w.u16(self.parameters.len() as u16);
        let mut field = w.nested();
        field.bytes(name.unwrap_or_default());
        field.pad_to(name_size);
        self.parameters.iter().for_each(|&parameter| w.u32(parameter));
        w.zeros(if padded && self.parameters.len() % 2 == 1 { 4 } else { 0 });
    }
}
