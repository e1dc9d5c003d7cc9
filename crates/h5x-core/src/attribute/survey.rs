//! Reads the attributes of an object that may be damaged.

use std::collections::HashSet;

use h5x_format::{AttributeMessage, MessageKind, Shared};

use super::Attribute;
use crate::file::nested;
use crate::file_heap::HeapSurveyor;
use crate::survey::Survey;
use crate::{Error, Object, dense};

/// An attribute that could be decoded.
pub(crate) struct SurveyedAttribute<'a> {
    pub attribute: Attribute,
    pub message: AttributeMessage<'a>,
    /// Its ID, if it lives in the shared-message heap.
    pub shared: Option<[u8; 8]>,
    /// Whether all that its elements point to can be read.
    pub is_whole: bool,
}

impl Object {
    /// Verifies the stored attributes, and hands on each that can be decoded.
    pub(crate) fn survey_attributes(
        &self,
        survey: &mut Survey,
        visit: &mut dyn FnMut(SurveyedAttribute<'_>),
    ) {
        let (storage, mut names) = (self.attribute_storage(), HashSet::new());
        let (file, state) = (storage.file, &*storage.state);
        let mut take = |survey: &mut Survey, message: AttributeMessage<'_>, order, shared| {
            if message.name.is_empty() || !names.insert(message.name.to_vec()) {
                let error = Error::corrupt(
                    "attribute message",
                    state.address(),
                    "its name is empty or taken",
                );
                return survey.lose(error.in_attribute(message.name));
            }
            let Some(attribute) = survey.read(Attribute::decode(self, state, message, order))
            else {
                return;
            };
            let lost = HeapSurveyor::new(&file.store, &survey.heap).survey(
                attribute.datatype(),
                attribute.stored_bytes(),
                |_| true,
            );
            let is_whole = lost.is_none();
            if let Some(lost) = lost {
                survey.lose(lost.cause.in_attribute(message.name));
            }
            visit(SurveyedAttribute { attribute, message, shared, is_whole });
        };
        for (_, stored) in state.header.all(MessageKind::ATTRIBUTE) {
            let shared = match file.pointer(nested(stored), None) {
                Ok(Some(Shared::Heap(id))) => Some(id),
                _ => None,
            };
            let opened = storage.open_compact(stored, |message| {
                take(survey, message, stored.creation_order.into(), shared);
                Ok(())
            });
            survey.read(opened);
        }
        let Some(dense) = survey.read(storage.info()).and_then(|info| info.dense) else { return };
        let each = &mut |survey: &mut Survey, stored: crate::change::StoredAttribute| {
            if let Some(message) = survey.read(storage.parse(&stored.message)) {
                take(survey, message, stored.creation_order, stored.shared);
            }
        };
        let walked = dense::attributes::survey(&file.store, file.shared(), dense, survey, each);
        survey.read(walked);
    }
}
