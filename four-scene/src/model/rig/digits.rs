//! The digits that a file gives a skin's or a channel's numbers beyond what an `f32` holds.

use std::sync::Arc;

use crate::codec::json::Json;
use crate::codec::json::decimal::says_more_than_f32;
use crate::codec::json::number::Float;

/// One list as it is to be written, if any of its numbers says more than its float.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct ExactList(Option<Arc<Json>>);

impl ExactList {
    /// Of a list of numbers, or a list of such lists, that has been read without an error.
    pub fn of(read: Option<&Json>) -> Self {
        Self(read.filter(|list| says_more_than_f32(list)).map(|list| Arc::new(respelled(list))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Forgets the digits unless the list still has the `floats` that they round to.
    pub fn keep_if_fits(&mut self, floats: &[f32]) {
        self.0.take_if(|list| {
            let mut rounded = Vec::new();
            round(list, &mut rounded);
            !rounded.iter().map(|it| it.to_bits()).eq(floats.iter().map(|it| it.to_bits()))
        });
    }

    pub fn restore(&self, written: Option<&mut Json>) {
        if let Some((list, written)) = self.0.as_deref().zip(written) {
            written.clone_from(list);
        }
    }
}

fn respelled(json: &Json) -> Json {
    match (json, json.number_text()) {
        (Json::Array(items), _) => Json::Array(items.iter().map(respelled).collect()),
        (_, Some(text)) if says_more_than_f32(json) => Json::Number(text.into()),
        _ => f32::from_json(json).map_or_else(|_| json.clone(), Float::to_json),
    }
}

fn round(json: &Json, floats: &mut Vec<f32>) {
    match json {
        Json::Array(items) => items.iter().for_each(|item| round(item, floats)),
        number => floats.extend(f32::from_json(number)),
    }
}
